//! What the evidence means: each node's state, what blocks a rollout, the suspects, and the fix.

pub mod blocker;
pub mod compare;
pub mod conditions;
pub mod diff;
pub mod fix;
pub mod goal;
pub mod health;
mod installers;
mod naming;
pub mod node;
pub mod origin;
pub mod pod;
pub mod redeploy;
mod rejection;
pub mod revert;
pub mod strays;
pub mod suspects;
mod trace;

use blocker::{Blocker, Cause, Search};
use compare::path::{Path, leaves};
use jiff::Timestamp;
use node::{Node, NodeState};
use suspects::{SetBy, Suspect, Suspects};
use triage_client::Missing;
use triage_health::object::{Condition, StaticPodOperator};
use triage_plugin::Context;

use crate::catalogue::Operand;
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
    as_of: Timestamp,
}

impl<'a> Rollout<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Result<Self, Missing> {
        let (operand, operator) = (evidence.operand, evidence.resource()?);
        let mut nodes: Vec<Node> = (operator.status.node_statuses.iter())
            .map(|status| Node::judge(evidence, operator, status))
            .collect();
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        let blocker = Search { evidence, operator, nodes: &nodes, context }.blocker();
        let is_holding = nodes.iter().any(health::holds_the_queue);
        for node in &mut nodes {
            node.pod_fault =
                health::pod_fault(node, evidence, blocker.as_ref(), is_holding, context);
        }
        let suspects = (blocker.as_ref())
            .map(|blocker| Suspects::of(evidence, operator, blocker))
            .unwrap_or_default();
        let mut rollout = Self {
            evidence,
            operand,
            operator,
            nodes,
            blocker,
            suspects,
            rejected_config: rejection::config(operator, context),
            rejected_overrides: rejection::overrides(operand, operator),
            is_operator_down: evidence
                .deployment
                .first()
                .is_some_and(|it| it.is_down(context.now())),
            as_of: context.as_of,
        };
        if rollout.blocker.is_none() {
            rollout.look_for_inherited_fault();
        }
        Ok(rollout)
    }

    /// Any certificate rotation makes a new revision, which makes a fallback history. If nothing
    /// was reverted, the new revision will fail as well.
    fn look_for_inherited_fault(&mut self) {
        let Some(node) = self.nodes.iter().find(|node| {
            node.state != NodeState::Settled
                && node.failed_revision > node.current_revision
                && node.failure.as_ref().is_some_and(|failure| failure.is_fallback)
        }) else {
            return;
        };
        let blocker = Blocker::on(node, Cause::TryingAgain, node.failed_revision);
        let suspects = Suspects::of(self.evidence, self.operator, &blocker);
        let is_set =
            |suspect: &Suspect| matches!(suspect.set_by, SetBy::Override | SetBy::ObservedConfig);
        if !suspects.all.is_empty() && suspects.prime().iter().all(is_set) {
            (self.blocker, self.suspects) = (Some(blocker), suspects);
        }
    }

    pub fn latest(&self) -> Option<u32> {
        self.operator.status.latest
    }

    pub fn blocker_on(&self, node: &Node) -> Option<&Blocker> {
        self.blocker.as_ref().filter(|it| it.node.as_ref().is_some_and(|it| it.name == node.name))
    }

    /// Why no write may be chosen. The pods show a crash loop, and what a fallback started.
    pub fn unread_pods(&self) -> Option<&'a Missing> {
        self.evidence.pods.failed_read().filter(|_| !self.is_settled())
    }

    pub fn has_overrides(&self) -> bool {
        !leaves(&self.operator.spec.overrides).is_empty()
    }

    pub fn is_settled(&self) -> bool {
        self.nodes.iter().all(|node| node.state == NodeState::Settled)
    }
}

/// Every operand that could be judged, and why the others could not.
pub struct Rollouts<'a> {
    pub known: Vec<Rollout<'a>>,
    pub missing: Vec<(Operand, Missing)>,
    /// Set if this kind of cluster has no such operators.
    pub platform: Option<Platform>,
}

impl<'a> Rollouts<'a> {
    pub fn of(evidence: &'a [Evidence], context: &Context) -> Self {
        let platform = evidence.first().and_then(|evidence| evidence.platform);
        let mut rollouts = Self { known: Vec::new(), missing: Vec::new(), platform };
        for evidence in evidence {
            match Rollout::of(evidence, context) {
                Ok(rollout) => rollouts.known.push(rollout),
                Err(why) => rollouts.missing.push((evidence.operand, why)),
            }
        }
        rollouts
    }

    /// Why the question has no whole answer. Users often hold one operator's files only, so an
    /// operand of which nothing is there counts only if that holds for all.
    pub fn unanswered(&self) -> Option<&str> {
        if let Some(platform) = self.platform {
            return Some(platform.reason());
        }
        let unread = self.missing.iter().find(|(_, why)| why.is_failed_read());
        let (_, why) = unread.or(self.missing.first().filter(|_| self.known.is_empty()))?;
        Some(why.reason())
    }
}
