//! Findings about the whole cluster: the machine approver, its gauge, and nodes with no CSR.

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
            "The machine approver then works again. Run approve next, because it does not retry \
             skipped CSRs",
            suggest.command(&["prune"]),
        ),
        false => (
            "That is still too many, so approve the nodes' CSRs first",
            suggest.command(&["approve"]),
        ),
    };
    let message = format!(
        "The machine approver has stopped approving. It counts {} CSRs, and its limit is \
         {limit}.",
        backlog.counted
    );
    let evidence = [
        format!("it counts {}", rules::counting(backlog.counting)),
        format!("prune would delete {prunable} and leave {left}. {outlook}"),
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
        "The gauge reads {}, but should read {expected}. Pending CSRs in all: {pending}.",
        reading.current
    );
    let cause = match reading.limit {
        Some(0) => "its limit reads 0, so the machine approver has not counted since it started",
        _ => "the machine approver updates the gauge only when it handles a CSR",
    };
    let evidence = [
        format!("read from {origin}"),
        format!("it should count {}", rules::counting(audit.backlog.counting)),
        cause.to_owned(),
    ];
    let next = match pending {
        0 => {
            "There is nothing to approve. The next CSR corrects the gauge. So does a restart of \
             the machine approver."
        }
        _ => {
            "Trust the list of CSRs. The next CSR corrects the gauge. So does a restart of the \
            machine approver."
        }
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
    // A CSR that someone else created in a node's name says nothing about that node.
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
        true => "has no CSR that could be approved",
        false => "no CSR from it was found",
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
