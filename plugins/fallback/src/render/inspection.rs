//! The inspection as a page.

use jiff::Timestamp;
use triage_plugin::{Body, Cell, Page, Report, Table, Tone};
use triage_text as text;

use crate::model::node::{Node, NodeState};
use crate::model::pod::PodFault;
use crate::report::{Inspection, OperandReport};

/// Suspects, and lines of one suspect's change, that a page shows unless it is wide.
const SUSPECTS_SHOWN: usize = 8;
const LINES_SHOWN: usize = 4;
/// The characters of such a line.
pub(super) const CHANGE_SHOWN: usize = 300;

impl Body for Inspection {
    const KIND: &'static str = "Fallback";

    fn render(report: &Report<Self>, page: &mut Page) {
        nodes(&report.body.operands, report.as_of, page);
        for operand in &report.body.operands {
            suspects(operand, page);
        }
    }
}

fn number(revision: Option<u32>) -> Cell {
    revision.map_or("-".into(), |number| number.to_string().into())
}

fn state(state: NodeState) -> Cell {
    let tone = match state {
        NodeState::Settled => Tone::Good,
        NodeState::RollingOut | NodeState::Queued => Tone::Warning,
        NodeState::FellBack | NodeState::InstallFailed => Tone::Bad,
    };
    Cell::new(state.name(), tone)
}

fn remark(node: &Node, now: Timestamp) -> Option<String> {
    let remark = if node.node_down {
        "node not ready"
    } else if let Some(at) = node.next_retry {
        let wait = at.duration_since(now);
        let words = if wait.is_positive() { "retry in" } else { "retry overdue by" };
        return Some(format!("{words} {}", text::duration(wait.abs())));
    } else if node.retrying {
        "retrying now"
    } else if let Some(crash) = node.crash() {
        &crash.reason
    } else if node.has_unready_pod() {
        "pod not ready"
    } else {
        match node.pod_fault? {
            PodFault::Restarting => "pod restarts",
            PodFault::NoPod => "no pod",
            _ => return None,
        }
    };
    Some(remark.to_owned())
}

/// A row for each node. An operand that is healthy on all of them gets one row.
pub fn nodes(operands: &[OperandReport], now: Timestamp, page: &mut Page) {
    let mut table =
        Table::new(["OPERAND", "LATEST", "NODE", "STATE", "RUNS", "TARGET", "FAILED", ""]);
    for operand in operands {
        let mut lead = [operand.name.name().into(), number(operand.latest_revision)];
        let is_well = |node: &Node| {
            node.state == NodeState::Settled
                && node.running_revision == operand.latest_revision
                && remark(node, now).is_none()
        };
        if !page.is_wide() && operand.nodes.len() > 1 && operand.nodes.iter().all(is_well) {
            let all = format!("all {}", operand.nodes.len()).into();
            let revisions = [operand.latest_revision, None, None].map(number);
            table.row(lead.into_iter().chain([all, state(NodeState::Settled)]).chain(revisions));
            continue;
        }
        for node in &operand.nodes {
            let failed = match (node.failed_revision, node.open_failure()) {
                (Some(past), None) if page.is_wide() => {
                    Cell::new(format!("{past} (over)"), Tone::Faint)
                }
                (failed, open) => number(open.and(failed)),
            };
            table.row(std::mem::take(&mut lead).into_iter().chain([
                (&node.name).into(),
                state(node.state),
                node.running_revision.map_or("?".into(), |running| number(Some(running))),
                number(node.target_revision),
                failed,
                remark(node, now).unwrap_or_default().into(),
            ]));
        }
    }
    page.table(table);
}

fn suspects(operand: &OperandReport, page: &mut Page) {
    if !operand.suspects.is_empty() {
        page.heading(&format!("Suspects in {}, most likely first:", operand.name));
    }
    let (shown, folded) = page.fold(&operand.suspects, SUSPECTS_SHOWN);
    for suspect in shown {
        let lines: Vec<String> =
            suspect.change.iter().map(|line| page.clip(line, CHANGE_SHOWN)).collect();
        let change = text::some_of(&lines, page.fold(&suspect.change, LINES_SHOWN).0.len());
        page.paragraph("  - ", format!("{}: {change} ({})", suspect.path, suspect.because));
    }
    page.more("  - ", folded.len());
}
