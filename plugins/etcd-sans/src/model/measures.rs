//! What a member's metrics say of its disk and its links.

use jiff::SignedDuration;

use super::member::Member;
use super::stalls::Window;
use crate::evidence::member_id::MemberId;
use crate::evidence::metrics::{Histogram, Scrape};

/// A disk is slow if this percentage of its syncs takes longer than these milliseconds.
const SLOW_SYNCS: [(u64, u64); 2] = [(1, 256), (10, 64)];
const LEAST_SLOW_SYNCS: u64 = 4;
/// A request that waited 200 ms for the disk has waited for a sync of over this.
const NOTICED_MILLISECONDS: u64 = 128;
/// As for the alert etcdMemberCommunicationSlow.
const SLOW_ROUND_TRIP: SignedDuration = SignedDuration::from_millis(150);

/// What a count of syncs covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Period {
    BetweenPages,
    SinceStart,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SlowSyncs {
    pub period: Period,
    pub slow: u64,
    pub all: u64,
    /// Each of the slow ones took longer than this, and the slowest longer than `worst`.
    pub bound: SignedDuration,
    pub worst: SignedDuration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoundTrip {
    pub peer: MemberId,
    pub mean: SignedDuration,
}

impl RoundTrip {
    pub fn is_slow(self) -> bool {
        self.mean >= SLOW_ROUND_TRIP
    }
}

pub struct Measures<'a> {
    newest: &'a Scrape,
    /// An earlier page of the same process.
    earlier: Option<&'a Scrape>,
    /// Whether the counts since its start are worth judging. The log is better at telling when.
    uses_totals: bool,
}

impl<'a> Measures<'a> {
    pub fn of(member: &Member<'a>, window: Window) -> Option<Self> {
        let pages = member.scrapes.iter().copied().filter(|page| page.fsync.count().is_some());
        let newest = pages.clone().max_by_key(|page| (page.started, page.fsync.count()))?;
        let earlier = pages
            .filter(|page| page.started == newest.started && page.fsync != newest.fsync)
            .min_by_key(|page| page.fsync.count());
        let is_young = newest.started >= Some(window.start());
        let has_log = member.activity.reaches(window.start());
        Some(Self { newest, earlier, uses_totals: is_young || !has_log })
    }

    pub fn slow_syncs(&self) -> Option<SlowSyncs> {
        let fsync = &self.newest.fsync;
        let between = self.earlier.map(|earlier| fsync.since(&earlier.fsync));
        if let Some(between) = between.filter(|between| between.count() >= Some(LEAST_SLOW_SYNCS)) {
            return slow_syncs(&between, Period::BetweenPages);
        }
        if self.uses_totals { slow_syncs(fsync, Period::SinceStart) } else { None }
    }

    /// Whether the disk has hardly ever kept a request waiting.
    pub fn clears_disk(&self) -> bool {
        let Scrape { fsync, commit, .. } = self.newest;
        commit.count().is_some()
            && fsync.over(NOTICED_MILLISECONDS) + commit.over(NOTICED_MILLISECONDS)
                < LEAST_SLOW_SYNCS
    }

    /// etcd takes two samples of each link every 30 seconds. The first two have a handshake in them.
    pub fn round_trips(&self) -> Vec<RoundTrip> {
        let mut all = Vec::new();
        for (&peer, trips) in &self.newest.round_trips {
            let before = self.earlier.and_then(|earlier| earlier.round_trips.get(&peer));
            let seconds = match before.filter(|before| before.count < trips.count) {
                Some(before) => (trips.seconds - before.seconds) / (trips.count - before.count),
                None if self.uses_totals && trips.count > 2.0 => trips.seconds / trips.count,
                None => continue,
            };
            if let Ok(mean) = SignedDuration::try_from_secs_f64(seconds) {
                all.push(RoundTrip { peer, mean });
            }
        }
        all
    }
}

pub fn slow_syncs(syncs: &Histogram, period: Period) -> Option<SlowSyncs> {
    let all = syncs.count()?;
    let milliseconds =
        |bound: u64| SignedDuration::from_millis(bound.try_into().unwrap_or(i64::MAX));
    for (percent, bound) in SLOW_SYNCS {
        let slow = syncs.over(bound);
        if slow >= LEAST_SLOW_SYNCS && slow.saturating_mul(100) >= all.saturating_mul(percent) {
            let (bound, worst) = (milliseconds(bound), milliseconds(syncs.worst_over()));
            return Some(SlowSyncs { period, slow, all, bound, worst });
        }
    }
    None
}
