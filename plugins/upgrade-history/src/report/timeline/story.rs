//! The timeline for a post-mortem: what happened in order, and where an update's time went.

use jiff::Timestamp;

use super::{MachineReport, OperatorReport, TimelineReport};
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
    Gap(&'a super::GapReport),
    Span(&'a Span),
    Version(&'a super::VersionReport),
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
pub struct Account<'a> {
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
        self.gaps.iter().for_each(|gap| add(Some(gap.from), Actor::Ledger, Happening::Gap(gap)));
        for operator in &self.operators {
            let actor = Actor::Operator(&operator.name);
            operator.spans.iter().for_each(|it| add(it.from.or(it.to), actor, Happening::Span(it)));
            for version in &operator.versions {
                add(
                    version.reported_at.or(version.reported_by),
                    actor,
                    Happening::Version(version),
                );
            }
            add(operator.deleted_at, actor, Happening::Deleted);
        }
        let pools = self.pools.iter().map(|it| (Actor::Pool(&it.name), it));
        for (actor, machine) in pools.chain(self.nodes.iter().map(|it| (Actor::Node(&it.name), it)))
        {
            // A cordon around a node's own update is part of that update.
            let is_routine = |span: &MachineSpan| {
                let overlaps = |it: &MachineSpan| {
                    it.first_seen <= span.last_seen && span.first_seen <= it.last_seen
                };
                span.kind == MachineState::Cordoned
                    && machine.spans.iter().any(|it| it.kind.is_phase() && overlaps(it))
            };
            for span in machine.spans.iter().filter(|span| !is_routine(span)) {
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
    pub fn accounts(&self) -> Vec<Account<'_>> {
        let Some(end) = self.to else { return Vec::new() };
        let of_period = |(index, period): (usize, _)| {
            let next = self.periods.get(index + 1).map_or(end, |next: &Period| next.from);
            self.account(period, next, end)
        };
        self.periods.iter().enumerate().filter_map(of_period).collect()
    }

    fn account<'a>(
        &'a self,
        period: &'a Period,
        next: Timestamp,
        end: Timestamp,
    ) -> Option<Account<'a>> {
        // An update completes without its workers, so a pool that began in it may end later.
        let completed = period.to.unwrap_or(end);
        let pool_ends = (self.pools.iter().flat_map(|pool| &pool.spans))
            .filter(|it| it.kind.is_phase() && (period.from..=completed).contains(&it.first_seen))
            .map(|it| it.last_seen.min(next));
        let range = (period.from, pool_ends.fold(completed, Timestamp::max));
        let longest_first = |mut all: Vec<Work<'a>>| {
            all.retain(|work| !work.times.is_empty());
            all.sort_by(|a, b| b.seconds().total_cmp(&a.seconds()));
            all
        };
        let operators =
            longest_first(self.operators.iter().map(|it| operator_work(it, range, end)).collect());
        let pools = longest_first(
            self.pools.iter().map(|it| machine_work(Actor::Pool(&it.name), it, range)).collect(),
        );
        let nodes = longest_first(
            self.nodes.iter().map(|it| machine_work(Actor::Node(&it.name), it, range)).collect(),
        );
        let all = operators.iter().chain(&pools).chain(&nodes);
        let worked: Vec<Range> = all.flat_map(|work| work.times.iter().copied()).collect();
        let is_empty = worked.is_empty();
        let unaccounted = ranges::seconds(&ranges::without(&[range], worked));
        (!is_empty).then_some(Account { period, range, operators, pools, nodes, unaccounted })
    }
}

fn operator_work(operator: &OperatorReport, range: Range, end: Timestamp) -> Work<'_> {
    let spans = || operator.spans.iter().filter(|span| span.kind == SpanKind::Progressing);
    let whole = |span: &Span| span.from.zip(span.to.or(span.ongoing.then_some(end)));
    let is_in =
        |span: &Span| span.from.or(span.to).is_some_and(|at| (range.0..=range.1).contains(&at));
    Work {
        actor: Actor::Operator(&operator.name),
        times: ranges::intersection(&ranges::union(spans().filter_map(whole)), &[range]),
        phases: Vec::new(),
        is_partial: spans().any(|span| is_in(span) && whole(span).is_none()),
    }
}

fn machine_work<'a>(actor: Actor<'a>, machine: &MachineReport, range: Range) -> Work<'a> {
    let spans = || {
        let is_in = |span: &&MachineSpan| span.first_seen <= range.1 && range.0 <= span.last_seen;
        machine.spans.iter().filter(|span| span.kind.is_phase()).filter(is_in)
    };
    let times = |is_meant: &dyn Fn(MachineState) -> bool| {
        let meant = spans().filter(|it| is_meant(it.kind)).map(|it| (it.first_seen, it.last_seen));
        ranges::intersection(&ranges::union(meant), &[range])
    };
    let phases = [MachineState::Draining, MachineState::Updating, MachineState::Rebooting]
        .map(|phase| (phase, ranges::seconds(&times(&|kind| kind == phase))));
    Work {
        actor,
        times: times(&|_| true),
        phases: phases.into_iter().filter(|(_, seconds)| *seconds > 0.0).collect(),
        is_partial: spans().any(|it| it.from.is_none() || (it.to.is_none() && !it.ongoing)),
    }
}
