//! Joins findings that have one cause.
//!
//! Each finding follows one link at a time, toward its cause. So a symptom of two faults goes with
//! one of them, and does not join the two.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use triage_health::{Finding, Severity, Subject, etcd};

use super::Outline;
use super::flapping::Changes;
use crate::catalogue::{ASIDE_CODES, Part, SYMPTOM_CODES};

/// A warning or an error of one of the plugins.
#[derive(Debug, Clone, Copy)]
pub struct Reported<'a> {
    pub part: Part,
    pub finding: &'a Finding,
    /// It follows from another finding of its problem. Otherwise it only has the same subject or cause.
    pub is_effect: bool,
    /// It only holds up the same update.
    pub is_beside: bool,
    /// A link on its way to the cause is inferred.
    pub is_likely: bool,
}

impl Reported<'_> {
    fn is_symptom(&self) -> bool {
        SYMPTOM_CODES.contains(&self.finding.code)
    }

    /// Of the findings about one subject, the least says most about its cause.
    fn rank(&self) -> impl Ord + use<> {
        let Finding { severity, links, .. } = self.finding;
        let is_loose_end = self.is_symptom() && links.causes.is_empty();
        (!self.explains(), Reverse(*severity), self.is_symptom(), is_loose_end, self.part)
    }

    /// A mere warning beside a fault, such as one about overrides, does not explain it.
    fn explains(&self) -> bool {
        let Finding { severity, links, .. } = self.finding;
        let is_linked = !links.causes.is_empty() || !links.effects.is_empty();
        !self.is_symptom() && (*severity == Severity::Error || is_linked)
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
    LikelyTo(usize),
    End(Root<'a>),
}

struct Graph<'a> {
    all: Vec<Reported<'a>>,
    /// The finding that says most about each subject.
    leads: BTreeMap<&'a Subject, usize>,
    /// The first finding that has each subject among its effects, and is about another.
    explainers: BTreeMap<&'a Subject, usize>,
    changes: Changes<'a>,
}

/// A finding of a problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    /// The number of links from it to the cause.
    distance: usize,
    at: usize,
    is_likely: bool,
}

impl Member {
    /// The distance of one that has no link to the cause.
    const BESIDE: usize = usize::MAX;

    fn is_effect(self) -> bool {
        self.distance > 0 && self.distance != Self::BESIDE
    }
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
                all.push(Reported {
                    part: outline.part,
                    finding,
                    is_effect: false,
                    is_beside: false,
                    is_likely: false,
                });
            }
        }
    }
    all
}

/// The problems, worst first. In each, the cause comes before its symptoms.
pub fn join<'a>(outlines: &[Outline<'a>], changes: Changes<'a>) -> Vec<Vec<Reported<'a>>> {
    let graph = Graph::new(distinct(outlines), changes);
    let mut by_root: BTreeMap<Root, Vec<Member>> = BTreeMap::new();
    for at in 0..graph.all.len() {
        let (root, member) = graph.root(at);
        by_root.entry(root).or_default().push(member);
    }
    let mut problems = Vec::from_iter(by_root.into_values());
    for members in &mut problems {
        members.sort();
    }
    graph.join_what_holds_the_update(&mut problems);
    problems.sort_by_key(|members| graph.rank(members));
    let reported = |member: &Member| Reported {
        is_effect: member.is_effect(),
        is_beside: member.distance == Member::BESIDE,
        is_likely: member.is_likely,
        ..graph.all[member.at]
    };
    problems.iter().map(|members| members.iter().map(reported).collect()).collect()
}

impl<'a> Graph<'a> {
    fn new(mut all: Vec<Reported<'a>>, changes: Changes<'a>) -> Self {
        all.retain(|reported| {
            !reported.finding.ignored && reported.finding.severity > Severity::Info
        });
        all.sort_by_key(Reported::rank);
        let (mut leads, mut explainers) = (BTreeMap::new(), BTreeMap::new());
        for (at, reported) in all.iter().enumerate() {
            let links = &reported.finding.links;
            for subject in links.subject.iter().chain(&links.stands_for) {
                leads.entry(subject).or_insert(at);
            }
            for effect in links.effects.iter().filter(|own| Some(*own) != links.subject.as_ref()) {
                explainers.entry(effect).or_insert(at);
            }
        }
        Self { all, leads, explainers, changes }
    }

