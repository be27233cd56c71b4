//! Whether the pods work now. A node's status says only that they once did.

use jiff::SignedDuration;
use triage_health::Moment;

use super::node::{Node, NodeState};
use super::pod::{PodFault, StaticPod};
use crate::catalogue::Operand;
use crate::evidence::Evidence;

/// A new pod is usually ready within two minutes.
const START_GRACE: SignedDuration = SignedDuration::from_mins(3);
/// An old kube-apiserver takes over three minutes to end on some platforms.
const UNREADY_GRACE: SignedDuration = SignedDuration::from_mins(5);
/// The kubelet forgets a container's crashes after this long.
const RECENT: SignedDuration = SignedDuration::from_mins(10);

/// Whether a node that waits for its turn may have got it since the status was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Queue {
    Moving,
    /// A pod shows that the rollout has not gone on to the next node.
    Held,
    Blocked,
}

impl Queue {
    pub fn of(nodes: &[Node], is_blocked: bool) -> Self {
        let holds = |node: &Node| {
            let is_done = node.runs_new_pod() && !node.has_unready_pod();
            node.state == NodeState::RollingOut && node.pod.is_some() && !is_done
        };
        if is_blocked {
            Self::Blocked
        } else if nodes.iter().any(holds) {
            Self::Held
        } else {
            Self::Moving
        }
    }
}

/// Pods come and go in a rollout, and a dump reads them a while after the status.
pub fn pod_fault(node: &Node, evidence: &Evidence, queue: Queue, now: Moment) -> Option<PodFault> {
    if node.node_down {
        return Some(PodFault::NodeDown);
    }
    let is_waiting = node.state == NodeState::Queued && node.current_revision.is_some();
    let is_at_rest = node.state == NodeState::Settled || (is_waiting && queue == Queue::Blocked);
    let Some(pod) = &node.pod else {
        let should_have_one = is_at_rest || (is_waiting && queue == Queue::Held);
        let others_have = evidence.pods.is_complete() && evidence.static_pods().next().is_some();
        return (should_have_one && others_have).then_some(PodFault::NoPod);
    };
    if pod.crash.is_some() {
        Some(PodFault::Crashing)
    } else if (is_at_rest && pod.is_unready()) || is_overdue(node, pod, now) {
        Some(PodFault::NotReady)
    } else if pod.restarting.iter().any(|(_, crashed)| now.age(*crashed) < RECENT) {
        Some(PodFault::Restarting)
    } else if is_at_rest && node.running_revision < node.current_revision {
        Some(PodFault::OldRevision)
    } else {
        None
    }
}

/// Whether the operand's own container does not work on a node that is ready.
pub fn is_down(node: &Node, operand: Operand, now: Moment) -> bool {
    let Some(pod) = &node.pod else { return false };
    !node.node_down
        && pod.is_main_down(operand)
        && (pod.crash.is_some() || is_long_unready(pod, now))
}

/// Whether the pod has been unready for longer than a rollout explains.
fn is_overdue(node: &Node, pod: &StaticPod, now: Moment) -> bool {
    if !matches!(node.state, NodeState::RollingOut | NodeState::FellBack) {
        return is_long_unready(pod, now);
    }
    let grace = if node.runs_new_pod() { START_GRACE } else { UNREADY_GRACE };
    now.is_known_older(node.unready_since(), grace)
}

fn is_long_unready(pod: &StaticPod, now: Moment) -> bool {
    pod.is_unready()
        && pod.unready.as_ref().is_none_or(|ready| now.has_lasted(ready, UNREADY_GRACE))
}

#[cfg(test)]
mod tests {
    use crate::model::tests::*;

    #[test]
    fn a_pod_has_a_fault_unless_a_rollout_explains_it() {
        let rows: &[(&[_], _)] = &[
            (&[node(2, 0), pod(2, "True", 9)], "None"),
            (&[node(2, 0), pod(2, "True", 9), down(0)], "Some(NodeDown)"),
            (&[node(2, 0), crashing(2, 0)], "Some(Crashing)"),
            (&[node(2, 0), pod(2, "False", 0)], "Some(NotReady)"),
            (&[node(2, 0), pod(1, "True", 9)], "Some(OldRevision)"),
            (&[node(1, 2), pod(2, "False", 2)], "None"),
            (&[node(1, 2), pod(2, "False", 3)], "Some(NotReady)"),
            (&[node(1, 2), pod(1, "False", 4)], "None"),
            (&[node(1, 0), pod(1, "False", 5)], "Some(NotReady)"),
        ];
        table(rows, |rollout| format!("{:?}", rollout.nodes[0].pod_fault));
    }
}
