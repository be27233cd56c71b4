//! Whether a member is up, and what shows that it is not.

use jiff::Timestamp;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Health {
    Healthy,
    /// The member's `signs` say why.
    Down,
    /// There are signs that it is down, and this source says that it is up.
    Disputed(Witness),
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Witness {
    Etcd,
    Pod,
}

/// A sign that a member is down.
#[derive(Debug, Clone, PartialEq)]
pub enum Down {
    NeverStarted,
    NodeGone,
    NodeNotReady,
    /// Its log ends with a fatal line.
    Exited,
    /// With the error of `endpoint health`.
    FailedCheck(String),
    NoLeader,
    /// A must-gather asked every member for its status, and this one gave none.
    NoStatus,
    PodNotReady(String),
    NoPod,
    ReportedUnhealthy,
    /// Its peers logged this dial error, last at this time.
    Unreachable(Timestamp, String),
}
