//! What `--since` adds to the report.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Severity;

use crate::model::Health;
use crate::model::differences::Difference;

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    pub since: Since,
    /// The earlier problems that were looked for, and are gone.
    pub resolved: Vec<Earlier>,
    /// The earlier problems whose evidence is missing now.
    pub unknown: Vec<Earlier>,
    pub differences: Vec<Difference>,
}

/// The earlier report.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Since {
    pub as_of: Timestamp,
    pub state: Health,
}

/// A problem of the earlier report, in its words.
#[derive(Serialize, JsonSchema)]
pub struct Earlier {
    pub cause: String,
    pub summary: String,
    pub severity: Severity,
    /// Why it is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}
