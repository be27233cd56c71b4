//! Findings and skipped checks, with their wording.

mod advice;
mod conditions;
mod degraded;
mod etcdctl;
mod health;
mod logs;
mod names;
mod nodes;
pub mod operator;
mod quorum;
pub mod refusal;
mod sources;
mod unknown;
mod validity;
pub mod words;

use triage_health::Finding;
use triage_plugin::Context;
pub use unknown::{damage, doubt, is_no_answer_expected, no_members, skipped, unanswered};

use crate::model::{self, Etcd};

pub fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let commands = &context.commands;
    let logged = model::logs::attribute(etcd);
    let mut findings = Vec::from_iter(quorum::at_risk(etcd));
    for (at, member) in etcd.members.iter().enumerate() {
        findings.extend(health::down(etcd, member, commands));
        findings.extend(health::storage(etcd, member, commands));
        findings.extend(health::disputed(etcd, member, commands));
        findings.extend(degraded::of_member(etcd, member));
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
    findings.extend(health::of_strays(etcd, commands));
    findings.extend(degraded::split(etcd));
    findings.extend(sources::findings(etcd));
    findings.extend(sources::endpoints(etcd, commands));
    findings.extend(validity::of_unowned(etcd, commands));
    findings.extend(nodes::legacy_pods(etcd, commands));
    findings.extend(logs::findings(etcd, &logged, commands));
    findings.extend(names::urls_by_name(etcd));
    findings.extend(conditions::unexplained(etcd, &findings, context));
    findings
}
