//! Three checks make the findings. The others only say what could not be seen.

mod chains;
mod dates;
mod finding;
pub mod gaps;
mod kubeadm_steps;
mod links;
mod stale;
mod steps;
pub mod words;

use triage_health::Code;
use triage_plugin::{Check, Checks, Gap, Needed};

use crate::catalogue::{
    CERT_EXPIRED, CERT_EXPIRING, CERT_NOT_YET_VALID, CHAIN_INCOMPLETE, CHAIN_OUT_OF_ORDER,
    KUBECONFIG_OUTDATED, NAME_MISSING, OLD_CERT_IN_USE, OTHER_CERTS_EXPIRE, ROTATION_OVERDUE,
    SIGNER_NOT_TRUSTED,
};
use crate::model::Certificates;
use crate::needs::*;

pub static CHECKS: Checks<Certificates> =
    Checks(&[&DATES, &CHAINS, &RENEWED, &TLS_SECRETS, &CA_BUNDLES, &NODE_FILES]);

const DATE_CODES: &[&Code] = &[&CERT_EXPIRED, &CERT_EXPIRING, &ROTATION_OVERDUE];

static DATES: Check<Certificates> = Check {
    name: "dates",
    summary: "Each certificate is valid now, and is rotated on time or far from its end",
    codes: &[
        &CERT_NOT_YET_VALID,
        &CERT_EXPIRED,
        &ROTATION_OVERDUE,
        &CERT_EXPIRING,
        &OTHER_CERTS_EXPIRE,
    ],
    needs: &[Needed::When(
        &[
            &NAMED_FILES,
            &FILES,
            &NAMED_KUBECONFIGS,
            &KUBECONFIGS,
            &HANDSHAKE,
            &INSIGHTS,
            &POOLS,
            &EVENTS,
            &KUBEADM_CONFIG,
        ],
        |_, _| false,
    )],
    findings: dates::findings,
    ..Check::EMPTY
};

static CHAINS: Check<Certificates> = Check {
    name: "chains",
    summary: "Each certificate has the signer and the names that its clients check",
    codes: &[
        &SIGNER_NOT_TRUSTED,
        &KUBECONFIG_OUTDATED,
        &NAME_MISSING,
        &CHAIN_OUT_OF_ORDER,
        &CHAIN_INCOMPLETE,
    ],
    needs: &[
        Needed::When(
            &[&INFRASTRUCTURE, &API_SERVER, &INGRESS, &CONTROLLERS, &OPERATORS],
            |_, _| false,
        ),
        Needed::<Certificates>::Judged(&[&PROXY], gaps::of_proxy),
    ],
    findings: chains::findings,
    ..Check::EMPTY
};

static RENEWED: Check<Certificates> = Check {
    name: "served",
    summary: "No process still uses a certificate that was renewed",
    codes: &[&OLD_CERT_IN_USE],
    needs: &[
        Needed::When(&[&API_SERVERS, &PODS, &API_LOG], |_, _| false),
        Needed::<Certificates>::Judged(&[&PROBES], |_, context| {
            let extent = context.extent_of(&PROBES).into_iter().next();
            let has_some = extent.is_some_and(|own| own.missing().is_none());
            Vec::from_iter(Gap::first_in(extent, has_some))
        }),
    ],
    findings: stale::findings,
    ..Check::EMPTY
};

static TLS_SECRETS: Check<Certificates> = Check {
    name: "secrets",
    summary: "The TLS Secrets were read",
    blind_spots: Some(DATE_CODES),
    needs: &[Needed::<Certificates>::Judged(&[&SECRETS], gaps::of_secrets)],
    ..Check::EMPTY
};

static CA_BUNDLES: Check<Certificates> = Check {
    name: "bundles",
    summary: "The CA bundles of the platform, its webhooks and its APIServices were read",
    blind_spots: Some(&[&CERT_EXPIRED, &CERT_EXPIRING, &SIGNER_NOT_TRUSTED]),
    needs: &[
        Needed::<Certificates>::Judged(&[&MANAGED_BUNDLES, &USER_BUNDLES], gaps::of_config_maps),
        Needed::<Certificates>::Judged(&[&VALIDATING_BUNDLES, &API_SERVICES], gaps::of_callers),
        Needed::When(&[&AUTHENTICATION, &VALIDATING, &MUTATING, &MUTATING_BUNDLES], |_, _| false),
    ],
    ..Check::EMPTY
};

static NODE_FILES: Check<Certificates> = Check {
    name: "node-files",
    summary: "The certificate files of a kubeadm, k3s or RKE2 node were read",
    blind_spots: Some(DATE_CODES),
    needs: &[Needed::<Certificates>::Judged(&[], gaps::of_files)],
    ..Check::EMPTY
};
