//! The logs and tool outputs that the inputs gave one plugin, or failed to give.

use super::folders::Folders;
use super::input_file::{DumpId, InputFile};
use super::spans::Spans;
use crate::Weight;
use crate::evidence::text::Folded;

pub(super) struct FoundText {
    pub need: usize,
    pub file_name: String,
    /// This is known only after the walk.
    pub dump: Option<DumpId>,
    pub folded: Folded,
}

impl FoundText {
    /// Whether it is a management cluster's own log, in a dump that is about a hosted cluster.
    pub fn is_of_other_cluster(&self, folders: &Folders) -> bool {
        let Some(log) = &self.folded.origin.pod else { return false };
        folders.guest_instead_of(self.dump, Some(&log.namespace)).is_some()
    }

    /// A tool's JSON output is a state, so a newer dump's replaces it. Logs add up.
    pub fn is_replaced(&self, all: &[Self], folders: &Folders, spans: &Spans) -> bool {
        self.file_name.ends_with(".json")
            && all.iter().any(|other| other.is_newer_copy_of(self, folders, spans))
    }

    fn is_newer_copy_of(&self, other: &Self, folders: &Folders, spans: &Spans) -> bool {
        let (Some(own), Some(others)) = (self.dump, other.dump) else { return false };
        let path = &self.file_name[folders.name(own).len()..];
        let other_path = &other.file_name[folders.name(others).len()..];
        self.need == other.need && path == other_path && spans.is_newer(own, others)
    }
}

/// A log or tool output that could not be read.
pub(super) struct LostText {
    pub file: InputFile,
    pub weight: Weight,
    pub cause: String,
    /// The dump's tool could not fetch it. Otherwise the file is damaged.
    pub was_not_served: bool,
}

impl LostText {
    pub fn only_added_detail(&self, folders: &Folders) -> bool {
        match self.weight {
            Weight::Monitoring | Weight::AnyLog => true,
            Weight::Log => self.was_not_served || folders.is_side_file(&self.file),
            Weight::Needed | Weight::Exec => false,
        }
    }
}

/// A dump's tool could not fetch a log, and its file says why.
#[derive(Debug, thiserror::Error)]
#[error("the {log} was not collected: {cause}")]
pub(super) struct NotCollected {
    pub log: String,
    pub cause: String,
}
