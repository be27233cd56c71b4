//! What each node and each pool did in the window.

mod history;
mod observe;
mod track;

use std::collections::BTreeMap;
use std::sync::Arc;

use history::{History, Sources};
use jiff::Timestamp;
use observe::{Observation, Observed, Timing, Track};
use schemars::JsonSchema;
use serde::Serialize;
use track::{End, Spell};

use super::change::InputKind;
use super::ranges::{self, ALWAYS, Range};
use super::window::{During, Window};
use crate::evidence::event::{Content, Event, Times};
use crate::evidence::ledger::{Ledger, MachineRecords};
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::parse::machine::{Happened, MachineNews};
use crate::evidence::{Deleted, time};
use crate::model::phase::pool_of;

/// A node that is NotReady for longer is not just starting. Bare metal needs many minutes.
pub const BOOT_SECONDS: i64 = 30 * 60;
/// How far a node's times may be from those of the controllers that describe it.
const NEAR_SECONDS: i64 = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MachineState {
    Paused,
    Cordoned,
    Draining,
    Updating,
    Rebooting,
    NotReady,
    Degraded,
}

impl MachineState {
    pub fn is_phase(self) -> bool {
        matches!(self, Self::Draining | Self::Updating | Self::Rebooting)
    }

    pub fn is_bad(self) -> bool {
        matches!(self, Self::NotReady | Self::Degraded)
    }
}

/// A time in which a node or a pool was in one state.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MachineSpan {
    pub kind: MachineState,
    /// Null if its start is not recorded.
    pub from: Option<Timestamp>,
    /// Null if no end is recorded.
    pub to: Option<Timestamp>,
    /// The first time at which it is known to have held.
    pub first_seen: Timestamp,
    /// The last.
    pub last_seen: Timestamp,
    /// The newest state of the object shows that it continues.
    pub ongoing: bool,
    /// It is a finding. NotReady is none in a normal reboot, or while a node joins or leaves.
    pub fault: bool,
    /// Each message, from when it was first seen.
    pub messages: Vec<TimedMessage>,
    pub during: During,
    /// The version of the update that it fell in.
    pub update: Option<String>,
    /// Nothing is recorded after it, and no snapshot shows whether it continues.
    #[serde(skip)]
    pub is_unresolved: bool,
}

impl MachineSpan {
    /// How long it is known to have held.
    pub fn seconds(&self) -> f64 {
        time::seconds(self.first_seen, self.last_seen)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct TimedMessage {
    pub at: Timestamp,
    pub message: Arc<str>,
}

/// A pool's numbers of nodes, from when they were first seen.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PoolCounts {
    pub at: Timestamp,
    pub total: Option<usize>,
    pub updated: Option<usize>,
    pub ready: Option<usize>,
    pub degraded: Option<usize>,
}

/// A node or a pool.
#[derive(Default)]
pub struct Machine {
    pub name: String,
    /// Of a node.
    pub pool: Option<String>,
    /// Of a pool.
    pub counts: Vec<PoolCounts>,
    pub sources: Vec<InputKind>,
    pub at_rest: Vec<Range>,
    pub spans: Vec<MachineSpan>,
    pub deleted_at: Option<Timestamp>,
}

/// The evidence about nodes and pools.
pub struct MachineInputs<'a> {
    pub nodes: &'a [Node],
    pub pools: &'a [Pool],
    pub ledger: &'a Ledger,
    pub events: &'a [Event],
    pub deleted: &'a Deleted,
}

