//! The dates of OpenShift's signers. A node certificate is cut to its signer's end, and would
//! otherwise outlast it. So each node certificate ends when one of them does.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::Answer;
use triage_health::certificate;
use triage_health::object::ConfigMap;

use crate::evidence::expiry::ExpiryEvidence;

pub const LIMIT_SIGNER: &str = "kube-apiserver-to-kubelet-signer";

/// A certificate authority that signs node certificates.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Signer {
    pub not_after: Timestamp,
    pub name: String,
}

/// The first to end comes first.
pub fn of_nodes(evidence: &ExpiryEvidence) -> Vec<Signer> {
    // The installer's kubelet-signer signs the first certificates of the control plane itself.
    let signs_nodes =
        |name: &str| name.starts_with("kube-csr-signer_@") || name == "kubelet-signer";
    find(&evidence.signer_bundles, evidence, signs_nodes)
}

/// The documented limit of a graceful shutdown. A renewed signer stands beside the old one.
pub fn graceful_limit(evidence: &ExpiryEvidence) -> Option<Timestamp> {
    let bundle = std::slice::from_ref(&evidence.limit_bundle);
    find(bundle, evidence, |name| name.contains(LIMIT_SIGNER)).last().map(|signer| signer.not_after)
}

/// The pools only copy the bundles, and may lag behind.
fn find(
    bundles: &[Answer<ConfigMap>],
    evidence: &ExpiryEvidence,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Signer> {
    let mut found = BTreeSet::new();
    for map in bundles.iter().flat_map(Answer::known) {
        let Some(pem) = map.data.get("ca-bundle.crt") else { continue };
        for authority in certificate::parse(pem).unwrap_or_default() {
            if is_wanted(&authority.common_name) {
                found
                    .insert(Signer { name: authority.common_name, not_after: authority.not_after });
            }
        }
    }
    if found.is_empty() {
        for listed in evidence.pools.known().iter().flat_map(|pool| pool.signers()) {
            if is_wanted(listed.common_name) {
                found.insert(Signer {
                    name: listed.common_name.to_owned(),
                    not_after: listed.not_after,
                });
            }
        }
    }
    found.into_iter().collect()
}
