//! What the pods tell where the operator's status is missing, or disagrees with them.

use std::collections::BTreeSet;

use triage_health::object::{NodeRevision, StaticPodOperator};
use triage_plugin::Context;

use super::Rollout;
use super::health::{Queue, pod_fault};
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
    let mut names: BTreeSet<&str> = evidence.static_pods().map(|(node, _)| node).collect();
    if evidence.resource().is_ok() {
        for listed in &operator.status.node_statuses {
            names.remove(&*listed.node_name);
        }
    } else {
        names.extend(pods::installers(evidence.pods.known()).map(|(name, _)| name.node));
    }
    let judge = |name: &str| {
        let status = NodeRevision { node_name: name.to_owned(), ..NodeRevision::default() };
        let node = Node::judge(evidence, operator, &status);
        Node { pod_fault: pod_fault(&node, evidence, Queue::Moving, context.now()), ..node }
    };
    names.into_iter().map(judge).collect()
}

impl<'a> Rollout<'a> {
    pub fn doubt(&self) -> Option<Doubt<'a>> {
        let pods = self.evidence.static_pods().filter(|(_, pod)| pod.revision().is_some());
        let mut unlisted: Vec<&str> = pods.map(|(name, _)| name).collect();
        unlisted.retain(|name| self.node(name).is_none());
        if !unlisted.is_empty() {
            return Some(Doubt::PodsOn(unlisted));
        }
        // The conditions count a removed node a little longer, so whole pods have the last word.
        if self.evidence.pods.is_complete() {
            return None;
        }
        let kinds = ["StaticPodsAvailable", "NodeInstallerProgressing"];
        let conditions = self.operator.status.conditions.iter();
        let counting = conditions.filter(|condition| kinds.contains(&&*condition.kind));
        let counted = counting.map(|condition| nodes_counted(&condition.message)).max()?;
        (counted > self.nodes.len()).then_some(Doubt::Counted(counted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::*;

    #[test]
    fn installers_tell_of_a_node_only_without_a_status() {
        for (parts, expected) in [
            (vec![node(2, 0), pod(2, "True", 9), installer("2-m1", "Failed", 9)], vec![]),
            (vec![pod(2, "True", 9), installer("2-m1", "Failed", 9)], vec!["m0", "m1"]),
        ] {
            let strays = nodes(&evidence(&parts), &context());
            assert_eq!(Vec::from_iter(strays.iter().map(|node| &node.name)), expected);
        }
    }
}
