//! What one operator did in the window.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::Status;

use super::change::{ConditionChange, Effect, InputKind, StatusHistory};
use super::listing::{self, Change};
use super::ranges::{self, Range};
use super::rest;
use super::rollout::{self, NewVersion};
use super::spans::{self, Interval, PriorStatus, SpanKind};
use super::window::{During, Window};
use crate::evidence::ledger::Gap;
use crate::evidence::{OPERATOR_VERSION, time};

const FAULTS: [SpanKind; 2] = [SpanKind::Unavailable, SpanKind::Degraded];

/// The times that the messages and the ledger cover.
pub struct InputRanges<'a> {
    pub oldest_event: Option<Timestamp>,
    pub messages_end: Timestamp,
    pub ledger: Option<Range>,
    pub gaps: &'a [Gap],
}

pub struct Operator {
    pub name: String,
    pub sources: Vec<InputKind>,
    /// The time in which the evidence would have shown a change.
    pub covered: Option<Range>,
    pub at_rest: Vec<Range>,
    /// Of Available and Degraded, those whose newest status nothing states.
    pub unknown: Vec<SpanKind>,
    pub deleted_at: Option<Timestamp>,
    /// The newest `operator` version that is known.
    pub version: Option<Arc<str>>,
    pub versions: Vec<NewVersion>,
    pub spans: Vec<Span>,
    /// How often it stopped being Available. `None` if that is unknown.
    pub losses: Option<SpanCounts>,
    pub degradations: Option<SpanCounts>,
    pub unexplained: Vec<Unexplained>,
    pub changes: Vec<Change>,
}

/// The number of spans of one kind, with those that a repeated event leaves without a time.
#[derive(Debug, Clone, Copy, Default)]
pub struct SpanCounts {
    /// Those that are findings.
    pub faults: u32,
    pub at_install: u32,
}

