//! Joins the sources of one node or pool.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::observe::{self, Observation, Observed, Timing, Track};
use super::track::Hidden;
use crate::evidence::event::Times;
use crate::evidence::ledger::RecordedMachine;
use crate::evidence::parse::machine::{Happened, MachineNews};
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
    pub hidden: Vec<Hidden>,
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
        let recorded = self.recorded.iter().filter_map(|it| Some((it.at, it.object.as_ref()?)));
        let mut all: Vec<_> = recorded.chain(self.dated_snapshots(now)).collect();
        all.sort_by_key(|(at, _)| *at);
        all
    }

    /// A snapshot has no time of its own. The newest is of `now`, unless the object was deleted or
    /// a ledger may be newer.
    fn dated_snapshots(&self, now: Timestamp) -> Vec<(Timestamp, &'a T)> {
        let is_recorded =
            |object: &T| self.recorded.iter().any(|it| it.object.as_ref() == Some(object));
        let date = |(index, &object): (usize, &&'a T)| {
            let is_newest = index + 1 == self.snapshots.len() && self.recorded.is_empty();
            let is_current = is_newest && self.deleted_by.is_none();
            let at = if is_current { Some(now) } else { object.newest_time() };
            Some((at.filter(|_| !is_recorded(object))?, object))
        };
        self.snapshots.iter().enumerate().filter_map(date).collect()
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
        let is_boot = |it: &&Observation| {
            it.track == Track::Readiness && it.state.is_none() && it.timing == Timing::Became
        };
        let booted = |it: &Observation| Observation {
            track: Track::Phase,
            timing: Timing::Booted,
            message: "".into(),
            ..*it
        };
        let boots: Vec<_> = history.observations.iter().filter(is_boot).map(booted).collect();
        history.observations.extend(boots);
        // Within one second, a node goes through its phases in order, and ends normal.
        history
            .observations
            .sort_by_key(|it| (it.at, it.timing == Timing::Held, it.state.is_none(), it.state));
        // A node of this name may have joined again.
        let last = history.observations.last().map(|it| it.at).max(history.read_at);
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
            match before.filter(|_| state.is_prompt).map(Observed::readings) {
                Some(old) => {
                    for reading in object.readings().iter().filter(|it| !old.contains(it)) {
                        let was = old.iter().find(|it| it.track == reading.track);
                        let is_same = was.is_some_and(|was| was.state == reading.state);
                        let timing = if is_same { Timing::Held } else { Timing::Began };
                        history.observations.push(reading.observed(state.at, timing));
                    }
                }
                None => history.add_state(object, state.at),
            }
            // The next change ends this state, if the recorder saw it happen.
            if self
                .recorded
                .get(index + 1)
                .is_none_or(|next| !next.is_prompt || next.object.is_none())
            {
                let held =
                    object.readings().into_iter().map(|it| it.observed(state.until, Timing::Held));
                history.observations.extend(held);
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
        if news.what == Happened::Removed {
            history.removed_at = history.removed_at.max(Some(times.last));
        }
        let watched = |at: Timestamp| {
            let state = self.recorded.iter().rfind(|it| it.at <= at)?;
            state.object.as_ref().filter(|_| contact.iter().any(|it| it.0 <= at && at <= it.1))
        };
        let is_all_watched = watched(times.first.at).and(watched(times.last)).is_some();
        for observation in observe::of_event(news, times) {
            let Observation { track, state, at, .. } = observation;
            if times.count > 2 && !is_all_watched && at == times.first.at {
                history.hidden.push(Hidden { track, state, within: (at, times.last) });
            }
            // A watch knows better. Only events tell the phases of a moving node fully apart.
            let is_news = watched(at).is_none_or(|object| {
                let is_moving =
                    object.readings().iter().any(|it| it.track == track && it.state.is_some());
                track == Track::Phase && state.is_some() && is_moving
            });
            history.observations.extend(is_news.then_some(observation));
        }
    }
}

impl History {
    fn add_state(&mut self, object: &impl Observed, at: Timestamp) {
        for reading in object.readings() {
            // The message may be newer than the state.
            let start = reading.since.map(|(since, timing)| Observation {
                message: "".into(),
                ..reading.observed(since.min(at), timing)
            });
            self.observations.extend(start.into_iter().chain([reading.observed(at, Timing::Held)]));
        }
        self.read_at = self.read_at.max(Some(at));
    }
}
