//! Statuses that say that all is well, or that work goes on, when the other objects say otherwise.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{ClusterOperator, Condition, Status};

use super::cluster::Cluster;
use super::nodes::NodeState;
use super::operators::Activity;
use super::pools::PoolState;
use super::updates::Outcome;
use crate::evidence::nodes::Pool;
use crate::evidence::time::minutes;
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
            && self.now.is_known_older(condition.last_transition_time, LONGEST_PROGRESSING)
    }

    /// The operators that report an older release than the cluster has completed, with that release.
    pub fn old_operators(&self) -> Vec<(&ClusterOperator, &str)> {
        let Some(current) = self.settled_version() else { return Vec::new() };
        let mut old = Vec::new();
        for &operator in self.operators.known() {
            let Some(version) = operator.status.version_of(OPERATOR_VERSION) else { continue };
            // An add-on's operator has versions of its own.
            if release::parse(version).is_some_and(|own| own.major >= 4 && own < current) {
                old.push((operator, version));
            }
        }
        old
    }

    /// A dump may have read the operators before the update completed, so it must be long over.
    fn settled_version(&self) -> Option<semver::Version> {
        let newest = self.history.as_ref().ok()?.updates.first()?;
        let is_old = self.now.is_known_older(newest.entry.completion_time, minutes(15));
        if newest.outcome != Outcome::Completed || !is_old {
            return None;
        }
        release::parse(&newest.entry.version)
    }

    /// The nodes that say Ready, each with its last report. No controller has marked them.
    pub fn silent_nodes(&self) -> Vec<(&str, Timestamp)> {
        let mut reports = Vec::new();
        for node in self.inputs.nodes.known() {
            if let Some(ready) = node.ready()
                && ready.is_true()
                && let Some(at) = ready.last_heartbeat_time
            {
                reports.push((node.name(), at));
            }
        }
        if let Some(newest) = reports.iter().map(|(_, at)| *at).max() {
            reports.retain(|(_, at)| newest.duration_since(*at) >= LONGEST_SILENCE);
        }
        reports
    }

    fn nodes_of(&self, pool: &str) -> impl Iterator<Item = &NodeState<'_>> {
        self.nodes.iter().filter(move |node| node.pool.as_deref() == Some(pool))
    }

    /// The pools that count nodes as degraded or not ready, of which the Nodes show none.
    pub fn miscounting_pools(&self) -> impl Iterator<Item = &Pool> {
        self.inputs.pools.known().iter().filter(|pool| self.miscounts(pool))
    }

    fn miscounts(&self, pool: &Pool) -> bool {
        let status = &pool.status;
        let counts_some = status.degraded > Some(0)
            || status.unavailable > Some(0)
            || (status.ready.is_some() && status.ready < status.total);
        if !counts_some || !self.is_at_rest() || self.gaps.nodes.is_some() {
            return false;
        }
        let is_reported = |state: &PoolState| {
            state.name == pool.name() && (state.is_behind || state.is_degraded())
        };
        let is_unhealthy = |state: &NodeState| {
            state.unavailable().is_some()
                || state.node.is_some_and(|node| node.daemon().current.is_empty())
        };
        !self.pools.iter().any(is_reported) && !self.nodes_of(pool.name()).any(is_unhealthy)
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
