//! Whether one member can open a connection to another: etcd's two checks of a peer.
//!
//! The dialler checks the listener's certificate against the host of its peer URL. The listener
//! checks the dialler's certificate against the connection's source address.

use std::net::{IpAddr, Ipv4Addr};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage::{Clock, Context, text};

use super::{Member, Role};
use crate::certificate::{Certificate, Chain, Trust};
use crate::url::{Url, parse_ip};

/// From worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LinkResult {
    Fails,
    Unknown,
    /// The listener accepts the dialler only if DNS ties its address to a name in its certificate.
    DependsOnDns,
    Ok,
}

/// The test that a check stopped at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Presence,
    Dates,
    Trust,
    Usage,
    AllowList,
    Name,
    Source,
}

/// Why one of the two checks is not known to pass.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub result: LinkResult,
    pub test: Test,
    pub reason: String,
}

type Check = Result<(), Doubt>;

fn doubt(result: LinkResult, test: Test, reason: String) -> Check {
    Err(Doubt { result, test, reason })
}

/// A certain failure outweighs a doubt that an earlier test raised.
fn worst(checks: impl IntoIterator<Item = Check>) -> Check {
    checks.into_iter().filter_map(Result::err).min_by_key(|doubt| doubt.result).map_or(Ok(()), Err)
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
    pub fn doubt(&self) -> Option<&Doubt> {
        self.dialler.iter().chain(&self.listener).min_by_key(|doubt| doubt.result)
    }

    pub fn result(&self) -> LinkResult {
        self.doubt().map_or(LinkResult::Ok, |doubt| doubt.result)
    }
}

/// The time that dates are held against.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub now: Timestamp,
    /// The true time may be later, so a certificate that seems not yet valid may well be.
    is_lower_bound: bool,
}

impl Moment {
    pub fn of(context: &Context) -> Self {
        Self { now: context.as_of, is_lower_bound: context.clock == Clock::NewestInFiles }
    }

    /// What is wrong with its dates, as a predicate: `expired at …`.
    pub fn fault(self, chain: &Chain, roots: &[Certificate]) -> Option<String> {
        let leaf = &chain.leaf;
        match chain.trust(roots) {
            _ if leaf.not_after < self.now => {
                Some(format!("expired at {}", text::time(leaf.not_after)))
            }
            _ if leaf.not_before > self.now && !self.is_lower_bound => {
                Some(format!("is not valid before {}", text::time(leaf.not_before)))
            }
            Trust::Until(end) if end < self.now => {
                Some(format!("is from a CA that expired at {}", text::time(end)))
            }
            _ => None,
        }
    }
}

/// Every ordered pair, by dialler and then by listener.
pub fn judge_all(members: &[Member], moment: Moment) -> Vec<Link> {
    let all = || 0..members.len();
    let pairs =
        all().flat_map(|from| all().filter(move |&to| to != from).map(move |to| (from, to)));
    let link = |(from, to): (usize, usize)| {
        let (dialler, listener) = (&members[from], &members[to]);
        let attempt = |url: &Url| Link {
            from,
            to,
            dialler: dial(dialler, listener, url, moment).err(),
            listener: accept(listener, dialler, url, moment).err(),
        };
        // The URLs are tried in turn. Of equals, `max_by_key` gives the last.
        listener.peer_urls.iter().rev().map(attempt).max_by_key(Link::result)
    };
    pairs.filter_map(link).collect()
}

fn dial(dialler: &Member, listener: &Member, url: &Url, moment: Moment) -> Check {
    let name = &listener.name;
    let is_there = match listener.has_moved {
        true => doubt(
            LinkResult::Unknown,
            Test::Presence,
            format!("{name}'s node no longer has the address {}", url.host),
        ),
        false => Ok(()),
    };
    if !url.is_tls() || dialler.flags.checks_no_server {
        return is_there;
    }
    let chain = peer_chain(listener)?;
    let lacks = format!("{name}'s peer certificate lacks {}", url.host);
    let unfit = format!("{name}'s peer certificate does not allow server authentication");
    worst([
        require(chain.leaf.covers(&url.host), Test::Name, lacks),
        verify(dialler, listener, chain, moment),
        require(chain.leaf.may_serve, Test::Usage, unfit),
        is_there,
    ])
}

fn accept(listener: &Member, dialler: &Member, url: &Url, moment: Moment) -> Check {
    if !url.is_tls() || listener.flags.checks_no_client {
        return Ok(());
    }
    let name = &dialler.name;
    if dialler.flags.dials_with_other_certificate {
        let reason = format!("{name} dials with --peer-client-cert-file, which was not read");
        return doubt(LinkResult::Unknown, Test::Presence, reason);
    }
    let chain = peer_chain(dialler)?;
    let unfit = format!("{name}'s peer certificate does not allow client authentication");
    worst([
        verify(listener, dialler, chain, moment),
        require(chain.leaf.may_dial, Test::Usage, unfit),
        match listener.flags.skips_source_check {
            true => Ok(()),
            false => check_source(name, &chain.leaf, source(dialler, url)),
        },
    ])
}

