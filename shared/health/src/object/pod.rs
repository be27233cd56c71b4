//! A Pod, with the fields that tell what it runs and whether it is healthy.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Condition, Meta, Status, annotations, or_default};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: PodSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: PodStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodSpec {
    pub node_name: String,
    #[serde(deserialize_with = "or_default")]
    pub containers: Vec<Container>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Container {
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub command: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub args: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    env: Vec<Variable>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Variable {
    name: String,
    value: Option<String>,
}

impl Container {
    /// The value of an environment variable, if the spec gives it as plain text.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.iter().find(|variable| variable.name == name)?.value.as_deref()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodStatus {
    #[serde(rename = "hostIP")]
    pub host_ip: String,
    pub phase: Phase,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    init_container_statuses: Vec<ContainerStatus>,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Phase {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Failed | Self::Succeeded)
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContainerStatus {
    pub name: String,
    pub restart_count: u32,
    ready: Option<bool>,
    state: ContainerState,
    last_state: ContainerState,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct ContainerState {
    waiting: Option<StateDetail>,
    terminated: Option<StateDetail>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StateDetail {
    reason: String,
    message: String,
    exit_code: i32,
    finished_at: Option<Timestamp>,
}

impl Pod {
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    pub fn container(&self, name: &str) -> Option<&Container> {
        self.spec.containers.iter().find(|container| container.name == name)
    }

    /// The revision of one of OpenShift's static pods.
    pub fn revision(&self) -> Option<u32> {
        self.metadata.label("revision")?.parse().ok().filter(|number| *number > 0)
    }

    pub fn ready(&self) -> Option<&Condition> {
        Condition::find(&self.status.conditions, "Ready")
    }

    /// What its Ready condition says. `None` if it has none.
    pub fn is_ready(&self) -> Option<bool> {
        self.ready().map(Condition::is_true)
    }

    pub fn has_ended(&self) -> bool {
        self.status.phase.has_ended()
    }

    /// A pod that has ended, or is being deleted, is not ready, whatever its condition says.
    pub fn readiness(&self) -> Status {
        if self.has_ended() || self.metadata.deletion_timestamp.is_some() {
            return Status::False;
        }
        self.ready().map_or(Status::Unknown, |ready| ready.status)
    }

    /// Whether it stands for a static pod.
    pub fn is_mirror(&self) -> bool {
        self.metadata.annotation(annotations::MIRROR).is_some()
    }

    /// The status of each container, init containers first.
    pub fn container_statuses(&self) -> impl Iterator<Item = &ContainerStatus> {
        self.status.init_container_statuses.iter().chain(&self.status.container_statuses)
    }

    /// The containers that are not ready. Init containers are left out.
    pub fn unready_containers(&self) -> impl Iterator<Item = &ContainerStatus> {
        self.status.container_statuses.iter().filter(|container| container.ready == Some(false))
    }

    /// The first container that keeps failing. The `main` one comes before its sidecars, which
    /// fail along with it.
    pub fn failing_container(&self, main: &str) -> Option<&ContainerStatus> {
        self.container_statuses()
            .filter(|container| container.fault().is_some())
            .min_by_key(|container| container.name != main)
    }
}

impl ContainerStatus {
    /// Why it does not stay up. A crash loop is also caught between two of its back-offs.
    pub fn fault(&self) -> Option<&str> {
        const STUCK: [&str; 7] = [
            "CrashLoopBackOff",
            "ImagePullBackOff",
            "ErrImagePull",
            "InvalidImageName",
            "CreateContainerError",
            "CreateContainerConfigError",
            "RunContainerError",
        ];
        let waiting = self.state.waiting.as_ref().map(|waiting| &*waiting.reason);
        let has_crashed = self.last_exit().is_some_and(|exit| exit.exit_code != 0);
        let is_looping = self.ready != Some(true) && has_crashed && self.restart_count >= 3;
        waiting.filter(|reason| STUCK.contains(reason)).or(is_looping.then_some("crash-looping"))
    }

    /// The kubelet's reason, such as `OOMKilled`, and the time, if it last exited with an error.
    pub fn last_crash(&self) -> Option<(&str, Option<Timestamp>)> {
        let exit = self.last_exit().filter(|exit| exit.exit_code != 0)?;
        Some((&exit.reason, exit.finished_at))
    }

    fn last_exit(&self) -> Option<&StateDetail> {
        self.state.terminated.as_ref().or(self.last_state.terminated.as_ref())
    }

    /// The end of its log when it last exited, or else the kubelet's word on why it waits.
    pub fn last_message(&self) -> &str {
        [self.last_exit(), self.state.waiting.as_ref()]
            .into_iter()
            .flatten()
            .map(|detail| &*detail.message)
            .find(|message| !message.is_empty())
            .unwrap_or_default()
    }
}
