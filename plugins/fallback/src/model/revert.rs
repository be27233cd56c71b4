//! Which overrides `revert` removes, or why it removes none.

use serde_json::Value;

use super::Rollout;
use super::blocker::{Blocker, Cause};
use super::compare::NotCompared;
use super::compare::path::{Path, leaves};
use super::suspects::{SetBy, Suspect, Suspects};
use crate::args::RevertArgs;

pub const OVERRIDES: &str = "unsupportedConfigOverrides";

/// An override to remove, and what the last good revision had there.
#[derive(Debug)]
pub struct Key {
    pub path: Path,
    pub good: Option<Value>,
}

#[derive(Debug)]
pub enum NoRevert<'a> {
    NodeDown,
    NotTheConfig,
    ConfigUnknown(&'a NotCompared),
    /// This `--path` names no override.
    NoSuchOverride(String),
    /// This `--path` names no suspect.
    Unchanged(String),
    NoSuspect,
    /// The failure names none of these.
    SeveralSuspects(&'a [Suspect]),
    /// The failure names overrides that did not change.
    NamesOthers(&'a [String]),
    NotAnOverride(&'a str),
}

/// No key means that the suspects are already gone from the spec.
pub fn keys<'a>(
    args: &RevertArgs,
    rollout: &'a Rollout,
    blocker: &Blocker,
) -> Result<Vec<Key>, NoRevert<'a>> {
    if blocker.cause == Cause::NodeDown {
        return Err(NoRevert::NodeDown);
    }
    if !blocker.cause.may_be_config() {
        return Err(NoRevert::NotTheConfig);
    }
    let suspects = &rollout.suspects;
    let chosen = match (&suspects.unknown, &args.path[..]) {
        (Some(why), []) if suspects.all.is_empty() => return Err(NoRevert::ConfigUnknown(why)),
        (Some(why), [_, ..]) => return overrides_by_path(args, rollout, why),
        (_, []) => prime_suspects(suspects)?,
        (None, paths) => suspects_by_path(paths, suspects)?,
    };
    let key = |suspect: &'a Suspect| match (suspect.setting(), suspect.set_by, args.restore) {
        (Some(setting), SetBy::Override, _) | (Some(setting), SetBy::Removed, true) => {
            Ok(Key { path: setting.path.clone(), good: setting.from.clone() })
        }
        _ => Err(NoRevert::NotAnOverride(&suspect.path)),
    };
    chosen.into_iter().filter(|suspect| !suspect.is_withdrawn()).map(key).collect()
}

/// Without `--path`, the evidence must single the suspects out.
fn prime_suspects(suspects: &Suspects) -> Result<Vec<&Suspect>, NoRevert<'_>> {
    let prime = suspects.prime();
    let is_clear = prime.iter().all(|it| it.named) || prime.iter().all(Suspect::is_withdrawn);
    match prime {
        [] => Err(NoRevert::NoSuspect),
        _ if is_clear => Ok(prime.iter().collect()),
        [only] if suspects.named_unchanged.is_empty() => Ok(vec![only]),
        [_] => Err(NoRevert::NamesOthers(&suspects.named_unchanged)),
        _ => Err(NoRevert::SeveralSuspects(prime)),
    }
}

fn suspects_by_path<'a>(
    paths: &[String],
    suspects: &'a Suspects,
) -> Result<Vec<&'a Suspect>, NoRevert<'a>> {
    select(paths, &suspects.all, |it| it.setting().map(|it| &it.path)).or_else(|given| {
        let is_given = |suspect: &&Suspect| !suspect.is_setting && paths.contains(&suspect.path);
        let others: Vec<&Suspect> = suspects.all.iter().filter(is_given).collect();
        if others.is_empty() { Err(NoRevert::Unchanged(given)) } else { Ok(others) }
    })
}

/// With nothing to compare, only the user can say which override to remove.
fn overrides_by_path<'a>(
    args: &RevertArgs,
    rollout: &Rollout,
    why: &'a NotCompared,
) -> Result<Vec<Key>, NoRevert<'a>> {
    if args.restore || rollout.evidence.revisions.are_unread() {
        return Err(NoRevert::ConfigUnknown(why));
    }
    let overrides = leaves(&rollout.operator.spec.overrides);
    let chosen =
        select(&args.path, &overrides, |(path, _)| Some(path)).map_err(NoRevert::NoSuchOverride)?;
    Ok(chosen.into_iter().map(|(path, _)| Key { path: path.clone(), good: None }).collect())
}

/// The items that the `--path` flags name. The error is the first flag that names none.
fn select<'a, T>(
    given: &[String],
    items: &'a [T],
    path: impl Fn(&T) -> Option<&Path>,
) -> Result<Vec<&'a T>, String> {
    let mut chosen = std::collections::BTreeSet::new();
    for given in given {
        let within = given.strip_prefix("spec.").unwrap_or(given).strip_prefix(OVERRIDES);
        let typed = within.map_or(&**given, |rest| rest.trim_start_matches('.'));
        let matching = |fits: fn(&Path, &str) -> bool| -> Vec<usize> {
            let fits = |at: &usize| path(&items[*at]).is_some_and(|path| fits(path, typed));
            (0..items.len()).filter(fits).collect()
        };
        // Unquoted, `a.b` could be two different keys, and then it names neither.
        chosen.extend(match (matching(Path::is_under), matching(Path::is_spelt)) {
            (exact, _) if !exact.is_empty() => exact,
            (_, loose) if loose.len() == 1 => loose,
            _ => return Err(given.clone()),
        });
    }
    Ok(chosen.into_iter().map(|at| &items[at]).collect())
}
