//! The finding about a version that was reported early.

use triage_health::{Finding, Subject};
use triage_text as text;

use super::words;
use crate::catalogue;
use crate::checks::words::length;
use crate::evidence::time;
use crate::model::timeline::operator::Operator;
use crate::model::timeline::rollout::NewVersion;

pub fn early(operator: &Operator, report: &NewVersion) -> Option<Finding> {
    if !report.is_fault() {
        return None;
    }
    let word = if report.is_exact { "at" } else { "by" };
    let when = report.at.map(|at| format!(" {word} {}", text::time(at))).unwrap_or_default();
    let mut message = format!("{} reported version {}{when}.", operator.name, report.version);
    if let Some((at, available)) = report.at.zip(report.available_at) {
        let delay = length(time::seconds(at, available).round());
        message += &format!(" It became Available {delay} later.");
    }
    let at_least = if report.is_exact { "" } else { "at least " };
    let delay = report.early_seconds.map(|seconds| length(seconds.round()));
    message += &match (delay, report.rolled_out_at.map(text::time)) {
        (Some(delay), Some(at)) => format!(" Its rollout ended {at_least}{delay} later, at {at}."),
        (Some(delay), None) => format!(" Its rollout had not ended {delay} later."),
        (None, Some(at)) => format!(" It was still Progressing. Its rollout ended at {at}."),
        (None, None) => " It was still Progressing.".to_owned(),
    };
    message += &words::during(report.during, report.update.as_deref());
    let evidence = report.unfinished.iter().map(|work| words::quote(&words::unfinished(work)));
    let finding =
        Finding::new(&catalogue::VERSION_REPORTED_EARLY, words::object(operator), message);
    let headline = format!("{} reported version {} early", operator.name, report.version);
    Some(finding.evidence(evidence).about(Subject::Operator(operator.name.clone()), headline))
}
