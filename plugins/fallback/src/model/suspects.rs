//! The changes between the last good revision and the failed one, ranked.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::compare::{Difference, NotCompared};

/// The override that makes installers fail on purpose. It reaches no revision.
pub const ERROR_INJECTION: &str = "installerErrorInjection";

/// Where a suspect comes from, likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Source")]
pub enum SetBy {
    /// `spec.unsupportedConfigOverrides` sets it.
    Override,
    /// An override set it, and now sets another value.
    Edited,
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
#[derive(Debug, Clone)]
pub struct Suspect {
    /// The config key as `revert --path` takes it, a place in the pod manifest, or an object.
    pub path: String,
    pub set_by: SetBy,
    /// The resource to change, if that is known.
    pub resource: Option<String>,
    /// The failure's message names it.
    pub named: bool,
    /// The true values. A Secret or a certificate has none.
    pub values: Option<Difference>,
    /// It is a config key, which an override can set.
    pub is_setting: bool,
}

impl Suspect {
    pub fn setting(&self) -> Option<&Difference> {
        if self.is_setting { self.values.as_ref() } else { None }
    }

    /// Whether an override sets it now.
    pub fn is_override(&self) -> bool {
        matches!(self.set_by, SetBy::Override | SetBy::Edited)
    }

    pub fn is_withdrawn(&self) -> bool {
        self.set_by == SetBy::Withdrawn
    }
}

/// A change that the operator makes by itself.
#[derive(Debug, Clone, PartialEq)]
pub enum Routine {
    StartupMonitor,
    ReleaseManifest,
    /// An object, or a key of the pod's ConfigMap.
    Named(String),
}

/// The outcome of comparing the failed revision with the last good one.
#[derive(Debug, Clone, Default)]
pub struct Suspects {
    /// Those that the failure names come first.
    pub all: Vec<Suspect>,
    /// Changes that the operator makes by itself, which nothing points to.
    pub routine: Vec<Routine>,
    /// Overrides that the failure names though they did not change, as when a release drops a flag.
    pub named_unchanged: Vec<String>,
    /// Why the config could not be compared.
    pub unknown: Option<NotCompared>,
    /// What else could not be compared.
    pub gaps: Vec<NotCompared>,
}

impl Suspects {
    /// Those that the failure names, or else all. This does not depend on which are still set, so
    /// reverting one never makes the next one the prime suspect.
    pub fn prime(&self) -> &[Suspect] {
        match self.all.iter().take_while(|suspect| suspect.named).count() {
            0 => &self.all,
            named => &self.all[..named],
        }
    }

    /// One change often shows in several places: in the config and as a flag, or in each container.
    pub(super) fn add(&mut self, suspect: Suspect) {
        match self.all.iter_mut().find(|known| known.path == suspect.path) {
            Some(known) if suspect.named && !known.named => *known = suspect,
            Some(_) => {}
            None => self.all.push(suspect),
        }
    }

    pub(super) fn add_routine(&mut self, routine: Routine) {
        if !self.routine.contains(&routine) {
            self.routine.push(routine);
        }
    }
}
