//! The changes between the last good revision and the failed one, ranked.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::naming::names_change;
use super::trace::Tracer;
use super::trouble::Trouble;
use crate::compare::path::leaves;
use crate::compare::{Difference, compare};
use crate::gather::Evidence;
use crate::objects::Operator;

/// The override that makes installers fail on purpose. It reaches no revision.
pub const ERROR_INJECTION: &str = "installerErrorInjection";

/// Where a suspect comes from, likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// `spec.unsupportedConfigOverrides` sets it.
    Override,
    /// The operator takes it from a cluster-wide config resource.
    ObservedConfig,
    /// The last good revision had it, and nothing sets it now.
    Removed,
    /// The failed revision has it, but the spec no longer does.
    Withdrawn,
    /// It came with a new release: an image or a default.
    Release,
    /// The operator wrote it into the pod manifest.
    Manifest,
    /// A certificate, or another Secret or ConfigMap.
    Object,
}

/// A change that may have broken the failed revision.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suspect {
    /// The config key as `revert --path` takes it, a place in the pod manifest, or an object.
    pub path: String,
    /// In the failed revision. Null if it is not there, or is a Secret's or a certificate's content.
    pub value: Value,
    /// In the last good revision.
    pub previous: Value,
    /// Why it is a suspect, and where it is set.
    pub because: String,
    pub source: Source,
    /// The resource to change, if that is known.
    pub resource: Option<String>,
    /// The failure's message names it.
    pub named: bool,
    /// What changed, in words.
    #[serde(skip)]
    pub change: Vec<String>,
    /// The true values, for a config key.
    #[serde(skip)]
    pub setting: Option<Difference>,
}

/// The outcome of comparing the failed revision with the last good one.
#[derive(Debug, Clone, Default)]
pub struct Lineup {
    /// Those that the failure names come first.
    pub suspects: Vec<Suspect>,
    /// Changes that the operator makes by itself, which nothing points to.
    pub routine: Vec<String>,
    /// Overrides that the failure names though they did not change, as when a release drops a flag.
    pub named_unchanged: Vec<String>,
    /// Why the config could not be compared.
    pub blind: Option<String>,
    /// What else could not be compared.
    pub gaps: Vec<String>,
}

impl Lineup {
    /// Those that the failure names, or else all. This does not depend on which are still set, so
    /// taking one back never puts the blame on the next.
    pub fn prime(&self) -> &[Suspect] {
        match self.suspects.iter().take_while(|suspect| suspect.named).count() {
            0 => &self.suspects,
            named => &self.suspects[..named],
        }
    }

    pub fn of(evidence: &Evidence, operator: &Operator, trouble: &Trouble) -> Self {
        let operand = evidence.operand;
        let comparison = match (trouble.last_good, trouble.failed) {
            (Some(good), Some(failed)) => {
                compare(operand, &evidence.revisions, operator.status.latest, (good, failed))
            }
            _ => Err("no revision has been ready on this node".to_owned()),
        };
        let (mut lineup, changes) = match comparison {
            Ok(found) => {
                (Self { blind: found.blind, gaps: found.gaps, ..Self::default() }, found.changes)
            }
            Err(reason) => (Self { blind: Some(reason), ..Self::default() }, Vec::new()),
        };
        let message = failure_lines(trouble).join("\n");
        let tracer = Tracer::new(operand, operator, &message, &changes);
        changes.iter().for_each(|change| tracer.sort(change, &mut lineup));

        let failure = trouble.node.as_ref().and_then(|node| node.open_failure());
        if failure.is_some_and(|failure| failure.is_installer) {
            let overrides = leaves(&operator.spec.overrides).into_iter();
            for (path, value) in overrides.filter(|(path, _)| path.is_under(ERROR_INJECTION)) {
                lineup.add(tracer.setting(Difference {
                    path,
                    from: None,
                    to: Some(value.clone()),
                }));
            }
        }
        for (path, value) in leaves(&operator.spec.overrides) {
            let name = path.to_string();
            let standing = Difference { path, from: None, to: Some(value.clone()) };
            if lineup.suspects.iter().all(|suspect| suspect.path != name)
                && names_change(&message, &standing)
            {
                lineup.named_unchanged.push(name);
            }
        }
        lineup.suspects.sort_by_key(|suspect| (!suspect.named, suspect.source));
        lineup
    }

    /// One change often shows in several places: in the config and as a flag, or in each container.
    pub(super) fn add(&mut self, suspect: Suspect) {
        match self.suspects.iter_mut().find(|known| known.path == suspect.path) {
            Some(known) if suspect.named && !known.named => *known = suspect,
            Some(_) => {}
            None => self.suspects.push(suspect),
        }
    }

    pub(super) fn add_routine(&mut self, what: &str) {
        if !self.routine.iter().any(|known| known == what) {
            self.routine.push(what.to_owned());
        }
    }
}

/// What the failed revision itself said. A failure that is history speaks of another revision.
fn failure_lines(trouble: &Trouble) -> Vec<String> {
    let Some(node) = &trouble.node else { return Vec::new() };
    let failure = node.failure.as_ref().filter(|_| node.failed_revision == trouble.failed);
    let crash = node.crash().filter(|_| node.running_revision == trouble.failed);
    (failure.into_iter().flat_map(|failure| &failure.lines))
        .chain(crash.into_iter().flat_map(|crash| &crash.lines))
        .chain(&trouble.quotes)
        .cloned()
        .collect()
}
