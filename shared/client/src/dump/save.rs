//! The `--save` archive. Every format version must stay readable: `docs/formats.md` describes it.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_text::redact;
use triage_text::redact::Aliases;

use crate::archive::file::read_all;
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Entry, FoldedTexts, Header};
use crate::kind::Kind;
use crate::limits::{self, Limit};
use crate::trim::Unread;
use crate::{
    Answer, Clock, Error, Gone, Missing, Origin, Query, SourceKind, TextKind, create_private,
};
use crate::{Provenance, Unusable};

const FORMAT_VERSION: u32 = 2;
/// The archive's first entry. It sorts before the others, for when the archive was unpacked.
pub(super) const MANIFEST: &str = "cluster-triage-manifest.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Manifest {
    format_version: u32,
    plugin: String,
    /// The archive has a folder for each of several plugins, and this one is for `plugin` alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    exclusive: bool,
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

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedObjects {
    resource: String,
    namespace: Option<String>,
    name: Option<String>,
    /// Only the objects that the plugin cares about were kept.
    filtered: bool,
    pub outcome: Outcome,
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gone: Vec<Gone>,
    /// The fields that the objects had, and that the plugin did not read.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    left_out: BTreeSet<String>,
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

pub(super) enum Read {
    Got,
    Missed(Missing),
}

impl Manifest {
    pub fn is_for(&self, plugin: &str) -> bool {
        !self.exclusive || self.plugin == plugin
    }

    pub fn unusable(&self) -> impl Iterator<Item = Unusable> {
        let skipped = self.skipped.iter();
        skipped.map(|skip| Unusable { reason: skip.reason.clone(), is_detail: skip.expected })
    }

    pub fn list(&self, saved: &SavedObjects) -> SavedList {
        SavedList {
            resource: saved.resource.clone(),
            outcome: saved.outcome.clone(),
            gone: saved.gone.clone(),
            saved_by: self.plugin.clone(),
            is_filtered: saved.filtered,
            left_out: saved.left_out.clone(),
        }
    }

    /// What each read was for, and how it went.
    pub fn reads(&self) -> impl Iterator<Item = (String, Read)> {
        let objects = self.objects.iter().map(|saved| {
            let names = [Some(&saved.resource), saved.namespace.as_ref(), saved.name.as_ref()];
            let what = Vec::from_iter(names.into_iter().flatten().map(String::as_str)).join(" ");
            match &saved.outcome {
                Outcome::Complete | Outcome::Partial(_) => (what, Read::Got),
                Outcome::Missing(missing) => (what, Read::Missed(missing.clone())),
            }
        });
        let texts = self.texts.iter().flat_map(|saved| {
            let missed = saved.failures.iter().cloned().map(Read::Missed);
            let reads = saved.files.iter().map(|_| Read::Got).chain(missed);
            reads.map(|read| (saved.kind.clone(), read))
        });
        let damage = self.failures.iter().map(|why| Read::Missed(Missing::Unreadable(why.clone())));
        objects.chain(texts).chain(damage.map(|read| ("input".to_owned(), read)))
    }

    pub fn read(content: impl io::Read) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned {
            format_version: u32,
        }
        let json = &read_all(content, None, limits::DOCUMENT_BYTES, Limit::Document)
            .map_err(|error| error.to_string())?;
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
    resource: String,
    outcome: Outcome,
    pub saved_by: String,
    is_filtered: bool,
    left_out: BTreeSet<String>,
    gone: Vec<Gone>,
}

impl SavedList {
    pub fn gone_by(&self, entry: &Entry) -> Option<Timestamp> {
        let key = (&entry.namespace, &entry.name);
        let at = self.gone.binary_search_by_key(&key, |gone| (&gone.namespace, &gone.name)).ok()?;
        Some(self.gone[at].by)
    }

    /// Why it may not hold all. What one plugin picked from a list is not the whole list to another.
    pub fn caveat(&self, plugin: &str) -> Option<String> {
        match &self.outcome {
            Outcome::Partial(reason) => Some(reason.clone()),
            Outcome::Complete if self.is_filtered && self.saved_by != plugin => {
                Some(format!("{} saved only some {}", self.saved_by, self.resource))
            }
            _ => None,
        }
    }

    /// Why its objects are not whole for this need.
    pub fn lack(&self, need: &ObjectNeed) -> Option<String> {
        let path = self.left_out.iter().find(|path| need.reads(path))?;
        Some(format!("{} saved {} without the field {path}", self.saved_by, self.resource))
    }
}

impl SavedObjects {
    /// Whether what was asked for then includes all that this query asks for.
    pub fn covers(&self, query: &Query) -> bool {
        self.resource == query.kind.resource()
            && (self.namespace.is_none() || self.namespace == query.namespace)
            && (self.name.is_none() || self.name == query.name)
    }
}

/// One plugin's evidence, while it is being gathered.
#[derive(Default)]
pub(crate) struct Draft {
    plugin: &'static str,
    objects: Vec<SavedObjects>,
    texts: Vec<SavedTexts>,
    files: Vec<(String, String)>,
    aliases: Aliases,
}

impl Draft {
    pub fn new(plugin: &'static str) -> Self {
        Self { plugin, ..Self::default() }
    }

    fn add_file(&mut self, folder: &str, name: &str, content: &str) -> String {
        let path = format!("{folder}/{:03}-{name}", self.files.len());
        self.files.push((path.clone(), redact::aliased(content, &self.aliases)));
        path
    }

    pub fn add_objects(&mut self, need: &ObjectNeed, answer: &mut Answer<Entry>) {
        let query = &need.query;
        let suffices = |saved: &SavedObjects| {
            saved.covers(query) && !saved.left_out.iter().any(|path| need.reads(path))
        };
        if query.is_identity && self.objects.iter().any(suffices) {
            return;
        }
        let mut left_out = BTreeSet::new();
        let gone = Entry::gone(answer.known());
        let (outcome, entries) = match answer {
            Answer::Complete(entries) => (Outcome::Complete, Some(entries)),
            Answer::Partial(entries, reason) => (Outcome::Partial(reason.clone()), Some(entries)),
            Answer::Missing(missing) => (Outcome::Missing(missing.clone()), None),
        };
        let file = entries.map(|entries| {
            let whole = entries.iter_mut().filter_map(|entry| entry.json.take());
            let items: Vec<String> = whole.map(|json| trimmed(json, need, &mut left_out)).collect();
            self.add_file(
                "objects",
                &format!("{}.json", query.kind.plural),
                &list(query.kind, &items),
            )
        });
        let (namespace, name) = (query.namespace.clone(), query.name.clone());
        self.objects.push(SavedObjects {
            resource: query.kind.resource(),
            namespace,
            name,
            filtered: query.is_filtered(),
            outcome,
            file,
            gone,
            left_out,
        });
    }

    pub fn add_texts(&mut self, kind: &TextKind, texts: &mut FoldedTexts) {
        let files = (texts.folded.iter_mut())
            .map(|folded| SavedText {
                origin: folded.origin.clone(),
                file: self.add_file(
                    "texts",
                    &format!("{}.txt", kind.name),
                    &(kind.to_save)(&folded.kept.take().unwrap_or_default()),
                ),
            })
            .collect();
        self.texts.push(SavedTexts {
            kind: kind.name.to_owned(),
            files,
            failures: texts.failures.clone(),
        });
    }

    pub fn finish(mut self, read: &Provenance) -> Archive {
        for (_, json) in self.files.iter_mut().filter(|(name, _)| name.ends_with(".json")) {
            redact::mask_repeats(json, &self.aliases);
        }
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            plugin: self.plugin.to_owned(),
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
            objects: self.objects,
            texts: self.texts,
        };
        Archive { manifest, files: self.files }
    }
}

