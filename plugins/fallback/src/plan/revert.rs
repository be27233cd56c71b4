//! `revert`: which overrides to take back.

use serde_json::Value;
use triage::{Commands, text};

use super::edit::{Edit, OVERRIDES};
use super::plan::{Intent, Verdict, node_down};
use crate::compare::path::{Path, leaves};
use crate::compare::secret::masked;
use crate::diagnosis::Diagnosis;
use crate::diagnosis::suspects::{ERROR_INJECTION, Source, Suspect};
use crate::diagnosis::trouble::{Cause, Trouble};

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Revert {
    /// Take back this suspect, as the report names it, or every suspect under it. Repeatable
    #[arg(long, value_name = "PATH")]
    pub path: Vec<String>,
    /// Pin the last good revision's value as an override. Without this, the default returns
    #[arg(long)]
    pub restore: bool,
}

type Chosen<T> = Result<Vec<T>, Box<Verdict>>;

impl Revert {
    pub fn decide(&self, diagnosis: &Diagnosis, trouble: &Trouble, commands: &Commands) -> Verdict {
        let inspect = || commands.again(["--operand", diagnosis.operand.name()]);
        let keys = match (trouble.cause, &diagnosis.lineup.blind) {
            (Cause::NodeDown, _) => return Verdict::refuse(node_down(trouble), None),
            (cause, _) if !cause.may_be_config() => {
                return Verdict::refuse(
                    "the rollout is stalled, but not by its config",
                    [inspect()],
                );
            }
            (_, Some(reason)) if diagnosis.lineup.suspects.is_empty() || !self.path.is_empty() => {
                self.unjudged(diagnosis, reason)
            }
            _ => self.judged(diagnosis, commands),
        };
        match keys {
            Ok(keys) if keys.is_empty() => {
                let why = "the spec no longer sets the suspect. If it did before, a new revision follows.";
                let past = trouble.failed.map(|failed| (diagnosis.operand, failed));
                Verdict::Nothing { why: why.to_owned(), past }
            }
            Ok(keys) => Verdict::Write(self.intent(diagnosis, trouble, &keys)),
            Err(refusal) => *refusal,
        }
    }

