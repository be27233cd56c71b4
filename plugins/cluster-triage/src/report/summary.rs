//! The first line, and the words for findings.

use triage::{Finding, text};

use super::Problem;
use crate::model::{Health, Outline};

fn headline(finding: &Finding) -> String {
    let from_message = || format!("{}: {}", finding.object, finding.message.trim_end_matches('.'));
    finding.links.headline.clone().unwrap_or_else(from_message)
}

/// The first of these findings, which have one code, and the objects of the others.
pub fn of_like<'a>(mut findings: impl Iterator<Item = &'a Finding>) -> String {
    let first = findings.next().map(headline).unwrap_or_default();
    let name = |it: &'a Finding| it.object.split_once('/').map_or(&*it.object, |(_, name)| name);
    match findings.map(name).collect::<Vec<_>>()[..] {
        [] => first,
        ref others => format!("{first} (also {})", text::some_of(others, 3)),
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
