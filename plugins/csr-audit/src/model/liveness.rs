//! Whether a node's kubelet still reaches the API server, which shows that its certificate works.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{Condition, Node, Status};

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

pub fn ready(node: &Node) -> Option<&Condition> {
    Condition::find(&node.status.conditions, "Ready")
}

/// `collected` is the earliest that the Lease may have been read.
pub fn of(node: &Node, renewed: Option<Timestamp>, collected: Timestamp) -> Liveness {
    let is_within =
        |at: Option<Timestamp>, most| at.is_some_and(|at| collected.duration_since(at) <= most);
    let is_fresh = is_within(renewed, STALE_AFTER);
    let heartbeat = ready(node).and_then(|ready| ready.last_heartbeat_time);
    let ready = ready(node).map(|ready| (ready.status, ready.last_transition_time));
    match (ready, renewed) {
        // The node controller sets Unknown once the Lease lapses. Only a later renewal undoes that.
        (Some((Status::Unknown, since)), _) if !is_fresh || renewed <= since => {
            Liveness::Silent(Silence::Ready(since))
        }
        _ if is_fresh || is_within(heartbeat, STALE_AFTER) => Liveness::Reporting,
        // Ready keeps its last value while the node controller is down too.
        (_, Some(at)) => Liveness::Silent(Silence::Lease(at)),
        (Some((Status::True, _)), None) => Liveness::Reporting,
        // The kubelet itself writes Ready=False, so that is no sign of silence.
        _ if is_within(heartbeat, HEARTBEAT_STALE_AFTER) => Liveness::Reporting,
        _ => heartbeat.map_or(Liveness::Unknown, |at| Liveness::Silent(Silence::Heartbeat(at))),
    }
}
