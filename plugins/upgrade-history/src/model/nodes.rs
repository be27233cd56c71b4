//! Each node: its phase, and what keeps it from the next.

use jiff::{SignedDuration, Timestamp};
use triage_client::Answer;
use triage_health::object::{ClusterOperator, Condition, Status};

use super::drains::{self, Drain, Draining};
use super::node_rollout::NodeRollout;
use super::phase::{self, Phase};
use crate::evidence::DEGRADED;
use crate::evidence::drain::DrainEvidence;
use crate::evidence::hosted::NODE_POOL_LABEL;
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::parse::drain::node_reports;
use crate::evidence::time::minutes;
use triage_health::Moment;
use triage_health::node::{Down, RESTART, named_not_ready};

/// Kubernetes and operators end most refusals by themselves within this.
const REFUSED: SignedDuration = minutes(30);
const REFUSED_FOR_GOOD: SignedDuration = minutes(10);
/// The machine config operator gives a drain this long.
const DRAIN: SignedDuration = minutes(60);
const WHOLE_MOVE: SignedDuration = minutes(90);

#[derive(Default)]
pub struct NodeState<'a> {
    pub name: String,
    /// `None` if only a pool's or an operator's message names it.
    pub node: Option<&'a Node>,
    /// Its Ready condition if that is not true, or else an operator's that says so.
    pub not_ready: Option<&'a Condition>,
    pub pool: Option<String>,
    /// The custom pools that select it, if there are several. It is then in none.
    pub rival_pools: Vec<String>,
    pub phase: Option<Phase>,
    /// When it was cordoned, or its drain began.
    pub since: Option<Timestamp>,
    /// The error that its daemon reports.
    pub failure: Option<String>,
    pub drain: Drain,
    pub fault: Option<NodeFault>,
    /// It is not ready, and no restart or first start explains that.
    pub is_down: bool,
}

/// Why a node does not get, or does not keep, its configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeFault {
    Drain,
    ImagePull,
    OsUpdate,
    OnDiskState,
    Unreconcilable,
    /// Any other error of its daemon.
    Failed,
    /// It has not been ready since it restarted.
    NotBack,
    /// It reports no error, and takes far too long.
    Overdue,
}

impl NodeFault {
    fn of_failure(failure: &str) -> Self {
        let failure = failure.to_lowercase();
        let has = |signs: &[&str]| signs.iter().any(|sign| failure.contains(sign));
        if has(&["failed to drain"]) {
            Self::Drain
        } else if has(&["unexpected on-disk state", "content mismatch", "mode mismatch"]) {
            Self::OnDiskState
        } else if has(&["can't reconcile"]) {
            Self::Unreconcilable
        } else if has(&["podman pull", "pinging container registry", "manifest unknown"]) {
            Self::ImagePull
        } else if has(&["failed to update os"]) {
            Self::OsUpdate
        } else {
            Self::Failed
        }
    }
}

