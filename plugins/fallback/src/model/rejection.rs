//! Config that the operator refuses to use, so that it reaches no revision.

use jiff::SignedDuration;
use serde_json::Value;
use triage_health::object::{Condition, StaticPodOperator};
use triage_plugin::Context;

use super::compare::path::{Path, leaves};
use crate::catalogue::Operand;

/// The condition is also True for a moment while a Secret that a setting names is being copied.
const GRACE: SignedDuration = SignedDuration::from_mins(2);

/// The condition that says that a cluster-wide setting is rejected.
pub fn config<'a>(operator: &'a StaticPodOperator, context: &Context) -> Option<&'a Condition> {
    operator.raised("ConfigObservationDegraded").filter(|it| context.now().has_lasted(it, GRACE))
}

/// The overrides that have the wrong type. The error names a field, but not the key of a map of
/// flags: there the rejected values are those that are not lists of strings.
pub fn overrides(operand: Operand, operator: &StaticPodOperator) -> Vec<Path> {
    let Some(error) = operator.raised("TargetConfigControllerDegraded") else { return Vec::new() };
    let fields: Vec<&str> = (error.message.split("into Go struct field ").skip(1))
        .filter_map(|rest| Some(rest.split_whitespace().next()?.split_once('.')?.1))
        .collect();
    let is_list =
        |value: &Value| value.as_array().is_some_and(|it| it.iter().all(Value::is_string));
    let is_rejected = |(path, value): &(Path, &Value)| {
        fields.iter().any(|field| match operand.arguments_key() {
            Some(flags) if flags == *field => {
                let is_empty = value.is_null() || value.as_object().is_some_and(|it| it.is_empty());
                path.is_under(flags) && !is_empty && !(path.0.len() == 2 && is_list(value))
            }
            _ => path.is_spelt(field),
        })
    };
    leaves(&operator.spec.overrides).into_iter().filter(is_rejected).map(|(path, _)| path).collect()
}
