//! Findings about the operator's resource itself.

use triage::text::some_of;
use triage::{Commands, Finding, Next};

use super::words::{self, object};
use crate::catalogue;
use crate::evidence::message::{self, missing_pods};
use crate::model::Rollout;
use crate::model::blocker::{Cause, quote, revision_blockers};
use crate::model::compare::path::leaves;

pub fn no_new_revision(rollout: &Rollout) -> Option<Finding> {
    let blockers = revision_blockers(rollout.operator);
    let is_reported =
        rollout.blocker.as_ref().is_some_and(|blocker| blocker.cause == Cause::Blocked);
    (!blockers.is_empty() && !is_reported).then(|| {
        let message = "The operator cannot create a new revision, so no change reaches the nodes.";
        Finding::new(&catalogue::REVISION_BLOCKED, object(rollout, None), message)
            .evidence(blockers.iter().map(words::quote))
    })
}

pub fn overrides(rollout: &Rollout) -> Option<Finding> {
    let overrides = &rollout.operator.spec.overrides;
    let paths: Vec<String> = leaves(overrides).iter().map(|(path, _)| path.to_string()).collect();
    let message = match paths[..] {
        _ if overrides.is_null() => return None,
        [] => {
            "The overrides are empty, but they still block minor updates. Remove the field.".into()
        }
        _ => format!("Overrides block minor updates: {}.", some_of(&paths, 8)),
    };
    Some(Finding::new(&catalogue::UNSUPPORTED_OVERRIDE, object(rollout, None), message))
}

pub fn stale_conditions(rollout: &Rollout, commands: &Commands) -> Vec<Finding> {
    let operator = rollout.operator;
    let Some(condition) = operator.raised("MissingStaticPodControllerDegraded") else {
        return Vec::new();
    };
    let finding = |gone: &str| {
        let pods = rollout.evidence.pods.known().iter().map(|pod| &*pod.metadata.name);
        let leftovers: Vec<&str> =
            pods.filter(|pod| message::installer(pod).is_some_and(|it| it.node == gone)).collect();
        let message = format!(
            "The operator reports a missing pod on {gone}, which is no longer one of its nodes. A \
             leftover installer pod causes this. It blocks nothing."
        );
        let object = format!("{}/{gone}", rollout.operand);
        let finding = Finding::new(&catalogue::STALE_CONDITION, object, message)
            .evidence([words::quote(&quote(operator, condition))]);
        let namespace = rollout.operand.namespace();
        let delete = ["delete", "pod", "-n", &namespace].into_iter().chain(leftovers.clone());
        finding.suggest((!leftovers.is_empty()).then(|| Next::command(commands.client(delete))))
    };
    (missing_pods(&condition.message).into_iter())
        .filter(|(_, name)| rollout.nodes.iter().all(|node| node.name != *name))
        .map(|(_, name)| finding(name))
        .collect()
}
