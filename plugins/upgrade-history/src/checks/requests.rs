//! Findings about a requested update that has not started.

use triage_health::{Commands, Finding, Subject};
use triage_text as text;

use super::advice;
use super::words::{self, object};
use crate::catalogue;
use crate::evidence::parse::{Precondition, Stage};
use crate::evidence::release;
use crate::model::blockers::{Blocker, CVO, PRECONDITION};
use crate::model::requests::Refusal;
use crate::model::{History, gate};

pub fn refused(refusal: &Refusal, history: &History, commands: &Commands) -> Finding {
    let (name, since) = (refusal.label(), words::since(refusal.at));
    if refusal.stage != Stage::Preconditions {
        let why = words::stage(refusal.stage);
        let message =
            format!("The update to {name} has been refused{since}: {why}. It has not started.");
        return Finding::new(&catalogue::UPDATE_REFUSED, object(name), message)
            .evidence([text::one_line(&refusal.message)])
            .suggest(advice::describe_version(history.hosted, commands))
            .about(Subject::Update, format!("the update to {name} is refused: {why}"));
    }
    let failed: Vec<&Precondition> =
        refusal.preconditions.iter().filter(|failed| failed.can_block()).collect();
    let is_blocked = failed.iter().any(|failed| failed.name == PRECONDITION);
    let blockers = if is_blocked { &history.blockers[..] } else { &[] };
    let message = format!(
        "The requested update to {name} has been blocked{since}. No precondition was bypassed."
    );
    Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), message)
        .evidence(failed.iter().map(|failed| words::precondition_line(failed)))
        .evidence(failed.is_empty().then(|| text::one_line(&refusal.message)))
        .suggest(advice::describe_operator(
            blockers.first().map_or(CVO, |blocker| &blocker.operator),
            history.hosted,
            commands,
        ))
        .about(Subject::Update, format!("the update to {name} is blocked by a precondition"))
}

/// A request that the CVO has not judged yet, and will refuse.
pub fn will_be_blocked(history: &History, commands: &Commands) -> Option<Finding> {
    let name = history.pending.as_ref().filter(|_| !history.is_force_set())?;
    let to = release::parse(name)?;
    let stopping: Vec<&Blocker> = history
        .blockers
        .iter()
        .filter(|it| gate::stops(it, history.version, &to) == Some(true))
        .collect();
    let next = advice::describe_operator(&stopping.first()?.operator, history.hosted, commands);
    let message =
        format!("The requested update to {name} will fail the precondition {PRECONDITION}.");
    let finding = Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), message)
        .about(Subject::Update, format!("the requested update to {name} will be blocked"));
    Some(finding.evidence(stopping.into_iter().map(words::blocker_line)).suggest(next))
}
