//! What a run reads. A need is declared once, and that declaration also claims its answer.

use std::any::{Any, TypeId};
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::need_id::NeedId;
use super::query::Query;
use super::right::{Grant, Right};
use super::text::{AnyFold, Fold, TextKind, TextNeed};
use super::whole::Whole;
use crate::trim::{self, Unread};

/// Evidence that can be declared before anything is read.
pub trait Need: Sync {
    fn add_to(&self, needs: &mut Needs);
}

/// Objects, each decoded into a slim `T`. Their answer is sorted by namespace and name.
pub struct Objects<T> {
    query: QueryOf,
    start: fn(Query) -> ObjectNeed,
    shape: PhantomData<fn() -> T>,
}

enum QueryOf {
    Function(fn() -> Query),
    Value(Query),
}

impl<T: DeserializeOwned + Send + 'static> Objects<T> {
    /// For a `static`.
    pub const fn new(query: fn() -> Query) -> Self {
        Self { query: QueryOf::Function(query), start: ObjectNeed::new::<T>, shape: PhantomData }
    }

    /// For a query that depends on the flags.
    pub fn of(query: Query) -> Self {
        Self { query: QueryOf::Value(query), start: ObjectNeed::new::<T>, shape: PhantomData }
    }
}

impl<T: DeserializeOwned + Send + 'static> Objects<Whole<T>> {
    /// With each object's JSON, for a write that sends it back to a subresource.
    pub const fn whole(query: fn() -> Query) -> Self {
        Self { query: QueryOf::Function(query), start: ObjectNeed::whole::<T>, shape: PhantomData }
    }
}

impl<T> Objects<T> {
    pub fn query(&self) -> Query {
        match &self.query {
            QueryOf::Function(query) => query(),
            QueryOf::Value(query) => query.clone(),
        }
    }

    pub fn id(&self) -> NeedId {
        (self.start)(self.query()).id
    }
}

impl<T> Need for Objects<T> {
    fn add_to(&self, needs: &mut Needs) {
        let new = (self.start)(self.query());
        match needs.objects.iter().find(|known| known.id == new.id) {
            Some(known) => assert!(
                known.query.is_filtered() == new.query.is_filtered(),
                "{} is needed twice in one shape, with different filters",
                new.query
            ),
            None => needs.objects.push(new),
        }
    }
}

/// Logs or tool outputs, each folded into its own `F`.
pub struct Texts<F> {
    kind: &'static TextKind,
    shape: PhantomData<fn() -> F>,
}

impl<F: Fold> Texts<F> {
    pub const fn new(kind: &'static TextKind) -> Self {
        Self { kind, shape: PhantomData }
    }

    pub fn id(&self) -> NeedId {
        NeedId { what: self.kind.name.to_owned(), shape: TypeId::of::<F>(), is_identity: false }
    }
}

impl<F: Fold> Need for Texts<F> {
    fn add_to(&self, needs: &mut Needs) {
        let id = self.id();
        if needs.texts.iter().all(|known| known.id != id) {
            let start = || -> Box<dyn AnyFold> { Box::<F>::default() };
            let (byte_limit, tail_bytes) = (F::BYTE_LIMIT, F::TAIL_BYTES);
            needs.texts.push(TextNeed { id, kind: self.kind, start, byte_limit, tail_bytes });
        }
    }
}

/// Nothing is read for it. It only goes into the read role.
impl Need for Right {
    fn add_to(&self, needs: &mut Needs) {
        needs.rights.push(*self);
    }
}

#[derive(Clone)]
pub(crate) struct ObjectNeed {
    pub id: NeedId,
    pub query: Query,
    pub decode: fn(&str) -> serde_json::Result<Box<dyn Any + Send>>,
    /// The fields of an object's JSON that its shape does not hold.
    not_in_shape: fn(&str) -> Unread,
    /// A write sends the objects back, and would erase a field that they lack.
    pub is_sent_back: bool,
    /// Its shape holds the `fieldsV1` of `managedFields`.
    pub reads_field_sets: bool,
}

