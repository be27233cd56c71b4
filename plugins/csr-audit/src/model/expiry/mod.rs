//! When each node's certificates end, and what that means for a restart at a given time.

pub mod signers;
mod waiting;

use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use signers::Signer;
use triage_health::certificate::Certificate;
use triage_health::object::{Condition, Status};
use waiting::Waiting;

use crate::catalogue::KubeletCert;
use crate::evidence::certificate::node_of;
use crate::evidence::expiry::ExpiryEvidence;
use crate::evidence::identity::NODE_PREFIX;

/// A kubelet renews a certificate when 90% of its lifetime has passed, at the latest.
const LEAST_SHARE_LEFT: i32 = 10;
/// On OpenShift that leaves this much: a signer lasts 30 days, and is replaced after 15. A node
/// that was silent for longer may have a certificate from a signer that is no longer listed.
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
        let first = signers.iter().find(|signer| signer.not_after > valid_at).unwrap_or(last);
        let is_listed = now.duration_since(valid_at) < LEAST_LEFT;
        let earliest = if is_listed { first.not_after } else { valid_at.min(first.not_after) };
        Some(Self::between(earliest, last.not_after, Basis::Signers))
    }

    /// Both certificates get the same lifetime, but each is renewed at its own random time.
    fn by_lifetime(serving: Self, now: Timestamp) -> Option<Self> {
        if serving.basis == Basis::ProbeNotFromCsr || serving.earliest <= now {
            return None;
        }
        let lifetime = serving.not_after?.duration_since(serving.not_before?);
        let earliest = now.checked_add(lifetime / LEAST_SHARE_LEFT).ok()?.min(serving.earliest);
        let latest = now.checked_add(lifetime).ok()?.max(serving.latest);
        Some(Self::between(earliest, latest, Basis::ServingLifetime))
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
        let signers = signers::of_nodes(evidence);
        let dates = Dates {
            read: certificates(evidence),
            waiting: Waiting::of(evidence, now),
            is_openshift: evidence.version.first().is_some() || !signers.is_empty(),
            signers,
            now,
            restart_at: now.checked_add(off_for).unwrap_or(Timestamp::MAX),
        };
        let nodes = dates.of_nodes(evidence);
        let mut clients: Vec<Option<End>> = nodes.iter().map(|node| node.client).collect();
        let mut restart = nodes.iter().map(|node| node.restart).max();
        // The signers also speak for the nodes that the evidence does not list.
        if !evidence.nodes.is_complete() || nodes.is_empty() {
            let unlisted = End::by_signers(&dates.signers, now, now);
            clients.push(unlisted);
            restart = restart.max(Some(dates.restart_by_client(unlisted)));
        }
        let ends =
            nodes.iter().filter_map(|node| node.serving).chain(clients.iter().flatten().copied());
        let counted = ends.filter(|end| end.basis != Basis::ProbeNotFromCsr);
        let graceful_limit = signers::graceful_limit(evidence);
        let is_past_graceful_limit = match graceful_limit {
            Some(limit) => dates.restart_at >= limit,
            None => dates.is_openshift && !evidence.lacks_signers() && off_for > YEAR,
        };
        let waiting = nodes.iter().filter(|node| dates.is_waiting(node));
        Self {
            waiting: waiting.map(|node| node.name.clone()).collect(),
            restart: restart.unwrap_or(Restart::Unknown),
            first_known: counted.map(|end| end.earliest).min(),
            is_whole: clients.iter().all(Option::is_some),
            is_past_graceful_limit,
            nodes,
            signers: dates.signers,
            restart_at: dates.restart_at,
            graceful_limit,
            is_openshift: dates.is_openshift,
        }
    }

    pub fn names_of(&self, is_wanted: impl Fn(&NodeExpiry) -> bool) -> Vec<&str> {
        self.nodes.iter().filter(|node| is_wanted(node)).map(|node| node.name.as_str()).collect()
    }

    /// The nodes that decide what the restart needs.
    pub fn worst_nodes(&self) -> Vec<&str> {
        self.names_of(|node| node.restart == self.restart)
    }
}

/// Everything that dates a node's certificates.
struct Dates<'a> {
    read: HashMap<(&'a str, KubeletCert), End>,
    waiting: Waiting<'a>,
    signers: Vec<Signer>,
    is_openshift: bool,
    now: Timestamp,
    restart_at: Timestamp,
}

