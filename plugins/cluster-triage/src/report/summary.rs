//! The first line.

use triage_health::{Objection, Severity};
use triage_plugin::MissingRights;
use triage_text as text;

use super::problem::Problem;
use crate::catalogue::Part;
use crate::model::{Gate, Health, Outline};

/// All that the first line is made from.
pub struct Verdict<'a> {
    pub state: Health,
    pub problems: &'a [Problem],
    pub outlines: &'a [Outline<'a>],
    pub gates: &'a [Gate<'a>],
    pub failures: &'a [String],
    /// A sentence on the install or update that runs.
    pub running: Option<String>,
    /// How many nodes and workloads were looked at.
    pub counts: String,
}

impl Verdict<'_> {
    pub fn first_line(&self) -> String {
        let mut parts = vec![format!("{}:", self.state.name().to_uppercase())];
        let rights = MissingRights::among(self.failures).map(|rights| rights.reason());
        if let Some(why) = rights.as_ref().or(self.failures.first())
            && self.state == Health::Incomplete
        {
            parts.push(format!("{}.", why.trim_end_matches('.')));
            if self.problems.is_empty() {
                return parts.join(" ");
            }
        }
        if self.state == Health::Broken {
            parts.push(self.found());
            parts.extend(self.gates.iter().map(|gate| format!("It is not safe to {}.", act(gate))));
            return parts.join(" ");
        }
        let (refused, others): (Vec<&Gate>, Vec<&Gate>) =
            self.gates.iter().partition(|gate| gate.answer.count(Severity::Error) > 0);
        if !refused.is_empty() {
            let acts: Vec<&str> = refused.into_iter().map(act).collect();
            parts.push(format!("not safe to {}:", acts.join(" or to ")));
        }
        parts.push(self.found());
        parts.extend(self.running.clone());
        if self.failures.is_empty() {
            parts.extend(others.into_iter().filter_map(yes));
        }
        parts.extend(self.gaps());
        parts.join(" ")
    }

    fn found(&self) -> String {
        match self.problems {
            [] if !self.outlines.iter().any(Outline::has_answer) => {
                "no problem was found in the little that the input holds.".to_owned()
            }
            [] => format!("no problem was found in {}.", self.checked()),
            [only] => only.summary.clone(),
            [worst, ..] => {
                format!("{} {} in all.", worst.summary, text::count(self.problems.len(), "problem"))
            }
        }
    }

    /// The cluster itself comes first.
    fn checked(&self) -> String {
        let has_counts =
            self.outlines.iter().any(|it| it.part == Part::WorkloadTrace && it.has_answer());
        let counts = if has_counts { self.counts.clone() } else { String::new() };
        let others = self.topics(|it| it.part != Part::WorkloadTrace && it.has_answer());
        Vec::from_iter([counts, others].into_iter().filter(|words| !words.is_empty())).join(", ")
    }

    fn gaps(&self) -> Vec<String> {
        let gaps = [
            ("Not checked", self.topics(|it| !it.has_answer())),
            ("Partly checked", self.topics(|it| it.has_answer() && it.has_gaps())),
        ];
        let gaps = gaps.into_iter().filter(|(_, topics)| !topics.is_empty());
        gaps.map(|(lead, topics)| format!("{lead}: {topics}.")).collect()
    }

    fn topics(&self, test: fn(&Outline) -> bool) -> String {
        let mut topics: Vec<&str> = Vec::new();
        for outline in self.outlines.iter().filter(|it| it.applies() && test(it)) {
            if !topics.contains(&outline.part.topic()) {
                topics.push(outline.part.topic());
            }
        }
        topics.join(", ")
    }
}

fn act(gate: &Gate) -> &'static str {
    match gate.objection {
        Objection::Update => "update",
        Objection::Shutdown => "shut down for that long",
    }
}

/// `--ignore` lets a gate pass, and does not make its answer yes.
fn yes(gate: &Gate) -> Option<String> {
    let has_error = gate.answer.findings.iter().any(|finding| finding.severity == Severity::Error);
    (!has_error).then(|| format!("It is safe to {}.", act(gate)))
}
