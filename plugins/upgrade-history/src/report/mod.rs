//! The JSON shape and the first line of each report.

mod summary;
pub mod timeline;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage::object::{Risk, UpdateState};
use triage::{Context, Error, Report};

use crate::args::Target;
use crate::checks::{self, words};
use crate::evidence::parse::Precondition;
use crate::evidence::{Evidence, release};
use crate::model::History;
use crate::model::blockers::Blocker;
use crate::model::force::{Forced, Waiver};
use crate::model::gate::{Gate, Unhealthy};
use crate::model::inputs::Inputs;
use crate::model::progress::Running;
use crate::model::requests::{self, Refusal, Request};
use crate::model::updates::{self, Hop, Outcome, Update};

/// Each update, and what blocks the next one.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// The newest version that was applied in full.
    pub current_version: Option<String>,
    pub channel: Option<String>,
    /// The entries of the history, newest first.
    pub updates: Vec<UpdateReport>,
    /// Whether the cluster may have dropped entries from the history.
    pub pruned: Option<bool>,
    /// How far the running update or install is. Null if none runs.
    pub running: Option<Running>,
    /// The release that the spec asks for, if it has been neither accepted nor refused yet.
    pub pending: Option<String>,
    /// The requests that were refused, newest first.
    pub refused: Vec<Refusal>,
    /// Whether nothing blocks a minor update.
    pub upgradeable: Option<bool>,
    /// What blocks the next update.
    pub blockers: Vec<BlockerReport>,
    /// Whether `spec.desiredUpdate.force` is true.
    pub force_in_spec: Option<bool>,
    /// The program that last set it, from `managedFields`.
    pub force_set_by: Option<String>,
    /// The result of `--to`. Null without that flag.
    pub target: Option<GateReport>,
    /// The writes to the spec in the audit logs, oldest first.
    pub spec_writes: Vec<Request>,
}

/// One entry of the history.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Update")]
pub struct UpdateReport {
    /// It may be empty, or repeat another entry's.
    pub version: String,
    pub image: String,
    /// The version before it. Null for the install, and where pruning may have dropped it.
    pub from: Option<String>,
    pub state: UpdateState,
    pub outcome: Outcome,
    pub hop: Hop,
    /// It replaced an update that had not completed.
    pub retarget: bool,
    pub started_at: Option<Timestamp>,
    /// For a Partial entry, when the next one replaced it.
    pub completed_at: Option<Timestamp>,
    /// For a running update, so far.
    pub duration_seconds: Option<f64>,
    pub install: bool,
    /// The history's `verified`. It is only about the signature.
    pub signature_verified: Option<bool>,
    pub forced: Forced,
    /// The evidence for `forced`, whatever its value.
    pub forced_because: String,
    /// Whether `forced` is inferred, and not stated by the cluster.
    pub forced_inferred: bool,
    /// Whether force bypassed a failed signature check.
    pub signature_waived: Option<bool>,
    /// Why the signature check failed, if that is recorded.
    pub signature_error: Option<String>,
    /// The blocking preconditions that force bypassed.
    pub waived: Vec<WaiverReport>,
    /// False if more may have been bypassed than is recorded.
    pub waived_complete: bool,
    /// The preconditions that only warned. They need no force.
    pub warnings: Vec<Precondition>,
    /// The risks that the administrator accepted by name.
    pub accepted_risks: Vec<String>,
    /// From the audit logs.
    pub requested_by: Option<Request>,
}

/// A blocking precondition that force bypassed.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Waiver")]
pub struct WaiverReport {
    #[serde(flatten)]
    pub precondition: Precondition,
    /// Inferred from the cluster's state, because no record of it remains.
    pub inferred: bool,
}

/// One cause of Upgradeable=False.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Blocker")]
pub struct BlockerReport {
    /// `cluster-version` for the CVO's own causes.
    pub operator: String,
    pub reason: String,
    pub message: String,
    pub since: Option<Timestamp>,
    /// Whether it blocks only minor updates. Null on 4.3, whose early releases blocked those too.
    pub minor_only: Option<bool>,
}

/// Whether the cluster can update to one version.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Gate")]
pub struct GateReport {
    pub version: String,
    pub hop: Hop,
    /// Whether a precondition would refuse it.
    pub blocked: Option<bool>,
    /// The blockers that block this update.
    pub blockers: Vec<BlockerReport>,
    /// The blockers that may block it.
    pub possible_blockers: Vec<BlockerReport>,
    /// The other preconditions that it fails.
    pub preconditions: Vec<Precondition>,
    /// Whether the update service lists it for this cluster. Null if the cluster has no list.
    pub offered: Option<bool>,
    /// Null if it is not listed, or its risks could not be evaluated.
    pub recommended: Option<bool>,
    /// The message of its Recommended condition.
    pub recommendation: Option<String>,
    /// Its declared risks. Some may not apply to this cluster.
    pub risks: Vec<Risk>,
    pub unhealthy_operators: Vec<Unhealthy>,
    pub paused_pools: Vec<String>,
    /// Whether all operators and pools were read.
    pub complete: bool,
}

