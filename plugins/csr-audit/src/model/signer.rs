//! The rules of kube-controller-manager's two kubelet signers.

use super::platform::Platform;
use crate::catalogue::KubeletCert;
use crate::evidence::csr::Csr;
use crate::evidence::host::Host;
use crate::evidence::identity::{NODE_PREFIX, NODES_GROUP};
use crate::evidence::pkcs10::{Pkcs10, Signature};

/// OpenShift 4.12 has Kubernetes 1.25, which made `key encipherment` optional.
const OPTIONAL_ENCIPHERMENT_SINCE: u32 = 12;

/// Why the signer would refuse a CSR.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Violation<'a> {
    Undecodable(&'a str),
    WrongSignature,
    Organizations(&'a [String]),
    NoHost,
    HostInClient(Host),
    EmailOrUri(&'a str),
    Usages { given: &'a [String], cert: KubeletCert, needs_encipherment: bool },
    CommonName(&'a str),
}

/// Gives the decoded request, if the signer would sign it.
pub fn check(csr: &Csr, cert: KubeletCert, platform: Platform) -> Result<&Pkcs10, Violation<'_>> {
    let request = csr.request.as_ref().map_err(|why| Violation::Undecodable(why))?;
    if csr.signature == Signature::Wrong {
        return Err(Violation::WrongSignature);
    }
    if request.organizations != [NODES_GROUP] {
        return Err(Violation::Organizations(&request.organizations));
    }
    match (cert, request.hosts().next()) {
        (KubeletCert::Serving, None) => return Err(Violation::NoHost),
        (KubeletCert::Client, Some(host)) => return Err(Violation::HostInClient(host)),
        _ => {}
    }
    if let Some(name) = request.emails.iter().chain(&request.uris).next() {
        return Err(Violation::EmailOrUri(name));
    }
    let needs_encipherment = platform.is_before(OPTIONAL_ENCIPHERMENT_SINCE);
    if !has_usages_for(csr, cert, needs_encipherment) {
        return Err(Violation::Usages { given: &csr.usages, cert, needs_encipherment });
    }
    if !request.common_name.starts_with(NODE_PREFIX) {
        return Err(Violation::CommonName(&request.common_name));
    }
    Ok(request)
}

pub fn purpose(cert: KubeletCert) -> &'static str {
    match cert {
        KubeletCert::Client => "client auth",
        KubeletCert::Serving => "server auth",
    }
}

pub fn has_usages_for(csr: &Csr, cert: KubeletCert, needs_encipherment: bool) -> bool {
    let allowed = ["digital signature", purpose(cert), "key encipherment"];
    let needed = &allowed[..if needs_encipherment { 3 } else { 2 }];
    needed.iter().all(|usage| csr.has_usage(usage))
        && csr.usages.iter().all(|usage| allowed.contains(&usage.as_str()))
}
