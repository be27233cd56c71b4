//! The files of `--save` archives. One that was unpacked and packed again has them in any order.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use tempfile::SpooledTempFile;

use super::{HELD_BYTES, Reader};
use crate::Error;
use crate::archive::walk::Item;
use crate::dump::input_file::{InputFile, Role};
use crate::dump::save::{self, Manifest};
use crate::limits::{self, Limit};

#[derive(Default)]
pub(super) struct SavedArchives {
    /// By their folders.
    manifests: BTreeMap<String, Manifest>,
    early: Vec<EarlyFile>,
    /// The early files, one after another.
    spool: Option<SpooledTempFile>,
}

/// It came before its manifest, which alone tells how much of a list it holds.
struct EarlyFile {
    file: InputFile,
    path: String,
    place: Range<u64>,
}

impl SavedArchives {
    fn hold(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> io::Result<()> {
        let spool = self.spool.get_or_insert_with(|| SpooledTempFile::new(HELD_BYTES as usize));
        let start = spool.stream_position()?;
        let room = limits::OBJECT_FILE_BYTES.saturating_sub(start);
        let length = io::copy(&mut content.take(room + 1), spool)?;
        if length > room {
            return Err(Limit::ObjectFile.into());
        }
        let place = start..start + length;
        self.early.push(EarlyFile { file: file.clone(), path: path.to_owned(), place });
        Ok(())
    }
}

impl Reader<'_, '_> {
    /// Takes a file of a `--save` archive, and tells whether it was one.
    pub(super) fn saved(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> bool {
        if let Some(folder) = save::folder_of_manifest(path) {
            self.manifest(file, folder, content);
            return true;
        }
        let Some(folder) = save::folder_of_entry(path) else { return false };
        if self.archives.manifests.contains_key(folder) {
            return self.entry(file, path, content);
        }
        if let Err(error) = self.archives.hold(file, path, content) {
            self.inputs.cut_archives.push((file.name.clone(), error.to_string()));
        }
        true
    }

    /// Reads the files that came early, at the end of an input.
    pub(super) fn end_archives(&mut self) -> io::Result<()> {
        if let Some(mut spool) = self.archives.spool.take() {
            for EarlyFile { file, path, place } in std::mem::take(&mut self.archives.early) {
                spool.seek(SeekFrom::Start(place.start))?;
                let size = place.end - place.start;
                let content = &mut spool.by_ref().take(size);
                if !self.entry(&file, &path, content) {
                    let size = Some(size);
                    let item =
                        Item { path: &path, is_explicit: false, size, modified: None, content };
                    self.loose(
                        InputFile { role: Role::without_manifest(&file.name), ..file },
                        item,
                    );
                }
            }
        }
        self.archives.manifests.clear();
        Ok(())
    }

    fn manifest(&mut self, file: &InputFile, folder: &str, content: &mut dyn Read) {
        let manifest = match Manifest::read(content) {
            Ok(manifest) => manifest,
            Err(cause) => return self.refusal = Some(Error::file(&self.input, cause)),
        };
        manifest.context.iter().for_each(|name| triage_text::redact::keep_name(name));
        let readers = self.answers.iter_mut().filter(|it| manifest.is_for(it.needs.plugin));
        readers.for_each(|answers| answers.add_manifest(&manifest));
        if let Some(id) = &manifest.cluster_id {
            self.inputs.add_cluster_id(id, &self.input);
        }
        self.inputs.folders.saved(file, manifest.collected_from, manifest.as_of);
        self.archives.manifests.insert(folder.to_owned(), manifest);
    }

    /// Reads a list or a text, and tells whether a manifest names it.
    fn entry(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> bool {
        let Some(folder) = save::folder_of_entry(path) else { return false };
        let Some(manifest) = self.archives.manifests.get(folder) else { return false };
        let entry = &path[folder.len()..];
        if let Some(saved) = manifest.objects.iter().find(|it| it.file.as_deref() == Some(entry)) {
            let readers = self.answers.iter().filter(|it| manifest.is_for(it.needs.plugin));
            let needs: BTreeSet<usize> = (readers.flat_map(|answers| answers.range.clone()))
                .filter(|&at| saved.covers(&self.rules.needs[at].query))
                .collect();
            if !needs.is_empty() {
                let role = Role::Saved(manifest.list(saved));
                self.stream(InputFile { role, needs, ..file.clone() }, content);
            }
            return true;
        }
        let mut texts = manifest
            .texts
            .iter()
            .flat_map(|saved| saved.files.iter().map(move |text| (&saved.kind, text)));
        let Some((kind, text)) = texts.find(|(_, text)| text.file == entry) else { return false };
        let takers = self.takers(|plugin, wanted| manifest.is_for(plugin) && wanted.name == kind);
        self.text(&takers, file, text.origin.clone(), content);
        true
    }
}
