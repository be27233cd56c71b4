//! Joins what was told with what was seen, so that a change that both have counts once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use triage::object::Status;

use super::mark::{Mark, What};
use crate::when::{self, Moment};

/// How far two sources may differ on the time of one write.
pub const SAME_WRITE_SECONDS: i64 = 2;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Status(Arc<str>, Option<Status>),
    Message(Arc<str>, Arc<str>),
}

fn key(mark: &Mark) -> Key {
    match mark.what {
        What::Message => Key::Message(mark.condition.clone(), mark.message.clone()),
        what => Key::Status(mark.condition.clone(), what.to()),
    }
}

/// The occurrences of one kind of change that no other source has matched yet.
#[derive(Default)]
struct Unmatched {
    /// By time, with the mark and the place among its times.
    timed: BTreeSet<(Timestamp, usize, usize)>,
    /// The marks with untimed occurrences.
    repeated: Vec<usize>,
}

/// Adds one source's marks, each of which has one time, to those that are known.
pub fn join(marks: &mut Vec<Mark>, more: Vec<Mark>) {
    let mut index: HashMap<Key, Unmatched> =
        more.iter().map(|it| (key(it), Unmatched::default())).collect();
    for (at, mark) in marks.iter().enumerate().filter(|(_, it)| !matches!(it.what, What::Held(_))) {
        let Some(unmatched) = index.get_mut(&key(mark)) else { continue };
        unmatched.timed.extend(mark.times.iter().enumerate().map(|(nth, it)| (it.at, at, nth)));
        unmatched.repeated.extend((mark.untimed > 0).then_some(at));
    }
    let mut found: Vec<(usize, Moment)> = Vec::new();
    for mark in more {
        let time = mark.times[0];
        let Some(unmatched) = index.get_mut(&key(&mark)) else { continue };
        let near = (when::plus(time.at, -SAME_WRITE_SECONDS), 0, 0)
            ..(when::plus(time.at, SAME_WRITE_SECONDS + 1), 0, 0);
        let same = unmatched.timed.extract_if(near, |_| true).next();
        let holds = |at: &&usize| {
            let repeated = &marks[**at];
            repeated.untimed > 0 && (repeated.first()..=repeated.last()).contains(&time.at)
        };
        if let Some((_, at, nth)) = same {
            let known = &mut marks[at].times[nth];
            if time.is_exact && !known.is_exact {
                *known = time;
            }
        } else if let Some(&at) = unmatched.repeated.iter().find(holds) {
            marks[at].untimed -= 1;
            found.push((at, time));
        } else {
            marks.push(mark);
        }
    }
    found.into_iter().for_each(|(at, time)| marks[at].times.push(time));
    marks.iter_mut().for_each(|mark| mark.times.sort());
}

/// The machine-config operator's events say only that a status holds. The first of a spell is its
/// transition, and the others are changes of its message.
pub fn settle_held(marks: &mut Vec<Mark>) {
    let is_held = |mark: &mut Mark| matches!(mark.what, What::Held(_));
    let mut held: Vec<Mark> = marks.extract_if(.., is_held).collect();
    if held.is_empty() {
        return;
    }
    held.sort_by_key(Mark::first);
    let mut statuses: HashMap<Arc<str>, BTreeMap<Timestamp, Option<Status>>> = HashMap::new();
    for mark in marks.iter().filter(|mark| mark.what != What::Message) {
        let known = statuses.entry(mark.condition.clone()).or_default();
        known.extend(mark.times.iter().map(|time| (time.at, mark.what.to())));
    }
    for mut mark in held {
        let What::Held(status) = mark.what else { continue };
        let known = statuses.entry(mark.condition.clone()).or_default();
        let (at, soon) = (mark.first(), when::plus(mark.first(), SAME_WRITE_SECONDS));
        let is_known = (known.range(..at).next_back().into_iter().chain(known.range(at..=soon)))
            .any(|(_, known)| *known == Some(status));
        if !is_known {
            known.insert(at, Some(status));
            marks.push(Mark {
                condition: mark.condition.clone(),
                what: What::Became(status),
                message: mark.message.clone(),
                times: vec![mark.times.remove(0)],
                untimed: 0,
                source: mark.source,
            });
        }
        if !mark.times.is_empty() {
            marks.push(Mark { what: What::Message, ..mark });
        }
    }
}

/// Orders the transitions of one second, where their times do not, so that each starts from the
/// status that the last one left. The times move by nanoseconds, which no report shows.
pub fn chain(marks: &mut [Mark], condition: &str, normal: Status) {
    let mut steps: Vec<(Moment, usize, usize)> = (marks.iter().enumerate())
        .filter(|(_, mark)| &*mark.condition == condition && mark.what != What::Message)
        .flat_map(|(at, mark)| mark.times.iter().enumerate().map(move |(nth, it)| (*it, at, nth)))
        .collect();
    steps.sort();
    let (mut status, mut floor) = (None, Timestamp::MIN);
    for second in steps.chunk_by_mut(|a, b| a.0.at.as_second() == b.0.at.as_second()) {
        let is_in_doubt = second.len() <= 32 && second.iter().any(|(time, ..)| !time.is_exact);
        for next in 0..second.len() {
            let follows = |(_, at, _): &(Moment, usize, usize)| match marks[*at].what {
                What::Set(_) => status.is_none(),
                what => what.from() == Some(status.unwrap_or(normal)),
            };
            if is_in_doubt && let Some(fitting) = second[next..].iter().position(follows) {
                second[next..=next + fitting].rotate_right(1);
            }
            let (time, at, nth) = second[next];
            floor = time.at.max(when::shifted(floor, jiff::SignedDuration::from_nanos(1)));
            marks[at].times[nth].at = floor;
            status = marks[at].what.to();
        }
    }
    marks.iter_mut().for_each(|mark| mark.times.sort());
}
