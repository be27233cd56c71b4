//! Findings about kubelets that wait: for an approval, or for the signer.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use triage::{Finding, Next, text};

use super::advice::Suggestions;
use super::{rules, words};
use crate::catalogue::{CSR_UNISSUED, CSR_WAITING, CsrState, KubeletCert, Verdict};
use crate::model::reason::Cause;
use crate::model::{Audit, Case};

/// Approvers and the signer act within seconds.
pub const OVERDUE_AFTER: SignedDuration = SignedDuration::from_mins(5);

pub fn unissued(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let place: &[&str] = match audit.platform.is_openshift() {
        true => &["openshift-kube-controller-manager"],
        false => &["kube-system", "-l", "component=kube-controller-manager"],
    };
    let next = Next::command(suggest.commands.client(["get", "pods", "-n"].iter().chain(place)));
    let finding = |case: &&Case| {
        let (cert, approved) = (case.csr.kubelet_cert()?, case.csr.approved_at()?);
        if case.csr.state != CsrState::Approved
            || audit.read_at.duration_since(approved) < OVERDUE_AFTER
        {
            return None;
        }
        let (cert, node, at) = (cert.name(), case.node(), text::time(approved));
        let message = format!(
            "The {cert} CSR for {node} was approved at {at}. kube-controller-manager has not \
             signed it."
        );
        Some(Finding::new(&CSR_UNISSUED, case.csr.object(), message).suggest(next.clone()))
    };
    shown.iter().filter_map(finding).collect()
}

/// One finding for each node, however many CSRs it has created.
pub fn waiting(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let mut by_node: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for case in shown {
        // No kubelet waits for a CSR that an approved one superseded.
        let is_open =
            case.csr.is_pending() && case.superseded_by.is_none_or(|newer| newer.is_pending());
        if is_open && case.verdict().is_approvable() {
            by_node.entry(case.node()).or_default().push(case);
        }
    }
    by_node
        .into_iter()
        .filter_map(|(node, cases)| node_waiting(audit, node, &cases, suggest))
        .collect()
}

fn node_waiting(
    audit: &Audit,
    node: &str,
    cases: &[&Case],
    suggest: &Suggestions,
) -> Option<Finding> {
    let since = cases.iter().filter_map(|case| case.csr.created()).min()?;
    if audit.read_at.duration_since(since) < OVERDUE_AFTER {
        return None;
    }
    // The client certificate comes first, unless the kubelet has abandoned that CSR.
    let current = cases.iter().filter(|case| case.superseded_by.is_none());
    let case = current.min_by_key(|case| {
        (case.is_abandoned, case.csr.kubelet_cert(), std::cmp::Reverse(case.csr.created()))
    })?;
    let (csr, cert) = (case.csr, case.csr.kubelet_cert()?);
    let effect = match cert {
        _ if case.is_abandoned => {
            "It has created no CSR for over 15 minutes. Its kubelet has stopped, or no longer \
             needs the certificate."
        }
        KubeletCert::Client if csr.is_bootstrap() => {
            "It cannot report its status without one. A serving CSR may follow."
        }
        KubeletCert::Client => "It will stop reporting when its current certificate expires.",
        KubeletCert::Serving => "Without one, logs and exec fail (tls: internal error).",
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
    let (next, advice) = next_step(case, node, suggest);
    let finding = Finding::new(&CSR_WAITING, format!("node/{node}"), message);
    Some(finding.evidence(evidence).evidence(advice).suggest(next))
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

/// The next step, and what to know before taking it.
fn next_step(case: &Case, node: &str, suggest: &Suggestions) -> (Next, Option<&'static str>) {
    const ABANDONED: &str =
        "if the node is down, check its kubelet. If the node works, delete the old CSRs";
    const UNPROVEN: &str =
        "if the host is yours, list it in an --expect file, or approve it with --allow=unproven";
    let only = format!("--node={node}");
    let watch = case.csr.is_bootstrap().then_some("--watch");
    if case.is_abandoned {
        return (suggest.command(&["prune", &only]), Some(ABANDONED));
    }
    if case.contest.is_some() {
        return (
            Next::advice(
                "Two keys claim this node name. First find out which CSR the real host created.",
            ),
            None,
        );
    }
    if case.judgement.cause == Cause::NodeUnknown {
        let advice =
            format!("Before you approve anything, check whether {node} is already a working node.");
        return (Next::advice(advice), None);
    }
    let approve =
        |flags: &[&'static str]| [&["approve", only.as_str()], flags, watch.as_slice()].concat();
    match case.verdict() {
        Verdict::Proven => (suggest.command(&approve(&[])), None),
        Verdict::Plausible => (suggest.command(&approve(&["--allow=plausible"])), None),
        _ => (suggest.template(&approve(&["--expect=FILE"])), Some(UNPROVEN)),
    }
}
