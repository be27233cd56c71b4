//! The tables of the pools and the nodes.

use triage_plugin::{Cell, Page, Table};
use triage_text as text;

use super::cells::{clipped, clock, faint, warning_if};
use crate::checks::timeline::words::state;
use crate::checks::words::length;
use crate::model::timeline::machines::{MachineSpan, MachineState};
use crate::report::timeline::{MachineReport, TimelineReport};

const NODES_SHOWN: usize = 12;

/// The nodes that did anything, in the order in which they began. If there are too many, those
/// with a finding are kept first, then those that took longest.
pub fn shown_nodes<'a>(timeline: &'a TimelineReport, page: &Page) -> Vec<&'a MachineReport> {
    let mut nodes: Vec<_> = timeline.nodes.iter().collect();
    if !page.is_wide() && !timeline.is_detailed {
        nodes.retain(|node| !node.spans.is_empty());
        let longest =
            |node: &MachineReport| node.spans.iter().map(|span| span.seconds() as u64).max();
        nodes.sort_by_key(|node| std::cmp::Reverse((node.has_fault(), longest(node))));
        nodes.truncate(NODES_SHOWN);
    }
    nodes.sort_by_key(|&node| {
        (node.spans.is_empty(), node.spans.first().map(|span| span.first_seen), &node.name)
    });
    nodes
}

pub fn draw_tables(timeline: &TimelineReport, nodes: &[&MachineReport], page: &mut Page) {
    use MachineState::{Cordoned, Degraded, Draining, NotReady, Paused, Rebooting, Updating};
    let mut table = Table::new(["POOL", "NODES UPDATED", "UPDATING", "PAUSED", "DEGRADED"]);
    for pool in timeline.pools.iter().filter(|pool| page.is_wide() || !pool.spans.is_empty()) {
        let counts = pool.counts.last().and_then(|counts| counts.updated.zip(counts.total));
        let updated = counts.map_or("unknown".to_owned(), |(some, all)| format!("{some} of {all}"));
        let times = [Updating, Paused, Degraded].map(|kind| time_in(pool, kind));
        table.row([Cell::from(&pool.name), updated.into()].into_iter().chain(times));
    }
    page.table(table);

    let mut table = Table::new([
        "NODE",
        "CORDONED",
        "DRAINING",
        "UPDATING",
        "REBOOTING",
        "NOT READY",
        "DEGRADED",
    ]);
    for node in nodes {
        let kinds = [Cordoned, Draining, Updating, Rebooting, NotReady, Degraded];
        let times = kinds.map(|kind| time_in(node, kind));
        table.row([Cell::from(&node.name)].into_iter().chain(times));
    }
    page.table(table);
}

/// The time in one state.
fn time_in(machine: &MachineReport, kind: MachineState) -> Cell {
    let spans: Vec<&MachineSpan> = machine.spans.iter().filter(|span| span.kind == kind).collect();
    let Some(last) = spans.last() else { return faint("-") };
    let seconds: f64 = spans.iter().map(|span| span.seconds()).sum();
    let is_whole = spans.iter().all(|span| span.is_whole());
    let words = if is_whole && last.ongoing {
        format!("{} so far", length(seconds.round()))
    } else if is_whole {
        length(seconds)
    } else if seconds >= 1.0 {
        format!("over {}", length(seconds.round()))
    } else {
        String::from(if last.ongoing { "now" } else { "yes" })
    };
    warning_if(spans.iter().any(|span| span.fault), words)
}

pub fn notes(timeline: &TimelineReport, shown: &[&MachineReport], page: &Page) -> Option<String> {
    let is_hidden = |node: &&MachineReport| shown.iter().all(|other| other.name != node.name);
    let (quiet, busy): (Vec<_>, Vec<_>) =
        timeline.nodes.iter().filter(is_hidden).partition(|node| node.spans.is_empty());
    let mut parts = Vec::new();
    for (nodes, what) in [(busy, "with changes"), (quiet, "with no recorded change")] {
        if !nodes.is_empty() {
            parts.push(format!("{} {what}", text::count(nodes.len(), "node")));
        }
    }
    (!parts.is_empty()).then(|| page.folded(&parts.join(" and ")) + ".")
}

pub fn draw_changes(timeline: &TimelineReport, node: &MachineReport, page: &mut Page) {
    if node.spans.is_empty() {
        return;
    }
    let mut table = Table::new(["FROM", "TO", "STATE", "LAST MESSAGE"]);
    for span in &node.spans {
        let from = span.from.map_or("unknown".to_owned(), |at| clock(timeline, at));
        let open = if span.ongoing { "now" } else { "unknown" };
        let to = span.to.map_or(open.to_owned(), |at| clock(timeline, at));
        let kind = warning_if(span.fault, state(span.kind));
        let message = span.messages.last().map(|last| clipped(&last.message, page));
        table.row([from.into(), to.into(), kind, message.unwrap_or_default().into()]);
    }
    page.heading(&format!("Changes of node {}", node.name));
    page.table(table);
}
