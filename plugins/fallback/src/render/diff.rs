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
            let mut shown: Vec<(&ChangeReport, usize)> = Vec::new();
            let mut places = BTreeMap::new();
            for change in group {
                let within = in_container(change).filter(|_| !page.is_wide());
                let next = shown.len();
                let at = within.map_or(next, |within| {
                    *places.entry((within, &change.description)).or_insert(next)
                });
                match shown.get_mut(at) {
                    Some((_, repeats)) => *repeats += 1,
                    None => shown.push((change, 0)),
                }
            }
            shown.into_iter().for_each(|(change, repeats)| render_change(change, repeats, page));
        }
    }
}

/// The place within a container. An image or a variable usually changes in all of them at once.
fn in_container(change: &ChangeReport) -> Option<&str> {
    let (_, container) = change.path.as_deref()?.split_once("ontainers[")?;
    Some(container.split_once(']')?.1)
}

fn render_change(change: &ChangeReport, repeats: usize, page: &mut Page) {
    let is_main_key = matches!(change.key.as_deref(), Some("config.yaml" | "pod.yaml"));
    let key = change.key.as_deref().filter(|_| !is_main_key || change.path.is_none());
    let mut place = key.into_iter().chain(change.path.as_deref()).collect::<Vec<_>>().join(" ");
    if repeats > 0 {
        place += &format!(" (and in {})", text::count(repeats, "more container"));
    }
    let lines: Vec<String> =
        change.description.iter().map(|it| page.clip(it, CHANGE_SHOWN)).collect();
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
