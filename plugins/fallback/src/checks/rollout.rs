//! A diagnosis as findings. They hold no time relative to now, so that they read the same from a
//! cluster and from its dump.

use triage::text::{count, some_of, time};
use triage::{Commands, Finding, Severity};

use super::Diagnosis;
use super::advice::next_step;
use super::node::{Node, State};
use super::summary::revision;
use super::trouble::{Cause, Trouble, quote, revision_blockers};
use crate::codes;
use crate::compare::path::leaves;
use crate::message::{self, missing_pods};
use crate::revision::MONITOR_KEY;

pub fn of(diagnosis: &Diagnosis, commands: &Commands) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(trouble) = &diagnosis.trouble {
        let finding = troubled(diagnosis, trouble).evidence(comparison(diagnosis, trouble));
        findings.push(finding.next(next_step(diagnosis, trouble, commands)));
    }
    let holder = diagnosis.trouble.as_ref().and_then(|trouble| trouble.node.as_ref());
    for node in &diagnosis.nodes {
        let is_holder = holder.is_some_and(|holder| holder.name == node.name);
        let cause = diagnosis.trouble.as_ref().map(|trouble| trouble.cause).filter(|_| is_holder);
        findings.extend(match node.state {
            State::FellBack if cause != Some(Cause::FellBack) => Some(fell_back(diagnosis, node)),
            State::InstallFailed if cause != Some(Cause::InstallFailed) => {
                Some(install_failed(diagnosis, node))
            }
            State::FellBack | State::InstallFailed => None,
            _ => unwell(diagnosis, node, commands).filter(|_| !is_holder),
        });
    }
    findings.extend(blocked(diagnosis));
    findings.extend(overrides(diagnosis));
    findings.extend(stale_conditions(diagnosis, commands));
    findings
}

fn object(diagnosis: &Diagnosis, node: Option<&Node>) -> String {
    node.map_or(diagnosis.operand.to_string(), |node| {
        format!("{}/{}", diagnosis.operand, node.name)
    })
}

fn troubled(diagnosis: &Diagnosis, trouble: &Trouble) -> Finding {
    let node = trouble.node.as_ref();
    match (trouble.cause, node) {
        (Cause::FellBack, Some(node)) => fell_back(diagnosis, node),
        (Cause::InstallFailed, Some(node)) => install_failed(diagnosis, node),
        (Cause::TryingAgain, Some(node)) => {
            let message = format!(
                "The same config is being tried again, as {}. Unless the cause has passed, it will \
                 fall back as {} did.",
                revision(diagnosis.latest()),
                revision(trouble.failed)
            );
            Finding::new(&codes::REVISION_FELL_BACK, object(diagnosis, Some(node)), message)
                .at_most(Severity::Warning)
                .evidence(failure_lines(node))
                .evidence(crash_lines(node))
        }
        (Cause::EarlyCrash, Some(node)) => {
            let message = format!(
                "The pod of {} has crashed. It is too early to call that a stall: many recover.",
                revision(trouble.failed)
            );
            Finding::new(&codes::POD_UNHEALTHY, object(diagnosis, Some(node)), message)
                .evidence(crash_lines(node))
        }
        _ => stalled(diagnosis, trouble),
    }
}

fn failure_lines(node: &Node) -> Vec<String> {
    let Some(failure) = &node.failure else { return Vec::new() };
    let mut lines = failure.lines.clone();
    if let (Some(reason), Some(first), true) =
        (&failure.reason, lines.first_mut(), failure.is_fallback)
    {
        *first = format!("last probe ({reason}): {first}");
    }
    lines
}

fn crash_lines(node: &Node) -> Vec<String> {
    let Some(crash) = node.crash() else { return Vec::new() };
    let restarts = count(crash.restarts as usize, "restart");
    let state = format!("container {}: {}, {restarts}", crash.container, crash.reason);
    std::iter::once(state).chain(crash.lines.iter().cloned()).collect()
}

fn attempts(node: &Node, times: u32) -> String {
    let at = node.failure.as_ref().and_then(|failure| failure.at);
    match (times, at) {
        (0 | 1, Some(at)) => format!(" at {}", time(at)),
        (0 | 1, None) => String::new(),
        (_, Some(at)) => format!(" {times} times, last at {}", time(at)),
        (_, None) => format!(" {times} times"),
    }
}

