//! OpenShift's CA bundles, and the certificates that its configuration names.

use std::rc::Rc;

use triage_health::certificate::{Certificate, Chain, Host};
use triage_health::graph::Ref;

use super::held::{Checker, CheckerKind, Held, Place, Purpose};
use super::inventory::{Inventory, last_to_expire};
use super::renewer::Renewer;
use crate::evidence::Objects;
use crate::evidence::objects::{
    AGGREGATOR_CA, AUTHENTICATION_BUNDLE, Bundle, CLIENT_CA, CONFIG_NAMESPACE, INGRESS_BUNDLE,
    INGRESS_NAMESPACE, INGRESS_OPERATOR_NAMESPACE, IngressController, MANAGED_NAMESPACE, SERVER_CA,
    SERVICE_CA, SYSTEM_NAMESPACE, TRUSTED_BUNDLE,
};

pub const DEFAULT_CONTROLLER: &str = "default";

/// The Secrets that a person supplied, each as its namespace and name.
pub fn supplied_secrets<'a>(objects: &Objects<'a>) -> Vec<(&'static str, &'a str)> {
    let mut names = Vec::new();
    for controller in &objects.ingress_controllers {
        names
            .extend(controller.spec.default_certificate.name().map(|own| (INGRESS_NAMESPACE, own)));
    }
    let named =
        objects.api_server.iter().flat_map(|own| &own.spec.serving_certs.named_certificates);
    let routes = objects.ingress.iter().flat_map(|own| &own.spec.component_routes);
    let in_config = named
        .map(|own| &own.serving_certificate)
        .chain(routes.map(|own| &own.serving_cert_key_pair_secret));
    names.extend(in_config.filter_map(|own| Some((CONFIG_NAMESPACE, own.name()?))));
    names
}

/// The bundles that a person supplied, in `openshift-config`.
pub fn supplied_bundles<'a>(objects: &Objects<'a>) -> Vec<(&'a str, Purpose)> {
    let proxy = objects.proxy.and_then(|proxy| proxy.spec.trusted_ca.name());
    let clients = objects.api_server.and_then(|config| config.spec.client_ca.name());
    let proxy = proxy.map(|name| (name, Purpose::ProxyTrust));
    proxy.into_iter().chain(clients.map(|name| (name, Purpose::ClientTrust))).collect()
}

/// Add these before the other Secrets: it takes the configuration to know what they are for.
pub fn add_configured(objects: &Objects, inventory: &mut Inventory) {
    let outside = Outside::of(objects);
    add_ingress(objects, &outside, inventory);
    for named in
        objects.api_server.iter().flat_map(|own| &own.spec.serving_certs.named_certificates)
    {
        let Some(name) = named.serving_certificate.name() else { continue };
        let Some(mut held) = supplied(CONFIG_NAMESPACE, name, objects, inventory) else { continue };
        for name in &named.names {
            // A name may be a wildcard, which one host then stands for.
            let host = Host::new(&name.replacen("*.", "any-name.", 1));
            held = held.dialled_at(Some(host), Place::Object("apiserver/cluster".to_owned()));
        }
        inventory.add_with_signer(outside.checks(held.used_for(Purpose::ApiServing)));
    }
    for route in objects.ingress.iter().flat_map(|own| &own.spec.component_routes) {
        let Some(name) = route.serving_cert_key_pair_secret.name() else { continue };
        let Some(held) = supplied(CONFIG_NAMESPACE, name, objects, inventory) else { continue };
        let by = Place::Object("ingress.config/cluster".to_owned());
        let held = held.used_for(Purpose::Route(route.name.clone()));
        inventory
            .add_with_signer(outside.checks(held.dialled_at(Host::of_url(&route.hostname), by)));
    }
}

pub fn add_bundles(objects: &Objects, inventory: &mut Inventory) {
    for name in [SERVER_CA, CLIENT_CA, AGGREGATOR_CA, SERVICE_CA] {
        if let Some(bundle) = objects.bundle(MANAGED_NAMESPACE, name) {
            inventory.add_authorities(&place_of(bundle), &bundle.certificates());
        }
    }
    // Every cluster has this one. On OpenShift it is a copy of the others, and may lag behind.
    if objects.bundle(MANAGED_NAMESPACE, CLIENT_CA).is_none()
        && let Some(bundle) = objects.bundle(SYSTEM_NAMESPACE, AUTHENTICATION_BUNDLE)
    {
        for (_, certificates) in bundle.each() {
            inventory.add_authorities(&place_of(bundle), &certificates);
        }
    }
    for (name, purpose) in supplied_bundles(objects) {
        let place = Place::config_map(CONFIG_NAMESPACE, name);
        let Some(bundle) = objects.bundle(CONFIG_NAMESPACE, name) else {
            inventory.lack(place);
            continue;
        };
        // Nothing shows which of its CAs are needed.
        let certificates = bundle.certificates();
        let last = last_to_expire(&certificates);
        for ca in &certificates {
            let held = Held::alone(place.clone(), ca).used_for(purpose.clone());
            inventory.add(held.renewed_by(Renewer::Person).judged_if(last == Some(ca)));
        }
    }
}

