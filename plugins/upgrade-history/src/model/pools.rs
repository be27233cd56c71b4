//! Each pool: how far it is, and what holds it.

use jiff::Timestamp;
use triage_health::object::{Condition, Status};

use super::node_rollout::NodeRollout;
use super::nodes::NodeState;
use super::phase::Phase;
use crate::evidence::hosted::NodePool;
use crate::evidence::nodes::{Amount, Node, Pool};
use crate::evidence::time::minutes;
use triage_health::Moment;

#[derive(Default)]
pub struct PoolState<'a> {
    pub name: &'a str,
    /// That of a NodePool. A machine config pool has none.
    pub namespace: Option<&'a str>,
    pub version: Option<&'a str>,
    pub conditions: &'a [Condition],
    pub is_paused: bool,
    pub total: Option<usize>,
    pub updated: Option<usize>,
    pub degraded: Option<usize>,
    /// Its status counts this many nodes that the evidence does not have.
    pub unseen: usize,
    /// Some of its nodes do not have its target yet.
    pub is_behind: bool,
    pub behind_since: Option<Timestamp>,
    /// The conditions that say that it is degraded.
    pub faults: Vec<&'a Condition>,
    /// The places of its unavailable nodes, if they use up `maxUnavailable`.
    pub crowding: Vec<usize>,
    pub hold: Option<Hold>,
    pub held_since: Option<Timestamp>,
}

/// What keeps a pool from finishing. The numbers are places in the list of nodes.
#[derive(Debug, Clone, PartialEq)]
pub enum Hold {
    /// These nodes have a `NodeFault`.
    Stuck(Vec<usize>),
    /// Unavailable nodes leave no room to update another. The pool does not report that.
    Halted,
    /// Its configuration cannot be made.
    Render,
    /// It is degraded, and names no node.
    Degraded,
}

impl PoolState<'_> {
    pub fn is_degraded(&self) -> bool {
        !self.faults.is_empty() || self.degraded.is_some_and(|count| count > 0)
    }

    /// An update waits for it.
    pub fn is_required(&self) -> bool {
        self.namespace.is_none() && matches!(self.name, "master" | "arbiter")
    }

    pub fn remaining(&self) -> Option<usize> {
        Some(self.total?.saturating_sub(self.updated?))
    }
}

/// `has_all_nodes`: the nodes' own phases are then counted, as the pool's status lags.
pub fn of_machines<'a>(
    pool: &'a Pool,
    nodes: &[NodeState],
    has_all_nodes: bool,
    rollout: NodeRollout,
    now: Moment,
) -> PoolState<'a> {
    let (status, members) = (&pool.status, Members { pool: pool.name(), nodes });
    let seen = members.count(|node| node.node.is_some());
    let failed = members.count(|node| node.failure.is_some());
    let not_updated = Condition::when(&status.conditions, "Updated", Status::False);
    let behind = not_updated.or(pool.raised("Updating"));
    let faults = ["RenderDegraded", "NodeDegraded", "Degraded"].map(|kind| pool.raised(kind));
    let mut state = PoolState {
        name: pool.name(),
        conditions: &status.conditions,
        is_paused: pool.spec.paused,
        total: status.total,
        updated: if rollout.has_new_target(pool) {
            status.updated
        } else {
            status.updated.and(Some(0))
        },
        degraded: if failed > 0 { status.degraded.max(Some(failed)) } else { status.degraded },
        unseen: status.total.unwrap_or(0).saturating_sub(seen),
        is_behind: is_behind(pool, members),
        behind_since: behind.and_then(|condition| condition.last_transition_time),
        faults: faults.into_iter().flatten().collect(),
        ..PoolState::default()
    };
    if has_all_nodes && state.unseen == 0 {
        state.total = Some(seen);
        state.updated = Some(members.count(|node| node.phase == Some(Phase::Updated)));
        state.degraded = Some(failed);
    }
    let unavailable = members.places(|node| node.unavailable().is_some());
    if unavailable.len() >= max_unavailable(pool, state.total.unwrap_or(seen)) {
        state.crowding = unavailable;
    }
    (state.hold, state.held_since) = hold(&state, members, now);
    state
}

/// The nodes of one pool, in the list of all nodes.
#[derive(Clone, Copy)]
struct Members<'a> {
    pool: &'a str,
    nodes: &'a [NodeState<'a>],
}

impl Members<'_> {
    fn places(self, test: impl Fn(&NodeState) -> bool) -> Vec<usize> {
        let is_wanted = |node: &NodeState| node.pool.as_deref() == Some(self.pool) && test(node);
        (0..self.nodes.len()).filter(|&at| is_wanted(&self.nodes[at])).collect()
    }

    fn count(self, test: impl Fn(&NodeState) -> bool) -> usize {
        self.places(test).len()
    }
}

/// Updating does not tell: a new node raises it too, until it has reported its configuration.
fn is_behind(pool: &Pool, members: Members) -> bool {
    let is_off_target = |node: &NodeState| {
        let Some(daemon) = node.node.map(Node::daemon) else { return false };
        let knows_both = !daemon.current.is_empty() && !pool.target().is_empty();
        (knows_both && daemon.current != pool.target()) || daemon.changes_image()
    };
    let status = &pool.status;
    let counts_fewer = status.updated.is_some() && status.updated < status.total;
    members.count(is_off_target) > 0 || (pool.target() != status.configuration.name && counts_fewer)
}

