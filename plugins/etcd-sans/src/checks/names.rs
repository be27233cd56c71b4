//! Findings about certificates that lack a name or an address.

use triage_health::certificate::{Host, parse_ip};
use triage_health::{Commands, Finding, Severity, Subject};
use triage_text as text;

use super::advice::advise;
use super::words::{self, certificates_of, object, sans, subject};
use crate::catalogue;
use crate::evidence::url::Url;
use crate::model::fix::Fault;
use crate::model::links::{self, Cause, Link, LinkResult};
use crate::model::logs::Logged;
use crate::model::quorum::Quorum;
use crate::model::{Etcd, Layout, Member, MemberCertificate, Role};

fn hosts(urls: &[&Url]) -> String {
    let mut hosts: Vec<String> = urls.iter().map(|url| url.host.to_string()).collect();
    hosts.dedup();
    text::some_of(&hosts, 4)
}

/// A certificate, and the URLs whose hosts it lacks.
struct Lacking<'a> {
    cert: &'a MemberCertificate,
    urls: Vec<&'a Url>,
    is_in_use: bool,
}

/// The certificate in use if it lacks a host, or else the one that the next rollout installs.
fn first_lacking<'a>(member: &'a Member, role: Role) -> Option<Lacking<'a>> {
    for (cert, is_in_use) in [(member.in_use(role), true), (member.in_secret(role), false)] {
        let Some(cert) = cert else { continue };
        let urls = member.uncovered(cert);
        if !urls.is_empty() {
            return Some(Lacking { cert, urls, is_in_use });
        }
    }
    None
}

pub fn peer(etcd: &Etcd, at: usize, logged: &[Logged], commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    let Lacking { cert, urls, is_in_use } = first_lacking(member, Role::Peer)?;
    if member.flags.checks_no_server {
        return None;
    }
    let (name, lacks) = (&member.name, hosts(&urls));
    let which =
        if is_in_use { "its peer certificate" } else { "the peer certificate in its next rollout" };
    let message = format!("Peers dial this member at {lacks}, but {which} does not cover that.");
    let headline = if is_in_use {
        format!("{name}'s etcd peer certificate does not cover {lacks}")
    } else {
        format!(
            "The next rollout gives {name} an etcd peer certificate that does not cover {lacks}"
        )
    };
    let mut finding = Finding::new(&catalogue::PEER_SAN_MISSING, object(member), message)
        .about(certificates_of(member), headline)
        .caused_by(if_moved(member))
        .evidence([sans(cert)])
        .evidence(causes(etcd, member, cert, &urls));
    if etcd.layout == Layout::OpenShift && !is_in_use && !member.has_moved {
        let kept = "The operator keeps a Secret that was edited by hand, if its own signer signed \
            it, and rolls it out";
        finding = finding.evidence([kept]);
    }
    finding = finding
        .evidence(stale_flags(member))
        .evidence(hidden_by_flag(etcd, at))
        .evidence(logged_errors(logged, at));
    if urls.len() < member.peer_urls.len() {
        let spare = "Peers can still connect to its other peer URL";
        finding = finding.evidence([spare]).at_most(Severity::Warning);
    } else if etcd.members.len() == 1 && !matches!(etcd.layout, Layout::K3s | Layout::Rke2) {
        let alone = "This has no effect until a second member is added";
        finding = finding.evidence([alone]);
    }
    Some(advise(finding, etcd, member, Fault::LacksHosts(cert, &urls), commands))
}

/// After a change of address, the certificate is only a symptom.
fn if_moved(member: &Member) -> Option<Subject> {
    if member.has_moved { Some(subject(member)) } else { None }
}

fn logged_errors(logged: &[Logged], at: usize) -> Option<String> {
    let own = logged.iter().filter(|entry| entry.owner == Some(at));
    match own.map(|entry| entry.repeats.count).sum() {
        0 => None,
        count => {
            Some(format!("etcd logged {} about this certificate", text::count(count, "TLS error")))
        }
    }
}

/// How the certificate came to be wrong, where it shows.
fn causes(etcd: &Etcd, member: &Member, cert: &MemberCertificate, urls: &[&Url]) -> Vec<String> {
    let leaf = &cert.chain.leaf;
    let mut causes = Vec::new();
    let made_for =
        etcd.members_where(|other| other.name != member.name && is_made_for(cert, other));
    if !made_for.is_empty() {
        causes.push(format!("The certificate was issued for {}", words::some_members(&made_for)));
    }
    if cert.is_assumed {
        let note = "No other file was given, so this member is assumed to use the same one";
        causes.push(note.to_owned());
    }
    for url in urls {
        match &url.host {
            Host::Ip(ip) if leaf.dns_names.iter().any(|name| parse_ip(name) == Some(*ip)) => {
                causes.push(format!("{ip} is a DNS SAN, but an IP address must be an IP SAN"));
            }
            Host::Name(name) if leaf.common_name.eq_ignore_ascii_case(name) => {
                causes.push(format!("{name} is the common name, but only SANs are checked"));
            }
            _ => {}
        }
    }
    if member.has_moved
        && let Some(now) = member.node_ips.first()
    {
        causes.push(format!("Its node's address has changed to {now}"));
    }
    causes
}

