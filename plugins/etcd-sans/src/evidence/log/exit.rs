//! The lines with which etcd exits, and what each means.

use serde::{Deserialize, Serialize};
use triage_text::{self as text, has_any};

use super::record::{Format, Record};

const QUOTE_LENGTH: usize = 300;
const REMOVED: &str = "the member has been permanently removed from the cluster";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    DiskFull,
    DiskFails,
    PortInUse,
    AddressGone,
    DamagedWal,
    DamagedDatabase,
    /// The database is missing, or older than the last snapshot.
    DatabaseBehind,
    LostData,
    Diverged,
    Removed,
    OtherCluster,
    TooOld,
    Other,
}

/// The first that fits. An error of the system comes first, since it may be wrapped in any other.
const CAUSES: [(Cause, &[&str]); 12] = [
    (Cause::DiskFull, &["no space left on device", "disk quota exceeded"]),
    (Cause::DiskFails, &["input/output error", "read-only file system"]),
    (Cause::PortInUse, &["address already in use"]),
    (Cause::AddressGone, &["cannot assign requested address"]),
    (
        Cause::DamagedWal,
        &[
            "walpb: crc mismatch",
            "wal: crc mismatch",
            "cannot be repaired",
            "wal: file not found",
            "wal: max entry size limit exceeded",
            "wal: slice bounds out of range",
            "wal: snapshot not found",
        ],
    ),
    (
        Cause::DamagedDatabase,
        &[
            "invalid database",
            "freepages: failed to get all reachable pages",
            "Page expected to be",
            "already freed",
            "invalid freelist page",
            "invalid page type",
            "file size too small",
            "SIGBUS",
        ],
    ),
    (Cause::DatabaseBehind, &["recover v3 backend from snapshot", "backend from snapshot error"]),
    (Cause::LostData, &["has already been bootstrapped", "tocommit("]),
    (Cause::Diverged, &["found data inconsistency with peers", "found hash mismatch"]),
    (Cause::Removed, &[REMOVED]),
    (Cause::OtherCluster, &["cluster ID mismatch"]),
    (Cause::TooOld, &["invalid downgrade", "cluster cannot be downgraded"]),
];

/// etcd's own words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quote(pub String);

impl Quote {
    pub(super) fn of(record: &Record) -> Self {
        let mut words = record.message.to_owned();
        if let Some(error) = record.field(r#""error":"#) {
            words = format!("{words}: {}", error.replace("\\\"", "\""));
        }
        Self(text::cut_middle(&words, QUOTE_LENGTH))
    }

    pub fn cause(&self) -> Cause {
        let found = CAUSES.iter().find(|(_, signs)| has_any(&self.0, signs));
        found.map_or(Cause::Other, |(cause, _)| *cause)
    }

    /// Of `listen tcp ADDRESS: bind: …`.
    pub fn address(&self) -> Option<&str> {
        text::between(&self.0, "listen tcp ", ": ")
    }
}

/// The line's words, if etcd exits after it.
pub(super) fn parse(record: &Record) -> Option<Quote> {
    if record.format != Format::Bare {
        // These two are no fatal lines, and the fatal line that follows may not say why.
        let is_last = record.is_fatal
            || record.message == "creating peer listener failed"
            || record.message == REMOVED
            || (record.message == "server error" && record.body().contains(REMOVED));
        return is_last.then(|| Quote::of(record));
    }
    let starts = ["panic: ", "fatal error: ", "[signal SIGBUS"];
    let is_crash = starts.iter().any(|start| record.message.starts_with(start));
    let known = || Some(Quote::of(record)).filter(|quote| quote.cause() != Cause::Other);
    let crash = || is_crash.then(|| Quote::of(record));
    match record.unit {
        // Before 3.5, etcd writes to the journal without a level.
        Some("etcd") if !record.message.contains("cluster ID") => known().or_else(crash),
        // k3s runs much else in the same process.
        Some(unit) if unit != "etcd" => is_crash.then(known).flatten(),
        _ => crash(),
    }
}
