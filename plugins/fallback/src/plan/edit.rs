//! Edits to an operator's spec, as a JSON Patch and its undo.

use serde_json::{Map, Value, json};
use triage_health::object::StaticPodSpec;
use triage_plugin::write::{PatchOp, pointer};

use crate::model::compare::path::Path;
use crate::model::compare::secret::is_hidden;
use crate::model::revert::OVERRIDES;

pub const REASON: &str = "forceRedeploymentReason";

/// One value of the spec, before and after. `None` is a value that is not there.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    /// From `spec` down.
    pub path: Path,
    pub from: Option<Value>,
    pub to: Option<Value>,
}

impl Edit {
    pub fn of_override(key: &Path, spec: &StaticPodSpec, to: Option<Value>) -> Self {
        let path = Path::of([OVERRIDES].into_iter().chain(key.names()));
        Self { path, from: key.find(&spec.overrides).cloned(), to }
    }

    fn hides(&self, side: &Option<Value>) -> bool {
        side.as_ref().is_some_and(|value| is_hidden(&self.path, value))
    }

    pub fn is_made(&self, spec: &StaticPodSpec) -> bool {
        self.path.find(&editable(spec)) == self.to.as_ref()
    }
}

/// The fields that are ever edited.
fn editable(spec: &StaticPodSpec) -> Value {
    let mut fields = Map::new();
    fields.insert(OVERRIDES.to_owned(), spec.overrides.clone());
    fields.insert(REASON.to_owned(), spec.force_redeployment_reason.clone().into());
    fields.retain(|_, value| !value.is_null());
    Value::Object(fields)
}

/// Sets or removes one value, and removes each map that this leaves empty: even `{}` as the
/// overrides blocks minor updates.
fn put(map: &mut Map<String, Value>, keys: &[&str], value: Option<&Value>) {
    match (keys, value) {
        ([], _) => {}
        ([key], Some(value)) => drop(map.insert((*key).to_owned(), value.clone())),
        ([key], None) => drop(map.shift_remove(*key)),
        ([key, rest @ ..], _) => {
            if let Value::Object(inner) = map.entry(*key).or_insert_with(|| json!({})) {
                put(inner, rest, value);
                if inner.is_empty() {
                    map.shift_remove(*key);
                }
            }
        }
    }
}

fn after(spec: &StaticPodSpec, edits: &[Edit]) -> Value {
    let mut after = editable(spec).as_object().cloned().unwrap_or_default();
    for edit in edits {
        put(&mut after, &edit.path.names().collect::<Vec<_>>(), edit.to.as_ref());
    }
    Value::Object(after)
}

/// Null if none is left.
pub fn overrides_after(spec: &StaticPodSpec, edits: &[Edit]) -> Value {
    after(spec, edits)[OVERRIDES].clone()
}

/// The edits as they reach the resource: each widened to the highest map that comes or goes.
pub struct Patch(Vec<Edit>);

impl Patch {
    pub fn new(spec: &StaticPodSpec, edits: &[Edit]) -> Self {
        let (before, after) = (editable(spec), after(spec, edits));
        let mut widened: Vec<Edit> = Vec::new();
        for edit in edits {
            let mut prefixes = (1..=edit.path.0.len()).map(|length| edit.path.prefix(length));
            let comes_or_goes =
                |path: &Path| path.find(&before).is_none() || path.find(&after).is_none();
            let path = prefixes.find(comes_or_goes).unwrap_or_else(|| edit.path.clone());
            let (from, to) = (path.find(&before).cloned(), path.find(&after).cloned());
            if from != to && widened.iter().all(|known| known.path != path) {
                widened.push(Edit { path, from, to });
            }
        }
        Self(widened)
    }

    pub fn reversed(&self) -> Self {
        let reverse = |edit: &Edit| Edit {
            path: edit.path.clone(),
            from: edit.to.clone(),
            to: edit.from.clone(),
        };
        Self(self.0.iter().map(reverse).collect())
    }

    /// For sending, where the resourceVersion guards every value.
    pub fn operations(&self) -> Vec<PatchOp> {
        self.0.iter().map(operation).collect()
    }

    /// With a test of each old value, as it may be run much later. The server takes a test for null
    /// as a test for absence.
    pub fn tested(&self) -> Vec<PatchOp> {
        self.0.iter().flat_map(|edit| [test(edit), operation(edit)]).collect()
    }

    pub fn has_secret(&self) -> bool {
        self.0.iter().any(|edit| edit.hides(&edit.from) || edit.hides(&edit.to))
    }

    /// For a printed command. `None` if it would need a secret. A command that `is_pinned` to a
    /// resourceVersion does without the test of an old value that is secret.
    pub fn printed(&self, is_pinned: bool) -> Option<Vec<PatchOp>> {
        let mut operations = Vec::new();
        for edit in &self.0 {
            if edit.hides(&edit.to) || (edit.hides(&edit.from) && !is_pinned) {
                return None;
            }
            if !edit.hides(&edit.from) {
                operations.push(test(edit));
            }
            operations.push(operation(edit));
        }
        Some(operations)
    }
}

fn spec_pointer(edit: &Edit) -> String {
    pointer(["spec"].into_iter().chain(edit.path.names()))
}

fn test(edit: &Edit) -> PatchOp {
    PatchOp::Test { path: spec_pointer(edit), value: edit.from.clone().unwrap_or_default() }
}

fn operation(edit: &Edit) -> PatchOp {
    let path = spec_pointer(edit);
    match edit.to.clone() {
        Some(value) => PatchOp::Add { path, value },
        None => PatchOp::Remove { path },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn removing(overrides: Value, keys: &[[&str; 2]]) -> Patch {
        let spec = StaticPodSpec { overrides, ..StaticPodSpec::default() };
        let edits: Vec<Edit> =
            keys.iter().map(|key| Edit::of_override(&Path::of(key), &spec, None)).collect();
        Patch::new(&spec, &edits)
    }

    fn removal(path: &str) -> PatchOp {
        PatchOp::Remove { path: format!("/spec/{OVERRIDES}{path}") }
    }

    #[test]
    fn only_parents_left_empty_are_pruned() {
        let both = [["a", "x"], ["a", "y/~"]];
        let overrides = json!({"a": {"x": 1, "y/~": 2}});
        assert_eq!(removing(overrides.clone(), &both[1..]).operations(), [removal("/a/y~1~0")]);
        assert_eq!(removing(overrides, &both).operations(), [removal("")]);
        let with_more = json!({"a": {"x": 1, "y/~": 2}, "b": {}});
        assert_eq!(removing(with_more, &both).operations(), [removal("/a")]);
    }

    #[test]
    fn the_undo_brings_back_the_parents_unless_they_were_made_anew() {
        let undo = removing(json!({"a": {"x": 1}}), &[["a", "x"]]).reversed().tested();
        let path = format!("/spec/{OVERRIDES}");
        let expected = [
            PatchOp::Test { path: path.clone(), value: Value::Null },
            PatchOp::Add { path, value: json!({"a": {"x": 1}}) },
        ];
        assert_eq!(undo, expected);
    }
}
