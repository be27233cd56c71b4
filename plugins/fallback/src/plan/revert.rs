//! `revert`: removes the overrides that broke a revision.

use serde_json::Value;
use triage::write::Refusal;
use triage::{Commands, Next, text};

use super::edit::Edit;
use super::{Action, SpecChange, node_down};
use crate::args::RevertArgs;
use crate::checks::words;
use crate::model::Rollout;
use crate::model::blocker::Blocker;
use crate::model::compare::path::leaves;
use crate::model::compare::secret::masked;
use crate::model::revert::{Key, NoRevert, keys};
use crate::model::suspects::{ERROR_INJECTION, SetBy, Suspect};

pub fn decide(
    args: &RevertArgs,
    rollout: &Rollout,
    blocker: &Blocker,
    commands: &Commands,
) -> Result<Action, Refusal> {
    match keys(args, rollout, blocker) {
        Ok(keys) if keys.is_empty() => {
            let why =
                "the spec no longer sets the suspect. If it did before, a new revision follows.";
            let past = blocker.failed.map(|failed| (rollout.operand, failed));
            Ok(Action::Nothing { why: why.to_owned(), past })
        }
        Ok(keys) => Ok(Action::Write(change(args, rollout, blocker, &keys).into())),
        Err(why) => {
            Err(Refusal::new(reason(&why, blocker))
                .suggest(next_steps(&why, args, rollout, commands)))
        }
    }
}

fn reason(why: &NoRevert, blocker: &Blocker) -> String {
    match why {
        NoRevert::NodeDown => node_down(blocker),
        NoRevert::NotTheConfig => {
            "the rollout is stalled, but its config is not the cause".to_owned()
        }
        NoRevert::ConfigUnknown(why) => {
            format!("cannot tell what changed: {}", words::not_compared(why))
        }
        NoRevert::NoSuchOverride(path) => format!("{path} is not an override"),
        NoRevert::Unchanged(path) => format!("{path} does not differ from the last good revision"),
        NoRevert::NoSuspect => {
            "nothing in the config changed, so there is nothing to revert".to_owned()
        }
        NoRevert::SeveralSuspects(prime) => {
            let suspects = text::count(prime.len(), "suspect");
            let why = format!("there are {suspects}, and the failure names none");
            match prime.iter().any(|suspect| suspect.set_by == SetBy::Override) {
                true => format!("{why}: choose with --path"),
                false => format!("{why}; none is an override"),
            }
        }
        NoRevert::NamesOthers(paths) => {
            format!("the failure names {}, which did not change", paths.join(", "))
        }
        NoRevert::NotAnOverride(path) => format!("the suspect {path} is not an override"),
    }
}

fn next_steps(
    why: &NoRevert,
    args: &RevertArgs,
    rollout: &Rollout,
    commands: &Commands,
) -> Vec<Next> {
    let operand = rollout.operand.name();
    match why {
        NoRevert::NodeDown => Vec::new(),
        NoRevert::NotTheConfig => vec![Next::command(commands.again(["--operand", operand]))],
        NoRevert::NoSuspect => {
            vec![Next::command(commands.plugin(["redeploy", "--operand", operand]))]
        }
        NoRevert::ConfigUnknown(_) | NoRevert::NoSuchOverride(_) => {
            let overrides = leaves(&rollout.operator.spec.overrides);
            let paths: Vec<String> = overrides.iter().map(|(path, _)| path.to_string()).collect();
            let advice =
                format!("To remove an override anyway, give --path: {}.", paths.join(", "));
            let would_work = !paths.is_empty() && !rollout.evidence.revisions.are_unread();
            Vec::from_iter(would_work.then(|| Next::advice(advice)))
        }
        NoRevert::Unchanged(_)
        | NoRevert::SeveralSuspects(_)
        | NoRevert::NamesOthers(_)
        | NoRevert::NotAnOverride(_) => {
            let in_place = rollout.suspects.all.iter().filter(|suspect| !suspect.is_withdrawn());
            in_place.map(|suspect| how_to_undo(suspect, args, operand, commands)).collect()
        }
    }
}

fn how_to_undo(suspect: &Suspect, args: &RevertArgs, operand: &str, commands: &Commands) -> Next {
    let path = &suspect.path;
    let restore = (args.restore || suspect.set_by == SetBy::Removed).then_some("--restore");
    match (suspect.set_by, &suspect.resource) {
        (SetBy::Override, _) | (SetBy::Removed, None) => {
            let words = ["revert", "--operand", operand, &format!("--path={path}")];
            Next::command(commands.plugin(words.into_iter().chain(restore)))
        }
        (_, Some(resource)) => Next::advice(format!("For {path}, change {resource}.")),
        (_, None) => {
            Next::advice(format!("For {path}, look for its cause: {}.", words::because(suspect)))
        }
    }
}

fn change(args: &RevertArgs, rollout: &Rollout, blocker: &Blocker, keys: &[Key]) -> SpecChange {
    let spec = &rollout.operator.spec;
    let (mut edits, mut summary, mut cautions) = (Vec::new(), Vec::new(), Vec::new());
    for Key { path, good } in keys {
        let show = |value: &Value| text::shorten(&masked(path, value).to_string(), 100);
        let edit = Edit::of_override(path, spec, good.clone().filter(|_| args.restore));
        let now = edit.from.as_ref().map_or("unset".to_owned(), show);
        summary.push(match &edit.to {
            Some(to) => format!("set the override {path} to {} (from {now})", show(to)),
            None => format!("remove the override {path} ({now})"),
        });
        let is_observed = good.as_ref() == path.find(&spec.observed_config);
        cautions.extend(good.as_ref().filter(|_| !args.restore && !is_observed).map(|good| {
            format!(
                "The last good revision had {path} = {}. Removing the override brings back the \
                     default. If that value was an earlier override, use --restore.",
                show(good)
            )
        }));
        edits.push(edit);
    }
    if rollout.suspects.unknown.is_some() {
        cautions.push("The revisions could not be compared. Check yourself that --path is the right override.".into());
    }
    let failed = blocker.failed.map(|number| format!(" revision {number}")).unwrap_or_default();
    let title = format!("Revert the suspect in {}{failed}", rollout.operand);
    let mut change = SpecChange::new(rollout, title, summary.join("; "), edits);
    if keys.iter().all(|key| key.path.is_under(ERROR_INJECTION)) {
        // The installer's next retry succeeds, and no revision is made.
        (change.past, change.cautions) = (None, Vec::new());
    }
    change.cautions.extend(cautions);
    change
}
