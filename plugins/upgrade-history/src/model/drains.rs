//! What keeps one node from draining: by the eviction rules if its pods are known, and else by
//! what the drain itself reported.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::eviction::{self, EvictionRefusal, Obstacle};
use crate::evidence::drain::DrainEvidence;
use crate::evidence::parse::drain::{HeldPod, LoggedDrain, held_pods};
use crate::evidence::time::minutes;
use triage_health::Moment;
use triage_health::object::Pod;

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

impl Draining<'_> {
    fn is_current(&self, at: Timestamp) -> bool {
        self.not_before.is_none_or(|start| at >= start)
    }
}

/// What a drain itself reported.
struct Account {
    error: Option<String>,
    held: Vec<HeldPod>,
    /// No line shows another cause, such as a webhook.
    may_be_budget: bool,
}

/// A line of a log about an eviction that failed.
struct FailedEviction<'a> {
    pod: &'a HeldPod,
    at: Timestamp,
    line: &'a str,
}

pub fn judge(node: &Draining, evidence: &DrainEvidence, now: Moment) -> Drain {
    let logged = logged_attempts(node, evidence, now);
    let account = account(node, &logged, evidence, now);
    let list = evidence.pods.known().iter().find(|list| list.node == node.name);
    let pods = list.map(|list| &list.pods[..]);

    let mut drain = Drain::default();
    for pod in pods.unwrap_or_default() {
        drain.obstacles.extend(eviction::obstacles(pod, evidence.budgets.known(), now));
    }
    if drain.obstacles.is_empty() {
        drain = by_account(&account, pods, evidence);
    }
    drain.obstacles.sort();
    drain.obstacles.dedup();
    drain.suspects.sort();
    drain.suspects.dedup();
    Drain {
        logged_since: logged.iter().map(|attempt| attempt.first.near(now.at)).min(),
        error: account.error,
        gap: gap(pods.is_some(), &drain.obstacles, evidence),
        ..drain
    }
}

/// What the logs have of this drain, oldest first.
fn logged_attempts<'a>(
    node: &Draining,
    evidence: &'a DrainEvidence,
    now: Moment,
) -> Vec<&'a LoggedDrain> {
    let mut attempts = Vec::new();
    for (name, attempt) in evidence.logs.known().iter().flat_map(|log| &log.drains) {
        let is_own = name == node.name || (name.is_empty() && node.is_alone);
        if is_own && node.is_current(attempt.last.near(now.at)) {
            attempts.push(attempt);
        }
    }
    attempts.sort_by_key(|attempt| attempt.last.near(now.at));
    if let Some(last_ended) = attempts.iter().rposition(|attempt| attempt.has_ended) {
        attempts.drain(..=last_ended);
    }
    attempts
}

fn account(
    node: &Draining,
    logged: &[&LoggedDrain],
    evidence: &DrainEvidence,
    now: Moment,
) -> Account {
    let mut error = latest_error(node, logged, evidence, now);
    let mut held = error.map(held_pods).unwrap_or_default();
    if held.is_empty() {
        held = node.failure.map(held_pods).unwrap_or_default();
    }
    let failures = failed_evictions(node, evidence, now);
    if held.is_empty()
        && node.is_alone
        && let Some(newest) = failures.iter().map(|failure| failure.at).max()
    {
        for failure in
            failures.iter().filter(|failure| newest.duration_since(failure.at) < minutes(1))
        {
            held.push(failure.pod.clone());
            error = Some(failure.line);
        }
    }
    // The drain's own error is only a timeout. The line about the eviction has the cause.
    let cause = failures.iter().find(|failure| held.contains(failure.pod));
    let other_cause =
        cause.map(|failure| failure.line).filter(|line| !line.to_lowercase().contains("budget"));
    Account {
        error: other_cause.or(error).map(str::to_owned),
        held,
        may_be_budget: other_cause.is_none(),
    }
}

/// Of the logs and the events. One that names pods beats a later one that does not.
fn latest_error<'a>(
    node: &Draining,
    logged: &[&'a LoggedDrain],
    evidence: &'a DrainEvidence,
    now: Moment,
) -> Option<&'a str> {
    let mut errors = Vec::new();
    for attempt in logged {
        if let Some(error) = &attempt.error {
            errors.push((attempt.last.near(now.at), error));
        }
    }
    for event in evidence.events.iter().filter(|event| event.involved_object.name == node.name) {
        if let Some(at) = event.last()
            && node.is_current(at)
        {
            errors.push((at, &event.message));
        }
    }
    let (_, error) =
        errors.into_iter().max_by_key(|(at, error)| (!held_pods(error).is_empty(), *at))?;
    Some(error)
}

fn failed_evictions<'a>(
    node: &Draining,
    evidence: &'a DrainEvidence,
    now: Moment,
) -> Vec<FailedEviction<'a>> {
    let mut failures = Vec::new();
    for (pod, (stamp, line)) in evidence.logs.known().iter().flat_map(|log| &log.refusals) {
        let at = stamp.near(now.at);
        // Such a line repeats every 5 seconds, with pauses of up to 5 minutes.
        if node.is_current(at) && (node.not_before.is_some() || now.age(at) < minutes(15)) {
            failures.push(FailedEviction { pod, at, line });
        }
    }
    failures
}

