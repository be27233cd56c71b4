//! Which members are slow, and whether the disk, the network or the load is to blame.
//!
//! A slow disk shows in its own member's writes, and a leader without CPU in its heartbeats. Slow
//! reads often come of another member, so they are judged last.

use jiff::{SignedDuration, Timestamp};

use super::measures::{Measures, RoundTrip, SlowSyncs};
use super::member::Member;
use super::signs::Health;
use super::stalls::{Stalls, Window};
use crate::evidence::log::Sign;

/// Of ten seconds each, in the hour. Healthy clusters reach 1, and 5 for reads.
const LEAST_SLOTS: usize = 4;
const LEAST_READ_SLOTS: usize = 12;
/// Or a whole minute of slow reads.
const LEAST_READ_RUN: usize = 6;
/// Large clusters list all their pods now and then.
const LARGE_READ: SignedDuration = SignedDuration::from_secs(1);
/// A healthy member passes in 6 to 25 ms.
const SLOW_CHECK: SignedDuration = SignedDuration::from_secs(1);
/// After this long etcd fails a request, and a controller a renewal of its lease.
const REQUEST_TIMEOUT: SignedDuration = SignedDuration::from_secs(5);
const READS: [Sign; 3] = [Sign::Read, Sign::RaftWait, Sign::LargeRead];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slow {
    /// Its syncs were measured.
    Disk,
    /// Its writes are slow, which a lack of CPU can also cause.
    LikelyDisk,
    Cpu,
    LargeReads,
    /// Its round trips were measured.
    Network,
    /// Its reads wait for a leader that is not slow itself.
    LikelyNetwork,
    /// Its reads are slow, and the evidence does not show why.
    Reads,
    /// Only its health check shows it.
    Check,
}

#[derive(Debug, Clone)]
pub struct Speed<'a> {
    pub member: &'a Member<'a>,
    pub slow: Option<Slow>,
    /// Its log reaches into the hour, or there are metrics.
    pub is_known: bool,
    has_log: bool,
    pub syncs: Option<Stalls>,
    pub writes: Option<Stalls>,
    pub heartbeats: Option<Stalls>,
    pub reads: Option<Stalls>,
    pub lost_elections: Option<Stalls>,
    pub measured_syncs: Option<SlowSyncs>,
    round_trips: Vec<RoundTrip>,
    /// Those from it and to it, each with the other end's name.
    pub slow_links: Vec<(String, SignedDuration)>,
}

pub fn judge_all<'a>(members: &[&'a Member<'a>], window: Window) -> Vec<Speed<'a>> {
    let mut all = Vec::from_iter(members.iter().map(|member| Speed::of_its_own(member, window)));
    // The round trips and the reads of others also suffer from a member that stalls.
    if all.iter().all(|speed| matches!(speed.slow, None | Some(Slow::LargeReads))) {
        blame_links(&mut all);
    }
    if all.iter().all(|speed| speed.slow.is_none()) {
        blame_reads(&mut all, window);
    }
    if all.iter().all(|speed| speed.slow.is_none()) {
        for speed in all.iter_mut().filter(|speed| !speed.is_known) {
            speed.slow = (speed.member.check_took >= Some(SLOW_CHECK)).then_some(Slow::Check);
        }
    }
    all
}

fn is_repeated(stalls: &Option<Stalls>) -> bool {
    stalls.as_ref().is_some_and(|stalls| stalls.slots.len() >= LEAST_SLOTS)
}

fn is_constant(reads: &Stalls) -> bool {
    reads.slots.len() >= LEAST_READ_SLOTS || reads.has_run_of(LEAST_READ_RUN)
}

impl<'a> Speed<'a> {
    fn of_its_own(member: &'a Member<'a>, window: Window) -> Self {
        let stalls = |signs: &[Sign]| window.stalls(&member.activity, signs);
        let measures = Measures::of(member, window);
        let has_log = member.activity.reaches(window.start());
        let mut speed = Self {
            member,
            slow: None,
            is_known: has_log || measures.is_some(),
            has_log,
            syncs: stalls(&[Sign::Sync]),
            writes: stalls(&[Sign::Write]),
            heartbeats: stalls(&[Sign::Heartbeat]),
            reads: stalls(&READS),
            lost_elections: stalls(&[Sign::LostElection]),
            measured_syncs: measures.as_ref().and_then(Measures::slow_syncs),
            round_trips: measures.as_ref().map(Measures::round_trips).unwrap_or_default(),
            slow_links: Vec::new(),
        };
        let is_disk_cleared = measures.is_some_and(|measures| measures.clears_disk());
        let large_reads = stalls(&[Sign::LargeRead]);
        speed.slow = if speed.has_slow_syncs() {
            Some(Slow::Disk)
        } else if is_repeated(&speed.writes) && !is_disk_cleared {
            Some(Slow::LikelyDisk)
        } else if large_reads.is_some_and(|reads| is_constant(&reads) && reads.worst >= LARGE_READ)
        {
            Some(Slow::LargeReads)
        } else if is_repeated(&speed.writes) || is_repeated(&speed.heartbeats) {
            // A leader sends no heartbeat while it waits for a sync.
            Some(if speed.syncs.is_some() { Slow::LikelyDisk } else { Slow::Cpu })
        } else {
            None
        };
        speed
    }

