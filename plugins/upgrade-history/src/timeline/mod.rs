//! What each operator did over time, merged from events, logs, snapshots and the ledger.

mod findings;
mod frame;
mod html;
mod lanes;
mod levelling;
mod mark;
mod merge;
mod operator;
mod render;
mod report;
mod seen;
mod spans;
mod summary;
mod told;

use std::collections::BTreeMap;
use std::sync::Arc;

use frame::Frame;
use jiff::Timestamp;
use mark::{Mark, Trace};
use operator::Reach;
pub use report::Timeline;
use report::{Source, SpanKind};
use seen::State;
use triage::{Context, Error, Report, Skipped, text};

use crate::args::TimelineArgs;
use crate::catalogue::{COVERAGE, EVENTS, MESSAGES, OPERATORS, UPDATES};
use crate::gather::{DatedLog, Evidence};
use crate::ledger::Ledger;
use crate::objects::{ClusterOperator, Topology};
use crate::when;

/// Operators begin to speak within this of an update's start, so later evidence has expired.
const FIRST_WORD_SECONDS: i64 = 15 * 60;

pub fn analyse(
    evidence: Evidence,
    args: &TimelineArgs,
    context: &Context,
) -> Result<Report<Timeline>, Error> {
    let Evidence { version, operators, events, events_gap, topology, logs, mut ledger, .. } =
        evidence;
    let operators_gap = operators.gap().filter(|_| ledger.operators.is_empty());
    let mut told = told::merge(events, &logs);
    let mut traces = std::mem::take(&mut told.traces);
    add_states(&mut traces, operators.into_known(), &mut ledger, &logs);
    if traces.is_empty() {
        let mut gaps: Vec<String> = operators_gap.into_iter().chain(events_gap).collect();
        gaps.dedup();
        gaps.extend(told.unrecognised.map(|start| format!("no message is understood: {start}")));
        let cause = if gaps.is_empty() { String::new() } else { format!(" ({})", gaps.join("; ")) };
        let reason = format!("no operator's status is in the evidence{cause}");
        let summary = format!("The timeline is unknown: {reason}.");
        let report =
            Report::new(context, summary, Timeline::default(), Vec::new(), evidence.skipped);
        return Ok(report.unanswered(reason));
    }

    let frame = Frame::new(&version, args, context.as_of)?;
    if !args.operator.is_empty() {
        let mut all = std::mem::take(&mut traces);
        for name in &args.operator {
            let name = name.strip_prefix("clusteroperator/").unwrap_or(name);
            traces.entry(name.into()).or_insert_with(|| all.remove(name).unwrap_or_default());
        }
    }
    let reach = Reach {
        told: told.oldest.zip(told.newest.max(Some(context.as_of))),
        ledger: ledger.span.filter(|_| ledger.has_history),
    };
    let describe = |(name, mut trace): (Arc<str>, Trace)| {
        merge::settle_held(&mut trace.marks);
        for kind in SpanKind::ALL {
            merge::chain(&mut trace.marks, kind.condition(), kind.normal());
        }
        operator::describe(&name, trace, &reach, &frame)
    };
    ledger.gaps.retain(|gap| frame.touches(Some(gap.from), gap.to));
    let mut timeline = Timeline {
        operators: traces.into_iter().map(describe).collect(),
        gaps: ledger.gaps,
        status_events: told.events,
        status_log_lines: told.log_lines,
        is_detailed: !args.operator.is_empty(),
        ..Timeline::default()
    };
    set_axis(&mut timeline, &frame, reach.ledger.map(|(_, end)| end).max(told.newest));

    let mut skipped = evidence.skipped;
    skipped.extend(operators_gap.map(|gap| Skipped::new(&OPERATORS, gap)));
    skipped.extend(events_gap.map(|gap| Skipped::new(&EVENTS, gap)));
    skipped.extend(version.err().map(|reason| {
        Skipped::new(&UPDATES, format!("{reason}, so an install cannot be told from an update"))
    }));
    skipped.extend(told.unrecognised.map(|start| {
        let count = timeline.status_events.unrecognised + timeline.status_log_lines.unrecognised;
        let count = text::count(count, "status message");
        Skipped::new(&MESSAGES, format!("{count} not understood in full, such as: {start}"))
    }));
    skipped.extend(blind_spots(&timeline).into_iter().map(|it| Skipped::new(&COVERAGE, it)));
    let findings = findings::all(&timeline, topology == Topology::SingleReplica, &context.commands);
    let summary = summary::of(&timeline, &skipped);
    Ok(Report::new(context, summary, timeline, findings, skipped))
}

