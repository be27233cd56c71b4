//! One node's state, from its status entry and its pods.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::node::journal::Complaint;
use triage_health::node::named_not_ready;
use triage_health::object::{NodeRevision, Phase, Pod, StaticPodOperator};

use super::failure::Failure;
use super::installers::{Installers, last_failure};
use super::pod::{Crash, PodFault, StaticPod};
use crate::catalogue::Operand;
use crate::evidence::message::{self, fallback_error, lines_that_matter};
use crate::evidence::startup::FailedCheck;
use crate::evidence::{Evidence, fallback_for};
use crate::model::compare::secret::scrub;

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
    /// Why its pod does not show up, by its kubelet's journal.
    #[serde(skip)]
    pub complaint: Option<Complaint>,
    /// What failed before the last probe of `failed_revision`.
    #[serde(skip)]
    pub failed_checks: Vec<FailedCheck>,
}

impl Node {
    pub fn judge(evidence: &Evidence, operator: &StaticPodOperator, status: &NodeRevision) -> Self {
        let (name, latest) = (&*status.node_name, operator.status.latest);
        let (pod, pods) = (evidence.static_pod_on(name), evidence.pods.known());
        let lines = |message: &str| lines_that_matter(&scrub(message, &operator.spec.overrides));
        let installers = Installers::of(pods, name, status.target.or(status.failed));
        let not_ready = operator.raised("NodeControllerDegraded");
        let mut node = Self {
            name: name.to_owned(),
            state: state(status, latest, pod, &installers),
            running_revision: pod.and_then(Pod::revision),
            current_revision: status.current,
            target_revision: status.target,
            failed_revision: status.failed,
            fallback_count: status.last_fallback_count,
            failure: None,
            next_retry: None,
            retrying: false,
            pod: pod.map(|pod| StaticPod::of(evidence.operand, pod, lines)),
            node_down: not_ready.is_some_and(|said| named_not_ready(&said.message).contains(&name)),
            installers,
            pod_fault: None,
            complaint: evidence.logs.complaints.get(name).cloned(),
            failed_checks: evidence.logs.failed_checks.get(name).cloned().unwrap_or_default(),
        };
        // Pods tell of a failure before the status does.
        if let Some(pod) = pod
            && node.is_unrecorded_fallback(pod, status, latest)
        {
            node.failed_revision = fallback_for(pod);
            node.failure = Some(Failure::of_pod(pod, lines));
            let is_again = status.failed == node.failed_revision;
            node.fallback_count = if is_again { node.fallback_count.saturating_add(1) } else { 1 };
        } else if let Some((revision, installer)) = node.unrecorded_installer(evidence, latest) {
            node.state = NodeState::InstallFailed;
            node.failed_revision = Some(revision);
            node.installers = Installers::of(pods, name, Some(revision));
            node.failure = Some(Failure::of_installer(installer, node.installers.failed, lines));
        } else if status.failed.is_some() {
            let is_over = is_over(status, node.state, latest);
            node.failure = Some(Failure::of_status(status, is_over, lines));
            node.add_retry(status, operator);
        }
        node.running_revision = node.running_revision.or(running_by_status(status, node.state));
        node
    }

    fn is_unrecorded_fallback(
        &self,
        pod: &Pod,
        status: &NodeRevision,
        latest: Option<u32>,
    ) -> bool {
        let is_recorded = status.fell_back() && status.failed == fallback_for(pod);
        let last_attempt = self.installers.started.max(status.last_failed_time);
        let fell_again =
            self.installers.has_retried(status) && pod.metadata.creation_timestamp > last_attempt;
        self.state == NodeState::FellBack
            && fallback_for(pod) >= latest
            && (fell_again || !is_recorded)
    }