    /// The items that the `--path` flags name. The error is the first flag that names none.
    fn select<'a, T>(
        &self,
        items: &'a [T],
        path: impl Fn(&T) -> Option<&Path>,
    ) -> Result<Vec<&'a T>, &str> {
        let mut chosen = std::collections::BTreeSet::new();
        for given in &self.path {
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
                _ => return Err(given),
            });
        }
        Ok(chosen.into_iter().map(|at| &items[at]).collect())
    }

    /// With nothing to compare, only the user can say which override to remove.
    fn unjudged(&self, diagnosis: &Diagnosis, reason: &str) -> Chosen<Key> {
        let overrides = leaves(&diagnosis.operator.spec.overrides);
        let refuse = |why: String| {
            let paths: Vec<String> = overrides.iter().map(|(path, _)| path.to_string()).collect();
            let hint = format!("To remove an override anyway, give --path: {}.", paths.join(", "));
            Box::new(Verdict::refuse(why, (!paths.is_empty()).then_some(hint)))
        };
        if self.path.is_empty() || self.restore || diagnosis.evidence.revisions.is_unread {
            let why = format!("what changed is unknown: {reason}");
            return Err(match diagnosis.evidence.revisions.is_unread {
                true => Verdict::refuse(why, None).into(),
                false => refuse(why),
            });
        }
        let chosen = (self.select(&overrides, |(path, _)| Some(path)))
            .map_err(|typed| refuse(format!("{typed} is not an override")))?;
        Ok(chosen.into_iter().map(|(path, _)| Key { path: path.clone(), good: None }).collect())
    }

    fn judged(&self, diagnosis: &Diagnosis, commands: &Commands) -> Chosen<Key> {
        let (lineup, operand) = (&diagnosis.lineup, diagnosis.operand.name());
        let choices = || {
            let open = lineup.suspects.iter().filter(|suspect| suspect.source != Source::Withdrawn);
            open.map(|suspect| self.how_to_take_back(suspect, operand, commands))
                .collect::<Vec<_>>()
        };
        let refuse = |why: String| Box::new(Verdict::refuse(why, choices()));
        let is_withdrawn = |suspect: &Suspect| suspect.source == Source::Withdrawn;

        let chosen: Vec<&Suspect> = match lineup.prime() {
            _ if !self.path.is_empty() => {
                let other = lineup.suspects.iter().filter(|it| self.path.contains(&it.path));
                let other = other.filter(|suspect| suspect.setting.is_none()).collect::<Vec<_>>();
                match self.select(&lineup.suspects, |it| it.setting.as_ref().map(|it| &it.path)) {
                    Ok(chosen) => chosen,
                    Err(_) if !other.is_empty() => other,
                    Err(typed) => {
                        let why = format!("{typed} does not differ from the last good revision");
                        return Err(refuse(why));
                    }
                }
            }
            [] => {
                let redeploy = commands.plugin(["redeploy", "--operand", operand]);
                let why = "nothing in the config changed, so there is nothing to take back";
                return Err(Verdict::refuse(why, [redeploy]).into());
            }
            prime @ [first, _, ..] if !first.named && !prime.iter().all(is_withdrawn) => {
                let suspects = text::count(prime.len(), "suspect");
                let why = format!("there are {suspects}, and the failure names none");
                return Err(refuse(match prime.iter().any(|it| it.source == Source::Override) {
                    true => format!("{why}: choose with --path"),
                    false => format!("{why}; none is an override"),
                }));
            }
            [only] if !only.named && !is_withdrawn(only) && !lineup.named_unchanged.is_empty() => {
                let named = lineup.named_unchanged.join(", ");
                return Err(refuse(format!("the failure names {named}, which did not change")));
            }
            prime => prime.iter().collect(),
        };
        let key = |suspect: &Suspect| match &suspect.setting {
            Some(setting) if self.can_take_back(suspect) => {
                Ok(Key { path: setting.path.clone(), good: setting.from.clone() })
            }
            _ => Err(refuse(format!("the suspect {} is not an override", suspect.path))),
        };
        chosen.into_iter().filter(|suspect| !is_withdrawn(suspect)).map(key).collect()
    }

    fn can_take_back(&self, suspect: &Suspect) -> bool {
        suspect.source == Source::Override || (suspect.source == Source::Removed && self.restore)
    }

    fn how_to_take_back(&self, suspect: &Suspect, operand: &str, commands: &Commands) -> String {
        let path = format!("--path={}", suspect.path);
        let restore = (self.restore || suspect.source == Source::Removed).then_some("--restore");
        match (suspect.source, &suspect.resource) {
            (Source::Override, _) | (Source::Removed, None) => {
                commands.plugin(["revert", "--operand", operand, &path].into_iter().chain(restore))
            }
            (_, Some(resource)) => format!("For {}, change {resource}.", suspect.path),
            (_, None) => format!("For {}, look for its cause: {}.", suspect.path, suspect.because),
        }
    }

    fn intent(&self, diagnosis: &Diagnosis, trouble: &Trouble, keys: &[Key]) -> Intent {
        let spec = &diagnosis.operator.spec;
        let (mut edits, mut words, mut cautions) = (Vec::new(), Vec::new(), Vec::new());
        for Key { path, good } in keys {
            let show = |value: &Value| text::shorten(&masked(path, value).to_string(), 100);
            let edit = Edit::of_override(path, spec, good.clone().filter(|_| self.restore));
            let now = edit.from.as_ref().map_or("unset".to_owned(), show);
            words.push(match &edit.to {
                Some(to) => format!("set the override {path} to {} (from {now})", show(to)),
                None => format!("remove the override {path} ({now})"),
            });
            let is_observed = good.as_ref() == path.find(&spec.observed_config);
            cautions.extend(good.as_ref().filter(|_| !self.restore && !is_observed).map(|good| {
                format!(
                    "The last good revision had {path} = {}. Removing the override brings back the \
                     default; if that value was an earlier override, use --restore.",
                    show(good)
                )
            }));
            edits.push(edit);
        }
        if diagnosis.lineup.blind.is_some() {
            cautions.push("The revisions could not be compared: --path is taken on trust.".into());
        }
        let failed = trouble.failed.map(|number| format!(" revision {number}")).unwrap_or_default();
        let title = format!("Take back the suspect in {}{failed}", diagnosis.operand);
        let mut intent = Intent::new(diagnosis, title, words.join("; "), edits);
        if keys.iter().all(|key| key.path.is_under(ERROR_INJECTION)) {
            // The installer's next retry succeeds, and no revision is made.
            (intent.past, intent.cautions) = (None, Vec::new());
        }
        intent.cautions.extend(cautions);
        intent
    }
}

/// An override to take back, and what the last good revision had there.
struct Key {
    path: Path,
    good: Option<Value>,
}
