//! From evidence to the report. Pure.

mod cluster;
mod detail;
mod gaps;
mod summary;
mod trust;
mod waiting;

use std::collections::HashSet;
use std::rc::Rc;

use triage::{Context, Missing, Report, text};

use crate::args::Filter;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::judge::approver::Action;
use crate::judge::{Audit, Case};
use crate::plan::Suggestions;
use crate::report::{CsrAudit, Pending, PendingMetric, Request};

pub fn analyse<'a>(
    evidence: &'a Evidence,
    context: &Context,
    filter: &Filter,
) -> Report<CsrAudit<'a>> {
    let audit = Audit::new(evidence, context);
    let shown: Vec<&Case> = audit.cases.iter().filter(|case| filter.takes(case)).collect();
    let suggest = Suggestions::new(context, evidence);

    let mut findings = Vec::new();
    findings.extend(cluster::halt(&audit, &suggest));
    findings.extend(trust::suspicious(&audit, &shown, &suggest));
    findings.extend(trust::contested(&audit, &shown, &suggest));
    findings.extend(waiting::unissued(&audit, &shown, context));
    findings.extend(waiting::waiting(&audit, &shown, &suggest));
    findings.extend(trust::granted(&audit, &shown, &suggest));
    findings.extend(trust::invalid(&shown, &suggest));
    findings.extend(cluster::silent_nodes(&audit, evidence, filter));
    findings.extend(cluster::stale_gauge(&audit, evidence));

    let missing = evidence.csrs.missing();
    let pending = audit.cases.iter().filter(|case| case.csr.is_pending()).count();
    let mut told = HashSet::new();
    let request = |case: &&Case<'a>| {
        request(case, &audit, filter.names.contains(&case.csr.meta.name), &mut told)
    };
    let body = CsrAudit {
        requests: missing.is_none().then(|| shown.iter().map(request).collect()),
        pending_metric: PendingMetric {
            reported: evidence.gauge.reading().map(|reading| reading.current),
            expected: audit.backlog.expected,
            pending: evidence.has_every_csr().then_some(pending),
            limit: audit.backlog.limit,
            halted: audit.backlog.is_halted,
        },
        approvals: match filter.picks_requests() {
            true => Vec::new(),
            false => waiting::approvals(&shown, &findings, &filter.nodes, &suggest),
        },
        is_filtered: !filter.is_empty(),
        has_approver: audit.platform.is_openshift(),
    };

    let absent: Vec<&String> =
        filter.names.iter().filter(|name| audit.find(name).is_none()).collect();
    let unanswered = match missing {
        Some(Missing::NotInInput(why)) => Some(format!(
            "{why}. In a dump that may mean that there are none, or that they were not gathered"
        )),
        Some(missing) => Some(missing.to_string()),
        None if absent.is_empty() => None,
        None => Some(format!("no request is named {}", text::some_of(&absent, 10))),
    };
    let summary = match &unanswered {
        Some(why) if missing.is_some() => {
            format!("Whether any request is pending is unknown: {why}.")
        }
        _ => summary::summary(&audit, &shown, &body, &findings),
    };
    let report = Report::new(context, summary, body, findings, gaps::skipped(evidence, &audit));
    unanswered.into_iter().fold(report, Report::unanswered)
}

impl Filter {
    fn takes(&self, case: &Case) -> bool {
        let csr = case.csr;
        case.is_of(&self.nodes)
            && (self.names.is_empty() || self.names.contains(&csr.meta.name))
            && (self.signers.is_empty() || self.signers.contains(&csr.signer))
            && (self.states.is_empty() || self.states.contains(&csr.state))
            && (self.verdicts.is_empty()
                || (csr.is_pending() && self.verdicts.contains(&case.verdict())))
    }

    fn picks_requests(&self) -> bool {
        !(self.names.is_empty()
            && self.signers.is_empty()
            && self.states.is_empty()
            && self.verdicts.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.nodes.is_empty() && !self.picks_requests()
    }
}

/// `told` holds each list of reasons once, as a node's hundred requests all have the same.
fn request<'a>(
    case: &Case<'a>,
    audit: &Audit,
    is_named: bool,
    told: &mut HashSet<Rc<[String]>>,
) -> Request<'a> {
    let (csr, decoded) = (case.csr, case.csr.request.as_ref().ok());
    let pending = case.ruling.as_ref().map(|ruling| {
        let action = ruling.rule.action();
        let own = case.judgement.reasons.iter().map(|reason| reason.text.clone());
        let is_told =
            audit.platform.is_openshift() && csr.round().is_some() || action == Action::Approves;
        let reasons: Rc<[String]> = own.chain(is_told.then(|| ruling.to_string())).collect();
        let reasons = told.get(&reasons).cloned().unwrap_or(reasons);
        told.insert(reasons.clone());
        Pending {
            verdict: case.verdict(),
            reasons,
            superseded_by: case.superseded_by.map(Csr::name),
            contested: case.contest.is_some(),
            abandoned: case.is_abandoned,
            machine_approver: action,
            machine_approver_rule: ruling.rule,
            basis: case.judgement.cause().label(),
        }
    });
    Request {
        name: csr.name(),
        state: csr.state,
        signer: &csr.signer,
        requester: &csr.requester,
        node: csr.node(),
        dns_names: decoded.map(|request| request.dns_names.as_slice()),
        ip_addresses: decoded.map(|request| request.ip_addresses.as_slice()),
        created_at: csr.created(),
        pending,
        detail: is_named.then(|| Box::new(detail::detail(csr, &audit.fleet))),
        round: csr.round(),
    }
}
