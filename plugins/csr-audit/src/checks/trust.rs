//! Findings about CSRs that must not be trusted.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use triage_client::SourceKind;
use triage_health::{Finding, Severity, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::scope::{Scope, about_csr};
use super::words;
use crate::catalogue::{
    CSR_CONTESTED, CSR_INVALID, CSR_ISSUED_SUSPICIOUS, CSR_SUSPICIOUS, CsrState, KubeletCert,
    Verdict,
};
use crate::evidence::csr::Csr;
use crate::model::fix::Fix;
use crate::model::nodes::Backing;
use crate::model::reason::Cause;
use crate::model::{Audit, Case};
use crate::needs;

/// A finding names at most this many CSRs.
const NAMED: usize = 5;

pub static CHECK: Check<Scope> = Check {
    name: "reserved-names",
    summary: "No CSR has a name or address of the API server, the ingress or a Service",
    codes: &[&CSR_SUSPICIOUS, &CSR_ISSUED_SUSPICIOUS],
    findings,
    ..Check::EMPTY
};

/// Without these, only the names that every cluster reserves are known.
pub static RESERVED_NAMES_KNOWN: Check<Scope> = Check {
    name: CHECK.name,
    needs: &[Needed::<Scope>::Judged(
        &[
            &needs::INFRASTRUCTURE,
            &needs::NETWORK,
            &needs::INGRESS,
            &needs::API_SERVICE,
            &needs::SERVICE_CIDRS,
        ],
        unknown_names,
    )],
    never_in: SourceKind::SMALL_DUMPS,
    ..Check::EMPTY
};

fn unknown_names(Scope { audit, .. }: &Scope, _: &Context) -> Vec<Gap> {
    let evidence = audit.evidence;
    let reserving = if audit.platform.is_openshift() {
        vec![evidence.infrastructure.extent(), evidence.network.extent(), evidence.ingress.extent()]
    } else {
        vec![evidence.api_service.extent(), evidence.service_cidrs.extent()]
    };
    let is_serving = |case: &Case| case.csr.kubelet_cert() == Some(KubeletCert::Serving);
    Vec::from_iter(Gap::first_in(&reserving, audit.pending().any(is_serving)))
}

fn findings(scope: &Scope, _: &Context) -> Vec<Finding> {
    let is_suspicious =
        |case: &&Case| case.csr.is_pending() && case.verdict() == Verdict::Suspicious;
    let mismapped_nodes = scope.audit.mismapped_nodes();
    let mut findings = Vec::new();
    for series in series(scope.shown.iter().copied().filter(is_suspicious)) {
        findings.push(suspicious(&series, mismapped_nodes, scope));
    }
    for case in scope.shown.iter().filter(|case| case.csr.state.is_granted()) {
        findings.extend(wrongly_granted(case, scope));
    }
    findings
}

/// Groups the CSRs that repeat one another, newest first. A kubelet creates a hundred a day.
fn series<'c, 'a: 'c>(cases: impl Iterator<Item = &'c Case<'a>>) -> Vec<Vec<&'c Case<'a>>> {
    let mut series: BTreeMap<_, Vec<&Case>> = BTreeMap::new();
    for case in cases {
        let key = (case.node(), &case.csr.requester, case.csr.state, case.judgement.deciding());
        series.entry(key).or_default().push(case);
    }
    let mut series: Vec<_> = series.into_values().collect();
    series.iter_mut().for_each(|cases| cases.sort_by_key(|case| Reverse(case.csr.created())));
    // The reader sees the series of one node in alphabetical order.
    series.sort_by_cached_key(|cases| {
        let case = cases[0];
        (case.node(), &case.csr.requester, case.csr.state, words::because(case))
    });
    series
}

fn filed(csr: &Csr) -> String {
    let at = csr.created().map(|at| format!(" at {}", text::time(at))).unwrap_or_default();
    format!("created by {}{at}", csr.requester)
}

fn repeats(series: &[&Case]) -> Option<String> {
    let others: Vec<&str> = series.iter().skip(1).map(|case| case.csr.name()).collect();
    (!others.is_empty()).then(|| format!("the same is true of {}", text::some_of(&others, NAMED)))
}

fn describe(case: &Case) -> String {
    let cert = case.csr.kubelet_cert().map_or("", |cert| cert.name());
    match case.node() {
        "" => format!("{cert} CSR"),
        node => format!("{cert} CSR for {node}"),
    }
}

/// A bootstrap CSR from before its node came back looks like an impostor's. Only its age differs.
fn is_leftover(case: &Case, audit: &Audit) -> bool {
    let filed = case.csr.created();
    let predates_return = filed.is_some() && filed < audit.nodes.changed_at(case.node());
    case.judgement.is_only_node_reporting()
        && (case.superseded_by.is_some_and(|newer| newer.state.is_granted())
            || (case.is_abandoned && predates_return))
}

fn suspicious(series: &[&Case], mismapped_nodes: Option<usize>, scope: &Scope) -> Finding {
    let (case, Scope { audit, suggest, .. }) = (series[0], scope);
    let reasons = case.judgement.deciding().iter();
    let mut evidence: Vec<String> = reasons.map(|reason| words::reason(reason, case)).collect();
    if let Some(count) = mismapped_nodes
        && audit.is_mismapped(case)
    {
        evidence.push(format!(
            "{count} nodes have a wrong requester, so a mapping fault is more likely than \
             theft. Check how the cluster maps the nodes' credentials to users. On EKS, see \
             the ConfigMap aws-auth and the access entries"
        ));
    }
    evidence.push(filed(case.csr));
    evidence.extend(repeats(series));

    let csr = describe(case);
    let new = |message: String| {
        Finding::new(&CSR_SUSPICIOUS, case.csr.object(), message).evidence(evidence)
    };
    if series.iter().all(|case| is_leftover(case, audit)) {
        let finding = new(format!("This {csr} is left over from before the node came back."));
        let finding = finding.at_most(Severity::Warning).suggest(suggest.prune(&[]));
        return about_csr(finding, case, format!("A {csr} is left over"));
    }
    let finding = new(format!("Do not approve this {csr}.")).suggest(suggest.show(case.csr.name()));
    about_csr(finding, case, format!("A {csr} is suspicious"))
}

