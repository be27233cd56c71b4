//! Where `--save` may write. It never costs the user a file, or evidence.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::manifest::{Attempt, MANIFEST, Manifest};
use super::save::{self, Archive};
use crate::archive::backup_name;
use crate::{Error, Missing};

/// Writes the archives. If the path keeps an earlier one instead, this gives why.
pub fn store(path: &Path, archives: Vec<Archive>) -> Result<Option<String>, Error> {
    check(path, &[])?;
    let new: Vec<_> = archives.iter().flat_map(|archive| archive.manifest.reads()).collect();
    let Some(loss) = loss(&earlier_reads(path), &new) else {
        return save::write(path, archives).map(|()| None);
    };
    let kept = format!("{} was not replaced, because this run read less: {loss}", path.display());
    if !has_evidence(&new) {
        return Ok(Some(kept));
    }
    let name = path.file_name().unwrap_or_default().display();
    let beside = path.with_file_name(format!("{}-{name}", backup_name::stamp()));
    save::write(&beside, archives)?;
    Ok(Some(format!("{kept}. What it read is in {}", beside.display())))
}

/// How the reads for one thing went.
#[derive(Default, Clone, Copy)]
struct Tally {
    got: usize,
    has_missed: bool,
}

fn tally(reads: &[(String, Attempt)]) -> BTreeMap<&str, Tally> {
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for (what, read) in reads {
        let tally = tallies.entry(what).or_default();
        match read {
            Attempt::Got => tally.got += 1,
            Attempt::Missed(_) => tally.has_missed = true,
        }
    }
    tallies
}

fn has_evidence(reads: &[(String, Attempt)]) -> bool {
    reads.iter().any(|(_, read)| matches!(read, Attempt::Got))
}

/// Why the new reading may lack something that the earlier one has.
fn loss<'a>(earlier: &[(String, Attempt)], new: &'a [(String, Attempt)]) -> Option<&'a str> {
    if !has_evidence(earlier) {
        return None;
    }
    let (before, now, got_nothing) = (tally(earlier), tally(new), !has_evidence(new));
    for (what, read) in new {
        let Attempt::Missed(missing) = read else { continue };
        let before = before.get(what.as_str()).copied().unwrap_or_default();
        let has_less = now[what.as_str()].got < before.got;
        let is_lost = match missing {
            Missing::Forbidden(_) | Missing::Unreadable(_) => has_less || !before.has_missed,
            // A server that is starting says so too.
            Missing::NotServed(_) => has_less,
            Missing::NotInInput(_) => false,
        };
        if got_nothing || is_lost {
            return Some(missing.reason());
        }
    }
    None
}

/// Of the archive at this path, as far as it can be read.
fn earlier_reads(path: &Path) -> Vec<(String, Attempt)> {
    let Ok(file) = File::open(path) else { return Vec::new() };
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file));
    let mut reads = Vec::new();
    for entry in archive.entries().into_iter().flatten().map_while(Result::ok) {
        if !entry.path().is_ok_and(|path| path.ends_with(MANIFEST)) {
            continue;
        }
        match Manifest::read(entry) {
            Ok(manifest) => reads.extend(manifest.reads()),
            // A later release wrote it.
            Err(_) => reads.push((MANIFEST.to_owned(), Attempt::Got)),
        }
    }
    reads
}

/// Only an empty file or an earlier archive is replaced, and never one that this run reads.
pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let refuse = |why: &str| Err(Error::file(path, format!("{why}; give --save another path")));
    if path.symlink_metadata().is_err() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if folder.is_some_and(|folder| !folder.is_dir()) {
            return refuse("its folder does not exist");
        }
        return Ok(());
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for each read of the Nodes, and after the space, of a log.
    fn reads(letters: &str) -> Vec<(String, Attempt)> {
        let read = |letter| match letter {
            'g' => Attempt::Got,
            'f' => Attempt::Missed(Missing::Forbidden(String::new())),
            's' => Attempt::Missed(Missing::NotServed(String::new())),
            _ => Attempt::Missed(Missing::NotInInput(String::new())),
        };
        let parts = ["nodes", "log"].into_iter().zip(letters.split(' '));
        parts.flat_map(|(what, part)| part.chars().map(move |c| (what.into(), read(c)))).collect()
    }

    #[test]
    fn an_archive_stays_only_if_a_new_reading_may_have_lost_something() {
        let cases = [
            ("g gg", "g g", false),
            ("g gf", "g gf", false),
            ("g ggf", "g gff", true),
            ("g g", "f g", true),
            ("g", "g f", true),
            ("g g", "s g", true),
            ("s g", "s g", false),
            ("g g", "i g", false),
            ("g g", "i i", true),
            ("f", "f", false),
        ];
        for (earlier, new, is_lost) in cases {
            assert_eq!(loss(&reads(earlier), &reads(new)).is_some(), is_lost, "{earlier}, {new}");
        }
    }
}
