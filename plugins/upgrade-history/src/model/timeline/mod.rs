//! What each operator, node and pool did over time, merged from events, logs, snapshots and the ledger.

pub mod change;
pub mod machines;
mod merge;
pub mod messages;
pub mod operator;
pub mod ranges;
mod rest;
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
use machines::{Machine, MachineInputs};
use messages::{MessageCounts, Unrecognised};
use operator::{InputRanges, Operator};
use snapshots::Snapshot;
use spans::SpanKind;
use triage_client::{Answer, Error, Gone, Missing};
use triage_health::object::{ClusterOperator, Topology};
use triage_text as text;
use window::{Period, Window};

use super::inputs::{BadLines, DatedLog, Inputs};
use crate::args::TimelineArgs;
use crate::evidence::event::{Content, Event};
use crate::evidence::ledger::{Gap, Ledger};
use crate::evidence::{deleted_by, time};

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
    pub nodes: Vec<Machine>,
    pub pools: Vec<Machine>,
    pub gaps: Vec<Gap>,
    pub events: MessageCounts,
    pub log_lines: MessageCounts,
    pub unrecognised: Option<Unrecognised>,
    pub operators_extent: Answer<()>,
    pub events_extent: Answer<()>,
    /// Why nodes may be missing, if they were asked for.
    pub nodes_gap: Option<String>,
    pub pools_gap: Option<String>,
    pub unread_log: Option<String>,
    pub missing_version: Option<Missing>,
    pub bad_lines: Vec<(String, BadLines)>,
    pub is_single_node: bool,
    /// `--operator` or `--node` asks for each change to be shown.
    pub is_detailed: bool,
    /// Only `--node` was given.
    pub leaves_out_operators: bool,
}

/// A part of the window for which there is no evidence.
pub enum Uncovered<'a> {
    /// How many operators have no data.
    Operators(usize),
    /// These operators have data, but not the status of Available or Degraded.
    Statuses(Vec<&'a str>),
    UpdateStart {
        version: &'a str,
        length: SignedDuration,
    },
    /// How many gaps the server did not replay.
    LedgerGaps(usize),
}

impl Timeline {
    pub fn of(inputs: Inputs, args: &TimelineArgs, now: Timestamp) -> Result<Self, Error> {
        let Inputs { version, operators, events, nodes, pools, logs, mut ledger, deleted, .. } =
            inputs;
        let (operators_extent, events_extent) = (operators.extent(), events.extent());
        let mut events = events.into_known();
        let is_of_machine = |event: &mut Event| matches!(event.content, Content::Machine(_));
        let machine_events: Vec<Event> = events.extract_if(.., is_of_machine).collect();
        events.shrink_to_fit();
        let messages = messages::read(events, &logs);
        let mut histories = messages.histories;
        add_snapshots(&mut histories, operators.into_known(), &deleted.operators, &mut ledger);
        add_logged_conditions(&mut histories, &logs);
        let is_detailed = !args.operator.is_empty() || !args.node.is_empty();
        let wants_nodes = !is_detailed || !args.node.is_empty();
        let mut timeline = Self {
            events: messages.events,
            log_lines: messages.log_lines,
            unrecognised: messages.unrecognised,
            operators_extent,
            events_extent,
            nodes_gap: nodes.unknown().filter(|_| wants_nodes).map(Into::into),
            pools_gap: (pools.unknown().map(Into::into))
                .filter(|_| !is_detailed && inputs.topology != Topology::External),
            unread_log: inputs.unread_log,
            missing_version: version.as_ref().err().cloned(),
            bad_lines: inputs.bad_lines,
            is_single_node: inputs.topology == Topology::SingleReplica,
            is_detailed,
            leaves_out_operators: is_detailed && args.operator.is_empty(),
            ..Self::default()
        };
        let machines = MachineInputs {
            nodes: nodes.known(),
            pools: pools.known(),
            ledger: &ledger,
            events: &machine_events,
            deleted: &deleted,
        };
        if histories.is_empty() && machines.is_empty() && args.node.is_empty() {
            return Ok(timeline);
        }

        let window = Window::new(&version, args, now)?;
        (timeline.nodes, timeline.pools) = machines.judge(&window);
        if is_detailed {
            timeline.choose_nodes(&args.node)?;
            let mut all = std::mem::take(&mut histories);
            let names = if all.is_empty() { &[][..] } else { &args.operator };
            for name in names {
                let name = name.strip_prefix("clusteroperator/").unwrap_or(name);
                histories
                    .entry(name.into())
                    .or_insert_with(|| all.remove(name).unwrap_or_default());
            }
        }
        let ranges = InputRanges {
            oldest_event: messages.oldest_event,
            messages_end: messages.newest.map_or(now, |newest| newest.max(now)),
            ledger: ledger.span.filter(|_| ledger.has_history),
            gaps: &ledger.gaps,
        };
        for (name, mut history) in histories {
            // A complete list lacks it, so it was deleted some time after its last message.
            if history.latest.is_none() && timeline.operators_extent.is_complete() {
                let last = history.message_times.iter().map(|(_, last)| *last).max();
                let last = last.filter(|_| history.deleted_at.is_none());
                history.absences.extend(last.map(|last| (last, Timestamp::MAX)));
            }
            merge::resolve_held(&mut history.changes);
            for kind in SpanKind::ALL {
                merge::order(&mut history.changes, kind);
            }
            timeline.operators.push(operator::judge(&name, history, &ranges, &window));
        }
        let newest = ranges.ledger.map(|(_, end)| end).max(messages.newest);
        timeline.gaps = ledger.gaps;
        timeline.gaps.retain(|gap| window.touches(Some(gap.from), gap.to));
        set_axis(&mut timeline, &window, newest);
        Ok(timeline)
    }

