//! What each operator did over time, merged from events, logs, snapshots and the ledger.

pub mod change;
mod merge;
pub mod messages;
pub mod operator;
pub mod rollout;
mod snapshots;
pub mod spans;
#[cfg(test)]
mod tests;
pub mod window;

use std::collections::BTreeMap;
use std::sync::Arc;

use change::{ConditionChange, InputKind, StatusHistory};
use jiff::{SignedDuration, Timestamp};
use messages::{MessageCounts, Unrecognised};
use operator::{InputRanges, Operator};
use snapshots::Snapshot;
use spans::SpanKind;
use triage::object::{ClusterOperator, Topology};
use triage::{Answer, Error, Missing};
use window::{Period, Window};

use super::inputs::{BadLines, DatedLog, Inputs};
use crate::args::TimelineArgs;
use crate::evidence::ledger::{Gap, Ledger};
use crate::evidence::time;

/// Operators send their first event within this of an update's start. If the first event is later,
/// earlier ones have expired.
const FIRST_EVENT_SECONDS: i64 = 15 * 60;

#[derive(Default)]
pub struct Timeline {
    /// The start and end of the picture.
    pub axis: Option<(Timestamp, Timestamp)>,
    pub periods: Vec<Period>,
    /// Empty if the evidence has no operator's status.
    pub operators: Vec<Operator>,
    pub gaps: Vec<Gap>,
    pub events: MessageCounts,
    pub log_lines: MessageCounts,
    pub unrecognised: Option<Unrecognised>,
    pub operators_extent: Answer<()>,
    pub events_extent: Answer<()>,
    pub missing_version: Option<Missing>,
    pub bad_lines: Vec<(String, BadLines)>,
    pub is_single_node: bool,
    /// `--operator` asks for each change to be shown.
    pub is_detailed: bool,
}

/// A part of the window for which there is no evidence.
pub enum Uncovered<'a> {
    /// How many operators have no data.
    Operators(usize),
    UpdateStart {
        version: &'a str,
        length: SignedDuration,
    },
    /// How many gaps the server did not replay.
    LedgerGaps(usize),
}

impl Timeline {
    pub fn of(inputs: Inputs, args: &TimelineArgs, now: Timestamp) -> Result<Self, Error> {
        let Inputs { version, operators, events, logs, mut ledger, .. } = inputs;
        let (operators_extent, events_extent) = (operators.extent(), events.extent());
        let messages = messages::read(events.into_known(), &logs);
        let mut histories = messages.histories;
        add_snapshots(&mut histories, operators.into_known(), &mut ledger);
        add_logged_conditions(&mut histories, &logs);
        let mut timeline = Self {
            events: messages.events,
            log_lines: messages.log_lines,
            unrecognised: messages.unrecognised,
            operators_extent,
            events_extent,
            missing_version: version.as_ref().err().cloned(),
            bad_lines: inputs.bad_lines,
            is_single_node: inputs.topology == Topology::SingleReplica,
            is_detailed: !args.operator.is_empty(),
            ..Self::default()
        };
        if histories.is_empty() {
            return Ok(timeline);
        }

        let window = Window::new(&version, args, now)?;
        if timeline.is_detailed {
            let mut all = std::mem::take(&mut histories);
            for name in &args.operator {
                let name = name.strip_prefix("clusteroperator/").unwrap_or(name);
                histories
                    .entry(name.into())
                    .or_insert_with(|| all.remove(name).unwrap_or_default());
            }
        }
        let ranges = InputRanges {
            messages: messages.oldest.zip(messages.newest.max(Some(now))),
            ledger: ledger.span.filter(|_| ledger.has_history),
        };
        for (name, mut history) in histories {
            merge::resolve_held(&mut history.changes);
            for kind in SpanKind::ALL {
                merge::order(&mut history.changes, kind);
            }
            timeline.operators.push(operator::judge(&name, history, &ranges, &window));
        }
        timeline.gaps = ledger.gaps;
        timeline.gaps.retain(|gap| window.touches(Some(gap.from), gap.to));
        set_axis(&mut timeline, &window, ranges.ledger.map(|(_, end)| end).max(messages.newest));
        Ok(timeline)
    }

