//! Kubernetes' label selector.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use triage_health::object::or_default;

pub type Labels = BTreeMap<String, String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    #[serde(deserialize_with = "or_default", skip_serializing_if = "BTreeMap::is_empty")]
    match_labels: Labels,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    match_expressions: Vec<Requirement>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Requirement {
    key: String,
    operator: Operator,
    #[serde(deserialize_with = "or_default")]
    values: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    /// A selector that has one selects nothing.
    #[default]
    #[serde(other)]
    Invalid,
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// Whether it matches all that the other does, because the other has each of its terms.
    pub fn includes(&self, other: &Self) -> bool {
        let has_terms = self.match_expressions.iter().all(|term| {
            let is_met =
                other.match_labels.contains_key(&term.key) && term.matches(&other.match_labels);
            is_met || other.match_expressions.contains(term)
        });
        has_terms
            && self
                .match_labels
                .iter()
                .all(|(key, value)| other.match_labels.get(key) == Some(value))
    }

    /// An empty selector matches everything.
    pub fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|requirement| requirement.matches(labels))
    }
}

impl Requirement {
    fn matches(&self, labels: &Labels) -> bool {
        let value = labels.get(&self.key);
        let is_listed = value.is_some_and(|value| self.values.contains(value));
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Invalid => false,
        }
    }
}
