//! Whether a certificate is within its dates, and on time.

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Moment;

use super::held::{Held, Purpose};
use super::renewer::Renewer;

/// Two clocks that are both right may differ by this much.
const SKEW: SignedDuration = SignedDuration::from_mins(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Fine,
    NotYetValid,
    Expired,
    /// It should have been rotated, and has not expired yet.
    Overdue,
    /// Nothing is known to renew it, and it expires soon.
    Expiring,
}

/// How a certificate is renewed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Renewal {
    /// It rotates by itself, and is on time.
    Automatic,
    /// It should have rotated by now.
    Overdue,
    /// A person must renew it.
    Manual,
    Unknown,
}

impl Renewal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Automatic => "automatic",
            Self::Overdue => "overdue",
            Self::Manual => "manual",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Calendar {
    pub now: Moment,
    pub within: SignedDuration,
}

impl Calendar {
    pub fn state(self, held: &Held) -> State {
        let is_early =
            held.not_before.is_some_and(|start| start.duration_since(self.now.at) > SKEW);
        if held.not_after < self.now.at {
            State::Expired
        } else if is_early && !self.now.is_lower_bound {
            State::NotYetValid
        } else if self.renewal(held) == Renewal::Overdue {
            State::Overdue
        } else if held.due.is_none() && self.is_soon(held) {
            State::Expiring
        } else {
            State::Fine
        }
    }

    pub fn renewal(self, held: &Held) -> Renewal {
        match held.due {
            Some(due) if due < self.now.at => Renewal::Overdue,
            Some(_) => Renewal::Automatic,
            None if held.renewer == Renewer::Unknown => Renewal::Unknown,
            None => Renewal::Manual,
        }
    }

    fn is_soon(self, held: &Held) -> bool {
        let left = held.not_after.duration_since(self.now.at);
        match held.short_life() {
            Some(life) if may_be_replaced(held) => left < self.within.min(life / 10),
            _ => left < self.within,
        }
    }
}

/// Something that was not read may renew a login, or a server's certificate of no known owner.
fn may_be_replaced(held: &Held) -> bool {
    let is_asked_about = held.is_judged && held.purpose == Purpose::Unknown;
    held.purpose == Purpose::Login || (held.renewer == Renewer::Unknown && !is_asked_about)
}
