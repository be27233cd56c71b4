//! `revisions`: the revisions that are kept, each with its reason and where it runs.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_plugin::{Context, Gap, Report};

use crate::catalogue::Operand;
use crate::checks;
use crate::evidence::Evidence;
use crate::evidence::revision::Revision;
use crate::model::node::Node;
use crate::model::{Rollout, Rollouts};

/// The revisions of each operand.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RevisionList {
    pub operands: Vec<OperandRevisions>,
}

/// One operand's revisions.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperandRevisions {
    pub name: Operand,
    pub latest_revision: Option<u32>,
    /// Newest first: those that are kept, and those that a node's status names.
    pub revisions: Vec<RevisionReport>,
}

/// One revision.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevisionReport {
    pub revision: u32,
    pub created: Option<Timestamp>,
    /// What differed from the revision just before it, in the operator's words.
    pub reason: Option<String>,
    /// Its ConfigMaps are gone. Null if that is unknown.
    pub pruned: Option<bool>,
    /// The operator has not finished copying it.
    pub incomplete: bool,
    pub running_on: Vec<String>,
    pub target_of: Vec<String>,
    /// The nodes whose last failure it is, even if that is over.
    pub failed_on: Vec<String>,
}

fn list(rollout: &Rollout) -> OperandRevisions {
    let (revisions, nodes) = (&rollout.evidence.revisions, &rollout.nodes);
    let named = (nodes.iter())
        .flat_map(|node| [node.running_revision, node.target_revision, node.failed_revision])
        .chain([rollout.latest()]);
    let numbers: BTreeSet<u32> = revisions.kept.keys().copied().chain(named.flatten()).collect();
    OperandRevisions {
        name: rollout.operand,
        latest_revision: rollout.latest(),
        revisions: numbers.into_iter().rev().map(|number| describe(number, rollout)).collect(),
    }
}

fn describe(number: u32, rollout: &Rollout) -> RevisionReport {
    let revisions = &rollout.evidence.revisions;
    let kept = revisions.kept.get(&number);
    let is_whole = revisions.extent.all().is_some() && !revisions.kept.is_empty();
    RevisionReport {
        revision: number,
        created: kept.and_then(Revision::created),
        reason: kept.and_then(Revision::reason).map(str::to_owned),
        pruned: (kept.is_some() || is_whole).then_some(kept.is_none()),
        incomplete: kept.is_some_and(Revision::is_incomplete),
        running_on: names(rollout, |node| node.running_revision == Some(number)),
        target_of: names(rollout, |node| node.target_revision == Some(number)),
        failed_on: names(rollout, |node| node.failed_revision == Some(number)),
    }
}

fn names(rollout: &Rollout, is_wanted: impl Fn(&&Node) -> bool) -> Vec<String> {
    rollout.nodes.iter().filter(is_wanted).map(|node| node.name.clone()).collect()
}

pub fn build(evidence: &[Evidence], context: &Context) -> Report<RevisionList> {
    let rollouts = Rollouts::of(evidence, context);
    let operands: Vec<OperandRevisions> = rollouts.known.iter().map(list).collect();
    let latest = operands.iter().map(|operand| match operand.latest_revision {
        Some(latest) => format!("{} {latest}", operand.name),
        None => format!("{} none", operand.name),
    });
    let summary = match rollouts.unanswered() {
        Some(reason) if operands.is_empty() => format!("Cannot read the revisions: {reason}."),
        _ => format!("Latest revisions: {}.", latest.collect::<Vec<_>>().join(", ")),
    };
    let mut skipped = checks::unread(&rollouts);
    for Rollout { evidence, .. } in &rollouts.known {
        if let Some(why) = evidence.revisions.extent.unknown() {
            skipped.push(checks::revisions::CHECK.skipped(Gap::new(why)));
        }
    }
    let report = Report::new(context, summary, RevisionList { operands }, Vec::new(), skipped);
    match rollouts.unanswered() {
        Some(reason) => report.unanswered(reason),
        None => report,
    }
}
