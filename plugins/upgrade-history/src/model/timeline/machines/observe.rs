//! What events, snapshots and the ledger say of one node or pool, in one shape.

use std::sync::Arc;

use jiff::Timestamp;
use triage_health::object::{Condition, Status};

use super::span::MachineState as State;
use crate::evidence::event::Times;
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::parse::machine::{MachineChange, MachineNews};
use crate::model::phase::{self, Phase};

/// States that exclude each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Track {
    Readiness,
    Phase,
    Health,
    /// Cordoned or paused.
    Hold,
}

impl Track {
    pub const ALL: [Self; 4] = [Self::Readiness, Self::Phase, Self::Health, Self::Hold];
}

/// What the time of an observation means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Onset {
    /// The state changed then, so it was another before.
    Became,
    /// The state began then, unless it held already.
    Began,
    /// The node came up then. This ends a reboot, and says nothing else.
    Booted,
    /// It held then, and may have begun earlier.
    Held,
}

#[derive(Debug, Clone)]
pub struct Observation {
    pub at: Timestamp,
    pub track: Track,
    /// `None` is normal.
    pub state: Option<State>,
    pub onset: Onset,
    pub message: Arc<str>,
}

impl Observation {
    pub fn is_normal(&self, track: Track, onset: Onset) -> bool {
        self.track == track && self.state.is_none() && self.onset == onset
    }
}

/// One track of an object, as a snapshot shows it.
#[derive(Debug, PartialEq)]
pub struct Reading<'a> {
    pub track: Track,
    pub state: Option<State>,
    /// When it began, if the object says so.
    pub since: Option<(Timestamp, Onset)>,
    pub message: &'a str,
}

impl Reading<'_> {
    pub fn observed(&self, at: Timestamp, onset: Onset) -> Observation {
        Observation {
            at,
            track: self.track,
            state: self.state,
            onset,
            message: self.message.into(),
        }
    }
}

/// A node or a pool.
pub trait Observed: PartialEq {
    /// The tracks that must be known to call it at rest.
    const NEEDED: &'static [Track];

    fn name(&self) -> &str;
    fn created(&self) -> Option<Timestamp>;
    fn conditions(&self) -> &[Condition];
    fn readings(&self) -> Vec<Reading<'_>>;

    /// The newest time in it.
    fn newest_time(&self) -> Option<Timestamp> {
        let conditions = self.conditions().iter();
        conditions
            .filter_map(|condition| {
                condition.last_transition_time.max(condition.last_heartbeat_time)
            })
            .max()
    }
}

fn of_condition(track: Track, condition: &Condition, state: Option<State>) -> Reading<'_> {
    let since = condition.last_transition_time.map(|at| (at, Onset::Became));
    Reading { track, state, since, message: &condition.message }
}

impl Observed for Node {
    const NEEDED: &'static [Track] = &[Track::Readiness];

    fn name(&self) -> &str {
        &self.metadata.name
    }

    fn created(&self) -> Option<Timestamp> {
        self.metadata.creation_timestamp
    }

    fn conditions(&self) -> &[Condition] {
        &self.status.conditions
    }

    fn readings(&self) -> Vec<Reading<'_>> {
        let cordoned = self.cordoned_at().map(|at| (at, Onset::Began));
        let (phase, since) = match phase::phase(self, None) {
            Some(Phase::Draining) => (Some(State::Draining), cordoned),
            Some(Phase::Rebooting) => (Some(State::Rebooting), None),
            // Most releases keep the state Working while the node is down.
            Some(Phase::Updating) if self.is_ready() == Some(false) => {
                let down = self.ready().and_then(|ready| ready.last_transition_time);
                (Some(State::Rebooting), down.map(|at| (at, Onset::Began)))
            }
            Some(Phase::Updating) => (Some(State::Updating), None),
            _ => (None, None),
        };
        let failed = self.daemon().is_degraded().then_some(State::Degraded);
        let held = self.spec.unschedulable.then_some(State::Cordoned);
        let mut readings = vec![
            Reading { track: Track::Phase, state: phase, since, message: "" },
            Reading {
                track: Track::Health,
                state: failed,
                since: None,
                message: &self.daemon().reason,
            },
            Reading { track: Track::Hold, state: held, since: cordoned, message: "" },
        ];
        if let Some(ready) = self.ready() {
            let state = if ready.is_true() { None } else { Some(State::NotReady) };
            readings.push(of_condition(Track::Readiness, ready, state));
        }
        readings
    }
}

impl Observed for Pool {
    const NEEDED: &'static [Track] = &[Track::Phase, Track::Health];

    fn name(&self) -> &str {
        &self.metadata.name
    }

    fn created(&self) -> Option<Timestamp> {
        self.metadata.creation_timestamp
    }

    fn conditions(&self) -> &[Condition] {
        &self.status.conditions
    }

    fn readings(&self) -> Vec<Reading<'_>> {
        let read = |track, kind, state| {
            let condition = Condition::find(&self.status.conditions, kind)?;
            match condition.status {
                Status::True => Some(of_condition(track, condition, Some(state))),
                Status::False => Some(of_condition(track, condition, None)),
                Status::Unknown => None,
            }
        };
        let mut health = read(Track::Health, "Degraded", State::Degraded);
        // Degraded only sums these up, and usually has no message.
        let cause = self.raised("NodeDegraded").or(self.raised("RenderDegraded"));
        if let Some((health, cause)) = health.as_mut().zip(cause) {
            health.message = &cause.message;
        }
        let paused = self.spec.paused.then_some(State::Paused);
        let hold = Reading { track: Track::Hold, state: paused, since: None, message: "" };
        let phase = read(Track::Phase, "Updating", State::Updating);
        [phase, health, Some(hold)].into_iter().flatten().collect()
    }
}

/// The first and the last occurrence of an event.
pub fn of_event(news: &MachineNews, times: Times) -> Vec<Observation> {
    use Onset::{Became, Began, Held};
    let said: &[(Track, Option<State>, Onset)] = match news.what {
        MachineChange::Ready => &[(Track::Readiness, None, Became)],
        MachineChange::NotReady => &[(Track::Readiness, Some(State::NotReady), Began)],
        MachineChange::Cordoned => &[(Track::Hold, Some(State::Cordoned), Began)],
        MachineChange::Uncordoned => &[(Track::Hold, None, Began)],
        MachineChange::Draining => &[(Track::Phase, Some(State::Draining), Began)],
        MachineChange::DrainFailed => &[(Track::Phase, Some(State::Draining), Held)],
        MachineChange::Updating | MachineChange::PoolUpdating => {
            &[(Track::Phase, Some(State::Updating), Began)]
        }
        MachineChange::Rebooting => &[(Track::Phase, Some(State::Rebooting), Began)],
        MachineChange::Updated => &[(Track::Phase, None, Began), (Track::Health, None, Began)],
        MachineChange::Degraded => &[(Track::Health, Some(State::Degraded), Began)],
        MachineChange::Recovered => &[(Track::Health, None, Began)],
        MachineChange::Removed => &[],
    };
    let mut occurrences = vec![times.first.at];
    if times.last > times.first.at {
        occurrences.push(times.last);
    }
    let mut observations = Vec::new();
    for at in occurrences {
        for &(track, state, onset) in said {
            observations.push(Observation {
                at,
                track,
                state,
                onset,
                message: news.message.clone(),
            });
        }
    }
    observations
}