fn place_of(bundle: &Bundle) -> Place {
    Place::config_map(&bundle.metadata.namespace, &bundle.metadata.name)
}

/// The roots that the cluster trusts a certificate from outside by. `None` if they are not known.
struct Outside(Option<Checker>);

impl Outside {
    fn of(objects: &Objects) -> Self {
        let own_name = objects.proxy.and_then(|proxy| proxy.spec.trusted_ca.name());
        let (place, own) = match own_name {
            Some(name) => (
                Place::config_map(CONFIG_NAMESPACE, name),
                objects.bundle(CONFIG_NAMESPACE, name).map(Bundle::certificates),
            ),
            // A Proxy that names no bundle is known to add no root.
            None => (
                Place::config_map(MANAGED_NAMESPACE, TRUSTED_BUNDLE),
                objects.proxy.map(|_| Vec::new()),
            ),
        };
        let is_needed = !supplied_secrets(objects).is_empty();
        let roots = match objects.bundle(MANAGED_NAMESPACE, TRUSTED_BUNDLE).filter(|_| is_needed) {
            Some(merged) => Some([merged.certificates(), own.unwrap_or_default()].concat()),
            None => own,
        };
        Self(roots.map(|roots| Checker {
            place,
            roots: Rc::from(roots),
            kind: CheckerKind::Outside,
        }))
    }

    fn checks(&self, mut held: Held) -> Held {
        if let Some(checker) = &self.0 {
            held.checkers.insert(0, checker.clone());
        }
        held
    }
}

fn supplied(
    namespace: &str,
    name: &str,
    objects: &Objects,
    inventory: &mut Inventory,
) -> Option<Held> {
    let place = Place::secret(namespace, name);
    let secret = objects.secret(namespace, name);
    let Some(chain) = secret.and_then(|secret| secret.chain()) else {
        inventory.lack(place);
        return None;
    };
    let certificate = secret.and_then(|secret| secret.metadata.annotations.cert_manager.clone());
    Some(
        Held::handmade(place, chain)
            .renewed_by(certificate.map_or(Renewer::Person, Renewer::CertManager)),
    )
}

fn add_ingress(objects: &Objects, outside: &Outside, inventory: &mut Inventory) {
    let mut usual = IngressController::default();
    usual.metadata.name = DEFAULT_CONTROLLER.to_owned();
    let published = objects.bundle(MANAGED_NAMESPACE, INGRESS_BUNDLE);
    let mut controllers = objects.ingress_controllers.clone();
    // The operator deletes its own Secret when a person supplies one.
    let has_usual = objects.secret(INGRESS_NAMESPACE, &usual.secret_name()).is_some();
    if controllers.is_empty() && (has_usual || published.is_some()) {
        controllers.push(&usual);
    }
    for controller in controllers {
        let is_default = controller.metadata.name == DEFAULT_CONTROLLER;
        let published = published.filter(|_| is_default);
        let Some(mut held) = ingress_certificate(controller, published, objects, inventory) else {
            continue;
        };
        held = held.used_for(Purpose::Ingress(controller.metadata.name.clone()));
        if held.leaf().is_some_and(is_from_router_ca) {
            held = held.renewed_by(Renewer::RouterCa);
        } else if is_default {
            held = outside.checks(held);
        }
        if is_default && let Some(domain) = &controller.status.domain {
            for route in ["oauth-openshift", "console-openshift-console"] {
                let by = Place::Object(Ref::route_path().to_string());
                held = held.dialled_at(Some(Host::new(&format!("{route}.{domain}"))), by);
            }
        }
        inventory.add_with_signer(held);
    }
    // It matters only while it has signed a certificate in use, which expires with it.
    if let Some(chain) =
        objects.secret(INGRESS_OPERATOR_NAMESPACE, "router-ca").and_then(|own| own.chain())
    {
        let place = Place::secret(INGRESS_OPERATOR_NAMESPACE, "router-ca");
        inventory.add(Held::new(place, chain).renewed_by(Renewer::RouterCa));
    }
}

/// From its Secret, or else from the ConfigMap that anyone may read.
fn ingress_certificate(
    controller: &IngressController,
    published: Option<&Bundle>,
    objects: &Objects,
    inventory: &mut Inventory,
) -> Option<Held> {
    let name = controller.secret_name();
    if objects.secret(INGRESS_NAMESPACE, &name).is_none()
        && let Some(bundle) = published
        && let Some(chain) = Chain::new(bundle.certificates())
    {
        let mut held = Held::handmade(Place::secret(INGRESS_NAMESPACE, &name), chain);
        if objects.ingress_controllers.is_empty() {
            held.place = place_of(bundle);
        } else {
            held.also_at.push(place_of(bundle));
        }
        return Some(held.supplied_from_outside());
    }
    supplied(INGRESS_NAMESPACE, &name, objects, inventory)
}

pub fn is_from_router_ca(leaf: &Certificate) -> bool {
    leaf.issuer_name.starts_with("ingress-operator@")
}
