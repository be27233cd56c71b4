//! Each update, with all that is known of it.

use jiff::Timestamp;
use triage_health::object::{ClusterOperator, ClusterVersion, HistoryEntry};

use super::force::{self, Force, ForceEvidence};
use super::inputs::Inputs;
pub use super::position::{Hop, Outcome, hop, is_pruned, oldest_is_install};
use super::position::{Position, positions};
use super::requests::{self, ReleaseMessage, Request};
use crate::evidence::{release, time};

/// One entry of the history, judged.
pub struct Update<'a> {
    pub entry: &'a HistoryEntry,
    /// `None` for the install, and where pruning may have dropped the entry before.
    pub previous: Option<&'a HistoryEntry>,
    pub outcome: Outcome,
    pub hop: Hop,
    /// It replaced an update that had not completed.
    pub is_retarget: bool,
    pub seconds: Option<f64>,
    pub force: Force,
    pub request: Option<Request>,
}

impl Update<'_> {
    pub fn label(&self) -> &str {
        release::label(&self.entry.version, &self.entry.image)
    }
}

pub fn all<'a>(
    version: &'a ClusterVersion,
    inputs: &Inputs,
    messages: &[ReleaseMessage],
    operators: &[&ClusterOperator],
    forced_image: Option<&str>,
    now: Timestamp,
) -> Vec<Update<'a>> {
    let describe = |position: Position<'a>| {
        let (entry, outcome, hop) = (position.entry(), position.outcome(), position.hop());
        let request = requests::of_entry(position, &inputs.writes);
        let force = force::judge(&ForceEvidence {
            position,
            version,
            operators,
            is_hosted: inputs.is_guest(),
            is_annotated: forced_image
                .is_some_and(|image| release::same_image(image, &entry.image)),
            snapshots: inputs.snapshots.of(entry),
            event_risks: requests::accepted_risks(position, messages),
            logged_force: requests::logged_force(position, &inputs.logs),
            request: request.as_ref(),
        });
        let end = entry.completion_time.or((outcome == Outcome::Running).then_some(now));
        let older = position.previous();
        Update {
            entry,
            previous: older.map(Position::entry),
            outcome,
            hop,
            is_retarget: older.is_some_and(|older| older.outcome() == Outcome::Superseded),
            seconds: entry.started_time.zip(end).map(|(from, to)| time::seconds(from, to)),
            force,
            request,
        }
    };
    positions(version).map(describe).collect()
}
