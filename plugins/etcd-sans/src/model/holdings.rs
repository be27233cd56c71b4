//! The members' certificates: where each was found, and whose it is.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Member, files};
use crate::certificate::{self, Chain};
use crate::evidence::Evidence;
use crate::objects::Secret;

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
pub enum Place {
    Served,
    File,
    /// OpenShift's copy of all certificates for the revision that the node runs.
    Revision,
    Secret,
    /// OpenShift's copy of all certificates for the next revision.
    Aggregate,
}

#[derive(Debug, Clone)]
pub struct Held {
    pub role: Role,
    pub place: Place,
    /// A URL, a path, or `secret/NAME`.
    pub origin: String,
    /// The node that OpenShift named it for.
    pub node: Option<String>,
    pub chain: Chain,
    /// It is taken to be this member's only because others share it, and no other was given.
    pub is_assumed: bool,
}

impl Held {
    pub fn new(role: Role, place: Place, origin: String, chain: Chain) -> Self {
        Self { role, place, origin, node: None, chain, is_assumed: false }
    }

    /// `secret/etcd-peer-m0 holds DNS localhost; IP 10.0.0.1`.
    pub fn describe(&self) -> String {
        let verb = if self.place == Place::Served { "serves" } else { "holds" };
        format!("{} {verb} {}", self.origin, self.chain.leaf.names())
    }
}

fn chain(pem: &str, origin: &str, damage: &mut Vec<String>) -> Option<Chain> {
    let parsed = certificate::parse(pem).map_err(|cause| damage.push(format!("{origin}: {cause}")));
    Chain::new(parsed.ok()?)
}

/// The certificates in OpenShift's Secrets.
pub(super) fn stored(evidence: &Evidence, damage: &mut Vec<String>) -> Vec<Held> {
    let mut found = Vec::new();
    let mut add = |secret: &Secret, key: &str, (role, node): (Role, &str), place| {
        let origin = format!("secret/{}", secret.metadata.name);
        if let Some(chain) = secret.pem(key).and_then(|pem| chain(&pem, &origin, damage)) {
            found.push(Held {
                node: Some(node.to_owned()),
                ..Held::new(role, place, origin, chain)
            });
        }
    };
    for secret in evidence.secrets.known() {
        let name = &secret.metadata.name;
        if let Some(owner) = role_and_node(name) {
            add(secret, "tls.crt", owner, Place::Secret);
            continue;
        }
        let revision = name.rsplit('-').next().and_then(|end| end.parse::<u32>().ok());
        for key in secret.keys() {
            let Some(owner) = key.strip_suffix(".crt").and_then(role_and_node) else { continue };
            if revision.is_none() {
                add(secret, key, owner, Place::Aggregate);
            } else if revision == running_revision(evidence, owner.1) {
                add(secret, key, owner, Place::Revision);
            }
        }
    }
    found
}

fn running_revision(evidence: &Evidence, node: &str) -> Option<u32> {
    let pod = evidence.pods().into_iter().find(|pod| pod.node() == node);
    let labelled = pod.and_then(|pod| pod.metadata.label("revision")?.parse().ok());
    labelled.or_else(|| evidence.operator()?.revision_on(node))
}

/// What `--probe` saw. Its role is settled by the member that has the URL.
pub(super) fn served(evidence: &Evidence, damage: &mut Vec<String>) -> Vec<Held> {
    let probes = evidence.probes.known().iter().filter_map(|probe| {
        let url = &probe.origin.name;
        let chain = chain(&probe.content.pem, url, damage)?;
        Some(Held::new(Role::Peer, Place::Served, url.clone(), chain))
    });
    probes.collect()
}

/// Gives each member its certificates, and returns those that are nobody's.
pub(super) fn hand_out(found: Vec<Held>, members: &mut [Member]) -> Vec<Held> {
    let (mut unnamed, mut strays) = (Vec::new(), Vec::new());
    for held in found {
        if held.place == Place::File && held.node.is_none() {
            unnamed.push(held);
            continue;
        }
        let mut is_owned = false;
        for member in members.iter_mut() {
            let role = match held.place {
                Place::Served => [Role::Peer, Role::Serving]
                    .into_iter()
                    .find(|&role| member.tls_urls(role).any(|url| url.to_string() == held.origin)),
                _ => Some(held.role).filter(|_| member.node == held.node),
            };
            is_owned |= role.is_some();
            member.held.extend(role.map(|role| Held { role, ..held.clone() }));
        }
        if !is_owned && matches!(held.place, Place::File | Place::Secret) {
            strays.push(held);
        }
    }
    strays.extend(files::hand_out(unnamed, members));
    for member in members {
        member.held.sort_by_key(|held| (held.role, held.place));
        // OpenShift's copies are of interest only where they differ from the Secret.
        let secrets = Role::ALL.map(|role| member.in_secret(role).cloned());
        member.held.retain(|held| match (&secrets[held.role as usize], held.place) {
            (Some(_), Place::Aggregate) => false,
            (Some(secret), Place::Revision) => secret.chain.leaf != held.chain.leaf,
            _ => true,
        });
    }
    strays
}
