//! What a run overwrites or deletes, with its true values. `docs/formats.md` describes the files.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use triage_client::backup_name;
use triage_client::{Progress, append_line, create_private};
use triage_text::redact;

use super::PatchOp;

pub(super) struct Backup {
    folder: PathBuf,
    pub path: PathBuf,
    /// Holds an undo that cannot be printed.
    pub undo_path: PathBuf,
    /// It is created for the first object.
    file: RefCell<Option<File>>,
}

impl Backup {
    /// The paths are absolute, so that an undo works from any folder.
    pub fn new(folder: Option<&Path>, plugin: &str) -> io::Result<Self> {
        let folder = std::path::absolute(folder.unwrap_or(Path::new(".")))?;
        redact::keep_name(&folder.display().to_string());
        let name = backup_name::new(plugin);
        Ok(Self {
            path: folder.join(format!("{name}{}", backup_name::OBJECTS)),
            undo_path: folder.join(format!("{name}{}", backup_name::UNDO)),
            folder,
            file: RefCell::new(None),
        })
    }

    /// Appends one object as a line of JSON. It is on disk when this returns.
    pub fn add(&self, json: &str) -> io::Result<()> {
        let mut slot = self.file.borrow_mut();
        if let Some(file) = &*slot {
            return append_durably(file, json);
        }
        std::fs::create_dir_all(&self.folder)?;
        // Others may be able to read a file that is already there.
        if self.path.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let file = create_private(&self.path)?;
        append_durably(&file, json).inspect_err(|_| drop(std::fs::remove_file(&self.path)))?;
        self.sync_folder();
        Progress::say(&format!("Backing up to {}", self.path.display()));
        *slot = Some(file);
        Ok(())
    }

    /// Replaces the undo of an earlier try. Only the owner can read the file.
    pub fn save_undo(&self, operations: &[PatchOp]) -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        writeln!(draft, "{}", serde_json::to_string(operations)?)?;
        draft.as_file().sync_data()?;
        draft.persist(&self.undo_path)?;
        self.sync_folder();
        Ok(())
    }

    /// Makes a new file's name outlast a power cut, where the file system can.
    fn sync_folder(&self) {
        let _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
    }
}

fn append_durably(file: &File, json: &str) -> io::Result<()> {
    // JSON has line breaks only as white space.
    append_line(file, &json.replace(['\r', '\n'], ""))?;
    file.sync_data()
}
