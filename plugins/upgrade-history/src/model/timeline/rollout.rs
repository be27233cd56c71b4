//! When an operator reported a version, and when its rollout really ended.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use triage_health::object::Status;

use super::change::{
    ConditionChange, Effect, SAME_WRITE_SECONDS, StatusHistory, Timing, VersionChange,
};
use super::spans::{SpanKind, Step, steps};
use super::window::{During, Window};
use crate::evidence::{OPERATOR_VERSION, time};

/// The clauses of one write share a time, but for the nanoseconds that order them.
const ONE_WRITE: SignedDuration = SignedDuration::from_micros(1);
/// An operand that changes later than this belongs to something else than the update.
const OPERAND_WITHIN_SECONDS: i64 = 2 * 3600;

/// A new `operator` version, and the rollout behind it.
#[derive(Debug)]
pub struct NewVersion {
    pub version: Arc<str>,
    pub from: Option<Arc<str>>,
    /// When it was reported if `is_exact`, and else a time by which it had been.
    pub at: Option<Timestamp>,
    pub is_exact: bool,
    /// Whether the operator was Available right after the report.
    pub available: Option<bool>,
    /// If it was not, when it became so.
    pub available_at: Option<Timestamp>,
    /// When it was Available and not Progressing, with its operands at their versions.
    pub rolled_out_at: Option<Timestamp>,
    pub early: Option<bool>,
    /// From the report until the end of the rollout, or of the evidence.
    pub early_seconds: Option<f64>,
    /// What was still going on, if the report was early.
    pub unfinished: Option<Unfinished>,
    pub during: During,
    pub update: Option<String>,
}

#[derive(Debug)]
pub enum Unfinished {
    /// The condition's message.
    Progressing(Arc<str>),
    /// An operand that got its version later.
    Operand(VersionChange),
}

impl NewVersion {
    pub fn is_fault(&self) -> bool {
        self.early == Some(true) && !self.during.is_excused()
    }

    pub fn reported_at(&self) -> Option<Timestamp> {
        if self.is_exact { self.at } else { None }
    }

    pub fn reported_by(&self) -> Option<Timestamp> {
        if self.is_exact { None } else { self.at }
    }
}

/// The versions that the operator reported in the window, oldest first.
pub fn new_versions(history: &StatusHistory, is_covered: bool, window: &Window) -> Vec<NewVersion> {
    let (own, operands): (Vec<_>, Vec<_>) = distinct(&history.versions)
        .into_iter()
        .partition(|change| &*change.name == OPERATOR_VERSION);
    if own.is_empty() {
        return Vec::new();
    }
    let steps =
        |kind: SpanKind| ConditionSteps { kind, steps: steps(&history.changes, kind.condition()) };
    let rollouts = Rollouts {
        progressing: steps(SpanKind::Progressing),
        available: steps(SpanKind::Unavailable),
        operands,
        evidence_ends: evidence_ends(history, window.now),
        is_covered,
        window,
    };
    let mut versions = Vec::new();
    for (nth, report) in own.iter().enumerate() {
        if window.contains(report.at) {
            versions.push(rollouts.judge(report, nth + 1 == own.len()));
        }
    }
    versions
}

/// The last change, or now if the newest snapshot shows a rollout that still runs.
fn evidence_ends(history: &StatusHistory, now: Timestamp) -> Option<Timestamp> {
    let last_change = history.changes.iter().map(ConditionChange::last).max();
    for kind in [SpanKind::Progressing, SpanKind::Unavailable] {
        if history.stored(kind.condition()).is_some_and(|stored| kind.holds_at(stored.status)) {
            return last_change.max(Some(now));
        }
    }
    last_change
}

/// What shows when one operator's rollouts ended.
struct Rollouts<'a> {
    progressing: ConditionSteps<'a>,
    available: ConditionSteps<'a>,
    /// Oldest first.
    operands: Vec<VersionChange>,
    evidence_ends: Option<Timestamp>,
    is_covered: bool,
    window: &'a Window,
}

