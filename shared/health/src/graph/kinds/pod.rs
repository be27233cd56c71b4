use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;
use super::taint::Taint;
use crate::graph::reference::{Kind, Ref};
use crate::graph::selector::Labels;
use crate::graph::want::LogId;
use crate::object::{Condition, Phase};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: Spec,
    #[serde(deserialize_with = "or_default")]
    pub status: PodStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub node_name: String,
    #[serde(deserialize_with = "or_default")]
    pub node_selector: Labels,
    #[serde(deserialize_with = "or_default")]
    pub tolerations: Vec<Taint>,
    pub priority_class_name: String,
    pub scheduler_name: String,
    pub restart_policy: String,
    pub host_network: bool,
    #[serde(deserialize_with = "or_default")]
    init_containers: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    containers: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    volumes: Vec<Volume>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Container {
    pub name: String,
    pub image: String,
    #[serde(deserialize_with = "or_default")]
    resources: Resources,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Resources {
    #[serde(deserialize_with = "or_default")]
    limits: BTreeMap<String, Quantity>,
    #[serde(deserialize_with = "or_default")]
    requests: BTreeMap<String, Quantity>,
}

/// A file that a person wrote may have `cpu: 1`.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
enum Quantity {
    Text(String),
    Number(f64),
}

impl Quantity {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Volume {
    name: String,
    persistent_volume_claim: Option<ClaimName>,
    ephemeral: Option<Ephemeral>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaimName {
    claim_name: String,
}

/// Its claim is named after the pod and the volume.
#[derive(Debug, Clone, Deserialize)]
struct Ephemeral {}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodStatus {
    pub phase: Phase,
    pub reason: String,
    pub message: String,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    init_container_statuses: Vec<ContainerStatus>,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContainerStatus {
    pub name: String,
    pub ready: bool,
    pub restart_count: u32,
    #[serde(deserialize_with = "or_default")]
    pub state: State,
    #[serde(deserialize_with = "or_default")]
    last_state: State,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub waiting: Option<Waiting>,
    pub running: Option<Running>,
    pub terminated: Option<Exit>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Waiting {
    pub reason: String,
    pub message: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Running {
    pub started_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Exit {
    pub exit_code: i32,
    pub reason: String,
    pub message: String,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
}

impl Pod {
    pub fn to_ref(&self) -> Ref {
        self.metadata.to_ref(Kind::Pod)
    }

    pub fn log_id(&self, container: &str, previous: bool) -> LogId {
        let (namespace, pod) = (self.metadata.namespace.clone(), self.metadata.name.clone());
        LogId { namespace, pod, container: container.to_owned(), previous }
    }

    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        Condition::find(&self.status.conditions, kind)
    }

    pub fn is_ready(&self) -> bool {
        self.condition("Ready").is_some_and(Condition::is_true)
    }

    pub fn has_ended(&self) -> bool {
        self.status.phase.has_ended()
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }

    /// Init containers come first.
    pub fn containers(&self) -> impl Iterator<Item = &Container> {
        self.spec.init_containers.iter().chain(&self.spec.containers)
    }

    pub fn container(&self, name: &str) -> Option<&Container> {
        self.containers().find(|container| container.name == name)
    }

    /// In the order of the spec, where the main container comes before its sidecars. The kubelet
    /// sorts them by name.
    pub fn statuses(&self) -> Vec<&ContainerStatus> {
        let PodStatus { init_container_statuses, container_statuses, .. } = &self.status;
        let mut statuses = Vec::from_iter(init_container_statuses.iter().chain(container_statuses));
        statuses.sort_by_key(|status| self.containers().position(|own| own.name == status.name));
        statuses
    }

    pub fn is_init(&self, container: &ContainerStatus) -> bool {
        self.status.init_container_statuses.iter().any(|init| init.name == container.name)
    }

    pub fn claims(&self) -> Vec<Ref> {
        let mut claims = Vec::new();
        for volume in &self.spec.volumes {
            let name = match (&volume.persistent_volume_claim, &volume.ephemeral) {
                (Some(claim), _) => claim.claim_name.clone(),
                (None, Some(_)) => format!("{}-{}", self.metadata.name, volume.name),
                (None, None) => continue,
            };
            claims.push(Ref::new(Kind::Claim, &self.metadata.namespace, &name));
        }
        claims
    }

    /// What each container requests of a resource.
    pub fn requests(&self, resource: &str) -> Vec<String> {
        let containers = self.spec.containers.iter();
        containers
            .filter_map(|own| own.resources.requests.get(resource).map(Quantity::text))
            .collect()
    }
}

impl Container {
    pub fn memory_limit(&self) -> Option<String> {
        self.resources.limits.get("memory").map(Quantity::text)
    }
}

impl ContainerStatus {
    pub fn waiting_reason(&self) -> &str {
        self.state.waiting.as_ref().map_or("", |waiting| &waiting.reason)
    }

    pub fn waiting_message(&self) -> &str {
        self.state.waiting.as_ref().map_or("", |waiting| &waiting.message)
    }

    pub fn last_exit(&self) -> Option<&Exit> {
        self.state.terminated.as_ref().or(self.last_state.terminated.as_ref())
    }
}

impl Exit {
    /// A container that could not start has a start time of 1970.
    pub fn lifetime(&self) -> Option<SignedDuration> {
        let started = self.started_at?;
        if started.as_second() <= 0 {
            return Some(SignedDuration::ZERO);
        }
        Some(self.finished_at?.duration_since(started))
    }
}
