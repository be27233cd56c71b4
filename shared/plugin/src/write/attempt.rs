//! What has become of one step.

use triage_client::cluster::Failure;

use super::{Outcome, State, Step};

/// What became of one step.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Applied {
    Done,
    /// The object is no longer the one that was judged. Nothing was written: read and judge again.
    Conflict,
    /// The object no longer exists. Nothing was written.
    Gone,
    /// The server was not reached, or its reply was lost: the write may have landed. Read and
    /// judge again.
    Unknown(String),
    /// Nothing was written, and trying again will not help.
    Refused(String),
}

impl Applied {
    /// A write whose reply was lost may land late. So a later failure leaves the state as it was.
    pub fn state_after(&self, before: State) -> State {
        match self {
            Self::Done => State::Done,
            Self::Unknown(_) => State::Unknown,
            Self::Conflict | Self::Gone | Self::Refused(_) => before,
        }
    }
}

impl From<Failure> for Applied {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Status { code: 409, .. } => Self::Conflict,
            Failure::Status { code: 404, is_about_object: true, .. } => Self::Gone,
            Failure::Status { code: 400..500, .. } => Self::Refused(failure.to_string()),
            _ => Self::Unknown(failure.to_string()),
        }
    }
}

/// One step of a plan, and what has become of it.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// As it was last judged.
    pub step: Step,
    /// `Unknown` means that a write was sent and may have landed.
    pub state: State,
    /// Why it is in that state. Empty if the server accepted the write.
    pub detail: String,
    /// It is to be judged again.
    pub is_open: bool,
}

impl Attempt {
    /// `done` words a write that the server accepted: `approved`.
    pub fn outcome(&self, done: &str) -> Outcome {
        let detail = if self.detail.is_empty() { done } else { &self.detail };
        Outcome::new(&self.step.target, self.state, detail)
    }
}

/// What fresh evidence says of an open attempt.
#[derive(Debug, Clone, PartialEq)]
pub enum Recheck {
    /// Send this: the change that was confirmed, pinned to the version just read.
    Send(Step),
    /// The goal is reached already.
    Done(String),
    /// It must not be written.
    Drop(String),
    /// It cannot be judged now. Read again.
    Later(String),
    /// Another change is needed. If the user can be asked and nothing was written, the driver
    /// starts again with a new plan. Otherwise this is `Drop`.
    Replan(String),
}
