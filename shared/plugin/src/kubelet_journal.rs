//! Joins `client`'s reader of texts to `health`'s parser of a kubelet's journal. Those two crates
//! do not use each other.

use triage_client::{Fold, Line, TextKind, Weight};
use triage_health::node::journal::{self, Journal};

/// The lines of a kubelet's journal that have one of its kind's needles.
#[derive(Default)]
pub struct KubeletJournal(pub Journal);

impl KubeletJournal {
    /// A journal only adds a cause to a finding. So a damaged one fails no run.
    pub const fn kind(name: &'static str, needles: &'static [&'static str]) -> TextKind {
        TextKind {
            name,
            what: "kubelet journal",
            needles,
            pod_logs: |_| false,
            recognises: Some(|file| journal::is_journal(file.path, file.head)),
            weight: Weight::Monitoring,
            to_save: str::to_owned,
        }
    }
}

impl Fold for KubeletJournal {
    /// Only the objects tell which lines matter. Those are then supplied as an excerpt.
    fn line(&mut self, line: &str) -> Line {
        self.0.push(line);
        if journal::is_excerpt(line) { Line::Kept } else { Line::Dropped }
    }
}
