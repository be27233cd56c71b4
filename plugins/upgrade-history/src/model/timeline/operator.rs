//! What one operator did in the window.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::Status;

use super::change::{ConditionChange, Effect, InputKind, StatusHistory};
use super::ranges::{self, Range};
use super::rest;
use super::rollout::{self, NewVersion};
use super::spans::{self, Before, Interval, SpanKind};
use super::window::{During, Window};
use crate::evidence::ledger::Gap;
use crate::evidence::{OPERATOR_VERSION, time};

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

/// One change of a condition. Repeats of one event are one change.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub at: Timestamp,
    pub condition: Arc<str>,
    /// Null for a new condition, where the earlier status is not recorded, and if `messageOnly`.
    pub from: Option<Status>,
    /// Null for a removed condition, and if `messageOnly`.
    pub to: Option<Status>,
    /// The status stayed as it was.
    pub message_only: bool,
    pub count: u32,
    /// The last of its `count` occurrences.
    pub last_at: Timestamp,
    /// The known times between `at` and `lastAt`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub also_at: Vec<Timestamp>,
    /// The new message.
    pub message: Arc<str>,
    pub source: InputKind,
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
    let is_unknown = |kind: &SpanKind| {
        let status = rest::last_status(&history, *kind);
        status.is_none_or(|it| it != kind.normal() && !kind.holds_at(it))
    };
    let unknown =
        [SpanKind::Unavailable, SpanKind::Degraded].into_iter().filter(is_unknown).collect();
    let mut spans = Vec::new();
    for kind in SpanKind::ALL.into_iter().rev() {
        for interval in spans::intervals(kind, &spans::steps(&history.changes, kind.condition())) {
            let span = to_span(kind, interval, &history, &spans, window);
            spans.push(span);
        }
    }
    spans.retain(|span| {
        let to = span.to.or(span.from.filter(|_| !span.ongoing));
        window.touches(span.from.or(span.to), to)
    });
    spans.sort_by_key(|span| (span.from.or(span.to), span.kind));

    // A condition that last changed before the window did not change in it.
    let count = |kind: SpanKind| {
        let condition =
            history.latest.as_ref().and_then(|it| it.when(kind.condition(), kind.normal()));
        let stood = condition.and_then(|it| it.last_transition_time).zip(window.since);
        let has_stood = stood.is_some_and(|(stood, since)| stood < since && since <= window.now);
        let counts = count_spans(kind, &spans, &history.changes, window);
        (counts.total() > 0 || covered.is_some() || has_stood).then_some(counts)
    };
    let of_events = history
        .changes
        .iter()
        .filter(|change| change.source == InputKind::Event)
        .map(ConditionChange::first);
    let history_begins = covered.map(|(from, _)| from).or(of_events.min());
    let versions = rollout::new_versions(&history, covered.is_some(), window);
    let latest = history.latest.as_ref().and_then(|it| it.status.version_of(OPERATOR_VERSION));
    Operator {
        name: name.to_owned(),
        sources: history.sources.iter().copied().collect(),
        covered: covered.map(|(from, to)| (time::millis(from), time::millis(to))),
        at_rest,
        unknown,
        deleted_at: history.deleted_at.filter(|at| window.touches(Some(*at), Some(*at))),
        version: latest.map(Into::into).or(versions.last().map(|it| it.version.clone())),
        losses: count(SpanKind::Unavailable),
        degradations: count(SpanKind::Degraded),
        unexplained: unexplained(&history, window),
        changes: listed_changes(history.changes, history_begins, window),
        versions,
        spans,
    }
}

/// Only some operators send status events, and events expire: silence proves nothing unless the
/// operator sent one in the window, or was watched or compared in it.
fn coverage(history: &StatusHistory, ranges: &InputRanges, window: &Window) -> Vec<Range> {
    let touches = |(from, to): &Range| window.touches(Some(*from), Some(*to));
    let starts = history.message_times.iter().map(|(first, _)| *first).chain(ranges.oldest_event);
    let of_messages = (starts.min().map(|from| (from, ranges.messages_end)))
        .filter(|_| history.message_times.iter().any(touches));
    let recorded = ranges.ledger.filter(|_| history.sources.contains(&InputKind::Ledger));
    let end = history.deleted_at.unwrap_or(Timestamp::MAX);
    let all = [of_messages, recorded, history.compared].into_iter().flatten();
    all.map(|(from, to)| (from.min(end), to.min(end))).filter(touches).collect()
}

