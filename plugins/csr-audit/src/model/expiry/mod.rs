//! When each node's certificates end, and what that means for a restart at a given time.

pub mod signers;
mod waiting;

use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use signers::Signer;
use triage_health::object::{Condition, Status};
use waiting::Waiting;

use crate::catalogue::KubeletCert;
use crate::evidence::csr::NODE_PREFIX;
use crate::evidence::expiry::{Certificate, ExpiryEvidence};

/// A kubelet renews a certificate when 90% of its lifetime has passed, at the latest.
const LEAST_SHARE_LEFT: i32 = 10;
/// On OpenShift that leaves this much. A node that was silent for longer may have a certificate
/// from a signer that is no longer listed.
const LEAST_LEFT: SignedDuration = SignedDuration::from_hours(36);
const YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);

/// What a restart needs, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Restart {
    /// No certificate has expired by then.
    Unattended,
    /// The evidence does not show when a client certificate expires.
    Unknown,
    /// A certificate may have expired.
    Depends,
    /// A certificate has expired, so a CSR must be approved.
    NeedsApproval,
}

/// Where a date comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The certificate in the node's newest issued CSR.
    Csr,
    /// The certificate that the kubelet serves.
    Probe,
    /// The kubelet serves a certificate that came from no CSR, so no approval renews it.
    ProbeNotFromCsr,
    /// Deduced: it ends when one of the signers ends.
    Signers,
    /// Deduced: it lasts as long as the serving certificate, and a tenth or more of that is left.
    ServingLifetime,
    /// Deduced: the node is not ready and asks with the bootstrap credential, so it has no valid one.
    Waiting,
}

/// When a certificate expires.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct End {
    /// Null unless the certificate itself was read.
    pub not_before: Option<Timestamp>,
    /// Null unless the certificate itself was read.
    pub not_after: Option<Timestamp>,
    /// It expires at this time or later.
    pub earliest: Timestamp,
    /// It expires at this time or earlier.
    pub latest: Timestamp,
    pub basis: Basis,
}

/// One node's certificates. What is unknown is null.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NodeExpiry {
    pub name: String,
    pub restart: Restart,
    pub client: Option<End>,
    pub serving: Option<End>,
}

pub struct Forecast {
    pub nodes: Vec<NodeExpiry>,
    pub signers: Vec<Signer>,
    pub restart_at: Timestamp,
    pub restart: Restart,
    /// The first time at which a known certificate can expire.
    pub first_known: Option<Timestamp>,
    /// The client certificate of every node has a date.
    pub is_whole: bool,
    /// The nodes that already wait for a certificate.
    pub waiting: Vec<String>,
    pub graceful_limit: Option<Timestamp>,
    pub is_past_graceful_limit: bool,
    pub is_openshift: bool,
}

impl End {
    fn of(certificate: &Certificate, basis: Basis) -> Self {
        let &Certificate { not_before, not_after, .. } = certificate;
        let exact = Self::between(not_after, not_after, basis);
        Self { not_before: Some(not_before), not_after: Some(not_after), ..exact }
    }

    fn between(earliest: Timestamp, latest: Timestamp, basis: Basis) -> Self {
        Self { not_before: None, not_after: None, earliest, latest, basis }
    }

    /// For a node that had a valid certificate at this time.
    fn by_signers(signers: &[Signer], valid_at: Timestamp, now: Timestamp) -> Option<Self> {
        let last = signers.last()?;
        let first = signers.iter().find(|it| it.not_after > valid_at).unwrap_or(last);
        let is_listed = now.duration_since(valid_at) < LEAST_LEFT;
        let earliest = if is_listed { first.not_after } else { valid_at.min(first.not_after) };
        Some(Self::between(earliest, last.not_after, Basis::Signers))
    }

    /// Both certificates get the same lifetime, but each is renewed at its own random time.
    fn by_lifetime(serving: Self, now: Timestamp) -> Option<Self> {
        let is_in_use = serving.basis != Basis::ProbeNotFromCsr && serving.earliest > now;
        let lifetime = serving.not_after?.duration_since(serving.not_before?);
        let earliest = now.checked_add(lifetime / LEAST_SHARE_LEFT).ok()?.min(serving.earliest);
        let latest = now.checked_add(lifetime).ok()?.max(serving.latest);
        is_in_use.then_some(Self::between(earliest, latest, Basis::ServingLifetime))
    }

    fn restart(self, at: Timestamp) -> Restart {
        match self.basis {
            Basis::ProbeNotFromCsr => Restart::Unattended,
            Basis::Waiting => Restart::NeedsApproval,
            _ if at >= self.latest => Restart::NeedsApproval,
            _ if at >= self.earliest => Restart::Depends,
            _ => Restart::Unattended,
        }
    }
}

