//! Which problems are new, and what became of the earlier ones.

use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Finding;

use super::snapshot::{Fact, Problem, Sight};
use crate::catalogue::{ASIDE_CODES, Part, SYMPTOM_CODES};

/// How a problem compares with the earlier report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Same,
    /// A finding has a higher severity, or more objects are affected.
    Worse,
}

/// What became of an earlier problem.
#[derive(Debug, PartialEq)]
pub enum Fate {
    /// It is still reported, if only as ignored.
    Stays,
    Resolved,
    /// It is not reported, and this is why that proves nothing.
    Unknown(String),
}

/// The later report, as far as it can tell that a finding is over.
pub trait Witness {
    /// Why the lack of this finding proves nothing. `then` is what the earlier report saw.
    fn doubt(&self, fact: &Fact, then: &Sight) -> Option<String>;

    fn findings(&self) -> &[Finding];
}

impl Fact {
    /// A workload keeps its fault when only the word for it changes, as in a crash loop.
    fn is_same_fault(&self, other: &Self) -> bool {
        let are_traced = self.plugin == Part::WorkloadTrace && other.plugin == Part::WorkloadTrace;
        self.object == other.object && (self.code == other.code || are_traced)
    }

    /// It says that an object is unwell, and the other may say why.
    fn is_symptom_of(&self, other: &Self) -> bool {
        self.object == other.object
            && SYMPTOM_CODES.contains(&&*self.code)
            && !ASIDE_CODES.contains(&&*other.code)
    }
}

impl Problem {
    /// A shared symptom is not enough: one of the two must have the other's cause.
    pub fn continues(&self, earlier: &Self) -> bool {
        self.is_part_of(earlier) || earlier.is_part_of(self)
    }

    fn is_part_of(&self, other: &Self) -> bool {
        let (Some(cause), Some(theirs)) = (self.findings.first(), other.findings.first()) else {
            return false;
        };
        cause.is_symptom_of(theirs) || other.findings.iter().any(|fact| fact.is_same_fault(cause))
    }

    pub fn change_since(&self, earlier: &[Self]) -> Change {
        let before = earlier.iter().filter(|own| self.continues(own));
        let before = Vec::from_iter(before.flat_map(|own| &own.findings));
        let was_as_bad = |fact: &Fact| {
            before.iter().any(|then| then.object == fact.object && then.severity >= fact.severity)
        };
        if before.is_empty() {
            Change::New
        } else if self.findings.iter().all(was_as_bad) {
            Change::Same
        } else {
            Change::Worse
        }
    }

    pub fn fate(&self, later: &[Self], witness: &impl Witness) -> Fate {
        let is_ignored = |fact: &Fact| {
            let mut ignored = witness.findings().iter().filter(|own| own.ignored);
            ignored.any(|own| own.code == fact.code && own.object == fact.object)
        };
        if later.iter().any(|own| own.continues(self))
            || self.findings.first().is_some_and(is_ignored)
        {
            return Fate::Stays;
        }
        // An alert that only followed from the cause adds detail.
        let needed = self.findings.iter().enumerate();
        let mut needed = needed.filter(|(at, fact)| *at == 0 || fact.plugin != Part::ClusterTriage);
        needed
            .find_map(|(_, fact)| witness.doubt(fact, &self.seen_with))
            .map_or(Fate::Resolved, Fate::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use triage_health::Severity;

    use super::*;

    /// Each finding is `CODE OBJECT`, and a warning if it ends in `?`.
    fn problem(findings: &[&str]) -> Problem {
        let fact = |words: &&str| {
            let (code, object) = words.trim_end_matches('?').split_once(' ').unwrap();
            let severity = if words.ends_with('?') { Severity::Warning } else { Severity::Error };
            Fact {
                plugin: Part::Fallback,
                code: code.into(),
                object: object.into(),
                severity,
                chain: vec![],
            }
        };
        Problem {
            cause: String::new(),
            summary: String::new(),
            severity: Severity::Error,
            findings: findings.iter().map(fact).collect(),
            seen_with: Sight::default(),
        }
    }

    #[test]
    fn a_problem_is_known_by_its_cause_and_not_by_a_symptom() {
        let cases: [(&[&str], &[&str], Change); 9] = [
            (&["a x", "s y"], &["a x"], Change::Same),
            (&["a x", "s y"], &["s y"], Change::Same),
            (&["a x", "s y"], &["b z", "s y"], Change::New),
            (&["a x"], &["b x"], Change::New),
            (&["a x"], &["b z", "member-down x"], Change::New),
            (&["a x?"], &["a x"], Change::Worse),
            (&["a x"], &["a x", "s y?"], Change::Worse),
            (&["node-not-ready x"], &["csr-waiting x"], Change::Same),
            (&["updates-unavailable v?"], &["update-stalled v"], Change::New),
        ];
        for (before, after, expected) in cases {
            assert_eq!(
                problem(after).change_since(&[problem(before)]),
                expected,
                "{before:?} {after:?}"
            );
        }
    }
}
