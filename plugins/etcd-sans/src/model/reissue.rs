//! Which Secrets `reissue` deletes, or why it deletes none.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use triage::Missing;

use super::certificates::secret_name;
use super::goal::{Goal, NewSecret};
use super::guards::{self, Hazard};
use super::{Etcd, Layout, Member, MemberCertificate, Role};
use crate::evidence::certificate::{Certificate, Trust};
use crate::evidence::objects::{Secret, nodes_behind};
use crate::evidence::url::Host;

/// The reissue that the user asked for.
pub struct Request {
    /// A node, or its member's name.
    pub node: String,
    pub renew: bool,
}

pub enum Reissue<'a> {
    NotNeeded {
        is_due_for_renewal: bool,
        is_rolling_out: bool,
    },
    /// An earlier run deleted the Secrets, and the operator has not created them yet.
    Pending(Goal),
    Delete(Vec<(&'a Secret, Defect)>, Goal),
}

/// Why a Secret is to be deleted.
#[derive(Debug, Clone, PartialEq)]
pub enum Defect {
    Unreadable,
    Lacks(Host),
    DueForRenewal,
    /// It is correct, but 4.4 and 4.5 issue a node's three certificates only together.
    PartOfSet,
}

/// A `String` is the gap of an `Answer`.
#[derive(Debug)]
pub enum NoReissue<'a> {
    SecretsUnknown(String),
    NotOpenShift,
    NoMemberList(&'a Missing),
    NoSuchMember(&'a str),
    /// `None` if the Nodes were read, and none has an InternalIP for this member.
    AddressesUnknown(&'a Member<'a>, Option<String>),
    /// The new certificate would lack this host too.
    WouldLack(&'a Member<'a>, Role, &'a Host),
    Unsafe(Hazard<'a>),
}

impl<'a> From<Hazard<'a>> for NoReissue<'a> {
    fn from(hazard: Hazard<'a>) -> Self {
        Self::Unsafe(hazard)
    }
}

/// The names that every release's operator is sure to issue. They cannot be configured.
pub fn forecast(role: Role, node_ips: &[IpAddr]) -> Certificate {
    let mut ips = node_ips.to_vec();
    let mut names = vec!["localhost".to_owned()];
    if role != Role::Peer {
        ips.extend([IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()]);
        for service in ["etcd.kube-system.svc", "etcd.openshift-etcd.svc"] {
            names.extend([service.to_owned(), format!("{service}.cluster.local")]);
        }
    }
    Certificate::forecast(names, ips)
}

/// `has_begun`: this run has deleted a Secret, so a rollout that is under way is its own.
pub fn decide<'a>(
    request: &'a Request,
    etcd: &'a Etcd,
    has_begun: bool,
) -> Result<(&'a Member<'a>, Reissue<'a>), NoReissue<'a>> {
    let (evidence, at) = (etcd.evidence, find(etcd, &request.node)?);
    let member = &etcd.members[at];
    let Some(node) = member.node.as_deref().filter(|_| !member.node_ips.is_empty()) else {
        return Err(NoReissue::AddressesUnknown(member, evidence.nodes.gap()));
    };
    let secret = |role| evidence.secret(&secret_name(role, node));
    let (present, mut absent): (Vec<Role>, Vec<Role>) =
        Role::ALL.into_iter().partition(|&role| secret(role).is_some());
    // A role that no node has a Secret for is not one that this operator is about to make.
    absent.retain(|&role| {
        role == Role::Peer || etcd.members.iter().any(|other| other.in_secret(role).is_some())
    });
    let mut defects: Vec<(Role, Defect)> = (present.iter())
        .filter_map(|&role| Some((role, defect(etcd, member, role, request.renew)?)))
        .collect();
    if defects.is_empty() && absent.is_empty() {
        return Ok((member, not_needed(etcd, member)));
    }
    let defective: Vec<Role> = defects.iter().map(|(role, _)| *role).collect();
    refuse_if_useless(member, &defective)?;
    if matches!(evidence.version.first().and_then(|version| version.minor()), Some(4 | 5)) {
        let sound = present.into_iter().filter(|role| !defective.contains(role));
        defects.extend(sound.map(|role| (role, Defect::PartOfSet)));
    }

    let operator = guards::operator_runs(evidence)?;
    let new_secret = |role| NewSecret {
        name: secret_name(role, node),
        old_uid: secret(role).and_then(|secret| secret.metadata.uid.clone()),
    };
    let goal = Goal {
        node: node.to_owned(),
        addresses: member.node_ips.clone(),
        secrets: defects.iter().map(|(role, _)| *role).chain(absent).map(new_secret).collect(),
        past: operator.status.latest,
    };
    if defects.is_empty() {
        return Ok((member, Reissue::Pending(goal)));
    }
    guards::no_update(evidence)?;
    if !has_begun {
        guards::no_rollout(operator)?;
    }
    guards::quorum_holds(etcd, at, forecast(Role::Peer, &member.node_ips))?;
    let secrets = defects.into_iter().filter_map(|(role, defect)| Some((secret(role)?, defect)));
    Ok((member, Reissue::Delete(secrets.collect(), goal)))
}

fn find<'a>(etcd: &'a Etcd, name: &'a str) -> Result<usize, NoReissue<'a>> {
    if let Some(gap) = etcd.evidence.secrets.gap() {
        return Err(NoReissue::SecretsUnknown(gap));
    }
    if etcd.layout != Layout::OpenShift {
        return Err(NoReissue::NotOpenShift);
    }
    if let Some(missing) = &etcd.membership.missing_list {
        return Err(NoReissue::NoMemberList(missing));
    }
    let is_meant = |member: &Member| member.node.as_deref() == Some(name) || member.name == name;
    etcd.members.iter().position(is_meant).ok_or(NoReissue::NoSuchMember(name))
}

fn defect(etcd: &Etcd, member: &Member, role: Role, renew: bool) -> Option<Defect> {
    let Some(cert) = member.in_secret(role) else { return Some(Defect::Unreadable) };
    let dialled = member.tls_urls(role).map(|url| url.host.clone());
    let mut wanted = dialled.chain(member.node_ips.iter().copied().map(Host::Ip));
    match wanted.find(|host| !cert.chain.leaf.covers(host)) {
        Some(host) => Some(Defect::Lacks(host)),
        None => (renew && is_due_for_renewal(etcd, member, cert)).then_some(Defect::DueForRenewal),
    }
}

/// Whether a new certificate from the same signer would be better, with the same names.
fn is_due_for_renewal(etcd: &Etcd, member: &Member, cert: &MemberCertificate) -> bool {
    let leaf = &cert.chain.leaf;
    etcd.as_of.is_soon(leaf.not_after)
        || member.trust(cert) == Trust::Refused
        || !leaf.may_serve
        || (cert.role == Role::Peer && !leaf.may_dial)
}

fn not_needed<'a>(etcd: &Etcd, member: &Member) -> Reissue<'a> {
    let mut stored = Role::ALL.into_iter().filter_map(|role| member.in_secret(role));
    let operator = etcd.evidence.operator.first();
    Reissue::NotNeeded {
        is_due_for_renewal: stored.any(|cert| is_due_for_renewal(etcd, member, cert)),
        is_rolling_out: operator.is_some_and(|operator| !nodes_behind(operator).is_empty()),
    }
}

fn refuse_if_useless<'a>(member: &'a Member, defective: &[Role]) -> Result<(), NoReissue<'a>> {
    for role in Role::ALL {
        let stored = member.in_secret(role).map(|cert| &cert.chain.leaf);
        let is_judged = match role {
            // The peer certificate matters most, so it is checked even if its Secret is gone.
            Role::Peer => defective.contains(&role) || stored.is_none(),
            // If the node has a new address, the member advertises it to clients once it restarts.
            _ => {
                let is_current = |leaf: &Certificate| {
                    member.node_ips.iter().all(|ip| leaf.ip_addresses.contains(ip))
                };
                defective.contains(&role) && stored.is_some_and(is_current)
            }
        };
        let new = forecast(role, &member.node_ips);
        if let Some(url) = member.tls_urls(role).find(|url| is_judged && !new.covers(&url.host)) {
            return Err(NoReissue::WouldLack(member, role, &url.host));
        }
    }
    Ok(())
}
