//! Findings about logged TLS errors.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use triage_health::{Commands, Finding, Next, Subject};
use triage_text as text;

use super::words::{self, object};
use crate::catalogue;
use crate::evidence::tls_log::{Repeats, Side, TlsError};
use crate::evidence::url::{Host, is_obfuscated};
use crate::model::logs::Logged;
use crate::model::{Etcd, Member, Role};

/// Kinds of error that one finding quotes.
const KINDS_SHOWN: usize = 4;

pub fn findings(etcd: &Etcd, logged: &[Logged], commands: &Commands) -> Vec<Finding> {
    let mut by_object: BTreeMap<String, Vec<&Logged>> = BTreeMap::new();
    for entry in logged {
        let object = match (entry.owner, &entry.error.side) {
            (Some(at), _) => object(&etcd.members[at]),
            (None, Side::Dialled(id)) if !entry.error.is_own_fault() => format!("member/{id}"),
            (None, _) => "logs".to_owned(),
        };
        by_object.entry(object).or_default().push(entry);
    }
    by_object
        .into_iter()
        .map(|(object, entries)| finding(etcd, object, &entries, commands))
        .collect()
}

fn finding(etcd: &Etcd, object: String, entries: &[&Logged], commands: &Commands) -> Finding {
    let member = entries.iter().find_map(|entry| entry.owner).map(|at| &etcd.members[at]);
    let (mut total, mut by_text) = (Repeats::default(), BTreeMap::<&str, Repeats>::new());
    for entry in entries {
        total.add(entry.repeats);
        by_text.entry(&entry.error.text).or_default().add(entry.repeats);
    }
    let mut kinds: Vec<_> = by_text.into_iter().collect();
    kinds.sort_by_key(|(_, repeats)| std::cmp::Reverse(repeats.count));
    let quotes = kinds.iter().take(KINDS_SHOWN).map(|(error, repeats)| {
        format!("{}: {}", text::count(repeats.count, "time"), text::one_line(error))
    });

    let whose = match member {
        Some(Member { id: Some(id), .. }) => format!("the certificate of this member ({id})"),
        Some(_) => "the certificate of this member".to_owned(),
        None => "a certificate that matches no member".to_owned(),
    };
    let last =
        total.last.map(|at| format!(". The last was at {}", text::time(at))).unwrap_or_default();
    let message =
        format!("etcd logged {} about {whose}{last}.", text::count(total.count, "TLS error"));
    let name = object.strip_prefix("member/").map(str::to_owned);
    let mut headline = name.as_ref().map_or("etcd logged TLS errors".to_owned(), |name| {
        format!("etcd logged TLS errors about the certificate of member {name}")
    });
    if let Some((names, host)) = entries.iter().find_map(|entry| entry.error.quoted_names()) {
        headline += &format!(": it is valid for {}, not {host}", text::some_of(&names, 3));
    }
    let subject = name.map_or(words::operator(), Subject::MemberCertificates);
    let finding = Finding::new(&catalogue::PEER_TLS_ERROR_LOGGED, object, message)
        .about(subject, headline)
        .evidence(quotes)
        .evidence(
            member.and_then(|member| entries.iter().find_map(|it| other_names(member, it.error))),
        );

    let other_sources: BTreeSet<String> = (entries.iter())
        .filter_map(|entry| match entry.error.side {
            Side::Listened { source, .. } => Some(source).filter(|ip| !ip.is_unspecified()),
            Side::Dialled(_) => None,
        })
        .filter(|source| !etcd.members.iter().any(|member| member.addresses().contains(source)))
        .map(|source| source.to_string())
        .collect();
    if !other_sources.is_empty()
        && !etcd.members.is_empty()
        && !etcd.members.iter().any(Member::is_obfuscated)
    {
        let other_sources = text::some_of(&Vec::from_iter(other_sources), 4);
        return finding
            .evidence([format!(
                "The connections came from {other_sources}, which is not the address of any member"
            )])
            .suggest(Next::advice(
                "Look for routing or NAT that changes the source address between the members. A \
                 new certificate with the same SANs does not help.",
            ));
    }
    match member.is_some_and(|member| member.peer_covered() == Some(false)) {
        true => finding,
        false if etcd.members.is_empty() => finding.suggest(Next::advice(
            "Pass the output of `etcdctl member list -w json` and the certificates too.",
        )),
        false => finding.suggest(Next::command(commands.again(["--probe"]))),
    }
}

/// Says so if the error quotes other names than the known certificate has.
fn other_names(member: &Member, error: &TlsError) -> Option<String> {
    let (quoted, host) = error.quoted_names().filter(|_| !is_obfuscated(&error.text))?;
    let cert = member.in_use(Role::Peer)?;
    let leaf = &cert.chain.leaf;
    let stored: Vec<String> = match Host::new(host) {
        Host::Ip(_) => leaf.ip_addresses.iter().map(IpAddr::to_string).collect(),
        Host::Name(_) => leaf.dns_names.clone(),
    };
    (stored != quoted).then(|| {
        let stored = if stored.is_empty() {
            "no SAN of that type".to_owned()
        } else {
            text::some_of(&stored, 8)
        };
        format!("A different certificate was served at that time. {} has {stored}", cert.origin)
    })
}
