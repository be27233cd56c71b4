//! `redeploy`: whether to force a new revision of the same config.

use triage::{Commands, text};

use super::edit::{Edit, REASON};
use super::plan::{Intent, Verdict, node_down};
use crate::compare::path::Path;
use crate::diagnosis::Diagnosis;
use crate::diagnosis::suspects::Source;
use crate::diagnosis::trouble::{Cause, Trouble};

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Redeploy {
    /// Redeploy even though a suspect is still in place, or a node that is down holds up the rollout
    #[arg(long)]
    pub force: bool,
}

impl Redeploy {
    pub fn decide(&self, diagnosis: &Diagnosis, trouble: &Trouble, commands: &Commands) -> Verdict {
        let operand = diagnosis.operand;
        let inspect = commands.again(["--operand", operand.name()]);
        let Some(failed) = trouble.failed else {
            return Verdict::refuse(format!("{operand} has no revision to redeploy"), [inspect]);
        };
        let current = diagnosis.operator.spec.force_redeployment_reason.as_deref();
        if let Some(retried) = answered(diagnosis, trouble, failed) {
            let why = format!("a redeploy was already asked for: {}.", current.unwrap_or_default());
            return Verdict::Nothing { why, past: Some((operand, retried)) };
        }
        let objection = objection(diagnosis, trouble);
        if let Some(why) = objection.as_ref().filter(|_| !self.force) {
            return Verdict::refuse(why, [inspect, "To redeploy anyway, add --force.".to_owned()]);
        }
        // The operator makes a revision only when this text changes.
        let reason = format!("{REASON_PREFIX}{failed}");
        let summary = format!("set {REASON} to \"{reason}\"");
        let (from, to) = (current.map(Into::into), Some(reason.into()));
        let edits = vec![Edit { path: Path::of([REASON]), from, to }];
        let title = format!("Redeploy {operand} with its config as it is");
        let mut intent = Intent::new(diagnosis, title, summary, edits);
        intent.cautions.extend(objection.map(|why| format!("Forced, although {why}.")));
        intent
            .cautions
            .push("The undo changes the reason again, so it starts a rollout too.".into());
        Verdict::Write(intent)
    }
}

const REASON_PREFIX: &str = "kubectl-fallback: retry of revision ";

/// The revision whose redeploy covers this failure. Behind a node that is down, or a stuck
/// operator, the redeploy's own revision is never tried: that is the same failure, not a new one.
fn answered(diagnosis: &Diagnosis, trouble: &Trouble, failed: u32) -> Option<u32> {
    let reason = diagnosis.operator.spec.force_redeployment_reason.as_deref();
    let retried = reason.and_then(|reason| reason.strip_prefix(REASON_PREFIX)?.parse::<u32>().ok());
    let was_tried = trouble
        .node
        .as_ref()
        .is_some_and(|node| [node.running_revision, node.failed_revision].contains(&Some(failed)));
    let oldest = diagnosis.nodes.iter().map(|node| node.current_revision).min().flatten();
    retried.filter(|_| retried == Some(failed) || (!was_tried && retried > oldest))
}

/// Why the same config would fail again.
fn objection(diagnosis: &Diagnosis, trouble: &Trouble) -> Option<String> {
    let lineup = &diagnosis.lineup;
    let in_place = lineup.prime().iter().filter(|suspect| suspect.source != Source::Withdrawn);
    let in_place: Vec<&String> =
        in_place.map(|suspect| &suspect.path).chain(&lineup.named_unchanged).collect();
    let may_hide_one = diagnosis.has_overrides() || diagnosis.evidence.revisions.is_unread;
    match (&lineup.blind, &in_place[..]) {
        _ if trouble.cause == Cause::NodeDown => Some(node_down(trouble)),
        (_, [_, ..]) => Some(format!(
            "a suspect is still in place, and would be deployed again: {}",
            text::some_of(&in_place, 5)
        )),
        (Some(reason), []) if may_hide_one => {
            Some(format!("whether the config is at fault is unknown: {reason}"))
        }
        _ => None,
    }
}
