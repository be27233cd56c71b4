//! Which CSRs `prune` deletes.

use super::{Audit, Case};
use crate::catalogue::CsrState;

#[derive(Debug, Clone, Copy)]
pub enum Prunable<'a> {
    SupersededBy(&'a str),
    Abandoned,
    /// A denied CSR is a record worth keeping, unless it keeps the machine approver halted.
    DeniedAndCounted,
}

impl<'a> Prunable<'a> {
    pub fn of(case: &Case<'a>, audit: &Audit) -> Option<Self> {
        case.csr.kubelet_cert()?;
        // Without its CSRs, a contest would look like one key that asks alone.
        if case.contest.is_some() {
            return None;
        }
        match case.csr.state {
            CsrState::Pending => match case.superseded_by {
                Some(newer) => Some(Self::SupersededBy(newer.name())),
                None => case.is_abandoned.then_some(Self::Abandoned),
            },
            CsrState::Denied if audit.exceeded_limit().is_some() && audit.is_counted(case) => {
                Some(Self::DeniedAndCounted)
            }
            _ => None,
        }
    }
}
