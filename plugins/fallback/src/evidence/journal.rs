//! A kubelet's journal, of which only the lines about static pods are read.

use triage_client::{Fold, Line};
use triage_health::node::journal::{self, Journal};

#[derive(Default)]
pub struct KubeletJournal(pub Journal);

impl Fold for KubeletJournal {
    /// Only the objects tell which lines matter. Those are then supplied as an excerpt.
    fn line(&mut self, line: &str) -> Line {
        self.0.push(line);
        if journal::is_excerpt(line) { Line::Kept } else { Line::Dropped }
    }
}
