//! Moments of differing precision.

use jiff::{SignedDuration, Timestamp};

/// A time, and whether its fraction of a second is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub at: Timestamp,
    pub is_exact: bool,
}

impl Moment {
    pub fn exact(at: Timestamp) -> Self {
        Self { at, is_exact: true }
    }

    pub fn rough(at: Timestamp) -> Self {
        Self { at, is_exact: false }
    }
}

pub const fn minutes(count: i64) -> SignedDuration {
    SignedDuration::from_mins(count)
}

pub fn plus(at: Timestamp, seconds: i64) -> Timestamp {
    shifted(at, SignedDuration::from_secs(seconds))
}

pub fn shifted(at: Timestamp, by: SignedDuration) -> Timestamp {
    at.checked_add(by).unwrap_or(at)
}

/// Reports give milliseconds. Finer digits only order what happened.
pub fn millis(at: Timestamp) -> Timestamp {
    Timestamp::from_millisecond(at.as_millisecond()).unwrap_or(at)
}

/// The seconds from one time to a later one, as reports give them.
pub fn seconds(from: Timestamp, to: Timestamp) -> f64 {
    (to.as_millisecond() - from.as_millisecond()).max(0) as f64 / 1000.0
}
