//! A label selector.

use std::collections::BTreeMap;

use serde::Deserialize;
use triage_text::or_default;

pub type Labels = BTreeMap<String, String>;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    #[serde(deserialize_with = "or_default")]
    match_labels: Labels,
    #[serde(deserialize_with = "or_default")]
    match_expressions: Vec<Expression>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Expression {
    key: String,
    operator: Operator,
    #[serde(deserialize_with = "or_default")]
    values: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
enum Operator {
    In,
    NotIn,
    DoesNotExist,
    #[default]
    #[serde(other)]
    Exists,
}

impl From<&Labels> for Selector {
    fn from(labels: &Labels) -> Self {
        Self { match_labels: labels.clone(), match_expressions: Vec::new() }
    }
}

impl Selector {
    pub fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|expression| expression.matches(labels))
    }

    /// Whether it picks only what was labelled for it.
    pub fn is_opt_in(&self) -> bool {
        !self.matches(&Labels::new())
    }

    /// As `kubectl get -l` takes it.
    pub fn text(&self) -> String {
        let labels = self.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
        Vec::from_iter(labels.chain(self.match_expressions.iter().map(Expression::text))).join(",")
    }
}

impl Expression {
    fn matches(&self, labels: &Labels) -> bool {
        let value = labels.get(&self.key);
        let is_listed = value.is_some_and(|value| self.values.contains(value));
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
        }
    }

    fn text(&self) -> String {
        let (key, values) = (&self.key, self.values.join(","));
        match self.operator {
            Operator::In => format!("{key} in ({values})"),
            Operator::NotIn => format!("{key} notin ({values})"),
            Operator::Exists => key.clone(),
            Operator::DoesNotExist => format!("!{key}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn every_part_of_a_selector_must_match() {
        let selector: Selector =
            from_value(json!({"matchLabels": {"a": "1"}, "matchExpressions": [
            {"key": "b", "operator": "NotIn", "values": ["1", "2"]},
            {"key": "c", "operator": "DoesNotExist"}]}))
            .unwrap();
        assert_eq!(selector.text(), "a=1,b notin (1,2),!c");
        for (labels, expected) in [
            (json!({"a": "1"}), true),
            (json!({"a": "1", "b": "3"}), true),
            (json!({"a": "1", "b": "2"}), false),
            (json!({"a": "1", "c": ""}), false),
            (json!({}), false),
        ] {
            assert_eq!(
                selector.matches(&from_value(labels.clone()).unwrap()),
                expected,
                "{labels}"
            );
        }
    }
}
