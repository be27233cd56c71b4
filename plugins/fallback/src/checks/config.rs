//! Findings about the operator's spec, and the config that it reads.

use triage_health::{Commands, Finding, Next};
use triage_text::some_of;

use super::advice::next_step;
use super::links;
use super::words::{self, object};
use crate::catalogue;
use crate::model::blocker::{Cause, quote, revision_blockers};
use crate::model::compare::path::Path;
use crate::model::fix::Fix;
use crate::model::{Rollout, origin};

pub fn no_new_revision(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, blockers) = (rollout.operand, revision_blockers(rollout.operator));
    if blockers.is_empty() || rollout.cause() == Some(Cause::Blocked) {
        return None;
    }
    let mut message =
        "The operator cannot create a new revision, so no change reaches the nodes.".to_owned();
    let rejected = &rollout.rejected_overrides;
    let headline = if rollout.operator.is_unmanaged() {
        format!("{operand} is {}", rollout.operator.spec.management_state)
    } else if !rejected.is_empty() {
        let paths = some_of(&Vec::from_iter(rejected.iter().map(Path::to_string)), 3);
        message += &format!(" The override {paths} has the wrong type.");
        if let Some(flags) = operand.arguments_key()
            && rejected.iter().any(|path| path.is_under(flags))
        {
            message += " A flag's value must be a list of strings.";
        }
        format!("{operand}'s operator rejects the override {paths}")
    } else if rollout.waits_for_quorum() {
        message += " It waits until etcd can lose a member safely.";
        format!("{operand} gets no new revision while a member is down")
    } else {
        format!("{operand}'s operator cannot create a new revision")
    };
    let mut finding = Finding::new(&catalogue::REVISION_BLOCKED, object(operand, None), message)
        .about(links::subject(operand), headline)
        .evidence(blockers.iter().map(words::quote));
    if rollout.waits_for_quorum() {
        finding =
            finding.caused_by(rollout.nodes.iter().filter_map(|node| links::cause(operand, node)));
    }
    Some(finding.suggest(next_step(operand, Fix::of_no_revision(rollout), commands)))
}

pub fn rejected(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, condition) = (rollout.operand, rollout.rejected_config?);
    let resource = origin::of_message(&condition.message);
    let what = resource.unwrap_or("the cluster's config");
    let message = format!(
        "The operator rejects a setting of {what}, so that setting does not reach the nodes."
    );
    let headline = format!("{operand}'s operator rejects a setting of {what}");
    let next = match resource {
        Some(resource) => Next::advice(format!("Fix the setting in {resource}.")),
        None => next_step(operand, Fix::ReadOperatorLog, commands),
    };
    let finding = Finding::new(&catalogue::CONFIG_REJECTED, object(operand, None), message)
        .about(links::subject(operand), headline);
    Some(finding.evidence([words::quote(&quote(rollout.operator, condition))]).suggest(next))
}

pub fn overrides(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    if rollout.operator.spec.overrides.is_null() {
        return None;
    }
    let (operand, paths) = (rollout.operand, rollout.override_paths());
    let message = if paths.is_empty() {
        "The overrides are empty, but they still block minor updates. Remove the field.".into()
    } else {
        format!("Overrides block minor updates: {}.", some_of(&paths, 8))
    };
    let headline = format!("{operand} has overrides that block minor updates");
    let finding = Finding::new(&catalogue::UNSUPPORTED_OVERRIDE, object(operand, None), message)
        .about(links::subject(operand), headline);
    // Beside a failure, only that finding says what to remove.
    if paths.is_empty() || rollout.blocker.is_some() || !rollout.rejected_overrides.is_empty() {
        return Some(finding);
    }
    let revert = commands.plugin(["revert", "--operand", operand.name()]);
    let advice = format!("To remove one that you no longer need, run `{revert} --path PATH`.");
    Some(finding.suggest(Next::advice(advice)))
}
