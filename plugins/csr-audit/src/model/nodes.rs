//! The Nodes, Machines and inventory, indexed by name and address.

use std::collections::HashMap;

use jiff::Timestamp;
use triage_health::node::{self, Liveness, Silence};
use triage_health::object::{Address, Node};

use super::machines::{self, is_retired};
use super::reserved::{Reserved, ReservedFor};
use crate::evidence::Evidence;
use crate::evidence::host::{Host, is_name, is_obfuscated};
use crate::evidence::inventory::Inventory;
use crate::evidence::objects::{Egress, Machine};

pub struct NodeIndex<'a> {
    pub inventory: &'a Inventory,
    /// Of this cluster, in any phase.
    pub machines: Vec<&'a Machine>,
    /// The input's node names are obfuscated, and those inside its CSRs are not.
    pub has_hidden_names: bool,
    pub(super) reserved: Reserved,
    pub(super) egress: HashMap<Host, &'a Egress>,
    is_from_files: bool,
    nodes: HashMap<&'a str, &'a Node>,
    has_every_node: bool,
    leases: HashMap<&'a str, Timestamp>,
    linked: HashMap<&'a str, Vec<&'a Machine>>,
    /// By each name that their node could take.
    unlinked: HashMap<Host, Vec<&'a Machine>>,
    /// The Machines that failed or are being deleted, by their node's names.
    retired: HashMap<Host, &'a Machine>,
    owners: HashMap<Host, Vec<Owner<'a>>>,
    collected: Timestamp,
}

#[derive(Clone, Copy)]
pub enum Presence<'a> {
    Exists(&'a Node),
    Absent,
    Unknown,
}

/// The owner of a name or an address, and where that is recorded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner<'a> {
    pub claim: Claim<'a>,
    pub node: Option<&'a str>,
    pub since: Option<Timestamp>,
}

/// Most reliable first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim<'a> {
    NodeName,
    Machine(&'a str),
    Inventory,
    NodeAddress,
}

