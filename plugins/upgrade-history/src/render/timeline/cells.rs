//! What several tables show in the same way.

use jiff::Timestamp;
use triage_plugin::{Cell, Page, Tone};
use triage_text as text;

use crate::checks::timeline::words::quote;
use crate::report::timeline::TimelineReport;

/// The characters that the default table shows of a message.
const MESSAGE_SHOWN: usize = 160;

/// The time of day, on the day that the picture names.
pub fn clock(timeline: &TimelineReport, at: Timestamp) -> String {
    let day = |at: Timestamp| at.as_second().div_euclid(86_400);
    let has_picture = timeline.from < timeline.to;
    if has_picture && timeline.from.map(day) == Some(day(at)) {
        return at.strftime("%T").to_string();
    }
    text::time(at)
}

pub fn clipped(message: &str, page: &Page) -> String {
    page.clip(&quote(message), MESSAGE_SHOWN)
}

pub fn faint(text: impl AsRef<str>) -> Cell {
    Cell::new(text, Tone::Faint)
}

pub fn warning_if(is_fault: bool, text: impl AsRef<str>) -> Cell {
    Cell::new(text, if is_fault { Tone::Warning } else { Tone::Plain })
}
