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
use crate::model::blocker::{Blocker, Cause};
use crate::model::fix::Fix;
use crate::model::node::{Node, NodeState};

pub fn blocked(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, blocker) = (rollout.operand, rollout.blocker.as_ref()?);
    let causes = rollout.nodes.iter().filter(|node| is_cause(node, rollout, blocker));
    let finding = of_cause(rollout, blocker)
        .about(links::subject(operand), headline(rollout, blocker))
        .caused_by(causes.filter_map(|node| links::cause(operand, node)))
        .evidence(other_conditions(rollout, blocker))
        .evidence(comparison(rollout, blocker));
    Some(finding.suggest(next_step(operand, Fix::of(rollout, blocker), commands)))
}

/// Whether the state of this node may be why the rollout is blocked.
fn is_cause(node: &Node, rollout: &Rollout, blocker: &Blocker) -> bool {
    if node.node_down {
        return blocker.is_on(node) || blocker.has_quote("NodeController");
    }
    if blocker.complaint().is_some() {
        return false;
    }
    match blocker.cause {
        // With a suspect, the config broke the member, and not the member the rollout.
        Cause::CrashLoop | Cause::EarlyCrash | Cause::PodNotUp => {
            blocker.is_on(node) && rollout.suspects.all.is_empty()
        }
        Cause::Blocked => rollout.waits_for_quorum(),
        _ => false,
    }
}

/// A failure on this node, unless it is the blocker, which has its own finding.
pub fn other_failure(rollout: &Rollout, node: &Node, commands: &Commands) -> Option<Finding> {
    let cause = rollout.blocker_on(node).map(|blocker| blocker.cause);
    if matches!(cause, Some(Cause::FellBack | Cause::InstallFailed)) {
        return None;
    }
    failure::of_node(rollout.operand, node, commands)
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
    if let Some(complaint) = blocker.complaint() {
        return format!("{stalled}: {}", words::complaint(complaint));
    }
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
    let mut lines = Vec::new();
    for node in &rollout.nodes {
        if blocker.is_on(node) && node.pod_fault.is_none_or(|fault| blocker.covers(fault)) {
            let new = rollout.quotes_about(node).filter(|quote| !blocker.quotes.contains(quote));
            lines.extend(new.map(|quote| words::quote(&quote)));
        }
    }
    lines
}

fn of_cause(rollout: &Rollout, blocker: &Blocker) -> Finding {
    let (operand, node) = (rollout.operand, blocker.node.as_ref());
    match (blocker.cause, node) {
        (Cause::FellBack, Some(node)) => {
            let mut finding = failure::fell_back(operand, node);
            if rollout.operator.raised("StaticPodFallbackRevisionDegraded").is_some() {
                finding.evidence.push(format!(
                    "the operator says \"rolled back to {}\", but that is the revision that failed",
                    revision(node.failed_revision)
                ));
            }
            finding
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
    let mut message = why_stalled(rollout, blocker).to_owned();
    let waits = |other: &&Node| other.state == NodeState::Queued && !blocker.is_on(other);
    let queued: Vec<&str> = rollout.nodes.iter().filter(waits).map(|node| &*node.name).collect();
    if !queued.is_empty() {
        message += &format!(" Nodes that wait: {}.", some_of(&queued, 4));
    }
    let pod_lines = match (blocker.cause, node) {
        (Cause::NodeDown, _) | (_, None) => Vec::new(),
        (Cause::PodNotUp, Some(node)) => [crash_lines(node), unready_lines(node)].concat(),
        (_, Some(node)) => crash_lines(node),
    };
    Finding::new(&catalogue::ROLLOUT_STALLED, object(rollout.operand, node), message)
        .evidence(blocker.complaint().map(|complaint| complaint.said.quote()))
        .evidence(pod_lines)
        .evidence(blocker.quotes.iter().map(words::quote))
}

fn why_stalled(rollout: &Rollout, blocker: &Blocker) -> &'static str {
    let manifest = rollout.operand.manifest();
    let failed = rollout.evidence.revisions.find(blocker.failed);
    let is_monitored = failed.is_some_and(|failed| failed.value(&manifest, MONITOR_KEY).is_some());
    match blocker.cause {
        Cause::NodeDown => "The node is not ready. The pod status shown here may be out of date.",
        Cause::CrashLoop if is_monitored => {
            "The pod keeps crashing, and the startup monitor has not fallen back."
        }
        Cause::CrashLoop => {
            "The pod keeps crashing. The operator does not record this, and does not retry."
        }
        _ if blocker.is_mirror_pod_refused() => {
            "The pod may run, but the operator cannot see it without its mirror pod."
        }
        _ if blocker.complaint().is_some() => "The kubelet does not start the pod.",
        Cause::PodNotUp => "The pod is missing or does not become ready.",
        _ if rollout.latest().is_none() => "The operator cannot create its first revision.",
        Cause::Blocked => "The operator cannot continue the rollout.",
        _ => "The rollout has made no progress for too long. The operator may be down.",
    }
}

/// What comparing the failed revision with the last good one showed.
fn comparison(rollout: &Rollout, blocker: &Blocker) -> Vec<String> {
    let suspects = &rollout.suspects;
    if !blocker.may_be_config() {
        return Vec::new();
    }
    let since = revision(blocker.last_good);
    let paths: Vec<&str> = suspects.all.iter().map(|suspect| &*suspect.path).collect();
    let mut lines = vec![if suspects.unknown.is_some() {
        "cannot tell if the config changed".to_owned()
    } else if paths.is_empty() {
        format!("nothing in the config changed since {since}")
    } else {
        format!("changed since {since}: {}", some_of(&paths, 5))
    }];
    for path in &suspects.named_unchanged {
        lines.push(format!("the failure also names the override {path}"));
    }
    if !suspects.routine.is_empty() {
        let routine = some_of(&words::routine(&suspects.routine), 5);
        lines.push(format!("routine changes, not suspects: {routine}"));
    }
    lines
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::tests::*;

    #[test]
    fn a_node_is_the_cause_only_if_it_is_down_or_no_config_is_suspect() {
        let changed =
            [node(1, 2), crashing(2, 9), config(1, json!({})), config(2, json!({"a": 1}))];
        let rows: &[(&[_], _)] = &[
            (&[node(1, 2), down(9)], "true"),
            (&changed[..2], "true"),
            (&changed, "false"),
            (&[failed(FELL_BACK)], "false"),
        ];
        table(rows, |rollout| {
            is_cause(&rollout.nodes[0], rollout, rollout.blocker.as_ref().unwrap()).to_string()
        });
    }
}
