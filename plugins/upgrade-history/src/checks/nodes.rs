//! Findings about nodes.

use std::collections::BTreeSet;

use triage_health::object::{Condition, Status};
use triage_health::{Finding, Next, Objection, Severity, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::causes::{self, Group};
use super::{advice, budgets, words};
use crate::catalogue;
use crate::model::cluster::Cluster;
use crate::model::eviction::Refusal;
use crate::model::nodes::NodeState;

/// The most pods, or nodes, that one line names.
const NAMED: usize = 10;

pub fn stuck(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let finding = |group: &Group| {
        let (first, cause) = (group.first(), group.cause());
        let names: Vec<&str> = group.nodes.iter().map(|node| &*node.name).collect();
        let (object, nodes, error) = match (&names[..], &first.pool) {
            ([_, _, ..], Some(pool)) => (
                format!("machineconfigpool/{pool}"),
                Some(format!("nodes: {}", names.join(", "))),
                causes::common_failure(first),
            ),
            _ => {
                (format!("node/{}", first.name), None, first.failure.as_deref().map(text::one_line))
            }
        };
        let cordoned = first.since.map(|at| format!("cordoned since {}", text::time(at)));
        let reported = first.drain.error.as_deref().map(text::one_line);
        Finding::new(&catalogue::NODE_STUCK, object, words::sentence(&cause))
            .evidence(nodes.or(cordoned))
            .evidence(error.map(|it| format!("error: {it}")))
            .evidence(reported.map(|it| format!("the drain reported: {it}")))
            .evidence(obstacles(group, cluster))
            .evidence(symptoms(&names, cluster))
            .suggest(group.next(&context.commands))
            .about(Subject::Node(first.name.clone()), cause)
            .caused_by(group.budgets())
    };
    causes::groups(&cluster.nodes).iter().map(finding).collect()
}

/// A line for each budget that is in the way, and for each pod that stays for another reason.
fn obstacles(group: &Group, cluster: &Cluster) -> Vec<String> {
    let all = || group.nodes.iter().flat_map(|node| &node.drain.obstacles);
    let budgets: BTreeSet<&String> = all().filter_map(|it| it.budget.as_ref()).collect();
    let of_budget = |id: &String| {
        let own: Vec<_> = all().filter(|it| it.budget.as_ref() == Some(id)).collect();
        let pods: Vec<&str> = own.iter().map(|it| &*it.pod).collect();
        let budget = cluster.drains.budgets.known().iter().find(|it| it.id() == *id);
        let state = match budget {
            _ if own[0].reason == Refusal::SeveralBudgets => {
                "another budget selects the same pod; delete or narrow one of them".to_owned()
            }
            Some(budget) => budgets::state(budget),
            None => "an alert says that it allows no eviction".to_owned(),
        };
        let verb = if own[0].inferred { "probably holds" } else { "holds" };
        format!("budget {id} {verb} {}: {state}", text::some_of(&pods, NAMED))
    };
    let named = group.first().drain.obstacles.first();
    let others = all().filter(|it| it.budget.is_none() && Some(*it) != named).map(causes::obstacle);
    let suspects = &group.first().drain.suspects;
    let suspects = (!suspects.is_empty())
        .then(|| format!("these budgets allow no eviction: {}", suspects.join(", ")));
    budgets.into_iter().map(of_budget).chain(others).chain(suspects).collect()
}

/// The operators that are unhealthy because of these nodes.
fn symptoms(nodes: &[&str], cluster: &Cluster) -> Option<String> {
    let is_of_pool = |name: &String| {
        let mut own = cluster.nodes.iter().filter(|node| nodes.contains(&&*node.name));
        own.any(|node| node.fault.is_some() && node.pool.as_ref() == Some(name))
    };
    let operators: Vec<String> = (cluster.unhealthy.iter())
        .filter(|it| {
            it.nodes.iter().any(|node| nodes.contains(&&**node)) || it.pools.iter().any(is_of_pool)
        })
        .map(|it| format!("{} ({})", it.name, words::operator_state(it.state)))
        .collect();
    (!operators.is_empty())
        .then(|| format!("operators that suffer from this: {}", operators.join(", ")))
}

pub fn not_ready(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let finding = |node: &NodeState| {
        let (name, object) = (&node.name, format!("node/{}", node.name));
        let mut headline = words::has_been(name, "NotReady", node.not_ready_since(), cluster.now);
        headline.extend(
            node.node.and(node.not_ready).and_then(kubelets_reason).map(|why| format!(": {why}")),
        );
        let role = if node.is_control_plane() { " It is a control plane node." } else { "" };
        let finding =
            Finding::new(&catalogue::NODE_NOT_READY, &object, format!("{headline}.{role}"))
                .evidence(node.not_ready.map(|it| match node.node {
                    Some(_) => it.quote(),
                    None => format!("an operator has {}", it.quote()),
                }))
                .evidence(symptoms(&[name], cluster).filter(|_| node.fault.is_none()))
                .suggest(advice::describe_object(&object, &context.commands))
                .about(Subject::Node(name.clone()), headline);
        match node.is_control_plane() {
            true => Finding { severity: Severity::Error, ..finding },
            false => finding,
        }
    };
    cluster.nodes.iter().filter(|node| node.is_down).map(finding).collect()
}

/// The kubelet writes Ready=False itself, and says why.
fn kubelets_reason(ready: &Condition) -> Option<String> {
    if ready.status != Status::False {
        return None;
    }
    if ready.message.contains("NetworkPluginNotReady") {
        return Some("its network plugin is not ready".to_owned());
    }
    let first = ready.message.trim_start_matches('[').split([':', ',', ']']).next()?.trim();
    (!first.is_empty()).then(|| text::shorten(&text::one_line(first.trim_end_matches('.')), 80))
}

pub fn unexplained(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let finding = |state: &NodeState| {
        let object = format!("node/{}", state.name);
        let conditions = state.node?.status.conditions.iter().filter(|it| it.kind != "Ready");
        let finding = Finding::unexplained(&object, conditions, context.now())?;
        let next = advice::describe_object(&object, &context.commands);
        Some(finding.of(Subject::Node(state.name.clone())).suggest(next))
    };
    cluster.nodes.iter().filter(|_| !cluster.is_young_install).filter_map(finding).collect()
}

pub fn no_ready_worker(cluster: &Cluster, context: &Context) -> Option<Finding> {
    if !cluster.inputs.nodes.is_complete() {
        return None;
    }
    // TEMPORARY: until this plugin reads the shared Node.
    let nodes = Vec::from_iter(cluster.nodes.iter().filter_map(|state| state.node).map(|own| {
        let mut node = triage_health::object::Node::default();
        (node.metadata.name, node.metadata.labels) =
            (own.name().to_owned(), own.metadata.labels.clone());
        node
    }));
    let is_down = |node: &triage_health::object::Node| {
        cluster.nodes.iter().any(|state| state.name == node.name() && state.is_down)
    };
    let has_control_plane = cluster.history.is_ok() && !cluster.inputs.is_guest();
    triage_health::node::no_ready_worker(
        &Vec::from_iter(&nodes),
        is_down,
        has_control_plane,
        &context.commands,
    )
}

pub fn in_no_pool(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let finding = |node: &NodeState| {
        let (name, object) = (&node.name, format!("node/{}", node.name));
        let headline =
            format!("pools {} all select {name}, so none updates it", node.rival_pools.join(", "));
        Finding::new(&catalogue::NODE_IN_NO_POOL, &object, words::sentence(&headline))
            .evidence(["remove a role label from the node, or narrow a pool's nodeSelector"])
            .suggest(Next::command(context.commands.client(["get", &object, "--show-labels"])))
            .titled(headline)
            .objecting_to(gate)
    };
    cluster.nodes.iter().filter(|node| !node.rival_pools.is_empty()).map(finding).collect()
}
