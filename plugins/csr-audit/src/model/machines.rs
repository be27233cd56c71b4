//! Which Machines belong to this cluster, and which of them have no working Node.

use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;
use triage_health::object::{Address, AddressKind, Condition, Node, Status};

use super::Audit;
use super::nodes::{Presence, is_name};
use crate::catalogue::{CsrState, KubeletCert};
use crate::evidence::Evidence;
use crate::evidence::host::Host;
use crate::evidence::objects::Machine;

/// OpenShift keeps only its own Cluster API Machines here.
const OWN_NAMESPACE: &str = "openshift-cluster-api";
/// Bare metal can take most of this to boot and join.
const TIME_TO_JOIN: SignedDuration = SignedDuration::from_hours(1);
/// The drain of its node takes most of this time.
const TIME_TO_DELETE: SignedDuration = SignedDuration::from_hours(1);

/// A management cluster also holds the Machines of other clusters, which prove nothing here. A
/// Cluster API cluster is this one only if one of its Machines is linked to a Node here.
pub fn of_this_cluster<'a>(
    evidence: &'a Evidence,
    nodes: &HashMap<&str, &Node>,
) -> Vec<&'a Machine> {
    let cluster = |it: &'a Machine| (it.metadata.namespace.as_deref(), &it.spec.cluster_name);
    let is_here = |it: &&Machine| {
        it.metadata.namespace.as_deref() == Some(OWN_NAMESPACE)
            || it.node().and_then(|name| nodes.get(name)).is_some_and(|node| is_same_host(it, node))
    };
    let all = evidence.cluster_api_machines.known();
    let here: HashSet<_> = all.iter().filter(is_here).map(cluster).collect();
    evidence
        .machines
        .known()
        .iter()
        .chain(all.iter().filter(|it| here.contains(&cluster(it))))
        .collect()
}

/// Two clusters can each have a node of one name.
fn is_same_host(machine: &Machine, node: &Node) -> bool {
    let linked = machine.status.node_ref.as_ref().and_then(|node| node.uid.as_ref());
    if let Some((linked, uid)) = linked.zip(node.metadata.uid.as_ref()) {
        return linked == uid;
    }
    let ips = |all: &[Address]| {
        let ips = all
            .iter()
            .filter(|it| matches!(it.kind, AddressKind::InternalIp | AddressKind::ExternalIp));
        HashSet::<Host>::from_iter(ips.map(|it| Host::new(&it.address)))
    };
    let (own, nodes) = (ips(&machine.status.addresses), ips(&node.status.addresses));
    own.is_empty() || nodes.is_empty() || !own.is_disjoint(&nodes)
}

/// Its host is gone or going, and its name and addresses may pass to another.
pub fn is_retired(machine: &Machine) -> bool {
    machine.has_failed() || machine.is_being_deleted()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MachineState {
    Failed,
    NodeDeleted,
    NeverJoined,
    /// Its host is starting, so its conditions are not good yet.
    Joining,
    StuckDeleting,
    Other,
}

pub fn states<'a>(audit: &Audit<'a>) -> Vec<(&'a Machine, MachineState)> {
    // The findings about these CSRs say why the Node is missing.
    let asking: HashSet<&str> = (audit.cases.iter())
        .filter(|case| case.csr.kubelet_cert() == Some(KubeletCert::Client))
        .filter(|case| case.verdict().is_approvable() && case.csr.state != CsrState::Failed)
        .filter(|case| case.csr.state != CsrState::Issued || audit.is_just_approved(case))
        .flat_map(|case| audit.nodes.machines_of(case.node()))
        .map(|machine| machine.name())
        .collect();
    let is_absent = |name: &str| matches!(audit.nodes.presence(name), Presence::Absent);
    let state = |machine: &'a Machine| {
        let age = machine.metadata.creation_timestamp.map(|at| audit.read_at.duration_since(at));
        let deleting_for =
            machine.metadata.deletion_timestamp.map(|at| audit.read_at.duration_since(at));
        let mut names = machine.status.addresses.iter().filter(|it| is_name(it));
        let state = match machine.node() {
            _ if machine.has_failed() => MachineState::Failed,
            _ if deleting_for >= Some(TIME_TO_DELETE) => MachineState::StuckDeleting,
            _ if machine.is_being_deleted() || asking.contains(machine.name()) => {
                MachineState::Other
            }
            Some(node) if is_absent(node) => MachineState::NodeDeleted,
            None if age.is_some_and(|age| age < TIME_TO_JOIN) => MachineState::Joining,
            None if is_absent(machine.name()) && names.all(|it| is_absent(&it.address)) => {
                MachineState::NeverJoined
            }
            _ => MachineState::Other,
        };
        (machine, state)
    };
    audit.nodes.machines.iter().copied().map(state).collect()
}

/// Drainable and Terminable are false by design, while a lifecycle hook is set.
pub fn is_bad(condition: &Condition) -> bool {
    let must_hold = ["InstanceExists", "Drained", "Ready", "Healthy", "Succeeded"];
    condition.is_bad()
        || (condition.status != Status::True
            && must_hold.iter().any(|it| condition.kind.ends_with(it)))
}
