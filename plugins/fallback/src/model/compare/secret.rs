//! Masks config values by the name of their key, which the text around them no longer shows.

use serde_json::Value;
use triage_text::redact::{self, MASK, is_secret_flag, sounds_secret};

use super::path::{Path, leaves, scalars};

/// What the keys above a value say of it. The last that applies counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    None,
    Proxy,
    Secret,
}

fn label(key: &str) -> Label {
    if sounds_secret(key) || key == "auth" {
        Label::Secret
    } else if redact::ends_in_proxy(key) {
        Label::Proxy
    } else {
        Label::None
    }
}

fn mask(value: &Value, above: Label) -> Value {
    match value {
        Value::String(_) | Value::Number(_) if above == Label::Secret => MASK.into(),
        Value::String(text) if above == Label::Proxy => redact::proxy(text).into(),
        Value::String(text) => redact::text(text).into(),
        Value::Array(items) => {
            let (mut masked, mut follows_flag) = (Vec::new(), false);
            for item in items {
                // A flag and its value may be two arguments.
                let text = item.as_str().unwrap_or_default();
                let is_secret = follows_flag && !text.starts_with("--");
                masked.push(mask(item, if is_secret { Label::Secret } else { above }));
                follows_flag = is_secret_flag(text);
            }
            Value::Array(masked)
        }
        Value::Object(map) => {
            // An environment variable names its value in a field beside it.
            let name = map.get("name").and_then(Value::as_str).unwrap_or_default();
            let entry = |(key, value): (&String, &Value)| {
                let own = label(if key == "value" { name } else { key });
                (key.clone(), mask(value, above.max(own)))
            };
            Value::Object(map.iter().map(entry).collect())
        }
        _ => value.clone(),
    }
}

/// The value at `path`, fit to be printed.
pub fn masked(path: &Path, value: &Value) -> Value {
    mask(value, path.names().map(label).max().unwrap_or(Label::None))
}

/// Whether the value cannot be printed whole, or was masked before it was saved.
pub fn is_hidden(path: &Path, value: &Value) -> bool {
    redact::text(&masked(path, value).to_string()).contains(MASK)
}

/// Masks the secret values of `config` where a message repeats them.
pub fn scrub(message: &str, config: &Value) -> String {
    let secrets = leaves(config).into_iter().filter(|(path, _)| path.names().any(sounds_secret));
    let mut message = message.to_owned();
    for secret in secrets.flat_map(|(_, value)| scalars(value)) {
        if secret.len() >= 4 && secret.parse::<bool>().is_err() {
            message = message.replace(&secret, MASK);
        }
    }
    message
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_masked_by_any_key_above_it() {
        let shown = |key: &str, value| masked(&Path::of(["args", key]), &value);
        assert_eq!(shown("vault-api-key", json!(["k"])), json!([MASK]));
        assert_eq!(shown("a", json!([{"bindPassword": "p"}])), json!([{"bindPassword": MASK}]));
        assert_eq!(shown("token-auth-file", json!(["/etc/t"])), json!(["/etc/t"]));
        assert_eq!(shown("a", json!(["--password", "p", "b"])), json!(["--password", MASK, "b"]));
        assert_eq!(shown("HTTP_PROXY", json!("jo:p@gateway")), json!("jo:xxxxx@gateway"));
        let config = json!({"args": {"my-secret": ["hunter2"]}});
        assert_eq!(scrub("bad value hunter2", &config), format!("bad value {MASK}"));
    }
}
