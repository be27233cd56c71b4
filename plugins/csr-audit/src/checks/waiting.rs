//! Findings about kubelets that wait for an approval.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use triage_health::{Finding, Severity, Subject};
use triage_text as text;

use super::advice::Suggestions;
use super::scope::{Scope, about_csr};
use super::{rules, words};
use crate::catalogue::{CSR_DENIED, CSR_WAITING, KubeletCert};
use crate::model::approver::Rule;
use crate::model::controller::OVERDUE_AFTER;
use crate::model::denial::Denial;
use crate::model::fix::Fix;
use crate::model::reason::Cause;
use crate::model::{Audit, Case};

fn object(case: &Case) -> String {
    case.csr.node().map_or(case.csr.object(), |node| format!("node/{node}"))
}

/// What the node cannot do without the certificate.
fn effect(case: &Case) -> &'static str {
    if case.csr.is_bootstrap() {
        "It cannot report its status without one. A serving CSR may follow."
    } else if case.csr.kubelet_cert() == Some(KubeletCert::Client) {
        "It will stop reporting when its current certificate expires."
    } else {
        "Without one, logs and exec fail (tls: internal error)."
    }
}

pub fn denied(scope: &Scope) -> Vec<Finding> {
    let shown = scope.denials.iter().filter(|denial| denial.newest.passes(scope.filter));
    shown.map(|denial| node_denied(denial, &scope.suggest)).collect()
}

fn node_denied(denial: &Denial, suggest: &Suggestions) -> Finding {
    let &Denial { newest: case, count, has_stopped_asking } = denial;
    let cert = case.csr.kubelet_cert().map_or("", KubeletCert::name);
    let (outlook, severity) = if has_stopped_asking {
        ("It has created no CSR for over 15 minutes.", Severity::Warning)
    } else {
        (effect(case), Severity::Error)
    };
    let message = format!(
        "The node's newest CSR was denied, so it did not get its {cert} certificate. {outlook}"
    );
    let mut evidence = Vec::new();
    if let Some(denied) = case.csr.condition("Denied") {
        evidence.push(format!("{} has {}", case.csr.name(), denied.quote()));
    }
    if count > 1 {
        evidence.push(format!("its last {count} {cert} CSRs were all denied"));
    }
    evidence.push(format!("its verdict is {}", words::verdict(case)));
    let fix = "fix the node, or the rules of the approver that denies. The kubelet then asks again";
    let finding = Finding::new(&CSR_DENIED, object(case), message)
        .at_most(severity)
        .evidence(evidence)
        .evidence([fix])
        .suggest(suggest.show(case.csr.name()));
    about_csr(finding, case, format!("The {cert} CSR for {} was denied", words::node(case)))
}

/// One finding for each node, however many CSRs it has created.
pub fn waiting(Scope { audit, shown, suggest, .. }: &Scope) -> Vec<Finding> {
    let mut by_node: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for case in shown {
        if case.is_awaited() && case.verdict().is_approvable() {
            by_node.entry(case.node()).or_default().push(case);
        }
    }
    let waiting = by_node.values().filter_map(|cases| node_waiting(audit, cases, suggest));
    let (mut findings, cases): (Vec<Finding>, Vec<&Case>) = waiting.unzip();
    let joint = suggest.for_nodes(&cases);
    for (finding, case) in findings.iter_mut().zip(cases) {
        finding.links.joint_next = Fix::of(case).and_then(|fix| joint.get(&fix)).cloned();
    }
    findings
}

/// Also gives the CSR that the finding is about.
fn node_waiting<'c, 'a>(
    audit: &Audit,
    cases: &[&'c Case<'a>],
    suggest: &Suggestions,
) -> Option<(Finding, &'c Case<'a>)> {
    let since = cases.iter().filter_map(|case| case.csr.created()).min()?;
    // The client certificate comes first, unless the kubelet has abandoned that CSR.
    let current = cases.iter().filter(|case| case.superseded_by.is_none());
    let case = current.min_by_key(|case| {
        (case.is_abandoned, case.csr.kubelet_cert(), std::cmp::Reverse(case.csr.created()))
    })?;
    let (csr, cert) = (case.csr, case.csr.kubelet_cert()?);
    let severity = severity(case, audit.read_at.duration_since(since), audit)?;
    let effect = if case.is_abandoned {
        "It has created no CSR for over 15 minutes. Its kubelet has stopped, or no longer needs \
         the certificate."
    } else {
        effect(case)
    };
    let message = format!(
        "The node has been waiting for a {} certificate since {}. {effect}",
        cert.name(),
        text::time(since)
    );
    let mut evidence = vec![format!("{} is {}", csr.name(), words::verdict(case))];
    evidence.push(why_pending(audit, case, cert));
    let superseded = cases.iter().filter(|case| case.superseded_by.is_some()).count();
    if superseded > 0 {
        evidence.push(format!(
            "the kubelet no longer waits for {}",
            text::count(superseded, "older CSR")
        ));
    }
    let (next, advice) = suggest.for_node(case);
    let has_common_cause = case.judgement.cause == Cause::NodeSilent
        || audit.controller.is_failing()
        || case
            .ruling
            .as_ref()
            .is_some_and(|ruling| matches!(ruling.rule, Rule::Halted | Rule::Down));
    let finding = (Finding::new(&CSR_WAITING, object(case), message).at_most(severity))
        .evidence(evidence)
        .evidence(advice)
        .suggest(next)
        .caused_by((has_common_cause && !case.is_abandoned).then_some(Subject::NodeCertificates));
    let headline = format!("{} waits for a {} certificate", words::node(case), cert.name());
    Some((about_csr(finding, case, headline), case))
}

/// `None` while an automatic approver may still act.
fn severity(case: &Case, waited: SignedDuration, audit: &Audit) -> Option<Severity> {
    if waited >= OVERDUE_AFTER {
        // An Insights archive leaves out the issued CSR that may have followed.
        let may_be_settled = case.csr.is_anonymous && case.is_abandoned;
        return Some(if may_be_settled { Severity::Warning } else { Severity::Error });
    }
    // Nothing approves for a silent node by itself, so there is no need to wait and see.
    let is_client = case.csr.kubelet_cert() == Some(KubeletCert::Client);
    (is_client && audit.nodes.silence(case.node()).is_some()).then_some(Severity::Warning)
}

fn why_pending(audit: &Audit, case: &Case, cert: KubeletCert) -> String {
    let is_renewal = cert == KubeletCert::Client && !case.csr.is_bootstrap();
    if let Some(ruling) = &case.ruling
        && audit.platform.is_openshift()
        && !is_renewal
    {
        return rules::ruling(ruling);
    }
    match cert {
        KubeletCert::Serving => {
            "Kubernetes does not approve serving CSRs by itself, so this happens again at each \
             renewal"
                .to_owned()
        }
        KubeletCert::Client => format!(
            "kube-controller-manager should approve this CSR. Either it is down, or no role \
             binding lets the requester create certificatesigningrequests/{}",
            if is_renewal { "selfnodeclient" } else { "nodeclient" }
        ),
    }
}