    /// An installer that failed for the newest revision, and of which the status does not know.
    fn unrecorded_installer<'a>(
        &self,
        evidence: &'a Evidence,
        latest: Option<u32>,
    ) -> Option<(u32, &'a Pod)> {
        let (revision, installer) = last_failure(evidence.pods.known(), &self.name)?;
        let newest_running = evidence.static_pods().filter_map(|(_, pod)| pod.revision()).max();
        let is_newest = Some(revision) >= latest.max(newest_running)
            && Some(revision) > self.current_revision.max(self.running_revision);
        let is_known = self.state == NodeState::FellBack || self.failed_revision == Some(revision);
        (is_newest && !is_known).then_some((revision, installer))
    }

    fn add_retry(&mut self, status: &NodeRevision, operator: &StaticPodOperator) {
        if !self.has_failed() {
            return;
        }
        let failed_again = matches!(self.installers.newest, Some((_, Phase::Failed)));
        self.retrying = self.installers.has_retried(status) && !failed_again;
        if !self.retrying && status.target == status.failed && !operator.is_unmanaged() {
            let delay = retry_delay(status);
            self.next_retry = status.last_failed_time.and_then(|at| at.checked_add(delay).ok());
        }
    }

    /// Whether its last failure was the installer's.
    pub fn installer_failed(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.is_installer)
    }

    /// Whether a revision fell back here, and none has become ready since.
    pub fn fell_back_since_ready(&self) -> bool {
        self.state != NodeState::Settled
            && self.failed_revision > self.current_revision
            && self.failure.as_ref().is_some_and(|failure| failure.is_fallback)
    }

    pub fn has_unready_pod(&self) -> bool {
        self.pod.as_ref().is_some_and(StaticPod::is_unready)
    }

    /// Since when its pod has not been ready. A new pod never was.
    pub fn unready_since(&self) -> Option<Timestamp> {
        let pod = self.pod.as_ref().filter(|pod| pod.is_unready())?;
        let since = pod.unready.as_ref().and_then(|ready| ready.last_transition_time);
        if self.runs_new_pod() { since.max(pod.created) } else { since }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.state, NodeState::FellBack | NodeState::InstallFailed)
    }

    /// Its pod is of a revision that has not become ready here.
    pub fn runs_new_pod(&self) -> bool {
        self.pod.is_some() && self.running_revision > self.current_revision
    }

    /// The pod of the revision that it moves to is not there, or no pod is.
    pub fn lacks_its_pod(&self, evidence: &Evidence) -> bool {
        if self.state == NodeState::RollingOut {
            return self.pod.is_none() || self.running_revision < self.target_revision;
        }
        self.pod.is_none() && evidence.pods.is_complete()
    }

    /// The revision that fell back here, if its last probe names no check that failed.
    pub fn unexplained_fallback(&self) -> Option<u32> {
        let failure = self.failure.as_ref().filter(|_| self.fell_back_since_ready())?;
        let names_a_check = failure.lines.iter().any(|line| line.contains("[-]"));
        if names_a_check { None } else { self.failed_revision }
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
        NodeState::InstallFailed if status.installer_failed() => status.current,
        NodeState::InstallFailed => None,
        _ if status.target <= status.current => status.current,
        _ => None,
    }
}

/// Whether the failure in the status is history.
fn is_over(status: &NodeRevision, state: NodeState, latest: Option<u32>) -> bool {
    match state {
        NodeState::FellBack | NodeState::InstallFailed => false,
        NodeState::RollingOut => !(status.fell_back() && status.failed == latest),
        NodeState::Settled | NodeState::Queued => true,
    }
}

/// The back-off of library-go's installer controller.
fn retry_delay(status: &NodeRevision) -> SignedDuration {
    let seconds = if status.fell_back() {
        (600.0 * 2.0_f64.powf(status.last_fallback_count.into())).min(7200.0)
    } else {
        (10.0 * 1.5_f64.powf(status.last_failed_count.into())).min(600.0)
    };
    SignedDuration::from_secs_f64(seconds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::*;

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

    #[test]
    fn the_state_is_from_the_status_unless_a_pod_knows_more() {
        let retry = installer("2-retry-1-m0", "Running", 0);
        let rows: &[(&[_], _)] = &[
            (&[node(2, 0)], "Settled runs Some(2)"),
            (&[node(1, 0)], "Queued runs Some(1)"),
            (&[node(1, 2)], "RollingOut runs None"),
            (&[node(1, 2), installer("2-m0", "Failed", 1)], "InstallFailed runs None"),
            (&[failed(FELL_BACK), pod(1, "True", 1)], "FellBack runs Some(1) due"),
            (&[failed("InstallerFailed")], "InstallFailed runs Some(1) due"),
            (&[failed("InstallerFailed"), retry], "InstallFailed runs Some(1) retrying"),
        ];
        table(rows, |rollout| {
            let Node { state, running_revision, next_retry, retrying, .. } = &rollout.nodes[0];
            let due = if next_retry.is_some() { " due" } else { "" };
            format!(
                "{state:?} runs {running_revision:?}{due}{}",
                if *retrying { " retrying" } else { "" }
            )
        });
    }
}
