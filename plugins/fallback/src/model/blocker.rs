//! What keeps an operand from its latest revision: a stalled rollout told from a slow one.

use jiff::{SignedDuration, Timestamp};
use triage_client::Clock;
use triage_health::object::Condition;
use triage_plugin::Context;
use triage_text::one_line;
use triage_text::redact;

use super::health::unready_since;
use super::node::{Node, NodeState};
use crate::evidence::Evidence;
use crate::evidence::message::{lines_that_matter, mentions, missing_pods};
use crate::model::compare::secret::scrub;
use triage_health::object::StaticPodOperator;

/// Healthy pods crash a few times while their predecessor still holds the port.
const CRASH_GRACE: SignedDuration = SignedDuration::from_mins(5);
/// The kubelet's back-offs add up to [`CRASH_GRACE`] at this many restarts.
const CRASH_RESTARTS: u32 = 5;
/// How long the ClusterOperator ignores a Degraded condition.
const CONDITION_GRACE: SignedDuration = SignedDuration::from_mins(2);
/// No installer, and no start of a new pod, takes this long.
const STEP_LIMIT: SignedDuration = SignedDuration::from_mins(10);
/// Upstream's tests allow one node 10 minutes to settle, and 18 to fall back.
const NODE_LIMIT: SignedDuration = SignedDuration::from_mins(30);

/// Conditions that stop a rollout, whichever node it is on.
const BLOCKING: [&str; 6] = [
    "InstallerControllerDegraded",
    "InstallerPodPendingDegraded",
    "InstallerPodContainerWaitingDegraded",
    "InstallerPodNetworkingDegraded",
    "StartupMonitorPodDegraded",
    "StartupMonitorPodContainerExcessiveRestartsDegraded",
];
/// Conditions whose message holds the end of a container's log.
const WITH_LOGS: [&str; 2] = ["StaticPodsDegraded", "NodeInstallerDegraded"];
/// Conditions that stop new revisions from being made.
const NO_REVISION: [&str; 2] = ["RevisionControllerDegraded", "TargetConfigControllerDegraded"];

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
        let fallback = node.running_revision.filter(|_| cause == Cause::FellBack);
        let last_good = fallback.or(node.current_revision);
        Self { cause, node: Some(node.clone()), failed, last_good, quotes: Vec::new() }
    }

    /// An installer only copies the config, so the config is not why it fails.
    pub fn is_installer(&self) -> bool {
        let failure = self.node.as_ref().and_then(Node::open_failure);
        self.cause == Cause::InstallFailed && failure.is_some_and(|failure| failure.is_installer)
    }

    /// Whether the revision's content may be at fault.
    pub fn may_be_config(&self) -> bool {
        !self.is_installer()
            && !matches!(self.cause, Cause::NodeDown | Cause::Blocked | Cause::Silent)
    }

    /// Whether it quotes a condition whose type starts with this.
    pub fn has_quote(&self, start: &str) -> bool {
        self.quotes
            .iter()
            .any(|it| matches!(it, Quote::Condition { kind, .. } if kind.starts_with(start)))
    }

    fn quoting(self, quotes: impl IntoIterator<Item = Quote>) -> Self {
        Self { quotes: quotes.into_iter().collect(), ..self }
    }
}

pub fn quote(operator: &StaticPodOperator, condition: &Condition) -> Quote {
    let message = scrub(&condition.message, &operator.spec.overrides);
    let lines = match WITH_LOGS.contains(&&*condition.kind) {
        true => lines_that_matter(&message),
        false => redact::text(&message).lines().map(one_line).filter(|it| !it.is_empty()).collect(),
    };
    Quote::Condition { kind: condition.kind.clone(), since: condition.last_transition_time, lines }
}

/// Why the operator would make no new revision.
pub fn revision_blockers(operator: &StaticPodOperator) -> Vec<Quote> {
    let unmanaged = (operator.is_unmanaged())
        .then(|| Quote::ManagementState(operator.spec.management_state.clone()));
    let raised = NO_REVISION.iter().filter_map(|kind| operator.raised(kind));
    unmanaged.into_iter().chain(raised.map(|condition| quote(operator, condition))).collect()
}

