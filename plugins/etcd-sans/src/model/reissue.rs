//! Which Secrets `reissue` deletes, or why it deletes none. The report's advice comes from here too.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use triage_client::Missing;
use triage_health::certificate::{Certificate, Host};

use super::certificate::secret_name;
use super::goal::{Flaw, Goal, NewSecret, Renewal};
use super::guards::{self, Hazard};
use super::links::SERVICES;
use super::rollout::{self, Delivery};
use super::{Etcd, Layout, Member, MemberCertificate, Role};
use crate::evidence::objects::{Secret, nodes_behind};

/// The reissue that the user asked for.
pub struct Request {
    /// A node, or its member's name.
    pub node: String,
    pub renew: bool,
    pub allows_quorum_loss: bool,
}

pub enum Reissue<'a> {
    NotNeeded {
        is_due_for_renewal: bool,
        is_rolling_out: bool,
    },
    /// An earlier run deleted the Secrets, and the operator has not created them yet.
    Pending(Goal),
    Delete {
        secrets: Vec<(&'a Secret, Defect)>,
        goal: Goal,
        /// What `--allow-quorum-loss` let through.
        accepted: Option<Hazard<'a>>,
    },
}

/// Why a Secret is to be deleted.
#[derive(Debug, Clone, PartialEq)]
pub enum Defect {
    Unreadable,
    Lacks(Host),
    DueForRenewal(Flaw),
    /// It is correct, but 4.4 and 4.5 issue a node's three certificates only together.
    PartOfSet,
}

/// A `String` is the gap of an `Answer`.
#[derive(Debug)]
pub enum NoReissue<'a> {
    SecretsUnknown(String),
    NotOpenShift,
    NoMemberList(&'a Missing),
    NoSuchMember(String),
    /// `None` if the Nodes were read, and none has an InternalIP for this member.
    AddressesUnknown(&'a Member<'a>, Option<String>),
    /// The new certificate would lack this host too.
    WouldLack(&'a Member<'a>, Role, &'a Host),
    /// The signer can issue none that is better.
    WouldHave(Role, Flaw),
    /// The rollout cannot end. These Secrets are at fault.
    Stuck(&'a Member<'a>, Vec<String>),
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
        for service in SERVICES {
            names.extend([service.to_owned(), format!("{service}.cluster.local")]);
        }
    }
    Certificate::forecast(names, ips)
}

/// `has_begun`: this run has deleted a Secret, so a rollout that is under way is its own.
pub fn decide<'a>(
    request: &Request,
    etcd: &'a Etcd,
    has_begun: bool,
) -> Result<(&'a Member<'a>, Reissue<'a>), NoReissue<'a>> {
    let (evidence, at) = (etcd.evidence, find(etcd, &request.node)?);
    let member = &etcd.members[at];
    if member.node_ips.is_empty() {
        return Err(NoReissue::AddressesUnknown(member, evidence.nodes.gap()));
    }
    let node = member.node_or_name();
    let secret = |role| evidence.secret(&secret_name(role, node));
    let (mut defects, mut sound, mut absent) = (Vec::new(), Vec::new(), Vec::new());
    for role in Role::ALL {
        if secret(role).is_some() {
            match defect(etcd, member, role, request.renew) {
                Some(defect) => defects.push((role, defect)),
                None => sound.push(role),
            }
        } else if is_issued(etcd, role) {
            absent.push(role);
        }
    }
    let is_stuck = rollout::delivery(etcd, member) == Delivery::Stuck;
    if defects.is_empty() && absent.is_empty() && !is_stuck {
        return Ok((member, not_needed(etcd, member)));
    }
    refuse_if_useless(member, &defects)?;
    refuse_if_signer_is_flawed(etcd, member, &defects)?;
    if matches!(evidence.version.first().and_then(|version| version.minor()), Some(4 | 5)) {
        defects.extend(sound.into_iter().map(|role| (role, Defect::PartOfSet)));
    }

    let operator = guards::operator_runs(evidence)?;
    guards::signer_works(evidence, operator)?;
    if is_stuck && !has_begun {
        return Err(NoReissue::Stuck(member, defective_secrets(etcd, member, true)));
    }
    let new_secret = |role| NewSecret {
        name: secret_name(role, node),
        old_uid: secret(role).and_then(|secret| secret.metadata.uid.clone()),
        renewal: request.renew.then(|| renewal(etcd, member, role)),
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
    let accepted = match guards::quorum_holds(etcd, at, forecast(Role::Peer, &member.node_ips)) {
        Err(hazard) if !request.allows_quorum_loss => return Err(hazard.into()),
        outcome => outcome.err(),
    };
    let secrets = defects.into_iter().filter_map(|(role, defect)| Some((secret(role)?, defect)));
    Ok((member, Reissue::Delete { secrets: secrets.collect(), goal, accepted }))
}

/// A role that no node has a Secret for is not one that this operator is about to make.
fn is_issued(etcd: &Etcd, role: Role) -> bool {
    role == Role::Peer || etcd.members.iter().any(|member| member.in_secret(role).is_some())
}

fn refuse_if_signer_is_flawed<'a>(
    etcd: &Etcd,
    member: &Member,
    defects: &[(Role, Defect)],
) -> Result<(), NoReissue<'a>> {
    for (role, defect) in defects {
        if let Defect::DueForRenewal(flaw) = *defect
            && is_signers_flaw(etcd, member, *role, flaw)
        {
            return Err(NoReissue::WouldHave(*role, flaw));
        }
    }
    Ok(())
}

