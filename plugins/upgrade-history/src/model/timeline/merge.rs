//! Joins the changes from messages with those from snapshots, so that each counts once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use triage_health::object::Status;

use super::change::{ConditionChange, Effect};
use super::spans::SpanKind;
use crate::evidence::time::{self, Moment};

/// How far two sources may differ on the time of one write.
pub const SAME_WRITE_SECONDS: i64 = 2;
/// Ordering takes quadratic time, so more transitions than this in one second stay as they are.
const MOST_TO_ORDER: usize = 32;

/// What two sources must agree on to describe the same change.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Status(Arc<str>, Option<Status>),
    Message(Arc<str>, Arc<str>),
}

impl Key {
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

fn occurrences(
    index: usize,
    change: &ConditionChange,
) -> impl Iterator<Item = (Moment, Occurrence)> {
    change
        .times
        .iter()
        .enumerate()
        .map(move |(nth, time)| (*time, Occurrence { change: index, nth }))
}

/// The known occurrences of one [`Key`] that no new change has matched yet.
#[derive(Default)]
struct Unmatched {
    timed: BTreeSet<(Timestamp, Occurrence)>,
    /// The changes that also have occurrences with no time.
    repeated: Vec<usize>,
}

impl Unmatched {
    /// Has only the keys of `new`, as `known` may be far longer.
    fn index(known: &[ConditionChange], new: &[ConditionChange]) -> HashMap<Key, Self> {
        let mut by_key: HashMap<Key, Self> =
            new.iter().map(|it| (Key::of(it), Self::default())).collect();
        for (index, change) in known.iter().enumerate() {
            if !matches!(change.effect, Effect::Held(_))
                && let Some(unmatched) = by_key.get_mut(&Key::of(change))
            {
                unmatched.timed.extend(occurrences(index, change).map(|(time, it)| (time.at, it)));
                unmatched.repeated.extend((change.untimed > 0).then_some(index));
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
        let fits = |it: &ConditionChange| it.untimed > 0 && (it.first()..=it.last()).contains(&at);
        self.repeated.iter().copied().find(|&index| fits(&known[index]))
    }
}

/// Adds one source's changes, each of which has one time, to those that are known.
pub fn join(known: &mut Vec<ConditionChange>, new: Vec<ConditionChange>) {
    let mut by_key = Unmatched::index(known, &new);
    // These are added last, since `repeated_around` needs each change's times in order.
    let mut newly_timed = Vec::new();
    for change in new {
        let time = change.times[0];
        let unmatched = by_key.entry(Key::of(&change)).or_default();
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
    newly_timed.into_iter().for_each(|(index, time)| known[index].times.push(time));
    known.iter_mut().for_each(|change| change.times.sort());
}

/// The status that one condition took at each time.
type Statuses = BTreeMap<Timestamp, Option<Status>>;

/// The machine-config operator's events say only that a status holds. The first such event is the
/// transition, unless that is known already. The others are changes of the message.
pub fn resolve_held(changes: &mut Vec<ConditionChange>) {
    let mut held: Vec<_> =
        changes.extract_if(.., |it| matches!(it.effect, Effect::Held(_))).collect();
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
    let mut steps: Vec<(Moment, Occurrence)> = (changes.iter().enumerate())
        .filter(|(_, it)| &*it.condition == kind.condition() && it.effect != Effect::Message)
        .flat_map(|(index, change)| occurrences(index, change))
        .collect();
    steps.sort();

    let mut status = None;
    for second in steps.chunk_by_mut(|(a, _), (b, _)| a.at.as_second() == b.at.as_second()) {
        let is_in_doubt =
            second.len() <= MOST_TO_ORDER && second.iter().any(|(time, _)| !time.is_exact);
        for next in 0..second.len() {
            let rest = &mut second[next..];
            let fits =
                |(_, it): &(Moment, Occurrence)| follows(changes[it.change].effect, status, kind);
            if is_in_doubt && let Some(fitting) = rest.iter().position(fits) {
                rest[..=fitting].rotate_right(1);
            }
            status = changes[rest[0].1.change].effect.to();
        }
    }

    let mut last = Timestamp::MIN;
    for (time, Occurrence { change, nth }) in steps {
        last = time.at.max(time::shifted(last, SignedDuration::from_nanos(1)));
        changes[change].times[nth].at = last;
    }
    changes.iter_mut().for_each(|change| change.times.sort());
}

/// Whether a transition can come next. A condition with no known status is taken to be normal.
fn follows(effect: Effect, status: Option<Status>, kind: SpanKind) -> bool {
    match effect {
        // An operator sends it again when it retries the write.
        Effect::Set(to) => status.is_none_or(|status| status == to),
        effect => effect.from() == Some(status.unwrap_or(kind.normal())),
    }
}
