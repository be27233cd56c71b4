use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use crate::Error;
use crate::limits::{self, Limit};
use crate::parse::pasted;
use crate::parse::whitespace::PlainWhitespace;

/// UTF-8 from UTF-8 or, by its byte order mark, UTF-16, with plain line endings and spaces.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    PlainWhitespace::new(decoder.utf8_passthru(true).strip_bom(true).build(reader))
}

/// The first bytes, and a reader that still begins with them.
pub(crate) fn peek<R: Read>(mut reader: R, length: u64) -> io::Result<(Vec<u8>, Peeked<R>)> {
    let mut head = Vec::with_capacity(length as usize);
    reader.by_ref().take(length).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

pub(crate) type Peeked<R> = io::Chain<Cursor<Vec<u8>>, R>;

/// Reads to the end, or to one byte past the limit.
pub(crate) fn read_all(
    reader: impl Read,
    size: Option<u64>,
    most: u64,
    limit: Limit,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size.is_none_or(|size| size <= most) {
        bytes.try_reserve_exact(size.unwrap_or(0) as usize + 1)?;
        if reader.take(most + 1).read_to_end(&mut bytes)? as u64 <= most {
            return Ok(bytes);
        }
    }
    Err(limit.into())
}

/// A small text file that a flag names, without a shell prompt above or below it.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let read =
        || read_all(decoded(File::open(path)?), None, limits::DOCUMENT_BYTES, Limit::Document);
    let bytes = read().map_err(|error| Error::file(path, error))?;
    Ok(String::from_utf8_lossy(pasted::without_prompt_below(
        &bytes[pasted::preamble_length(&bytes)..],
    ))
    .into_owned())
}

/// Opens a file for appending, creating it so that only its owner can read it.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
}

/// Appends a whole line or nothing, also on a full disk.
pub fn append_line(mut file: &File, line: &str) -> io::Result<()> {
    let length = file.metadata()?.len();
    let written = file.write_all(format!("{line}\n").as_bytes());
    written.inspect_err(|_| drop(file.set_len(length)))
}
