//! What is wrong with a pod, by its status and its node alone. This reads no event and no log, so
//! it can be asked of every pod.

use jiff::{SignedDuration, Timestamp};

use crate::graph::index::Graph;
use crate::graph::kinds::{ContainerStatus, Pod};
use crate::graph::messages::between;
use crate::moment::Moment;
use crate::node::Down;
use crate::object::{Phase, Status};

/// Fewer restarts are usual while a container waits for another.
const LOOP_RESTARTS: u32 = 3;
/// After a run this long, the kubelet forgets its back-off.
const STABLE_RUN: SignedDuration = SignedDuration::from_mins(10);
const IMAGE_REASONS: [&str; 7] = [
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
    "ErrImageNeverPull",
    "ImageInspectError",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];

#[derive(Clone, Copy)]
pub enum Ailment<'a> {
    /// Its kubelet is silent, so its status is old.
    OnLostNode,
    /// It is still there after its grace period.
    Terminating,
    /// The kubelet evicted or refused it.
    Rejected,
    Image(&'a ContainerStatus),
    CannotStart(&'a ContainerStatus),
    Crashing(&'a ContainerStatus),
    Unscheduled,
    Creating,
    /// With the container that is not ready, if one is.
    NotReady(Option<&'a ContainerStatus>),
}

impl<'a> Ailment<'a> {
    /// `None` if it is ready, has succeeded, or is shutting down in time.
    pub fn of(pod: &'a Pod, graph: &Graph) -> Option<Self> {
        if pod.status.phase == Phase::Succeeded {
            return None;
        }
        if !pod.has_ended() && is_on_lost_node(pod, graph) {
            return Some(Self::OnLostNode);
        }
        if let Some(deadline) = pod.metadata.deletion_timestamp {
            return (deadline < graph.now.at).then_some(Self::Terminating);
        }
        if pod.status.phase == Phase::Failed && !pod.status.reason.is_empty() {
            return Some(Self::Rejected);
        }
        let statuses = pod.statuses();
        let failing = statuses.iter().filter_map(|own| Self::of_container(pod, own, graph.now));
        if let Some(failing) = failing.min_by_key(|ailment| ailment.may_follow_another()) {
            return Some(failing);
        }
        if pod.is_ready()
            || (pod.status.phase != Phase::Pending && pod.condition("Ready").is_none())
        {
            return None;
        }
        // A pod that runs steps is not ready once its first step is done.
        let is_done = |own: &&ContainerStatus| own.state.terminated.is_some() && !pod.is_init(own);
        if may_end(pod) && statuses.iter().any(is_done) {
            return None;
        }
        if pod.spec.node_name.is_empty() && statuses.is_empty() {
            return Some(Self::Unscheduled);
        }
        let unready = statuses.iter().find(|own| !own.ready && own.state.running.is_some());
        if unready.is_none() && statuses.iter().any(|own| own.state.waiting.is_some()) {
            return Some(Self::Creating);
        }
        if statuses.is_empty() && pod.status.phase == Phase::Pending {
            return Some(Self::Creating);
        }
        Some(Self::NotReady(unready.copied()))
    }

    fn of_container(pod: &Pod, container: &'a ContainerStatus, now: Moment) -> Option<Self> {
        let has_failed =
            container.state.terminated.as_ref().is_some_and(|exit| exit.exit_code != 0);
        match container.waiting_reason() {
            reason if IMAGE_REASONS.contains(&reason) => Some(Self::Image(container)),
            "CrashLoopBackOff" => Some(Self::Crashing(container)),
            reason if reason.ends_with("Error") => Some(Self::CannotStart(container)),
            _ if has_failed || is_between_crashes(pod, container, now) => {
                Some(Self::Crashing(container))
            }
            _ => None,
        }
    }

    /// A container that ends without an error may only follow another that fails.
    fn may_follow_another(self) -> bool {
        let Self::Crashing(container) = self else { return false };
        container.last_exit().is_none_or(|exit| matches!(exit.exit_code, 0 | 143))
    }

    /// Pods of one workload with the same rank fail alike. A lower one says more.
    pub fn rank(self) -> u8 {
        match self {
            Self::OnLostNode => 0,
            Self::Image(_) => 1,
            Self::CannotStart(_) => 2,
            Self::Crashing(_) => 3,
            Self::Creating => 4,
            Self::NotReady(_) => 5,
            Self::Unscheduled => 6,
            Self::Rejected => 7,
            Self::Terminating => 8,
        }
    }

    /// When it began.
    pub fn since(self, pod: &Pod) -> Option<Timestamp> {
        let created = pod.metadata.creation_timestamp;
        let unready = pod.condition("Ready").filter(|ready| ready.status != Status::True);
        let not_ready_since = unready.and_then(|ready| ready.last_transition_time);
        match self {
            Self::Terminating => pod.metadata.deletion_timestamp,
            Self::Crashing(container) => {
                let starts = [not_ready_since, loop_start(container)];
                starts.into_iter().flatten().min().max(created)
            }
            _ => not_ready_since.or(created),
        }
    }
}

pub fn is_looping(container: &ContainerStatus) -> bool {
    container.restart_count >= LOOP_RESTARTS
}

fn is_on_lost_node(pod: &Pod, graph: &Graph) -> bool {
    let down = graph.known_node(&pod.spec.node_name).and_then(|node| Down::of(node, graph.now));
    down.is_some_and(|down| down.silence.is_some())
}

/// A container in a crash loop runs for a while, and may even be ready. It is taken as well again
/// once it has outlived its last run by far.
fn is_between_crashes(pod: &Pod, container: &ContainerStatus, now: Moment) -> bool {
    let Some(exit) = container.last_exit() else { return false };
    let Some(lifetime) = exit.lifetime() else { return false };
    if !is_looping(container) || lifetime >= STABLE_RUN {
        return false;
    }
    match &container.state.running {
        Some(running) => {
            let proof = lifetime * 2 + SignedDuration::from_secs(30);
            (exit.exit_code != 0 || !container.ready) && !now.is_older(running.started_at, proof)
        }
        // A container that exits with 0 is started again too, unless it was meant to end.
        None => container.state.terminated.is_some() && !pod.is_init(container) && !may_end(pod),
    }
}

fn may_end(pod: &Pod) -> bool {
    pod.has_ended() || matches!(&*pod.spec.restart_policy, "Never" | "OnFailure")
}

/// A pod that is ready between its crashes has no condition that dates the loop. But the kubelet
/// doubles its back-off each time, so the loop is at least as old as the back-off is long.
fn loop_start(container: &ContainerStatus) -> Option<Timestamp> {
    let exit = container.last_exit()?;
    let stated = between(container.waiting_message(), "back-off ", " ");
    let observed = container.state.running.as_ref().and_then(|running| running.started_at);
    let back_off = stated
        .and_then(|text| text.parse().ok())
        .or_else(|| Some(observed?.duration_since(exit.finished_at?)));
    let run = exit.lifetime().filter(|run| *run < STABLE_RUN).unwrap_or_default();
    exit.finished_at?.checked_sub(back_off.unwrap_or_default().checked_add(run)?).ok()
}
