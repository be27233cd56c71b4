//! Bad conditions that no other finding explains, and those that are late to clear.

use triage_health::object::{Condition, Pod, StaticPodOperator};
use triage_health::{Commands, Finding, Next};
use triage_plugin::Context;

use super::advice::next_step;
use super::links;
use super::words::{self, object};
use crate::catalogue::{Operand, STALE_CONDITION};
use crate::evidence::message::missing_pods;
use crate::evidence::pods::installers;
use crate::model::Rollout;
use crate::model::blocker::quote;
use crate::model::compare::secret::scrub;
use crate::model::conditions::Standing;
use crate::model::fix::Fix;

pub fn of_operator<'a>(
    operand: Operand,
    operator: &StaticPodOperator,
    conditions: impl IntoIterator<Item = &'a Condition>,
    context: &Context,
) -> Option<Finding> {
    let scrubbed = |condition: &Condition| Condition {
        message: scrub(&condition.message, &operator.spec.overrides),
        ..condition.clone()
    };
    let conditions: Vec<Condition> = conditions.into_iter().map(scrubbed).collect();
    let finding = Finding::unexplained(operand.name(), &conditions, context.now())?;
    let next = next_step(operand, Fix::ReadOperatorLog, &context.commands);
    Some(finding.of(links::subject(operand)).suggest(next))
}

pub fn unexplained(rollout: &Rollout, context: &Context) -> Vec<Finding> {
    let (operand, open) = (rollout.operand, rollout.conditions(Standing::Unexplained));
    let mut findings = Vec::from_iter(of_operator(operand, rollout.operator, open, context));
    for pod in rollout.helpers_to_check(context) {
        findings.extend(of_pod(operand, pod, context));
    }
    findings
}

fn of_pod(operand: Operand, pod: &Pod, context: &Context) -> Option<Finding> {
    let (name, conditions) = (&pod.metadata.name, &pod.status.conditions);
    let mut finding = Finding::unexplained(&format!("pod/{name}"), conditions, context.now())?;
    if name.contains("-guard-") {
        finding.evidence.push(format!(
            "a guard pod is ready only while {operand} answers on its node; if it is not, drains wait"
        ));
    }
    let next = next_step(operand, Fix::DescribePod(name.clone()), &context.commands);
    Some(finding.of(links::subject(operand)).suggest(next))
}

pub fn stale(rollout: &Rollout, commands: &Commands) -> Vec<Finding> {
    let mut findings = Vec::new();
    for condition in rollout.conditions(Standing::Stale) {
        let message = format!(
            "{} is still True, but every node has {}. The operator clears it some minutes later.",
            condition.kind,
            words::revision(rollout.latest())
        );
        findings.push(Finding::new(&STALE_CONDITION, object(rollout.operand, None), message));
    }
    if let Some(condition) = rollout.operator.raised("MissingStaticPodControllerDegraded") {
        let quoted = words::quote(&quote(rollout.operator, condition));
        for (_, name) in missing_pods(&condition.message) {
            if rollout.node(name).is_none() {
                findings.push(removed_node(rollout, name, commands).evidence([&quoted]));
            }
        }
    }
    findings
}

fn removed_node(rollout: &Rollout, gone: &str, commands: &Commands) -> Finding {
    let message = format!(
        "The operator reports a missing pod on {gone}, which is no longer one of its nodes. A \
         leftover installer pod causes this. It blocks nothing."
    );
    let finding = Finding::new(&STALE_CONDITION, format!("{}/{gone}", rollout.operand), message);
    let pods = installers(rollout.evidence.pods.known()).filter(|(name, _)| name.node == gone);
    let leftovers: Vec<&str> = pods.map(|(_, pod)| &*pod.metadata.name).collect();
    if leftovers.is_empty() {
        return finding;
    }
    let namespace = rollout.operand.namespace();
    let delete = ["delete", "pod", "-n", &namespace].into_iter().chain(leftovers);
    finding.suggest(Next::write(commands.client(delete)))
}
