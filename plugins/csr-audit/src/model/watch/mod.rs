//! What `approve --watch` may approve as time passes.

mod node;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use node::Stage;
use node::{Sighting, WatchedNode, is_between_certificates};

use super::approve::{Hold, Policy, has_wrong_signature};
use super::contest::Resolution;
use super::{Audit, Case};
use crate::args::Allow;
use crate::catalogue::{CsrState, KubeletCert};
use triage_health::node::Liveness;

/// What a watch remembers from one reading to the next.
pub struct Tracker {
    pub policy: Policy,
    /// The nodes that the user confirmed. `--allow` applies only to them.
    pub confirmed: BTreeSet<String>,
    /// The nodes that were silent at confirmation, and have not reported since. Only they can
    /// have an expired certificate: after an outage, every other node looks the same.
    silent: BTreeSet<String>,
    nodes: BTreeMap<String, WatchedNode>,
    /// The certificates for which the user named a CSR.
    named: BTreeSet<(String, KubeletCert)>,
    /// By node, the uids of the CSRs that were ever contested and are not denied.
    rivals: HashMap<String, BTreeSet<Option<String>>>,
    pub resolution: Resolution,
}

/// Why a watch does not approve a pending CSR.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WatchHold {
    Policy(Hold),
    /// It would use up the node's one approval.
    Abandoned,
    AnotherApproved,
    AnotherNamed,
    /// Another key may still ask again.
    Resolving,
    /// Its rival is gone, which proves nothing.
    ContestedEarlier,
    NotAlwaysSilent,
}

impl Tracker {
    /// `taken` is what `approve` would take without `--watch`, and `contested` what it would wait for.
    pub fn new(audit: &Audit, policy: Policy, taken: &[&Case], contested: &[&Case]) -> Self {
        let named: BTreeSet<_> = (policy.names.iter().filter_map(|name| audit.find(name)))
            .filter(|case| case.is_of(&policy.nodes))
            .filter_map(|case| Some((case.node().to_owned(), case.csr.kubelet_cert()?)))
            .collect();
        let confirmed: BTreeSet<String> = if !policy.names.is_empty() {
            named.iter().map(|(node, _)| node.clone()).collect()
        } else if !policy.nodes.is_empty() {
            policy.nodes.iter().cloned().collect()
        } else {
            let planned = taken.iter().filter(|case| !case.is_abandoned).chain(contested);
            let half_way = audit.cases.iter().filter(|case| is_between_certificates(case, audit));
            let asking = planned.map(|case| case.node()).chain(half_way.map(Case::node));
            asking.chain(audit.nodes.inventory.names()).map(str::to_owned).collect()
        };
        let mut tracker = Self {
            policy,
            silent: audit.nodes.silent_names().map(str::to_owned).collect(),
            nodes: confirmed
                .iter()
                .map(|node| (node.clone(), WatchedNode::new(node, audit)))
                .collect(),
            confirmed,
            named,
            rivals: HashMap::new(),
            resolution: Resolution::new(audit, contested),
        };
        tracker.observe(audit);
        tracker
    }

    /// The user named CSRs or nodes, so no other node gets an approval.
    pub fn is_narrowed(&self) -> bool {
        !(self.policy.names.is_empty() && self.policy.nodes.is_empty())
    }

    pub fn covers(&self, case: &Case) -> bool {
        !self.is_narrowed() || self.confirmed.contains(case.node())
    }

    /// Takes in a new reading.
    pub fn observe(&mut self, audit: &Audit) {
        self.silent.retain(|node| audit.nodes.liveness(node) != Some(Liveness::Reporting));
        self.note_rivals(audit);
        let mut by_node: HashMap<&str, Vec<&Case>> = HashMap::new();
        for case in audit.cases.iter().filter(|case| case.csr.kubelet_cert().is_some()) {
            by_node.entry(case.node()).or_default().push(case);
        }
        let is_named = self.is_narrowed();
        for (name, node) in &mut self.nodes {
            let seen = Sighting {
                cases: by_node.remove(name.as_str()).unwrap_or_default(),
                is_reporting: audit.nodes.liveness(name) == Some(Liveness::Reporting),
                was_always_silent: self.silent.contains(name),
                is_named,
                now: audit.now,
            };
            node.forget_lost_keys(&seen.cases);
            let stage = match self.resolution.ending(name) {
                Some(None) => Stage::Resolving,
                Some(Some(ending)) if ending.winner().is_none() => {
                    Stage::Unresolved(ending.clone())
                }
                _ => node.stage_of_open_csr(&seen).unwrap_or_else(|| node.stage_when_idle(&seen)),
            };
            node.enter(stage, audit.now);
        }
    }

