//! One operator's part of the report, from its trace.

use jiff::Timestamp;
use triage::object::Status;

use super::frame::Frame;
use super::levelling;
use super::mark::{Mark, Trace, What};
use super::report::{Change, During, Operator, Source, Span, SpanKind, Spells, Unexplained};
use super::spans::{self, Before, Spell};
use crate::objects::OPERATOR_VERSION;
use crate::when;

pub type Range = (Timestamp, Timestamp);

/// The times for which the sources speak as a whole.
pub struct Reach {
    pub told: Option<Range>,
    pub ledger: Option<Range>,
}

pub fn describe(name: &str, trace: Trace, reach: &Reach, frame: &Frame) -> Operator {
    let covered = coverage(&trace, reach, frame);
    let mut spans = Vec::new();
    for kind in SpanKind::ALL.into_iter().rev() {
        for spell in spans::spells(kind, &spans::steps(&trace.marks, kind.condition())) {
            let span = placed(kind, spell, &trace, &spans, frame);
            spans.push(span);
        }
    }
    spans.retain(|span| {
        let to = span.to.or(span.from.filter(|_| !span.ongoing));
        frame.touches(span.from.or(span.to), to)
    });
    spans.sort_by_key(|span| (span.from.or(span.to), span.kind));

    let losses = spells(SpanKind::Unavailable, &spans, &trace.marks, frame);
    let degradations = spells(SpanKind::Degraded, &spans, &trace.marks, frame);
    // A condition that has stood since before the window needs no other witness.
    let count = |kind: SpanKind, spells: Spells| {
        let condition =
            trace.latest.as_ref().and_then(|it| it.when(kind.condition(), kind.normal()));
        let stood = condition.and_then(|it| it.last_transition_time).zip(frame.since);
        let has_stood = stood.is_some_and(|(stood, since)| stood < since && since <= frame.now);
        let total = spells.faults.saturating_add(spells.at_install);
        (total > 0 || covered.is_some() || has_stood).then_some(total)
    };
    let told = trace.marks.iter().filter(|mark| mark.source == Source::Event).map(Mark::first);
    let history_begins = covered.map(|(from, _)| from).or(told.min());
    let versions = levelling::reports(&trace, covered.is_some(), frame);
    let latest = trace.latest.as_ref().and_then(|it| it.status.version_of(OPERATOR_VERSION));
    Operator {
        name: name.to_owned(),
        has_data: covered.is_some(),
        sources: trace.sources.iter().copied().collect(),
        covered_from: covered.map(|(from, _)| when::millis(from)),
        covered_to: covered.map(|(_, to)| when::millis(to)),
        version: latest.map(Into::into).or(versions.last().map(|it| it.version.clone())),
        version_reported_at: versions.last().and_then(|it| it.reported_at),
        levelled_at: versions.last().and_then(|it| it.levelled_at),
        available_losses: count(SpanKind::Unavailable, losses),
        went_degraded: count(SpanKind::Degraded, degradations).map(|count| count > 0),
        unexplained: unexplained(&trace, frame),
        changes: changes(trace.marks, history_begins, frame),
        versions,
        spans,
        losses,
        degradations,
    }
}

