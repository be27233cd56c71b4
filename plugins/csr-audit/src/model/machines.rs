//! Which Machines belong to this cluster.

use std::collections::{HashMap, HashSet};

use triage_health::object::{Address, Node};

use crate::evidence::Evidence;
use crate::evidence::host::{Host, is_ip};
use crate::evidence::objects::Machine;

/// OpenShift keeps only its own Cluster API Machines here.
const OWN_NAMESPACE: &str = "openshift-cluster-api";

/// A management cluster also holds the Machines of other clusters, which prove nothing here. A
/// Cluster API cluster is this one only if one of its Machines is linked to a Node here.
pub fn of_this_cluster<'a>(
    evidence: &'a Evidence,
    nodes: &HashMap<&str, &Node>,
) -> Vec<&'a Machine> {
    let cluster =
        |machine: &'a Machine| (machine.metadata.namespace.as_deref(), &machine.spec.cluster_name);
    let of_cluster_api = evidence.cluster_api_machines.known();
    let mut own_clusters = HashSet::new();
    for machine in of_cluster_api {
        let node = machine.node().and_then(|name| nodes.get(name));
        if machine.metadata.namespace.as_deref() == Some(OWN_NAMESPACE)
            || node.is_some_and(|node| is_same_host(machine, node))
        {
            own_clusters.insert(cluster(machine));
        }
    }
    let own = of_cluster_api.iter().filter(|machine| own_clusters.contains(&cluster(machine)));
    evidence.machines.known().iter().chain(own).collect()
}

/// Two clusters can each have a node of one name.
fn is_same_host(machine: &Machine, node: &Node) -> bool {
    let linked = machine.status.node_ref.as_ref().and_then(|node| node.uid.as_ref());
    if let Some((linked, uid)) = linked.zip(node.metadata.uid.as_ref()) {
        return linked == uid;
    }
    let (own, nodes) = (ips(&machine.status.addresses), ips(&node.status.addresses));
    own.is_empty() || nodes.is_empty() || !own.is_disjoint(&nodes)
}

fn ips(addresses: &[Address]) -> HashSet<Host> {
    addresses.iter().filter(|address| is_ip(address)).map(|ip| Host::new(&ip.address)).collect()
}

/// Its host is gone or going, and its name and addresses may pass to another.
pub fn is_retired(machine: &Machine) -> bool {
    machine.has_failed() || machine.is_being_deleted()
}
