//! A workload, or any other owner of pods.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use triage_text as text;

use super::ailment::Ailment;
use super::step::{Next, Step, Suspect};
use super::{hints, not_created};
use crate::graph::chain::{Cause, Fault, Standing};
use crate::graph::index::Graph;
use crate::graph::kinds::{Event, Pod, Workload};
use crate::graph::messages::{Refusal, brief};
use crate::graph::reference::{Kind, Ref};
use crate::graph::want::{List, Want};
use crate::object::{Condition, Phase, Status};

/// A workload that became Available this lately may be between two crashes.
const FLAPPING: SignedDuration = SignedDuration::from_mins(15);
/// The ways of failing that are followed for one workload.
const MOST_BRANCHES: usize = 4;

/// A workload's pods, counted.
struct Census<'a> {
    desired: u32,
    ready: u32,
    /// Pods that exist and have not ended, whether they are here or not.
    created: u32,
    unwell: Vec<(&'a Pod, Ailment<'a>)>,
}

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let workload = graph.workload(name);
    if let Some(workload) = workload
        && needs_a_look(graph, name, workload)
    {
        graph.want(Want::pods_of(workload));
    }
    let census = Census::of(graph, name, workload);
    let state = census.state(name, workload);
    let refused = workload.and_then(|own| refused(graph, name, own, &census, &state));
    let step = match (refused, workload) {
        (Some(step), _) => step,
        _ if !census.unwell.is_empty() => with_pods(name, &state, &census),
        (None, Some(workload)) if census.ready < census.desired => {
            without_pods(graph, name, workload, &census, &state)?
        }
        (None, Some(workload)) => return contradiction(name, workload, &state),
        (None, None) => return None,
    };
    // Without the workload, other pods may run that the source does not have.
    let is_counted = workload.is_some() || graph.is_whole(&List::Pods);
    let is_down = census.ready == 0 && is_counted && name.kind != Kind::Job;
    let mut step = step.standing(if is_down { Standing::Down } else { Standing::Degraded });
    if let Some(workload) = workload {
        let unavailable =
            workload.when("Available", Status::False).and_then(|own| own.last_transition_time);
        let starts = [step.link.since, if is_down { unavailable } else { None }];
        step = step
            .since(starts.into_iter().flatten().min())
            .evidence(given_up(workload).map(Condition::quote));
    }
    Some(step)
}

/// Its counts are good, and its condition is not. Sources that disagree give no all-clear.
fn contradiction(name: &Ref, workload: &Workload, state: &str) -> Option<Step> {
    let unavailable = workload.when("Available", Status::False)?;
    if workload.is_short(&name.kind) || workload.ready() == 0 {
        return None;
    }
    let cause = Cause::new(Fault::Unknown, "it counts its pods as ready, but is not Available");
    let step = Step::new(name, state, cause).since(unavailable.last_transition_time);
    Some(step.standing(Standing::Degraded).evidence([unavailable.quote()]))
}

fn needs_a_look(graph: &Graph, name: &Ref, workload: &Workload) -> bool {
    let available = Condition::find(workload.conditions(), "Available");
    let may_flap =
        available.is_some_and(|own| !graph.now.is_older(own.last_transition_time, FLAPPING));
    let has_pods = workload.desired(&name.kind).max(workload.created()) > 0;
    has_pods && (workload.is_short(&name.kind) || may_flap)
}

/// The condition with which a Job fails, or a rollout passes its deadline.
fn given_up(workload: &Workload) -> Option<&Condition> {
    workload.when("Failed", Status::True).or(workload.when("Progressing", Status::False))
}

impl<'a> Census<'a> {
    fn of(graph: &Graph<'a>, name: &Ref, workload: Option<&Workload>) -> Self {
        let pods = graph.pods_of(name);
        let (ended, running): (Vec<&Pod>, Vec<&Pod>) = pods.iter().partition(|pod| pod.has_ended());
        let ailing = |pod: &&'a Pod| Some((*pod, Ailment::of(pod, graph)?));
        let mut unwell = Vec::from_iter(running.iter().filter_map(ailing));
        let staying = Vec::from_iter(running.iter().filter(|pod| !pod.is_terminating()));
        let well = staying.iter().filter(|pod| Ailment::of(pod, graph).is_none()).count() as u32;
        let (desired, created, ready) = match workload {
            // Pods are read after their workload, so they count if they are all here.
            Some(own) if running.len() as u32 >= own.created() && !pods.is_empty() => {
                (own.desired(&name.kind), running.len() as u32, well)
            }
            Some(own) => (own.desired(&name.kind), own.created(), own.ready()),
            None => (staying.len() as u32, running.len() as u32, well),
        };
        if ready >= desired && (workload.is_some() || ready > 0) {
            // Its replacement runs.
            unwell.retain(|(pod, _)| !pod.is_terminating() || name.kind == Kind::DaemonSet);
        }
        // A Job tries again by itself, and any other workload replaces a pod that has ended.
        let has_failed = workload.is_some_and(|own| own.when("Failed", Status::True).is_some());
        if unwell.is_empty() && ready < desired && (name.kind != Kind::Job || has_failed) {
            let failed = ended.iter().filter(|pod| pod.status.phase == Phase::Failed);
            unwell.extend(failed.filter_map(ailing));
        }
        Self { desired, ready, created, unwell }
    }

    fn state(&self, name: &Ref, workload: Option<&Workload>) -> String {
        let Self { desired, ready, .. } = self;
        match workload {
            Some(job) if name.kind == Kind::Job => match job.when("Failed", Status::True) {
                Some(failed) => format!("Failed ({})", failed.reason),
                None => "does not run".to_owned(),
            },
            Some(_) if ready >= desired && !self.unwell.is_empty() => {
                format!("{ready} ready, {} not ready", self.unwell.len())
            }
            None if Kind::WORKLOADS.contains(&name.kind) => {
                format!("not in the input; {ready} of {desired} ready")
            }
            _ => format!("{ready} of {desired} ready"),
        }
    }
}

