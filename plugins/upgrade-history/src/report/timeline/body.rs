//! The timeline as its JSON has it.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::checks::timeline::words;
use crate::evidence::ledger::Gap;
use crate::evidence::time;
use crate::model::timeline::Timeline;
use crate::model::timeline::change::InputKind;
use crate::model::timeline::listing::Change;
use crate::model::timeline::machines::{Machine, MachineSpan, PoolCounts};
use crate::model::timeline::messages::MessageCounts;
use crate::model::timeline::operator::{Operator, Span, SpanCounts, Unexplained};
use crate::model::timeline::ranges::{self, Range};
use crate::model::timeline::rollout::NewVersion;
use crate::model::timeline::spans::SpanKind;
use crate::model::timeline::window::{During, Period};

/// What each operator, pool and node did, over time.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TimelineReport {
    /// The start of the time range that is shown.
    pub from: Option<Timestamp>,
    /// Its end.
    pub to: Option<Timestamp>,
    /// The install and updates in that time, oldest first.
    pub periods: Vec<Period>,
    pub operators: Vec<OperatorReport>,
    pub pools: Vec<MachineReport>,
    pub nodes: Vec<MachineReport>,
    /// The times that the ledger did not record.
    pub gaps: Vec<GapReport>,
    /// The distinct `OperatorStatusChanged` events, in all the evidence.
    pub status_events: MessageCounts,
    /// The lines of logs that hold such a message.
    pub status_log_lines: MessageCounts,
    /// `--operator` or `--node` asks for each change to be shown.
    #[serde(skip)]
    pub is_detailed: bool,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct TimeRange {
    pub from: Timestamp,
    pub to: Timestamp,
}

/// A node or a machine config pool.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Machine")]
pub struct MachineReport {
    pub name: String,
    /// The pool of a node, if it is known.
    pub pool: Option<String>,
    pub sources: Vec<InputKind>,
    /// The times in which a node is known to have been Ready, or a pool neither updating nor
    /// Degraded. Outside these and `spans`, its state is unknown.
    pub at_rest: Vec<TimeRange>,
    /// Oldest first.
    pub spans: Vec<MachineSpan>,
    /// Each change of a pool's numbers of nodes, oldest first.
    pub counts: Vec<PoolCounts>,
    pub deleted_at: Option<Timestamp>,
}

/// A time that the ledger did not record.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "Gap")]
pub struct GapReport {
    pub from: Timestamp,
    /// Null if the ledger ends in it.
    pub to: Option<Timestamp>,
    pub reason: String,
    /// The server gave every change afterwards, so none is lost.
    pub replayed: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Operator")]
pub struct OperatorReport {
    pub name: String,
    /// Whether the evidence would show that it became unavailable or Degraded. One snapshot is not
    /// enough.
    pub has_data: bool,
    pub sources: Vec<InputKind>,
    /// From when its changes are known.
    pub covered_from: Option<Timestamp>,
    /// Until when.
    pub covered_to: Option<Timestamp>,
    /// The times in which it is known to have been Available, and neither Degraded nor Progressing.
    /// Outside these and `spans`, its status is unknown.
    pub at_rest: Vec<TimeRange>,
    /// When the ledger saw that it was deleted, or the time of the first dump without it.
    pub deleted_at: Option<Timestamp>,
    /// The newest `operator` version that is known.
    pub version: Option<Arc<str>>,
    /// When it reported its last new version in the time range.
    pub version_reported_at: Option<Timestamp>,
    /// When that rollout ended: it was Available and not Progressing, and its operands had their
    /// versions.
    pub levelled_at: Option<Timestamp>,
    /// How often it stopped being Available, an install included. The time before it was first
    /// Available does not count.
    pub available_losses: Option<u32>,
    /// Whether it was Degraded at any time, an install included.
    pub went_degraded: Option<bool>,
    /// Each new `operator` version.
    pub versions: Vec<VersionReport>,
    /// Each period in which it was Progressing, not Available or Degraded.
    pub spans: Vec<Span>,
    /// Conditions that became healthy during an update, with no record of what came before.
    pub unexplained: Vec<Unexplained>,
    /// Oldest first.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub losses: SpanCounts,
    #[serde(skip)]
    pub degradations: SpanCounts,
    /// The conditions whose newest status nothing states.
    #[serde(skip)]
    pub unknown: Vec<SpanKind>,
}

/// An operator's report of a new version.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VersionReport {
    pub version: Arc<str>,
    pub from: Option<Arc<str>>,
    pub reported_at: Option<Timestamp>,
    /// Where the time is not known, it was no later than this.
    pub reported_by: Option<Timestamp>,
    /// Whether the operator was Available right after the report.
    pub available: Option<bool>,
    /// If it was not, when it became so.
    pub available_at: Option<Timestamp>,
    /// When the rollout ended.
    pub levelled_at: Option<Timestamp>,
    /// Whether the rollout ended later than `--grace` allows.
    pub early: Option<bool>,
    /// From the report until the rollout or the evidence ended. Without `reportedAt`, this is a
    /// minimum.
    pub early_seconds: Option<f64>,
    /// The Progressing message during the rollout, or the operand that was updated later.
    pub message: Option<Arc<str>>,
    pub during: During,
    /// The version of the update that it fell in.
    pub update: Option<String>,
    #[serde(skip)]
    pub is_fault: bool,
}

