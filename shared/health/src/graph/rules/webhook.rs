//! An admission webhook that fails closed, and has no one to answer for it.

use triage_text as text;

use super::service;
use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault, Look, Standing};
use crate::graph::index::Graph;
use crate::graph::kinds::{Namespace, Webhook};
use crate::graph::reference::Ref;

/// Two configurations may each have a webhook of this name.
pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let webhooks = graph.webhooks();
    let mut closed = webhooks.iter().filter(|(_, own)| own.name == name.name && own.fails_closed());
    closed.find_map(|(configuration, webhook)| unanswered(graph, name, configuration, webhook))
}

fn unanswered(graph: &Graph, name: &Ref, configuration: &Ref, webhook: &Webhook) -> Option<Step> {
    let backend = webhook.service()?.to_ref();
    service::step(graph, &backend)?;
    let blocks = if webhook.has_conditions() { "may block" } else { "blocks" };
    let state = format!("{blocks} {}", text::some_of(&webhook.resources(), 3));
    let mut cause =
        Cause::new(Fault::Webhook, format!("the webhook {} has no endpoint", name.name));
    cause.look = Some(Look::Describe(configuration.clone()));
    let standing =
        if blocks_the_cluster(graph, webhook) { Standing::Down } else { Standing::Degraded };
    let step = Step::new(name, state, cause)
        .standing(standing)
        .evidence([format!("{} has failurePolicy Fail", configuration.typed_name())])
        .suspects([Suspect::named(backend)]);
    Some(step)
}

/// Otherwise it blocks only an add-on's own kinds, or what was labelled for it.
fn blocks_the_cluster(graph: &Graph, webhook: &Webhook) -> bool {
    let picks_platform = graph.namespaces().iter().any(|namespace| {
        Namespace::is_of_the_platform(&namespace.metadata.name)
            && webhook.namespace_selector.matches(&namespace.metadata.labels)
    });
    webhook.guards_built_in_kinds()
        && !webhook.object_selector.is_opt_in()
        && (!webhook.namespace_selector.is_opt_in() || picks_platform)
}
