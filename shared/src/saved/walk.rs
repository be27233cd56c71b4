//! Every file of one input, whether that is a folder, an archive, a file or a pipe.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use jiff::Timestamp;

use crate::limits::{self, Limit};

const BUFFER: usize = 128 << 10;

pub(super) struct Item<'a> {
    /// Below the input, with `/` between its parts; for an explicit file, as the user gave it.
    pub path: &'a str,
    /// The input is this file itself.
    pub is_explicit: bool,
    pub size: Option<u64>,
    pub modified: Option<Timestamp>,
    pub content: &'a mut dyn Read,
}

pub(super) trait Visitor {
    fn visit(&mut self, item: Item);
    /// A file or folder below the input cannot be listed.
    fn unreadable(&mut self, path: &str, cause: String);
}

pub(super) enum Stop {
    /// Nothing can be made of the input.
    Refused(io::Error),
    /// The archive broke off. The files before that were visited.
    Truncated(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Refused(error)
    }
}

pub(super) fn walk(input: &Path, name: &str, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    if input.as_os_str() == "-" {
        return stream(io::stdin().lock(), name, None, visitor);
    }
    let metadata = input.metadata()?;
    if metadata.is_dir() {
        return folder(input, visitor);
    }
    let (magic, content) = peek(File::open(input)?, 4)?;
    match metadata.is_file() {
        true if is_zip(&magic) => zip(File::open(input)?, visitor),
        is_file => stream(content, name, is_file.then_some(metadata.len()), visitor),
    }
}

/// The first bytes, and a reader that still begins with them.
pub(super) fn peek(mut reader: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::with_capacity(length as usize);
    reader.by_ref().take(length).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// The content without its gzip or xz layer, and whether it had one.
pub(super) fn decompressed<'a>(reader: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, bool)> {
    let (magic, reader) = peek(reader, 6)?;
    Ok(if magic.starts_with(b"\x1f\x8b") {
        (
            Box::new(flate2::bufread::MultiGzDecoder::new(BufReader::with_capacity(
                BUFFER, reader,
            ))),
            true,
        )
    } else if magic.starts_with(b"\xfd7zXZ\0") {
        let reader = BufReader::with_capacity(BUFFER, reader);
        (Box::new(lzma_rust2::XzReader::new_mem_limit(reader, true, limits::XZ_MEMORY_KIB)), true)
    } else {
        (Box::new(reader), false)
    })
}

fn stream(
    reader: impl Read,
    name: &str,
    size: Option<u64>,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let (reader, was_compressed) = decompressed(reader)?;
    let (head, mut content) = peek(reader, 512)?;
    if head.get(257..262) == Some(b"ustar") {
        return tar(content, visitor);
    }
    if is_zip(&head) {
        return Err(
            io::Error::other("a zip archive cannot be read from a pipe: give its path").into()
        );
    }
    let size = size.filter(|_| !was_compressed);
    visitor.visit(Item {
        path: name,
        is_explicit: true,
        size,
        modified: None,
        content: &mut content,
    });
    Ok(())
}

fn count(entries: usize) -> Result<(), Stop> {
    if entries as u64 > limits::ARCHIVE_ENTRIES {
        Err(Stop::Refused(Limit::ArchiveEntries.into()))
    } else {
        Ok(())
    }
}

fn tar(reader: impl Read, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    let mut archive = tar::Archive::new(BufReader::with_capacity(BUFFER, reader));
    for (at, entry) in archive.entries()?.enumerate() {
        count(at + 1)?;
        let mut entry = entry.map_err(Stop::Truncated)?;
        if entry.header().entry_type().is_file() {
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let modified = entry
                .header()
                .mtime()
                .ok()
                .and_then(|time| Timestamp::from_second(time.try_into().ok()?).ok());
            let (path, size) = (path.trim_start_matches("./"), Some(entry.size()));
            visitor.visit(Item { path, is_explicit: false, size, modified, content: &mut entry });
        }
    }
    // A whole archive ends in a second empty block, and a compressed one in its checksum.
    match io::copy(&mut archive.into_inner().take(limits::OBJECT_FILE_BYTES), &mut io::sink()) {
        Ok(0) => Err(Stop::Truncated(io::Error::other("it has no end marker"))),
        Ok(_) => Ok(()),
        Err(error) => Err(Stop::Truncated(error)),
    }
}

fn zip(file: File, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    let damaged =
        |error| io::Error::other(format!("the zip archive is truncated or damaged ({error})"));
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    count(archive.len())?;
    for at in 0..archive.len() {
        let mut entry = archive.by_index(at).map_err(|error| Stop::Truncated(error.into()))?;
        if entry.is_file() {
            let (path, size) =
                (String::from_utf8_lossy(entry.name_raw()).replace('\\', "/"), Some(entry.size()));
            visitor.visit(Item {
                path: &path,
                is_explicit: false,
                size,
                modified: None,
                content: &mut entry,
            });
        }
    }
    Ok(())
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

fn folder(root: &Path, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    let below = |path: &Path| {
        path.strip_prefix(root)
            .unwrap_or(path)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    };
    root.read_dir()?;
    for (at, entry) in
        walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().enumerate()
    {
        count(at + 1)?;
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok((metadata, entry)) if metadata.is_file() => visitor.visit(Item {
                path: &below(entry.path()),
                is_explicit: false,
                size: Some(metadata.len()),
                modified: metadata.modified().ok().and_then(|time| time.try_into().ok()),
                content: &mut LazyFile(entry.path(), None),
            }),
            Ok(_) => {}
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or("a symbolic link loop, not followed".to_owned(), ToString::to_string);
                visitor.unreadable(&below(error.path().unwrap_or(root)), cause);
            }
        }
    }
    Ok(())
}
