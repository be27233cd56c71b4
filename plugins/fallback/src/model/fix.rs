//! What would get a blocked rollout moving. A write is suggested only if its own decision, in
//! `revert` or `redeploy`, lets it go ahead.

use super::Rollout;
use super::blocker::{Blocker, Cause, Quote};
use super::node::Node;
use super::redeploy::{Objection, already_redeployed, last_redeployed, objection};
use super::revert::{self, NoRevert};
use super::suspects::SetBy;
use crate::args::RevertArgs;
use crate::catalogue::Operand;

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
        let (node, suspects) = (blocker.node.as_ref(), &rollout.suspects);
        match (blocker.cause, node) {
            (Cause::NodeDown, _) => return Self::RestoreNode(node.map(|node| &*node.name)),
            _ if rollout.is_operator_down => return Self::StartOperator,
            (Cause::Blocked | Cause::Silent, _) => {
                return Self::of_stuck_operator(rollout, blocker);
            }
            (_, Some(node)) if blocker.is_installer() && suspects.all.is_empty() => {
                return Self::of_installer(node);
            }
            _ if rollout.unread_pods().is_some() => return Self::ReadPods,
            _ => {}
        }
        let prime = suspects.prime();
        if !prime.iter().any(|suspect| suspect.named) && !suspects.named_unchanged.is_empty() {
            return Self::CheckOverrides(&suspects.named_unchanged);
        }
        match (revert::keys(&RevertArgs::default(), rollout), prime) {
            (Ok(keys), _) if keys.is_empty() => Self::of_rejected(rollout).unwrap_or(Self::Wait),
            (Ok(_), _) => Self::Revert,
            (Err(NoRevert::Edited(path)), _) => {
                Self::of_rejected(rollout).unwrap_or(Self::CheckEdited(path))
            }
            (Err(_), []) if blocker.cause == Cause::EarlyCrash => Self::Wait,
            (Err(_), []) => Self::of_unchanged_config(rollout, blocker),
            (Err(_), [only]) => only.resource.as_deref().map_or(Self::Diff, Self::UndoChangeTo),
            _ if prime.iter().any(|it| it.set_by <= SetBy::Edited) => Self::ChooseOverride,
            _ => Self::Diff,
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
        match Self::of_rejected(rollout) {
            _ if rollout.operator.is_unmanaged() => Self::Manage,
            Some(fix) => fix,
            None if rollout.waits_for_quorum() => Self::CheckMembers,
            None => Self::ReadOperatorLog,
        }
    }

    fn of_rejected(rollout: &Rollout) -> Option<Self> {
        let paths: Vec<String> =
            rollout.rejected_overrides.iter().map(|it| it.to_string()).collect();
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
        } else if let Some(node) = node.filter(|_| blocker.has_quote("StartupMonitorPod")) {
            Self::DescribePod(format!("kube-apiserver-startup-monitor-{}", node.name))
        } else if blocker.has_quote("NodeControllerDegraded") {
            Self::RestoreNode(rollout.nodes.iter().find(|it| it.node_down).map(|it| &*it.name))
        } else {
            Self::of_no_revision(rollout)
        }
    }

    fn of_unchanged_config(rollout: &'a Rollout, blocker: &'a Blocker) -> Self {
        let Some(failed) = blocker.failed else { return Self::ReadOperatorLog };
        let was_redeployed =
            last_redeployed(rollout).is_some_and(|it| Some(it) > blocker.last_good);
        match (objection(rollout, blocker), &blocker.node) {
            _ if already_redeployed(rollout, blocker, failed).is_some() => Self::Wait,
            (Some(Objection::MemberCutOff(_)), _) => Self::CheckMembers,
            (Some(_), _) => Self::ReviewOverrides,
            (None, _) if rollout.operator.is_unmanaged() => Self::Manage,
            (None, Some(node)) if was_redeployed => Self::RepairNode(&node.name),
            (None, _) => Self::Redeploy,
        }
    }
}

impl Rollout<'_> {
    /// etcd's operator makes no revision while the loss of one more member would end quorum.
    pub fn waits_for_quorum(&self) -> bool {
        let raised = self.operator.raised("RevisionControllerDegraded");
        self.operand == Operand::Etcd && raised.is_some_and(|it| it.message.contains("quorum"))
    }
}
