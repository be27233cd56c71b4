//! The lines that say which cluster this is.

use jiff::SignedDuration;
use triage_plugin::{Cell, Page, Report, Tone};
use triage_text as text;

use crate::model::Health;
use crate::model::comparison::Change;
use crate::model::overview::{Overview, Role, Update};
use crate::report::{Comparison, Triage};

pub fn tone(state: Health) -> Tone {
    match state {
        Health::Healthy => Tone::Good,
        Health::Attention | Health::Incomplete => Tone::Warning,
        Health::Broken => Tone::Bad,
    }
}

pub fn draw(report: &Report<Triage>, page: &mut Page) {
    let overview = &report.body.overview;
    let of_update = |update: &Update| {
        (if update.install { "Install" } else { "Update" }, Some(progress(update)))
    };
    let in_document = |fact: Option<String>| fact.filter(|_| page.is_markup());
    let lines = [
        ("Cluster", cluster(overview)),
        ("ID", in_document(report.cluster.id.clone())),
        ("Nodes ready", nodes(overview)),
        overview.update.as_ref().map(of_update).unwrap_or_default(),
        ("Since", report.body.comparison.as_ref().map(|own| changes(&report.body, own))),
        ("Source", in_document(Some(report.origin()))),
    ];
    for (label, fact) in lines {
        if let Some(fact) = fact {
            page.item("", Cell::new(format!("{label}: "), Tone::Faint), fact);
        }
    }
}

/// `prod.example.com, OpenShift 4.18.5, platform AWS`.
fn cluster(Overview { name, distribution, version, platform, .. }: &Overview) -> Option<String> {
    let software = distribution
        .map(|own| format!("{own:?} {}", version.as_deref().unwrap_or("of an unknown version")));
    let platform = platform.as_ref().map(|name| format!("platform {name}"));
    let known = Vec::from_iter([name.clone(), software, platform].into_iter().flatten());
    (!known.is_empty()).then(|| known.join(", "))
}

fn nodes(overview: &Overview) -> Option<String> {
    let count = |Role { role, ready, total }: &Role| format!("{ready} of {total} {role}");
    let counts = Vec::from_iter(overview.nodes.iter().map(count)).join(", ");
    let caveat = if overview.has_every_node { "" } else { " (the input may lack some)" };
    (!counts.is_empty()).then(|| counts + caveat)
}

fn progress(update: &Update) -> String {
    match update.seconds.filter(|seconds| *seconds >= 1.0) {
        Some(seconds) => {
            format!(
                "{}, after {}",
                update.words(),
                text::duration(SignedDuration::from_secs(seconds as i64))
            )
        }
        None => update.words(),
    }
}

/// `2025-06-01T11:00:00Z, when it was broken: 1 new, 2 resolved`.
fn changes(triage: &Triage, comparison: &Comparison) -> String {
    let with = |change| triage.problems.iter().filter(|own| own.change == Some(change)).count();
    let counts = [
        (with(Change::New), "new"),
        (with(Change::Worse), "worse"),
        (with(Change::Same), "same"),
        (comparison.resolved.len(), "resolved"),
        (comparison.unknown.len(), "unknown"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts = Vec::from_iter(counts.map(|(count, word)| format!("{count} {word}")));
    let counts =
        if counts.is_empty() { "no problem came or went".to_owned() } else { counts.join(", ") };
    let since = &comparison.since;
    format!("{} ({}): {counts}", text::time(since.as_of), since.state.name().to_uppercase())
}
