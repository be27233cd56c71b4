//! Reads with a bound.

use std::io::{self, Cursor, Read};

use crate::limits::{DOCUMENT_BYTES, Limit};

/// The first bytes, and a reader that still begins with them.
pub(crate) fn peek(mut reader: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::with_capacity(length as usize);
    reader.by_ref().take(length).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

/// All of a file that is only of use whole.
pub(crate) fn read_document(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(DOCUMENT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > DOCUMENT_BYTES {
        return Err(Limit::Document.into());
    }
    Ok(bytes)
}
