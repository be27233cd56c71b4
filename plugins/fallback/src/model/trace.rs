//! Traces one change back to where it is set.

use serde_json::Value;
use triage_health::object::StaticPodOperator;

use super::naming::{names_change, names_object};
use super::origin;
use super::suspects::{Routine, SetBy, Suspect, Suspects};
use crate::catalogue::Operand;
use crate::evidence::revision::MONITOR_KEY;
use crate::model::compare::path::Path;
use crate::model::compare::{Change, Detail, Difference, scalars};

pub const GRACEFUL_TERMINATION: &str = "gracefulTerminationDuration";

fn is_in_manifest(operand: Operand, change: &Change) -> bool {
    change.object.strip_prefix("configmap/") == Some(&operand.manifest())
}

fn is_release(operand: Operand, change: &Change) -> bool {
    let is_image = matches!(&change.detail, Detail::Value(value) if value.path.last() == "image");
    is_in_manifest(operand, change) && (is_image || change.key.as_deref() == Some("version"))
}

pub struct Tracer<'a> {
    operand: Operand,
    operator: &'a StaticPodOperator,
    message: &'a str,
    is_new_release: bool,
}

impl<'a> Tracer<'a> {
    pub fn new(
        operand: Operand,
        operator: &'a StaticPodOperator,
        message: &'a str,
        changes: &[Change],
    ) -> Self {
        let is_new_release = changes.iter().any(|change| is_release(operand, change));
        Self { operand, operator, message, is_new_release }
    }

    /// Adds the change to the suspects, or to the routine changes.
    pub fn sort(&self, change: &Change, suspects: &mut Suspects) {
        let in_manifest = is_in_manifest(self.operand, change);
        match (&change.detail, change.key.as_deref()) {
            // The monitor only watches, and blaming it would take away the fallback.
            (_, Some(MONITOR_KEY)) => suspects.add_routine(Routine::StartupMonitor),
            (_, Some(key @ ("forceRedeploymentReason" | "version"))) if in_manifest => {
                suspects.add_routine(Routine::Named(key.to_owned()));
            }
            (Detail::Value(value), Some("config.yaml")) if change.object == "configmap/config" => {
                suspects.add(self.setting(value.clone()));
            }
            (Detail::Value(value), Some("pod.yaml")) if in_manifest => match self.manifest(value) {
                Some(suspect) => suspects.add(suspect),
                None => suspects.add_routine(Routine::ReleaseManifest),
            },
            // Known only from a reason: the comparison lists it among its gaps.
            (_, None) if in_manifest || change.object == "configmap/config" => {}
            _ => match self.object(change) {
                Some(suspect) => suspects.add(suspect),
                None => suspects.add_routine(Routine::Named(change.object.clone())),
            },
        }
    }

    /// A config key.
    pub fn setting(&self, change: Difference) -> Suspect {
        let set_by = self.set_by(&change);
        let resource = match set_by {
            SetBy::Override | SetBy::Edited => Some(self.operand.resource()),
            SetBy::Release => Some(origin::CLUSTER_VERSION.to_owned()),
            SetBy::Withdrawn => None,
            _ => origin::of_path(&change.path).map(str::to_owned),
        };
        Suspect {
            is_setting: true,
            ..self.suspect(change.path.to_string(), &change, set_by, resource)
        }
    }

    /// The layers are defaults, observed config and overrides, and the last wins.
    fn set_by(&self, change: &Difference) -> SetBy {
        let overridden = change.path.find(&self.operator.spec.overrides);
        let observed = change.path.find(&self.operator.spec.observed_config);
        if overridden.is_some_and(|set| explains(set, change)) {
            return SetBy::Override;
        }
        if observed.is_some_and(|set| explains(set, change)) {
            return SetBy::ObservedConfig;
        }
        if let Some(set) = overridden {
            let is_restored = change.from.as_ref().is_some_and(|from| is_same(set, from));
            return if is_restored || change.to.is_none() {
                SetBy::Withdrawn
            } else {
                SetBy::Edited
            };
        }
        if observed.is_none() && self.is_new_release {
            SetBy::Release
        } else if observed.is_none() && change.to.is_none() {
            SetBy::Removed
        } else {
            SetBy::Withdrawn
        }
    }