    /// A disk that hangs logs few lines, and each has a long time.
    fn has_slow_syncs(&self) -> bool {
        let hangs = |syncs: &Stalls| syncs.slots.len() > 1 && syncs.worst >= REQUEST_TIMEOUT * 2;
        is_repeated(&self.syncs)
            || self.measured_syncs.is_some()
            || self.syncs.as_ref().is_some_and(hangs)
    }

    /// The lines that show its verdict.
    pub fn stalls(&self) -> Option<&Stalls> {
        let kinds = match self.slow? {
            Slow::Disk | Slow::LikelyDisk => [&self.syncs, &self.writes, &self.heartbeats],
            Slow::Cpu => [&self.heartbeats, &self.writes, &None],
            _ => [&self.reads, &None, &None],
        };
        kinds.into_iter().find(|stalls| is_repeated(stalls)).unwrap_or(kinds[0]).as_ref()
    }

    /// Whether it was slow so lately that it likely still is. Metrics have no time.
    pub fn is_ongoing(&self, window: Window) -> bool {
        self.slow.is_some() && self.stalls().is_none_or(|stalls| window.is_recent(stalls.last()))
    }

    /// Whether requests fail because of it.
    pub fn does_harm(&self, window: Window) -> bool {
        let times_out = self.stalls().is_some_and(|stalls| {
            let is_stall = stalls.worst >= REQUEST_TIMEOUT && window.is_recent(stalls.worst_at);
            is_stall && self.slow != Some(Slow::LargeReads)
        });
        let lost_election =
            self.lost_elections.as_ref().is_some_and(|lost| window.is_recent(lost.last()));
        self.is_ongoing(window)
            && (times_out || lost_election || self.member.fails_only_its_check())
    }

    /// When each of its stalls began.
    pub fn moments(&self) -> Vec<Timestamp> {
        self.stalls().map(|stalls| stalls.slots.clone()).unwrap_or_default()
    }

    /// Whether its reads spend their time on the leader. The text log does not tell.
    fn waits_for_leader(&self, window: Window) -> Option<bool> {
        let slots = |sign| window.stalls(&self.member.activity, &[sign]).map(|own| own.slots.len());
        let (waits, large) = (slots(Sign::RaftWait), slots(Sign::LargeRead));
        waits.or(large).map(|_| waits >= large)
    }
}

/// The members that most slow links have in common. One whose links are all slow comes first.
fn blame_links(all: &mut [Speed]) {
    let mut fast = vec![0; all.len()];
    for from in 0..all.len() {
        for trip in all[from].round_trips.clone() {
            let to = all.iter().position(|speed| speed.member.id == Some(trip.peer));
            // The last value stays while a peer is down.
            if to.is_some_and(|to| all[to].member.is_out_of_reach()) {
                continue;
            }
            if !trip.is_slow() {
                [Some(from), to].into_iter().flatten().for_each(|end| fast[end] += 1);
                continue;
            }
            let peer = to.map_or(trip.peer.to_string(), |to| all[to].member.name.clone());
            all[from].slow_links.push((format!("to {peer}"), trip.mean));
            if let Some(to) = to {
                let link = (format!("from {}", all[from].member.name), trip.mean);
                all[to].slow_links.push(link);
            }
        }
    }
    let ranks = Vec::from_iter((0..all.len()).map(|at| {
        let slow = all[at].slow_links.len();
        (slow > 0).then_some((slow, fast[at] == 0))
    }));
    let Some(top) = ranks.iter().flatten().max() else { return };
    for (speed, _) in all.iter_mut().zip(&ranks).filter(|(_, rank)| rank.as_ref() == Some(top)) {
        speed.slow.get_or_insert(Slow::Network);
    }
}

/// Slow reads on a follower alone come of its links. On the leader too, they come of the leader's.
fn blame_reads(all: &mut [Speed], window: Window) {
    let is_waiting = |speed: &Speed| {
        speed.reads.as_ref().is_some_and(is_constant)
            && speed.waits_for_leader(window) != Some(false)
    };
    let leader = leader(all).filter(|&at| all[at].has_log && all.len() > 1);
    // Without quorum every read waits, and the members that are down say why.
    let down = all.iter().filter(|speed| speed.member.health == Health::Down).count();
    if down > 0 && down * 2 >= all.len() {
        return;
    }
    if let Some(at) = leader.filter(|&at| is_waiting(&all[at])) {
        all[at].slow = Some(Slow::LikelyNetwork);
        return;
    }
    let verdict = if leader.is_some() { Slow::LikelyNetwork } else { Slow::Reads };
    for speed in all.iter_mut().filter(|speed| is_waiting(speed)) {
        // So does every read on a member that is cut off.
        if !speed.member.is_out_of_reach() {
            speed.slow = Some(verdict);
        }
    }
}

fn leader(all: &[Speed]) -> Option<usize> {
    let leads = |speed: &Speed| speed.member.status.as_ref().is_some_and(|status| status.is_leader);
    all.iter().position(leads).or_else(|| {
        let (_, id) = all.iter().filter_map(|speed| speed.member.activity.leader).max()?;
        all.iter().position(|speed| speed.member.id.or(speed.member.activity.id) == Some(id))
    })
}