/// The names of the member's Secrets that exist and are faulty.
pub fn defective_secrets(etcd: &Etcd, member: &Member, renew: bool) -> Vec<String> {
    let roles = Role::ALL.into_iter().filter(|&role| defect(etcd, member, role, renew).is_some());
    let names = roles.map(|role| secret_name(role, member.node_or_name()));
    names.filter(|name| etcd.evidence.secret(name).is_some()).collect()
}

fn find<'a>(etcd: &'a Etcd, name: &str) -> Result<usize, NoReissue<'a>> {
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
    etcd.members.iter().position(is_meant).ok_or_else(|| NoReissue::NoSuchMember(name.to_owned()))
}

fn defect(etcd: &Etcd, member: &Member, role: Role, renew: bool) -> Option<Defect> {
    let Some(cert) = member.in_secret(role) else { return Some(Defect::Unreadable) };
    let dialled = member.tls_urls(role).map(|url| url.host.clone());
    let mut wanted = dialled.chain(member.node_ips.iter().copied().map(Host::Ip));
    match wanted.find(|host| !cert.chain.leaf.covers(host)) {
        Some(host) => Some(Defect::Lacks(host)),
        None if renew => flaw(etcd, member, cert).map(Defect::DueForRenewal),
        None => None,
    }
}

fn renewal(etcd: &Etcd, member: &Member, role: Role) -> Renewal {
    Renewal { role, roots: member.roots.of(role).to_vec(), as_of: etcd.as_of }
}

fn flaw(etcd: &Etcd, member: &Member, cert: &MemberCertificate) -> Option<Flaw> {
    renewal(etcd, member, cert.role).flaw(&cert.chain)
}

/// A certificate ends no later than its signer. And if every node's is untrusted, the signer is.
fn is_signers_flaw(etcd: &Etcd, member: &Member, role: Role, own: Flaw) -> bool {
    let signers = match member.roots.of(role) {
        [] => member.in_secret(role).map_or(&[][..], |cert| &cert.chain.rest),
        roots => roots,
    };
    let shares_it = |other: &Member| {
        other.in_secret(role).is_some_and(|cert| flaw(etcd, other, cert) == Some(own))
    };
    match own {
        Flaw::Expiring => {
            !signers.is_empty() && signers.iter().all(|signer| etcd.as_of.is_soon(signer.not_after))
        }
        Flaw::Untrusted => etcd.members.len() > 1 && etcd.members.iter().all(shares_it),
        Flaw::Usage => false,
    }
}

fn not_needed<'a>(etcd: &Etcd, member: &Member) -> Reissue<'a> {
    let mut stored = Role::ALL.into_iter().filter_map(|role| member.in_secret(role));
    let operator = etcd.evidence.operator.first();
    Reissue::NotNeeded {
        is_due_for_renewal: stored.any(|cert| flaw(etcd, member, cert).is_some()),
        is_rolling_out: operator.is_some_and(|operator| !nodes_behind(operator).is_empty()),
    }
}

fn refuse_if_useless<'a>(
    member: &'a Member,
    defects: &[(Role, Defect)],
) -> Result<(), NoReissue<'a>> {
    let has_node_ips =
        |leaf: &Certificate| member.node_ips.iter().all(|ip| leaf.ip_addresses.contains(ip));
    for role in Role::ALL {
        let stored = member.in_secret(role).map(|cert| &cert.chain.leaf);
        let is_defective = defects.iter().any(|(defective, _)| *defective == role);
        let is_judged = match role {
            // The peer certificate matters most, so it is checked even if its Secret is gone.
            Role::Peer => is_defective || stored.is_none(),
            // If the node has a new address, the member advertises it to clients once it restarts.
            _ => is_defective && stored.is_some_and(has_node_ips),
        };
        let new = forecast(role, &member.node_ips);
        if is_judged && let Some(url) = member.tls_urls(role).find(|url| !new.covers(&url.host)) {
            return Err(NoReissue::WouldLack(member, role, &url.host));
        }
    }
    Ok(())
}
