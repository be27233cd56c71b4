//! Changes that show between one state of a ClusterOperator and the next.

use jiff::Timestamp;
use triage::object::Status;

use super::mark::{Mark, Sign, Trace, VersionMark, What};
use super::report::Source;
use crate::ledger::{Gap, Sighting};
use crate::objects::{AVAILABLE, ClusterOperator, Condition, DEGRADED, PROGRESSING};
use crate::parse::Clause;
use crate::parse::statement::version_changes;
use crate::when::{self, Moment};

/// A notice that arrives later than this after its write, or this soon after an outage, was replayed.
const PROMPT_SECONDS: i64 = 3;

/// One state of an operator.
pub struct State {
    operator: ClusterOperator,
    /// No state lies between it and the one before.
    is_watched: bool,
    /// When it was written, if that is known.
    written: Option<Moment>,
    /// When it was seen.
    seen: Option<Timestamp>,
    source: Source,
}

impl State {
    pub fn snapshot(operator: ClusterOperator) -> Self {
        let written = operator.metadata.status_written().map(Moment::rough);
        Self { operator, is_watched: false, written, seen: None, source: Source::Snapshot }
    }

    /// `gaps` are in order of time.
    pub fn recorded(Sighting { at, is_watched, operator }: Sighting, gaps: &[Gap]) -> Self {
        let stored = operator.metadata.status_written();
        let last_gap = gaps[..gaps.partition_point(|gap| gap.from <= at)].last();
        let follows_gap = last_gap
            .is_some_and(|gap| gap.to.is_none_or(|end| at <= when::plus(end, PROMPT_SECONDS)));
        // It was written no earlier than the newest time in it.
        let is_fresh =
            operator.newest_time().is_some_and(|it| at <= when::plus(it, PROMPT_SECONDS));
        let is_prompt = is_fresh || (stored.is_none() && !follows_gap);
        let written = match is_watched && is_prompt {
            true => Some(Moment::exact(at)),
            false => stored.map(|stored| Moment::rough(stored.min(at))),
        };
        Self { operator, is_watched, written, seen: Some(at), source: Source::Ledger }
    }

    /// A time by which it had been written.
    fn bound(&self) -> Option<Timestamp> {
        self.written.map(|written| written.at).or(self.seen)
    }

    fn time(&self) -> Option<Timestamp> {
        self.bound().or(self.operator.newest_time())
    }
}

/// Fills in the trace's versions and latest state, and gives the changes of conditions.
pub fn compare(mut states: Vec<State>, trace: &mut Trace) -> Vec<Mark> {
    if states.iter().all(|state| state.operator.metadata.revision().is_some()) {
        states.sort_by_key(|state| (state.operator.metadata.revision(), !state.is_watched));
        states.dedup_by_key(|state| state.operator.metadata.revision());
    } else {
        states.sort_by_key(State::time);
    }
    let (mut marks, mut floor) = (Vec::new(), None);
    for (index, state) in states.iter().enumerate() {
        trace.sources.insert(state.source);
        let Some(before) = index.checked_sub(1).map(|before| &states[before]) else {
            marks.extend(first_look(state));
            continue;
        };
        let changes = changes(before, state, floor);
        floor = floor.max(changes.iter().map(Mark::last).max());
        marks.extend(changes);
        trace.versions.extend(versions(before, state));
    }
    if let [first, .., last] = &states[..]
        && states.iter().any(|state| state.source == Source::Snapshot)
    {
        trace.compared = first.time().zip(last.time()).filter(|(first, last)| first < last);
    }
    trace.latest = states.pop().map(|state| state.operator);
    marks
}

fn mark(condition: &Condition, what: What, time: Moment, source: Source) -> Mark {
    let (condition, message) = (condition.kind.clone(), condition.message.clone());
    Mark { condition, what, message, times: vec![time], untimed: 0, source }
}

/// What one stored condition tells: when it took its status.
pub fn standing(condition: &Condition, source: Source) -> Option<Mark> {
    let since = condition.last_transition_time?;
    [AVAILABLE, DEGRADED, PROGRESSING]
        .contains(&&*condition.kind)
        .then(|| mark(condition, What::Became(condition.status), Moment::rough(since), source))
}

fn first_look(state: &State) -> impl Iterator<Item = Mark> {
    state.operator.status.conditions.iter().filter_map(|it| standing(it, state.source))
}

/// `floor` is the time of the last change before these: times cut to the second must not pass it.
fn changes(before: &State, state: &State, floor: Option<Timestamp>) -> Vec<Mark> {
    let (old, new) = (&before.operator.status, &state.operator.status);
    let written = state.written.or(state.time().map(Moment::rough));
    let mut marks = Vec::new();
    let mut add = |condition: &Condition, what: What| {
        let stated = (condition.last_transition_time.map(Moment::rough))
            .filter(|since| what.to().is_some() && state.seen.is_none_or(|seen| since.at <= seen));
        let time = state.written.filter(|_| state.is_watched).or(stated).or(written);
        let floor = floor
            .filter(|_| state.is_watched)
            .map(|floor| when::shifted(floor, jiff::SignedDuration::from_nanos(1)));
        let time =
            time.map(|time| Moment { at: floor.map_or(time.at, |it| it.max(time.at)), ..time });
        marks.extend(time.map(|time| mark(condition, what, time, state.source)));
    };
    for condition in &new.conditions {
        let to = condition.status;
        match old.condition(&condition.kind) {
            None if state.is_watched => add(condition, What::Set(to)),
            None => add(condition, What::Became(to)),
            Some(old) if old.status != to => add(condition, What::Changed { from: old.status, to }),
            // Unseen, it left this status and came back. Seen, the operator only touched the time.
            Some(old)
                if !state.is_watched
                    && old.last_transition_time.is_some()
                    && old.last_transition_time < condition.last_transition_time =>
            {
                add(condition, What::Became(to));
            }
            Some(old) if old.message != condition.message => add(condition, What::Message),
            Some(_) => {}
        }
    }
    for condition in old.conditions.iter().filter(|it| new.condition(&it.kind).is_none()) {
        add(condition, What::Removed);
    }
    marks
}

fn versions(before: &State, state: &State) -> Vec<VersionMark> {
    let spell =
        |state: &State| state.operator.when(PROGRESSING, Status::True)?.last_transition_time;
    let is_dated = state.bound().is_some();
    // A replayed write is dated by a transition that it made.
    let transition = state.operator.status.conditions.iter().find_map(|new| {
        let old = before.operator.status.condition(&new.kind)?;
        new.last_transition_time.filter(|_| state.is_watched && old.status != new.status)
    });
    let written = state.written.map(|written| written.at).or(transition);
    let sign = match (state.is_watched, written) {
        (true, Some(_)) => Sign::Landed,
        (false, _) if spell(state).is_some() && spell(state) == spell(before) => {
            Sign::Caught { is_dated }
        }
        _ if is_dated => Sign::By,
        _ => Sign::Undated,
    };
    let mut clauses = Vec::new();
    version_changes(
        &before.operator.status.versions,
        &state.operator.status.versions,
        &mut clauses,
    );
    let as_mark = |clause| match clause {
        Clause::Version { name, from, to, .. } => Some(VersionMark {
            name,
            from,
            to,
            at: written.or(state.time())?,
            sign,
            available: None,
        }),
        _ => None,
    };
    clauses.into_iter().filter_map(as_mark).collect()
}
