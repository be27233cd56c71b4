//! The first line of the timeline.

use triage_plugin::Skipped;
use triage_text as text;

use super::{MachineReport, OperatorReport, TimelineReport};
use crate::checks::timeline::words::{state, times};
use crate::checks::timeline::{EVENTS, MESSAGES, RECORDS};
use crate::checks::words;
use crate::model::timeline::machines::{MachineSpan, MachineState};
use crate::model::timeline::operator::Span;
use crate::model::timeline::spans::SpanKind;

pub fn of(timeline: &TimelineReport, skipped: &[Skipped]) -> String {
    let operators = &timeline.operators;
    let faulty: Vec<&OperatorReport> =
        operators.iter().filter(|it| !faults(it).is_empty()).collect();
    let with_data = operators.iter().filter(|operator| operator.has_data).count();
    let (known, unknown): (Vec<_>, Vec<_>) =
        operators.iter().filter(|it| it.has_data).partition(|it| it.unknown.is_empty());
    let mut parts = machine_faults(timeline);
    parts.extend(match &faulty[..] {
        [] if operators.is_empty() => parts.is_empty().then(|| no_node_fault(timeline)),
        [] if with_data == 0 => {
            Some("No data was found for any operator in this time range.".into())
        }
        [] if !parts.is_empty() || operators.iter().any(is_down) => None,
        [] if known.is_empty() => {
            let mut versions = operators.iter().flat_map(|operator| &operator.versions).peekable();
            let is_in_time =
                versions.peek().is_some() && versions.all(|it| it.early == Some(false));
            is_in_time.then(|| "No version was reported early.".to_owned())
        }
        [] => Some(clean(timeline, &known)),
        [one] => Some(format!("{} {}.", one.name, faults(one).join(" and "))),
        several => Some(by_fault(several)),
    });
    parts.extend(not_recovered(timeline));
    let unknown = unknown.into_iter().filter(|it| faults(it).is_empty());
    parts.extend(listed("The status is unknown for", unknown.map(|it| it.name.clone())));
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

fn is_down(operator: &OperatorReport) -> bool {
    let is_open = |span: &Span| span.ongoing || span.is_unresolved;
    operator.spans.iter().any(|span| span.kind != SpanKind::Progressing && is_open(span))
}

/// What is known of the nodes still leads.
pub fn without_operators(timeline: &TimelineReport, reason: &str) -> String {
    let whose =
        if timeline.nodes.is_empty() && timeline.pools.is_empty() { "" } else { "operators' " };
    let cannot = format!("Cannot build the {whose}timeline: {reason}.");
    [machine_faults(timeline), not_recovered(timeline), vec![cannot]].concat().join(" ")
}

fn listed(lead: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let names: Vec<String> = names.collect();
    (!names.is_empty()).then(|| format!("{lead} {}.", text::some_of(&names, 3)))
}

fn machine_faults(timeline: &TimelineReport) -> Vec<String> {
    let group = |noun: &str, all: &[MachineReport], kind: MachineState| {
        let had = |it: &&MachineReport| it.spans.iter().any(|span| span.fault && span.kind == kind);
        let names: Vec<&str> = all.iter().filter(had).map(|it| &*it.name).collect();
        match names[..] {
            [] => None,
            [name] => Some(format!("{noun} {name} was {}.", state(kind))),
            [one, other] => Some(format!("{noun}s {one} and {other} were {}.", state(kind))),
            _ => Some(format!(
                "{} were {}.",
                text::count(names.len(), &noun.to_lowercase()),
                state(kind)
            )),
        }
    };
    let groups = [
        group("Node", &timeline.nodes, MachineState::NotReady),
        group("Node", &timeline.nodes, MachineState::Degraded),
        group("Pool", &timeline.pools, MachineState::Degraded),
    ];
    groups.into_iter().flatten().collect()
}

fn no_node_fault(timeline: &TimelineReport) -> String {
    let names: Vec<&str> = timeline.nodes.iter().map(|node| &*node.name).collect();
    format!("No fault is recorded for node {}.", text::some_of(&names, 3))
}

/// What is bad at the end, or may be. This includes what an install excuses.
fn not_recovered(timeline: &TimelineReport) -> Vec<String> {
    let operators = |is: fn(&Span) -> bool| {
        let has = move |it: &&OperatorReport| {
            it.spans.iter().any(|it| it.kind != SpanKind::Progressing && is(it))
        };
        timeline.operators.iter().filter(has).map(|it| it.name.clone())
    };
    let machines = |is: fn(&MachineSpan) -> bool| {
        let nodes = timeline.nodes.iter().map(|it| ("node", it));
        (nodes.chain(timeline.pools.iter().map(|it| ("pool", it))))
            .filter(move |(_, it)| it.spans.iter().any(|span| span.kind.is_bad() && is(span)))
            .map(|(noun, it)| format!("{noun} {}", it.name))
    };
    let down = operators(|it| it.ongoing)
        .chain(machines(|it| it.ongoing && (it.fault || it.during.is_excused())));
    let unresolved = operators(|it| it.is_unresolved).chain(machines(|it| it.is_unresolved));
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
