//! Joins the sources of one node or pool.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::observe::{self, Observation, Observed, Onset, Track};
use super::track::{self, Course, UntimedRepeats};
use crate::evidence::event::Times;
use crate::evidence::ledger::RecordedMachine;
use crate::evidence::parse::machine::{MachineChange, MachineNews};
use crate::model::timeline::change::InputKind;
use crate::model::timeline::ranges::Range;

/// Everything that names one object.
pub struct Sources<'a, T> {
    /// Oldest first.
    pub snapshots: Vec<&'a T>,
    pub recorded: &'a [RecordedMachine<T>],
    pub events: Vec<(&'a MachineNews, Times)>,
    /// When a newer dump no longer had it.
    pub deleted_by: Option<Timestamp>,
}

impl<T> Default for Sources<'_, T> {
    fn default() -> Self {
        Self { snapshots: Vec::new(), recorded: &[], events: Vec::new(), deleted_by: None }
    }
}

#[derive(Default)]
pub struct History {
    /// In order of time.
    pub observations: Vec<Observation>,
    pub repeats: Vec<UntimedRepeats>,
    pub sources: BTreeSet<InputKind>,
    /// The last time at which the object itself was read.
    pub read_at: Option<Timestamp>,
    pub removed_at: Option<Timestamp>,
    /// It was removed at an unknown time before this.
    pub removed_by: Option<Timestamp>,
}

impl<'a, T: Observed> Sources<'a, T> {
    /// Each state with the time by which it held, oldest first.
    pub fn states(&self, now: Timestamp) -> Vec<(Timestamp, &'a T)> {
        let recorded =
            self.recorded.iter().filter_map(|state| Some((state.at, state.object.as_ref()?)));
        let mut all: Vec<_> = recorded.chain(self.dated_snapshots(now)).collect();
        all.sort_by_key(|(at, _)| *at);
        all
    }

    /// A snapshot has no time of its own. The newest is of `now`, unless the object was deleted or
    /// a ledger may be newer.
    fn dated_snapshots(&self, now: Timestamp) -> Vec<(Timestamp, &'a T)> {
        let mut dated = Vec::new();
        for (index, &object) in self.snapshots.iter().enumerate() {
            if self.recorded.iter().any(|state| state.object.as_ref() == Some(object)) {
                continue;
            }
            let is_newest = index + 1 == self.snapshots.len() && self.recorded.is_empty();
            if is_newest && self.deleted_by.is_none() {
                dated.push((now, object));
            } else if let Some(at) = object.newest_time() {
                dated.push((at, object));
            }
        }
        dated
    }

    /// `contact` is when the recorder watched objects of this kind.
    pub fn join(&self, contact: &[Range], now: Timestamp) -> History {
        let mut history = History::default();
        for (at, object) in self.dated_snapshots(now) {
            history.sources.insert(InputKind::Snapshot);
            history.add_state(object, at);
        }
        self.add_recorded(&mut history);
        for &(news, times) in &self.events {
            self.add_event(news, times, contact, &mut history);
        }
        history.add_boots();
        // Within one second, a node goes through its phases in order, and ends normal.
        history.observations.sort_by_key(|seen| {
            (seen.at, seen.onset == Onset::Held, seen.state.is_none(), seen.state)
        });
        // A node of this name may have joined again.
        let last = history.observations.last().map(|seen| seen.at).max(history.read_at);
        let is_last = |at: &Timestamp| last.is_none_or(|last| last <= *at);
        history.removed_at = history.removed_at.filter(is_last);
        history.removed_by = self.deleted_by.filter(is_last);
        history
    }

    fn add_recorded(&self, history: &mut History) {
        let mut before: Option<&T> = None;
        for (index, state) in self.recorded.iter().enumerate() {
            history.sources.insert(InputKind::Ledger);
            let Some(object) = &state.object else {
                (history.removed_at, before) = (Some(state.at), None);
                continue;
            };
            match before {
                Some(before) if state.is_prompt => history.add_change(before, object, state.at),
                _ => history.add_state(object, state.at),
            }
            // The next change ends this state, if the recorder saw it happen.
            let next = self.recorded.get(index + 1);
            if !next.is_some_and(|next| next.is_prompt && next.object.is_some()) {
                for reading in object.readings() {
                    history.observations.push(reading.observed(state.until, Onset::Held));
                }
            }
            history.read_at = history.read_at.max(Some(state.until));
            before = Some(object);
        }
    }

