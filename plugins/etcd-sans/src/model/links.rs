//! Whether one member can open a connection to another: etcd's two checks of a peer.
//!
//! The dialler checks the listener's certificate against the host of its peer URL. The listener
//! checks the dialler's certificate against the connection's source address.

use std::net::{IpAddr, Ipv4Addr};

use schemars::JsonSchema;
use serde::Serialize;
use triage_health::certificate::{Certificate, Chain, Host, Trust, parse_ip};

use super::dates::{AsOf, OutOfDate};
use super::{Member, Role};
use crate::evidence::url::Url;

/// The Service names in OpenShift's certificates.
pub const SERVICES: [&str; 2] = ["etcd.kube-system.svc", "etcd.openshift-etcd.svc"];

/// From worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LinkResult {
    Fails,
    Unknown,
    /// The connection is accepted only if DNS maps its source address to a name in the certificate.
    DependsOnDns,
    Ok,
}

/// Why a member's certificate is not known to pass a check.
#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// Its node no longer has the address that peers dial.
    Moved(Host),
    NoCertificate,
    /// It may run the faulty certificate of an earlier revision.
    RevisionUnknown,
    /// A tool that cleans dumps has replaced the host of its peer URL.
    Obfuscated,
    /// It dials with `--peer-client-cert-file`, which is not read.
    OtherClientCertificate,
    OutOfDate(OutOfDate),
    UntrustedCa,
    /// The checker's CAs are not known, and its own certificate has another issuer.
    OtherIssuer,
    NoServerUsage,
    NoClientUsage,
    /// The checker's `--peer-cert-allowed-*` flags rule it out.
    NotAllowed,
    LacksHost(Host),
    SourceUnknown {
        has_ip_sans: bool,
    },
    LacksSource(IpAddr),
    /// It lacks the source address, but one of these names may resolve to it.
    SourceNeedsDns(IpAddr, Vec<String>),
}

impl Cause {
    pub fn result(&self) -> LinkResult {
        match self {
            Self::OutOfDate(_)
            | Self::UntrustedCa
            | Self::NoServerUsage
            | Self::NoClientUsage
            | Self::NotAllowed
            | Self::LacksHost(_)
            | Self::LacksSource(_) => LinkResult::Fails,
            Self::Moved(_)
            | Self::NoCertificate
            | Self::RevisionUnknown
            | Self::Obfuscated
            | Self::OtherClientCertificate
            | Self::OtherIssuer
            | Self::SourceUnknown { has_ip_sans: true } => LinkResult::Unknown,
            Self::SourceUnknown { has_ip_sans: false } | Self::SourceNeedsDns(..) => {
                LinkResult::DependsOnDns
            }
        }
    }
}

/// A check that is not known to pass. `owner` and `checker` index the members.
#[derive(Debug, Clone)]
pub struct Doubt {
    /// Whose certificate is checked.
    pub owner: usize,
    pub checker: usize,
    pub cause: Cause,
}

/// A certain failure outweighs a doubt that an earlier test raised.
fn worst(causes: impl IntoIterator<Item = Option<Cause>>) -> Option<Cause> {
    causes.into_iter().flatten().min_by_key(Cause::result)
}

/// `from` dials `to`. Both index the members.
#[derive(Debug, Clone)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// About the certificate of `to`.
    pub dialler: Option<Doubt>,
    /// About the certificate of `from`.
    pub listener: Option<Doubt>,
}

impl Link {
    pub fn doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.dialler.iter().chain(&self.listener)
    }

    pub fn worst_doubt(&self) -> Option<&Doubt> {
        self.doubts().min_by_key(|doubt| doubt.cause.result())
    }

    pub fn result(&self) -> LinkResult {
        self.worst_doubt().map_or(LinkResult::Ok, |doubt| doubt.cause.result())
    }
}

/// Every ordered pair, by dialler and then by listener.
pub fn judge_all(members: &[Member], as_of: AsOf) -> Vec<Link> {
    let mut links = Vec::new();
    for from in 0..members.len() {
        for to in (0..members.len()).filter(|&to| to != from) {
            // The URLs are tried in turn. Of equals, `max_by_key` gives the last.
            let urls = members[to].peer_urls.iter().rev();
            links.extend(
                urls.map(|url| attempt(members, from, to, url, as_of)).max_by_key(Link::result),
            );
        }
    }
    links
}

fn attempt(members: &[Member], from: usize, to: usize, url: &Url, as_of: AsOf) -> Link {
    let by_dialler = dial(&members[from], &members[to], url, as_of);
    let by_listener = accept(&members[to], &members[from], url, as_of);
    Link {
        from,
        to,
        dialler: by_dialler.map(|cause| Doubt { owner: to, checker: from, cause }),
        listener: by_listener.map(|cause| Doubt { owner: from, checker: to, cause }),
    }
}

fn dial(dialler: &Member, listener: &Member, url: &Url, as_of: AsOf) -> Option<Cause> {
    let moved = listener.has_moved.then(|| Cause::Moved(url.host.clone()));
    if !url.is_tls() || dialler.flags.checks_no_server {
        return moved;
    }
    let Some(chain) = peer_chain(listener) else { return Some(Cause::NoCertificate) };
    worst([
        check_host(&chain.leaf, &url.host),
        listener.may_run.as_ref().map(|_| Cause::RevisionUnknown),
        verify(dialler, chain, as_of),
        (!chain.leaf.may_serve).then_some(Cause::NoServerUsage),
        moved,
    ])
}

