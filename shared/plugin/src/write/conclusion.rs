//! How a write ends.

use jiff::Timestamp;
use triage_health::Next;

use super::Outcome;

/// Why nothing may be written, and what would help. Exits 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub reason: String,
    pub next: Vec<Next>,
}

impl Refusal {
    pub fn new(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), next: Vec::new() }
    }

    pub fn suggest(mut self, next: impl IntoIterator<Item = Next>) -> Self {
        self.next.extend(next);
        self
    }
}

/// How a write ended.
#[derive(Debug, Clone, Default)]
pub struct Conclusion {
    pub summary: String,
    pub outcomes: Vec<Outcome>,
    /// Why the goal was not reached. Exits 1.
    pub failure: Option<String>,
    pub next: Vec<Next>,
    /// The time of the last reading, after a wait.
    pub as_of: Option<Timestamp>,
}

impl Conclusion {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// For a refusal that came only after the plan was confirmed.
    pub fn refused(Refusal { reason, next }: Refusal) -> Self {
        let failure = Some("the write was refused".to_owned());
        Self { failure, next, ..Self::new(format!("Nothing was written: {reason}")) }
    }
}
