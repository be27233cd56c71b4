//! Findings about kubelets that wait: for an approval, or for the signer.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use triage::{Context, Finding, text};

use crate::catalogue::{CSR_UNISSUED, CSR_WAITING};
use crate::evidence::csr::{Round, State};
use crate::judge::{Audit, Case, Verdict};
use crate::plan::Suggestions;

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
        (case.csr.state == State::Approved && audit.seen.duration_since(approved) >= PATIENCE).then(|| {
            let message = format!(
                "The {} request of {} was approved at {} and is not signed: kube-controller-manager is not signing.",
                round.name(),
                case.node(),
                text::time(approved),
            );
            Finding::new(&CSR_UNISSUED, case.csr.object(), message).next(&next)
        })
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
        Round::Serving => "Without one, logs and exec fail with `tls: internal error`.",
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
    let finding = Finding::new(&CSR_WAITING, format!("node/{node}"), message).evidence(evidence);
    Some(finding.next(next_step(case, node, suggest)))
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

fn next_step(case: &Case, node: &str, suggest: &Suggestions) -> String {
    let only = format!("--node={node}");
    let watch = case.csr.is_bootstrap().then_some("--watch");
    let approve =
        |flags: &[&str]| suggest.plugin([&["approve", &only], flags, watch.as_slice()].concat());
    match case.verdict() {
        _ if case.is_abandoned => format!(
            "If the node is down, check its kubelet. If it works, run `{}`.",
            suggest.plugin(["prune", &only])
        ),
        _ if case.contest.is_some() => "Settle the contest for its name first.".to_owned(),
        Verdict::Proven => approve(&[]),
        Verdict::Plausible => approve(&["--allow=plausible"]),
        _ => format!(
            "If the host is yours, list it in a file and run `{}`, or accept it with --allow=unproven.",
            approve(&["--expect=FILE"])
        ),
    }
}