    /// An update or install that is stuck waits on several operators. One whose cause is unknown is
    /// a part of that problem, and no problem of its own.
    fn join_what_holds_the_update(&self, problems: &mut Vec<Vec<Member>>) {
        let Some(&update) = self.leads.get(&Subject::Update) else { return };
        let awaited = &self.all[update].finding.links.causes;
        let has_update = |members: &Vec<Member>| members.iter().any(|member| member.at == update);
        let is_awaited_symptom = |member: &Member| {
            let subject = &self.all[member.at].finding.links.subject;
            let is_awaited =
                matches!(subject, Some(own @ Subject::Operator(_)) if awaited.contains(own));
            is_awaited && self.all[member.at].is_symptom()
        };
        let loose = problems.extract_if(.., |members| {
            !has_update(members) && members.iter().all(is_awaited_symptom)
        });
        let beside =
            Vec::from_iter(loose.flatten().map(|own| Member { distance: Member::BESIDE, ..own }));
        if let Some(members) = problems.iter_mut().find(|members| has_update(members)) {
            members.extend(beside);
        }
    }

    /// A problem is as bad as its worst finding, and a fault is worse than a gate's objection.
    /// Among equals, a known cause comes first, and then the one that takes most down.
    fn rank(&self, members: &[Member]) -> impl Ord + use<> {
        let findings = members.iter().map(|member| self.all[member.at].finding);
        let worst = findings.clone().map(|finding| (finding.is_fault(), finding.severity)).max();
        let is_aside = findings.clone().all(|finding| ASIDE_CODES.contains(&finding.code));
        let stops_all = findings.clone().any(|finding| {
            let subject = &finding.links.subject;
            finding.is_fault() && matches!(subject, Some(Subject::Quorum | Subject::Workers))
        });
        let mut reach = BTreeSet::new();
        for links in findings.map(|finding| &finding.links) {
            reach.extend(links.subject.iter().chain(&links.effects));
        }
        let cause = members[0].at;
        let is_lone_symptom = self.all[cause].is_symptom() && reach.len() <= 1;
        let size = (reach.len(), members.len());
        (Reverse(worst), is_aside, !stops_all, is_lone_symptom, Reverse(size), cause)
    }

    /// Also gives the finding as a member of that root's problem.
    fn root(&self, first: usize) -> (Root<'a>, Member) {
        let (mut path, mut at, mut is_likely) = (Vec::new(), first, false);
        loop {
            if let Some(start) = path.iter().position(|&earlier| earlier == at) {
                let first_of_cycle = path[start..].iter().copied().min().unwrap_or(at);
                let member =
                    Member { distance: start, at: first, is_likely: is_likely && start > 0 };
                return (Root::Finding(first_of_cycle), member);
            }
            let next = match self.link(at) {
                Link::End(root) => {
                    return (root, Member { distance: path.len(), at: first, is_likely });
                }
                Link::To(next) => next,
                Link::LikelyTo(next) => {
                    is_likely = true;
                    next
                }
            };
            path.push(std::mem::replace(&mut at, next));
        }
    }

    /// The finding that is about this subject, or else has it among its effects.
    fn about(&self, subject: &Subject) -> Option<usize> {
        self.leads.get(subject).or(self.explainers.get(subject)).copied()
    }

    /// The fault of etcd that a finding follows: it quotes etcd's timeouts, or is about an operator
    /// that became unwell at a stall, for no known cause.
    fn etcd_behind(&self, at: usize) -> Option<usize> {
        let fault = *self.explainers.get(&Subject::EtcdRequests)?;
        let (own, moments) = (&self.all[at], &self.all[fault].finding.links.moments);
        let is_at_stall = match &own.finding.links.subject {
            Some(Subject::Member(_) | Subject::Quorum) => return None,
            Some(subject @ Subject::Operator(name)) => {
                own.is_symptom()
                    && !self.all[self.leads[subject]].explains()
                    && !self.explainers.contains_key(subject)
                    && self.changes.became_unwell(name, moments)
            }
            _ => false,
        };
        (fault != at && (is_at_stall || etcd::quotes_symptom(own.finding))).then_some(fault)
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
        if let Some(other) = links.may_follow.as_ref().and_then(|own| self.about(own)) {
            return Link::To(other);
        }
        let suspect = links.suspects.iter().find_map(|own| self.about(own));
        if let Some(other) = suspect.or_else(|| self.etcd_behind(at)) {
            return Link::LikelyTo(other);
        }
        let Some(subject) = &links.subject else { return Link::End(Root::Finding(at)) };
        if !self.all[at].is_symptom() {
            return Link::End(Root::Subject(subject));
        }
        let lead = self.leads[subject];
        match self.explainers.get(subject) {
            Some(&explainer) if !self.all[lead].explains() => Link::To(explainer),
            _ if lead != at => Link::To(lead),
            _ => Link::End(Root::Subject(subject)),
        }
    }
}

