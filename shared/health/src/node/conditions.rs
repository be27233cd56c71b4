//! What a node's other conditions say, and what operators say of it.

use crate::commands::{Commands, Next};
use crate::finding::{Finding, Subject};
use crate::moment::Moment;
use crate::object::{Condition, Node};

/// Quotes a node's bad conditions, such as DiskPressure. Ready is left out if the plugin has a
/// finding of its own for that. Plugins that see the same get equal findings, which are joined.
pub fn unexplained(
    node: &Node,
    is_ready_explained: bool,
    now: Moment,
    commands: &Commands,
) -> Option<Finding> {
    let is_open = |condition: &&Condition| condition.kind != "Ready" || !is_ready_explained;
    let (name, open) = (node.name(), node.status.conditions.iter().filter(is_open));
    let finding = Finding::unexplained(&format!("node/{name}"), open, now)?;
    let describe = Next::command(commands.client(["describe", "node", name]));
    Some(finding.of(Subject::Node(name.to_owned())).suggest(describe))
}

/// The nodes in a static-pod operator's `The master nodes not ready: node "N" not ready since …`.
/// Without the Nodes, this is the only sign that one is down.
pub fn named_not_ready(message: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in message.lines().filter(|line| line.contains("master nodes not ready")) {
        for rest in line.split("node \"").skip(1) {
            if let Some((name, after)) = rest.split_once('"')
                && after.starts_with(" not ready")
            {
                names.push(name);
            }
        }
    }
    // The first releases of OpenShift 4 write `The master node(s) "A,B" not ready`.
    for rest in message.split("master node(s) \"").skip(1) {
        if let Some((list, _)) = rest.split_once("\" not ready") {
            names.extend(list.split(','));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_node_that_is_said_to_be_not_ready_is_named() {
        let message = "StaticPodsDegraded: node \"m0\" not ready\nNodeControllerDegraded: The master \
            nodes not ready: node \"m1\" not ready since 12:00, node \"m2\" is fine, node \"m3\" not ready";
        assert_eq!(super::named_not_ready(message), ["m1", "m3"]);
        assert_eq!(super::named_not_ready("The master node(s) \"a,b\" not ready"), ["a", "b"]);
    }
}
