//! The ledger on disk: resuming it, and appending what is new.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use same_file::Handle;
use triage_client::limits;
use triage_text::redact;

use super::streams::Feed;
use crate::evidence::ledger::{FORMAT, FORMAT_VERSION, Record, RecordBody, format_version};
use crate::evidence::parse::fingerprint;

pub struct LedgerFile {
    file: File,
    path: PathBuf,
    identity: Handle,
    /// The length that this recorder left it with.
    length: u64,
    /// The last state that was written of each object.
    states: HashMap<Subject, u64>,
    pub cluster_id: Option<String>,
    pub is_resumed: bool,
    /// The objects that this run has appended.
    pub changes: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Version,
    /// An object whose removal is recorded.
    Named(Feed, String),
    Event(u64),
}

/// What a record is about, and a fingerprint of the part that matters, as it is stored.
fn state(body: &RecordBody) -> Option<(Subject, u64)> {
    let (subject, json) = match body {
        RecordBody::ClusterVersion { object, .. } => {
            (Subject::Version, serde_json::to_string(&(&object.spec, &object.status)))
        }
        RecordBody::ClusterOperator { object, .. } => {
            let subject = Subject::Named(Feed::OPERATORS, object.metadata.name.clone());
            (subject, serde_json::to_string(&object.status))
        }
        RecordBody::OperatorDeleted { name } => {
            return Some((Subject::Named(Feed::OPERATORS, name.clone()), DELETED));
        }
        RecordBody::Node { object, .. } => {
            let state = object.stored_state();
            (Subject::Named(Feed::NODES, object.name().into()), serde_json::to_string(&state))
        }
        RecordBody::Pool { object, .. } => {
            let state = (&object.spec, &object.status);
            (Subject::Named(Feed::POOLS, object.name().into()), serde_json::to_string(&state))
        }
        RecordBody::MachineDeleted { stream, name } => {
            return Some((Subject::Named(Feed::Machines(*stream), name.clone()), DELETED));
        }
        RecordBody::Event { object } => {
            (Subject::Event(object.id()), serde_json::to_string(object))
        }
        _ => return None,
    };
    Some((subject, fingerprint(redact::stored(&json.ok()?))))
}

const DELETED: u64 = 0;

impl LedgerFile {
    /// Refuses a file that is not a ledger, and one that another recorder holds.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("this is not a regular file"));
        }
        let file = triage_client::create_private(path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another recorder is writing to it"),
            TryLockError::Error(error) => error,
        })?;
        let mut ledger = Self {
            identity: Handle::from_file(file.try_clone()?)?,
            file,
            path: path.to_owned(),
            length: 0,
            states: HashMap::new(),
            cluster_id: None,
            is_resumed: false,
            changes: 0,
        };
        ledger.resume()?;
        ledger.length = ledger.file.metadata()?.len();
        Ok(ledger)
    }

    fn resume(&mut self) -> io::Result<()> {
        let opening = format!("{{\"format\":\"{FORMAT}\"");
        let mut reader = BufReader::new(self.file.try_clone()?);
        let (mut bytes, mut whole_length) = (Vec::new(), 0);
        loop {
            bytes.clear();
            if reader.by_ref().take(limits::LINE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(());
            }
            let line = String::from_utf8_lossy(&bytes);
            let is_ours = line.starts_with(&opening) || opening.starts_with(&*line);
            let version = format_version(&line);
            if whole_length == 0 && !is_ours && version.is_none() {
                return Err(io::Error::other(
                    "the file exists and is not a ledger; choose a new file",
                ));
            }
            if let Some(version) = version.filter(|version| *version != FORMAT_VERSION) {
                return Err(io::Error::other(format!(
                    "the ledger has format version {version}, but this release writes {FORMAT_VERSION}; \
                     choose a new file"
                )));
            }
            if let Ok(Record { body, .. }) = serde_json::from_str(&line) {
                self.is_resumed = true;
                self.states.extend(state(&body));
                if let RecordBody::Start { cluster_id: Some(id), .. } = body {
                    self.cluster_id = Some(id);
                }
            }
            if !line.ends_with('\n') && reader.fill_buf()?.is_empty() {
                // Only a record of ours that a kill cut short is dropped.
                if is_ours && version.is_none() {
                    return self.file.set_len(whole_length);
                }
                return self.file.write_all(b"\n");
            }
            whole_length += bytes.len() as u64;
        }
    }

    /// The objects that exist, as far as the ledger knows.
    pub fn names(&self, feed: Feed) -> Vec<String> {
        let name = |(subject, state): (&Subject, &u64)| match subject {
            Subject::Named(of, name) if *of == feed && *state != DELETED => Some(name.clone()),
            _ => None,
        };
        self.states.iter().filter_map(name).collect()
    }

    /// Appends a record, unless it repeats an object's last state. One write holds the whole line,
    /// so a kill cannot damage another line.
    pub fn append(&mut self, at: Timestamp, body: RecordBody) -> io::Result<()> {
        if let Some((subject, state)) = state(&body) {
            if self.states.insert(subject, state) == Some(state) {
                return Ok(());
            }
            self.changes += 1;
        }
        let record = Record { format: FORMAT.to_owned(), format_version: FORMAT_VERSION, at, body };
        let json = redact::stored(&serde_json::to_string(&record)?);
        let line = triage_text::printable_json(&json);
        self.check()?;
        triage_client::append_line(&self.file, &line)?;
        self.length += line.len() as u64 + 1;
        Ok(())
    }

    /// Fails if the path no longer leads to what was written. Writes to a removed file succeed, so
    /// nothing else would show it.
    pub fn check(&self) -> io::Result<()> {
        let what = match self.path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => "removed or renamed",
            Err(error) => return Err(error),
            Ok(now) if !now.is_file() || Handle::from_path(&self.path)? != self.identity => {
                "replaced"
            }
            Ok(now) if now.len() != self.length => "changed by another program",
            Ok(_) => return Ok(()),
        };
        Err(io::Error::other(format!(
            "the ledger was {what} while it was being recorded, so recording has stopped; run \
             the command again to record from now on"
        )))
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()?;
        self.check()
    }
}
