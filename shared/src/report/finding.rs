use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tone;
use crate::Check;

/// Something wrong now is an error or a warning. Something that is over is a warning at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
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

    pub fn tone(self) -> Tone {
        match self {
            Self::Info => Tone::Plain,
            Self::Warning => Tone::Warning,
            Self::Error => Tone::Bad,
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

/// Something that the reader should know or act on.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    /// Stable; `explain CODE` says what it means.
    pub code: &'static str,
    pub severity: Severity,
    /// What it is about, as `--ignore CODE:OBJECT` takes it.
    pub object: String,
    pub message: String,
    pub evidence: Vec<String>,
    /// The next command to run, or the next step.
    pub next: Option<String>,
    /// `--ignore` left it out of the exit code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignored: bool,
}

impl Finding {
    pub fn new(code: &Code, object: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            code: code.name,
            severity: code.severity,
            object: object.into(),
            message: message.into(),
            evidence: Vec::new(),
            next: None,
            ignored: false,
        }
    }

    /// Adds lines of evidence. Each is shown as one paragraph, so split multi-line text first.
    pub fn evidence<T: Into<String>>(mut self, lines: impl IntoIterator<Item = T>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self
    }

    /// A command from [`crate::Commands`], which is never wrapped, or a sentence, which is.
    pub fn next(self, next: impl Into<String>) -> Self {
        Self { next: Some(next.into()), ..self }
    }

    /// Lowers the severity, for a fault that is over.
    pub fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }
}

/// A check that did not run, or ran on part of its evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    /// The name that `--require` takes.
    pub check: String,
    pub reason: String,
}

impl Skipped {
    pub fn new(check: &Check, reason: impl ToString) -> Self {
        Self { check: check.name.to_owned(), reason: reason.to_string() }
    }
}
