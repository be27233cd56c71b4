//! The names of backups: `PLUGIN-backup-TIME-PID`, and an ending.

use std::sync::LazyLock;

use regex::Regex;

pub const OBJECTS: &str = ".json";
pub const UNDO: &str = ".undo";

pub fn new(plugin: &str) -> String {
    format!("{plugin}-backup-{}", stamp())
}

/// `TIME-PID`, which keeps the files of different runs apart.
pub(crate) fn stamp() -> String {
    let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
    format!("{time}-{}", std::process::id())
}

/// Whether the path leads to a backup's file with this ending.
pub(crate) fn matches(path: &str, ending: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("-backup-[0-9]{8}T[0-9]{6}Z-[0-9]+$").expect("the pattern is valid")
    });
    path.contains("-backup-") && path.strip_suffix(ending).is_some_and(|name| NAME.is_match(name))
}
