//! When an operator reported a version, and when its rollout really ended.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use triage_health::object::Status;

use super::change::{ConditionChange, Effect, StatusHistory, Timing, VersionChange};
use super::merge::SAME_WRITE_SECONDS;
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
        self.at.filter(|_| self.is_exact)
    }
}

/// The versions that the operator reported in the window, oldest first.
pub fn new_versions(history: &StatusHistory, is_covered: bool, window: &Window) -> Vec<NewVersion> {
    let (own, operands): (Vec<_>, Vec<_>) =
        distinct(&history.versions).into_iter().partition(|it| &*it.name == OPERATOR_VERSION);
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
    (own.iter().enumerate())
        .filter(|(_, report)| window.touches(Some(report.at), Some(report.at)))
        .map(|(nth, report)| rollouts.judge(report, nth + 1 == own.len()))
        .collect()
}

/// The last change, or now if the newest snapshot shows a rollout that still runs.
fn evidence_ends(history: &StatusHistory, now: Timestamp) -> Option<Timestamp> {
    let is_running = [SpanKind::Progressing, SpanKind::Unavailable].iter().any(|kind| {
        let condition =
            history.latest.as_ref().and_then(|it| it.status.condition(kind.condition()));
        condition.is_some_and(|condition| kind.holds_at(condition.status))
    });
    history.changes.iter().map(ConditionChange::last).chain(is_running.then_some(now)).max()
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
        let (at, timing, grace) = (report.at, report.timing, self.window.grace);
        let start = self.progressing.rollout_start(at, grace);
        let operand = self.late_operand(at, is_newest);
        let not_before = start.map(|it| it.at).max(operand.map(|it| it.at));
        let end = self.rollout_end(not_before.map_or(at, |it| it.max(at)));
        let until = end.or(self.evidence_ends).unwrap_or(at);

        let is_slow = until.duration_since(at) > grace;
        let would_show_rollout = self.is_covered || !self.progressing.steps.is_empty();
        let early = match timing {
            Timing::Announced | Timing::Written if is_slow => Some(true),
            Timing::Announced | Timing::Written => {
                (end.is_some() && would_show_rollout).then_some(false)
            }
            Timing::WhileProgressing { is_dated } => (is_slow || !is_dated).then_some(true),
            // Progressing later, as when nodes reboot, looks the same as the rollout.
            Timing::By | Timing::Undated => None,
        };

        let message = start.map(|step| step.change.message.clone()).filter(|it| !it.is_empty());
        let unfinished =
            message.map(Unfinished::Progressing).or(operand.cloned().map(Unfinished::Operand));
        let status = report.available.or(self.available.status(at)).filter(|_| timing.is_exact());
        let available = status.map(|status| status == Status::True);
        let available_at = self.available.normal_from(at).filter(|_| available == Some(false));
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
            unfinished: unfinished.filter(|_| early == Some(true)),
            during,
            update,
        }
    }

    /// The last operand that changed its version after the report, in the same update.
    fn late_operand(&self, at: Timestamp, is_newest: bool) -> Option<&VersionChange> {
        // The operands of the next version come before it, so only its update's start separates them.
        let next_update = self.window.update_start_after(at).or((!is_newest).then_some(at));
        let limit =
            time::plus(at, OPERAND_WITHIN_SECONDS).min(next_update.unwrap_or(Timestamp::MAX));
        let before_limit = &self.operands[..self.operands.partition_point(|it| it.at < limit)];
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

/// The best record of each change of each version, oldest first.
fn distinct(changes: &[VersionChange]) -> Vec<VersionChange> {
    let mut by_name: BTreeMap<&str, Vec<&VersionChange>> = BTreeMap::new();
    changes.iter().for_each(|change| by_name.entry(&change.name).or_default().push(change));
    let mut best_of_each = Vec::new();
    for mut changes in by_name.into_values() {
        changes.sort_by_key(|change| change.at);
        for same in changes.chunk_by(|a, b| a.to == b.to) {
            let written = same.iter().find(|change| change.timing == Timing::Written);
            let mut announced = same.iter().filter(|change| change.timing == Timing::Announced);
            // It is announced again until its write succeeds, so the last announcement counts.
            let last = written.or(announced.clone().next_back());
            let own = last.and_then(|last| {
                let earliest = time::plus(last.at, -SAME_WRITE_SECONDS);
                announced.find(|change| (earliest..=last.at).contains(&change.at))
            });
            let available = written.and_then(|change| change.available);
            let best = own.or(last).or(same.first());
            best_of_each
                .extend(best.map(|change| VersionChange { available, ..(*change).clone() }));
        }
    }
    best_of_each.sort_by_key(|change| change.at);
    best_of_each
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
        let next = self.next(at);
        let until_next = self.steps.get(next).and_then(|step| match step.change.effect {
            // A new operator announces its version just before its first conditions.
            Effect::Set(_) if step.at <= time::plus(at, SAME_WRITE_SECONDS) => {
                Some(Status::Unknown)
            }
            effect => effect.from(),
        });
        self.steps[..next].last().map_or(until_next, |step| step.change.effect.to())
    }

    fn is_abnormal(&self, at: Timestamp) -> bool {
        self.status(at).is_some_and(|status| status != self.kind.normal())
    }

    /// The first time from `at` on at which it is not known to be abnormal.
    fn normal_from(&self, at: Timestamp) -> Option<Timestamp> {
        let is_normal =
            |step: &&Step| step.change.effect.to().is_none_or(|to| to == self.kind.normal());
        match self.is_abnormal(at) {
            true => self.steps[self.next(at)..].iter().find(is_normal).map(|step| step.at),
            false => Some(at),
        }
    }

    /// The step that made it True for a version reported at `at`. An operator may report its
    /// version first, and say that it is Progressing within `grace`. That is no new rollout if
    /// one has just ended.
    fn rollout_start(&self, at: Timestamp, grace: SignedDuration) -> Option<&Step<'_>> {
        let (past, future) = self.steps.split_at(self.next(at));
        let has_just_ended = past.last().is_some_and(|step| {
            step.change.effect.from() == Some(Status::True) && step.at >= time::shifted(at, -grace)
        });
        let soon = future.first().filter(|it| !has_just_ended && it.at <= time::shifted(at, grace));
        past.last().into_iter().chain(soon).find(|it| it.change.effect.to() == Some(Status::True))
    }
}
