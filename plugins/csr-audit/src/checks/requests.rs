//! The check of the CSRs themselves.

use triage_client::{Answer, SourceKind};
use triage_health::{Finding, UNEXPLAINED_CONDITION};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::some_of;

use super::scope::Scope;
use super::{components, trust, waiting};
use crate::catalogue::{
    CODES, COMPONENT_CSR_WAITING, CSR_CONTESTED, CSR_DENIED, CSR_INVALID, CSR_WAITING,
};
use crate::evidence::csr::Csr;
use crate::needs;

pub static CHECK: Check<Scope> = Check {
    name: "requests",
    summary: "All CSRs were read",
    codes: &[
        &CSR_CONTESTED,
        &CSR_DENIED,
        &CSR_WAITING,
        &CSR_INVALID,
        &COMPONENT_CSR_WAITING,
        &UNEXPLAINED_CONDITION,
    ],
    blind_spots: Some(CODES),
    needs: &[Needed::<Scope>::Judged(&[&needs::CSRS], partly_read)],
    never_in: SourceKind::SMALL_DUMPS,
    findings,
};

/// No kind of dump is meant to cut a CSR short.
pub static NONE_CUT_SHORT: Check<Scope> = Check {
    name: CHECK.name,
    blind_spots: CHECK.blind_spots,
    needs: &[Needed::<Scope>::Judged(&[&needs::CSRS], cut_short)],
    ..Check::EMPTY
};

fn findings(scope: &Scope, context: &Context) -> Vec<Finding> {
    let mut findings = trust::contested(scope);
    findings.extend(waiting::denied(scope));
    findings.extend(waiting::waiting(scope));
    findings.extend(trust::invalid(scope));
    findings.extend(components::findings(scope, context));
    findings
}

/// With no CSRs at all, the report has no answer, and says so itself.
fn partly_read(scope: &Scope, _: &Context) -> Vec<Gap> {
    match &scope.audit.evidence.csrs {
        Answer::Partial(_, why) => vec![Gap::new(why)],
        Answer::Complete(_) | Answer::Missing(_) => Vec::new(),
    }
}

fn cut_short(scope: &Scope, _: &Context) -> Vec<Gap> {
    // The API server fills in both.
    let is_cut = |csr: &&Csr| csr.requester.is_empty() || csr.usages.is_empty();
    let names: Vec<&str> =
        scope.audit.evidence.csrs.known().iter().filter(is_cut).map(Csr::name).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let names = some_of(&names, 5);
    vec![Gap::new(format!("{names} has no requester or no usages, so it may be cut short"))]
}
