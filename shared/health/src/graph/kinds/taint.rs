//! Taints, and what tolerates them.

use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;

/// A Node's labels and whole taints, which decide what it may run.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct NodeTaints {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: TaintSpec,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct TaintSpec {
    #[serde(deserialize_with = "or_default")]
    pub taints: Vec<Taint>,
}

/// A taint, or a toleration, which has an operator too.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Taint {
    pub key: String,
    #[serde(deserialize_with = "or_default")]
    value: String,
    effect: String,
    operator: String,
}

impl Taint {
    /// Whether it keeps a pod with these tolerations off its node.
    pub fn repels(&self, tolerations: &[Self]) -> bool {
        let is_tolerated = tolerations.iter().any(|toleration| {
            (toleration.key.is_empty() || toleration.key == self.key)
                && (toleration.effect.is_empty() || toleration.effect == self.effect)
                && (toleration.operator == "Exists" || toleration.value == self.value)
        });
        self.effect != "PreferNoSchedule" && !is_tolerated
    }

    /// As `kubectl taint` takes it.
    pub fn text(&self) -> String {
        match &*self.value {
            "" => format!("{}:{}", self.key, self.effect),
            value => format!("{}={value}:{}", self.key, self.effect),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_toleration_must_fit_the_key_the_value_and_the_effect() {
        let taint: Taint =
            from_value(json!({"key": "a", "value": "1", "effect": "NoSchedule"})).unwrap();
        for (toleration, repels) in [
            (json!({"operator": "Exists"}), false),
            (json!({"key": "a", "value": "1"}), false),
            (json!({"key": "a", "value": "2"}), true),
            (json!({"key": "b", "operator": "Exists"}), true),
            (json!({"key": "a", "operator": "Exists", "effect": "NoExecute"}), true),
        ] {
            let tolerations = [from_value(toleration.clone()).unwrap()];
            assert_eq!(taint.repels(&tolerations), repels, "{toleration}");
        }
    }
}
