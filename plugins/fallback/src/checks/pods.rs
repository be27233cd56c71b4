//! Findings about a static pod's health.

use triage::{Commands, Finding, Next};

use super::words::{crash_lines, object, revision};
use crate::catalogue;
use crate::model::Rollout;
use crate::model::node::{Node, NodeState};

/// A node's status says nothing of its pod's present health.
pub fn unhealthy(rollout: &Rollout, node: &Node, commands: &Commands) -> Option<Finding> {
    let has_failed = matches!(node.state, NodeState::FellBack | NodeState::InstallFailed);
    if has_failed || rollout.blocker_on(node).is_some() {
        return None;
    }
    let current = node.current_revision?;
    let others_have_pods = rollout.nodes.iter().any(|node| node.pod.is_some());
    let message = match &node.pod {
        _ if node.node_down => "The node is not ready, so its pod may be down too.".to_owned(),
        Some(pod) if pod.crash.is_some() => "The pod keeps crashing.".to_owned(),
        // Pods come and go in a rollout, and a dump reads them a while after the status.
        _ if node.state != NodeState::Settled => return None,
        Some(pod) if pod.ready == Some(false) => "The pod is not ready.".to_owned(),
        Some(_) if node.running_revision < Some(current) => format!(
            "The pod runs {}, but the operator reports revision {current}.",
            revision(node.running_revision)
        ),
        None if others_have_pods && rollout.evidence.pods.all().is_some() => {
            "The node has no pod.".to_owned()
        }
        _ => return None,
    };
    let next = match node.pod.as_ref().filter(|_| !node.node_down) {
        Some(pod) => {
            let namespace = rollout.operand.namespace();
            commands.client(["describe", "-n", &namespace, &format!("pod/{}", pod.name)])
        }
        None => commands.client(["describe", &format!("node/{}", node.name)]),
    };
    let finding = Finding::new(&catalogue::POD_UNHEALTHY, object(rollout, Some(node)), message);
    Some(finding.evidence(crash_lines(node)).suggest(Next::command(next)))
}
