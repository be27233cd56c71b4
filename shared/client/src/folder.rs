//! The files of a folder that a flag names.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Error;

/// Which files to list.
pub struct Search {
    pub depth: usize,
    /// The names of the folders that are passed over.
    pub not_entered: &'static [&'static str],
    /// It gets a file's name.
    pub is_wanted: fn(&str) -> bool,
}

impl Search {
    /// In the order of their names. No file is opened.
    pub fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let is_entered = |entry: &DirEntry| {
            entry.depth() == 0 || !self.not_entered.iter().any(|name| entry.file_name() == *name)
        };
        let walk = WalkDir::new(folder).max_depth(self.depth).sort_by_file_name();
        let mut paths = Vec::new();
        for entry in walk.into_iter().filter_entry(is_entered) {
            let entry = entry.map_err(|error| {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                Error::file(error.path().unwrap_or(folder), cause)
            })?;
            if (self.is_wanted)(&entry.file_name().to_string_lossy()) && entry.path().is_file() {
                paths.push(entry.into_path());
            }
        }
        Ok(paths)
    }
}
