//! The TLS errors in etcd's logs.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use triage_health::certificate::{Host, is_obfuscated};
use triage_health::{Commands, Finding, Next, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::unknown;
use super::words::{self, object};
use crate::evidence::tls_log::{Repeats, Side, TlsError};
use crate::model::logs::{self, Logged};
use crate::model::{Etcd, Member, Role};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "logs",
    summary: "etcd's logs were searched for TLS errors, failed dials, fatal lines and stalls",
    codes: &[&catalogue::PEER_TLS_ERROR_LOGGED],
    needs: &[Needed::<Etcd>::Judged(
        &[&needs::LOGS, &needs::OPENSHIFT_LOGS, &needs::SYSTEM_LOGS],
        gaps,
    )],
    findings,
    ..Check::EMPTY
};

/// Kinds of error that one finding quotes.
const KINDS_SHOWN: usize = 4;

/// A log only adds detail, and its kubelet may not serve it.
pub fn gaps(etcd: &Etcd, _: &Context) -> Vec<Gap> {
    let logs = &etcd.evidence.logs;
    if etcd.members.is_empty() {
        return Vec::from_iter(unknown::failure_of(logs).map(Gap::expected));
    }
    let mut gaps = Vec::from_iter(why_no_log(etcd).map(Gap::expected));
    for log in logs.known().iter().filter(|log| log.content.tls.damaged > 0) {
        let (name, lines) = (&log.origin.name, text::count(log.content.tls.damaged, "line"));
        let why = format!("{name}: {lines} with a certificate error may be truncated or wrapped");
        gaps.push(Gap::new(why));
    }
    gaps
}

fn why_no_log(etcd: &Etcd) -> Option<String> {
    let logs = &etcd.evidence.logs;
    if let Some(gap) = logs.gap() {
        let runs_outside = |member: &Member| member.pod.is_some_and(|pod| !pod.runs_etcd());
        if etcd.members.iter().all(runs_outside) {
            let why = "etcd runs outside its pods on this cluster. Pass its log with -f";
            return Some(why.to_owned());
        }
        return Some(gap);
    }
    // A dump that has the log of one etcd pod should have them all.
    let of_pods = Vec::from_iter(logs.known().iter().filter_map(|log| log.origin.pod.as_ref()));
    let has_log = |name: &str| of_pods.iter().any(|log| log.pod == name && !log.previous);
    let lacking = etcd.members_where(|member| match member.pod {
        Some(pod) => pod.runs_etcd() && !has_log(&pod.metadata.name),
        None => false,
    });
    if of_pods.is_empty() || lacking.is_empty() {
        return None;
    }
    Some(format!("the input has no current log of {}", words::some_members(&lacking)))
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let (commands, logged) = (&context.commands, logs::attribute(etcd));
    let mut by_object: BTreeMap<String, Vec<&Logged>> = BTreeMap::new();
    for entry in &logged {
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
    let mut finding = Finding::new(&catalogue::PEER_TLS_ERROR_LOGGED, object, message)
        .about(subject, headline)
        .evidence(quotes);
    if let Some(member) = member {
        finding =
            finding.evidence(entries.iter().find_map(|entry| other_names(member, entry.error)));
    }
    with_next_step(finding, etcd, member, entries, commands)
}

fn with_next_step(
    finding: Finding,
    etcd: &Etcd,
    member: Option<&Member>,
    entries: &[&Logged],
    commands: &Commands,
) -> Finding {
    if etcd.members.is_empty() {
        let next = "Pass the output of `etcdctl member list -w json` and the certificates too.";
        return finding.suggest(Next::advice(next));
    }
    let foreign = foreign_sources(etcd, entries);
    if !foreign.is_empty() && !etcd.members.iter().any(Member::is_obfuscated) {
        let foreign = text::some_of(&Vec::from_iter(foreign), 4);
        let note =
            format!("The connections came from {foreign}, which is not the address of any member");
        let next = "Look for routing or NAT that changes the source address between the members. A \
            new certificate with the same SANs does not help.";
        return finding.evidence([note]).suggest(Next::advice(next));
    }
    // The finding about its certificate has the fix.
    if member.and_then(Member::peer_covered) == Some(false) {
        return finding;
    }
    finding.suggest(Next::command(commands.again(["--probe"])))
}

/// The source addresses that are no member's.
fn foreign_sources(etcd: &Etcd, entries: &[&Logged]) -> BTreeSet<String> {
    let own = Vec::from_iter(etcd.members.iter().flat_map(Member::addresses));
    let mut foreign = BTreeSet::new();
    for entry in entries {
        if let Side::Listened { source, .. } = entry.error.side
            && !source.is_unspecified()
            && !own.contains(&source)
        {
            foreign.insert(source.to_string());
        }
    }
    foreign
}

/// Says so if the error quotes other names than the known certificate has.
fn other_names(member: &Member, error: &TlsError) -> Option<String> {
    if is_obfuscated(&error.text) {
        return None;
    }
    let (quoted, host) = error.quoted_names()?;
    let cert = member.in_use(Role::Peer)?;
    let leaf = &cert.chain.leaf;
    let stored: Vec<String> = match Host::new(host) {
        Host::Ip(_) => leaf.ip_addresses.iter().map(IpAddr::to_string).collect(),
        Host::Name(_) => leaf.dns_names.clone(),
    };
    if stored == quoted {
        return None;
    }
    let stored = if stored.is_empty() { "no SAN of that type" } else { &text::some_of(&stored, 8) };
    Some(format!("A different certificate was served at that time. {} has {stored}", cert.origin))
}
