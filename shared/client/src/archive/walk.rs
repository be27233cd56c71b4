//! Every file of one input, whether that is a folder, an archive, a file or a pipe, and of the
//! archives inside it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use jiff::Timestamp;

use super::compression::decompressed;
use super::stream::peek;
use crate::limits::{self, Limit};

/// Every sosreport has this folder.
pub(crate) const SOS_COMMANDS: &str = "sos_commands";
const BUFFER: usize = 128 << 10;
/// A zip is read from its end. One that comes as a stream is copied first: past this size, to a
/// temporary file with no name.
const ZIP_IN_MEMORY_BYTES: usize = 16 << 20;

pub(crate) struct Item<'a> {
    /// Below the input, with `/` between its parts; for an explicit file, as the user gave it. An
    /// inner archive stands in it as a folder.
    pub path: &'a str,
    /// The input is this file itself.
    pub is_explicit: bool,
    pub size: Option<u64>,
    pub modified: Option<Timestamp>,
    pub content: &'a mut dyn Read,
}

pub(crate) trait Visitor {
    fn visit(&mut self, item: Item);
    /// A file or folder below the input cannot be listed.
    fn unreadable(&mut self, path: &str, cause: String);
    /// A link leads to a folder above it. That folder is read anyway, so nothing is lost.
    fn link_loop(&mut self, path: &str);
    /// An archive below the input broke off.
    fn truncated(&mut self, path: &str, error: &io::Error);
}

pub(crate) enum Stop {
    /// Nothing can be made of the input.
    Refused(io::Error),
    /// The archive broke off. The files before that were visited.
    Truncated(io::Error),
    /// The input is past a limit.
    Limit(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Refused(error)
    }
}

pub(crate) fn walk(input: &Path, name: &str, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    let mut walk = Walk { visitor, entries: 0, depth: 0 };
    if input.as_os_str() == "-" {
        let content = &mut io::stdin().lock();
        let item = Item { path: name, is_explicit: true, size: None, modified: None, content };
        return walk.open(item, None);
    }
    let metadata = input.metadata()?;
    if metadata.is_dir() {
        return walk.folder(input);
    }
    // A pipe has no size, and cannot be opened again.
    let (on_disk, size) =
        if metadata.is_file() { (Some(input), Some(metadata.len())) } else { (None, None) };
    let content = &mut File::open(input)?;
    walk.open(Item { path: name, is_explicit: true, size, modified: None, content }, on_disk)
}

struct Walk<'a> {
    visitor: &'a mut dyn Visitor,
    /// Of all the input's archives and folders together.
    entries: u64,
    /// How many archives are open.
    depth: usize,
}

