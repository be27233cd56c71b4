//! What servers really serve, and the kubeconfig that this run connects with.

use std::rc::Rc;

use triage_client::cluster::Handshake;
use triage_health::certificate::{self, Certificate, Chain, Host};

use super::held::{CheckerKind, Held, Place, Purpose};
use super::inventory::Inventory;
use super::openshift::is_from_router_ca;
use super::renewer::{Family, Flavor, RancherNode, Renewer};
use crate::evidence::texts::{Probe, Target};

fn chain(pem: Option<&String>) -> Option<Chain> {
    Chain::new(certificate::parse_leniently(pem?))
}

pub fn api_server(handshake: &Handshake) -> Option<Chain> {
    chain(handshake.served.as_ref())
}

/// Some managed clusters use these names too. Only `kubeadm-config` is proof.
pub fn looks_like_kubeadm(handshake: &Handshake) -> bool {
    api_server(handshake).is_some_and(|chain| has_kubeadms_names(&chain.leaf))
}

fn has_kubeadms_names(leaf: &Certificate) -> bool {
    leaf.common_name == "kube-apiserver" && leaf.issuer_name == "kubernetes"
}

pub fn add_handshake(handshake: &Handshake, inventory: &mut Inventory) {
    let roots = certificate::parse_leniently(handshake.authorities.as_deref().unwrap_or_default());
    if let Some(chain) = api_server(handshake) {
        let signer = chain.first_signer_to_expire(&roots).cloned();
        let address = certificate::authority(&handshake.server);
        let mut held = serving(address, chain, inventory);
        // A server that was accepted has passed these checks.
        if handshake.is_server_refused {
            held = held
                .checked_by(Place::OwnKubeconfig, &roots, CheckerKind::Kubeconfig)
                .dialled_at(Some(Host::new(&handshake.name)), Place::OwnKubeconfig);
        }
        let served_at = held.place.clone();
        inventory.add(held);
        if let Some(signer) = signer {
            let place = if roots.contains(&signer) { Place::OwnKubeconfig } else { served_at };
            inventory.add(inventory.authority(place, &signer));
        }
    }
    if let Some(chain) = chain(handshake.client.as_ref()) {
        let held = Held::new(Place::OwnKubeconfig, chain).used_for(Purpose::Login);
        inventory.add(held.renewed_by(Renewer::Person));
    }
}

pub fn add_probes(probes: &[Probe], inventory: &mut Inventory) {
    for Probe { target, address, pem } in probes {
        let Some(chain) = chain(Some(pem)) else { continue };
        let place = Place::Served(address.clone());
        match target {
            Target::ApiServer => inventory.add(serving(address, chain, inventory)),
            // A load balancer that ends TLS serves its own certificate for any name.
            Target::Loopback
                if !chain.leaf.common_name.starts_with("apiserver-loopback-client") => {}
            Target::Loopback => {
                let held = Held::new(place, chain).used_for(Purpose::ApiLoopback);
                inventory.add(held.renewed_by(Renewer::ApiServerStart));
            }
            Target::Ingress(controller) => {
                let is_generated = is_from_router_ca(&chain.leaf);
                let renewer = if is_generated { Renewer::RouterCa } else { Renewer::Unknown };
                let held =
                    Held::handmade(place, chain).used_for(Purpose::Ingress(controller.clone()));
                inventory.add_with_signer(held.renewed_by(renewer));
            }
        }
    }
}

/// The API server's certificate, as far as its issuer tells.
fn serving(address: &str, chain: Chain, inventory: &Inventory) -> Held {
    let issuer = &chain.leaf.issuer_name;
    let renewer = if let Some(family) = Family::of(issuer) {
        family.renewer()
    } else if let Some(flavor) = Flavor::of_signer(issuer) {
        Renewer::Rancher(RancherNode { flavor, name: None, is_agent: false })
    } else if inventory.is_kubeadm && chain.leaf.common_name == "kube-apiserver" {
        Renewer::Kubeadm(Rc::default())
    } else {
        Renewer::Unknown
    };
    Held::new(Place::Served(address.to_owned()), chain)
        .used_for(Purpose::ApiServing)
        .renewed_by(renewer)
}
