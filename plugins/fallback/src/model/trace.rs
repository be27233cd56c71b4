//! Traces one change back to where it is set.

use serde_json::Value;

use super::naming::{names_change, names_object};
use super::origin;
use super::suspects::{Lineup, Source, Suspect};
use crate::compare::path::Path;
use crate::compare::secret::masked;
use crate::compare::{Change, Detail, Difference, describe, scalars};
use crate::objects::Operator;
use crate::operand::Operand;
use crate::revision::MONITOR_KEY;

const GRACEFUL_TERMINATION: &str = "gracefulTerminationDuration";

fn is_in_manifest(operand: Operand, change: &Change) -> bool {
    change.object.strip_prefix("configmap/") == Some(&operand.manifest())
}

fn is_release(operand: Operand, change: &Change) -> bool {
    let is_image = matches!(&change.detail, Detail::Value(value) if value.path.last() == "image");
    is_in_manifest(operand, change) && (is_image || change.key.as_deref() == Some("version"))
}

pub struct Tracer<'a> {
    operand: Operand,
    operator: &'a Operator,
    message: &'a str,
    is_new_release: bool,
}

impl<'a> Tracer<'a> {
    pub fn new(
        operand: Operand,
        operator: &'a Operator,
        message: &'a str,
        changes: &[Change],
    ) -> Self {
        let is_new_release = changes.iter().any(|change| is_release(operand, change));
        Self { operand, operator, message, is_new_release }
    }

    /// Adds the change to the suspects, or to the routine changes.
    pub fn sort(&self, change: &Change, lineup: &mut Lineup) {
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
            // Known only from a reason: the comparison lists it among its gaps.
            (_, None) if in_manifest || change.object == "configmap/config" => {}
            _ => match self.object(change) {
                Some(suspect) => lineup.add(suspect),
                None => lineup.add_routine(&change.object),
            },
        }
    }

    /// A config key. The layers are defaults, observed config and overrides, and the last wins.
    pub fn setting(&self, change: Difference) -> Suspect {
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
    /// suspect only if a user sets it, the failure points to it, or it is a sidecar's config.
    fn object(&self, change: &Change) -> Option<Suspect> {
        let object = &change.object;
        let is_sidecars_config = change.key.as_deref() == Some("config.yaml");
        let (resource, named) = (origin::of_object(object), names_object(self.message, object));
        (resource.is_some() || named || is_sidecars_config).then(|| Suspect {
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
        let named = names_change(self.message, change);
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
