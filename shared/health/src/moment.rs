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

    /// Never negative.
    pub fn age(self, since: Timestamp) -> SignedDuration {
        self.at.duration_since(since).max(SignedDuration::ZERO)
    }

    /// Whether a state is at least this old at `at`. An unknown start counts as long ago.
    pub fn is_older(self, since: Option<Timestamp>, least: SignedDuration) -> bool {
        since.is_none_or(|since| self.age(since) >= least)
    }

    /// The same, but an unknown start does not count.
    pub fn is_known_older(self, since: Option<Timestamp>, least: SignedDuration) -> bool {
        since.is_some() && self.is_older(since, least)
    }

    /// The same, but in loose files any state may be that old.
    pub fn may_be_older(self, since: Option<Timestamp>, least: SignedDuration) -> bool {
        self.is_lower_bound || self.is_older(since, least)
    }

    /// Whether the condition may have had its status for this long.
    pub fn has_lasted(self, condition: &Condition, least: SignedDuration) -> bool {
        self.may_be_older(condition.last_transition_time, least)
    }
}
