//! Certificates that lack a name or an address.

use triage::{Finding, Severity, text};

use super::logs::Logged;
use super::{Case, remedy};
use crate::catalogue;
use crate::model::links::{self, Link, LinkResult, Test};
use crate::model::quorum::Quorum;
use crate::model::{Held, Member, Role};
use crate::url::{Host, Url, parse_ip};

fn hosts(urls: &[&Url]) -> String {
    let mut hosts: Vec<String> = urls.iter().map(|url| url.host.to_string()).collect();
    hosts.dedup();
    text::some_of(&hosts, 4)
}

/// The certificate in use if it lacks a host, or else the one that the next rollout installs.
fn first_lacking<'a>(member: &'a Member, role: Role) -> Option<(&'a Held, Vec<&'a Url>, bool)> {
    let candidates = [(member.in_use(role), true), (member.in_secret(role), false)];
    candidates.into_iter().find_map(|(held, is_in_use)| {
        let urls = member.uncovered(held?);
        (!urls.is_empty()).then_some((held?, urls, is_in_use))
    })
}

pub fn peer(case: &Case, at: usize, logged: &[Logged]) -> Option<Finding> {
    let member = &case.members()[at];
    let (held, urls, is_in_use) = first_lacking(member, Role::Peer)?;
    if member.flags.checks_no_server {
        return None;
    }
    let which =
        if is_in_use { "its peer certificate" } else { "the peer certificate of its next rollout" };
    let message = format!("Peers dial {}, which {which} lacks.", hosts(&urls));
    let count: usize =
        logged.iter().filter(|it| it.culprit == Some(at)).map(|it| it.repeats.count).sum();
    let mut finding = Finding::new(&catalogue::PEER_SAN_MISSING, member.object(), message)
        .evidence([held.describe()])
        .evidence(causes(case, member, held, &urls))
        .evidence(stale_flags(member))
        .evidence(hidden_by_flag(case, at))
        .evidence(
            (count > 0)
                .then(|| format!("etcd logged {} about it", text::count(count, "TLS error"))),
        );
    if urls.len() < member.peer_urls.len() {
        let spare = "Peers get through at its other peer URL";
        finding = finding.evidence([spare]).at_most(Severity::Warning);
    } else if case.members().len() == 1 {
        let alone = "No peer dials it until a second member is added";
        finding = finding.evidence([alone]);
    }
    Some(remedy::missing_names(case, member, held, &urls).on(finding))
}

/// How the certificate came to be wrong, where it shows.
fn causes(case: &Case, member: &Member, held: &Held, urls: &[&Url]) -> Vec<String> {
    let leaf = &held.chain.leaf;
    let mut causes = Vec::new();
    let fitted: Vec<&str> = (case.members().iter())
        .filter(|other| other.name != member.name)
        .filter(|other| {
            let own = |url: &&Url| !url.host.ip().is_some_and(|ip| ip.is_loopback());
            other.tls_urls(held.role).filter(own).any(|url| leaf.covers(&url.host))
        })
        .map(|other| other.name.as_str())
        .collect();
    match fitted[..] {
        [] => {}
        [other] => causes.push(format!("It has {other}'s certificate, or one made for {other}")),
        _ => causes.push(format!("The certificate was made for {}", text::some_of(&fitted, 5))),
    }
    if held.is_assumed {
        causes
            .push("No other file was given, so this member is taken to share that one".to_owned());
    }
    for url in urls {
        match &url.host {
            Host::Ip(ip) if leaf.dns_names.iter().any(|name| parse_ip(name) == Some(*ip)) => {
                causes.push(format!(
                    "{ip} is there as a DNS SAN, but an address matches only an IP SAN"
                ));
            }
            Host::Name(name) if leaf.common_name.eq_ignore_ascii_case(name) => {
                causes.push(format!("{name} is its common name, which is not matched"));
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
        "Its flags advertise {other}, but etcd ignores them after a member's first \
         start: peers dial the member list"
    ))
}

/// What would change if no member skipped the check of the source address.
fn hidden_by_flag(case: &Case, at: usize) -> Option<String> {
    case.members().iter().find(|member| member.flags.skips_source_check)?;
    let mut strict = case.members().to_vec();
    strict.iter_mut().for_each(|member| member.flags.skips_source_check = false);
    let links = links::judge_all(&strict, case.moment);
    let outgoing = |links: &[Link]| {
        links.iter().filter(|link| link.from == at).map(|link| link.result()).max()
    };
    let effect = match outgoing(&links).filter(|&best| Some(best) < outgoing(&case.links))? {
        LinkResult::Fails => "it would be cut off",
        _ => "its own connections would depend on DNS",
    };
    let quorum = match Quorum::judge(&strict, &links).survives_restart {
        Some(false) => ", and quorum would not survive a restart",
        _ => "",
    };
    Some(format!(
        "--peer-skip-client-san-verification hides half of the fault: without that \
         flag {effect}{quorum}"
    ))
}

/// Where the dialled name is missing too, that finding has the fix for both.
pub fn source(case: &Case, at: usize) -> Option<Finding> {
    let member = &case.members()[at];
    let held = member.in_use(Role::Peer).filter(|_| member.peer_covered() != Some(false))?;
    let refusals: Vec<_> = (case.links.iter().filter(|link| link.from == at))
        .filter_map(|link| Some((link.to, link.listener.as_ref()?)))
        .filter(|(_, doubt)| doubt.test == Test::Source && doubt.result == LinkResult::Fails)
        .collect();
    let (_, first) = refusals.first()?;
    let refusers = case.names(refusals.iter().map(|(to, _)| *to));
    let message = format!("Its connections are refused by {refusers}: {}.", first.reason);
    let finding = Finding::new(&catalogue::PEER_SOURCE_REFUSED, member.object(), message);
    let remedy = match member.has_moved {
        true => remedy::moved(case, member),
        false => remedy::replace(case, member, Role::Peer, "that holds its address"),
    };
    Some(remedy.on(finding.evidence([held.describe()])))
}

pub fn serving(case: &Case, member: &Member) -> Option<Finding> {
    let roles = [Role::Serving, Role::Metrics].into_iter();
    let lacking: Vec<_> = roles.filter_map(|role| first_lacking(member, role)).collect();
    let (held, urls, is_in_use) = lacking.first()?;
    let which = match lacking.len() {
        1 => format!("its {} certificate lacks", held.role.name()),
        _ => "its serving and metrics certificates lack".to_owned(),
    };
    let when = if *is_in_use { "" } else { " from the next rollout on" };
    let message = format!("Clients dial {}, which {which}{when}.", hosts(urls));
    let finding = Finding::new(&catalogue::SERVING_SAN_MISSING, member.object(), message)
        .evidence(lacking.iter().map(|(held, ..)| held.describe()))
        .evidence(causes(case, member, held, urls));
    Some(remedy::missing_names(case, member, held, urls).on(finding))
}

pub fn urls_by_name(case: &Case) -> Option<Finding> {
    let is_by_name = |member: &&Member| member.peer_urls.iter().any(|url| url.host.ip().is_none());
    let named: Vec<&str> = case.members().iter().filter(is_by_name).map(|it| &*it.name).collect();
    let all = case.members().len();
    let message = match named.len() {
        0 => return None,
        some if some == all => "Every member is dialled by a DNS name.".to_owned(),
        _ => format!("Dialled by a DNS name: {}.", text::some_of(&named, 7)),
    };
    Some(Finding::new(&catalogue::PEER_URL_IS_NAME, "members", message))
}
