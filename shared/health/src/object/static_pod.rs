//! The resource of one of OpenShift's static-pod operators.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Condition, Meta, Status, or_default};

/// A `KubeAPIServer`, `Etcd`, `KubeControllerManager` or `KubeScheduler`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct StaticPodOperator {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: StaticPodSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: StaticPodStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StaticPodSpec {
    #[serde(deserialize_with = "or_default")]
    pub management_state: String,
    pub force_redeployment_reason: Option<String>,
    /// Free-form, like the overrides. Null if absent.
    pub observed_config: Value,
    #[serde(rename = "unsupportedConfigOverrides")]
    pub overrides: Value,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StaticPodStatus {
    #[serde(rename = "latestAvailableRevision", deserialize_with = "revision")]
    pub latest: Option<u32>,
    #[serde(deserialize_with = "or_default")]
    pub node_statuses: Vec<NodeRevision>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

/// One entry of `status.nodeStatuses`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeRevision {
    pub node_name: String,
    /// The last revision that became ready.
    #[serde(rename = "currentRevision", deserialize_with = "revision")]
    pub current: Option<u32>,
    #[serde(rename = "targetRevision", deserialize_with = "revision")]
    pub target: Option<u32>,
    /// From 4.9, this and the fields below stay after a later success.
    #[serde(rename = "lastFailedRevision", deserialize_with = "revision")]
    pub failed: Option<u32>,
    #[serde(deserialize_with = "or_default")]
    pub last_failed_reason: String,
    pub last_failed_time: Option<Timestamp>,
    #[serde(deserialize_with = "or_default")]
    pub last_failed_count: u32,
    #[serde(deserialize_with = "or_default")]
    pub last_fallback_count: u32,
    #[serde(deserialize_with = "or_default")]
    pub last_failed_revision_errors: Vec<String>,
}

/// Absent, null and 0 all mean that there is none.
fn revision<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    Ok(Option::<u32>::deserialize(deserializer)?.filter(|number| *number > 0))
}

impl StaticPodOperator {
    /// The condition of this type, if it is true.
    pub fn raised(&self, kind: &str) -> Option<&Condition> {
        Condition::when(&self.status.conditions, kind, Status::True)
    }

    /// An operator in this state makes no revision and moves no node.
    pub fn is_unmanaged(&self) -> bool {
        matches!(&*self.spec.management_state, "Unmanaged" | "Removed")
    }
}

impl NodeRevision {
    pub fn fell_back(&self) -> bool {
        self.last_failed_reason == "OperandFailedFallback"
    }

    /// Before 4.9 no reason is recorded, and only the error's prefix tells.
    pub fn installer_failed(&self) -> bool {
        let from_installer = |error: &String| error.starts_with("installer: ");
        match &*self.last_failed_reason {
            "" => self.last_failed_revision_errors.iter().any(from_installer),
            reason => reason == "InstallerFailed",
        }
    }
}
