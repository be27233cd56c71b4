//! Findings about a rollout that has failed or stalled.

use triage_health::{Commands, Finding, Severity};
use triage_text::some_of;

use super::advice::next_step;
use super::failure::{self, failure_lines};
use super::links;
use super::words::{self, crash_lines, object, revision, unready_lines};
use crate::catalogue;
use crate::evidence::revision::MONITOR_KEY;
use crate::model::Rollout;
use crate::model::blocker::{Blocker, Cause, Quote, quote};
use crate::model::fix::Fix;
use crate::model::node::{Node, NodeState};

pub fn blocked(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, blocker) = (rollout.operand, rollout.blocker.as_ref()?);
    // With a suspect, the config broke the member, and not the member the rollout.
    let is_cause = |node: &&Node| match blocker.cause {
        _ if node.node_down => {
            rollout.blocker_on(node).is_some() || blocker.has_quote("NodeController")
        }
        Cause::CrashLoop | Cause::EarlyCrash | Cause::PodNotUp => {
            rollout.blocker_on(node).is_some() && rollout.suspects.all.is_empty()
        }
        Cause::Blocked => rollout.waits_for_quorum(),
        _ => false,
    };
    let finding = of_cause(rollout, blocker)
        .about(links::subject(operand), headline(rollout, blocker))
        .caused_by(rollout.nodes.iter().filter(is_cause).filter_map(|it| links::cause(operand, it)))
        .evidence(other_conditions(rollout, blocker))
        .evidence(comparison(rollout, blocker));
    Some(finding.suggest(next_step(operand, Fix::of(rollout, blocker), commands)))
}

/// A failure on this node, unless it is the blocker, which has its own finding.
pub fn other_failure(rollout: &Rollout, node: &Node, commands: &Commands) -> Option<Finding> {
    let cause = rollout.blocker_on(node).map(|blocker| blocker.cause);
    let is_reported = matches!(cause, Some(Cause::FellBack | Cause::InstallFailed));
    failure::of_node(rollout.operand, node, commands).filter(|_| !is_reported)
}

/// What blocks the rollout, as a sentence without its full stop.
pub fn headline(rollout: &Rollout, blocker: &Blocker) -> String {
    let (operand, failed) = (rollout.operand, revision(blocker.failed));
    let latest = revision(rollout.latest());
    let stalled = format!("{operand}'s rollout of {latest} is stalled");
    let Some(node) = &blocker.node else {
        return match rollout.latest() {
            Some(_) if blocker.has_quote("RevisionController") => {
                format!("{stalled}: the operator cannot create a revision")
            }
            Some(_) => format!("{stalled}: the operator is not updating any node"),
            None => format!("{operand} is stalled: it has no revision, so no pod runs"),
        };
    };
    let name = &node.name;
    match blocker.cause {
        Cause::FellBack | Cause::InstallFailed => failure::headline(operand, node),
        Cause::TryingAgain if blocker.failed == rollout.latest() => {
            format!("{operand} {failed} fell back on {name}, and the operator is retrying it")
        }
        Cause::TryingAgain => {
            format!(
                "{operand} {failed} fell back on {name}, and {latest} has the same suspect changes"
            )
        }
        Cause::NodeDown => format!("{stalled}: node {name} is not ready"),
        Cause::CrashLoop => format!("{stalled}: {failed} keeps crashing on {name}"),
        Cause::EarlyCrash => {
            format!("{operand} is rolling out {latest}, and {failed} has crashed on {name}")
        }
        Cause::PodNotUp if node.runs_new_pod() => {
            format!("{stalled}: its pod does not become ready on {name}")
        }
        Cause::PodNotUp => format!("{stalled}: its pod does not start on {name}"),
        Cause::Blocked | Cause::Silent => format!("{stalled} on {name}"),
    }
}

/// The conditions that name the blocking node, and that no finding quotes yet.
fn other_conditions(rollout: &Rollout, blocker: &Blocker) -> Vec<String> {
    let nodes = rollout.nodes.iter().filter(|node| rollout.blocker_on(node).is_some());
    let nodes =
        nodes.filter(|node| node.pod_fault.is_none_or(|pod_fault| blocker.covers(pod_fault)));
    let quotes = nodes.flat_map(|node| rollout.conditions_about(node));
    let is_new = |quote: &Quote| !blocker.quotes.contains(quote);
    quotes
        .map(|it| quote(rollout.operator, it))
        .filter(is_new)
        .map(|it| words::quote(&it))
        .collect()
}

fn of_cause(rollout: &Rollout, blocker: &Blocker) -> Finding {
    let (operand, node) = (rollout.operand, blocker.node.as_ref());
    match (blocker.cause, node) {
        (Cause::FellBack, Some(node)) => {
            let failed = revision(node.failed_revision);
            let misleading = rollout.operator.raised("StaticPodFallbackRevisionDegraded").map(|_| {
                format!("the operator says \"rolled back to {failed}\", but that is the revision that failed")
            });
            failure::fell_back(operand, node).evidence(misleading)
        }
        (Cause::InstallFailed, Some(node)) => failure::install_failed(operand, node),
        (Cause::TryingAgain, Some(node)) => {
            let message = format!(
                "The operator is trying the same config again, as {}. If the cause is still there, it will \
                 fall back like {}.",
                revision(rollout.latest()),
                revision(blocker.failed)
            );
            Finding::new(&catalogue::REVISION_FELL_BACK, object(operand, Some(node)), message)
                .at_most(Severity::Warning)
                .evidence(failure_lines(node))
                .evidence(crash_lines(node))
        }
        (Cause::EarlyCrash, Some(node)) => {
            let message = format!(
                "The pod of {} has crashed. It may still recover, so the rollout does not count as stalled yet.",
                revision(blocker.failed)
            );
            Finding::new(&catalogue::POD_UNHEALTHY, object(operand, Some(node)), message)
                .evidence(crash_lines(node))
        }
        _ => stalled(rollout, blocker),
    }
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
    Finding::new(&catalogue::ROLLOUT_STALLED, object(rollout.operand, node), message)
        .evidence(crash.unwrap_or_default())
        .evidence(
            node.filter(|_| blocker.cause == Cause::PodNotUp)
                .map(unready_lines)
                .unwrap_or_default(),
        )
        .evidence(blocker.quotes.iter().map(words::quote))
}

/// What comparing the failed revision with the last good one showed.
fn comparison(rollout: &Rollout, blocker: &Blocker) -> Vec<String> {
    let suspects = &rollout.suspects;
    if !blocker.may_be_config() {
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
