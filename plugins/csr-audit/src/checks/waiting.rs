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
            "The {cert} request of {node} was approved at {at}, and kube-controller-manager has \
             not signed it."
        );
        Some(Finding::new(&CSR_UNISSUED, case.csr.object(), message).suggest(next.clone()))
    };
    shown.iter().filter_map(finding).collect()
}

/// One finding per node, however many requests it has filed.
pub fn waiting(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let mut by_node: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for case in shown {
        // What a granted request superseded is only litter.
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
    // The client certificate comes first, unless its kubelet has given that request up.
    let current = cases.iter().filter(|case| case.superseded_by.is_none());
    let case = current.min_by_key(|case| {
        (case.is_abandoned, case.csr.kubelet_cert(), std::cmp::Reverse(case.csr.created()))
    })?;
    let (csr, cert) = (case.csr, case.csr.kubelet_cert()?);
    let effect = match cert {
        _ if case.is_abandoned => {
            "It has filed nothing for over 15 minutes, so it has stopped or no longer needs one."
        }
        KubeletCert::Client if csr.is_bootstrap() => {
            "Until then it cannot report. A serving request may follow."
        }
        KubeletCert::Client => "It stops reporting when its present one expires.",
        KubeletCert::Serving => "Without one, logs and exec fail (tls: internal error).",
    };
    let message = format!(
        "The node has asked for a {} certificate since {}. {effect}",
        cert.name(),
        text::time(since)
    );
    let mut evidence = vec![format!("{} is {}", csr.name(), words::verdict(case))];
    evidence.push(why_pending(audit, case, cert));
    let superseded = cases.iter().filter(|case| case.superseded_by.is_some()).count();
    if superseded > 0 {
        evidence.push(format!(
            "{} superseded, and of no use to it",
            text::count(superseded, "older request")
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
            "nothing built into Kubernetes approves this signer, so this recurs at each renewal"
                .to_owned()
        }
        (_, KubeletCert::Client) => format!(
            "kube-controller-manager should approve this: it is down, or no role binding lets the requester create \
             certificatesigningrequests/{}",
            if is_renewal { "selfnodeclient" } else { "nodeclient" }
        ),
    }
}

/// The next step, and what to know before taking it.
fn next_step(case: &Case, node: &str, suggest: &Suggestions) -> (Next, Option<&'static str>) {
    const ABANDONED: &str =
        "if the node is down, check its kubelet; if it works, this is only litter";
    const UNPROVEN: &str =
        "if the host is yours, list it in an inventory, or accept it with --allow=unproven";
    let only = format!("--node={node}");
    let watch = case.csr.is_bootstrap().then_some("--watch");
    if case.is_abandoned {
        return (suggest.command(&["prune", &only]), Some(ABANDONED));
    }
    if case.contest.is_some() {
        return (Next::advice("Settle the contest for its name first."), None);
    }
    if case.judgement.cause == Cause::NodeUnknown {
        let advice =
            format!("Find out whether {node} is a working node before approving anything.");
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
