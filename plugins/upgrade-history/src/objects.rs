//! Slim shapes of the objects that are read. The ledger stores these fields, under their wire names.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage::object::{Status, or_default};

/// The name of the one ClusterVersion.
pub const VERSION_NAME: &str = "version";
/// Where the cluster-version operator runs, and writes its events.
pub const VERSION_NAMESPACE: &str = "openshift-cluster-version";

pub const AVAILABLE: &str = "Available";
pub const DEGRADED: &str = "Degraded";
pub const PROGRESSING: &str = "Progressing";
pub const UPGRADEABLE: &str = "Upgradeable";
/// The one entry of an operator's versions that says that it has rolled out.
pub const OPERATOR_VERSION: &str = "operator";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub resource_version: Option<String>,
    pub creation_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Labels>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    managed_fields: Vec<Manager>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Labels {
    #[serde(rename = "hypershift.openshift.io/managed", skip_serializing_if = "Option::is_none")]
    hosted: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Manager {
    manager: String,
    time: Option<Timestamp>,
    #[serde(rename = "fieldsV1", skip_serializing_if = "Option::is_none")]
    fields: Option<Fields>,
}

/// The part of a manager's field tree that leads to `status` and to `spec.desiredUpdate.force`.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Fields {
    #[serde(rename = "f:spec", skip_serializing_if = "Option::is_none")]
    spec: Option<Box<Fields>>,
    #[serde(rename = "f:desiredUpdate", skip_serializing_if = "Option::is_none")]
    desired_update: Option<Box<Fields>>,
    #[serde(rename = "f:force", skip_serializing_if = "Option::is_none")]
    force: Option<Box<Fields>>,
    #[serde(rename = "f:status", skip_serializing_if = "Option::is_none")]
    status: Option<Box<Fields>>,
}

impl Meta {
    pub fn revision(&self) -> Option<u64> {
        self.resource_version.as_ref()?.parse().ok()
    }

    /// When the server last stored a status, to the second.
    pub fn status_written(&self) -> Option<Timestamp> {
        let time = |manager: &Manager| manager.fields.as_ref()?.status.as_ref().and(manager.time);
        self.managed_fields.iter().filter_map(time).max()
    }

    /// The program that owns `spec.desiredUpdate.force`. It is never a user.
    pub fn force_manager(&self) -> Option<&str> {
        self.managed_fields.iter().find_map(|manager| {
            let update = manager.fields.as_ref()?.spec.as_ref()?.desired_update.as_ref()?;
            update.force.as_ref().map(|_| manager.manager.as_str())
        })
    }

    pub fn is_hosted(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.hosted.as_deref() == Some("true"))
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: Arc<str>,
    pub status: Status,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "str::is_empty")]
    pub message: Arc<str>,
    pub last_transition_time: Option<Timestamp>,
}

fn find<'a>(conditions: &'a [Condition], kind: &str) -> Option<&'a Condition> {
    conditions.iter().find(|condition| &*condition.kind == kind)
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClusterVersion {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: VersionSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: VersionStatus,
}

impl ClusterVersion {
    /// The condition of this type, if it has this status.
    pub fn when(&self, kind: &str, status: Status) -> Option<&Condition> {
        find(&self.status.conditions, kind).filter(|condition| condition.status == status)
    }

    /// The newest moment that it records.
    pub fn newest_time(&self) -> Option<Timestamp> {
        let conditions = self.status.conditions.iter().map(|it| it.last_transition_time);
        let history = self.status.history.iter().map(|it| it.completion_time.or(it.started_time));
        conditions.chain(history).max().flatten()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct VersionSpec {
    #[serde(rename = "clusterID")]
    pub cluster_id: Option<String>,
    pub channel: Option<String>,
    pub desired_update: Option<DesiredUpdate>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DesiredUpdate {
    #[serde(flatten)]
    pub release: Release,
    pub force: Option<bool>,
}

impl DesiredUpdate {
    pub fn is_forced(&self) -> bool {
        self.force == Some(true)
    }
}

/// Either part may be empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Release {
    #[serde(deserialize_with = "or_default")]
    pub version: String,
    #[serde(deserialize_with = "or_default")]
    pub image: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Override {
    pub kind: String,
    pub name: String,
    pub unmanaged: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct VersionStatus {
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    /// Newest first.
    #[serde(deserialize_with = "or_default")]
    pub history: Vec<Entry>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub available_updates: Vec<Release>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub conditional_updates: Vec<ConditionalUpdate>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    #[serde(deserialize_with = "or_default")]
    pub version: String,
    #[serde(deserialize_with = "or_default")]
    pub image: String,
    pub state: State,
    pub started_time: Option<Timestamp>,
    pub completion_time: Option<Timestamp>,
    pub verified: Option<bool>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub accepted_risks: String,
}

/// The state of a history entry, as the cluster writes it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
pub enum State {
    /// The release was applied in full once.
    Completed,
    /// It is running, or was replaced before it completed.
    #[default]
    #[serde(other)]
    Partial,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConditionalUpdate {
    pub release: Release,
    #[serde(deserialize_with = "or_default")]
    pub risks: Vec<Risk>,
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
}

impl ConditionalUpdate {
    pub fn recommended(&self) -> Option<&Condition> {
        find(&self.conditions, "Recommended")
    }
}

/// A known risk of an update.
#[derive(Debug, Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Risk {
    pub name: String,
    pub message: String,
    pub url: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClusterOperator {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub status: OperatorStatus,
}

impl ClusterOperator {
    pub fn when(&self, kind: &str, status: Status) -> Option<&Condition> {
        self.status.condition(kind).filter(|condition| condition.status == status)
    }

    pub fn newest_time(&self) -> Option<Timestamp> {
        let transitions = self.status.conditions.iter().map(|it| it.last_transition_time);
        transitions.max().flatten().max(self.metadata.status_written())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OperatorStatus {
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    pub versions: Vec<OperandVersion>,
}

impl OperatorStatus {
    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        find(&self.conditions, kind)
    }

    pub fn version_of(&self, name: &str) -> Option<&str> {
        self.versions.iter().find(|it| it.name == name).map(|it| it.version.as_str())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OperandVersion {
    pub name: String,
    pub version: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pool {
    pub metadata: Meta,
    pub spec: PoolSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct PoolSpec {
    #[serde(deserialize_with = "or_default")]
    pub paused: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Infrastructure {
    #[serde(deserialize_with = "or_default")]
    pub status: InfrastructureStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InfrastructureStatus {
    pub control_plane_topology: Topology,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub enum Topology {
    /// A hosted control plane.
    External,
    SingleReplica,
    #[default]
    #[serde(other)]
    Other,
}
