//! What any source says of one operator, in one shape.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use triage::object::Status;

use super::report::Source;
use crate::objects::ClusterOperator;
use crate::when::Moment;

/// One change of a condition, which may have happened several times.
#[derive(Debug)]
pub struct Mark {
    pub condition: Arc<str>,
    pub what: What,
    pub message: Arc<str>,
    /// The known times, never none.
    pub times: Vec<Moment>,
    /// Further occurrences between the first and the last time.
    pub untimed: u32,
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum What {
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

impl What {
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

impl Mark {
    pub fn first(&self) -> Timestamp {
        self.times[0].at
    }

    pub fn last(&self) -> Timestamp {
        self.times[self.times.len() - 1].at
    }
}

/// One sign that a version changed.
#[derive(Debug, Clone)]
pub struct VersionMark {
    /// `operator`, or an operand.
    pub name: Arc<str>,
    pub from: Option<Arc<str>>,
    pub to: Arc<str>,
    pub at: Timestamp,
    pub sign: Sign,
    /// What the same message made of Available. Within one second, times cannot tell.
    pub available: Option<Status>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    /// Before a write that may have failed.
    Announced,
    Landed,
    /// It was there by this time.
    By,
    /// A snapshot has it while one spell of Progressing, begun under the old version, goes on. The
    /// time is the snapshot's if `is_dated`, and else only an order.
    Caught {
        is_dated: bool,
    },
    /// A snapshot with no time of its own has it.
    Undated,
}

/// All that is known of one operator.
#[derive(Debug, Default)]
pub struct Trace {
    pub marks: Vec<Mark>,
    pub versions: Vec<VersionMark>,
    pub sources: BTreeSet<Source>,
    /// The first and last time of each of its `OperatorStatusChanged` messages.
    pub spoke: Vec<(Timestamp, Timestamp)>,
    /// The time between its first and last snapshot, if there are several.
    pub compared: Option<(Timestamp, Timestamp)>,
    pub latest: Option<ClusterOperator>,
}
