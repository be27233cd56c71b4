//! Puts a plugin's evidence into a `--save` archive.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use triage_text::redact::{self, Aliases};

use super::manifest::{MANIFEST, Manifest, Outcome, SavedObjects, SavedText, SavedTexts};
use crate::archive::write::{PackedFile, replace_tar_gz};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Entry, FoldedTexts, Header};
use crate::kind::Kind;
use crate::trim::Unread;
use crate::{Answer, Error, Provenance, TextKind};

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
        if query.is_identity && self.objects.iter().any(|saved| saved.suffices_for(need)) {
            return;
        }
        let mut left_out = BTreeSet::new();
        let gone = Entry::gone(answer.known());
        let (outcome, entries) = match answer {
            Answer::Complete(entries) => (Outcome::Complete, Some(entries)),
            Answer::Partial(entries, reason) => (Outcome::Partial(reason.clone()), Some(entries)),
            Answer::Missing(missing) => (Outcome::Missing(missing.clone()), None),
        };
        let mut file = None;
        if let Some(entries) = entries {
            entries.iter_mut().for_each(|entry| left_out.append(&mut entry.left_out));
            let whole = entries.iter_mut().filter_map(|entry| entry.json.take());
            let items: Vec<String> = whole.map(|json| trimmed(json, need, &mut left_out)).collect();
            let name = format!("{}.json", query.kind.plural);
            file = Some(self.add_file("objects", &name, &list(query.kind, &items)));
        }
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
        let mut files = Vec::new();
        for folded in &mut texts.folded {
            let content = (kind.to_save)(&folded.kept.take().unwrap_or_default());
            let file = self.add_file("texts", &format!("{}.txt", kind.name), &content);
            files.push(SavedText { origin: folded.origin.clone(), file });
        }
        let failures = texts.failures.clone();
        self.texts.push(SavedTexts { kind: kind.name.to_owned(), files, failures });
    }

    pub fn finish(mut self, read: &Provenance) -> Archive {
        for (_, json) in self.files.iter_mut().filter(|(name, _)| name.ends_with(".json")) {
            redact::mask_repeats(json, &self.aliases);
        }
        let manifest = Manifest::new(self.plugin, read, self.objects, self.texts);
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

pub(super) fn write(path: &Path, archives: Vec<Archive>) -> Result<(), Error> {
    let written = packed(archives).and_then(|files| replace_tar_gz(path, files));
    written.map_err(|error| Error::file(path, error))
}

/// Each plugin's manifest and files: in a folder of its own, if there are several plugins.
fn packed(archives: Vec<Archive>) -> io::Result<Vec<PackedFile>> {
    let mut packed = Vec::new();
    let exclusive = archives.len() > 1;
    for (at, Archive { mut manifest, files }) in archives.into_iter().enumerate() {
        manifest.exclusive = exclusive;
        let folder = if exclusive { format!("{at}-{}/", manifest.plugin) } else { String::new() };
        let json = redact::stored(&serde_json::to_string_pretty(&manifest)?);
        for (name, content) in std::iter::once((MANIFEST.to_owned(), json)).chain(files) {
            let path = format!("{folder}{name}");
            packed.push(PackedFile { path, content, modified: manifest.as_of });
        }
    }
    Ok(packed)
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