    /// Keeps only the nodes that `--node` names, and no pool.
    fn choose_nodes(&mut self, names: &[String]) -> Result<(), Error> {
        let names: Vec<&str> =
            names.iter().map(|it| it.strip_prefix("node/").unwrap_or(it)).collect();
        let known: Vec<&str> = self.nodes.iter().map(|node| &*node.name).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(name)) {
            let others = match known.is_empty() {
                true => self.nodes_gap.clone().unwrap_or("there are no nodes".to_owned()),
                false => format!("the nodes are: {}", text::some_of(&known, 8)),
            };
            return Err(Error::Failed(format!("nothing was found about node {name}; {others}")));
        }
        self.nodes.retain(|node| names.contains(&&*node.name));
        self.pools.clear();
        Ok(())
    }

    /// Whether the operators were asked for, and the evidence has no status of any.
    pub fn lacks_operators(&self) -> bool {
        self.operators.is_empty() && !self.leaves_out_operators
    }

    fn machines(&self) -> impl Iterator<Item = &Machine> {
        self.nodes.iter().chain(&self.pools)
    }

    fn covered_from(&self) -> Option<Timestamp> {
        self.operators.iter().filter_map(|operator| Some(operator.covered?.0)).min()
    }

    pub fn uncovered(&self) -> Vec<Uncovered<'_>> {
        let silent = self.operators.iter().filter(|operator| operator.covered.is_none()).count();
        let mut all = Vec::from_iter((silent > 0).then_some(Uncovered::Operators(silent)));
        let is_unknown = |it: &&Operator| it.covered.is_some() && !it.unknown.is_empty();
        let unknown: Vec<&str> =
            self.operators.iter().filter(is_unknown).map(|it| &*it.name).collect();
        all.extend((!unknown.is_empty()).then_some(Uncovered::Statuses(unknown)));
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
    gone: &[Gone],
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
        for (_, deleted) in ledger.deletions.iter().filter(|(deleted, _)| *deleted == name) {
            let again = states.iter().filter_map(Snapshot::time).filter(|at| at > deleted).min();
            history.absences.push((*deleted, again.unwrap_or(Timestamp::MAX)));
            history.deleted_at = again.is_none().then_some(*deleted);
        }
        let deleted_by = deleted_by(gone, &name);
        if let Some(by) = deleted_by.filter(|_| history.deleted_at.is_none()) {
            let last_seen = states.iter().filter_map(Snapshot::time).max();
            history.absences.push((last_seen.unwrap_or(Timestamp::MIN), Timestamp::MAX));
            history.deleted_at = Some(by);
        }
        let changes = snapshots::compare(states, history);
        merge::join(&mut history.changes, changes);
        if ledger.deleted.contains(&name) || deleted_by.is_some() {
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
    let machine_spans = || timeline.machines().flat_map(|machine| &machine.spans);
    let of_machines = machine_spans().filter(|it| !it.ongoing).map(|it| it.first_seen).min();
    let oldest = [timeline.covered_from(), of_versions, of_machines].into_iter().flatten().min();
    let period = match oldest {
        Some(oldest) => window.periods.iter().find(|it| it.to.is_none_or(|to| oldest <= to)),
        None => window.periods.last(),
    };
    let start = [oldest, period.map(|it| it.from)].into_iter().flatten().min();
    let first_span = || {
        spans()
            .filter_map(|it| it.from.or(it.to))
            .chain(machine_spans().map(|it| it.first_seen))
            .min()
    };
    let from = window.since.or(start).or_else(first_span);
    let ends = [
        newest,
        machine_spans().map(|span| span.last_seen).max(),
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
