//! Findings about the operator's spec, and the config that it reads.

use triage_health::{Commands, Finding, Next};
use triage_text::some_of;

use super::advice::next_step;
use super::links;
use super::words::{self, object};
use crate::catalogue;
use crate::model::blocker::{Cause, quote, revision_blockers};
use crate::model::compare::path::leaves;
use crate::model::fix::Fix;
use crate::model::{Rollout, origin};

pub fn no_new_revision(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, blockers) = (rollout.operand, revision_blockers(rollout.operator));
    if blockers.is_empty() || rollout.blocker.as_ref().is_some_and(|it| it.cause == Cause::Blocked)
    {
        return None;
    }
    let rejected: Vec<String> =
        rollout.rejected_overrides.iter().map(|it| it.to_string()).collect();
    let (headline, why) = if rollout.operator.is_unmanaged() {
        (format!("{operand} is {}", rollout.operator.spec.management_state), String::new())
    } else if !rejected.is_empty() {
        let paths = some_of(&rejected, 3);
        let why = format!(
            " The override {paths} has the wrong type. A flag's value must be a list of strings."
        );
        let is_flag = |flags| rollout.rejected_overrides.iter().any(|path| path.is_under(flags));
        let why = match operand.arguments_key().is_some_and(is_flag) {
            true => why,
            false => format!(" The override {paths} has the wrong type."),
        };
        (format!("{operand}'s operator rejects the override {paths}"), why)
    } else if rollout.waits_for_quorum() {
        let headline = format!("{operand} gets no new revision while a member is down");
        (headline, " It waits until etcd can lose a member safely.".to_owned())
    } else {
        (format!("{operand}'s operator cannot create a new revision"), String::new())
    };
    let message =
        format!("The operator cannot create a new revision, so no change reaches the nodes.{why}");
    let members = rollout.nodes.iter().filter(|_| rollout.waits_for_quorum());
    let finding = Finding::new(&catalogue::REVISION_BLOCKED, object(operand, None), message)
        .about(links::subject(operand), headline)
        .caused_by(members.filter_map(|node| links::cause(operand, node)))
        .evidence(blockers.iter().map(words::quote));
    Some(finding.suggest(next_step(operand, Fix::of_no_revision(rollout), commands)))
}

pub fn rejected_config(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, condition) = (rollout.operand, rollout.rejected_config?);
    let resource = origin::of_message(&condition.message);
    let what = resource.unwrap_or("the cluster's config");
    let message = format!(
        "The operator rejects a setting of {what}, so that setting does not reach the nodes."
    );
    let next = match resource {
        Some(resource) => Next::advice(format!("Fix the setting in {resource}.")),
        None => next_step(operand, Fix::ReadOperatorLog, commands),
    };
    let finding = Finding::new(&catalogue::CONFIG_REJECTED, object(operand, None), message).about(
        links::subject(operand),
        format!("{operand}'s operator rejects a setting of {what}"),
    );
    Some(finding.evidence([words::quote(&quote(rollout.operator, condition))]).suggest(next))
}

pub fn overrides(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, overrides) = (rollout.operand, &rollout.operator.spec.overrides);
    let paths: Vec<String> = leaves(overrides).iter().map(|(path, _)| path.to_string()).collect();
    let message = match paths[..] {
        _ if overrides.is_null() => return None,
        [] => {
            "The overrides are empty, but they still block minor updates. Remove the field.".into()
        }
        _ => format!("Overrides block minor updates: {}.", some_of(&paths, 8)),
    };
    // Beside a failure, only that finding says what to remove.
    let is_calm = rollout.blocker.is_none() && rollout.rejected_overrides.is_empty();
    let revert = commands.plugin(["revert", "--operand", operand.name()]);
    let next =
        Next::advice(format!("To remove one that you no longer need, run `{revert} --path PATH`."));
    let finding = Finding::new(&catalogue::UNSUPPORTED_OVERRIDE, object(operand, None), message)
        .about(
            links::subject(operand),
            format!("{operand} has overrides that block minor updates"),
        );
    Some(finding.suggest((is_calm && !paths.is_empty()).then_some(next)))
}
