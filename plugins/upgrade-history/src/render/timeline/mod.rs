//! The timeline for a terminal and for a ticket.

mod html;
mod lanes;
mod machines;
mod story;

use jiff::Timestamp;
use triage_plugin::{Body, Cell, Page, Report, Table, Tone};
use triage_text as text;

use crate::checks::timeline::words::{quote, times};
use crate::checks::words;
use crate::evidence::time;
use crate::model::timeline::change::InputKind;
use crate::model::timeline::operator::{Change, SpanCounts};
use crate::model::timeline::spans::SpanKind;
use crate::report::timeline::{OperatorReport, TimelineReport};

/// With more operators than this, those without a finding keep only their lane.
const ROWS_SHOWN: usize = 16;
const GAPS_SHOWN: usize = 5;
/// The characters that the default table shows of a message.
const MESSAGE_SHOWN: usize = 160;

impl Body for TimelineReport {
    const KIND: &'static str = "UpgradeTimeline";

    fn looks_for(code: &triage_health::Code) -> bool {
        code.is_among(&crate::catalogue::TIMELINE_CODES)
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        let (timeline, shows_all) = (&report.body, page.is_wide() || page.is_markup());
        if page.is_markup() {
            story::draw(timeline, page);
            if timeline.from.is_some() {
                page.heading("Overview");
            }
        }
        let shown = with_content(timeline, page.is_wide());
        let mut rows = shown.clone();
        if rows.len() > ROWS_SHOWN && !shows_all {
            rows.retain(|operator| has_fault(operator));
        }
        page.table(table(timeline, &rows));
        if rows.len() < shown.len() {
            let folded = text::count(shown.len() - rows.len(), "operator");
            page.line([Cell::new(Page::folded(&format!("{folded} with no finding")), Tone::Faint)]);
        }
        let nodes = machines::shown_nodes(timeline, page);
        machines::draw_tables(timeline, &nodes, page);
        lanes::draw(timeline, &shown, &nodes, page);
        page.gap();
        let notes = notes(timeline, page).into_iter().chain(machines::notes(timeline, &nodes));
        notes.for_each(|note| page.paragraph("", note));
        for operator in shown.iter().filter(|it| timeline.is_detailed && !it.changes.is_empty()) {
            page.heading(&format!("Changes of {}", operator.name));
            page.table(changes(timeline, operator, page));
        }
        // The post-mortem has these already.
        if timeline.is_detailed && !page.is_markup() {
            nodes.iter().for_each(|node| machines::draw_changes(timeline, node, page));
        }
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        (format == "html").then(|| html::page(report))?
    }
}

fn grid(headers: &[&str], rows: impl IntoIterator<Item = Vec<(String, Tone)>>) -> Table {
    let mut table = Table::new(headers);
    for row in rows {
        table.row(row.into_iter().map(|(text, tone)| Cell::new(text, tone)));
    }
    table
}

fn plain(text: impl Into<String>) -> (String, Tone) {
    (text.into(), Tone::Plain)
}

fn has_fault(operator: &OperatorReport) -> bool {
    operator.losses.faults > 0
        || operator.degradations.faults > 0
        || operator.versions.iter().any(|report| report.is_fault)
}

fn is_blank(operator: &OperatorReport) -> bool {
    !operator.has_data && operator.spans.is_empty() && operator.versions.is_empty()
}

fn with_content(timeline: &TimelineReport, shows_all: bool) -> Vec<&OperatorReport> {
    let is_shown = |it: &&OperatorReport| shows_all || timeline.is_detailed || !is_blank(it);
    timeline.operators.iter().filter(is_shown).collect()
}

/// The time of day, on the day that the picture names.
fn clock(timeline: &TimelineReport, at: Timestamp) -> String {
    let day = |at: Timestamp| at.as_second().div_euclid(86_400);
    let has_picture = timeline.from < timeline.to;
    match has_picture && timeline.from.map(day) == Some(day(at)) {
        true => at.strftime("%T").to_string(),
        false => text::time(at),
    }
}

