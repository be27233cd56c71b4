//! Bad conditions that no other finding explains, and those that are late to clear.

use triage_health::object::{Condition, StaticPodOperator};
use triage_health::{Commands, Finding, Next};
use triage_plugin::Context;

use super::advice::next_step;
use super::links;
use super::words::{self, object};
use crate::catalogue::{self, Operand};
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
    let scrubbed = |it: &Condition| Condition {
        message: scrub(&it.message, &operator.spec.overrides),
        ..it.clone()
    };
    let conditions: Vec<Condition> = conditions.into_iter().map(scrubbed).collect();
    let finding = Finding::unexplained(operand.name(), &conditions, context.now())?;
    let next = next_step(operand, Fix::ReadOperatorLog, &context.commands);
    Some(finding.of(links::subject(operand)).suggest(next))
}

pub fn unexplained(rollout: &Rollout, context: &Context) -> Vec<Finding> {
    let (operand, open) = (rollout.operand, rollout.conditions(Standing::Unexplained));
    let of_pods = rollout.helpers_to_check(context).filter_map(|pod| {
        let name = &pod.metadata.name;
        let finding = Finding::unexplained(&format!("pod/{name}"), &pod.status.conditions, context.now())?;
        let guard = name.contains("-guard-").then(|| {
            format!("a guard pod is ready only while {operand} answers on its node; if it is not, drains wait")
        });
        let next = next_step(operand, Fix::DescribePod(name.clone()), &context.commands);
        Some(finding.of(links::subject(operand)).evidence(guard).suggest(next))
    });
    of_operator(operand, rollout.operator, open, context).into_iter().chain(of_pods).collect()
}

pub fn stale(rollout: &Rollout, commands: &Commands) -> Vec<Finding> {
    let late = rollout.conditions(Standing::Stale).map(|condition| {
        let message = format!(
            "{} is still True, but every node has {}. The operator clears it some minutes later.",
            condition.kind,
            words::revision(rollout.latest())
        );
        Finding::new(&catalogue::STALE_CONDITION, object(rollout.operand, None), message)
    });
    late.chain(removed_nodes(rollout, commands)).collect()
}

fn removed_nodes(rollout: &Rollout, commands: &Commands) -> Vec<Finding> {
    let operator = rollout.operator;
    let Some(condition) = operator.raised("MissingStaticPodControllerDegraded") else {
        return Vec::new();
    };
    let finding = |gone: &str| {
        let pods = installers(rollout.evidence.pods.known()).filter(|(name, _)| name.node == gone);
        let leftovers: Vec<&str> = pods.map(|(_, pod)| &*pod.metadata.name).collect();
        let message = format!(
            "The operator reports a missing pod on {gone}, which is no longer one of its nodes. A \
             leftover installer pod causes this. It blocks nothing."
        );
        let object = format!("{}/{gone}", rollout.operand);
        let finding = Finding::new(&catalogue::STALE_CONDITION, object, message)
            .evidence([words::quote(&quote(operator, condition))]);
        let namespace = rollout.operand.namespace();
        let delete = ["delete", "pod", "-n", &namespace].into_iter().chain(leftovers.clone());
        finding.suggest((!leftovers.is_empty()).then(|| Next::write(commands.client(delete))))
    };
    (missing_pods(&condition.message).into_iter())
        .filter(|(_, name)| rollout.nodes.iter().all(|node| node.name != *name))
        .map(|(_, name)| finding(name))
        .collect()
}
