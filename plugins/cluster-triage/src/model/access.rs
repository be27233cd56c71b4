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
    let of_a_reader = all.filter(|grant| !grant.is_admin()).map(widened);
    let can_be_bound =
        |grant: &Grant| grant.namespace.as_ref().is_none_or(|name| namespaces.has(name));
    let without_reason = |grant| Grant { why: None, ..grant };
    Grant::without_covered(of_a_reader.filter(can_be_bound).map(without_reason))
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
