//! A Service. It is normal for one to have no endpoint, so it is looked at only if something needs it.

use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault, Look};
use crate::graph::index::Graph;
use crate::graph::kinds::Pod;
use crate::graph::reference::Ref;
use crate::graph::selector::Selector;
use crate::graph::want::{List, Want};

const STATE: &str = "no ready endpoint";

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let step = |state: &str, what: &str| {
        let why = format!("the Service {} {what}", name.full_name());
        Step::new(name, state, Cause::new(Fault::Service, why))
    };
    let Some(service) = graph.service(name) else {
        if !graph.shows_absence(&List::Services, &name.namespace) {
            return unjudged(graph, name);
        }
        let mut absent = step("does not exist", "does not exist");
        absent.cause.look = Some(Look::Above);
        return Some(absent);
    };
    let has_endpoint = graph.has_ready_endpoint(name);
    if service.is_external() || has_endpoint == Some(true) {
        return None;
    }
    let created = service.metadata.creation_timestamp;
    let Some(selector) = service.selector() else {
        let is_known =
            has_endpoint.is_some() || graph.shows_absence(&List::EndpointSlices, &name.namespace);
        if !is_known {
            return unjudged(graph, name);
        }
        return Some(step(STATE, "has no selector and no ready endpoint").since(created));
    };
    let pods = pods_of(graph, name, &selector);
    let ready = Vec::from_iter(pods.iter().filter(|pod| pod.is_ready() && !pod.is_terminating()));
    if !ready.is_empty() {
        // Endpoints follow their pods within seconds.
        let since =
            ready.iter().filter_map(|pod| pod.condition("Ready")?.last_transition_time).min();
        let unlisted =
            step(STATE, "has ready pods and no endpoint, so its targetPort may be wrong");
        return has_endpoint.map(|_| unlisted.since(since));
    }
    let workloads = workloads_of(graph, name, &selector, &pods);
    if let Some(idle) = workloads.iter().find(|own| is_scaled_down(graph, own))
        && pods.is_empty()
    {
        let what = format!("has no pod, because {} is scaled to 0", idle.typed_name());
        let mut step = step(STATE, &what).leaf(idle.clone(), "scaled to 0");
        step.cause.look = Some(Look::Describe(idle.clone()));
        return Some(step);
    }
    if workloads.is_empty() {
        if graph.shows_absence(&List::Pods, &name.namespace) {
            let what = format!("has no pod: none matches its selector {}", selector.text());
            return Some(step(STATE, &what).since(created));
        }
        if has_endpoint.is_none() {
            return unjudged(graph, name);
        }
        return Some(step(STATE, "has no ready endpoint, and the input lacks its pods"));
    }
    // If none of them is unwell, a pod is being replaced just now.
    let mut step =
        step(STATE, "has no ready endpoint").suspects(workloads.into_iter().map(Suspect::named));
    step.cause.is_passing = true;
    Some(step)
}

fn unjudged(graph: &Graph, service: &Ref) -> Option<Step> {
    graph.note_unjudged(service);
    None
}

fn pods_of<'a>(graph: &Graph<'a>, service: &Ref, selector: &Selector) -> Vec<&'a Pod> {
    graph.want(Want::of(List::Pods, &service.namespace).labelled(selector.text()));
    let mut pods = graph.pods_in(&service.namespace);
    pods.retain(|pod| !pod.has_ended() && selector.matches(&pod.metadata.labels));
    pods
}

/// The owners of its pods, and the workloads that would make such pods.
fn workloads_of(graph: &Graph, service: &Ref, selector: &Selector, pods: &[&Pod]) -> Vec<Ref> {
    let mut workloads = Vec::from_iter(pods.iter().map(|pod| graph.owner_of(pod)));
    for owner in graph.owners_in(&service.namespace) {
        if graph.workload(owner).is_some_and(|own| selector.matches(own.pod_labels())) {
            workloads.push(owner.clone());
        }
    }
    workloads.sort();
    workloads.dedup();
    workloads
}

fn is_scaled_down(graph: &Graph, name: &Ref) -> bool {
    graph.workload(name).is_some_and(|workload| workload.desired(&name.kind) == 0)
}