fn add_states(
    traces: &mut BTreeMap<Arc<str>, Trace>,
    snapshots: Vec<ClusterOperator>,
    ledger: &mut Ledger,
    logs: &[DatedLog],
) {
    let mut states: BTreeMap<String, Vec<State>> = BTreeMap::new();
    for (name, sightings) in std::mem::take(&mut ledger.operators) {
        let recorded = sightings.into_iter().map(|it| State::recorded(it, &ledger.gaps));
        states.insert(name, recorded.collect());
    }
    for snapshot in snapshots {
        states.entry(snapshot.metadata.name.clone()).or_default().push(State::snapshot(snapshot));
    }
    for (name, states) in states {
        let trace = traces.entry(name.as_str().into()).or_default();
        let marks = seen::compare(states, trace);
        merge::join(&mut trace.marks, marks);
        if ledger.deleted.contains(&name) {
            trace.latest = None;
        }
    }

    let stored: BTreeMap<_, _> = logs.iter().flat_map(|dated| &dated.log.stored).collect();
    let mut logged: BTreeMap<&Arc<str>, Vec<Mark>> = BTreeMap::new();
    for ((operator, ..), condition) in stored {
        logged.entry(operator).or_default().extend(seen::standing(condition, Source::Log));
    }
    for (name, marks) in logged {
        let trace = traces.entry(name.clone()).or_default();
        trace.sources.insert(Source::Log);
        merge::join(&mut trace.marks, marks);
    }
}

/// The pictured time is that of the evidence, widened to the updates that it touches. A snapshot's
/// conditions may be years old, so they do not widen it.
fn set_axis(timeline: &mut Timeline, frame: &Frame, newest: Option<Timestamp>) {
    let operators = &timeline.operators;
    let spans = || operators.iter().flat_map(|operator| &operator.spans);
    let oldest = operators.iter().filter_map(|operator| operator.covered_from).min();
    let of_versions = operators.iter().flat_map(|it| &it.versions).filter_map(|it| it.time()).min();
    let oldest = [oldest, of_versions].into_iter().flatten().min();
    let period = match oldest {
        Some(oldest) => frame.periods.iter().find(|it| it.to.is_none_or(|to| oldest <= to)),
        None => frame.periods.last(),
    };
    let start = [oldest, period.map(|it| it.from)].into_iter().flatten().min();
    let from = frame.since.or(start).or_else(|| spans().filter_map(|it| it.from.or(it.to)).min());
    let ends = [
        newest,
        frame.periods.last().map(|period| period.to.unwrap_or(frame.now)),
        spans().filter_map(|it| if it.ongoing { Some(frame.now) } else { it.to.or(it.from) }).max(),
    ];
    let to = frame.until.or(ends.into_iter().flatten().max());
    let Some((from, to)) = from.zip(to) else { return };
    let to = to.max(from);
    let touches = |it: &&report::Period| it.from <= to && it.to.is_none_or(|end| from <= end);
    timeline.periods = frame.periods.iter().filter(touches).cloned().collect();
    (timeline.from, timeline.to) = (Some(when::millis(from)), Some(when::millis(to)));
}

fn blind_spots(timeline: &Timeline) -> Vec<String> {
    let mut spots = Vec::new();
    let silent = timeline.operators.iter().filter(|operator| !operator.has_data).count();
    if silent > 0 {
        let operators = text::count(silent, "operator");
        spots
            .push(format!("{operators} sent no status event in this time; `record` sees them all"));
    }
    let oldest = timeline.operators.iter().filter_map(|operator| operator.covered_from).min();
    let update = timeline.periods.iter().find(|period| !period.install);
    if let Some((oldest, update)) = oldest.zip(update)
        && timeline.from.is_some_and(|from| from <= update.from)
        && oldest > when::plus(update.from, FIRST_WORD_SECONDS)
    {
        let (late, version) = (text::duration(oldest.duration_since(update.from)), &update.version);
        spots.push(format!(
            "the evidence begins {late} into the update to {version}; events expire"
        ));
    }
    let holes = timeline.gaps.iter().filter(|gap| !gap.replayed || gap.to.is_none()).count();
    if holes > 0 {
        let gaps = text::count(holes, "gap");
        spots.push(format!(
            "the ledger has {gaps} in which only each condition's last change shows"
        ));
    }
    spots
}
