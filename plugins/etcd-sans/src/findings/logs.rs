//! Logged TLS errors, each tied to the member whose certificate was refused.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use triage::{Finding, Origin, text};

use super::Case;
use crate::catalogue;
use crate::member_list::MemberId;
use crate::model::{Member, Role, owner_by_path};
use crate::tls_log::{Repeats, Side, TlsError};
use crate::url::Host;

/// Kinds of error that one finding quotes.
const KINDS_SHOWN: usize = 4;

/// One kind of error in one log.
pub struct Logged<'a> {
    pub culprit: Option<usize>,
    error: &'a TlsError,
    pub repeats: Repeats,
}

pub fn attribute<'a>(case: &Case<'a>) -> Vec<Logged<'a>> {
    let members = case.members();
    let mut logged = Vec::new();
    for log in case.evidence.logs.known() {
        // Only some lines name their writer.
        let signed = log.content.0.keys().find_map(|error| by_id(members, error.logger?));
        let writer = by_origin(members, &log.origin).or(signed);
        for (error, &repeats) in &log.content.0 {
            let writer = error.logger.and_then(|id| by_id(members, id)).or(writer);
            let culprit = match &error.side {
                Side::Dialled(_) if error.is_own_fault() => writer,
                Side::Dialled(id) => by_id(members, *id),
                Side::Listened { source, dns_names, ip_addresses } => {
                    let dialler = by_address(members, *source);
                    // Older logs do not say which port was dialled, and only the peer port checks
                    // the source. Any other error from no member's address is a client's.
                    if dialler.is_none() && !error.is_about_source() {
                        continue;
                    }
                    match error.is_own_fault() {
                        true => writer,
                        false => dialler.or_else(|| by_names(members, dns_names, ip_addresses)),
                    }
                }
            };
            logged.push(Logged { culprit, error, repeats });
        }
    }
    logged
}

fn only(members: &[Member], test: impl Fn(&Member) -> bool) -> Option<usize> {
    let mut found = (0..members.len()).filter(|&at| test(&members[at]));
    found.next().filter(|_| found.next().is_none())
}

fn by_id(members: &[Member], id: MemberId) -> Option<usize> {
    only(members, |member| member.id == Some(id))
}

fn by_address(members: &[Member], ip: IpAddr) -> Option<usize> {
    only(members, |member| member.addresses().contains(&ip))
}

fn by_origin(members: &[Member], origin: &Origin) -> Option<usize> {
    let Some(log) = &origin.pod else { return owner_by_path(&origin.name, members) };
    only(members, |member| {
        member.pod.is_some_and(|pod| pod.metadata.name == log.pod)
            || member
                .node
                .as_deref()
                .is_some_and(|node| log.pod.strip_prefix("etcd-") == Some(node))
    })
}

/// The member whose peer certificate has just these names, or else whose address is among them.
fn by_names(members: &[Member], dns_names: &[String], ips: &[IpAddr]) -> Option<usize> {
    let same = only(members, |member| {
        let leaf = member.in_use(Role::Peer).map(|held| &held.chain.leaf);
        leaf.is_some_and(|leaf| leaf.dns_names == dns_names && leaf.ip_addresses == ips)
    });
    same.or_else(|| only(members, |member| member.addresses().iter().any(|ip| ips.contains(ip))))
}

pub fn findings(case: &Case, logged: &[Logged]) -> Vec<Finding> {
    let mut by_object: BTreeMap<String, Vec<&Logged>> = BTreeMap::new();
    for entry in logged {
        let object = match (entry.culprit, &entry.error.side) {
            (Some(at), _) => case.members()[at].object(),
            (None, Side::Dialled(id)) if !entry.error.is_own_fault() => format!("member/{id}"),
            (None, _) => "logs".to_owned(),
        };
        by_object.entry(object).or_default().push(entry);
    }
    by_object.into_iter().map(|(object, entries)| finding(case, object, &entries)).collect()
}

fn finding(case: &Case, object: String, entries: &[&Logged]) -> Finding {
    let member = entries.iter().find_map(|entry| entry.culprit).map(|at| &case.members()[at]);
    let (mut total, mut by_text) = (Repeats::default(), BTreeMap::<&str, Repeats>::new());
    for entry in entries {
        total.add(entry.repeats);
        by_text.entry(&entry.error.text).or_default().add(entry.repeats);
    }
    let mut kinds: Vec<_> = by_text.into_iter().collect();
    kinds.sort_by_key(|(_, repeats)| std::cmp::Reverse(repeats.count));
    let quotes = kinds.iter().take(KINDS_SHOWN).map(|(error, repeats)| {
        format!("{}: {}", text::count(repeats.count, "time"), text::shorten(error, 300))
    });

    let whose = match member {
        Some(Member { id: Some(id), .. }) => format!("the certificate of this member ({id})"),
        Some(_) => "the certificate of this member".to_owned(),
        None => "a certificate that could be tied to no listed member".to_owned(),
    };
    let last = total.last.map(|at| format!(", last at {}", text::time(at))).unwrap_or_default();
    let message =
        format!("etcd logged {} about {whose}{last}.", text::count(total.count, "TLS error"));
    let finding =
        Finding::new(&catalogue::PEER_TLS_ERROR_LOGGED, object, message).evidence(quotes).evidence(
            member.and_then(|member| entries.iter().find_map(|it| other_names(member, it.error))),
        );

    let strangers: BTreeSet<String> = (entries.iter())
        .filter_map(|entry| match entry.error.side {
            Side::Listened { source, .. } => Some(source),
            Side::Dialled(_) => None,
        })
        .filter(|source| !case.members().iter().any(|member| member.addresses().contains(source)))
        .map(|source| source.to_string())
        .collect();
    if !strangers.is_empty() && !case.members().is_empty() {
        let strangers = text::some_of(&Vec::from_iter(strangers), 4);
        return finding
            .evidence([format!(
                "The connections came from {strangers}, which is no member's address"
            )])
            .next(
                "Look for routing or NAT that changes the source address between the \
                   members. A new certificate with the same names does not help.",
            );
    }
    match member.is_some_and(|member| member.peer_covered() == Some(false)) {
        true => finding,
        false => finding.next(case.commands.plugin(["--probe"])),
    }
}

/// Says so if the error quotes other names than the known certificate has.
fn other_names(member: &Member, error: &TlsError) -> Option<String> {
    let (quoted, host) = error.quoted_names()?;
    let held = member.in_use(Role::Peer)?;
    let leaf = &held.chain.leaf;
    let stored: Vec<String> = match Host::new(host) {
        Host::Ip(_) => leaf.ip_addresses.iter().map(IpAddr::to_string).collect(),
        Host::Name(_) => leaf.dns_names.clone(),
    };
    (stored != quoted).then(|| {
        let stored = if stored.is_empty() {
            "none of that kind".to_owned()
        } else {
            text::some_of(&stored, 8)
        };
        format!("Another certificate was served then: {} has {stored}", held.origin)
    })
}
