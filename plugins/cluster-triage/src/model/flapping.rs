//! Operators whose state changed just when something stalled.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::Condition;
use triage_health::operator::Unwell;

use crate::evidence::Operator;

/// An operator waits two minutes before it reports Degraded.
const SOON_AFTER: SignedDuration = SignedDuration::from_mins(3);

#[derive(Clone, Copy, Default)]
pub struct Changes<'a>(pub &'a [Operator]);

impl<'a> Changes<'a> {
    pub fn became_unwell(self, name: &str, moments: &[Timestamp]) -> bool {
        let operator = self.0.iter().find(|operator| operator.metadata.name == name);
        let unwell = operator.and_then(|operator| Unwell::of(&operator.status.conditions));
        unwell
            .is_some_and(|unwell| unwell.conditions().all(|condition| follows(condition, moments)))
    }

    /// Those that were unwell then, and are well again.
    pub fn flapped(self, moments: &[Timestamp]) -> Vec<&'a str> {
        let has_flapped = |operator: &&Operator| {
            let conditions = &operator.status.conditions;
            let mut states = ["Available", "Degraded"]
                .into_iter()
                .filter_map(|kind| Condition::find(conditions, kind));
            Unwell::of(conditions).is_none() && states.any(|condition| follows(condition, moments))
        };
        self.0.iter().filter(has_flapped).map(|operator| operator.metadata.name.as_str()).collect()
    }
}

fn follows(condition: &Condition, moments: &[Timestamp]) -> bool {
    let Some(changed) = condition.last_transition_time else { return false };
    moments.iter().any(|at| *at <= changed && changed.duration_since(*at) <= SOON_AFTER)
}
