//! The first line of the timeline.

use triage::{Skipped, text};

use super::{OperatorReport, TimelineReport};
use crate::catalogue::{EVENTS, MESSAGES, RECORDS};
use crate::checks::timeline::words::times;
use crate::checks::words;
use crate::model::timeline::spans::SpanKind;

pub fn of(timeline: &TimelineReport, skipped: &[Skipped]) -> String {
    let operators = &timeline.operators;
    let faulty: Vec<&OperatorReport> =
        operators.iter().filter(|it| !faults(it).is_empty()).collect();
    let with_data = operators.iter().filter(|operator| operator.has_data).count();
    let mut parts = vec![match &faulty[..] {
        [] if with_data == 0 => "No data was found for any operator in this time range.".to_owned(),
        [] => clean(timeline, with_data),
        [one] => format!("{} {}.", one.name, faults(one).join(" and ")),
        several => by_fault(several),
    }];

    let is_down = |operator: &&OperatorReport| {
        let mut spans = operator.spans.iter();
        spans.any(|span| span.ongoing && span.kind != SpanKind::Progressing)
    };
    let down: Vec<&str> = operators.iter().filter(is_down).map(|it| &*it.name).collect();
    if !down.is_empty() {
        parts.push(format!("Still unavailable or Degraded: {}.", text::some_of(&down, 3)));
    }
    match operators.len() - with_data {
        0 => {}
        _ if with_data == 0 && faulty.is_empty() => {}
        _ if with_data == 0 => parts.push("There is no data on earlier changes.".to_owned()),
        silent => parts.push(format!("There is no data for {}.", text::count(silent, "operator"))),
    }
    if !timeline.gaps.is_empty() {
        parts.push(format!("The ledger has {}.", text::count(timeline.gaps.len(), "gap")));
    }
    let doubts = [EVENTS.name, MESSAGES.name, RECORDS.name];
    if with_data > 0 && skipped.iter().any(|skipped| doubts.contains(&&*skipped.check)) {
        parts.push("The evidence is incomplete.".to_owned());
    }
    parts.join(" ")
}

fn clean(timeline: &TimelineReport, with_data: usize) -> String {
    let who = match timeline.operators.iter().find(|operator| operator.has_data) {
        Some(only) if with_data == 1 => only.name.clone(),
        _ => text::count(with_data, "operator"),
    };
    let when = match timeline.periods.first() {
        Some(period) if period.install && period.to.is_none() => " while the install runs",
        Some(period) if period.install => " after the install",
        _ => "",
    };
    format!("No early version, Available=False or Degraded=True was found in {who}{when}.")
}

fn faults(operator: &OperatorReport) -> Vec<String> {
    let times = |count: u32| times(count, operator.has_data);
    let mut faults = Vec::new();
    if let Some(report) = operator.versions.iter().rfind(|report| report.is_fault) {
        let lead =
            report.early_seconds.map(|seconds| format!("{} ", words::length(seconds.round())));
        faults.push(format!(
            "reported version {} {}early",
            report.version,
            lead.unwrap_or_default()
        ));
    }
    if operator.losses.faults > 0 {
        faults.push(format!("became unavailable {}", times(operator.losses.faults)));
    }
    if operator.degradations.faults > 0 {
        faults.push(format!("became Degraded {}", times(operator.degradations.faults)));
    }
    faults
}

fn by_fault(faulty: &[&OperatorReport]) -> String {
    let group = |verb: &str, did: fn(&OperatorReport) -> bool| {
        let names: Vec<&str> = faulty.iter().filter(|it| did(it)).map(|it| &*it.name).collect();
        (!names.is_empty()).then(|| format!("{} {verb}", text::some_of(&names, 3)))
    };
    let groups = [
        group("reported a version early", |it| it.versions.iter().any(|report| report.is_fault)),
        group("became unavailable", |it| it.losses.faults > 0),
        group("became Degraded", |it| it.degradations.faults > 0),
    ];
    groups.into_iter().flatten().collect::<Vec<_>>().join(". ") + "."
}
