//! The tables of pools, nodes and operators.

use triage_plugin::{Cell, Page, Table, Tone};
use triage_text as text;

use crate::checks::{causes, health, words};
use crate::model::phase::Phase;
use crate::report::Inspection;
use crate::report::health::{NodeReport, PoolStatus};

/// The characters of a message that the default table shows.
pub const MESSAGE: usize = 200;
const NODE_ROWS: usize = 12;

fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or("unknown".to_owned(), |it| it.to_string())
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

/// The nodes that move, fail or are away. Those in the same state share a row, unless the page is wide.
pub fn nodes(history: &Inspection, page: &mut Page) {
    let is_notable = |node: &&NodeReport| {
        let is_away = node.ready == Some(false) || node.cordoned == Some(true);
        is_away || node.phase.is_some_and(Phase::is_moving) || node.failure.is_some()
    };
    let mut rows: Vec<(_, Vec<&NodeReport>)> = Vec::new();
    for node in history.nodes.iter().filter(|node| page.is_wide() || is_notable(node)) {
        let budgets: Vec<_> =
            node.blocked_by.iter().map(|it| it.budget.as_ref().unwrap_or(&it.pod)).collect();
        let key = (&node.pool, state(node), &node.common_failure, budgets);
        match rows.iter_mut().find(|(known, _)| !page.is_wide() && *known == key) {
            Some((_, nodes)) => nodes.push(node),
            None => rows.push((key, vec![node])),
        }
    }
    rows.sort_by_key(|(_, nodes)| {
        let node = nodes[0];
        (
            node.failure.is_none() && node.blocked_by.is_empty(),
            node.ready != Some(false),
            !is_notable(&node),
        )
    });
    let has_errors =
        history.nodes.iter().any(|it| it.failure.is_some() || !it.blocked_by.is_empty());
    let headers = ["NODE", "POOL", "PHASE", "FOR", "ERROR"];
    let mut table = Table::new(&headers[..if has_errors { 5 } else { 4 }]);
    let (shown, folded) = page.fold(&rows, if page.is_markup() { usize::MAX } else { NODE_ROWS });
    for ((pool, state, ..), nodes) in shown {
        let (first, names) = (nodes[0], Vec::from_iter(nodes.iter().map(|node| &node.name)));
        let longest = nodes.iter().filter_map(|node| node.seconds).max_by(f64::total_cmp);
        let failure = match nodes.len() {
            1 => first.failure.as_deref().map(text::one_line),
            _ => first.common_failure.clone(),
        };
        let obstacles: Vec<String> = first.blocked_by.iter().map(causes::obstacle).collect();
        let error = match &obstacles[..] {
            [] => page.clip(&failure.unwrap_or_default(), MESSAGE),
            [first, rest @ ..] if !rest.is_empty() && !page.is_wide() && !page.is_markup() => {
                format!("{first} (and {} more)", rest.len())
            }
            all => all.join("; "),
        };
        table.row([
            Cell::from(text::some_of(&names, if page.is_markup() { usize::MAX } else { 1 })),
            pool.as_deref().unwrap_or("-").into(),
            Cell::new(state, if first.ready == Some(false) { Tone::Warning } else { Tone::Plain }),
            longest
                .map_or(if is_notable(&first) { "unknown" } else { "-" }.to_owned(), words::length)
                .into(),
            Cell::new(error, Tone::Warning),
        ]);
    }
    page.table(table);
    page.more("", folded.iter().map(|(_, nodes)| nodes.len()).sum());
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
        let unhealthy = history.unhealthy_operators.iter().find(|it| it.operator == operator);
        match unhealthy.and_then(|it| health::because_of(&it.nodes, &it.pools)) {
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
        history.unhealthy_operators.iter().filter(|it| it.brief && history.target.is_none());
    for it in brief.filter(|it| waits().all(|wait| wait.operator != it.operator)) {
        table.row([
            it.operator.clone(),
            words::operator_state(it.state).to_owned(),
            or_unknown(it.seconds.map(words::length)),
            message(page, &it.operator, &it.message),
        ]);
    }
    page.table(table);
}
