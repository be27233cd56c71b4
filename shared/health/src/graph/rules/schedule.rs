//! A pod that has no node.

use std::collections::BTreeSet;

use triage_text as text;

use super::hints;
use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::kinds::{Pod, Taint};
use crate::graph::messages::{self, Obstacle, brief};
use crate::graph::reference::{Kind, Ref};
use crate::graph::selector::Selector;

const STATE: &str = "Pending";
/// The node controller puts these on a node that is down or under pressure.
const SICK_NODE_TAINTS: [&str; 5] =
    ["not-ready", "unreachable", "disk-pressure", "memory-pressure", "pid-pressure"];

pub fn step(graph: &Graph, pod: &Pod) -> Step {
    let claims = pod.claims().into_iter().map(Suspect::named);
    let Some(verdict) = pod.condition("PodScheduled").filter(|own| !own.is_true()) else {
        // The scheduler also writes nothing while it waits for a volume to be made.
        return unseen(pod)
            .suspects(claims)
            .suspects(hints::control_plane(graph, "kube-scheduler"));
    };
    let said = messages::scheduler_message(&verdict.message);
    let obstacles = telling(messages::obstacles(&verdict.message));
    let words = Vec::from_iter(obstacles.iter().map(|(count, own)| words(graph, pod, *count, own)));
    let cause =
        Cause::new(Fault::Unschedulable, format!("no node can take its pod: {}", words.join("; ")));
    let mut step = Step::new(&pod.to_ref(), STATE, cause).evidence([text::one_line(said)]);
    if obstacles.iter().any(|(_, obstacle)| matches!(obstacle, Obstacle::Volume(_))) {
        step = step.suspects(claims);
    }
    if obstacles.iter().any(|(_, own)| matches!(own, Obstacle::Taint(_) | Obstacle::Cordoned)) {
        step = step.suspects(sick_nodes(graph, pod));
        let taints = BTreeSet::from_iter(repelling(graph, pod).map(|taint| &*taint.key));
        step.cause.is_of_platform =
            taints.iter().any(|taint| taint.starts_with("node.cloudprovider."));
        step =
            step.suspects(taints.into_iter().flat_map(|taint| hints::taint_removers(graph, taint)));
    }
    step
}

fn unseen(pod: &Pod) -> Step {
    let scheduler = match &*pod.spec.scheduler_name {
        "" | "default-scheduler" => "the scheduler".to_owned(),
        name => format!("its scheduler {name}"),
    };
    let why = format!("{scheduler} has not handled its pod, and may not be running");
    Step::new(&pod.to_ref(), STATE, Cause::new(Fault::Unschedulable, why))
}

fn is_of_control_plane(taint: &str) -> bool {
    taint.starts_with("node-role.kubernetes.io/master")
        || taint.starts_with("node-role.kubernetes.io/control-plane")
}

/// Most pods are not meant for the control plane, or for nodes outside their selector. Those
/// obstacles are told only if there is no other.
fn telling(all: Vec<(u32, Obstacle)>) -> Vec<(u32, Obstacle)> {
    let is_usual = |obstacle: &Obstacle| match obstacle {
        Obstacle::Taint(Some(key)) => is_of_control_plane(key),
        other => *other == Obstacle::Selector,
    };
    let (usual, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|(_, own)| is_usual(own));
    if others.is_empty() { usual } else { others }
}

fn words(graph: &Graph, pod: &Pod, count: u32, obstacle: &Obstacle) -> String {
    let nodes = text::count(count as usize, "node");
    let (has, is, does) = if count == 1 { ("has", "is", "does") } else { ("have", "are", "do") };
    match obstacle {
        Obstacle::Lacks(resource) => {
            let requests = pod.requests(resource).join(" + ");
            let wish = if requests.is_empty() {
                String::new()
            } else {
                format!(" (it requests {requests})")
            };
            format!("{nodes} {has} too little {resource}{wish}")
        }
        Obstacle::Taint(key) => {
            let taints = key.map_or_else(|| repelling_taints(graph, pod), str::to_owned);
            format!("{nodes} {has} a taint that it does not tolerate: {taints}")
                .trim_end_matches([':', ' '])
                .to_owned()
        }
        Obstacle::Selector => {
            let selector = Selector::from(&pod.spec.node_selector).text();
            let wish = if selector.is_empty() {
                "node affinity".to_owned()
            } else {
                format!("nodeSelector {selector} or its node affinity")
            };
            format!("{nodes} {does} not match its {wish}")
        }
        Obstacle::AntiAffinity => format!("pod anti-affinity rules out {nodes}"),
        Obstacle::Cordoned => format!("{nodes} {is} cordoned"),
        Obstacle::Ports => format!("its host port is taken on {nodes}"),
        Obstacle::Volume(words) | Obstacle::Other(words) if count == 0 => brief(words),
        Obstacle::Volume(words) | Obstacle::Other(words) => format!("{nodes}: {}", brief(words)),
    }
}

fn repelling<'a>(graph: &Graph<'a>, pod: &Pod) -> impl Iterator<Item = &'a Taint> {
    let all = graph.taints().iter().flat_map(|node| &node.spec.taints);
    all.filter(|taint| taint.repels(&pod.spec.tolerations))
}

fn repelling_taints(graph: &Graph, pod: &Pod) -> String {
    let mut taints = Vec::from_iter(BTreeSet::from_iter(repelling(graph, pod).map(Taint::text)));
    taints.sort_by_key(|taint| is_of_control_plane(taint));
    text::some_of(&taints, 3)
}

/// The nodes that would take the pod if they were well.
fn sick_nodes(graph: &Graph, pod: &Pod) -> Vec<Suspect> {
    let selector = Selector::from(&pod.spec.node_selector);
    let mut suspects = Vec::new();
    for node in graph.taints().iter().filter(|node| selector.matches(&node.metadata.labels)) {
        let repelling = node.spec.taints.iter().filter(|taint| taint.repels(&pod.spec.tolerations));
        let kinds =
            Vec::from_iter(repelling.map(|taint| taint.key.strip_prefix("node.kubernetes.io/")));
        let is_sick = kinds.iter().flatten().any(|kind| SICK_NODE_TAINTS.contains(kind));
        if is_sick && kinds.iter().all(Option::is_some) {
            suspects.push(Suspect::likely(Ref::global(Kind::Node, &node.metadata.name)));
        }
    }
    suspects
}
