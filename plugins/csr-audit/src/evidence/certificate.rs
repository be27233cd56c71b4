//! A kubelet's certificate, as a CSR holds it or a kubelet serves it.

use base64::prelude::{BASE64_STANDARD, Engine};
use triage_health::certificate::{Certificate, parse};

use super::identity::{NODE_PREFIX, NODES_GROUP};

/// From a CSR's `status.certificate`.
pub fn issued(base64: &str) -> Option<Certificate> {
    leaf(&String::from_utf8_lossy(&BASE64_STANDARD.decode(base64).ok()?))
}

/// Damage in the rest of its chain does not matter.
pub fn leaf(pem: &str) -> Option<Certificate> {
    parse(first_block(pem)).ok()?.pop()
}

pub fn first_block(pem: &str) -> &str {
    pem.split_inclusive("-----END CERTIFICATE-----").next().unwrap_or_default()
}

/// `None` for a certificate that a kubelet made itself, or that was put on its host.
pub fn node_of(certificate: &Certificate) -> Option<&str> {
    if !certificate.organizations.iter().any(|group| group == NODES_GROUP) {
        return None;
    }
    certificate.common_name.strip_prefix(NODE_PREFIX)
}
