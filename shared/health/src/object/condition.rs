//! A condition of any object.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_text::{self as text, or_default};

/// A condition's status.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
)]
pub enum Status {
    True,
    False,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: Status,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub last_transition_time: Option<Timestamp>,
    #[serde(skip_serializing)]
    pub last_heartbeat_time: Option<Timestamp>,
    #[serde(skip_serializing)]
    pub last_update_time: Option<Timestamp>,
}

impl Condition {
    pub fn find<'a>(conditions: &'a [Self], kind: &str) -> Option<&'a Self> {
        conditions.iter().find(|condition| condition.kind == kind)
    }

    /// The condition of this type, if it has this status.
    pub fn when<'a>(conditions: &'a [Self], kind: &str, status: Status) -> Option<&'a Self> {
        Self::find(conditions, kind).filter(|condition| condition.status == status)
    }

    /// Whether it reports a fault, going by the name of its type.
    pub fn is_bad(&self) -> bool {
        let ends = |endings: &[&str]| endings.iter().any(|ending| self.kind.ends_with(ending));
        if ends(&["Degraded", "Failing"]) {
            self.status != Status::False
        } else if ends(&["Pressure", "Unavailable", "Problem", "Deadlock", "ReadonlyFilesystem"])
            || ends(&["ConfigurationError", "AdmissionError", "Invalid", "Unhealthy"])
            || self.kind.starts_with("Frequent")
        {
            self.status == Status::True
        } else {
            (ends(&["Available"]) || matches!(&*self.kind, "Ready" | "EtcdIsVoter"))
                && self.status != Status::True
        }
    }

    pub fn is_true(&self) -> bool {
        self.status == Status::True
    }

    /// `Degraded=True`.
    pub fn state(&self) -> String {
        format!("{}={:?}", self.kind, self.status)
    }

    /// `Degraded=True since TIME (REASON): MESSAGE`, on one line.
    pub fn quote(&self) -> String {
        let mut quote = self.state();
        if let Some(since) = self.last_transition_time {
            quote += &format!(" since {}", text::time(since));
        }
        if !self.reason.is_empty() {
            quote += &format!(" ({})", self.reason);
        }
        if !self.message.is_empty() {
            quote += &format!(": {}", text::one_line(&self.message));
        }
        quote
    }
}
