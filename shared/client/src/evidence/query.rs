//! Which objects are wanted.

use triage_text::redact;

use crate::kind::{self, Kind};
use crate::trim::Unread;

/// The metadata that says what owns an object. Few plugins use it.
const OWNERSHIP: [&str; 3] = [
    "/metadata/ownerReferences",
    "/metadata/deletionGracePeriodSeconds",
    "/metadata/annotations/kubernetes.io~1config.mirror",
];

/// A part of a list, for a second stage. The server picks the objects.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selection {
    /// `None` is every namespace.
    pub namespace: Option<String>,
    /// A label selector, or nothing.
    pub labels: String,
    /// A field selector, or nothing.
    pub fields: String,
}

/// From an object's JSON to that JSON without what must not be kept.
type Cut = fn(&str) -> serde_json::Result<String>;

#[derive(Debug, Clone)]
pub struct Query {
    pub(crate) kind: &'static Kind,
    pub(crate) namespace: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) names: Option<fn(&str) -> bool>,
    pub(crate) reasons: Option<fn(&str) -> bool>,
    pub(crate) is_main: bool,
    pub(crate) every_snapshot: bool,
    pub(crate) is_identity: bool,
    pub(crate) is_only_in_files: bool,
    pub(crate) is_granted_cluster_wide: bool,
    /// A cluster is asked only for the parts that the plugin selects later.
    pub(crate) is_deferred: bool,
    /// The URL's parameters that select objects. Each begins with `&`.
    pub(crate) selectors: String,
    pub(crate) cut: Option<Cut>,
    fields: Option<&'static [&'static str]>,
    has_owners: bool,
}

impl Query {
    /// Every object of a kind, in all namespaces. Needs the verb `list`.
    pub fn list(kind: &'static Kind) -> Self {
        Self {
            kind,
            namespace: None,
            name: None,
            names: None,
            reasons: None,
            is_main: false,
            every_snapshot: false,
            is_identity: false,
            is_only_in_files: false,
            is_granted_cluster_wide: false,
            is_deferred: false,
            selectors: String::new(),
            cut: if *kind == kind::SECRET { Some(redact::secret) } else { None },
            fields: None,
            has_owners: false,
        }
    }

    /// One object; a complete, empty answer means that it does not exist. Needs the verb `get`.
    pub fn get(kind: &'static Kind, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::list(kind) }
    }

    pub fn in_namespace(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.to_owned()), ..self }
    }

    /// Only objects whose name passes. The others are not parsed, kept or saved.
    pub fn names(self, wanted: fn(&str) -> bool) -> Self {
        Self { names: Some(wanted), ..self }
    }

    /// Only events whose `reason` passes. The others are not parsed, kept or saved.
    pub fn reasons(self, wanted: fn(&str) -> bool) -> Self {
        Self { reasons: Some(wanted), ..self }
    }

    /// Cuts each object down as it is read, before it is decoded or saved. A Secret always is.
    pub fn cut_by(self, cut: Cut) -> Self {
        Self { cut: Some(cut), ..self }
    }

    /// Marks main evidence. Damage to it fails the run, and an empty `kind: List` counts as an
    /// empty list of the first main kind.
    pub fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    /// Keeps each version of an object that several inputs hold, oldest first, and not only the newest.
    pub fn every_snapshot(self) -> Self {
        Self { every_snapshot: true, ..self }
    }

    /// A cluster is not asked for it. For a hint that only files need, such as the distribution.
    pub fn only_in_files(self) -> Self {
        Self { is_only_in_files: true, ..self }
    }

    /// The read role grants it in every namespace, which spares the user one binding.
    pub fn granted_cluster_wide(self) -> Self {
        Self { is_granted_cluster_wide: true, ..self }
    }

    /// It only names the cluster. So it does not date the input, and it is no gap if it is missing.
    pub fn for_identity(self) -> Self {
        Self { is_identity: true, ..self }
    }

    /// The plugin uses only these JSON Pointers of a shape that several plugins share. `--save`
    /// stores no others, and an archive stays whole when the shape gets another field.
    pub fn fields(self, pointers: &'static [&'static str]) -> Self {
        Self { fields: Some(pointers), ..self }
    }

    /// The plugin uses the objects' owners. Without this, `--save` does not store them.
    pub fn with_owners(self) -> Self {
        Self { has_owners: true, ..self }
    }

    /// The request for one part of a deferred query.
    pub(crate) fn part(&self, selection: &Selection) -> Self {
        let mut selectors = String::new();
        for (name, value) in [("label", &selection.labels), ("field", &selection.fields)] {
            if !value.is_empty() {
                selectors += &format!("&{name}Selector={}", triage_text::url_component(value));
            }
        }
        let namespace = selection.namespace.clone();
        Self { namespace, selectors, is_deferred: false, ..self.clone() }
    }

    /// Every object at the same URL, with all its fields but a Secret's keys.
    pub(crate) fn unfiltered(&self) -> Self {
        let Self { namespace, name, selectors, .. } = self.clone();
        Self { namespace, name, selectors, ..Self::list(self.kind) }
    }

    /// Adds the fields of an object that its shape holds, and that the plugin does not use.
    pub(crate) fn add_unused(&self, json: &str, unread: &mut Unread) {
        let Ok(object) = serde_json::from_str(json) else { return };
        if let Some(used) = self.fields {
            unread.add_all_but(&object, "", used);
        }
        if !self.has_owners {
            unread.add_present(&object, &OWNERSHIP);
        }
    }

    pub(crate) fn is_filtered(&self) -> bool {
        self.names.is_some() || self.reasons.is_some() || self.is_deferred
    }

    pub(crate) fn covers_namespace(&self, namespace: Option<&str>) -> bool {
        self.namespace.is_none() || self.namespace.as_deref() == namespace
    }

    pub(crate) fn wants(&self, name: &str, reason: &str) -> bool {
        self.name.as_ref().is_none_or(|wanted| wanted == name)
            && self.names.is_none_or(|wanted| wanted(name))
            && self.reasons.is_none_or(|wanted| wanted(reason))
    }

    /// Whether one request to a server answers both.
    pub(crate) fn has_same_url(&self, other: &Self) -> bool {
        (self.kind, &self.namespace, &self.name) == (other.kind, &other.namespace, &other.name)
            && (self.is_deferred, self.is_only_in_files)
                == (other.is_deferred, other.is_only_in_files)
    }

    pub(crate) fn verb(&self) -> &'static str {
        if self.name.is_some() { "get" } else { "list" }
    }
}

impl std::fmt::Display for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.kind.resource())?;
        if let Some(name) = &self.name {
            write!(f, "/{name}")?;
        }
        self.namespace.as_ref().map_or(Ok(()), |namespace| write!(f, " in {namespace}"))
    }
}
