//! Which of the operator's bad conditions the findings explain, and which are only late to clear.

use jiff::SignedDuration;
use triage_health::object::Condition;

use super::Rollout;
use super::blocker::{Cause, Quote, quote, revision_blockers};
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

impl Standing {
    fn explained_if(is_explained: bool) -> Self {
        if is_explained { Self::Explained } else { Self::Unexplained }
    }
}

impl<'a> Rollout<'a> {
    pub fn conditions(&self, standing: Standing) -> impl Iterator<Item = &'a Condition> {
        let all = self.operator.status.conditions.iter();
        all.filter(move |condition| condition.is_bad() && self.standing(condition) == standing)
    }

    /// The conditions that a finding about this node's pod quotes.
    pub fn quotes_about(&self, node: &Node) -> impl Iterator<Item = Quote> {
        let raised = ABOUT_NODES.iter().filter_map(|kind| self.operator.raised(kind));
        let about = raised.filter(|condition| node.is_named_in(self.operand, &condition.message));
        about.map(|condition| quote(self.operator, condition))
    }

    fn standing(&self, condition: &Condition) -> Standing {
        let (kind, message) = (&*condition.kind, &*condition.message);
        if self.is_quoted(kind) {
            return Standing::Explained;
        }
        if kind == "StaticPodsAvailable" {
            return Standing::explained_if(self.has_no_pod_yet());
        }
        if !condition.is_true() {
            return Standing::Unexplained;
        }
        match kind {
            "StaticPodFallbackRevisionDegraded" => {
                self.of_failure(message, "rolled back to revision ", NodeState::FellBack)
            }
            "NodeInstallerDegraded" => {
                self.of_failure(message, "failing on revision ", NodeState::InstallFailed)
            }
            "MissingStaticPodControllerDegraded" => self.of_missing_pods(message),
            "GuardControllerDegraded" if self.has_no_pod_yet() => {
                Standing::explained_if(message.contains("Missing operand"))
            }
            _ if ABOUT_NODES.contains(&kind) => self.of_nodes(message),
            _ => Standing::Unexplained,
        }
    }

    fn is_quoted(&self, kind: &str) -> bool {
        let no_revision = revision_blockers(self.operator);
        let mut quotes =
            self.blocker.iter().flat_map(|blocker| &blocker.quotes).chain(&no_revision);
        quotes.any(|quote| quote.condition_type() == Some(kind))
            || self.rejected_config.is_some_and(|rejected| rejected.kind == kind)
    }

    fn has_no_pod_yet(&self) -> bool {
        let is_stalled = self.cause().is_some_and(|cause| cause != Cause::EarlyCrash);
        is_stalled && self.nodes.iter().all(|node| node.current_revision.is_none())
    }

    /// A removed node has a finding of its own, and a fallback trips this condition too.
    fn of_missing_pods(&self, message: &str) -> Standing {
        let pods = missing_pods(message);
        let mut nodes = pods.iter().filter_map(|(_, name)| self.node(name));
        Standing::explained_if(!pods.is_empty() && nodes.all(|node| self.is_troubled(node)))
    }

    fn of_nodes(&self, message: &str) -> Standing {
        let is_named = |node: &&Node| node.is_named_in(self.operand, message);
        let named = Vec::from_iter(self.nodes.iter().filter(is_named));
        Standing::explained_if(!named.is_empty() && named.iter().all(|node| self.is_troubled(node)))
    }

    /// A condition that names each revision that failed after `phrase`.
    fn of_failure(&self, message: &str, phrase: &str, state: NodeState) -> Standing {
        let is_found = self.nodes.iter().any(|node| node.state == state);
        let newest = revisions_after(message, phrase).into_iter().max();
        if newest.is_none() {
            return Standing::explained_if(is_found);
        }
        let is_known = is_found || self.nodes.iter().any(|node| node.failed_revision == newest);
        if !is_known && newest >= self.latest() {
            return Standing::Unexplained;
        }
        if !self.is_settled() {
            return Standing::Explained;
        }
        let started = self.nodes.iter().filter_map(|node| node.pod.as_ref()?.created).max();
        let is_overdue = started.is_some_and(|at| self.as_of.duration_since(at) > LAG);
        if is_overdue { Standing::Unexplained } else { Standing::Stale }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::tests::*;

    #[test]
    fn a_condition_is_explained_by_a_finding_and_stale_for_a_while() {
        let failing = |revision| {
            raised("NodeInstallerDegraded", 9, &format!("failing on revision {revision}"))
        };
        let of_pod = || raised("StaticPodsDegraded", 9, "pod/kube-apiserver-m0 is waiting");
        let rows: &[(&[_], _)] = &[
            (&[failed("InstallerFailed"), failing(2)], "Explained"),
            (&[node(2, 0), failing(2)], "Unexplained"),
            (&[node(2, 0), failing(1), pod(2, "True", 30)], "Stale"),
            (&[node(2, 0), failing(1), pod(2, "True", 31)], "Unexplained"),
            (&[node(2, 0), of_pod(), crashing(2, 9)], "Explained"),
            (&[node(2, 0), of_pod(), pod(2, "True", 9)], "Unexplained"),
            (&[node(2, 0), raised("RevisionControllerDegraded", 9, "")], "Explained"),
        ];
        table(rows, |rollout| {
            format!("{:?}", rollout.standing(&rollout.operator.status.conditions[0]))
        });
    }
}
