//! The certificates with which other programs call etcd. Only their dates are checked.

use triage_client::Missing;

use super::certificates::chain;
use super::files::{self, only};
use super::{Location, Member};
use crate::evidence::Evidence;
use crate::evidence::objects::Secret;
use triage_health::certificate::Chain;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Client {
    ApiServer,
    HealthCheck,
    Other,
}

impl Client {
    /// By the name of its file. `None` for the client of another program.
    pub(super) fn of(title: &str, is_beside_etcd: bool) -> Option<Self> {
        match title {
            "apiserver-etcd-client" => Some(Self::ApiServer),
            "healthcheck-client" | "etcd-healthcheck-client" => Some(Self::HealthCheck),
            _ => (title.contains("client") && (is_beside_etcd || title.contains("etcd")))
                .then_some(Self::Other),
        }
    }
}

#[derive(Debug, Clone)]
pub struct ClientCertificate {
    pub client: Client,
    pub origin: String,
    pub chain: Chain,
}

pub(super) fn stored(evidence: &Evidence, damaged: &mut Vec<Missing>) -> Vec<ClientCertificate> {
    let read = |name| {
        let origin = format!("secret/{name}");
        let chain = chain(&evidence.secret(name)?.pem("tls.crt")?, &origin, damaged)?;
        Some(ClientCertificate { client: Client::Other, origin, chain })
    };
    Secret::CLIENTS.into_iter().filter_map(read).collect()
}

/// Gives each file to the member on whose node it is, and returns the other certificates.
pub(super) fn assign(
    found: Vec<ClientCertificate>,
    members: &mut [Member],
) -> Vec<ClientCertificate> {
    let mut unowned = Vec::new();
    for cert in found {
        let folder = files::folder(&cert.origin);
        let is_beside = |&at: &usize| {
            let own = members[at].certificates.iter().filter(|own| own.location == Location::File);
            own.map(|own| files::folder(&own.origin))
                .any(|own| own == folder || files::folder(own) == folder)
        };
        let owner = files::owner_by_path(&cert.origin, members)
            .or_else(|| only((0..members.len()).filter(is_beside)));
        match owner.filter(|_| !cert.origin.starts_with("secret/")) {
            Some(at) => members[at].clients.push(cert),
            None => unowned.push(cert),
        }
    }
    unowned
}
