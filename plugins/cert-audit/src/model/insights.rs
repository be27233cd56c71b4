//! An Insights archive has no certificates, but it has the dates of some.

use jiff::Timestamp;
use triage_health::certificate::Pool;

use super::held::{Held, Place, Purpose};
use super::inventory::{Inventory, newest_of_each_family, purpose_of_signer};
use super::openshift::DEFAULT_CONTROLLER;
use super::renewer::{Family, Renewer};
use crate::evidence::texts::InsightsCertificate;

pub fn add_ingress(all: &[InsightsCertificate], inventory: &mut Inventory) {
    let has_custom_default = all
        .iter()
        .flat_map(|own| &own.controllers)
        .any(|controller| controller.name == DEFAULT_CONTROLLER);
    for own in all {
        let place = Place::secret(&own.namespace, &own.name);
        if inventory.all.iter().any(|held| held.place == place) {
            continue;
        }
        let held =
            Held { not_before: Some(own.not_before), ..Held::dated(place, "", own.not_after) };
        let generated_for = own.name.strip_prefix("router-certs-");
        inventory.add(match (own.controllers.first(), generated_for) {
            (Some(controller), _) => {
                held.used_for(Purpose::Ingress(controller.name.clone())).supplied_from_outside()
            }
            (None, Some(controller)) => {
                let held = held.used_for(Purpose::Ingress(controller.to_owned()));
                held.renewed_by(Renewer::RouterCa).judged_if(!has_custom_default)
            }
            (None, None) => held.renewed_by(Renewer::RouterCa),
        });
    }
}

/// A pool lists the CAs that its kubelets trust.
pub fn add_signers(pool: &Pool, inventory: &mut Inventory) {
    let signers = Vec::from_iter(pool.signers());
    let place = Place::Object(format!("machineconfigpool/{}", pool.name()));
    for signer in newest_of_each_family(&signers, |own| (own.common_name, own.not_after)) {
        let Some(renewer) = Family::of(signer.common_name).map(Family::renewer) else { continue };
        // A rotated signer has the time of its birth in its name.
        let seconds = signer.common_name.rsplit_once('@').and_then(|(_, time)| time.parse().ok());
        let not_before = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
        let held =
            Held { not_before, ..Held::dated(place.clone(), signer.subject, signer.not_after) };
        inventory.add(held.used_for(purpose_of_signer(signer.common_name)).renewed_by(renewer));
    }
}
