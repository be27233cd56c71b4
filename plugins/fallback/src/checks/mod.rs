//! Findings and skipped checks, with their wording. A finding holds no time relative to now, so
//! that it reads the same from a cluster and from its dump.

mod advice;
pub mod describe;
mod operator;
mod pods;
mod rollout;
pub mod words;

use triage::{Commands, Finding, Skipped};

use crate::catalogue;
use crate::model::{Rollout, Rollouts};

pub fn findings(rollout: &Rollout, commands: &Commands) -> Vec<Finding> {
    let mut findings = Vec::from_iter(rollout::blocked(rollout, commands));
    for node in &rollout.nodes {
        findings.extend(rollout::other_failure(rollout, node));
        findings.extend(pods::unhealthy(rollout, node, commands));
    }
    findings.extend(operator::no_new_revision(rollout));
    findings.extend(operator::overrides(rollout));
    findings.extend(operator::stale_conditions(rollout, commands));
    findings
}

/// The operators and pods that were not read. The absent operators share one entry.
pub fn skipped(rollouts: &Rollouts) -> Vec<Skipped> {
    let (unread, absent): (Vec<_>, Vec<_>) =
        rollouts.missing.iter().partition(|(_, why)| why.is_failed_read());
    let absent: Vec<String> = absent.iter().map(|(operand, _)| operand.resource()).collect();
    let mut reasons: Vec<String> = unread.iter().map(|(_, why)| why.to_string()).collect();
    reasons.dedup();
    reasons.extend((!absent.is_empty()).then(|| format!("not found: {}", absent.join(", "))));
    let operators = reasons.iter().map(|reason| Skipped::new(&catalogue::OPERATORS, reason));
    let pods = rollouts.known.iter().filter_map(|rollout| rollout.evidence.pods.gap());
    operators.chain(pods.map(|gap| Skipped::new(&catalogue::PODS, gap))).collect()
}

pub fn skipped_comparison(rollout: &Rollout) -> Option<Skipped> {
    let why = words::not_compared(rollout.suspects.unknown.as_ref()?);
    Some(Skipped::new(&catalogue::REVISIONS, format!("{}: {why}", rollout.operand)))
}
