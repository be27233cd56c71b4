//! The problems, the alerts, and what was not checked.

use triage_health::Severity;
use triage_health::node::NODE_NOT_READY;
use triage_plugin::{Cell, Page, Report, Tone};
use triage_text as text;

use crate::catalogue::Part;
use crate::evidence::Alert;
use crate::model::Outline;
use crate::report::{Problem, Rest, Triage};

const PROBLEMS_SHOWN: usize = 10;
const ALERTS_SHOWN: usize = 5;
const SYMPTOMS_SHOWN: usize = 8;
const FIXES_SHOWN: usize = 5;
/// Lines of the cause's evidence, and the characters of each.
const EVIDENCE_SHOWN: usize = 3;
const TEXT_SHOWN: usize = 320;

pub fn draw(report: &Report<Triage>, page: &mut Page) {
    let (shown, folded) = page.fold(&report.body.problems, PROBLEMS_SHOWN);
    for (at, problem) in shown.iter().enumerate() {
        draw_problem(at + 1, problem, report, page);
    }
    page.gap();
    page.more("", folded.len());
    draw_alerts(report, page);

    page.gap();
    workload_trace::draw_not_traced(&report.body.parts.reports.workload_trace, page);

    let outlines = report.body.parts.outlines();
    page.gap();
    page.paragraph("", counts(&outlines));
    for outline in &outlines {
        if let Some(why) = outline.not_applicable {
            page.paragraph("Does not apply: ", format!("{} ({why})", outline.part.name()));
        }
    }
    let mut by_reason: Vec<(&str, Vec<&str>)> = Vec::new();
    for skipped in &report.skipped {
        match by_reason.iter_mut().find(|(reason, _)| *reason == skipped.reason) {
            Some((_, checks)) => checks.push(&skipped.check),
            None => by_reason.push((&skipped.reason, vec![&skipped.check])),
        }
    }
    for (reason, checks) in by_reason {
        let lead = Cell::new("Not checked: ", Tone::Warning);
        page.paragraph(lead, format!("{} ({})", checks.join(", "), page.clip(reason, TEXT_SHOWN)));
    }
}

fn draw_problem(number: usize, problem: &Problem, report: &Report<Triage>, page: &mut Page) {
    let (lead, cause) = (format!("{number}. "), &problem.findings[0]);
    let indent = " ".repeat(lead.len());
    page.title(3, [lead.into(), Cell::new(&problem.summary, problem.severity.into())]);
    // A message may start with its own headline.
    let message = &cause.finding.message;
    let headline = cause.finding.headline();
    let after_headline = message.strip_prefix(headline).and_then(|rest| rest.strip_prefix('.'));
    let (first, rest) = match after_headline {
        Some(rest) => (headline, rest.trim_start()),
        None => message.split_once(". ").unwrap_or((message.trim_end_matches('.'), "")),
    };
    let is_reported = problem.summary.to_lowercase().contains(&first.to_lowercase());
    let message = if is_reported { rest } else { message };
    if !message.is_empty() {
        page.paragraph(&indent, page.clip(message, TEXT_SHOWN));
    }
    // The chains of a node that is down only list its pods.
    if cause.plugin == Part::WorkloadTrace && cause.finding.code != NODE_NOT_READY.name {
        let trace = &report.body.parts.reports.workload_trace.body;
        workload_trace::draw_chains(trace, &cause.finding, &indent, page);
    }
    let (shown, folded) = page.fold(&cause.finding.evidence, EVIDENCE_SHOWN);
    for line in shown {
        page.paragraph(format!("{indent}- "), page.clip(line, TEXT_SHOWN));
    }
    page.more(&format!("{indent}- "), folded.len());
    let Rest { effects, likely_effects, beside } = problem.rest();
    for (word, findings) in [("So", effects), ("Likely so", likely_effects), ("Also", beside)] {
        let (shown, folded) = page.fold(&findings, SYMPTOMS_SHOWN);
        let more = (!folded.is_empty()).then(|| format!("and {} more", folded.len()));
        let all: Vec<String> = shown.iter().cloned().chain(more).collect();
        if !all.is_empty() {
            page.paragraph(format!("{indent}{word}: "), all.join("; ") + ".");
        }
    }
    let mut fixes = problem.fixes();
    // The steps of one fix stay together.
    if !cause.finding.then.is_empty() {
        page.suggestion(&indent, &fixes.remove(0), &report.commands);
        page.later_steps(&indent, &cause.finding);
    }
    let (shown, folded) = page.fold(&fixes, FIXES_SHOWN);
    if let Some((last, others)) = shown.split_last() {
        let lead = format!("{indent}next: ");
        others.iter().for_each(|next| page.next(&lead, next));
        page.suggestion(&indent, last, &report.commands);
        page.more(&lead, folded.len());
    }
    let from = format!("{} {}", cause.plugin.name(), cause.finding.code);
    page.paragraph(Cell::new(format!("{indent}from: "), Tone::Faint), Cell::new(from, Tone::Faint));
}

/// Those that are in no problem.
fn draw_alerts(report: &Report<Triage>, page: &mut Page) {
    let alerts = report.body.alerts.as_deref().unwrap_or_default();
    let mut by_name: Vec<&[Alert]> = alerts.chunk_by(|a, b| a.name == b.name).collect();
    by_name.retain(|same| {
        let object = format!("alert/{}", same[0].name);
        report.findings.iter().all(|finding| finding.ignored || finding.object != object)
    });
    if !by_name.is_empty() {
        page.heading("Critical alerts that do not count:");
    }
    let (shown, folded) = page.fold(&by_name, ALERTS_SHOWN);
    for same in shown {
        let mut line = same[0].name.clone();
        line.extend((same.len() > 1).then(|| format!(" ({} times)", same.len())));
        line.extend(
            same.iter()
                .filter_map(|it| it.since)
                .min()
                .map(|at| format!(" since {}", text::time(at))),
        );
        line.extend(same[0].message.as_ref().map(|it| format!(": {}", text::one_line(it))));
        page.paragraph("  - ", page.clip(&line, TEXT_SHOWN));
    }
    page.more("  - ", folded.len());
}

/// `csr-audit 1 error · etcd-sans no full answer · no finding in fallback, workload-trace`.
fn counts(outlines: &[Outline]) -> String {
    let mut applying: Vec<&Outline> = outlines.iter().filter(|it| it.applies()).collect();
    applying.sort_by_key(|it| it.part);
    let (mut parts, mut clean) = (Vec::new(), Vec::new());
    for same in applying.chunk_by(|a, b| a.part == b.part) {
        let (name, words) = (same[0].part.name(), counts_of_plugin(same));
        if words.is_empty() {
            clean.push(name);
        } else {
            parts.push(format!("{name} {}", words.join(", ")));
        }
    }
    if !clean.is_empty() {
        parts.push(format!("no finding in {}", clean.join(", ")));
    }
    parts.join(" · ")
}

fn counts_of_plugin(reports: &[&Outline]) -> Vec<String> {
    let mut words = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        let count: usize = reports.iter().map(|report| report.count(severity)).sum();
        if count > 0 {
            words.push(text::count(count, severity.name()));
        }
    }
    if reports.iter().any(|report| !report.has_answer()) {
        words.push("no full answer".to_owned());
    }
    words
}
