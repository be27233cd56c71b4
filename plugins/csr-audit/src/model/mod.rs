//! What the evidence means: each CSR's verdict, what the machine approver does with it, and which
//! CSRs may be approved or pruned.

pub mod approve;
pub mod approver;
pub mod backlog;
pub mod component;
pub mod expiry;
mod kubelet;
pub mod liveness;
pub mod nodes;
pub mod platform;
pub mod prune;
pub mod reason;
pub mod reserved;
pub mod signer;
mod succession;
pub mod watch;

use approver::{Approver, Ruling};
use backlog::Backlog;
use jiff::Timestamp;
use nodes::NodeIndex;
use platform::Platform;
use reason::{Judgement, Reason};
use triage::{Clock, Context};

use crate::args::Filter;
use crate::catalogue::Verdict;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;

/// One CSR, judged.
pub struct Case<'a> {
    pub csr: &'a Csr,
    pub judgement: Judgement<'a>,
    /// What OpenShift's approver does with it, if it is pending.
    pub ruling: Option<Ruling<'a>>,
    pub superseded_by: Option<&'a Csr>,
    /// Its place in [`Audit::contests`].
    pub contest: Option<usize>,
    /// Its kubelet has given up on it, and dropped its key.
    pub is_abandoned: bool,
}

/// Every CSR, judged.
pub struct Audit<'a> {
    pub evidence: &'a Evidence,
    /// In the order of the evidence, which is by name.
    pub cases: Vec<Case<'a>>,
    /// Each holds the CSRs that claim one node name with different keys, newest first.
    pub contests: Vec<Vec<&'a Csr>>,
    pub nodes: NodeIndex<'a>,
    pub platform: Platform,
    pub backlog: Backlog,
    pub now: Timestamp,
    /// The earliest time at which the CSRs may have been read. Waiting times are measured to it.
    pub read_at: Timestamp,
}

impl<'a> Audit<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Self {
        let now = context.as_of;
        let collected = context.collected_from.map_or(now, |start| start.min(now));
        let read_at = if context.clock == Clock::Flag { now } else { collected };
        let platform = Platform::of(evidence);
        let nodes = NodeIndex::new(evidence, collected);
        let backlog = Backlog::new(evidence, platform, now);
        let approver =
            Approver::new(evidence, &nodes, platform, backlog.is_halted == Some(true), collected);
        let case = |csr: &'a Csr| Case {
            csr,
            judgement: Judgement::new(reasons(csr, &nodes, platform)),
            ruling: csr.is_pending().then(|| approver.rule_on(csr)),
            superseded_by: None,
            contest: None,
            is_abandoned: succession::is_abandoned(csr, read_at),
        };
        let mut cases: Vec<Case> = evidence.csrs.known().iter().map(case).collect();
        let contests = succession::mark_contests(&mut cases, read_at);
        succession::mark_superseded(&mut cases);
        Self { evidence, cases, contests, nodes, platform, backlog, now, read_at }
    }

    pub fn find(&self, name: &str) -> Option<&Case<'a>> {
        let at = self.cases.binary_search_by(|case| case.csr.name().cmp(name)).ok()?;
        self.cases.get(at)
    }

    /// The kubelets' pending CSRs.
    pub fn pending(&self) -> impl Iterator<Item = &Case<'a>> {
        self.cases.iter().filter(|case| case.csr.is_pending() && case.csr.kubelet_cert().is_some())
    }

    /// Whether the machine approver counts it toward its limit.
    pub fn is_counted(&self, case: &Case) -> bool {
        self.backlog.counting.counts(case.csr, self.now)
    }

    /// The machine approver's limit, if it has halted.
    pub fn exceeded_limit(&self) -> Option<usize> {
        self.backlog.limit.filter(|_| self.backlog.is_halted == Some(true))
    }
}

impl<'a> Case<'a> {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict()
    }

    pub fn node(&self) -> &'a str {
        self.csr.node().unwrap_or_default()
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

    /// It is pending, and a kubelet may still wait for it.
    pub fn is_current(&self) -> bool {
        self.csr.is_pending() && self.superseded_by.is_none() && !self.is_abandoned
    }
}

fn reasons<'a>(csr: &'a Csr, nodes: &NodeIndex<'a>, platform: Platform) -> Vec<Reason<'a>> {
    let Some(cert) = csr.kubelet_cert() else { return component::reasons(csr) };
    match signer::check(csr, cert, platform) {
        Ok(request) => kubelet::reasons(csr, request, cert, nodes),
        Err(violation) => vec![Reason::Invalid(violation)],
    }
}
