//! `--to`: whether the cluster can update to one version.

use jiff::Timestamp;
use schemars::JsonSchema;
use semver::Version;
use serde::Serialize;
use triage_health::object::{ClusterOperator, ClusterVersion, Risk, Status, UpdateState};

use super::blockers::{self, Blocker};
use super::precondition::{FailedPrecondition, failed_by_hop, is_giant};
use super::progress::{OperatorState, unhealthy_condition};
use super::updates::{self, Hop};
use crate::args::Target;
use crate::evidence::parse::Precondition;
use crate::evidence::release;
use crate::evidence::snapshots::current_refusal;

/// The fields are described on the report's `GateReport`.
pub struct Gate {
    pub version: String,
    pub to: Version,
    pub hop: Hop,
    pub blocked: Option<bool>,
    pub blockers: Vec<Blocker>,
    pub possible_blockers: Vec<Blocker>,
    pub preconditions: Vec<FailedPrecondition>,
    pub offered: Option<bool>,
    pub recommended: Option<bool>,
    pub recommendation: Option<String>,
    pub risks: Vec<Risk>,
    /// The version that it is judged from.
    pub from: Option<Version>,
    pub unsupported: Option<Unsupported>,
}

/// Why OpenShift does not support an update, whether or not the cluster would refuse it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unsupported {
    Downgrade,
    SkipsMinor,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Unhealthy {
    pub operator: String,
    /// `not Available` or `Degraded`.
    #[schemars(with = "String")]
    pub state: OperatorState,
    pub since: Option<Timestamp>,
    pub message: String,
}

/// Whether a blocker blocks an update.
pub fn stops(blocker: &Blocker, version: &ClusterVersion, to: &Version) -> Option<bool> {
    match is_minor_update(version, to) {
        Some(true) => Some(true),
        Some(false) => blocker.minor_only.map(|minor_only| !minor_only),
        None => (blocker.minor_only == Some(false)).then_some(true),
    }
}

/// Whether the precondition takes it for a minor update. Up to 4.16 it compares with the version
/// that was last applied in full. From 4.18 it compares with the one that is being applied, so a
/// retarget within that minor passes. 4.17 changed in one of its first patch releases.
fn is_minor_update(version: &ClusterVersion, to: &Version) -> Option<bool> {
    let history = &version.status.history;
    let completed = history.iter().find(|entry| entry.state == UpdateState::Completed);
    let from = release::parse(&completed.or(history.last())?.version)?;
    if release::series(to) <= release::series(&from) {
        return Some(false);
    }
    let running = blockers::cvo_version(version);
    let Some(running) = running.filter(|running| release::series(running) == release::series(to))
    else {
        return Some(true);
    };
    match (running.major, running.minor, running.patch) {
        (4, ..=16, _) => Some(true),
        (4, 17, ..=4) => None,
        _ => Some(false),
    }
}

pub fn judge(
    target: &Target,
    version: &ClusterVersion,
    blockers: &[Blocker],
    knows_blockers: bool,
) -> Gate {
    let (to, status) = (&target.version, &version.status);
    let from = blockers::cvo_version(version);
    let is_own_series =
        |from: &Version| target.is_series && release::series(from) == release::series(to);
    let hop = match &from {
        Some(from) if is_own_series(from) => Hop::Patch,
        Some(from) => updates::hop(from, to),
        None => Hop::Unknown,
    };
    let previous = status.history.get(1).and_then(|entry| release::parse(&entry.version));
    let failed = (from.as_ref().filter(|from| !is_own_series(from)))
        .and_then(|from| failed_by_hop(from, to, previous.as_ref()));
    let mut preconditions = Vec::from_iter(failed);
    let those = |verdict: Option<bool>| -> Vec<Blocker> {
        let applies = |blocker: &&Blocker| stops(blocker, version, to) == verdict;
        blockers.iter().filter(|_| hop != Hop::SameRelease).filter(applies).cloned().collect()
    };
    let (certain, possible) = (those(Some(true)), those(None));
    if certain.is_empty() && preconditions.is_empty() {
        // The cluster may have refused this very target for a cause that nothing else shows.
        let refused =
            current_refusal(version).filter(|(news, _)| news.release.version == target.name);
        let failed = refused.into_iter().flat_map(|(news, _)| news.risks.preconditions);
        preconditions
            .extend(failed.filter(Precondition::can_block).map(FailedPrecondition::Quoted));
    }
    let is_blocked = !certain.is_empty() || !preconditions.is_empty();
    let is_sure = possible.is_empty() && from.is_some() && knows_blockers;

    let is_target = |name: &str| match target.is_series {
        true => release::parse(name).is_some_and(|it| release::series(&it) == release::series(to)),
        false => name == target.name,
    };
    let is_available = status.available_updates.iter().any(|it| is_target(&it.version));
    let conditional = (status.conditional_updates.iter())
        .filter(|it| is_target(&it.release.version) && !(is_available && target.is_series))
        .max_by_key(|it| release::parse(&it.release.version));
    let verdict = conditional.and_then(|conditional| conditional.recommended());
    let is_listed = is_available || conditional.is_some();
    let has_list = version.when("RetrievedUpdates", Status::True).is_some();
    let unsupported = match hop {
        Hop::Rollback => Some(Unsupported::Downgrade),
        _ => from.as_ref().filter(|from| is_giant(from, to)).map(|_| Unsupported::SkipsMinor),
    };
    Gate {
        version: target.name.clone(),
        to: to.clone(),
        hop,
        blocked: (is_blocked || is_sure).then_some(is_blocked),
        blockers: certain,
        possible_blockers: possible,
        preconditions,
        offered: (is_listed || has_list).then_some(is_listed),
        recommended: match verdict.map(|verdict| verdict.status) {
            Some(Status::False) => Some(false),
            status => (is_available || status == Some(Status::True)).then_some(true),
        },
        recommendation: verdict.map(|verdict| verdict.message.clone()),
        risks: conditional.map(|conditional| conditional.risks.clone()).unwrap_or_default(),
        from,
        unsupported,
    }
}

impl Gate {
    /// Whether a NodePool at this version would be more than three minor versions behind. 5.0 counts as 4.23.
    pub fn leaves_too_far_behind(&self, node_pool: &Version) -> bool {
        let minors =
            |version: &Version| version.major.saturating_mul(23).saturating_add(version.minor);
        minors(&self.to) > minors(node_pool).saturating_add(3)
    }
}

pub fn unhealthy(operator: &ClusterOperator) -> Option<Unhealthy> {
    let (state, condition) = unhealthy_condition(operator)?;
    Some(Unhealthy {
        operator: operator.metadata.name.clone(),
        state,
        since: condition.last_transition_time,
        message: condition.message.clone(),
    })
}
