//! The structural difference of two documents.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::arguments::by_flag;
use super::path::{Path, Segment};
use super::secret::masked;

/// One value that differs. `None` is a value that is not there.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub from: Option<Value>,
    pub to: Option<Value>,
}

impl Difference {
    /// `from` and `to`, fit to be printed. A value that is not there is null.
    pub fn masked(&self) -> (Value, Value) {
        let shown =
            |side: &Option<Value>| masked(&self.path, side.as_ref().unwrap_or(&Value::Null));
        (shown(&self.from), shown(&self.to))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// Maps merge and lists replace, so a list is one value, as it is to an override.
    Config,
    /// List items go by their names, and a container's arguments by their flags.
    Manifest,
}

pub fn differences(from: &Value, to: &Value, shape: Shape) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(&Path::default(), Some(from), Some(to), shape, &mut found);
    found
}

type Children = BTreeMap<Segment, Value>;

fn walk(
    path: &Path,
    from: Option<&Value>,
    to: Option<&Value>,
    shape: Shape,
    found: &mut Vec<Difference>,
) {
    if from == to {
        return;
    }
    let open = |side: Option<&Value>| match side {
        Some(value) => children(path, value, shape),
        // A new container is one change, but each key of a new config section is its own.
        None => (shape == Shape::Config || is_arguments(path)).then(Children::new),
    };
    match (open(from), open(to)) {
        (Some(from), Some(to)) if !from.is_empty() || !to.is_empty() => {
            for segment in from.keys().chain(to.keys()).collect::<BTreeSet<_>>() {
                walk(&path.join(segment.clone()), from.get(segment), to.get(segment), shape, found);
            }
        }
        _ => found.push(Difference { path: path.clone(), from: from.cloned(), to: to.cloned() }),
    }
}

fn is_arguments(path: &Path) -> bool {
    matches!(path.0.last(), Some(Segment::Key(key)) if key == "args" || key == "command")
}

fn children(path: &Path, value: &Value, shape: Shape) -> Option<Children> {
    match value {
        Value::Object(map) => Some(
            map.iter().map(|(key, value)| (Segment::Key(key.clone()), value.clone())).collect(),
        ),
        Value::Array(_) if shape == Shape::Config => None,
        Value::Array(items) if is_arguments(path) => by_flag(items),
        Value::Array(items) => {
            let named = |item: &Value| {
                Some((Segment::Item(item.get("name")?.as_str()?.to_owned()), item.clone()))
            };
            let by_name: Children = items.iter().map(named).collect::<Option<_>>()?;
            (by_name.len() == items.len()).then_some(by_name)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_flag_in_a_script_is_one_change_wherever_its_container_stands() {
        let pod = |first: &str, second: &str, flags: &str| {
            let container = |name: &str| {
                let flags = if name == "main" { flags } else { "" };
                json!({"name": name, "args": [format!("set -e\nexec run \\\n  --a=1 {flags}")]})
            };
            json!({"containers": [container(first), container(second)]})
        };
        let found =
            differences(&pod("main", "side", ""), &pod("side", "main", "--b=2"), Shape::Manifest);
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].path.to_string(), "containers[main].args[--b]");
        assert_eq!((&found[0].from, &found[0].to), (&None, &Some(json!(["2"]))));
    }

    fn document() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![Just(json!(null)), Just(json!([1])), "[ab]".prop_map(Value::from)];
        leaf.prop_recursive(3, 12, 3, |inner| {
            proptest::collection::btree_map("[ab.]", inner, 0..3).prop_map(|map| json!(map))
        })
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn differences_are_true_and_none_is_missed(from in document(), to in document()) {
            let found = differences(&from, &to, Shape::Config);
            prop_assert_eq!(found.is_empty(), from == to);
            for difference in found {
                prop_assert_eq!(difference.path.find(&from), difference.from.as_ref());
                prop_assert_eq!(difference.path.find(&to), difference.to.as_ref());
            }
        }
    }
}
