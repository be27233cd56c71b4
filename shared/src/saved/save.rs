//! The `--save` archive. Every format version must stay readable: `docs/formats.md` describes it.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::evidence::collected::{Entry, Texts};
use crate::kind::Kind;
use crate::{
    Answer, Clock, Context, Missing, Origin, Query, Skipped, TextKind, create_private, redact,
};

const FORMAT_VERSION: u32 = 1;
/// The archive's first entry. It sorts before the others, for when the archive was unpacked.
pub(super) const MANIFEST: &str = "cluster-triage-manifest.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Manifest {
    format_version: u32,
    plugin: String,
    release: String,
    pub as_of: Timestamp,
    pub clock: Clock,
    pub source: String,
    pub collected_from: Option<Timestamp>,
    pub cluster_id: Option<String>,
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
    /// What one plugin picked from a list is not the whole list to another.
    pub fn outcome_for(&self, saved: &SavedObjects, plugin: &str) -> Outcome {
        match &saved.outcome {
            Outcome::Complete if saved.filtered && self.plugin != plugin => {
                Outcome::Partial(format!("{} saved only some {}", self.plugin, saved.resource))
            }
            outcome => outcome.clone(),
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

impl SavedObjects {
    /// Whether what was asked for then includes all that this query asks for.
    pub fn covers(&self, query: &Query) -> bool {
        self.resource == query.kind.resource()
            && (self.namespace.is_none() || self.namespace == query.namespace)
            && (self.name.is_none() || self.name == query.name)
    }
}

#[derive(Default)]
pub(crate) struct Archive {
    plugin: &'static str,
    objects: Vec<SavedObjects>,
    texts: Vec<SavedTexts>,
    files: Vec<(String, String)>,
}

impl Archive {
    pub fn new(plugin: &'static str) -> Self {
        Self { plugin, ..Self::default() }
    }

    fn add_file(&mut self, folder: &str, name: &str, content: &str) -> String {
        let path = format!("{folder}/{:03}-{name}", self.files.len());
        self.files.push((path.clone(), redact::stored(content)));
        path
    }

    pub fn add_objects(&mut self, query: &Query, answer: &mut Answer<Entry>) {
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

    /// Writes beside the path and renames, so that a failure costs no earlier archive.
    pub fn write(
        self,
        path: &Path,
        context: &Context,
        cluster_id: Option<String>,
    ) -> io::Result<()> {
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            plugin: self.plugin.to_owned(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            as_of: context.as_of,
            clock: context.clock,
            source: context.source.clone(),
            collected_from: context.collected_from,
            cluster_id,
            skipped: context.skipped.clone(),
            notes: context.notes.clone(),
            failures: context.failures.clone(),
            objects: self.objects,
            texts: self.texts,
        };
        let manifest =
            (MANIFEST.to_owned(), redact::stored(&serde_json::to_string_pretty(&manifest)?));
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it exists, and is not a file"));
        }
        let draft = path.with_added_extension(format!("{}.part", std::process::id()));
        let write = || {
            let compressed = flate2::write::GzEncoder::new(
                create_private(&draft)?,
                flate2::Compression::default(),
            );
            let mut archive = tar::Builder::new(compressed);
            for (name, content) in std::iter::once(&manifest).chain(&self.files) {
                let mut header = tar::Header::new_ustar();
                header.set_size(content.len() as u64);
                header.set_mode(0o600);
                header.set_mtime(context.as_of.as_second().try_into().unwrap_or(0));
                archive.append_data(&mut header, name, content.as_bytes())?;
            }
            archive.into_inner()?.finish()?.sync_all()?;
            std::fs::rename(&draft, path)
        };
        write().inspect_err(|_| drop(std::fs::remove_file(&draft)))
    }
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