/// The obstacles and suspects that follow from what the drain reported.
fn by_account(account: &Account, pods: Option<&[Pod]>, evidence: &DrainEvidence) -> Drain {
    // With the pods and all budgets, the eviction rules have cleared every budget.
    let are_cleared = pods.is_some() && evidence.budgets.all().is_some();
    let closed = if are_cleared { BTreeMap::new() } else { closed_budgets(evidence) };
    let mut drain = Drain::default();
    for held in &account.held {
        if pods.is_some_and(|pods| !is_among(held, pods)) {
            continue;
        }
        let mut beside = Vec::new();
        if account.may_be_budget && !held.is_terminating {
            beside.extend(
                closed.keys().filter(|id| id.split('/').next() == held.namespace.as_deref()),
            );
        }
        let mut obstacle = obstacle(held);
        if let [only] = beside[..] {
            obstacle = Obstacle {
                reason: closed[only],
                budget: Some(only.clone()),
                inferred: true,
                ..obstacle
            };
        } else {
            drain.suspects.extend(beside.into_iter().cloned());
        }
        drain.obstacles.push(obstacle);
    }
    if drain.obstacles.is_empty() {
        drain.suspects.extend(closed.into_keys());
    }
    drain
}

fn is_among(held: &HeldPod, pods: &[Pod]) -> bool {
    let mut namesakes = pods.iter().filter(|pod| pod.metadata.name == held.name);
    namesakes.any(|pod| held.namespace.is_none() || held.namespace == pod.metadata.namespace)
}

fn obstacle(held: &HeldPod) -> Obstacle {
    let pod = match &held.namespace {
        Some(namespace) => format!("{namespace}/{}", held.name),
        None => held.name.clone(),
    };
    let reason = if held.is_terminating {
        EvictionRefusal::Terminating
    } else {
        EvictionRefusal::EvictionFailed
    };
    Obstacle { reason, budget: None, pod, inferred: false }
}

/// The budgets that allow no eviction, by their status or else by an alert.
fn closed_budgets(evidence: &DrainEvidence) -> BTreeMap<String, EvictionRefusal> {
    let alerts = evidence.alerts.known().iter();
    let mut closed =
        BTreeMap::from_iter(alerts.map(|alert| (alert.id(), EvictionRefusal::NoneAllowed)));
    for budget in evidence.budgets.known() {
        match eviction::refusal(budget) {
            Some(reason) if budget.has_pods() => closed.insert(budget.id(), reason),
            _ => closed.remove(&budget.id()),
        };
    }
    closed
}

fn gap(knows_pods: bool, obstacles: &[Obstacle], evidence: &DrainEvidence) -> Option<String> {
    if knows_pods {
        return evidence.budgets.unknown().map(str::to_owned);
    }
    if evidence.pods.failed_read().is_some() || !evidence.pods.known().is_empty() {
        return evidence
            .pods
            .gap()
            .or(Some("only the pods of some draining nodes were read".into()));
    }
    if obstacles.is_empty() {
        return Some("the input has no drain log or event that names the pod in the way".into());
    }
    None
}

#[cfg(test)]
mod tests {
    use triage_client::{Answer, Fold};

    use super::*;
    use crate::evidence::parse::alerts::BudgetAlert;
    use crate::evidence::parse::drain::DrainLog;

    const FAILED: &str = r#"node n: Drain failed. Error message from drain: error when evicting pods/"db" -n "shop": timeout"#;
    const WEBHOOK: &str = r#"error when evicting pods/"db" -n "shop": a webhook denied it"#;
    const ENDED: &str = "node n: operation successful";

    /// Each obstacle's budget or else its pod, and then each suspect with a `?`.
    fn blamed(lines: &[&str], alerted: &[&str]) -> String {
        let mut log = DrainLog::default();
        for line in lines {
            log.line(&format!("I0101 12:00:00.000000       1 drain_controller.go:1] {line}"));
        }
        let alert = |id: &&str| {
            let (namespace, budget) = id.split_once('/').unwrap();
            BudgetAlert {
                namespace: namespace.into(),
                budget: budget.into(),
                is_firing: true,
                since: None,
            }
        };
        let evidence = DrainEvidence {
            logs: Answer::Complete(vec![log]),
            alerts: Answer::Complete(alerted.iter().map(alert).collect()),
            ..DrainEvidence::default()
        };
        let node = Draining { name: "n", not_before: None, failure: None, is_alone: true };
        let drain =
            judge(&node, &evidence, Moment::exactly("2025-01-01T12:05:00Z".parse().unwrap()));
        let obstacles = drain.obstacles.into_iter().map(|held| held.budget.unwrap_or(held.pod));
        Vec::from_iter(obstacles.chain(drain.suspects.into_iter().map(|id| id + "?"))).join(" ")
    }

    #[test]
    fn a_budget_is_inferred_only_if_it_is_the_one_beside_the_pod() {
        let cases: [(&[&str], &[&str], &str); 8] = [
            (&[FAILED], &[], "shop/db"),
            (&[FAILED], &["shop/a", "other/b"], "shop/a"),
            (&[FAILED], &["shop/a", "shop/b"], "shop/db shop/a? shop/b?"),
            (&[FAILED, WEBHOOK], &["shop/a"], "shop/db"),
            (&[WEBHOOK], &[], "shop/db"),
            (&[FAILED, ENDED], &[], ""),
            (&[], &["other/b"], "other/b?"),
            (&[], &[], ""),
        ];
        for (lines, alerted, expected) in cases {
            assert_eq!(blamed(lines, alerted), expected, "{lines:?} {alerted:?}");
        }
    }
}
