//! One worker that is down is a warning. With all of them down, nothing runs.

use std::collections::BTreeMap;

use triage_text as text;

use super::{Finding, Subject};
use crate::{Code, Commands, Next, Severity};

pub static NO_READY_WORKER: Code = Code {
    name: "no-ready-worker",
    severity: Severity::Error,
    summary: "Every node that runs workloads is down",
    meaning: "No pod can run, except on the control plane. A node runs workloads if it has the \
        worker role, or is no control plane node. This needs the whole list of Nodes.",
    action: "Look for what the nodes share: power, the network, the way to the API server, or \
        expired certificates.",
};

/// A Node, and the plugin's own verdict on it.
pub struct NodeHealth<'a> {
    pub name: &'a str,
    pub labels: &'a BTreeMap<String, String>,
    pub is_down: bool,
}

impl NodeHealth<'_> {
    fn has_role(&self, role: &str) -> bool {
        self.labels.contains_key(&format!("node-role.kubernetes.io/{role}"))
    }

    fn is_control_plane(&self) -> bool {
        ["master", "control-plane", "controlplane", "etcd", "arbiter"]
            .iter()
            .any(|role| self.has_role(role))
    }

    fn is_worker(&self) -> bool {
        self.has_role("worker") || !self.is_control_plane()
    }
}

impl Finding {
    /// `nodes` are a whole list. If the cluster has control plane nodes and the list has none, a
    /// selector made it, and it shows nothing.
    pub fn no_ready_worker(
        nodes: &[NodeHealth],
        has_control_plane: bool,
        commands: &Commands,
    ) -> Option<Self> {
        if has_control_plane && !nodes.iter().any(NodeHealth::is_control_plane) {
            return None;
        }
        let is_all_down = nodes.iter().all(|node| node.is_down);
        let counted: Vec<&NodeHealth> =
            nodes.iter().filter(|node| is_all_down || node.is_worker()).collect();
        if counted.is_empty() || !counted.iter().all(|node| node.is_down) {
            return None;
        }
        let noun = if is_all_down { "node" } else { "worker" };
        let headline = match counted.len() {
            1 => format!("the only {noun} is down"),
            all => format!("all {all} {noun}s are down"),
        };
        let names: Vec<&str> = counted.iter().map(|node| node.name).collect();
        let message = format!("No workload can run, because {headline}.");
        let finding = Self::new(&NO_READY_WORKER, "nodes", message)
            .evidence([format!("down: {}", text::some_of(&names, 10))])
            .suggest(Next::command(commands.client(["get", "nodes", "-o", "wide"])))
            .about(Subject::Workers, headline)
            .caused_by(names.iter().map(|name| Subject::Node((*name).to_owned())));
        Some(finding)
    }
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
            let labels: Vec<BTreeMap<_, _>> = (nodes.iter())
                .map(|roles| roles.trim_start_matches('!').split(',').map(label).collect())
                .collect();
            let health: Vec<NodeHealth> = (nodes.iter().zip(&labels))
                .map(|(name, labels)| NodeHealth { name, labels, is_down: name.starts_with('!') })
                .collect();
            let finding = Finding::no_ready_worker(&health, true, &Commands::plain("p"));
            assert_eq!(finding.and_then(|it| it.links.headline).as_deref(), expected, "{nodes:?}");
        }
    }
}
