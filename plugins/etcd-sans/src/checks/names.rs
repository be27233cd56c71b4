//! Findings about certificates that lack a name or an address.

use triage_health::{Commands, Finding, Severity};
use triage_text as text;

use super::advice::advise;
use super::words::{self, certificates_of, object, sans, subject};
use crate::catalogue;
use crate::evidence::url::{Host, Url, parse_ip};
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

/// The certificate in use if it lacks a host, or else the one that the next rollout installs.
fn first_lacking<'a>(
    member: &'a Member,
    role: Role,
) -> Option<(&'a MemberCertificate, Vec<&'a Url>, bool)> {
    let candidates = [(member.in_use(role), true), (member.in_secret(role), false)];
    candidates.into_iter().find_map(|(cert, is_in_use)| {
        let urls = member.uncovered(cert?);
        (!urls.is_empty()).then_some((cert?, urls, is_in_use))
    })
}

pub fn peer(etcd: &Etcd, at: usize, logged: &[Logged], commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    let (cert, urls, is_in_use) = first_lacking(member, Role::Peer)?;
    if member.flags.checks_no_server {
        return None;
    }
    let which =
        if is_in_use { "its peer certificate" } else { "the peer certificate in its next rollout" };
    let message =
        format!("Peers dial this member at {}, but {which} does not cover that.", hosts(&urls));
    let count: usize =
        logged.iter().filter(|it| it.owner == Some(at)).map(|it| it.repeats.count).sum();
    let (name, lacks) = (&member.name, hosts(&urls));
    let headline = match is_in_use {
        true => format!("{name}'s etcd peer certificate does not cover {lacks}"),
        false => format!(
            "The next rollout gives {name} an etcd peer certificate that does not cover {lacks}"
        ),
    };
    let kept = (etcd.layout == Layout::OpenShift && !is_in_use && !member.has_moved)
        .then_some("The operator keeps a Secret that was edited by hand, if its own signer signed it, and rolls it out");
    let mut finding = Finding::new(&catalogue::PEER_SAN_MISSING, object(member), message)
        .about(certificates_of(member), headline)
        .caused_by(member.has_moved.then(|| subject(member)))
        .evidence([sans(cert)])
        .evidence(causes(etcd, member, cert, &urls))
        .evidence(kept)
        .evidence(stale_flags(member))
        .evidence(hidden_by_flag(etcd, at))
        .evidence((count > 0).then(|| {
            format!("etcd logged {} about this certificate", text::count(count, "TLS error"))
        }));
    if urls.len() < member.peer_urls.len() {
        let spare = "Peers can still connect to its other peer URL";
        finding = finding.evidence([spare]).at_most(Severity::Warning);
    } else if etcd.members.len() == 1 && !matches!(etcd.layout, Layout::K3s | Layout::Rke2) {
        let alone = "This has no effect until a second member is added";
        finding = finding.evidence([alone]);
    }
    Some(advise(finding, etcd, member, Fault::LacksHosts(cert, &urls), commands))
}

/// How the certificate came to be wrong, where it shows.
fn causes(etcd: &Etcd, member: &Member, cert: &MemberCertificate, urls: &[&Url]) -> Vec<String> {
    let leaf = &cert.chain.leaf;
    let mut causes = Vec::new();
    let made_for: Vec<&str> = (etcd.members.iter())
        .filter(|other| other.name != member.name)
        .filter(|other| {
            let own = |url: &&Url| !url.host.ip().is_some_and(|ip| ip.is_loopback());
            other.tls_urls(cert.role).filter(own).any(|url| url.host.is_covered_by(&leaf))
        })
        .map(|other| other.name.as_str())
        .collect();
    match made_for[..] {
        [] => {}
        [other] => causes.push(format!("The certificate was issued for {other}")),
        _ => causes.push(format!("The certificate was issued for {}", text::some_of(&made_for, 5))),
    }
    if cert.is_assumed {
        causes.push(
            "No other file was given, so this member is assumed to use the same \
             one"
            .to_owned(),
        );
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
    if let Some(now) = member.node_ips.first().filter(|_| member.has_moved) {
        causes.push(format!("Its node's address has changed to {now}"));
    }
    causes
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
    etcd.members.iter().find(|member| member.flags.skips_source_check)?;
    let mut strict = etcd.members.clone();
    strict.iter_mut().for_each(|member| member.flags.skips_source_check = false);
    let links = links::judge_all(&strict, etcd.as_of);
    let outgoing = |links: &[Link]| {
        links.iter().filter(|link| link.from == at).map(|link| link.result()).max()
    };
    let effect = match outgoing(&links).filter(|&best| Some(best) < outgoing(&etcd.links))? {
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
    let cert = member.in_use(Role::Peer).filter(|_| member.peer_covered() != Some(false))?;
    let refusals: Vec<_> = (etcd.links.iter().flat_map(Link::doubts))
        .filter(|doubt| doubt.owner == at && matches!(doubt.cause, Cause::LacksSource(_)))
        .collect();
    let reason = words::doubt(&etcd.members, refusals.first()?);
    let refusers = words::names(&etcd.members, refusals.iter().map(|doubt| doubt.checker));
    let message = format!("Connections from this member are rejected by {refusers}. {reason}.");
    let finding = Finding::new(&catalogue::PEER_SOURCE_REFUSED, object(member), message).about(
        certificates_of(member),
        format!("etcd's other members reject connections from {}", member.name),
    );
    let finding = finding.caused_by(member.has_moved.then(|| subject(member)));
    Some(advise(finding.evidence([sans(cert)]), etcd, member, Fault::LacksSource, commands))
}

pub fn serving(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let roles = [Role::Serving, Role::Metrics].into_iter();
    let lacking: Vec<_> = roles.filter_map(|role| first_lacking(member, role)).collect();
    let (cert, urls, is_in_use) = lacking.first()?;
    let which = match lacking.len() {
        1 => format!("its {} certificate does", cert.role.name()),
        _ => "its serving and metrics certificates do".to_owned(),
    };
    let when = if *is_in_use { "" } else { " after the next rollout" };
    let message =
        format!("Clients dial this member at {}, but {which} not cover that{when}.", hosts(urls));
    let finding = Finding::new(&catalogue::SERVING_SAN_MISSING, object(member), message)
        .about(
            certificates_of(member),
            format!(
                "{}'s etcd {} certificate does not cover {}{when}",
                member.name,
                cert.role.name(),
                hosts(urls)
            ),
        )
        .caused_by(member.has_moved.then(|| subject(member)))
        .evidence(lacking.iter().map(|(cert, ..)| sans(cert)))
        .evidence(causes(etcd, member, cert, urls));
    Some(advise(finding, etcd, member, Fault::LacksHosts(cert, urls), commands))
}

pub fn urls_by_name(etcd: &Etcd) -> Option<Finding> {
    let is_by_name = |member: &&Member| {
        member.peer_urls.iter().any(|url| url.host.ip().is_none() && !url.host.is_obfuscated())
    };
    let named: Vec<&str> = etcd.members.iter().filter(is_by_name).map(|it| &*it.name).collect();
    let all = etcd.members.len();
    let message = match named.len() {
        0 => return None,
        some if some == all => "Every member has a DNS name in its peer URL.".to_owned(),
        _ => format!(
            "These members have a DNS name in their peer URL: {}.",
            text::some_of(&named, 7)
        ),
    };
    Some(Finding::new(&catalogue::PEER_URL_IS_NAME, "members", message))
}
