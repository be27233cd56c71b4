//! The time that evidence is judged at.

use jiff::{SignedDuration, Timestamp};

use crate::object::Condition;

/// The time that evidence is judged at. It is never read from a clock here.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub at: Timestamp,
    /// It is only the newest time in loose files. They were written then or later, maybe much later.
    pub is_lower_bound: bool,
}

impl Moment {
    pub fn exactly(at: Timestamp) -> Self {
        Self { at, is_lower_bound: false }
    }

    /// Whether the condition has had its status for this long. An unknown age counts as long.
    pub fn has_lasted(self, condition: &Condition, least: SignedDuration) -> bool {
        match condition.last_transition_time {
            Some(since) if !self.is_lower_bound => self.at.duration_since(since) >= least,
            _ => true,
        }
    }
}
