//! One worker that is down is a warning. With all of them down, nothing runs.

use triage_text as text;

use crate::code::{Code, Severity};
use crate::commands::{Commands, Next};
use crate::finding::{Finding, Subject};
use crate::object::Node;

pub static NO_READY_WORKER: Code = Code {
    name: "no-ready-worker",
    severity: Severity::Error,
    summary: "Every node that runs workloads is down",
    meaning: "No pod can run, except on the control plane. A node runs workloads if it has the \
        worker role, or is no control plane node. This needs the whole list of Nodes.",
    action: "Look for what the nodes share: power, the network, the way to the API server, or \
        expired certificates.",
};

/// `nodes` are a whole list. If the cluster has control plane nodes and the list has none, a
/// selector made it, and it shows nothing.
pub fn no_ready_worker(
    nodes: &[&Node],
    is_down: impl Fn(&Node) -> bool,
    has_control_plane: bool,
    commands: &Commands,
) -> Option<Finding> {
    if has_control_plane && !nodes.iter().any(|node| node.is_control_plane()) {
        return None;
    }
    let is_all_down = nodes.iter().all(|node| is_down(node));
    let counted = Vec::from_iter(nodes.iter().filter(|node| is_all_down || node.is_worker()));
    if counted.is_empty() || !counted.iter().all(|node| is_down(node)) {
        return None;
    }
    let noun = if is_all_down { "node" } else { "worker" };
    let headline = match counted.len() {
        1 => format!("the only {noun} is down"),
        all => format!("all {all} {noun}s are down"),
    };
    let names = Vec::from_iter(counted.iter().map(|node| node.name()));
    let message = format!("No workload can run, because {headline}.");
    let finding = Finding::new(&NO_READY_WORKER, "nodes", message)
        .evidence([format!("down: {}", text::some_of(&names, 10))])
        .suggest(Next::command(commands.client(["get", "nodes", "-o", "wide"])))
        .about(Subject::Workers, headline)
        .caused_by(names.iter().map(|name| Subject::Node((*name).to_owned())));
    Some(finding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_an_error_only_if_no_node_can_run_workloads() {
        // Each node's roles, with `!` if it is down; then the headline.
        let cases: [(&[&str], Option<&str>); 8] = [
            (&[], None),
            (&["!worker"], None),
            (&["master", "!worker", "worker"], None),
            (&["master,worker", "!worker"], None),
            (&["master", "!master"], None),
            (&["master", "!worker", "!infra"], Some("all 2 workers are down")),
            (&["control-plane", "!"], Some("the only worker is down")),
            (&["!control-plane", "!control-plane"], Some("all 2 nodes are down")),
        ];
        for (nodes, expected) in cases {
            let label = |role| (format!("node-role.kubernetes.io/{role}"), String::new());
            let mut all = vec![Node::default(); nodes.len()];
            for (node, roles) in all.iter_mut().zip(nodes) {
                node.metadata.name = roles.to_string();
                node.metadata.labels =
                    roles.trim_start_matches('!').split(',').map(label).collect();
            }
            let is_down = |node: &Node| node.name().starts_with('!');
            let finding =
                no_ready_worker(&Vec::from_iter(&all), is_down, true, &Commands::plain("p"));
            assert_eq!(finding.and_then(|it| it.links.headline).as_deref(), expected, "{nodes:?}");
        }
    }
}
