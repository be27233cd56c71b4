//! How long a state has lasted.

use jiff::{SignedDuration, Timestamp};

pub const fn minutes(count: i64) -> SignedDuration {
    SignedDuration::from_mins(count)
}

/// The moment to judge at.
#[derive(Debug, Clone, Copy)]
pub struct Now {
    pub at: Timestamp,
    /// It is the newest time in loose files, which may have been written much later.
    pub is_lower_bound: bool,
}

impl Now {
    pub fn age(self, since: Timestamp) -> SignedDuration {
        self.at.duration_since(since).max(SignedDuration::ZERO)
    }

    /// An unknown start counts as long ago.
    pub fn has_lasted(self, since: Option<Timestamp>, least: SignedDuration) -> bool {
        since.is_none_or(|since| self.age(since) >= least)
    }

    pub fn is_known_to_last(self, since: Option<Timestamp>, least: SignedDuration) -> bool {
        since.is_some() && self.has_lasted(since, least)
    }

    pub fn may_have_lasted(self, since: Option<Timestamp>, least: SignedDuration) -> bool {
        self.is_lower_bound || self.has_lasted(since, least)
    }
}
