//! The tables of the operators.

use triage_plugin::{Cell, Page, Table, Tone};
use triage_text as text;

use super::cells::{clipped, clock, faint, warning_if};
use crate::checks::timeline::words::times;
use crate::checks::words::length;
use crate::model::timeline::listing::Change;
use crate::model::timeline::spans::SpanKind;
use crate::report::timeline::{OperatorReport, TimelineReport};

/// With more operators than this, those without a finding keep only their lane.
const ROWS_SHOWN: usize = 16;

pub fn is_shown(operator: &OperatorReport, timeline: &TimelineReport, page: &Page) -> bool {
    let is_blank = !operator.has_data && operator.spans.is_empty() && operator.versions.is_empty();
    page.is_wide() || timeline.is_detailed || !is_blank
}

pub fn draw_table(timeline: &TimelineReport, shown: &[&OperatorReport], page: &mut Page) {
    let mut rows = shown.to_vec();
    if rows.len() > ROWS_SHOWN && !page.is_wide() && !page.is_markup() {
        rows.retain(|operator| operator.has_fault());
    }
    let mut table = Table::new([
        "OPERATOR",
        "VERSION REPORTED",
        "ROLLOUT ENDED",
        "UNAVAILABLE",
        "DEGRADED",
        "EVIDENCE",
    ]);
    for operator in &rows {
        table.row([
            Cell::from(&operator.name),
            reported(timeline, operator),
            rolled_out(timeline, operator),
            how_often(operator, SpanKind::Unavailable),
            how_often(operator, SpanKind::Degraded),
            sources(operator),
        ]);
    }
    page.table(table);
    if rows.len() < shown.len() {
        let folded = text::count(shown.len() - rows.len(), "operator");
        page.line([faint(page.folded(&format!("{folded} with no finding")))]);
    }
}

fn reported(timeline: &TimelineReport, operator: &OperatorReport) -> Cell {
    match operator.versions.last().map(|new| (new.reported_at, new.reported_by)) {
        Some((Some(at), _)) => clock(timeline, at).into(),
        Some((None, Some(by))) => format!("by {}", clock(timeline, by)).into(),
        None if operator.has_data => "not found".into(),
        _ => faint("no data"),
    }
}

fn rolled_out(timeline: &TimelineReport, operator: &OperatorReport) -> Cell {
    let report = match operator.versions.last() {
        Some(report) if report.early.is_some() => report,
        None if operator.has_data => return "-".into(),
        _ => return faint("no data"),
    };
    let mut words = report.levelled_at.map_or("not yet".to_owned(), |at| clock(timeline, at));
    if let Some(seconds) = report.early_seconds
        && seconds > 0.0
    {
        words += &format!(" (+{})", length(seconds));
    }
    warning_if(report.is_fault, words)
}

fn how_often(operator: &OperatorReport, kind: SpanKind) -> Cell {
    let (counts, is_known) = match kind {
        SpanKind::Unavailable => (operator.losses, operator.available_losses.is_some()),
        _ => (operator.degradations, operator.went_degraded.is_some()),
    };
    if counts.total() == 0 && operator.has_data && operator.unknown.contains(&kind) {
        return faint("unknown");
    }
    if !is_known {
        return faint("no data");
    }
    if counts.faults > 0 {
        return Cell::new(times(counts.faults, operator.has_data), Tone::Warning);
    }
    Cell::from(if counts.at_install > 0 { "at install" } else { "never" })
}

fn sources(operator: &OperatorReport) -> Cell {
    if operator.sources.is_empty() {
        return faint("none");
    }
    let names = operator.sources.iter().map(|source| format!("{source:?}").to_lowercase());
    faint(Vec::from_iter(names).join(", "))
}

pub fn draw_changes(timeline: &TimelineReport, operator: &OperatorReport, page: &mut Page) {
    if operator.changes.is_empty() {
        return;
    }
    let mut table = Table::new(["TIME", "CONDITION", "CHANGE", "TIMES", "MESSAGE"]);
    for change in &operator.changes {
        let repeats = match change.count {
            1 => String::new(),
            count => format!("{count}, last {}", clock(timeline, change.last_at)),
        };
        table.row([
            clock(timeline, change.at).into(),
            Cell::from(&change.condition),
            transition(change),
            repeats.into(),
            clipped(&change.message, page).into(),
        ]);
    }
    page.heading(&format!("Changes of {}", operator.name));
    page.table(table);
}

fn transition(change: &Change) -> Cell {
    if change.message_only {
        return faint("message only");
    }
    match (change.from, change.to) {
        (Some(from), Some(to)) => format!("{from:?} to {to:?}").into(),
        (None, Some(to)) => format!("to {to:?}").into(),
        (_, None) => "removed".into(),
    }
}
