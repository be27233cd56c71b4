//! The tables of pools, nodes and operators.

use triage_plugin::{Cell, Page, Table, Tone};
use triage_text as text;

use crate::checks::{causes, operators, words};
use crate::model::phase::Phase;
use crate::report::Inspection;
use crate::report::health::{NodeReport, PoolStatus};

/// The characters of a message that the default table shows.
pub const MESSAGE: usize = 200;
const NODE_ROWS: usize = 12;

fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or("unknown".to_owned(), |value| value.to_string())
}

pub fn pools(history: &Inspection, page: &mut Page) {
    let has_versions = history.pools.iter().any(|pool| pool.version.is_some());
    let last = if has_versions { "VERSION" } else { "DEGRADED" };
    let mut table = Table::new(["POOL", "STATE", "UPDATED", last]);
    for pool in &history.pools {
        let state = match pool.state {
            PoolStatus::Updated if pool.total == Some(0) => Cell::new("empty", Tone::Faint),
            PoolStatus::Updated => "updated".into(),
            PoolStatus::Pending => "pending".into(),
            PoolStatus::Updating => Cell::new("updating", Tone::Strong),
            PoolStatus::Paused => Cell::new("paused", Tone::Warning),
            PoolStatus::Stuck => Cell::new("stuck", Tone::Bad),
            PoolStatus::Degraded => Cell::new("degraded", Tone::Bad),
            PoolStatus::Unknown => Cell::new("unknown", Tone::Faint),
        };
        let updated = pool.total.map(|total| format!("{} of {total}", or_unknown(pool.updated)));
        let last = if has_versions {
            or_unknown(pool.version.as_ref())
        } else {
            or_unknown(pool.degraded)
        };
        table.row([pool.name.as_str().into(), state, or_unknown(updated).into(), last.into()]);
    }
    page.table(table);
}

/// The nodes that move, fail or are away.
pub fn nodes(history: &Inspection, page: &mut Page) {
    let rows = node_rows(history, page.is_wide());
    let headers = ["NODE", "POOL", "PHASE", "FOR", "ERROR"];
    let mut table = Table::new(&headers[..if history.nodes.iter().any(has_error) { 5 } else { 4 }]);
    let (shown, folded) = page.fold(&rows, if page.is_markup() { usize::MAX } else { NODE_ROWS });
    for nodes in shown {
        let (first, names) = (nodes[0], Vec::from_iter(nodes.iter().map(|node| &node.name)));
        let longest = nodes.iter().filter_map(|node| node.seconds).max_by(f64::total_cmp);
        let no_time = if is_notable(first) { "unknown" } else { "-" };
        table.row([
            Cell::from(text::some_of(&names, if page.is_markup() { usize::MAX } else { 1 })),
            first.pool.as_deref().unwrap_or("-").into(),
            Cell::new(
                state(first),
                if first.ready == Some(false) { Tone::Warning } else { Tone::Plain },
            ),
            longest.map_or(no_time.to_owned(), words::length).into(),
            Cell::new(error(nodes, page), Tone::Warning),
        ]);
    }
    page.table(table);
    page.more("", folded.iter().map(Vec::len).sum());
}

fn has_error(node: &NodeReport) -> bool {
    node.failure.is_some() || !node.blocked_by.is_empty()
}

fn is_notable(node: &NodeReport) -> bool {
    let is_away = node.ready == Some(false) || node.cordoned == Some(true);
    is_away || node.phase.is_some_and(Phase::is_moving) || node.failure.is_some()
}

/// The worst first. Nodes in the same state share a row, unless the page is wide.
fn node_rows(history: &Inspection, is_wide: bool) -> Vec<Vec<&NodeReport>> {
    let mut rows: Vec<(_, Vec<&NodeReport>)> = Vec::new();
    for node in history.nodes.iter().filter(|node| is_wide || is_notable(node)) {
        let held_by = node.blocked_by.iter().map(|held| held.budget.as_ref().unwrap_or(&held.pod));
        let key = (&node.pool, state(node), &node.common_failure, Vec::from_iter(held_by));
        match rows.iter_mut().find(|(known, _)| !is_wide && *known == key) {
            Some((_, nodes)) => nodes.push(node),
            None => rows.push((key, vec![node])),
        }
    }
    let mut rows = Vec::from_iter(rows.into_iter().map(|(_, nodes)| nodes));
    rows.sort_by_key(|row| (!has_error(row[0]), row[0].ready != Some(false), !is_notable(row[0])));
    rows
}

fn error(row: &[&NodeReport], page: &Page) -> String {
    let obstacles = Vec::from_iter(row[0].blocked_by.iter().map(causes::obstacle));
    if obstacles.len() > 1 && !page.is_wide() && !page.is_markup() {
        return format!("{} (and {} more)", obstacles[0], obstacles.len() - 1);
    }
    if !obstacles.is_empty() {
        return obstacles.join("; ");
    }
    let failure = match row {
        [only] => only.failure.as_deref().map(text::one_line),
        _ => row[0].common_failure.clone(),
    };
    page.clip(&failure.unwrap_or_default(), MESSAGE)
}

/// A node that moves is always cordoned, so that is left out.
fn state(node: &NodeReport) -> String {
    let is_moving = node.phase.is_some_and(Phase::is_moving);
    let parts = [
        node.phase.map(Phase::name),
        (node.ready == Some(false)).then_some("NotReady"),
        (node.cordoned == Some(true) && !is_moving).then_some("cordoned"),
    ];
    let parts: Vec<&str> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "-".to_owned() } else { parts.join(", ") }
}

/// The operators that the update waits on, and then the others that are briefly unhealthy.
pub fn operators(history: &Inspection, page: &mut Page) {
    let message = |page: &Page, operator: &str, message: &str| {
        let unhealthy = history.unhealthy_operators.iter().find(|fault| fault.operator == operator);
        match unhealthy.and_then(|fault| operators::because_of(&fault.nodes, &fault.pools)) {
            Some(cause) if !page.is_wide() => format!("because of {cause}"),
            _ => page.clip(&text::one_line(message), MESSAGE),
        }
    };
    let waits = || history.running.iter().flat_map(|running| &running.waiting_on);
    let mut table = Table::new(["WAITING ON", "STATE", "FOR", "MESSAGE"]);
    for wait in waits() {
        table.row([
            wait.operator.clone(),
            wait.state.map_or("-", words::operator_state).to_owned(),
            or_unknown(wait.seconds.map(words::length)),
            message(page, &wait.operator, wait.message.as_deref().unwrap_or_default()),
        ]);
    }
    page.table(table);

    let mut table = Table::new(["BRIEFLY UNHEALTHY", "STATE", "FOR", "MESSAGE"]);
    let brief =
        history.unhealthy_operators.iter().filter(|fault| fault.brief && history.target.is_none());
    for fault in brief.filter(|fault| waits().all(|wait| wait.operator != fault.operator)) {
        table.row([
            fault.operator.clone(),
            words::operator_state(fault.state).to_owned(),
            or_unknown(fault.seconds.map(words::length)),
            message(page, &fault.operator, &fault.message),
        ]);
    }
    page.table(table);
}