/// What holds the pool, and since when.
fn hold(pool: &PoolState, members: Members, now: Moment) -> (Option<Hold>, Option<Timestamp>) {
    let degraded_since = pool.faults.iter().filter_map(|fault| fault.last_transition_time).min();
    let stuck = members.places(|node| node.fault.is_some());
    if !stuck.is_empty() {
        let since = stuck.iter().filter_map(|&at| members.nodes[at].away_since()).min();
        return (Some(Hold::Stuck(stuck)), since.or(degraded_since));
    }
    if pool.faults.iter().any(|fault| fault.kind == "RenderDegraded") {
        return (Some(Hold::Render), degraded_since);
    }
    let away_since =
        pool.crowding.iter().filter_map(|&at| members.nodes[at].unavailable()?.1).max();
    let is_halted = pool.is_behind
        && !pool.is_paused
        && !pool.crowding.is_empty()
        && members.count(|node| node.is_moving()) == 0
        && now.may_be_older(away_since.or(pool.behind_since), minutes(10));
    if is_halted {
        return (Some(Hold::Halted), away_since.max(pool.behind_since));
    }
    (pool.is_degraded().then_some(Hold::Degraded), degraded_since)
}

/// A percentage rounds down, and the least is 1.
fn max_unavailable(pool: &Pool, total: usize) -> usize {
    let count = match &pool.spec.max_unavailable {
        Some(Amount::Number(count)) => usize::try_from(*count).ok(),
        Some(Amount::Percent(text)) => {
            (text.strip_suffix('%').and_then(|number| number.parse().ok()))
                .map(|percent: usize| total.saturating_mul(percent) / 100)
        }
        None => None,
    };
    count.unwrap_or(1).max(1)
}

/// A NodePool has a release of its own, and does not count its updated nodes.
pub fn of_hosted(pool: &NodePool, now: Moment) -> PoolState<'_> {
    let conditions = &pool.status.conditions;
    let updating = ["UpdatingVersion", "UpdatingConfig"]
        .iter()
        .find_map(|kind| Condition::when(conditions, kind, Status::True));
    let behind_since = updating.and_then(|condition| condition.last_transition_time);
    let is_empty = pool.spec.replicas == Some(0);
    // Machines are replaced one by one in an update, and each takes minutes to join.
    let has_lasted = |condition: &Condition| match updating {
        Some(_) => now.is_older(condition.last_transition_time, minutes(60)),
        None => now.may_be_older(condition.last_transition_time, minutes(15)),
    };
    let is_fault = |condition: &&Condition| {
        let is_about_nodes =
            ["Ready", "AllMachinesReady", "AllNodesHealthy"].contains(&&*condition.kind);
        condition.status == Status::False
            && (condition.kind.starts_with("Valid")
                || (is_about_nodes && !is_empty && has_lasted(condition)))
    };
    let faults: Vec<&Condition> = conditions.iter().filter(is_fault).collect();
    let total = pool.status.replicas.or(pool.spec.replicas);
    PoolState {
        name: &pool.metadata.name,
        namespace: Some(pool.namespace()),
        version: pool.status.version.as_deref(),
        conditions,
        is_paused: pool.is_paused(now.at),
        total,
        updated: if updating.is_none() && pool.status.version.is_some() { total } else { None },
        is_behind: updating.is_some(),
        behind_since,
        hold: (!faults.is_empty()).then_some(Hold::Degraded),
        held_since: faults.iter().filter_map(|fault| fault.last_transition_time).min(),
        faults,
        ..PoolState::default()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;
    use crate::model::nodes::NodeFault;

    #[test]
    fn a_pool_is_held_by_a_stuck_node_or_by_a_lack_of_room() {
        // The pool's target, maxUnavailable and pause; its one node is not ready, and maybe stuck.
        let cases = [
            ("new", json!(1), false, false, Some(Hold::Halted)),
            ("new", json!("50%"), false, false, Some(Hold::Halted)),
            ("new", json!(2), false, false, None),
            ("new", json!(1), true, false, None),
            ("old", json!(1), false, false, None),
            ("old", json!(2), false, true, Some(Hold::Stuck(vec![0]))),
        ];
        let not_ready = Condition::default();
        for (target, most, paused, is_stuck, expected) in cases {
            let pool: Pool = from_value(json!({
                "metadata": {"name": "p"},
                "spec": {"paused": paused, "maxUnavailable": most, "configuration": {"name": target}},
                "status": {"configuration": {"name": "old"}, "machineCount": 3, "updatedMachineCount": 0},
            })).unwrap();
            let node = NodeState {
                pool: Some("p".into()),
                not_ready: Some(&not_ready),
                fault: is_stuck.then_some(NodeFault::Failed),
                ..NodeState::default()
            };
            let now = Moment::exactly(Timestamp::UNIX_EPOCH);
            let state = of_machines(&pool, &[node], false, NodeRollout::Done, now);
            assert_eq!(state.hold, expected, "{target} {most} {paused}");
        }
    }
}
