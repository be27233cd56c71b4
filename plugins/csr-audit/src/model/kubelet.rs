//! The reasons for and against a kubelet's CSR that the signer would accept.

use std::collections::BTreeMap;

use super::backlog::CLOCK_SKEW;
use super::nodes::{Backing, NodeIndex, Presence};
use super::reason::{Note, Reason};
use super::reserved::is_localhost;
use crate::catalogue::KubeletCert;
use crate::evidence::csr::Csr;
use crate::evidence::host::{Host, is_host_name};
use crate::evidence::identity::{BOOTSTRAPPER, NODE_PREFIX, NODES_GROUP};
use crate::evidence::pkcs10::Pkcs10;
use triage_health::node::Liveness;

pub fn reasons<'a>(
    csr: &'a Csr,
    request: &Pkcs10,
    cert: KubeletCert,
    nodes: &NodeIndex<'a>,
) -> Vec<Reason<'a>> {
    // An obfuscator rewrites the requester, but not the subject, which is encoded.
    if csr.requester != request.common_name && nodes.is_hidden(&csr.requester) {
        return vec![Reason::Hidden];
    }
    let node = request.common_name.strip_prefix(NODE_PREFIX).unwrap_or_default();
    let mut reasons = Vec::from_iter(requester(csr).into_iter().chain(node_name(node, nodes)));
    match cert {
        KubeletCert::Serving => reasons.extend(serving(request, node, nodes)),
        KubeletCert::Client if csr.is_bootstrap() => {
            let (own, retired) = (bootstrap(csr, node, nodes), retired_machine(node, nodes));
            if retired.is_none() || own != Reason::UnlistedNode {
                reasons.push(own);
            }
            reasons.extend(retired);
        }
        KubeletCert::Client if csr.requester == csr.common_name() => {
            reasons.push(renewal(node, nodes))
        }
        KubeletCert::Client => {}
    }
    reasons
}

pub fn notes<'a>(csr: &Csr, nodes: &NodeIndex<'a>) -> Vec<Note<'a>> {
    let Some((node, request)) = csr.node().zip(csr.request.as_ref().ok()) else {
        return Vec::new();
    };
    let (inventory, mut notes) = (nodes.inventory, Vec::new());
    if inventory.names().next().is_some() && !inventory.has(node) {
        notes.extend(inventory.near_match(node).map(Note::NearMatch));
    }
    for ip in request.ip_addresses.iter().copied().map(Host::Ip) {
        if let Some(object) = nodes.egress.get(&ip) {
            notes.push(Note::EgressIp {
                ip: ip.into(),
                kind: object.kind(),
                name: &object.metadata.name,
            });
        }
    }
    notes
}

/// The host of such a Machine should not be asking to join, unless something else expects it.
fn retired_machine<'a>(node: &str, nodes: &NodeIndex<'a>) -> Option<Reason<'a>> {
    let machine = nodes.retired_machine(node)?;
    (nodes.machines_of(node).is_empty() && !nodes.inventory.has(node)).then(|| {
        Reason::RetiredMachine { machine: machine.name(), has_failed: machine.has_failed() }
    })
}

/// The signer does not compare the subject with the requester.
fn requester(csr: &Csr) -> Option<Reason<'_>> {
    if csr.requester == csr.common_name() {
        (!csr.has_group(NODES_GROUP)).then_some(Reason::NotInNodesGroup)
    } else if csr.is_bootstrap() {
        csr.is_from_installer().then_some(Reason::InstallerCertificate)
    } else if csr.requester == BOOTSTRAPPER && !csr.is_from_openshift_bootstrapper() {
        Some(Reason::WrongBootstrapGroups(&csr.groups))
    } else {
        Some(Reason::WrongRequester)
    }
}

/// The signer accepts any text as a node's name.
fn node_name<'a>(node: &str, nodes: &NodeIndex) -> Option<Reason<'a>> {
    let host = Host::new(node);
    if !is_host_name(node) {
        return Some(Reason::InvalidNodeName);
    }
    if is_localhost(&host) {
        return Some(Reason::LocalhostNodeName);
    }
    let reserved = nodes.reserved.reason(&host)?;
    nodes.machine_listing(node, &host).is_none().then_some(Reason::ReservedNodeName(reserved))
}

/// The holder of a serving certificate can answer for each name in it.
fn serving<'a>(request: &Pkcs10, node: &str, nodes: &NodeIndex<'a>) -> Vec<Reason<'a>> {
    let mut hosts: BTreeMap<Backing, Vec<Host>> = BTreeMap::new();
    for host in request.dns_names.iter().map(|name| Host::new(name)) {
        hosts.entry(nodes.backing_of_name(node, &host)).or_default().push(host);
    }
    for host in request.ip_addresses.iter().copied().map(Host::Ip) {
        hosts.entry(nodes.backing(node, &host)).or_default().push(host);
    }
    hosts.into_iter().map(|(backing, hosts)| Reason::Hosts(backing, hosts.into())).collect()
}

/// The node's current certificate proves who it is. What is left to ask is if it should exist.
fn renewal<'a>(node: &str, nodes: &NodeIndex<'a>) -> Reason<'a> {
    if let Some(machine) = nodes.machines_of(node).first() {
        Reason::RenewalWithMachine { machine: machine.name() }
    } else if nodes.inventory.has(node) {
        Reason::RenewalInInventory
    } else if let Presence::Exists(_) = nodes.presence(node) {
        Reason::RenewalWithNodeOnly
    } else {
        Reason::RenewalOfUnlistedNode
    }
}

fn bootstrap<'a>(csr: &Csr, node: &str, nodes: &NodeIndex<'a>) -> Reason<'a> {
    let was_reporting = (csr.created().zip(nodes.lease_renewed(node)))
        .is_some_and(|(filed, renewed)| renewed.duration_since(filed) > CLOCK_SKEW);
    match nodes.liveness(node) {
        Some(Liveness::Reporting) => Reason::NodeReporting,
        // A node that stopped later, as in an outage, had no need for this CSR.
        Some(Liveness::Silent(_)) if was_reporting => Reason::NodeReportedAfterFiling,
        Some(Liveness::Silent(silence)) => Reason::NodeSilent(silence),
        Some(Liveness::Unknown) => Reason::LivenessUnknown,
        None => bootstrap_without_node(node, nodes),
    }
}

fn bootstrap_without_node<'a>(node: &str, nodes: &NodeIndex<'a>) -> Reason<'a> {
    let (machine, is_listed) = (nodes.machines_of(node).first(), nodes.inventory.has(node));
    // An address in another Node's status counts only if there is no better evidence.
    let owner = nodes.other_owner(node, &Host::new(node));
    if let Some(owner) = owner.filter(|owner| owner.is_firm() || (machine.is_none() && !is_listed))
    {
        return Reason::NodeNameTaken(owner);
    }
    if let Presence::Unknown = nodes.presence(node) {
        return Reason::NodesUnknown;
    }
    match machine {
        Some(new) if new.node().is_none() => Reason::NewMachine { machine: new.name() },
        Some(linked) if !is_listed => Reason::NodeDeleted { machine: linked.name() },
        None if !is_listed => Reason::UnlistedNode,
        _ => Reason::NewInInventory,
    }
}
