//! The answer, in one line.

use std::collections::BTreeSet;

use triage_client::Missing;
use triage_health::{Code, Finding, NO_READY_WORKER, UNEXPLAINED_CONDITION};
use triage_text::{count, some_of};

use super::Inspection;
use crate::args::Filter;
use crate::catalogue::{
    APPROVER_DOWN, CSR_DENIED, CSR_ISSUED_SUSPICIOUS, CsrState, MACHINE_FAILED, NODE_MISSING,
    NODE_SILENT, PENDING_METRIC_STALE, SIGNER_DOWN, Verdict,
};
use crate::model::{Audit, Case};

/// Why the question has no answer.
pub fn unanswered(audit: &Audit, filter: &Filter) -> Option<String> {
    let absent = Vec::from_iter(filter.names.iter().filter(|name| audit.find(name).is_none()));
    let absent = (!absent.is_empty()).then(|| format!("no CSR is named {}", some_of(&absent, 10)));
    audit.evidence.csrs.missing().map(why_no_csrs).or(absent)
}

fn why_no_csrs(missing: &Missing) -> String {
    match missing {
        Missing::NotInInput(why) => {
            format!("{why}. Either the cluster had no CSRs, or the dump did not collect them")
        }
        missing => missing.to_string(),
    }
}

pub fn of(audit: &Audit, shown: &[&Case], body: &Inspection, findings: &[Finding]) -> String {
    let found = |code: &Code| {
        let objects = findings.iter().filter(|it| it.code == code.name).map(|it| &it.object);
        BTreeSet::from_iter(objects).len()
    };
    let counted = |code: &Code, noun: &str, what: &str| {
        (found(code) > 0).then(|| format!("{} {what}", count(found(code), noun)))
    };
    let no_worker = findings.iter().find(|finding| finding.code == NO_READY_WORKER.name);
    let first = [
        no_worker.map(|finding| finding.message.trim_end_matches('.').to_owned()),
        (found(&SIGNER_DOWN) > 0).then(|| "kube-controller-manager is down, so no CSR is signed".to_owned()),
        audit.exceeded_limit().map(|limit| {
            let counted = audit.backlog.counted;
            format!("The machine approver has stopped: it counts {counted} CSRs, and its limit is {limit}")
        }),
        (found(&CSR_DENIED) > 0).then(|| format!("The newest CSR of {} was denied", count(found(&CSR_DENIED), "node"))),
    ];
    let stale = body.pending_metric.reported.filter(|_| found(&PENDING_METRIC_STALE) > 0);
    let others = [
        (found(&APPROVER_DOWN) > 0).then(|| "The machine approver is down".to_owned()),
        counted(&CSR_ISSUED_SUSPICIOUS, "suspicious CSR", "approved"),
        counted(&NODE_SILENT, "node", "not reporting"),
        counted(&NODE_MISSING, "Node", "missing"),
        counted(&MACHINE_FAILED, "Machine", "failed"),
        counted(&UNEXPLAINED_CONDITION, "object", "with a bad condition"),
        stale.map(|reported| format!("The machine approver's gauge is stale at {reported}")),
    ];
    let mut sentences = Vec::from_iter(first.into_iter().flatten());
    match audit.evidence.csrs.missing() {
        // What is known leads.
        Some(missing) => {
            sentences.extend(others.into_iter().flatten());
            sentences
                .push(format!("Cannot tell whether any CSR is pending: {}", why_no_csrs(missing)));
        }
        None => {
            sentences.push(requests(shown, body));
            sentences.extend(others.into_iter().flatten());
        }
    }
    sentences.join(". ") + "."
}

fn requests(shown: &[&Case], body: &Inspection) -> String {
    let in_state = |state| shown.iter().filter(|case| case.csr.state == state).count();
    let scope = match (body.is_filtered, body.pending_metric.pending) {
        (true, _) => " in this selection".to_owned(),
        (_, None) => format!(" among the {} given", shown.len()),
        _ => String::new(),
    };
    let unsigned = match in_state(CsrState::Approved) {
        0 => None,
        approved => Some(format!("{approved} approved but not signed")),
    };
    let pending: Vec<&&Case> = shown.iter().filter(|case| case.csr.is_pending()).collect();
    if pending.is_empty() {
        let others = [CsrState::Issued, CsrState::Denied, CsrState::Failed]
            .into_iter()
            .filter(|state| in_state(*state) > 0);
        let others = others.map(|state| format!("{} {}", in_state(state), state.name()));
        return match unsigned.into_iter().chain(others).collect::<Vec<_>>().join(", ") {
            none if none.is_empty() && scope.is_empty() => {
                "No CSR is pending: there are none".to_owned()
            }
            none if none.is_empty() => "No CSR matches".to_owned(),
            others => format!("No CSR is pending{scope}: {others}"),
        };
    }

    let nodes: BTreeSet<&str> = pending
        .iter()
        .filter(|case| case.csr.kubelet_cert().is_some())
        .filter_map(|case| case.csr.node())
        .collect();
    let of_nodes = if nodes.is_empty() {
        String::new()
    } else {
        format!(" for {}", count(nodes.len(), "node"))
    };
    let current = || pending.iter().filter(|case| case.superseded_by.is_none());
    let by_verdict = Verdict::ALL.map(|verdict| {
        let word = if verdict == Verdict::Other { "not from a kubelet" } else { verdict.name() };
        (current().filter(|case| case.verdict() == verdict).count(), word)
    });
    let parts = by_verdict.into_iter().chain([(pending.len() - current().count(), "superseded")]);
    let parts: Vec<String> =
        parts.filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
    let contested = current().filter(|case| case.contest.is_some()).count();
    let contested = (contested > 0).then(|| format!("{contested} of them contested"));
    let clauses: Vec<String> =
        [parts.join(", ")].into_iter().chain(contested).chain(unsigned).collect();
    format!("{} pending{of_nodes}{scope}: {}", count(pending.len(), "CSR"), clauses.join("; "))
}
