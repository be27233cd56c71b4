//! Findings about CSRs that must not be trusted.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use triage_health::{Finding, Severity, Subject};
use triage_text as text;

use super::advice::Suggestions;
use super::{about_csr, words};
use crate::catalogue::{
    CSR_CONTESTED, CSR_INVALID, CSR_ISSUED_SUSPICIOUS, CSR_SUSPICIOUS, CsrState, Verdict,
};
use crate::evidence::csr::Csr;
use crate::model::fix::Fix;
use crate::model::nodes::Backing;
use crate::model::reason::Cause;
use crate::model::{Audit, Case};

/// A finding names at most this many CSRs.
const NAMED: usize = 5;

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
    let predates_return = case
        .csr
        .created()
        .zip(audit.nodes.changed_at(case.node()))
        .is_some_and(|(filed, back)| filed < back);
    case.judgement.is_only_node_reporting()
        && (case.superseded_by.is_some_and(|newer| newer.state.is_granted())
            || (case.is_abandoned && predates_return))
}

pub fn suspicious(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let cases = shown
        .iter()
        .copied()
        .filter(|case| case.csr.is_pending() && case.verdict() == Verdict::Suspicious);
    let mismapped = audit.mismapped_nodes();
    let finding = |series: Vec<&Case>| {
        let case = series[0];
        let reasons = case.judgement.deciding().iter().map(|reason| words::reason(reason, case));
        let mapping = mismapped.filter(|_| audit.is_mismapped(case)).map(|count| {
            format!(
                "{count} nodes have a wrong requester, so a mapping fault is more likely than \
                 theft. Check how the cluster maps the nodes' credentials to users. On EKS, see \
                 the ConfigMap aws-auth and the access entries"
            )
        });
        let evidence = reasons.chain(mapping).chain([filed(case.csr)]).chain(repeats(&series));
        let new = |message: String, headline: &str| {
            let finding = Finding::new(&CSR_SUSPICIOUS, case.csr.object(), message);
            about_csr(finding.evidence(evidence), case, format!("A {} {headline}", describe(case)))
        };
        match series.iter().all(|case| is_leftover(case, audit)) {
            true => new(
                format!("This {} is left over from before the node came back.", describe(case)),
                "is left over",
            )
            .at_most(Severity::Warning)
            .suggest(suggest.prune(&[])),
            false => new(format!("Do not approve this {}.", describe(case)), "is suspicious")
                .suggest(suggest.show(case.csr.name())),
        }
    };
    series(cases).into_iter().map(finding).collect()
}

pub fn contested(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    // Of each contest, the CSR with the best verdict.
    let mut open: BTreeMap<usize, &Case> = BTreeMap::new();
    for &case in shown.iter().filter(|case| case.verdict().is_approvable()) {
        let best = case.contest.map(|at| open.entry(at).or_insert(case));
        if let Some(best) = best.filter(|best| case.verdict() < best.verdict()) {
            *best = case;
        }
    }
    let finding = |(at, case): (usize, &Case)| {
        let (rivals, node) = (&audit.contests[at], case.node());
        let line = |csr: &&Csr| {
            let key = csr
                .request
                .as_ref()
                .ok()
                .and_then(|request| request.describe_key())
                .unwrap_or_default();
            let at = csr.created().map_or("an unknown time".to_owned(), text::time);
            format!("{} is {}, created at {at}, key {key}", csr.name(), csr.state.name())
        };
        let more = (rivals.len() > NAMED).then(|| format!("and {} more", rivals.len() - NAMED));
        let message = format!(
            "{} bootstrap CSRs with different keys claim this node name. Either the kubelet \
             restarted, or another host uses the name.",
            rivals.len()
        );
        let (next, advice) = suggest.for_node(case);
        let resolves = matches!(Fix::of(case), Some(Fix::Approve { .. })) && suggest.can_approve();
        let method = resolves.then_some({
            "only a running kubelet asks again after 15 minutes. The next command waits for that, \
             to find the key that is in use. If you know the real CSR, approve it by name"
        });
        let has_expired = case.judgement.cause == Cause::NodeSilent;
        (Finding::new(&CSR_CONTESTED, format!("node/{node}"), message))
            .evidence(rivals.iter().take(NAMED).map(line).chain(more))
            .evidence(method.into_iter().chain(advice))
            .suggest(next)
            .about(
                Subject::Node(node.to_owned()),
                format!("Several keys claim the node name {node}"),
            )
            .caused_by(has_expired.then_some(Subject::NodeCertificates))
    };
    open.into_iter().map(finding).collect()
}

pub fn invalid(shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let is_invalid = |case: &&Case| match case.csr.state {
        CsrState::Pending => case.verdict() == Verdict::Invalid,
        CsrState::Failed => case.csr.kubelet_cert().is_some(),
        _ => false,
    };
    let finding = |series: Vec<&Case>| {
        let (case, name) = (series[0], series[0].csr.name());
        let (message, why, next) = match case.csr.condition("Failed") {
            Some(failed) => ("The signer refused", failed.message.clone(), suggest.show(name)),
            None => {
                let next =
                    if case.csr.is_anonymous { suggest.show(name) } else { suggest.deny(name) };
                ("The signer would refuse", words::because(case), next)
            }
        };
        let finding = (Finding::new(
            &CSR_INVALID,
            case.csr.object(),
            format!("{message} this {}.", describe(case)),
        ))
        .evidence(
            [why, filed(case.csr)]
                .into_iter()
                .filter(|line| !line.is_empty())
                .chain(repeats(&series)),
        )
        .suggest(next);
        about_csr(finding, case, format!("{message} a {}", describe(case)))
    };
    series(shown.iter().copied().filter(is_invalid)).into_iter().map(finding).collect()
}

/// Reports only what was already wrong at approval. A node reports once it has its certificate, and
/// an address can pass to another node.
pub fn granted(audit: &Audit, shown: &[&Case], suggest: &Suggestions) -> Vec<Finding> {
    let finding = |case: &&Case| {
        let (csr, approval) = (case.csr, case.csr.condition("Approved"));
        // kube-controller-manager approves only a requester that RBAC names as a bootstrapper.
        let is_entitled = approval.is_some_and(|approval| approval.reason == "AutoApproved");
        let was_anothers = || {
            csr.request.iter().flat_map(|request| request.hosts()).any(|host| {
                let backing = audit.nodes.backing(case.node(), &host);
                matches!(backing, Backing::Another(owner) if owner.since <= csr.created())
            })
        };
        let holds = |cause| match cause {
            Cause::WrongRequester => !is_entitled,
            Cause::AnothersName => was_anothers(),
            Cause::BadName | Cause::Reserved => true,
            _ => false,
        };
        let reasons = case.judgement.reasons.iter().filter(|reason| holds(reason.cause()));
        let mut evidence: Vec<String> = reasons.map(|reason| words::reason(reason, case)).collect();
        if evidence.is_empty() {
            return None;
        }
        evidence.push(filed(csr));
        evidence.extend(approval.map(|approval| {
            format!("approved with reason {}: {}", approval.reason, approval.message)
        }));
        let message =
            format!("This {} was {}, but it is suspicious.", describe(case), csr.state.name());
        let finding = Finding::new(&CSR_ISSUED_SUSPICIOUS, csr.object(), message);
        let finding = finding.evidence(evidence).suggest(suggest.show(csr.name()));
        Some(about_csr(finding, case, format!("A suspicious {} was approved", describe(case))))
    };
    shown.iter().filter(|case| case.csr.state.is_granted()).filter_map(finding).collect()
}
