//! The state of the cluster, from the parts that every report has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage_health::{Code, Finding, Objection, Severity};
use triage_plugin::{Body, Report, Skipped};

use crate::catalogue::Part;

/// The state of the whole cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// Every check that this source allows ran, and none found a warning or an error.
    Healthy,
    /// There are warnings, or a gate says no. Nothing is known to be broken.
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
    /// That it has no answer is usual for this source or account.
    pub is_no_answer_expected: bool,
    pub not_applicable: Option<&'a str>,
    pub looks_for: fn(&Code) -> bool,
}

impl<'a> Outline<'a> {
    pub fn of<B: Body>(part: Part, report: &'a Report<B>) -> Self {
        Self {
            part,
            findings: &report.findings,
            skipped: &report.skipped,
            errors: &report.errors,
            is_no_answer_expected: report.is_no_answer_expected && report.failed_reads.is_empty(),
            not_applicable: report.not_applicable.as_deref(),
            looks_for: B::looks_for,
        }
    }

    pub fn of_findings(part: Part, findings: &'a [Finding]) -> Self {
        Self {
            part,
            findings,
            skipped: &[],
            errors: &[],
            is_no_answer_expected: false,
            not_applicable: None,
            looks_for: |_| true,
        }
    }

    pub fn applies(&self) -> bool {
        self.not_applicable.is_none()
    }

    pub fn counted(&self) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(|finding| !finding.ignored)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counted().filter(|finding| finding.severity == severity).count()
    }

    pub fn has_answer(&self) -> bool {
        self.errors.is_empty()
    }

    /// Why it has no answer, if it should have one.
    fn missing_answer(&self) -> Option<&'a String> {
        if !self.applies() || self.is_no_answer_expected {
            return None;
        }
        self.errors.first()
    }

    /// Whether it skipped a check whose evidence this source can hold.
    pub fn has_gaps(&self) -> bool {
        self.applies() && self.skipped.iter().any(|skipped| !skipped.expected)
    }
}

/// A question that `--to` or `--off-for` asks, and the report that answers it.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub objection: Objection,
    pub answer: Outline<'a>,
}

/// The plugins whose lack of an answer fails the run, each with its reason. Evidence that files
/// merely lack is no failure, unless a gate is asked or no plugin has an answer.
pub fn missing_answers<'a>(
    outlines: &[Outline<'a>],
    gates: &[Gate<'a>],
) -> Vec<(Part, &'a String)> {
    let is_answer_required = !gates.is_empty() || !outlines.iter().any(Outline::has_answer);
    let mut candidates = Vec::new();
    for Gate { answer, .. } in gates {
        candidates.push((answer.part, answer.errors.first()));
    }
    if is_answer_required {
        // Files that have the control plane's objects are enough for a gate.
        let required = outlines.iter().filter(|outline| outline.part != Part::WorkloadTrace);
        candidates.extend(required.map(|outline| (outline.part, outline.missing_answer())));
    }
    if !outlines.iter().any(Outline::applies) {
        candidates.extend(outlines.iter().map(|outline| (outline.part, outline.errors.first())));
    }
    let mut missing = Vec::new();
    for (part, why) in candidates {
        if let Some(why) = why
            && !missing.contains(&(part, why))
        {
            missing.push((part, why));
        }
    }
    missing
}

impl Health {
    pub fn of(outlines: &[Outline], alerts: &[Finding], has_failed: bool) -> Self {
        let alerts = alerts.iter().filter(|alert| !alert.ignored);
        let findings = || outlines.iter().flat_map(Outline::counted).chain(alerts.clone());
        let lacks_evidence =
            outlines.iter().any(|it| it.missing_answer().is_some() || it.has_gaps());
        if findings().any(Finding::is_fault) {
            Self::Broken
        } else if has_failed {
            Self::Incomplete
        } else if findings().any(|finding| finding.severity >= Severity::Warning) {
            Self::Attention
        } else if lacks_evidence || !outlines.iter().any(Outline::has_answer) {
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
    use triage_plugin::Gap;

    use super::*;

    #[test]
    fn only_whole_answers_are_healthy() {
        let whole = Outline::of_findings(Part::EtcdSans, &[]);
        let errors = ["why".to_owned()];
        let skipped = |expected| [Skipped::named("logs", Gap::new("").expected_if(expected))];
        let (lacking, never_held) = (skipped(false), skipped(true));
        let unanswered = Outline { errors: &errors, ..whole };
        let as_expected = Outline { is_no_answer_expected: true, ..unanswered };
        let elsewhere = Outline { not_applicable: Some("hosted"), ..unanswered };
        // The reports, and whether the first answers a gate; then the state, and whether the run fails.
        let cases = [
            ([whole, whole], false, (Health::Healthy, false)),
            ([whole, elsewhere], true, (Health::Healthy, false)),
            ([whole, Outline { skipped: &lacking, ..whole }], true, (Health::Incomplete, false)),
            ([whole, Outline { skipped: &never_held, ..whole }], true, (Health::Healthy, false)),
            ([whole, unanswered], false, (Health::Incomplete, false)),
            ([whole, unanswered], true, (Health::Incomplete, true)),
            ([whole, as_expected], true, (Health::Healthy, false)),
            ([as_expected, elsewhere], false, (Health::Incomplete, false)),
            ([elsewhere, whole], true, (Health::Incomplete, true)),
            ([elsewhere, unanswered], false, (Health::Incomplete, true)),
            ([elsewhere, elsewhere], false, (Health::Incomplete, true)),
        ];
        for (row, (outlines, is_gate, expected)) in cases.into_iter().enumerate() {
            let gate =
                is_gate.then_some(Gate { objection: Objection::Update, answer: outlines[0] });
            let fails = !missing_answers(&outlines, gate.as_slice()).is_empty();
            assert_eq!((Health::of(&outlines, &[], fails), fails), expected, "row {row}");
        }
    }
}