/// What the evidence says of one name in a node's CSR.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Backing<'a> {
    Machine(&'a str),
    Inventory,
    Node,
    Nothing,
    /// The addresses that could list it are obfuscated.
    Hidden,
    /// It is an IP address in place of a DNS name.
    IpAsName,
    /// The Node has addresses, and this is not one of them.
    Unlisted,
    Reserved(ReservedFor),
    Another(Owner<'a>),
}

impl<'a> NodeIndex<'a> {
    pub fn new(evidence: &'a Evidence, collected: Timestamp) -> Self {
        let renewals = evidence.node_leases.known().iter();
        let nodes: HashMap<_, _> =
            evidence.nodes.known().iter().map(|node| (&*node.metadata.name, node)).collect();
        let has_hidden_names =
            evidence.is_from_files && nodes.keys().any(|name| is_obfuscated(name));
        let mut egress = HashMap::new();
        for object in &evidence.egress {
            egress.extend(object.ips().map(|ip| (Host::new(ip), object)));
        }
        let mut index = Self {
            inventory: &evidence.inventory,
            machines: machines::of_this_cluster(evidence, &nodes),
            has_hidden_names,
            egress,
            is_from_files: evidence.is_from_files,
            retired: HashMap::new(),
            reserved: Reserved::new(evidence),
            nodes,
            has_every_node: evidence.nodes.is_complete() && !has_hidden_names,
            leases: renewals
                .filter_map(|lease| Some((&*lease.metadata.name, lease.spec.renew_time?)))
                .collect(),
            linked: HashMap::new(),
            unlinked: HashMap::new(),
            owners: HashMap::new(),
            collected,
        };
        for Node { metadata, status, .. } in evidence.nodes.known() {
            let owner = |claim| Owner {
                claim,
                node: Some(&*metadata.name),
                since: metadata.creation_timestamp,
            };
            index.owners.entry(Host::new(&metadata.name)).or_default().push(owner(Claim::NodeName));
            for host in hosts(&status.addresses) {
                index.owners.entry(host).or_default().push(owner(Claim::NodeAddress));
            }
        }
        index.machines.clone().into_iter().for_each(|machine| index.add_machine(machine));
        index.owners.values_mut().for_each(|owners| owners.sort());
        index
    }

    fn add_machine(&mut self, machine: &'a Machine) {
        if is_retired(machine) {
            let names = machine.host_names().chain(machine.node());
            self.retired.extend(names.map(|name| (Host::new(name), machine)));
            return;
        }
        let (claim, since) = (Claim::Machine(machine.name()), machine.metadata.creation_timestamp);
        for host in hosts(&machine.status.addresses) {
            self.owners.entry(host).or_default().push(Owner { claim, node: machine.node(), since });
        }
        if let Some(node) = machine.node() {
            self.linked.entry(node).or_default().push(machine);
            return;
        }
        for name in machine.host_names() {
            self.unlinked.entry(Host::new(name)).or_default().push(machine);
        }
    }

    pub fn presence(&self, name: &str) -> Presence<'a> {
        match self.nodes.get(name) {
            Some(node) => Presence::Exists(node),
            None if self.has_every_node => Presence::Absent,
            None => Presence::Unknown,
        }
    }

    pub fn silent_names(&self) -> impl Iterator<Item = &'a str> {
        self.nodes.keys().copied().filter(|name| self.silence(name).is_some())
    }

    pub fn lease_renewed(&self, node: &str) -> Option<Timestamp> {
        self.leases.get(node).copied()
    }

    /// `None` unless the Node is known to exist.
    pub fn liveness(&self, name: &str) -> Option<Liveness> {
        Some(Liveness::of(self.nodes.get(name)?, self.lease(name)))
    }

    pub fn silence(&self, name: &str) -> Option<Silence> {
        self.liveness(name)?.silence()
    }

    pub fn lease(&self, name: &str) -> node::Lease {
        node::Lease { renewed: self.lease_renewed(name), read_at: self.collected }
    }

    /// When the node last joined or changed its readiness.
    pub fn changed_at(&self, name: &str) -> Option<Timestamp> {
        let node = self.nodes.get(name)?;
        node.ready()
            .and_then(|ready| ready.last_transition_time)
            .or(node.metadata.creation_timestamp)
    }

    pub fn retired_machine(&self, node: &str) -> Option<&'a Machine> {
        self.retired.get(&Host::new(node)).copied()
    }

    /// The nodes whose kubelets renew a Lease, though they have no Node.
    pub fn unregistered(&self) -> impl Iterator<Item = &'a str> {
        let is_fresh = |at: &Timestamp| self.collected.duration_since(*at) <= node::STALE_AFTER;
        (self.leases.iter().filter(move |(_, at)| is_fresh(at)).map(|(name, _)| *name))
            .filter(|name| matches!(self.presence(name), Presence::Absent))
    }

    pub(super) fn is_hidden(&self, text: &str) -> bool {
        self.is_from_files && is_obfuscated(text)
    }

    /// The Machines linked to the node, or else the unlinked ones that have its name. A retired
    /// Machine is not among them.
    pub fn machines_of(&self, node: &str) -> &[&'a Machine] {
        let machines = self.linked.get(node).or_else(|| self.unlinked.get(&Host::new(node)));
        machines.map_or(&[], Vec::as_slice)
    }

    pub(super) fn machine_listing(&self, node: &str, host: &Host) -> Option<&'a Machine> {
        let lists = |machine: &&Machine| hosts(&machine.status.addresses).any(|own| own == *host);
        self.machines_of(node).iter().copied().find(lists)
    }

    /// The most reliable claim on the host, except by this node and its Machines.
    pub(super) fn other_owner(&self, node: &str, host: &Host) -> Option<Owner<'a>> {
        let machines = self.machines_of(node);
        let is_own_machine = |owner: &Owner| {
            owner.node.is_none()
                && machines.iter().any(|own| owner.claim == Claim::Machine(own.name()))
        };
        let mut owners = self.owners.get(host).into_iter().flatten().copied();
        let in_cluster = owners.find(|owner| owner.node != Some(node) && !is_own_machine(owner));
        let listed = self.inventory.owner(host).filter(|owner| *owner != node);
        let listed =
            listed.map(|node| Owner { claim: Claim::Inventory, node: Some(node), since: None });
        in_cluster.into_iter().chain(listed).min()
    }

    pub fn backing(&self, node: &str, host: &Host) -> Backing<'a> {
        if let Some(machine) = self.machine_listing(node, host) {
            return Backing::Machine(machine.name());
        }
        if let Some(what) = self.reserved.reason(host) {
            return Backing::Reserved(what);
        }
        let is_listed = self.inventory.owner(host) == Some(node);
        let is_own_name = *host == Host::new(node);
        // A kubelet can write any address into its Node. Such a claim does not count against a node
        // that has better evidence. An inventory that the cluster contradicts is out of date.
        if let Some(owner) = self.other_owner(node, host)
            && (owner.is_firm() || !(is_listed || is_own_name))
        {
            return Backing::Another(owner);
        }
        if is_listed {
            return Backing::Inventory;
        }
        let own = self.addresses_of(node);
        if (is_own_name && self.nodes.contains_key(node)) || hosts(own).any(|own| own == *host) {
            return Backing::Node;
        }
        let of_machines =
            self.machines_of(node).iter().flat_map(|machine| &machine.status.addresses);
        let is_same_type = |address: &&Address| is_name(address) == matches!(host, Host::Name(_));
        if of_machines.chain(own).filter(is_same_type).any(|own| self.is_hidden(&own.address)) {
            return Backing::Hidden;
        }
        if own.is_empty() { Backing::Nothing } else { Backing::Unlisted }
    }

    fn addresses_of(&self, node: &str) -> &'a [Address] {
        self.nodes.get(node).map_or(&[], |node| &node.status.addresses)
    }

    /// A kubelet asks for an IP address as a DNS name only if its Node lists it as one.
    pub(super) fn backing_of_name(&self, node: &str, host: &Host) -> Backing<'a> {
        let backing = self.backing(node, host);
        if matches!(host, Host::Name(_))
            || matches!(backing, Backing::Reserved(_) | Backing::Another(_))
        {
            return backing;
        }
        let is_listing =
            |address: &Address| is_name(address) && Host::new(&address.address) == *host;
        for machine in self.machines_of(node) {
            if machine.status.addresses.iter().any(is_listing) {
                return Backing::Machine(machine.name());
            }
        }
        if self.addresses_of(node).iter().any(is_listing) {
            Backing::Node
        } else {
            Backing::IpAsName
        }
    }
}

