//! Objects and texts on their way from a source to the plugin, with their types erased.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Deserialize;
use triage_text::{or_default, redact};

use super::text::Folded;
use super::{Answer, Clock, Gone, Missing, Needs, ObjectNeed, SourceKind};
use crate::Unusable;

/// The fields that decide whether an object is wanted.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Header<'a> {
    #[serde(borrow)]
    pub api_version: Cow<'a, str>,
    #[serde(borrow)]
    pub kind: Cow<'a, str>,
    #[serde(borrow)]
    pub metadata: HeaderMeta<'a>,
    #[serde(deserialize_with = "or_default")]
    pub reason: Cow<'a, str>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct HeaderMeta<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    pub namespace: Option<Cow<'a, str>>,
    pub resource_version: Option<Cow<'a, str>>,
}

impl Header<'_> {
    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }
}

/// One wanted object.
pub(crate) struct Entry {
    pub namespace: Option<String>,
    pub name: String,
    pub resource_version: Option<u64>,
    pub value: Box<dyn Any + Send>,
    /// Its JSON, when it is to be saved.
    pub json: Option<String>,
    /// The fields that its JSON lacks, if it is to be saved and is from an archive.
    pub left_out: BTreeSet<String>,
    /// When a newer dump had a whole list that this object belongs in.
    pub gone_by: Option<Timestamp>,
}

impl ObjectNeed {
    /// Decodes an object that the query wants. The error never quotes the object.
    pub fn entry(&self, header: &Header, json: &str, keep_json: bool) -> Result<Entry, String> {
        let describe = |error| {
            let (kind, name) = (self.query.kind.name, &header.metadata.name);
            format!("{kind} {name} is malformed: {}", redact::decode_error(&error))
        };
        let json = match self.query.cut {
            Some(cut) => Cow::Owned(cut(json).map_err(describe)?),
            None => Cow::Borrowed(json),
        };
        let HeaderMeta { name, namespace, resource_version } = &header.metadata;
        Ok(Entry {
            namespace: namespace.as_deref().map(str::to_owned),
            name: name.to_string(),
            resource_version: resource_version.as_ref().and_then(|version| version.parse().ok()),
            value: (self.decode)(&json).map_err(describe)?,
            json: keep_json.then(|| json.into_owned()),
            left_out: BTreeSet::new(),
            gone_by: None,
        })
    }

    /// Decodes an object from a server, which may be one that the query does not want.
    pub fn served_entry(&self, json: &str, keep_json: bool) -> Result<Option<Entry>, String> {
        let header: Header =
            serde_json::from_str(json).map_err(|error| redact::decode_error(&error))?;
        if header.metadata.name.is_empty() {
            return Err(format!("the server sent something other than a {}", self.query.kind.name));
        }
        let is_wanted = self.query.wants(&header.metadata.name, &header.reason);
        is_wanted.then(|| self.entry(&header, json, keep_json)).transpose()
    }
}

impl Entry {
    pub fn into_value<T: 'static>(self) -> T {
        *self.value.downcast().expect("an entry holds the type that its need decodes")
    }

    pub fn key(&self) -> (&Option<String>, &String) {
        (&self.namespace, &self.name)
    }

    /// Sorts by namespace and name. Of one object's versions the newest stays, or else all.
    pub fn merge(entries: &mut Vec<Self>, every_snapshot: bool) {
        entries.sort_by(|a, b| (a.key(), a.resource_version).cmp(&(b.key(), b.resource_version)));
        entries.reverse();
        entries.dedup_by(|older, newer| {
            let same_object = !newer.name.is_empty() && older.key() == newer.key();
            let same_version = older.resource_version.is_some()
                && older.resource_version == newer.resource_version;
            if same_object && same_version {
                newer.gone_by = newer.gone_by.zip(older.gone_by).map(|(a, b)| a.max(b));
            }
            same_object && (same_version || !every_snapshot)
        });
        entries.reverse();
    }

    /// The objects whose every version is followed by a newer list. The entries are merged.
    pub fn gone(entries: &[Self]) -> Vec<Gone> {
        entries.chunk_by(|a, b| a.key() == b.key()).filter_map(Self::gone_in_all).collect()
    }

    fn gone_in_all(versions: &[Self]) -> Option<Gone> {
        let mut by = Timestamp::MIN;
        for version in versions {
            by = by.max(version.gone_by?);
        }
        Some(Gone { namespace: versions[0].namespace.clone(), name: versions[0].name.clone(), by })
    }
}

/// The texts of one need, and the sources that could not be read.
#[derive(Default)]
pub(crate) struct FoldedTexts {
    pub folded: Vec<Folded>,
    pub failures: Vec<Missing>,
}

/// Everything that a source gave, in the order of the needs.
#[derive(Default)]
pub(crate) struct Collected {
    pub source: String,
    pub objects: Vec<Answer<Entry>>,
    pub texts: Vec<FoldedTexts>,
    /// The source's own word on when it was read.
    pub time: Option<(Timestamp, Clock)>,
    pub collected_from: Option<Timestamp>,
    pub source_kind: SourceKind,
    pub cluster_id: Option<String>,
    /// The kubeconfig context that a `--save` archive was read through.
    pub context: Option<String>,
    pub unusable: Vec<Unusable>,
    pub notes: Vec<String>,
    pub failures: Vec<String>,
}

impl Collected {
    /// Every need is missing for one reason.
    pub fn nothing(needs: &Needs, missing: &Missing) -> Self {
        Self {
            source: "no cluster".to_owned(),
            objects: needs.objects.iter().map(|_| Answer::Missing(missing.clone())).collect(),
            texts: needs.texts.iter().map(|_| FoldedTexts::default()).collect(),
            ..Self::default()
        }
    }
}
