//! `redeploy`: forces a new revision of the same config.

use triage_health::{Commands, Next};
use triage_plugin::write::Refusal;
use triage_text as text;

use super::edit::{Edit, REASON};
use super::{Action, SpecChange};
use crate::args::RedeployArgs;
use crate::catalogue::Operand;
use crate::checks::words;
use crate::model::Rollout;
use crate::model::blocker::Blocker;
use crate::model::compare::path::Path;
use crate::model::redeploy::{Objection, REASON_PREFIX, already_redeployed, objection};
use crate::model::revert::Effect;

pub fn decide(
    args: &RedeployArgs,
    rollout: &Rollout,
    blocker: &Blocker,
    commands: &Commands,
) -> Result<Action, Refusal> {
    let operand = rollout.operand;
    let inspect = Next::command(commands.again(["--operand", operand.name()]));
    let Some(failed) = blocker.failed else {
        return Err(
            Refusal::new(format!("{operand} has no revision to redeploy")).suggest([inspect])
        );
    };
    let current = rollout.operator.spec.force_redeployment_reason.as_deref();
    if let Some(retried) = already_redeployed(rollout, blocker, failed) {
        let why = format!("a redeploy was already requested: {}.", current.unwrap_or_default());
        return Ok(Action::Nothing { why, past: Some((operand, retried)) });
    }
    let objection = objection(rollout, blocker).map(|why| in_words(why, operand, blocker));
    if !args.force
        && let Some(why) = objection
    {
        let force = Next::advice("To redeploy anyway, add --force.");
        return Err(Refusal::new(why).suggest([inspect, force]));
    }
    // The operator makes a revision only when this text changes.
    let reason = format!("{REASON_PREFIX}{failed}");
    let summary = format!("set {REASON} to \"{reason}\"");
    let (from, to) = (current.map(Into::into), Some(reason.into()));
    let edits = vec![Edit { path: Path::of([REASON]), from, to }];
    let title = format!("Redeploy {operand} with its config as it is");
    let mut change = SpecChange::new(rollout, title, summary, edits, Effect::NewRevision);
    change.cautions.extend(objection.map(|why| format!("Forced, although {why}.")));
    change.cautions.push("The undo changes the reason again, so it starts a rollout too.".into());
    Ok(Action::Write(change.into()))
}

fn in_words(objection: Objection, operand: Operand, blocker: &Blocker) -> String {
    match objection {
        Objection::NodeDown => words::node_down(blocker),
        Objection::OperatorDown => format!("{} does not run", operand.deployment()),
        Objection::MirrorPodRefused => {
            "the API server refuses the mirror pod, and would refuse a new revision's too"
                .to_owned()
        }
        Objection::MemberCutOff(name) => format!(
            "etcd runs on {name} but is not ready, and a new revision has the same certificates"
        ),
        Objection::SuspectsInPlace(paths) => format!(
            "a suspect is still set, and would be deployed again: {}",
            text::some_of(&paths, 5)
        ),
        Objection::ConfigUnknown(why) => {
            format!("cannot tell if the config is the cause: {}", words::not_compared(why))
        }
    }
}
