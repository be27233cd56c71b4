//! Finds the suspects of a blocked rollout.

use serde_json::Value;
use triage_health::object::StaticPodOperator;

use super::blocker::{Blocker, Quote};
use super::compare::path::leaves;
use super::compare::{Comparison, Difference, NotCompared, compare};
use super::naming::names_change;
use super::suspects::{ERROR_INJECTION, Suspects};
use super::trace::Tracer;
use crate::evidence::Evidence;

pub fn suspects(evidence: &Evidence, operator: &StaticPodOperator, blocker: &Blocker) -> Suspects {
    let overrides = as_added(&operator.spec.overrides);
    if blocker.is_installer() {
        let tracer = Tracer::new(evidence.operand, operator, "", &[]);
        let injected = overrides.filter(|set| set.path.is_under(ERROR_INJECTION));
        let all = injected.map(|set| tracer.setting(set)).collect();
        return Suspects { all, ..Suspects::default() };
    }
    if !blocker.may_be_config() {
        return Suspects::default();
    }
    let Comparison { changes, unknown, gaps } = comparison(evidence, operator, blocker);
    let mut suspects = Suspects { unknown, gaps, ..Suspects::default() };
    let message = failure_lines(blocker).join("\n");
    let tracer = Tracer::new(evidence.operand, operator, &message, &changes);
    for change in &changes {
        tracer.sort(change, &mut suspects);
    }
    for set in overrides {
        let path = set.path.to_string();
        if suspects.all.iter().all(|suspect| suspect.path != path) && names_change(&message, &set) {
            suspects.named_unchanged.push(path);
        }
    }
    suspects.all.sort_by_key(|suspect| (!suspect.named, suspect.set_by));
    suspects
}

/// Each override as a change that added it.
fn as_added(overrides: &Value) -> impl Iterator<Item = Difference> {
    let leaves = leaves(overrides).into_iter();
    leaves.map(|(path, value)| Difference { path, from: None, to: Some(value.clone()) })
}

fn comparison(evidence: &Evidence, operator: &StaticPodOperator, blocker: &Blocker) -> Comparison {
    let compared = match blocker.last_good.zip(blocker.failed) {
        Some(pair) => compare(evidence.operand, &evidence.revisions, operator.status.latest, pair),
        None => Err(NotCompared::NoGoodRevision),
    };
    compared.unwrap_or_else(|why| Comparison { unknown: Some(why), ..Comparison::default() })
}

/// What the failed revision itself said. A failure that is history speaks of another revision.
fn failure_lines(blocker: &Blocker) -> Vec<String> {
    let Some(node) = &blocker.node else { return Vec::new() };
    let mut said = Vec::new();
    if let Some(failure) = &node.failure
        && node.failed_revision == blocker.failed
    {
        said.extend_from_slice(&failure.lines);
    }
    if let Some(crash) = node.crash()
        && node.running_revision == blocker.failed
    {
        said.extend_from_slice(&crash.lines);
    }
    for quote in &blocker.quotes {
        if let Quote::Condition { lines, .. } = quote {
            said.extend_from_slice(lines);
        }
    }
    said
}
