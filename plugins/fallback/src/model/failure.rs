//! A revision's failure on a node, as its status or a pod tells it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ContainerStatus, NodeRevision, Pod};

use crate::evidence::fallback_note;
use crate::evidence::message::fallback_error;

/// A revision's failure on a node.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// The startup monitor's reason for a fallback, such as `NetworkError`; else the operator's.
    pub reason: Option<String>,
    /// The lines of the message that matter.
    pub lines: Vec<String>,
    pub at: Option<Timestamp>,
    /// How often the installer or the pod failed, fallbacks apart.
    pub count: u32,
    /// The revision has since been installed, or a newer one has taken its place.
    pub over: bool,
    #[serde(skip)]
    pub is_fallback: bool,
    #[serde(skip)]
    pub is_installer: bool,
}

impl Failure {
    pub fn of_pod(pod: &Pod, lines: impl Fn(&str) -> Vec<String>) -> Self {
        Self {
            reason: fallback_note(pod, "reason").map(str::to_owned),
            lines: lines(fallback_note(pod, "message").unwrap_or_default()),
            at: pod.metadata.creation_timestamp,
            is_fallback: true,
            ..Self::default()
        }
    }

    pub fn of_installer(pod: &Pod, count: usize, lines: impl Fn(&str) -> Vec<String>) -> Self {
        let container = pod.container_statuses().next();
        Self {
            reason: Some("InstallerFailed".to_owned()),
            lines: lines(container.map_or("", ContainerStatus::last_message)),
            at: container.and_then(|container| container.last_crash()?.1),
            count: count.try_into().unwrap_or(u32::MAX),
            is_installer: true,
            ..Self::default()
        }
    }

    pub fn of_status(
        status: &NodeRevision,
        over: bool,
        lines: impl Fn(&str) -> Vec<String>,
    ) -> Self {
        let mut reason = Some(&*status.last_failed_reason).filter(|reason| !reason.is_empty());
        let mut messages = Vec::new();
        for error in &status.last_failed_revision_errors {
            let fallback = fallback_error(error);
            reason = fallback.as_ref().and_then(|fallback| fallback.reason).or(reason);
            let plain = error.strip_prefix("installer: ").unwrap_or(error);
            messages.push(fallback.map_or(plain, |fallback| fallback.message));
        }
        Self {
            reason: reason.map(str::to_owned),
            lines: lines(&messages.join("\n")),
            at: status.last_failed_time,
            count: status.last_failed_count,
            over,
            is_fallback: status.fell_back(),
            is_installer: status.installer_failed(),
        }
    }
}
