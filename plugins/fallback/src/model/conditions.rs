//! Which of the operator's bad conditions the findings explain, and which are only late to clear.

use jiff::SignedDuration;
use triage_health::object::Condition;

use super::Rollout;
use super::blocker::{Cause, Quote, revision_blockers};
use super::node::{Node, NodeState};
use crate::evidence::message::{missing_pods, revisions_after};

/// Conditions that list the nodes, pods or members that are unhealthy.
const ABOUT_NODES: [&str; 4] = [
    "NodeControllerDegraded",
    "StaticPodsDegraded",
    "EtcdMembersDegraded",
    "GuardControllerDegraded",
];

/// How long after the good pod started a condition may take to clear.
const LAG: SignedDuration = SignedDuration::from_mins(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Explained,
    /// The fault that it reports is over.
    Stale,
    Unexplained,
}

impl<'a> Rollout<'a> {
    pub fn conditions(&self, standing: Standing) -> impl Iterator<Item = &'a Condition> {
        let all = self.operator.status.conditions.iter();
        all.filter(move |condition| condition.is_bad() && self.standing(condition) == standing)
    }

    /// The conditions that a finding about this node's pod quotes.
    pub fn conditions_about(&self, node: &Node) -> impl Iterator<Item = &'a Condition> {
        let raised = ABOUT_NODES.iter().filter_map(|kind| self.operator.raised(kind));
        raised.filter(|condition| node.is_named_in(self.operand, &condition.message))
    }

    fn standing(&self, condition: &Condition) -> Standing {
        let explained_if = |is| if is { Standing::Explained } else { Standing::Unexplained };
        let (kind, message) = (&*condition.kind, &*condition.message);
        let is_it =
            |quote: &Quote| matches!(quote, Quote::Condition { kind: it, .. } if it == kind);
        let is_quoted = self.blocker.iter().flat_map(|blocker| &blocker.quotes).any(is_it)
            || revision_blockers(self.operator).iter().any(is_it)
            || self.rejected_config.is_some_and(|rejected| rejected.kind == kind);
        if is_quoted || !condition.is_true() && kind != "StaticPodsAvailable" {
            return explained_if(is_quoted);
        }
        let is_stalled = self.blocker.as_ref().is_some_and(|it| it.cause != Cause::EarlyCrash);
        let has_no_pod_yet =
            is_stalled && self.nodes.iter().all(|it| it.current_revision.is_none());
        match kind {
            "StaticPodFallbackRevisionDegraded" => self.of_failure(
                &revisions_after(message, "rolled back to revision "),
                NodeState::FellBack,
            ),
            "NodeInstallerDegraded" => self.of_failure(
                &revisions_after(message, "failing on revision "),
                NodeState::InstallFailed,
            ),
            // A removed node has a finding of its own, and a fallback trips this too.
            "MissingStaticPodControllerDegraded" => {
                let pods = missing_pods(message);
                let is_reported = |(_, name): &(u32, &str)| {
                    self.nodes
                        .iter()
                        .find(|it| it.name == *name)
                        .is_none_or(|it| self.is_troubled(it))
                };
                explained_if(!pods.is_empty() && pods.iter().all(is_reported))
            }
            "StaticPodsAvailable" => explained_if(has_no_pod_yet),
            "GuardControllerDegraded" if has_no_pod_yet => {
                explained_if(message.contains("Missing operand"))
            }
            _ if ABOUT_NODES.contains(&kind) => {
                let mut named = self
                    .nodes
                    .iter()
                    .filter(|node| node.is_named_in(self.operand, message))
                    .peekable();
                explained_if(named.peek().is_some() && named.all(|node| self.is_troubled(node)))
            }
            _ => Standing::Unexplained,
        }
    }

    /// A condition that names the revisions that failed.
    fn of_failure(&self, failed: &[u32], state: NodeState) -> Standing {
        let Some(&newest) = failed.iter().max() else {
            let is_found = self.nodes.iter().any(|node| node.state == state);
            return if is_found { Standing::Explained } else { Standing::Unexplained };
        };
        let newest = Some(newest);
        let is_known = |node: &Node| node.state == state || node.failed_revision == newest;
        let is_past = newest < self.latest() || self.nodes.iter().any(is_known);
        let started = self.nodes.iter().filter_map(|node| node.pod.as_ref()?.created).max();
        let is_overdue = started.is_some_and(|at| self.as_of.duration_since(at) > LAG);
        match (is_past, self.is_settled()) {
            (true, true) if is_overdue => Standing::Unexplained,
            (true, true) => Standing::Stale,
            (true, false) => Standing::Explained,
            (false, _) => Standing::Unexplained,
        }
    }
}
