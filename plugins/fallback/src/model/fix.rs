//! What would get a blocked rollout moving. A write is suggested only if its own decision, in
//! `revert` or `redeploy`, lets it go ahead.

use triage_health::node::journal::{Complaint, Obstacle};

use super::Rollout;
use super::blocker::{Blocker, Cause, Quote};
use super::node::Node;
use super::redeploy::{Objection, already_redeployed, last_redeployed, objection};
use super::revert::{self, NoRevert};
use super::suspects::Suspect;
use crate::args::RevertArgs;

#[derive(Debug, Clone, PartialEq)]
pub enum Fix<'a> {
    RestoreNode(Option<&'a str>),
    Manage,
    ReadOperatorLog,
    ReadInstallerLog(&'a str),
    DescribePod(String),
    /// The status does not say which installer pod is stuck.
    ListInstallers,
    RepairInstaller {
        is_retry_due: bool,
    },
    /// The writes refuse until the pods can be read.
    ReadPods,
    CheckMembers,
    StartOperator,
    /// A redeploy has failed on this node as well.
    RepairNode(&'a str),
    /// The failure names these overrides, which did not change.
    CheckOverrides(&'a [String]),
    /// The revisions could not be compared, so a bad override may be hidden.
    ReviewOverrides,
    /// This override has a new value, which the operator will try.
    CheckEdited(&'a str),
    /// The API server refuses the mirror pod, through this webhook if one is named.
    AdmitMirrorPod(Option<&'a str>),
    /// The kubelet of this node cannot read the manifest.
    RepairManifest(&'a str),
    Wait,
    Redeploy,
    Revert,
    RemoveOverrides(Vec<String>),
    /// Several suspects, of which some are overrides.
    ChooseOverride,
    UndoChangeTo(&'a str),
    Diff,
}

impl<'a> Fix<'a> {
    pub fn of(rollout: &'a Rollout, blocker: &'a Blocker) -> Self {
        let node = blocker.node.as_ref();
        if blocker.cause == Cause::NodeDown {
            return Self::RestoreNode(node.map(|node| &*node.name));
        }
        if rollout.is_operator_down {
            return Self::StartOperator;
        }
        // A bad manifest that the operator waits for is mended like any bad revision.
        if let Some(complaint) = blocker.complaint()
            && (blocker.is_mirror_pod_refused() || blocker.cause == Cause::Silent)
        {
            return Self::of_complaint(complaint);
        }
        if matches!(blocker.cause, Cause::Blocked | Cause::Silent) {
            return Self::of_stuck_operator(rollout, blocker);
        }
        if let Some(node) = node
            && blocker.is_installer()
            && rollout.suspects.all.is_empty()
        {
            return Self::of_installer(node);
        }
        if rollout.unread_pods().is_some() {
            return Self::ReadPods;
        }
        Self::of_suspects(rollout, blocker)
    }

    fn of_suspects(rollout: &'a Rollout, blocker: &'a Blocker) -> Self {
        let (prime, unchanged) = (rollout.suspects.prime(), &rollout.suspects.named_unchanged);
        if !prime.iter().any(|suspect| suspect.named) && !unchanged.is_empty() {
            return Self::CheckOverrides(unchanged);
        }
        match revert::keys(&RevertArgs::default(), rollout) {
            Ok(keys) if keys.is_empty() => Self::of_rejected(rollout).unwrap_or(Self::Wait),
            Ok(_) => Self::Revert,
            Err(NoRevert::Edited(path)) => {
                Self::of_rejected(rollout).unwrap_or(Self::CheckEdited(path))
            }
            Err(_) => match prime {
                [] if blocker.cause == Cause::EarlyCrash => Self::Wait,
                [] => Self::of_unchanged_config(rollout, blocker),
                [only] => only.resource.as_deref().map_or(Self::Diff, Self::UndoChangeTo),
                several if several.iter().any(Suspect::is_override) => Self::ChooseOverride,
                _ => Self::Diff,
            },
        }
    }

    pub fn of_complaint(complaint: &'a Complaint) -> Self {
        match &complaint.obstacle {
            Obstacle::MirrorPod { webhook } => Self::AdmitMirrorPod(webhook.as_deref()),
            Obstacle::Manifest => Self::RepairManifest(&complaint.said.node),
        }
    }

    pub fn of_installer(node: &'a Node) -> Self {
        match &node.installers.newest_failed {
            Some(pod) => Self::ReadInstallerLog(pod),
            None => {
                Self::RepairInstaller { is_retry_due: node.next_retry.is_some() || node.retrying }
            }
        }
    }

    /// For an operator that makes no new revision.
    pub fn of_no_revision(rollout: &'a Rollout) -> Self {
        if rollout.operator.is_unmanaged() {
            return Self::Manage;
        }
        match Self::of_rejected(rollout) {
            Some(fix) => fix,
            None if rollout.waits_for_quorum() => Self::CheckMembers,
            None => Self::ReadOperatorLog,
        }
    }

    fn of_rejected(rollout: &Rollout) -> Option<Self> {
        let paths = rollout.rejected_overrides.iter().map(ToString::to_string).collect();
        let args = RevertArgs { path: paths, restore: false };
        let goes_ahead = !args.path.is_empty() && revert::keys(&args, rollout).is_ok();
        goes_ahead.then_some(Self::RemoveOverrides(args.path))
    }

    fn of_stuck_operator(rollout: &'a Rollout, blocker: &'a Blocker) -> Self {
        let node = blocker.node.as_ref();
        let installer_is_stuck = blocker.has_quote("InstallerPod")
            || blocker.quotes.iter().any(|quote| matches!(quote, Quote::InstallerSince(..)));
        if rollout.operator.is_unmanaged() {
            Self::Manage
        } else if installer_is_stuck {
            let pod = node.and_then(|node| node.installers.unfinished());
            pod.map_or(Self::ListInstallers, |pod| Self::DescribePod(pod.to_owned()))
        } else if let Some(node) = node
            && blocker.has_quote("StartupMonitorPod")
        {
            Self::DescribePod(format!("kube-apiserver-startup-monitor-{}", node.name))
        } else if blocker.has_quote("NodeControllerDegraded") {
            let down = rollout.nodes.iter().find(|node| node.node_down);
            Self::RestoreNode(down.map(|node| &*node.name))
        } else {
            Self::of_no_revision(rollout)
        }
    }

    fn of_unchanged_config(rollout: &'a Rollout, blocker: &'a Blocker) -> Self {
        let Some(failed) = blocker.failed else { return Self::ReadOperatorLog };
        if already_redeployed(rollout, blocker, failed).is_some() {
            return Self::Wait;
        }
        match objection(rollout, blocker) {
            Some(Objection::MemberCutOff(_)) => Self::CheckMembers,
            Some(_) => Self::ReviewOverrides,
            None if rollout.operator.is_unmanaged() => Self::Manage,
            None => match &blocker.node {
                Some(node) if last_redeployed(rollout) > blocker.last_good => {
                    Self::RepairNode(&node.name)
                }
                _ => Self::Redeploy,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::tests::*;

    #[test]
    fn a_write_is_suggested_only_where_it_can_help() {
        let (one, two) = (|| json!({"a": 1}), || json!({"a": 1, "b": 1}));
        let reason = format!("{}2", crate::model::redeploy::REASON_PREFIX);
        let redeployed = json!({"managementState": "Managed", "forceRedeploymentReason": reason});
        let rows: &[(&[_], _)] = &[
            (&[node(1, 2), down(9)], r#"RestoreNode(Some("m0"))"#),
            (&[node(1, 2), json!({"managementState": "Unmanaged"})], "Manage"),
            (&[failed("InstallerFailed")], "RepairInstaller { is_retry_due: true }"),
            (&[failed(FELL_BACK), spec(one())], "ReviewOverrides"),
            (&broken_by(one(), spec(one())), "Revert"),
            (&broken_by(one(), spec(json!(null))), "Wait"),
            (&broken_by(one(), spec(json!({"a": 2}))), r#"CheckEdited("a")"#),
            (&broken_by(two(), spec(two())), "ChooseOverride"),
            (&broken_by(json!({}), spec(json!(null))), "Redeploy"),
            (&broken_by(json!({}), redeployed), "Wait"),
        ];
        table(rows, |rollout| format!("{:?}", Fix::of(rollout, rollout.blocker.as_ref().unwrap())));
    }
}
