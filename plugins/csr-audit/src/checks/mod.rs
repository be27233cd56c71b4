//! Findings and skipped checks, with their wording. A finding holds no time relative to now, so
//! that it reads the same from a cluster and from its dump.

pub mod advice;
mod cluster;
pub mod expiry;
pub mod rules;
mod skipped;
mod trust;
mod waiting;
pub mod words;

use advice::Suggestions;
pub use skipped::skipped;
use triage::Finding;

use crate::args::Filter;
use crate::model::{Audit, Case};

/// `shown` are the CSRs that pass the filter.
pub fn findings(
    audit: &Audit,
    shown: &[&Case],
    filter: &Filter,
    suggest: &Suggestions,
) -> Vec<Finding> {
    let mut findings = Vec::from_iter(cluster::halt(audit, suggest));
    findings.extend(trust::suspicious(audit, shown, suggest));
    findings.extend(trust::contested(audit, shown, suggest));
    findings.extend(waiting::unissued(audit, shown, suggest));
    findings.extend(waiting::waiting(audit, shown, suggest));
    findings.extend(trust::granted(audit, shown, suggest));
    findings.extend(trust::invalid(shown, suggest));
    findings.extend(cluster::silent_nodes(audit, filter));
    findings.extend(cluster::stale_gauge(audit));
    findings
}