fn check_host(leaf: &Certificate, host: &Host) -> Option<Cause> {
    if host.is_obfuscated() {
        return Some(Cause::Obfuscated);
    }
    if leaf.covers(host) { None } else { Some(Cause::LacksHost(host.clone())) }
}

fn accept(listener: &Member, dialler: &Member, url: &Url, as_of: AsOf) -> Option<Cause> {
    if !url.is_tls() || listener.flags.checks_no_client {
        return None;
    }
    if dialler.flags.dials_with_other_certificate {
        return Some(Cause::OtherClientCertificate);
    }
    let Some(chain) = peer_chain(dialler) else { return Some(Cause::NoCertificate) };
    let by_source = if listener.flags.skips_source_check {
        None
    } else {
        check_source(&chain.leaf, source(dialler, url))
    };
    worst([
        verify(listener, chain, as_of),
        dialler.may_run.as_ref().map(|_| Cause::RevisionUnknown),
        (!chain.leaf.may_dial).then_some(Cause::NoClientUsage),
        by_source,
    ])
}

fn peer_chain<'a>(member: &'a Member) -> Option<&'a Chain> {
    member.in_use(Role::Peer).map(|cert| &cert.chain)
}

/// What both sides ask of the other's certificate.
fn verify(checker: &Member, chain: &Chain, as_of: AsOf) -> Option<Cause> {
    let (roots, leaf, flags) = (checker.roots.of(Role::Peer), &chain.leaf, &checker.flags);
    if let Some(fault) = as_of.out_of_date(chain, roots) {
        return Some(Cause::OutOfDate(fault));
    }
    let has_other_issuer =
        peer_chain(checker).is_some_and(|own| own.leaf.has_other_issuer_than(leaf));
    let trust = match chain.trust(roots) {
        Trust::Refused => Some(Cause::UntrustedCa),
        Trust::Unknown if has_other_issuer => Some(Cause::OtherIssuer),
        _ => None,
    };
    let (names, hosts) = (&flags.allowed_common_names, &flags.allowed_hosts);
    let is_allowed = (names.is_empty() || names.contains(&leaf.common_name))
        && (hosts.is_empty() || hosts.iter().any(|host| leaf.covers(host)));
    worst([trust, (!is_allowed).then_some(Cause::NotAllowed)])
}

/// Routing picks the source. It is taken to be the dialler's own address of the target's family.
fn source(dialler: &Member, target: &Url) -> Option<IpAddr> {
    match target.host.ip() {
        Some(IpAddr::V4(ip)) if ip.is_loopback() => Some(Ipv4Addr::LOCALHOST.into()),
        Some(ip) => dialler.addresses().into_iter().find(|own| own.is_ipv4() == ip.is_ipv4()),
        None => dialler.addresses().first().copied(),
    }
}

/// etcd's `checkCertSAN`.
fn check_source(leaf: &Certificate, source: Option<IpAddr>) -> Option<Cause> {
    if leaf.dns_names.is_empty() && leaf.ip_addresses.is_empty() {
        return None;
    }
    let Some(source) = source else {
        return Some(Cause::SourceUnknown { has_ip_sans: !leaf.ip_addresses.is_empty() });
    };
    // A DNS SAN is looked up. One that spells an address resolves to that address, and
    // `localhost` to loopback, whatever any DNS server says. A Service has no node's address.
    let resolves = |name: &String| match parse_ip(name) {
        Some(ip) => Some(ip == source),
        None if SERVICES.contains(&name.trim_end_matches(".cluster.local")) => Some(false),
        None => name.eq_ignore_ascii_case("localhost").then_some(source.is_loopback()),
    };
    if leaf.ip_addresses.contains(&source)
        || leaf.dns_names.iter().any(|name| resolves(name) == Some(true))
    {
        return None;
    }
    let names: Vec<String> =
        leaf.dns_names.iter().filter(|name| resolves(name).is_none()).cloned().collect();
    Some(if names.is_empty() {
        Cause::LacksSource(source)
    } else {
        Cause::SourceNeedsDns(source, names)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_source_check_follows_etcds_order() {
        let result = |names: &[&str], ips: &[&str]| {
            let names = names.iter().map(|&name| name.to_owned()).collect();
            let leaf =
                Certificate::forecast(names, ips.iter().map(|ip| ip.parse().unwrap()).collect());
            check_source(&leaf, parse_ip("10.0.0.1")).map_or(LinkResult::Ok, |cause| cause.result())
        };
        assert_eq!(result(&[], &[]), LinkResult::Ok);
        assert_eq!(result(&["a"], &["10.0.0.1"]), LinkResult::Ok);
        assert_eq!(result(&["10.0.0.1"], &[]), LinkResult::Ok);
        assert_eq!(result(&[], &["10.0.0.2"]), LinkResult::Fails);
        assert_eq!(result(&["localhost", "10.0.0.2"], &[]), LinkResult::Fails);
        assert_eq!(result(&["etcd.kube-system.svc.cluster.local"], &[]), LinkResult::Fails);
        assert_eq!(result(&["localhost", "*.a"], &["10.0.0.2"]), LinkResult::DependsOnDns);
    }
}
