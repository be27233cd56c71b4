//! Findings and skipped checks, with their wording.

pub mod advice;
mod logs;
mod names;
mod nodes;
mod quorum;
mod unknown;
mod validity;
pub mod words;

use triage::{Commands, Finding};
pub use unknown::{no_members, skipped, unanswered};

use crate::model::{self, Etcd};

pub fn findings(etcd: &Etcd, commands: &Commands) -> Vec<Finding> {
    let logged = model::logs::attribute(etcd);
    let mut findings = Vec::from_iter(quorum::at_risk(etcd));
    for (at, member) in etcd.members.iter().enumerate() {
        findings.extend(names::peer(etcd, at, &logged, commands));
        findings.extend(names::source(etcd, at, commands));
        findings.extend(names::serving(etcd, member, commands));
        findings.extend(validity::dates(etcd, member, commands));
        findings.extend(validity::trust(etcd, at, commands));
        findings.extend(validity::fitness(etcd, at, commands));
        findings.extend(validity::differences(etcd, member, commands));
        findings.extend(quorum::snapshot(etcd, at));
        findings.extend(nodes::moved(etcd, member, commands));
        findings.extend(nodes::uncovered(etcd, member, commands));
    }
    findings.extend(validity::of_unowned(etcd));
    findings.extend(nodes::legacy_pods(etcd, commands));
    findings.extend(logs::findings(etcd, &logged, commands));
    findings.extend(names::urls_by_name(etcd));
    findings
}
