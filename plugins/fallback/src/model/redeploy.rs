//! Whether a new revision of the same config can help.

use super::Rollout;
use super::blocker::{Blocker, Cause};
use super::compare::NotCompared;
use crate::catalogue::Operand;

/// `forceRedeploymentReason` is this and the failed revision.
pub const REASON_PREFIX: &str = "kubectl-fallback: retry of revision ";

/// Why the same config would fail again.
pub enum Objection<'a> {
    NodeDown,
    OperatorDown,
    /// The API server would refuse the mirror pod of any revision.
    MirrorPodRefused,
    /// The new etcd runs and does not join. It would get the same certificates and addresses.
    MemberCutOff(&'a str),
    SuspectsInPlace(Vec<&'a String>),
    ConfigUnknown(&'a NotCompared),
}

pub fn objection<'a>(rollout: &'a Rollout, blocker: &'a Blocker) -> Option<Objection<'a>> {
    if blocker.cause == Cause::NodeDown {
        return Some(Objection::NodeDown);
    }
    if rollout.is_operator_down {
        return Some(Objection::OperatorDown);
    }
    if blocker.is_mirror_pod_refused() {
        return Some(Objection::MirrorPodRefused);
    }
    if blocker.is_installer() && rollout.suspects.all.is_empty() {
        return None;
    }
    let suspects = &rollout.suspects;
    let in_place = suspects.prime().iter().filter(|suspect| !suspect.is_withdrawn());
    let in_place: Vec<&String> =
        in_place.map(|suspect| &suspect.path).chain(&suspects.named_unchanged).collect();
    if !in_place.is_empty() {
        return Some(Objection::SuspectsInPlace(in_place));
    }
    if let Some(node) = blocker.node.as_ref().filter(|node| node.runs_new_pod())
        && (rollout.operand, blocker.cause) == (Operand::Etcd, Cause::PodNotUp)
    {
        return Some(Objection::MemberCutOff(&node.name));
    }
    let has_overrides = !rollout.override_paths().is_empty();
    let may_hide_one = has_overrides || rollout.evidence.revisions.are_unread();
    if may_hide_one { suspects.unknown.as_ref().map(Objection::ConfigUnknown) } else { None }
}

/// The failed revision that the last `redeploy` was for.
pub fn last_redeployed(rollout: &Rollout) -> Option<u32> {
    let reason = rollout.operator.spec.force_redeployment_reason.as_ref()?;
    reason.strip_prefix(REASON_PREFIX)?.parse().ok()
}

/// The revision whose redeploy covers this failure. Behind a node that is down, or a stuck
/// operator, the redeploy's own revision is never tried: that is the same failure, not a new one.
pub fn already_redeployed(rollout: &Rollout, blocker: &Blocker, failed: u32) -> Option<u32> {
    let retried = last_redeployed(rollout)?;
    let tried = blocker.node.iter().flat_map(|node| [node.running_revision, node.failed_revision]);
    let was_tried = tried.flatten().any(|revision| revision == failed);
    let oldest = rollout.nodes.iter().map(|node| node.current_revision).min().flatten();
    (retried == failed || (!was_tried && Some(retried) > oldest)).then_some(retried)
}
