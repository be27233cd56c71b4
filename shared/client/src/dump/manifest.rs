//! The manifest of a `--save` archive, and the names of its files. Every format version must stay
//! readable: `docs/formats.md` describes it.

use std::collections::BTreeSet;
use std::io;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_text::redact;

use crate::archive::stream::read_document;
use crate::evidence::ObjectNeed;
use crate::evidence::collected::Entry;
use crate::{Clock, Gone, Missing, Origin, Provenance, Query, SourceKind, Unusable};

const FORMAT_VERSION: u32 = 2;
/// The archive's first entry. It sorts before the others, for when the archive was unpacked.
pub(super) const MANIFEST: &str = "cluster-triage-manifest.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Manifest {
    format_version: u32,
    pub plugin: String,
    /// The archive has a folder for each of several plugins, and this one is for `plugin` alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exclusive: bool,
    release: String,
    pub as_of: Timestamp,
    pub clock: Clock,
    pub source: String,
    pub collected_from: Option<Timestamp>,
    #[serde(default)]
    pub source_kind: SourceKind,
    pub cluster_id: Option<String>,
    #[serde(default)]
    pub context: Option<String>,
    skipped: Vec<SavedSkip>,
    pub notes: Vec<String>,
    pub failures: Vec<String>,
    pub objects: Vec<SavedObjects>,
    pub texts: Vec<SavedTexts>,
}

/// An [`Unusable`], in the shape that a report's `skipped` has.
#[derive(Serialize, Deserialize)]
struct SavedSkip {
    check: String,
    reason: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    expected: bool,
}