    fn add_event(
        &self,
        news: &MachineNews,
        times: Times,
        contact: &[Range],
        history: &mut History,
    ) {
        history.sources.insert(InputKind::Event);
        if news.what == MachineChange::Removed {
            history.removed_at = history.removed_at.max(Some(times.last));
        }
        let watched = |at| self.watched_at(at, contact);
        let is_all_watched = watched(times.first.at).is_some() && watched(times.last).is_some();
        for observation in observe::of_event(news, times) {
            let Observation { track, state, at, .. } = observation;
            if times.count > 2 && !is_all_watched && at == times.first.at {
                history.repeats.push(UntimedRepeats { track, state, within: (at, times.last) });
            }
            if watched(at).is_none_or(|object| adds_to_watch(&observation, object)) {
                history.observations.push(observation);
            }
        }
    }

    /// The object at this time, if the recorder was watching.
    fn watched_at(&self, at: Timestamp, contact: &[Range]) -> Option<&T> {
        if !contact.iter().any(|&(from, to)| from <= at && at <= to) {
            return None;
        }
        self.recorded.iter().rfind(|state| state.at <= at)?.object.as_ref()
    }
}

/// A watch knows better. Only events tell the phases of a moving node fully apart.
fn adds_to_watch(event: &Observation, watched: &impl Observed) -> bool {
    if event.track != Track::Phase || event.state.is_none() {
        return false;
    }
    watched
        .readings()
        .iter()
        .any(|reading| reading.track == Track::Phase && reading.state.is_some())
}

impl History {
    pub fn course(&self, track: Track, now: Timestamp) -> Course {
        let observations: Vec<_> =
            self.observations.iter().filter(|seen| seen.track == track).collect();
        let mut course = track::follow(&observations, &self.repeats);
        // With no later reading of the object, an event would have told of a change.
        if let Some(last) = observations.last()
            && last.state.is_none()
            && self.read_at < Some(last.at)
        {
            let known_until = if self.removed_by.is_some() { last.at } else { now };
            course.normal.push((last.at, self.removed_at.unwrap_or(known_until)));
        }
        course
    }

    fn add_state(&mut self, object: &impl Observed, at: Timestamp) {
        for reading in object.readings() {
            if let Some((since, onset)) = reading.since {
                // The message may be newer than the state.
                let start = reading.observed(since.min(at), onset);
                self.observations.push(Observation { message: "".into(), ..start });
            }
            self.observations.push(reading.observed(at, Onset::Held));
        }
        self.read_at = self.read_at.max(Some(at));
    }

    /// For two states that a watch saw one right after the other.
    fn add_change<T: Observed>(&mut self, before: &T, after: &T, at: Timestamp) {
        let old = before.readings();
        for reading in after.readings() {
            if old.contains(&reading) {
                continue;
            }
            let is_same =
                old.iter().any(|was| was.track == reading.track && was.state == reading.state);
            let onset = if is_same { Onset::Held } else { Onset::Began };
            self.observations.push(reading.observed(at, onset));
        }
    }

    /// A node that became Ready has booted.
    fn add_boots(&mut self) {
        let mut boots = Vec::new();
        for seen in &self.observations {
            if seen.is_normal(Track::Readiness, Onset::Became) {
                let message = "".into();
                boots.push(Observation {
                    track: Track::Phase,
                    onset: Onset::Booted,
                    message,
                    ..*seen
                });
            }
        }
        self.observations.append(&mut boots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::nodes::Node;
    use crate::evidence::time::Moment;
    use crate::model::timeline::tests::at;

    #[test]
    fn an_event_counts_only_where_no_watch_knows_better() {
        let recorded = [RecordedMachine {
            at: at(10),
            is_prompt: false,
            object: Some(Node::default()),
            until: at(90),
        }];
        let news =
            MachineNews { name: "a".into(), what: MachineChange::NotReady, message: "".into() };
        // The event's first and last time, how many of them count, and whether it hides repeats.
        for (first, last, counted, hides) in
            [(20, 30, 0, false), (20, 95, 1, true), (1, 5, 2, true)]
        {
            let times = Times { first: Moment::rough(at(first)), last: at(last), count: 3 };
            let sources =
                Sources { recorded: &recorded, events: vec![(&news, times)], ..Default::default() };
            let history = sources.join(&[(at(10), at(90))], at(100));
            let down = history.observations.iter().filter(|seen| seen.state.is_some()).count();
            assert_eq!((down, !history.repeats.is_empty()), (counted, hides), "{first} to {last}");
        }
    }
}
