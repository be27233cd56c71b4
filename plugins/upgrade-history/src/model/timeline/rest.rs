//! When the evidence shows that an operator was at rest. Silence alone does not show it.

use jiff::Timestamp;
use triage_health::object::Status;

use super::change::{Effect, InputKind, StatusHistory};
use super::ranges::{self, ALWAYS, Range};
use super::spans::{self, SpanKind, Step};
use crate::evidence::ledger::Gap;

/// The part of `covered` in which it was Available and not Degraded, and nothing says Progressing.
pub fn at_rest(history: &StatusHistory, covered: &[Range], gaps: &[Gap]) -> Vec<Range> {
    let mut at_rest = ranges::without(covered, history.absences.iter().copied());
    for kind in SpanKind::ALL {
        at_rest = ranges::intersection(&at_rest, &normal(history, kind, gaps));
    }
    at_rest
}

/// The condition's newest status, if anything states it.
pub fn last_status(history: &StatusHistory, kind: SpanKind) -> Option<Status> {
    match spans::steps(&history.changes, kind.condition()).last() {
        Some(step) => step.change.effect.to(),
        None => stored_status(history, kind).filter(|status| *status == kind.normal()),
    }
}

fn stored_status(history: &StatusHistory, kind: SpanKind) -> Option<Status> {
    Some(history.stored(kind.condition())?.status)
}

fn normal(history: &StatusHistory, kind: SpanKind, gaps: &[Gap]) -> Vec<Range> {
    let steps = spans::steps(&history.changes, kind.condition());
    let normal = Some(kind.normal());
    let Some(first) = steps.first() else {
        let stored = stored_status(history, kind);
        let is_normal = stored == normal || (stored.is_none() && kind == SpanKind::Progressing);
        return if is_normal { vec![ALWAYS] } else { Vec::new() };
    };
    let mut times = Vec::new();
    if first.change.effect.from() == normal {
        times.push((ALWAYS.0, first.at));
    }
    for (index, &step) in steps.iter().enumerate() {
        if step.change.effect.to() == normal {
            let end = steps.get(index + 1).map_or(ALWAYS.1, |&next| held_until(step, next, gaps));
            times.push((step.at, end));
        }
    }
    // A repeated event hides the times between its first and its last. A rollout among them is
    // no fault.
    let mut hidden = Vec::new();
    for change in &history.changes {
        if kind != SpanKind::Progressing
            && change.untimed > 0
            && change.is_transition_of(kind.condition())
        {
            hidden.push((change.first(), change.last()));
        }
    }
    ranges::without(&ranges::union(times), hidden)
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
    if next.change.source != InputKind::Ledger {
        return step.at;
    }
    Gap::last_begun_by(gaps, next.at).map_or(step.at, |gap| gap.from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::timeline::tests::{OFF, ON, Row, at, degraded, seconds};

    #[test]
    fn a_condition_is_normal_only_where_its_transitions_show_it() {
        let cases: [(&str, &[Row], &[_]); 4] = [
            ("silence", &[], &[]),
            ("around a fault", &[(ON, &[10], 0), (OFF, &[20], 0)], &[(0, 10), (20, 99)]),
            ("a lost transition", &[(OFF, &[20, 50], 0)], &[(50, 99)]),
            ("among repeats", &[(ON, &[10, 50], 1), (OFF, &[20], 0)], &[(0, 10)]),
        ];
        for (name, rows, expected) in cases {
            let history = StatusHistory { changes: degraded(rows), ..Default::default() };
            let normal = normal(&history, SpanKind::Degraded, &[]);
            assert_eq!(
                seconds(&ranges::intersection(&normal, &[(at(0), at(99))])),
                expected,
                "{name}"
            );
        }
    }
}
