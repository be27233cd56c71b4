//! Clusters that have no etcd to see.

use triage_health::object::Topology;

use crate::evidence::Evidence;

/// Why a cluster's etcd cannot be seen from inside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Elsewhere {
    Hosted,
    Managed,
}

pub(super) fn of(evidence: &Evidence) -> Option<Elsewhere> {
    const PROVIDERS: [&str; 4] = [
        "eks.amazonaws.com/",
        "cloud.google.com/gke-",
        "kubernetes.azure.com/",
        "doks.digitalocean.com/",
    ];
    const ROLES: [&str; 4] = ["control-plane", "controlplane", "master", "etcd"];
    if let Some(infrastructure) = evidence.infrastructure.first()
        && infrastructure.status.control_plane_topology == Topology::External
    {
        return Some(Elsewhere::Hosted);
    }
    let nodes = evidence.nodes.all().filter(|nodes| !nodes.is_empty())?;
    let labels = || nodes.iter().flat_map(|node| node.metadata.labels.keys());
    let has_control_plane = labels()
        .filter_map(|key| key.strip_prefix("node-role.kubernetes.io/"))
        .any(|role| ROLES.contains(&role));
    let has_provider = labels().any(|key| PROVIDERS.iter().any(|start| key.starts_with(start)));
    let has_no_pod =
        evidence.system_pods.is_complete() && evidence.operator.all().is_some_and(<[_]>::is_empty);
    if has_control_plane || !evidence.pods().is_empty() {
        return None;
    }
    (has_provider || has_no_pod).then_some(Elsewhere::Managed)
}
