//! Each pool: how far it is, and what holds it.

use jiff::Timestamp;
use triage_health::object::{Condition, Status};

use super::age::{Now, minutes};
use super::nodes::NodeState;
use super::phase::Phase;
use super::reach::Reach;
use crate::evidence::hosted::NodePool;
use crate::evidence::nodes::{Amount, Node, Pool};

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
    reach: Reach,
    now: Now,
) -> PoolState<'a> {
    let status = &pool.status;
    let own: Vec<(usize, &NodeState)> = nodes
        .iter()
        .enumerate()
        .filter(|(_, it)| it.pool.as_deref() == Some(pool.name()))
        .collect();
    let those = |test: &dyn Fn(&NodeState) -> bool| -> Vec<usize> {
        own.iter().filter(|(_, node)| test(node)).map(|(at, _)| *at).collect()
    };
    let seen = those(&|node| node.node.is_some()).len();
    let unseen = status.total.unwrap_or(0).saturating_sub(seen);
    let failed = those(&|node| node.failure.is_some()).len();
    let (total, updated, degraded) = match has_all_nodes && unseen == 0 {
        true => {
            let updated = those(&|node| node.phase == Some(Phase::Updated)).len();
            (Some(seen), Some(updated), Some(failed))
        }
        false => {
            let updated = status.updated.map(|it| if reach.has_new_target(pool) { it } else { 0 });
            (status.total, updated, status.degraded.max(Some(failed).filter(|it| *it > 0)))
        }
    };
    let is_off_target = |node: &NodeState| {
        let Some(daemon) = node.node.map(Node::daemon) else { return false };
        let knows_both = !daemon.current.is_empty() && !pool.target().is_empty();
        (knows_both && daemon.current != pool.target()) || daemon.changes_image()
    };
    // A new node also makes a pool Updating, until it has reported its configuration.
    let is_behind = !those(&is_off_target).is_empty()
        || (pool.target() != status.configuration.name
            && status.updated.zip(status.total).is_some_and(|(updated, total)| updated < total));
    let not_updated = Condition::when(&status.conditions, "Updated", Status::False);
    let behind_since =
        not_updated.or(pool.raised("Updating")).and_then(|it| it.last_transition_time);
    let faults: Vec<&Condition> = ["RenderDegraded", "NodeDegraded", "Degraded"]
        .iter()
        .filter_map(|it| pool.raised(it))
        .collect();

    let stuck = those(&|node| node.fault.is_some());
    let unavailable = those(&|node| node.unavailable().is_some());
    let away_since = unavailable.iter().filter_map(|&at| nodes[at].unavailable()?.1).max();
    let halted_since = away_since.max(behind_since);
    let has_room = unavailable.len() < max_unavailable(pool, total.unwrap_or(seen));
    let is_halted = is_behind
        && !pool.spec.paused
        && those(&|node| node.is_moving()).is_empty()
        && !has_room
        && now.may_have_lasted(away_since.or(behind_since), minutes(10));
    let degraded_since = faults.iter().filter_map(|it| it.last_transition_time).min();
    let (hold, held_since) = if !stuck.is_empty() {
        let since = stuck.iter().filter_map(|&at| nodes[at].away_since()).min();
        (Some(Hold::Stuck(stuck)), since.or(degraded_since))
    } else if pool.raised("RenderDegraded").is_some() {
        (Some(Hold::Render), degraded_since)
    } else if is_halted {
        (Some(Hold::Halted), halted_since)
    } else {
        let is_degraded = !faults.is_empty() || degraded.is_some_and(|count| count > 0);
        (is_degraded.then_some(Hold::Degraded), degraded_since)
    };
    PoolState {
        name: pool.name(),
        namespace: None,
        version: None,
        conditions: &status.conditions,
        is_paused: pool.spec.paused,
        total,
        updated,
        degraded,
        unseen,
        is_behind,
        behind_since,
        faults,
        crowding: if has_room { Vec::new() } else { unavailable },
        hold,
        held_since,
    }
}

/// A percentage rounds down, and the least is 1.
fn max_unavailable(pool: &Pool, total: usize) -> usize {
    let count = match &pool.spec.max_unavailable {
        Some(Amount::Number(count)) => usize::try_from(*count).ok(),
        Some(Amount::Percent(text)) => (text.strip_suffix('%').and_then(|it| it.parse().ok()))
            .map(|percent: usize| total.saturating_mul(percent) / 100),
        None => None,
    };
    count.unwrap_or(1).max(1)
}

/// A NodePool has a release of its own, and does not count its updated nodes.
pub fn of_hosted(pool: &NodePool, now: Now) -> PoolState<'_> {
    let conditions = &pool.status.conditions;
    let updating = ["UpdatingVersion", "UpdatingConfig"]
        .iter()
        .find_map(|kind| Condition::when(conditions, kind, Status::True));
    let behind_since = updating.and_then(|it| it.last_transition_time);
    let is_empty = pool.spec.replicas == Some(0);
    // Machines are replaced one by one in an update, and each takes minutes to join.
    let has_lasted = |it: &Condition| match updating {
        Some(_) => now.has_lasted(it.last_transition_time, minutes(60)),
        None => now.may_have_lasted(it.last_transition_time, minutes(15)),
    };
    let is_fault = |it: &&Condition| {
        let is_about_nodes = ["Ready", "AllMachinesReady", "AllNodesHealthy"].contains(&&*it.kind);
        it.status == Status::False
            && (it.kind.starts_with("Valid") || (is_about_nodes && !is_empty && has_lasted(it)))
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
        updated: total.filter(|_| updating.is_none() && pool.status.version.is_some()),
        degraded: None,
        unseen: 0,
        crowding: Vec::new(),
        is_behind: updating.is_some(),
        behind_since,
        hold: (!faults.is_empty()).then_some(Hold::Degraded),
        held_since: faults.iter().filter_map(|it| it.last_transition_time).min(),
        faults,
    }
}
