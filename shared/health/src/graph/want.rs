//! What a walk asked for.

use std::collections::BTreeSet;

use super::kinds::Workload;
use super::reference::{Kind, Ref};
use super::selector::Selector;

/// A list that a cluster serves. One that can make a later one needless comes first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Namespaces,
    Operators,
    Version,
    AddOns,
    HostedClusters,
    Routes,
    Webhooks,
    ApiServices,
    Services,
    EndpointSlices,
    Workloads(Kind),
    Pods,
    Nodes,
    Claims,
    Events,
}

/// A part of a list.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Want {
    pub list: List,
    /// `None` is every namespace.
    pub namespace: Option<String>,
    /// A label selector, or nothing.
    pub labels: String,
    /// A field selector, or nothing.
    pub fields: String,
}

impl Want {
    /// An empty namespace is all of them.
    pub fn of(list: List, namespace: &str) -> Self {
        let namespace = (!namespace.is_empty()).then(|| namespace.to_owned());
        Self { list, namespace, labels: String::new(), fields: String::new() }
    }

    pub fn pods_of(workload: &Workload) -> Self {
        let labels = Selector::from(workload.common_labels()).text();
        Self::of(List::Pods, &workload.metadata.namespace).labelled(labels)
    }

    /// Static pods, and others that no summary counts. Each workload labels its own.
    pub fn pods_without_workload(namespace: &str) -> Self {
        Self::of(List::Pods, namespace)
            .labelled("!pod-template-hash,!controller-revision-hash,!job-name")
    }

    pub fn labelled(self, labels: impl Into<String>) -> Self {
        Self { labels: labels.into(), ..self }
    }

    pub fn with_fields(self, fields: impl Into<String>) -> Self {
        Self { fields: fields.into(), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        self.with_fields(format!("metadata.name={name}"))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogId {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    pub previous: bool,
}

/// All that was asked for, whether the graph had it or not.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    pub lists: BTreeSet<Want>,
    pub last_resorts: BTreeSet<Want>,
    pub logs: BTreeSet<LogId>,
    /// What was used of the kubelets' journals, as lines for `--save`.
    pub excerpts: BTreeSet<String>,
    /// The objects whose events were read.
    pub events_of: BTreeSet<Ref>,
    /// The Services and workloads that a dump shows too little of to call them well.
    pub unjudged: BTreeSet<Ref>,
}

impl Wanted {
    /// Whether these lists hold all that is wanted.
    pub fn has(&self, want: &Want) -> bool {
        self.lists.contains(want) || self.has_wider(want)
    }

    /// Whether they hold it as a part of a whole namespace, or of the whole cluster.
    pub fn has_wider(&self, want: &Want) -> bool {
        let namespace = want.namespace.as_deref().unwrap_or_default();
        let wider = [
            Want::of(want.list.clone(), namespace),
            Want::of(want.list.clone(), ""),
            Want { namespace: None, ..want.clone() },
        ];
        wider.iter().any(|wider| wider != want && self.lists.contains(wider))
    }

    /// Whether any part of this list was wanted in this namespace.
    pub fn has_any_of(&self, list: &List, namespace: &str) -> bool {
        [namespace, ""].into_iter().any(|namespace| {
            let whole = Want::of(list.clone(), namespace);
            let first = self.lists.range(&whole..).next();
            first.is_some_and(|own| (&own.list, &own.namespace) == (list, &whole.namespace))
        })
    }
}
