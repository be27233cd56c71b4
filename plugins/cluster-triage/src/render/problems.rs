//! A problem: its cause, the evidence, what follows from it, and the next step.

use triage_health::node::NODE_NOT_READY;
use triage_plugin::{Cell, Markup, Page, Report, Tone};
use triage_text as text;

use crate::catalogue::Part;
use crate::model::comparison::Change;
use crate::report::{Problem, Rest, Triage};

const PROBLEMS_SHOWN: usize = 10;
const SYMPTOMS_SHOWN: usize = 8;
const FIXES_SHOWN: usize = 5;
/// Lines of the cause's evidence, and the characters of each.
const EVIDENCE_SHOWN: usize = 3;
pub const TEXT_SHOWN: usize = 320;

pub fn draw_all(report: &Report<Triage>, page: &mut Page) {
    let (shown, folded) = page.fold(&report.body.problems, PROBLEMS_SHOWN);
    for (at, problem) in shown.iter().enumerate() {
        draw(at + 1, problem, report, page);
    }
    page.gap();
    page.more("", folded.len());
}

pub fn draw(number: usize, problem: &Problem, report: &Report<Triage>, page: &mut Page) {
    let (lead, cause) = (format!("{number}. "), &problem.findings[0]);
    let indent = " ".repeat(lead.len());
    let mark = match problem.change {
        None => "",
        Some(Change::New) => "(new) ",
        Some(Change::Same) => "(same) ",
        Some(Change::Worse) => "(worse) ",
    };
    let title = Cell::new(format!("{mark}{}", problem.summary), problem.severity.into());
    page.title(3, [lead.into(), title]);
    draw_cause(problem, report, &indent, page);
    draw_effects(problem, &indent, page);
    draw_fixes(problem, report, &indent, page);
    if !page.is_markup() {
        let from = format!("{} {}", cause.plugin.name(), cause.finding.code);
        page.paragraph(
            Cell::new(format!("{indent}from: "), Tone::Faint),
            Cell::new(from, Tone::Faint),
        );
    }
}

/// A document has the whole text further down.
fn brief(text: &str, page: &Page) -> String {
    if page.is_markup() {
        text::cut_middle(text, 2 * TEXT_SHOWN)
    } else {
        page.clip(text, TEXT_SHOWN)
    }
}

fn draw_cause(problem: &Problem, report: &Report<Triage>, indent: &str, page: &mut Page) {
    let cause = &problem.findings[0];
    // A message may start with its own headline.
    let (message, headline) = (&cause.finding.message, cause.finding.headline());
    let after_headline = message.strip_prefix(headline).and_then(|rest| rest.strip_prefix('.'));
    let (first, rest) = match after_headline {
        Some(rest) => (headline, rest.trim_start()),
        None => message.split_once(". ").unwrap_or((message.trim_end_matches('.'), "")),
    };
    let is_reported = problem.summary.to_lowercase().contains(&first.to_lowercase());
    let message = if is_reported { rest } else { message };
    if !message.is_empty() {
        page.paragraph(indent, brief(message, page));
    }
    // The chains of a node that is down only list its pods. A page has its chains apart.
    let has_chains =
        cause.plugin == Part::WorkloadTrace && cause.finding.code != NODE_NOT_READY.name;
    if has_chains && page.markup() != Some(Markup::Html) {
        let trace = &report.body.parts.reports.workload_trace.body;
        workload_trace::draw_chains(trace, &cause.finding, indent, page);
    }
    let (shown, folded) = page.fold(&cause.finding.evidence, EVIDENCE_SHOWN);
    for line in shown {
        page.paragraph(format!("{indent}- "), brief(line, page));
    }
    page.more(&format!("{indent}- "), folded.len());
}

fn draw_effects(problem: &Problem, indent: &str, page: &mut Page) {
    let Rest { effects, likely_effects, beside } = problem.rest();
    for (word, findings) in [("So", effects), ("Likely so", likely_effects), ("Also", beside)] {
        let (shown, folded) = page.fold(&findings, SYMPTOMS_SHOWN);
        let more = (!folded.is_empty()).then(|| format!("and {} more", folded.len()));
        let all: Vec<String> = shown.iter().cloned().chain(more).collect();
        if !all.is_empty() {
            let tone = if page.is_markup() { Tone::Strong } else { Tone::Plain };
            page.item(indent, Cell::new(format!("{word}: "), tone), all.join("; ") + ".");
        }
    }
}

fn draw_fixes(problem: &Problem, report: &Report<Triage>, indent: &str, page: &mut Page) {
    let (cause, mut fixes) = (&problem.findings[0].finding, problem.fixes());
    // The steps of one fix stay together.
    if !cause.then.is_empty() {
        page.suggestion(indent, &fixes.remove(0), &report.commands);
        page.later_steps(indent, cause);
    }
    let (shown, folded) = page.fold(&fixes, FIXES_SHOWN);
    if let Some((last, others)) = shown.split_last() {
        let lead = format!("{indent}next: ");
        others.iter().for_each(|next| page.next(&lead, next));
        page.suggestion(indent, last, &report.commands);
        page.more(&lead, folded.len());
    }
}
