//! Findings and skipped checks, with their wording. A finding holds no time relative to now, so
//! that it reads the same from a cluster and from its dump.

pub mod advice;
mod cluster;
mod components;
pub mod expiry;
mod nodes;
pub mod rules;
mod skipped;
mod trust;
mod waiting;
pub mod words;

use advice::Suggestions;
pub use skipped::skipped;
use triage_health::{Finding, Subject};
use triage_plugin::Context;

use crate::args::Filter;
use crate::model::{Audit, Case, denial};

/// `shown` are the CSRs that pass the filter.
pub fn findings(
    audit: &Audit,
    shown: &[&Case],
    filter: &Filter,
    suggest: &Suggestions,
    context: &Context,
) -> Vec<Finding> {
    let denials = denial::denials(audit);
    let mut findings = Vec::from_iter(cluster::signer_down(audit, suggest));
    findings.extend(cluster::halt(audit, suggest));
    findings.extend(trust::suspicious(audit, shown, suggest));
    findings.extend(trust::contested(audit, shown, suggest));
    findings.extend(waiting::unissued(audit, shown, suggest));
    let denied = denials.iter().filter(|it| it.newest.passes(filter));
    findings.extend(denied.map(|it| waiting::denied(it, suggest)));
    findings.extend(waiting::waiting(audit, shown, suggest));
    findings.extend(cluster::approver_down(audit, suggest, context));
    findings.extend(trust::granted(audit, shown, suggest));
    findings.extend(trust::invalid(shown, suggest));
    findings.extend(components::findings(audit, shown, suggest, context));
    findings.extend(nodes::findings(audit, &denials, filter, context));
    findings.extend(cluster::stale_gauge(audit));
    findings
}

/// The subject is the node that the CSR names, if it names one.
fn of_csr(mut finding: Finding, case: &Case) -> Finding {
    finding.links.subject = case.csr.node().map(|node| Subject::Node(node.to_owned()));
    finding
}

fn about_csr(mut finding: Finding, case: &Case, headline: String) -> Finding {
    finding.links.headline = Some(headline);
    of_csr(finding, case)
}
