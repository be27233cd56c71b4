//! Changes that show between one state of a ClusterOperator and the next.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{ClusterOperator, Condition, Status};

use super::change::{ConditionChange, Effect, InputKind, StatusHistory, Timing, VersionChange};
use crate::evidence::ledger::{Gap, RecordedOperator};
use crate::evidence::parse::Clause;
use crate::evidence::parse::statement::{shared_name, version_changes};
use crate::evidence::time::{self, Moment};
use crate::evidence::{AVAILABLE, DEGRADED, PROGRESSING};

/// A watch event that arrives later than this after its write, or this soon after an outage, was replayed.
const PROMPT_SECONDS: i64 = 3;

/// One state of an operator.
pub struct Snapshot {
    operator: ClusterOperator,
    /// No state lies between it and the one before.
    is_watched: bool,
    /// When it was written, if that is known.
    written: Option<Moment>,
    /// When the recorder received it.
    received: Option<Timestamp>,
    source: InputKind,
}

impl Snapshot {
    pub fn of(operator: ClusterOperator) -> Self {
        let written = operator.metadata.status_written().map(Moment::rough);
        Self { operator, is_watched: false, written, received: None, source: InputKind::Snapshot }
    }

    /// `gaps` are in order of time.
    pub fn recorded(
        RecordedOperator { at, is_watched, operator }: RecordedOperator,
        gaps: &[Gap],
    ) -> Self {
        let stored = operator.metadata.status_written();
        let gap_end = Gap::last_begun_by(gaps, at).map(|gap| gap.to.unwrap_or(Timestamp::MAX));
        let is_soon_after = |earlier: Timestamp| at <= time::plus(earlier, PROMPT_SECONDS);
        let follows_gap = gap_end.is_some_and(is_soon_after);
        // It was written no earlier than the newest time in it.
        let is_fresh = operator.newest_time().is_some_and(is_soon_after);
        let is_prompt = is_fresh || (stored.is_none() && !follows_gap);
        let written = if is_watched && is_prompt {
            Some(Moment::exact(at))
        } else {
            stored.map(|stored| Moment::rough(stored.min(at)))
        };
        Self { operator, is_watched, written, received: Some(at), source: InputKind::Ledger }
    }

    /// A time by which it had been written.
    fn bound(&self) -> Option<Timestamp> {
        self.written.map(|written| written.at).or(self.received)
    }

    fn progressing_since(&self) -> Option<Timestamp> {
        self.operator.when(PROGRESSING, Status::True)?.last_transition_time
    }

    pub fn time(&self) -> Option<Timestamp> {
        self.bound().or(self.operator.newest_time())
    }
}

/// Fills in the history's versions and latest state, and gives the changes of conditions.
pub fn compare(mut states: Vec<Snapshot>, history: &mut StatusHistory) -> Vec<ConditionChange> {
    if states.iter().all(|state| state.operator.metadata.revision().is_some()) {
        states.sort_by_key(|state| (state.operator.metadata.revision(), !state.is_watched));
        states.dedup_by_key(|state| state.operator.metadata.revision());
    } else {
        states.sort_by_key(Snapshot::time);
    }
    history.sources.extend(states.iter().map(|state| state.source));
    let mut changes = Vec::new();
    if let Some(first) = states.first() {
        for condition in &first.operator.status.conditions {
            changes.extend(last_transition(condition, first.source));
        }
    }
    let mut floor = None;
    for (before, state) in states.iter().zip(states.iter().skip(1)) {
        let new = changed_conditions(before, state, floor);
        floor = floor.max(new.iter().map(ConditionChange::last).max());
        changes.extend(new);
        history.versions.extend(versions(before, state));
    }
    if let [first, .., last] = &states[..]
        && states.iter().any(|state| state.source == InputKind::Snapshot)
    {
        history.compared = first.time().zip(last.time()).filter(|(first, last)| first < last);
    }
    history.latest = states.pop().map(|state| state.operator);
    changes
}

fn change(
    condition: &Condition,
    effect: Effect,
    time: Moment,
    source: InputKind,
) -> ConditionChange {
    let (condition, message) = (shared_name(&condition.kind), condition.message.as_str().into());
    ConditionChange { condition, effect, message, times: vec![time], untimed: 0, source }
}

/// What one stored condition tells: when it took its status.
pub fn last_transition(condition: &Condition, source: InputKind) -> Option<ConditionChange> {
    if ![AVAILABLE, DEGRADED, PROGRESSING].contains(&&*condition.kind) {
        return None;
    }
    let since = Moment::rough(condition.last_transition_time?);
    Some(change(condition, Effect::Became(condition.status), since, source))
}

/// `floor` is the time of the last change before these: times cut to the second must not pass it.
fn changed_conditions(
    before: &Snapshot,
    state: &Snapshot,
    floor: Option<Timestamp>,
) -> Vec<ConditionChange> {
    let (old, new) = (&before.operator.status, &state.operator.status);
    let mut effects = Vec::new();
    for condition in &new.conditions {
        if let Some(effect) = effect(old.condition(&condition.kind), condition, state.is_watched) {
            effects.push((condition, effect));
        }
    }
    for condition in &old.conditions {
        if new.condition(&condition.kind).is_none() {
            effects.push((condition, Effect::Removed));
        }
    }
    let mut changes = Vec::new();
    for (condition, effect) in effects {
        let Some(mut time) = time_of_change(state, condition, effect) else { continue };
        if state.is_watched
            && let Some(floor) = floor
        {
            time.at = time.at.max(time::shifted(floor, SignedDuration::from_nanos(1)));
        }
        changes.push(change(condition, effect, time, state.source));
    }
    changes
}

