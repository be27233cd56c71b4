//! The certificates in OpenShift's Secrets, and those that `--probe` saw.

use triage_client::Missing;
use triage_health::certificate::{self, Chain};

use super::certificate::{
    Client, ClientCertificate, Location, MemberCertificate, Role, role_and_node,
};
use crate::evidence::Evidence;
use crate::evidence::objects::Secret;

fn chain(pem: &str, origin: &str, damaged: &mut Vec<Missing>) -> Option<Chain> {
    let record = |cause| damaged.push(Missing::Unreadable(format!("{origin}: {cause}")));
    Chain::new(certificate::parse(pem).map_err(record).ok()?)
}

/// The certificates in OpenShift's Secrets.
pub(super) fn stored(evidence: &Evidence, damaged: &mut Vec<Missing>) -> Vec<MemberCertificate> {
    let mut found = Vec::new();
    let mut add = |secret: &Secret, key: &str, (role, node): (Role, &str), location| {
        let origin = format!("secret/{}", secret.metadata.name);
        if let Some(chain) = secret.pem(key).and_then(|pem| chain(&pem, &origin, damaged)) {
            found.push(MemberCertificate {
                node: Some(node.to_owned()),
                ..MemberCertificate::new(role, location, origin, chain)
            });
        }
    };
    for secret in evidence.secrets.known() {
        let name = &secret.metadata.name;
        if let Some(owner) = role_and_node(name) {
            add(secret, "tls.crt", owner, Location::Secret);
            continue;
        }
        let revision = name.rsplit('-').next().and_then(|end| end.parse::<u32>().ok());
        for key in secret.keys() {
            let Some(owner) = key.strip_suffix(".crt").and_then(role_and_node) else { continue };
            match (revision, running_revision(evidence, owner.1)) {
                (None, _) => add(secret, key, owner, Location::Aggregate),
                (_, None) => add(secret, key, owner, Location::AnyRevision),
                (own, running) if own == running => add(secret, key, owner, Location::Revision),
                _ => {}
            }
        }
    }
    found
}

fn running_revision(evidence: &Evidence, node: &str) -> Option<u32> {
    let pod = evidence.pods().into_iter().find(|pod| pod.node() == node);
    pod.and_then(|pod| pod.revision()).or_else(|| {
        let statuses = &evidence.operator.first()?.status.node_statuses;
        statuses.iter().find(|status| status.node_name == node)?.current
    })
}

/// What `--probe` saw. The member that has the URL decides its role.
pub(super) fn served(evidence: &Evidence, damaged: &mut Vec<Missing>) -> Vec<MemberCertificate> {
    let probes = evidence.probes.known().iter().filter_map(|probe| {
        let url = &probe.origin.name;
        let chain = chain(&probe.content.pem, url, damaged)?;
        Some(MemberCertificate::new(Role::Peer, Location::Served, url.clone(), chain))
    });
    probes.collect()
}

pub(super) fn of_clients(
    evidence: &Evidence,
    damaged: &mut Vec<Missing>,
) -> Vec<ClientCertificate> {
    let read = |name| {
        let origin = format!("secret/{name}");
        let chain = chain(&evidence.secret(name)?.pem("tls.crt")?, &origin, damaged)?;
        Some(ClientCertificate { client: Client::Other, origin, chain })
    };
    Secret::CLIENTS.into_iter().filter_map(read).collect()
}
