//! A `--save` archive that was unpacked and packed again has its files in any order. Those that
//! come before their manifest wait here, as it alone tells how much of a list they hold.

use std::io::{self, Read, Seek, SeekFrom};

use tempfile::SpooledTempFile;

use crate::archive::walk::Item;
use crate::dump::input_file::InputFile;
use crate::limits::{self, Limit};

const IN_MEMORY_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct EarlyFiles {
    files: Vec<EarlyFile>,
    /// Their contents, one after another.
    spool: Option<SpooledTempFile>,
}

struct EarlyFile {
    file: InputFile,
    path: String,
    start: u64,
    size: u64,
}

impl EarlyFiles {
    pub fn hold(&mut self, file: &InputFile, path: &str, content: &mut dyn Read) -> io::Result<()> {
        let spool = self.spool.get_or_insert_with(|| SpooledTempFile::new(IN_MEMORY_BYTES));
        let start = spool.stream_position()?;
        let room = limits::OBJECT_FILE_BYTES.saturating_sub(start);
        let size = io::copy(&mut content.take(room + 1), spool)?;
        if size > room {
            return Err(Limit::ObjectFile.into());
        }
        self.files.push(EarlyFile { file: file.clone(), path: path.to_owned(), start, size });
        Ok(())
    }

    pub fn replay(self, mut visit: impl FnMut(InputFile, Item)) -> io::Result<()> {
        let Some(mut spool) = self.spool else { return Ok(()) };
        for EarlyFile { file, path, start, size } in self.files {
            spool.seek(SeekFrom::Start(start))?;
            let (content, size) = (&mut spool.by_ref().take(size), Some(size));
            visit(file, Item { path: &path, is_explicit: false, size, modified: None, content });
        }
        Ok(())
    }
}
