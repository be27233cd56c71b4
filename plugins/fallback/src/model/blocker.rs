//! What keeps an operand from its latest revision, and what its operator says of that.

use jiff::Timestamp;
use triage_health::node::journal::{Complaint, Obstacle};
use triage_health::object::{Condition, StaticPodOperator};
use triage_text::{one_line, redact};

use super::compare::secret::scrub;
use super::node::Node;
use super::pod::PodFault;
use crate::evidence::message::lines_that_matter;

/// Conditions whose message holds the end of a container's log.
const WITH_LOGS: [&str; 2] = ["StaticPodsDegraded", "NodeInstallerDegraded"];
/// Conditions that stop new revisions from being made.
pub const NO_REVISION: [&str; 2] = ["RevisionControllerDegraded", "TargetConfigControllerDegraded"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    FellBack,
    /// The revision that fell back, or a newer one with the same suspects, is being tried.
    TryingAgain,
    InstallFailed,
    NodeDown,
    CrashLoop,
    /// A crash loop that may still be part of a healthy start.
    EarlyCrash,
    /// The installer finished, and the pod did not appear or become ready.
    PodNotUp,
    /// The operator is not getting as far as starting a pod.
    Blocked,
    /// Nothing has moved for too long, and nothing says why.
    Silent,
}

/// What the operator's resource says about a blocker.
#[derive(Debug, Clone, PartialEq)]
pub enum Quote {
    /// A condition that is True, with the lines of its message that matter.
    Condition {
        kind: String,
        since: Option<Timestamp>,
        lines: Vec<String>,
    },
    ManagementState(String),
    /// No revision, installer or pod is newer than this.
    IdleSince(Timestamp),
    /// This installer pod has not ended.
    InstallerSince(String, Timestamp),
}

impl Quote {
    pub fn condition_type(&self) -> Option<&str> {
        let Self::Condition { kind, .. } = self else { return None };
        Some(kind)
    }
}

/// What keeps an operand from its latest revision.
#[derive(Debug, Clone)]
pub struct Blocker {
    pub cause: Cause,
    /// The node that blocks the others.
    pub node: Option<Node>,
    /// The revision that failed, or does not get through.
    pub failed: Option<u32>,
    pub last_good: Option<u32>,
    pub quotes: Vec<Quote>,
}

impl Blocker {
    pub fn on(node: &Node, cause: Cause, failed: Option<u32>) -> Self {
        // The monitor falls back to the newest revision on disk if none is marked as good.
        let fallback = if cause == Cause::FellBack { node.running_revision } else { None };
        let last_good = fallback.or(node.current_revision);
        Self { cause, node: Some(node.clone()), failed, last_good, quotes: Vec::new() }
    }

    pub fn is_on(&self, node: &Node) -> bool {
        self.node.as_ref().is_some_and(|own| own.name == node.name)
    }

    /// Whether its own finding tells of this pod fault of its node.
    pub fn covers(&self, pod_fault: PodFault) -> bool {
        match self.cause {
            Cause::NodeDown | Cause::CrashLoop | Cause::EarlyCrash | Cause::PodNotUp => true,
            Cause::InstallFailed => !self.is_installer() && pod_fault != PodFault::NodeDown,
            Cause::FellBack | Cause::TryingAgain | Cause::Blocked | Cause::Silent => {
                pod_fault == PodFault::Crashing
            }
        }
    }

    /// An installer only copies the config, so the config is not why it fails.
    pub fn is_installer(&self) -> bool {
        let failure = self.node.as_ref().and_then(Node::open_failure);
        self.cause == Cause::InstallFailed && failure.is_some_and(|failure| failure.is_installer)
    }

    /// The kubelet's words on the pod that the rollout waits for.
    pub fn complaint(&self) -> Option<&Complaint> {
        let waits_for_pod = matches!(self.cause, Cause::PodNotUp | Cause::Silent);
        if waits_for_pod { self.node.as_ref()?.complaint.as_ref() } else { None }
    }

    pub fn is_mirror_pod_refused(&self) -> bool {
        self.complaint().is_some_and(|complaint| complaint.obstacle != Obstacle::Manifest)
    }

    /// Whether the revision's content may be at fault.
    pub fn may_be_config(&self) -> bool {
        !self.is_installer()
            && !self.is_mirror_pod_refused()
            && !matches!(self.cause, Cause::NodeDown | Cause::Blocked | Cause::Silent)
    }

    /// Whether it quotes a condition whose type starts with this.
    pub fn has_quote(&self, start: &str) -> bool {
        self.quotes.iter().filter_map(Quote::condition_type).any(|kind| kind.starts_with(start))
    }

    pub fn quoting(self, quotes: impl IntoIterator<Item = Quote>) -> Self {
        Self { quotes: quotes.into_iter().collect(), ..self }
    }
}

pub fn quote(operator: &StaticPodOperator, condition: &Condition) -> Quote {
    let message = scrub(&condition.message, &operator.spec.overrides);
    let lines = if WITH_LOGS.contains(&&*condition.kind) {
        lines_that_matter(&message)
    } else {
        redact::text(&message).lines().map(one_line).filter(|line| !line.is_empty()).collect()
    };
    Quote::Condition { kind: condition.kind.clone(), since: condition.last_transition_time, lines }
}

/// Why the operator would make no new revision.
pub fn revision_blockers(operator: &StaticPodOperator) -> Vec<Quote> {
    let mut quotes = Vec::new();
    if operator.is_unmanaged() {
        quotes.push(Quote::ManagementState(operator.spec.management_state.clone()));
    }
    let raised = NO_REVISION.iter().filter_map(|kind| operator.raised(kind));
    quotes.extend(raised.map(|condition| quote(operator, condition)));
    quotes
}
