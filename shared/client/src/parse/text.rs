//! A text file as people save it, read like a clean one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::pasted;
use super::whitespace::PlainWhitespace;
use crate::Error;
use crate::archive::stream::{peek, read_document};

const HEAD_BYTES: u64 = 64 << 10;

/// UTF-8 from UTF-8 or, by its byte order mark, UTF-16, with plain line endings and spaces.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    PlainWhitespace::new(decoder.utf8_passthru(true).strip_bom(true).build(reader))
}

/// A command's saved output that a flag names, without a shell prompt above or below it.
pub fn read_text(path: &Path) -> Result<String, Error> {
    Ok(read_text_if(path, |_| true)?.unwrap_or_default())
}

/// The same, or `None` if the file's start does not pass. So a large archive is not read.
pub fn read_text_if(path: &Path, is_meant: fn(&str) -> bool) -> Result<Option<String>, Error> {
    let as_text =
        |bytes: &[u8]| String::from_utf8_lossy(pasted::without_prompts(bytes)).into_owned();
    let read = || {
        let (head, all) = peek(decoded(File::open(path)?), HEAD_BYTES)?;
        is_meant(&as_text(&head)).then(|| read_document(all)).transpose()
    };
    let bytes = read().map_err(|error| Error::file(path, error))?;
    Ok(bytes.as_deref().map(as_text))
}
