//! What `--since` found beside the problems of now.

use triage_plugin::{Page, Report};

use crate::report::{Comparison, Earlier, Triage};

const LINES_SHOWN: usize = 10;

pub fn lists(report: &Report<Triage>) -> Vec<(&'static str, Vec<String>)> {
    let Some(Comparison { resolved, unknown, differences, .. }) = &report.body.comparison else {
        return Vec::new();
    };
    let words = |Earlier { summary, reason, .. }: &Earlier| match reason {
        Some(reason) => format!("{summary} ({reason})"),
        None => summary.clone(),
    };
    let mut lists = vec![
        ("Resolved:", Vec::from_iter(resolved.iter().map(words))),
        ("Not known to be resolved:", unknown.iter().map(words).collect()),
        ("Other changes:", differences.iter().map(|own| own.words()).collect()),
    ];
    lists.retain(|(_, lines)| !lines.is_empty());
    lists
}

pub fn draw(report: &Report<Triage>, page: &mut Page) {
    for (title, lines) in lists(report) {
        page.heading(title);
        let (shown, folded) = page.fold(&lines, LINES_SHOWN);
        shown.iter().for_each(|line| page.paragraph("  - ", line));
        page.more("  - ", folded.len());
    }
}
