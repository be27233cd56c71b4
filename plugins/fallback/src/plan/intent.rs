//! What `revert` and `redeploy` share in deciding: which operand, and the plan for its edits.

use triage::write::{Change, Plan, Step, Target, Undo};
use triage::{Commands, redact};

use super::edit::{Edit, Patch};
use crate::diagnosis::trouble::{Cause, Trouble, revision_blockers};
use crate::diagnosis::{Diagnosis, Survey, headline};
use crate::gather::is_failed_read;
use crate::operand::Operand;

/// What a writing subcommand decides.
pub enum Verdict {
    Write(Intent),
    /// Nothing is left to write. If a failure still shows, `past` is the revision to get beyond.
    Nothing {
        why: String,
        past: Option<(Operand, u32)>,
    },
    Refuse {
        why: String,
        hints: Vec<String>,
    },
}

impl Verdict {
    pub fn refuse(why: impl Into<String>, hints: impl IntoIterator<Item = String>) -> Self {
        Self::Refuse { why: why.into(), hints: hints.into_iter().collect() }
    }
}

/// A change to one operator's spec.
pub struct Intent {
    pub operand: Operand,
    pub title: String,
    /// The edits in words.
    pub summary: String,
    pub edits: Vec<Edit>,
    pub cautions: Vec<String>,
    /// The revision that its effect must be newer than, if it makes one.
    pub past: Option<u32>,
    pub target: Target,
    patch: Patch,
}

impl Intent {
    pub fn new(diagnosis: &Diagnosis, title: String, summary: String, edits: Vec<Edit>) -> Self {
        let operand = diagnosis.operand;
        let blockers = revision_blockers(diagnosis.operator).into_iter();
        let blockers = blockers.map(|blocker| format!("No new revision may come: {blocker}"));
        Self {
            operand,
            title,
            summary,
            cautions: [outage(diagnosis)].into_iter().chain(blockers).collect(),
            past: Some(diagnosis.latest().unwrap_or(0)),
            target: Target::new(operand.kind(), &diagnosis.operator.metadata),
            patch: Patch::new(&diagnosis.operator.spec, &edits),
            edits,
        }
    }

    /// Whether consent to this covers the other. Which parents go with an edit may differ.
    pub fn is_same_change(&self, other: &Self) -> bool {
        (self.operand, &self.target.uid, &self.edits)
            == (other.operand, &other.target.uid, &other.edits)
    }

    /// The step that is sent.
    pub fn step(&self) -> Step {
        let change = Change::Patch(self.patch.operations());
        Step { summary: self.summary.clone(), target: self.target.clone(), change }
    }

    pub fn undo(&self, commands: &Commands) -> String {
        self.target.patch_command(commands, &self.patch.reversed().printed(false).operations)
    }

    /// The plan that is shown.
    pub fn plan(&self, commands: &Commands) -> Plan {
        let printed = self.patch.printed(self.target.resource_version.is_some());
        let mut cautions = self.cautions.clone();
        if printed.lacks_a_value || self.patch.reversed().printed(false).lacks_a_value {
            cautions.push(format!(
                "A secret is masked as {} in the commands here: they need the real value from you.",
                redact::MASK
            ));
        }
        Plan {
            title: self.title.clone(),
            steps: vec![Step { change: Change::Patch(printed.operations), ..self.step() }],
            cautions,
            undo: Undo::Commands(vec![self.undo(commands)]),
        }
    }
}

fn outage(diagnosis: &Diagnosis) -> String {
    let operand = diagnosis.operand;
    match (diagnosis.nodes.len(), operand) {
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

/// The one operand that is in trouble, or the verdict if there is no such.
pub fn patient<'a>(survey: &'a Survey) -> Result<(&'a Diagnosis<'a>, &'a Trouble), Box<Verdict>> {
    if let Some(reason) = survey.unanswered() {
        let hint = (!survey.diagnoses.is_empty())
            .then(|| "To leave the other operands aside, name one with --operand.".to_owned());
        return Err(Verdict::refuse(reason, hint).into());
    }
    // The pods show a crash loop, and which revision a fallback started.
    for diagnosis in survey.diagnoses.iter().filter(|diagnosis| !diagnosis.is_settled()) {
        if let Some(missing) = diagnosis.evidence.pods.missing().filter(|it| is_failed_read(it)) {
            return Err(Verdict::refuse(missing.to_string(), None).into());
        }
    }
    let troubled: Vec<_> = (survey.diagnoses.iter())
        .filter_map(|diagnosis| Some((diagnosis, diagnosis.trouble.as_ref()?)))
        .collect();
    match troubled[..] {
        [only] => Ok(only),
        [] => {
            let moving = survey.diagnoses.iter().filter(|diagnosis| !diagnosis.is_settled());
            let why =
                ["no revision is failing.".to_owned()].into_iter().chain(moving.map(headline));
            Err(Verdict::Nothing { why: why.collect::<Vec<_>>().join(" "), past: None }.into())
        }
        [(_, first), ..] if troubled.iter().all(|(_, it)| it.cause == Cause::NodeDown) => {
            let hint = "Bring the node back, or remove it from the cluster.".to_owned();
            Err(Verdict::refuse(node_down(first), [hint]).into())
        }
        _ => {
            let names: Vec<&str> = troubled.iter().map(|(it, _)| it.operand.name()).collect();
            let why = format!("several operands are failing: {}", names.join(", "));
            Err(Verdict::refuse(why, ["Name one with --operand.".to_owned()]).into())
        }
    }
}

pub fn node_down(trouble: &Trouble) -> String {
    let name = trouble.node.as_ref().map_or("", |node| &node.name);
    format!("node {name} is not ready, and a new revision would wait for it too")
}
