//! The finding about a version that was reported early.

use triage::{Finding, text};

use super::words::{self, MESSAGE};
use crate::catalogue;
use crate::checks::words::{length, one_line};
use crate::evidence::time;
use crate::model::timeline::operator::Operator;
use crate::model::timeline::rollout::NewVersion;

pub fn early(operator: &Operator, report: &NewVersion) -> Option<Finding> {
    if !report.is_fault() {
        return None;
    }
    let mut message = format!("Reported {}", report.version);
    if let Some(at) = report.at {
        message += &format!(" {} {},", if report.is_exact { "at" } else { "by" }, text::time(at));
    }
    if let Some((at, available)) = report.at.zip(report.available_at) {
        let lead = length(time::seconds(at, available).round());
        message += &format!(" {lead} before it was Available and");
    }
    let at_least = if report.is_exact { "" } else { "at least " };
    message += &match (report.early_seconds.map(|it| length(it.round())), report.rolled_out_at) {
        (Some(lead), Some(at)) => {
            format!(" {at_least}{lead} before it levelled at {}", text::time(at))
        }
        (Some(lead), None) => format!(" and had not levelled {lead} later"),
        (None, Some(at)) => format!(" while still Progressing, and levelled at {}", text::time(at)),
        (None, None) => " while still Progressing".to_owned(),
    };
    message += &words::during(report.during, report.update.as_deref());
    let evidence = report.unfinished.iter().map(|it| one_line(&words::unfinished(it), MESSAGE));
    let finding =
        Finding::new(&catalogue::VERSION_REPORTED_EARLY, words::object(operator), message + ".");
    Some(finding.evidence(evidence))
}
