//! What keeps one node from draining: by the eviction rules if its pods are known, and else by
//! what the drain itself reported.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::age::{Now, minutes};
use super::eviction::{self, Obstacle, Refusal};
use crate::evidence::drain::{DrainEvidence, Pod};
use crate::evidence::parse::drain::{HeldPod, LoggedDrain, held_pods};

#[derive(Debug, Default)]
pub struct Drain {
    /// When a log first shows it.
    pub logged_since: Option<Timestamp>,
    /// Its latest error in a log or an event.
    pub error: Option<String>,
    pub obstacles: Vec<Obstacle>,
    /// Budgets that allow no eviction, where the evidence does not show which one is in the way.
    pub suspects: Vec<String>,
    /// Why the obstacles may not be all.
    pub gap: Option<String>,
}

/// A node that drains.
pub struct Draining<'a> {
    pub name: &'a str,
    /// What was reported before this belongs to an earlier drain.
    pub not_before: Option<Timestamp>,
    pub failure: Option<&'a str>,
    /// No other node drains, so lines that name no node are about this one.
    pub is_alone: bool,
}

pub fn judge(node: &Draining, evidence: &DrainEvidence, now: Now) -> Drain {
    let is_current = |at: Timestamp| node.not_before.is_none_or(|start| at >= start);
    let logs = evidence.logs.known();
    let mut logged: Vec<&LoggedDrain> = (logs.iter().flat_map(|log| &log.drains))
        .filter(|(name, _)| *name == node.name || (name.is_empty() && node.is_alone))
        .map(|(_, drain)| drain)
        .filter(|drain| is_current(drain.last.near(now.at)))
        .collect();
    logged.sort_by_key(|drain| drain.last.near(now.at));
    logged.drain(..logged.iter().rposition(|drain| drain.has_ended).map_or(0, |at| at + 1));

    let of_logs = logged.iter().filter_map(|it| Some((it.last.near(now.at), it.error.as_ref()?)));
    let of_events = (evidence.events.iter().filter(|it| it.involved_object.name == node.name))
        .filter_map(|event| Some((event.last().filter(|at| is_current(*at))?, &event.message)));
    let names_pods = |error: &str| !held_pods(error).is_empty();
    let latest = of_logs.chain(of_events).max_by_key(|(at, error)| (names_pods(error), *at));
    let mut error = latest.map(|(_, error)| error.clone());
    let mut held = error.as_deref().map(held_pods).unwrap_or_default();
    if held.is_empty() {
        held = node.failure.map(held_pods).unwrap_or_default();
    }
    // A refusal repeats every 5 seconds, with pauses of up to 5 minutes.
    let refusals = logs.iter().flat_map(|log| &log.refusals).filter(|(_, (stamp, _))| {
        let at = stamp.near(now.at);
        is_current(at) && (node.not_before.is_some() || now.age(at) < minutes(15))
    });
    if held.is_empty() && node.is_alone {
        let newest = refusals.clone().map(|(_, (stamp, _))| stamp.near(now.at)).max();
        let is_recent = |at| newest.is_some_and(|it: Timestamp| it.duration_since(at) < minutes(1));
        for (pod, (_, line)) in refusals.clone().filter(|(_, it)| is_recent(it.0.near(now.at))) {
            held.push(pod.clone());
            error = Some(line.clone());
        }
    }
    // The drain's own error is only a timeout. The line of the refusal has the cause.
    let cause = refusals.filter(|(pod, _)| held.contains(pod)).map(|(_, (_, line))| line).next();
    let blames_budget = cause.is_none_or(|line| line.to_lowercase().contains("budget"));
    error = cause.filter(|_| !blames_budget).cloned().or(error);

    let pods = evidence.pods.known().iter().find(|list| list.node == node.name).map(|it| &it.pods);
    let closed = closed_budgets(evidence);
    let (mut obstacles, mut suspects) = (Vec::new(), Vec::new());
    for pod in pods.into_iter().flatten() {
        obstacles.extend(eviction::obstacles(pod, evidence.budgets.known(), now));
    }
    let knows_rules = pods.is_some() && evidence.budgets.all().is_some();
    if obstacles.is_empty() {
        let is_there = |held: &&HeldPod| pods.is_none_or(|pods| pods.iter().any(|it| is(held, it)));
        for pod in held.iter().filter(is_there) {
            let is_beside = |id: &&String| id.split('/').next() == pod.namespace.as_deref();
            let may_be_budget = blames_budget && !knows_rules && !pod.is_terminating;
            let beside: Vec<&String> =
                closed.keys().filter(|id| may_be_budget && is_beside(id)).collect();
            let only = beside.first().filter(|_| beside.len() == 1).map(|id| (*id, closed[*id]));
            suspects.extend(beside.iter().filter(|_| only.is_none()).map(|id| (*id).clone()));
            obstacles.push(reported(pod, only));
        }
    }
    if obstacles.is_empty() && !knows_rules {
        suspects.extend(closed.into_keys());
    }
    obstacles.sort();
    obstacles.dedup();
    suspects.sort();
    suspects.dedup();
    let gap = match pods {
        Some(_) => evidence.budgets.unknown().map(str::to_owned),
        None if evidence.pods.failed_read().is_some() || !evidence.pods.known().is_empty() => {
            evidence.pods.gap().or(Some("only the pods of some draining nodes were read".into()))
        }
        None => obstacles.is_empty().then(|| {
            "the input has no drain log or event that names the pod in the way".to_owned()
        }),
    };
    let logged_since = logged.iter().map(|drain| drain.first.near(now.at)).min();
    Drain { logged_since, error, obstacles, suspects, gap }
}

fn is(held: &HeldPod, pod: &Pod) -> bool {
    held.name == pod.metadata.name
        && held.namespace.as_ref().is_none_or(|namespace| *namespace == pod.metadata.namespace)
}

fn reported(pod: &HeldPod, budget: Option<(&String, Refusal)>) -> Obstacle {
    let plain = if pod.is_terminating { Refusal::Terminating } else { Refusal::EvictionFailed };
    Obstacle {
        reason: budget.map_or(plain, |(_, reason)| reason),
        budget: budget.map(|(id, _)| id.clone()),
        pod: pod.namespace.iter().map(|it| format!("{it}/")).collect::<String>() + &pod.name,
        inferred: budget.is_some(),
    }
}

/// The budgets that allow no eviction, by their status or else by an alert.
fn closed_budgets(evidence: &DrainEvidence) -> BTreeMap<String, Refusal> {
    let alerted = evidence.alerts.known().iter().map(|it| (it.id(), Refusal::NoneAllowed));
    let mut closed: BTreeMap<String, Refusal> = alerted.collect();
    for budget in evidence.budgets.known() {
        match eviction::refusal(budget).filter(|_| budget.has_pods()) {
            Some(reason) => closed.insert(budget.id(), reason),
            None => closed.remove(&budget.id()),
        };
    }
    closed
}
