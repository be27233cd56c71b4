//! The JSON shape of the update history.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{Risk, UpdateState};
use triage_health::{Finding, Severity};
use triage_plugin::Context;

use super::health::{NodeReport, PoolReport, Progress, UnhealthyOperator};
use crate::checks::words;
use crate::evidence::parse::Precondition;
use crate::evidence::release;
use crate::model::History;
use crate::model::blockers::Blocker;
use crate::model::cluster::Cluster;
use crate::model::force::{Forced, Waiver};
use crate::model::gate::{self, Gate, Unhealthy};
use crate::model::progress::Running;
use crate::model::requests::{self, RefusedRequest, Request};
use crate::model::updates::{self, Hop, Outcome, Update};

/// Each update, what holds the running one, and what blocks the next.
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
    /// How the newest update or install is going. Null once it has reached every node.
    pub progress: Option<Progress>,
    pub pools: Vec<PoolReport>,
    /// Every node that was read, and those that only a pool's or an operator's message names.
    pub nodes: Vec<NodeReport>,
    /// The whole list of Nodes was read.
    #[serde(skip)]
    pub has_every_node: bool,
    /// The operators that are Degraded or not Available, worst first.
    pub unhealthy_operators: Vec<UnhealthyOperator>,
    /// The hosted cluster that the report is about, as `NAMESPACE/NAME`.
    pub hosted: Option<String>,
    /// The hosted clusters in the input that the report is not about.
    pub other_hosted: Vec<String>,
    /// The release that the spec asks for, if it has been neither accepted nor refused yet.
    pub pending: Option<String>,
    /// The requests that were refused, newest first.
    pub refused: Vec<RefusedRequest>,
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
    /// False if any finding is an error. Null if none is, and evidence is missing.
    pub safe: Option<bool>,
    /// Whether OpenShift supports an update between these two versions.
    pub supported: Option<bool>,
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

impl Inspection {
    /// A sentence on the install or update that has not reached every node.
    pub fn running_now(&self) -> Option<String> {
        let newest = self.progress.as_ref().and(self.updates.first())?;
        let what = if newest.install { "install of" } else { "update to" };
        Some(format!("The {what} {} is not finished.", newest.label()))
    }

    pub(super) fn of_health(cluster: &Cluster) -> Self {
        let now = cluster.now;
        Self {
            progress: cluster.course.as_ref().map(Progress::new),
            pools: cluster.pools.iter().map(PoolReport::new).collect(),
            nodes: cluster.nodes.iter().map(|node| NodeReport::new(node, now)).collect(),
            has_every_node: cluster.inputs.nodes.all().is_some(),
            unhealthy_operators: cluster
                .unhealthy
                .iter()
                .map(|fault| UnhealthyOperator::new(fault, now))
                .collect(),
            hosted: cluster.hosted.map(|hosted| hosted.id()),
            ..Self::default()
        }
    }

    pub(super) fn add_history(
        &mut self,
        history: &History,
        cluster: &Cluster,
        findings: &[Finding],
        context: &Context,
    ) {
        let (version, is_force_set) = (history.version, history.is_force_set());
        let force_set_by = if is_force_set { version.metadata.force_manager() } else { None };
        let current = history.updates.iter().find(|update| update.outcome == Outcome::Completed);
        *self = Self {
            current_version: current.map(|update| update.label().to_owned()),
            channel: history.channel().map(Into::into),
            upgradeable: history.is_upgradeable(),
            updates: history.updates.iter().map(UpdateReport::new).collect(),
            pruned: Some(updates::is_pruned(version)),
            running: history.running.clone(),
            pending: history.pending.clone(),
            refused: history.refused.clone(),
            blockers: history.blockers.iter().map(BlockerReport::new).collect(),
            force_in_spec: Some(is_force_set),
            force_set_by: force_set_by.map(Into::into),
            target: history
                .gate
                .as_ref()
                .map(|gate| GateReport::new(gate, cluster, findings, context)),
            spec_writes: history.inputs.writes.iter().map(requests::of_write).collect(),
            ..std::mem::take(self)
        };
    }
}

impl UpdateReport {
    fn new(update: &Update) -> Self {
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
            signature_error: force.risks.signature_waived.clone(),
            waived: force.waived.iter().map(waiver).collect(),
            waived_complete: force.is_complete,
            warnings: force.risks.preconditions.clone(),
            accepted_risks: force.risks.accepted.clone(),
            requested_by: update.request.clone(),
        }
    }

    pub fn label(&self) -> &str {
        release::label(&self.version, &self.image)
    }

    pub fn waived_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        if self.signature_waived == Some(true) {
            names.push("the signature check".to_owned());
        }
        for waiver in &self.waived {
            let basis = if waiver.inferred { " (inferred)" } else { "" };
            names.push(format!("{}{basis}", waiver.precondition.name));
        }
        names
    }
}

impl BlockerReport {
    fn new(blocker: &Blocker) -> Self {
        let message = words::blocker_message(blocker);
        let Blocker { operator, reason, since, minor_only, .. } = blocker.clone();
        Self { operator, reason, message, since, minor_only }
    }
}

impl GateReport {
    fn new(gate: &Gate, cluster: &Cluster, findings: &[Finding], context: &Context) -> Self {
        let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
        let operators = cluster.operators.known().iter();
        let paused = cluster.pools.iter().filter(|pool| pool.is_paused);
        Self {
            version: gate.version.clone(),
            hop: gate.hop,
            safe: (has_error || (cluster.is_sure_of(gate) && context.failed_read().is_none()))
                .then_some(!has_error),
            supported: gate.from.as_ref().map(|_| gate.unsupported.is_none()),
            blocked: gate.blocked,
            blockers: gate.blockers.iter().map(BlockerReport::new).collect(),
            possible_blockers: gate.possible_blockers.iter().map(BlockerReport::new).collect(),
            preconditions: gate.preconditions.iter().map(words::precondition).collect(),
            offered: gate.offered,
            recommended: gate.recommended,
            recommendation: gate.recommendation.clone(),
            risks: gate.risks.clone(),
            unhealthy_operators: operators
                .filter_map(|operator| gate::unhealthy(operator))
                .collect(),
            paused_pools: paused.map(|pool| pool.name.to_owned()).collect(),
            complete: cluster.operators.all().is_some() && cluster.inputs.pools.all().is_some(),
        }
    }
}
