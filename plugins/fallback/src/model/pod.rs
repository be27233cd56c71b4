//! A static pod's mirror, and its containers that do not stay up.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{Condition, ContainerStatus, Phase, Pod};

use crate::catalogue::Operand;

/// Healthy containers restart a few times, such as when they lose their leader election.
const MANY_RESTARTS: u32 = 5;

/// The mirror of a static pod.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StaticPod {
    pub name: String,
    pub ready: Option<bool>,
    pub created: Option<Timestamp>,
    /// A container that does not stay up.
    pub crash: Option<Crash>,
    #[serde(skip)]
    pub other_crashes: Vec<Crash>,
    /// Containers that are up now and have often crashed, each with its last crash.
    #[serde(skip)]
    pub restarting: Vec<(Crash, Timestamp)>,
    #[serde(skip)]
    pub unready_containers: Vec<String>,
    /// Its Ready condition, if that is not True.
    #[serde(skip)]
    pub unready: Option<Condition>,
}

/// A container that keeps failing.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Crash {
    pub container: String,
    pub reason: String,
    pub restarts: u32,
    /// The lines of its last message that matter.
    pub lines: Vec<String>,
}

/// What is wrong with a node's pod, apart from any failed revision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PodFault {
    NodeDown,
    Crashing,
    NotReady,
    /// It is up between its crashes.
    Restarting,
    OldRevision,
    NoPod,
}

impl StaticPod {
    pub fn of(operand: Operand, pod: &Pod, lines: impl Fn(&str) -> Vec<String>) -> Self {
        let crash = |container: &ContainerStatus, reason: &str| Crash {
            container: container.name.clone(),
            reason: reason.to_owned(),
            restarts: container.restart_count,
            lines: lines(container.last_message()),
        };
        let (mut crashes, mut restarting) = (Vec::new(), Vec::new());
        for container in pod.container_statuses() {
            if let Some(fault) = container.fault() {
                crashes.push(crash(container, fault));
            } else if container.restart_count >= MANY_RESTARTS
                && let Some((reason, Some(at))) = container.last_crash()
            {
                restarting.push((crash(container, reason), at));
            }
        }
        // Sidecars fail along with the main container.
        crashes.sort_by_key(|crash| crash.container != operand.name());
        let mut crashes = crashes.into_iter();
        let unready_containers: Vec<String> =
            pod.unready_containers().map(|container| container.name.clone()).collect();
        let is_down =
            !unready_containers.is_empty() || pod.status.phase == Phase::Pending || pod.has_ended();
        Self {
            name: pod.metadata.name.clone(),
            ready: if is_down { Some(false) } else { pod.is_ready() },
            created: pod.metadata.creation_timestamp,
            crash: crashes.next(),
            other_crashes: crashes.collect(),
            restarting,
            unready_containers,
            unready: pod.ready().filter(|ready| !ready.is_true()).cloned(),
        }
    }

    pub fn is_unready(&self) -> bool {
        self.ready == Some(false)
    }

    /// Whether the operand's own container does not work, and not only a sidecar.
    pub fn is_main_down(&self, operand: Operand) -> bool {
        let mut down =
            self.crash.iter().map(|crash| &crash.container).chain(&self.unready_containers);
        down.any(|name| name == operand.name())
            || (self.is_unready() && self.crash.is_none() && self.unready_containers.is_empty())
    }
}
