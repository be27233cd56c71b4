//! Markdown for a ticket: one screen, with the rest folded.

use triage_plugin::{Look, Markup, Page, Report};
use triage_text as text;

use super::{changes, gaps, overview, parts, problems};
use crate::report::Triage;

const PROBLEMS_SHOWN: usize = 3;
/// Up to this one, each further problem is a folded line. The others share one.
const PROBLEMS_NAMED: usize = 6;

pub fn markdown(report: &Report<Triage>) -> String {
    let mut page = Page::in_markup(Markup::Markdown, &report.commands);
    page.title(1, [report.summary.as_str().into()]);
    overview::draw(report, &mut page);
    gaps::draw_errors(report, &mut page);
    draw_problems(report, &mut page);
    changes::draw(report, &mut page);
    let skipped = Vec::from_iter(report.skipped.iter().map(|skipped| &*skipped.check));
    if !skipped.is_empty() {
        page.paragraph("Not checked: ", gaps::names(&skipped) + ".");
    }
    let title = format!(
        "Details: {}, and each plugin's report",
        text::count(report.findings.len(), "finding")
    );
    page.section("", Look::Folded(title.into()), |page| {
        gaps::draw_what_does_not_count(report, page);
        gaps::draw_checks(report, page);
        parts::draw(report, page);
    });
    page.into_document(&report.summary)
}

fn draw_problems(report: &Report<Triage>, page: &mut Page) {
    let numbered = Vec::from_iter((1..).zip(&report.body.problems));
    let (named, others) = numbered.split_at(PROBLEMS_NAMED.min(numbered.len()));
    for &(number, problem) in named {
        let draw = |page: &mut Page| problems::draw(number, problem, report, page);
        if number <= PROBLEMS_SHOWN {
            draw(page);
        } else {
            let title = format!("{number}. {}: {}", problem.severity.name(), problem.summary);
            page.section("", Look::Folded(title.into()), draw);
        }
    }
    if !others.is_empty() {
        page.section("", Look::Folded(text::count(others.len(), "more problem").into()), |page| {
            others
                .iter()
                .for_each(|&(number, problem)| problems::draw(number, problem, report, page));
        });
    }
}
