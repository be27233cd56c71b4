use std::any::Any;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::text::{AnyFold, Fold, TextKind};
use crate::kind::Kind;
use crate::object::Whole;
use crate::trim::{self, Unread};

/// Which objects are wanted.
#[derive(Debug, Clone)]
pub struct Query {
    pub(crate) kind: &'static Kind,
    pub(crate) namespace: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) names: Option<fn(&str) -> bool>,
    pub(crate) reasons: Option<fn(&str) -> bool>,
    pub(crate) is_main: bool,
    pub(crate) every_snapshot: bool,
    /// It only names the cluster, so it does not date the input.
    pub(crate) is_identity: bool,
    pub(crate) is_only_in_files: bool,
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

    /// Marks main evidence. Damage to it fails the run, and an empty `kind: List` counts as an
    /// empty list of the first main kind. If it is missing, the plugin says so with
    /// [`crate::Report::unanswered`].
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

#[derive(Clone)]
pub(crate) struct ObjectNeed {
    pub query: Query,
    pub decode: fn(&str) -> serde_json::Result<Box<dyn Any + Send>>,
    /// The fields of an object's JSON that the plugin does not read.
    pub unread: fn(&str) -> Unread,
    /// A write sends the objects back, and would erase a field that they lack.
    pub is_sent_back: bool,
}

/// What a subresource stores of an object that it is sent, beside its own fields.
#[derive(Deserialize)]
#[expect(dead_code, reason = "it only names the fields")]
struct SentBack {
    metadata: SentMeta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "it only names the fields")]
struct SentMeta {
    annotations: Option<Value>,
    finalizers: Option<Value>,
    owner_references: Option<Value>,
}

impl ObjectNeed {
    pub fn new<T: DeserializeOwned + Send + 'static>(query: Query) -> Self {
        Self {
            query,
            decode: |json| Ok(Box::new(serde_json::from_str::<T>(json)?)),
            unread: |json| Unread::find::<T>(json).0,
            is_sent_back: false,
        }
    }

    /// Whether the plugin reads the field at a path from [`Unread::add_paths`].
    pub fn reads(&self, path: &str) -> bool {
        (self.unread)(&trim::only_field(path)).is_empty()
    }
}

pub(crate) struct TextNeed {
    pub kind: &'static TextKind,
    pub start: fn() -> Box<dyn AnyFold>,
    pub byte_limit: u64,
}

/// Everything that one run reads, declared before anything is read.
#[derive(Default)]
pub struct Needs {
    pub(crate) plugin: &'static str,
    /// Why a cluster is not to be asked.
    pub(crate) no_cluster: Option<String>,
    /// The report is not about the cluster that is read, so that one need not be named.
    pub(crate) is_about_another_cluster: bool,
    pub(crate) objects: Vec<ObjectNeed>,
    pub(crate) texts: Vec<TextNeed>,
}

/// Claims the answer to one [`Needs::objects`] from [`crate::Gathered`].
pub struct ObjectsKey<T>(pub(crate) usize, PhantomData<fn() -> T>);

/// Claims the answer to one [`Needs::texts`] from [`crate::Gathered`].
pub struct TextKey<F>(pub(crate) usize, PhantomData<fn() -> F>);

impl Needs {
    /// For a report that names its own cluster, such as a hosted one.
    pub fn about_another_cluster(&mut self) {
        self.is_about_another_cluster = true;
    }

    /// Asks for objects, each decoded into a slim `T`, sorted by namespace and name.
    pub fn objects<T: DeserializeOwned + Send + 'static>(&mut self, query: Query) -> ObjectsKey<T> {
        self.objects.push(ObjectNeed::new::<T>(query));
        ObjectsKey(self.objects.len() - 1, PhantomData)
    }

    /// The same with each object's JSON, for a write that sends it back to a subresource.
    pub fn whole_objects<T: DeserializeOwned + Send + 'static>(
        &mut self,
        query: Query,
    ) -> ObjectsKey<Whole<T>> {
        let unread = |json: &str| Unread::find::<T>(json).0.and(Unread::find::<SentBack>(json).0);
        self.objects.push(ObjectNeed {
            unread,
            is_sent_back: true,
            ..ObjectNeed::new::<Whole<T>>(query)
        });
        ObjectsKey(self.objects.len() - 1, PhantomData)
    }

    /// Asks for logs or tool outputs, each folded into its own `F`.
    pub fn texts<F: Fold>(&mut self, kind: &'static TextKind) -> TextKey<F> {
        self.texts.push(TextNeed {
            kind,
            start: || Box::<F>::default(),
            byte_limit: F::BYTE_LIMIT,
        });
        TextKey(self.texts.len() - 1, PhantomData)
    }
}
