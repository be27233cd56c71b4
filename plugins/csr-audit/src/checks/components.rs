//! Findings about the CSRs that are not a kubelet's, and about conditions that no check knows.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use triage_health::{Finding, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::Context;
use triage_text::{count, some_of, time};

use super::advice::Suggestions;
use super::scope::{Scope, of_csr};
use super::words;
use crate::catalogue::{COMPONENT_CSR_WAITING, CsrState};
use crate::evidence::csr::Csr;
use crate::model::component::Component;
use crate::model::controller::OVERDUE_AFTER;
use crate::model::reason::Cause;
use crate::model::{Audit, Case, denial};

pub fn findings(Scope { audit, shown, suggest, .. }: &Scope, context: &Context) -> Vec<Finding> {
    let others = || audit.evidence.csrs.known().iter().filter(|csr| csr.kubelet_cert().is_none());
    // Only the newest CSR for an identity matters, and an issued one settles the older ones.
    let newest = newest_by_identity(others());
    let issued = newest_by_identity(others().filter(|csr| csr.state == CsrState::Issued));
    let mut waiting: BTreeMap<Component, Vec<&Case>> = BTreeMap::new();
    let mut findings = Vec::new();
    for &case in shown {
        let csr = case.csr;
        if csr.conditions.iter().any(|condition| condition.is_bad())
            && let Some(finding) =
                Finding::unexplained(&csr.object(), &csr.conditions, context.now())
        {
            findings.push(of_csr(finding, case).suggest(suggest.show(csr.name())));
        }
        let Cause::Component(component) = case.judgement.cause else { continue };
        if issued.get(&identity(csr)) > Some(&recency(csr)) {
            continue;
        }
        let is_overdue = csr.age(audit.read_at).is_some_and(|age| age >= OVERDUE_AFTER);
        let is_newest = newest.get(&identity(csr)) == Some(&recency(csr));
        match csr.state {
            CsrState::Pending | CsrState::Approved
                if is_overdue && component.operator().is_some() =>
            {
                waiting.entry(component).or_default().push(case);
            }
            CsrState::Denied | CsrState::Failed if is_newest && !denial::is_by_hand(csr) => {
                findings.push(refused(case, component, suggest));
            }
            _ => {}
        }
    }
    for (component, cases) in waiting {
        findings.push(component_waiting(audit, component, &cases, suggest));
    }
    findings
}

/// Its signer, and whom it asks for.
type Identity<'a> = (&'a str, &'a str);
/// Within one second, an issued CSR counts as the newer.
type Recency = (Option<Timestamp>, bool);

fn identity(csr: &Csr) -> Identity<'_> {
    (&csr.signer, csr.request.as_ref().map_or(&csr.requester, |request| &request.common_name))
}

fn recency(csr: &Csr) -> Recency {
    (csr.created(), csr.state == CsrState::Issued)
}

fn newest_by_identity<'a>(csrs: impl Iterator<Item = &'a Csr>) -> HashMap<Identity<'a>, Recency> {
    let mut newest = HashMap::new();
    for csr in csrs {
        let best = newest.entry(identity(csr)).or_insert(recency(csr));
        *best = recency(csr).max(*best);
    }
    newest
}

fn refused(case: &Case, component: Component, suggest: &Suggestions) -> Finding {
    let csr = case.csr;
    let headline =
        format!("{} ({}) is {}", csr.object(), words::component(component).0, csr.state.name());
    let quoted = ["Denied", "Failed"].into_iter().filter_map(|kind| csr.condition(kind));
    let mut finding = Finding::new(&UNEXPLAINED_CONDITION, csr.object(), format!("{headline}."))
        .evidence(quoted.map(|condition| condition.quote()))
        .evidence([format!("created by {}", csr.requester)])
        .suggest(suggest.show(csr.name()));
    finding.links.headline = Some(headline);
    finding.links.subject = component.operator().map(|name| Subject::Operator(name.to_owned()));
    finding
}

fn component_waiting(
    audit: &Audit,
    component: Component,
    cases: &[&Case],
    suggest: &Suggestions,
) -> Finding {
    let (name, approver) = words::component(component);
    let oldest =
        cases.iter().map(|case| case.csr).min_by_key(|csr| csr.created()).unwrap_or(cases[0].csr);
    let since = oldest.created().map(time).unwrap_or_default();
    let names = Vec::from_iter(cases.iter().map(|case| case.csr.name()));
    let why = if oldest.is_pending() { approver } else { "it is approved, so check its signer" };
    let message = format!("A CSR of {name} has had no certificate since {since}.");
    let operator = component.operator().unwrap_or_default().to_owned();
    Finding::new(&COMPONENT_CSR_WAITING, oldest.object(), message)
        .evidence([
            format!("{}: {}", count(names.len(), "CSR"), some_of(&names, 5)),
            why.to_owned(),
        ])
        .suggest(suggest.show(oldest.name()))
        .about(Subject::Operator(operator), format!("{name} waits for a certificate"))
        .caused_by(audit.controller.is_failing().then_some(Subject::NodeCertificates))
}
