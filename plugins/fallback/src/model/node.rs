//! One node's state, from its status entry and its pods.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use super::health::PodFault;
use super::installers::{Installers, last_failure};
use super::pod::{Crash, StaticPod};
use crate::catalogue::Operand;
use crate::evidence::message::{self, fallback_error, lines_that_matter};
use crate::evidence::{Evidence, fallback_for, fallback_note};
use crate::model::compare::secret::scrub;
use triage_health::object::{NodeRevision, Phase, Pod, StaticPodOperator};

/// Where a node stands with the latest revision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "State")]
pub enum NodeState {
    /// The latest revision became ready here.
    Settled,
    /// A revision is being installed or is starting.
    RollingOut,
    /// Its turn has not come.
    Queued,
    /// The latest revision failed, and the startup monitor started an older one.
    FellBack,
    /// The latest revision's installer, or its pod, failed.
    InstallFailed,
}

impl NodeState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Settled => "settled",
            Self::RollingOut => "rolling-out",
            Self::Queued => "queued",
            Self::FellBack => "fell-back",
            Self::InstallFailed => "install-failed",
        }
    }
}

/// One control-plane node.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub name: String,
    pub state: NodeState,
    /// The revision that really runs: the pod's label, if there is a pod.
    pub running_revision: Option<u32>,
    /// The last revision that became ready here.
    pub current_revision: Option<u32>,
    /// The revision that it is moving to, if any.
    pub target_revision: Option<u32>,
    /// The last revision that failed here, which may be history: see `failure.over`.
    pub failed_revision: Option<u32>,
    /// How often `failedRevision` fell back.
    pub fallback_count: u32,
    /// Why `failedRevision` failed.
    pub failure: Option<Failure>,
    /// When the operator installs the failed revision again. Null once that has started.
    pub next_retry: Option<Timestamp>,
    /// The operator has started another attempt at the failed revision.
    pub retrying: bool,
    /// The static pod, if it was seen.
    pub pod: Option<StaticPod>,
    /// The operator reports the node as not ready, so its pod may be stale.
    pub node_down: bool,
    #[serde(skip)]
    pub installers: Installers,
    #[serde(skip)]
    pub pod_fault: Option<PodFault>,
}

/// A revision's failure on a node.
#[derive(Debug, Clone, Serialize, JsonSchema)]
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

impl Node {
    pub fn judge(evidence: &Evidence, operator: &StaticPodOperator, status: &NodeRevision) -> Self {
        let (name, latest) = (&status.node_name, operator.status.latest);
        let (operand, pods) = (evidence.operand, evidence.pods.known());
        let pod = evidence.static_pods().find(|(node, _)| node == name).map(|(_, pod)| pod);
        let lines = |message: &str| lines_that_matter(&scrub(message, &operator.spec.overrides));
        let installers = Installers::of(pods, name, status.target.or(status.failed));
        let recorded = state(status, latest, pod, &installers);

        // Pods tell of a failure before the status does.
        let fallback = pod.filter(|pod| {
            let fell_again = installers.has_retried(status)
                && pod.metadata.creation_timestamp
                    > installers.started.max(status.last_failed_time);
            recorded == NodeState::FellBack
                && fallback_for(pod) >= latest
                && (fell_again || !(status.fell_back() && status.failed == fallback_for(pod)))
        });
        let newest_running = evidence.static_pods().filter_map(|(_, pod)| pod.revision()).max();
        let installer = last_failure(pods, name).filter(|&(revision, _)| {
            let revision = Some(revision);
            recorded != NodeState::FellBack
                && revision != status.failed
                && revision >= latest.max(newest_running)
                && revision > status.current.max(pod.and_then(Pod::revision))
        });
        let (state, failed_revision, failure) = match (fallback, installer) {
            (Some(pod), _) => (recorded, fallback_for(pod), Some(Failure::of_pod(pod, lines))),
            (None, Some((revision, pod))) => {
                let count = Installers::of(pods, name, Some(revision)).failed;
                let failure = Failure::of_installer(pod, count, lines);
                (NodeState::InstallFailed, Some(revision), Some(failure))
            }
            (None, None) => {
                let failure = |_| Failure::of_status(status, recorded, latest, lines);
                (recorded, status.failed, status.failed.map(failure))
            }
        };
        let installers = installer
            .map_or(installers, |(revision, _)| Installers::of(pods, name, Some(revision)));
        let is_recorded = matches!(state, NodeState::FellBack | NodeState::InstallFailed)
            && fallback.is_none()
            && installer.is_none();
        let is_retrying = is_recorded
            && installers.has_retried(status)
            && !matches!(installers.newest, Some((_, Phase::Failed)));
        let awaits_retry = is_recorded
            && !is_retrying
            && status.target == status.failed
            && !operator.is_unmanaged();
        Self {
            name: name.clone(),
            state,
            running_revision: pod.and_then(Pod::revision).or(running_by_status(status, state)),
            current_revision: status.current,
            target_revision: status.target,
            failed_revision,
            fallback_count: match fallback {
                Some(_) if status.failed == failed_revision => {
                    status.last_fallback_count.saturating_add(1)
                }
                Some(_) => 1,
                None => status.last_fallback_count,
            },
            failure,
            next_retry: (status.last_failed_time.filter(|_| awaits_retry))
                .and_then(|at| at.checked_add(retry_delay(status)).ok()),
            retrying: is_retrying,
            pod: pod.map(|pod| StaticPod::of(operand, pod, lines)),
            node_down: (operator.raised("NodeControllerDegraded"))
                .is_some_and(|condition| message::mentions(&condition.message, name)),
            installers,
            pod_fault: None,
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.state, NodeState::FellBack | NodeState::InstallFailed)
    }

