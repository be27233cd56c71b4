//! Nodes and machine config pools. The ledger stores them as they are serialized here.

use std::ops::Deref;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};
use triage_health::object::{self, Condition, Status, or_default};

use super::selector::{Labels, Selector};

/// A Node, with its machine config annotations parsed.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "object::Node")]
pub struct Node {
    node: object::Node,
    daemon: Daemon,
}

/// The annotations through which the machine config daemon moves a node. An absent one is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Daemon {
    #[serde(rename = "machineconfiguration.openshift.io/currentConfig")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub current: String,
    #[serde(rename = "machineconfiguration.openshift.io/desiredConfig")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub desired: String,
    /// Only in image mode. A node that enters or leaves it has one of the two.
    #[serde(rename = "machineconfiguration.openshift.io/currentImage")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub current_image: String,
    #[serde(rename = "machineconfiguration.openshift.io/desiredImage")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub desired_image: String,
    #[serde(rename = "machineconfiguration.openshift.io/state")]
    pub state: DaemonState,
    #[serde(rename = "machineconfiguration.openshift.io/reason")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// From 4.11: `drain-CONFIG` or `uncordon-CONFIG`.
    #[serde(rename = "machineconfiguration.openshift.io/desiredDrain")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub desired_drain: String,
    #[serde(rename = "machineconfiguration.openshift.io/lastAppliedDrain")]
    #[serde(skip_serializing_if = "String::is_empty")]
    pub applied_drain: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum DaemonState {
    Done,
    Working,
    Rebooting,
    Degraded,
    Unreconcilable,
    #[default]
    Unknown,
}

impl Node {
    /// All that is used of a Node. `--save` stores no more.
    pub const FIELDS: &[&str] = &[
        "/metadata/name",
        "/metadata/resourceVersion",
        "/metadata/creationTimestamp",
        "/metadata/labels",
        "/metadata/annotations/machineconfiguration.openshift.io~1currentConfig",
        "/metadata/annotations/machineconfiguration.openshift.io~1desiredConfig",
        "/metadata/annotations/machineconfiguration.openshift.io~1currentImage",
        "/metadata/annotations/machineconfiguration.openshift.io~1desiredImage",
        "/metadata/annotations/machineconfiguration.openshift.io~1state",
        "/metadata/annotations/machineconfiguration.openshift.io~1reason",
        "/metadata/annotations/machineconfiguration.openshift.io~1desiredDrain",
        "/metadata/annotations/machineconfiguration.openshift.io~1lastAppliedDrain",
        "/spec/unschedulable",
        "/spec/taints",
        "/status/conditions",
    ];

    pub fn name(&self) -> &str {
        self.node.name()
    }

    pub fn daemon(&self) -> &Daemon {
        &self.daemon
    }

    /// `None` if it has no Ready condition.
    pub fn is_ready(&self) -> Option<bool> {
        self.ready().map(Condition::is_true)
    }

    /// What a ledger stores of it, less what is new with every write.
    pub fn stored_state(&self) -> impl Serialize + '_ {
        let StoredNode { metadata, spec, status } = StoredNode::of(self);
        (metadata.labels, metadata.annotations, spec, status)
    }
}

impl Deref for Node {
    type Target = object::Node;

    fn deref(&self) -> &object::Node {
        &self.node
    }
}

impl From<object::Node> for Node {
    fn from(node: object::Node) -> Self {
        Self { daemon: Daemon::of(&node), node }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        StoredNode::of(self) == StoredNode::of(other)
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredNode::of(self).serialize(serializer)
    }
}

/// A node in a ledger. This is a stored format.
#[derive(PartialEq, Serialize)]
struct StoredNode<'a> {
    metadata: StoredMeta<'a>,
    spec: StoredSpec<'a>,
    status: StoredStatus<'a>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct StoredMeta<'a> {
    name: &'a str,
    resource_version: Option<&'a str>,
    creation_timestamp: Option<Timestamp>,
    labels: &'a Labels,
    annotations: &'a Daemon,
}

#[derive(PartialEq, Serialize)]
struct StoredSpec<'a> {
    unschedulable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    taints: Vec<StoredTaint<'a>>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct StoredTaint<'a> {
    key: &'a str,
    time_added: Option<Timestamp>,
}

#[derive(PartialEq, Serialize)]
struct StoredStatus<'a> {
    conditions: &'a [Condition],
}

impl<'a> StoredNode<'a> {
    fn of(Node { node, daemon }: &'a Node) -> Self {
        let taints = node.spec.taints.iter();
        let taints =
            taints.map(|taint| StoredTaint { key: &taint.key, time_added: taint.time_added });
        Self {
            metadata: StoredMeta {
                name: node.name(),
                resource_version: node.metadata.resource_version.as_deref(),
                creation_timestamp: node.metadata.creation_timestamp,
                labels: &node.metadata.labels,
                annotations: daemon,
            },
            spec: StoredSpec { unschedulable: node.spec.unschedulable, taints: taints.collect() },
            status: StoredStatus { conditions: &node.status.conditions },
        }
    }
}

impl Daemon {
    fn of(node: &object::Node) -> Self {
        let read = |name| node.machine_config(name).to_owned();
        Self {
            current: read("currentConfig"),
            desired: read("desiredConfig"),
            current_image: read("currentImage"),
            desired_image: read("desiredImage"),
            state: match node.machine_config("state") {
                "Done" => DaemonState::Done,
                "Working" => DaemonState::Working,
                "Rebooting" => DaemonState::Rebooting,
                "Degraded" => DaemonState::Degraded,
                "Unreconcilable" => DaemonState::Unreconcilable,
                _ => DaemonState::Unknown,
            },
            reason: read("reason"),
            desired_drain: read("desiredDrain"),
            applied_drain: read("lastAppliedDrain"),
        }
    }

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

#[cfg(test)]
mod tests {
    #[test]
    fn a_node_of_a_ledger_is_stored_again_as_it_was() {
        let stored = concat!(
            r#"{"metadata":{"name":"a","resourceVersion":"7","creationTimestamp":null,"#,
            r#""labels":{"x":""},"annotations":{"#,
            r#""machineconfiguration.openshift.io/currentConfig":"c","#,
            r#""machineconfiguration.openshift.io/state":"Unknown"}},"#,
            r#""spec":{"unschedulable":true,"taints":[{"key":"k","timeAdded":null}]},"status":{"#,
            r#""conditions":[{"type":"Ready","status":"True","lastTransitionTime":null}]}}"#,
        );
        let node: super::Node = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&node).unwrap(), stored);
    }
}