fn require(holds: bool, test: Test, otherwise: String) -> Check {
    if holds { Ok(()) } else { doubt(LinkResult::Fails, test, otherwise) }
}

fn peer_chain<'a>(member: &'a Member) -> Result<&'a Chain, Doubt> {
    member.in_use(Role::Peer).map(|held| &held.chain).ok_or_else(|| Doubt {
        result: LinkResult::Unknown,
        test: Test::Presence,
        reason: format!("{}'s peer certificate is not known", member.name),
    })
}

/// What both sides ask of the other's certificate.
fn verify(judge: &Member, owner: &Member, chain: &Chain, moment: Moment) -> Check {
    let subject = format!("{}'s peer certificate", owner.name);
    let (roots, leaf, flags) = (judge.roots.of(Role::Peer), &chain.leaf, &judge.flags);
    if let Some(fault) = moment.fault(chain, roots) {
        return doubt(LinkResult::Fails, Test::Dates, format!("{subject} {fault}"));
    }
    let is_like_own = || peer_chain(judge).is_ok_and(|own| !own.leaf.has_other_issuer_than(leaf));
    let trust = match chain.trust(roots) {
        Trust::Refused => {
            let reason = format!("{subject} is from a CA that {} does not trust", judge.name);
            doubt(LinkResult::Fails, Test::Trust, reason)
        }
        Trust::Unknown if peer_chain(judge).is_ok() && !is_like_own() => {
            let reason = format!(
                "{subject} has another issuer than {}'s, whose trusted CAs are not known",
                judge.name
            );
            doubt(LinkResult::Unknown, Test::Trust, reason)
        }
        _ => Ok(()),
    };
    let (names, hosts) = (&flags.allowed_common_names, &flags.allowed_hosts);
    let is_allowed = (names.is_empty() || names.contains(&leaf.common_name))
        && (hosts.is_empty() || hosts.iter().any(|host| leaf.covers(host)));
    let refused =
        format!("{subject} is not one that {}'s --peer-cert-allowed-* flags admit", judge.name);
    worst([trust, require(is_allowed, Test::AllowList, refused)])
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
fn check_source(owner: &str, leaf: &Certificate, source: Option<IpAddr>) -> Check {
    if leaf.dns_names.is_empty() && leaf.ip_addresses.is_empty() {
        return Ok(());
    }
    let Some(source) = source else {
        let result = if leaf.ip_addresses.is_empty() {
            LinkResult::DependsOnDns
        } else {
            LinkResult::Unknown
        };
        return doubt(
            result,
            Test::Source,
            format!("the address that {owner} dials from is not known"),
        );
    };
    // A DNS SAN is looked up. One that spells an address resolves to that address, and
    // `localhost` to loopback, whatever any DNS server says.
    let resolves = |name: &String| match parse_ip(name) {
        Some(ip) => Some(ip == source),
        None => name.eq_ignore_ascii_case("localhost").then_some(source.is_loopback()),
    };
    if leaf.ip_addresses.contains(&source)
        || leaf.dns_names.iter().any(|name| resolves(name) == Some(true))
    {
        return Ok(());
    }
    let lacks = format!("{owner} dials from {source}, which its peer certificate lacks");
    let open: Vec<&String> =
        leaf.dns_names.iter().filter(|name| resolves(name).is_none()).collect();
    match open.is_empty() {
        true => doubt(LinkResult::Fails, Test::Source, lacks),
        false => {
            let reason = format!(
                "{lacks}; it passes only if DNS ties that address to {}",
                text::some_of(&open, 3)
            );
            doubt(LinkResult::DependsOnDns, Test::Source, reason)
        }
    }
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
            let check = check_source("m0", &leaf, parse_ip("10.0.0.1"));
            check.map_or_else(|doubt| doubt.result, |()| LinkResult::Ok)
        };
        assert_eq!(result(&[], &[]), LinkResult::Ok);
        assert_eq!(result(&["a"], &["10.0.0.1"]), LinkResult::Ok);
        assert_eq!(result(&["10.0.0.1"], &[]), LinkResult::Ok);
        assert_eq!(result(&[], &["10.0.0.2"]), LinkResult::Fails);
        assert_eq!(result(&["localhost", "10.0.0.2"], &[]), LinkResult::Fails);
        assert_eq!(result(&["localhost", "*.a"], &["10.0.0.2"]), LinkResult::DependsOnDns);
    }
}