impl NodeState<'_> {
    pub fn is_ready(&self) -> Option<bool> {
        if self.not_ready.is_some() { Some(false) } else { self.node?.is_ready() }
    }

    pub fn not_ready_since(&self) -> Option<Timestamp> {
        self.not_ready?.last_transition_time
    }

    pub fn is_cordoned(&self) -> bool {
        self.node.is_some_and(|node| node.spec.unschedulable)
    }

    /// Whether the machine config operator cordoned it, and not a person.
    pub fn is_cordoned_for_update(&self) -> bool {
        self.node.is_some_and(|node| node.daemon().wants_cordon())
    }

    pub fn is_moving(&self) -> bool {
        self.phase.is_some_and(Phase::is_moving)
    }

    fn may_be_draining(&self) -> bool {
        self.phase == Some(Phase::Draining) || self.node.is_some_and(phase::may_be_draining)
    }

    pub fn is_control_plane(&self) -> bool {
        self.node.is_some_and(|node| node.is_control_plane())
            || self.pool.as_deref() == Some("master")
    }

    /// Whether its pods cannot run on it now.
    pub fn is_away(&self) -> bool {
        self.is_ready() == Some(false) || self.is_cordoned() || self.is_moving()
    }

    /// Since when, if that is known.
    pub fn away_since(&self) -> Option<Timestamp> {
        [self.since, self.not_ready_since()].into_iter().flatten().min()
    }

    /// Why its pool counts it as unavailable, although it does not update it.
    pub fn unavailable(&self) -> Option<(Unavailable, Option<Timestamp>)> {
        let raised = |kind| Condition::when(&self.node?.status.conditions, kind, Status::True);
        if self.is_moving() {
            None
        } else if self.is_ready() == Some(false) {
            Some((Unavailable::NotReady, self.not_ready_since()))
        } else if self.is_cordoned() {
            Some((Unavailable::Cordoned, self.since))
        } else if let Some(pressure) = raised("DiskPressure") {
            Some((Unavailable::DiskPressure, pressure.last_transition_time))
        } else {
            raised("NetworkUnavailable")
                .map(|condition| (Unavailable::NoNetwork, condition.last_transition_time))
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unavailable {
    NotReady,
    Cordoned,
    DiskPressure,
    NoNetwork,
}

pub fn all<'a>(
    nodes: &'a Answer<Node>,
    pools: &[Pool],
    operators: &[&'a ClusterOperator],
    rollout: NodeRollout,
    evidence: &DrainEvidence,
    now: Moment,
) -> Vec<NodeState<'a>> {
    let mut states: Vec<NodeState> =
        nodes.known().iter().map(|node| of_node(node, pools, rollout)).collect();
    for pool in pools {
        let message = pool.raised("NodeDegraded").map_or("", |condition| &condition.message);
        for (name, error) in node_reports(message) {
            if !states.iter().any(|state| state.name == name) {
                states.push(of_report(name, error, pool));
            }
        }
    }
    if !nodes.is_complete() {
        add_not_ready(&mut states, operators);
    }
    await_new_images(&mut states, pools);
    let is_alone = states.iter().filter(|state| state.may_be_draining()).count() == 1;
    for state in &mut states {
        let pool = pools.iter().find(|pool| Some(pool.name()) == state.pool.as_deref());
        let pool_since = pool.and_then(|pool| pool.raised("Updating")?.last_transition_time);
        if state.may_be_draining() {
            let (name, failure) = (&state.name, state.failure.as_deref());
            let not_before =
                if failure.is_some() { state.since } else { state.since.or(pool_since) };
            let draining = Draining { name, not_before, failure, is_alone };
            state.drain = drains::judge(&draining, evidence, now);
            state.since = state.since.or(state.drain.logged_since);
        }
        state.is_down = is_down(state, rollout, now);
        state.fault = fault(state, pool_since, now);
    }
    states
}

/// A pool does not name its OS image. While one of its nodes moves to a new one, the others wait for it too.
fn await_new_images(states: &mut [NodeState], pools: &[Pool]) {
    for pool in pools {
        let is_own = |state: &NodeState| state.pool.as_deref() == Some(pool.name());
        let nodes = states.iter().filter(|state| is_own(state)).filter_map(|state| state.node);
        let mut daemons = nodes.map(Node::daemon);
        let Some(moving) = daemons.find(|daemon| daemon.changes_image()) else { continue };
        for state in states.iter_mut().filter(|state| is_own(state)) {
            let has_it =
                state.node.is_some_and(|node| node.daemon().current_image == moving.desired_image);
            if state.phase == Some(Phase::Updated) && !has_it {
                state.phase = Some(Phase::waiting(Some(pool)));
            }
        }
    }
}

fn of_node<'a>(node: &'a Node, pools: &[Pool], rollout: NodeRollout) -> NodeState<'a> {
    let daemon = node.daemon();
    let rival_pools = phase::rival_pools(node, pools);
    let config = if daemon.desired.is_empty() { &daemon.current } else { &daemon.desired };
    let named = if rival_pools.is_empty() { pool_named_in(config) } else { None };
    // A selector needs the node's labels, and an Insights archive masks some of those.
    let pool = phase::pool_of(node, pools)
        .or_else(|| pools.iter().find(|pool| Some(pool.name()) == named));
    let phase = match phase::phase(node, pool) {
        Some(Phase::Updated) if !pool.is_some_and(|pool| rollout.has_new_target(pool)) => {
            Some(Phase::waiting(pool))
        }
        phase => phase,
    };
    let hosted = node.metadata.labels.get(NODE_POOL_LABEL).map(String::as_str);
    let failure = daemon.is_degraded().then(|| match daemon.reason.trim() {
        "" => format!("its state is {:?}", daemon.state),
        reason => reason.to_owned(),
    });
    NodeState {
        name: node.name().to_owned(),
        node: Some(node),
        not_ready: node.ready().filter(|ready| !ready.is_true()),
        pool: pool.map(Pool::name).or(hosted).or(named).map(str::to_owned),
        rival_pools: rival_pools.into_iter().map(str::to_owned).collect(),
        phase,
        since: node.cordoned_at(),
        failure,
        ..NodeState::default()
    }
}

