//! What helps a pending CSR. Reports and the results of writes suggest nothing else.

use super::reason::Cause;
use super::{Audit, Case};
use crate::args::Allow;
use crate::catalogue::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fix {
    Approve {
        allow: Allow,
        resolves_contest: bool,
    },
    Prune,
    /// Only the user can know whether the key that was approved is lost.
    ChooseByName,
    /// It may be a healthy node.
    CheckNode,
    /// The input hides what the CSR asks for.
    AskCluster,
}

/// Why no write is to be suggested yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The write would be refused for lack of this evidence.
    Unread(String),
    /// An approval would give no certificate.
    Signer,
}

impl Fix {
    /// `None` if no flag approves it.
    pub fn of(case: &Case) -> Option<Self> {
        let allow = match case.verdict() {
            Verdict::Proven => Allow::Proven,
            Verdict::Plausible => Allow::Plausible,
            Verdict::Unproven => Allow::Unproven,
            _ => return None,
        };
        Some(match case.judgement.cause {
            _ if case.is_abandoned && case.contest.is_none() => Self::Prune,
            _ if case.is_hidden() => Self::AskCluster,
            _ if case.has_granted_rival => Self::ChooseByName,
            Cause::NodeUnknown => Self::CheckNode,
            _ => Self::Approve { allow, resolves_contest: case.contest.is_some() },
        })
    }
}

impl Obstacle {
    pub fn to_pruning(audit: &Audit) -> Option<Self> {
        audit.evidence.unreadable().map(Self::Unread)
    }

    pub fn to_approving(audit: &Audit) -> Option<Self> {
        let nodes = || Some(Self::Unread(audit.evidence.nodes.failed_read()?.to_string()));
        let signer = audit.controller.is_failing().then_some(Self::Signer);
        signer.or_else(|| Self::to_pruning(audit)).or_else(nodes)
    }
}