impl Dates<'_> {
    fn of_nodes(&self, evidence: &ExpiryEvidence) -> Vec<NodeExpiry> {
        let mut ready_by_name = BTreeMap::new();
        if !evidence.nodes.is_complete() {
            ready_by_name.extend(self.read.keys().map(|(name, _)| (*name, None)));
        }
        for node in evidence.nodes.known() {
            ready_by_name.insert(node.name(), node.ready());
        }
        ready_by_name.into_iter().map(|(name, ready)| self.of_node(name, ready)).collect()
    }

    fn of_node(&self, name: &str, ready: Option<&Condition>) -> NodeExpiry {
        let silent = ready.filter(|ready| ready.status == Status::Unknown);
        let heartbeat = ready.and_then(|ready| ready.last_heartbeat_time);
        let silent_since = silent.and_then(|ready| heartbeat.or(ready.last_transition_time));
        // A node that reported after a date had another certificate, so that source lags.
        let is_current = |end: &End| heartbeat.is_none_or(|at| at <= end.latest);
        let valid_at = silent_since.unwrap_or(self.now);
        let by_signers = End::by_signers(&self.signers, valid_at, self.now).filter(is_current);
        let read = |cert| self.read.get(&(name, cert)).copied();

        let serving = read(KubeletCert::Serving).or(by_signers);
        let mut client = read(KubeletCert::Client).filter(is_current).or(by_signers);
        // Anyone with the bootstrap credential can ask in the name of a node that works.
        if let Some(asked_at) = self.waiting.bootstrap_since(name)
            && !ready.is_some_and(Condition::is_true)
        {
            let earliest = silent_since.unwrap_or(asked_at).min(asked_at);
            client = Some(End::between(earliest, asked_at, Basis::Waiting));
        }
        if client.is_none() && silent.is_none() {
            client = serving.and_then(|serving| End::by_lifetime(serving, self.now));
        }
        NodeExpiry {
            name: name.to_owned(),
            restart: self.restart(name, client, serving),
            client,
            serving,
        }
    }

    fn restart(&self, name: &str, client: Option<End>, serving: Option<End>) -> Restart {
        let mut restart = self.restart_by_client(client);
        if let Some(serving) = serving {
            // The machine approver replaces an expired serving certificate, if there is a Machine.
            let worst = if self.is_openshift { Restart::Depends } else { Restart::NeedsApproval };
            restart = restart.max(serving.restart(self.restart_at).min(worst));
        }
        if self.waiting.is_overdue(name) {
            restart = restart.max(Restart::Depends);
        }
        restart
    }

    fn restart_by_client(&self, client: Option<End>) -> Restart {
        client.map_or(Restart::Unknown, |end| end.restart(self.restart_at))
    }

    fn is_waiting(&self, node: &NodeExpiry) -> bool {
        self.waiting.is_overdue(&node.name)
            || node.client.is_some_and(|end| end.basis == Basis::Waiting)
    }
}

/// The certificates that were read themselves. The newest counts, and a served one above all.
fn certificates(evidence: &ExpiryEvidence) -> HashMap<(&str, KubeletCert), End> {
    let mut issued = Vec::new();
    for csr in evidence.csrs.known() {
        let (Some(cert), Some(certificate)) = (csr.cert, &csr.certificate) else { continue };
        // A certificate that another user got in the node's name is not on the node.
        let is_own = csr.requester == certificate.common_name
            || (cert == KubeletCert::Client && !csr.requester.starts_with(NODE_PREFIX));
        if is_own && let Some(node) = node_of(certificate) {
            issued.push(((node, cert), End::of(certificate, Basis::Csr)));
        }
    }
    issued.sort_by_key(|(_, end)| (end.not_before, std::cmp::Reverse(end.not_after)));
    let mut ends = HashMap::from_iter(issued);
    for (node, certificate) in evidence.served.known() {
        let basis =
            if node_of(certificate).is_some() { Basis::Probe } else { Basis::ProbeNotFromCsr };
        ends.insert((node.as_str(), KubeletCert::Serving), End::of(certificate, basis));
    }
    ends
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};
    use triage_client::Answer;

    use super::*;
    use crate::evidence::expiry::IssuedCsr;
    use crate::evidence::for_tests::at_minute;

    /// A CSR of `w0` with a certificate from minute -100 to `end`. Without an end, it waits.
    fn csr(cert: KubeletCert, requester: &str, end: Option<i64>) -> IssuedCsr {
        let issue = |end| {
            let mut issued = Certificate::default();
            (issued.common_name, issued.organizations) =
                ("system:node:w0".into(), vec!["system:nodes".into()]);
            (issued.not_before, issued.not_after) = (at_minute(-100), at_minute(end));
            issued
        };
        let (requester, created) = (requester.to_owned(), Some(at_minute(-10)));
        let waiting_node = end.is_none().then(|| "w0".to_owned());
        IssuedCsr {
            requester,
            created,
            cert: Some(cert),
            certificate: end.map(issue),
            waiting_node,
        }
    }

    #[test]
    fn the_best_source_dates_a_client_certificate() {
        let client = |requester, end| csr(KubeletCert::Client, requester, end);
        let serving = |end| csr(KubeletCert::Serving, "system:node:w0", end);
        // The restart is at minute 60.
        let cases = [
            ("True", client("system:node:w0", Some(90)), Some(Basis::Csr), Restart::Unattended),
            ("True", client("bootstrap", Some(60)), Some(Basis::Csr), Restart::NeedsApproval),
            ("True", client("system:node:w1", Some(90)), None, Restart::Unknown),
            ("True", client("bootstrap", None), None, Restart::Unknown),
            ("Unknown", client("bootstrap", None), Some(Basis::Waiting), Restart::NeedsApproval),
            ("True", serving(Some(900)), Some(Basis::ServingLifetime), Restart::Unattended),
            ("True", serving(Some(100)), Some(Basis::ServingLifetime), Restart::Depends),
            ("Unknown", serving(Some(900)), None, Restart::Unknown),
            ("True", serving(None), None, Restart::Depends),
        ];
        for (row, (ready, csr, basis, restart)) in cases.into_iter().enumerate() {
            let status = json!({"conditions": [{"type": "Ready", "status": ready}]});
            let node = from_value(json!({"metadata": {"name": "w0"}, "status": status})).unwrap();
            let (csrs, nodes) = (Answer::Complete(vec![csr]), Answer::Complete(vec![node]));
            let evidence = ExpiryEvidence { csrs, nodes, ..ExpiryEvidence::default() };
            let forecast = Forecast::of(&evidence, at_minute(0), SignedDuration::from_hours(1));
            let found = forecast.nodes[0].client.map(|end| end.basis);
            assert_eq!((found, forecast.restart), (basis, restart), "row {row}");
        }
    }
}