    /// The config key that the operator wrote into this place of the pod.
    fn setting_behind(&self, change: &Difference) -> Option<Difference> {
        match Vec::from_iter(change.path.names())[..] {
            [_, "terminationGracePeriodSeconds"] | [.., "--graceful-termination-duration"]
                if self.operand == Operand::KubeApiserver =>
            {
                Some(graceful_termination(change))
            }
            [_, "containers", container, _, flag]
                if container == self.operand.name() && flag.starts_with('-') =>
            {
                let path = Path::of([self.operand.flags_key()?, flag.trim_start_matches('-')]);
                Some(Difference { path, ..change.clone() })
            }
            _ => None,
        }
    }

    /// A change to the pod. A new release rewrites much of it, and its image stands for all that.
    fn manifest(&self, change: &Difference) -> Option<Suspect> {
        let resource = match change.path.last() {
            "-v" | "--v" | "--log-level" => {
                Some(format!("spec.logLevel of {}", self.operand.resource()))
            }
            _ => origin::of_path(&change.path).map(str::to_owned),
        };
        if let Some(setting) = self.setting_behind(change) {
            let traced = self.setting(setting);
            // The operator adds some flags from sources that its spec does not show.
            if traced.is_withdrawn() && resource.is_some() {
                return Some(Suspect { set_by: SetBy::Manifest, resource, ..traced });
            }
            return Some(traced);
        }
        if change.path.last() == "image" {
            let release = Some(origin::CLUSTER_VERSION.to_owned());
            return Some(self.suspect("image".to_owned(), change, SetBy::Release, release));
        }
        // Every container of etcd gets the same variables.
        let within = change.path.names().position(|name| name == "env").unwrap_or(0);
        let path = Path(change.path.0[within..].to_vec()).to_string();
        let suspect = self.suspect(path, change, SetBy::Manifest, resource);
        (!self.is_new_release || suspect.named || suspect.resource.is_some()).then_some(suspect)
    }

    /// Operators rotate their own certificates and tokens all the time, so such an object is a
    /// suspect only if a user sets it, the failure points to it, or it is a sidecar's config.
    fn object(&self, change: &Change) -> Option<Suspect> {
        let object = &change.object;
        let is_sidecars_config = change.key.as_deref() == Some("config.yaml");
        let (resource, named) = (origin::of_object(object), names_object(self.message, object));
        if resource.is_none() && !named && !is_sidecars_config {
            return None;
        }
        let (path, resource) = (object.clone(), resource.map(str::to_owned));
        Some(Suspect {
            path,
            set_by: SetBy::Object,
            resource,
            named,
            values: None,
            is_setting: false,
        })
    }

    fn suspect(
        &self,
        path: String,
        change: &Difference,
        set_by: SetBy,
        resource: Option<String>,
    ) -> Suspect {
        let named = names_change(self.message, change);
        Suspect { path, set_by, resource, named, values: Some(change.clone()), is_setting: false }
    }
}

/// The setting is a string of seconds, which the pod has as a number and as `135s`.
fn graceful_termination(change: &Difference) -> Difference {
    let seconds = |value: &Value| Value::from(scalars(value).concat().trim_end_matches('s'));
    let path = Path::of([GRACEFUL_TERMINATION]);
    Difference {
        path,
        from: change.from.as_ref().map(seconds),
        to: change.to.as_ref().map(seconds),
    }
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
    is_same(set, to)
}

/// A flag's list in the config is one joined value in the pod.
fn is_same(set: &Value, deployed: &Value) -> bool {
    let items = scalars(set);
    set == deployed || (!items.is_empty() && items.join(",") == scalars(deployed).join(","))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::model::tests::*;

    #[test]
    fn a_change_is_traced_to_the_layer_that_sets_it() {
        let observed = json!({"managementState": "Managed", "observedConfig": {"a": 1}});
        let rows: &[(&[_], _)] = &[
            (&broken_by(json!({"a": 1}), spec(json!({"a": 1}))), "Override"),
            (&broken_by(json!({"a": 1}), spec(json!({"a": 2}))), "Edited"),
            (&broken_by(json!({"a": 1}), observed), "ObservedConfig"),
            (&broken_by(json!({"a": 1}), spec(json!(null))), "Withdrawn"),
            (&[failed(FELL_BACK), config(1, json!({"a": 1})), config(2, json!({}))], "Removed"),
        ];
        table(rows, |rollout| format!("{:?}", rollout.suspects.all[0].set_by));
    }
}
