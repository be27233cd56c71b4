//! Each operand, judged.

use jiff::Timestamp;
use triage_client::{Clock, Missing};
use triage_health::object::{Condition, Pod, StaticPodOperator};
use triage_plugin::{Context, Model};

use super::blocker::{Blocker, Cause};
use super::compare::path::{Path, leaf_names};
use super::health::Queue;
use super::node::{Node, NodeState};
use super::stall::BlockerSearch;
use super::suspects::{SetBy, Suspect, Suspects};
use super::{blame, health, rejection};
use crate::catalogue::Operand;
use crate::evidence::pods::{helpers, is_on};
use crate::evidence::{Evidence, Platform};

/// One operand, judged.
#[derive(Debug, Clone)]
pub struct Rollout<'a> {
    pub evidence: &'a Evidence,
    pub operand: Operand,
    pub operator: &'a StaticPodOperator,
    /// By name.
    pub nodes: Vec<Node>,
    pub blocker: Option<Blocker>,
    /// Empty unless the revision's own content may be at fault.
    pub suspects: Suspects,
    pub rejected_config: Option<&'a Condition>,
    pub rejected_overrides: Vec<Path>,
    pub is_operator_down: bool,
    pub as_of: Timestamp,
}

impl<'a> Rollout<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Result<Self, Missing> {
        let (operand, operator, now) = (evidence.operand, evidence.resource()?, context.now());
        let statuses = operator.status.node_statuses.iter();
        let mut nodes =
            Vec::from_iter(statuses.map(|status| Node::judge(evidence, operator, status)));
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        let blocker = BlockerSearch { evidence, operator, nodes: &nodes, now }.blocker();
        let queue = Queue::of(&nodes, blocker.is_some());
        for node in &mut nodes {
            node.pod_fault = health::pod_fault(node, evidence, queue, now);
        }
        let blocker = blocker.or_else(|| inherited_fault(evidence, operator, &nodes));
        let suspects = blocker.as_ref().map(|blocker| blame::suspects(evidence, operator, blocker));
        let deployment = evidence.deployment.first();
        Ok(Self {
            evidence,
            operand,
            operator,
            nodes,
            blocker,
            suspects: suspects.unwrap_or_default(),
            rejected_config: rejection::config(operator, context),
            rejected_overrides: rejection::overrides(operand, operator),
            is_operator_down: deployment.is_some_and(|deployment| deployment.is_down(now)),
            as_of: context.as_of,
        })
    }

    pub fn latest(&self) -> Option<u32> {
        self.operator.status.latest
    }

    pub fn node(&self, name: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.name == name)
    }

    pub fn cause(&self) -> Option<Cause> {
        self.blocker.as_ref().map(|blocker| blocker.cause)
    }

    pub fn blocking_node(&self) -> Option<&Node> {
        self.blocker.as_ref()?.node.as_ref()
    }

    pub fn blocker_on(&self, node: &Node) -> Option<&Blocker> {
        self.blocker.as_ref().filter(|blocker| blocker.is_on(node))
    }

    /// Why no write may be chosen. The pods show a crash loop, and what a fallback started.
    pub fn unread_pods(&self) -> Option<&'a Missing> {
        if self.is_settled() { None } else { self.evidence.pods.failed_read() }
    }

    pub fn override_paths(&self) -> Vec<String> {
        leaf_names(&self.operator.spec.overrides)
    }

    pub fn is_settled(&self) -> bool {
        self.nodes.iter().all(|node| node.state == NodeState::Settled)
    }

    /// Whether a finding is about this node.
    pub fn is_troubled(&self, node: &Node) -> bool {
        node.has_failed() || node.pod_fault.is_some() || self.blocker_on(node).is_some()
    }

    /// The list of pods is whole, and has none of those that the status speaks of.
    pub fn has_no_pods(&self) -> bool {
        self.is_settled()
            && self.evidence.pods.is_complete()
            && self.evidence.static_pods().next().is_none()
    }

    /// The latest revision was ready everywhere, and now works nowhere.
    pub fn is_down(&self, context: &Context) -> bool {
        self.is_settled()
            && self.nodes.iter().all(|node| health::is_down(node, self.operand, context.now()))
    }

    /// etcd's operator makes no revision while the loss of one more member would end quorum.
    pub fn waits_for_quorum(&self) -> bool {
        let raised = self.operator.raised("RevisionControllerDegraded");
        self.operand == Operand::Etcd
            && raised.is_some_and(|error| error.message.contains("quorum"))
    }

    /// The guards and other such pods of the nodes that have no finding. A guard is not ready while
    /// its node restarts the operand, and loose files do not tell for how long.
    pub fn helpers_to_check(&self, context: &Context) -> Vec<&'a Pod> {
        let mut pods = Vec::from_iter(helpers(self.operand, self.evidence.pods.known()));
        for node in &self.nodes {
            let may_be_restarting =
                node.state == NodeState::RollingOut && context.clock == Clock::NewestInFiles;
            if may_be_restarting || self.is_troubled(node) {
                pods.retain(|pod| !is_on(pod, &node.name));
            }
        }
        pods
    }
}

/// Any certificate rotation makes a new revision, which makes a fallback history. If nothing
/// was reverted, the new revision will fail as well.
fn inherited_fault(
    evidence: &Evidence,
    operator: &StaticPodOperator,
    nodes: &[Node],
) -> Option<Blocker> {
    let node = nodes.iter().find(|node| node.fell_back_since_ready())?;
    let blocker = Blocker::on(node, Cause::TryingAgain, node.failed_revision);
    let suspects = blame::suspects(evidence, operator, &blocker);
    let is_set =
        |suspect: &Suspect| matches!(suspect.set_by, SetBy::Override | SetBy::ObservedConfig);
    if suspects.all.is_empty() || !suspects.prime().iter().all(is_set) {
        return None;
    }
    Some(blocker)
}

/// Every operand that could be judged, and why the others could not.
pub struct Rollouts<'a> {
    pub evidence: &'a [Evidence],
    pub known: Vec<Rollout<'a>>,
    pub missing: Vec<(Operand, Missing)>,
    /// Set if this kind of cluster has no such operators.
    pub platform: Option<Platform>,
}

impl Model for Rollouts<'static> {
    type Of<'a> = Rollouts<'a>;
}

impl<'a> Rollouts<'a> {
    pub fn of(evidence: &'a [Evidence], context: &Context) -> Self {
        let platform = evidence.first().and_then(|evidence| evidence.platform);
        let mut rollouts = Self { evidence, known: Vec::new(), missing: Vec::new(), platform };
        for evidence in evidence {
            match Rollout::of(evidence, context) {
                Ok(rollout) => rollouts.known.push(rollout),
                Err(why) => rollouts.missing.push((evidence.operand, why)),
            }
        }
        rollouts
    }

    pub fn blocked(&self) -> impl Iterator<Item = &Rollout<'a>> {
        self.known.iter().filter(|rollout| rollout.blocker.is_some())
    }

    /// Why the question has no whole answer. Users often hold one operator's files only, so an
    /// operand of which nothing is there counts only if that holds for all.
    pub fn unanswered(&self) -> Option<&str> {
        if let Some(platform) = self.platform {
            return Some(platform.reason());
        }
        if let Some((_, why)) = self.missing.iter().find(|(_, why)| why.is_failed_read()) {
            return Some(why.reason());
        }
        if !self.known.is_empty() {
            return None;
        }
        self.missing.first().map(|(_, why)| why.reason())
    }
}
