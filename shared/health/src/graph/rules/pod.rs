//! A pod.

use triage_text as text;

use super::ailment::Ailment;
use super::step::{Next, Step, Suspect};
use super::{crash, creating, image, schedule};
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::kinds::Pod;
use crate::graph::messages::brief;
use crate::graph::reference::{Kind, Ref};
use crate::node::Down;

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let pod = graph.pod(name)?;
    let ailment = Ailment::of(pod, graph)?;
    let mut step = match ailment {
        Ailment::OnLostNode => on_lost_node(pod),
        Ailment::Terminating => terminating(graph, pod),
        Ailment::Rejected => rejected(pod),
        Ailment::Image(container) => image::step(graph, pod, container),
        Ailment::CannotStart(container) => creating::cannot_start(pod, container),
        Ailment::Crashing(container) => crash::crashing(graph, pod, container),
        Ailment::Unscheduled => schedule::step(graph, pod),
        Ailment::Creating => creating::step(graph, pod),
        Ailment::NotReady(container) => crash::not_ready(graph, pod, container),
    };
    if !pod.spec.node_name.is_empty() {
        step.link.nodes = vec![pod.spec.node_name.clone()];
    }
    if suffers_from_its_node(graph, pod, ailment) {
        let (Next::FirstOf(suspects) | Next::EachOf(suspects)) = &mut step.next;
        suspects.insert(0, Suspect::named(Ref::global(Kind::Node, &pod.spec.node_name)));
    }
    Some(step.since(ailment.since(pod)))
}

/// On a node whose kubelet still reports, a container that fails by itself has its own cause. It
/// may well be why the node is not ready.
fn suffers_from_its_node(graph: &Graph, pod: &Pod, ailment: Ailment) -> bool {
    if pod.spec.node_name.is_empty() {
        return false;
    }
    let Some(node) = graph.node(&pod.spec.node_name) else { return false };
    let down = Down::of(node, graph.now);
    match ailment {
        Ailment::OnLostNode => true,
        Ailment::Rejected => pod.status.reason == "Evicted" || down.is_some(),
        Ailment::Image(container) => container.waiting_message().contains("no space left"),
        Ailment::Crashing(_) | Ailment::CannotStart(_) | Ailment::Unscheduled => false,
        Ailment::Creating | Ailment::NotReady(_) | Ailment::Terminating => {
            let waits_for_network = down.is_some_and(|down| down.lacks_network());
            down.is_some() && !(waits_for_network && pod.spec.host_network)
        }
    }
}

fn on_lost_node(pod: &Pod) -> Step {
    let state = if pod.is_terminating() { "Terminating" } else { "not ready" };
    let node = &pod.spec.node_name;
    let cause = Cause::new(Fault::Unknown, format!("its node {node} does not report"));
    Step::new(&pod.to_ref(), format!("{state}, on {node}"), cause)
}

fn terminating(graph: &Graph, pod: &Pod) -> Step {
    let events = graph.events(&pod.to_ref(), pod.metadata.creation_timestamp);
    let failed = events.iter().find(|event| event.reason == "FailedKillPod");
    let name = &pod.metadata.name;
    let why = match (failed, &pod.metadata.finalizers[..]) {
        (Some(event), _) => {
            format!("the kubelet cannot stop pod {name}: {}", brief(event.message()))
        }
        (None, []) => format!("pod {name} stays Terminating, and the kubelet does not say why"),
        (None, finalizers) => {
            format!("pod {name} is held by the finalizer {}", text::some_of(finalizers, 2))
        }
    };
    Step::new(&pod.to_ref(), "Terminating", Cause::new(Fault::Terminating, why))
        .evidence(failed.map(|event| event.quote()))
}

fn rejected(pod: &Pod) -> Step {
    let (reason, message) = (&pod.status.reason, brief(&pod.status.message));
    let what = if reason == "Evicted" { "evicted" } else { "refused or ended" };
    let why = format!("the kubelet of {} {what} its pod: {message}", pod.spec.node_name);
    Step::new(&pod.to_ref(), reason, Cause::definite(Fault::Evicted, why))
        .evidence([text::one_line(&pod.status.message)])
}
