//! What a finding is about, and what the evidence shows to be its cause.

use triage_health::Subject;

use crate::catalogue::Operand;
use crate::model::node::Node;

/// Each operand's ClusterOperator has the operand's name.
pub fn subject(operand: Operand) -> Subject {
    Subject::Operator(operand.name().to_owned())
}

/// A node that is down, or else the etcd member whose process does not work.
pub fn cause(operand: Operand, node: &Node) -> Option<Subject> {
    if node.node_down {
        return Some(Subject::Node(node.name.clone()));
    }
    let is_down = node.pod.as_ref().is_some_and(|pod| pod.is_main_down(operand));
    (operand == Operand::Etcd && is_down).then(|| Subject::Member(node.name.clone()))
}
