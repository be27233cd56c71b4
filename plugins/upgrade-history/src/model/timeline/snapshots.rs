//! Changes that show between one state of a ClusterOperator and the next.

use jiff::Timestamp;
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
        let last_gap = gaps[..gaps.partition_point(|gap| gap.from <= at)].last();
        let follows_gap = last_gap
            .is_some_and(|gap| gap.to.is_none_or(|end| at <= time::plus(end, PROMPT_SECONDS)));
        // It was written no earlier than the newest time in it.
        let is_fresh =
            operator.newest_time().is_some_and(|it| at <= time::plus(it, PROMPT_SECONDS));
        let is_prompt = is_fresh || (stored.is_none() && !follows_gap);
        let written = match is_watched && is_prompt {
            true => Some(Moment::exact(at)),
            false => stored.map(|stored| Moment::rough(stored.min(at))),
        };
        Self { operator, is_watched, written, received: Some(at), source: InputKind::Ledger }
    }

    /// A time by which it had been written.
    fn bound(&self) -> Option<Timestamp> {
        self.written.map(|written| written.at).or(self.received)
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
    let (mut changes, mut floor) = (Vec::new(), None);
    for (index, state) in states.iter().enumerate() {
        history.sources.insert(state.source);
        let Some(before) = index.checked_sub(1).map(|before| &states[before]) else {
            changes.extend(last_transitions(state));
            continue;
        };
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
    let since = condition.last_transition_time?;
    [AVAILABLE, DEGRADED, PROGRESSING]
        .contains(&&*condition.kind)
        .then(|| change(condition, Effect::Became(condition.status), Moment::rough(since), source))
}

fn last_transitions(state: &Snapshot) -> impl Iterator<Item = ConditionChange> {
    state.operator.status.conditions.iter().filter_map(|it| last_transition(it, state.source))
}

/// `floor` is the time of the last change before these: times cut to the second must not pass it.
fn changed_conditions(
    before: &Snapshot,
    state: &Snapshot,
    floor: Option<Timestamp>,
) -> Vec<ConditionChange> {
    let (old, new) = (&before.operator.status, &state.operator.status);
    let written = state.written.or(state.time().map(Moment::rough));
    let mut changes = Vec::new();
    let mut add = |condition: &Condition, effect: Effect| {
        let stated = (condition.last_transition_time.map(Moment::rough)).filter(|since| {
            effect.to().is_some() && state.received.is_none_or(|at| since.at <= at)
        });
        let time = state.written.filter(|_| state.is_watched).or(stated).or(written);
        let floor = floor
            .filter(|_| state.is_watched)
            .map(|floor| time::shifted(floor, jiff::SignedDuration::from_nanos(1)));
        let time =
            time.map(|time| Moment { at: floor.map_or(time.at, |it| it.max(time.at)), ..time });
        changes.extend(time.map(|time| change(condition, effect, time, state.source)));
    };
    for condition in &new.conditions {
        let to = condition.status;
        match old.condition(&condition.kind) {
            None if state.is_watched => add(condition, Effect::Set(to)),
            None => add(condition, Effect::Became(to)),
            Some(old) if old.status != to => {
                add(condition, Effect::Changed { from: old.status, to })
            }
            // Between two snapshots, it left this status and came back. In a watch, only the time
            // changed.
            Some(old)
                if !state.is_watched
                    && old.last_transition_time.is_some()
                    && old.last_transition_time < condition.last_transition_time =>
            {
                add(condition, Effect::Became(to));
            }
            Some(old) if old.message != condition.message => add(condition, Effect::Message),
            Some(_) => {}
        }
    }
    for condition in old.conditions.iter().filter(|it| new.condition(&it.kind).is_none()) {
        add(condition, Effect::Removed);
    }
    changes
}

fn versions(before: &Snapshot, state: &Snapshot) -> Vec<VersionChange> {
    let progressing_since =
        |state: &Snapshot| state.operator.when(PROGRESSING, Status::True)?.last_transition_time;
    let is_dated = state.bound().is_some();
    // A replayed write is dated by a transition that it made.
    let transition = state.operator.status.conditions.iter().find_map(|new| {
        let old = before.operator.status.condition(&new.kind)?;
        new.last_transition_time.filter(|_| state.is_watched && old.status != new.status)
    });
    let written = state.written.map(|written| written.at).or(transition);
    let timing = match (state.is_watched, written) {
        (true, Some(_)) => Timing::Written,
        (false, _)
            if progressing_since(state).is_some()
                && progressing_since(state) == progressing_since(before) =>
        {
            Timing::WhileProgressing { is_dated }
        }
        _ if is_dated => Timing::By,
        _ => Timing::Undated,
    };
    let mut clauses = Vec::new();
    version_changes(
        &before.operator.status.versions,
        &state.operator.status.versions,
        &mut clauses,
    );
    let as_change = |clause| match clause {
        Clause::Version { name, from, to, .. } => Some(VersionChange {
            name,
            from,
            to,
            at: written.or(state.time())?,
            timing,
            available: None,
        }),
        _ => None,
    };
    clauses.into_iter().filter_map(as_change).collect()
}
