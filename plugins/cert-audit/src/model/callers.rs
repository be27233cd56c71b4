//! What the API server calls: webhooks and APIServices, each checked by its own `caBundle`.

use triage_health::certificate::{Certificate, Chain, Trust};
use triage_health::graph::kinds::{ServiceName, Webhook};
use triage_health::graph::{Kind, Ref};

use super::held::{Caller, CheckerKind, Held, Place, Purpose};
use super::inventory::{Inventory, last_to_expire};
use super::renewer::{Family, Renewer};
use crate::evidence::objects::{Endpoint, decoded};
use crate::evidence::{Objects, Webhooks};

pub fn add(objects: &Objects, inventory: &mut Inventory) {
    for Webhooks { kind, rules, bundles } in &objects.webhooks {
        let place = Place::Object(format!("{kind}/{}", rules.metadata.name));
        for (webhook, own) in rules.webhooks.iter().zip(&bundles.webhooks) {
            if webhook.is_ever_called() {
                let object = Ref::global(Kind::Webhook, &webhook.name);
                let caller = Caller { object, blocks: blocks_the_platform(webhook) };
                add_one(&place, caller, &own.client_config, inventory);
            }
        }
    }
    for api in &objects.api_services {
        let object = Ref::global(Kind::ApiService, &api.metadata.name);
        let place = Place::Object(object.to_string());
        add_one(&place, Caller { object, blocks: true }, &api.spec, inventory);
    }
}

/// Otherwise it blocks nothing, an add-on's own kinds, or what was labelled for it.
fn blocks_the_platform(webhook: &Webhook) -> bool {
    webhook.fails_closed()
        && webhook.guards_built_in_kinds()
        && !webhook.object_selector.is_opt_in()
        && !webhook.namespace_selector.is_opt_in()
}

fn add_one(place: &Place, caller: Caller, endpoint: &Endpoint, inventory: &mut Inventory) {
    let roots = decoded(&endpoint.ca_bundle);
    let Some(last) = last_to_expire(&roots) else { return };
    let server = endpoint.service.as_ref().and_then(|own| server_of(own, &roots, inventory));

    // The service CA's bundle has its last CA too, signed across. Only the newest is rotated.
    let mut ca = last;
    if Family::of(&last.common_name).is_none()
        && let Some(chain) = server.as_ref().and_then(|server| server.chain.as_ref())
        && let Some(signer) = chain.first_signer_to_expire(&roots)
    {
        ca = signer;
    }
    let mut signer = inventory.authority(place.clone(), ca);
    if signer.purpose == Purpose::Authority {
        (signer.purpose, signer.is_signer) = (Purpose::Called, true);
    }
    if signer.renewer == Renewer::Unknown
        && let Some(Renewer::CertManager(name)) = server.as_ref().map(|server| &server.renewer)
    {
        signer = signer.renewed_by(Renewer::CertManager(name.clone()));
    }
    signer.callers.push(caller.clone());

    if let Some(server) = server {
        let server = Held { callers: vec![caller], ..server.used_for(Purpose::Called) };
        inventory.add(server.checked_by(place.clone(), &roots, CheckerKind::Bundle));
    }
    inventory.add(signer);
}

/// Of the Secrets that have the Service's name, the one that works best. Others may be old copies.
fn server_of(service: &ServiceName, roots: &[Certificate], inventory: &Inventory) -> Option<Held> {
    let name = format!("{}.{}.svc", service.name, service.namespace);
    let mut candidates: Vec<(&Held, &Place, &Chain)> = Vec::new();
    for held in &inventory.all {
        let Some(chain) = held.chain.as_ref().filter(|chain| chain.leaf.covers_name(&name)) else {
            continue;
        };
        let is_beside = |place: &&Place| matches!(place, Place::Secret { namespace, .. } if *namespace == service.namespace);
        candidates.extend(held.places().find(is_beside).map(|place| (held, place, chain)));
    }
    let (held, place, chain) = candidates
        .into_iter()
        .max_by_key(|(held, _, chain)| (chain.trust(roots) != Trust::Refused, held.not_after))?;
    Some(Held { renewer: held.renewer.clone(), ..Held::new(place.clone(), chain.clone()) })
}
