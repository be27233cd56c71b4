use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;
use crate::object::Condition;
use crate::operator::Unwell;

/// Operators that list another's namespace, only because they read from it.
const BORROWED: [(&str, &str); 2] =
    [("authentication", "openshift-ingress"), ("openshift-apiserver", "openshift-etcd-operator")];

/// A ClusterOperator.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Operator {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    status: OperatorStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OperatorStatus {
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    related_objects: Vec<Related>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Related {
    resource: String,
    name: String,
}

impl Operator {
    pub fn conditions(&self) -> &[Condition] {
        &self.status.conditions
    }

    pub fn unwell(&self) -> Option<Unwell<'_>> {
        Unwell::of(&self.status.conditions)
    }

    /// Where it and its operands run: the namespaces that it lists, and those of the usual names.
    pub fn namespaces(&self) -> Vec<String> {
        let name = &*self.metadata.name;
        let base = name.trim_start_matches("openshift-");
        let mut namespaces = vec![
            format!("openshift-{base}"),
            format!("openshift-{base}-operator"),
            format!("openshift-cluster-{base}-operator"),
        ];
        for Related { resource, name: namespace } in &self.status.related_objects {
            let is_borrowed = BORROWED.contains(&(name, namespace));
            if resource == "namespaces" && !is_borrowed && !namespaces.contains(namespace) {
                namespaces.push(namespace.clone());
            }
        }
        namespaces
    }
}
