//! The codes that findings have, and how bad each is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something wrong now is an error or a warning. Something that is over is a warning at most.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One entry of a plugin's catalogue, which feeds `explain` and the reference.
#[derive(Debug)]
pub struct Code {
    /// Runbooks match this, so it never changes.
    pub name: &'static str,
    pub severity: Severity,
    /// One short line.
    pub summary: &'static str,
    /// What it means and why it matters.
    pub meaning: &'static str,
    /// What to do about it.
    pub action: &'static str,
}

impl Code {
    /// Each code once, where it first stands.
    pub fn distinct(all: impl IntoIterator<Item = &'static Self>) -> Vec<&'static Self> {
        let mut codes = Vec::new();
        for code in all {
            if !code.is_among(&codes) {
                codes.push(code);
            }
        }
        codes
    }

    pub fn is_among(&self, codes: &[&Self]) -> bool {
        codes.iter().any(|code| code.name == self.name)
    }
}
