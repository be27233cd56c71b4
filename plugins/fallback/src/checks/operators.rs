//! The check of each operator's resource: its rollout, its config and its conditions.

use triage_health::Finding;
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::{count, some_of};

use super::rollout::{blocked, other_failure};
use super::{conditions, config};
use crate::catalogue;
use crate::model::strays::Doubt;
use crate::model::{Rollout, Rollouts};
use crate::needs::{INFRASTRUCTURE, OPERATORS, SYSTEM_PODS};

pub static CHECK: Check<Rollouts<'static>> = Check {
    name: "operators",
    summary: "Each operator's resource was read",
    codes: &[
        &catalogue::REVISION_FELL_BACK,
        &catalogue::INSTALLER_FAILED,
        &catalogue::ROLLOUT_STALLED,
        &catalogue::UNSUPPORTED_OVERRIDE,
        &catalogue::POD_UNHEALTHY,
        &catalogue::CONFIG_REJECTED,
        &catalogue::REVISION_BLOCKED,
        &catalogue::STALE_CONDITION,
        &triage_health::UNEXPLAINED_CONDITION,
    ],
    blind_spots: Some(catalogue::CODES),
    // The last two tell a cluster that has no such operators.
    needs: &[Needed::<Rollouts>::Judged(&[&OPERATORS, &INFRASTRUCTURE, &SYSTEM_PODS], gaps)],
    findings,
    ..Check::EMPTY
};

fn findings(rollouts: &Rollouts, context: &Context) -> Vec<Finding> {
    let commands = &context.commands;
    let mut findings = Vec::new();
    for rollout in &rollouts.known {
        findings.extend(blocked(rollout, commands));
        for node in &rollout.nodes {
            findings.extend(other_failure(rollout, node, commands));
        }
        findings.extend(config::no_new_revision(rollout, commands));
        findings.extend(config::rejected(rollout, commands));
        findings.extend(config::overrides(rollout, commands));
        findings.extend(conditions::unexplained(rollout, context));
        findings.extend(conditions::stale(rollout, commands));
    }
    // A resource that tells the state of no node may still have bad conditions.
    for evidence in rollouts.evidence.iter().filter(|evidence| evidence.resource().is_err()) {
        if let Some(operator) = evidence.operator.first() {
            let all = &operator.status.conditions;
            findings.extend(conditions::of_operator(evidence.operand, operator, all, context));
        }
    }
    findings
}

fn gaps(rollouts: &Rollouts, _: &Context) -> Vec<Gap> {
    let mut gaps = unread(rollouts);
    gaps.extend(rollouts.known.iter().filter_map(doubt).map(Gap::new));
    for rollout in &rollouts.known {
        // Only the conditions tell a stalled rollout from a slow one, and an operator writes some.
        let is_moving = !rollout.is_settled() && rollout.blocker.is_none();
        if is_moving && rollout.operator.status.conditions.is_empty() {
            let resource = rollout.operand.resource();
            gaps.push(Gap::new(format!("{resource} has no conditions, so a stall may not show")));
        }
    }
    gaps
}

/// The absent operators share one entry.
pub fn unread(rollouts: &Rollouts) -> Vec<Gap> {
    let (mut gaps, mut absent) = (Vec::new(), Vec::new());
    for (operand, why) in &rollouts.missing {
        if why.is_failed_read() {
            gaps.push(Gap::new(why));
        } else {
            absent.push(operand.resource());
        }
    }
    gaps.dedup();
    if !absent.is_empty() {
        gaps.push(Gap::new(format!("not found: {}", absent.join(", "))));
    }
    gaps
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
