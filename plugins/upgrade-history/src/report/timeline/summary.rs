//! The first line of the timeline.

use triage_plugin::Skipped;
use triage_text as text;

use super::{MachineReport, OperatorReport, TimelineReport};
use crate::checks::timeline::words::{state, times};
use crate::checks::timeline::{EVENTS, MESSAGES, RECORDS};
use crate::checks::words;
use crate::model::timeline::machines::MachineState;
use crate::model::timeline::operator::Span;
use crate::model::timeline::spans::SpanKind;

pub fn of(timeline: &TimelineReport, skipped: &[Skipped]) -> String {
    let operators = &timeline.operators;
    let with_data = operators.iter().filter(|operator| operator.has_data).count();
    let mut parts = machine_faults(timeline);
    parts.extend(verdict(timeline, !parts.is_empty()));
    parts.extend(not_recovered(timeline));
    let unknown = operators.iter().filter(|operator| {
        operator.has_data && !operator.unknown.is_empty() && !operator.has_fault()
    });
    parts
        .extend(listed("The status is unknown for", unknown.map(|operator| operator.name.clone())));
    let silent = operators.len() - with_data;
    if silent > 0 && with_data > 0 {
        parts.push(format!("There is no data for {}.", text::count(silent, "operator")));
    } else if silent > 0 && operators.iter().any(OperatorReport::has_fault) {
        parts.push("There is no data on earlier changes.".to_owned());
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

/// The operators' faults, or as much of an all-clear as the evidence allows.
fn verdict(timeline: &TimelineReport, has_machine_fault: bool) -> Option<String> {
    let operators = &timeline.operators;
    let faulty: Vec<_> = operators.iter().filter(|operator| operator.has_fault()).collect();
    if let [one] = faulty[..] {
        return Some(format!("{} {}.", one.name, faults(one).join(" and ")));
    }
    if !faulty.is_empty() {
        return Some(by_fault(&faulty));
    }
    if operators.is_empty() {
        return (!has_machine_fault).then(|| no_node_fault(timeline));
    }
    if !operators.iter().any(|operator| operator.has_data) {
        return Some("No data was found for any operator in this time range.".into());
    }
    let may_be_down = |operator| bad_spans(operator).any(|span| span.ongoing || span.is_unresolved);
    if has_machine_fault || operators.iter().any(may_be_down) {
        return None;
    }
    let known: Vec<_> = operators
        .iter()
        .filter(|operator| operator.has_data && operator.unknown.is_empty())
        .collect();
    if !known.is_empty() {
        return Some(clean(timeline, &known));
    }
    let versions: Vec<_> = operators.iter().flat_map(|operator| &operator.versions).collect();
    let is_in_time = !versions.is_empty() && versions.iter().all(|new| new.early == Some(false));
    is_in_time.then(|| "No version was reported early.".to_owned())
}

fn bad_spans(operator: &OperatorReport) -> impl Iterator<Item = &Span> {
    operator.spans.iter().filter(|span| span.kind != SpanKind::Progressing)
}

/// What is known of the nodes still leads.
pub fn without_operators(timeline: &TimelineReport, reason: &str) -> String {
    let whose =
        if timeline.nodes.is_empty() && timeline.pools.is_empty() { "" } else { "operators' " };
    let cannot = format!("Cannot build the {whose}timeline: {reason}.");
    [machine_faults(timeline), not_recovered(timeline), vec![cannot]].concat().join(" ")
}

fn listed(lead: &str, names: impl IntoIterator<Item = String>) -> Option<String> {
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| format!("{lead} {}.", text::some_of(&names, 3)))
}

fn machine_faults(timeline: &TimelineReport) -> Vec<String> {
    let groups = [
        machines_that_were("Node", &timeline.nodes, MachineState::NotReady),
        machines_that_were("Node", &timeline.nodes, MachineState::Degraded),
        machines_that_were("Pool", &timeline.pools, MachineState::Degraded),
    ];
    groups.into_iter().flatten().collect()
}

fn machines_that_were(noun: &str, all: &[MachineReport], kind: MachineState) -> Option<String> {
    let mut names = Vec::new();
    for machine in all {
        if machine.spans.iter().any(|span| span.fault && span.kind == kind) {
            names.push(&machine.name);
        }
    }
    let who = match names[..] {
        [] => return None,
        [name] => format!("{noun} {name} was"),
        [one, other] => format!("{noun}s {one} and {other} were"),
        _ => format!("{} were", text::count(names.len(), &noun.to_lowercase())),
    };
    Some(format!("{who} {}.", state(kind)))
}

fn no_node_fault(timeline: &TimelineReport) -> String {
    let names: Vec<&str> = timeline.nodes.iter().map(|node| &*node.name).collect();
    format!("No fault is recorded for node {}.", text::some_of(&names, 3))
}

/// What is bad at the end, or may be. This includes what an install excuses.
fn not_recovered(timeline: &TimelineReport) -> Vec<String> {
    let (mut down, mut unresolved) = (Vec::new(), Vec::new());
    for operator in &timeline.operators {
        if bad_spans(operator).any(|span| span.ongoing) {
            down.push(operator.name.clone());
        }
        if bad_spans(operator).any(|span| span.is_unresolved) {
            unresolved.push(operator.name.clone());
        }
    }
    for (noun, machines) in [("node", &timeline.nodes), ("pool", &timeline.pools)] {
        for machine in machines {
            let bad: Vec<_> = machine.spans.iter().filter(|span| span.kind.is_bad()).collect();
            if bad.iter().any(|span| span.ongoing && (span.fault || span.during.is_excused())) {
                down.push(format!("{noun} {}", machine.name));
            }
            if bad.iter().any(|span| span.is_unresolved) {
                unresolved.push(format!("{noun} {}", machine.name));
            }
        }
    }
    let sentences = [
        listed("Still unavailable or Degraded:", down),
        listed("No recovery is recorded for", unresolved),
    ];
    sentences.into_iter().flatten().collect()
}

fn clean(timeline: &TimelineReport, known: &[&OperatorReport]) -> String {
    let who = match known {
        [only] => only.name.clone(),
        _ => text::count(known.len(), "operator"),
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
    let (mut early, mut lost, mut degraded) = (Vec::new(), Vec::new(), Vec::new());
    for operator in faulty {
        if operator.versions.iter().any(|report| report.is_fault) {
            early.push(&*operator.name);
        }
        if operator.losses.faults > 0 {
            lost.push(&*operator.name);
        }
        if operator.degradations.faults > 0 {
            degraded.push(&*operator.name);
        }
    }
    let groups = [
        (early, "reported a version early"),
        (lost, "became unavailable"),
        (degraded, "became Degraded"),
    ];
    let groups = groups.iter().filter(|(names, _)| !names.is_empty());
    let sentences = groups.map(|(names, verb)| format!("{} {verb}.", text::some_of(names, 3)));
    Vec::from_iter(sentences).join(" ")
}
