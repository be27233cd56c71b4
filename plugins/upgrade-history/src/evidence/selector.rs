//! A label selector, as a ledger stores it. kube does the matching.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use triage_client::cluster::kube::core::{Expression, SelectorExt};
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
        let is_implied = |term: &Requirement| {
            let is_met =
                other.match_labels.contains_key(&term.key) && term.matches(&other.match_labels);
            is_met || other.match_expressions.contains(term)
        };
        self.has_labels_in(&other.match_labels) && self.match_expressions.iter().all(is_implied)
    }

    /// An empty selector matches everything.
    pub fn matches(&self, labels: &Labels) -> bool {
        self.has_labels_in(labels) && self.match_expressions.iter().all(|term| term.matches(labels))
    }

    fn has_labels_in(&self, labels: &Labels) -> bool {
        let mut wanted = self.match_labels.iter();
        wanted.all(|(key, value)| Expression::Equal(key.clone(), value.clone()).matches(labels))
    }
}

impl Requirement {
    fn matches(&self, labels: &Labels) -> bool {
        let (key, values) = (self.key.clone(), self.values.iter().cloned().collect());
        let expression = match self.operator {
            Operator::In => Expression::In(key, values),
            Operator::NotIn => Expression::NotIn(key, values),
            Operator::Exists => Expression::Exists(key),
            Operator::DoesNotExist => Expression::DoesNotExist(key),
            Operator::Invalid => return false,
        };
        expression.matches(labels)
    }
}
