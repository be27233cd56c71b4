//! The timeline for a terminal and for a ticket.

mod cells;
mod html;
mod lanes;
mod machines;
mod operators;
mod story;

use cells::{clipped, clock};
pub use html::{Case, draw_timeline};
use triage_plugin::{Body, Page, Report};
use triage_text as text;

use crate::checks::words::length;
use crate::evidence::time;
use crate::model::timeline::change::InputKind;
use crate::report::timeline::{GapReport, OperatorReport, TimelineReport};

const GAPS_SHOWN: usize = 5;

impl Body for TimelineReport {
    const KIND: &'static str = "UpgradeTimeline";

    fn looks_for(code: &triage_health::Code) -> bool {
        code.is_among(&crate::catalogue::TIMELINE_CODES)
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        let timeline = &report.body;
        if page.is_markup() {
            story::draw(timeline, page);
            if timeline.from.is_some() {
                page.heading("Overview");
            }
        }
        let (shown, blank): (Vec<_>, Vec<_>) = timeline
            .operators
            .iter()
            .partition(|operator| operators::is_shown(operator, timeline, page));
        operators::draw_table(timeline, &shown, page);
        let nodes = machines::shown_nodes(timeline, page);
        machines::draw_tables(timeline, &nodes, page);
        lanes::draw(timeline, &shown, &nodes, page);
        page.gap();
        let mut notes = operator_notes(timeline, &blank, page.is_wide());
        notes.extend(evidence_notes(timeline, page));
        notes.extend(machines::notes(timeline, &nodes, page));
        for note in notes {
            page.paragraph("", note);
        }
        if !timeline.is_detailed {
            return;
        }
        for operator in shown {
            operators::draw_changes(timeline, operator, page);
        }
        // The post-mortem has these already.
        if !page.is_markup() {
            nodes.iter().for_each(|node| machines::draw_changes(timeline, node, page));
        }
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        (format == "html").then(|| html::page(report))
    }
}

fn operator_notes(
    timeline: &TimelineReport,
    blank: &[&OperatorReport],
    is_wide: bool,
) -> Vec<String> {
    let mut notes = Vec::new();
    if !blank.is_empty() {
        let names: Vec<&str> = blank.iter().map(|operator| &*operator.name).collect();
        notes.push(format!("No data was found for: {}.", names.join(", ")));
    }
    let mut unexplained = Vec::new();
    for operator in &timeline.operators {
        for change in &operator.unexplained {
            let at = clock(timeline, change.at);
            unexplained.push(format!("{} {} at {at}", operator.name, change.condition));
        }
    }
    if !unexplained.is_empty() {
        notes.push(format!(
            "These conditions became healthy during an update, and their earlier status is unknown: {}.",
            text::some_of(&unexplained, if is_wide { usize::MAX } else { 8 }),
        ));
    }
    for operator in &timeline.operators {
        let Some(at) = operator.deleted_at else { continue };
        let when = if operator.sources.contains(&InputKind::Ledger) { "at" } else { "before" };
        notes.push(format!("{} was deleted {when} {}.", operator.name, clock(timeline, at)));
    }
    notes
}

fn evidence_notes(timeline: &TimelineReport, page: &Page) -> Vec<String> {
    let (gaps, folded) = page.fold(&timeline.gaps, GAPS_SHOWN);
    let mut notes: Vec<_> = gaps.iter().map(|gap| gap_note(timeline, gap, page)).collect();
    if !folded.is_empty() {
        notes.push(page.folded(&text::count(folded.len(), "more gap")));
    }
    let tallies = [("events", &timeline.status_events), ("log lines", &timeline.status_log_lines)];
    for (what, counts) in tallies {
        if page.is_wide() && counts.total > 0 {
            notes.push(format!(
                "Status {what}: {} in total, {} parsed, {} with no transition, {} not parsed.",
                counts.total, counts.parsed, counts.transition_free, counts.unrecognised
            ));
        }
    }
    notes
}

fn gap_note(timeline: &TimelineReport, gap: &GapReport, page: &Page) -> String {
    let mut lasting = "until its end".to_owned();
    if let Some(to) = gap.to {
        let loss = if gap.replayed { " (no change was lost)" } else { "" };
        lasting = format!("for {}{loss}", length(time::seconds(gap.from, to)));
    }
    let (at, reason) = (clock(timeline, gap.from), clipped(&gap.reason, page));
    format!("The ledger has a gap at {at} {lasting}: {reason}")
}
