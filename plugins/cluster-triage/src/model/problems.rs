//! Joins findings that have one cause.
//!
//! Each finding follows one link at a time, toward its cause. So a symptom of two faults goes with
//! one of them, and does not join the two.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use triage_health::{Finding, Severity, Subject};

use super::Outline;
use crate::catalogue::{Part, SYMPTOM_CODES};

/// A warning or an error of one of the plugins.
#[derive(Debug, Clone, Copy)]
pub struct Reported<'a> {
    pub part: Part,
    pub finding: &'a Finding,
    /// It follows from another finding of its problem. Otherwise it only has the same subject or cause.
    pub is_effect: bool,
}

impl Reported<'_> {
    fn is_symptom(&self) -> bool {
        SYMPTOM_CODES.contains(&self.finding.code)
    }

    /// Of the findings about one subject, the least says most about its cause.
    fn rank(&self) -> impl Ord + use<> {
        let Finding { severity, links, .. } = self.finding;
        // A mere warning beside a fault, such as one about overrides, does not explain it.
        let explains =
            !self.is_symptom() && (*severity == Severity::Error || !links.causes.is_empty());
        (!explains, Reverse(*severity), self.is_symptom(), self.part)
    }
}

/// Where a finding's links end.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Root<'a> {
    Subject(&'a Subject),
    Finding(usize),
}

enum Link<'a> {
    To(usize),
    End(Root<'a>),
}

struct Graph<'a> {
    all: Vec<Reported<'a>>,
    /// The finding that says most about each subject.
    leads: BTreeMap<&'a Subject, usize>,
}

/// A finding of a problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    /// The number of links from it to the cause.
    distance: usize,
    at: usize,
}

/// The findings of all plugins. A fact that several of them report in the same words is there once.
pub fn distinct<'a>(outlines: &[Outline<'a>]) -> Vec<Reported<'a>> {
    let mut first_reporter = HashMap::new();
    let mut all = Vec::new();
    for outline in outlines {
        for finding in outline.findings {
            let Finding { code, object, message, evidence, severity, .. } = finding;
            let fact = (code, object, message, evidence, severity.name(), finding.is_fault());
            if *first_reporter.entry(fact).or_insert(outline.part) == outline.part {
                all.push(Reported { part: outline.part, finding, is_effect: false });
            }
        }
    }
    all
}

/// The problems, worst first. In each, the cause comes before its symptoms.
pub fn join<'a>(outlines: &[Outline<'a>]) -> Vec<Vec<Reported<'a>>> {
    let graph = Graph::new(distinct(outlines));
    let mut by_root: BTreeMap<Root, Vec<Member>> = BTreeMap::new();
    for at in 0..graph.all.len() {
        let (root, distance) = graph.root(at);
        by_root.entry(root).or_default().push(Member { distance, at });
    }
    let mut problems = Vec::from_iter(by_root.into_values());
    for members in &mut problems {
        members.sort();
    }
    problems.sort_by_key(|members| graph.rank(members));
    let reported =
        |member: &Member| Reported { is_effect: member.distance > 0, ..graph.all[member.at] };
    problems.iter().map(|members| members.iter().map(reported).collect()).collect()
}

impl<'a> Graph<'a> {
    fn new(mut all: Vec<Reported<'a>>) -> Self {
        all.retain(|reported| {
            !reported.finding.ignored && reported.finding.severity > Severity::Info
        });
        all.sort_by_key(Reported::rank);
        let mut leads = BTreeMap::new();
        for (at, reported) in all.iter().enumerate() {
            if let Some(subject) = &reported.finding.links.subject {
                leads.entry(subject).or_insert(at);
            }
        }
        Self { all, leads }
    }

    /// A problem is as bad as its worst finding, and a fault is worse than a gate's objection.
    /// Among equals, a known cause comes first.
    fn rank(&self, members: &[Member]) -> impl Ord + use<> {
        let findings = members.iter().map(|member| self.all[member.at].finding);
        let worst = findings.map(|finding| (finding.is_fault(), finding.severity)).max();
        let cause = members[0].at;
        let is_lone_symptom = self.all[cause].is_symptom() && members.len() == 1;
        (Reverse(worst), is_lone_symptom, Reverse(members.len()), cause)
    }

