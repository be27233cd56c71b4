//! What is in no problem: alerts that do not count, and what was not checked.

use triage_health::Severity;
use triage_plugin::{Cell, MissingRights, Page, Report, Tone};
use triage_text as text;

use super::problems::TEXT_SHOWN;
use crate::evidence::Alert;
use crate::model::Outline;
use crate::report::Triage;

const ALERTS_SHOWN: usize = 5;

pub fn draw_what_does_not_count(report: &Report<Triage>, page: &mut Page) {
    draw_alerts(report, page);
    page.gap();
    workload_trace::draw_not_traced(&report.body.parts.reports.workload_trace, page);
}

/// What each plugin found, and each check that was skipped, with the reason.
pub fn draw_checks(report: &Report<Triage>, page: &mut Page) {
    let outlines = report.body.parts.outlines();
    page.gap();
    page.paragraph("", counts(&outlines));
    for outline in &outlines {
        if let Some(why) = outline.not_applicable {
            page.item("", "Does not apply: ", format!("{} ({why})", outline.part.name()));
        }
    }
    for (reason, checks) in report.skipped_by_reason() {
        let lead = Cell::new("Not checked: ", Tone::Warning);
        page.item("", lead, format!("{} ({})", names(&checks), page.clip(reason, TEXT_SHOWN)));
    }
}

/// Each check once. A plugin with no answer stands for its checks.
pub fn names(checks: &[&str]) -> String {
    let mut names = Vec::new();
    for check in checks {
        let has_plugin = check.split_once('/').is_some_and(|(plugin, _)| checks.contains(&plugin));
        if !has_plugin && !names.contains(check) {
            names.push(*check);
        }
    }
    names.join(", ")
}

/// A document has no standard error, so it shows these itself.
pub fn draw_errors(report: &Report<Triage>, page: &mut Page) {
    let lead = || Cell::new("Error: ", Tone::Bad);
    let others =
        Vec::from_iter(report.errors.iter().filter(|error| !MissingRights::explains(error)));
    let (shown, folded) = page.fold(&others, 3);
    shown.iter().for_each(|error| page.item("", lead(), error));
    page.more("- ", folded.len());
    if let Some(rights) = MissingRights::among(&report.errors) {
        page.item("", lead(), rights.reason());
        rights
            .remedy(&report.commands)
            .iter()
            .for_each(|next| page.next("An admin can run: ", next));
    }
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