    fn covered_from(&self) -> Option<Timestamp> {
        self.operators.iter().filter_map(|operator| Some(operator.covered?.0)).min()
    }

    pub fn uncovered(&self) -> Vec<Uncovered<'_>> {
        let silent = self.operators.iter().filter(|operator| operator.covered.is_none()).count();
        let mut all = Vec::from_iter((silent > 0).then_some(Uncovered::Operators(silent)));
        let update = self.periods.iter().find(|period| !period.install);
        if let Some((oldest, update)) = self.covered_from().zip(update)
            && self.axis.is_some_and(|(from, _)| from <= update.from)
            && oldest > time::plus(update.from, FIRST_EVENT_SECONDS)
        {
            let length = oldest.duration_since(update.from);
            all.push(Uncovered::UpdateStart { version: &update.version, length });
        }
        let gaps = self.gaps.iter().filter(|gap| !gap.replayed || gap.to.is_none()).count();
        all.extend((gaps > 0).then_some(Uncovered::LedgerGaps(gaps)));
        all
    }
}

fn add_snapshots(
    histories: &mut BTreeMap<Arc<str>, StatusHistory>,
    snapshots: Vec<ClusterOperator>,
    ledger: &mut Ledger,
) {
    let mut states: BTreeMap<String, Vec<Snapshot>> = BTreeMap::new();
    for (name, recorded) in std::mem::take(&mut ledger.operators) {
        let recorded = recorded.into_iter().map(|it| Snapshot::recorded(it, &ledger.gaps));
        states.insert(name, recorded.collect());
    }
    for snapshot in snapshots {
        states.entry(snapshot.metadata.name.clone()).or_default().push(Snapshot::of(snapshot));
    }
    for (name, states) in states {
        let history = histories.entry(name.as_str().into()).or_default();
        let changes = snapshots::compare(states, history);
        merge::join(&mut history.changes, changes);
        if ledger.deleted.contains(&name) {
            history.latest = None;
        }
    }
}

fn add_logged_conditions(histories: &mut BTreeMap<Arc<str>, StatusHistory>, logs: &[DatedLog]) {
    let stored: BTreeMap<_, _> = logs.iter().flat_map(|dated| &dated.log.stored).collect();
    let mut logged: BTreeMap<&Arc<str>, Vec<ConditionChange>> = BTreeMap::new();
    for ((operator, ..), condition) in stored {
        logged
            .entry(operator)
            .or_default()
            .extend(snapshots::last_transition(condition, InputKind::Log));
    }
    for (name, changes) in logged {
        let history = histories.entry(name.clone()).or_default();
        history.sources.insert(InputKind::Log);
        merge::join(&mut history.changes, changes);
    }
}

/// The axis covers the time of the evidence, widened to the updates that it touches. A snapshot's
/// conditions may be years old, so they do not widen it.
fn set_axis(timeline: &mut Timeline, window: &Window, newest: Option<Timestamp>) {
    let operators = &timeline.operators;
    let spans = || operators.iter().flat_map(|operator| &operator.spans);
    let of_versions = operators.iter().flat_map(|it| &it.versions).filter_map(|it| it.at).min();
    let oldest = [timeline.covered_from(), of_versions].into_iter().flatten().min();
    let period = match oldest {
        Some(oldest) => window.periods.iter().find(|it| it.to.is_none_or(|to| oldest <= to)),
        None => window.periods.last(),
    };
    let start = [oldest, period.map(|it| it.from)].into_iter().flatten().min();
    let from = window.since.or(start).or_else(|| spans().filter_map(|it| it.from.or(it.to)).min());
    let ends = [
        newest,
        window.periods.last().map(|period| period.to.unwrap_or(window.now)),
        spans()
            .filter_map(|it| if it.ongoing { Some(window.now) } else { it.to.or(it.from) })
            .max(),
    ];
    let to = window.until.or(ends.into_iter().flatten().max());
    let Some((from, to)) = from.zip(to) else { return };
    let to = to.max(from);
    let touches = |it: &&Period| it.from <= to && it.to.is_none_or(|end| from <= end);
    timeline.periods = window.periods.iter().filter(touches).cloned().collect();
    timeline.axis = Some((time::millis(from), time::millis(to)));
}
