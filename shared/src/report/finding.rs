use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Next, NextKind, Severity};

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
    #[serde(skip)]
    pub next_kind: NextKind,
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
            next_kind: NextKind::default(),
            ignored: false,
        }
    }

    /// Adds lines of evidence. Each is shown as one paragraph, so split multi-line text first.
    pub fn evidence<T: Into<String>>(mut self, lines: impl IntoIterator<Item = T>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Sets the next step. `None` leaves the finding as it is.
    pub fn suggest(self, next: impl Into<Option<Next>>) -> Self {
        match next.into() {
            Some(Next { kind, text }) => Self { next: Some(text), next_kind: kind, ..self },
            None => self,
        }
    }

    pub fn suggestion(&self) -> Option<Next> {
        Some(Next { kind: self.next_kind, text: self.next.clone()? })
    }

    /// Lowers the severity, for a fault that is over.
    pub fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }
}
