//! Findings about kubelets that wait: for an approval, or for the signer.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use triage::{Context, Finding, text};

use crate::catalogue::{CSR_UNISSUED, CSR_WAITING};
use crate::evidence::csr::{Round, State};
use crate::judge::{Audit, Case, Cause, Verdict};
use crate::plan::Suggestions;
use crate::report::Approval;

/// Approvers and the signer act within seconds.
pub const PATIENCE: SignedDuration = SignedDuration::from_mins(5);

pub fn unissued(audit: &Audit, shown: &[&Case], context: &Context) -> Vec<Finding> {
    let next = match audit.platform.is_openshift() {
        true => context.commands.client(["get", "pods", "-n", "openshift-kube-controller-manager"]),
        false => context.commands.client([
            "get",
            "pods",
            "-n",
            "kube-system",
            "-l",
            "component=kube-controller-manager",
        ]),
    };
    let finding = |case: &&Case| {
        let (round, approved) = (case.csr.round()?, case.csr.approved_at()?);
        if case.csr.state != State::Approved || audit.seen.duration_since(approved) < PATIENCE {
            return None;
        }
        let (round, node, at) = (round.name(), case.node(), text::time(approved));
        let message = format!(
            "The {round} request of {node} was approved at {at}, and kube-controller-manager has \
             not signed it."
        );
        Some(Finding::new(&CSR_UNISSUED, case.csr.object(), message).next(&next))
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
    if audit.seen.duration_since(since) < PATIENCE {
        return None;
    }
    // The client certificate comes first, unless its kubelet has given that request up.
    let current = cases.iter().filter(|case| case.superseded_by.is_none());
    let case = current.min_by_key(|case| {
        (case.is_abandoned, case.csr.round(), std::cmp::Reverse(case.csr.created()))
    })?;
    let (csr, round) = (case.csr, case.csr.round()?);
    let effect = match round {
        _ if case.is_abandoned => {
            "It has filed nothing for over 15 minutes, so it has stopped or no longer needs one."
        }
        Round::Client if csr.is_bootstrap() => {
            "Until then it cannot report. A serving request may follow."
        }
        Round::Client => "It stops reporting when its present one expires.",
        Round::Serving => "Without one, logs and exec fail (tls: internal error).",
    };
    let message = format!(
        "The node has asked for a {} certificate since {}. {effect}",
        round.name(),
        text::time(since)
    );
    let mut evidence =
        vec![format!("{} is {}: {}", csr.name(), case.verdict().name(), case.judgement.why())];
    evidence.push(why_pending(audit, case, round));
    let superseded = cases.iter().filter(|case| case.superseded_by.is_some()).count();
    if superseded > 0 {
        evidence.push(format!(
            "{} superseded, and of no use to it",
            text::count(superseded, "older request")
        ));
    }
    let (next, advice) = next_step(case, node, suggest);
    let finding = Finding::new(&CSR_WAITING, format!("node/{node}"), message);
    Some(finding.evidence(evidence).evidence(advice).next(next))
}

fn why_pending(audit: &Audit, case: &Case, round: Round) -> String {
    let is_renewal = round == Round::Client && !case.csr.is_bootstrap();
    match (&case.ruling, round) {
        (Some(ruling), _) if audit.platform.is_openshift() && !is_renewal => ruling.to_string(),
        (_, Round::Serving) => {
            "nothing built into Kubernetes approves this signer, so this recurs at each renewal"
                .to_owned()
        }
        (_, Round::Client) => format!(
            "kube-controller-manager should approve this: it is down, or no role binding lets the requester create \
             certificatesigningrequests/{}",
            if is_renewal { "selfnodeclient" } else { "nodeclient" }
        ),
    }
}

/// The next step, and what to know before taking it.
fn next_step(case: &Case, node: &str, suggest: &Suggestions) -> (String, Option<&'static str>) {
    const ABANDONED: &str =
        "if the node is down, check its kubelet; if it works, this is only litter";
    const UNPROVEN: &str =
        "if the host is yours, list it in an inventory, or accept it with --allow=unproven";
    let only = format!("--node={node}");
    let watch = case.csr.is_bootstrap().then_some("--watch");
    let approve =
        |flags: &[&str]| suggest.plugin([&["approve", &only], flags, watch.as_slice()].concat());
    match case.verdict() {
        _ if case.is_abandoned => (suggest.plugin(["prune", &only]), Some(ABANDONED)),
        _ if case.contest.is_some() => ("Settle the contest for its name first.".to_owned(), None),
        _ if case.judgement.cause() == Cause::NodeUnknown => {
            (format!("Find out whether {node} is a working node before approving anything."), None)
        }
        Verdict::Proven => (approve(&[]), None),
        Verdict::Plausible => (approve(&["--allow=plausible"]), None),
        _ => (approve(&["--expect=FILE"]), Some(UNPROVEN)),
    }
}

/// The commands that approve for every node at once, unless one finding says it all.
pub fn approvals(
    shown: &[&Case],
    findings: &[Finding],
    nodes: &[String],
    suggest: &Suggestions,
) -> Vec<Approval> {
    let is_ready = |case: &&&Case| {
        case.csr.is_pending()
            && case.superseded_by.is_none()
            && case.contest.is_none()
            && !case.is_abandoned
    };
    let ready: Vec<&&Case> =
        shown.iter().filter(is_ready).filter(|case| case.verdict() <= Verdict::Plausible).collect();
    if ready.len() == 1 && findings.iter().any(|finding| finding.code == CSR_WAITING.name) {
        return Vec::new();
    }
    let nodes: Vec<String> = nodes.iter().map(|node| format!("--node={node}")).collect();
    let approval = |(verdict, flag): (Verdict, Option<&str>)| {
        let words = ["approve"].into_iter().chain(flag).chain(nodes.iter().map(String::as_str));
        let is_any = ready.iter().any(|case| case.verdict() == verdict);
        is_any.then(|| Approval { verdict, command: suggest.plugin(words) })
    };
    [(Verdict::Proven, None), (Verdict::Plausible, Some("--allow=plausible"))]
        .into_iter()
        .filter_map(approval)
        .collect()
}
