//! Which pool a node is in, and how far it is on the way to that pool's configuration.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage_health::node::is_drain_open;

use crate::evidence::nodes::{DaemonState, Node, Pool};

/// A node's phase, as `oc adm upgrade status` names it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "NodePhase")]
pub enum Phase {
    /// It waits for its turn.
    Pending,
    /// It waits, and its pool is paused.
    Paused,
    /// Its pods are being evicted.
    Draining,
    /// It writes the new configuration, or restarts into it.
    Updating,
    /// Its daemon says that it restarts.
    Rebooting,
    /// It has the new configuration.
    Updated,
}

impl Phase {
    pub fn is_moving(self) -> bool {
        matches!(self, Self::Draining | Self::Updating | Self::Rebooting)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Paused => "paused",
            Self::Draining => "draining",
            Self::Updating => "updating",
            Self::Rebooting => "rebooting",
            Self::Updated => "updated",
        }
    }

    /// The phase of a node that has not begun.
    pub fn waiting(pool: Option<&Pool>) -> Self {
        if pool.is_some_and(|pool| pool.spec.paused) { Self::Paused } else { Self::Pending }
    }
}

fn selecting<'a>(node: &Node, pools: impl IntoIterator<Item = &'a Pool>) -> Vec<&'a Pool> {
    let labels = &node.metadata.labels;
    if labels.get("kubernetes.io/os").is_some_and(|os| os == "windows") {
        return Vec::new();
    }
    let selects = |pool: &&Pool| {
        !pool.spec.node_selector.is_empty() && pool.spec.node_selector.matches(labels)
    };
    pools.into_iter().filter(selects).collect()
}

fn is_custom(pool: &&Pool) -> bool {
    !matches!(pool.name(), "master" | "worker" | "arbiter")
}

/// The custom pools that select the node, if there are several. It is then in no pool.
pub fn rival_pools<'a>(node: &Node, pools: &'a [Pool]) -> Vec<&'a str> {
    let custom: Vec<&str> =
        selecting(node, pools).into_iter().filter(is_custom).map(Pool::name).collect();
    if custom.len() > 1 { custom } else { Vec::new() }
}

/// The control plane's pool beats a custom pool, which beats worker. A Windows node, and one that
/// two custom pools select, is in none.
pub fn pool_of<'a>(node: &Node, pools: impl IntoIterator<Item = &'a Pool>) -> Option<&'a Pool> {
    let (custom, built_in): (Vec<&Pool>, Vec<&Pool>) =
        selecting(node, pools).into_iter().partition(is_custom);
    if custom.len() > 1 {
        return None;
    }
    let named = |name| built_in.iter().copied().find(|pool| pool.name() == name);
    named("master").or(named("arbiter")).or(custom.first().copied()).or(named("worker"))
}

/// `Updated` means at the pool's target. Early in an update, that is still of the old release.
/// `None` if neither a pool nor the node's own annotations tell.
pub fn phase(node: &Node, pool: Option<&Pool>) -> Option<Phase> {
    let daemon = node.daemon();
    if daemon.is_moving() {
        let is_draining = is_drain_open(&daemon.desired_drain, &daemon.applied_drain);
        // Before 4.11 there are no drain annotations, and only a failure tells.
        let has_failed_drain = daemon.is_degraded() && daemon.reason.contains("failed to drain");
        if is_draining || has_failed_drain {
            return Some(Phase::Draining);
        }
        return Some(match daemon.state {
            DaemonState::Done => Phase::Draining,
            DaemonState::Rebooting => Phase::Rebooting,
            _ => Phase::Updating,
        });
    }
    let pool = pool?;
    let is_at_target = !daemon.current.is_empty() && daemon.current == pool.target();
    Some(if is_at_target { Phase::Updated } else { Phase::waiting(Some(pool)) })
}

/// Before 4.11 a node does not tell its drain from the rest of its update.
pub fn may_be_draining(node: &Node) -> bool {
    let daemon = node.daemon();
    match phase(node, None) {
        Some(Phase::Updating) => {
            daemon.desired_drain.is_empty()
                && !daemon.is_degraded()
                && node.spec.unschedulable
                && node.is_ready() == Some(true)
        }
        phase => phase == Some(Phase::Draining),
    }
}
