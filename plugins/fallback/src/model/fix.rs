//! What would get a blocked rollout moving.

use super::Rollout;
use super::blocker::{Blocker, Cause};
use super::suspects::SetBy;

#[derive(Debug, Clone, PartialEq)]
pub enum Fix<'a> {
    RestoreNode(Option<&'a str>),
    ReadOperatorLog,
    ReadInstallerLog(&'a str),
    RepairInstaller {
        is_retry_due: bool,
    },
    /// The failure names these overrides, which did not change.
    CheckOverrides(&'a [String]),
    /// The revisions could not be compared, and there are overrides.
    ReviewOverrides,
    Wait,
    Redeploy,
    Revert,
    /// Several suspects, of which some are overrides.
    ChooseOverride,
    UndoChangeTo(&'a str),
    Diff,
}

impl<'a> Fix<'a> {
    pub fn of(rollout: &'a Rollout, blocker: &'a Blocker) -> Self {
        let (node, suspects) = (blocker.node.as_ref(), &rollout.suspects);
        match blocker.cause {
            Cause::NodeDown => return Self::RestoreNode(node.map(|node| &*node.name)),
            Cause::Blocked | Cause::Silent => return Self::ReadOperatorLog,
            _ => {}
        }
        let prime = suspects.prime();
        let is_named = prime.iter().any(|suspect| suspect.named);
        // An installer only copies files, so what they say is seldom why it fails.
        if let Some(node) =
            node.filter(|node| node.open_failure().is_some_and(|it| it.is_installer))
            && !is_named
        {
            return match &node.installers.newest {
                Some((pod, _)) => Self::ReadInstallerLog(pod),
                None => Self::RepairInstaller { is_retry_due: node.next_retry.is_some() },
            };
        }
        if !is_named && !suspects.named_unchanged.is_empty() {
            return Self::CheckOverrides(&suspects.named_unchanged);
        }
        let overrides = prime.iter().filter(|suspect| suspect.set_by == SetBy::Override).count();
        match prime {
            [] if blocker.cause == Cause::EarlyCrash => Self::Wait,
            [] if suspects.unknown.is_some() && rollout.has_overrides() => Self::ReviewOverrides,
            [] => Self::Redeploy,
            _ if prime.iter().all(|suspect| suspect.is_withdrawn()) => Self::Wait,
            _ if overrides == prime.len() && (is_named || overrides == 1) => Self::Revert,
            [only] => only.resource.as_deref().map_or(Self::Diff, Self::UndoChangeTo),
            _ if overrides > 0 => Self::ChooseOverride,
            _ => Self::Diff,
        }
    }
}
