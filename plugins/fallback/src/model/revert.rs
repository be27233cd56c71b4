//! Which overrides `revert` removes, or why it removes none.

use serde_json::Value;

use super::Rollout;
use super::blocker::Cause;
use super::compare::path::{Path, leaves};
use super::compare::{Difference, NotCompared, document};
use super::suspects::{ERROR_INJECTION, SetBy, Suspect, Suspects};
use super::trace::GRACEFUL_TERMINATION;
use crate::args::RevertArgs;
use crate::catalogue::Operand;

pub const OVERRIDES: &str = "unsupportedConfigOverrides";

/// An override to remove, and what the last good revision had there.
#[derive(Debug, Clone)]
pub struct Key {
    pub path: Path,
    pub good: Option<Value>,
    pub is_suspect: bool,
}

#[derive(Debug)]
pub enum NoRevert<'a> {
    NodeDown,
    InstallerFailed,
    NotTheConfig,
    ConfigUnknown(&'a NotCompared),
    /// This `--path` names no override.
    NoSuchOverride(String),
    /// This `--path` names all flags, of which none is a suspect.
    AllFlags(String),
    /// `--restore` was given, and this override is not a suspect.
    NoGoodValue(String),
    NoSuspect,
    /// The failure names none of these.
    SeveralSuspects(&'a [Suspect]),
    /// The failure names overrides that did not change.
    NamesOthers(&'a [String]),
    NotAnOverride(&'a str),
    /// The override has a value that has not failed.
    Edited(&'a str),
}

/// Whether the operator answers a change with a revision. The surest comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    NoRevision,
    /// The override is not in the latest revision, or only steers the operator.
    Perhaps,
    NewRevision,
}

impl Key {
    fn plain(path: &Path) -> Self {
        Self { path: path.clone(), good: None, is_suspect: false }
    }

    fn of_suspect(setting: &Difference) -> Self {
        Self { path: setting.path.clone(), good: setting.from.clone(), is_suspect: true }
    }

    /// What the override becomes. `None` removes it. A revision holds merged config, so only the
    /// user can tell an earlier override from a default.
    pub fn new_value(&self, args: &RevertArgs) -> Option<&Value> {
        if args.restore { self.good.as_ref() } else { None }
    }

    pub fn effect(&self, rollout: &Rollout) -> Effect {
        let (operand, path) = (rollout.operand, &self.path);
        let latest = rollout.evidence.revisions.find(rollout.latest());
        let config = latest.and_then(|latest| document(latest.value("config", "config.yaml")?));
        let is_in_pod = path.is_under(GRACEFUL_TERMINATION)
            || operand.flags_key().is_some_and(|flags| path.is_under(flags));
        let is_deployed = is_in_pod || config.is_none_or(|config| path.find(&config).is_some());
        let is_in_use =
            is_deployed && operand != Operand::Etcd && !rollout.rejected_overrides.contains(path);
        if path.is_under(ERROR_INJECTION) {
            Effect::NoRevision
        } else if self.is_suspect || is_in_use {
            Effect::NewRevision
        } else {
            Effect::Perhaps
        }
    }
}

/// No key means that the spec already is as the revert would leave it.
pub fn keys<'a>(args: &RevertArgs, rollout: &'a Rollout) -> Result<Vec<Key>, NoRevert<'a>> {
    let mut keys = if args.path.is_empty() { by_evidence(args, rollout)? } else { Vec::new() };
    for given in &args.path {
        keys.extend(by_path(given, args, rollout)?);
    }
    if args.restore
        && let Some(key) = keys.iter().find(|key| !key.is_suspect)
    {
        return Err(match &rollout.suspects.unknown {
            Some(why) => NoRevert::ConfigUnknown(why),
            None => NoRevert::NoGoodValue(key.path.to_string()),
        });
    }
    let overrides = &rollout.operator.spec.overrides;
    keys.retain(|key| key.path.find(overrides) != key.new_value(args));
    keys.sort_by(|a, b| a.path.cmp(&b.path));
    keys.dedup_by(|a, b| a.path == b.path);
    Ok(keys)
}

fn by_evidence<'a>(args: &RevertArgs, rollout: &'a Rollout) -> Result<Vec<Key>, NoRevert<'a>> {
    let suspects = &rollout.suspects;
    let Some(blocker) = &rollout.blocker else {
        return Ok(rollout.rejected_overrides.iter().map(Key::plain).collect());
    };
    if blocker.cause == Cause::NodeDown {
        return Err(NoRevert::NodeDown);
    }
    if suspects.all.is_empty() {
        if blocker.is_installer() {
            return Err(NoRevert::InstallerFailed);
        }
        if !blocker.may_be_config() {
            return Err(NoRevert::NotTheConfig);
        }
        if let Some(why) = &suspects.unknown {
            return Err(NoRevert::ConfigUnknown(why));
        }
    }
    let chosen = prime_suspects(suspects)?;
    match chosen.iter().find(|suspect| suspect.set_by == SetBy::Edited) {
        Some(edited) => Err(NoRevert::Edited(&edited.path)),
        None => of_suspects(chosen, args),
    }
}

