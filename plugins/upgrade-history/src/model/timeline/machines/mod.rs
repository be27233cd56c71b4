//! What each node and each pool did in the window.

mod fault;
mod history;
mod observe;
mod span;
mod track;

use std::collections::BTreeMap;

use history::{History, Sources};
use jiff::Timestamp;
use observe::{Observed, Track};
use schemars::JsonSchema;
use serde::Serialize;
pub use span::{MachineSpan, MachineState};
use track::{Spell, SpellEnd};

use super::change::InputKind;
use super::ranges::{self, ALWAYS, Range};
use super::window::Window;
use crate::evidence::event::{Content, Event, Times};
use crate::evidence::ledger::{Ledger, MachineRecords};
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::parse::machine::{MachineChange, MachineNews};
use crate::evidence::{Deleted, time};
use crate::model::phase::pool_of;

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
        let is_phase = |what| matches!(what, MachineChange::Draining | MachineChange::Rebooting);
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
        for object in snapshots {
            all.entry(object.name()).or_default().snapshots.push(object);
        }
        for gone in if are_pools { &self.deleted.pools } else { &self.deleted.nodes } {
            all.entry(&gone.name).or_default().deleted_by = Some(gone.by);
        }
        for (name, states) in &recorded.states {
            all.entry(name).or_default().recorded = states;
        }
        for (news, times) in self.news() {
            if (news.what == MachineChange::PoolUpdating) == are_pools {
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
    counts.dedup_by_key(|count| (count.total, count.updated, count.ready, count.degraded));
    counts.retain(|count| window.touches(Some(count.at), None));
    let earlier = counts.partition_point(|count| !window.touches(None, Some(count.at)));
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
    let mut spans = Vec::new();
    let mut at_rest = vec![ALWAYS];
    for track in Track::ALL {
        let course = history.course(track, window.now);
        if T::NEEDED.contains(&track) {
            at_rest = ranges::intersection(&at_rest, &ranges::union(course.normal));
        }
        let mut doubts = course.doubts;
        for spell in course.spells {
            let span = to_span(spell, &history, window);
            doubts.push((
                span.first_seen,
                if span.is_unresolved { ALWAYS.1 } else { span.last_seen },
            ));
            spans.push(span);
        }
        // A cordon or a pause with no known start or end casts no doubt on health.
        if track != Track::Hold {
            at_rest = ranges::without(&at_rest, doubts);
        }
    }
    let created = sources.states(window.now).last().and_then(|(_, object)| object.created());
    for index in 0..spans.len() {
        spans[index].fault =
            fault::is_fault(&spans[index], &spans, &history, created, tells_phases);
    }
    spans.retain(|span| {
        let end = if span.ongoing { None } else { Some(span.last_seen) };
        window.touches(Some(span.first_seen), end)
    });
    spans.sort_by_key(|span| (span.first_seen, span.kind));
    Machine {
        name: name.to_owned(),
        sources: history.sources.into_iter().collect(),
        at_rest,
        spans,
        deleted_at: history.removed_at.or(history.removed_by).filter(|&at| window.contains(at)),
        ..Machine::default()
    }
}

fn to_span(spell: Spell, history: &History, window: &Window) -> MachineSpan {
    let Spell { state, seen: (first, mut last), has_start, mut end, messages } = spell;
    if let Some(removed) = history.removed_at
        && end == SpellEnd::Open
    {
        (last, end) = (removed, SpellEnd::Recorded);
    }
    let is_current = history.removed_by.is_none() && history.read_at.is_some_and(|at| last <= at);
    let ongoing = end == SpellEnd::Open && is_current;
    let (during, update) = window.during(Some(first), (!ongoing).then_some(last));
    let (first_seen, last_seen) = (time::millis(first), time::millis(last));
    MachineSpan {
        kind: state,
        from: has_start.then_some(first_seen),
        to: (end == SpellEnd::Recorded).then_some(last_seen),
        first_seen,
        last_seen,
        ongoing,
        fault: false,
        messages,
        during,
        update,
        is_unresolved: end == SpellEnd::Open && !ongoing,
    }
}
