//! The first line, and the words for findings.

use std::collections::BTreeSet;

use triage::{Finding, text};

use super::Problem;
use crate::model::{Health, Outline};

fn headline(finding: &Finding) -> String {
    let from_message = || format!("{}: {}", finding.object, finding.message.trim_end_matches('.'));
    finding.links.headline.clone().unwrap_or_else(from_message)
}

/// The first of these findings, which have one code, and the objects of the others.
pub fn of_like(findings: &[&Finding]) -> String {
    let mut others: Vec<&str> =
        findings.iter().map(|it| it.object.rsplit('/').next().unwrap_or_default()).collect();
    // The same node may be in several, as in `etcd/master-0` and `kube-apiserver/master-0`.
    if BTreeSet::from_iter(&others).len() < others.len() {
        others = findings.iter().map(|it| &*it.object).collect();
    }
    match &others[1..] {
        [] => headline(findings[0]),
        others => format!("{} (also {})", headline(findings[0]), text::some_of(others, 3)),
    }
}

pub fn of(
    state: Health,
    problems: &[Problem],
    outlines: &[Outline],
    failures: &[String],
) -> String {
    let topics = |test: fn(&Outline) -> bool| {
        let mut topics: Vec<&str> = Vec::new();
        for topic in outlines.iter().filter(|it| it.applies() && test(it)).map(|it| it.part.topic())
        {
            if !topics.contains(&topic) {
                topics.push(topic);
            }
        }
        topics.join(", ")
    };
    let mut sentences = vec![format!("{}:", state.name().to_uppercase())];
    let failure = failures.first().filter(|_| state == Health::Incomplete);
    sentences.extend(failure.map(|why| format!("{}.", why.trim_end_matches('.'))));
    match problems {
        [] if failure.is_some() => return sentences.join(" "),
        [] => sentences
            .push(format!("no problem was found in {}.", topics(|it| it.errors.is_empty()))),
        [only] => sentences.push(only.summary.clone()),
        [worst, ..] => sentences.push(format!(
            "{} {} in all.",
            worst.summary,
            text::count(problems.len(), "problem")
        )),
    }
    if state != Health::Broken {
        let gaps = [
            ("Not checked", topics(|it| !it.errors.is_empty())),
            ("Partly checked", topics(|it| it.errors.is_empty() && !it.skipped.is_empty())),
        ];
        let gaps = gaps.into_iter().filter(|(_, topics)| !topics.is_empty());
        sentences.extend(gaps.map(|(lead, topics)| format!("{lead}: {topics}.")));
    }
    sentences.join(" ")
}
