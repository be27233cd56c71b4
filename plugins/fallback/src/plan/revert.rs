//! `revert`: removes the overrides that broke a revision.

use serde_json::Value;
use triage_health::object::Status;
use triage_health::{Commands, Next};
use triage_plugin::write::Refusal;
use triage_text as text;

use super::edit::{Edit, overrides_after};
use super::{Action, SpecChange, node_down};
use crate::args::RevertArgs;
use crate::checks::advice::next_step;
use crate::checks::words;
use crate::model::Rollout;
use crate::model::blocker::Cause;
use crate::model::compare::path::leaves;
use crate::model::compare::secret::masked;
use crate::model::fix::Fix;
use crate::model::revert::{Effect, Key, NoRevert, keys};
use crate::model::suspects::{SetBy, Suspect};

pub fn decide(
    args: &RevertArgs,
    rollout: &Rollout,
    commands: &Commands,
) -> Result<Action, Refusal> {
    match keys(args, rollout) {
        Ok(keys) if keys.is_empty() => {
            let why =
                "the spec no longer sets the suspect. If it did before, a new revision follows.";
            let past = rollout.blocker.as_ref().and_then(|it| Some((rollout.operand, it.failed?)));
            Ok(Action::Nothing { why: why.to_owned(), past })
        }
        Ok(keys) => Ok(Action::Write(change(args, rollout, &keys).into())),
        Err(why) => {
            Err(Refusal::new(reason(&why, rollout))
                .suggest(next_steps(&why, args, rollout, commands)))
        }
    }
}

fn reason(why: &NoRevert, rollout: &Rollout) -> String {
    match why {
        NoRevert::NodeDown => rollout.blocker.as_ref().map(node_down).unwrap_or_default(),
        NoRevert::InstallerFailed => {
            "the installer failed, and it only copies the config, so no override is the cause"
                .to_owned()
        }
        NoRevert::NotTheConfig => {
            "the rollout is stalled, but its config is not the cause".to_owned()
        }
        NoRevert::ConfigUnknown(why) => {
            format!("cannot tell what changed: {}", words::not_compared(why))
        }
        NoRevert::NoSuchOverride(path) => format!("{path} is not an override"),
        NoRevert::AllFlags(path) => {
            format!("no flag in {path} is a suspect: name each flag to remove")
        }
        NoRevert::NoGoodValue(path) => {
            format!("{path} is not a suspect, so --restore has no value to set it to")
        }
        NoRevert::Edited(path) => {
            format!(
                "the override {path} is still set, but to another value than the one that failed"
            )
        }
        NoRevert::NoSuspect => {
            "nothing in the config changed, so there is nothing to revert".to_owned()
        }
        NoRevert::SeveralSuspects(prime) => {
            let suspects = text::count(prime.len(), "suspect");
            let why = format!("there are {suspects}, and the failure names none");
            match prime.iter().any(|suspect| suspect.set_by <= SetBy::Edited) {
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
        NoRevert::NodeDown | NoRevert::NoGoodValue(_) => Vec::new(),
        NoRevert::NotTheConfig | NoRevert::InstallerFailed | NoRevert::NoSuspect => {
            let fixes = rollout.blocker.iter().map(|blocker| Fix::of(rollout, blocker));
            fixes.map(|fix| next_step(rollout.operand, fix, commands)).collect()
        }
        NoRevert::ConfigUnknown(_) | NoRevert::NoSuchOverride(_) | NoRevert::AllFlags(_) => {
            let overrides = leaves(&rollout.operator.spec.overrides);
            let paths: Vec<String> = overrides.iter().map(|(path, _)| path.to_string()).collect();
            let advice =
                format!("To remove an override, name it with --path: {}.", paths.join(", "));
            Vec::from_iter((!paths.is_empty()).then(|| Next::advice(advice)))
        }
        NoRevert::Edited(_)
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
        (SetBy::Override | SetBy::Edited, _) | (SetBy::Removed, None) => {
            let words = ["revert", "--operand", operand, &format!("--path={path}")];
            Next::write(commands.plugin(words.into_iter().chain(restore)))
        }
        (_, Some(resource)) => Next::advice(format!("For {path}, change {resource}.")),
        (_, None) => {
            Next::advice(format!("For {path}, look for its cause: {}.", words::because(suspect)))
        }
    }
}

fn change(args: &RevertArgs, rollout: &Rollout, keys: &[Key]) -> SpecChange {
    let spec = &rollout.operator.spec;
    let (mut edits, mut summary, mut cautions) = (Vec::new(), Vec::new(), Vec::new());
    for Key { path, good, .. } in keys {
        let show = |value: &Value| text::cut_middle(&masked(path, value).to_string(), 100);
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
    cautions.extend(doubts(rollout, keys));
    let failed = rollout.blocker.as_ref().and_then(|blocker| blocker.failed);
    let title = match failed.filter(|_| keys.iter().all(|key| key.is_suspect)) {
        Some(failed) => format!("Revert the suspect in {} revision {failed}", rollout.operand),
        None => format!("Remove {} of {}", text::count(keys.len(), "override"), rollout.operand),
    };
    let effect = keys.iter().map(|key| key.effect(rollout)).max().unwrap_or(Effect::NoRevision);
    let mut change = SpecChange::new(rollout, title, summary.join("; "), edits, effect);
    change.cautions.extend(cautions);
    change.cautions.extend(still_blocking(rollout, &change.edits));
    change
}

/// Why a change that the user named may not help.
fn doubts(rollout: &Rollout, keys: &[Key]) -> Option<String> {
    let blocker = rollout.blocker.as_ref()?;
    let is_innocent = |key: &&Key| {
        !key.is_suspect
            && !rollout.rejected_overrides.contains(&key.path)
            && !rollout.suspects.named_unchanged.contains(&key.path.to_string())
    };
    Some(if blocker.cause == Cause::NodeDown {
        format!("This does not fix the rollout: {}.", node_down(blocker))
    } else if rollout.suspects.unknown.is_some() {
        "The revisions could not be compared. Check yourself that --path is the right override."
            .into()
    } else {
        format!(
            "{} is not a suspect, so this may not fix the rollout.",
            keys.iter().find(is_innocent)?.path
        )
    })
}

/// What keeps the operator from being Upgradeable after these edits.
fn still_blocking(rollout: &Rollout, edits: &[Edit]) -> Option<String> {
    let overrides = overrides_after(&rollout.operator.spec, edits);
    let paths: Vec<String> = leaves(&overrides).iter().map(|(path, _)| path.to_string()).collect();
    let conditions = rollout.operator.status.conditions.iter().filter(|it| {
        it.kind.ends_with("Upgradeable")
            && it.kind != "UnsupportedConfigOverridesUpgradeable"
            && it.status == Status::False
    });
    let left = match paths.len() {
        0 => None,
        1 => Some(format!("the override {}", paths[0])),
        _ => Some(format!("the overrides {}", text::some_of(&paths, 8))),
    };
    let all: Vec<String> = left.into_iter().chain(conditions.map(|it| it.state())).collect();
    (!all.is_empty()).then(|| format!("Minor updates stay blocked by {}.", all.join(", and by ")))
}