fn of_suspects<'a>(chosen: Vec<&'a Suspect>, args: &RevertArgs) -> Result<Vec<Key>, NoRevert<'a>> {
    let mut keys = Vec::new();
    for suspect in chosen.into_iter().filter(|suspect| !suspect.is_withdrawn()) {
        let can_undo = suspect.is_override() || (suspect.set_by == SetBy::Removed && args.restore);
        match suspect.setting() {
            Some(setting) if can_undo => keys.push(Key::of_suspect(setting)),
            _ => return Err(NoRevert::NotAnOverride(&suspect.path)),
        }
    }
    Ok(keys)
}

/// Without `--path`, the evidence must single the suspects out.
fn prime_suspects(suspects: &Suspects) -> Result<Vec<&Suspect>, NoRevert<'_>> {
    let prime = suspects.prime();
    let is_clear =
        prime.iter().all(|suspect| suspect.named) || prime.iter().all(Suspect::is_withdrawn);
    if (prime.is_empty() || !is_clear)
        && let Some(masked) = suspects.gaps.iter().find(|gap| matches!(gap, NotCompared::Masked(_)))
    {
        return Err(NoRevert::ConfigUnknown(masked));
    }
    match prime {
        [] => Err(NoRevert::NoSuspect),
        _ if is_clear => Ok(prime.iter().collect()),
        [only] if suspects.named_unchanged.is_empty() => Ok(vec![only]),
        [_] => Err(NoRevert::NamesOthers(&suspects.named_unchanged)),
        _ => Err(NoRevert::SeveralSuspects(prime)),
    }
}

/// An override that the user names goes in any state. A path above several overrides means the
/// suspects among them, if there are any.
fn by_path<'a>(
    given: &str,
    args: &RevertArgs,
    rollout: &'a Rollout,
) -> Result<Vec<Key>, NoRevert<'a>> {
    let within = given.strip_prefix("spec.").unwrap_or(given).strip_prefix(OVERRIDES);
    let typed = within.map_or(given, |rest| rest.trim_start_matches('.'));
    let (all, overrides) = (&rollout.suspects.all, leaves(&rollout.operator.spec.overrides));
    let set = select(typed, &overrides, |(path, _)| Some(path));
    if let [(path, _)] = set[..]
        && (path.to_string() == typed || path.is_spelt(typed))
    {
        let setting = all.iter().filter_map(Suspect::setting).find(|setting| setting.path == *path);
        return Ok(vec![setting.map_or(Key::plain(path), Key::of_suspect)]);
    }
    let suspects = select(typed, all, |suspect| Some(&suspect.setting()?.path));
    if !suspects.is_empty() {
        return of_suspects(suspects, args);
    }
    if set.is_empty() {
        return Err(match all.iter().find(|suspect| suspect.path == given) {
            Some(suspect) => NoRevert::NotAnOverride(&suspect.path),
            None => NoRevert::NoSuchOverride(given.to_owned()),
        });
    }
    // Or a second run would remove the flags that the first one kept.
    if rollout.operand.arguments_key() == Some(typed) && rollout.suspects.unknown.is_none() {
        return Err(NoRevert::AllFlags(given.to_owned()));
    }
    Ok(set.into_iter().map(|(path, _)| Key::plain(path)).collect())
}

/// Whether any `--path` names an override or a suspect of this operand.
pub fn is_named(args: &RevertArgs, rollout: &Rollout) -> bool {
    let mut outcomes = args.path.iter().map(|given| by_path(given, args, rollout));
    outcomes.any(|outcome| !matches!(outcome, Err(NoRevert::NoSuchOverride(_))))
}

/// The items that a `--path` names.
fn select<'a, T>(typed: &str, items: &'a [T], path: impl Fn(&T) -> Option<&Path>) -> Vec<&'a T> {
    let (mut exact, mut loose) = (Vec::new(), Vec::new());
    for item in items {
        match path(item) {
            Some(path) if path.is_under(typed) => exact.push(item),
            Some(path) if path.is_spelt(typed) => loose.push(item),
            _ => {}
        }
    }
    // Unquoted, `a.b` could be two different keys, and then it names neither.
    if exact.is_empty() && loose.len() == 1 { loose } else { exact }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::tests::*;

    #[test]
    fn a_path_means_its_override_or_the_suspects_under_it() {
        let set = json!({"a": {"new": 1, "x.y": 1}, "apiServerArguments": {"p": 1, "q": 1}});
        let evidence = evidence(&broken_by(json!({"a": {"new": 1}}), spec(set)));
        let rollout = Rollout::of(&evidence, &context()).unwrap();
        for (path, expected) in [
            ("a", "a.new"),
            ("spec.unsupportedConfigOverrides.a.new", "a.new"),
            ("a.x.y", r#"a["x.y"]"#),
            ("apiServerArguments", r#"AllFlags("apiServerArguments")"#),
            ("b", r#"NoSuchOverride("b")"#),
        ] {
            let found =
                match keys(&RevertArgs { path: vec![path.into()], restore: false }, &rollout) {
                    Ok(keys) => keys.iter().map(|key| key.path.to_string()).collect(),
                    Err(why) => format!("{why:?}"),
                };
            assert_eq!(found, expected);
        }
    }
}