fn retry(node: &Node) -> String {
    let due = |at| format!(" The operator tries it again at {}.", time(at));
    node.next_retry.map(due).unwrap_or_default()
}

fn fell_back(diagnosis: &Diagnosis, node: &Node) -> Finding {
    let failed = revision(node.failed_revision);
    let message = format!(
        "The new pod of {failed} failed{}, and the node runs {}.{}",
        attempts(node, node.fallback_count),
        revision(node.running_revision),
        retry(node)
    );
    let misleading = (diagnosis.operator.raised("StaticPodFallbackRevisionDegraded"))
        .map(|_| format!("the operator's \"rolled back to {failed}\" names the one that failed"));
    Finding::new(&codes::REVISION_FELL_BACK, object(diagnosis, Some(node)), message)
        .evidence(failure_lines(node))
        .evidence(misleading)
        .evidence(crash_lines(node).into_iter().map(|line| format!("the fallback pod: {line}")))
}

fn install_failed(diagnosis: &Diagnosis, node: &Node) -> Finding {
    let failure = node.failure.as_ref();
    let what =
        if failure.is_some_and(|failure| failure.is_installer) { "installer" } else { "pod" };
    let running = node.running_revision.map(|number| format!(" The node runs revision {number}."));
    let message = format!(
        "The {what} of {} failed{}.{}{}",
        revision(node.failed_revision),
        attempts(node, failure.map_or(0, |failure| failure.count)),
        running.unwrap_or_default(),
        retry(node)
    );
    let pods = node.installers.newest.as_ref().map(|(name, phase)| {
        let failed = count(node.installers.failed, "failed installer pod");
        format!("{failed}; the newest attempt is {name} ({phase:?})")
    });
    Finding::new(&codes::INSTALLER_FAILED, object(diagnosis, Some(node)), message)
        .evidence(failure_lines(node))
        .evidence(pods)
}

fn stalled(diagnosis: &Diagnosis, trouble: &Trouble) -> Finding {
    let node = trouble.node.as_ref();
    let manifest = diagnosis.operand.manifest();
    let failed = trouble.failed.and_then(|number| diagnosis.evidence.revisions.kept.get(&number));
    let is_monitored = failed.is_some_and(|failed| failed.value(&manifest, MONITOR_KEY).is_some());
    let why = match trouble.cause {
        Cause::NodeDown => "The node is not ready, so its pod as shown here may be stale.",
        Cause::CrashLoop if is_monitored => {
            "The pod keeps crashing, and the startup monitor has not fallen back."
        }
        Cause::CrashLoop => {
            "The pod keeps crashing, which the operator neither records nor retries."
        }
        Cause::PodNotUp => "The pod is missing or does not become ready.",
        _ if diagnosis.latest().is_none() => "The operator cannot make its first revision.",
        Cause::Blocked => "The operator cannot go on.",
        _ => "Nothing has moved for longer than a rollout takes. The operator may be down.",
    };
    let queued = diagnosis.nodes.iter().filter(|other| {
        other.state == State::Queued && node.is_none_or(|node| node.name != other.name)
    });
    let queued: Vec<&str> = queued.map(|node| &*node.name).collect();
    let message = match queued[..] {
        [] => why.to_owned(),
        _ => format!("{why} Waiting: {}.", some_of(&queued, 4)),
    };
    let crash = node.filter(|_| trouble.cause != Cause::NodeDown).map(crash_lines);
    Finding::new(&codes::ROLLOUT_STALLED, object(diagnosis, node), message)
        .evidence(crash.unwrap_or_default())
        .evidence(&trouble.quotes)
}

/// What comparing the failed revision with the last good one showed.
fn comparison(diagnosis: &Diagnosis, trouble: &Trouble) -> Vec<String> {
    let lineup = &diagnosis.lineup;
    if !trouble.cause.may_be_config() {
        return Vec::new();
    }
    let since = revision(trouble.last_good);
    let paths: Vec<&str> = lineup.suspects.iter().map(|suspect| &*suspect.path).collect();
    let verdict = match (&lineup.blind, &paths[..]) {
        (Some(_), _) => "whether the config changed is unknown".to_owned(),
        (None, []) => format!("nothing in the config changed since {since}"),
        (None, _) => format!("changed since {since}: {}", some_of(&paths, 5)),
    };
    let routine = (!lineup.routine.is_empty())
        .then(|| format!("routine changes, not blamed: {}", some_of(&lineup.routine, 5)));
    let named = lineup
        .named_unchanged
        .iter()
        .map(|path| format!("the failure also names the override {path}"));
    std::iter::once(verdict).chain(named).chain(routine).collect()
}

