//! The first problem of the cluster: its worst finding, followed to the cause.

use std::cmp::Reverse;

use triage_health::{Finding, Severity, Subject};

use crate::checks::{self, words};

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// The deepest finding on the way from the worst one.
    pub cause: &'a Finding,
    /// That of the worst one.
    pub severity: Severity,
}

impl<'a> Problem<'a> {
    pub fn first(findings: &'a [Finding]) -> Option<Self> {
        let mut faults =
            Vec::from_iter(findings.iter().filter(|finding| !checks::is_about_an_update(finding)));
        faults.sort_by_key(|finding| Reverse((finding.is_fault(), finding.severity)));
        let worst = *faults.first()?;
        let mut cause = faults.remove(0);
        while let Some(deeper) = place_of_cause(cause, &faults) {
            cause = faults.remove(deeper);
        }
        Some(Self { cause, severity: worst.severity })
    }

    pub fn sentence(&self) -> String {
        words::sentence(self.cause.headline())
    }

    /// Whether the other finding gives it as its cause.
    pub fn explains(&self, other: &Finding) -> bool {
        self.cause
            .links
            .subject
            .as_ref()
            .is_some_and(|subject| other.links.causes.contains(subject))
    }
}

/// `None` also if the finding's own headline says as much: it names the node, or sums up several.
fn place_of_cause(finding: &Finding, others: &[&Finding]) -> Option<usize> {
    let is_named =
        |cause: &Subject| matches!(cause, Subject::Node(name) if finding.headline().contains(name));
    let links = &finding.links;
    if links.subject == Some(Subject::Workers) || links.causes.iter().any(is_named) {
        return None;
    }
    others.iter().position(|other| {
        let is_cause =
            other.links.subject.as_ref().is_some_and(|subject| links.causes.contains(subject));
        is_cause && other.severity > Severity::Info
    })
}

#[cfg(test)]
mod tests {
    use triage_health::Code;

    use super::*;

    /// `SEVERITY NODE HEADLINE [CAUSE]`, with a code that no check has.
    fn finding(line: &str) -> Finding {
        let words = Vec::from_iter(line.split(' '));
        let severity = if words[0] == "error" { Severity::Error } else { Severity::Warning };
        let code = Code { name: "new", severity, summary: "", meaning: "", action: "" };
        let node = |name: &&str| Subject::Node((*name).to_owned());
        Finding::new(&code, "", "")
            .about(node(&words[1]), words[2])
            .caused_by(words[3..].iter().map(node))
    }

    #[test]
    fn the_cause_of_the_worst_finding_leads() {
        let cases: [(&[&str], &str); 5] = [
            (&["warning a mild", "error b grave"], "grave"),
            (&["error a symptom n1", "warning n1 middle n2", "warning n2 root"], "root"),
            (&["error a symptom n1", "warning n2 other"], "symptom"),
            (&["error a names-n1 n1", "warning n1 root"], "names-n1"),
            (&["error n1 one n2", "error n2 two n1"], "two"),
        ];
        for (lines, expected) in cases {
            let findings = Vec::from_iter(lines.iter().copied().map(finding));
            let problem = Problem::first(&findings).unwrap();
            assert_eq!((problem.cause.headline(), problem.severity), (expected, Severity::Error));
        }
    }
}
