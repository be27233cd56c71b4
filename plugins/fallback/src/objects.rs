//! Slim shapes of an operator's resource and of its pods.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use triage::object::{Condition, Meta, Status, or_default};

/// A `KubeAPIServer`, `Etcd`, `KubeControllerManager` or `KubeScheduler`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Operator {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: OperatorSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: OperatorStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OperatorSpec {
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
pub struct OperatorStatus {
    #[serde(rename = "latestAvailableRevision", deserialize_with = "revision")]
    pub latest: Option<u32>,
    #[serde(deserialize_with = "or_default")]
    pub node_statuses: Vec<NodeStatus>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeStatus {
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

impl Operator {
    /// The condition of this type, if it is true.
    pub fn raised(&self, kind: &str) -> Option<&Condition> {
        Condition::find(&self.status.conditions, kind).filter(|condition| condition.is_true())
    }

    /// An operator in this state makes no revision and moves no node.
    pub fn is_unmanaged(&self) -> bool {
        matches!(&*self.spec.management_state, "Unmanaged" | "Removed")
    }
}

impl NodeStatus {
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

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub status: PodStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodStatus {
    pub phase: Phase,
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    init_container_statuses: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<Container>,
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

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Container {
    pub name: String,
    pub restart_count: u32,
    ready: bool,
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
}

const MONITOR: &str = "startup-monitor.static-pods.openshift.io";

impl Pod {
    pub fn revision(&self) -> Option<u32> {
        self.metadata.label("revision")?.parse().ok().filter(|number| *number > 0)
    }

    /// The failed revision that the startup monitor started this pod in place of.
    pub fn fallback_for(&self) -> Option<u32> {
        self.fallback("for-revision")?.parse().ok()
    }

    /// One of the startup monitor's `fallback-*` annotations.
    pub fn fallback(&self, field: &str) -> Option<&str> {
        self.metadata.annotation(&format!("{MONITOR}/fallback-{field}"))
    }

    pub fn is_ready(&self) -> Option<bool> {
        Condition::find(&self.status.conditions, "Ready").map(|ready| ready.status == Status::True)
    }

    /// The first container that keeps failing. The operand's own comes before its sidecars, which
    /// fail along with it.
    pub fn failing_container(&self, main: &str) -> Option<&Container> {
        (self.status.init_container_statuses.iter().chain(&self.status.container_statuses))
            .filter(|container| container.fault().is_some())
            .min_by_key(|container| container.name != main)
    }
}

impl Container {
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
        let is_looping = !self.ready && has_crashed && self.restart_count >= 3;
        waiting.filter(|reason| STUCK.contains(reason)).or(is_looping.then_some("crash-looping"))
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
