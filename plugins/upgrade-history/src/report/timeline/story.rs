//! The timeline for a post-mortem: what happened in order, and where an update's time went.

use jiff::Timestamp;

use super::body::{GapReport, MachineReport, OperatorReport, TimelineReport, VersionReport};
use crate::model::timeline::machines::{MachineSpan, MachineState, PoolCounts};
use crate::model::timeline::operator::Span;
use crate::model::timeline::ranges::{self, Range};
use crate::model::timeline::spans::SpanKind;
use crate::model::timeline::window::Period;

#[derive(Debug, Clone, Copy)]
pub enum Actor<'a> {
    Cluster,
    Ledger,
    Operator(&'a str),
    Pool(&'a str),
    Node(&'a str),
}

pub enum Happening<'a> {
    Started(&'a Period),
    Ended(&'a Period),
    Gap(&'a GapReport),
    Span(&'a Span),
    Version(&'a VersionReport),
    Machine(&'a MachineSpan),
    Counts(&'a PoolCounts),
    Deleted,
}

pub struct Entry<'a> {
    pub at: Timestamp,
    pub actor: Actor<'a>,
    pub what: Happening<'a>,
}

/// The time that one operator, pool or node worked on an update.
pub struct Work<'a> {
    pub actor: Actor<'a>,
    pub times: Vec<Range>,
    /// Of a node: the seconds in each phase.
    pub phases: Vec<(MachineState, f64)>,
    /// A start or an end is not recorded, so it took at least this long.
    pub is_partial: bool,
}

impl Work<'_> {
    pub fn seconds(&self) -> f64 {
        ranges::seconds(&self.times)
    }
}

/// One install or update, until its pools were done too.
pub struct TimeAccount<'a> {
    pub period: &'a Period,
    pub range: Range,
    /// Each is longest first.
    pub operators: Vec<Work<'a>>,
    pub pools: Vec<Work<'a>>,
    pub nodes: Vec<Work<'a>>,
    /// The seconds in which no work is recorded.
    pub unaccounted: f64,
}

impl TimelineReport {
    /// Oldest first.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let mut all = Vec::new();
        let mut add =
            |at: Option<Timestamp>, actor, what| all.extend(at.map(|at| Entry { at, actor, what }));
        for period in &self.periods {
            add(Some(period.from), Actor::Cluster, Happening::Started(period));
        }
        for gap in &self.gaps {
            add(Some(gap.from), Actor::Ledger, Happening::Gap(gap));
        }
        for operator in &self.operators {
            let actor = Actor::Operator(&operator.name);
            for span in &operator.spans {
                add(span.first_seen(), actor, Happening::Span(span));
            }
            for new in &operator.versions {
                add(new.reported_at.or(new.reported_by), actor, Happening::Version(new));
            }
            add(operator.deleted_at, actor, Happening::Deleted);
        }
        let pools = self.pools.iter().map(|pool| (Actor::Pool(&pool.name), pool));
        let nodes = self.nodes.iter().map(|node| (Actor::Node(&node.name), node));
        for (actor, machine) in pools.chain(nodes) {
            for span in machine.spans.iter().filter(|span| !is_own_cordon(span, machine)) {
                add(Some(span.first_seen), actor, Happening::Machine(span));
            }
            for pair in machine.counts.windows(2).filter(|pair| pair[0].updated < pair[1].updated) {
                add(Some(pair[1].at), actor, Happening::Counts(&pair[1]));
            }
            add(machine.deleted_at, actor, Happening::Deleted);
        }
        for period in &self.periods {
            add(period.to, Actor::Cluster, Happening::Ended(period));
        }
        all.sort_by_key(|entry| entry.at);
        all
    }

    /// The periods in which any work is recorded.
    pub fn accounts(&self) -> Vec<TimeAccount<'_>> {
        let Some(end) = self.to else { return Vec::new() };
        let mut accounts = Vec::new();
        for (index, period) in self.periods.iter().enumerate() {
            let next = self.periods.get(index + 1).map_or(end, |next| next.from);
            accounts.extend(self.account(period, next, end));
        }
        accounts
    }

    fn account<'a>(
        &'a self,
        period: &'a Period,
        next: Timestamp,
        end: Timestamp,
    ) -> Option<TimeAccount<'a>> {
        // An update completes without its workers, so a pool that began in it may end later.
        let completed = period.to.unwrap_or(end);
        let mut range = (period.from, completed);
        for span in self.pools.iter().flat_map(|pool| &pool.spans) {
            if span.kind.is_phase() && (period.from..=completed).contains(&span.first_seen) {
                range.1 = range.1.max(span.last_seen.min(next));
            }
        }
        let operators = self.operators.iter().map(|operator| operator_work(operator, range, end));
        let pools =
            self.pools.iter().map(|pool| machine_work(Actor::Pool(&pool.name), pool, range));
        let nodes =
            self.nodes.iter().map(|node| machine_work(Actor::Node(&node.name), node, range));
        let (operators, pools, nodes) =
            (longest_first(operators), longest_first(pools), longest_first(nodes));
        let all = operators.iter().chain(&pools).chain(&nodes);
        let worked: Vec<Range> = all.flat_map(|work| work.times.iter().copied()).collect();
        if worked.is_empty() {
            return None;
        }
        let unaccounted = ranges::seconds(&ranges::without(&[range], worked));
        Some(TimeAccount { period, range, operators, pools, nodes, unaccounted })
    }
}