impl SpanCounts {
    pub fn total(self) -> u32 {
        self.faults.saturating_add(self.at_install)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Span {
    pub kind: SpanKind,
    /// The condition's status: Available may be False or Unknown.
    pub status: Option<Status>,
    /// Null if only its end is recorded.
    pub from: Option<Timestamp>,
    /// Null if no end is recorded.
    pub to: Option<Timestamp>,
    /// The newest snapshot shows that it continues.
    pub ongoing: bool,
    /// For an ongoing one, so far.
    pub seconds: Option<f64>,
    pub message: Arc<str>,
    pub during: During,
    /// The version of the update that it fell in.
    pub update: Option<String>,
    /// Nothing is recorded after it, and no snapshot shows whether it continues.
    #[serde(skip)]
    pub is_unresolved: bool,
}

impl Span {
    /// Its start, or else its end.
    pub fn first_seen(&self) -> Option<Timestamp> {
        self.from.or(self.to)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Unexplained {
    pub condition: Arc<str>,
    pub at: Timestamp,
}

pub fn judge(
    name: &str,
    history: StatusHistory,
    ranges: &InputRanges,
    window: &Window,
) -> Operator {
    let parts = coverage(&history, ranges, window);
    let covered = parts.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let at_rest = rest::at_rest(&history, &ranges::union(parts), ranges.gaps);
    let spans = spans_in(window, &history);
    let versions = rollout::new_versions(&history, covered.is_some(), window);
    let stored_version =
        history.latest.as_ref().and_then(|latest| latest.status.version_of(OPERATOR_VERSION));
    let counts = |kind| span_counts(kind, &spans, &history, covered.is_some(), window);
    let unexplained = |kind| unexplained(kind, &history, window);
    Operator {
        name: name.to_owned(),
        sources: history.sources.iter().copied().collect(),
        covered: covered.map(|(from, to)| (time::millis(from), time::millis(to))),
        at_rest,
        unknown: FAULTS.into_iter().filter(|&kind| is_unknown(kind, &history)).collect(),
        deleted_at: history.deleted_at.filter(|&at| window.contains(at)),
        version: stored_version.map(Into::into).or(versions.last().map(|new| new.version.clone())),
        losses: counts(SpanKind::Unavailable),
        degradations: counts(SpanKind::Degraded),
        unexplained: FAULTS.into_iter().filter_map(unexplained).collect(),
        changes: listing::changes(history.changes, covered.map(|(from, _)| from), window),
        versions,
        spans,
    }
}

/// Only some operators send status events, and events expire: silence proves nothing unless the
/// operator sent one in the window, or was watched or compared in it.
fn coverage(history: &StatusHistory, ranges: &InputRanges, window: &Window) -> Vec<Range> {
    let touches = |(from, to): &Range| window.touches(Some(*from), Some(*to));
    let mut parts = Vec::new();
    if history.message_times.iter().any(touches) {
        let starts = history.message_times.iter().map(|(first, _)| *first);
        let start = starts.chain(ranges.oldest_event).min();
        parts.extend(start.map(|from| (from, ranges.messages_end)));
    }
    if history.sources.contains(&InputKind::Ledger) {
        parts.extend(ranges.ledger);
    }
    parts.extend(history.compared);
    let end = history.deleted_at.unwrap_or(Timestamp::MAX);
    parts.into_iter().map(|(from, to)| (from.min(end), to.min(end))).filter(touches).collect()
}

fn is_unknown(kind: SpanKind, history: &StatusHistory) -> bool {
    let Some(status) = rest::last_status(history, kind) else { return true };
    status != kind.normal() && !kind.holds_at(status)
}

/// Oldest first.
fn spans_in(window: &Window, history: &StatusHistory) -> Vec<Span> {
    let mut spans = Vec::new();
    // Available comes first, as it shows when the operator was starting.
    for kind in SpanKind::ALL.into_iter().rev() {
        for interval in spans::intervals(kind, &spans::steps(&history.changes, kind.condition())) {
            spans.push(to_span(kind, interval, history, &spans, window));
        }
    }
    spans.retain(|span| {
        let last_seen = if span.ongoing { span.to } else { span.to.or(span.from) };
        window.touches(span.first_seen(), last_seen)
    });
    spans.sort_by_key(|span| (span.first_seen(), span.kind));
    spans
}

fn to_span(
    kind: SpanKind,
    interval: Interval,
    history: &StatusHistory,
    known: &[Span],
    window: &Window,
) -> Span {
    let stored = history.stored(kind.condition());
    let continuing = stored.filter(|stored| interval.is_open && kind.holds_at(stored.status));
    let ongoing = continuing.is_some();
    let at = interval.from.or(interval.to).unwrap_or(window.now);
    let last_seen = if ongoing { None } else { interval.to.or(Some(at)) };
    let (mut during, update) = window.during(interval.from, last_seen);

    let is_start_up = match (kind, interval.before) {
        (SpanKind::Unavailable, PriorStatus::Nothing) => true,
        (SpanKind::Unavailable, PriorStatus::Unknown) => {
            during == During::Install || window.is_new_operator(history.created(), at)
        }
        (SpanKind::Degraded, _) => during == During::Unknown && was_starting(known, at),
        _ => false,
    };
    // An operator that is still not up when its install or update is over is no longer starting.
    let is_overdue = ongoing && window.periods.last().is_some_and(|period| period.to.is_some());
    if is_start_up && !is_overdue {
        during = During::StartUp;
    }
    let end = if ongoing { Some(window.now) } else { interval.to };
    Span {
        kind,
        status: interval.status,
        from: interval.from.map(time::millis),
        to: interval.to.map(time::millis),
        ongoing,
        seconds: interval.from.zip(end).map(|(from, to)| time::seconds(from, to)),
        message: continuing.map_or(interval.message, |stored| stored.message.as_str().into()),
        during,
        update,
        is_unresolved: interval.is_open && stored.is_none(),
    }
}

fn was_starting(known: &[Span], at: Timestamp) -> bool {
    let mut start_up = known.iter().take_while(|span| span.during == During::StartUp);
    start_up.any(|span| at <= span.to.unwrap_or(Timestamp::MAX))
}

/// `None` if there is no span, and the evidence would not have shown one.
fn span_counts(
    kind: SpanKind,
    spans: &[Span],
    history: &StatusHistory,
    is_covered: bool,
    window: &Window,
) -> Option<SpanCounts> {
    let count = |is_excused| count_spans(kind, is_excused, spans, &history.changes, window);
    let counts = SpanCounts { faults: count(false), at_install: count(true) };
    if counts.total() > 0 || is_covered {
        return Some(counts);
    }
    // A condition that last changed before the window did not change in it.
    let normal = history.latest.as_ref()?.when(kind.condition(), kind.normal())?;
    let since = window.since?;
    (normal.last_transition_time? < since && since <= window.now).then_some(counts)
}

/// A span whose start is not recorded is one of a repeated event's untimed occurrences, if there
/// are any left.
fn count_spans(
    kind: SpanKind,
    is_excused: bool,
    spans: &[Span],
    changes: &[ConditionChange],
    window: &Window,
) -> u32 {
    let is_counted = |during: During| {
        let is_no_loss = during == During::StartUp && kind == SpanKind::Unavailable;
        !is_no_loss && during.is_excused() == is_excused
    };
    let counted = spans.iter().filter(|span| span.kind == kind && is_counted(span.during));
    let (timed, startless): (Vec<_>, Vec<_>) = counted.partition(|span| span.from.is_some());
    let mut untimed = 0_u32;
    for change in changes {
        if change.untimed > 0
            && begins_span(change, kind)
            && window.touches(Some(change.first()), Some(change.last()))
            && is_counted(window.during_at(change.last()))
        {
            untimed = untimed.saturating_add(change.untimed);
        }
    }
    untimed.max(startless.len() as u32).saturating_add(timed.len() as u32)
}

fn begins_span(change: &ConditionChange, kind: SpanKind) -> bool {
    let Effect::Changed { from, to } = change.effect else { return false };
    &*change.condition == kind.condition() && !kind.holds_at(from) && kind.holds_at(to)
}

fn unexplained(kind: SpanKind, history: &StatusHistory, window: &Window) -> Option<Unexplained> {
    let first = *spans::steps(&history.changes, kind.condition()).first()?;
    let is_unexplained = first.change.effect == Effect::Became(kind.normal())
        && window.during_at(first.at) == During::Update
        && window.contains(first.at)
        && !window.is_new_operator(history.created(), first.at);
    let condition = first.change.condition.clone();
    is_unexplained.then_some(Unexplained { condition, at: time::millis(first.at) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::timeline::tests::{OFF, ON, Row, operator};

    #[test]
    fn each_time_of_being_degraded_is_counted_once() {
        let normal = Effect::Became(Status::False);
        // The faults and those at install, then how many changes are unexplained.
        let cases: [(&str, &[Row], _, usize); 6] = [
            ("silence", &[], None, 0),
            ("at install", &[(ON, &[10], 0), (OFF, &[20], 0)], Some((0, 1)), 0),
            ("in an update", &[(ON, &[1100], 0), (OFF, &[1200], 0)], Some((1, 0)), 0),
            ("repeats", &[(ON, &[1100, 1500], 3), (OFF, &[1200, 1600], 3)], Some((5, 0)), 0),
            (
                "an end of a repeat",
                &[(ON, &[1100, 1500], 1), (OFF, &[1200, 1300], 0)],
                Some((3, 0)),
                0,
            ),
            ("only a recovery", &[(normal, &[1100], 0)], None, 1),
        ];
        for (name, rows, expected, unexplained) in cases {
            let operator = operator(rows);
            let counts = operator.degradations.map(|counts| (counts.faults, counts.at_install));
            assert_eq!((counts, operator.unexplained.len()), (expected, unexplained), "{name}");
        }
    }
}
