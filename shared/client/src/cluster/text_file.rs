//! The small files that a connection needs: kubeconfigs, tokens, certificates and keys.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use encoding_rs_io::DecodeReaderBytes;

use crate::limits::{DOCUMENT_BYTES, Limit};

/// Certificates or a key. It has no `Debug`, so that a key is never printed.
#[derive(Clone)]
pub struct Pem {
    /// What an error calls it: its field or flag, and its file if it has one.
    pub(super) origin: String,
    pub(super) text: String,
}

impl Pem {
    pub fn new(origin: &str, text: &str) -> Self {
        Self { origin: origin.to_owned(), text: text.to_owned() }
    }

    pub(super) fn from_file(field: &str, path: &Path) -> Result<Self, String> {
        let text = read(path).map_err(|error| format!("{field} {error}"))?;
        Ok(Self { origin: format!("{field} {}", path.display()), text })
    }
}

/// The text as it stands, in UTF-8 or UTF-16. The error names the file.
pub(super) fn read(path: &Path) -> Result<String, String> {
    decode(path).map_err(|error| format!("{}: {error}", path.display()))
}

fn decode(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(File::open(path)?).take(DOCUMENT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > DOCUMENT_BYTES {
        return Err(Limit::Document.into());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The kubeconfig's field `name`, or `name-data`. kube takes both at once, and kubectl does not.
pub(super) fn data_or_file(
    name: &str,
    data: Option<&str>,
    file: Option<&str>,
) -> Result<Option<Pem>, String> {
    match (data, file) {
        (Some(_), Some(_)) => Err(format!("{name} and {name}-data are both set. Keep one")),
        (Some(data), None) => {
            let data: String = data.split_whitespace().collect();
            let pem =
                BASE64_STANDARD.decode(data).map_err(|_| format!("{name}-data is not base64"))?;
            Ok(Some(Pem::new(&format!("{name}-data"), &String::from_utf8_lossy(&pem))))
        }
        (None, Some(path)) => Pem::from_file(name, Path::new(path)).map(Some),
        (None, None) => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_decoded_and_nothing_is_stripped() {
        let text = "$ cat token\nsecret\n$ \n";
        let marked = format!("\u{feff}{text}");
        let encodings: [Vec<u8>; 4] = [
            text.into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let file = tempfile::NamedTempFile::new().unwrap();
        for bytes in encodings {
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(read(file.path()).unwrap(), text);
        }
    }

    #[test]
    fn a_file_past_the_limit_is_refused_by_name() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(DOCUMENT_BYTES + 1).unwrap();
        let expected = format!("{}: {}", file.path().display(), Limit::Document);
        assert_eq!(read(file.path()).err(), Some(expected));
    }
}
