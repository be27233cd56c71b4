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
    pub fn approve(allow: Allow) -> Self {
        Self::Approve { allow, resolves_contest: false }
    }

    /// `None` if no flag approves it.
    pub fn of(case: &Case) -> Option<Self> {
        let allow = match case.verdict() {
            Verdict::Proven => Allow::Proven,
            Verdict::Plausible => Allow::Plausible,
            Verdict::Unproven => Allow::Unproven,
            _ => return None,
        };
        Some(if case.is_abandoned && case.contest.is_none() {
            Self::Prune
        } else if case.is_hidden() {
            Self::AskCluster
        } else if case.has_granted_rival {
            Self::ChooseByName
        } else if case.judgement.cause == Cause::NodeUnknown {
            Self::CheckNode
        } else {
            Self::Approve { allow, resolves_contest: case.contest.is_some() }
        })
    }
}

impl Obstacle {
    pub fn to_pruning(audit: &Audit) -> Option<Self> {
        audit.evidence.unreadable().map(Self::Unread)
    }

    pub fn to_approving(audit: &Audit) -> Option<Self> {
        if audit.controller.is_failing() {
            return Some(Self::Signer);
        }
        let nodes = audit.evidence.nodes.failed_read().map(ToString::to_string);
        Self::to_pruning(audit).or(nodes.map(Self::Unread))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::CsrState::{Issued, Pending};
    use crate::evidence::for_tests::Cluster;
    use crate::model::approver::Rule;

    #[test]
    fn a_bootstrap_csr_has_one_fix_and_one_ruling() {
        let (new, machine) = (Cluster::new, || Cluster::new().machine("w0"));
        let rival = |state| machine().bootstrap("b", "w0", state, -2);
        let resolve = Fix::Approve { allow: Allow::Proven, resolves_contest: true };
        // These Machines have no creation time, so the machine approver's ruling is unknown.
        let cases = [
            (machine(), -1, Some(Fix::approve(Allow::Proven)), Rule::EvidenceMissing),
            (machine(), -16, Some(Fix::Prune), Rule::EvidenceMissing),
            (rival(Pending), -1, Some(resolve), Rule::EvidenceMissing),
            (rival(Issued), -1, Some(Fix::ChooseByName), Rule::EvidenceMissing),
            (new().machine("w1"), -1, Some(Fix::approve(Allow::Unproven)), Rule::NoMachine),
            (
                new().node("w0", "Unknown"),
                -1,
                Some(Fix::approve(Allow::Plausible)),
                Rule::NodeExists,
            ),
            (new().node("w0", "True"), -1, None, Rule::NodeExists),
        ];
        for (row, (cluster, minute, fix, rule)) in cases.into_iter().enumerate() {
            let cluster = cluster.bootstrap("a", "w0", Pending, minute);
            let case = &Audit::of_test(&cluster).cases[0];
            assert_eq!(
                (Fix::of(case), case.ruling.as_ref().unwrap().rule),
                (fix, rule),
                "row {row}"
            );
        }
    }
}
