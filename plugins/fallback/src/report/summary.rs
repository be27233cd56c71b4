//! The answer in words.

use triage::{Finding, text};

use super::node::State;
use super::suspects::Source;
use super::trouble::{Cause, Trouble};
use super::{Diagnosis, Survey};
use crate::codes;

/// `revision 9`, or words for one that is not known.
pub fn revision(number: Option<u32>) -> String {
    number.map_or("an unknown revision".to_owned(), |number| format!("revision {number}"))
}

/// One sentence on where an operand stands.
pub fn headline(diagnosis: &Diagnosis) -> String {
    let (operand, nodes) = (diagnosis.operand, &diagnosis.nodes);
    let latest = revision(diagnosis.latest());
    if let Some(trouble) = &diagnosis.trouble {
        return troubled(diagnosis, trouble);
    }
    if diagnosis.latest().is_none() {
        return format!("{operand} has no revision yet.");
    }
    if diagnosis.is_settled() {
        return format!("{operand} is settled at {latest}.");
    }
    let done = nodes.iter().filter(|node| node.state == State::Settled).count();
    let moving = nodes.iter().find(|node| node.state == State::RollingOut);
    let turn = moving.map(|node| format!(", now on {}", node.name)).unwrap_or_default();
    let all = text::count(nodes.len(), "node");
    format!("{operand} is rolling out {latest}: {done} of {all} done{turn}.")
}

fn troubled(diagnosis: &Diagnosis, trouble: &Trouble) -> String {
    let (operand, failed) = (diagnosis.operand, revision(trouble.failed));
    let latest = revision(diagnosis.latest());
    let stalled = format!("{operand}'s rollout of {latest} is stalled");
    let Some(node) = &trouble.node else {
        return match diagnosis.latest() {
            Some(_) => format!("{stalled}: the operator is moving no node."),
            None => format!("{operand} is stalled: no revision was ever made, so nothing runs."),
        };
    };
    let name = &node.name;
    match trouble.cause {
        Cause::FellBack => {
            let running = revision(node.running_revision);
            format!("{operand} {failed} failed on {name}, which fell back to {running}.")
        }
        Cause::TryingAgain if trouble.failed == diagnosis.latest() => {
            format!("{operand} {failed} fell back on {name}, and is being tried again.")
        }
        Cause::TryingAgain => {
            format!("{operand} {failed} fell back on {name}, and {latest} keeps its suspects.")
        }
        Cause::InstallFailed => format!("{operand} {failed} fails to install on {name}."),
        Cause::NodeDown => format!("{stalled}: node {name} is not ready."),
        Cause::CrashLoop => format!("{stalled}: {failed} keeps crashing on {name}."),
        Cause::EarlyCrash => {
            format!("{operand} is rolling out {latest}, and {failed} has crashed on {name}.")
        }
        Cause::PodNotUp => format!("{stalled}: its pod does not come up on {name}."),
        Cause::Blocked | Cause::Silent => format!("{stalled} on {name}."),
    }
}

fn blame(diagnosis: &Diagnosis) -> Option<String> {
    diagnosis.trouble.as_ref().filter(|trouble| trouble.cause.may_be_config())?;
    Some(match diagnosis.lineup.prime() {
        [] if diagnosis.lineup.blind.is_some() => return None,
        [] => "Nothing in its config changed.".to_owned(),
        [only] => match only.source {
            Source::Override => format!("Suspect: the override {}.", only.path),
            Source::Withdrawn => format!("Suspect: {}, which is no longer set.", only.path),
            _ => format!("Suspect: {}.", only.path),
        },
        several => {
            let paths: Vec<&str> = several.iter().map(|suspect| &*suspect.path).collect();
            format!("Suspects: {}.", text::some_of(&paths, 3))
        }
    })
}

pub fn of(survey: &Survey, findings: &[Finding]) -> String {
    if survey.diagnoses.is_empty() {
        let reason = survey.unanswered().unwrap_or_default();
        return format!("The state of the static pods is unknown: {reason}.");
    }
    let (settled, mut others): (Vec<_>, Vec<_>) =
        survey.diagnoses.iter().partition(|diagnosis| diagnosis.is_settled());
    others.sort_by_key(|diagnosis| diagnosis.trouble.is_none());
    let mut sentences: Vec<String> = (others.iter())
        .flat_map(|diagnosis| [Some(headline(diagnosis)), blame(diagnosis)])
        .flatten()
        .collect();

    let unknown = survey.gaps.iter().filter(|(_, gap)| !gap.is_absent);
    let unknown: Vec<&str> = unknown.map(|(operand, _)| operand.name()).collect();
    if !unknown.is_empty() {
        sentences.push(format!("The state of {} is unknown.", unknown.join(", ")));
    }
    match settled[..] {
        _ if !others.is_empty() => {}
        [_, _, _, _] => {
            sentences.push("All 4 operands are settled at their latest revision.".into())
        }
        _ => sentences.extend(settled.iter().map(|diagnosis| headline(diagnosis))),
    }
    let count =
        |code: &triage::Code| findings.iter().filter(|found| found.code == code.name).count();
    if others.is_empty() && count(&codes::POD_UNHEALTHY) > 0 {
        sentences.push(format!("Unwell: {}.", text::count(count(&codes::POD_UNHEALTHY), "pod")));
    }
    if others.is_empty() && count(&codes::REVISION_BLOCKED) > 0 {
        let operators = text::count(count(&codes::REVISION_BLOCKED), "operator");
        sentences.push(format!("{operators} cannot make a new revision."));
    }
    sentences.join(" ")
}