pub fn build(
    evidence: Evidence,
    target: Option<&Target>,
    context: &Context,
) -> Result<Report<Inspection>, Error> {
    let inputs = Inputs::of(evidence, context)?;
    let history = match History::of(&inputs, target, context.as_of) {
        Ok(history) => history,
        Err(reason) => {
            let (summary, body) =
                (format!("Cannot read the update history: {reason}."), Inspection::default());
            return Ok(
                Report::new(context, summary, body, Vec::new(), Vec::new()).unanswered(reason)
            );
        }
    };
    let (findings, skipped) =
        (checks::findings(&history, &context.commands), checks::skipped(&history));
    let body = Inspection::new(history);
    Ok(Report::new(context, summary::of(&body, &findings), body, findings, skipped))
}

impl Inspection {
    fn new(history: History) -> Self {
        let (version, is_force_set) = (history.version, history.is_force_set());
        let current = history.updates.iter().find(|it| it.outcome == Outcome::Completed);
        Self {
            current_version: current.map(|update| update.label().to_owned()),
            channel: history.channel().map(Into::into),
            upgradeable: history.is_upgradeable(),
            updates: history.updates.into_iter().map(UpdateReport::new).collect(),
            pruned: Some(updates::is_pruned(version)),
            running: history.running,
            pending: history.pending,
            refused: history.refused,
            blockers: history.blockers.into_iter().map(BlockerReport::new).collect(),
            force_in_spec: Some(is_force_set),
            force_set_by: version.metadata.force_manager().filter(|_| is_force_set).map(Into::into),
            target: history.gate.map(GateReport::new),
            spec_writes: history.inputs.writes.iter().map(requests::of_write).collect(),
        }
    }
}

impl UpdateReport {
    fn new(update: Update) -> Self {
        let Update { entry, force, .. } = update;
        let waiver = |waiver: &Waiver| WaiverReport {
            precondition: words::precondition(&waiver.precondition),
            inferred: waiver.is_inferred,
        };
        Self {
            version: entry.version.clone(),
            image: entry.image.clone(),
            from: update.previous.map(|previous| previous.version.clone()),
            state: entry.state,
            outcome: update.outcome,
            hop: update.hop,
            retarget: update.is_retarget,
            started_at: entry.started_time,
            completed_at: entry.completion_time,
            duration_seconds: update.seconds,
            install: update.hop == Hop::Install,
            signature_verified: entry.verified,
            forced: force.reason.forced(),
            forced_because: words::force_reason(&force.reason),
            forced_inferred: force.reason.is_inferred(),
            signature_waived: force.signature_waived,
            signature_error: force.risks.signature_waived,
            waived: force.waived.iter().map(waiver).collect(),
            waived_complete: force.is_complete,
            warnings: force.risks.preconditions,
            accepted_risks: force.risks.accepted,
            requested_by: update.request,
        }
    }

    pub fn label(&self) -> &str {
        release::label(&self.version, &self.image)
    }

    pub fn waived_names(&self) -> Vec<String> {
        let signature =
            (self.signature_waived == Some(true)).then(|| "the signature check".to_owned());
        let preconditions = self.waived.iter().map(|it| {
            format!("{}{}", it.precondition.name, if it.inferred { " (inferred)" } else { "" })
        });
        signature.into_iter().chain(preconditions).collect()
    }
}

impl BlockerReport {
    fn new(blocker: Blocker) -> Self {
        let message = words::blocker_message(&blocker);
        let Blocker { operator, reason, since, minor_only, .. } = blocker;
        Self { operator, reason, message, since, minor_only }
    }
}

impl GateReport {
    fn new(gate: Gate) -> Self {
        Self {
            version: gate.version,
            hop: gate.hop,
            blocked: gate.blocked,
            blockers: gate.blockers.into_iter().map(BlockerReport::new).collect(),
            possible_blockers: gate.possible_blockers.into_iter().map(BlockerReport::new).collect(),
            preconditions: gate.preconditions.iter().map(words::precondition).collect(),
            offered: gate.offered,
            recommended: gate.recommended,
            recommendation: gate.recommendation,
            risks: gate.risks,
            unhealthy_operators: gate.unhealthy_operators,
            paused_pools: gate.paused_pools,
            complete: gate.complete,
        }
    }
}
