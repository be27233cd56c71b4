//! Made-up events, logs, and a must-gather in the proportions of a small cluster's.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use harness::{Leaf, Pki};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::live;
use crate::measure::Bench;

/// One event in this many is an operator's status change.
pub const CHANGE_EVERY: usize = 10;
const OPERATORS: usize = 13;
const NAMESPACES: usize = 50;
const EVENTS_PER_NAMESPACE: usize = 100;
const OPERANDS: [(&str, &str, &str); 4] = [
    ("etcd", "Etcd", "etcd"),
    ("kube-apiserver", "KubeAPIServer", "kube-apiserver"),
    ("kube-controller-manager", "KubeControllerManager", "kube-controller-manager"),
    ("kube-scheduler", "KubeScheduler", "openshift-kube-scheduler"),
];

fn time(second: usize) -> Timestamp {
    Timestamp::from_second(1_740_000_000 + second as i64).unwrap_or_default()
}

fn noise(seed: usize) -> u64 {
    (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn status_message(change: usize) -> String {
    let (from, to) =
        if (change / OPERATORS).is_multiple_of(2) { ("False", "True") } else { ("True", "False") };
    let operator = change % OPERATORS;
    format!(
        "Status for clusteroperator/operator-{operator} changed: Progressing changed from {from} to {to} (\"NodeInstallerProgressing: 1 node is at revision {change}\")"
    )
}

pub fn event(number: usize) -> Value {
    let (reason, message) = match number % CHANGE_EVERY {
        0 => ("OperatorStatusChanged", status_message(number / CHANGE_EVERY)),
        _ => (
            "Pulled",
            format!(
                "Container image \"registry.example/release@sha256:{:064x}\" already present on machine",
                noise(number)
            ),
        ),
    };
    json!({
        "apiVersion": "v1", "count": 1, "eventTime": null, "firstTimestamp": time(number),
        "involvedObject": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "operator", "namespace": "operators", "uid": format!("{:036x}", noise(number / 50))},
        "kind": "Event", "lastTimestamp": time(number), "message": message,
        "metadata": {"creationTimestamp": time(number), "name": format!("operator.{:x}", time(number).as_nanosecond()), "namespace": "operators", "resourceVersion": number.to_string(), "uid": format!("{:036x}", noise(number))},
        "reason": reason, "reportingComponent": "", "reportingInstance": "", "source": {"component": "operator"}, "type": "Normal",
    })
}

fn log_prefix(second: usize) -> String {
    format!("{} {}       1", time(second), time(second).strftime("I%m%d %H:%M:%S.000000"))
}

pub fn log_line(change: usize) -> String {
    format!(
        "{} event.go:364] Event(v1.ObjectReference{{Kind:\"Deployment\", Namespace:\"n\", Name:\"operator\", UID:\"u\", APIVersion:\"apps/v1\", ResourceVersion:\"\", FieldPath:\"\"}}): type: 'Normal' reason: 'OperatorStatusChanged' {}",
        log_prefix(change * 10),
        status_message(change),
    )
}

pub fn log_noise(bytes: usize) -> String {
    let mut log = String::new();
    while log.len() < bytes {
        let (prefix, id) = (log_prefix(log.len() / 1000), noise(log.len()));
        let _ = writeln!(
            log,
            "{prefix} request.go:700] Waited for 1.{}s due to client-side throttling, request: GET:https://api.example/api/v1/namespaces/n/configmaps/c-{:x}",
            id % 1000,
            id >> 40
        );
    }
    log
}

fn pod(namespace: &str, name: &str, node: &str, labels: Value) -> Value {
    let variables: Vec<Value> = (0..30)
        .map(|n| json!({"name": format!("SETTING_{n}"), "value": format!("{:x}", noise(n))}))
        .collect();
    let containers: Vec<Value> = (0..4).map(|n| json!({"env": variables, "image": "registry.example/release", "name": format!("c{n}")})).collect();
    json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": {"labels": labels, "name": name, "namespace": namespace},
        "spec": {"containers": containers, "nodeName": node},
        "status": {"conditions": [{"status": "True", "type": "Ready"}], "phase": "Running"},
    })
}

struct Writer<'a>(&'a Path);

impl Writer<'_> {
    fn text(&self, path: &str, text: &str) -> Result<()> {
        let path = self.0.join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(self.0))?;
        Ok(std::fs::write(path, text)?)
    }

    fn list(&self, path: &str, kind: &str, items: impl IntoIterator<Item = Value>) -> Result<()> {
        let list = json!({"apiVersion": "v1", "items": items.into_iter().collect::<Vec<_>>(), "kind": format!("{kind}List")});
        self.text(&format!("{path}.yaml"), &list.to_string())
    }

    /// One object, in the folder of its kind.
    fn object(&self, object: &Value) -> Result<()> {
        let field = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let scope = match field("/metadata/namespace") {
            "" => "cluster-scoped-resources".to_owned(),
            namespace => format!("namespaces/{namespace}"),
        };
        let group = field("/apiVersion").split_once('/').map_or("core", |(group, _)| group);
        let path = format!(
            "{scope}/{group}/{}s/{}.yaml",
            field("/kind").to_lowercase(),
            field("/metadata/name")
        );
        self.text(&path, &object.to_string())
    }
}

