//! What events say of a node or a machine config pool.

use std::sync::Arc;

const ANNOTATION: &str = " now has machineconfiguration.openshift.io/";

/// One event about a node or a pool.
#[derive(Debug, Clone, PartialEq)]
pub struct MachineNews {
    pub name: Box<str>,
    pub what: MachineChange,
    pub message: Arc<str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MachineChange {
    Ready,
    NotReady,
    Cordoned,
    Uncordoned,
    Draining,
    DrainFailed,
    Updating,
    Rebooting,
    Updated,
    /// Its machine config daemon failed.
    Degraded,
    /// Its daemon no longer reports a failure.
    Recovered,
    Removed,
    /// The only one about a pool: it gave a node a new configuration.
    PoolUpdating,
}

/// The kubelet, the node controller and the machine config daemon send these about a Node.
fn of_node(reason: &str) -> Option<MachineChange> {
    Some(match reason {
        "NodeReady" => MachineChange::Ready,
        "NodeNotReady" => MachineChange::NotReady,
        "NodeNotSchedulable" | "Cordon" => MachineChange::Cordoned,
        "NodeSchedulable" | "Uncordon" => MachineChange::Uncordoned,
        "Drain" => MachineChange::Draining,
        "FailedToDrain" | "DrainThresholdExceeded" => MachineChange::DrainFailed,
        "InClusterUpgrade" | "OSUpdateStarted" => MachineChange::Updating,
        "Reboot" => MachineChange::Rebooting,
        "NodeDone" => MachineChange::Updated,
        "RemovingNode" | "DeletingNode" => MachineChange::Removed,
        _ => return None,
    })
}

pub fn is_reason(reason: &str) -> bool {
    of_node(reason).is_some() || matches!(reason, "SetDesiredConfig" | "AnnotationChange")
}

/// `kind` and `name` are the involved object's. Pods also get `NodeNotReady` events.
pub fn news(kind: &str, name: &str, reason: &str, message: &str) -> Option<MachineNews> {
    let (name, what, message) = match (kind, reason) {
        ("Node", "Drain") if message.starts_with("Drain not required") => {
            (name, MachineChange::Updating, message)
        }
        ("Node", _) => (name, of_node(reason)?, message),
        ("MachineConfigPool", "SetDesiredConfig") => (name, MachineChange::PoolUpdating, message),
        ("MachineConfigPool", "AnnotationChange") => {
            let (node, annotation) = message.strip_prefix("Node ")?.split_once(ANNOTATION)?;
            match annotation.split_once('=')? {
                ("state", "Degraded" | "Unreconcilable") => (node, MachineChange::Degraded, ""),
                ("state", _) => (node, MachineChange::Recovered, ""),
                ("reason", reason) if !reason.is_empty() => (node, MachineChange::Degraded, reason),
                _ => return None,
            }
        }
        _ => return None,
    };
    (!name.is_empty()).then(|| MachineNews { name: name.into(), what, message: message.into() })
}
