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
    let raised = operator.raised("ConfigObservationDegraded");
    raised.filter(|condition| context.now().has_lasted(condition, GRACE))
}

/// The overrides that have the wrong type. The error names a field, but not the key of a map of
/// flags: there the rejected values are those that are not lists of strings.
pub fn overrides(operand: Operand, operator: &StaticPodOperator) -> Vec<Path> {
    let Some(error) = operator.raised("TargetConfigControllerDegraded") else { return Vec::new() };
    let fields: Vec<&str> = (error.message.split("into Go struct field ").skip(1))
        .filter_map(|rest| Some(rest.split_whitespace().next()?.split_once('.')?.1))
        .collect();
    let mut rejected = Vec::new();
    for (path, value) in leaves(&operator.spec.overrides) {
        if fields.iter().any(|field| is_rejected(operand, field, &path, value)) {
            rejected.push(path);
        }
    }
    rejected
}

fn is_rejected(operand: Operand, field: &str, path: &Path, value: &Value) -> bool {
    if operand.arguments_key() != Some(field) {
        return path.is_spelt(field);
    }
    let is_empty = value.is_null() || value.as_object().is_some_and(|map| map.is_empty());
    let is_list = value.as_array().is_some_and(|items| items.iter().all(Value::is_string));
    let is_flag = path.0.len() == 2 && is_list;
    path.is_under(field) && !is_empty && !is_flag
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::tests::*;

    #[test]
    fn only_a_flag_that_is_no_list_of_strings_is_rejected() {
        let message = "cannot unmarshal into Go struct field Config.apiServerArguments of type";
        for (value, rejected) in
            [(json!(["1"]), 0), (json!(null), 0), (json!("1"), 1), (json!([1]), 1)]
        {
            let flags = spec(json!({"apiServerArguments": {"a": value}, "other": 1}));
            let evidence = evidence(&[flags, raised("TargetConfigControllerDegraded", 0, message)]);
            let operator = evidence.operator.first().unwrap();
            assert_eq!(overrides(evidence.operand, operator).len(), rejected, "{value}");
        }
    }
}
