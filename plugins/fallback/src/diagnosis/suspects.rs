//! The changes between the last good revision and the failed one, traced to where they are set.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::naming::{names_change, names_object};
use super::origin;
use super::trouble::Trouble;
use crate::compare::path::{Path, leaves};
use crate::compare::secret::masked;
use crate::compare::{Change, Detail, Difference, compare, describe, scalars};
use crate::gather::Evidence;
use crate::objects::Operator;
use crate::operand::Operand;
use crate::revision::MONITOR_KEY;

/// The override that makes installers fail on purpose. It reaches no revision.
pub const ERROR_INJECTION: &str = "installerErrorInjection";
const GRACEFUL_TERMINATION: &str = "gracefulTerminationDuration";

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
        let tracer = Tracer {
            operand,
            operator,
            message: failure_lines(trouble).join("\n"),
            is_new_release: changes.iter().any(|change| is_release(operand, change)),
        };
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
                && names_change(&tracer.message, &standing)
            {
                lineup.named_unchanged.push(name);
            }
        }
        lineup.suspects.sort_by_key(|suspect| (!suspect.named, suspect.source));
        lineup
    }

    /// One change often shows in several places: in the config and as a flag, or in each container.
    fn add(&mut self, suspect: Suspect) {
        match self.suspects.iter_mut().find(|known| known.path == suspect.path) {
            Some(known) if suspect.named && !known.named => *known = suspect,
            Some(_) => {}
            None => self.suspects.push(suspect),
        }
    }

    fn add_routine(&mut self, what: &str) {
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

fn is_in_manifest(operand: Operand, change: &Change) -> bool {
    change.object.strip_prefix("configmap/") == Some(&operand.manifest())
}

fn is_release(operand: Operand, change: &Change) -> bool {
    let is_image = matches!(&change.detail, Detail::Value(value) if value.path.last() == "image");
    is_in_manifest(operand, change) && (is_image || change.key.as_deref() == Some("version"))
}

struct Tracer<'a> {
    operand: Operand,
    operator: &'a Operator,
    message: String,
    is_new_release: bool,
}

impl Tracer<'_> {
    fn sort(&self, change: &Change, lineup: &mut Lineup) {
        let in_manifest = is_in_manifest(self.operand, change);
        match (&change.detail, change.key.as_deref()) {
            // The monitor only watches, and blaming it would take away the fallback.
            (_, Some(MONITOR_KEY)) => lineup.add_routine("the startup monitor"),
            (_, Some(key @ ("forceRedeploymentReason" | "version"))) if in_manifest => {
                lineup.add_routine(key);
            }
            (Detail::Value(value), Some("config.yaml")) if change.object == "configmap/config" => {
                lineup.add(self.setting(value.clone()));
            }
            (Detail::Value(value), Some("pod.yaml")) if in_manifest => match self.manifest(value) {
                Some(suspect) => lineup.add(suspect),
                None => lineup.add_routine("the release's pod manifest"),
            },
            _ => match self.object(&change.object) {
                Some(suspect) => lineup.add(suspect),
                None => lineup.add_routine(&change.object),
            },
        }
    }

    /// A config key. The layers are defaults, observed config and overrides, and the last wins.
    fn setting(&self, change: Difference) -> Suspect {
        let spec = &self.operator.spec;
        let overridden = change.path.find(&spec.overrides);
        let observed = change.path.find(&spec.observed_config);
        let explains = |set: &Value| explains(set, &change);
        let source = match (overridden, observed) {
            (Some(set), _) if explains(set) => Source::Override,
            (_, Some(set)) if explains(set) => Source::ObservedConfig,
            (Some(_), _) | (_, Some(_)) => Source::Withdrawn,
            _ if self.is_new_release => Source::Release,
            _ if change.to.is_none() => Source::Removed,
            _ => Source::Withdrawn,
        };
        let resource = match source {
            Source::Override => Some(self.operand.resource()),
            Source::Release => Some(origin::CLUSTER_VERSION.to_owned()),
            Source::Withdrawn => None,
            _ => origin::of_path(&change.path).map(str::to_owned),
        };
        Suspect {
            setting: Some(change.clone()),
            ..self.suspect(change.path.to_string(), &change, source, resource)
        }
    }

    /// A change to the pod. A new release rewrites much of it, and its image stands for all that.
    fn manifest(&self, change: &Difference) -> Option<Suspect> {
        let names: Vec<&str> = change.path.names().collect();
        let setting = match (self.operand, &names[..]) {
            (
                Operand::KubeApiserver,
                [_, "terminationGracePeriodSeconds"] | [.., "--graceful-termination-duration"],
            ) => Some(graceful_termination(change)),
            (_, [_, "containers", container, _, flag])
                if *container == self.operand.name() && flag.starts_with('-') =>
            {
                self.operand.flags_key().map(|key| Difference {
                    path: Path::of([key, flag.trim_start_matches('-')]),
                    ..change.clone()
                })
            }
            _ => None,
        };
        let resource = match change.path.last() {
            "-v" | "--v" | "--log-level" => {
                Some(format!("spec.logLevel of {}", self.operand.resource()))
            }
            _ => origin::of_path(&change.path).map(str::to_owned),
        };
        match setting.map(|setting| self.setting(setting)) {
            // The operator adds some flags from sources that its spec does not show.
            Some(traced) if traced.source == Source::Withdrawn && resource.is_some() => {
                let because = because(Source::Manifest, resource.as_deref(), traced.named);
                return Some(Suspect { source: Source::Manifest, resource, because, ..traced });
            }
            Some(traced) => return Some(traced),
            None => {}
        }
        if change.path.last() == "image" {
            let release = Some(origin::CLUSTER_VERSION.to_owned());
            return Some(self.suspect("image".to_owned(), change, Source::Release, release));
        }
        // Every container of etcd gets the same variables.
        let within = names.iter().position(|name| *name == "env").unwrap_or(0);
        let path = Path(change.path.0[within..].to_vec()).to_string();
        let suspect = self.suspect(path, change, Source::Manifest, resource);
        (!self.is_new_release || suspect.named || suspect.resource.is_some()).then_some(suspect)
    }

    /// Operators rotate their own certificates and tokens all the time, so such an object is a
    /// suspect only if a user sets it or the failure points to it.
    fn object(&self, object: &str) -> Option<Suspect> {
        let (resource, named) = (origin::of_object(object), names_object(&self.message, object));
        (resource.is_some() || named).then(|| Suspect {
            path: object.to_owned(),
            value: Value::Null,
            previous: Value::Null,
            because: because(Source::Object, resource, named),
            source: Source::Object,
            resource: resource.map(str::to_owned),
            named,
            change: vec!["changed".to_owned()],
            setting: None,
        })
    }

    fn suspect(
        &self,
        path: String,
        change: &Difference,
        source: Source,
        resource: Option<String>,
    ) -> Suspect {
        let shown = |side: &Option<Value>| {
            side.as_ref().map_or(Value::Null, |value| masked(&change.path, value))
        };
        let named = names_change(&self.message, change);
        Suspect {
            path,
            value: shown(&change.to),
            previous: shown(&change.from),
            because: because(source, resource.as_deref(), named),
            source,
            resource,
            named,
            change: describe(&change.path, change.from.as_ref(), change.to.as_ref()),
            setting: None,
        }
    }
}

