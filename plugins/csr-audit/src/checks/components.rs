//! Findings about the CSRs that are not a kubelet's, and about conditions that no check knows.

use std::collections::{BTreeMap, HashMap};

use triage_health::{Finding, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::Context;
use triage_text::{count, some_of, time};

use super::advice::Suggestions;
use super::words;
use crate::catalogue::{COMPONENT_CSR_WAITING, CsrState};
use crate::model::component::Component;
use crate::model::controller::OVERDUE_AFTER;
use crate::model::reason::Cause;
use crate::model::{Audit, Case, denial};

pub fn findings(
    audit: &Audit,
    shown: &[&Case],
    suggest: &Suggestions,
    context: &Context,
) -> Vec<Finding> {
    fn series<'a>(case: &Case<'a>) -> (&'a str, &'a str) {
        (
            &case.csr.signer,
            case.csr.request.as_ref().map_or(&case.csr.requester, |it| &it.common_name),
        )
    }
    // Only the newest CSR for an identity matters, and an issued one settles the older ones.
    let rank = |case: &Case| (case.csr.created(), case.csr.state == CsrState::Issued);
    let (mut newest, mut issued) = (HashMap::new(), HashMap::new());
    for case in audit.cases.iter().filter(|case| case.csr.kubelet_cert().is_none()) {
        let all = [Some(&mut newest), (case.csr.state == CsrState::Issued).then_some(&mut issued)];
        for ranks in all.into_iter().flatten() {
            let best = ranks.entry(series(case)).or_insert(rank(case));
            *best = rank(case).max(*best);
        }
    }
    let mut waiting: BTreeMap<Component, Vec<&Case>> = BTreeMap::new();
    let mut findings = Vec::new();
    for &case in shown {
        let csr = case.csr;
        if csr.conditions.iter().any(|condition| condition.is_bad()) {
            let finding = Finding::unexplained(&csr.object(), &csr.conditions, context.now());
            findings.extend(
                finding.map(|it| super::of_csr(it, case).suggest(suggest.show(csr.name()))),
            );
        }
        let Cause::Component(component) = case.judgement.cause else { continue };
        let is_overdue = csr.age(audit.read_at).is_some_and(|age| age >= OVERDUE_AFTER);
        match csr.state {
            _ if issued.get(&series(case)) > Some(&rank(case)) => {}
            CsrState::Pending | CsrState::Approved
                if is_overdue && component.operator().is_some() =>
            {
                waiting.entry(component).or_default().push(case);
            }
            CsrState::Denied | CsrState::Failed
                if newest.get(&series(case)) == Some(&rank(case)) && !denial::is_by_hand(csr) =>
            {
                findings.push(refused(case, component, suggest));
            }
            _ => {}
        }
    }
    findings.extend(
        waiting.into_iter().map(|(it, cases)| component_waiting(audit, it, &cases, suggest)),
    );
    findings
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
    finding.links.subject = component.operator().map(|it| Subject::Operator(it.to_owned()));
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
