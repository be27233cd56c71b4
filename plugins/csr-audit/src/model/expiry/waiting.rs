//! The nodes that already wait for a certificate. No date of a signer speaks for them.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use crate::catalogue::KubeletCert;
use crate::evidence::certificate;
use crate::evidence::expiry::ExpiryEvidence;
use crate::evidence::identity::NODE_PREFIX;
use crate::model::controller::OVERDUE_AFTER;

/// The nodes that asked for a certificate, and have got none since.
#[derive(Default)]
pub struct Waiting<'a> {
    /// Each with the time when it first asked.
    with_bootstrap_credential: HashMap<&'a str, Timestamp>,
    /// It asks in its own name, and nothing has approved that in time.
    overdue: HashSet<&'a str>,
}

impl<'a> Waiting<'a> {
    pub fn of(evidence: &'a ExpiryEvidence, now: Timestamp) -> Self {
        let last_issued = last_issued(evidence);
        let mut waiting = Self::default();
        for csr in evidence.csrs.known() {
            let (Some(node), Some(cert), Some(created)) =
                (csr.waiting_node.as_deref(), csr.cert, csr.created)
            else {
                continue;
            };
            if last_issued.get(&(node, cert)).is_some_and(|issued| *issued >= created) {
                continue;
            }
            match csr.requester.strip_prefix(NODE_PREFIX) {
                None if cert == KubeletCert::Client => {
                    let since = waiting.with_bootstrap_credential.entry(node).or_insert(created);
                    *since = created.min(*since);
                }
                Some(own) if own == node && now.duration_since(created) >= OVERDUE_AFTER => {
                    waiting.overdue.insert(node);
                }
                _ => {}
            }
        }
        waiting
    }

    pub fn bootstrap_since(&self, node: &str) -> Option<Timestamp> {
        self.with_bootstrap_credential.get(node).copied()
    }

    pub fn is_overdue(&self, node: &str) -> bool {
        self.overdue.contains(node)
    }
}

/// When the newest CSR that got a certificate was created, for each node and type.
fn last_issued(evidence: &ExpiryEvidence) -> HashMap<(&str, KubeletCert), Timestamp> {
    let mut newest = HashMap::new();
    for csr in evidence.csrs.known() {
        let node = csr.certificate.as_ref().and_then(certificate::node_of);
        if let (Some(node), Some(cert), Some(created)) = (node, csr.cert, csr.created) {
            let known = newest.entry((node, cert)).or_insert(created);
            *known = created.max(*known);
        }
    }
    newest
}
