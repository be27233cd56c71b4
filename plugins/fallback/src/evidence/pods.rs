//! The pods in an operand's namespace, by what each is for.

use triage_health::object::{Phase, Pod};

use super::message::{self, Installer};
use crate::catalogue::Operand;

/// What follows the operand's prefix in the name of a pod that is not its static pod.
const HELPERS: [&str; 3] = ["guard-", "quorum-guard-", "startup-monitor-"];

/// Pruners and a user's own pods tell nothing of the operand.
pub fn is_relevant(name: &str) -> bool {
    ["installer-", "apiserver-watcher-"].iter().any(|prefix| name.starts_with(prefix))
        || Operand::ALL.iter().any(|operand| name.starts_with(operand.pod_prefix()))
}

/// The node of this pod, if it is the mirror of the operand's static pod.
pub fn static_pod_node(operand: Operand, pod: &Pod) -> Option<&str> {
    let node = pod.metadata.name.strip_prefix(operand.pod_prefix())?.strip_prefix('-')?;
    let is_static = match &*pod.spec.node_name {
        "" => !HELPERS.iter().any(|helper| node.starts_with(helper)),
        name => name == node,
    };
    is_static.then_some(node)
}

pub fn installers(pods: &[Pod]) -> impl Iterator<Item = (Installer<'_>, &Pod)> {
    pods.iter().filter_map(|pod| Some((message::installer(&pod.metadata.name)?, pod)))
}

/// Guards, startup monitors and the like, and the installers that have not ended.
pub fn helpers(operand: Operand, pods: &[Pod]) -> impl Iterator<Item = &Pod> {
    pods.iter().filter(move |pod| {
        static_pod_node(operand, pod).is_none()
            && !(pod.metadata.name.starts_with("installer-") && pod.status.phase == Phase::Failed)
            && pod.status.phase != Phase::Succeeded
    })
}

pub fn is_on(pod: &Pod, node: &str) -> bool {
    match &*pod.spec.node_name {
        "" => pod.metadata.name.strip_suffix(node).is_some_and(|rest| rest.ends_with('-')),
        name => name == node,
    }
}

/// Only a plain Kubernetes cluster has such a pod in kube-system.
pub fn is_of_plain_kubernetes(name: &str) -> bool {
    let prefixes = ["kube-apiserver-", "kube-proxy-", "coredns-", "kube-dns-"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}
