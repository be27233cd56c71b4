//! Findings about the entries of the history.

use triage_health::{Commands, Finding, Next, Subject};
use triage_text as text;

use super::advice;
use super::words::{self, object};
use crate::catalogue;
use crate::model::History;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::course::Delay;
use crate::model::force::Forced;
use crate::model::progress::OperatorState;
use crate::model::updates::{Hop, Outcome, Update};

pub fn unfinished(history: &History, cluster: &Cluster, commands: &Commands) -> Option<Finding> {
    let (course, update) = (cluster.course.as_ref()?, history.updates.first()?);
    let failing = history.running.as_ref().and_then(|running| running.failing.as_ref());
    let state = match (failing, &history.gate) {
        (Some(_), _) => "is failing",
        (None, Some(_)) if course.is_nodes_only => "has not reached all nodes",
        (None, Some(_)) => "is still running",
        (None, None) => return None,
    };
    let what = if update.hop == Hop::Install { "install of" } else { "update to" };
    let headline = format!("the {what} {} {state}", update.label());
    let waits = || history.running.iter().flat_map(|running| &running.waiting_on);
    let worst =
        waits().min_by_key(|it| matches!(it.state, None | Some(OperatorState::Progressing)));
    let next = match course.is_nodes_only {
        true => Next::command(commands.client(["get", "machineconfigpools"])),
        false => advice::describe_operator(
            worst.map_or(CVO, |it| &it.operator),
            history.hosted,
            commands,
        ),
    };
    let causes: Vec<Subject> = match course.delay {
        Some(Delay::Pool(at) | Delay::PausedPool(at)) => {
            vec![Subject::Pool(cluster.pools[at].name.to_owned())]
        }
        _ => waits()
            .filter(|_| failing.is_some())
            .map(|it| Subject::Operator(it.operator.clone()))
            .collect(),
    };
    let finding = Finding::new(
        &catalogue::UPDATE_UNFINISHED,
        object(update.label()),
        words::sentence(&headline),
    );
    let finding = finding.evidence(failing.map(|it| text::one_line(it))).suggest(next);
    Some(finding.about(Subject::Update, headline).caused_by(causes))
}

pub fn forced(update: &Update, is_hosted: bool) -> Option<Finding> {
    let force = Some(&update.force).filter(|force| force.reason.forced() == Forced::Yes)?;
    let basis = |is_inferred: bool| if is_inferred { "inferred" } else { "stated" };
    let (name, because) = (update.label(), words::force_reason(&force.reason));
    let message = format!(
        "The update to {name} was forced ({}): {because}.",
        basis(force.reason.is_inferred())
    );
    let signature = match (&force.risks.signature_waived, force.signature_waived) {
        (Some(error), _) => {
            format!("bypassed the signature check (stated): {}", text::one_line(error))
        }
        (None, Some(true)) => {
            "bypassed the signature check (inferred): the history has verified=false".to_owned()
        }
        _ if update.entry.verified == Some(true) => "the signature was verified".to_owned(),
        _ => "the history does not show a verified signature".to_owned(),
    };
    let waived = force.waived.iter().map(|it| {
        let line = words::precondition_line(&words::precondition(&it.precondition));
        format!("bypassed ({}): {line}", basis(it.is_inferred))
    });
    let rest = match (force.is_complete, force.waived.is_empty()) {
        (true, true) => Some("no precondition was bypassed"),
        (false, true) => {
            Some("preconditions may have been bypassed, but no record of them remains")
        }
        (_, false) => None,
    };
    let asked = update.request.iter().map(|it| format!("requested by {}", words::request(it)));
    let finding = Finding::new(&catalogue::UPDATE_FORCED, object(name), message);
    let finding = finding.titled(format!("the update to {name} was forced"));
    // A hosted control plane checks no signature.
    let signature = (!is_hosted).then_some(signature);
    Some(finding.evidence(signature).evidence(waived).evidence(rest).evidence(asked))
}

pub fn abandoned(update: &Update, next: &Update) -> Option<Finding> {
    let after = update.seconds.map(|it| format!(" after {}", words::length(it)));
    let (name, after) = (update.label(), after.unwrap_or_default());
    let message = match update.outcome {
        Outcome::Superseded => {
            format!("The update to {name} was replaced by {}{after}.", next.label())
        }
        Outcome::Cancelled => format!(
            "The update to {name} was probably refused. It was cancelled{after}. The return to {} is not a rollback.",
            next.label()
        ),
        _ => return None,
    };
    Some(Finding::new(&catalogue::UPDATE_ABANDONED, object(name), message))
}
