//! What one member has logged, in bounded memory.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::entry::{Entry, Event, Sign};
use super::exit::{Cause, Quote};
use crate::evidence::member_id::MemberId;

/// One stall logs hundreds of lines. So signs are counted in slots of this many seconds.
pub const SLOT_SECONDS: i64 = 10;
/// A day's worth. The oldest give way.
const MOST_SLOTS: usize = 8640;
const MOST_TERMS: usize = 1000;
const MOST_PEERS: usize = 64;
/// No more than this of one defragmentation is marked.
const LONGEST_DEFRAG: SignedDuration = SignedDuration::from_mins(10);

/// The lines of one sign in one slot.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub count: u32,
    pub worst: SignedDuration,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Slot {
    tallies: [Tally; Sign::ALL.len()],
    /// A defragmentation blocks the member.
    pub is_defrag: bool,
}

impl Slot {
    pub fn of(&self, sign: Sign) -> Tally {
        self.tallies[sign as usize]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Exit {
    pub quote: Quote,
    /// A panic has no time of its own.
    pub at: Option<Timestamp>,
    /// The last time that the log shows up to this line.
    pub not_before: Option<Timestamp>,
    /// It had served clients since its last start.
    pub had_served: bool,
}

/// A line that repeats for as long as its fault lasts.
#[derive(Debug, Clone, PartialEq)]
pub struct Repeated<T> {
    pub count: usize,
    pub last: Option<Timestamp>,
    pub value: T,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Activity {
    pub name: Option<String>,
    pub id: Option<MemberId>,
    pub is_k3s: bool,
    pub quota: Option<u64>,
    /// The last start, the last time that it became ready, and the last line.
    pub started: Option<Timestamp>,
    pub ready: Option<Timestamp>,
    pub end: Option<Timestamp>,
    /// It has lines besides those on TLS and peers. An archive of an earlier release has no others.
    is_whole: bool,
    /// It has not become ready after this, in the same log.
    pub exit: Option<Exit>,
    /// By the time at which each begins.
    pub slots: BTreeMap<Timestamp, Slot>,
    /// Slow lines that have no time.
    pub undated: usize,
    /// By term. The leader that a member finds at its start is no election.
    pub elections: BTreeMap<u64, Timestamp>,
    pub planned_terms: BTreeSet<u64>,
    /// The newest term, and its leader.
    pub leader: Option<(u64, MemberId)>,
    /// The peers whose clocks are behind.
    pub drifts: BTreeMap<MemberId, Repeated<SignedDuration>>,
    /// The peers that are in another cluster. Some lines name none.
    pub mismatches: BTreeMap<Option<MemberId>, Repeated<Quote>>,
    run: Run,
}

/// What has happened since the last start.
#[derive(Debug, Clone, Default, PartialEq)]
struct Run {
    seeks_leader: bool,
    term: u64,
    has_served: bool,
    has_exited: bool,
    defrag_started: Option<Timestamp>,
}

impl Activity {
    /// Whether it would show a stall after this time.
    pub fn reaches(&self, time: Timestamp) -> bool {
        self.is_whole && self.end >= Some(time)
    }

    pub fn add(&mut self, Entry { at, event, is_k3s, .. }: Entry) {
        self.is_whole = true;
        self.is_k3s |= is_k3s;
        self.end = self.end.max(at);
        match event {
            Event::Slow(sign, took) => self.add_slow(sign, took, at),
            Event::Elected { own, leader, term } => self.add_election(own, leader, term, at),
            Event::Handover { term } => {
                self.planned_terms.insert(term.saturating_add(1));
                if self.planned_terms.len() > MOST_TERMS {
                    self.planned_terms.pop_first();
                }
            }
            Event::Drift(peer, behind) => repeat(&mut self.drifts, peer, behind, at),
            Event::Mismatch(peer, quote) => repeat(&mut self.mismatches, peer, quote, at),
            Event::DefragStarted => self.run.defrag_started = at,
            Event::DefragEnded => self.end_defrag(at),
            Event::Started { name } => {
                self.name = name.or(self.name.take());
                self.started = self.started.max(at);
                self.run = Run { seeks_leader: true, ..Run::default() };
            }
            Event::Id(id) => self.id = Some(id),
            Event::Quota(bytes) => self.quota = Some(bytes),
            // A member that is stopping may still log this.
            Event::Ready if self.run.has_exited && self.run.seeks_leader => {}
            Event::Ready => {
                (self.ready, self.exit) = (self.ready.max(at), None);
                (self.run.has_served, self.run.has_exited) = (true, false);
            }
            Event::Exit(quote) => self.add_exit(quote, at),
            Event::Running => {}
        }
    }

    fn add_slow(&mut self, sign: Sign, took: SignedDuration, at: Option<Timestamp>) {
        // k3s logs a lost election without a year.
        let at = if sign == Sign::LostElection { at.or(self.end) } else { at };
        let Some(at) = at else {
            self.undated += usize::from(sign != Sign::LostElection);
            return;
        };
        let tally = &mut self.slot(at).tallies[sign as usize];
        *tally = Tally { count: tally.count.saturating_add(1), worst: tally.worst.max(took) };
    }

    fn slot(&mut self, at: Timestamp) -> &mut Slot {
        let second = at.as_second() - at.as_second().rem_euclid(SLOT_SECONDS);
        if self.slots.len() > MOST_SLOTS {
            self.slots.pop_first();
        }
        self.slots.entry(Timestamp::from_second(second).unwrap_or(at)).or_default()
    }

    fn add_election(&mut self, own: MemberId, leader: MemberId, term: u64, at: Option<Timestamp>) {
        (self.id, self.leader) = (Some(own), Some((term, leader)));
        // A follower that was cut off finds the same leader again.
        if let Some(at) = at
            && !self.run.seeks_leader
            && term != self.run.term
        {
            self.elections.insert(term, at);
        }
        (self.run.seeks_leader, self.run.term) = (false, term);
        if self.elections.len() > MOST_TERMS {
            self.elections.pop_first();
        }
    }

    /// The requests that waited for it are logged just after its end.
    fn end_defrag(&mut self, at: Option<Timestamp>) {
        let (Some(start), Some(end)) = (self.run.defrag_started.take(), at) else { return };
        let lasted = end.duration_since(start).min(LONGEST_DEFRAG).as_secs();
        for second in (0..=lasted).step_by(SLOT_SECONDS as usize).chain([lasted, lasted + 2]) {
            if let Ok(at) = start.checked_add(SignedDuration::from_secs(second)) {
                self.slot(at).is_defrag = true;
            }
        }
    }

    /// Of the last lines of one run, the first that names a cause says most.
    fn add_exit(&mut self, quote: Quote, at: Option<Timestamp>) {
        let known = self.exit.as_ref().map(|exit| exit.quote.cause());
        let says_more = known == Some(Cause::Other) && quote.cause() != Cause::Other;
        if !self.run.has_exited || says_more {
            let had_served = self.run.has_served;
            self.exit = Some(Exit { quote, at, not_before: self.end, had_served });
        }
        self.run.has_exited = true;
    }

    /// Adds another log of the same member. It may be a copy, so no count is summed.
    pub fn merge(&mut self, other: &Self) {
        let (older, newer) = if other.end >= self.end { (&*self, other) } else { (other, &*self) };
        let mut merged = Self {
            name: newer.name.clone().or(older.name.clone()),
            id: newer.id.or(older.id),
            is_k3s: newer.is_k3s || older.is_k3s,
            is_whole: newer.is_whole || older.is_whole,
            quota: newer.quota.or(older.quota),
            started: newer.started.max(older.started),
            ready: newer.ready.max(older.ready),
            exit: newer.exit.clone().or(older.exit.clone()),
            undated: newer.undated.max(older.undated),
            leader: newer.leader.or(older.leader),
            end: newer.end,
            ..older.clone()
        };
        for (at, slot) in &newer.slots {
            let own = merged.slots.entry(*at).or_default();
            own.is_defrag |= slot.is_defrag;
            for (own, tally) in own.tallies.iter_mut().zip(slot.tallies) {
                *own =
                    Tally { count: own.count.max(tally.count), worst: own.worst.max(tally.worst) };
            }
        }
        merged.elections.extend(&newer.elections);
        merged.planned_terms.extend(&newer.planned_terms);
        merged.drifts.extend(newer.drifts.clone());
        merged.mismatches.extend(newer.mismatches.clone());
        *self = merged;
    }
}

fn repeat<K: Ord, T>(all: &mut BTreeMap<K, Repeated<T>>, key: K, value: T, at: Option<Timestamp>) {
    let count = all.get(&key).map_or(0, |known| known.count) + 1;
    if count > 1 || all.len() < MOST_PEERS {
        all.insert(key, Repeated { count, last: at, value });
    }
}
