//! Which CSRs `approve` takes, why it holds back the others, and what the signer then does.

use std::collections::BTreeSet;

use rayon::iter::Either;
use rayon::prelude::*;

use super::{Audit, Case};
use crate::args::{Allow, ApproveArgs};
use crate::catalogue::{CsrState, Verdict};
use crate::evidence::csr::Csr;
use crate::evidence::pkcs10::Signature;

/// What the user asked to approve.
#[derive(Debug, Clone)]
pub struct Policy {
    pub allow: Allow,
    pub names: BTreeSet<String>,
    pub nodes: Vec<String>,
    pub resolves_contests: bool,
}

/// Why a pending CSR is not approved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// No flag approves this verdict.
    Never(Verdict),
    Superseded,
    /// The input hides what it asks for.
    Hidden,
    Contested,
    /// Only a wider `--allow` approves this verdict.
    NeedsAllow(Verdict),
}

impl Policy {
    pub fn new(args: &ApproveArgs) -> Self {
        let names = args.names.iter().cloned().collect();
        Self {
            allow: args.allow,
            names,
            nodes: args.nodes.clone(),
            resolves_contests: args.resolve_contests,
        }
    }

    /// Only a name selects a CSR that is not a kubelet's.
    pub fn covers(&self, case: &Case) -> bool {
        let is_meant = if self.names.is_empty() {
            case.csr.kubelet_cert().is_some()
        } else {
            self.names.contains(case.csr.name())
        };
        is_meant && case.is_of(&self.nodes)
    }

    pub fn hold(&self, case: &Case, audit: &Audit, allow: Allow) -> Option<Hold> {
        let verdict = case.verdict();
        if case.superseded_by.is_some() {
            Some(Hold::Superseded)
        } else if !verdict.is_approvable() {
            Some(Hold::Never(verdict))
        } else if case.is_hidden() {
            Some(Hold::Hidden)
        } else if case.contest.is_some_and(|at| !self.chooses(case, &audit.contests[at])) {
            Some(Hold::Contested)
        } else {
            (verdict > allow.verdict()).then_some(Hold::NeedsAllow(verdict))
        }
    }

    /// A script may name every CSR, and that is no choice.
    fn chooses(&self, case: &Case, rivals: &[&Csr]) -> bool {
        let is_named = |csr: &Csr| csr.is_pending() && self.names.contains(csr.name());
        is_named(case.csr) && rivals.iter().filter(|csr| is_named(csr)).count() <= 1
    }
}

/// An inspection of a cluster leaves this check to the API server. An approval does not.
pub fn has_wrong_signature(case: &Case) -> bool {
    !case.csr.request.as_ref().is_ok_and(|request| request.verify() != Signature::Wrong)
}

/// The pending CSRs that a policy covers.
pub struct Selection<'c, 'a> {
    pub taken: Vec<&'c Case<'a>>,
    pub held: Vec<(&'c Case<'a>, Hold)>,
    /// The CSRs whose contest `--resolve-contests` waits for.
    pub contested: Vec<&'c Case<'a>>,
}

impl<'c, 'a> Selection<'c, 'a> {
    pub fn of(audit: &'c Audit<'a>, policy: &Policy) -> Self {
        let covered = |case: &&Case| case.csr.is_pending() && policy.covers(case);
        let sort = |case: &'c Case<'a>| match policy.hold(case, audit, policy.allow) {
            Some(hold) => Either::Right((case, hold)),
            None if has_wrong_signature(case) => {
                Either::Right((case, Hold::Never(Verdict::Invalid)))
            }
            None => Either::Left(case),
        };
        let (mut taken, held): (Vec<_>, Vec<_>) =
            audit.cases.par_iter().filter(covered).partition_map(sort);
        taken.sort_by_key(|case| (case.node(), case.csr.kubelet_cert()));
        let mut selection = Self { taken, held, contested: Vec::new() };
        if policy.resolves_contests {
            selection.take_contests(audit, policy.allow);
        }
        selection
    }

    /// A contest is worth resolving only if its winner could be approved.
    fn take_contests(&mut self, audit: &'c Audit<'a>, allow: Allow) {
        let mut resolved = BTreeSet::new();
        for (case, hold) in &self.held {
            if *hold == Hold::Contested
                && !case.has_granted_rival
                && case.verdict() <= allow.verdict()
            {
                resolved.extend(case.contest);
            }
        }
        let is_resolved = |case: &Case| case.contest.is_some_and(|at| resolved.contains(&at));
        self.held.retain(|(case, _)| !is_resolved(case));
        self.contested = audit.cases.iter().filter(|case| is_resolved(case)).collect();
        self.contested.sort_by_key(|case| (case.contest, case.csr.created()));
    }

    /// The plan has nothing to approve, and nothing to wait for.
    pub fn is_idle(&self) -> bool {
        self.taken.is_empty() && self.contested.is_empty()
    }

    pub fn holds_any(&self, is_wanted: impl Fn(Hold) -> bool) -> bool {
        self.held.iter().any(|(_, hold)| is_wanted(*hold))
    }
}

/// What the signer did with an approved CSR.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Signing {
    Unread,
    Unsigned,
    Issued,
    Failed(String),
    Deleted,
}

impl Signing {
    /// `None` is a CSR that no longer exists.
    pub fn of(csr: Option<&Csr>) -> Self {
        let Some(csr) = csr else { return Self::Deleted };
        if csr.state == CsrState::Issued {
            return Self::Issued;
        }
        csr.condition("Failed")
            .map_or(Self::Unsigned, |failed| Self::Failed(failed.message.clone()))
    }

    pub fn is_final(&self) -> bool {
        !matches!(self, Self::Unread | Self::Unsigned)
    }
}