/// `worker` in `rendered-worker-HASH`.
fn pool_named_in(config: &str) -> Option<&str> {
    let (pool, _hash) = config.strip_prefix("rendered-")?.rsplit_once('-')?;
    Some(pool)
}

fn of_report(name: String, error: String, pool: &Pool) -> NodeState<'static> {
    NodeState {
        name,
        pool: Some(pool.name().to_owned()),
        phase: (NodeFault::of_failure(&error) == NodeFault::Drain).then_some(Phase::Draining),
        failure: Some(error),
        ..NodeState::default()
    }
}

/// Adds the control plane nodes that only operators tell of.
fn add_not_ready<'a>(states: &mut Vec<NodeState<'a>>, operators: &[&'a ClusterOperator]) {
    let mut degraded: Vec<&Condition> =
        operators.iter().filter_map(|operator| operator.when(DEGRADED, Status::True)).collect();
    // An operator may have been Degraded for another reason first, so the latest is the nearest.
    degraded.sort_by_key(|condition| std::cmp::Reverse(condition.last_transition_time));
    for condition in degraded {
        for name in named_not_ready(&condition.message) {
            match states.iter_mut().find(|state| state.name == name) {
                Some(state) if state.node.is_none() => {
                    state.not_ready = state.not_ready.or(Some(condition))
                }
                Some(_) => {}
                None => states.push(NodeState {
                    name: name.to_owned(),
                    not_ready: Some(condition),
                    pool: Some("master".to_owned()),
                    ..NodeState::default()
                }),
            }
        }
    }
}

fn is_down(state: &NodeState, rollout: NodeRollout, now: Moment) -> bool {
    if let Some(node) = state.node {
        return Down::of(node, now).is_some_and(|down| down.is_fault());
    }
    // Only an operator tells of it, so it may be restarting whenever nodes are updated.
    let may_restart =
        matches!(rollout, NodeRollout::Begun(_)) && !now.is_older(state.not_ready_since(), RESTART);
    state.not_ready.is_some() && !may_restart
}

/// `pool_since` is when its pool began to update, so the node has not moved for longer.
fn fault(state: &NodeState, pool_since: Option<Timestamp>, now: Moment) -> Option<NodeFault> {
    if let Some(failure) = &state.failure {
        return Some(NodeFault::of_failure(failure));
    }
    let obstacles = &state.drain.obstacles;
    let is_permanent = obstacles.iter().any(|obstacle| obstacle.reason.is_permanent());
    let is_refused = (is_permanent && now.is_older(state.since.or(pool_since), REFUSED_FOR_GOOD))
        || now.is_known_older(state.since, if obstacles.is_empty() { DRAIN } else { REFUSED });
    if !state.is_moving() {
        None
    } else if state.phase == Some(Phase::Draining) {
        is_refused.then_some(NodeFault::Drain)
    } else if is_refused && !obstacles.is_empty() {
        Some(NodeFault::Drain)
    } else if state.is_down {
        Some(NodeFault::NotBack)
    } else {
        now.is_known_older(state.since, WHOLE_MOVE).then_some(NodeFault::Overdue)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::eviction::{EvictionRefusal, Obstacle};

    #[test]
    fn a_node_gets_less_time_the_more_is_known_against_it() {
        use EvictionRefusal::{NeverAllowed, NoneAllowed};
        // Its phase and its obstacle; then the minute from which it has this fault.
        let cases = [
            (Phase::Draining, Some(NeverAllowed), 10, NodeFault::Drain),
            (Phase::Draining, Some(NoneAllowed), 30, NodeFault::Drain),
            (Phase::Draining, None, 60, NodeFault::Drain),
            (Phase::Updating, Some(NoneAllowed), 30, NodeFault::Drain),
            (Phase::Updating, None, 90, NodeFault::Overdue),
        ];
        let start = Timestamp::UNIX_EPOCH;
        for (phase, reason, minute, expected) in cases {
            let mut state =
                NodeState { phase: Some(phase), since: Some(start), ..NodeState::default() };
            let obstacle =
                |reason| Obstacle { reason, budget: None, pod: "p".into(), inferred: false };
            state.drain.obstacles.extend(reason.map(obstacle));
            let at = |minute| fault(&state, None, Moment::exactly(start + minutes(minute)));
            assert_eq!(
                [at(minute - 1), at(minute)],
                [None, Some(expected)],
                "{phase:?} {reason:?}"
            );
        }
    }
}
