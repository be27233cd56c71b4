//! The timeline as one page that needs nothing else.

use triage::{Report, redact, text};

use crate::report::timeline::TimelineReport;

/// The report is embedded as data. The script makes text nodes of it, and never markup.
pub fn page(report: &Report<TimelineReport>) -> Option<String> {
    let json = serde_json::to_string(report).ok()?;
    // With no `<` left, nothing in the data can end its element.
    let data = text::printable_json(&redact::text(&json)).replace('<', "\\u003c");
    let (head, tail) = include_str!("page.html").split_once("@REPORT@")?;
    let head = head.replace("@STYLE@", include_str!("page.css"));
    Some([head, data, tail.replace("@SCRIPT@", include_str!("page.js"))].concat())
}