impl Rollouts<'_> {
    fn judge(&self, report: &VersionChange, is_newest: bool) -> NewVersion {
        let (at, timing) = (report.at, report.timing);
        let start = self.progressing.rollout_start(at, self.window.grace);
        let operand = self.late_operand(at, is_newest);
        let last_sign = start.map(|step| step.at).max(operand.map(|change| change.at));
        let end = self.rollout_end(last_sign.unwrap_or(at).max(at));
        let until = end.or(self.evidence_ends).unwrap_or(at);
        let early = self.is_early(timing, until.duration_since(at), end.is_some());
        let available = self.was_available(report);
        let available_at =
            if available == Some(false) { self.available.normal_from(at) } else { None };
        let (during, update) = self.window.during(Some(at), Some(at));
        NewVersion {
            version: report.to.clone(),
            from: report.from.clone(),
            at: timing.is_dated().then(|| time::millis(at)),
            is_exact: timing.is_exact(),
            available,
            available_at: available_at.map(time::millis),
            rolled_out_at: early.and(end).map(time::millis),
            early,
            early_seconds: (early.is_some() && timing.is_dated()).then(|| time::seconds(at, until)),
            unfinished: if early == Some(true) { unfinished(start, operand) } else { None },
            during,
            update,
        }
    }

    /// `lead` is the time from the report until the end of the rollout, or of the evidence.
    fn is_early(&self, timing: Timing, lead: SignedDuration, has_ended: bool) -> Option<bool> {
        let is_slow = lead > self.window.grace;
        let would_show_rollout = self.is_covered || !self.progressing.steps.is_empty();
        match timing {
            Timing::Announced | Timing::Written if is_slow => Some(true),
            Timing::Announced | Timing::Written if has_ended && would_show_rollout => Some(false),
            Timing::WhileProgressing { is_dated } if is_slow || !is_dated => Some(true),
            // With only a bound, Progressing later, as when nodes reboot, looks like the rollout.
            _ => None,
        }
    }

    fn was_available(&self, report: &VersionChange) -> Option<bool> {
        if !report.timing.is_exact() {
            return None;
        }
        let status = report.available.or(self.available.status(report.at))?;
        Some(status == Status::True)
    }

    /// The last operand that changed its version after the report, in the same update.
    fn late_operand(&self, at: Timestamp, is_newest: bool) -> Option<&VersionChange> {
        // The operands of the next version come before it, so only its update's start separates them.
        let next_update = match self.window.update_start_after(at) {
            Some(start) => start,
            None if is_newest => Timestamp::MAX,
            None => return None,
        };
        let limit = time::plus(at, OPERAND_WITHIN_SECONDS).min(next_update);
        let before_limit =
            &self.operands[..self.operands.partition_point(|operand| operand.at < limit)];
        let mut after_report = before_limit.iter().rev().take_while(|operand| operand.at > at);
        after_report.find(|operand| operand.from.is_some() && operand.timing.is_exact())
    }

    /// The first time from `at` on at which the operator is Available and not Progressing.
    fn rollout_end(&self, mut at: Timestamp) -> Option<Timestamp> {
        loop {
            let next = self.available.normal_from(self.progressing.normal_from(at)?)?;
            if next == at {
                return Some(at);
            }
            at = next;
        }
    }
}

fn unfinished(start: Option<&Step>, operand: Option<&VersionChange>) -> Option<Unfinished> {
    if let Some(step) = start
        && !step.change.message.is_empty()
    {
        return Some(Unfinished::Progressing(step.change.message.clone()));
    }
    operand.cloned().map(Unfinished::Operand)
}

/// The best record of each change of each version, oldest first.
fn distinct(changes: &[VersionChange]) -> Vec<VersionChange> {
    let mut sorted = Vec::from_iter(changes);
    sorted.sort_by_key(|&change| (&change.name, change.at));
    let same_changes = sorted.chunk_by(|a, b| a.name == b.name && a.to == b.to);
    let mut best: Vec<_> = same_changes.map(best_record).collect();
    best.sort_by_key(|change| change.at);
    best
}

/// `records` are of one change, oldest first.
fn best_record(records: &[&VersionChange]) -> VersionChange {
    let written = records.iter().find(|change| change.timing == Timing::Written);
    let mut announced = records.iter().filter(|change| change.timing == Timing::Announced);
    let mut best = records[0];
    // It is announced again until its write succeeds, so the last announcement counts.
    if let Some(last) = written.or(announced.clone().next_back()) {
        let same_write = time::plus(last.at, -SAME_WRITE_SECONDS)..=last.at;
        best = announced.find(|change| same_write.contains(&change.at)).unwrap_or(last);
    }
    VersionChange { available: written.and_then(|change| change.available), ..best.clone() }
}

/// One condition over time.
struct ConditionSteps<'a> {
    kind: SpanKind,
    steps: Vec<Step<'a>>,
}

impl ConditionSteps<'_> {
    fn next(&self, at: Timestamp) -> usize {
        self.steps.partition_point(|step| step.at <= time::shifted(at, ONE_WRITE))
    }

    /// Its status after the writes up to this time.
    fn status(&self, at: Timestamp) -> Option<Status> {
        let (past, future) = self.steps.split_at(self.next(at));
        if let Some(last) = past.last() {
            return last.change.effect.to();
        }
        let first = future.first()?;
        match first.change.effect {
            // A new operator announces its version just before its first conditions.
            Effect::Set(_) if first.at <= time::plus(at, SAME_WRITE_SECONDS) => {
                Some(Status::Unknown)
            }
            effect => effect.from(),
        }
    }

    /// The first time from `at` on at which it is not known to be abnormal.
    fn normal_from(&self, at: Timestamp) -> Option<Timestamp> {
        let is_normal =
            |status: Option<Status>| status.is_none() || status == Some(self.kind.normal());
        if is_normal(self.status(at)) {
            return Some(at);
        }
        let future = &self.steps[self.next(at)..];
        future.iter().find(|step| is_normal(step.change.effect.to())).map(|step| step.at)
    }

    /// The step that made it True for a version reported at `at`. An operator may report its
    /// version first, and say that it is Progressing within `grace`. That is no new rollout if
    /// one has just ended.
    fn rollout_start(&self, at: Timestamp, grace: SignedDuration) -> Option<&Step<'_>> {
        let (past, future) = self.steps.split_at(self.next(at));
        if let Some(last) = past.last() {
            if last.change.effect.to() == Some(Status::True) {
                return Some(last);
            }
            if last.change.effect.from() == Some(Status::True)
                && last.at >= time::shifted(at, -grace)
            {
                return None;
            }
        }
        let next = future.first()?;
        let is_soon = next.at <= time::shifted(at, grace);
        (is_soon && next.change.effect.to() == Some(Status::True)).then_some(next)
    }
}
