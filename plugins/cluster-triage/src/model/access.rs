//! The rights of a reader: all that the plugins read, without Secrets and exec.

use std::collections::BTreeSet;

use triage_client::Grant;

use crate::catalogue::Part;

pub enum Subject {
    User(String),
    Group(String),
    ServiceAccount { namespace: String, name: String },
}

/// The namespaces that a cluster has.
pub enum Namespaces {
    These(BTreeSet<String>),
    /// The usual ones.
    OfOpenShift,
    OfKubernetes,
}

impl Namespaces {
    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::These(names) => names.contains(name),
            Self::OfOpenShift => true,
            Self::OfKubernetes => !name.starts_with("openshift-"),
        }
    }
}

/// Each right once. One for a namespace that does not exist is left out.
pub fn grants(namespaces: &Namespaces) -> Vec<Grant> {
    let all = Part::ALL.into_iter().flat_map(|part| part.spec().grants());
    let mut kept: Vec<Grant> = Vec::new();
    for grant in all.filter(|grant| !grant.is_admin()).map(widened) {
        let can_be_bound = grant.namespace.as_ref().is_none_or(|name| namespaces.has(name));
        if can_be_bound && !kept.iter().any(|wider| wider.covers(&grant)) {
            kept.retain(|narrower| !grant.covers(narrower));
            kept.push(grant);
        }
    }
    kept
}

/// `--watch` lists and watches what is read. A right to named objects needs no binding in their
/// namespace.
fn widened(mut grant: Grant) -> Grant {
    for verb in ["list", "watch"] {
        let is_named_or_listed = !grant.names.is_empty() || grant.verbs.contains(&"list");
        if is_named_or_listed && !grant.resource.contains('/') && !grant.verbs.contains(&verb) {
            grant.verbs.push(verb);
        }
    }
    if !grant.names.is_empty() {
        grant.namespace = None;
    }
    grant
}
