//! What the evidence means: each CSR's verdict, what the machine approver does with it, and which
//! CSRs may be approved or pruned.

pub mod approve;
pub mod approver;
pub mod backlog;
mod case;
pub mod component;
pub mod contest;
pub mod controller;
pub mod denial;
pub mod expiry;
pub mod fix;
mod kubelet;
pub mod machine_state;
mod machines;
pub mod nodes;
pub mod platform;
pub mod prune;
pub mod reason;
pub mod reserved;
pub mod signer;
mod succession;
pub mod watch;

use std::collections::BTreeSet;

use approver::Approver;
use backlog::Backlog;
pub use case::Case;
use component::Component;
use controller::{Controller, OVERDUE_AFTER};
use jiff::Timestamp;
use nodes::NodeIndex;
use platform::Platform;
use reason::{Cause, Judgement, Reason};
use triage_client::Clock;
use triage_plugin::Context;

use crate::catalogue::KubeletCert;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::identity::{NODE_PREFIX, NODES_GROUP};
use crate::evidence::pkcs10::Signature;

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
    pub controller: Controller,
    /// When the machine approver last renewed its Lease, if that is too long ago.
    pub approver_down_since: Option<Timestamp>,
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
            judgement: Judgement::new(reasons(csr, &nodes, platform), kubelet::notes(csr, &nodes)),
            ruling: csr.is_pending().then(|| approver.rule_on(csr)),
            superseded_by: None,
            contest: None,
            has_granted_rival: false,
            is_abandoned: succession::is_abandoned(csr, read_at),
            predates_bootstrap: false,
        };
        let mut cases: Vec<Case> = evidence.csrs.known().iter().map(case).collect();
        let contests = succession::mark_contests(&mut cases, read_at);
        succession::mark_superseded(&mut cases);
        succession::mark_before_bootstrap(&mut cases, read_at);
        let controller = Controller::of(evidence, collected, read_at);
        let approver_down_since = approver.down_since;
        Self {
            evidence,
            cases,
            contests,
            nodes,
            platform,
            backlog,
            controller,
            approver_down_since,
            now,
            read_at,
        }
    }

    pub fn find(&self, name: &str) -> Option<&Case<'a>> {
        let at = self.cases.binary_search_by(|case| case.csr.name().cmp(name)).ok()?;
        self.cases.get(at)
    }

    /// The kubelets' pending CSRs.
    pub fn pending(&self) -> impl Iterator<Item = &Case<'a>> {
        self.cases.iter().filter(|case| case.csr.is_pending() && case.csr.kubelet_cert().is_some())
    }

    /// For any signer.
    pub fn count_pending(&self) -> usize {
        self.cases.iter().filter(|case| case.csr.is_pending()).count()
    }

    /// A CSR that someone else created in a node's name says nothing about that node.
    pub fn credible_client_csrs(&self) -> impl Iterator<Item = &Case<'a>> {
        self.cases.iter().filter(|case| {
            case.csr.kubelet_cert() == Some(KubeletCert::Client) && case.verdict().is_approvable()
        })
    }

    /// Whether the machine approver counts it toward its limit.
    pub fn is_counted(&self, case: &Case) -> bool {
        self.backlog.counting.counts(case.csr, self.now)
    }

    /// Its node has not had the time to use the certificate.
    pub fn is_just_approved(&self, case: &Case) -> bool {
        let is_recent = |at| self.read_at.duration_since(at) < OVERDUE_AFTER;
        case.csr.is_granted_at(self.now) && case.csr.approved_at().is_some_and(is_recent)
    }

    /// The pending CSR's requester is wrong, but is no other node either.
    pub fn is_mismapped(&self, case: &Case) -> bool {
        let node = case.csr.requester.strip_prefix(NODE_PREFIX).filter(|node| *node != case.node());
        case.judgement.cause == Cause::WrongRequester
            && node.is_none_or(|node| self.nodes.liveness(node).is_none())
    }

    /// How many nodes have such a CSR, if that is too many for a theft to be the first guess.
    pub fn mismapped_nodes(&self) -> Option<usize> {
        let cases = self.pending().filter(|case| self.is_mismapped(case));
        Some(BTreeSet::from_iter(cases.map(Case::node)).len()).filter(|count| *count >= 3)
    }

    /// The machine approver's limit, if it has halted.
    pub fn exceeded_limit(&self) -> Option<usize> {
        self.backlog.limit.filter(|limit| self.backlog.counted > *limit)
    }
}

fn reasons<'a>(csr: &'a Csr, nodes: &NodeIndex<'a>, platform: Platform) -> Vec<Reason<'a>> {
    let Some(cert) = csr.kubelet_cert() else { return component_reasons(csr) };
    if csr.is_anonymous {
        return vec![match csr.signature {
            Signature::Wrong => Reason::Invalid(signer::Violation::Undecodable(
                "the Insights operator could not read it, or found its signature wrong",
            )),
            _ => Reason::Hidden,
        }];
    }
    match signer::check(csr, cert, platform) {
        Ok(request) => kubelet::reasons(csr, request, cert, nodes),
        Err(violation) => vec![Reason::Invalid(violation)],
    }
}

fn component_reasons(csr: &Csr) -> Vec<Reason<'_>> {
    let component = Component::of(csr);
    let mut reasons = vec![Reason::NotFromKubelet(component)];
    for group in csr.request.iter().flat_map(|request| &request.organizations) {
        if [NODES_GROUP, "system:masters"].contains(&group.as_str()) {
            reasons.push(Reason::PowerfulGroup(component, group));
        }
    }
    reasons
}

#[cfg(test)]
impl<'a> Audit<'a> {
    /// At minute 0.
    pub fn of_test(cluster: &'a crate::evidence::for_tests::Cluster) -> Self {
        Self::of(&cluster.0, &Context::at(Timestamp::UNIX_EPOCH, ""))
    }
}
