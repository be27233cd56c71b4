//! When an operator reported a version, and when it really levelled.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use triage::object::Status;

use super::frame::Frame;
use super::mark::{Sign, Trace, VersionMark, What};
use super::merge::SAME_WRITE_SECONDS;
use super::report::{SpanKind, VersionReport};
use super::spans::{Step, steps};
use crate::objects::OPERATOR_VERSION;
use crate::when;

/// The clauses of one write share a time, but for the nanoseconds that order them.
const ONE_WRITE: SignedDuration = SignedDuration::from_micros(1);
/// An operand that changes later than this belongs to something else than the update.
const OPERAND_WITHIN_SECONDS: i64 = 2 * 3600;

/// The best sign of each change of each version, oldest first.
fn distinct(marks: &[VersionMark]) -> Vec<VersionMark> {
    let mut by_name: BTreeMap<&str, Vec<&VersionMark>> = BTreeMap::new();
    marks.iter().for_each(|mark| by_name.entry(&mark.name).or_default().push(mark));
    let mut changes = Vec::new();
    for mut marks in by_name.into_values() {
        marks.sort_by_key(|mark| mark.at);
        for same in marks.chunk_by(|a, b| a.to == b.to) {
            let landed = same.iter().find(|mark| mark.sign == Sign::Landed);
            let mut announced = same.iter().filter(|mark| mark.sign == Sign::Announced);
            // It is announced again until its write succeeds, so the last announcement counts.
            let last = landed.or(announced.clone().next_back());
            let own = last.and_then(|last| {
                let earliest = when::plus(last.at, -SAME_WRITE_SECONDS);
                announced.find(|mark| (earliest..=last.at).contains(&mark.at))
            });
            let available = landed.and_then(|mark| mark.available);
            let best = own.or(last).or(same.first());
            changes.extend(best.map(|mark| VersionMark { available, ..(*mark).clone() }));
        }
    }
    changes.sort_by_key(|change| change.at);
    changes
}

/// One condition over time.
struct Course<'a> {
    kind: SpanKind,
    steps: Vec<Step<'a>>,
}

impl Course<'_> {
    fn next(&self, at: Timestamp) -> usize {
        self.steps.partition_point(|step| step.at <= when::shifted(at, ONE_WRITE))
    }

    /// Its status after the writes up to this time.
    fn status(&self, at: Timestamp) -> Option<Status> {
        let next = self.next(at);
        let until_next = self.steps.get(next).and_then(|step| match step.mark.what {
            // A new operator announces its version just before its first conditions.
            What::Set(_) if step.at <= when::plus(at, SAME_WRITE_SECONDS) => Some(Status::Unknown),
            what => what.from(),
        });
        self.steps[..next].last().map_or(until_next, |step| step.mark.what.to())
    }

    fn is_unsettled(&self, at: Timestamp) -> bool {
        self.status(at).is_some_and(|status| status != self.kind.normal())
    }

    /// The first time from `at` on at which it is not known to be unsettled.
    fn settles(&self, at: Timestamp) -> Option<Timestamp> {
        let is_normal =
            |step: &&Step| step.mark.what.to().is_none_or(|to| to == self.kind.normal());
        match self.is_unsettled(at) {
            true => self.steps[self.next(at)..].iter().find(is_normal).map(|step| step.at),
            false => Some(at),
        }
    }

    /// The step that began the spell that runs at `at`, or else the first within `grace`.
    fn spell_near(&self, at: Timestamp, grace: SignedDuration) -> Option<&Step<'_>> {
        let (past, future) = self.steps.split_at(self.next(at));
        let begins = |step: &&Step| step.mark.what.to() == Some(Status::True);
        let soon = future.first().filter(|step| step.at <= when::shifted(at, grace));
        past.last().filter(begins).or(soon.filter(begins))
    }
}