/// The search for one operand's blocker.
pub struct Search<'a> {
    pub evidence: &'a Evidence,
    pub operator: &'a StaticPodOperator,
    pub nodes: &'a [Node],
    pub context: &'a Context,
}

impl Search<'_> {
    pub fn blocker(&self) -> Option<Blocker> {
        self.behind().next()?;
        (self.node_down())
            .or_else(|| self.recorded_failure())
            .or_else(|| self.pod_fault())
            .or_else(|| self.blocked())
            .or_else(|| self.silent())
    }

    fn behind(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.state != NodeState::Settled)
    }

    fn moving(&self) -> Option<&Node> {
        self.behind().find(|node| node.state == NodeState::RollingOut)
    }

    fn age(&self, since: Timestamp) -> SignedDuration {
        self.context.as_of.duration_since(since)
    }

    /// The condition, unless it is known to be fresh. Loose files do not tell when they were
    /// written, so their newest condition is not fresh for being the newest.
    fn lasting(&self, kind: &str) -> Option<&Condition> {
        self.operator.raised(kind).filter(|condition| {
            self.context.clock == Clock::NewestInFiles
                || condition.last_transition_time.is_none_or(|at| self.age(at) >= CONDITION_GRACE)
        })
    }

    /// The operator takes unready nodes first, so one that is behind blocks all the others.
    fn node_down(&self) -> Option<Blocker> {
        let condition = self.lasting("NodeControllerDegraded")?;
        let down = self.behind().filter(|node| node.node_down);
        let node = down.min_by_key(|node| node.state == NodeState::Queued)?;
        let blocker = Blocker::on(node, Cause::NodeDown, self.operator.status.latest);
        Some(blocker.quoting([quote(self.operator, condition)]))
    }

    fn recorded_failure(&self) -> Option<Blocker> {
        let node = self.behind().find(|node| node.open_failure().is_some())?;
        let cause = match node.state {
            NodeState::FellBack => Cause::FellBack,
            NodeState::InstallFailed => Cause::InstallFailed,
            // A retry that neither settles nor falls back has lost its monitor.
            _ if self.blocked().or_else(|| self.silent()).is_some() => return None,
            _ => Cause::TryingAgain,
        };
        Some(Blocker::on(node, cause, node.failed_revision))
    }

    fn pod_fault(&self) -> Option<Blocker> {
        let node = self.moving()?;
        let pod_name = format!("{}-{}", self.evidence.operand.pod_prefix(), node.name);
        let degraded = self.operator.raised("StaticPodsDegraded").filter(|condition| {
            mentions(&condition.message, &pod_name) || !condition.message.contains("pod/")
        });
        let has_lasted = degraded.is_some_and(|condition| {
            condition.last_transition_time.is_none_or(|at| self.age(at) >= CRASH_GRACE)
        });
        let quoted = degraded.map(|condition| quote(self.operator, condition));
        let new_revision =
            node.running_revision.filter(|_| node.running_revision > node.current_revision);
        let failed = new_revision.or(node.target_revision);

        if !self.is_being_replaced(node) {
            if let Some(crash) = node.crash().filter(|_| new_revision.is_some() || has_lasted) {
                let created = node.pod.as_ref().and_then(|pod| pod.created);
                let is_loop = has_lasted
                    || crash.restarts >= CRASH_RESTARTS
                    || created.is_some_and(|at| self.age(at) >= CRASH_GRACE);
                let cause = if is_loop { Cause::CrashLoop } else { Cause::EarlyCrash };
                return Some(Blocker::on(node, cause, failed).quoting(quoted));
            }
            let stays_unready = node.runs_new_pod()
                && unready_since(node).is_some_and(|since| self.age(since) >= STEP_LIMIT);
            if has_lasted || stays_unready {
                return Some(Blocker::on(node, Cause::PodNotUp, failed).quoting(quoted));
            }
        }
        let missing = self.operator.raised("MissingStaticPodControllerDegraded")?;
        let awaited = (node.target_revision?, &*node.name);
        (missing_pods(&missing.message).contains(&awaited) && failed == node.target_revision).then(
            || Blocker::on(node, Cause::PodNotUp, failed).quoting([quote(self.operator, missing)]),
        )
    }

    /// Whether a revision with other settings is just now on its way to replace the node's pod,
    /// as after a revert or a redeploy. The old pod's faults then say nothing of the rollout.
    fn is_being_replaced(&self, node: &Node) -> bool {
        let (operand, kept) = (self.evidence.operand, &self.evidence.revisions.kept);
        let running = node.running_revision.or(node.current_revision);
        let revision = |number: Option<u32>| kept.get(&number?);
        let (Some(old), Some(new)) = (revision(running), revision(self.operator.status.latest))
        else {
            return false;
        };
        let differs = |name: &String| {
            old.maps.get(name).map(|map| &map.data) != new.maps.get(name).map(|map| &map.data)
        };
        let fresh = SignedDuration::ZERO..CRASH_GRACE * 2;
        node.pod.is_some()
            && [operand.settings(), operand.manifest()].iter().any(differs)
            && new.created().is_some_and(|at| fresh.contains(&self.age(at)))
    }

    fn blocked(&self) -> Option<Blocker> {
        // With no node moving, whatever is wrong with any node or pod may be the reason.
        let idle = ["NodeControllerDegraded"].into_iter().filter(|_| self.moving().is_none());
        let raised = BLOCKING.into_iter().chain(idle).filter_map(|kind| self.lasting(kind));
        let mut quotes: Vec<Quote> = raised.map(|raised| quote(self.operator, raised)).collect();
        if quotes.is_empty() {
            quotes.extend(self.stuck_installer());
        }
        let has_no_revision = self.operator.status.latest.is_none()
            && NO_REVISION.iter().any(|kind| self.lasting(kind).is_some());
        if quotes.is_empty() && !has_no_revision && !self.operator.is_unmanaged() {
            return None;
        }
        quotes.extend(revision_blockers(self.operator));
        Some(self.held_up(Cause::Blocked).quoting(quotes))
    }

    fn stuck_installer(&self) -> Option<Quote> {
        let installers = &self.moving()?.installers;
        let since = installers.started.filter(|since| self.age(*since) >= STEP_LIMIT)?;
        Some(Quote::InstallerSince(installers.unfinished()?.to_owned(), since))
    }

    fn silent(&self) -> Option<Blocker> {
        let pods = self.nodes.iter().flat_map(|node| {
            [node.installers.started, node.pod.as_ref().and_then(|pod| pod.created)]
        });
        let latest = self.operator.status.latest;
        let revision = latest.and_then(|latest| self.evidence.revisions.kept.get(&latest));
        let progressing = self.operator.raised("NodeInstallerProgressing");
        let began = [
            revision.and_then(|revision| revision.created()),
            progressing.and_then(|condition| condition.last_transition_time),
            self.moving().and_then(|node| node.installers.started),
        ];
        // Old pods alone do not tell how long ago the rollout began.
        let began = began.into_iter().flatten().max()?;
        let last = pods.chain([self.operator.metadata.creation_timestamp]).flatten();
        let last = last.fold(began, Timestamp::max);
        // Without pods only the start of the whole rollout is known, not the last node's turn.
        let has_pods = self.nodes.iter().any(|node| node.pod.is_some());
        let turns = if has_pods { 1 } else { i32::try_from(self.nodes.len()).ok()? };
        (self.age(last) >= NODE_LIMIT.checked_mul(turns)?)
            .then(|| self.held_up(Cause::Silent).quoting([Quote::IdleSince(last)]))
    }

    fn held_up(&self, cause: Cause) -> Blocker {
        let failed = self.operator.status.latest;
        match self.moving() {
            Some(node) => Blocker::on(node, cause, failed),
            None => Blocker { cause, node: None, failed, last_good: None, quotes: Vec::new() },
        }
    }
}