/// The setting is a string of seconds, which the pod has as a number and as `135s`.
fn graceful_termination(change: &Difference) -> Difference {
    let seconds = |side: &Option<Value>| {
        side.as_ref().map(|value| scalars(value).concat().trim_end_matches('s').into())
    };
    let path = Path::of([GRACEFUL_TERMINATION]);
    Difference { path, from: seconds(&change.from), to: seconds(&change.to) }
}

/// Whether a layer that sets this value accounts for the change.
fn explains(set: &Value, change: &Difference) -> bool {
    let Some(to) = &change.to else { return set.is_null() };
    let (set_items, new_items) = (scalars(set), scalars(to));
    // From 4.20 the layers' admission plugins are united, not replaced.
    if change.path.last().ends_with("able-admission-plugins") {
        let old_items = change.from.as_ref().map(scalars).unwrap_or_default();
        if set_items.iter().all(|item| new_items.contains(item))
            && set_items.iter().any(|item| !old_items.contains(item))
        {
            return true;
        }
    }
    set == to || (!set_items.is_empty() && set_items.join(",") == new_items.join(","))
}

fn because(source: Source, resource: Option<&str>, named: bool) -> String {
    let place = match (source, resource) {
        (Source::Override, _) => "set in unsupportedConfigOverrides".to_owned(),
        (Source::ObservedConfig, Some(resource)) => format!("in observedConfig, from {resource}"),
        (Source::ObservedConfig, None) => "in observedConfig, which the operator writes".to_owned(),
        (Source::Removed, Some(resource)) => format!("taken out of the overrides or of {resource}"),
        (Source::Removed, None) => "taken out of the overrides or observedConfig".to_owned(),
        (Source::Withdrawn, _) => {
            "the spec does not set this value now: taken back already, or a default".to_owned()
        }
        (Source::Release, _) => "came with a new release".to_owned(),
        (Source::Manifest | Source::Object, Some(resource)) => format!("follows {resource}"),
        (Source::Manifest, None) => "the operator wrote it into the pod manifest".to_owned(),
        (Source::Object, None) => "the operator manages it".to_owned(),
    };
    if named { format!("the failure points to it; {place}") } else { place }
}