/// An object with only the fields that the plugin reads. The others are added to `left_out`.
fn trimmed(json: String, need: &ObjectNeed, left_out: &mut BTreeSet<String>) -> String {
    // A reader selects objects by their header.
    let unread = need.unread(&json).and(Unread::find::<Header>(&json).0);
    unread.add_paths("", left_out);
    unread.remove_from(&json).unwrap_or(json)
}

/// One plugin's evidence, ready to be written.
pub struct Archive {
    pub(super) manifest: Manifest,
    files: Vec<(String, String)>,
}

/// Writes beside the path and renames, so that a failure costs no earlier archive.
pub(super) fn write(path: &Path, archives: Vec<Archive>) -> Result<(), Error> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = write_tar(&draft, archives).and_then(|()| std::fs::rename(&draft, path));
    written
        .inspect_err(|_| drop(std::fs::remove_file(&draft)))
        .map_err(|error| Error::file(path, error))
}

fn write_tar(path: &Path, archives: Vec<Archive>) -> io::Result<()> {
    let compressed =
        flate2::write::GzEncoder::new(create_private(path)?, flate2::Compression::default());
    let mut tar = tar::Builder::new(compressed);
    let exclusive = archives.len() > 1;
    for (at, Archive { manifest, files }) in archives.into_iter().enumerate() {
        let manifest = Manifest { exclusive, ..manifest };
        let folder = if exclusive { format!("{at}-{}/", manifest.plugin) } else { String::new() };
        let json = redact::stored(&serde_json::to_string_pretty(&manifest)?);
        for (name, content) in std::iter::once((MANIFEST.to_owned(), json)).chain(files) {
            let mut header = tar::Header::new_ustar();
            header.set_size(content.len() as u64);
            header.set_mode(0o600);
            header.set_mtime(manifest.as_of.as_second().try_into().unwrap_or(0));
            tar.append_data(&mut header, format!("{folder}{name}"), content.as_bytes())?;
        }
    }
    tar.into_inner()?.finish()?.sync_all()
}

fn list(kind: &Kind, items: &[String]) -> String {
    let api_version = if kind.group.is_empty() {
        kind.version.to_owned()
    } else {
        format!("{}/{}", kind.group, kind.version)
    };
    format!(
        "{{\"apiVersion\":\"{api_version}\",\"kind\":\"{}List\",\"items\":[\n{}\n]}}\n",
        kind.name,
        items.join(",\n")
    )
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
