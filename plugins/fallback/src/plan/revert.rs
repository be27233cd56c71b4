//! `revert`: removes the overrides that broke a revision.

use serde_json::Value;
use triage_health::object::Status;
use triage_health::{Commands, Next};
use triage_plugin::write::Refusal;
use triage_text as text;

use super::edit::{Edit, overrides_after};
use super::{Action, SpecChange};
use crate::args::RevertArgs;
use crate::checks::advice::next_step;
use crate::checks::words::{self, node_down};
use crate::model::Rollout;
use crate::model::blocker::Cause;
use crate::model::compare::path::leaf_names;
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
            let failed = rollout.blocker.as_ref().and_then(|blocker| blocker.failed);
            let past = Some(rollout.operand).zip(failed);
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
            if prime.iter().any(Suspect::is_override) {
                format!("{why}: choose with --path")
            } else {
                format!("{why}; none is an override")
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
            let paths = rollout.override_paths().join(", ");
            if paths.is_empty() {
                return Vec::new();
            }
            vec![Next::advice(format!("To remove an override, name it with --path: {paths}."))]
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
    for key in keys {
        let path = &key.path;
        let show = |value: &Value| text::cut_middle(&masked(path, value).to_string(), 100);
        let edit = Edit::of_override(path, spec, key.new_value(args).cloned());
        let now = edit.from.as_ref().map_or("unset".to_owned(), show);
        summary.push(match &edit.to {
            Some(to) => format!("set the override {path} to {} (from {now})", show(to)),
            None => format!("remove the override {path} ({now})"),
        });
        if !args.restore
            && let Some(good) = &key.good
            && path.find(&spec.observed_config) != Some(good)
        {
            cautions.push(format!(
                "The last good revision had {path} = {}. Removing the override brings back the \
                 default. If that value was an earlier override, use --restore.",
                show(good)
            ));
        }
        edits.push(edit);
    }
    cautions.extend(doubts(rollout, keys));
    let failed = rollout.blocker.as_ref().and_then(|blocker| blocker.failed);
    let title = match failed {
        Some(failed) if keys.iter().all(|key| key.is_suspect) => {
            format!("Revert the suspect in {} revision {failed}", rollout.operand)
        }
        _ => format!("Remove {} of {}", text::count(keys.len(), "override"), rollout.operand),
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
    if blocker.cause == Cause::NodeDown {
        return Some(format!("This does not fix the rollout: {}.", node_down(blocker)));
    }
    if rollout.suspects.unknown.is_some() {
        let doubt = "The revisions could not be compared. Check yourself that --path is the right override.";
        return Some(doubt.to_owned());
    }
    let innocent = keys.iter().find(|key| {
        !key.is_suspect
            && !rollout.rejected_overrides.contains(&key.path)
            && !rollout.suspects.named_unchanged.contains(&key.path.to_string())
    })?;
    Some(format!("{} is not a suspect, so this may not fix the rollout.", innocent.path))
}

/// What keeps the operator from being Upgradeable after these edits.
fn still_blocking(rollout: &Rollout, edits: &[Edit]) -> Option<String> {
    let mut blocking = match &leaf_names(&overrides_after(&rollout.operator.spec, edits))[..] {
        [] => Vec::new(),
        [path] => vec![format!("the override {path}")],
        paths => vec![format!("the overrides {}", text::some_of(paths, 8))],
    };
    for condition in &rollout.operator.status.conditions {
        if condition.kind.ends_with("Upgradeable")
            && condition.kind != "UnsupportedConfigOverridesUpgradeable"
            && condition.status == Status::False
        {
            blocking.push(condition.state());
        }
    }
    if blocking.is_empty() {
        return None;
    }
    Some(format!("Minor updates stay blocked by {}.", blocking.join(", and by ")))
}
