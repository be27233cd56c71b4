//! A HostedCluster: a cluster whose control plane runs as pods of a management cluster.

use crate::code::{Code, Severity};
use crate::object::{Condition, Status};

/// The conditions that are copied from the hosted cluster's own ClusterVersion start so.
pub const COPIED: &str = "ClusterVersion";

pub const HOSTED_CLUSTER_UNHEALTHY: Code = Code {
    name: "hosted-cluster-unhealthy",
    severity: Severity::Error,
    summary: "A HostedCluster or a HostedControlPlane reports a fault",
    meaning: "Its control plane is not Available or is Degraded, or HyperShift rejects a part of \
              its spec. This is an error once the control plane, its etcd or its API server has \
              not been Available for 10 minutes, and a warning otherwise.",
    action: "Read the message. Check the pods in the control plane's namespace on the management \
             cluster.",
};

/// The namespace of a HostedCluster's control plane.
pub fn control_plane_namespace(namespace: &str, name: &str) -> String {
    format!("{namespace}-{name}").replace('.', "-")
}

/// Whether the condition reports a fault of the control plane or of the spec.
pub fn is_fault(condition: &Condition) -> bool {
    let must_hold = condition.kind.starts_with("Valid")
        || ["ReconciliationSucceeded", "InfrastructureReady"].contains(&&*condition.kind);
    !condition.kind.starts_with(COPIED)
        && (condition.is_bad() || (must_hold && condition.status == Status::False))
}

/// Whether it says that the hosted cluster's API does not serve.
pub fn is_outage(condition: &Condition) -> bool {
    matches!(&*condition.kind, "Available" | "EtcdAvailable" | "KubeAPIServerAvailable")
        && condition.status == Status::False
}

/// The minutes after which a fault is a warning, and an outage an error.
pub fn patience(is_installing: bool) -> (i64, i64) {
    if is_installing { (30, 60) } else { (5, 10) }
}