pub fn reports(trace: &Trace, is_covered: bool, frame: &Frame) -> Vec<VersionReport> {
    let changes = distinct(&trace.versions);
    let (own, operands): (Vec<_>, Vec<_>) =
        changes.iter().partition(|change| &*change.name == OPERATOR_VERSION);
    if own.is_empty() {
        return Vec::new();
    }
    let course = |kind: SpanKind| Course { kind, steps: steps(&trace.marks, kind.condition()) };
    let (progressing, available) = (course(SpanKind::Progressing), course(SpanKind::Unavailable));
    let heard_until = trace.marks.iter().map(|mark| mark.last()).max();
    let is_still_unsettled = [SpanKind::Progressing, SpanKind::Unavailable].iter().any(|kind| {
        let condition = trace.latest.as_ref().and_then(|it| it.status.condition(kind.condition()));
        condition.is_some_and(|condition| kind.holds_at(condition.status))
    });
    let evidence_ends =
        if is_still_unsettled { heard_until.max(Some(frame.now)) } else { heard_until };

    let report = |(nth, change): (usize, &&VersionMark)| {
        let at = change.at;
        // The operands of the next version come before it, so only its update's start parts them.
        let next_update = frame.update_start_after(at).or(own.get(nth + 1).map(|_| at));
        let limit =
            when::plus(at, OPERAND_WITHIN_SECONDS).min(next_update.unwrap_or(Timestamp::MAX));
        let late_operand = operands[..operands.partition_point(|it| it.at < limit)]
            .iter()
            .rev()
            .take_while(|operand| operand.at > at)
            .find(|it| it.from.is_some() && matches!(it.sign, Sign::Landed | Sign::Announced));

        // An operator may report its version as it starts, and only then say that it is Progressing.
        let has_just_ended = progressing.steps[..progressing.next(at)]
            .last()
            .filter(|step| step.mark.what.from() == Some(Status::True))
            .is_some_and(|step| step.at >= when::shifted(at, -frame.grace));
        let spell = progressing
            .spell_near(at, if has_just_ended { SignedDuration::ZERO } else { frame.grace });
        let start = [Some(at), spell.map(|it| it.at), late_operand.map(|it| it.at)];
        let start = start.into_iter().flatten().max().unwrap_or(at);
        let levelled = levels(&progressing, &available, start);

        let until = levelled.or(evidence_ends).unwrap_or(at);
        let is_late = until.duration_since(at) > frame.grace;
        let is_timed = matches!(change.sign, Sign::Landed | Sign::Announced);
        let is_dated = !matches!(change.sign, Sign::Undated | Sign::Caught { is_dated: false });
        let knows_rollout = is_covered || !progressing.steps.is_empty();
        let early = match change.sign {
            Sign::Caught { is_dated: false } => Some(true),
            Sign::Caught { .. } if is_late => Some(true),
            // A later spell, as when nodes reboot, cannot be told from the rollout's own.
            Sign::Caught { .. } | Sign::By | Sign::Undated => None,
            _ if is_late => Some(true),
            _ => levelled.filter(|_| knows_rollout).map(|_| false),
        };
        let is_available =
            change.available.or(available.status(at)).map(|status| status == Status::True);
        let (during, update) = frame.place(Some(at), Some(at));
        let operand_message = late_operand.map(|it| {
            Arc::from(format!(
                "{} went to {} only at {}",
                it.name,
                it.to,
                triage::text::time(it.at)
            ))
        });
        VersionReport {
            version: change.to.clone(),
            from: change.from.clone(),
            reported_at: is_timed.then(|| when::millis(at)),
            reported_by: (!is_timed && is_dated).then(|| when::millis(at)),
            available: is_available.filter(|_| is_timed),
            available_at: (available.settles(at).map(when::millis))
                .filter(|_| is_timed && is_available == Some(false)),
            levelled_at: levelled.filter(|_| early.is_some()).map(when::millis),
            early,
            early_seconds: (early.is_some() && is_dated).then(|| when::seconds(at, until)),
            message: (spell.map(|step| step.mark.message.clone()).filter(|it| !it.is_empty()))
                .or(operand_message)
                .filter(|_| early == Some(true)),
            during,
            update,
        }
    };
    let in_window =
        |(_, change): &(usize, &&VersionMark)| frame.touches(Some(change.at), Some(change.at));
    own.iter().enumerate().filter(in_window).map(report).collect()
}

/// The first time from `at` on at which both conditions are at rest.
fn levels(progressing: &Course, available: &Course, mut at: Timestamp) -> Option<Timestamp> {
    loop {
        let next = available.settles(progressing.settles(at)?)?;
        if next == at {
            return Some(at);
        }
        at = next;
    }
}
