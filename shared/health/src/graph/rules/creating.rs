//! A pod that has a node, and whose containers are not created.

use triage_text as text;

use super::hints;
use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::kinds::{ContainerStatus, Event, Pod};
use crate::graph::messages::{Missing, between, brief, innermost};
use crate::graph::reference::{Kind, Ref};

const STATE: &str = "ContainerCreating";

pub fn step(graph: &Graph, pod: &Pod) -> Step {
    let events = graph.events(&pod.to_ref(), pod.metadata.creation_timestamp);
    let is_volume = |event: &Event| {
        matches!(&*event.reason, "FailedMount" | "FailedAttachVolume" | "FailedMapVolume")
    };
    let is_sandbox =
        |event: &Event| event.reason.contains("SandBox") || event.reason == "NetworkNotReady";
    let mut failures = events.into_iter().filter(|event| is_volume(event) || is_sandbox(event));
    let Some(newest) = failures.next() else { return silent(graph, pod) };
    // The kubelet's timeout is written beside the error that says why.
    let is_timeout = |event: &Event| event.message().starts_with("Unable to attach or mount");
    let event = if is_timeout(newest) {
        failures.find(|event| is_volume(event) && !is_timeout(event)).unwrap_or(newest)
    } else {
        newest
    };
    let step =
        if is_volume(event) { volume(graph, pod, event) } else { sandbox(graph, pod, event) };
    step.evidence([event.quote()])
}

fn silent(graph: &Graph, pod: &Pod) -> Step {
    let lack = if graph.has_events() { "no event says why" } else { "the input has no events" };
    let why = format!("its containers are not created yet, and {lack}");
    let step = Step::new(&pod.to_ref(), STATE, Cause::new(Fault::Unknown, why))
        .suspects(pod.claims().into_iter().map(Suspect::named));
    if pod.spec.host_network {
        step
    } else {
        step.suspects(hints::network_on(graph, &pod.spec.node_name))
    }
}

fn volume(graph: &Graph, pod: &Pod, event: &Event) -> Step {
    let message = event.message();
    if let Some(missing) = Missing::parse(message) {
        return lacks_config(pod, STATE, &missing);
    }
    let volume = between(message, "for volume \"", "\"");
    let volume = volume.map_or("a volume".to_owned(), |name| format!("the volume {name}"));
    let detail = brief(innermost(message.split_once("\" : ").map_or(message, |(_, rest)| rest)));
    let why = if message.contains("Multi-Attach error") {
        format!("{volume} is still attached to another node (Multi-Attach error)")
    } else if event.reason == "FailedAttachVolume" {
        format!("{volume} cannot be attached: {detail}")
    } else {
        format!("{volume} cannot be mounted: {detail}")
    };
    let driver = between(message, "driver name ", " not found in the list");
    let drivers = driver.map(|name| hints::storage_driver(graph, name, &[Kind::DaemonSet]));
    Step::new(&pod.to_ref(), STATE, Cause::new(Fault::Volume, why))
        .suspects(pod.claims().into_iter().map(Suspect::named))
        .suspects(drivers.into_iter().flatten())
}

fn sandbox(graph: &Graph, pod: &Pod, event: &Event) -> Step {
    let node = &pod.spec.node_name;
    let why =
        format!("{node} cannot set up the pod's sandbox: {}", brief(innermost(event.message())));
    let cause = Cause { is_of_platform: true, ..Cause::new(Fault::Sandbox, why) };
    Step::new(&pod.to_ref(), STATE, cause).suspects(hints::network_on(graph, node))
}

pub fn cannot_start(pod: &Pod, container: &ContainerStatus) -> Step {
    let (state, message) = (container.waiting_reason(), container.waiting_message());
    let step = match Missing::parse(message) {
        Some(missing) => lacks_config(pod, state, &missing),
        None => {
            let why =
                format!("container {} cannot start: {}", container.name, brief(innermost(message)));
            Step::new(&pod.to_ref(), state, Cause::definite(Fault::CannotStart, why))
        }
    };
    step.evidence([text::one_line(message)])
}

fn lacks_config(pod: &Pod, state: &str, Missing { kind, name, key }: &Missing) -> Step {
    let lack = key.map_or("does not exist".to_owned(), |key| format!("has no key {key}"));
    let cause = Cause::definite(Fault::CannotStart, format!("the {kind} {name} {lack}"));
    let word = if *kind == "Secret" { "secret" } else { "configmap" };
    let object = Ref::new(Kind::Named(word), &pod.metadata.namespace, name);
    Step::new(&pod.to_ref(), state, cause).leaf(object, lack)
}
