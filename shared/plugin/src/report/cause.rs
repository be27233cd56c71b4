//! What a fleet keeps of one problem.

use triage_health::{Finding, Next, Severity};

pub struct Cause {
    pub code: &'static str,
    pub object: String,
    pub severity: Severity,
    pub summary: String,
    pub next: Option<Next>,
}

impl Cause {
    /// `severity` and `summary` are those of the whole problem that starts at this finding.
    pub fn of(finding: &Finding, severity: Severity, summary: &str) -> Self {
        Self {
            code: finding.code,
            object: finding.object.clone(),
            severity,
            summary: summary.to_owned(),
            next: finding.suggestion(),
        }
    }
}