fn hosts(addresses: &[Address]) -> impl Iterator<Item = Host> {
    addresses.iter().filter(|own| !own.address.is_empty()).map(|own| Host::new(&own.address))
}

impl Owner<'_> {
    /// No kubelet could have written this claim.
    pub(super) fn is_firm(&self) -> bool {
        self.claim != Claim::NodeAddress
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::evidence::for_tests::{Cluster, at_minute};

    #[test]
    fn the_most_reliable_source_backs_a_name() {
        let status = json!({"addresses": [{"type": "InternalIP", "address": "192.0.2.1"}]});
        let cluster = Cluster::new()
            .machine("w0")
            .node("bare", "True")
            .with(|all| &mut all.nodes, json!({"metadata": {"name": "w1"}, "status": status}));
        let index = NodeIndex::new(&cluster.0, at_minute(0));
        let w1 = |claim| Backing::Another(Owner { claim, node: Some("w1"), since: None });
        let cases = [
            ("w0", "w0", Backing::Machine("w0")),
            ("w1", "w1", Backing::Node),
            ("w1", "192.0.2.1", Backing::Node),
            ("w1", "192.0.2.2", Backing::Unlisted),
            ("w1", "kubernetes", Backing::Reserved(ReservedFor::ApiName)),
            ("w0", "w1", w1(Claim::NodeName)),
            ("w0", "192.0.2.1", w1(Claim::NodeAddress)),
            ("bare", "192.0.2.2", Backing::Nothing),
            ("new", "new", Backing::Nothing),
        ];
        for (node, host, expected) in cases {
            assert_eq!(index.backing(node, &Host::new(host)), expected, "{host} of {node}");
        }
        assert_eq!(index.backing_of_name("w1", &Host::new("192.0.2.1")), Backing::IpAsName);
    }
}
