//! Whether a node's kubelet still reaches the API server.

use jiff::{SignedDuration, Timestamp};

use crate::object::{Node, Status};

/// A kubelet renews its Lease every 10 seconds. This much allows for a restart of the API server,
/// for clock skew, and for files that were saved one after another.
pub const STALE_AFTER: SignedDuration = SignedDuration::from_mins(5);
/// A kubelet posts an unchanged status only every 5 minutes.
const HEARTBEAT_STALE_AFTER: SignedDuration = SignedDuration::from_mins(15);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Liveness {
    Reporting,
    Silent(Silence),
    Unknown,
}

/// What shows that a node is silent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Silence {
    /// Ready is Unknown, since this time.
    Ready(Option<Timestamp>),
    Lease(Timestamp),
    Heartbeat(Timestamp),
}

/// A node's Lease, which only some sources have.
#[derive(Debug, Clone, Copy)]
pub struct Lease {
    pub renewed: Option<Timestamp>,
    /// The earliest that the Lease and the Node may have been read.
    pub read_at: Timestamp,
}

impl Lease {
    fn is_within(self, time: Option<Timestamp>, most: SignedDuration) -> bool {
        time.is_some_and(|time| self.read_at.duration_since(time) <= most)
    }
}

impl Liveness {
    pub fn silence(self) -> Option<Silence> {
        match self {
            Self::Silent(silence) => Some(silence),
            Self::Reporting | Self::Unknown => None,
        }
    }

    pub fn of(node: &Node, lease: Lease) -> Self {
        let ready = node.ready();
        let heartbeat = ready.and_then(|ready| ready.last_heartbeat_time);
        let is_lease_fresh = lease.is_within(lease.renewed, STALE_AFTER);

        // The node controller sets Unknown once the Lease lapses. Only a later renewal undoes that.
        if let Some(ready) = ready
            && ready.status == Status::Unknown
            && (!is_lease_fresh || lease.renewed <= ready.last_transition_time)
        {
            return Self::Silent(Silence::Ready(ready.last_transition_time));
        }
        if is_lease_fresh || lease.is_within(heartbeat, STALE_AFTER) {
            return Self::Reporting;
        }
        // Ready keeps its last value while the node controller is down too.
        if let Some(renewed) = lease.renewed {
            return Self::Silent(Silence::Lease(renewed));
        }
        // The kubelet itself writes Ready=False, so that is no sign of silence.
        if ready.is_some_and(|ready| ready.is_true())
            || lease.is_within(heartbeat, HEARTBEAT_STALE_AFTER)
        {
            return Self::Reporting;
        }
        heartbeat.map_or(Self::Unknown, |last| Self::Silent(Silence::Heartbeat(last)))
    }
}
