//! The check of the operators' own Deployments.

use triage_health::{Finding, OPERATOR_DOWN};
use triage_plugin::{Check, Context, Gap, Needed};

use super::links;
use crate::evidence::Evidence;
use crate::model::Rollouts;
use crate::needs;

pub static CHECK: Check<Rollouts<'static>> = Check {
    name: "deployments",
    summary: "The operators' Deployments were read",
    codes: &[&OPERATOR_DOWN],
    needs: &[Needed::<Rollouts>::Judged(&[&needs::DEPLOYMENTS], gaps)],
    findings,
    ..Check::EMPTY
};

fn findings(rollouts: &Rollouts, context: &Context) -> Vec<Finding> {
    let effect = "No revision is made or rolled out.";
    let down = |evidence: &Evidence| {
        let deployment = evidence.deployment.first()?;
        let subject = links::subject(evidence.operand);
        Finding::operator_down(deployment, subject, effect, context.now(), &context.commands)
    };
    rollouts.evidence.iter().filter_map(down).collect()
}

/// A Deployment is missed only where its operator's status is relied on.
fn gaps(rollouts: &Rollouts, context: &Context) -> Vec<Gap> {
    let deployments = rollouts.known.iter().map(|rollout| &rollout.evidence.deployment);
    deployments.filter_map(|deployment| Gap::without_deployment(deployment, context)).collect()
}
