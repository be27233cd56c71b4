//! A cluster of 500 nodes, and the writes of their kubelets.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use harness::Api;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::live::{in_parallel, node_and_machine};

pub const NODES: usize = 500;
pub const HEARTBEAT_SECONDS: usize = 305;
const LEASE_SECONDS: usize = 10;
const PLATFORM_NAMESPACES: usize = 60;
const DEPLOYMENTS: usize = 2000;
const IMAGES: u64 = 400;
const LONG_AGO: &str = "2025-03-04T10:00:00Z";

/// Digests and IDs do not compress.
fn hex(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.digit(16)).collect()
}

fn image(number: u64) -> String {
    format!("r.example.test/release@sha256:{}", hex(number, 64))
}

fn node_name(number: usize) -> String {
    node_and_machine(number)[0]["metadata"]["name"].as_str().unwrap_or_default().to_owned()
}

/// With the 50 images and the IDs that make a real Node large. 30 of the images are on every node.
fn node_status(number: usize) -> Value {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let numbers = (0..50).map(|at| if at < 30 { at } else { random.u64(30..IMAGES) });
    let images =
        Vec::from_iter(numbers.map(|at| json!({"names": [image(at)], "sizeBytes": at << 22})));
    let id = |which: u64| hex(IMAGES + 3 * number as u64 + which, 32);
    json!({"images": images, "nodeInfo": {"machineID": id(0), "systemUUID": id(1), "bootID": id(2)}})
}

/// With the fields that a kubelet gives it.
fn lease(node: &Value) -> Value {
    let (name, uid) = (&node["metadata"]["name"], &node["metadata"]["uid"]);
    let owner = json!({"apiVersion": "v1", "kind": "Node", "name": name, "uid": uid});
    json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
        "metadata": {"name": name, "namespace": "kube-node-lease", "ownerReferences": [owner]},
        "spec": {"holderIdentity": name, "leaseDurationSeconds": 40}})
}

fn deployment(number: usize) -> Value {
    let namespace = match number {
        0..PLATFORM_NAMESPACES => format!("openshift-part-{number}"),
        _ => format!("team-{}", number % 100),
    };
    let (name, seed) = (format!("app-{number}"), (10_000 + number) as u64);
    let variable =
        |at: u64| json!({"name": format!("SETTING_{at}"), "value": hex(seed << 4 | at, 12)});
    let container =
        json!({"name": "app", "image": image(seed), "env": Vec::from_iter((0..8).map(variable))});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": namespace},
        "spec": {"selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}},
        "status": {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}})
}

pub fn create(api: &Api) {
    let healthy = harness::root()
        .join("tests/examples/cluster-triage/healthy/input/cluster-scoped-resources");
    for file in ["clusterversions", "clusteroperators"] {
        api.create_from(healthy.join(format!("config.openshift.io/{file}.yaml")));
    }
    in_parallel(NODES, |number| {
        let [node, _] = node_and_machine(number).map(|object| api.create(&object));
        api.patch_status(&node, &json!({"status": node_status(number)}));
        api.create(&lease(&node));
    });
    in_parallel(DEPLOYMENTS, |number| drop(api.create(&deployment(number))));
    in_parallel(NODES, |number| renew_lease(api, number));
}

/// Posts the Node's unchanged status, as of this many seconds ago.
pub fn heartbeat(api: &Api, number: usize, age: usize) {
    let time = format!("{:.0}", Timestamp::now() - SignedDuration::from_secs(age as i64));
    let conditions = ["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map(|kind| {
        let status = if kind == "Ready" { "True" } else { "False" };
        json!({"type": kind, "status": status, "lastHeartbeatTime": time, "lastTransitionTime": LONG_AGO})
    });
    api.patch_status(
        format!("/api/v1/nodes/{}", node_name(number)),
        &json!({"status": {"conditions": conditions}}),
    );
}

/// The first node is next.
pub fn stagger_heartbeats(api: &Api) {
    in_parallel(NODES, |number| {
        heartbeat(api, number, HEARTBEAT_SECONDS * (NODES - number) / NODES)
    });
}

/// Calls `write` for each node in turn, once in each period.
fn in_turn(seconds: usize, started: Instant, is_done: &AtomicBool, write: impl Fn(usize)) {
    let step = Duration::from_secs(seconds as u64) / NODES as u32;
    for turn in (0..).take_while(|_| !is_done.load(Relaxed)) {
        sleep((started + step * turn).saturating_duration_since(Instant::now()));
        write(turn as usize % NODES);
    }
}

pub fn post_heartbeats(api: &Api, started: Instant, is_done: &AtomicBool) {
    in_turn(HEARTBEAT_SECONDS, started, is_done, |number| heartbeat(api, number, 0));
}

fn renew_lease(api: &Api, number: usize) {
    let path = format!(
        "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/{}",
        node_name(number)
    );
    api.patch(path, &json!({"spec": {"renewTime": format!("{:.6}", Timestamp::now())}}));
}

pub fn renew_leases(api: &Api, is_done: &AtomicBool) {
    in_turn(LEASE_SECONDS, Instant::now(), is_done, |number| renew_lease(api, number));
}

pub fn cordon(api: &Api, number: usize, is_cordoned: bool) {
    api.patch(
        format!("/api/v1/nodes/{}", node_name(number)),
        &json!({"spec": {"unschedulable": is_cordoned}}),
    );
}

pub fn set_operator(api: &Api, available: &str) {
    let conditions = [("Available", available), ("Degraded", "False"), ("Progressing", "False")]
        .map(|(kind, status)| json!({"type": kind, "status": status, "lastTransitionTime": LONG_AGO}));
    let path = "/apis/config.openshift.io/v1/clusteroperators/ingress";
    api.patch_status(path, &json!({"status": {"conditions": conditions}}));
}