    /// Also gives the number of links on the way.
    fn root(&self, mut at: usize) -> (Root<'a>, usize) {
        let mut path = Vec::new();
        loop {
            if let Some(start) = path.iter().position(|&earlier| earlier == at) {
                let first_of_cycle = path[start..].iter().copied().min().unwrap_or(at);
                return (Root::Finding(first_of_cycle), start);
            }
            match self.link(at) {
                Link::End(root) => return (root, path.len()),
                Link::To(next) => path.push(std::mem::replace(&mut at, next)),
            }
        }
    }

    fn link(&self, at: usize) -> Link<'a> {
        let links = &self.all[at].finding.links;
        let mut causes = links.causes.iter().filter(|cause| Some(*cause) != links.subject.as_ref());
        if let Some(&lead) = causes.clone().find_map(|cause| self.leads.get(cause)) {
            return Link::To(lead);
        }
        // Findings that share a cause are one problem, even if no finding is about that cause.
        if let Some(cause) = causes.next() {
            return Link::End(Root::Subject(cause));
        }
        let Some(subject) = &links.subject else { return Link::End(Root::Finding(at)) };
        match self.leads[subject] {
            lead if lead != at && self.all[at].is_symptom() => Link::To(lead),
            _ => Link::End(Root::Subject(subject)),
        }
    }
}

#[cfg(test)]
mod tests {
    use triage_health::Code;

    use super::*;

    /// `CODE SUBJECT [CAUSE…]`. A code that starts with `w-` is a warning.
    fn finding(line: &'static str) -> Finding {
        let words: Vec<&str> = line.split(' ').collect();
        let severity = if words[0].starts_with("w-") { Severity::Warning } else { Severity::Error };
        let code = Code { name: words[0], severity, summary: "", meaning: "", action: "" };
        let subject = |name: &&str| Subject::Node((*name).to_owned());
        Finding::new(&code, words[1], "")
            .about(subject(&words[1]), "")
            .caused_by(words[2..].iter().map(subject))
    }

    fn outline(part: Part, findings: &[Finding]) -> Outline<'_> {
        Outline {
            part,
            findings,
            skipped: &[],
            errors: &[],
            is_no_answer_expected: false,
            not_applicable: None,
        }
    }

    #[test]
    fn a_fact_that_two_plugins_report_is_there_once() {
        let (first, second) = (["a x", "a x"].map(finding), ["a x", "a y", "b x"].map(finding));
        let all = distinct(&[outline(Part::CsrAudit, &first), outline(Part::Fallback, &second)]);
        let kept = all.iter().map(|own| format!("{} {}", own.finding.code, own.finding.object));
        assert_eq!(Vec::from_iter(kept), ["a x", "a x", "a y", "b x"]);
    }

    #[test]
    fn findings_join_along_their_causes_and_no_further() {
        // The findings; then each problem, with its cause first.
        let cases: [(&[&str], &[&str]); 9] = [
            (
                &["node-not-ready m2", "w-wait m2 certs", "down member m2"],
                &["w-wait down node-not-ready"],
            ),
            (
                &["quorum q member", "down member m2", "node-not-ready m2"],
                &["node-not-ready down quorum"],
            ),
            (&["w-a x", "b y"], &["b", "w-a"]),
            (&["both q x y", "a x", "b y"], &["a both", "b"]),
            (
                &["wait n1 certs", "wait n2 certs", "node-not-ready n2"],
                &["wait wait node-not-ready"],
            ),
            (
                &["operator-unhealthy api", "fell-back api", "w-override api"],
                &["fell-back w-override operator-unhealthy"],
            ),
            (
                &[
                    "node-not-ready m2",
                    "stalled api m2",
                    "operator-unhealthy api",
                    "w-override api",
                ],
                &["node-not-ready stalled operator-unhealthy", "w-override"],
            ),
            (
                &["w-cordoned n", "stalled update n", "w-other x"],
                &["w-cordoned stalled", "w-other"],
            ),
            (&["a x y", "b y x", "c z y"], &["a b c"]),
        ];
        for (lines, expected) in cases {
            let findings: Vec<Finding> = lines.iter().copied().map(finding).collect();
            let outline = outline(Part::Fallback, &findings);
            let codes = |problem: Vec<Reported>| {
                problem.iter().map(|it| it.finding.code).collect::<Vec<_>>().join(" ")
            };
            assert_eq!(join(&[outline]).into_iter().map(codes).collect::<Vec<_>>(), expected);
        }
    }
}