impl TimelineReport {
    /// Whether it has the operator, pool or node that a finding names as `TYPE/NAME`. The lane
    /// `cluster` has the install and the updates.
    pub fn has_lane(&self, object: &str) -> bool {
        match object.split_once('/') {
            Some(("clusteroperator", name)) => self.operators.iter().any(|own| own.name == name),
            Some(("machineconfigpool", name)) => self.pools.iter().any(|own| own.name == name),
            Some(("node", name)) => self.nodes.iter().any(|own| own.name == name),
            _ => object == "cluster" && !self.periods.is_empty(),
        }
    }

    pub(super) fn new(timeline: Timeline) -> Self {
        let (from, to) = timeline.axis.unzip();
        let machine = |machine| MachineReport::new(machine, timeline.axis);
        let operator = |operator| OperatorReport::new(operator, timeline.axis);
        let gap = |Gap { from, to, cause, replayed }| GapReport {
            from,
            to,
            reason: words::gap_cause(&cause).to_owned(),
            replayed,
        };
        Self {
            from,
            to,
            periods: timeline.periods,
            operators: timeline.operators.into_iter().map(operator).collect(),
            pools: timeline.pools.into_iter().map(machine).collect(),
            nodes: timeline.nodes.into_iter().map(machine).collect(),
            gaps: timeline.gaps.into_iter().map(gap).collect(),
            status_events: timeline.events,
            status_log_lines: timeline.log_lines,
            is_detailed: timeline.is_detailed,
        }
    }
}

fn within(times: &[Range], axis: Option<Range>) -> Vec<TimeRange> {
    let shown = ranges::intersection(times, axis.as_slice()).into_iter();
    let rounded = ranges::union(shown.map(|(from, to)| (time::millis(from), time::millis(to))));
    rounded.into_iter().map(|(from, to)| TimeRange { from, to }).collect()
}

impl MachineReport {
    fn new(machine: Machine, axis: Option<Range>) -> Self {
        let Machine { name, pool, counts, sources, at_rest, spans, deleted_at } = machine;
        let (at_rest, deleted_at) = (within(&at_rest, axis), deleted_at.map(time::millis));
        Self { name, pool, sources, at_rest, spans, counts, deleted_at }
    }

    pub fn has_fault(&self) -> bool {
        self.spans.iter().any(|span| span.fault)
    }
}

impl OperatorReport {
    pub fn has_fault(&self) -> bool {
        self.losses.faults > 0
            || self.degradations.faults > 0
            || self.versions.iter().any(|report| report.is_fault)
    }

    fn new(operator: Operator, axis: Option<Range>) -> Self {
        let is_degraded_known = !operator.unknown.contains(&SpanKind::Degraded);
        let (covered_from, covered_to) = operator.covered.unzip();
        Self {
            name: operator.name,
            has_data: operator.covered.is_some(),
            sources: operator.sources,
            covered_from,
            covered_to,
            at_rest: within(&operator.at_rest, axis),
            deleted_at: operator.deleted_at,
            version: operator.version,
            version_reported_at: operator.versions.last().and_then(NewVersion::reported_at),
            levelled_at: operator.versions.last().and_then(|new| new.rolled_out_at),
            available_losses: operator.losses.map(SpanCounts::total),
            went_degraded: (operator.degradations.map(|counts| counts.total() > 0))
                .filter(|went| *went || is_degraded_known),
            versions: operator.versions.into_iter().map(VersionReport::new).collect(),
            spans: operator.spans,
            unexplained: operator.unexplained,
            changes: operator.changes,
            losses: operator.losses.unwrap_or_default(),
            degradations: operator.degradations.unwrap_or_default(),
            unknown: operator.unknown,
        }
    }
}

impl VersionReport {
    fn new(new: NewVersion) -> Self {
        Self {
            is_fault: new.is_fault(),
            reported_at: new.reported_at(),
            reported_by: new.reported_by(),
            version: new.version,
            from: new.from,
            available: new.available,
            available_at: new.available_at,
            levelled_at: new.rolled_out_at,
            early: new.early,
            early_seconds: new.early_seconds,
            message: new.unfinished.map(|work| words::unfinished(&work).into()),
            during: new.during,
            update: new.update,
        }
    }
}
