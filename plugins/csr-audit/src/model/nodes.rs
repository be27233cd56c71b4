//! The Nodes, Machines and inventory, indexed by name and address.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use triage::object::{Address, AddressKind, Node};

use super::liveness::{self, Liveness};
use super::reserved::{Reserved, ReservedFor};
use crate::evidence::Evidence;
use crate::evidence::host::Host;
use crate::evidence::inventory::Inventory;
use crate::evidence::objects::Machine;

pub struct NodeIndex<'a> {
    pub inventory: &'a Inventory,
    pub(super) reserved: Reserved,
    nodes: HashMap<&'a str, &'a Node>,
    has_every_node: bool,
    leases: HashMap<&'a str, Timestamp>,
    linked: HashMap<&'a str, Vec<&'a Machine>>,
    /// By each name that their node could take.
    unlinked: HashMap<Host, Vec<&'a Machine>>,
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
    /// The Node has addresses, and this is not one of them.
    Unlisted,
    Reserved(ReservedFor),
    Another(Owner<'a>),
}

impl<'a> NodeIndex<'a> {
    pub fn new(evidence: &'a Evidence, collected: Timestamp) -> Self {
        let renewals = evidence.node_leases.known().iter();
        let mut index = Self {
            inventory: &evidence.inventory,
            reserved: Reserved::new(evidence),
            nodes: evidence.nodes.known().iter().map(|node| (&*node.metadata.name, node)).collect(),
            has_every_node: evidence.nodes.is_complete(),
            leases: renewals
                .filter_map(|lease| Some((&*lease.metadata.name, lease.spec.renew_time?)))
                .collect(),
            linked: HashMap::new(),
            unlinked: HashMap::new(),
            owners: HashMap::new(),
            collected,
        };
        for Node { metadata, status } in evidence.nodes.known() {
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
        let cluster_api = index.of_this_cluster(evidence.cluster_api_machines.known());
        evidence
            .machines
            .known()
            .iter()
            .chain(cluster_api)
            .for_each(|machine| index.add_machine(machine));
        index.owners.values_mut().for_each(|owners| owners.sort());
        index
    }

    /// A management cluster also holds the Machines of other clusters, which prove nothing here.
    /// Those clusters are known by having nodes, none of which is here.
    fn of_this_cluster(&self, machines: &'a [Machine]) -> Vec<&'a Machine> {
        let cluster =
            |machine: &'a Machine| (&machine.metadata.namespace, &machine.spec.cluster_name);
        let (mut here, mut elsewhere) = (HashSet::new(), HashSet::new());
        for machine in machines {
            match machine.node().map(|node| self.presence(node)) {
                Some(Presence::Absent) => elsewhere.insert(cluster(machine)),
                Some(_) => here.insert(cluster(machine)),
                None => false,
            };
        }
        machines
            .iter()
            .filter(|it| here.contains(&cluster(it)) || !elsewhere.contains(&cluster(it)))
            .collect()
    }

    fn add_machine(&mut self, machine: &'a Machine) {
        let (claim, since) = (Claim::Machine(machine.name()), machine.metadata.creation_timestamp);
        for host in hosts(&machine.status.addresses) {
            self.owners.entry(host).or_default().push(Owner { claim, node: machine.node(), since });
        }
        match machine.node() {
            Some(node) => self.linked.entry(node).or_default().push(machine),
            None => (machine.status.addresses.iter().filter(|address| is_name(address))).for_each(
                |name| self.unlinked.entry(Host::new(&name.address)).or_default().push(machine),
            ),
        }
    }

    pub fn presence(&self, name: &str) -> Presence<'a> {
        match self.nodes.get(name) {
            Some(node) => Presence::Exists(node),
            None if self.has_every_node => Presence::Absent,
            None => Presence::Unknown,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.nodes.keys().copied()
    }

    pub fn lease_renewed(&self, node: &str) -> Option<Timestamp> {
        self.leases.get(node).copied()
    }

    /// `None` unless the Node is known to exist.
    pub fn liveness(&self, name: &str) -> Option<Liveness> {
        Some(liveness::of(self.nodes.get(name)?, self.lease_renewed(name), self.collected))
    }

    /// When the node last joined or changed its readiness.
    pub fn changed_at(&self, name: &str) -> Option<Timestamp> {
        let node = self.nodes.get(name)?;
        liveness::ready(node)
            .and_then(|ready| ready.last_transition_time)
            .or(node.metadata.creation_timestamp)
    }

    /// The Machines linked to the node, or else the unlinked ones that have its name.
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
        let is_own_machine = |owner: &Owner| {
            owner.node.is_none()
                && self
                    .machines_of(node)
                    .iter()
                    .any(|own| owner.claim == Claim::Machine(own.name()))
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
        let rival = self
            .other_owner(node, host)
            .filter(|owner| owner.is_firm() || !(is_listed || is_own_name));
        match (rival, self.nodes.get(node).map(|node| &node.status.addresses)) {
            (Some(owner), _) => Backing::Another(owner),
            _ if is_listed => Backing::Inventory,
            (_, Some(own)) if is_own_name || hosts(own).any(|own| own == *host) => Backing::Node,
            (_, Some(own)) if !own.is_empty() => Backing::Unlisted,
            _ => Backing::Nothing,
        }
    }
}

fn hosts(addresses: &[Address]) -> impl Iterator<Item = Host> {
    addresses.iter().filter(|it| !it.address.is_empty()).map(|it| Host::new(&it.address))
}

pub(super) fn is_name(address: &Address) -> bool {
    matches!(
        address.kind,
        AddressKind::Hostname | AddressKind::InternalDns | AddressKind::ExternalDns
    )
}

impl Owner<'_> {
    /// No kubelet could have written this claim.
    pub(super) fn is_firm(&self) -> bool {
        self.claim != Claim::NodeAddress
    }
}
