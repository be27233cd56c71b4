//! Logged TLS errors, each tied to the member whose certificate was refused.

use std::net::IpAddr;

use triage_health::certificate::Host;

use super::member::only_member;
use super::writers::{by_address, by_id, by_node, by_origin};
use super::{Etcd, Member, Role};
use crate::evidence::tls_log::{Repeats, Side, TlsError};

/// One kind of error in one log.
pub struct Logged<'a> {
    /// The member whose certificate was refused.
    pub owner: Option<usize>,
    pub error: &'a TlsError,
    pub repeats: Repeats,
}

pub fn attribute<'a>(etcd: &Etcd<'a>) -> Vec<Logged<'a>> {
    let members = &etcd.members;
    let mut logged = Vec::new();
    for log in etcd.evidence.logs.known() {
        // Only some lines name their writer.
        let signed = log.content.tls.errors.keys().find_map(|error| by_id(members, error.logger?));
        let writer = by_origin(members, &log.origin).or(signed);
        for (error, &repeats) in &log.content.tls.errors {
            // `talosctl logs` may join the logs of several nodes.
            let writer = error.node.as_deref().map_or(writer, |node| by_node(members, node));
            let writer = error.logger.and_then(|id| by_id(members, id)).or(writer);
            let owner = match &error.side {
                Side::Dialled(_) if error.is_own_fault() => writer,
                Side::Dialled(id) => {
                    by_id(members, *id).or_else(|| by_dialled_host(members, error))
                }
                Side::Listened { source, dns_names, ip_addresses } => {
                    let dialler = by_address(members, *source);
                    // Older logs do not say which port was dialled, and only the peer port checks
                    // the source. Any other error from no member's address is a client's.
                    if dialler.is_none() && !error.is_about_source() {
                        continue;
                    }
                    if error.is_own_fault() {
                        writer
                    } else {
                        dialler.or_else(|| by_names(members, dns_names, ip_addresses))
                    }
                }
            };
            logged.push(Logged { owner, error, repeats });
        }
    }
    logged
}

/// For members whose IDs are unknown.
fn by_dialled_host(members: &[Member], error: &TlsError) -> Option<usize> {
    let host = Host::new(error.quoted_names()?.1);
    only_member(members, |member| {
        member.id.is_none() && member.peer_urls.iter().any(|url| url.host == host)
    })
}

/// The member whose peer certificate has just these names, or else whose address is among them.
fn by_names(members: &[Member], dns_names: &[String], ips: &[IpAddr]) -> Option<usize> {
    let same = only_member(members, |member| {
        let leaf = member.in_use(Role::Peer).map(|cert| &cert.chain.leaf);
        leaf.is_some_and(|leaf| leaf.dns_names == dns_names && leaf.ip_addresses == ips)
    });
    same.or_else(|| {
        only_member(members, |member| member.addresses().iter().any(|ip| ips.contains(ip)))
    })
}
