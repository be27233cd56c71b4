//! A PersistentVolumeClaim.

use triage_text as text;

use super::hints;
use super::step::Step;
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::kinds::{Claim, ClaimPhase, Event};
use crate::graph::messages::{after, between, brief, has_any, innermost};
use crate::graph::reference::{Kind, Ref};

/// Words in lower case that show that the driver cannot log in to its storage, or cannot reach it.
const OF_THE_DRIVER: [&str; 9] = [
    "unauthorized",
    "not authorized",
    "authorizationfailed",
    "denied",
    "credential",
    "x509: ",
    "connection refused",
    "no such host",
    "i/o timeout",
];

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let step = |state: &str, what: &str| {
        let why = format!("its volume claim {} {what}", name.name);
        Step::new(name, state, Cause::definite(Fault::Volume, why))
    };
    // The scheduler itself tells of a claim that does not exist.
    let claim = graph.claim(name)?;
    if let Some(deleted) = claim.metadata.deletion_timestamp {
        let state =
            format!("deleted {} ago, held by a finalizer", text::duration(graph.now.age(deleted)));
        let finalizers = format!("finalizers: {}", claim.metadata.finalizers.join(", "));
        return Some(step(&state, "is being deleted").since(Some(deleted)).evidence([finalizers]));
    }
    match claim.status.phase {
        ClaimPhase::Lost => {
            Some(step("Lost", &format!("has lost its volume {}", claim.spec.volume_name)))
        }
        ClaimPhase::Pending => {
            Some(pending(graph, name, claim)?.since(claim.metadata.creation_timestamp))
        }
        ClaimPhase::Bound | ClaimPhase::Unknown => None,
    }
}

/// `None` if it only waits for a pod to be scheduled.
fn pending(graph: &Graph, name: &Ref, claim: &Claim) -> Option<Step> {
    let events = graph.events(name, claim.metadata.creation_timestamp);
    let newest = |reason: &str| events.iter().copied().find(|event| event.reason == reason);
    let step = |is_definite, what: String| {
        let why = format!("its volume claim {} {what}", name.name);
        Step::new(name, "Pending", Cause { is_definite, ..Cause::new(Fault::Volume, why) })
    };
    let explained = |event: &Event, step: Step| Some(step.evidence([event.quote()]));
    if let Some(event) = newest("ProvisioningFailed") {
        let message = event.message();
        if let Some(class) = between(message, "storageclass.storage.k8s.io \"", "\" not found") {
            let step = step(true, format!("needs the StorageClass {class}, which does not exist"));
            let class = Ref::global(Kind::Named("storageclass"), class);
            return explained(event, step.leaf(class, "does not exist"));
        }
        let error = innermost(after(message, "\": ").unwrap_or(message));
        let mut step = step(true, format!("cannot be provisioned: {}", brief(error)));
        step.cause.is_of_platform = has_any(&message.to_lowercase(), &OF_THE_DRIVER);
        return explained(event, step);
    }
    if let Some(event) = newest("FailedBinding") {
        return explained(event, step(false, format!("is not bound: {}", brief(event.message()))));
    }
    if let Some(event) = newest("ExternalProvisioning") {
        let quoted = after(event.message(), "provisioner ").and_then(|rest| rest.split(' ').next());
        let driver = quoted.unwrap_or_default().trim_matches(['\'', '"']);
        let step =
            step(false, format!("waits for the provisioner {driver}, which likely does not run"))
                .leaf(Ref::global(Kind::Named("provisioner"), driver), "makes no volume")
                .suspects(hints::storage_driver(
                    graph,
                    driver,
                    &[Kind::Deployment, Kind::StatefulSet],
                ));
        return explained(event, step);
    }
    if newest("WaitForFirstConsumer").is_some() {
        return None;
    }
    let class = match &*claim.spec.storage_class_name {
        "" => "It has no StorageClass".to_owned(),
        class => format!("Its StorageClass is {class}"),
    };
    Some(step(false, format!("is not bound, and no event says why. {class}")))
}