/// A node's status says nothing of its pod's present health.
fn unwell(diagnosis: &Diagnosis, node: &Node, commands: &Commands) -> Option<Finding> {
    let current = node.current_revision?;
    let others_have_pods = diagnosis.nodes.iter().any(|node| node.pod.is_some());
    let message = match &node.pod {
        _ if node.node_down => "The node is not ready, so its pod may be down too.".to_owned(),
        Some(pod) if pod.crash.is_some() => "The pod keeps crashing.".to_owned(),
        // Pods come and go in a rollout, and a dump reads them a while after the status.
        _ if node.state != State::Settled => return None,
        Some(pod) if pod.ready == Some(false) => "The pod is not ready.".to_owned(),
        Some(_) if node.running_revision < Some(current) => format!(
            "The pod is of {}, but the operator counts revision {current} as done.",
            revision(node.running_revision)
        ),
        None if others_have_pods && diagnosis.evidence.pods.all().is_some() => {
            "The node has no pod.".to_owned()
        }
        _ => return None,
    };
    let next = match node.pod.as_ref().filter(|_| !node.node_down) {
        Some(pod) => {
            let namespace = diagnosis.operand.namespace();
            commands.client(["describe", "-n", &namespace, &format!("pod/{}", pod.name)])
        }
        None => commands.client(["describe", &format!("node/{}", node.name)]),
    };
    let finding = Finding::new(&codes::POD_UNHEALTHY, object(diagnosis, Some(node)), message);
    Some(finding.evidence(crash_lines(node)).next(next))
}

fn blocked(diagnosis: &Diagnosis) -> Option<Finding> {
    let blockers = revision_blockers(diagnosis.operator);
    let is_told = diagnosis.trouble.as_ref().is_some_and(|trouble| trouble.cause == Cause::Blocked);
    (!blockers.is_empty() && !is_told).then(|| {
        let message = "The operator makes no new revision, so no change reaches the nodes.";
        Finding::new(&codes::REVISION_BLOCKED, object(diagnosis, None), message).evidence(blockers)
    })
}

fn overrides(diagnosis: &Diagnosis) -> Option<Finding> {
    let overrides = &diagnosis.operator.spec.overrides;
    let paths: Vec<String> = leaves(overrides).iter().map(|(path, _)| path.to_string()).collect();
    let message = match paths[..] {
        _ if overrides.is_null() => return None,
        [] => "The overrides are empty, which still blocks minor updates: remove the field.".into(),
        _ => format!("Overrides block minor updates: {}.", some_of(&paths, 8)),
    };
    Some(Finding::new(&codes::UNSUPPORTED_OVERRIDE, object(diagnosis, None), message))
}

fn stale_conditions(diagnosis: &Diagnosis, commands: &Commands) -> Vec<Finding> {
    let operator = diagnosis.operator;
    let Some(condition) = operator.raised("MissingStaticPodControllerDegraded") else {
        return Vec::new();
    };
    let finding = |gone: &str| {
        let pods = diagnosis.evidence.pods.known().iter().map(|pod| &*pod.metadata.name);
        let leftovers: Vec<&str> =
            pods.filter(|pod| message::installer(pod).is_some_and(|it| it.node == gone)).collect();
        let message = format!(
            "The operator misses a pod on {gone}, which is not one of its nodes. That stems from a \
             leftover installer pod, and holds nothing up."
        );
        let object = format!("{}/{gone}", diagnosis.operand);
        let finding = Finding::new(&codes::STALE_CONDITION, object, message)
            .evidence([quote(operator, condition)]);
        let namespace = diagnosis.operand.namespace();
        let delete = ["delete", "pod", "-n", &namespace].into_iter().chain(leftovers.clone());
        if leftovers.is_empty() { finding } else { finding.next(commands.client(delete)) }
    };
    (missing_pods(&condition.message).into_iter())
        .filter(|(_, name)| diagnosis.nodes.iter().all(|node| node.name != *name))
        .map(|(_, name)| finding(name))
        .collect()
}
