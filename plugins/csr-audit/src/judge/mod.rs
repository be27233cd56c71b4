//! Weighs every request against the evidence. Pure: inspections and writes share it.

pub mod approver;
pub mod backlog;
mod client;
pub mod fleet;
pub mod liveness;
mod owner;
pub mod platform;
mod reserved;
mod serving;
mod signer;
mod succession;
mod verdict;

use approver::{Approver, Ruling};
use backlog::Backlog;
use fleet::Fleet;
use jiff::Timestamp;
use platform::Platform;
use triage::{Clock, Context};
pub use verdict::{Cause, Judgement, Verdict};

use crate::evidence::Evidence;
use crate::evidence::csr::{Csr, NODE_PREFIX, Round};

/// One request, and what follows from the evidence about it.
pub struct Case<'a> {
    pub csr: &'a Csr,
    pub judgement: Judgement,
    /// What OpenShift's approver does with it, if it is pending.
    pub ruling: Option<Ruling>,
    pub superseded_by: Option<&'a Csr>,
    /// Its place in [`Audit::contests`].
    pub contest: Option<usize>,
    /// Its kubelet has given up on it, and dropped its key.
    pub is_abandoned: bool,
}

pub struct Audit<'a> {
    /// Sorted by name.
    pub cases: Vec<Case<'a>>,
    /// The rivals for one node's identity, newest first, granted ones included.
    pub contests: Vec<Vec<&'a Csr>>,
    pub fleet: Fleet<'a>,
    pub platform: Platform,
    pub backlog: Backlog,
    pub now: Timestamp,
    /// The earliest that the requests may have been read: how long one has lasted is measured to here.
    pub seen: Timestamp,
}

impl<'a> Audit<'a> {
    pub fn new(evidence: &'a Evidence, context: &Context) -> Self {
        let now = context.as_of;
        let collected = context.collected_from.map_or(now, |start| start.min(now));
        let seen = if context.clock == Clock::Flag { now } else { collected };
        let platform = Platform::of(evidence);
        let fleet = Fleet::new(evidence, collected);
        let backlog = Backlog::new(evidence, platform, now);
        let approver =
            Approver::new(evidence, &fleet, platform, backlog.is_halted == Some(true), collected);
        let case = |csr: &'a Csr| Case {
            csr,
            judgement: judge(csr, &fleet, platform),
            ruling: csr.is_pending().then(|| approver.rule_on(csr)),
            superseded_by: None,
            contest: None,
            is_abandoned: succession::is_abandoned(csr, seen),
        };
        let mut cases: Vec<Case> = evidence.csrs.known().iter().map(case).collect();
        let contests = succession::mark_contests(&mut cases, seen);
        succession::mark_superseded(&mut cases);
        Self { cases, contests, fleet, platform, backlog, now, seen }
    }

    pub fn find(&self, name: &str) -> Option<&Case<'a>> {
        let at = self.cases.binary_search_by(|case| case.csr.name().cmp(name)).ok()?;
        self.cases.get(at)
    }

    /// The kubelets' pending requests.
    pub fn pending(&self) -> impl Iterator<Item = &Case<'a>> {
        self.cases.iter().filter(|case| case.csr.is_pending() && case.csr.round().is_some())
    }
}

impl<'a> Case<'a> {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn node(&self) -> &'a str {
        self.csr.node().unwrap_or_default()
    }

    /// Whether `--node` takes it. No nodes means all.
    pub fn is_of(&self, nodes: &[String]) -> bool {
        nodes.is_empty() || nodes.iter().any(|node| self.csr.node() == Some(node))
    }
}

fn judge(csr: &Csr, fleet: &Fleet, platform: Platform) -> Judgement {
    let Some(round) = csr.round() else { return owner::judge(csr) };
    let request = match signer::check(csr, round, platform) {
        Ok(request) => request,
        Err(refusal) => return Judgement::of(Cause::Invalid, refusal),
    };
    let node = request.common_name.strip_prefix(NODE_PREFIX).unwrap_or_default();
    let mut judgement = Judgement::default();
    verdict::check_identity(&mut judgement, csr, node, fleet);
    match round {
        Round::Client => client::judge(&mut judgement, csr, node, fleet),
        Round::Serving => serving::judge(&mut judgement, request, node, fleet),
    }
    judgement.settled()
}
