//! What any source says of one operator, in one shape.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterOperator, Condition, Status};

use crate::evidence::time::Moment;

/// How far two sources may differ on the time of one write.
pub const SAME_WRITE_SECONDS: i64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Source")]
pub enum InputKind {
    Event,
    Log,
    Ledger,
    Snapshot,
}

/// One change of a condition, which may have happened several times.
#[derive(Debug)]
pub struct ConditionChange {
    pub condition: Arc<str>,
    pub effect: Effect,
    pub message: Arc<str>,
    /// The known times, never none.
    pub times: Vec<Moment>,
    /// Further occurrences between the first and the last time.
    pub untimed: u32,
    pub source: InputKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    Changed {
        from: Status,
        to: Status,
    },
    /// A new condition.
    Set(Status),
    /// It took this status then; what it was before is not stated.
    Became(Status),
    /// It had this status then, and maybe before.
    Held(Status),
    Removed,
    Message,
}

impl Effect {
    /// `None` is a condition that does not exist.
    pub fn between(from: Option<Status>, to: Option<Status>) -> Self {
        match (from, to) {
            (Some(from), Some(to)) if from == to => Self::Message,
            (Some(from), Some(to)) => Self::Changed { from, to },
            (None, Some(to)) => Self::Set(to),
            (_, None) => Self::Removed,
        }
    }

    pub fn from(self) -> Option<Status> {
        match self {
            Self::Changed { from, .. } => Some(from),
            _ => None,
        }
    }

    pub fn to(self) -> Option<Status> {
        match self {
            Self::Changed { to, .. } | Self::Set(to) | Self::Became(to) | Self::Held(to) => {
                Some(to)
            }
            Self::Removed | Self::Message => None,
        }
    }
}

impl ConditionChange {
    pub fn is_transition_of(&self, condition: &str) -> bool {
        &*self.condition == condition && self.effect != Effect::Message
    }

    pub fn first(&self) -> Timestamp {
        self.times[0].at
    }

    pub fn last(&self) -> Timestamp {
        self.times[self.times.len() - 1].at
    }
}

/// One record of a version change.
#[derive(Debug, Clone)]
pub struct VersionChange {
    /// `operator`, or an operand.
    pub name: Arc<str>,
    pub from: Option<Arc<str>>,
    pub to: Arc<str>,
    pub at: Timestamp,
    pub timing: Timing,
    /// What the same message made of Available. Within one second, times cannot tell.
    pub available: Option<Status>,
}

/// What the time of a version change means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Timing {
    /// Before a write that may have failed.
    Announced,
    /// The write succeeded then.
    Written,
    /// It was there by this time.
    By,
    /// A snapshot has it while the operator is still Progressing from the old version. The
    /// time is the snapshot's if `is_dated`, and else only an order.
    WhileProgressing { is_dated: bool },
    /// A snapshot with no time of its own has it.
    Undated,
}

impl Timing {
    /// Whether the time is that of the report itself.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Announced | Self::Written)
    }

    /// Whether the time is more than an order.
    pub fn is_dated(self) -> bool {
        !matches!(self, Self::Undated | Self::WhileProgressing { is_dated: false })
    }
}

/// All that is known of one operator.
#[derive(Debug, Default)]
pub struct StatusHistory {
    pub changes: Vec<ConditionChange>,
    pub versions: Vec<VersionChange>,
    pub sources: BTreeSet<InputKind>,
    /// The first and last time of each of its `OperatorStatusChanged` messages.
    pub message_times: Vec<(Timestamp, Timestamp)>,
    /// The time between its first and last snapshot, if there are several.
    pub compared: Option<(Timestamp, Timestamp)>,
    pub latest: Option<ClusterOperator>,
    /// The times in which it did not exist, or may not have.
    pub absences: Vec<(Timestamp, Timestamp)>,
    /// When it was deleted for good.
    pub deleted_at: Option<Timestamp>,
}

impl StatusHistory {
    /// The condition as the newest snapshot has it.
    pub fn stored(&self, condition: &str) -> Option<&Condition> {
        self.latest.as_ref()?.status.condition(condition)
    }

    pub fn created(&self) -> Option<Timestamp> {
        self.latest.as_ref()?.metadata.creation_timestamp
    }
}
