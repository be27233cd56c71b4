//! Our own files. Only their owner can read them, and a failed write leaves no half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use jiff::Timestamp;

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

pub(crate) struct PackedFile {
    pub path: String,
    pub content: String,
    pub modified: Timestamp,
}

/// Writes beside the path and renames, so that a failure costs no earlier archive.
pub(crate) fn replace_tar_gz(path: &Path, files: Vec<PackedFile>) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = write_tar_gz(&draft, files).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn write_tar_gz(path: &Path, files: Vec<PackedFile>) -> io::Result<()> {
    let compressed = GzEncoder::new(create_private(path)?, flate2::Compression::default());
    let mut tar = tar::Builder::new(compressed);
    for file in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(file.content.len() as u64);
        header.set_mode(0o600);
        header.set_mtime(file.modified.as_second().try_into().unwrap_or(0));
        tar.append_data(&mut header, file.path, file.content.as_bytes())?;
    }
    tar.into_inner()?.finish()?.sync_all()
}
