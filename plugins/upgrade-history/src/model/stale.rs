//! Statuses that say that all is well, or that work goes on, when the other objects say otherwise.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{ClusterOperator, Condition, Status};

use super::age::minutes;
use super::cluster::Cluster;
use super::nodes::NodeState;
use super::operators::Activity;
use super::pools::PoolState;
use super::updates::Outcome;
use crate::evidence::nodes::Pool;
use crate::evidence::{OPERATOR_VERSION, PROGRESSING, release};

/// A rollout of static pods takes up to half as long.
const LONGEST_PROGRESSING: SignedDuration = minutes(60);
/// A kubelet writes its status every 5 minutes.
const LONGEST_SILENCE: SignedDuration = minutes(60);
/// A pool starts its next node within seconds.
const LONGEST_PAUSE: SignedDuration = minutes(30);
const LONGEST_NODE: SignedDuration = minutes(90);

impl Cluster<'_> {
    fn is_at_rest(&self) -> bool {
        self.activity == Activity::AtRest
            && self.course.is_none()
            && self.pools.iter().all(|pool| !pool.is_behind || pool.is_paused)
    }

    /// Whether it is a Progressing that has gone on for too long, with no update to explain it.
    pub fn never_ends(&self, condition: &Condition) -> bool {
        (&*condition.kind, condition.status) == (PROGRESSING, Status::True)
            && self.is_at_rest()
            && self.history.is_ok()
            && self.now.is_known_to_last(condition.last_transition_time, LONGEST_PROGRESSING)
    }

    /// The operators that report an older release than the cluster has completed, with that release.
    pub fn old_operators(&self) -> Vec<(&ClusterOperator, &str)> {
        let newest = self.history.as_ref().ok().and_then(|history| history.updates.first());
        let completed = newest.filter(|it| it.outcome == Outcome::Completed).map(|it| it.entry);
        // A dump may have read the operators before the update completed.
        let current = completed
            .filter(|it| self.now.is_known_to_last(it.completion_time, minutes(15)))
            .and_then(|it| release::parse(&it.version));
        // An add-on's operator has versions of its own.
        let is_older = |version: &&str| {
            let both = release::parse(version).zip(current.as_ref());
            both.is_some_and(|(own, current)| own.major >= 4 && own < *current)
        };
        let operators = self.operators.known().iter();
        operators
            .filter_map(|&it| Some((it, it.status.version_of(OPERATOR_VERSION).filter(is_older)?)))
            .collect()
    }

    /// The nodes that say Ready, each with its last report. No controller has marked them.
    pub fn silent_nodes(&self) -> Vec<(&str, Timestamp)> {
        let reported = |state: &NodeState| {
            state.node?.ready().filter(|ready| ready.is_true())?.last_heartbeat_time
        };
        let newest = self.nodes.iter().filter_map(reported).max();
        let is_old =
            |at: &Timestamp| newest.is_some_and(|it| it.duration_since(*at) >= LONGEST_SILENCE);
        self.nodes.iter().filter_map(|it| Some((&*it.name, reported(it).filter(is_old)?))).collect()
    }

    fn nodes_of(&self, pool: &str) -> impl Iterator<Item = &NodeState<'_>> {
        self.nodes.iter().filter(move |node| node.pool.as_deref() == Some(pool))
    }

    /// The pools that count nodes as degraded or not ready, of which the Nodes show none.
    pub fn miscounting_pools(&self) -> impl Iterator<Item = &Pool> {
        let is_known = self.is_at_rest() && self.gaps.nodes.is_none();
        self.inputs.pools.known().iter().filter(move |pool| {
            let status = &pool.status;
            let counts_some = status.degraded > Some(0)
                || status.unavailable > Some(0)
                || status.ready.zip(status.total).is_some_and(|(ready, total)| ready < total);
            let is_reported =
                |it: &PoolState| it.name == pool.name() && (it.is_behind || it.is_degraded());
            let is_unhealthy = |node: &NodeState| {
                node.unavailable().is_some()
                    || node.node.is_some_and(|it| it.daemon().current.is_empty())
            };
            is_known
                && counts_some
                && !self.pools.iter().any(is_reported)
                && !self.nodes_of(pool.name()).any(is_unhealthy)
        })
    }

    /// Since when nothing has happened in a pool that is behind, and that nothing is known to hold.
    pub fn idle_since(&self, pool: &PoolState) -> Option<Timestamp> {
        let is_free = pool.is_behind && !pool.is_paused && pool.hold.is_none();
        let changed = |state: &NodeState| {
            state.since.max(state.node.and_then(|node| node.ready()?.last_transition_time))
        };
        let last = self.nodes_of(pool.name).filter_map(changed).fold(pool.behind_since?, Ord::max);
        let is_moving = self.nodes_of(pool.name).any(NodeState::is_moving);
        let longest = if is_moving { LONGEST_NODE } else { LONGEST_PAUSE };
        let is_known = pool.namespace.is_none() && self.gaps.nodes.is_none();
        (is_free && is_known && self.now.age(last) >= longest).then_some(last)
    }
}
