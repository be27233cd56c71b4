//! Tells a rollout that has failed or stalled from a slow one.

use jiff::{SignedDuration, Timestamp};
use triage_health::Moment;
use triage_health::object::{Condition, StaticPodOperator};

use super::blocker::{Blocker, Cause, NO_REVISION, Quote, quote, revision_blockers};
use super::node::{Node, NodeState};
use crate::evidence::Evidence;
use crate::evidence::message::{mentions, missing_pods};
use crate::evidence::revision::Revision;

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

/// The search for one operand's blocker.
pub struct BlockerSearch<'a> {
    pub evidence: &'a Evidence,
    pub operator: &'a StaticPodOperator,
    pub nodes: &'a [Node],
    pub now: Moment,
}

impl BlockerSearch<'_> {
    pub fn blocker(&self) -> Option<Blocker> {
        self.behind().next()?;
        self.node_down()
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

    /// The condition, unless it is known to be fresh. Loose files do not tell when they were
    /// written, so their newest condition is not fresh for being the newest.
    fn lasting(&self, kind: &str) -> Option<&Condition> {
        self.operator.raised(kind).filter(|raised| self.now.has_lasted(raised, CONDITION_GRACE))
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
            _ if self.blocked().is_some() || self.silent().is_some() => return None,
            _ => Cause::TryingAgain,
        };
        Some(Blocker::on(node, cause, node.failed_revision))
    }

    fn pod_fault(&self) -> Option<Blocker> {
        let node = self.moving()?;
        let runs_newer = node.running_revision > node.current_revision;
        let failed = if runs_newer { node.running_revision } else { node.target_revision };
        let degraded = self.degraded_by(node);
        if !self.is_being_replaced(node)
            && let Some(cause) = self.cause_in_pod(node, degraded)
        {
            let quoted = degraded.map(|condition| quote(self.operator, condition));
            return Some(Blocker::on(node, cause, failed).quoting(quoted));
        }
        let missing = self.operator.raised("MissingStaticPodControllerDegraded")?;
        let awaited = (node.target_revision?, &*node.name);
        if failed != node.target_revision || !missing_pods(&missing.message).contains(&awaited) {
            return None;
        }
        Some(Blocker::on(node, Cause::PodNotUp, failed).quoting([quote(self.operator, missing)]))
    }

    /// `StaticPodsDegraded`, unless it names only other pods.
    fn degraded_by(&self, node: &Node) -> Option<&Condition> {
        let pod = format!("{}-{}", self.evidence.operand.pod_prefix(), node.name);
        let raised = self.operator.raised("StaticPodsDegraded");
        raised.filter(|raised| mentions(&raised.message, &pod) || !raised.message.contains("pod/"))
    }

    fn cause_in_pod(&self, node: &Node, degraded: Option<&Condition>) -> Option<Cause> {
        let now = self.now;
        let has_lasted =
            degraded.is_some_and(|raised| now.is_older(raised.last_transition_time, CRASH_GRACE));
        if let Some(crash) = node.crash()
            && (node.runs_new_pod() || has_lasted)
        {
            let created = node.pod.as_ref().and_then(|pod| pod.created);
            let is_loop = has_lasted
                || crash.restarts >= CRASH_RESTARTS
                || now.is_known_older(created, CRASH_GRACE);
            return Some(if is_loop { Cause::CrashLoop } else { Cause::EarlyCrash });
        }
        let stays_unready =
            node.runs_new_pod() && now.is_known_older(node.unready_since(), STEP_LIMIT);
        (has_lasted || stays_unready).then_some(Cause::PodNotUp)
    }

    /// Whether a revision with other settings is just now on its way to replace the node's pod,
    /// as after a revert or a redeploy. The old pod's faults then say nothing of the rollout.
    fn is_being_replaced(&self, node: &Node) -> bool {
        let (operand, revisions) = (self.evidence.operand, &self.evidence.revisions);
        let old = revisions.find(node.running_revision.or(node.current_revision));
        let Some((old, new)) = old.zip(revisions.find(self.operator.status.latest)) else {
            return false;
        };
        let differs = |name: &String| old.data(name) != new.data(name);
        let fresh = SignedDuration::ZERO..CRASH_GRACE * 2;
        node.pod.is_some()
            && [operand.settings(), operand.manifest()].iter().any(differs)
            && new.created().is_some_and(|at| fresh.contains(&self.now.at.duration_since(at)))
    }

    fn blocked(&self) -> Option<Blocker> {
        let mut kinds = BLOCKING.to_vec();
        // With no node moving, whatever is wrong with any node or pod may be the reason.
        if self.moving().is_none() {
            kinds.push("NodeControllerDegraded");
        }
        let raised = kinds.into_iter().filter_map(|kind| self.lasting(kind));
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
        let since = installers.started.filter(|since| self.now.age(*since) >= STEP_LIMIT)?;
        Some(Quote::InstallerSince(installers.unfinished()?.to_owned(), since))
    }

    fn silent(&self) -> Option<Blocker> {
        let last = self.last_activity()?;
        // Without pods only the start of the whole rollout is known, not the last node's turn.
        let has_pods = self.nodes.iter().any(|node| node.pod.is_some());
        let turns = if has_pods { 1 } else { i32::try_from(self.nodes.len()).ok()? };
        if self.now.age(last) < NODE_LIMIT.checked_mul(turns)? {
            return None;
        }
        Some(self.held_up(Cause::Silent).quoting([Quote::IdleSince(last)]))
    }

    fn last_activity(&self) -> Option<Timestamp> {
        let progressing = self.operator.raised("NodeInstallerProgressing");
        let began = [
            self.evidence.revisions.find(self.operator.status.latest).and_then(Revision::created),
            progressing.and_then(|condition| condition.last_transition_time),
            self.moving().and_then(|node| node.installers.started),
        ];
        // Old pods alone do not tell how long ago the rollout began.
        let began = began.into_iter().flatten().max()?;
        let mut last = self.operator.metadata.creation_timestamp.max(Some(began));
        for node in self.nodes {
            let created = node.pod.as_ref().and_then(|pod| pod.created);
            last = last.max(node.installers.started).max(created);
        }
        last
    }

    fn held_up(&self, cause: Cause) -> Blocker {
        let failed = self.operator.status.latest;
        match self.moving() {
            Some(node) => Blocker::on(node, cause, failed),
            None => Blocker { cause, node: None, failed, last_good: None, quotes: Vec::new() },
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::tests::*;

    #[test]
    fn a_fault_blocks_once_its_grace_is_over() {
        let rows: &[(&[_], _)] = &[
            (&[node(2, 0), down(9)], "None"),
            (&[node(1, 2), down(1)], "None"),
            (&[node(1, 2), down(2)], "Some(NodeDown)"),
            (&[failed(FELL_BACK)], "Some(FellBack)"),
            (&[node(1, 2), crashing(2, 4)], "Some(EarlyCrash)"),
            (&[node(1, 2), crashing(2, 5)], "Some(CrashLoop)"),
            (&[node(1, 2), crashing(1, 9)], "None"),
            (&[node(1, 2), pod(2, "False", 9)], "None"),
            (&[node(1, 2), pod(2, "False", 10)], "Some(PodNotUp)"),
            (&[node(1, 2), installer("2-m0", "Pending", 10)], "Some(Blocked)"),
            (&[node(1, 0), raised("NodeInstallerProgressing", 29, "")], "None"),
            (&[node(1, 0), raised("NodeInstallerProgressing", 30, "")], "Some(Silent)"),
        ];
        table(rows, |rollout| format!("{:?}", rollout.cause()));
    }
}
