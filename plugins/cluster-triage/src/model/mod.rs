//! What the four reports say together.

pub mod problems;

use schemars::JsonSchema;
use serde::Serialize;
use triage::{Finding, Missing, Report, Severity, Skipped};

use crate::catalogue::Part;

/// The state of the whole cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// Every check that applies ran, and none found a warning or an error.
    Healthy,
    /// There are warnings, and no error.
    Attention,
    /// There is an error.
    Broken,
    /// No error was found, but some evidence is missing.
    Incomplete,
}

/// The part of a plugin's report that all reports have.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub part: Part,
    pub findings: &'a [Finding],
    pub skipped: &'a [Skipped],
    /// Why it has no whole answer.
    pub errors: &'a [String],
    pub failed_reads: &'a [Missing],
    pub not_applicable: Option<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of<B>(part: Part, report: &'a Report<B>) -> Self {
        Self {
            part,
            findings: &report.findings,
            skipped: &report.skipped,
            errors: &report.errors,
            failed_reads: &report.failed_reads,
            not_applicable: report.not_applicable.as_deref(),
        }
    }

    pub fn applies(&self) -> bool {
        self.not_applicable.is_none()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|it| !it.ignored && it.severity == severity).count()
    }
}

/// Why the run as a whole has no answer.
#[derive(Debug, PartialEq)]
pub enum Failure<'a> {
    Read(&'a Missing),
    /// This plugin has no answer, and one is needed: for a gate, or as no other has one.
    NoAnswer(Part, &'a str),
}

/// Evidence that a dump merely lacks is no failure. For a gate it is, if a plugin has no answer.
pub fn failures<'a>(outlines: &[Outline<'a>], is_gate: bool) -> Vec<Failure<'a>> {
    let applying = || outlines.iter().filter(|it| it.applies());
    let mut failures = Vec::new();
    for failure in applying().flat_map(|it| it.failed_reads).map(Failure::Read) {
        if !failures.contains(&failure) {
            failures.push(failure);
        }
    }
    if failures.is_empty() && (is_gate || outlines.iter().all(|it| !it.errors.is_empty())) {
        let asked = outlines.iter().filter(|it| it.applies() || applying().next().is_none());
        failures
            .extend(asked.filter_map(|it| Some(Failure::NoAnswer(it.part, it.errors.first()?))));
    }
    failures
}

impl Health {
    pub fn of(outlines: &[Outline], has_failed: bool) -> Self {
        let has = |severity| outlines.iter().any(|it| it.count(severity) > 0);
        let has_gaps =
            |it: &Outline| it.applies() && !(it.errors.is_empty() && it.skipped.is_empty());
        if has(Severity::Error) {
            Self::Broken
        } else if has_failed {
            Self::Incomplete
        } else if has(Severity::Warning) {
            Self::Attention
        } else if outlines.iter().any(has_gaps) {
            Self::Incomplete
        } else {
            Self::Healthy
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Healthy => "healthy",
            Self::Attention => "attention",
            Self::Broken => "broken",
            Self::Incomplete => "incomplete",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_answers_are_healthy() {
        let whole = Outline {
            part: Part::EtcdSans,
            findings: &[],
            skipped: &[],
            errors: &[],
            failed_reads: &[],
            not_applicable: None,
        };
        let (errors, forbidden) = (["why".to_owned()], [Missing::Forbidden("no".to_owned())]);
        let skipped = [Skipped { check: "logs".to_owned(), reason: String::new() }];
        let unanswered = Outline { errors: &errors, ..whole };
        let elsewhere =
            Outline { not_applicable: Some("hosted"), failed_reads: &forbidden, ..unanswered };
        // The reports, and whether it is a gate; then the state, and whether the run fails.
        let cases = [
            ([whole, whole], false, (Health::Healthy, false)),
            ([whole, elsewhere], true, (Health::Healthy, false)),
            ([whole, Outline { skipped: &skipped, ..whole }], true, (Health::Incomplete, false)),
            ([whole, unanswered], false, (Health::Incomplete, false)),
            ([whole, unanswered], true, (Health::Incomplete, true)),
            ([elsewhere, unanswered], false, (Health::Incomplete, true)),
            ([elsewhere, elsewhere], false, (Health::Incomplete, true)),
            (
                [whole, Outline { failed_reads: &forbidden, ..whole }],
                false,
                (Health::Incomplete, true),
            ),
        ];
        for (row, (outlines, is_gate, expected)) in cases.into_iter().enumerate() {
            let fails = !failures(&outlines, is_gate).is_empty();
            assert_eq!((Health::of(&outlines, fails), fails), expected, "row {row}");
        }
    }
}