    fn note_rivals(&mut self, audit: &Audit) {
        for (node, ending) in self.resolution.observe(audit) {
            if let Some(winner) = ending.winner() {
                self.rivals.insert(node, [winner.uid.clone()].into());
            }
        }
        for rivals in &audit.contests {
            let node = rivals[0].node().unwrap_or_default().to_ascii_lowercase();
            self.rivals
                .entry(node)
                .or_default()
                .extend(rivals.iter().map(|csr| csr.meta.uid.clone()));
        }
        for case in audit.cases.iter().filter(|case| case.csr.state == CsrState::Denied) {
            if case.csr.kubelet_cert().is_some()
                && let Some(rivals) = self.rivals.get_mut(&case.node().to_ascii_lowercase())
            {
                rivals.remove(&case.csr.meta.uid);
            }
        }
    }

    pub fn hold(&self, case: &Case, audit: &Audit) -> Option<WatchHold> {
        let (csr, node) = (case.csr, case.node());
        let allow = if self.confirmed.contains(node) { self.policy.allow } else { Allow::Proven };
        if let Some(hold) = self.policy.hold(case, audit, allow) {
            return Some(WatchHold::Policy(hold));
        }
        if case.is_abandoned {
            return Some(WatchHold::Abandoned);
        }
        if self.nodes.get(node).is_some_and(|node| node.has_approved_other_than(csr)) {
            return Some(WatchHold::AnotherApproved);
        }
        let is_named = self.policy.names.contains(csr.name());
        if !is_named
            && csr.kubelet_cert().is_some_and(|cert| self.named.contains(&(node.to_owned(), cert)))
        {
            return Some(WatchHold::AnotherNamed);
        }
        if !csr.is_bootstrap() {
            return None;
        }
        match self.resolution.ending(node) {
            Some(None) => return Some(WatchHold::Resolving),
            Some(Some(ending)) if ending.winner().is_none() => {
                return Some(WatchHold::ContestedEarlier);
            }
            _ => {}
        }
        let mut rivals = self.rivals.get(&node.to_ascii_lowercase()).into_iter().flatten();
        if !is_named && rivals.any(|uid| *uid != csr.meta.uid) {
            return Some(WatchHold::ContestedEarlier);
        }
        let has_node = audit.nodes.liveness(node).is_some();
        (has_node && !self.silent.contains(node)).then_some(WatchHold::NotAlwaysSilent)
    }

    /// The CSRs to approve now: for each node and signer, the newest one that is not held.
    pub fn due<'c, 'a>(&self, audit: &'c Audit<'a>) -> Vec<&'c Case<'a>> {
        let is_free = |case: &&Case| self.covers(case) && self.hold(case, audit).is_none();
        let mut cases: Vec<&Case> = audit.pending().filter(is_free).collect();
        let version = |case: &Case| case.csr.meta.resource_version.as_ref()?.parse::<u64>().ok();
        cases.sort_by_key(|case| {
            (case.node(), case.csr.kubelet_cert(), Reverse((case.csr.created(), version(case))))
        });
        cases.dedup_by_key(|case| (case.node(), case.csr.kubelet_cert()));
        cases.retain(|case| !has_wrong_signature(case));
        cases
    }

    /// Call this before the approval is sent, because its reply may be lost.
    pub fn record_approval(&mut self, case: &Case, audit: &Audit) {
        let new = || WatchedNode::new(case.node(), audit);
        let node = self.nodes.entry(case.node().to_owned()).or_insert_with(new);
        node.approved.extend(case.csr.kubelet_cert().map(|cert| (cert, case.csr.meta.uid.clone())));
        node.stage = Stage::ApprovalSent(case.csr.name().to_owned());
    }

    /// Only for an approval that is known not to have been written.
    pub fn forget_approval(&mut self, case: &Case) {
        if let (Some(node), Some(cert)) = (self.nodes.get_mut(case.node()), case.csr.kubelet_cert())
        {
            node.approved.remove(&cert);
        }
    }

    pub fn stages(&self) -> impl Iterator<Item = (&str, &Stage)> {
        self.nodes.iter().map(|(name, node)| (name.as_str(), &node.stage))
    }

    /// The nodes that are not reporting, and that the watch does not wait for. Sorted.
    pub fn silent_others(&self, audit: &Audit) -> Vec<String> {
        let others = audit.nodes.silent_names().filter(|node| !self.nodes.contains_key(*node));
        BTreeSet::from_iter(others).into_iter().map(str::to_owned).collect()
    }

    /// A watch that has no node yet waits for one.
    pub fn is_over(&self) -> bool {
        let is_over = |(_, stage): (_, &Stage)| {
            matches!(stage, Stage::Done | Stage::Unresolved(_) | Stage::AskedAgain(_))
        };
        !self.nodes.is_empty() && self.stages().all(is_over)
    }
}
