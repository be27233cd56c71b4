//! A place in a config or a manifest.

use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Key(String),
    /// A list's item by its name, or a flag among a container's arguments.
    Item(String),
}

impl Segment {
    pub fn name(&self) -> &str {
        let (Self::Key(name) | Self::Item(name)) = self;
        name
    }
}

/// Shown as `a.b`, with an unusual key as `a["b.c"]` and an item as `a[b]`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Segment>);

impl Path {
    pub fn of<K: ToString>(keys: impl IntoIterator<Item = K>) -> Self {
        Self(keys.into_iter().map(|key| Segment::Key(key.to_string())).collect())
    }

    pub fn join(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(Segment::name)
    }

    pub fn last(&self) -> &str {
        self.names().next_back().unwrap_or_default()
    }

    /// Its first `length` segments.
    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length).cloned().collect())
    }

    pub fn find<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.names().try_fold(root, |value, key| value.as_object()?.get(key))
    }

    /// Whether `typed` names this place or one above it, as reports show it.
    pub fn is_under(&self, typed: &str) -> bool {
        (1..=self.0.len()).any(|length| self.prefix(length).to_string() == typed)
    }

    /// Whether `typed` is this place with its keys unquoted, as the operator's conditions show
    /// it, or as a JSON Pointer.
    pub fn is_spelt(&self, typed: &str) -> bool {
        self.names().collect::<Vec<_>>().join(".") == typed
            || triage_plugin::write::pointer(self.names()) == typed
    }
}

/// Every value under `root` that is not a map with entries.
pub fn leaves(root: &Value) -> Vec<(Path, &Value)> {
    fn descend<'a>(path: Path, value: &'a Value, found: &mut Vec<(Path, &'a Value)>) {
        match value.as_object().filter(|map| !map.is_empty()) {
            Some(map) => {
                for (key, value) in map {
                    descend(path.join(Segment::Key(key.clone())), value, found);
                }
            }
            None if path.0.is_empty() => {}
            None => found.push((path, value)),
        }
    }
    let mut found = Vec::new();
    descend(Path::default(), root, &mut found);
    found.sort_by(|(a, _), (b, _)| a.cmp(b));
    found
}

/// The paths of [`leaves`], as reports show them.
pub fn leaf_names(root: &Value) -> Vec<String> {
    leaves(root).iter().map(|(path, _)| path.to_string()).collect()
}

/// A value's strings, numbers and booleans as text: flags are written in any of these forms.
pub fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(map) => map.values().flat_map(scalars).collect(),
        other => vec![other.to_string()],
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let is_plain = |key: &str| {
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        for (at, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if is_plain(key) => {
                    write!(f, "{}{key}", if at == 0 { "" } else { "." })?;
                }
                Segment::Key(key) => {
                    let quoted = Value::from(&**key).to_string();
                    write!(f, "[{}]", triage_text::printable_json(&quoted))?;
                }
                Segment::Item(name) => write!(f, "[{name}]")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_with_a_dot_is_not_two_keys() {
        let path = Path::of(["a", "b.c/d", "e"]);
        assert_eq!(path.to_string(), r#"a["b.c/d"].e"#);
        assert!(path.is_under("a") && path.is_under(r#"a["b.c/d"]"#) && !path.is_under("a.b"));
        assert!(path.is_spelt("a.b.c/d.e") && path.is_spelt("/a/b.c~1d/e"));
    }
}
