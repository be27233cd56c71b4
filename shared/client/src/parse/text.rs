//! A text file as people save it, read like a clean one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::pasted;
use super::whitespace::PlainWhitespace;
use crate::Error;
use crate::archive::stream::read_document;

/// UTF-8 from UTF-8 or, by its byte order mark, UTF-16, with plain line endings and spaces.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    PlainWhitespace::new(decoder.utf8_passthru(true).strip_bom(true).build(reader))
}

/// A command's saved output that a flag names, without a shell prompt above or below it.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = File::open(path).map(decoded).and_then(read_document);
    let bytes = bytes.map_err(|error| Error::file(path, error))?;
    Ok(String::from_utf8_lossy(pasted::without_prompts(&bytes)).into_owned())
}
