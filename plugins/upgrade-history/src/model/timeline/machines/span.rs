//! The states of a node or a pool, and the time that it spent in one.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::evidence::time;
use crate::model::timeline::window::During;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MachineState {
    Paused,
    Cordoned,
    Draining,
    Updating,
    Rebooting,
    NotReady,
    Degraded,
}

impl MachineState {
    pub fn is_phase(self) -> bool {
        matches!(self, Self::Draining | Self::Updating | Self::Rebooting)
    }

    pub fn is_bad(self) -> bool {
        matches!(self, Self::NotReady | Self::Degraded)
    }
}

/// A time in which a node or a pool was in one state.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MachineSpan {
    pub kind: MachineState,
    /// Null if its start is not recorded.
    pub from: Option<Timestamp>,
    /// Null if no end is recorded.
    pub to: Option<Timestamp>,
    /// The first time at which it is known to have held.
    pub first_seen: Timestamp,
    /// The last.
    pub last_seen: Timestamp,
    /// The newest state of the object shows that it continues.
    pub ongoing: bool,
    /// It is a finding. NotReady is none in a normal reboot, or while a node joins or leaves.
    pub fault: bool,
    /// Each message, from when it was first seen.
    pub messages: Vec<TimedMessage>,
    pub during: During,
    /// The version of the update that it fell in.
    pub update: Option<String>,
    /// Nothing is recorded after it, and no snapshot shows whether it continues.
    #[serde(skip)]
    pub is_unresolved: bool,
}

impl MachineSpan {
    /// Whether its length is known.
    pub fn is_whole(&self) -> bool {
        self.from.is_some() && (self.to.is_some() || self.ongoing)
    }

    pub fn overlaps(&self, from: Timestamp, to: Timestamp) -> bool {
        self.first_seen <= to && from <= self.last_seen
    }

    /// How long it is known to have held.
    pub fn seconds(&self) -> f64 {
        time::seconds(self.first_seen, self.last_seen)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct TimedMessage {
    pub at: Timestamp,
    pub message: Arc<str>,
}