/// A Deployment has the refusal as a condition. The other kinds have only an event.
fn refused(
    graph: &Graph,
    name: &Ref,
    workload: &Workload,
    census: &Census,
    state: &str,
) -> Option<Step> {
    if let Some(failure) = workload.when("ReplicaFailure", Status::True) {
        let step = match later_refusal(graph, name, failure) {
            Some(event) => {
                not_created::step(graph, name, state, event.message()).evidence([event.quote()])
            }
            None => {
                not_created::step(graph, name, state, &failure.message).evidence([failure.quote()])
            }
        };
        return Some(step.since(failure.last_transition_time));
    }
    // A StatefulSet waits with its next pod until the last one is ready.
    if census.created >= census.desired
        || !census.unwell.is_empty()
        || name.kind == Kind::Deployment
    {
        return None;
    }
    let events = graph.events(name, workload.metadata.creation_timestamp);
    let failures =
        Vec::from_iter(events.into_iter().filter(|event| event.reason == "FailedCreate"));
    let newest = failures.first()?;
    let since = failures.iter().filter_map(|event| event.first_seen()).min();
    Some(
        not_created::step(graph, name, state, newest.message())
            .since(since)
            .evidence([newest.quote()]),
    )
}

/// The condition keeps the first refusal until a pod is created. If that one is cured and another
/// follows, only an event tells.
fn later_refusal<'a>(graph: &Graph<'a>, name: &Ref, failure: &Condition) -> Option<&'a Event> {
    let since = failure.last_transition_time;
    let events = match name.kind {
        Kind::Deployment => graph.events_of_replica_sets(name, since),
        _ => graph.events(name, since),
    };
    let newest = events.into_iter().find(|event| event.reason == "FailedCreate")?;
    let is_later = newest.last_seen() > since;
    let is_other = Refusal::parse(newest.message()) != Refusal::parse(&failure.message);
    (is_later && is_other).then_some(newest)
}

/// It goes on at one pod of each way of failing, so that few events and logs are read.
fn with_pods(name: &Ref, state: &str, census: &Census) -> Step {
    let mut groups: BTreeMap<(u8, &str), Vec<&Pod>> = BTreeMap::new();
    for (pod, ailment) in &census.unwell {
        let is_of_node = matches!(ailment, Ailment::OnLostNode | Ailment::Rejected);
        let node = if is_of_node { &*pod.spec.node_name } else { "" };
        groups.entry((ailment.rank(), node)).or_default().push(pod);
    }
    let suspects = groups.values().take(MOST_BRANCHES).filter_map(|pods| example_of(pods));
    let starts = census.unwell.iter().map(|(pod, ailment)| ailment.since(pod));
    let cause = Cause::new(Fault::Unknown, "its pods are not ready");
    Step { next: Next::EachOf(suspects.collect()), ..Step::new(name, state, cause) }
        .since(starts.flatten().min())
}

/// Of pods that ended, the newest. Of others the oldest, which has had the most time to tell why.
fn example_of(pods: &[&Pod]) -> Option<Suspect> {
    let created = |pod: &&&Pod| pod.metadata.creation_timestamp;
    let has_ended = pods.first()?.has_ended();
    let pod = if has_ended {
        pods.iter().max_by_key(created)?
    } else {
        pods.iter().min_by_key(created)?
    };
    let mut nodes = Vec::from_iter(pods.iter().map(|pod| pod.spec.node_name.clone()));
    nodes.retain(|node| !node.is_empty());
    nodes.sort();
    nodes.dedup();
    Some(Suspect { alike: pods.len() - 1, nodes, ..Suspect::named(pod.to_ref()) })
}

/// It is short of pods, and no pod that is here shows why. `None` if nothing dates that, as it may
/// be a moment between two pods of a rollout.
fn without_pods(
    graph: &Graph,
    name: &Ref,
    workload: &Workload,
    census: &Census,
    state: &str,
) -> Option<Step> {
    let step = |why: String| Step::new(name, state, Cause::new(Fault::Unknown, why));
    let controllers = || hints::control_plane(graph, "kube-controller-manager");
    if !workload.has_status() {
        let step = step(
            "no controller has seen it, so kube-controller-manager may not be running".to_owned(),
        );
        return Some(
            step.since(Some(workload.metadata.creation_timestamp?)).suspects(controllers()),
        );
    }
    if let Some(failed) = workload.when("Failed", Status::True) {
        let mut step = step(format!("{}, and its pods are gone", brief(&failed.message)));
        step.cause.is_definite = true;
        return Some(step.since(failed.last_transition_time));
    }
    let since = short_since(workload);
    if since.is_none() && (census.ready > 0 || name.kind == Kind::Job) {
        if census.created > graph.pods_of(name).len() as u32 {
            graph.note_unjudged(name);
        }
        return None;
    }
    if census.created > census.ready {
        let missing = text::count((census.created - census.ready) as usize, "pod");
        return Some(
            step(format!("the input lacks the {missing} that would show why")).since(since),
        );
    }
    let since = since.or(workload.metadata.creation_timestamp);
    Some(
        step("its pods are not created, and no event says why".to_owned())
            .since(since)
            .suspects(controllers()),
    )
}

fn short_since(workload: &Workload) -> Option<Timestamp> {
    let bad = [workload.when("Available", Status::False), given_up(workload)];
    bad.into_iter().flatten().filter_map(|condition| condition.last_transition_time).min()
}
