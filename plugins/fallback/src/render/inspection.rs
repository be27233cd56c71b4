//! The inspection as a page.

use jiff::Timestamp;
use triage_plugin::{Body, Cell, Page, Report, Table, Tone};
use triage_text as text;

use crate::model::health::PodFault;
use crate::model::node::{Node, NodeState};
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
        report.body.operands.iter().for_each(|operand| suspects(operand, page));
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
    let retry = node.next_retry.map(|at| match at.duration_since(now) {
        wait if wait.is_positive() => format!("retry in {}", text::duration(wait)),
        wait => format!("retry overdue by {}", text::duration(-wait)),
    });
    let is_unready = node.pod.as_ref().is_some_and(|pod| pod.ready == Some(false));
    (node.node_down.then(|| "node not ready".to_owned()))
        .or(retry)
        .or(node.retrying.then(|| "retrying now".to_owned()))
        .or(node.crash().map(|crash| crash.reason.clone()))
        .or(is_unready.then(|| "pod not ready".to_owned()))
        .or((node.pod_fault == Some(PodFault::Restarting)).then(|| "pod restarts".to_owned()))
        .or((node.pod_fault == Some(PodFault::NoPod)).then(|| "no pod".to_owned()))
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
            suspect.change.iter().map(|it| page.clip(it, CHANGE_SHOWN)).collect();
        let change = text::some_of(&lines, page.fold(&suspect.change, LINES_SHOWN).0.len());
        page.paragraph("  - ", format!("{}: {change} ({})", suspect.path, suspect.because));
    }
    page.more("  - ", folded.len());
}
