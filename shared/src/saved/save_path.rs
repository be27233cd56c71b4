//! Whether `--save` may write to a path.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::save::MANIFEST;
use crate::Error;

/// Only an empty file or an earlier archive is replaced, and never one that this run reads.
pub(crate) fn check(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let refuse = |why: &str| Err(Error::file(path, format!("{why}; give --save another path")));
    if path.symlink_metadata().is_err() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        return if folder.is_none_or(Path::is_dir) {
            Ok(())
        } else {
            refuse("its folder does not exist")
        };
    }
    let Some(existing) = path.metadata().ok().filter(|existing| existing.is_file()) else {
        return refuse("it exists, and is not a file");
    };
    if inputs.iter().any(|input| is_read_by(path, input, existing.len() > 0).unwrap_or(false)) {
        return refuse("this command reads it, so it is not replaced");
    }
    if existing.len() > 0 && is_archive(path) != Some(true) {
        return refuse("it exists, and --save did not write it, so it is not replaced");
    }
    Ok(())
}

fn is_read_by(path: &Path, input: &Path, has_content: bool) -> std::io::Result<bool> {
    if input.as_os_str() == "-" {
        Ok(same_file::Handle::stdin()? == same_file::Handle::from_path(path)?)
    } else if input.is_dir() {
        let named = std::path::absolute(path)?;
        let (folder, input) = (named.parent().unwrap_or(&named), input.canonicalize()?);
        Ok(has_content
            && (folder.canonicalize()?.starts_with(&input)
                || path.canonicalize()?.starts_with(&input)))
    } else {
        // To open a pipe would take its content.
        Ok(input.is_file() && same_file::is_same_file(path, input)?)
    }
}

fn is_archive(path: &Path) -> Option<bool> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(File::open(path).ok()?));
    let first = archive.entries().ok()?.next()?.ok()?;
    Some(first.path().ok()?.ends_with(MANIFEST))
}