impl From<&Unusable> for SavedSkip {
    fn from(file: &Unusable) -> Self {
        Self { check: "input".to_owned(), reason: file.reason.clone(), expected: file.is_detail }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedObjects {
    pub resource: String,
    pub namespace: Option<String>,
    pub name: Option<String>,
    /// Only the objects that the plugin cares about were kept.
    pub filtered: bool,
    pub outcome: Outcome,
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<Gone>,
    /// The fields that the objects had, and that the plugin did not read.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Outcome {
    Complete,
    Partial(String),
    Missing(Missing),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTexts {
    pub kind: String,
    pub files: Vec<SavedText>,
    pub failures: Vec<Missing>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedText {
    pub origin: Origin,
    pub file: String,
}

pub(super) enum Attempt {
    Got,
    Missed(Missing),
}

impl Manifest {
    pub fn new(
        plugin: &str,
        read: &Provenance,
        objects: Vec<SavedObjects>,
        texts: Vec<SavedTexts>,
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            plugin: plugin.to_owned(),
            exclusive: false,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            as_of: read.as_of,
            clock: read.clock,
            source: read.source.clone(),
            collected_from: read.collected_from,
            source_kind: read.source_kind,
            cluster_id: read.cluster.id.clone(),
            context: read.cluster.context.clone(),
            skipped: read.unusable.iter().map(SavedSkip::from).collect(),
            notes: read.notes.clone(),
            failures: read.failures.clone(),
            objects,
            texts,
        }
    }

    pub fn is_for(&self, plugin: &str) -> bool {
        !self.exclusive || self.plugin == plugin
    }

    pub fn unusable(&self) -> impl Iterator<Item = Unusable> {
        let skipped = self.skipped.iter();
        skipped.map(|skip| Unusable { reason: skip.reason.clone(), is_detail: skip.expected })
    }

    pub fn list(&self, saved: &SavedObjects) -> SavedList {
        SavedList { saved_by: self.plugin.clone(), saved: saved.clone() }
    }

    /// What each read was for, and how it went.
    pub fn reads(&self) -> Vec<(String, Attempt)> {
        let mut reads = Vec::new();
        for saved in &self.objects {
            let names = [Some(&*saved.resource), saved.namespace.as_deref(), saved.name.as_deref()];
            let read = match &saved.outcome {
                Outcome::Complete | Outcome::Partial(_) => Attempt::Got,
                Outcome::Missing(missing) => Attempt::Missed(missing.clone()),
            };
            reads.push((Vec::from_iter(names.into_iter().flatten()).join(" "), read));
        }
        for SavedTexts { kind, files, failures } in &self.texts {
            reads.extend(files.iter().map(|_| (kind.clone(), Attempt::Got)));
            reads.extend(failures.iter().map(|why| (kind.clone(), Attempt::Missed(why.clone()))));
        }
        for why in &self.failures {
            reads.push(("input".to_owned(), Attempt::Missed(Missing::Unreadable(why.clone()))));
        }
        reads
    }

    /// The text that lies at this path, with the name of its kind.
    pub fn text_at(&self, path: &str) -> Option<(&str, &SavedText)> {
        for saved in &self.texts {
            if let Some(text) = saved.files.iter().find(|text| text.file == path) {
                return Some((&saved.kind, text));
            }
        }
        None
    }

    pub fn read(content: impl io::Read) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned {
            format_version: u32,
        }
        let json = &read_document(content).map_err(|error| error.to_string())?;
        let damaged = |error| format!("the manifest is damaged: {}", redact::decode_error(&error));
        match serde_json::from_slice::<Versioned>(json).map_err(damaged)?.format_version {
            1..=FORMAT_VERSION => serde_json::from_slice(json).map_err(damaged),
            other => Err(format!(
                "it has format version {other}, and this release reads up to {FORMAT_VERSION}: upgrade the plugin"
            )),
        }
    }
}

/// What the manifest says of one file of objects.
#[derive(Clone)]
pub(super) struct SavedList {
    pub saved_by: String,
    saved: SavedObjects,
}

impl SavedList {
    pub fn gone_by(&self, entry: &Entry) -> Option<Timestamp> {
        let all = &self.saved.gone;
        let at = all.binary_search_by_key(&entry.key(), |gone| (&gone.namespace, &gone.name));
        Some(all[at.ok()?].by)
    }

    /// Why it may not hold all. What one plugin picked from a list is not the whole list to another.
    pub fn caveat(&self, plugin: &str) -> Option<String> {
        match &self.saved.outcome {
            Outcome::Partial(reason) => Some(reason.clone()),
            Outcome::Complete if self.saved.filtered && self.saved_by != plugin => {
                Some(format!("{} saved only some {}", self.saved_by, self.saved.resource))
            }
            _ => None,
        }
    }

    pub fn left_out(&self) -> &BTreeSet<String> {
        &self.saved.left_out
    }

    /// Why its objects are not whole for this need.
    pub fn lack(&self, need: &ObjectNeed) -> Option<String> {
        let path = self.saved.left_out.iter().find(|path| need.reads(path))?;
        Some(format!("{} saved {} without the field {path}", self.saved_by, self.saved.resource))
    }
}

impl SavedObjects {
    pub fn suffices_for(&self, need: &ObjectNeed) -> bool {
        self.covers(&need.query) && !self.left_out.iter().any(|path| need.reads(path))
    }

    /// Whether what was asked for then includes all that this query asks for.
    pub fn covers(&self, query: &Query) -> bool {
        self.resource == query.kind.resource()
            && (self.namespace.is_none() || self.namespace == query.namespace)
            && (self.name.is_none() || self.name == query.name)
    }
}

/// Whether a path is that of an archive's list or text: `objects/003-nodes.json`. If so, this gives
/// the folder of its manifest.
pub(super) fn folder_of_entry(path: &str) -> Option<&str> {
    let (above, name) = path.rsplit_once('/')?;
    let (number, rest) = name.split_once('-')?;
    let folder = match rest.rsplit_once('.')? {
        (_, "json") => above.strip_suffix("objects")?,
        (_, "txt") => above.strip_suffix("texts")?,
        _ => return None,
    };
    let is_numbered = number.len() >= 3 && number.bytes().all(|byte| byte.is_ascii_digit());
    (is_numbered && is_folder(folder)).then_some(folder)
}

/// The folder, if the path is that of a manifest. macOS adds a `._NAME` beside each file.
pub(super) fn folder_of_manifest(path: &str) -> Option<&str> {
    path.strip_suffix(MANIFEST).filter(|folder| is_folder(folder))
}

fn is_folder(start: &str) -> bool {
    start.is_empty() || start.ends_with('/')
}
