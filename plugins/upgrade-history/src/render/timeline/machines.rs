//! The tables of the pools and the nodes.

use triage_plugin::{Page, Tone};
use triage_text as text;

use super::{MESSAGE_SHOWN, clock, grid, plain};
use crate::checks::timeline::words::{quote, state};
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
        let longest = |node: &MachineReport| node.spans.iter().map(|it| it.seconds() as u64).max();
        nodes.sort_by_key(|node| std::cmp::Reverse((node.has_fault(), longest(node))));
        nodes.truncate(NODES_SHOWN);
    }
    nodes.sort_by_key(|&node| {
        (node.spans.is_empty(), node.spans.first().map(|it| it.first_seen), &node.name)
    });
    nodes
}

pub fn draw_tables(timeline: &TimelineReport, nodes: &[&MachineReport], page: &mut Page) {
    let pool_row = |pool: &MachineReport| {
        let counts = pool.counts.last().and_then(|it| it.updated.zip(it.total));
        let updated = counts.map_or("unknown".to_owned(), |(some, all)| format!("{some} of {all}"));
        let times = [MachineState::Updating, MachineState::Paused, MachineState::Degraded];
        [plain(&pool.name), plain(updated)]
            .into_iter()
            .chain(times.map(|it| time_in(pool, it)))
            .collect()
    };
    let pools = timeline.pools.iter().filter(|pool| page.is_wide() || !pool.spans.is_empty());
    page.table(grid(
        &["POOL", "NODES UPDATED", "UPDATING", "PAUSED", "DEGRADED"],
        pools.map(pool_row),
    ));

    use MachineState::{Cordoned, Degraded, Draining, NotReady, Rebooting, Updating};
    let node_row = |node: &&MachineReport| {
        let times = [Cordoned, Draining, Updating, Rebooting, NotReady, Degraded];
        std::iter::once(plain(&node.name)).chain(times.map(|it| time_in(node, it))).collect()
    };
    let headers =
        ["NODE", "CORDONED", "DRAINING", "UPDATING", "REBOOTING", "NOT READY", "DEGRADED"];
    page.table(grid(&headers, nodes.iter().map(node_row)));
}

/// The time in one state.
fn time_in(machine: &MachineReport, kind: MachineState) -> (String, Tone) {
    let spans: Vec<&MachineSpan> = machine.spans.iter().filter(|span| span.kind == kind).collect();
    let seconds: f64 = spans.iter().map(|span| span.seconds()).sum();
    let is_whole =
        spans.iter().all(|span| span.from.is_some() && (span.to.is_some() || span.ongoing));
    let words = match spans.last() {
        None => return ("-".to_owned(), Tone::Faint),
        Some(last) if is_whole && last.ongoing => format!("{} so far", length(seconds.round())),
        Some(_) if is_whole => length(seconds),
        Some(last) if seconds < 1.0 => if last.ongoing { "now" } else { "yes" }.to_owned(),
        Some(_) => format!("over {}", length(seconds.round())),
    };
    (words, if spans.iter().any(|span| span.fault) { Tone::Warning } else { Tone::Plain })
}

pub fn notes(timeline: &TimelineReport, shown: &[&MachineReport]) -> Option<String> {
    let is_hidden = |node: &&MachineReport| shown.iter().all(|it| it.name != node.name);
    let (quiet, busy): (Vec<_>, Vec<_>) =
        timeline.nodes.iter().filter(is_hidden).partition(|it| it.spans.is_empty());
    let counts = [(busy.len(), "with changes"), (quiet.len(), "with no recorded change")];
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> =
        parts.map(|(count, what)| format!("{} {what}", text::count(*count, "node"))).collect();
    (!parts.is_empty()).then(|| Page::folded(&parts.join(" and ")) + ".")
}

pub fn draw_changes(timeline: &TimelineReport, node: &MachineReport, page: &mut Page) {
    let row = |span: &MachineSpan| {
        let from = span.from.map_or("unknown".to_owned(), |at| clock(timeline, at));
        let open = if span.ongoing { "now" } else { "unknown" };
        let to = span.to.map_or(open.to_owned(), |at| clock(timeline, at));
        let message = span.messages.last().map(|it| page.clip(&quote(&it.message), MESSAGE_SHOWN));
        let tone = if span.fault { Tone::Warning } else { Tone::Plain };
        vec![
            plain(from),
            plain(to),
            (state(span.kind).to_owned(), tone),
            plain(message.unwrap_or_default()),
        ]
    };
    let table = grid(&["FROM", "TO", "STATE", "LAST MESSAGE"], node.spans.iter().map(row));
    if !node.spans.is_empty() {
        page.heading(&format!("Changes of node {}", node.name));
        page.table(table);
    }
}
