//! Cuts JSON down to the fields that a type reads. `--save` stores no others.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// In a path, any item of a list.
const ITEM: &str = "*";

/// The fields of one JSON text that a type does not read, as a tree.
#[derive(Debug, Default)]
pub(crate) struct Unread {
    /// By key, or by the place in a list. One with nothing below it is not read at all.
    below: BTreeMap<Step, Unread>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Key(String),
    Item(usize),
}

/// The JSON with only what `T` reads. `None` if it is no `T`.
pub fn to_fields_of<'a, T: Deserialize<'a>>(json: &'a str) -> Option<String> {
    let (unread, outcome) = Unread::find::<T>(json);
    outcome.and_then(|()| unread.remove_from(json)).ok()
}

impl Unread {
    /// After an error, it has the fields before that error.
    pub(crate) fn find<'a, T: Deserialize<'a>>(json: &'a str) -> (Self, serde_json::Result<()>) {
        let mut unread = Self::default();
        let mut reader = serde_json::Deserializer::from_str(json);
        let outcome = serde_ignored::deserialize::<_, _, T>(&mut reader, |path| {
            unread.at_path(&path);
        });
        (unread, outcome.map(drop))
    }

    fn at_path(&mut self, path: &serde_ignored::Path) -> &mut Self {
        use serde_ignored::Path;
        let (parent, step) = match path {
            Path::Root => return self,
            Path::Seq { parent, index } => (parent, Step::Item(*index)),
            Path::Map { parent, key } => (parent, Step::Key(key.clone())),
            Path::Some { parent }
            | Path::NewtypeStruct { parent }
            | Path::NewtypeVariant { parent } => return self.at_path(parent),
        };
        self.at_path(parent).below.entry(step).or_default()
    }

    /// Adds every field that is not at or below one of these pointers. `above` points to `value`.
    pub(crate) fn add_all_but(&mut self, value: &Value, above: &str, used: &[&str]) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            let path = format!("{above}{}", pointer([key]));
            let leads_to_used = used.iter().any(|used| used.starts_with(&format!("{path}/")));
            if leads_to_used {
                self.add_all_but(inner, &path, used);
            } else if !used.contains(&path.as_str()) {
                self.add(&path);
            }
        }
    }

    /// Adds those of these fields that the object has.
    pub(crate) fn add_present(&mut self, object: &Value, pointers: &[&str]) {
        for path in pointers.iter().filter(|path| object.pointer(path).is_some()) {
            self.add(path);
        }
    }

    fn add(&mut self, path: &str) {
        let mut at = self;
        for key in path.split('/').skip(1) {
            let step = Step::Key(unescaped(key));
            if at.below.get(&step).is_some_and(Self::is_empty) {
                return;
            }
            at = at.below.entry(step).or_default();
        }
        at.below.clear();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.below.is_empty()
    }

    /// The fields that another type does not read either. Both are of one text.
    pub(crate) fn and(self, mut other: Self) -> Self {
        let mut below = BTreeMap::new();
        for (step, ours) in self.below {
            let Some(theirs) = other.below.remove(&step) else { continue };
            if ours.is_empty() || theirs.is_empty() {
                below.insert(step, if ours.is_empty() { theirs } else { ours });
                continue;
            }
            let both = ours.and(theirs);
            if !both.is_empty() {
                below.insert(step, both);
            }
        }
        Self { below }
    }

    pub(crate) fn remove_from(&self, json: &str) -> serde_json::Result<String> {
        let trim = |step: Step, value: &RawValue| match self.below.get(&step) {
            None => Some(Ok(value.to_owned())),
            Some(inner) if inner.is_empty() => None,
            Some(inner) => Some(inner.remove_from(value.get()).and_then(RawValue::from_string)),
        };
        if json.trim_start().starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(json)?;
            let kept = (0..).zip(items).filter_map(|(at, item)| trim(Step::Item(at), item));
            return serde_json::to_string(&kept.collect::<Result<Vec<_>, _>>()?);
        }
        let Fields(fields) = serde_json::from_str(json)?;
        let mut kept = Vec::new();
        for (key, value) in fields {
            if let Some(value) = trim(Step::Key(key.clone()), value) {
                kept.push(format!("{}:{}", serde_json::to_string(&key)?, value?));
            }
        }
        Ok(format!("{{{}}}", kept.join(",")))
    }

    /// Adds each field as a JSON Pointer, with `*` for the items of a list.
    pub(crate) fn add_paths(&self, above: &str, paths: &mut BTreeSet<String>) {
        for (step, inner) in &self.below {
            let path = match step {
                Step::Key(key) => format!("{above}{}", pointer([key])),
                Step::Item(_) => format!("{above}/{ITEM}"),
            };
            inner.add_paths(&path, paths);
            if inner.is_empty() {
                paths.insert(path);
            }
        }
    }
}

/// A JSON Pointer to these keys, whatever characters they hold.
pub fn pointer<K: AsRef<str>>(keys: impl IntoIterator<Item = K>) -> String {
    keys.into_iter()
        .map(|key| format!("/{}", key.as_ref().replace('~', "~0").replace('/', "~1")))
        .collect()
}

fn unescaped(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}

/// JSON that has only the field at this path, to try whether a type reads it.
pub(crate) fn only_field(path: &str) -> String {
    path.rsplit('/').take(path.matches('/').count()).fold("null".to_owned(), |inner, key| {
        if key == ITEM {
            return format!("[{inner}]");
        }
        let key = serde_json::Value::from(unescaped(key));
        format!("{{{key}:{inner}}}")
    })
}

/// An object's fields in their order. A variable's name must stay before its value, for the mask.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = BTreeMap::<String, &RawValue>::deserialize(deserializer)?;
        let mut fields = Vec::from_iter(fields);
        fields.sort_by_key(|(_, value)| value.get().as_ptr());
        Ok(Self(fields))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Tree {
        z: Option<Box<Tree>>,
        list: Vec<Tree>,
        map: BTreeMap<String, u8>,
    }

    const GIVEN: &str =
        r#"{"z":{"a/b":1},"list":[{"x":[1],"map":{"x":1}},{}],"x":"\ud800","map":{"y":2}}"#;

    #[test]
    fn only_what_a_type_reads_is_left_and_in_its_order() {
        let tree: Tree = serde_json::from_str(&to_fields_of::<Tree>(GIVEN).unwrap()).unwrap();
        assert!(tree.z.is_some() && tree.list.len() == 2 && tree.map["y"] == 2);
        let expected = r#"{"z":{},"list":[{"map":{"x":1}},{}],"map":{"y":2}}"#;
        assert_eq!(to_fields_of::<Tree>(GIVEN).unwrap(), expected);
        assert_eq!(to_fields_of::<Tree>(r#"{"list":1}"#), None);
    }

    #[test]
    fn a_path_tells_whether_another_type_reads_the_field() {
        let mut paths = BTreeSet::new();
        Unread::find::<Tree>(GIVEN).0.add_paths("", &mut paths);
        assert_eq!(Vec::from_iter(&paths), ["/list/*/x", "/x", "/z/a~1b"]);
        let is_read = |path: &str| Unread::find::<Tree>(&only_field(path)).0.is_empty();
        assert!(!paths.iter().any(|path| is_read(path)));
        assert!(["/z", "/list/*/map", "/map/any"].into_iter().all(is_read));
    }
}