impl Walk<'_> {
    /// Walks a file if it is an archive, and else visits it.
    fn open(&mut self, item: Item, on_disk: Option<&Path>) -> Result<(), Stop> {
        let (reader, was_compressed) = decompressed(item.content)?;
        // A web server may compress a download once more.
        let inner = decompressed(reader).and_then(|(reader, _)| peek(reader, 512));
        let (head, mut content) = match inner {
            Err(error) if was_compressed => {
                return Err(
                    io::Error::other(format!("it is truncated or damaged ({error})")).into()
                );
            }
            outcome => outcome?,
        };
        let (size, on_disk) = if was_compressed { (None, None) } else { (item.size, on_disk) };
        let is_zip = head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06");
        if !is_zip && head.get(257..262) != Some(b"ustar") {
            let Item { path, is_explicit, modified, .. } = item;
            self.visitor.visit(Item { path, is_explicit, size, modified, content: &mut content });
            return Ok(());
        }
        if self.depth == limits::ARCHIVE_DEPTH {
            return Err(Stop::Limit(format!("{} is {}", item.path, Limit::ArchiveDepth)));
        }
        let folder = if item.is_explicit { String::new() } else { format!("{}/", item.path) };
        self.depth += 1;
        let outcome = if !is_zip {
            self.tar(&mut content, &folder)
        } else if let Some(path) = on_disk {
            File::open(path).map_err(Stop::from).and_then(|file| self.zip(file, &folder))
        } else {
            copied(&mut content).and_then(|copy| self.zip(copy, &folder))
        };
        self.depth -= 1;
        outcome
    }

    /// A file of a folder or an archive.
    fn file(&mut self, item: Item, on_disk: Option<&Path>) -> Result<(), Stop> {
        let path = item.path;
        if !is_archive_to_open(path) {
            self.visitor.visit(item);
            return Ok(());
        }
        match self.open(item, on_disk) {
            Err(Stop::Refused(error) | Stop::Truncated(error)) => {
                self.visitor.truncated(path, &error);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn count(&mut self, entries: usize) -> Result<(), Stop> {
        self.entries += entries as u64;
        if self.entries > limits::ARCHIVE_ENTRIES {
            return Err(Stop::Limit(Limit::ArchiveEntries.to_string()));
        }
        Ok(())
    }

    fn tar(&mut self, reader: &mut dyn Read, folder: &str) -> Result<(), Stop> {
        let mut archive = tar::Archive::new(BufReader::with_capacity(BUFFER, reader));
        for entry in archive.entries()? {
            self.count(1)?;
            let mut entry = entry.map_err(Stop::Truncated)?;
            if entry.header().entry_type().is_file() {
                let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                let path = &format!("{folder}{}", path.trim_start_matches("./"));
                let seconds = entry.header().mtime().ok().and_then(|time| time.try_into().ok());
                let modified = seconds.and_then(|time| Timestamp::from_second(time).ok());
                let (size, content) = (Some(entry.size()), &mut entry);
                self.file(Item { path, is_explicit: false, size, modified, content }, None)?;
            }
        }
        // A whole archive ends in a second empty block, and a compressed one in its checksum.
        match io::copy(&mut archive.into_inner().take(limits::OBJECT_FILE_BYTES), &mut io::sink()) {
            Ok(0) => Err(Stop::Truncated(io::Error::other("it has no end marker"))),
            Ok(_) => Ok(()),
            Err(error) => Err(Stop::Truncated(error)),
        }
    }

    fn zip(&mut self, file: impl Read + Seek, folder: &str) -> Result<(), Stop> {
        let damaged = |_| io::Error::other("the zip archive is truncated or damaged");
        let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        self.count(archive.len())?;
        for at in 0..archive.len() {
            let mut entry = archive.by_index(at).map_err(|error| match error {
                zip::result::ZipError::Io(_) | zip::result::ZipError::InvalidArchive(_) => {
                    Stop::Truncated(error.into())
                }
                _ => Stop::Refused(io::Error::other(
                    "the zip archive has a password, or an unknown compression; unpack it first",
                )),
            })?;
            if entry.is_file() {
                let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
                let (path, size) = (&format!("{folder}{name}"), Some(entry.size()));
                let content = &mut entry;
                self.file(Item { path, is_explicit: false, size, modified: None, content }, None)?;
            }
        }
        Ok(())
    }

    fn folder(&mut self, root: &Path) -> Result<(), Stop> {
        let below = |path: &Path| {
            let path = path.strip_prefix(root).unwrap_or(path);
            path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        };
        root.read_dir()?;
        let entries = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(|entry| !is_kernel_folder(entry)) {
            self.count(1)?;
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                Ok((metadata, entry)) if metadata.is_file() => {
                    let item = Item {
                        path: &below(entry.path()),
                        is_explicit: false,
                        size: Some(metadata.len()),
                        modified: metadata.modified().ok().and_then(|time| time.try_into().ok()),
                        content: &mut LazyFile(entry.path(), None),
                    };
                    self.file(item, Some(entry.path()))?;
                }
                Ok(_) => {}
                Err(error) => {
                    let path = below(error.path().unwrap_or(root));
                    match error.io_error() {
                        Some(cause) => self.visitor.unreadable(&path, cause.to_string()),
                        None => self.visitor.link_loop(&path),
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether a file of a folder or an archive may be an archive that holds a dump. A dump's own
/// archives are large, or copies of an earlier day, and stay closed.
pub(crate) fn is_archive_to_open(path: &str) -> bool {
    const ENDINGS: [&str; 6] = [".zip", ".tgz", ".txz", ".tzst", ".tbz", ".tbz2"];
    const OF_A_DUMP: [&str; 6] = [
        "insights-data",
        "network_logs",
        "cluster-scoped-resources",
        "namespaces",
        SOS_COMMANDS,
        ".git",
    ];
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let name = name.to_ascii_lowercase();
    // A browser saves a second copy as `a.tar (1).gz`.
    let is_tar =
        name.match_indices(".tar").any(|(at, _)| !name[at + 4..].starts_with(char::is_alphabetic));
    (is_tar || ENDINGS.iter().any(|ending| name.ends_with(ending)))
        && !name.starts_with("._")
        && !name.starts_with("prometheus")
        && name != "sysinfo.tgz"
        && !folders.split('/').any(|folder| OF_A_DUMP.contains(&folder))
}

/// A sosreport's copies of these link to each other in so many ways that a walk may never end.
fn is_kernel_folder(entry: &walkdir::DirEntry) -> bool {
    matches!(entry.file_name().to_str(), Some("sys" | "proc" | "dev"))
        && entry.path().with_file_name(SOS_COMMANDS).is_dir()
}

fn copied(zip: &mut dyn Read) -> Result<tempfile::SpooledTempFile, Stop> {
    let mut copy = tempfile::spooled_tempfile(ZIP_IN_MEMORY_BYTES);
    match io::copy(&mut zip.take(limits::STREAMED_ZIP_BYTES + 1), &mut copy)? {
        ..=limits::STREAMED_ZIP_BYTES => Ok(copy),
        _ => Err(Stop::Limit(Limit::StreamedZip.to_string())),
    }
}

/// Most files of a dump are not wanted, so one is opened only when it is read.
struct LazyFile<'a>(&'a Path, Option<File>);

impl Read for LazyFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.1 {
            Some(file) => file.read(buffer),
            None => self.1.insert(File::open(self.0)?).read(buffer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dumps_own_archives_stay_closed() {
        for path in ["a.tar", "case/a.tar (1).gz", "a.TGZ", "nodes/n.zip"] {
            assert!(is_archive_to_open(path), "{path}");
        }
        for path in ["i/insights-data/insights-1.tar.gz", "metrics/prometheus.tar", "a.target"] {
            assert!(!is_archive_to_open(path), "{path}");
        }
    }
}
