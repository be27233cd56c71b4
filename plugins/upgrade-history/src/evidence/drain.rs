//! What tells why a node does not drain: its pods, the disruption budgets, events, logs and alerts.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use triage_client::{Answer, Fold, Line, TextKind, Weight};
use triage_health::object::{Condition, Owner, Pod, Status, or_default};

use super::parse::alerts::BudgetAlert;
use super::parse::drain::DrainLog;
use super::selector::Selector;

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
pub static NODE_PODS: TextKind =
    TextKind::supplied("node-pods", "list of a draining node's pods", Weight::Needed);

#[derive(Debug, Default, Deserialize)]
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

impl NodePods {
    /// With only what decides an eviction. A pod's spec and messages may hold secrets.
    pub fn to_line(&self) -> String {
        json!({"node": self.node, "pods": Vec::from_iter(self.pods.iter().map(stored))}).to_string()
    }
}

fn stored(pod: &Pod) -> Value {
    let meta = &pod.metadata;
    let mut annotations = meta.annotations.clone();
    annotations.retain(|key, _| key == "kubernetes.io/config.mirror");
    let owner = |owner: &Owner| json!({"kind": owner.kind, "controller": owner.controller});
    let state = |condition: &Condition| json!({"type": condition.kind, "status": condition.status});
    json!({
        "metadata": {
            "name": meta.name,
            "namespace": pod.namespace(),
            "labels": meta.labels,
            "annotations": annotations,
            "ownerReferences": Vec::from_iter(meta.owner_references.iter().map(owner)),
            "deletionTimestamp": meta.deletion_timestamp,
            "deletionGracePeriodSeconds": meta.deletion_grace_period_seconds,
        },
        "status": {
            "phase": format!("{:?}", pod.status.phase),
            "conditions": Vec::from_iter(pod.status.conditions.iter().map(state)),
        },
    })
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
