//! The one rule for a node that is down.

use jiff::{SignedDuration, Timestamp};
use triage_text as text;

use super::liveness::{Lease, Liveness, Silence};
use crate::code::{Code, Severity};
use crate::moment::Moment;
use crate::object::{Condition, Node, Status};

pub const NODE_NOT_READY: Code = Code {
    name: "node-not-ready",
    severity: Severity::Warning,
    summary: "A node is not ready",
    meaning: "Its pods do not run, and it counts against its pool's maxUnavailable. This is an \
        error for a control plane node, and if a workload is down with it. It is no finding in a \
        node's first 10 minutes, or for 30 minutes while the node restarts in its update.",
    action: "Check that the machine runs, and then its kubelet. If the kubelet's certificate has \
        expired, use csr-audit.",
};

/// A physical machine can take this long to restart.
pub const RESTART: SignedDuration = SignedDuration::from_mins(30);
/// A new node is not ready until its network runs.
const JOINING: SignedDuration = SignedDuration::from_mins(10);

/// A node that runs no pods: it is not Ready, or its kubelet is silent.
#[derive(Debug, Clone, Copy)]
pub struct Down<'a> {
    /// Its Ready condition, unless that is still True.
    pub not_ready: Option<&'a Condition>,
    /// `None` if its kubelet reports, or if that is unknown.
    pub silence: Option<Silence>,
    pub since: Option<Timestamp>,
    /// Why this is no fault yet. What runs on the node is down all the same.
    pub excuse: Option<Excuse>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excuse {
    Joining,
    /// It restarts into a new machine configuration.
    Restarting,
}

impl<'a> Down<'a> {
    /// For a plugin that reads no Leases.
    pub fn of(node: &'a Node, now: Moment) -> Option<Self> {
        Self::with_lease(node, Lease { renewed: None, read_at: now.at }, now)
    }

    pub fn with_lease(node: &'a Node, lease: Lease, now: Moment) -> Option<Self> {
        let not_ready = node.ready().filter(|ready| !ready.is_true());
        let silence = Liveness::of(node, lease).silence();
        let since = match not_ready {
            Some(ready) => ready.last_transition_time,
            None if silence.is_some() => lease.renewed,
            None => return None,
        };
        Some(Self { not_ready, silence, since, excuse: excuse(node, since, now) })
    }

    pub fn is_fault(&self) -> bool {
        self.excuse.is_none()
    }

    pub fn lacks_network(&self) -> bool {
        self.not_ready.is_some_and(|ready| ready.message.contains("NetworkPluginNotReady"))
    }

    /// The kubelet writes Ready=False itself, and says why.
    pub fn kubelets_reason(&self) -> Option<String> {
        let ready = self.not_ready.filter(|ready| ready.status == Status::False)?;
        if self.lacks_network() {
            return Some("its network plugin is not ready".to_owned());
        }
        let first = ready.message.trim_start_matches('[').split([':', ',', ']']).next()?.trim();
        if first.is_empty() {
            return None;
        }
        Some(text::shorten(&text::one_line(first.trim_end_matches('.')), 80))
    }
}

fn excuse(node: &Node, since: Option<Timestamp>, now: Moment) -> Option<Excuse> {
    if !now.is_older(node.metadata.creation_timestamp, JOINING) {
        return Some(Excuse::Joining);
    }
    if is_past_its_drain(node) && !now.is_older(since, RESTART) {
        return Some(Excuse::Restarting);
    }
    None
}

/// The machine config daemon is at work on it, and waits for no drain. A restart comes next.
fn is_past_its_drain(node: &Node) -> bool {
    let is_draining =
        is_drain_open(node.machine_config("desiredDrain"), node.machine_config("lastAppliedDrain"));
    matches!(node.machine_config("state"), "Working" | "Rebooting") && !is_draining
}

/// Whether the daemon has asked for a drain that is not done, by the node's `desiredDrain` and
/// `lastAppliedDrain`.
pub fn is_drain_open(desired: &str, applied: &str) -> bool {
    desired.starts_with("drain-") && desired != applied
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    const NOW: i64 = 1_000_000;

    fn minutes_ago(minutes: i64) -> Timestamp {
        Timestamp::from_second(NOW - minutes * 60).unwrap()
    }

    /// Times are in minutes before now.
    #[derive(Debug, Clone, Copy)]
    struct Case {
        ready: &'static str,
        since: i64,
        heartbeat: i64,
        lease: Option<i64>,
        created: i64,
        daemon: &'static str,
        drain: &'static str,
    }

    fn verdict(case: Case) -> &'static str {
        let node: Node = from_value(json!({
            "metadata": {"creationTimestamp": minutes_ago(case.created), "annotations": {
                "machineconfiguration.openshift.io/state": case.daemon,
                "machineconfiguration.openshift.io/desiredDrain": case.drain,
                "machineconfiguration.openshift.io/lastAppliedDrain": "drain-old"}},
            "status": {"conditions": [{"type": "Ready", "status": case.ready,
                "lastTransitionTime": minutes_ago(case.since),
                "lastHeartbeatTime": minutes_ago(case.heartbeat)}]},
        }))
        .unwrap();
        let lease = Lease { renewed: case.lease.map(minutes_ago), read_at: minutes_ago(0) };
        let Some(down) = Down::with_lease(&node, lease, Moment::exactly(minutes_ago(0))) else {
            return "up";
        };
        match (down.excuse, down.silence) {
            (Some(Excuse::Joining), _) => "joining",
            (Some(Excuse::Restarting), _) => "restarting",
            (None, Some(_)) => "silent",
            (None, None) => "not ready",
        }
    }

    #[test]
    fn a_node_is_down_if_it_is_not_ready_or_its_kubelet_is_silent() {
        let up = Case {
            ready: "True",
            since: 20,
            heartbeat: 20,
            lease: None,
            created: 600,
            daemon: "Done",
            drain: "",
        };
        let lost = Case { ready: "Unknown", ..up };
        let updated = Case { daemon: "Working", drain: "drain-old", ..lost };
        let cases = [
            (up, "up"),
            (Case { lease: Some(5), ..up }, "up"),
            (Case { lease: Some(6), ..up }, "silent"),
            (Case { lease: Some(6), heartbeat: 1, ..up }, "up"),
            (lost, "silent"),
            (Case { lease: Some(1), ..lost }, "not ready"),
            (Case { ready: "False", heartbeat: 15, ..up }, "not ready"),
            (Case { ready: "False", heartbeat: 16, ..up }, "silent"),
            (Case { created: 9, since: 9, ..lost }, "joining"),
            (updated, "restarting"),
            (Case { since: 30, ..updated }, "silent"),
            (Case { drain: "drain-new", ..updated }, "silent"),
        ];
        for (case, expected) in cases {
            assert_eq!(verdict(case), expected, "{case:?}");
        }
    }
}
