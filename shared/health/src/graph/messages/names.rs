//! The objects that a message names.

use super::words::between;
use crate::graph::reference::{Kind, Ref};

/// Whether the text has this name, and not only a longer one that contains it.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part)
    })
}

/// The webhook that the API server could not call.
pub fn webhook_in(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once("failed calling webhook ")?;
    rest.trim_start_matches(['\\', '"']).split(['\\', '"']).next()
}

/// The Services that it names as `NAME.NAMESPACE.svc`.
pub fn services_in(message: &str) -> Vec<Ref> {
    let mut services = Vec::new();
    for host in message.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.') {
        let labels = Vec::from_iter(host.split('.'));
        for window in labels.windows(3) {
            if let [name, namespace, "svc"] = *window
                && !name.is_empty()
                && !namespace.is_empty()
            {
                services.push(Ref::new(Kind::Service, namespace, name));
            }
        }
    }
    services
}

/// A Secret or ConfigMap that the kubelet cannot use.
#[derive(Debug, PartialEq)]
pub struct Missing<'a> {
    /// `Secret` or `ConfigMap`.
    pub kind: &'static str,
    pub name: &'a str,
    /// If it exists, the key that it lacks.
    pub key: Option<&'a str>,
}

impl<'a> Missing<'a> {
    pub fn parse(message: &'a str) -> Option<Self> {
        for (kind, word) in [("Secret", "secret"), ("ConfigMap", "configmap")] {
            for start in [format!("{word} \""), format!("{word}s \"")] {
                if let Some(name) = between(message, &start, "\" not found") {
                    return Some(Self { kind, name, key: None });
                }
            }
            if let Some((key, object)) = message.split_once(&format!(" in {kind} "))
                && let Some((_, key)) = key.split_once("couldn't find key ")
            {
                return Some(Self { kind, name: object.rsplit('/').next()?, key: Some(key) });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_not_found_in_a_longer_one() {
        assert!(mentions("DaemonSet \"/a/web\" is down", "a/web"));
        assert!(!mentions("a/web-2 and data/web", "a/web"));
    }

    #[test]
    fn a_message_names_webhooks_services_and_config() {
        let error = r#"failed calling webhook \"a.example\": Post "https://b.c.svc:443/x": EOF"#;
        assert_eq!(webhook_in(error), Some("a.example"));
        assert_eq!(services_in(error), [Ref::new(Kind::Service, "c", "b")]);
        let key = Missing::parse("couldn't find key k in Secret shop/db");
        assert_eq!(key, Some(Missing { kind: "Secret", name: "db", key: Some("k") }));
        let whole = Missing::parse("failed for volume \"v\" : configmap \"m\" not found");
        assert_eq!(whole, Some(Missing { kind: "ConfigMap", name: "m", key: None }));
    }
}
