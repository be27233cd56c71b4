//! An APIService that is not Available.

use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::messages::{after_last_quote, brief};
use crate::graph::reference::Ref;

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let api = graph.api_services().iter().find(|api| api.metadata.name == name.name)?;
    let condition = api.unavailable()?;
    let backend = api.service().map(|service| service.to_ref());
    let why = match (&backend, &*condition.reason) {
        (Some(service), "ServiceNotFound") => {
            format!("the Service {} does not exist", service.full_name())
        }
        (Some(service), "FailedDiscoveryCheck") => {
            format!(
                "the API server gets no good answer from {}: {}",
                service.full_name(),
                brief(after_last_quote(&condition.message))
            )
        }
        _ => brief(&condition.message),
    };
    let step = Step::new(name, "not Available", Cause::new(Fault::ApiService, why))
        .since(condition.last_transition_time)
        .evidence([condition.quote()]);
    let Some(backend) = backend else { return Some(step) };
    // Without the Service in the input, a workload of the same name is likely its backend.
    let is_unknown = graph.service(&backend).is_none() && condition.reason != "ServiceNotFound";
    let namesakes = graph.owners_in(&backend.namespace).into_iter();
    let namesakes = namesakes.filter(|owner| is_unknown && owner.name.contains(&backend.name));
    let guesses = Vec::from_iter(namesakes.map(|owner| Suspect::likely(owner.clone()).if_down()));
    Some(step.suspects([Suspect::named(backend)]).suspects(guesses))
}
