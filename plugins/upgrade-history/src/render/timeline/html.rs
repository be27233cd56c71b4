//! The timeline as one page that needs nothing else.

use triage_plugin::Report;
use triage_text::{self as text, redact};

use crate::report::timeline::TimelineReport;

const SCRIPT: &str = concat!(
    include_str!("page/text.js"),
    include_str!("page/lanes.js"),
    include_str!("page/view.js"),
    include_str!("page/chart.js"),
    include_str!("page/detail.js"),
    include_str!("page/main.js"),
);

/// The report is embedded as data. The script makes text nodes of it, and never markup.
pub fn page(report: &Report<TimelineReport>) -> Option<String> {
    let json = serde_json::to_string(report).ok()?;
    // With no `<` left, nothing in the data can end its element.
    let data = text::printable_json(&redact::text(&json)).replace('<', "\\u003c");
    let (head, tail) = include_str!("page/page.html").split_once("@REPORT@")?;
    let head = head.replace("@STYLE@", include_str!("page/page.css"));
    Some([head, data, tail.replace("@SCRIPT@", SCRIPT)].concat())
}
