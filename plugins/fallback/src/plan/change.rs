//! A change to an operator's spec, and its plan.

use triage_health::Commands;
use triage_health::object::StaticPodOperator;
use triage_plugin::write::{self, Change, Plan, Step, Target, Undo};
use triage_text::redact;

use super::edit::{Edit, Patch};
use crate::catalogue::Operand;
use crate::checks::words;
use crate::model::Rollout;
use crate::model::blocker::revision_blockers;
use crate::model::revert::Effect;

/// A change to one operator's spec.
pub struct SpecChange {
    pub operand: Operand,
    pub title: String,
    /// The edits in words.
    pub summary: String,
    pub edits: Vec<Edit>,
    pub cautions: Vec<String>,
    /// The revision that its effect must be newer than, if it is sure to make one.
    pub past: Option<u32>,
    pub target: Target,
    patch: Patch,
}

impl SpecChange {
    pub fn new(
        rollout: &Rollout,
        title: String,
        summary: String,
        edits: Vec<Edit>,
        effect: Effect,
    ) -> Self {
        let operand = rollout.operand;
        let blockers = revision_blockers(rollout.operator).into_iter();
        let blockers = blockers.map(|blocker| {
            format!("The operator may not create a new revision: {}", words::quote(&blocker))
        });
        let cautions = match effect {
            Effect::NoRevision => Vec::new(),
            Effect::Perhaps => vec![format!(
                "This makes a new revision only if the merged config changes. {}",
                outage(rollout)
            )],
            Effect::NewRevision => [outage(rollout)].into_iter().chain(blockers).collect(),
        };
        Self {
            operand,
            title,
            summary,
            cautions,
            past: (effect == Effect::NewRevision).then(|| rollout.latest().unwrap_or(0)),
            target: Target::new(operand.kind(), &rollout.operator.metadata),
            patch: Patch::new(&rollout.operator.spec, &edits),
            edits,
        }
    }

    /// Whether consent to this covers the other. Which parents go with an edit may differ.
    pub fn is_same_change(&self, other: &Self) -> bool {
        (self.operand, &self.target.uid, &self.edits)
            == (other.operand, &other.target.uid, &other.edits)
    }

    pub fn is_made(&self, operator: &StaticPodOperator) -> bool {
        self.edits.iter().all(|edit| edit.is_made(&operator.spec))
    }

    /// Whether its undo can only be read from the backup.
    fn has_secret(&self) -> bool {
        let undo = serde_json::json!(self.patch.reversed().tested());
        self.patch.has_secret() || redact::has_secret(&undo.to_string())
    }

    pub fn step(&self) -> Step {
        let patch = write::Patch {
            operations: self.patch.operations(),
            printed: self.patch.printed(self.target.resource_version.is_some()),
            secret_undo: self.has_secret().then(|| self.patch.reversed().tested()),
        };
        let change = Change::Patch(patch);
        Step { summary: self.summary.clone(), target: self.target.clone(), change }
    }

    /// `None` if it would hold a secret.
    pub fn printed_undo(&self, commands: &Commands) -> Option<String> {
        if self.has_secret() {
            return None;
        }
        Some(self.target.patch_command(commands, &self.patch.reversed().tested()))
    }

    pub fn plan(&self, commands: &Commands) -> Plan {
        Plan {
            title: self.title.clone(),
            steps: vec![self.step()],
            cautions: self.cautions.clone(),
            undo: self.printed_undo(commands).map_or(Undo::Saved, Undo::Command),
        }
    }
}

fn outage(rollout: &Rollout) -> String {
    let operand = rollout.operand;
    match (rollout.nodes.len(), operand) {
        (1, Operand::KubeApiserver | Operand::Etcd) => format!(
            "The new revision restarts the only {operand}: the API will be down for a few minutes."
        ),
        (1, _) => format!("The new revision restarts the only {operand}."),
        (2, Operand::Etcd) => {
            "The new revision restarts both etcd members in turn, and each restart loses quorum."
                .to_owned()
        }
        (nodes, _) => {
            format!("The new revision restarts {operand} on {nodes} nodes, one at a time.")
        }
    }
}
