//! A ledger's states of the nodes, or of the pools, and how long each is known to have held.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::evidence::time;

/// A change that arrives this soon after an outage was replayed, and happened earlier.
const REPLAY_SECONDS: i64 = 3;

#[derive(Debug, Default)]
pub struct MachineRecords<T> {
    /// The states of each object, oldest first.
    pub states: BTreeMap<String, Vec<RecordedMachine<T>>>,
    /// The times in which the recorder saw each change at once.
    pub contact: Vec<(Timestamp, Timestamp)>,
    /// It holds every object of a list.
    pub is_whole: bool,
    /// Why the recorder could not read them, if the ledger ends so.
    pub lost: Option<String>,
    is_in_contact: bool,
    replay_ends: Option<Timestamp>,
}

#[derive(Debug, Clone)]
pub struct RecordedMachine<T> {
    pub at: Timestamp,
    /// The change happened at `at`. Otherwise it happened by then.
    pub is_prompt: bool,
    /// `None` if it was deleted.
    pub object: Option<T>,
    /// The last time at which the recorder knew that it held.
    pub until: Timestamp,
}

impl<T> MachineRecords<T> {
    /// The newest state of each object that still exists.
    pub fn current(&self) -> impl Iterator<Item = &T> {
        self.states.values().filter_map(|states| states.last()?.object.as_ref())
    }

    /// Any record shows that the recorder still ran.
    pub(super) fn tick(&mut self, at: Timestamp) {
        if let Some(ends) = self.replay_ends.take_if(|ends| *ends < at) {
            self.open(ends);
        }
        if self.is_in_contact
            && let Some((_, to)) = self.contact.last_mut()
        {
            *to = at.max(*to);
        }
    }

    fn open(&mut self, at: Timestamp) {
        self.contact.push((at, at));
        self.is_in_contact = true;
    }

    pub(super) fn interrupt(&mut self) {
        (self.is_in_contact, self.replay_ends) = (false, None);
    }

    pub(super) fn lose(&mut self, since: Timestamp, reason: String) {
        if self.is_in_contact
            && let Some((from, to)) = self.contact.last_mut()
        {
            *to = since.max(*from);
        }
        self.interrupt();
        self.lost = Some(reason);
    }

    pub(super) fn sync(&mut self, at: Timestamp, replayed: bool, count: Option<usize>) {
        self.lost = None;
        self.is_whole |= count.is_some_and(|count| self.current().count() >= count);
        if replayed {
            self.replay_ends = Some(time::plus(at, REPLAY_SECONDS));
        } else {
            self.open(at);
        }
    }

    pub(super) fn add(&mut self, at: Timestamp, name: String, listed: bool, object: Option<T>) {
        // A part of a ledger may begin in the middle of a watch.
        if !listed && object.is_some() && self.contact.is_empty() && self.replay_ends.is_none() {
            self.open(at);
        }
        let (is_prompt, seen) = (!listed && self.is_in_contact, self.last_contact());
        let states = self.states.entry(name).or_default();
        if let Some(last) = states.last_mut() {
            last.until = last.until.max(seen);
        }
        states.push(RecordedMachine { at, is_prompt, object, until: at });
    }

    fn last_contact(&self) -> Timestamp {
        self.contact.last().map_or(Timestamp::MIN, |(_, to)| *to)
    }

    /// Adds the records of a ledger that begins no earlier, and is read to its end.
    pub(super) fn append(&mut self, later: Self) {
        let seen = later.last_contact();
        if later.lost.is_some() || !later.contact.is_empty() {
            self.lost = later.lost;
        }
        for (name, mut states) in later.states {
            if let Some(last) = states.last_mut() {
                last.until = last.until.max(seen);
            }
            let all = self.states.entry(name).or_default();
            all.append(&mut states);
            all.sort_by_key(|state| state.at);
        }
        self.contact.extend(later.contact);
        self.is_whole |= later.is_whole;
    }
}
