//! Hand-built evidence of an OpenShift cluster.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};
use triage_client::Answer;

use super::Evidence;
use super::csr::Csr;
use super::identity::{BOOTSTRAPPER, BOOTSTRAPPER_GROUPS, NODES_GROUP};
use crate::catalogue::{CLIENT_SIGNER, CsrState, SERVING_SIGNER};

/// Minute 0 is now.
pub fn at_minute(minute: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_mins(minute)
}

pub struct Cluster(pub Evidence);

fn add<T: DeserializeOwned>(answer: &mut Answer<T>, object: Value) {
    let mut all = std::mem::take(answer).into_known();
    all.push(from_value(object).unwrap());
    *answer = Answer::Complete(all);
}

impl Cluster {
    pub fn new() -> Self {
        let (csrs, nodes) = (Answer::Complete(Vec::new()), Answer::Complete(Vec::new()));
        let mut evidence = Evidence { csrs, nodes, ..Evidence::default() };
        add(&mut evidence.version, json!({"status": {"desired": {"version": "4.20.1"}}}));
        Self(evidence)
    }

    pub fn machine(mut self, node: &str) -> Self {
        let status = json!({"addresses": [{"type": "InternalDNS", "address": node}]});
        add(&mut self.0.machines, json!({"metadata": {"name": node}, "status": status}));
        self
    }

    /// Adds any object to one of the answers.
    pub fn with<T: DeserializeOwned>(
        mut self,
        answer: fn(&mut Evidence) -> &mut Answer<T>,
        object: Value,
    ) -> Self {
        add(answer(&mut self.0), object);
        self
    }

    pub fn node(mut self, name: &str, ready: &str) -> Self {
        let status = json!({"conditions": [{"type": "Ready", "status": ready}]});
        add(&mut self.0.nodes, json!({"metadata": {"name": name}, "status": status}));
        self
    }

    pub fn bootstrap(self, name: &str, node: &str, state: CsrState, minute: i64) -> Self {
        let spec = json!({
            "signerName": CLIENT_SIGNER, "username": BOOTSTRAPPER, "groups": BOOTSTRAPPER_GROUPS,
            "usages": ["digital signature", "client auth"], "request": request(node, None),
        });
        self.csr(name, spec, state, minute)
    }

    pub fn serving(self, name: &str, node: &str, host: &str, state: CsrState, minute: i64) -> Self {
        let spec = json!({
            "signerName": SERVING_SIGNER, "username": format!("system:node:{node}"), "groups": [NODES_GROUP],
            "usages": ["digital signature", "server auth"], "request": request(node, Some(host)),
        });
        self.csr(name, spec, state, minute)
    }

    /// The CSR's uid is its name.
    fn csr(mut self, name: &str, spec: Value, state: CsrState, minute: i64) -> Self {
        let [approved, denied, failed] =
            ["Approved", "Denied", "Failed"].map(|kind| json!({"type": kind}));
        let status = match state {
            CsrState::Pending => json!({}),
            CsrState::Approved => json!({"conditions": [approved]}),
            CsrState::Issued => json!({"conditions": [approved], "certificate": "x"}),
            CsrState::Denied => json!({"conditions": [denied]}),
            CsrState::Failed => json!({"conditions": [approved, failed]}),
        };
        let metadata = json!({"name": name, "uid": name, "creationTimestamp": at_minute(minute)});
        let object = json!({"metadata": metadata, "spec": spec, "status": status});
        let json = serde_json::value::to_raw_value(&object).ok();
        let mut csrs = self.0.csrs.into_known();
        csrs.push(Csr { json, ..from_value(object).unwrap() });
        csrs.sort_by(|a, b| a.name().cmp(b.name()));
        self.0.csrs = Answer::Complete(csrs);
        self
    }
}

fn request(node: &str, host: Option<&str>) -> String {
    let leaf = harness::Leaf::new(&format!("system:node:{node}")).organization(NODES_GROUP);
    BASE64_STANDARD.encode(leaf.sans(host).request())
}
