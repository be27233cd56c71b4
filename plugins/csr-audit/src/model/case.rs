//! One CSR, and what the audit concludes about it.

use super::approver::Ruling;
use super::reason::{Cause, Judgement};
use crate::args::Filter;
use crate::catalogue::Verdict;
use crate::evidence::csr::Csr;

/// One CSR, judged.
pub struct Case<'a> {
    pub csr: &'a Csr,
    pub judgement: Judgement<'a>,
    /// What OpenShift's approver does with it, if it is pending.
    pub ruling: Option<Ruling<'a>>,
    pub superseded_by: Option<&'a Csr>,
    /// Its place in `Audit::contests`.
    pub contest: Option<usize>,
    /// A CSR of its contest is already approved.
    pub has_granted_rival: bool,
    /// Its kubelet has given up on it, and dropped its key.
    pub is_abandoned: bool,
    /// Its node has since asked with the bootstrap credential, so its key was probably lost.
    pub predates_bootstrap: bool,
}

impl<'a> Case<'a> {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict()
    }

    pub fn node(&self) -> &'a str {
        self.csr.node().unwrap_or_default()
    }

    /// The input hides names that the verdict depends on.
    pub fn is_hidden(&self) -> bool {
        self.judgement.reasons.iter().any(|reason| reason.cause() == Cause::Hidden)
    }

    /// Whether `--node` selects it. No nodes means all.
    pub fn is_of(&self, nodes: &[String]) -> bool {
        nodes.is_empty() || nodes.iter().any(|node| self.csr.node() == Some(node))
    }

    pub fn passes(&self, filter: &Filter) -> bool {
        let csr = self.csr;
        self.is_of(&filter.nodes)
            && (filter.names.is_empty() || filter.names.contains(&csr.meta.name))
            && (filter.signers.is_empty() || filter.signers.contains(&csr.signer))
            && (filter.states.is_empty() || filter.states.contains(&csr.state))
            && (filter.verdicts.is_empty()
                || (csr.is_pending() && filter.verdicts.contains(&self.verdict())))
    }

    /// It is pending, and no approved CSR has superseded it.
    pub fn is_awaited(&self) -> bool {
        self.csr.is_pending() && self.superseded_by.is_none_or(Csr::is_pending)
    }

    /// It is pending, and a kubelet may still wait for it.
    pub fn is_current(&self) -> bool {
        self.csr.is_pending() && self.superseded_by.is_none() && !self.is_abandoned
    }
}
