//! What the tables and the full view both show of a CSR.

use jiff::{SignedDuration, Timestamp};
use triage_plugin::{Cell, Tone};

use crate::catalogue::Verdict;
use crate::report::RequestReport;

pub fn verdict_cell(verdict: Verdict) -> Cell {
    let tone = match verdict {
        Verdict::Proven => Tone::Good,
        Verdict::Plausible | Verdict::Unproven => Tone::Warning,
        Verdict::Suspicious | Verdict::Invalid => Tone::Bad,
        Verdict::Other => Tone::Faint,
    };
    Cell::new(verdict.name(), tone)
}

pub fn alternative_names(request: &RequestReport) -> Vec<String> {
    let ips = request.ip_addresses.iter().flatten().map(ToString::to_string);
    request.dns_names.iter().flatten().cloned().chain(ips).collect()
}

pub fn age(request: &RequestReport, now: Timestamp) -> String {
    let Some(created) = request.created_at else { return "?".to_owned() };
    let seconds = now.duration_since(created).as_secs().max(0);
    let rounded = if seconds < 60 { seconds } else { seconds - seconds % 60 };
    triage_text::duration(SignedDuration::from_secs(rounded))
}
