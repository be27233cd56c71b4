//! `diff` as a page.

use std::collections::BTreeMap;

use triage_plugin::{Body, Cell, Page, Report, Tone};
use triage_text as text;

use super::inspection::CHANGE_SHOWN;
use crate::report::diff::{ChangeReport, RevisionDiff};

/// Lines of one change that a page shows unless it is wide.
const LINES_SHOWN: usize = 12;

impl Body for RevisionDiff {
    const KIND: &'static str = "RevisionDiff";

    fn looks_for(_: &triage_health::Code) -> bool {
        false
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        let changes = report.body.changes.as_deref().unwrap_or_default();
        for group in changes.chunk_by(|a, b| a.object == b.object) {
            page.heading(&group[0].object);
            for (change, repeats) in without_repeats(group, page.is_wide()) {
                render_change(change, repeats, page);
            }
        }
    }
}

/// Each change, and in how many more containers it is. A wide page shows them all.
fn without_repeats(changes: &[ChangeReport], is_wide: bool) -> Vec<(&ChangeReport, usize)> {
    let mut shown: Vec<(&ChangeReport, usize)> = Vec::new();
    let mut places = BTreeMap::new();
    for change in changes {
        let mut at = shown.len();
        if !is_wide && let Some(within) = in_container(change) {
            at = *places.entry((within, &change.description)).or_insert(at);
        }
        match shown.get_mut(at) {
            Some((_, repeats)) => *repeats += 1,
            None => shown.push((change, 0)),
        }
    }
    shown
}

/// The place within a container. An image or a variable usually changes in all of them at once.
fn in_container(change: &ChangeReport) -> Option<&str> {
    let (_, container) = change.path.as_deref()?.split_once("ontainers[")?;
    Some(container.split_once(']')?.1)
}

fn render_change(change: &ChangeReport, repeats: usize, page: &mut Page) {
    let mut place = match (change.key.as_deref(), change.path.as_deref()) {
        (None | Some("config.yaml" | "pod.yaml"), Some(path)) => path.to_owned(),
        (Some(key), Some(path)) => format!("{key} {path}"),
        (key, None) => key.unwrap_or_default().to_owned(),
    };
    if repeats > 0 {
        place += &format!(" (and in {})", text::count(repeats, "more container"));
    }
    let lines: Vec<String> =
        change.description.iter().map(|line| page.clip(line, CHANGE_SHOWN)).collect();
    match &lines[..] {
        [only] if place.is_empty() => page.paragraph("  ", only),
        [only] => page.paragraph("  ", format!("{place}: {only}")),
        lines => {
            page.paragraph("  ", format!("{place}:"));
            let (shown, folded) = page.fold(lines, LINES_SHOWN);
            for line in shown {
                let tone = if line.starts_with('+') { Tone::Good } else { Tone::Warning };
                page.line(["    ".into(), Cell::new(line, tone)]);
            }
            page.more("    ", folded.len());
        }
    }
}
