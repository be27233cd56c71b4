//! Turns the observations of one track into spells, and into the times that are known.

use jiff::Timestamp;

use super::observe::{Observation, Onset, Track};
use super::span::{MachineState as State, TimedMessage};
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
    pub end: SpellEnd,
    pub messages: Vec<TimedMessage>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SpellEnd {
    Recorded,
    /// Something else held later.
    Unknown,
    /// Nothing is recorded after it.
    Open,
}

/// The occurrences of a repeated event between its first and its last have no time.
pub struct UntimedRepeats {
    pub track: Track,
    pub state: Option<State>,
    pub within: Range,
}

impl UntimedRepeats {
    /// Whether one of them may have ended `state` between `from` and the next observation.
    fn may_end(&self, state: Option<State>, from: Timestamp, next: &Observation) -> bool {
        let (first, last) = self.within;
        self.track == next.track && self.state != state && first < next.at && from < last
    }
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
pub fn follow(observations: &[&Observation], repeats: &[UntimedRepeats]) -> Course {
    let mut course = Course::default();
    let (mut last_at, mut before) = (None, None);
    // When the state was last seen to begin.
    let mut began = ALWAYS.0;
    for &next in observations {
        let state = match (next.onset, before, next.state) {
            (Onset::Booted, Some(State::Rebooting), _) => Some(State::Updating),
            (Onset::Booted, ..) => continue,
            // A node's annotations do not show that it is about to go down.
            (Onset::Held, Some(State::Rebooting), Some(State::Updating)) => before,
            _ => next.state,
        };
        let from = last_at.unwrap_or(ALWAYS.0);
        let is_dated = next.onset != Onset::Held;
        let stays_normal = last_at.is_some() && before.is_none() && state.is_none();
        let is_normal_again = stays_normal
            && next.onset == Onset::Became
            && time::plus(began, SAME_CHANGE_SECONDS) < next.at;
        let is_sure =
            last_at.is_some() && !repeats.iter().any(|event| event.may_end(before, from, next));
        let held_until_now = is_sure && !is_normal_again && (is_dated || state == before);

        if before.is_some()
            && let Some(spell) = course.spells.last_mut()
        {
            if held_until_now {
                spell.seen.1 = next.at;
                spell.end = if state == before { SpellEnd::Open } else { SpellEnd::Recorded };
            } else {
                spell.end = SpellEnd::Unknown;
                course.doubts.push((from, next.at));
            }
        } else if held_until_now {
            course.normal.push((from, next.at));
        } else if state.is_some() && !is_dated {
            course.doubts.push((from, next.at));
        }

        if let Some(state) = state {
            if before != Some(state) || !held_until_now {
                course.add_spell(state, next.at, is_dated, SpellEnd::Open);
            }
            course.add_message(next);
        } else if is_normal_again && let Some(state) = left_for(next.track) {
            course.add_spell(state, next.at, false, SpellEnd::Recorded);
        }
        if is_dated {
            began = next.at;
        }
        (last_at, before) = (Some(next.at), state);
    }
    course
}

impl Course {
    fn add_spell(&mut self, state: State, at: Timestamp, has_start: bool, end: SpellEnd) {
        self.spells.push(Spell { state, seen: (at, at), has_start, end, messages: Vec::new() });
    }

    fn add_message(&mut self, Observation { at, message, .. }: &Observation) {
        let Some(spell) = self.spells.last_mut() else { return };
        if !message.is_empty() && spell.messages.last().is_none_or(|last| last.message != *message)
        {
            spell.messages.push(TimedMessage { at: time::millis(*at), message: message.clone() });
        }
    }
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

#[cfg(test)]
mod tests {
    use Onset::{Became, Began, Booted, Held};

    use super::*;
    use crate::model::timeline::tests::at;

    #[test]
    fn observations_join_into_spells() {
        let (drain, reboot) = (Some(State::Draining), Some(State::Rebooting));
        // What is observed at 0 and at 100, and the spells.
        let cases = [
            ([(drain, Began), (None, Began)], "Draining 0-100 Recorded"),
            ([(drain, Began), (drain, Held)], "Draining 0-100 Open"),
            ([(drain, Began), (None, Held)], "Draining 0-0 Unknown"),
            ([(drain, Began), (None, Booted)], "Draining 0-0 Open"),
            ([(reboot, Began), (None, Booted)], "Rebooting 0-100 Recorded, Updating 100-100 Open"),
            ([(None, Became), (None, Became)], "Updating 100-100 Recorded"),
            ([(None, Became), (None, Held)], ""),
        ];
        let observe = |second, (state, onset)| Observation {
            at: at(second),
            track: Track::Phase,
            state,
            onset,
            message: "".into(),
        };
        for ([first, second], expected) in cases {
            let mut found = Vec::new();
            for Spell { state, seen: (from, to), end, .. } in
                follow(&[&observe(0, first), &observe(100, second)], &[]).spells
            {
                found.push(format!("{state:?} {}-{} {end:?}", from.as_second(), to.as_second()));
            }
            assert_eq!(found.join(", "), expected);
        }
    }
}
