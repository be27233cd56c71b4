//! `wait`: how it ended, and the words for how far it has come.

use schemars::JsonSchema;
use serde::Serialize;
use triage_plugin::write::Look;

use super::{OperandReport, headline};
use crate::args::Until;
use crate::catalogue::Operand;
use crate::checks::words;
use crate::model::blocker::revision_blockers;
use crate::model::goal::{Shortfall, Stage};
use crate::model::node::Node;
use crate::model::{Rollout, Rollouts};

/// How a wait ended.
#[derive(Debug, Serialize, JsonSchema)]
pub struct WaitResult {
    pub goal: Until,
    pub reached: bool,
    /// As last seen. Revisions are not compared during a wait, so there are no suspects.
    pub operands: Vec<OperandReport>,
}

pub struct Ending {
    pub is_reached: bool,
    pub summary: String,
}

pub fn operands(rollouts: &Rollouts) -> Vec<OperandReport> {
    rollouts.known.iter().map(OperandReport::without_suspects).collect()
}

pub fn look(stage: Stage) -> Look<Ending> {
    match stage {
        Stage::Reached(rollouts) => {
            let summary = rollouts.into_iter().map(headline).collect::<Vec<_>>().join(" ");
            Look::Over(Ending { is_reached: true, summary })
        }
        Stage::Failed(rollout, why) => {
            Look::Over(Ending { is_reached: false, summary: shortfall((rollout, why)) })
        }
        Stage::Pending(pending) => {
            Look::Waiting(pending.into_iter().map(shortfall).collect::<Vec<_>>().join(" "))
        }
        Stage::NoFallbackYet => Look::Waiting("No node has fallen back.".to_owned()),
        Stage::Unreadable(why) => Look::Unreadable(why.to_owned()),
    }
}

fn shortfall((rollout, why): (&Rollout, Shortfall)) -> String {
    let operand = rollout.operand;
    match why {
        Shortfall::NodesBehind => headline(rollout),
        Shortfall::NoRevisionAfter(past) => no_revision(rollout, past),
        Shortfall::PodsUnknown(why) => format!("The pods of {operand} are unknown: {why}."),
        Shortfall::NotReadyOn(node) => format!("{operand} is not ready on {node}."),
    }
}

fn no_revision(rollout: &Rollout, past: u32) -> String {
    let why = match (&revision_blockers(rollout.operator)[..], rollout.operand) {
        ([], Operand::Etcd) => {
            "its operator may be down, or waiting until etcd can lose a member safely".to_owned()
        }
        ([], _) => "its operator may be down, or the change did not alter the merged config".into(),
        (blockers, _) => blockers.iter().map(words::quote).collect::<Vec<_>>().join("; "),
    };
    format!("{} has no revision newer than {past}: {why}.", rollout.operand)
}

/// `rolling-out, runs 7, target 8`.
pub fn progress(node: &Node) -> String {
    let mut line = node.state.name().to_owned();
    for (role, revision) in [("runs", node.running_revision), ("target", node.target_revision)] {
        if let Some(revision) = revision {
            line += &format!(", {role} {revision}");
        }
    }
    line
}
