//! Findings about the entries of the history.

use triage::{Commands, Finding};

use super::advice;
use super::words::{self, MESSAGE, object, one_line};
use crate::catalogue;
use crate::model::History;
use crate::model::blockers::CVO;
use crate::model::force::Forced;
use crate::model::progress::OperatorState;
use crate::model::updates::{Hop, Outcome, Update};

pub fn unfinished(history: &History, commands: &Commands) -> Option<Finding> {
    let (running, update) = (history.running.as_ref()?, history.updates.first()?);
    let state = match (&running.failing, &history.gate) {
        (Some(_), _) => "is failing",
        (None, Some(_)) => "is still running",
        (None, None) => return None,
    };
    let what = if update.hop == Hop::Install { "install of" } else { "update to" };
    let message = format!("The {what} {} {state}.", update.label());
    let worst = running
        .waiting_on
        .iter()
        .min_by_key(|it| matches!(it.state, None | Some(OperatorState::Progressing)));
    let operator = worst.map_or(CVO, |wait| &wait.operator);
    let finding = Finding::new(&catalogue::UPDATE_UNFINISHED, object(update.label()), message);
    let evidence = running.failing.iter().map(|failing| one_line(failing, MESSAGE));
    Some(finding.evidence(evidence).suggest(advice::describe(operator, commands)))
}

pub fn forced(update: &Update) -> Option<Finding> {
    let force = Some(&update.force).filter(|force| force.reason.forced() == Forced::Yes)?;
    let basis = |is_inferred: bool| if is_inferred { "inferred" } else { "stated" };
    let (name, because) = (update.label(), words::force_reason(&force.reason));
    let message = format!("{name} was forced ({}): {because}.", basis(force.reason.is_inferred()));
    let signature = match (&force.risks.signature_waived, force.signature_waived) {
        (Some(error), _) => format!("signature waived (stated): {}", one_line(error, MESSAGE)),
        (None, Some(true)) => "signature waived (inferred): the entry is unverified".to_owned(),
        _ if update.entry.verified == Some(true) => "the signature was verified".to_owned(),
        _ => "the signature is not recorded as verified".to_owned(),
    };
    let waived = force.waived.iter().map(|it| {
        let line = words::precondition_line(&words::precondition(&it.precondition));
        format!("waived ({}): {line}", basis(it.is_inferred))
    });
    let rest = match (force.is_complete, force.waived.is_empty()) {
        (true, true) => Some("no precondition was waived"),
        (false, true) => Some("whether preconditions were waived is unknown: no record is left"),
        (_, false) => None,
    };
    let asked = update.request.iter().map(|it| format!("asked by {}", words::request(it)));
    let finding = Finding::new(&catalogue::UPDATE_FORCED, object(name), message);
    Some(finding.evidence([signature]).evidence(waived).evidence(rest).evidence(asked))
}

pub fn abandoned(update: &Update, next: &Update) -> Option<Finding> {
    let after = update.seconds.map(|it| format!(" after {}", words::length(it)));
    let (name, after) = (update.label(), after.unwrap_or_default());
    let message = match update.outcome {
        Outcome::Superseded => format!("{name} was superseded by {}{after}.", next.label()),
        Outcome::Cancelled => format!(
            "{name} was probably refused, and cancelled{after}: the return to {} is no rollback.",
            next.label()
        ),
        _ => return None,
    };
    Some(Finding::new(&catalogue::UPDATE_ABANDONED, object(name), message))
}
