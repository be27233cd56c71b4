//! Hand-built evidence for the tests of the model and the checks.

use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};
use triage_client::{Answer, Document, Origin, Text};
use triage_health::certificate::{Certificate, Chain};
use triage_plugin::Context;

use super::{Location, Member, MemberCertificate, Role};
use crate::evidence::Evidence;

pub const JUST_NOW: &str = "2025-01-01T11:59:00Z";
pub const LONG_AGO: &str = "2025-01-01T08:00:00Z";

pub fn context() -> Context {
    Context::at("2025-01-01T12:00:00Z".parse().unwrap(), "etcd-sans")
}

pub fn complete<T: DeserializeOwned>(items: impl IntoIterator<Item = Value>) -> Answer<T> {
    Answer::Complete(items.into_iter().map(|item| from_value(item).unwrap()).collect())
}

pub fn document(text: &str) -> Answer<Text<Document>> {
    let content = Document(text.to_owned());
    Answer::Complete(vec![Text { origin: Origin::named("file"), content }])
}

/// Only a member list. It has m0 to m2, at 10.0.0.0 to 10.0.0.2.
pub fn listed() -> Evidence {
    let row =
        |n| format!("a{n}, started, m{n}, https://10.0.0.{n}:2380, https://10.0.0.{n}:2379\n");
    Evidence { list_files: document(&[0, 1, 2].map(row).concat()), ..Evidence::default() }
}

/// The same members, with no evidence behind them.
pub fn members() -> [Member<'static>; 3] {
    [0, 1, 2].map(|n| Member {
        name: format!("m{n}"),
        peer_urls: vec![format!("https://10.0.0.{n}:2380").parse().unwrap()],
        is_started: true,
        ..Member::default()
    })
}

pub fn peer_file(path: &str, ips: &[&str]) -> MemberCertificate {
    let ips = ips.iter().map(|ip| ip.parse().unwrap()).collect();
    let chain = Chain { leaf: Certificate::forecast(Vec::new(), ips), rest: Vec::new() };
    MemberCertificate::new(Role::Peer, Location::File, path.to_owned(), chain)
}

pub fn node(name: &str, ip: &str, ready: &str) -> Value {
    let addresses = json!([{"type": "InternalIP", "address": ip}]);
    let conditions = json!([{"type": "Ready", "status": ready}]);
    json!({"metadata": {"name": name}, "status": {"addresses": addresses, "conditions": conditions}})
}

pub fn pod(node: &str, ready: &str, since: &str) -> Value {
    json!({
        "metadata": {"name": format!("etcd-{node}"), "namespace": "openshift-etcd"},
        "spec": {"containers": [{"name": "etcd"}]},
        "status": {"conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": since}]},
    })
}
