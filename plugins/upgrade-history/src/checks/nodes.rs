//! Findings about nodes.

use triage_health::object::Node;
use triage_health::{
    Finding, NO_READY_WORKER, Next, Severity, Subject, UNEXPLAINED_CONDITION, node,
};
use triage_plugin::{Check, Context, Needed};

use super::{advice, causes, gaps, words};
use crate::catalogue::{NODE_IN_NO_POOL, NODE_NOT_READY, NODE_STUCK, POOL_HALTED};
use crate::model::cluster::Cluster;
use crate::model::nodes::NodeState;
use crate::needs::OF_HISTORY;

pub static DOWN: Check<Cluster> = Check {
    name: "nodes",
    summary: "The Nodes were read",
    codes: &[&NO_READY_WORKER, &NODE_NOT_READY],
    blind_spots: Some(&[
        &NODE_NOT_READY,
        &NO_READY_WORKER,
        &NODE_STUCK,
        &NODE_IN_NO_POOL,
        &POOL_HALTED,
    ]),
    needs: &[Needed::Judged(&[&OF_HISTORY.nodes], |cluster, _| {
        gaps::of_list("nodes", &cluster.gaps.nodes)
    })],
    findings: down,
    ..Check::EMPTY
};
pub static IN_NO_POOL: Check<Cluster> =
    Check { codes: &[&NODE_IN_NO_POOL], findings: in_no_pool, ..DOWN };
pub static UNEXPLAINED: Check<Cluster> =
    Check { codes: &[&UNEXPLAINED_CONDITION], findings: unexplained, ..DOWN };

fn down(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::from_iter(no_ready_worker(cluster, context));
    for node in cluster.nodes.iter().filter(|node| node.is_down) {
        findings.push(not_ready(node, cluster, context));
    }
    findings
}

fn no_ready_worker(cluster: &Cluster, context: &Context) -> Option<Finding> {
    if !cluster.inputs.nodes.is_complete() {
        return None;
    }
    let nodes: Vec<&Node> = cluster.inputs.nodes.known().iter().map(|node| &**node).collect();
    let is_down =
        |node: &Node| cluster.nodes.iter().any(|state| state.name == node.name() && state.is_down);
    let has_control_plane = cluster.history.is_ok() && !cluster.inputs.is_guest();
    node::no_ready_worker(&nodes, is_down, has_control_plane, &context.commands)
}

fn not_ready(state: &NodeState, cluster: &Cluster, context: &Context) -> Finding {
    let (name, object) = (&state.name, format!("node/{}", state.name));
    let mut headline = words::has_been(name, "NotReady", state.not_ready_since(), cluster.now);
    let down = state.node.and_then(|node| node::Down::of(node, cluster.now));
    if let Some(why) = down.and_then(|down| down.kubelets_reason()) {
        headline += &format!(": {why}");
    }
    let source = if state.node.is_some() { "" } else { "an operator has " };
    let mut finding = Finding::new(&NODE_NOT_READY, &object, format!("{headline}."))
        .evidence(state.not_ready.map(|condition| format!("{source}{}", condition.quote())))
        .suggest(advice::describe_object(&object, &context.commands))
        .about(Subject::Node(name.clone()), headline);
    if state.is_control_plane() {
        finding.message += " It is a control plane node.";
        finding.severity = Severity::Error;
    }
    // The finding about a stuck node lists them itself.
    if state.fault.is_none() {
        finding = finding.evidence(causes::symptoms(&[state], cluster));
    }
    finding
}

fn unexplained(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let nodes = cluster.settled_nodes().iter().filter_map(|state| state.node);
    nodes
        .filter_map(|node| node::unexplained(node, true, context.now(), &context.commands))
        .collect()
}

fn in_no_pool(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for node in cluster.nodes.iter().filter(|node| !node.rival_pools.is_empty()) {
        let (name, object) = (&node.name, format!("node/{}", node.name));
        let headline =
            format!("pools {} all select {name}, so none updates it", node.rival_pools.join(", "));
        let finding = Finding::new(&NODE_IN_NO_POOL, &object, words::sentence(&headline))
            .evidence(["remove a role label from the node, or narrow a pool's nodeSelector"])
            .suggest(Next::command(context.commands.client(["get", &object, "--show-labels"])));
        findings.push(finding.titled(headline).objecting_to(cluster.objection));
    }
    findings
}
