//! A workload whose pods the API server refuses.

use super::hints;
use super::step::Step;
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::messages::{Refusal, brief};
use crate::graph::reference::{Kind, Ref};

pub fn step(graph: &Graph, workload: &Ref, state: &str, message: &str) -> Step {
    let step = |why: String| Step::new(workload, state, Cause::definite(Fault::NotCreated, why));
    let in_namespace = |kind, name| Ref::new(Kind::Named(kind), &workload.namespace, name);
    match Refusal::parse(message) {
        Refusal::Quota { name, detail } => {
            step(format!("the quota {name} allows no new pod: {}", brief(detail)))
                .leaf(in_namespace("resourcequota", name), "refuses pods")
        }
        Refusal::PodSecurity { level, detail } => {
            step(format!("the Pod Security level {level} forbids its pods: {}", brief(detail)))
        }
        Refusal::Scc(objections) => {
            let why = format!(
                "no security context constraint allows its pods: {}",
                brief(&objections.join(", "))
            );
            step(why.trim_end_matches([':', ' ']).to_owned())
        }
        Refusal::NoServiceAccount(name) => {
            step(format!("the ServiceAccount {name} does not exist"))
                .leaf(in_namespace("serviceaccount", name), "does not exist")
        }
        Refusal::WebhookDenies { name, detail } => {
            step(format!("the webhook {name} denies new pods: {}", brief(detail)))
                .leaf(Ref::global(Kind::Webhook, name), "denies the pods")
        }
        Refusal::WebhookFails { name, detail } => step(format!(
            "the webhook {name} cannot be called, so it blocks new pods: {}",
            brief(detail)
        ))
        .leaf(Ref::global(Kind::Webhook, name), "cannot be called")
        .suspects(hints::in_text(graph, message)),
        Refusal::Other(detail) => {
            step(format!("the API server refuses its pods: {}", brief(detail)))
                .suspects(hints::in_text(graph, message))
        }
    }
}
