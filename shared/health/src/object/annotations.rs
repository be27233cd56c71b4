//! The annotations that are read. Others may hold anything, and one holds a copy of the whole object.

use std::collections::BTreeMap;

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};

const DOMAINS: [&str; 5] =
    ["openshift.io", "kubeadm.kubernetes.io", "cattle.io", "etcd.k3s.io", "talos.dev"];

pub(super) const MIRROR: &str = "kubernetes.io/config.mirror";

pub(super) fn is_of_the_platform(key: &str) -> bool {
    key == MIRROR
        || key
            .split_once('/')
            .is_some_and(|(prefix, _)| DOMAINS.iter().any(|domain| prefix.ends_with(domain)))
}

/// For `#[serde(deserialize_with)]`.
pub(super) fn of_the_platform<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    deserializer.deserialize_any(Annotations)
}

struct Annotations;

impl<'de> Visitor<'de> for Annotations {
    type Value = BTreeMap<String, String>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a map")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(BTreeMap::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut kept = BTreeMap::new();
        while let Some(key) = map.next_key::<String>()? {
            if is_of_the_platform(&key) {
                // The API server reads a null as an empty text.
                kept.insert(key, map.next_value::<Option<String>>()?.unwrap_or_default());
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(kept)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_platforms_annotations_are_kept() {
        let all =
            serde_json::json!({"a.openshift.io/b": "c", "talos.dev/d": null, "e.example/f": 1});
        let kept = super::of_the_platform(all).unwrap();
        assert_eq!(format!("{kept:?}"), r#"{"a.openshift.io/b": "c", "talos.dev/d": ""}"#);
    }
}
