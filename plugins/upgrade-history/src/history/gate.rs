//! `--to`: what an update to one version would meet.

use semver::Version;
use triage::Answer;
use triage::object::Status;

use super::report::{Blocker, Gate, Hop, Unhealthy};
use super::{blockers, updates};
use crate::objects::{AVAILABLE, ClusterOperator, ClusterVersion, Condition, DEGRADED, Pool};
use crate::parse::Precondition;
use crate::release::{self, Target};
use crate::remembered::standing_refusal;

/// The preconditions that judge only the two versions.
pub fn failed_by_hop(
    from: &Version,
    to: &Version,
    previous: Option<&Version>,
) -> Vec<Precondition> {
    let failed = |name: &str, reason: &str, message| Precondition {
        name: name.to_owned(),
        reason: reason.to_owned(),
        message,
    };
    let rollback = release::is_blocked_rollback(from, to, previous).then(|| {
        failed("ClusterVersionRollback", "LowDesiredVersion", format!("{to} is older than {from}"))
    });
    let giant = release::giant_hop(from, to).map(|reason| {
        failed("ClusterVersionGiantHop", reason, format!("{to} is more than one minor past {from}"))
    });
    rollback.into_iter().chain(giant).collect()
}

/// Whether a blocker stops a hop. The precondition goes by the version that was last applied in full.
pub fn stops(blocker: &Blocker, version: &ClusterVersion, to: &Version) -> Option<bool> {
    let history = &version.status.history;
    let completed = history.iter().find(|entry| entry.state == crate::objects::State::Completed);
    let from = release::parse(&completed.or(history.last())?.version);
    // From 4.19 a retarget within the minor that is already being installed only warns.
    let is_retarget = blockers::judge(version).is_some_and(|judge| {
        release::series(&judge) >= (4, 19) && release::series(&judge) == release::series(to)
    });
    match from.map(|from| release::series(to) > release::series(&from) && !is_retarget) {
        Some(true) => Some(true),
        Some(false) => blocker.minor_only.map(|minor_only| !minor_only),
        None => (blocker.minor_only == Some(false)).then_some(true),
    }
}

/// The worse of not Available and Degraded, if either holds.
pub fn ailment(operator: &ClusterOperator) -> Option<(&'static str, &Condition)> {
    let unavailable =
        operator.status.condition(AVAILABLE).filter(|it| !matches!(it.status, Status::True));
    let degraded = || operator.when(DEGRADED, Status::True).map(|it| ("Degraded", it));
    unavailable.map(|it| ("not Available", it)).or_else(degraded)
}

pub fn judge(
    target: &Target,
    version: &ClusterVersion,
    blockers: &[Blocker],
    operators: &Answer<&ClusterOperator>,
    pools: &Answer<Pool>,
) -> Gate {
    let (to, status) = (&target.version, &version.status);
    let from = blockers::judge(version);
    let is_own_series =
        |from: &Version| target.is_series && release::series(from) == release::series(to);
    let hop = match &from {
        Some(from) if is_own_series(from) => Hop::Patch,
        Some(from) => updates::hop(from, to),
        None => Hop::Unknown,
    };
    let previous = status.history.get(1).and_then(|entry| release::parse(&entry.version));
    let mut preconditions = (from.as_ref().filter(|from| !is_own_series(from)))
        .map(|from| failed_by_hop(from, to, previous.as_ref()))
        .unwrap_or_default();
    let those = |verdict: Option<bool>| -> Vec<Blocker> {
        let applies = |blocker: &&Blocker| stops(blocker, version, to) == verdict;
        blockers.iter().filter(|_| hop != Hop::SameRelease).filter(applies).cloned().collect()
    };
    let (certain, possible) = (those(Some(true)), those(None));
    if certain.is_empty() && preconditions.is_empty() {
        // The cluster may have refused this very target for a cause that nothing else shows.
        let refused =
            standing_refusal(version).filter(|(news, _)| news.release.version == target.name);
        let failed = refused.into_iter().flat_map(|(news, _)| news.risks.preconditions);
        preconditions.extend(failed.filter(Precondition::can_block));
    }
    let is_blocked = !certain.is_empty() || !preconditions.is_empty();
    let is_sure = possible.is_empty() && from.is_some() && operators.all().is_some();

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
    Gate {
        version: target.name.clone(),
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
        recommendation: verdict.map(|verdict| verdict.message.to_string()),
        risks: conditional.map(|conditional| conditional.risks.clone()).unwrap_or_default(),
        unhealthy_operators: operators.known().iter().filter_map(|it| unhealthy(it)).collect(),
        paused_pools: (pools.known().iter().filter(|pool| pool.spec.paused))
            .map(|pool| pool.metadata.name.clone())
            .collect(),
        complete: operators.all().is_some() && pools.all().is_some(),
    }
}

fn unhealthy(operator: &ClusterOperator) -> Option<Unhealthy> {
    let (state, condition) = ailment(operator)?;
    Some(Unhealthy {
        operator: operator.metadata.name.clone(),
        state,
        since: condition.last_transition_time,
        message: condition.message.to_string(),
    })
}