impl<'a> MachineInputs<'a> {
    fn news(&self) -> impl Iterator<Item = (&'a MachineNews, Times)> {
        self.events.iter().filter_map(|event| match &event.content {
            Content::Machine(news) => Some((&**news, event.times?)),
            _ => None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.pools.is_empty() && self.events.is_empty()
    }

    /// The nodes, and the pools.
    pub fn judge(&self, window: &Window) -> (Vec<Machine>, Vec<Machine>) {
        let (mut pools, mut newest_pools) = (Vec::new(), Vec::new());
        for (name, sources) in self.by_name(self.pools, &self.ledger.pools, true) {
            let states = sources.states(window.now);
            newest_pools.extend(states.last().map(|(_, pool)| *pool));
            let pool = judge(name, &sources, &self.ledger.pools.contact, true, window);
            pools.push(Machine { counts: counts(&states, window), ..pool });
        }
        let is_phase = |what| matches!(what, Happened::Draining | Happened::Rebooting);
        let tells_phases = self.news().any(|(news, _)| is_phase(news.what));
        let mut nodes = Vec::new();
        for (name, sources) in self.by_name(self.nodes, &self.ledger.nodes, false) {
            let newest = sources.states(window.now).pop();
            let pool = newest.and_then(|(_, node)| pool_of(node, newest_pools.iter().copied()));
            let node = judge(name, &sources, &self.ledger.nodes.contact, tells_phases, window);
            nodes.push(Machine { pool: pool.map(|pool| pool.name().to_owned()), ..node });
        }
        (nodes, pools)
    }

    fn by_name<T: Observed>(
        &self,
        snapshots: &'a [T],
        recorded: &'a MachineRecords<T>,
        are_pools: bool,
    ) -> BTreeMap<&'a str, Sources<'a, T>> {
        let mut all: BTreeMap<&str, Sources<T>> = BTreeMap::new();
        snapshots.iter().for_each(|it| all.entry(it.name()).or_default().snapshots.push(it));
        for gone in if are_pools { &self.deleted.pools } else { &self.deleted.nodes } {
            all.entry(&gone.name).or_default().deleted_by = Some(gone.by);
        }
        for (name, states) in &recorded.states {
            all.entry(name).or_default().recorded = states;
        }
        for (news, times) in self.news() {
            if (news.what == Happened::PoolUpdating) == are_pools {
                all.entry(&news.name).or_default().events.push((news, times));
            }
        }
        all
    }
}

/// Each change of the numbers in the window, and the last before it.
fn counts(states: &[(Timestamp, &Pool)], window: &Window) -> Vec<PoolCounts> {
    let of_state = |(at, Pool { status, .. }): &(Timestamp, &Pool)| PoolCounts {
        at: time::millis(*at),
        total: status.total,
        updated: status.updated,
        ready: status.ready,
        degraded: status.degraded,
    };
    let mut counts: Vec<_> = states.iter().map(of_state).collect();
    counts.dedup_by_key(|it| (it.total, it.updated, it.ready, it.degraded));
    counts.retain(|it| window.touches(Some(it.at), None));
    let earlier = counts.partition_point(|it| !window.touches(None, Some(it.at)));
    counts.split_off(earlier.saturating_sub(1))
}

/// `tells_phases` says that the events would show a reboot.
fn judge<T: Observed>(
    name: &str,
    sources: &Sources<T>,
    contact: &[Range],
    tells_phases: bool,
    window: &Window,
) -> Machine {
    let history = sources.join(contact, window.now);
    let (mut spans, mut at_rest) = (Vec::new(), vec![ALWAYS]);
    for track in Track::ALL {
        let observations: Vec<_> =
            history.observations.iter().filter(|it| it.track == track).collect();
        let mut course = track::follow(&observations, &history.hidden);
        // With no later reading of the object, an event would have told of a change.
        if let Some(last) =
            observations.last().filter(|it| it.state.is_none() && history.read_at < Some(it.at))
        {
            let end = history.removed_at.or(history.removed_by.map(|_| last.at));
            course.normal.push((last.at, end.unwrap_or(window.now)));
        }
        let first = spans.len();
        spans.extend(course.spells.into_iter().map(|spell| to_span(spell, &history, window)));
        if T::NEEDED.contains(&track) {
            at_rest = ranges::intersection(&at_rest, &ranges::union(course.normal));
        }
        let own = spans[first..].iter().map(|it: &MachineSpan| {
            (it.first_seen, if it.is_unresolved { ALWAYS.1 } else { it.last_seen })
        });
        // A cordon or a pause with no known start or end casts no doubt on health.
        if track != Track::Hold {
            at_rest = ranges::without(&at_rest, own.chain(course.doubts));
        }
    }
    let created = sources.states(window.now).last().and_then(|(_, object)| object.created());
    let faults: Vec<bool> =
        spans.iter().map(|it| is_fault(it, &spans, &history, created, tells_phases)).collect();
    spans.iter_mut().zip(faults).for_each(|(span, fault)| span.fault = fault);
    spans.retain(|it| {
        window.touches(Some(it.first_seen), Some(it.last_seen).filter(|_| !it.ongoing))
    });
    spans.sort_by_key(|span| (span.first_seen, span.kind));
    Machine {
        name: name.to_owned(),
        sources: history.sources.into_iter().collect(),
        at_rest,
        spans,
        deleted_at: (history.removed_at.or(history.removed_by))
            .filter(|at| window.touches(Some(*at), Some(*at))),
        ..Machine::default()
    }
}

fn to_span(spell: Spell, history: &History, window: &Window) -> MachineSpan {
    let Spell { state, seen: (first, last), has_start, end, messages } = spell;
    let (last, end) = match history.removed_at {
        Some(removed) if end == End::Open => (removed, End::Recorded),
        _ => (last, end),
    };
    let is_current = history.removed_by.is_none() && history.read_at.is_some_and(|at| last <= at);
    let ongoing = end == End::Open && is_current;
    let (during, update) = window.during(Some(first), (!ongoing).then_some(last));
    let (first_seen, last_seen) = (time::millis(first), time::millis(last));
    MachineSpan {
        kind: state,
        from: has_start.then_some(first_seen),
        to: (end == End::Recorded).then_some(last_seen),
        first_seen,
        last_seen,
        ongoing,
        fault: false,
        messages,
        during,
        update,
        is_unresolved: end == End::Open && !ongoing,
    }
}

fn is_fault(
    span: &MachineSpan,
    all: &[MachineSpan],
    history: &History,
    created: Option<Timestamp>,
    tells_phases: bool,
) -> bool {
    if !span.kind.is_bad() || span.during.is_excused() {
        return false;
    }
    if span.kind == MachineState::Degraded || span.seconds() > BOOT_SECONDS as f64 {
        return true;
    }
    let is_near = |from: Timestamp, to: Timestamp, at: Timestamp| {
        (time::plus(from, -NEAR_SECONDS)..=time::plus(to, NEAR_SECONDS)).contains(&at)
    };
    let phases = || all.iter().filter(|it| it.kind.is_phase());
    // A drain does not take a node down.
    let is_reboot = phases().filter(|it| it.kind != MachineState::Draining).any(|it| {
        let to =
            if it.to.is_none() { time::plus(it.last_seen, BOOT_SECONDS) } else { it.last_seen };
        is_near(it.first_seen, to, span.first_seen)
    });
    // Every node reboots in an update, and without phases nothing tells which time that was.
    let may_be_reboot = span.during == During::Update
        && !span.ongoing
        && !tells_phases
        && !history.sources.contains(&InputKind::Ledger);
    // The events of its update's first steps may have expired.
    let until_done = span.last_seen..=time::plus(span.last_seen, BOOT_SECONDS / 2);
    let is_done = |it: &Observation| {
        (it.track, it.state, it.timing) == (Track::Phase, None, Timing::Began)
            && until_done.contains(&it.at)
    };
    let ends_update = phases().next().is_none() && history.observations.iter().any(is_done);
    let joins = created.is_some_and(|at| is_near(at, at, span.first_seen));
    let leaves = history.removed_at.is_some_and(|at| is_near(at, at, span.last_seen));
    !(is_reboot || may_be_reboot || ends_update || joins || leaves)
}
