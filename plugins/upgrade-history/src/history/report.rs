//! The report's fields.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::objects::{Risk, State};
use crate::parse::{Precondition, Stage};
use crate::release;

/// The record of each update, and what stands in the way of the next.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct History {
    /// The newest version that was applied in full.
    pub current_version: Option<String>,
    pub channel: Option<String>,
    /// The entries of the history, newest first.
    pub updates: Vec<Update>,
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
    /// What stands in the way of the next update.
    pub blockers: Vec<Blocker>,
    /// Whether `spec.desiredUpdate.force` is true.
    pub force_in_spec: Option<bool>,
    /// The program that last set it, from `managedFields`.
    pub force_set_by: Option<String>,
    /// The judgement of `--to`. Null without that flag.
    pub target: Option<Gate>,
    /// The audit logs' writes of the spec, oldest first.
    pub spec_writes: Vec<Request>,
}

/// One entry of the history.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    /// It may be empty, or repeat another entry's.
    pub version: String,
    pub image: String,
    /// The version before it. Null for the install, and where pruning may have dropped it.
    pub from: Option<String>,
    pub state: State,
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
    /// The history's `verified`. It says nothing of preconditions.
    pub signature_verified: Option<bool>,
    pub forced: Forced,
    /// The evidence for `forced`, whatever its value.
    pub forced_because: String,
    /// Whether `forced` is deduced, and not stated by the cluster.
    pub forced_inferred: bool,
    /// Whether force passed a failed signature check.
    pub signature_waived: Option<bool>,
    /// Why the signature check failed, if that is recorded.
    pub signature_error: Option<String>,
    /// The blocking preconditions that force passed.
    pub waived: Vec<Waiver>,
    /// False if more may have been waived than is recorded.
    pub waived_complete: bool,
    /// The preconditions that only warned. They need no force.
    pub warnings: Vec<Precondition>,
    /// The risks that the administrator accepted by name.
    pub accepted_risks: Vec<String>,
    /// From the audit logs.
    pub requested_by: Option<Request>,
}

impl Update {
    pub fn label(&self) -> &str {
        release::label(&self.version, &self.image)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Completed,
    Running,
    /// Another request replaced it. It need not have failed.
    Superseded,
    /// It is refused now. Only releases up to early 4.10 make an entry for that.
    Refused,
    /// Probably refused, and then withdrawn.
    Cancelled,
}

/// How an entry relates to the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hop {
    Install,
    Patch,
    /// To another minor or major version.
    Minor,
    Rollback,
    /// Back to the running release after a cancelled request: no real rollback.
    Return,
    /// The same version with another digest.
    MultiArch,
    /// The same digest, as under a mirror's name.
    SameRelease,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Forced {
    Yes,
    No,
    Unknown,
}

/// A blocking precondition that force passed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Waiver {
    #[serde(flatten)]
    pub precondition: Precondition,
    /// Deduced from the cluster's state, as no record of the waiver is left.
    pub inferred: bool,
}

/// A write of the ClusterVersion's spec.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub at: Timestamp,
    pub user: String,
    pub impersonated_user: Option<String>,
    pub user_agent: String,
    /// The version or image asked for.
    pub release: Option<String>,
    pub force: Option<bool>,
    /// Whether it withdrew the request.
    pub cleared: Option<bool>,
    /// The log has no body, so only its time ties it to an update.
    pub inferred: bool,
}

/// A request that the version operator did not accept.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    pub version: String,
    pub image: String,
    /// When it was first seen refused.
    pub at: Option<Timestamp>,
    pub stage: Stage,
    pub message: String,
    pub preconditions: Vec<Precondition>,
    /// It is still requested, and still refused.
    pub standing: bool,
    /// An update to this release began afterwards.
    pub started_later: bool,
}

impl Refusal {
    pub fn label(&self) -> &str {
        release::label(&self.version, &self.image)
    }
}

/// One cause of Upgradeable=False.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Blocker {
    /// `cluster-version` for the version operator's own causes.
    pub operator: String,
    pub reason: String,
    pub message: String,
    pub since: Option<Timestamp>,
    /// Whether patch updates pass it. Null on 4.3, whose early releases blocked those too.
    pub minor_only: Option<bool>,
}

/// The operators are named by their ClusterOperators.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Running {
    /// The version operator's own account.
    pub message: Option<String>,
    /// The message of its Failing condition, if that is true.
    pub failing: Option<String>,
    /// The operators that report the new version. Null where versions cannot tell, as in a
    /// multi-arch migration.
    pub done: Option<Vec<String>>,
    pub not_done: Option<Vec<String>>,
    pub waiting_on: Vec<Wait>,
}

/// An operator that the update waits on.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Wait {
    pub operator: String,
    /// `not Available`, `Degraded` or `Progressing`.
    pub state: Option<&'static str>,
    /// Since when it has been so during this update.
    pub since: Option<Timestamp>,
    pub seconds: Option<f64>,
    pub message: Option<String>,
}

/// What an update to one version would meet.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gate {
    pub version: String,
    pub hop: Hop,
    /// Whether a precondition would refuse it.
    pub blocked: Option<bool>,
    /// The blockers that stop this hop.
    pub blockers: Vec<Blocker>,
    /// The blockers that may stop it.
    pub possible_blockers: Vec<Blocker>,
    /// The other preconditions that it fails.
    pub preconditions: Vec<Precondition>,
    /// Whether the update service lists it for this cluster. Null if the cluster has no list.
    pub offered: Option<bool>,
    /// Null if it is not listed, or its risks could not be evaluated.
    pub recommended: Option<bool>,
    /// The cluster's verdict on the risks.
    pub recommendation: Option<String>,
    /// Its declared risks, which need not all apply to this cluster.
    pub risks: Vec<Risk>,
    pub unhealthy_operators: Vec<Unhealthy>,
    pub paused_pools: Vec<String>,
    /// Whether all operators and pools were read.
    pub complete: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Unhealthy {
    pub operator: String,
    /// `not Available` or `Degraded`.
    pub state: &'static str,
    pub since: Option<Timestamp>,
    pub message: String,
}