/// Only some operators send status events, and events expire: silence proves nothing unless the
/// operator spoke in the window, or was watched or compared in it.
fn coverage(trace: &Trace, reach: &Reach, frame: &Frame) -> Option<Range> {
    let touches = |(from, to): &Range| frame.touches(Some(*from), Some(*to));
    let told = reach.told.filter(|_| trace.spoke.iter().any(touches));
    let recorded = reach.ledger.filter(|_| trace.sources.contains(&Source::Ledger));
    let ranges = [told, recorded, trace.compared].into_iter().flatten().filter(touches);
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn placed(kind: SpanKind, spell: Spell, trace: &Trace, known: &[Span], frame: &Frame) -> Span {
    let present = trace.latest.as_ref().and_then(|it| it.status.condition(kind.condition()));
    let ongoing = spell.is_open && present.is_some_and(|it| kind.holds_at(it.status));
    let at = spell.from.or(spell.to).unwrap_or(frame.now);
    let (mut during, update) = frame.place(spell.from, spell.to.or((!ongoing).then_some(at)));

    let created = trace.latest.as_ref().and_then(|it| it.metadata.creation_timestamp);
    let is_start_up = match (kind, spell.before) {
        (SpanKind::Unavailable, Before::Nothing) => true,
        (SpanKind::Unavailable, Before::Unknown) => {
            during == During::Install || frame.is_newcomer(created, at)
        }
        (SpanKind::Degraded, _) if during == During::Unknown => {
            (known.iter().take_while(|span| span.during == During::StartUp))
                .any(|span| span.to.is_none_or(|to| at <= to))
        }
        _ => false,
    };
    // An operator that is still not up when its install or update is over is no longer starting.
    let is_overdue = ongoing && frame.periods.last().is_some_and(|period| period.to.is_some());
    if is_start_up && !is_overdue {
        during = During::StartUp;
    }
    let end = spell.to.or(ongoing.then_some(frame.now));
    Span {
        kind,
        status: spell.status,
        from: spell.from.map(when::millis),
        to: spell.to.map(when::millis),
        ongoing,
        seconds: spell.from.zip(end).map(|(from, to)| when::seconds(from, to)),
        message: present.filter(|_| ongoing).map_or(spell.message, |it| it.message.clone()),
        during,
        update,
    }
}

/// A spell whose start is not recorded is one of a repeated event's untimed occurrences, if there
/// are any left.
fn spells(kind: SpanKind, spans: &[Span], marks: &[Mark], frame: &Frame) -> Spells {
    let begins = |mark: &&Mark| {
        &*mark.condition == kind.condition()
            && mark.untimed > 0
            && mark.what.from().is_some_and(|from| !kind.holds_at(from))
            && mark.what.to().is_some_and(|to| kind.holds_at(to))
            && frame.touches(Some(mark.first()), Some(mark.last()))
    };
    let count = |at_install: bool| {
        let is_meant = |during: During| {
            let is_no_loss = during == During::StartUp && kind == SpanKind::Unavailable;
            !is_no_loss && during.is_excused() == at_install
        };
        let those = spans.iter().filter(|span| span.kind == kind && is_meant(span.during));
        let (timed, startless): (Vec<_>, Vec<_>) = those.partition(|span| span.from.is_some());
        let untimed = (marks.iter().filter(begins))
            .filter(|mark| is_meant(frame.place(Some(mark.last()), Some(mark.last())).0))
            .fold(0_u32, |sum, mark| sum.saturating_add(mark.untimed));
        untimed.max(startless.len() as u32).saturating_add(timed.len() as u32)
    };
    Spells { faults: count(false), at_install: count(true) }
}

fn unexplained(trace: &Trace, frame: &Frame) -> Vec<Unexplained> {
    let created = trace.latest.as_ref().and_then(|it| it.metadata.creation_timestamp);
    let of_kind = |kind: SpanKind| {
        let first = *spans::steps(&trace.marks, kind.condition()).first()?;
        let at = Some(first.at);
        let is_unexplained = first.mark.what == What::Became(kind.normal())
            && frame.place(at, at).0 == During::Update
            && frame.touches(at, at)
            && !frame.is_newcomer(created, first.at);
        let condition = first.mark.condition.clone();
        is_unexplained.then(|| Unexplained { condition, at: when::millis(first.at) })
    };
    [SpanKind::Unavailable, SpanKind::Degraded].into_iter().filter_map(of_kind).collect()
}

/// A condition that came to rest before the operator's history begins is its baseline, not a change.
fn changes(mut marks: Vec<Mark>, history_begins: Option<Timestamp>, frame: &Frame) -> Vec<Change> {
    let is_at_rest = |mark: &Mark| {
        let rests = |kind: &SpanKind| {
            kind.condition() == &*mark.condition && mark.what == What::Became(kind.normal())
        };
        SpanKind::ALL.iter().any(rests)
    };
    marks.retain_mut(|mark| {
        // Untimed occurrences may lie on either side of the window's edge, so their event stays whole.
        if mark.untimed == 0 {
            mark.times.retain(|time| frame.touches(Some(time.at), Some(time.at)));
        }
        !mark.times.is_empty()
            && frame.touches(Some(mark.first()), Some(mark.last()))
            && (history_begins.is_some_and(|begins| begins <= mark.first()) || !is_at_rest(mark))
    });
    marks.sort_by_key(Mark::first);
    let change = |mark: Mark| {
        let (from, to): (Option<Status>, _) = (mark.what.from(), mark.what.to());
        Change {
            at: when::millis(mark.first()),
            last_at: when::millis(mark.last()),
            count: mark.untimed.saturating_add(mark.times.len() as u32),
            message_only: mark.what == What::Message,
            condition: mark.condition,
            message: mark.message,
            source: mark.source,
            from,
            to,
        }
    };
    marks.into_iter().map(change).collect()
}
