//! Deployments, DaemonSets, StatefulSets, ReplicaSets, ReplicationControllers and Jobs, as one shape.

use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;
use crate::graph::reference::Kind;
use crate::graph::selector::Labels;
use crate::object::{Condition, Status};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Workload {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    spec: Spec,
    #[serde(deserialize_with = "or_default")]
    status: WorkloadStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Spec {
    replicas: Option<u32>,
    #[serde(deserialize_with = "or_default")]
    suspend: bool,
    #[serde(deserialize_with = "or_default")]
    selector: PodSelector,
    #[serde(deserialize_with = "or_default")]
    template: Template,
}

/// Only a part of the selector is read. It picks more pods then, and their owners tell them apart.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodSelector {
    #[serde(deserialize_with = "or_default")]
    match_labels: Labels,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Template {
    #[serde(deserialize_with = "or_default")]
    metadata: TemplateMeta,
    #[serde(deserialize_with = "or_default")]
    spec: TemplateSpec,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct TemplateMeta {
    #[serde(deserialize_with = "or_default")]
    labels: Labels,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TemplateSpec {
    priority_class_name: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WorkloadStatus {
    observed_generation: Option<u64>,
    replicas: u32,
    ready_replicas: u32,
    unavailable_replicas: u32,
    desired_number_scheduled: u32,
    current_number_scheduled: u32,
    number_ready: u32,
    active: u32,
    ready: u32,
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
}

impl Workload {
    /// How many pods it should have. A Job that runs needs one.
    pub fn desired(&self, kind: &Kind) -> u32 {
        match kind {
            Kind::DaemonSet => self.status.desired_number_scheduled,
            Kind::Job if self.spec.suspend || self.when("Complete", Status::True).is_some() => 0,
            Kind::Job => 1,
            _ => self.spec.replicas.unwrap_or(1),
        }
    }

    /// How many pods it has, by its own count. Each kind sets only one of these.
    pub fn created(&self) -> u32 {
        self.status.replicas.max(self.status.current_number_scheduled).max(self.status.active)
    }

    pub fn ready(&self) -> u32 {
        self.status.ready_replicas.max(self.status.number_ready).max(self.status.ready)
    }

    /// Whether its own counts show a pod that is missing or not ready.
    pub fn is_short(&self, kind: &Kind) -> bool {
        self.ready() < self.desired(kind).max(self.created())
            || self.status.unavailable_replicas > 0
    }

    /// Whether its controller ever wrote its status.
    pub fn has_status(&self) -> bool {
        let WorkloadStatus { observed_generation, conditions, .. } = &self.status;
        observed_generation.is_some()
            || !conditions.is_empty()
            || self.created().max(self.ready()) > 0
    }

    pub fn conditions(&self) -> &[Condition] {
        &self.status.conditions
    }

    pub fn when(&self, kind: &str, status: Status) -> Option<&Condition> {
        Condition::when(&self.status.conditions, kind, status)
    }

    /// Labels that all its pods have. A ReplicationController's selector has another shape.
    pub fn common_labels(&self) -> &Labels {
        let selected = &self.spec.selector.match_labels;
        if selected.is_empty() { self.pod_labels() } else { selected }
    }

    pub fn pod_labels(&self) -> &Labels {
        &self.spec.template.metadata.labels
    }

    pub fn priority_class(&self) -> &str {
        &self.spec.template.spec.priority_class_name
    }
}
