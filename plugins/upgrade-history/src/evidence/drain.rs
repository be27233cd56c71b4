//! What tells why a node does not drain: its pods, the disruption budgets, events, logs and alerts.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_client::{Answer, Fold, Line, TextKind, Weight};
use triage_health::object::{Condition, Status, or_default};

use super::parse::alerts::BudgetAlert;
use super::parse::drain::DrainLog;
use super::selector::{Labels, Selector};

#[derive(Default)]
pub struct DrainEvidence {
    pub budgets: Answer<Budget>,
    /// Read from a cluster, for the nodes that drain.
    pub pods: Answer<NodePods>,
    pub logs: Answer<DrainLog>,
    pub events: Vec<DrainEvent>,
    pub alerts: Answer<BudgetAlert>,
}

/// Only `--save` archives hold it: one line of JSON for a node.
pub static NODE_PODS: TextKind = TextKind {
    name: "node-pods",
    what: "list of a draining node's pods",
    needles: &[],
    pod_logs: |_| false,
    recognises: |_| false,
    weight: Weight::Needed,
    to_save: str::to_owned,
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct NodePods {
    pub node: String,
    pub pods: Vec<Pod>,
}

impl Fold for NodePods {
    fn line(&mut self, line: &str) -> Line {
        let Ok(list) = serde_json::from_str(line) else { return Line::Dropped };
        *self = list;
        Line::Kept
    }
}

/// A pod, with only what decides its eviction. Its spec, which may hold secrets, is not kept.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: PodMeta,
    #[serde(deserialize_with = "or_default")]
    pub status: PodStatus,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodMeta {
    pub name: String,
    pub namespace: String,
    #[serde(deserialize_with = "or_default")]
    pub labels: Labels,
    #[serde(deserialize_with = "or_default")]
    annotations: PodAnnotations,
    #[serde(deserialize_with = "or_default")]
    owner_references: Vec<Owner>,
    /// When its grace period ends.
    pub deletion_timestamp: Option<Timestamp>,
    pub deletion_grace_period_seconds: Option<i64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct PodAnnotations {
    #[serde(rename = "kubernetes.io/config.mirror", skip_serializing_if = "Option::is_none")]
    mirror: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Owner {
    kind: String,
    #[serde(skip_serializing)]
    name: String,
    controller: Option<bool>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PodStatus {
    pub phase: PodPhase,
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<PodCondition>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum PodPhase {
    Pending,
    Running,
    Succeeded,
    Failed,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct PodCondition {
    #[serde(rename = "type")]
    kind: String,
    status: Status,
}

impl Pod {
    /// `NAMESPACE/NAME`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.metadata.namespace, self.metadata.name)
    }

    pub fn is_mirror(&self) -> bool {
        self.metadata.annotations.mirror.is_some()
    }

    pub fn is_of_daemon_set(&self) -> bool {
        let mut owners = self.metadata.owner_references.iter();
        owners.any(|owner| owner.controller == Some(true) && owner.kind == "DaemonSet")
    }

    pub fn is_ready(&self) -> bool {
        let mut conditions = self.status.conditions.iter();
        conditions.any(|it| it.kind == "Ready" && it.status == Status::True)
    }
}

/// A PodDisruptionBudget.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Budget {
    pub metadata: BudgetMeta,
    #[serde(deserialize_with = "or_default")]
    pub spec: BudgetSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: BudgetStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BudgetMeta {
    pub name: String,
    pub namespace: String,
    pub generation: i64,
    #[serde(deserialize_with = "or_default")]
    owner_references: Vec<Owner>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BudgetSpec {
    /// None selects no pod, and an empty one selects all.
    pub selector: Option<Selector>,
    unhealthy_pod_eviction_policy: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BudgetStatus {
    pub observed_generation: i64,
    pub disruptions_allowed: i64,
    pub current_healthy: i64,
    pub desired_healthy: i64,
    pub expected_pods: i64,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

impl Budget {
    /// `NAMESPACE/NAME`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.metadata.namespace, self.metadata.name)
    }

    /// The kind and name of the object whose operator manages it.
    pub fn owner(&self) -> Option<(&str, &str)> {
        let owner = self.metadata.owner_references.first()?;
        Some((&owner.kind, &owner.name))
    }

    /// Its DisruptionAllowed condition, if that is false.
    pub fn closing(&self) -> Option<&Condition> {
        Condition::when(&self.status.conditions, "DisruptionAllowed", Status::False)
    }

    /// The controller's error, if it cannot count the pods. It then leaves the old numbers.
    pub fn sync_failure(&self) -> Option<&Condition> {
        self.closing().filter(|condition| condition.reason == "SyncFailed")
    }

    /// A budget that selects no pod allows no eviction either, and is harmless.
    pub fn has_pods(&self) -> bool {
        self.status.expected_pods > 0
            || self.status.current_healthy > 0
            || self.sync_failure().is_some()
    }

    pub fn always_allows_unhealthy(&self) -> bool {
        self.spec.unhealthy_pod_eviction_policy.as_deref() == Some("AlwaysAllow")
    }
}

pub fn is_drain_reason(reason: &str) -> bool {
    matches!(reason, "DrainThresholdExceeded" | "FailedToDrain")
}

/// An event about a failed drain. The aliases are the names of `events.k8s.io/v1`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DrainEvent {
    #[serde(alias = "regarding", deserialize_with = "or_default")]
    pub involved_object: Involved,
    #[serde(alias = "note", deserialize_with = "or_default")]
    pub message: String,
    #[serde(alias = "deprecatedLastTimestamp")]
    last_timestamp: Option<Timestamp>,
    event_time: Option<Timestamp>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Involved {
    pub name: String,
}

impl DrainEvent {
    pub fn last(&self) -> Option<Timestamp> {
        self.last_timestamp.or(self.event_time)
    }
}