fn to_span(
    kind: SpanKind,
    interval: Interval,
    history: &StatusHistory,
    known: &[Span],
    window: &Window,
) -> Span {
    let present = history.latest.as_ref().and_then(|it| it.status.condition(kind.condition()));
    let ongoing = interval.is_open && present.is_some_and(|it| kind.holds_at(it.status));
    let at = interval.from.or(interval.to).unwrap_or(window.now);
    let (mut during, update) =
        window.during(interval.from, interval.to.or((!ongoing).then_some(at)));

    let created = history.latest.as_ref().and_then(|it| it.metadata.creation_timestamp);
    let is_start_up = match (kind, interval.before) {
        (SpanKind::Unavailable, Before::Nothing) => true,
        (SpanKind::Unavailable, Before::Unknown) => {
            during == During::Install || window.is_new_operator(created, at)
        }
        (SpanKind::Degraded, _) if during == During::Unknown => {
            (known.iter().take_while(|span| span.during == During::StartUp))
                .any(|span| span.to.is_none_or(|to| at <= to))
        }
        _ => false,
    };
    // An operator that is still not up when its install or update is over is no longer starting.
    let is_overdue = ongoing && window.periods.last().is_some_and(|period| period.to.is_some());
    if is_start_up && !is_overdue {
        during = During::StartUp;
    }
    let end = interval.to.or(ongoing.then_some(window.now));
    Span {
        kind,
        status: interval.status,
        from: interval.from.map(time::millis),
        to: interval.to.map(time::millis),
        ongoing,
        seconds: interval.from.zip(end).map(|(from, to)| time::seconds(from, to)),
        message: present
            .filter(|_| ongoing)
            .map_or(interval.message, |it| it.message.as_str().into()),
        during,
        update,
        is_unresolved: interval.is_open && present.is_none(),
    }
}

/// A span whose start is not recorded is one of a repeated event's untimed occurrences, if there
/// are any left.
fn count_spans(
    kind: SpanKind,
    spans: &[Span],
    changes: &[ConditionChange],
    window: &Window,
) -> SpanCounts {
    let begins = |change: &&ConditionChange| {
        &*change.condition == kind.condition()
            && change.untimed > 0
            && change.effect.from().is_some_and(|from| !kind.holds_at(from))
            && change.effect.to().is_some_and(|to| kind.holds_at(to))
            && window.touches(Some(change.first()), Some(change.last()))
    };
    let count = |at_install: bool| {
        let is_meant = |during: During| {
            let is_no_loss = during == During::StartUp && kind == SpanKind::Unavailable;
            !is_no_loss && during.is_excused() == at_install
        };
        let those = spans.iter().filter(|span| span.kind == kind && is_meant(span.during));
        let (timed, startless): (Vec<_>, Vec<_>) = those.partition(|span| span.from.is_some());
        let untimed = (changes.iter().filter(begins))
            .filter(|change| is_meant(window.during(Some(change.last()), Some(change.last())).0))
            .fold(0_u32, |sum, change| sum.saturating_add(change.untimed));
        untimed.max(startless.len() as u32).saturating_add(timed.len() as u32)
    };
    SpanCounts { faults: count(false), at_install: count(true) }
}

fn unexplained(history: &StatusHistory, window: &Window) -> Vec<Unexplained> {
    let created = history.latest.as_ref().and_then(|it| it.metadata.creation_timestamp);
    let of_kind = |kind: SpanKind| {
        let first = *spans::steps(&history.changes, kind.condition()).first()?;
        let at = Some(first.at);
        let is_unexplained = first.change.effect == Effect::Became(kind.normal())
            && window.during(at, at).0 == During::Update
            && window.touches(at, at)
            && !window.is_new_operator(created, first.at);
        let condition = first.change.condition.clone();
        is_unexplained.then(|| Unexplained { condition, at: time::millis(first.at) })
    };
    [SpanKind::Unavailable, SpanKind::Degraded].into_iter().filter_map(of_kind).collect()
}

/// A condition that became normal before the operator's history begins is its baseline, not a change.
fn listed_changes(
    mut changes: Vec<ConditionChange>,
    history_begins: Option<Timestamp>,
    window: &Window,
) -> Vec<Change> {
    let is_at_rest = |change: &ConditionChange| {
        let rests = |kind: &SpanKind| {
            kind.condition() == &*change.condition && change.effect == Effect::Became(kind.normal())
        };
        SpanKind::ALL.iter().any(rests)
    };
    changes.retain_mut(|change| {
        // Untimed occurrences may lie on either side of the window's edge, so their event stays whole.
        if change.untimed == 0 {
            change.times.retain(|time| window.touches(Some(time.at), Some(time.at)));
        }
        !change.times.is_empty()
            && window.touches(Some(change.first()), Some(change.last()))
            && (history_begins.is_some_and(|begins| begins <= change.first())
                || !is_at_rest(change))
    });
    changes.sort_by_key(ConditionChange::first);
    let listed = |change: ConditionChange| {
        let (from, to): (Option<Status>, _) = (change.effect.from(), change.effect.to());
        Change {
            at: time::millis(change.first()),
            last_at: time::millis(change.last()),
            also_at: (change.times.iter().skip(1).take(change.times.len().saturating_sub(2)))
                .map(|time| time::millis(time.at))
                .collect(),
            count: change.untimed.saturating_add(change.times.len() as u32),
            message_only: change.effect == Effect::Message,
            condition: change.condition,
            message: change.message,
            source: change.source,
            from,
            to,
        }
    };
    changes.into_iter().map(listed).collect()
}
