//! The shape of every finding: a headline, some sentences, and steps.

use triage_health::{Code, Finding, Next};

use super::words;

pub struct Steps {
    /// Where and how to take them. These end the finding's message.
    pub note: Option<String>,
    pub all: Vec<Next>,
}

impl Steps {
    pub fn of(all: impl IntoIterator<Item = Next>) -> Self {
        Self { note: None, all: all.into_iter().collect() }
    }

    pub fn advice(text: impl Into<String>) -> Self {
        Self::of([Next::advice(text)])
    }
}

/// `sentences` follow the headline in the message.
pub fn finding_about(
    code: &Code,
    object: String,
    headline: String,
    sentences: Vec<String>,
    steps: Steps,
) -> Finding {
    let message = [words::sentence(&headline)].into_iter().chain(sentences).chain(steps.note);
    Finding::new(code, object, Vec::from_iter(message).join(" "))
        .titled(headline)
        .suggest_steps(steps.all)
}
