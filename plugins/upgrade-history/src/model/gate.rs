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
    let from = blockers::cvo_version(version);
    let mut gate = Gate::new(target, from);
    let previous = version.status.history.get(1).and_then(|entry| release::parse(&entry.version));
    gate.add_hop(target, previous.as_ref());
    if gate.hop != Hop::SameRelease {
        gate.add_blockers(blockers, version);
    }
    // The cluster may have refused this very target for a cause that nothing else shows.
    if !gate.is_blocked()
        && let Some((news, _)) = current_refusal(version)
        && news.release.version == target.name
    {
        let failed = news.risks.preconditions.into_iter().filter(Precondition::can_block);
        gate.preconditions.extend(failed.map(FailedPrecondition::Quoted));
    }
    if gate.is_blocked() {
        gate.blocked = Some(true);
    } else if gate.possible_blockers.is_empty() && gate.from.is_some() && knows_blockers {
        gate.blocked = Some(false);
    }
    gate.add_offer(target, version);
    gate
}

fn is_target(name: &str, target: &Target) -> bool {
    if !target.is_series {
        return name == target.name;
    }
    release::parse(name).as_ref().map(release::series) == Some(release::series(&target.version))
}

impl Gate {
    fn new(target: &Target, from: Option<Version>) -> Self {
        Self {
            version: target.name.clone(),
            to: target.version.clone(),
            hop: Hop::Unknown,
            blocked: None,
            blockers: Vec::new(),
            possible_blockers: Vec::new(),
            preconditions: Vec::new(),
            offered: None,
            recommended: None,
            recommendation: None,
            risks: Vec::new(),
            from,
            unsupported: None,
        }
    }

    fn is_blocked(&self) -> bool {
        !self.blockers.is_empty() || !self.preconditions.is_empty()
    }

    /// What follows from the versions alone.
    fn add_hop(&mut self, target: &Target, previous: Option<&Version>) {
        let Some(from) = &self.from else { return };
        if target.is_series && release::series(from) == release::series(&self.to) {
            self.hop = Hop::Patch;
            return;
        }
        self.hop = updates::hop(from, &self.to);
        self.preconditions.extend(failed_by_hop(from, &self.to, previous));
        if self.hop == Hop::Rollback {
            self.unsupported = Some(Unsupported::Downgrade);
        } else if is_giant(from, &self.to) {
            self.unsupported = Some(Unsupported::SkipsMinor);
        }
    }

    fn add_blockers(&mut self, blockers: &[Blocker], version: &ClusterVersion) {
        for blocker in blockers {
            match stops(blocker, version, &self.to) {
                Some(true) => self.blockers.push(blocker.clone()),
                None => self.possible_blockers.push(blocker.clone()),
                Some(false) => {}
            }
        }
    }

    /// What the update service says of the target.
    fn add_offer(&mut self, target: &Target, version: &ClusterVersion) {
        let status = &version.status;
        if version.when("RetrievedUpdates", Status::True).is_some() {
            self.offered = Some(false);
        }
        if status.available_updates.iter().any(|release| is_target(&release.version, target)) {
            (self.offered, self.recommended) = (Some(true), Some(true));
            // One recommended release of the series is enough.
            if target.is_series {
                return;
            }
        }
        let conditional = status
            .conditional_updates
            .iter()
            .filter(|update| is_target(&update.release.version, target));
        let newest = conditional.max_by_key(|update| release::parse(&update.release.version));
        let Some(newest) = newest else { return };
        self.offered = Some(true);
        self.risks.clone_from(&newest.risks);
        let Some(verdict) = newest.recommended() else { return };
        self.recommendation = Some(verdict.message.clone());
        if verdict.status != Status::Unknown {
            self.recommended = Some(verdict.is_true());
        }
    }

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

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_target_is_judged_by_its_hop_and_by_the_update_service() {
        let risky = |version, status| json!({"release": {"version": version}, "conditions": [{"type": "Recommended", "status": status}]});
        let version = from_value(json!({"status": {
            "history": [{"version": "4.19.5", "state": "Completed"}],
            "conditions": [{"type": "RetrievedUpdates", "status": "True"}],
            "availableUpdates": [{"version": "4.19.6"}],
            "conditionalUpdates": [risky("4.19.7", "False"), risky("4.20.1", "Unknown")],
        }}))
        .unwrap();
        // The target; then its hop, and whether it is blocked, offered and recommended.
        let cases = [
            ("4.19.6", Hop::Patch, false, true, Some(true)),
            ("4.19.7", Hop::Patch, false, true, Some(false)),
            ("4.19", Hop::Patch, false, true, Some(true)),
            ("4.20", Hop::Minor, false, true, None),
            ("4.21.0", Hop::Minor, true, false, None),
            ("4.19.4", Hop::Rollback, true, false, None),
        ];
        for (to, hop, blocked, offered, recommended) in cases {
            let gate = judge(&Target::parse(to).unwrap(), &version, &[], true);
            let found = (gate.hop, gate.blocked, gate.offered, gate.recommended);
            assert_eq!(found, (hop, Some(blocked), Some(offered), recommended), "{to}");
        }
    }
}
