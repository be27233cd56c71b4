//! How a tool's file differs from what the server sent, and how that is undone.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Plain,
    /// The dump holds the same list in a better form too.
    Copy,
    /// Each null and each empty string became the string `null`.
    RancherKit,
    /// A list has no kind, and ends in its `metadata`.
    Talos,
}

/// Insights keeps an operator resource's name at the top level, and a certificate request's
/// metadata as `ObjectMeta`.
pub(super) fn with_metadata(json: &str) -> Option<String> {
    let mut object: serde_json::Map<String, Value> = serde_json::from_str(json).ok()?;
    let metadata = match object.get("ObjectMeta") {
        Some(metadata) => metadata.clone(),
        None => serde_json::json!({"name": object.remove("name")?}),
    };
    metadata.get("name")?.as_str().filter(|name| !name.is_empty())?;
    object.insert("metadata".to_owned(), metadata);
    Some(Value::from(object).to_string())
}

/// A field that was null or empty reads the same when it is left out. A label does not.
pub(super) fn without_null_words(json: &str) -> Option<String> {
    fn restore(value: &mut Value, holds_text: bool) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, value| holds_text || *value != "null");
                for (key, value) in fields {
                    let is_text =
                        matches!(&**key, "labels" | "annotations" | "matchLabels" | "data");
                    restore(value, is_text);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| restore(item, false)),
            Value::String(text) if text == "null" => text.clear(),
            _ => {}
        }
    }
    let mut object = serde_json::from_str(json).ok()?;
    restore(&mut object, false);
    Some(object.to_string())
}