pub fn contested(scope: &Scope) -> Vec<Finding> {
    let mut best_by_contest: BTreeMap<usize, &Case> = BTreeMap::new();
    for &case in scope.shown.iter().filter(|case| case.verdict().is_approvable()) {
        let Some(at) = case.contest else { continue };
        let best = best_by_contest.entry(at).or_insert(case);
        if case.verdict() < best.verdict() {
            *best = case;
        }
    }
    let contests = &scope.audit.contests;
    best_by_contest.into_iter().map(|(at, best)| contest(best, &contests[at], scope)).collect()
}

fn contest(case: &Case, rivals: &[&Csr], Scope { suggest, .. }: &Scope) -> Finding {
    let mut evidence: Vec<String> = rivals.iter().take(NAMED).map(|csr| rival(csr)).collect();
    if rivals.len() > NAMED {
        evidence.push(format!("and {} more", rivals.len() - NAMED));
    }
    if matches!(Fix::of(case), Some(Fix::Approve { .. })) && suggest.can_approve() {
        let method = "only a running kubelet asks again after 15 minutes. The next command waits \
            for that, to find the key that is in use. If you know the real CSR, approve it by name";
        evidence.push(method.to_owned());
    }
    let message = format!(
        "{} bootstrap CSRs with different keys claim this node name. Either the kubelet \
         restarted, or another host uses the name.",
        rivals.len()
    );
    let (node, has_expired) = (case.node(), case.judgement.cause == Cause::NodeSilent);
    let (next, advice) = suggest.for_node(case);
    Finding::new(&CSR_CONTESTED, format!("node/{node}"), message)
        .evidence(evidence)
        .evidence(advice)
        .suggest(next)
        .about(Subject::Node(node.to_owned()), format!("Several keys claim the node name {node}"))
        .caused_by(has_expired.then_some(Subject::NodeCertificates))
}

fn rival(csr: &Csr) -> String {
    let key = csr.request.as_ref().ok().and_then(|request| request.describe_key());
    let at = csr.created().map_or("an unknown time".to_owned(), text::time);
    format!(
        "{} is {}, created at {at}, key {}",
        csr.name(),
        csr.state.name(),
        key.unwrap_or_default()
    )
}

pub fn invalid(scope: &Scope) -> Vec<Finding> {
    let is_invalid = |case: &&Case| match case.csr.state {
        CsrState::Pending => case.verdict() == Verdict::Invalid,
        CsrState::Failed => case.csr.kubelet_cert().is_some(),
        _ => false,
    };
    let all = series(scope.shown.iter().copied().filter(is_invalid));
    all.iter().map(|series| refused_by_signer(series, scope)).collect()
}

fn refused_by_signer(series: &[&Case], Scope { suggest, .. }: &Scope) -> Finding {
    let (case, csr) = (series[0], series[0].csr);
    let failed = csr.condition("Failed");
    let (lead, why) = match failed {
        Some(failed) => ("The signer refused", failed.message.clone()),
        None => ("The signer would refuse", words::because(case)),
    };
    let can_deny = failed.is_none() && !csr.is_anonymous;
    let next = if can_deny { suggest.deny(csr.name()) } else { suggest.show(csr.name()) };
    let finding =
        Finding::new(&CSR_INVALID, csr.object(), format!("{lead} this {}.", describe(case)))
            .evidence([why, filed(csr)].into_iter().filter(|line| !line.is_empty()))
            .evidence(repeats(series))
            .suggest(next);
    about_csr(finding, case, format!("{lead} a {}", describe(case)))
}

fn wrongly_granted(case: &Case, Scope { audit, suggest, .. }: &Scope) -> Option<Finding> {
    let (csr, reasons) = (case.csr, case.judgement.reasons.iter());
    let reasons = reasons.filter(|reason| held_at_approval(reason.cause(), case, audit));
    let mut evidence: Vec<String> = reasons.map(|reason| words::reason(reason, case)).collect();
    if evidence.is_empty() {
        return None;
    }
    evidence.push(filed(csr));
    if let Some(approval) = csr.condition("Approved") {
        evidence.push(format!("approved with reason {}: {}", approval.reason, approval.message));
    }
    let message =
        format!("This {} was {}, but it is suspicious.", describe(case), csr.state.name());
    let finding = Finding::new(&CSR_ISSUED_SUSPICIOUS, csr.object(), message);
    let finding = finding.evidence(evidence).suggest(suggest.show(csr.name()));
    Some(about_csr(finding, case, format!("A suspicious {} was approved", describe(case))))
}

/// A node reports once it has its certificate, and an address can pass to another node.
fn held_at_approval(cause: Cause, case: &Case, audit: &Audit) -> bool {
    let csr = case.csr;
    match cause {
        // kube-controller-manager approves only a requester that RBAC names as a bootstrapper.
        Cause::WrongRequester => {
            csr.condition("Approved").is_none_or(|approval| approval.reason != "AutoApproved")
        }
        Cause::AnothersName => csr.request.iter().flat_map(|request| request.hosts()).any(|host| {
            let backing = audit.nodes.backing(case.node(), &host);
            matches!(backing, Backing::Another(owner) if owner.since <= csr.created())
        }),
        Cause::BadName | Cause::Reserved => true,
        _ => false,
    }
}
