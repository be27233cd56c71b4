//! Findings about kubelets that wait: for an approval, or for the signer.

use std::collections::BTreeMap;

use triage_health::{Finding, Severity, Subject};
use triage_text as text;

use super::advice::Suggestions;
use super::{about_csr, rules, words};
use crate::catalogue::{CSR_DENIED, CSR_UNISSUED, CSR_WAITING, KubeletCert};
use crate::model::approver::Rule;
use crate::model::controller::{self, OVERDUE_AFTER};
use crate::model::denial::Denial;
use crate::model::fix::Fix;
use crate::model::reason::Cause;
use crate::model::{Audit, Case};
use triage_health::node::Liveness;

pub fn unissued(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let finding = |case: &&Case| {
        let (cert, approved) = (case.csr.kubelet_cert()?, case.csr.approved_at()?);
        let (cert, node, at) = (cert.name(), name(case), text::time(approved));
        let message = format!(
            "The {cert} CSR for {node} was approved at {at}. kube-controller-manager has not \
             signed it."
        );
        let headline = format!("kube-controller-manager has not signed the {cert} CSR for {node}");
        let finding = Finding::new(&CSR_UNISSUED, case.csr.object(), message)
            .suggest(suggest.signer_pods())
            .caused_by(audit.controller.is_failing().then_some(Subject::NodeCertificates));
        Some(about_csr(finding, case, headline))
    };
    let unsigned = shown.iter().filter(|case| controller::is_unsigned(case.csr, audit.read_at));
    unsigned.filter_map(finding).collect()
}

/// An Insights archive hides the node of a bootstrap CSR.
fn name<'a>(case: &Case<'a>) -> &'a str {
    case.csr.node().unwrap_or("a node")
}

fn object(case: &Case) -> String {
    case.csr.node().map_or(case.csr.object(), |node| format!("node/{node}"))
}

/// What the node cannot do without the certificate.
fn effect(case: &Case) -> &'static str {
    match case.csr.kubelet_cert() {
        _ if case.csr.is_bootstrap() => {
            "It cannot report its status without one. A serving CSR may follow."
        }
        Some(KubeletCert::Client) => "It will stop reporting when its current certificate expires.",
        _ => "Without one, logs and exec fail (tls: internal error).",
    }
}

pub fn denied(denial: &Denial, suggest: &Suggestions) -> Finding {
    let &Denial { newest: case, count, has_stopped_asking } = denial;
    let cert = case.csr.kubelet_cert().map_or("", KubeletCert::name);
    let (outlook, severity) = match has_stopped_asking {
        true => ("It has created no CSR for over 15 minutes.", Severity::Warning),
        false => (effect(case), Severity::Error),
    };
    let message = format!(
        "The node's newest CSR was denied, so it did not get its {cert} certificate. {outlook}"
    );
    let evidence = [
        case.csr.condition("Denied").map(|it| format!("{} has {}", case.csr.name(), it.quote())),
        (count > 1).then(|| format!("its last {count} {cert} CSRs were all denied")),
        Some(format!("its verdict is {}", words::verdict(case))),
        Some(
            "fix the node, or the rules of the approver that denies. The kubelet then asks again"
                .to_owned(),
        ),
    ];
    let finding = Finding::new(&CSR_DENIED, object(case), message)
        .at_most(severity)
        .evidence(evidence.into_iter().flatten())
        .suggest(suggest.show(case.csr.name()));
    about_csr(finding, case, format!("The {cert} CSR for {} was denied", name(case)))
}

/// One finding for each node, however many CSRs it has created.
pub fn waiting(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let mut by_node: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for case in shown {
        if case.is_awaited() && case.verdict().is_approvable() {
            by_node.entry(case.node()).or_default().push(case);
        }
    }
    let (mut findings, cases): (Vec<Finding>, Vec<&Case>) = (by_node.iter())
        .filter_map(|(node, cases)| node_waiting(audit, node, cases, suggest))
        .unzip();
    let joint = suggest.for_nodes(&cases);
    for (finding, case) in findings.iter_mut().zip(cases) {
        finding.links.joint_next = Fix::of(case).and_then(|fix| joint.get(&fix)).cloned();
    }
    findings
}

/// Also gives the CSR that the finding is about.
fn node_waiting<'c, 'a>(
    audit: &Audit,
    node: &str,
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
    // Nothing approves for a silent node by itself, so there is no need to wait and see.
    let is_silent = matches!(audit.nodes.liveness(node), Some(Liveness::Silent(_)));
    let severity = match audit.read_at.duration_since(since) >= OVERDUE_AFTER {
        // An Insights archive leaves out the issued CSR that may have followed.
        true if csr.is_anonymous && case.is_abandoned => Severity::Warning,
        true => Severity::Error,
        false if is_silent && cert == KubeletCert::Client => Severity::Warning,
        false => return None,
    };
    let effect = match case.is_abandoned {
        true => {
            "It has created no CSR for over 15 minutes. Its kubelet has stopped, or no longer \
             needs the certificate."
        }
        false => effect(case),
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
        || case.ruling.as_ref().is_some_and(|it| matches!(it.rule, Rule::Halted | Rule::Down));
    let finding = (Finding::new(&CSR_WAITING, object(case), message).at_most(severity))
        .evidence(evidence)
        .evidence(advice)
        .suggest(next)
        .caused_by((has_common_cause && !case.is_abandoned).then_some(Subject::NodeCertificates));
    let headline = format!("{} waits for a {} certificate", name(case), cert.name());
    Some((about_csr(finding, case, headline), case))
}

fn why_pending(audit: &Audit, case: &Case, cert: KubeletCert) -> String {
    let is_renewal = cert == KubeletCert::Client && !case.csr.is_bootstrap();
    match (&case.ruling, cert) {
        (Some(ruling), _) if audit.platform.is_openshift() && !is_renewal => rules::ruling(ruling),
        (_, KubeletCert::Serving) => {
            "Kubernetes does not approve serving CSRs by itself, so this happens again at each \
             renewal"
                .to_owned()
        }
        (_, KubeletCert::Client) => format!(
            "kube-controller-manager should approve this CSR. Either it is down, or no role \
             binding lets the requester create certificatesigningrequests/{}",
            if is_renewal { "selfnodeclient" } else { "nodeclient" }
        ),
    }
}
