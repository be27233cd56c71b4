//! A reader's rights as manifests for `kubectl apply`.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::rbac::v1 as rbac;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Serialize;
use triage_client::Grant;

use crate::model::access::{self, Namespaces, Subject};

const ROLE: &str = "cluster-triage-reader";
/// OpenShift's own role, for the alerts.
const MONITORING_ROLE: &str = "cluster-monitoring-view";
const GROUP: &str = "rbac.authorization.k8s.io";
const HEADER: &str = "\
# What `kubectl cluster-triage` and its plugins read. Nothing here allows a write, a Secret or exec.
# It allows every pod's spec and log, which can hold secrets.
";

#[derive(Serialize)]
#[serde(untagged)]
enum Manifest {
    ClusterRole(rbac::ClusterRole),
    ClusterRoleBinding(rbac::ClusterRoleBinding),
    Role(rbac::Role),
    RoleBinding(rbac::RoleBinding),
}

pub fn yaml(subject: &Subject, namespaces: &Namespaces) -> anyhow::Result<String> {
    let mut by_namespace: BTreeMap<Option<String>, Vec<Grant>> = BTreeMap::new();
    for grant in access::grants(namespaces) {
        by_namespace.entry(grant.namespace.clone()).or_default().push(grant);
    }
    let mut manifests = Vec::new();
    for (namespace, grants) in by_namespace {
        manifests.push(role(namespace.clone(), grants));
        manifests.push(binding(ROLE, ROLE, namespace, subject));
    }
    if namespaces.has("openshift-monitoring") {
        manifests.push(binding("cluster-triage-monitoring", MONITORING_ROLE, None, subject));
    }
    let documents: Vec<String> =
        manifests.iter().map(serde_saphyr::to_string).collect::<Result<_, _>>()?;
    Ok(format!("{HEADER}{}", documents.join("---\n")))
}

fn metadata(name: String, namespace: Option<String>) -> ObjectMeta {
    ObjectMeta { name: Some(name), namespace, ..ObjectMeta::default() }
}

fn role(namespace: Option<String>, grants: Vec<Grant>) -> Manifest {
    let (is_namespaced, rules) = (namespace.is_some(), Some(rules(grants)));
    let metadata = metadata(ROLE.to_owned(), namespace);
    if is_namespaced {
        return Manifest::Role(rbac::Role { metadata, rules });
    }
    Manifest::ClusterRole(rbac::ClusterRole { metadata, rules, aggregation_rule: None })
}

/// Rights that differ only in their resource are one rule, and so are those to named objects of
/// one resource.
fn rules(grants: Vec<Grant>) -> Vec<rbac::PolicyRule> {
    let mut alike: BTreeMap<_, (BTreeSet<String>, Vec<String>)> = BTreeMap::new();
    for Grant { group, resource, verbs, names, .. } in grants {
        let with_names = (!names.is_empty()).then(|| resource.clone());
        let (resources, all_names) = alike.entry((group, with_names, verbs)).or_default();
        resources.insert(resource);
        all_names.extend(names);
    }
    let rules = alike.into_iter().map(|((group, _, verbs), (resources, names))| rbac::PolicyRule {
        api_groups: Some(vec![group.to_owned()]),
        resources: Some(Vec::from_iter(resources)),
        resource_names: (!names.is_empty()).then_some(names),
        verbs: verbs.into_iter().map(str::to_owned).collect(),
        non_resource_urls: None,
    });
    rules.collect()
}

/// Each subject has bindings of its own, so that a second reader does not replace the first.
fn binding(prefix: &str, role: &str, namespace: Option<String>, subject: &Subject) -> Manifest {
    let subject = rbac_subject(subject);
    let words =
        [Some(&subject.kind.to_lowercase()), subject.namespace.as_ref(), Some(&subject.name)]
            .map(|word| word.map(|own| format!(":{own}")));
    // An object's name may have neither of these.
    let name =
        String::from_iter(words.into_iter().flatten()).replace('%', "=25").replace('/', "=2F");
    let kind = if namespace.is_some() { "Role" } else { "ClusterRole" };
    let role_ref = rbac::RoleRef { api_group: GROUP.into(), kind: kind.into(), name: role.into() };
    let (metadata, subjects) =
        (metadata(format!("{prefix}{name}"), namespace), Some(vec![subject]));
    if metadata.namespace.is_some() {
        return Manifest::RoleBinding(rbac::RoleBinding { metadata, role_ref, subjects });
    }
    Manifest::ClusterRoleBinding(rbac::ClusterRoleBinding { metadata, role_ref, subjects })
}

fn rbac_subject(subject: &Subject) -> rbac::Subject {
    let (kind, name, namespace) = match subject {
        Subject::User(name) => ("User", name, None),
        Subject::Group(name) => ("Group", name, None),
        Subject::ServiceAccount { namespace, name } => {
            ("ServiceAccount", name, Some(namespace.clone()))
        }
    };
    let api_group = namespace.is_none().then(|| GROUP.to_owned());
    rbac::Subject { api_group, kind: kind.to_owned(), name: name.clone(), namespace }
}