fn is_made_for(cert: &MemberCertificate, member: &Member) -> bool {
    let mut hosts = member.tls_urls(cert.role).map(|url| &url.host);
    let is_loopback = |host: &Host| host.ip().is_some_and(|ip| ip.is_loopback());
    hosts.any(|host| !is_loopback(host) && cert.chain.leaf.covers(host))
}

fn stale_flags(member: &Member) -> Option<String> {
    let advertised = member.pod?.urls("initial-advertise-peer-urls");
    let is_listed = |url: &Url| member.peer_urls.iter().any(|listed| listed.host == url.host);
    let other = advertised.iter().find(|url| !is_listed(url))?;
    Some(format!(
        "Its flags advertise {other}, but etcd uses that only at a member's first start. Peers \
         dial the URL in the member list"
    ))
}

/// What would change if no member skipped the check of the source address.
fn hidden_by_flag(etcd: &Etcd, at: usize) -> Option<String> {
    if !etcd.members.iter().any(|member| member.flags.skips_source_check) {
        return None;
    }
    let mut strict = etcd.members.clone();
    strict.iter_mut().for_each(|member| member.flags.skips_source_check = false);
    let links = links::judge_all(&strict, etcd.as_of);
    let outgoing = |links: &[Link]| {
        links.iter().filter(|link| link.from == at).map(|link| link.result()).max()
    };
    let best = outgoing(&links)?;
    if Some(best) >= outgoing(&etcd.links) {
        return None;
    }
    let effect = match best {
        LinkResult::Fails => "this member could not connect to any peer",
        _ => "this member's outgoing connections would depend on DNS",
    };
    let quorum = match Quorum::judge(&strict, &links, 0).survives_restart {
        Some(false) => ", and quorum would not survive a restart",
        _ => "",
    };
    Some(format!(
        "--peer-skip-client-san-verification hides part of the problem. Without that flag, \
         {effect}{quorum}"
    ))
}

/// Where the dialled name is missing too, that finding has the fix for both.
pub fn source(etcd: &Etcd, at: usize, commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    if member.peer_covered() == Some(false) {
        return None;
    }
    let cert = member.in_use(Role::Peer)?;
    let refusals: Vec<_> = (etcd.links.iter().flat_map(Link::doubts))
        .filter(|doubt| doubt.owner == at && matches!(doubt.cause, Cause::LacksSource(_)))
        .collect();
    let reason = words::doubt(&etcd.members, refusals.first()?);
    let refusers = words::names(&etcd.members, refusals.iter().map(|doubt| doubt.checker));
    let message = format!("Connections from this member are rejected by {refusers}. {reason}.");
    let headline = format!("etcd's other members reject connections from {}", member.name);
    let finding = Finding::new(&catalogue::PEER_SOURCE_REFUSED, object(member), message)
        .about(certificates_of(member), headline)
        .caused_by(if_moved(member))
        .evidence([sans(cert)]);
    Some(advise(finding, etcd, member, Fault::LacksSource, commands))
}

pub fn serving(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let roles = [Role::Serving, Role::Metrics].into_iter();
    let lacking: Vec<_> = roles.filter_map(|role| first_lacking(member, role)).collect();
    let Lacking { cert, urls, is_in_use } = lacking.first()?;
    let (name, role, lacks) = (&member.name, cert.role.name(), hosts(urls));
    let which = match lacking.len() {
        1 => format!("its {role} certificate does"),
        _ => "its serving and metrics certificates do".to_owned(),
    };
    let when = if *is_in_use { "" } else { " after the next rollout" };
    let message = format!("Clients dial this member at {lacks}, but {which} not cover that{when}.");
    let headline = format!("{name}'s etcd {role} certificate does not cover {lacks}{when}");
    let finding = Finding::new(&catalogue::SERVING_SAN_MISSING, object(member), message)
        .about(certificates_of(member), headline)
        .caused_by(if_moved(member))
        .evidence(lacking.iter().map(|each| sans(each.cert)))
        .evidence(causes(etcd, member, cert, urls));
    Some(advise(finding, etcd, member, Fault::LacksHosts(cert, urls), commands))
}