/// A cordon around a node's own update is part of that update.
fn is_own_cordon(span: &MachineSpan, machine: &MachineReport) -> bool {
    let mut phases = machine.spans.iter().filter(|other| other.kind.is_phase());
    span.kind == MachineState::Cordoned
        && phases.any(|phase| phase.overlaps(span.first_seen, span.last_seen))
}

fn longest_first<'a>(all: impl Iterator<Item = Work<'a>>) -> Vec<Work<'a>> {
    let mut all: Vec<_> = all.filter(|work| !work.times.is_empty()).collect();
    all.sort_by(|a, b| b.seconds().total_cmp(&a.seconds()));
    all
}

fn operator_work(operator: &OperatorReport, range: Range, end: Timestamp) -> Work<'_> {
    let (mut times, mut is_partial) = (Vec::new(), false);
    for span in operator.spans.iter().filter(|span| span.kind == SpanKind::Progressing) {
        let to = if span.ongoing { Some(end) } else { span.to };
        match span.from.zip(to) {
            Some(whole) => times.push(whole),
            None => {
                is_partial |= span.first_seen().is_some_and(|at| range.0 <= at && at <= range.1)
            }
        }
    }
    let times = ranges::intersection(&ranges::union(times), &[range]);
    Work { actor: Actor::Operator(&operator.name), times, phases: Vec::new(), is_partial }
}

fn machine_work<'a>(actor: Actor<'a>, machine: &MachineReport, range: Range) -> Work<'a> {
    let mut spans = Vec::from_iter(&machine.spans);
    spans.retain(|span| span.kind.is_phase() && span.overlaps(range.0, range.1));
    let mut phases = Vec::new();
    for phase in [MachineState::Draining, MachineState::Updating, MachineState::Rebooting] {
        let of_phase = spans.iter().copied().filter(|span| span.kind == phase);
        let seconds = ranges::seconds(&times_within(of_phase, range));
        if seconds > 0.0 {
            phases.push((phase, seconds));
        }
    }
    let is_partial = !spans.iter().all(|span| span.is_whole());
    Work { actor, times: times_within(spans.into_iter(), range), phases, is_partial }
}

fn times_within<'a>(spans: impl Iterator<Item = &'a MachineSpan>, range: Range) -> Vec<Range> {
    let seen = ranges::union(spans.map(|span| (span.first_seen, span.last_seen)));
    ranges::intersection(&seen, &[range])
}
