//! When the evidence shows that an operator was at rest. Silence alone does not show it.

use jiff::Timestamp;
use triage_health::object::Status;

use super::change::{Effect, InputKind, StatusHistory};
use super::ranges::{self, ALWAYS, Range};
use super::spans::{self, SpanKind, Step};
use crate::evidence::ledger::Gap;

/// The part of `covered` in which it was Available and not Degraded, and nothing says Progressing.
pub fn at_rest(history: &StatusHistory, covered: &[Range], gaps: &[Gap]) -> Vec<Range> {
    let existed = ranges::without(covered, history.absences.iter().copied());
    (SpanKind::ALL.into_iter())
        .fold(existed, |rest, kind| ranges::intersection(&rest, &normal(history, kind, gaps)))
}

/// The condition's newest status, if anything states it.
pub fn last_status(history: &StatusHistory, kind: SpanKind) -> Option<Status> {
    match spans::steps(&history.changes, kind.condition()).last() {
        Some(step) => step.change.effect.to(),
        None => stored_status(history, kind).filter(|status| *status == kind.normal()),
    }
}

fn stored_status(history: &StatusHistory, kind: SpanKind) -> Option<Status> {
    Some(history.latest.as_ref()?.status.condition(kind.condition())?.status)
}

fn normal(history: &StatusHistory, kind: SpanKind, gaps: &[Gap]) -> Vec<Range> {
    let (steps, normal) = (spans::steps(&history.changes, kind.condition()), Some(kind.normal()));
    let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
        let stored = stored_status(history, kind);
        let is_normal = stored == normal || (stored.is_none() && kind == SpanKind::Progressing);
        return Vec::from_iter(is_normal.then_some(ALWAYS));
    };
    let before = (first.change.effect.from() == normal).then_some((ALWAYS.0, first.at));
    let after = (last.change.effect.to() == normal).then_some((last.at, ALWAYS.1));
    let between = (steps.windows(2).filter(|pair| pair[0].change.effect.to() == normal))
        .map(|pair| (pair[0].at, held_until(pair[0], pair[1], gaps)));
    // A repeated event hides the times between its first and its last. A rollout among them is
    // no fault.
    let hidden = (history.changes.iter())
        .filter(|it| it.untimed > 0 && &*it.condition == kind.condition())
        .filter(|it| it.effect != Effect::Message && kind != SpanKind::Progressing)
        .map(|it| (it.first(), it.last()));
    ranges::without(&ranges::union(before.into_iter().chain(between).chain(after)), hidden)
}

/// How long the status that `step` set is known to have held.
fn held_until(step: Step, next: Step, gaps: &[Gap]) -> Timestamp {
    let status = step.change.effect.to();
    let follows = match next.change.effect {
        Effect::Changed { from, .. } => Some(from) == status,
        Effect::Removed => true,
        effect => effect.to() != status,
    };
    if follows {
        return next.at;
    }
    // It left that status at an unknown time. A recorder would have seen that, except in a gap.
    let gap = gaps[..gaps.partition_point(|gap| gap.from <= next.at)].last();
    gap.filter(|_| next.change.source == InputKind::Ledger).map_or(step.at, |gap| gap.from)
}
