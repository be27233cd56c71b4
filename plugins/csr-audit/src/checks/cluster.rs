//! Findings about the cluster as a whole: the approver, its gauge, and nodes that ask for nothing.

use std::collections::HashSet;

use triage::{Finding, Next};

use super::advice::Suggestions;
use super::waiting::OVERDUE_AFTER;
use super::{rules, words};
use crate::args::Filter;
use crate::catalogue::{APPROVER_HALTED, CsrState, NODE_SILENT, PENDING_METRIC_STALE};
use crate::evidence::metrics::{CURRENT, Gauge};
use crate::model::liveness::Liveness;
use crate::model::prune::Prunable;
use crate::model::{Audit, Case};

pub fn halt(audit: &Audit, suggest: &Suggestions) -> Option<Finding> {
    let (backlog, limit) = (audit.backlog, audit.exceeded_limit()?);
    let counted = audit.cases.iter().filter(|case| audit.is_counted(case));
    let prunable = counted.filter_map(|case| Prunable::of(case, audit)).count();
    let left = backlog.counted - prunable;
    let (outlook, next) = match left <= limit {
        true => (
            "which ends the halt; then run approve, as the approver does not return to what it skipped",
            suggest.command(&["prune"]),
        ),
        false => (
            "which is still too many, so approve the nodes' requests first",
            suggest.command(&["approve"]),
        ),
    };
    let message = format!(
        "The machine approver skips every request: it counts {}, and its limit is {limit}.",
        backlog.counted
    );
    let evidence = [
        format!("it counts {}", rules::counting(backlog.counting)),
        format!("pruning deletes {prunable} and leaves {left}, {outlook}"),
    ];
    Some(
        Finding::new(&APPROVER_HALTED, "machine-approver", message)
            .evidence(evidence)
            .suggest(next),
    )
}

pub fn stale_gauge(audit: &Audit) -> Option<Finding> {
    let Gauge::Read { reading, origin } = &audit.evidence.gauge else { return None };
    let expected = audit.backlog.expected.filter(|_| audit.backlog.is_gauge_stale == Some(true))?;
    let pending = audit.cases.iter().filter(|case| case.csr.is_pending()).count();
    let message = format!(
        "The gauge reads {}, and should read {expected}; {pending} pending in all.",
        reading.current
    );
    let cause = match reading.limit {
        Some(0) => "its limit reads 0, so the approver has not counted since it started",
        _ => "the approver counts again only when it handles a request",
    };
    let evidence = [
        format!("read from {origin}"),
        format!("it should count {}", rules::counting(audit.backlog.counting)),
        cause.to_owned(),
    ];
    let next = match pending {
        0 => {
            "Nothing needs approving. The next request, or a restart of the approver, corrects the gauge."
        }
        _ => "Go by the requests. The next one, or a restart of the approver, corrects the gauge.",
    };
    Some(
        Finding::new(&PENDING_METRIC_STALE, CURRENT, message)
            .evidence(evidence)
            .suggest(Next::advice(next)),
    )
}

pub fn silent_nodes(audit: &Audit, filter: &Filter) -> Vec<Finding> {
    if filter.picks_requests() {
        return Vec::new();
    }
    // Someone else's request in a node's name says nothing about that node.
    let is_asking = |case: &&Case| {
        let is_under_way = match case.csr.state {
            CsrState::Pending | CsrState::Approved => true,
            CsrState::Issued => case
                .csr
                .approved_at()
                .is_some_and(|at| audit.read_at.duration_since(at) < OVERDUE_AFTER),
            CsrState::Denied | CsrState::Failed => false,
        };
        is_under_way && case.verdict().is_approvable()
    };
    let asking: HashSet<&str> = audit.cases.iter().filter(is_asking).map(Case::node).collect();
    let request = match audit.evidence.csrs.is_complete() {
        true => "has no request that could be approved",
        false => "no request of its is in the evidence",
    };
    let finding = |node: &String| {
        let Liveness::Silent(silence) = audit.nodes.liveness(node)? else { return None };
        let message = format!("The node is not reporting, and {request}.");
        let next = "On the host, check the hostname and `journalctl -u kubelet`.";
        Some(
            Finding::new(&NODE_SILENT, format!("node/{node}"), message)
                .evidence([words::silence(silence)])
                .suggest(Next::advice(next)),
        )
    };
    (audit.evidence.nodes.known().iter().map(|node| &node.metadata.name))
        .filter(|node| {
            !asking.contains(node.as_str())
                && (filter.nodes.is_empty() || filter.nodes.contains(node))
        })
        .filter_map(finding)
        .collect()
}
