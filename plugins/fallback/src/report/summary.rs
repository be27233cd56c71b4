//! The first line.

use triage::{Finding, text};

use crate::catalogue;
use crate::checks::words::revision;
use crate::model::blocker::{Blocker, Cause};
use crate::model::node::NodeState;
use crate::model::suspects::SetBy;
use crate::model::{Rollout, Rollouts};

/// One sentence on where an operand stands.
pub fn headline(rollout: &Rollout) -> String {
    let (operand, nodes) = (rollout.operand, &rollout.nodes);
    let latest = revision(rollout.latest());
    if let Some(blocker) = &rollout.blocker {
        return blocked(rollout, blocker);
    }
    if rollout.latest().is_none() {
        return format!("{operand} has no revision yet.");
    }
    if rollout.is_settled() {
        return format!("{operand} has rolled out {latest}.");
    }
    let done = nodes.iter().filter(|node| node.state == NodeState::Settled).count();
    let moving = nodes.iter().find(|node| node.state == NodeState::RollingOut);
    let turn = moving.map(|node| format!(", now on {}", node.name)).unwrap_or_default();
    let all = text::count(nodes.len(), "node");
    format!("{operand} is rolling out {latest}: {done} of {all} done{turn}.")
}

fn blocked(rollout: &Rollout, blocker: &Blocker) -> String {
    let (operand, failed) = (rollout.operand, revision(blocker.failed));
    let latest = revision(rollout.latest());
    let stalled = format!("{operand}'s rollout of {latest} is stalled");
    let Some(node) = &blocker.node else {
        return match rollout.latest() {
            Some(_) => format!("{stalled}: the operator is not updating any node."),
            None => format!("{operand} is stalled: it has no revision, so no pod runs."),
        };
    };
    let name = &node.name;
    match blocker.cause {
        Cause::FellBack => {
            let running = revision(node.running_revision);
            format!("{operand} {failed} failed on {name}, which fell back to {running}.")
        }
        Cause::TryingAgain if blocker.failed == rollout.latest() => {
            format!("{operand} {failed} fell back on {name}, and the operator is retrying it.")
        }
        Cause::TryingAgain => {
            format!(
                "{operand} {failed} fell back on {name}, and {latest} has the same suspect changes."
            )
        }
        Cause::InstallFailed => format!("{operand} {failed} fails to install on {name}."),
        Cause::NodeDown => format!("{stalled}: node {name} is not ready."),
        Cause::CrashLoop => format!("{stalled}: {failed} keeps crashing on {name}."),
        Cause::EarlyCrash => {
            format!("{operand} is rolling out {latest}, and {failed} has crashed on {name}.")
        }
        Cause::PodNotUp => format!("{stalled}: its pod does not start on {name}."),
        Cause::Blocked | Cause::Silent => format!("{stalled} on {name}."),
    }
}

fn blame(rollout: &Rollout) -> Option<String> {
    rollout.blocker.as_ref().filter(|blocker| blocker.cause.may_be_config())?;
    Some(match rollout.suspects.prime() {
        [] if rollout.suspects.unknown.is_some() => return None,
        [] => "Nothing in its config changed.".to_owned(),
        [only] => match only.set_by {
            SetBy::Override => format!("Suspect: the override {}.", only.path),
            SetBy::Withdrawn => format!("Suspect: {}, which is no longer set.", only.path),
            _ => format!("Suspect: {}.", only.path),
        },
        several => {
            let paths: Vec<&str> = several.iter().map(|suspect| &*suspect.path).collect();
            format!("Suspects: {}.", text::some_of(&paths, 3))
        }
    })
}

pub fn of(rollouts: &Rollouts, findings: &[Finding]) -> String {
    if rollouts.known.is_empty() {
        let reason = rollouts.unanswered().unwrap_or_default();
        return format!("Cannot read the state of the static pods: {reason}.");
    }
    let (settled, mut others): (Vec<_>, Vec<_>) =
        rollouts.known.iter().partition(|rollout| rollout.is_settled());
    others.sort_by_key(|rollout| rollout.blocker.is_none());
    let mut sentences: Vec<String> = (others.iter())
        .flat_map(|rollout| [Some(headline(rollout)), blame(rollout)])
        .flatten()
        .collect();

    let unknown = rollouts.missing.iter().filter(|(_, why)| why.is_failed_read());
    let unknown: Vec<&str> = unknown.map(|(operand, _)| operand.name()).collect();
    if !unknown.is_empty() {
        sentences.push(format!("The state of {} is unknown.", unknown.join(", ")));
    }
    match settled[..] {
        _ if !others.is_empty() => {}
        [_, _, _, _] => {
            sentences.push("All 4 operands have rolled out their latest revision.".into())
        }
        _ => sentences.extend(settled.iter().map(|rollout| headline(rollout))),
    }
    let count =
        |code: &triage::Code| findings.iter().filter(|found| found.code == code.name).count();
    if others.is_empty() && count(&catalogue::POD_UNHEALTHY) > 0 {
        sentences
            .push(format!("Unhealthy: {}.", text::count(count(&catalogue::POD_UNHEALTHY), "pod")));
    }
    if others.is_empty() && count(&catalogue::REVISION_BLOCKED) > 0 {
        let operators = text::count(count(&catalogue::REVISION_BLOCKED), "operator");
        sentences.push(format!("{operators} cannot create a new revision."));
    }
    sentences.join(" ")
}
