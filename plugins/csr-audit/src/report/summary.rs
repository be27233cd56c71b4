//! The answer, in one line.

use std::collections::BTreeSet;

use triage_client::Missing;
use triage_health::{Code, Finding, NO_READY_WORKER, UNEXPLAINED_CONDITION};
use triage_text::{count, some_of};

use crate::args::Filter;
use crate::catalogue::{
    APPROVER_DOWN, CSR_DENIED, CSR_ISSUED_SUSPICIOUS, CsrState, MACHINE_FAILED, NODE_MISSING,
    NODE_SILENT, SIGNER_DOWN, Verdict,
};
use crate::checks::scope::Scope;
use crate::model::{Audit, Case};

/// Why the question has no answer.
pub fn unanswered(audit: &Audit, filter: &Filter) -> Option<String> {
    if let Some(missing) = audit.evidence.csrs.missing() {
        return Some(why_no_csrs(missing));
    }
    let absent = Vec::from_iter(filter.names.iter().filter(|name| audit.find(name).is_none()));
    (!absent.is_empty()).then(|| format!("no CSR is named {}", some_of(&absent, 10)))
}

fn why_no_csrs(missing: &Missing) -> String {
    match missing {
        Missing::NotInInput(why) => {
            format!("{why}. Either the cluster had no CSRs, or the dump did not collect them")
        }
        missing => missing.to_string(),
    }
}

pub fn of(scope: &Scope, findings: &[Finding]) -> String {
    let mut sentences = outages(scope.audit, findings);
    let others = lesser_faults(scope.audit, findings);
    if let Some(missing) = scope.audit.evidence.csrs.missing() {
        // What is known leads.
        sentences.extend(others);
        sentences.push(format!("Cannot tell whether any CSR is pending: {}", why_no_csrs(missing)));
    } else {
        sentences.push(requests(scope));
        sentences.extend(others);
    }
    sentences.join(". ") + "."
}

fn objects_with(code: &Code, findings: &[Finding]) -> usize {
    let found = findings.iter().filter(|finding| finding.code == code.name);
    BTreeSet::from_iter(found.map(|finding| &finding.object)).len()
}

/// What matters more than the count of pending CSRs.
fn outages(audit: &Audit, findings: &[Finding]) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(finding) = findings.iter().find(|finding| finding.code == NO_READY_WORKER.name) {
        sentences.push(finding.message.trim_end_matches('.').to_owned());
    }
    if objects_with(&SIGNER_DOWN, findings) > 0 {
        sentences.push("kube-controller-manager is down, so no CSR is signed".to_owned());
    }
    if let Some(limit) = audit.exceeded_limit() {
        let counted = audit.backlog.counted;
        sentences.push(format!(
            "The machine approver has stopped: it counts {counted} CSRs, and its limit is {limit}"
        ));
    }
    let denied = objects_with(&CSR_DENIED, findings);
    if denied > 0 {
        sentences.push(format!("The newest CSR of {} was denied", count(denied, "node")));
    }
    sentences
}

fn lesser_faults(audit: &Audit, findings: &[Finding]) -> Vec<String> {
    let mut sentences = Vec::new();
    if objects_with(&APPROVER_DOWN, findings) > 0 {
        sentences.push("The machine approver is down".to_owned());
    }
    for (code, noun, what) in [
        (&CSR_ISSUED_SUSPICIOUS, "suspicious CSR", "approved"),
        (&NODE_SILENT, "node", "not reporting"),
        (&NODE_MISSING, "Node", "missing"),
        (&MACHINE_FAILED, "Machine", "failed"),
        (&UNEXPLAINED_CONDITION, "object", "with a bad condition"),
    ] {
        let objects = objects_with(code, findings);
        if objects > 0 {
            sentences.push(format!("{} {what}", count(objects, noun)));
        }
    }
    if let Some(reading) = audit.evidence.gauge.reading()
        && audit.backlog.is_gauge_stale
    {
        sentences.push(format!("The machine approver's gauge is stale at {}", reading.current));
    }
    sentences
}

fn requests(Scope { audit, filter, shown, .. }: &Scope) -> String {
    let among = if !filter.is_empty() {
        " in this selection".to_owned()
    } else if !audit.evidence.csrs.is_complete() {
        format!(" among the {} given", shown.len())
    } else {
        String::new()
    };
    let in_state = |state| shown.iter().filter(|case| case.csr.state == state).count();
    let unsigned = (in_state(CsrState::Approved), "approved but not signed");
    let pending: Vec<&Case> = shown.iter().copied().filter(|case| case.csr.is_pending()).collect();
    if shown.is_empty() {
        let none =
            if among.is_empty() { "No CSR is pending: there are none" } else { "No CSR matches" };
        return none.to_owned();
    }
    if pending.is_empty() {
        let others = [CsrState::Issued, CsrState::Denied, CsrState::Failed];
        let others = others.map(|state| (in_state(state), state.name()));
        let counts = tally([unsigned].into_iter().chain(others));
        return format!("No CSR is pending{among}: {}", counts.join(", "));
    }

    let current = || pending.iter().filter(|case| case.superseded_by.is_none());
    let mut by_verdict = Vec::new();
    for verdict in Verdict::ALL {
        let word = if verdict == Verdict::Other { "not from a kubelet" } else { verdict.name() };
        by_verdict.push((current().filter(|case| case.verdict() == verdict).count(), word));
    }
    by_verdict.push((pending.len() - current().count(), "superseded"));
    let contested = current().filter(|case| case.contest.is_some()).count();
    let mut clauses = vec![tally(by_verdict).join(", ")];
    clauses.extend(tally([(contested, "of them contested"), unsigned]));
    let (csrs, for_nodes) = (count(pending.len(), "CSR"), for_nodes(&pending));
    format!("{csrs} pending{for_nodes}{among}: {}", clauses.join("; "))
}

/// `2 proven`, for each count that is not 0.
fn tally<'a>(counts: impl IntoIterator<Item = (usize, &'a str)>) -> Vec<String> {
    let counts = counts.into_iter().filter(|(number, _)| *number > 0);
    counts.map(|(number, what)| format!("{number} {what}")).collect()
}

fn for_nodes(pending: &[&Case]) -> String {
    let of_kubelets = pending.iter().filter(|case| case.csr.kubelet_cert().is_some());
    match BTreeSet::from_iter(of_kubelets.filter_map(|case| case.csr.node())).len() {
        0 => String::new(),
        nodes => format!(" for {}", count(nodes, "node")),
    }
}
