//! All the certificates, each once.

use std::collections::HashMap;

use jiff::Timestamp;
use triage_health::certificate::Certificate;

use super::held::{Held, Place, Purpose};
use super::renewer::{
    CONTROLLER_OPERATOR, DAY, Family, Flavor, LIFECYCLE_OPERATOR, Renewer, SERVICE_CA_OPERATOR,
    is_of_lifecycle_manager,
};

#[derive(Default)]
pub struct Inventory {
    pub all: Vec<Held>,
    by_fingerprint: HashMap<String, usize>,
    /// What the platform uses, and the evidence does not hold.
    pub lacking: Vec<Place>,
    /// The cluster is likely kubeadm's. Its CAs have no name of their own.
    pub is_kubeadm: bool,
}

impl Inventory {
    /// A copy of a known certificate adds its place and its users. The first that is judged says
    /// what it is for, and the first that knows says who renews it.
    pub fn add(&mut self, new: Held) {
        let known = new.fingerprint.as_ref().and_then(|own| self.by_fingerprint.get(own));
        let Some(&at) = known else {
            self.by_fingerprint.extend(new.fingerprint.clone().map(|own| (own, self.all.len())));
            return self.all.push(new);
        };
        let known = &mut self.all[at];
        if new.is_judged && (!known.is_judged || known.purpose == Purpose::Unknown) {
            (known.purpose, known.is_signer, known.is_judged) = (new.purpose, new.is_signer, true);
        }
        if known.renewer == Renewer::Unknown {
            (known.renewer, known.due) = (new.renewer, known.due.or(new.due));
        }
        if known.places().all(|place| *place != new.place) {
            known.also_at.push(new.place);
        }
        known.flaw = known.flaw.or(new.flaw);
        known.checkers.extend(new.checkers);
        known.dialled.extend(new.dialled);
        for caller in new.callers {
            if !known.callers.contains(&caller) {
                known.callers.push(caller);
            }
        }
    }

    /// Also adds the CA that it depends on, if that expires first. Minutes do not count: a leaf is
    /// often made just after its CA, and for as long.
    pub fn add_with_signer(&mut self, held: Held) {
        let roots = held.checkers.first().map_or(&[][..], |checker| &checker.roots);
        let signer = held.chain.as_ref().and_then(|chain| chain.first_signer_to_expire(roots));
        let signer = signer.filter(|signer| held.not_after.duration_since(signer.not_after) > DAY);
        let signer = signer.map(|signer| {
            let is_offered = held.chain.iter().any(|chain| chain.rest.contains(signer));
            let place = if is_offered { &held.place } else { &held.checkers[0].place };
            let renewer = match &held.renewer {
                Renewer::RouterCa | Renewer::Unknown => held.renewer.clone(),
                _ => Renewer::Person,
            };
            let own = Held::alone(place.clone(), signer).used_for(held.purpose.clone());
            Held { is_signer: true, ..own.renewed_by(renewer).judged_if(held.is_judged) }
        });
        self.add(held);
        signer.into_iter().for_each(|signer| self.add(signer));
    }

    /// Adds the CAs that the control plane needs of a bundle. An old one stays in a bundle until it
    /// expires, and then does no harm. So only the newest of each family counts.
    pub fn add_authorities(&mut self, place: &Place, bundle: &[Certificate]) {
        let mut needed = newest_of_each_family(bundle, |ca| (&ca.common_name, ca.not_after));
        if needed.is_empty() {
            needed.extend(last_to_expire(bundle));
        }
        for ca in needed {
            self.add(self.authority(place.clone(), ca));
        }
    }

    /// A CA of the control plane, as far as its name tells.
    pub fn authority(&self, place: Place, ca: &Certificate) -> Held {
        let name = &ca.common_name;
        let renewer = if let Some(family) = Family::of(name) {
            family.renewer()
        } else if let Some(flavor) = Flavor::of_signer(name) {
            Renewer::RancherCa(flavor)
        } else if is_of_lifecycle_manager(&ca.issuer_name) {
            Renewer::Operator(LIFECYCLE_OPERATOR)
        } else if self.is_kubeadm && matches!(&**name, "kubernetes" | "front-proxy-ca") {
            Renewer::KubeadmCa
        } else {
            Renewer::Unknown
        };
        Held::alone(place, ca).used_for(purpose_of_signer(name)).renewed_by(renewer)
    }

    /// Notes that the platform uses something that the evidence does not hold.
    pub fn lack(&mut self, place: Place) {
        if !self.lacking.contains(&place) {
            self.lacking.push(place);
        }
    }
}

/// By its common name.
pub fn purpose_of_signer(name: &str) -> Purpose {
    match Family::of(name).map(|family| family.operator) {
        Some(Some(CONTROLLER_OPERATOR)) => Purpose::NodeSigner,
        Some(Some(SERVICE_CA_OPERATOR)) => Purpose::ServiceCa,
        Some(None) if name.starts_with("admin-") => Purpose::AdminSigner,
        Some(None) => Purpose::NodeBootstrap,
        _ => Purpose::Authority,
    }
}

/// A bundle works until this one expires.
pub fn last_to_expire(bundle: &[Certificate]) -> Option<&Certificate> {
    bundle.iter().rev().max_by_key(|ca| ca.not_after)
}

/// `describe` gives a signer's common name and its expiry.
pub fn newest_of_each_family<T>(
    signers: &[T],
    describe: impl Fn(&T) -> (&str, Timestamp),
) -> Vec<&T> {
    let mut newest: Vec<(&Family, &T)> = Vec::new();
    for signer in signers {
        let (name, expiry) = describe(signer);
        let Some(family) = Family::of(name) else { continue };
        match newest.iter_mut().find(|(known, _)| *known == family) {
            Some((_, known)) if describe(known).1 < expiry => *known = signer,
            Some(_) => {}
            None => newest.push((family, signer)),
        }
    }
    newest.into_iter().map(|(_, signer)| signer).collect()
}
