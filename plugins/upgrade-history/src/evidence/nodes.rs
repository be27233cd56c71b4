//! Nodes and machine config pools. The ledger stores them as they are serialized here.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_health::object::{Condition, Status, or_default};

use super::selector::{Labels, Selector};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    pub metadata: NodeMeta,
    #[serde(deserialize_with = "or_default")]
    pub spec: NodeSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: NodeStatus,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeMeta {
    pub name: String,
    pub resource_version: Option<String>,
    pub creation_timestamp: Option<Timestamp>,
    #[serde(deserialize_with = "or_default")]
    pub labels: Labels,
    #[serde(deserialize_with = "or_default")]
    pub annotations: Daemon,
}

/// The annotations through which the machine config daemon moves a node. An absent one is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Daemon {
    #[serde(rename = "machineconfiguration.openshift.io/currentConfig")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub current: String,
    #[serde(rename = "machineconfiguration.openshift.io/desiredConfig")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub desired: String,
    /// Only in image mode. A node that enters or leaves it has one of the two.
    #[serde(rename = "machineconfiguration.openshift.io/currentImage")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub current_image: String,
    #[serde(rename = "machineconfiguration.openshift.io/desiredImage")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub desired_image: String,
    #[serde(rename = "machineconfiguration.openshift.io/state", deserialize_with = "or_default")]
    pub state: DaemonState,
    #[serde(rename = "machineconfiguration.openshift.io/reason")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// From 4.11: `drain-CONFIG` or `uncordon-CONFIG`.
    #[serde(rename = "machineconfiguration.openshift.io/desiredDrain")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub desired_drain: String,
    #[serde(rename = "machineconfiguration.openshift.io/lastAppliedDrain")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub applied_drain: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DaemonState {
    Done,
    Working,
    Rebooting,
    Degraded,
    Unreconcilable,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeSpec {
    #[serde(deserialize_with = "or_default")]
    pub unschedulable: bool,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    taints: Vec<Taint>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Taint {
    key: String,
    time_added: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeStatus {
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

impl Node {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub fn daemon(&self) -> &Daemon {
        &self.metadata.annotations
    }

    pub fn ready(&self) -> Option<&Condition> {
        Condition::find(&self.status.conditions, "Ready")
    }

    /// `None` if it has no Ready condition.
    pub fn is_ready(&self) -> Option<bool> {
        self.ready().map(Condition::is_true)
    }

    /// When it was cordoned, if it is, and the cluster noted the time.
    pub fn cordoned_at(&self) -> Option<Timestamp> {
        let mut taints = self.spec.taints.iter().filter(|_| self.spec.unschedulable);
        taints.find(|taint| taint.key == "node.kubernetes.io/unschedulable")?.time_added
    }

    pub fn is_control_plane(&self) -> bool {
        let has =
            |role| self.metadata.labels.contains_key(&format!("node-role.kubernetes.io/{role}"));
        ["master", "control-plane", "arbiter"].into_iter().any(has)
    }
}

impl Daemon {
    /// Whether the node is on its way to another configuration, or to another OS image.
    pub fn is_moving(&self) -> bool {
        let has_both = !self.current.is_empty() && !self.desired.is_empty();
        (has_both && self.current != self.desired) || self.changes_image()
    }

    pub fn changes_image(&self) -> bool {
        self.current_image != self.desired_image
    }

    /// Whether the daemon has asked for the node's cordon. It lifts that itself.
    pub fn wants_cordon(&self) -> bool {
        self.desired_drain.starts_with("drain-")
    }

    pub fn is_degraded(&self) -> bool {
        matches!(self.state, DaemonState::Degraded | DaemonState::Unreconcilable)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pool {
    pub metadata: PoolMeta,
    #[serde(deserialize_with = "or_default")]
    pub spec: PoolSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: PoolStatus,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PoolMeta {
    pub name: String,
    pub resource_version: Option<String>,
    pub creation_timestamp: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PoolSpec {
    #[serde(deserialize_with = "or_default")]
    pub paused: bool,
    #[serde(deserialize_with = "or_default")]
    pub node_selector: Selector,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_unavailable: Option<Amount>,
    /// The target.
    #[serde(deserialize_with = "or_default")]
    pub configuration: Configuration,
}

/// A number, or a percentage such as `10%`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Amount {
    Number(i64),
    Percent(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Configuration {
    #[serde(deserialize_with = "or_default")]
    pub name: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PoolStatus {
    /// It follows the target when all nodes are ready on it.
    #[serde(deserialize_with = "or_default")]
    pub configuration: Configuration,
    #[serde(rename = "machineCount")]
    pub total: Option<usize>,
    #[serde(rename = "updatedMachineCount")]
    pub updated: Option<usize>,
    #[serde(rename = "readyMachineCount")]
    pub ready: Option<usize>,
    #[serde(rename = "unavailableMachineCount")]
    pub unavailable: Option<usize>,
    #[serde(rename = "degradedMachineCount")]
    pub degraded: Option<usize>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

impl Pool {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// The configuration that its nodes are to get.
    pub fn target(&self) -> &str {
        &self.spec.configuration.name
    }

    /// The condition of this type, if it is true.
    pub fn raised(&self, kind: &str) -> Option<&Condition> {
        Condition::when(&self.status.conditions, kind, Status::True)
    }
}