#[cfg(test)]
mod tests {
    use triage_health::Code;

    use super::*;

    /// `CODE SUBJECT [LINK…]`. A link is a cause, `>EFFECT`, or `?SUBJECT` for what it may follow.
    /// A code that starts with `w-` is a warning, and so is an aside.
    fn finding(line: &'static str) -> Finding {
        let words: Vec<&str> = line.split(' ').collect();
        let is_warning = words[0].starts_with("w-") || ASIDE_CODES.contains(&words[0]);
        let severity = if is_warning { Severity::Warning } else { Severity::Error };
        let code = Code { name: words[0], severity, summary: "", meaning: "", action: "" };
        let mut finding = Finding::new(&code, words[1], "").about(subject(words[1]), "");
        for link in &words[2..] {
            if let Some(effect) = link.strip_prefix('>') {
                finding.links.effects.push(subject(effect));
            } else if let Some(followed) = link.strip_prefix('?') {
                finding.links.may_follow = Some(subject(followed));
            } else {
                finding.links.causes.push(subject(link));
            }
        }
        finding
    }

    fn subject(name: &str) -> Subject {
        match name.strip_prefix("co/") {
            Some(operator) => Subject::Operator(operator.to_owned()),
            None if name == "update" => Subject::Update,
            None => Subject::Node(name.to_owned()),
        }
    }

    /// The codes of each problem. A finding that is only beside the others has a `+`.
    fn joined(lines: &[&'static str]) -> Vec<String> {
        let findings: Vec<Finding> = lines.iter().copied().map(finding).collect();
        let word = |own: &Reported| {
            let mark = if own.is_beside { "+" } else { "" };
            format!("{mark}{}", own.finding.code)
        };
        let problems = join(&[Outline::of_findings(Part::Fallback, &findings)], Changes::default());
        problems.iter().map(|problem| Vec::from_iter(problem.iter().map(word)).join(" ")).collect()
    }

    #[test]
    fn a_fact_that_two_plugins_report_is_there_once() {
        let (first, second) = (["a x", "a x"].map(finding), ["a x", "a y", "b x"].map(finding));
        let all = distinct(&[
            Outline::of_findings(Part::CsrAudit, &first),
            Outline::of_findings(Part::Fallback, &second),
        ]);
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
            assert_eq!(joined(lines), expected);
        }
    }

    #[test]
    fn a_symptom_follows_what_has_it_among_its_effects() {
        let routers = "crash router >co/ingress >co/console";
        let both = ["operator-unhealthy co/ingress", "operator-unhealthy co/console", routers];
        assert_eq!(joined(&both), ["crash operator-unhealthy operator-unhealthy"]);
        assert_eq!(
            joined(&[routers, "operator-unhealthy co/dns"]),
            ["crash", "operator-unhealthy"]
        );
    }

    #[test]
    fn an_effect_with_a_cause_of_its_own_stays_with_that() {
        let lines = ["crash pod >co/api", "fell-back co/api", "operator-unhealthy co/api"];
        let mut problems = joined(&lines);
        problems.sort();
        assert_eq!(problems, ["crash", "fell-back operator-unhealthy"]);
    }

    #[test]
    fn a_finding_follows_another_only_if_that_is_there() {
        let down = "operator-down co/etcd ?deployment";
        assert_eq!(joined(&[down, "crash deployment"]), ["crash operator-down"]);
        assert_eq!(joined(&[down, "pull image >deployment"]), ["pull operator-down"]);
        assert_eq!(joined(&[down, "w-crash other"]), ["operator-down", "w-crash"]);
    }

    #[test]
    fn an_awaited_operator_is_a_part_of_the_stuck_update() {
        let stuck = "update-stalled update co/a co/b";
        let [a, b, c] =
            ["operator-unhealthy co/a", "operator-unhealthy co/b", "operator-unhealthy co/c"];
        let one = "operator-unhealthy update-stalled +operator-unhealthy";
        assert_eq!(joined(&[stuck, a, b]), [one]);
        assert_eq!(joined(&[stuck, a, b, c]), [one, "operator-unhealthy"]);
        // One whose cause is known has its own fix.
        let mut problems = joined(&[stuck, a, b, "crash pod >co/b"]);
        problems.sort();
        assert_eq!(problems, ["crash operator-unhealthy", "operator-unhealthy update-stalled"]);
    }

    #[test]
    fn an_aside_is_never_first_beside_another_warning() {
        let aside = "updates-unavailable update";
        for lines in [[aside, "w-other x"], ["w-other x", aside]] {
            assert_eq!(joined(&lines), ["w-other", "updates-unavailable"]);
        }
    }
}
