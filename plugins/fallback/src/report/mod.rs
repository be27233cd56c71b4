//! The JSON shape and the first line of each report.

pub mod diff;
pub mod revisions;
mod summary;
#[cfg(test)]
mod tests;
pub mod wait;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
pub use summary::headline;
use triage_plugin::{Context, Report};

use crate::catalogue::Operand;
use crate::checks::describe::describe;
use crate::checks::{self, CHECKS, words};
use crate::evidence::Evidence;
use crate::model::compare::Unseen;
use crate::model::node::Node;
use crate::model::suspects::{SetBy, Suspect};
use crate::model::{Rollout, Rollouts};

/// Which revision runs on each control-plane node, and why the latest does not.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Inspection {
    /// The operands whose operator's resource was read.
    pub operands: Vec<OperandReport>,
}

/// One static-pod operator's rollout.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperandReport {
    pub name: Operand,
    /// Null if no revision has been made.
    pub latest_revision: Option<u32>,
    pub nodes: Vec<Node>,
    /// The node on which the rollout failed or stalled.
    pub held_up_by: Option<String>,
    /// How the suspects were found. Null if no revision has failed, if its installer did, and in a wait.
    pub comparison: Option<ComparisonReport>,
    /// Likeliest first.
    pub suspects: Vec<SuspectReport>,
}

/// The comparison of the failed revision with the last good one.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ComparisonReport {
    pub last_good_revision: Option<u32>,
    pub failed_revision: Option<u32>,
    /// Why their config could not be compared. If set, an empty `suspects` clears nothing.
    pub unknown_because: Option<String>,
    /// What else differs: changes that the operator makes by itself, which nothing points to.
    pub routine_changes: Vec<String>,
    /// Other parts that could not be compared.
    pub not_compared: Vec<String>,
}

/// A change that may have broken the failed revision.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Suspect")]
pub struct SuspectReport {
    /// The config key as `revert --path` takes it, a place in the pod manifest, or an object.
    pub path: String,
    /// In the failed revision. Null if it is not there, or is a Secret's or a certificate's content.
    pub value: Value,
    /// In the last good revision.
    pub previous: Value,
    /// Why it is a suspect, and where it is set.
    pub because: String,
    pub source: SetBy,
    /// The resource to change, if that is known.
    pub resource: Option<String>,
    /// The failure's message names it.
    pub named: bool,
    /// What changed, in words.
    #[serde(skip)]
    pub change: Vec<String>,
}

pub fn build(evidence: &[Evidence], context: &Context) -> Report<Inspection> {
    let rollouts = Rollouts::of(evidence, context);
    let body = Inspection { operands: rollouts.known.iter().map(OperandReport::new).collect() };
    if let Some(platform) = rollouts.platform {
        let summary = format!("Does not apply: {}.", platform.reason());
        return Report::new(context, summary, body, Vec::new(), Vec::new())
            .not_applicable(platform.reason());
    }
    let mut checked = CHECKS.run(&rollouts, context);
    checks::sort(&mut checked, &rollouts);
    let summary = summary::of(&rollouts, &checked.findings);
    let mut report = Report::new(context, summary, body, checked.findings, checked.skipped);
    if let Some(reason) = rollouts.unanswered() {
        report = report.unanswered(reason);
    }
    for doubt in rollouts.known.iter().filter_map(checks::operators::doubt) {
        report = report.unanswered(doubt);
    }
    if context.is_small_dump() { report.beyond_the_source() } else { report }
}

impl OperandReport {
    fn new(rollout: &Rollout) -> Self {
        let (blocker, suspects) = (rollout.blocker.as_ref(), &rollout.suspects);
        let comparison =
            blocker.filter(|blocker| blocker.may_be_config()).map(|blocker| ComparisonReport {
                last_good_revision: blocker.last_good,
                failed_revision: blocker.failed,
                unknown_because: suspects.unknown.as_ref().map(words::not_compared),
                routine_changes: words::routine(&suspects.routine),
                not_compared: suspects.gaps.iter().map(words::not_compared).collect(),
            });
        let suspects = suspects.all.iter().map(SuspectReport::new).collect();
        Self { comparison, suspects, ..Self::without_suspects(rollout) }
    }

    fn without_suspects(rollout: &Rollout) -> Self {
        Self {
            name: rollout.operand,
            latest_revision: rollout.latest(),
            nodes: rollout.nodes.clone(),
            held_up_by: rollout.blocking_node().map(|node| node.name.clone()),
            comparison: None,
            suspects: Vec::new(),
        }
    }
}

impl SuspectReport {
    fn new(suspect: &Suspect) -> Self {
        let ((previous, value), change) = match &suspect.values {
            Some(values) => {
                (values.masked(), describe(&values.path, values.from.as_ref(), values.to.as_ref()))
            }
            None => (Default::default(), vec![words::unseen(Unseen::Changed)]),
        };
        Self {
            path: suspect.path.clone(),
            value,
            previous,
            because: words::because(suspect),
            source: suspect.set_by,
            resource: suspect.resource.clone(),
            named: suspect.named,
            change,
        }
    }
}