fn effect(old: Option<&Condition>, new: &Condition, is_watched: bool) -> Option<Effect> {
    let to = new.status;
    let Some(old) = old else {
        return Some(if is_watched { Effect::Set(to) } else { Effect::Became(to) });
    };
    if old.status != to {
        return Some(Effect::Changed { from: old.status, to });
    }
    // Between two snapshots, it left this status and came back. In a watch, only the time changed.
    let since = old.last_transition_time;
    if !is_watched && since.is_some() && since < new.last_transition_time {
        return Some(Effect::Became(to));
    }
    (old.message != new.message).then_some(Effect::Message)
}

fn time_of_change(state: &Snapshot, condition: &Condition, effect: Effect) -> Option<Moment> {
    if state.is_watched && state.written.is_some() {
        return state.written;
    }
    if let Some(since) = condition.last_transition_time
        && effect.to().is_some()
        && state.received.is_none_or(|received| since <= received)
    {
        return Some(Moment::rough(since));
    }
    state.written.or(state.time().map(Moment::rough))
}

fn versions(before: &Snapshot, state: &Snapshot) -> Vec<VersionChange> {
    let written = write_time(before, state);
    let Some(at) = written.or(state.time()) else { return Vec::new() };
    let timing = version_timing(before, state, written.is_some());
    let mut clauses = Vec::new();
    version_changes(
        &before.operator.status.versions,
        &state.operator.status.versions,
        &mut clauses,
    );
    let mut changes = Vec::new();
    for clause in clauses {
        if let Clause::Version { name, from, to, .. } = clause {
            changes.push(VersionChange { name, from, to, at, timing, available: None });
        }
    }
    changes
}

/// A replayed write is dated by a transition that it made.
fn write_time(before: &Snapshot, state: &Snapshot) -> Option<Timestamp> {
    if state.written.is_some() || !state.is_watched {
        return state.written.map(|written| written.at);
    }
    for new in &state.operator.status.conditions {
        let Some(old) = before.operator.status.condition(&new.kind) else { continue };
        if old.status != new.status && new.last_transition_time.is_some() {
            return new.last_transition_time;
        }
    }
    None
}

fn version_timing(before: &Snapshot, state: &Snapshot, has_write_time: bool) -> Timing {
    if state.is_watched && has_write_time {
        return Timing::Written;
    }
    let is_dated = state.bound().is_some();
    let since = state.progressing_since();
    if !state.is_watched && since.is_some() && since == before.progressing_since() {
        return Timing::WhileProgressing { is_dated };
    }
    if is_dated { Timing::By } else { Timing::Undated }
}

#[cfg(test)]
mod tests {
    use Status::{False, True};

    use super::*;
    use crate::model::timeline::tests::{OFF, at};

    fn progressing(status: Status, since: i64, message: &str) -> Condition {
        let (kind, message) = (PROGRESSING.into(), message.into());
        Condition {
            kind,
            status,
            message,
            last_transition_time: Some(at(since)),
            ..Default::default()
        }
    }

    #[test]
    fn two_states_of_a_condition_show_its_change() {
        let old = progressing(True, 1, "a");
        // The new state, then what it shows in a snapshot and in a watch.
        let cases = [
            (Some(&old), progressing(True, 1, "a"), [None, None]),
            (Some(&old), progressing(True, 1, "b"), [Some(Effect::Message); 2]),
            (Some(&old), progressing(True, 9, "a"), [Some(Effect::Became(True)), None]),
            (Some(&old), progressing(False, 9, "a"), [Some(OFF); 2]),
            (None, old.clone(), [Some(Effect::Became(True)), Some(Effect::Set(True))]),
        ];
        for (old, new, expected) in cases {
            assert_eq!([effect(old, &new, false), effect(old, &new, true)], expected, "{new:?}");
        }
    }

    #[test]
    fn a_version_is_dated_as_well_as_its_state_allows() {
        let state = |status, since, is_watched, received: Option<i64>| {
            let mut operator = ClusterOperator::default();
            operator.status.conditions.push(progressing(status, since, ""));
            Snapshot { is_watched, received: received.map(at), ..Snapshot::of(operator) }
        };
        let before = state(True, 1, false, None);
        let cases = [
            (state(False, 9, true, Some(50)), Timing::Written),
            (state(True, 1, true, Some(50)), Timing::By),
            (state(True, 1, false, Some(50)), Timing::WhileProgressing { is_dated: true }),
            (state(False, 9, false, None), Timing::Undated),
        ];
        for (state, expected) in cases {
            let has_write_time = write_time(&before, &state).is_some();
            assert_eq!(version_timing(&before, &state, has_write_time), expected);
        }
    }
}
