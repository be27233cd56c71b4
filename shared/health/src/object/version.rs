//! OpenShift's ClusterVersion and ClusterOperator. upgrade-history's ledger stores them as they
//! are serialized here, so a change to that is a change to a stored format.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Condition, Status, or_default};

/// Metadata with the field managers, which tell who wrote a field, and when.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ManagedMeta {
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

impl ManagedMeta {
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
#[serde(default)]
pub struct ClusterVersion {
    pub metadata: ManagedMeta,
    #[serde(deserialize_with = "or_default")]
    pub spec: VersionSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: VersionStatus,
}

impl ClusterVersion {
    /// The name of the only one.
    pub const NAME: &str = "version";

    /// The N of the newest release 4.N. A later major release is past every N.
    pub fn minor(&self) -> Option<u32> {
        let history = self.status.history.iter().map(|entry| &entry.version);
        history.chain([&self.status.desired.version]).find_map(|version| {
            let mut numbers = version.split(['.', '-']).map(str::parse::<u32>);
            match (numbers.next()?.ok()?, numbers.next()?.ok()?) {
                (4, minor) => Some(minor),
                (5.., _) => Some(u32::MAX),
                _ => None,
            }
        })
    }

    /// The condition of this type, if it has this status.
    pub fn when(&self, kind: &str, status: Status) -> Option<&Condition> {
        Condition::when(&self.status.conditions, kind, status)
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
    pub overrides: Vec<ComponentOverride>,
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
pub struct ComponentOverride {
    pub kind: String,
    pub name: String,
    pub unmanaged: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct VersionStatus {
    #[serde(deserialize_with = "or_default", skip_serializing)]
    pub desired: Release,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    /// Newest first.
    #[serde(deserialize_with = "or_default")]
    pub history: Vec<HistoryEntry>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub available_updates: Vec<Release>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub conditional_updates: Vec<ConditionalUpdate>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HistoryEntry {
    #[serde(deserialize_with = "or_default")]
    pub version: String,
    #[serde(deserialize_with = "or_default")]
    pub image: String,
    pub state: UpdateState,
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
#[schemars(rename = "State")]
pub enum UpdateState {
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
        Condition::find(&self.conditions, "Recommended")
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
    pub metadata: ManagedMeta,
    #[serde(deserialize_with = "or_default")]
    pub status: ClusterOperatorStatus,
}

impl ClusterOperator {
    pub fn when(&self, kind: &str, status: Status) -> Option<&Condition> {
        Condition::when(&self.status.conditions, kind, status)
    }

    pub fn newest_time(&self) -> Option<Timestamp> {
        let transitions = self.status.conditions.iter().map(|it| it.last_transition_time);
        transitions.max().flatten().max(self.metadata.status_written())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClusterOperatorStatus {
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    pub versions: Vec<OperandVersion>,
}

impl ClusterOperatorStatus {
    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        Condition::find(&self.conditions, kind)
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