/// Writes a must-gather, and gives the number of status changes in its events.
pub fn write(bench: &Bench, folder: &Path, scale: usize) -> Result<usize> {
    let dump = Writer(folder);
    dump.text("version", "must-gather\n")?;
    dump.text("timestamp", &format!("{}\n{}\n", time(0), time(60_000 * scale)))?;
    let log = log_noise(300_000);
    for number in 0..NAMESPACES * scale {
        let name = format!("namespace-{number}");
        let events = (0..EVENTS_PER_NAMESPACE).map(|n| event(number * EVENTS_PER_NAMESPACE + n));
        dump.list(&format!("namespaces/{name}/core/events"), "Event", events)?;
        dump.list(
            &format!("namespaces/{name}/core/pods"),
            "Pod",
            (0..25).map(|n| pod(&name, &format!("p{n}"), "worker-0", json!({}))),
        )?;
        dump.text(&format!("namespaces/{name}/pods/p0/c0/c0/logs/current.log"), &log)?;
    }
    for number in 0..6 * scale {
        let [node, machine] = live::node_and_machine(number);
        [node, machine, live::request(number, number)]
            .iter()
            .try_for_each(|object| dump.object(object))?;
    }
    control_plane(&dump)?;
    bench
        .shell("find must-gather -name '*.yaml' -exec yq -i -P --yaml-compact-seq-indent {} ';'")?;
    Ok(NAMESPACES * EVENTS_PER_NAMESPACE * scale / CHANGE_EVERY)
}

fn control_plane(dump: &Writer) -> Result<()> {
    let nodes = ["worker-0", "worker-1", "worker-2"];
    let history = json!([{"state": "Completed", "version": "4.18.1", "image": "r@sha256:aa", "verified": false, "startedTime": time(0), "completionTime": time(1)}]);
    dump.object(&json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, "status": {"history": history}}))?;

    for (operand, kind, pod_prefix) in OPERANDS {
        let statuses = nodes.map(|node| json!({"nodeName": node, "currentRevision": 9}));
        let status = json!({"latestAvailableRevision": 9, "nodeStatuses": statuses});
        dump.object(&json!({"apiVersion": "operator.openshift.io/v1", "kind": kind, "metadata": {"name": "cluster"}, "status": status}))?;
        let namespace = format!("openshift-{operand}");
        let pods = nodes.into_iter().flat_map(|node| {
            let installers = (5..10).map(move |revision| {
                (format!("installer-{revision}-{node}"), json!({"app": "installer"}))
            });
            let pods = installers.chain([(
                format!("{pod_prefix}-{node}"),
                json!({"app": operand, "revision": "9"}),
            )]);
            pods.map(|(name, labels)| pod(&namespace, &name, node, labels))
        });
        dump.list(&format!("namespaces/{namespace}/core/pods"), "Pod", pods)?;
        let manifest = pod(&namespace, operand, "", json!({})).to_string();
        let revisions = (5..10).map(|revision| {
            json!({"apiVersion": "v1", "data": {"pod.yaml": manifest}, "kind": "ConfigMap", "metadata": {"name": format!("{operand}-pod-{revision}"), "namespace": namespace}})
        });
        dump.list(&format!("namespaces/{namespace}/core/configmaps"), "ConfigMap", revisions)?;
    }

    let pki = Pki::new("etcd-signer");
    let (mut members, mut secrets) = (Vec::new(), Vec::new());
    for (number, node) in nodes.into_iter().enumerate() {
        let address = format!("198.18.0.{}", number + 1);
        members.push(json!({"ID": number + 1, "name": node, "peerURLs": [format!("https://{address}:2380")], "clientURLs": [format!("https://{address}:2379")]}));
        for role in ["peer", "serving", "serving-metrics"] {
            let leaf =
                Leaf::new(role).sans([&address]).server().client().valid(time(0), time(90_000_000));
            let data = json!({"tls.crt": BASE64_STANDARD.encode(pki.issue(&leaf).cert_pem + &pki.ca().cert_pem)});
            secrets.push(json!({"apiVersion": "v1", "data": data, "kind": "Secret", "metadata": {"name": format!("etcd-{role}-{node}"), "namespace": "openshift-etcd"}}));
        }
    }
    dump.text(
        "etcd_info/member_list.json",
        &json!({"header": {"cluster_id": 1}, "members": members}).to_string(),
    )?;
    dump.list("namespaces/openshift-etcd/core/secrets", "Secret", secrets)
}
