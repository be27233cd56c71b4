//! Whether a failure's message names a change. A match lets `revert` choose without being told,
//! so a word that the message may hold by chance does not count.

use serde_json::Value;

use crate::evidence::message::mentions;
use crate::model::compare::{Difference, scalars};

/// Words of the startup monitor's own messages, which say nothing about a setting.
const BOILERPLATE: [&str; 6] = [
    "kube-apiserver",
    "localhost:6443",
    "https://localhost:6443",
    "[::1]:6443",
    "127.0.0.1",
    "127.0.0.1:6443",
];

/// Unlike `port` or `6443`: a compound such as `audit-log-path`, `minTLSVersion` or `/etc/x`.
fn is_distinctive(word: &str) -> bool {
    word.len() >= 5
        && word.chars().skip(1).any(|c| c.is_uppercase() || "-_./:".contains(c))
        && !BOILERPLATE.contains(&word)
}

/// Whether the message names the key, or a value that only the failed revision has.
pub fn names_change(message: &str, change: &Difference) -> bool {
    let mut names = change.path.names().rev().skip_while(|name| *name == "value");
    let key = names.next().unwrap_or_default().trim_start_matches('-');
    let names_key = mentions(message, &format!("--{key}"))
        || message.contains(&format!("\"{key}\""))
        || (is_distinctive(key) && mentions(message, key));

    let old = words(change.from.as_ref());
    let names_value =
        words(change.to.as_ref()).iter().filter(|word| !old.contains(word)).any(|word| {
            // A feature gate is set as `Name=true`, and refused by its name.
            let word = word.split('=').next().unwrap_or(word);
            is_distinctive(word) && mentions(message, word)
        });
    (!key.is_empty() && names_key) || names_value
}

fn words(value: Option<&Value>) -> Vec<String> {
    let scalars = value.map(scalars).unwrap_or_default();
    scalars.iter().flat_map(|scalar| scalar.split(',')).map(str::to_owned).collect()
}

/// Whether the message names a ConfigMap or Secret, or is about a certificate and this holds some.
pub fn names_object(message: &str, object: &str) -> bool {
    let name = object.split_once('/').map_or(object, |(_, name)| name);
    let holds_certificates = ["cert", "-ca", "bundle"].iter().any(|sign| name.contains(sign));
    let is_about_certificates = ["x509:", "tls:"].iter().any(|sign| message.contains(sign));
    (is_distinctive(name) && mentions(message, name))
        || (holds_certificates && is_about_certificates)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::compare::path::Path;

    fn named(message: &str, key: &str, value: &str) -> bool {
        let path = Path::of(["apiServerArguments", key]);
        names_change(message, &Difference { path, from: None, to: Some(json!([value])) })
    }

    #[test]
    fn a_flag_a_compound_key_or_a_telling_value_is_named() {
        assert!(named("Error: unknown flag: --foo", "foo", "bar"));
        assert!(named("invalid audit-log-maxsize: -1", "audit-log-maxsize", "-1"));
        assert!(named("unrecognized feature gate: NoSuch", "feature-gates", "NoSuch=true"));
        assert!(named("open /etc/x.pem: no such file", "ca", "/etc/x.pem"));
    }

    #[test]
    fn a_chance_word_is_not() {
        let probe = r#"waiting for kube-apiserver static pod to listen on port 6443: Get "https://localhost:6443/healthz/etcd": connection refused"#;
        for (key, value) in [("port", "6443"), ("etcd", "static"), ("a", "https://localhost:6443")]
        {
            assert!(!named(probe, key, value), "{key}");
        }
        assert!(!named("unknown flag: --foo-bar", "foo", "x"));
    }
}