const FIELD_SET: &str = r#"{"metadata":{"managedFields":[{"fieldsV1":{}}]}}"#;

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
        let (what, shape) = (query.to_string(), TypeId::of::<T>());
        Self {
            id: NeedId { what, shape, is_identity: query.is_identity },
            query,
            decode: |json| Ok(Box::new(serde_json::from_str::<T>(json)?)),
            not_in_shape: |json| Unread::find::<T>(json).0,
            is_sent_back: false,
            reads_field_sets: Unread::find::<T>(FIELD_SET).0.is_empty(),
        }
    }

    fn whole<T: DeserializeOwned + Send + 'static>(query: Query) -> Self {
        let unread = |json: &str| Unread::find::<T>(json).0.and(Unread::find::<SentBack>(json).0);
        Self {
            not_in_shape: unread,
            is_sent_back: true,
            reads_field_sets: true,
            ..Self::new::<Whole<T>>(query.with_owners())
        }
    }

    /// The fields of an object's JSON that the plugin does not read.
    pub fn unread(&self, json: &str) -> Unread {
        let mut unread = (self.not_in_shape)(json);
        self.query.add_unused(json, &mut unread);
        unread
    }

    /// Whether the plugin reads the field at a path from [`Unread::add_paths`].
    pub fn reads(&self, path: &str) -> bool {
        self.unread(&trim::only_field(path)).is_empty()
    }
}

/// Everything that one run reads, declared before anything is read.
#[derive(Default)]
pub struct Needs {
    pub(crate) plugin: &'static str,
    /// Why a cluster is not to be asked.
    pub no_cluster: Option<String>,
    /// The report names its own cluster, such as a hosted one, and not the one that is read.
    pub is_about_another_cluster: bool,
    pub(crate) objects: Vec<ObjectNeed>,
    pub(crate) texts: Vec<TextNeed>,
    rights: Vec<Right>,
}

impl Needs {
    /// `plugin` names its part of a `--save` archive.
    pub fn of_plugin(plugin: &'static str) -> Self {
        Self { plugin, ..Self::default() }
    }

    pub fn plugin(&self) -> &'static str {
        self.plugin
    }

    /// A need that is added again is read once. A file goes to the first kind of text that takes it.
    pub fn add(&mut self, need: &dyn Need) {
        need.add_to(self);
    }

    pub fn add_all(&mut self, needs: &[&dyn Need]) {
        for need in needs {
            need.add_to(self);
        }
    }

    /// Takes a need out again, for a flag or a command that reads less.
    pub fn leave_out(&mut self, need: &dyn Need) {
        let unwanted = Self::ids_of(need);
        self.objects.retain(|known| !unwanted.contains(&known.id));
        self.texts.retain(|known| !unwanted.contains(&known.id));
    }

    /// Leaves these objects to a second stage: see [`crate::Gathered::select`]. Files give them all.
    pub fn defer(&mut self, need: &dyn Need) {
        let deferred = Self::ids_of(need);
        for known in self.objects.iter_mut().filter(|known| deferred.contains(&known.id)) {
            known.query.is_deferred = true;
        }
    }

    pub(crate) fn ids_of(need: &dyn Need) -> Vec<NeedId> {
        let mut alone = Self::default();
        need.add_to(&mut alone);
        let objects = alone.objects.into_iter().map(|need| need.id);
        objects.chain(alone.texts.into_iter().map(|need| need.id)).collect()
    }

    /// What a user must be allowed, to read all of this from a cluster.
    pub fn grants(&self) -> Vec<Grant> {
        let queries = self.objects.iter().map(|need| &need.query);
        let asked = queries.filter(|query| !query.is_only_in_files);
        asked.map(Grant::from).chain(self.rights.iter().map(Grant::from)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kind;

    #[test]
    fn a_field_that_the_query_does_not_use_is_not_saved_and_not_missed() {
        let object = json!({"metadata": {"name": "a", "ownerReferences": []},
            "spec": {"x": 1}, "status": {"conditions": [{"y": 2}], "images": []}});
        let used = || Query::list(&kind::NODE).fields(&["/metadata", "/status/conditions"]);
        let need = ObjectNeed::new::<Value>(used());
        let kept = need.unread(&object.to_string()).remove_from(&object.to_string()).unwrap();
        assert_eq!(kept, r#"{"metadata":{"name":"a"},"status":{"conditions":[{"y":2}]}}"#);

        let paths =
            ["/spec", "/status/images", "/metadata/ownerReferences", "/status/conditions/*/y"];
        assert_eq!(paths.map(|path| need.reads(path)), [false, false, false, true]);
        assert!(ObjectNeed::new::<Value>(used().with_owners()).reads("/metadata/ownerReferences"));
    }
}
