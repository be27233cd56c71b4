//! The members' certificates: where each was found, and whose it is.

use schemars::JsonSchema;
use serde::Serialize;
use triage_client::Missing;

use super::dates::AsOf;
use super::{Member, files};
use crate::evidence::Evidence;
use crate::evidence::objects::Secret;
use triage_health::certificate::{self, Chain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Peer,
    Serving,
    Metrics,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Peer, Self::Serving, Self::Metrics];

    pub fn name(self) -> &'static str {
        match self {
            Self::Peer => "peer",
            Self::Serving => "serving",
            Self::Metrics => "metrics",
        }
    }

    fn secret_prefix(self) -> &'static str {
        match self {
            Self::Peer => "etcd-peer-",
            Self::Serving => "etcd-serving-",
            Self::Metrics => "etcd-serving-metrics-",
        }
    }
}

/// OpenShift's Secret for one certificate of a node.
pub fn secret_name(role: Role, node: &str) -> String {
    format!("{}{node}", role.secret_prefix())
}

/// The reverse of [`secret_name`]. The longest prefix is tried first.
pub(super) fn role_and_node(name: &str) -> Option<(Role, &str)> {
    Role::ALL
        .into_iter()
        .rev()
        .find_map(|role| Some((role, name.strip_prefix(role.secret_prefix())?)))
}

/// Where a certificate was found. The earlier, the surer it is to be the one in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Served,
    File,
    /// OpenShift's copy of all certificates for the revision that the node runs.
    Revision,
    Secret,
    /// OpenShift's copy of all certificates for the next revision.
    Aggregate,
    /// The copy for some revision, where the one that the node runs is unknown.
    AnyRevision,
}

#[derive(Debug, Clone)]
pub struct MemberCertificate {
    pub role: Role,
    pub location: Location,
    /// A URL, a path, or `secret/NAME`.
    pub origin: String,
    /// The node that OpenShift named it for.
    pub node: Option<String>,
    pub chain: Chain,
    /// It is taken to be this member's only because others share it, and no other was given.
    pub is_assumed: bool,
}

impl MemberCertificate {
    pub fn new(role: Role, location: Location, origin: String, chain: Chain) -> Self {
        Self { role, location, origin, node: None, chain, is_assumed: false }
    }
}

pub(super) fn chain(pem: &str, origin: &str, damaged: &mut Vec<Missing>) -> Option<Chain> {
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

/// Gives each member its certificates, and returns those that are nobody's.
pub(super) fn assign(
    found: Vec<MemberCertificate>,
    members: &mut [Member],
    as_of: AsOf,
) -> Vec<MemberCertificate> {
    let (mut unnamed, mut unowned) = (Vec::new(), Vec::new());
    for cert in found {
        if cert.location == Location::File && cert.node.is_none() {
            unnamed.push(cert);
            continue;
        }
        let mut is_owned = false;
        for member in members.iter_mut() {
            let role = match cert.location {
                Location::Served => [Role::Peer, Role::Serving]
                    .into_iter()
                    .find(|&role| member.tls_urls(role).any(|url| url.to_string() == cert.origin)),
                _ => Some(cert.role).filter(|_| member.node == cert.node),
            };
            is_owned |= role.is_some();
            member.certificates.extend(role.map(|role| MemberCertificate { role, ..cert.clone() }));
        }
        if !is_owned && matches!(cert.location, Location::File | Location::Secret) {
            unowned.push(cert);
        }
    }
    unowned.extend(files::assign(unnamed, members));
    for member in members {
        member.certificates.sort_by_key(|cert| (cert.role, cert.location));
        let is_stored = member.in_use(Role::Peer).is_some_and(|it| it.location >= Location::Secret);
        let is_faulty = |cert: &&MemberCertificate| {
            (cert.role, cert.location) == (Role::Peer, Location::AnyRevision)
                && member.in_use(Role::Peer).is_some_and(|it| it.chain.leaf != cert.chain.leaf)
                && (!member.uncovered(cert).is_empty()
                    || as_of.out_of_date(&cert.chain, &[]).is_some())
        };
        member.may_run = member.certificates.iter().rfind(is_faulty).filter(|_| is_stored).cloned();
        // OpenShift's copies are of interest only where they differ from the Secret.
        let secrets = Role::ALL.map(|role| member.in_secret(role).cloned());
        member.certificates.retain(|cert| match (&secrets[cert.role as usize], cert.location) {
            (Some(_), Location::Aggregate) | (_, Location::AnyRevision) => false,
            (Some(secret), Location::Revision) => secret.chain.leaf != cert.chain.leaf,
            _ => true,
        });
    }
    unowned
}
