//! The report's fields.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage::object::Status;

use crate::ledger::Gap;

/// What each operator did, over time.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// The start of the time that is pictured.
    pub from: Option<Timestamp>,
    /// Its end.
    pub to: Option<Timestamp>,
    /// The install and updates in that time, oldest first.
    pub periods: Vec<Period>,
    pub operators: Vec<Operator>,
    /// The times at which the ledger's recorder saw nothing.
    pub gaps: Vec<Gap>,
    /// The distinct `OperatorStatusChanged` events, in all the evidence.
    pub status_events: Tally,
    /// The lines of logs that hold such a message.
    pub status_log_lines: Tally,
    /// `--operator` asks for each change to be shown.
    #[serde(skip)]
    pub is_detailed: bool,
}

/// The time of one entry of the history.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Period {
    pub version: String,
    pub install: bool,
    pub from: Timestamp,
    /// Null while it runs.
    pub to: Option<Timestamp>,
}

/// Every status message is counted once.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub total: usize,
    /// Read to its end, clause by clause.
    pub parsed: usize,
    /// A diff of the status, which tells of no transition.
    pub transition_free: usize,
    /// Not understood to its end, or without a time.
    pub unrecognised: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Operator {
    pub name: String,
    /// Whether the evidence would have shown a loss of Available or a Degraded spell. One snapshot
    /// does not.
    pub has_data: bool,
    pub sources: Vec<Source>,
    /// From when its changes are known.
    pub covered_from: Option<Timestamp>,
    /// Until when.
    pub covered_to: Option<Timestamp>,
    /// The newest `operator` version that is known.
    pub version: Option<Arc<str>>,
    /// Of its last new version in the window.
    pub version_reported_at: Option<Timestamp>,
    /// When it was then Available and not Progressing, with its operands at their versions.
    pub levelled_at: Option<Timestamp>,
    /// How often it stopped being Available, an install included. The time before it was first
    /// Available is no loss.
    pub available_losses: Option<u32>,
    /// Whether it was Degraded at any time, an install included.
    pub went_degraded: Option<bool>,
    /// Each new `operator` version.
    pub versions: Vec<VersionReport>,
    /// Each spell of Progressing, of not being Available, and of Degraded.
    pub spans: Vec<Span>,
    /// Conditions that became healthy during an update, with no record of what came before.
    pub unexplained: Vec<Unexplained>,
    /// Oldest first.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub losses: Spells,
    #[serde(skip)]
    pub degradations: Spells,
}

impl Operator {
    /// A count of spells in words. Without data, others may have come before.
    pub fn times(&self, count: u32) -> String {
        let at_least = if self.has_data { "" } else { "at least " };
        match count {
            1 => format!("{at_least}once"),
            _ => format!("{at_least}{count} times"),
        }
    }
}

/// The number of spells of one kind, with those that a repeated event leaves without a time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spells {
    /// Those that are findings.
    pub faults: u32,
    pub at_install: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Event,
    Log,
    Ledger,
    Snapshot,
}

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
    /// The new message.
    pub message: Arc<str>,
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    Progressing,
    Degraded,
    Unavailable,
}

/// When something happened, as to installs and updates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum During {
    Install,
    /// Before a new operator was first Available.
    StartUp,
    Update,
    /// While no update ran.
    Outside,
    /// The evidence has no history.
    Unknown,
}

impl During {
    pub fn is_excused(self) -> bool {
        matches!(self, Self::Install | Self::StartUp)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Span {
    pub kind: SpanKind,
    /// The condition's status: Available may be False or Unknown.
    pub status: Option<Status>,
    /// Null if only its end is recorded.
    pub from: Option<Timestamp>,
    /// Null if no end is recorded.
    pub to: Option<Timestamp>,
    /// The newest snapshot shows it still so.
    pub ongoing: bool,
    /// For an ongoing one, so far.
    pub seconds: Option<f64>,
    pub message: Arc<str>,
    pub during: During,
    /// The version of the update that it fell in.
    pub update: Option<String>,
}

/// An operator's report of a new version.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VersionReport {
    pub version: Arc<str>,
    pub from: Option<Arc<str>>,
    pub reported_at: Option<Timestamp>,
    /// Where the time is not known, it was no later than this.
    pub reported_by: Option<Timestamp>,
    /// Whether the operator was Available right after the report.
    pub available: Option<bool>,
    /// If it was not, when it became so.
    pub available_at: Option<Timestamp>,
    pub levelled_at: Option<Timestamp>,
    /// Whether it levelled later than the grace period allows.
    pub early: Option<bool>,
    /// From the report until it levelled, or until the evidence ends. A lower bound without
    /// `reportedAt`.
    pub early_seconds: Option<f64>,
    /// The Progressing message that stood meanwhile, or the operand that came late.
    pub message: Option<Arc<str>>,
    pub during: During,
    /// The version of the update that it fell in.
    pub update: Option<String>,
}

impl VersionReport {
    pub fn time(&self) -> Option<Timestamp> {
        self.reported_at.or(self.reported_by)
    }

    pub fn is_fault(&self) -> bool {
        self.early == Some(true) && !self.during.is_excused()
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Unexplained {
    pub condition: Arc<str>,
    pub at: Timestamp,
}
