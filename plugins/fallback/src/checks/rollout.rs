//! Findings about a rollout that has failed or stalled.

use triage::text::{count, some_of, time};
use triage::{Commands, Finding, Severity};

use super::advice::next_step;
use super::words::{self, crash_lines, object, revision};
use crate::catalogue;
use crate::evidence::revision::MONITOR_KEY;
use crate::model::Rollout;
use crate::model::blocker::{Blocker, Cause};
use crate::model::node::{Node, NodeState};

pub fn blocked(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let blocker = rollout.blocker.as_ref()?;
    let finding = of_cause(rollout, blocker).evidence(comparison(rollout, blocker));
    Some(finding.suggest(next_step(rollout, blocker, commands)))
}

/// A failure on this node, unless it is the blocker, which has its own finding.
pub fn other_failure(rollout: &Rollout, node: &Node) -> Option<Finding> {
    let cause = rollout.blocker_on(node).map(|blocker| blocker.cause);
    match node.state {
        NodeState::FellBack if cause != Some(Cause::FellBack) => Some(fell_back(rollout, node)),
        NodeState::InstallFailed if cause != Some(Cause::InstallFailed) => {
            Some(install_failed(rollout, node))
        }
        _ => None,
    }
}

fn of_cause(rollout: &Rollout, blocker: &Blocker) -> Finding {
    let node = blocker.node.as_ref();
    match (blocker.cause, node) {
        (Cause::FellBack, Some(node)) => fell_back(rollout, node),
        (Cause::InstallFailed, Some(node)) => install_failed(rollout, node),
        (Cause::TryingAgain, Some(node)) => {
            let message = format!(
                "The operator is trying the same config again, as {}. If the cause is still there, it will \
                 fall back like {}.",
                revision(rollout.latest()),
                revision(blocker.failed)
            );
            Finding::new(&catalogue::REVISION_FELL_BACK, object(rollout, Some(node)), message)
                .at_most(Severity::Warning)
                .evidence(failure_lines(node))
                .evidence(crash_lines(node))
        }
        (Cause::EarlyCrash, Some(node)) => {
            let message = format!(
                "The pod of {} has crashed. It may still recover, so the rollout does not count as stalled yet.",
                revision(blocker.failed)
            );
            Finding::new(&catalogue::POD_UNHEALTHY, object(rollout, Some(node)), message)
                .evidence(crash_lines(node))
        }
        _ => stalled(rollout, blocker),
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
    let due = |at| format!(" The operator retries at {}.", time(at));
    node.next_retry.map(due).unwrap_or_default()
}

fn fell_back(rollout: &Rollout, node: &Node) -> Finding {
    let failed = revision(node.failed_revision);
    let message = format!(
        "The new pod of {failed} failed{}, and the node runs {}.{}",
        attempts(node, node.fallback_count),
        revision(node.running_revision),
        retry(node)
    );
    let misleading = (rollout.operator.raised("StaticPodFallbackRevisionDegraded")).map(|_| {
        format!(
            "the operator says \"rolled back to {failed}\", but that is the revision that failed"
        )
    });
    Finding::new(&catalogue::REVISION_FELL_BACK, object(rollout, Some(node)), message)
        .evidence(failure_lines(node))
        .evidence(misleading)
        .evidence(crash_lines(node).into_iter().map(|line| format!("the fallback pod: {line}")))
}

fn install_failed(rollout: &Rollout, node: &Node) -> Finding {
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
    Finding::new(&catalogue::INSTALLER_FAILED, object(rollout, Some(node)), message)
        .evidence(failure_lines(node))
        .evidence(pods)
}

fn stalled(rollout: &Rollout, blocker: &Blocker) -> Finding {
    let node = blocker.node.as_ref();
    let manifest = rollout.operand.manifest();
    let failed = blocker.failed.and_then(|number| rollout.evidence.revisions.kept.get(&number));
    let is_monitored = failed.is_some_and(|failed| failed.value(&manifest, MONITOR_KEY).is_some());
    let why = match blocker.cause {
        Cause::NodeDown => "The node is not ready. The pod status shown here may be out of date.",
        Cause::CrashLoop if is_monitored => {
            "The pod keeps crashing, and the startup monitor has not fallen back."
        }
        Cause::CrashLoop => {
            "The pod keeps crashing. The operator does not record this, and does not retry."
        }
        Cause::PodNotUp => "The pod is missing or does not become ready.",
        _ if rollout.latest().is_none() => "The operator cannot create its first revision.",
        Cause::Blocked => "The operator cannot continue the rollout.",
        _ => "The rollout has made no progress for too long. The operator may be down.",
    };
    let queued = rollout.nodes.iter().filter(|other| {
        other.state == NodeState::Queued && node.is_none_or(|node| node.name != other.name)
    });
    let queued: Vec<&str> = queued.map(|node| &*node.name).collect();
    let message = match queued[..] {
        [] => why.to_owned(),
        _ => format!("{why} Nodes that wait: {}.", some_of(&queued, 4)),
    };
    let crash = node.filter(|_| blocker.cause != Cause::NodeDown).map(crash_lines);
    Finding::new(&catalogue::ROLLOUT_STALLED, object(rollout, node), message)
        .evidence(crash.unwrap_or_default())
        .evidence(blocker.quotes.iter().map(words::quote))
}

/// What comparing the failed revision with the last good one showed.
fn comparison(rollout: &Rollout, blocker: &Blocker) -> Vec<String> {
    let suspects = &rollout.suspects;
    if !blocker.cause.may_be_config() {
        return Vec::new();
    }
    let since = revision(blocker.last_good);
    let paths: Vec<&str> = suspects.all.iter().map(|suspect| &*suspect.path).collect();
    let verdict = match (&suspects.unknown, &paths[..]) {
        (Some(_), _) => "cannot tell if the config changed".to_owned(),
        (None, []) => format!("nothing in the config changed since {since}"),
        (None, _) => format!("changed since {since}: {}", some_of(&paths, 5)),
    };
    let routine = (!suspects.routine.is_empty()).then(|| {
        format!("routine changes, not suspects: {}", some_of(&words::routine(&suspects.routine), 5))
    });
    let named = suspects
        .named_unchanged
        .iter()
        .map(|path| format!("the failure also names the override {path}"));
    std::iter::once(verdict).chain(named).chain(routine).collect()
}