    /// Its pod is of a revision that has not become ready here.
    pub fn runs_new_pod(&self) -> bool {
        self.pod.is_some() && self.running_revision > self.current_revision
    }

    /// Whether a message names the node or its static pod.
    pub fn is_named_in(&self, operand: Operand, text: &str) -> bool {
        let pod = format!("{}-{}", operand.pod_prefix(), self.name);
        message::mentions(text, &self.name) || message::mentions(text, &pod)
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.pod.as_ref()?.crash.as_ref()
    }

    /// The failure, unless it is history.
    pub fn open_failure(&self) -> Option<&Failure> {
        self.failure.as_ref().filter(|failure| !failure.over)
    }
}

fn state(
    status: &NodeRevision,
    latest: Option<u32>,
    pod: Option<&Pod>,
    installers: &Installers,
) -> NodeState {
    let NodeRevision { current, target, failed, .. } = *status;
    let replaced = pod.and_then(fallback_for);
    let runs_target =
        pod.is_some_and(|pod| pod.revision() == target && pod.status.phase != Phase::Failed);
    // The old pod takes minutes to end after a retried installer has done its work.
    let is_installed =
        status.installer_failed() && matches!(installers.newest, Some((_, Phase::Succeeded)));
    if replaced > current && replaced >= latest {
        NodeState::FellBack
    } else if latest.is_some() && current >= latest {
        NodeState::Settled
    } else if target > current
        && (target != failed || target < latest || runs_target || is_installed)
    {
        NodeState::RollingOut
    } else if failed.is_none() || failed != latest {
        NodeState::Queued
    } else if status.fell_back() {
        NodeState::FellBack
    } else {
        NodeState::InstallFailed
    }
}

/// Without a pod, a node that is moving may run either revision, or none.
fn running_by_status(status: &NodeRevision, state: NodeState) -> Option<u32> {
    let mut errors = status.last_failed_revision_errors.iter();
    match state {
        NodeState::FellBack => errors.find_map(|error| Some(fallback_error(error)?.running)),
        // A failed installer has not replaced the manifest.
        NodeState::InstallFailed => status.current.filter(|_| status.installer_failed()),
        _ => status.current.filter(|_| status.target <= status.current),
    }
}

/// The back-off of library-go's installer controller.
fn retry_delay(status: &NodeRevision) -> SignedDuration {
    let (base, factor, count, longest) = match status.fell_back() {
        true => (600.0, 2.0_f64, status.last_fallback_count, 7200.0),
        false => (10.0, 1.5, status.last_failed_count, 600.0),
    };
    SignedDuration::from_secs_f64((base * factor.powf(count.into())).min(longest))
}

impl Failure {
    fn of_pod(pod: &Pod, lines: impl Fn(&str) -> Vec<String>) -> Self {
        Self {
            reason: fallback_note(pod, "reason").map(str::to_owned),
            lines: lines(fallback_note(pod, "message").unwrap_or_default()),
            at: pod.metadata.creation_timestamp,
            count: 0,
            over: false,
            is_fallback: true,
            is_installer: false,
        }
    }

    fn of_installer(pod: &Pod, count: usize, lines: impl Fn(&str) -> Vec<String>) -> Self {
        let container = pod.container_statuses().next();
        Self {
            reason: Some("InstallerFailed".to_owned()),
            lines: lines(container.map_or("", |it| it.last_message())),
            at: container.and_then(|it| it.last_crash()?.1),
            count: count.try_into().unwrap_or(u32::MAX),
            over: false,
            is_fallback: false,
            is_installer: true,
        }
    }

    fn of_status(
        status: &NodeRevision,
        state: NodeState,
        latest: Option<u32>,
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
            over: match state {
                NodeState::FellBack | NodeState::InstallFailed => false,
                NodeState::RollingOut => !(status.fell_back() && status.failed == latest),
                NodeState::Settled | NodeState::Queued => true,
            },
            is_fallback: status.fell_back(),
            is_installer: status.installer_failed(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_back_off_to_a_cap_at_any_count() {
        let delay = |reason: &str, count| {
            let status = NodeRevision {
                last_failed_reason: reason.to_owned(),
                last_failed_count: count,
                last_fallback_count: count,
                ..NodeRevision::default()
            };
            retry_delay(&status).as_secs_f64()
        };
        let fallbacks = [1, 2, 3, 4, u32::MAX].map(|count| delay("OperandFailedFallback", count));
        assert_eq!(fallbacks, [1200.0, 2400.0, 4800.0, 7200.0, 7200.0]);
        let installers = [1, 2, 11, 5000].map(|count| delay("InstallerFailed", count));
        assert_eq!(installers, [15.0, 22.5, 600.0, 600.0]);
    }
}
