//! Turns the observations of one track into spells, and into the times that are known.

use jiff::Timestamp;

use super::observe::{Observation, Timing, Track};
use super::{MachineState as State, TimedMessage};
use crate::evidence::time;
use crate::model::timeline::ranges::{ALWAYS, Range};

/// An event and a condition that tell of one change can differ by this much.
const SAME_CHANGE_SECONDS: i64 = 60;

/// A time in one state that is not normal.
#[derive(Debug)]
pub struct Spell {
    pub state: State,
    /// The time in which it is sure to have held.
    pub seen: Range,
    pub has_start: bool,
    pub end: End,
    pub messages: Vec<TimedMessage>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Recorded,
    /// Something else held later.
    Unknown,
    /// Nothing is recorded after it.
    Open,
}

/// The occurrences of a repeated event between its first and its last have no time.
pub struct Hidden {
    pub track: Track,
    pub state: Option<State>,
    pub within: Range,
}

#[derive(Default)]
pub struct Course {
    pub spells: Vec<Spell>,
    /// The times in which it is known to have been normal.
    pub normal: Vec<Range>,
    /// The times into which a spell may reach.
    pub doubts: Vec<Range>,
}

/// `observations` are of one track, in order of time.
pub fn follow(observations: &[&Observation], hidden: &[Hidden]) -> Course {
    let mut course = Course::default();
    // The time and state of the last observation, and when the state was last seen to begin.
    let (mut last, mut began) = (None::<(Timestamp, Option<State>)>, ALWAYS.0);
    for &next in observations {
        let (from, before) = (last.map_or(ALWAYS.0, |it| it.0), last.and_then(|it| it.1));
        let state = match (next.timing, before, next.state) {
            (Timing::Booted, Some(State::Rebooting), _) => Some(State::Updating),
            (Timing::Booted, ..) => continue,
            // A node's annotations do not show that it is about to go down.
            (Timing::Held, Some(State::Rebooting), Some(State::Updating)) => before,
            _ => next.state,
        };
        let hides = |it: &Hidden| {
            it.track == next.track
                && it.state != before
                && it.within.0 < next.at
                && from < it.within.1
        };
        let is_sure = last.is_some() && !hidden.iter().any(hides);
        let is_dated = next.timing != Timing::Held;
        let is_normal_again = next.timing == Timing::Became
            && last.is_some_and(|(_, before)| before.is_none() && state.is_none())
            && time::plus(began, SAME_CHANGE_SECONDS) < next.at;
        let held_until_now = is_sure && !is_normal_again && (is_dated || state == before);

        match course.spells.last_mut().filter(|_| before.is_some()) {
            Some(spell) if held_until_now => {
                spell.seen.1 = next.at;
                spell.end = if state == before { End::Open } else { End::Recorded };
            }
            Some(spell) => spell.end = End::Unknown,
            None if held_until_now => course.normal.push((from, next.at)),
            None => {}
        }
        if !held_until_now && (before.is_some() || (state.is_some() && !is_dated)) {
            course.doubts.push((from, next.at));
        }
        let start = |state, has_start, end| Spell {
            state,
            seen: (next.at, next.at),
            has_start,
            end,
            messages: Vec::new(),
        };
        match state {
            Some(state) if before != Some(state) || !held_until_now => {
                course.spells.push(start(state, is_dated, End::Open));
            }
            None if is_normal_again => {
                course
                    .spells
                    .extend(left_for(next.track).map(|it| start(it, false, End::Recorded)));
            }
            _ => {}
        }
        if let Some(spell) = course.spells.last_mut().filter(|_| state.is_some())
            && !next.message.is_empty()
            && spell.messages.last().is_none_or(|last| last.message != next.message)
        {
            spell
                .messages
                .push(TimedMessage { at: time::millis(next.at), message: next.message.clone() });
        }
        if is_dated {
            began = next.at;
        }
        last = Some((next.at, state));
    }
    course
}

/// The one state that a track of a condition can leave normal for.
fn left_for(track: Track) -> Option<State> {
    match track {
        Track::Readiness => Some(State::NotReady),
        Track::Phase => Some(State::Updating),
        Track::Health => Some(State::Degraded),
        Track::Hold => None,
    }
}