fn table(timeline: &TimelineReport, operators: &[&OperatorReport]) -> Table {
    let no_data = || ("no data".to_owned(), Tone::Faint);
    let counts = |operator: &OperatorReport, counts: SpanCounts, is_known: bool, kind| match (
        counts.faults,
        counts.at_install,
    ) {
        (0, 0) if operator.has_data && operator.unknown.contains(&kind) => {
            ("unknown".to_owned(), Tone::Faint)
        }
        _ if !is_known => no_data(),
        (0, 0) => plain("never".to_owned()),
        (0, _) => plain("at install".to_owned()),
        (count, _) => (times(count, operator.has_data), Tone::Warning),
    };
    let row = |operator: &&OperatorReport| {
        let report = operator.versions.last();
        let reported = match report.map(|it| (it.reported_at, it.reported_by)) {
            Some((Some(at), _)) => plain(clock(timeline, at)),
            Some((None, Some(by))) => plain(format!("by {}", clock(timeline, by))),
            None if operator.has_data => plain("not found".to_owned()),
            _ => no_data(),
        };
        let rolled_out = match report {
            Some(report) if report.early.is_some() => {
                let at = report.levelled_at.map_or("not yet".to_owned(), |at| clock(timeline, at));
                let lead = report.early_seconds.filter(|seconds| *seconds > 0.0);
                let lead = lead.map(|seconds| format!(" (+{})", words::length(seconds)));
                let tone = if report.is_fault { Tone::Warning } else { Tone::Plain };
                (at + &lead.unwrap_or_default(), tone)
            }
            None if operator.has_data => plain("-".to_owned()),
            _ => no_data(),
        };
        let sources: Vec<String> =
            operator.sources.iter().map(|source| format!("{source:?}").to_lowercase()).collect();
        vec![
            plain(operator.name.clone()),
            reported,
            rolled_out,
            counts(
                operator,
                operator.losses,
                operator.available_losses.is_some(),
                SpanKind::Unavailable,
            ),
            counts(
                operator,
                operator.degradations,
                operator.went_degraded.is_some(),
                SpanKind::Degraded,
            ),
            (if sources.is_empty() { "none".to_owned() } else { sources.join(", ") }, Tone::Faint),
        ]
    };
    let headers =
        ["OPERATOR", "VERSION REPORTED", "ROLLOUT ENDED", "UNAVAILABLE", "DEGRADED", "EVIDENCE"];
    grid(&headers, operators.iter().map(row))
}

fn notes(timeline: &TimelineReport, page: &Page) -> Vec<String> {
    let (mut notes, is_wide) = (Vec::new(), page.is_wide());
    let blank: Vec<&str> =
        timeline.operators.iter().filter(|it| is_blank(it)).map(|it| &*it.name).collect();
    if !blank.is_empty() && !is_wide && !timeline.is_detailed {
        notes.push(format!("No data was found for: {}.", blank.join(", ")));
    }
    let unexplained: Vec<String> = (timeline.operators.iter())
        .flat_map(|operator| operator.unexplained.iter().map(move |it| (&operator.name, it)))
        .map(|(name, it)| format!("{name} {} at {}", it.condition, clock(timeline, it.at)))
        .collect();
    if !unexplained.is_empty() {
        notes.push(format!(
            "These conditions became healthy during an update, and their earlier status is unknown: {}.",
            text::some_of(&unexplained, if is_wide { usize::MAX } else { 8 }),
        ));
    }
    notes.extend(timeline.operators.iter().filter_map(|operator| {
        let when = if operator.sources.contains(&InputKind::Ledger) { "at" } else { "before" };
        Some(format!(
            "{} was deleted {when} {}.",
            operator.name,
            clock(timeline, operator.deleted_at?)
        ))
    }));
    let (gaps, folded) = page.fold(&timeline.gaps, GAPS_SHOWN);
    notes.extend(gaps.iter().map(|gap| {
        let length = gap.to.map(|to| format!("for {}", words::length(time::seconds(gap.from, to))));
        let is_whole = gap.replayed && gap.to.is_some();
        format!(
            "The ledger has a gap at {} {}{}: {}",
            clock(timeline, gap.from),
            length.as_deref().unwrap_or("until its end"),
            if is_whole { " (no change was lost)" } else { "" },
            page.clip(&quote(&gap.reason), MESSAGE_SHOWN),
        )
    }));
    if !folded.is_empty() {
        notes.push(Page::folded(&text::count(folded.len(), "more gap")));
    }
    let counts = [("events", &timeline.status_events), ("log lines", &timeline.status_log_lines)];
    notes.extend(counts.iter().filter(|(_, it)| is_wide && it.total > 0).map(|(what, it)| {
        format!(
            "Status {what}: {} in total, {} parsed, {} with no transition, {} not parsed.",
            it.total, it.parsed, it.transition_free, it.unrecognised
        )
    }));
    notes
}

fn changes(timeline: &TimelineReport, operator: &OperatorReport, page: &Page) -> Table {
    let row = |change: &Change| {
        let what = match (change.from, change.to) {
            _ if change.message_only => ("message only".to_owned(), Tone::Faint),
            (Some(from), Some(to)) => (format!("{from:?} to {to:?}"), Tone::Plain),
            (None, Some(to)) => (format!("to {to:?}"), Tone::Plain),
            (_, None) => ("removed".to_owned(), Tone::Plain),
        };
        let repeats = match change.count {
            1 => String::new(),
            count => format!("{count}, last {}", clock(timeline, change.last_at)),
        };
        vec![
            (clock(timeline, change.at), Tone::Plain),
            (change.condition.to_string(), Tone::Plain),
            what,
            (repeats, Tone::Plain),
            (page.clip(&quote(&change.message), MESSAGE_SHOWN), Tone::Plain),
        ]
    };
    grid(&["TIME", "CONDITION", "CHANGE", "TIMES", "MESSAGE"], operator.changes.iter().map(row))
}
