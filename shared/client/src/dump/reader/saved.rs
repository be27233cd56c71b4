//! The files of `--save` archives.

use std::collections::BTreeSet;
use std::io::{self, Read};

use super::Reader;
use crate::Error;
use crate::dump::input_file::{InputFile, Role};
use crate::dump::manifest::{Manifest, SavedObjects, folder_of_entry, folder_of_manifest};

impl Reader<'_, '_> {
    /// Takes a file of a `--save` archive, and tells whether it was one.
    pub(super) fn saved(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> bool {
        if let Some(folder) = folder_of_manifest(path) {
            self.manifest(file, folder, content);
            return true;
        }
        let Some(folder) = folder_of_entry(path) else { return false };
        if self.manifests.contains_key(folder) {
            return self.entry(file, path, content);
        }
        if let Err(error) = self.early.hold(file, path, content) {
            self.inputs.cut_archives.push((file.name.clone(), error.to_string()));
        }
        true
    }

    /// Reads the files that came early, at the end of an input.
    pub(super) fn end_archives(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.early).replay(|file, item| {
            if !self.entry(&file, item.path, item.content) {
                self.loose(InputFile { role: Role::without_manifest(&file.name), ..file }, item);
            }
        })?;
        self.manifests.clear();
        Ok(())
    }

    fn manifest(&mut self, file: &InputFile, folder: &str, content: &mut dyn Read) {
        let manifest = match Manifest::read(content) {
            Ok(manifest) => manifest,
            Err(cause) => return self.fatal_error = Some(Error::file(&self.input, cause)),
        };
        manifest.context.iter().for_each(|name| triage_text::redact::keep_name(name));
        for answers in self.answers.iter_mut() {
            answers.add_manifest(&manifest);
        }
        if let Some(id) = &manifest.cluster_id {
            self.inputs.add_cluster_id(id, &self.input);
        }
        self.inputs.folders.saved(file, manifest.collected_from, manifest.as_of);
        self.manifests.insert(folder.to_owned(), manifest);
    }

    fn needs_covered_by(&self, saved: &SavedObjects, manifest: &Manifest) -> BTreeSet<usize> {
        let readers = self.answers.iter().filter(|answers| manifest.is_for(answers.needs.plugin));
        let needs = readers.flat_map(|answers| answers.range.clone());
        needs.filter(|&at| saved.covers(&self.rules.needs[at].query)).collect()
    }

    /// Reads a list or a text, and tells whether a manifest names it.
    fn entry(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> bool {
        let Some(folder) = folder_of_entry(path) else { return false };
        let Some(manifest) = self.manifests.get(folder) else { return false };
        let entry = &path[folder.len()..];
        let mut lists = manifest.objects.iter();
        if let Some(saved) = lists.find(|saved| saved.file.as_deref() == Some(entry)) {
            let needs = self.needs_covered_by(saved, manifest);
            if !needs.is_empty() {
                let role = Role::Saved(manifest.list(saved));
                self.stream(InputFile { role, needs, ..file.clone() }, content);
            }
            return true;
        }
        let Some((kind, text)) = manifest.text_at(entry) else { return false };
        let recipients =
            self.recipients(|plugin, wanted| manifest.is_for(plugin) && wanted.name == kind);
        self.text(&recipients, file, text.origin.clone(), content);
        true
    }
}
