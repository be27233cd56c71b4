//! Builds the report from the model and its checks.

mod detail;
pub mod expiry;
mod shape;
mod summary;

use std::collections::HashSet;
use std::rc::Rc;

use shape::PendingMetric;
pub use shape::{Detail, Inspection, Pending, RequestReport};
use triage_plugin::{Checked, Context, Report};

use crate::args::Filter;
use crate::checks::scope::Scope;
use crate::checks::{self, advice, rules, words};
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::model::approver::Action;
use crate::model::{Audit, Case};

/// Takes the evidence, so that tens of thousands of CSRs move into the report and are not copied.
pub fn build(evidence: Evidence, filter: &Filter, context: &Context) -> Report<Inspection> {
    let audit = Audit::of(&evidence, context);
    let scope = Scope::new(&audit, filter, context);
    let Checked { findings, skipped } = checks::run(&scope, context);
    let mut body = Inspection {
        requests: None,
        pending_metric: PendingMetric::new(&audit),
        approvals: Vec::new(),
        is_filtered: !filter.is_empty(),
        has_approver: audit.platform.is_openshift(),
    };
    if !filter.picks_requests() {
        body.approvals = advice::approvals(&scope.shown, &findings, &filter.nodes, &scope.suggest);
    }
    let summary = summary::of(&scope, &findings);
    let unanswered = summary::unanswered(&audit, filter);
    let has_csrs = evidence.csrs.missing().is_none();
    // Talos saves no CSR, and Insights only those without a certificate.
    let is_beyond_the_source = context.is_small_dump() && !has_csrs && evidence.nodes.is_complete();

    let remarks = remarks(&audit, filter);
    drop(audit);
    if has_csrs {
        let all = evidence.csrs.into_known().into_iter().zip(remarks);
        let shown = all.filter_map(|(csr, remarks)| Some(RequestReport::new(csr, remarks?)));
        body.requests = Some(shown.collect());
    }
    let mut report = Report::new(context, summary, body, findings, skipped);
    if let Some(why) = unanswered {
        report = report.unanswered(why);
    }
    if is_beyond_the_source { report.beyond_the_source() } else { report }
}

/// What the audit adds to a CSR. It borrows nothing, so the CSR can then be moved.
struct Remarks {
    pending: Option<Pending>,
    detail: Option<Box<Detail>>,
}

/// One for each CSR, and `None` if it does not pass the filter.
fn remarks(audit: &Audit, filter: &Filter) -> Vec<Option<Remarks>> {
    let mut reason_lists = HashSet::new();
    let of_case = |case: &Case| {
        if !case.passes(filter) {
            return None;
        }
        let is_named = filter.names.contains(&case.csr.meta.name);
        let detail = is_named.then(|| Box::new(detail::of(case.csr, &audit.nodes)));
        Some(Remarks { pending: Pending::new(case, audit, &mut reason_lists), detail })
    };
    audit.cases.iter().map(of_case).collect()
}

impl RequestReport {
    fn new(csr: Csr, Remarks { pending, detail }: Remarks) -> Self {
        let (node, cert) = (csr.node().map(str::to_owned), csr.kubelet_cert());
        let (dns_names, ip_addresses) =
            csr.request.ok().map(|request| (request.dns_names, request.ip_addresses)).unzip();
        Self {
            name: csr.meta.name,
            state: csr.state,
            signer: csr.signer,
            requester: csr.requester,
            node,
            dns_names,
            ip_addresses,
            created_at: csr.meta.creation_timestamp,
            pending,
            detail,
            cert,
        }
    }
}

impl Pending {
    /// `lists` stores each list of reasons once, because a node's hundred CSRs all have the same.
    fn new(case: &Case, audit: &Audit, lists: &mut HashSet<Rc<[String]>>) -> Option<Self> {
        let ruling = case.ruling.as_ref()?;
        let action = ruling.rule.action();
        let is_for_approver = audit.platform.is_openshift() && case.csr.kubelet_cert().is_some();
        let approver =
            (is_for_approver || action == Action::Approves).then(|| rules::ruling(ruling));
        let own = case.judgement.reasons.iter().map(|reason| words::reason(reason, case));
        let reasons: Rc<[String]> = own.chain(approver).collect();
        let reasons = lists.get(&reasons).cloned().unwrap_or(reasons);
        lists.insert(reasons.clone());
        Some(Self {
            verdict: case.verdict(),
            reasons,
            superseded_by: case.superseded_by.map(|newer| newer.name().to_owned()),
            contested: case.contest.is_some(),
            abandoned: case.is_abandoned,
            machine_approver: action,
            machine_approver_rule: ruling.rule,
            basis: words::basis(case.judgement.cause),
        })
    }
}

impl PendingMetric {
    fn new(audit: &Audit) -> Self {
        Self {
            reported: audit.evidence.gauge.reading().map(|reading| reading.current),
            expected: audit.backlog.expected,
            pending: audit.evidence.csrs.is_complete().then(|| audit.count_pending()),
            limit: audit.backlog.limit,
            halted: audit.backlog.is_halted,
        }
    }
}