impl Forecast {
    pub fn of(evidence: &ExpiryEvidence, now: Timestamp, off_for: SignedDuration) -> Self {
        let restart_at = now.checked_add(off_for).unwrap_or(Timestamp::MAX);
        let signers = signers::of_nodes(evidence);
        let is_openshift = evidence.version.first().is_some() || !signers.is_empty();
        let (read, waiting) = (certificates(evidence), Waiting::of(evidence, now));
        let node = |(name, ready): (&str, Option<&Condition>)| {
            let silent = ready.filter(|ready| ready.status == Status::Unknown);
            let heartbeat = ready.and_then(|ready| ready.last_heartbeat_time);
            let heard_at = silent.and_then(|it| heartbeat.or(it.last_transition_time));
            // A node that reported after a date had another certificate, so that source lags.
            let is_current = |end: &End| heartbeat.is_none_or(|at| at <= end.latest);
            let by_signers =
                End::by_signers(&signers, heard_at.unwrap_or(now), now).filter(is_current);
            let serving = read.get(&(name, KubeletCert::Serving)).copied().or(by_signers);
            // Anyone with the bootstrap credential can ask in the name of a node that works.
            let asked_at =
                waiting.bootstrap_since(name).filter(|_| !ready.is_some_and(Condition::is_true));
            let lost =
                asked_at.map(|at| End::between(heard_at.unwrap_or(at).min(at), at, Basis::Waiting));
            let client = (lost
                .or(read.get(&(name, KubeletCert::Client)).copied().filter(is_current)))
            .or(by_signers)
            .or_else(|| End::by_lifetime(serving.filter(|_| silent.is_none())?, now));
            // The machine approver replaces an expired serving certificate, if there is a Machine.
            let worst = if is_openshift { Restart::Depends } else { Restart::NeedsApproval };
            let restart = (client.map_or(Restart::Unknown, |end| end.restart(restart_at)))
                .max(serving.map_or(Restart::Unattended, |end| end.restart(restart_at).min(worst)))
                .max(if waiting.is_overdue(name) { Restart::Depends } else { Restart::Unattended });
            NodeExpiry { name: name.to_owned(), restart, client, serving }
        };
        let mut names: BTreeMap<&str, Option<&Condition>> = BTreeMap::new();
        if !evidence.nodes.is_complete() {
            names.extend(read.keys().map(|(name, _)| (*name, None)));
        }
        for it in evidence.nodes.known() {
            names.insert(&it.metadata.name, Condition::find(&it.status.conditions, "Ready"));
        }
        let nodes: Vec<NodeExpiry> = names.into_iter().map(node).collect();

        // The signers also speak for the nodes that the evidence does not list.
        let has_unlisted = !evidence.nodes.is_complete() || nodes.is_empty();
        let unlisted = has_unlisted.then(|| End::by_signers(&signers, now, now));
        let of_unlisted =
            unlisted.map(|end| end.map_or(Restart::Unknown, |it| it.restart(restart_at)));
        let ends = nodes.iter().flat_map(|node| [node.client, node.serving]).chain(unlisted);
        let graceful_limit = signers::graceful_limit(evidence);
        let waits = |node: &&NodeExpiry| {
            waiting.is_overdue(&node.name)
                || node.client.is_some_and(|end| end.basis == Basis::Waiting)
        };
        Self {
            waiting: nodes.iter().filter(waits).map(|node| node.name.clone()).collect(),
            restart: (nodes.iter().map(|node| node.restart).chain(of_unlisted).max())
                .unwrap_or(Restart::Unknown),
            first_known: (ends.flatten().filter(|end| end.basis != Basis::ProbeNotFromCsr))
                .map(|end| end.earliest)
                .min(),
            is_whole: nodes.iter().map(|node| node.client).chain(unlisted).all(|it| it.is_some()),
            is_past_graceful_limit: graceful_limit
                .map_or(is_openshift && !evidence.lacks_signers() && off_for > YEAR, |limit| {
                    restart_at >= limit
                }),
            nodes,
            signers,
            restart_at,
            graceful_limit,
            is_openshift,
        }
    }

    pub fn nodes_with(&self, restart: Restart) -> Vec<&str> {
        self.nodes.iter().filter(|it| it.restart == restart).map(|it| &*it.name).collect()
    }
}

/// The certificates that were read themselves.
fn certificates(evidence: &ExpiryEvidence) -> HashMap<(&str, KubeletCert), End> {
    let mut issued: Vec<_> = (evidence.csrs.known().iter())
        .filter_map(|csr| {
            let (cert, certificate) = (csr.cert?, csr.certificate.as_ref()?);
            // A certificate that another user got in the node's name is not on the node.
            let is_own = csr.requester == certificate.common_name
                || (cert == KubeletCert::Client && !csr.requester.starts_with(NODE_PREFIX));
            is_own.then_some(((certificate.node()?, cert), certificate))
        })
        .collect();
    issued.sort_by_key(|(_, it)| (it.not_before, std::cmp::Reverse(it.not_after)));
    let served = evidence.served.known().iter().map(|(node, certificate)| {
        let basis = certificate.node().map_or(Basis::ProbeNotFromCsr, |_| Basis::Probe);
        ((node.as_str(), KubeletCert::Serving), End::of(certificate, basis))
    });
    issued.into_iter().map(|(key, it)| (key, End::of(it, Basis::Csr))).chain(served).collect()
}
