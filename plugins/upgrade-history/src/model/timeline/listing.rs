//! The changes of one operator, as a report lists them.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::Status;

use super::change::{ConditionChange, Effect, InputKind};
use super::spans::SpanKind;
use super::window::Window;
use crate::evidence::time;

/// One change of a condition. Repeats of one event are one change.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub at: Timestamp,
    pub condition: Arc<str>,
    /// Null for a new condition, where the earlier status is not recorded, and if `messageOnly`.
    pub from: Option<Status>,
    /// Null for a removed condition, and if `messageOnly`.
    pub to: Option<Status>,
    /// The status stayed as it was.
    pub message_only: bool,
    pub count: u32,
    /// The last of its `count` occurrences.
    pub last_at: Timestamp,
    /// The known times between `at` and `lastAt`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub also_at: Vec<Timestamp>,
    /// The new message.
    pub message: Arc<str>,
    pub source: InputKind,
}

/// Those in the window, oldest first. `covered_from` is when the operator's data begins.
pub fn changes(
    mut all: Vec<ConditionChange>,
    covered_from: Option<Timestamp>,
    window: &Window,
) -> Vec<Change> {
    let events = all.iter().filter(|change| change.source == InputKind::Event);
    let history_begins = covered_from.or(events.map(ConditionChange::first).min());
    all.retain_mut(|change| {
        // Untimed occurrences may lie on either side of the window's edge, so their event stays whole.
        if change.untimed == 0 {
            change.times.retain(|time| window.contains(time.at));
        }
        !change.times.is_empty()
            && window.touches(Some(change.first()), Some(change.last()))
            && !is_baseline(change, history_begins)
    });
    all.sort_by_key(ConditionChange::first);
    all.into_iter().map(listed).collect()
}

/// A condition that became normal before the operator's history begins is its baseline, not a change.
fn is_baseline(change: &ConditionChange, history_begins: Option<Timestamp>) -> bool {
    if history_begins.is_some_and(|begins| begins <= change.first()) {
        return false;
    }
    let kind = SpanKind::ALL.into_iter().find(|kind| kind.condition() == &*change.condition);
    kind.is_some_and(|kind| change.effect == Effect::Became(kind.normal()))
}

fn listed(change: ConditionChange) -> Change {
    let between = change.times.get(1..change.times.len() - 1).unwrap_or_default();
    Change {
        at: time::millis(change.first()),
        last_at: time::millis(change.last()),
        also_at: between.iter().map(|time| time::millis(time.at)).collect(),
        count: change.untimed.saturating_add(change.times.len() as u32),
        message_only: change.effect == Effect::Message,
        from: change.effect.from(),
        to: change.effect.to(),
        condition: change.condition,
        message: change.message,
        source: change.source,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::timeline::tests::{ON, Row, at, degraded, window};

    #[test]
    fn a_change_is_listed_with_its_occurrences_in_the_window() {
        let normal = Effect::Became(Status::False);
        // The window begins at 10 and the data at 50. Each case ends with the listed counts.
        let cases: [(Row, &[u32]); 5] = [
            ((ON, &[5], 0), &[]),
            ((ON, &[5, 20, 30], 0), &[2]),
            ((ON, &[5, 30], 2), &[4]),
            ((normal, &[20], 0), &[]),
            ((normal, &[50], 0), &[1]),
        ];
        let window = Window { since: Some(at(10)), ..window() };
        for (row, expected) in cases {
            let listed = changes(degraded(&[row]), Some(at(50)), &window);
            assert_eq!(
                Vec::from_iter(listed.iter().map(|change| change.count)),
                expected,
                "{row:?}"
            );
        }
    }
}
