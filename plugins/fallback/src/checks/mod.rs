//! Findings and skipped checks, with their wording. A finding holds no time relative to now, so
//! that it reads the same from a cluster and from its dump.

pub mod advice;
mod conditions;
pub mod describe;
mod failure;
mod links;
mod operator;
mod pods;
pub mod rollout;
pub mod words;

use triage_health::Finding;
use triage_plugin::{Context, Skipped};
use triage_text::{count, some_of};

use crate::catalogue;
use crate::evidence::Evidence;
use crate::model::strays::{self, Doubt};
use crate::model::{Rollout, Rollouts};

pub fn findings(rollout: &Rollout, context: &Context) -> Vec<Finding> {
    let commands = &context.commands;
    let mut findings = Vec::from_iter(rollout::blocked(rollout, commands));
    findings.extend(pods::all_down(rollout, context));
    for node in &rollout.nodes {
        findings.extend(rollout::other_failure(rollout, node, commands));
        findings.extend(pods::of_node(rollout, node, commands));
    }
    findings.extend(pods::none_at_all(rollout, commands));
    findings.extend(operator::no_new_revision(rollout, commands));
    findings.extend(operator::rejected_config(rollout, commands));
    findings.extend(conditions::unexplained(rollout, context));
    findings.extend(operator::overrides(rollout, commands));
    findings.extend(conditions::stale(rollout, commands));
    findings
}

/// What the evidence shows that no operator's status speaks of.
pub fn beyond_the_status(evidence: &Evidence, context: &Context) -> Vec<Finding> {
    let (operand, commands) = (evidence.operand, &context.commands);
    let effect = "No revision is made or rolled out.";
    let down = |it| {
        Finding::operator_down(
            it,
            links::subject(operand),
            effect,
            context.now(),
            &context.commands,
        )
    };
    let mut findings = Vec::from_iter(evidence.deployment.first().and_then(down));
    for node in strays::nodes(evidence, context) {
        findings.extend(failure::of_node(operand, &node, commands));
        findings.extend(pods::unhealthy(operand, &node, commands));
    }
    if let Some(operator) = evidence.operator.first().filter(|_| evidence.resource().is_err()) {
        let all = &operator.status.conditions;
        findings.extend(conditions::of_operator(operand, operator, all, context));
    }
    findings
}

/// Why the status of this operand cannot be taken as whole.
pub fn doubt(rollout: &Rollout) -> Option<String> {
    let sign = match rollout.doubt()? {
        Doubt::PodsOn(nodes) => {
            format!("{} also has a pod on {}", rollout.operand, some_of(&nodes, 4))
        }
        Doubt::Counted(nodes) => format!("its conditions count {nodes}"),
    };
    let (resource, listed) = (rollout.operand.resource(), count(rollout.nodes.len(), "node"));
    Some(format!(
        "{resource} lists {listed}, but {sign}: it is cut off, or a node was just removed"
    ))
}

/// Only the conditions tell a stalled rollout from a slow one, and an operator always writes some.
pub fn skipped_conditions(rollout: &Rollout) -> Option<Skipped> {
    let is_blind = rollout.operator.status.conditions.is_empty()
        && !rollout.is_settled()
        && rollout.blocker.is_none();
    let reason =
        format!("{} has no conditions, so a stall may not show", rollout.operand.resource());
    is_blind.then(|| Skipped::new(&catalogue::OPERATORS, reason))
}

/// Pods that are there, and do not say whether they work.
pub fn skipped_health(rollout: &Rollout) -> Option<Skipped> {
    let pods = rollout.nodes.iter().filter_map(|node| node.pod.as_ref());
    let silent: Vec<&str> = pods
        .filter(|pod| pod.ready.is_none() && pod.crash.is_none())
        .map(|pod| &*pod.name)
        .collect();
    let reason = format!("no Ready condition in {}", some_of(&silent, 3));
    (!silent.is_empty()).then(|| Skipped::new(&catalogue::PODS, reason))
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

pub fn skipped_deployments(rollouts: &Rollouts, context: &Context) -> Vec<Skipped> {
    let mut skipped = Vec::new();
    for rollout in &rollouts.known {
        let deployment = &rollout.evidence.deployment;
        skipped.extend(Skipped::without_deployment(&catalogue::DEPLOYMENTS, deployment, context));
    }
    skipped.dedup();
    skipped
}

pub fn skipped_comparison(rollout: &Rollout) -> Option<Skipped> {
    let why = words::not_compared(rollout.suspects.unknown.as_ref()?);
    Some(Skipped::new(&catalogue::REVISIONS, format!("{}: {why}", rollout.operand)))
}
