//! The JSON shape and the first line of the report.

mod detail;
pub mod expiry;
mod summary;

use std::collections::HashSet;
use std::net::IpAddr;
use std::rc::Rc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Next;
use triage_plugin::{Context, Report};

use crate::args::Filter;
use crate::catalogue::{CsrState, KubeletCert, Verdict};
use crate::checks::advice::{self, Suggestions};
use crate::checks::{self, rules, words};
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::pkcs10::Signature;
use crate::model::approver::{Action, Rule};
use crate::model::{Audit, Case};

/// Every certificate signing request (CSR), and why the pending ones are pending.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// The CSRs that pass the filters, sorted by name. Null if none could be read.
    pub requests: Option<Vec<RequestReport>>,
    /// About the whole cluster, whatever the filters.
    pub pending_metric: PendingMetric,
    /// For each verdict, the command that approves it and every better one.
    #[serde(skip)]
    pub approvals: Vec<(Verdict, Next)>,
    /// A filter was given, so each CSR is of interest.
    #[serde(skip)]
    pub is_filtered: bool,
    /// OpenShift's approver is known to exist.
    #[serde(skip)]
    pub has_approver: bool,
}

/// One CertificateSigningRequest.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Request")]
pub struct RequestReport {
    pub name: String,
    pub state: CsrState,
    pub signer: String,
    /// The user that created it, as the API server recorded it.
    pub requester: String,
    /// The node that it is about, if any.
    pub node: Option<String>,
    /// Null if the CSR cannot be decoded.
    pub dns_names: Option<Vec<String>>,
    /// Null if the CSR cannot be decoded.
    pub ip_addresses: Option<Vec<IpAddr>>,
    pub created_at: Option<Timestamp>,
    #[serde(flatten)]
    pub pending: Option<Pending>,
    /// Only for a CSR that was given by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    #[serde(skip)]
    pub cert: Option<KubeletCert>,
}

/// What only a pending CSR has.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pending {
    pub verdict: Verdict,
    /// The reasons for the verdict, worst first. Then what the machine approver does with it.
    pub reasons: Rc<[String]>,
    /// The newer CSR that its kubelet waits for, or that was approved.
    pub superseded_by: Option<String>,
    /// Another key claims the same node name.
    pub contested: bool,
    /// It is over 15 minutes old, so its kubelet has dropped the key.
    pub abandoned: bool,
    pub machine_approver: Action,
    pub machine_approver_rule: Rule,
    /// The first reason in a word or two.
    #[serde(skip)]
    pub basis: &'static str,
}

/// A CSR in full, with what is known about its node.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    /// The requester's groups.
    pub groups: Vec<String>,
    pub subject: Option<String>,
    pub email_addresses: Vec<String>,
    pub uris: Vec<String>,
    pub usages: Vec<String>,
    pub expiration_seconds: Option<i64>,
    /// The public key's type and last bytes.
    pub key: Option<String>,
    pub signature: Signature,
    pub conditions: Vec<String>,
    /// What the Node, its Lease, its Machines and the inventory say.
    pub evidence: Vec<String>,
}

/// The machine approver's gauge `mapi_current_pending_csr`, and the real counts.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PendingMetric {
    /// What the gauge reads.
    pub reported: Option<u64>,
    /// What it should read, by this release's counting rule. Null without an approver.
    pub expected: Option<usize>,
    /// How many CSRs are pending.
    pub pending: Option<usize>,
    /// The machine approver stops when its count is above this.
    pub limit: Option<usize>,
    pub halted: Option<bool>,
}

/// Takes the evidence, so that tens of thousands of CSRs move into the report and are not copied.
pub fn build(evidence: Evidence, filter: &Filter, context: &Context) -> Report<Inspection> {
    let audit = Audit::of(&evidence, context);
    let shown: Vec<&Case> = audit.cases.iter().filter(|case| case.passes(filter)).collect();
    let suggest = Suggestions::new(&context.commands, &audit);
    let findings = checks::findings(&audit, &shown, filter, &suggest, context);
    let skipped = checks::skipped(&audit, context);
    let mut body = Inspection {
        requests: None,
        pending_metric: PendingMetric::new(&audit),
        approvals: match filter.picks_requests() {
            true => Vec::new(),
            false => advice::approvals(&shown, &findings, &filter.nodes, &suggest),
        },
        is_filtered: !filter.is_empty(),
        has_approver: audit.platform.is_openshift(),
    };
    let summary = summary::of(&audit, &shown, &body, &findings);
    let unanswered = summary::unanswered(&audit, filter);

    // Talos saves no CSR, and Insights only those without a certificate.
    let is_beyond_the_source = context.is_small_dump()
        && evidence.csrs.missing().is_some()
        && evidence.nodes.is_complete();

    let mut reason_lists = HashSet::new();
    let judged = |case: &Case| {
        let is_named = filter.names.contains(&case.csr.meta.name);
        let detail = is_named.then(|| Box::new(detail::of(case.csr, &audit.nodes)));
        case.passes(filter).then(|| (Pending::new(case, &audit, &mut reason_lists), detail))
    };
    let judged: Vec<_> = audit.cases.iter().map(judged).collect();
    drop(audit);
    if evidence.csrs.missing().is_none() {
        let all = evidence.csrs.into_known().into_iter().zip(judged);
        let request = |(csr, judged): (_, Option<_>)| {
            judged.map(|(pending, detail)| RequestReport::new(csr, pending, detail))
        };
        body.requests = Some(all.filter_map(request).collect());
    }
    let report = Report::new(context, summary, body, findings, skipped);
    let report = unanswered.into_iter().fold(report, Report::unanswered);
    if is_beyond_the_source { report.beyond_the_source() } else { report }
}

impl RequestReport {
    fn new(csr: Csr, pending: Option<Pending>, detail: Option<Box<Detail>>) -> Self {
        let (node, cert) = (csr.node().map(str::to_owned), csr.kubelet_cert());
        let (dns_names, ip_addresses) =
            csr.request.ok().map(|it| (it.dns_names, it.ip_addresses)).unzip();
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
        let pending = audit.cases.iter().filter(|case| case.csr.is_pending()).count();
        Self {
            reported: audit.evidence.gauge.reading().map(|reading| reading.current),
            expected: audit.backlog.expected,
            pending: audit.evidence.csrs.is_complete().then_some(pending),
            limit: audit.backlog.limit,
            halted: audit.backlog.is_halted,
        }
    }
}
