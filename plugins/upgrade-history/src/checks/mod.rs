//! Findings and skipped checks, with their wording.

mod advice;
mod budgets;
pub mod causes;
mod course;
pub mod gaps;
mod gate;
pub mod health;
mod nodes;
mod pools;
mod requests;
mod stale;
pub mod timeline;
mod updates;
pub mod words;

use triage_health::{Finding, Objection};
use triage_plugin::{Context, Skipped};

use crate::catalogue;
use crate::model::History;
use crate::model::cluster::Cluster;
use crate::model::inputs::BadLines;

/// Within one severity, the deepest link of a chain comes first. With a target, whatever would keep
/// the update from starting or ending is an error.
pub fn findings(cluster: &Cluster, has_target: bool, context: &Context) -> Vec<Finding> {
    let history = cluster.history.as_ref().ok();
    let gate = has_target.then_some(Objection::Update);
    let mut findings = history.map(|it| of_requests(it, cluster, context)).unwrap_or_default();
    findings.extend(nodes::stuck(cluster, context));
    findings.extend(nodes::no_ready_worker(cluster, context));
    findings.extend(nodes::not_ready(cluster, context));
    findings.extend(health::hosted(cluster, context));
    findings.extend(pools::held(cluster, gate, context));
    findings.extend(pools::would_halt(cluster, gate, context));
    findings.extend(stale::operators_down(cluster, gate, context));
    findings.extend(stale::idle_pools(cluster, gate, context));
    findings.extend(health::operators(cluster, gate, context));
    findings.extend(history.and_then(|it| course::delayed(it, cluster, context)));
    findings.extend(history.and_then(|it| health::failing(it, cluster, context)));
    findings.extend(stale::disagreements(cluster, context));
    findings.extend(nodes::in_no_pool(cluster, gate, context));
    findings.extend(nodes::unexplained(cluster, context));
    findings.extend(pools::unexplained(cluster, context));
    findings.extend(health::unexplained_operators(cluster, context));
    findings.extend(history.and_then(|it| health::unexplained_version(it, cluster, context)));
    findings.extend(pools::paused(cluster, gate, context));
    findings.extend(budgets::will_block(cluster, gate, context));
    findings.extend(history.into_iter().flat_map(|it| of_updates(it, cluster, context)));
    findings
}

fn of_requests(history: &History, cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let (mut findings, commands) = (Vec::new(), &context.commands);
    let standing = history.refused.iter().filter(|refusal| refusal.standing);
    findings.extend(standing.map(|refusal| requests::refused(refusal, history, commands)));
    findings.extend(requests::will_be_blocked(history, commands));
    if let Some(gate) = &history.gate {
        findings.extend(gate::findings(gate, history, cluster, commands));
    }
    findings
}

fn of_updates(history: &History, cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let (mut findings, commands) = (Vec::new(), &context.commands);
    findings.extend(history.gate.as_ref().and(gate::force_left_set(history, commands)));
    findings.extend(updates::unfinished(history, cluster, commands));
    findings.extend(health::no_updates(history, context));
    for (index, update) in history.updates.iter().enumerate() {
        findings.extend(updates::forced(update, history.hosted.is_some()));
        let next = history.updates[..index].last();
        findings.extend(next.and_then(|next| updates::abandoned(update, next)));
    }
    findings
}

fn skipped_lines(bad_lines: &[(String, BadLines)]) -> impl Iterator<Item = Skipped> {
    bad_lines.iter().map(|(file, lines)| {
        Skipped::new(&catalogue::RECORDS, format!("{file}: {}", words::bad_lines(lines)))
    })
}
