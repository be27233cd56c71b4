//! What a user must be allowed on a cluster.

use super::query::Query;
use crate::kind::Kind;

/// A request that depends on an earlier answer, such as for a pod's log. A query needs none.
#[derive(Debug, Clone, Copy)]
pub struct Right {
    verbs: &'static [&'static str],
    kind: &'static Kind,
    subresource: Option<&'static str>,
    namespace: Option<&'static str>,
    names: &'static [&'static str],
    why: Option<&'static str>,
}

impl Right {
    /// In every namespace, and for every name.
    pub const fn new(verbs: &'static [&'static str], kind: &'static Kind) -> Self {
        Self { verbs, kind, subresource: None, namespace: None, names: &[], why: None }
    }

    pub const fn subresource(self, subresource: &'static str) -> Self {
        Self { subresource: Some(subresource), ..self }
    }

    pub const fn in_namespace(self, namespace: &'static str) -> Self {
        Self { namespace: Some(namespace), ..self }
    }

    pub const fn named(self, names: &'static [&'static str]) -> Self {
        Self { names, ..self }
    }

    /// A comment for the role.
    pub const fn because(self, why: &'static str) -> Self {
        Self { why: Some(why), ..self }
    }
}

/// One rule of a role.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grant {
    /// `None` is every namespace.
    pub namespace: Option<String>,
    pub group: &'static str,
    /// With its subresource: `pods/log`.
    pub resource: String,
    pub verbs: Vec<&'static str>,
    /// Empty is every name.
    pub names: Vec<String>,
    pub why: Option<&'static str>,
}

impl Grant {
    /// Secrets and exec amount to cluster-admin.
    pub fn is_admin(&self) -> bool {
        matches!(self.resource.as_str(), "secrets" | "pods/exec")
    }

    /// Leaves out each that another covers. One that states its reason stays after a wider one.
    pub fn without_covered(grants: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut kept: Vec<Self> = Vec::new();
        for grant in grants {
            if grant.why.is_none() && kept.iter().any(|wider| wider.covers(&grant)) {
                continue;
            }
            kept.retain(|narrower| !grant.covers(narrower));
            kept.push(grant);
        }
        kept
    }

    /// Whether it allows all that the other does.
    fn covers(&self, other: &Self) -> bool {
        let has_names =
            !other.names.is_empty() && other.names.iter().all(|name| self.names.contains(name));
        (self.group, &self.resource) == (other.group, &other.resource)
            && (self.namespace.is_none() || self.namespace == other.namespace)
            && other.verbs.iter().all(|verb| self.verbs.contains(verb))
            && (self.names.is_empty() || has_names)
    }
}

impl From<&Right> for Grant {
    fn from(right: &Right) -> Self {
        let resource = match right.subresource {
            Some(subresource) => format!("{}/{subresource}", right.kind.plural),
            None => right.kind.plural.to_owned(),
        };
        Self {
            namespace: right.namespace.map(str::to_owned),
            group: right.kind.group,
            resource,
            verbs: right.verbs.to_vec(),
            names: right.names.iter().map(ToString::to_string).collect(),
            why: right.why,
        }
    }
}

impl From<&Query> for Grant {
    fn from(query: &Query) -> Self {
        Self {
            namespace: if query.is_granted_cluster_wide { None } else { query.namespace.clone() },
            group: query.kind.group,
            resource: query.kind.plural.to_owned(),
            verbs: vec![query.verb()],
            names: Vec::from_iter(query.name.clone()),
            why: None,
        }
    }
}
