//! The signs of slowness in one member's log, counted in the last hour.

use std::ops::Range;

use jiff::{SignedDuration, Timestamp};

use crate::evidence::log::{Activity, SLOT_SECONDS, Sign, Slot};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
/// A fault whose last sign is older than this may be over.
const RECENT: SignedDuration = SignedDuration::from_mins(15);
/// A log is read after the objects that date the report.
const READ_LATER: SignedDuration = SignedDuration::from_mins(5);
/// Of the chart.
const STEP: SignedDuration = SignedDuration::from_mins(2);

/// The hour that is judged.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub end: Timestamp,
}

impl Window {
    fn shifted(self, by: SignedDuration) -> Timestamp {
        self.end.checked_add(by).unwrap_or(self.end)
    }

    pub fn start(self) -> Timestamp {
        self.shifted(-HOUR)
    }

    pub fn times(self) -> Range<Timestamp> {
        self.start()..self.shifted(READ_LATER)
    }

    pub fn is_recent(self, at: Timestamp) -> bool {
        at >= self.shifted(-RECENT)
    }

    fn slots(self, activity: &Activity) -> impl Iterator<Item = (&Timestamp, &Slot)> {
        activity.slots.range(self.times()).filter(|(_, slot)| !slot.is_defrag)
    }

    /// `None` if the hour has none of these signs.
    pub fn stalls(self, activity: &Activity, signs: &[Sign]) -> Option<Stalls> {
        let mut stalls = Stalls::default();
        for (&at, slot) in self.slots(activity) {
            let count = signs.iter().map(|sign| slot.of(*sign).count).max().unwrap_or(0);
            if count == 0 {
                continue;
            }
            let worst = signs.iter().map(|sign| slot.of(*sign).worst).max().unwrap_or_default();
            if stalls.slots.is_empty() || worst >= stalls.worst {
                (stalls.worst, stalls.worst_at) = (worst, at);
            }
            stalls.count += count as usize;
            stalls.slots.push(at);
        }
        if stalls.slots.is_empty() { None } else { Some(stalls) }
    }

    /// The longest wait in each step of the hour, the oldest first.
    pub fn chart(self, activity: &Activity) -> Vec<SignedDuration> {
        let mut steps = vec![SignedDuration::ZERO; (HOUR.as_secs() / STEP.as_secs()) as usize];
        for (at, slot) in self.slots(activity) {
            let step = at.duration_since(self.start()).as_secs() / STEP.as_secs();
            let step = (step as usize).min(steps.len() - 1);
            let waits = Sign::ALL.map(|sign| slot.of(sign).worst);
            steps[step] = waits.into_iter().fold(steps[step], Ord::max);
        }
        steps
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stalls {
    /// When each slot that has a sign begins. There is at least one.
    pub slots: Vec<Timestamp>,
    /// Of the lines.
    pub count: usize,
    pub worst: SignedDuration,
    pub worst_at: Timestamp,
}

impl Stalls {
    pub fn first(&self) -> Timestamp {
        self.slots[0]
    }

    pub fn last(&self) -> Timestamp {
        self.slots[self.slots.len() - 1]
    }

    /// From the first slot to the end of the last, and at least 1.
    pub fn minutes(&self) -> usize {
        let seconds = self.last().duration_since(self.first()).as_secs() + SLOT_SECONDS;
        (seconds as usize).div_ceil(60)
    }

    /// Whether this many slots follow each other with no pause.
    pub fn has_run_of(&self, slots: usize) -> bool {
        let span = SignedDuration::from_secs(SLOT_SECONDS * (slots as i64 - 1));
        self.slots.windows(slots).any(|run| run[slots - 1].duration_since(run[0]) == span)
    }
}
