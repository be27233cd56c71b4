//! What each operator, node and pool did over time, merged from events, logs, snapshots and the ledger.

pub mod change;
mod histories;
pub mod listing;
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
pub mod tests;
pub mod window;

use jiff::{SignedDuration, Timestamp};
use machines::{Machine, MachineInputs, MachineSpan};
use messages::{MessageCounts, Unrecognised};
use operator::{InputRanges, Operator, Span};
use triage_client::{Answer, Error, Missing};
use triage_health::object::Topology;
use triage_text as text;
use window::{Period, Window};

use super::inputs::{BadLines, Inputs};
use crate::args::TimelineArgs;
use crate::evidence::event::{Content, Event};
use crate::evidence::ledger::Gap;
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
    pub fn of(mut inputs: Inputs, args: &TimelineArgs, now: Timestamp) -> Result<Self, Error> {
        let mut timeline = Self::empty(&mut inputs, args);
        let Inputs { version, operators, events, nodes, pools, logs, mut ledger, deleted, .. } =
            inputs;
        let mut events = events.into_known();
        let is_of_machine = |event: &mut Event| matches!(event.content, Content::Machine(_));
        let machine_events: Vec<Event> = events.extract_if(.., is_of_machine).collect();
        events.shrink_to_fit();
        let messages = messages::read(events, &logs);
        timeline.events = messages.events;
        timeline.log_lines = messages.log_lines;
        timeline.unrecognised = messages.unrecognised;
        let mut histories = messages.histories;
        let snapshots = operators.into_known();
        histories::add_snapshots(&mut histories, snapshots, &deleted.operators, &mut ledger);
        histories::add_logged_conditions(&mut histories, &logs);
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
        if timeline.is_detailed {
            timeline.choose_nodes(&args.node)?;
            histories = histories::choose(histories, &args.operator);
        }
        let ranges = InputRanges {
            oldest_event: messages.oldest_event,
            messages_end: messages.newest.map_or(now, |newest| newest.max(now)),
            ledger: if ledger.has_history { ledger.span } else { None },
            gaps: &ledger.gaps,
        };
        for (name, mut history) in histories {
            histories::settle(&mut history, timeline.operators_extent.is_complete());
            timeline.operators.push(operator::judge(&name, history, &ranges, &window));
        }
        let newest = ranges.ledger.map(|(_, end)| end).max(messages.newest);
        timeline.gaps = ledger.gaps;
        timeline.gaps.retain(|gap| window.touches(Some(gap.from), gap.to));
        timeline.set_axis(&window, newest);
        Ok(timeline)
    }

    /// Has only what was asked for, and what could not be read.
    fn empty(inputs: &mut Inputs, args: &TimelineArgs) -> Self {
        let is_detailed = !args.operator.is_empty() || !args.node.is_empty();
        let wants_nodes = !is_detailed || !args.node.is_empty();
        let wants_pools = !is_detailed && inputs.topology != Topology::External;
        Self {
            operators_extent: inputs.operators.extent(),
            events_extent: inputs.events.extent(),
            nodes_gap: if wants_nodes { inputs.nodes.unknown().map(Into::into) } else { None },
            pools_gap: if wants_pools { inputs.pools.unknown().map(Into::into) } else { None },
            unread_log: inputs.unread_log.take(),
            missing_version: inputs.version.as_ref().err().cloned(),
            bad_lines: std::mem::take(&mut inputs.bad_lines),
            is_single_node: inputs.topology == Topology::SingleReplica,
            is_detailed,
            leaves_out_operators: is_detailed && args.operator.is_empty(),
            ..Self::default()
        }
    }

    /// Keeps only the nodes that `--node` names, and no pool.
    fn choose_nodes(&mut self, names: &[String]) -> Result<(), Error> {
        let names: Vec<&str> =
            names.iter().map(|name| name.strip_prefix("node/").unwrap_or(name)).collect();
        let known: Vec<&str> = self.nodes.iter().map(|node| &*node.name).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(name)) {
            let others = if known.is_empty() {
                self.nodes_gap.clone().unwrap_or("there are no nodes".to_owned())
            } else {
                format!("the nodes are: {}", text::some_of(&known, 8))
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

    fn machine_spans(&self) -> impl Iterator<Item = &MachineSpan> {
        self.nodes.iter().chain(&self.pools).flat_map(|machine| &machine.spans)
    }

    fn operator_spans(&self) -> impl Iterator<Item = &Span> {
        self.operators.iter().flat_map(|operator| &operator.spans)
    }

    fn covered_from(&self) -> Option<Timestamp> {
        self.operators.iter().filter_map(|operator| Some(operator.covered?.0)).min()
    }

    pub fn uncovered(&self) -> Vec<Uncovered<'_>> {
        let mut all = Vec::new();
        let silent = self.operators.iter().filter(|operator| operator.covered.is_none()).count();
        if silent > 0 {
            all.push(Uncovered::Operators(silent));
        }
        let with_data = self.operators.iter().filter(|operator| operator.covered.is_some());
        let unknown = with_data.filter(|operator| !operator.unknown.is_empty());
        let names: Vec<&str> = unknown.map(|operator| &*operator.name).collect();
        if !names.is_empty() {
            all.push(Uncovered::Statuses(names));
        }
        let update = self.periods.iter().find(|period| !period.install);
        if let Some((oldest, update)) = self.covered_from().zip(update)
            && self.axis.is_some_and(|(from, _)| from <= update.from)
            && oldest > time::plus(update.from, FIRST_EVENT_SECONDS)
        {
            let length = oldest.duration_since(update.from);
            all.push(Uncovered::UpdateStart { version: &update.version, length });
        }
        let gaps = self.gaps.iter().filter(|gap| !gap.replayed || gap.to.is_none()).count();
        if gaps > 0 {
            all.push(Uncovered::LedgerGaps(gaps));
        }
        all
    }

    /// The axis covers the time of the evidence, widened to the updates that it touches.
    fn set_axis(&mut self, window: &Window, newest_record: Option<Timestamp>) {
        let Some(from) = window.since.or(self.start(window)) else { return };
        let Some(to) = window.until.or(self.end(window).max(newest_record)) else { return };
        let to = to.max(from);
        self.periods = window.periods.clone();
        self.periods.retain(|period| period.from <= to && period.to.is_none_or(|end| from <= end));
        self.axis = Some((time::millis(from), time::millis(to)));
    }

    /// A snapshot's conditions may be years old, so they count only if nothing else has a time.
    fn start(&self, window: &Window) -> Option<Timestamp> {
        let versions = self.operators.iter().flat_map(|operator| &operator.versions);
        let ended = self.machine_spans().filter(|span| !span.ongoing).map(|span| span.first_seen);
        let oldest =
            versions.filter_map(|new| new.at).chain(ended).chain(self.covered_from()).min();
        if let Some(oldest) = oldest {
            let period = window.periods.iter().find(|period| oldest <= period.to.unwrap_or(oldest));
            return Some(period.map_or(oldest, |period| period.from.min(oldest)));
        }
        if let Some(period) = window.periods.last() {
            return Some(period.from);
        }
        let of_machines = self.machine_spans().map(|span| span.first_seen);
        self.operator_spans().filter_map(Span::first_seen).chain(of_machines).min()
    }

    fn end(&self, window: &Window) -> Option<Timestamp> {
        let mut end = window.periods.last().map(|period| period.to.unwrap_or(window.now));
        for span in self.operator_spans() {
            end = end.max(if span.ongoing { Some(window.now) } else { span.to.or(span.from) });
        }
        end.max(self.machine_spans().map(|span| span.last_seen).max())
    }
}
