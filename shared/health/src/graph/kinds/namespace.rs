use serde::Deserialize;
use triage_text::or_default;

use super::meta::{Conditions, Meta};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Namespace {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub status: Conditions,
}

impl Namespace {
    /// `oc debug` and `oc adm must-gather` make namespaces with such names too.
    pub fn is_of_the_platform(name: &str) -> bool {
        let is_scratch =
            name.starts_with("openshift-debug-") || name.starts_with("openshift-must-gather-");
        (name.starts_with("openshift-") || name.starts_with("kube-")) && !is_scratch
    }
}
