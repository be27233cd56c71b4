//! The structural difference of two documents.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use triage_text::redact::{self, is_secret_flag, sounds_secret};

use super::path::{Path, Segment};

/// One value that differs. `None` is a value that is not there.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub from: Option<Value>,
    pub to: Option<Value>,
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
        Value::Array(items) if is_arguments(path) => arguments(items),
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

/// Each flag with its values, and the rest as `script`: most operands start from a shell script
/// whose last line holds every flag.
fn arguments(items: &[Value]) -> Option<Children> {
    let is_flag =
        |word: &str| (word.starts_with("--") && word.len() > 2) || word.starts_with("-v=");
    let (mut flags, mut script) = (Vec::new(), Vec::new());
    for item in with_secrets_joined(items.iter().map(Value::as_str).collect::<Option<_>>()?) {
        if is_flag(&item) {
            flags.push(item);
            continue;
        }
        // The mask finds a secret by the text around it, so such a script stays as it is.
        let has_secret = redact::has_secret(&item);
        script.extend(has_secret.then(|| item.trim_end().to_owned()));
        for line in with_secrets_on_one_line(&item) {
            let words = line.split_whitespace().filter(|word| *word != "\\").collect();
            let (in_line, rest): (Vec<String>, Vec<String>) =
                with_secrets_joined(words).into_iter().partition(|word| is_flag(word));
            flags.extend(in_line);
            script.extend((!has_secret && !rest.is_empty()).then(|| rest.join(" ")));
        }
    }
    let mut values: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for flag in &flags {
        let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
        values.entry(name).or_default().push(value);
    }
    let flags =
        values.into_iter().map(|(name, values)| (Segment::Item(name.into()), values.into()));
    let script = (!script.is_empty())
        .then(|| (Segment::Item("script".into()), (script.join("\n") + "\n").into()));
    Some(flags.chain(script).collect())
}

/// A secret is masked by its flag's name, so the next word stays with the flag, as do the other
/// words inside its quotes.
fn with_secrets_joined(words: Vec<&str>) -> Vec<String> {
    let is_open = |flag: &str| {
        flag.split_once('=').is_some_and(|(name, value)| {
            let is_open = |quote| value.starts_with(quote) && value.matches(quote).count() == 1;
            sounds_secret(name) && (is_open('"') || is_open('\''))
        })
    };
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if is_secret_flag(last) && !word.starts_with("--") => {
                last.extend(["=", word]);
            }
            Some(last) if last.starts_with('-') && is_open(last) => last.extend([" ", word]),
            _ => joined.push(word.to_owned()),
        }
    }
    joined
}

/// A script's lines. One that ends in a secret's flag goes on with the next.
fn with_secrets_on_one_line(script: &str) -> Vec<String> {
    let goes_on = |line: &str| {
        let last = line.strip_suffix('\\').and_then(|line| line.split_whitespace().next_back());
        last.is_some_and(is_secret_flag)
    };
    let lines: Vec<&str> = script.lines().collect();
    lines.chunk_by(|line, _| goes_on(line)).map(|lines| lines.join(" ")).collect()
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
