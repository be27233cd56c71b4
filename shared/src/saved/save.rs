//! The `--save` archive. Every format version must stay readable: `docs/formats.md` describes it.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::evidence::collected::{Entry, Texts};
use crate::kind::Kind;
use crate::{
    Answer, Clock, Context, Error, Gone, Missing, Origin, Query, Skipped, SourceKind, TextKind,
    create_private, redact,
};

const FORMAT_VERSION: u32 = 1;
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
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
    pub failures: Vec<String>,
    pub objects: Vec<SavedObjects>,
    pub texts: Vec<SavedTexts>,
}

#[derive(Serialize, Deserialize)]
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

impl Manifest {
    pub fn is_for(&self, plugin: &str) -> bool {
        !self.exclusive || self.plugin == plugin
    }

    pub fn list(&self, saved: &SavedObjects) -> SavedList {
        SavedList {
            resource: saved.resource.clone(),
            outcome: saved.outcome.clone(),
            gone: saved.gone.clone(),
            picked_by: saved.filtered.then(|| self.plugin.clone()),
        }
    }

    pub fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned {
            format_version: u32,
        }
        let damaged = |error| format!("the manifest is damaged: {}", redact::decode_error(&error));
        match serde_json::from_slice::<Versioned>(json).map_err(damaged)?.format_version {
            FORMAT_VERSION => serde_json::from_slice(json).map_err(damaged),
            other => Err(format!(
                "it has format version {other}, and this release reads {FORMAT_VERSION}: upgrade the plugin"
            )),
        }
    }
}

/// What the manifest says of one file of objects.
#[derive(Clone)]
pub(super) struct SavedList {
    resource: String,
    outcome: Outcome,
    picked_by: Option<String>,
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
        match (&self.outcome, &self.picked_by) {
            (Outcome::Partial(reason), _) => Some(reason.clone()),
            (Outcome::Complete, Some(picker)) if picker != plugin => {
                Some(format!("{picker} saved only some {}", self.resource))
            }
            _ => None,
        }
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
}

impl Draft {
    pub fn new(plugin: &'static str) -> Self {
        Self { plugin, ..Self::default() }
    }

    fn add_file(&mut self, folder: &str, name: &str, content: &str) -> String {
        let path = format!("{folder}/{:03}-{name}", self.files.len());
        self.files.push((path.clone(), redact::stored(content)));
        path
    }

    pub fn add_objects(&mut self, query: &Query, answer: &mut Answer<Entry>) {
        if query.is_identity && self.objects.iter().any(|saved| saved.covers(query)) {
            return;
        }
        let gone = Entry::gone(answer.known());
        let (outcome, entries) = match answer {
            Answer::Complete(entries) => (Outcome::Complete, Some(entries)),
            Answer::Partial(entries, reason) => (Outcome::Partial(reason.clone()), Some(entries)),
            Answer::Missing(missing) => (Outcome::Missing(missing.clone()), None),
        };
        let file = entries.map(|entries| {
            let items: Vec<String> =
                entries.iter_mut().filter_map(|entry| entry.json.take()).collect();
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
            filtered: query.names.is_some() || query.reasons.is_some(),
            outcome,
            file,
            gone,
        });
    }

    pub fn add_texts(&mut self, kind: &TextKind, texts: &mut Texts) {
        let files = (texts.folded.iter_mut())
            .map(|folded| SavedText {
                origin: folded.origin.clone(),
                file: self.add_file(
                    "texts",
                    &format!("{}.txt", kind.name),
                    &folded.kept.take().unwrap_or_default(),
                ),
            })
            .collect();
        self.texts.push(SavedTexts {
            kind: kind.name.to_owned(),
            files,
            failures: texts.failures.clone(),
        });
    }

    pub fn finish(self, context: &Context) -> Archive {
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            plugin: self.plugin.to_owned(),
            exclusive: false,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            as_of: context.as_of,
            clock: context.clock,
            source: context.source.clone(),
            collected_from: context.collected_from,
            source_kind: context.source_kind,
            cluster_id: context.cluster.id.clone(),
            context: context.cluster.context.clone(),
            skipped: context.skipped.clone(),
            notes: context.notes.clone(),
            failures: context.failures.clone(),
            objects: self.objects,
            texts: self.texts,
        };
        Archive { manifest, files: self.files }
    }
}

/// One plugin's evidence, ready to be written.
pub(crate) struct Archive {
    manifest: Manifest,
    files: Vec<(String, String)>,
}

/// Writes beside the path and renames, so that a failure costs no earlier archive.
pub(crate) fn write(path: &Path, archives: Vec<Archive>) -> Result<(), Error> {
    super::save_path::check(path, &[])?;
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
