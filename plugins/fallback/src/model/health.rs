//! Whether the pods work now. A node's status says only that they once did.

use jiff::{SignedDuration, Timestamp};
use triage_client::Clock;
use triage_health::object::Pod;
use triage_plugin::Context;

use super::Rollout;
use super::blocker::{Blocker, Cause};
use super::node::{Node, NodeState};
use super::pod::StaticPod;
use crate::evidence::Evidence;
use crate::evidence::pods::{helpers, is_on};

/// A new pod is usually ready within two minutes.
const START_GRACE: SignedDuration = SignedDuration::from_mins(3);
/// An old kube-apiserver takes over three minutes to end on some platforms.
const UNREADY_GRACE: SignedDuration = SignedDuration::from_mins(5);
/// The kubelet forgets a container's crashes after this long.
const RECENT: SignedDuration = SignedDuration::from_mins(10);

/// What is wrong with a node's pod, apart from any failed revision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PodFault {
    NodeDown,
    Crashing,
    NotReady,
    /// It is up between its crashes.
    Restarting,
    OldRevision,
    NoPod,
}

/// Since when the node's pod has not been ready. A new pod never was.
pub fn unready_since(node: &Node) -> Option<Timestamp> {
    let pod = node.pod.as_ref().filter(|pod| pod.is_unready())?;
    pod.unready_since().max(pod.created.filter(|_| node.runs_new_pod()))
}

fn is_long_unready(pod: &StaticPod, context: &Context) -> bool {
    pod.is_unready()
        && pod.unready.as_ref().is_none_or(|it| context.now().has_lasted(it, UNREADY_GRACE))
}

/// Whether its pod shows that the rollout has not gone on to the next node.
pub fn holds_the_queue(node: &Node) -> bool {
    let is_not_done = |pod: &StaticPod| !node.runs_new_pod() || pod.is_unready();
    node.state == NodeState::RollingOut && node.pod.as_ref().is_some_and(is_not_done)
}

/// Pods come and go in a rollout, and a dump reads them a while after the status.
pub fn pod_fault(
    node: &Node,
    evidence: &Evidence,
    blocker: Option<&Blocker>,
    is_queue_held: bool,
    context: &Context,
) -> Option<PodFault> {
    if node.node_down {
        return Some(PodFault::NodeDown);
    }
    let is_at_rest = match node.state {
        NodeState::Settled => true,
        NodeState::Queued => blocker.is_some() && node.current_revision.is_some(),
        _ => false,
    };
    let Some(pod) = &node.pod else {
        let others_have_pods =
            evidence.pods.is_complete() && evidence.static_pods().next().is_some();
        let waits =
            is_queue_held && node.state == NodeState::Queued && node.current_revision.is_some();
        return ((is_at_rest || waits) && others_have_pods).then_some(PodFault::NoPod);
    };
    let age = |since| context.as_of.duration_since(since);
    let is_unready = match node.state {
        _ if is_at_rest => pod.is_unready(),
        NodeState::RollingOut | NodeState::FellBack => {
            let grace = if node.runs_new_pod() { START_GRACE } else { UNREADY_GRACE };
            unready_since(node).is_some_and(|since| age(since) >= grace)
        }
        _ => is_long_unready(pod, context),
    };
    if pod.crash.is_some() {
        Some(PodFault::Crashing)
    } else if is_unready {
        Some(PodFault::NotReady)
    } else if pod.restarting.iter().any(|(_, at)| age(*at) < RECENT) {
        Some(PodFault::Restarting)
    } else {
        (is_at_rest && node.running_revision < node.current_revision)
            .then_some(PodFault::OldRevision)
    }
}

impl Blocker {
    /// Whether its own finding tells of this pod fault of its node.
    pub fn covers(&self, pod_fault: PodFault) -> bool {
        match self.cause {
            Cause::NodeDown | Cause::CrashLoop | Cause::EarlyCrash | Cause::PodNotUp => true,
            Cause::InstallFailed => !self.is_installer() && pod_fault != PodFault::NodeDown,
            Cause::FellBack | Cause::TryingAgain | Cause::Blocked | Cause::Silent => {
                pod_fault == PodFault::Crashing
            }
        }
    }
}

impl<'a> Rollout<'a> {
    /// Whether a finding is about this node.
    pub fn is_troubled(&self, node: &Node) -> bool {
        node.has_failed() || node.pod_fault.is_some() || self.blocker_on(node).is_some()
    }

    /// The latest revision was ready everywhere, and now works nowhere.
    pub fn is_down(&self, context: &Context) -> bool {
        let is_down = |pod: &StaticPod| {
            pod.is_main_down(self.operand) && (pod.crash.is_some() || is_long_unready(pod, context))
        };
        self.is_settled()
            && self
                .nodes
                .iter()
                .all(|node| !node.node_down && node.pod.as_ref().is_some_and(is_down))
    }

    /// The list of pods is whole, and has none of those that the status speaks of.
    pub fn has_no_pods(&self) -> bool {
        self.is_settled()
            && self.evidence.pods.is_complete()
            && self.evidence.static_pods().next().is_none()
    }

    /// The guards and other such pods of the nodes that have no finding. A guard is not ready while
    /// its node restarts the operand, and loose files do not tell for how long.
    pub fn helpers_to_check(&self, context: &Context) -> impl Iterator<Item = &'a Pod> {
        let is_excused = move |node: &&Node| {
            self.is_troubled(node)
                || (node.state == NodeState::RollingOut && context.clock == Clock::NewestInFiles)
        };
        helpers(self.operand, self.evidence.pods.known()).filter(move |pod| {
            !self.nodes.iter().filter(is_excused).any(|node| is_on(pod, &node.name))
        })
    }
}
