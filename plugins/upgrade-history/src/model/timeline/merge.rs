//! Joins the changes from messages with those from snapshots, so that each counts once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use triage_health::object::Status;

use super::change::{ConditionChange, Effect, SAME_WRITE_SECONDS};
use super::spans::SpanKind;
use crate::evidence::time::{self, Moment};

/// Ordering takes quadratic time, so more transitions than this in one second stay as they are.
const MOST_TO_ORDER: usize = 32;

/// What two sources must agree on to describe the same change.
#[derive(PartialEq, Eq, Hash)]
enum ChangeKey {
    Status(Arc<str>, Option<Status>),
    Message(Arc<str>, Arc<str>),
}

impl ChangeKey {
    fn of(change: &ConditionChange) -> Self {
        match change.effect {
            Effect::Message => Self::Message(change.condition.clone(), change.message.clone()),
            effect => Self::Status(change.condition.clone(), effect.to()),
        }
    }
}

/// `changes[change].times[nth]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    change: usize,
    nth: usize,
}

/// The known occurrences of one [`ChangeKey`] that no new change has matched yet.
#[derive(Default)]
struct Unmatched {
    timed: BTreeSet<(Timestamp, Occurrence)>,
    /// The changes that also have occurrences with no time.
    repeated: Vec<usize>,
}

impl Unmatched {
    /// Has only the keys of `new`, as `known` may be far longer.
    fn index(known: &[ConditionChange], new: &[ConditionChange]) -> HashMap<ChangeKey, Self> {
        let mut by_key: HashMap<ChangeKey, Self> =
            new.iter().map(|change| (ChangeKey::of(change), Self::default())).collect();
        for (index, change) in known.iter().enumerate() {
            if matches!(change.effect, Effect::Held(_)) {
                continue;
            }
            let Some(unmatched) = by_key.get_mut(&ChangeKey::of(change)) else { continue };
            for (nth, time) in change.times.iter().enumerate() {
                unmatched.timed.insert((time.at, Occurrence { change: index, nth }));
            }
            if change.untimed > 0 {
                unmatched.repeated.push(index);
            }
        }
        by_key
    }

    /// Takes the first occurrence that is close enough to be the same write.
    fn take_near(&mut self, at: Timestamp) -> Option<Occurrence> {
        let bound = |seconds| (time::plus(at, seconds), Occurrence::default());
        let near = bound(-SAME_WRITE_SECONDS)..bound(SAME_WRITE_SECONDS + 1);
        self.timed.extract_if(near, |_| true).next().map(|(_, occurrence)| occurrence)
    }

    /// A repeated change that may have happened at this time too.
    fn repeated_around(&self, at: Timestamp, known: &[ConditionChange]) -> Option<usize> {
        self.repeated.iter().copied().find(|&index| {
            let change = &known[index];
            change.untimed > 0 && change.first() <= at && at <= change.last()
        })
    }
}

/// Adds one source's changes, each of which has one time, to those that are known.
pub fn join(known: &mut Vec<ConditionChange>, new: Vec<ConditionChange>) {
    let mut by_key = Unmatched::index(known, &new);
    // These are added last, since `repeated_around` needs each change's times in order.
    let mut newly_timed = Vec::new();
    for change in new {
        let time = change.times[0];
        let unmatched = by_key.entry(ChangeKey::of(&change)).or_default();
        if let Some(same) = unmatched.take_near(time.at) {
            let known_time = &mut known[same.change].times[same.nth];
            if time.is_exact && !known_time.is_exact {
                *known_time = time;
            }
        } else if let Some(index) = unmatched.repeated_around(time.at, known) {
            known[index].untimed -= 1;
            newly_timed.push((index, time));
        } else {
            known.push(change);
        }
    }
    for (index, time) in newly_timed {
        known[index].times.push(time);
    }
    known.iter_mut().for_each(|change| change.times.sort());
}

/// The status that one condition took at each time.
type Statuses = BTreeMap<Timestamp, Option<Status>>;

/// The machine-config operator's events say only that a status holds. The first such event is the
/// transition, unless that is known already. The others are changes of the message.
pub fn resolve_held(changes: &mut Vec<ConditionChange>) {
    let mut held: Vec<_> =
        changes.extract_if(.., |change| matches!(change.effect, Effect::Held(_))).collect();
    if held.is_empty() {
        return;
    }
    held.sort_by_key(ConditionChange::first);
    let mut by_condition: HashMap<Arc<str>, Statuses> = HashMap::new();
    for change in changes.iter().filter(|change| change.effect != Effect::Message) {
        let statuses = by_condition.entry(change.condition.clone()).or_default();
        statuses.extend(change.times.iter().map(|time| (time.at, change.effect.to())));
    }
    for mut change in held {
        let Effect::Held(status) = change.effect else { continue };
        let statuses = by_condition.entry(change.condition.clone()).or_default();
        if !has_status(statuses, status, change.first()) {
            statuses.insert(change.first(), Some(status));
            changes.push(ConditionChange {
                condition: change.condition.clone(),
                effect: Effect::Became(status),
                message: change.message.clone(),
                times: vec![change.times.remove(0)],
                untimed: 0,
                source: change.source,
            });
        }
        if !change.times.is_empty() {
            changes.push(ConditionChange { effect: Effect::Message, ..change });
        }
    }
}

/// Whether the condition had this status just before `at`, or took it in the same write.
fn has_status(statuses: &Statuses, status: Status, at: Timestamp) -> bool {
    let before = statuses.range(..at).next_back();
    let same_write = statuses.range(at..=time::plus(at, SAME_WRITE_SECONDS));
    before.into_iter().chain(same_write).any(|(_, known)| *known == Some(status))
}

/// Orders the transitions of one second, where their times do not, so that each starts from the
/// status that the last one left. The times move by nanoseconds, which no report shows.
pub fn order(changes: &mut [ConditionChange], kind: SpanKind) {
    let mut steps = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if change.is_transition_of(kind.condition()) {
            for (nth, &time) in change.times.iter().enumerate() {
                steps.push(Transition {
                    time,
                    occurrence: Occurrence { change: index, nth },
                    effect: change.effect,
                });
            }
        }
    }
    steps.sort_by_key(|step| (step.time, step.occurrence));

    let mut status = None;
    for second in steps.chunk_by_mut(|a, b| a.time.at.as_second() == b.time.at.as_second()) {
        let is_in_doubt =
            second.len() <= MOST_TO_ORDER && second.iter().any(|step| !step.time.is_exact);
        for next in 0..second.len() {
            let rest = &mut second[next..];
            if is_in_doubt
                && let Some(fitting) =
                    rest.iter().position(|step| follows(step.effect, status, kind))
            {
                rest[..=fitting].rotate_right(1);
            }
            status = rest[0].effect.to();
        }
    }

    let mut last = Timestamp::MIN;
    for Transition { time, occurrence, .. } in steps {
        last = time.at.max(time::shifted(last, SignedDuration::from_nanos(1)));
        changes[occurrence.change].times[occurrence.nth].at = last;
    }
    changes.iter_mut().for_each(|change| change.times.sort());
}

struct Transition {
    time: Moment,
    occurrence: Occurrence,
    effect: Effect,
}

/// Whether a transition can come next. A condition with no known status is taken to be normal.
fn follows(effect: Effect, status: Option<Status>, kind: SpanKind) -> bool {
    match effect {
        // An operator sends it again when it retries the write.
        Effect::Set(to) => status.is_none_or(|status| status == to),
        effect => effect.from() == Some(status.unwrap_or(kind.normal())),
    }
}
