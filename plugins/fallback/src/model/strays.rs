//! What the pods tell where the operator's status is missing, or disagrees with them.

use std::collections::BTreeSet;

use triage_health::object::{NodeRevision, StaticPodOperator};
use triage_plugin::Context;

use super::Rollout;
use super::health::pod_fault;
use super::node::Node;
use crate::evidence::message::nodes_counted;
use crate::evidence::{Evidence, pods};

/// A sign that the status does not list every node.
#[derive(Debug, Clone, PartialEq)]
pub enum Doubt<'a> {
    PodsOn(Vec<&'a str>),
    /// A condition counts this many nodes.
    Counted(usize),
}

/// The nodes that only pods tell of. Beside a status, leftover installers of removed nodes do not count.
pub fn nodes(evidence: &Evidence, context: &Context) -> Vec<Node> {
    let unknown = StaticPodOperator::default();
    let operator = evidence.operator.first().unwrap_or(&unknown);
    let listed = evidence.resource().map_or(&[][..], |it| &it.status.node_statuses);
    let installed = pods::installers(evidence.pods.known()).filter(|_| listed.is_empty());
    let names: BTreeSet<&str> = (evidence.static_pods().map(|(node, _)| node))
        .chain(installed.map(|(name, _)| name.node))
        .filter(|name| listed.iter().all(|status| status.node_name != *name))
        .collect();
    let judge = |name: &str| {
        let status = NodeRevision { node_name: name.to_owned(), ..NodeRevision::default() };
        let node = Node::judge(evidence, operator, &status);
        Node { pod_fault: pod_fault(&node, evidence, None, false, context), ..node }
    };
    names.into_iter().map(judge).collect()
}

impl<'a> Rollout<'a> {
    pub fn doubt(&self) -> Option<Doubt<'a>> {
        let pods = self.evidence.static_pods().filter(|(_, pod)| pod.revision().is_some());
        let unlisted: Vec<&str> = pods
            .map(|(name, _)| name)
            .filter(|name| self.nodes.iter().all(|it| it.name != *name))
            .collect();
        if !unlisted.is_empty() {
            return Some(Doubt::PodsOn(unlisted));
        }
        // The conditions count a removed node a little longer, so whole pods have the last word.
        let conditions = self.operator.status.conditions.iter();
        let counted = conditions
            .filter(|it| matches!(&*it.kind, "StaticPodsAvailable" | "NodeInstallerProgressing"))
            .map(|it| nodes_counted(&it.message))
            .max()?;
        (counted > self.nodes.len() && !self.evidence.pods.is_complete())
            .then_some(Doubt::Counted(counted))
    }
}
