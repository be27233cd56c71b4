//! The rules of kube-controller-manager's two kubelet signers.

use super::platform::Platform;
use crate::evidence::csr::{Csr, NODE_PREFIX, NODES_GROUP, Round};
use crate::evidence::pkcs10::{Pkcs10, Signature};

/// OpenShift 4.12 has Kubernetes 1.25, which made `key encipherment` optional.
const OPTIONAL_ENCIPHERMENT_SINCE: u32 = 12;

/// The request, or why the signer would refuse it.
pub fn check(csr: &Csr, round: Round, platform: Platform) -> Result<&Pkcs10, String> {
    let request =
        csr.request.as_ref().map_err(|why| format!("the request cannot be decoded: {why}"))?;
    if csr.signature == Signature::Wrong {
        return Err(
            "the request is not signed by its own key: it was changed after it was made".to_owned()
        );
    }
    match broken_rule(csr, request, round, platform) {
        Some(rule) => Err(format!("the signer {rule}")),
        None => Ok(request),
    }
}

fn broken_rule(csr: &Csr, request: &Pkcs10, round: Round, platform: Platform) -> Option<String> {
    if request.organizations != [NODES_GROUP] {
        return Some(format!(
            "wants {NODES_GROUP} as the only organization, not {:?}",
            request.organizations
        ));
    }
    match (round, request.hosts().next()) {
        (Round::Serving, None) => return Some("wants a DNS name or an IP address".to_owned()),
        (Round::Client, Some(host)) => {
            return Some(format!("allows no name in a client certificate, such as {host}"));
        }
        _ => {}
    }
    if let Some(name) = request.emails.iter().chain(&request.uris).next() {
        return Some(format!("allows no email address or URI, such as {name}"));
    }
    let needs_encipherment = platform.is_before(OPTIONAL_ENCIPHERMENT_SINCE);
    if !has_usages_for(csr, round, needs_encipherment) {
        let encipherment =
            if needs_encipherment { "key encipherment" } else { "at most key encipherment" };
        let (purpose, usages) = (purpose(round), &csr.usages);
        return Some(format!(
            "wants the usages digital signature, {purpose} and {encipherment}, not {usages:?}"
        ));
    }
    let name = &request.common_name;
    (!name.starts_with(NODE_PREFIX))
        .then(|| format!("wants a common name that starts with {NODE_PREFIX}, not {name:?}"))
}

fn purpose(round: Round) -> &'static str {
    match round {
        Round::Client => "client auth",
        Round::Serving => "server auth",
    }
}

pub fn has_usages_for(csr: &Csr, round: Round, needs_encipherment: bool) -> bool {
    let allowed = ["digital signature", purpose(round), "key encipherment"];
    let needed = &allowed[..if needs_encipherment { 3 } else { 2 }];
    needed.iter().all(|usage| csr.has_usage(usage))
        && csr.usages.iter().all(|usage| allowed.contains(&usage.as_str()))
}
