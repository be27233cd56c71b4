//! upgrade-history on a large cluster whose update is stuck, against a real API server.

use anyhow::{Context, Result, ensure};
use harness::{Api, ControlPlane};
use serde_json::{Value, json};

use crate::live::in_parallel;
use crate::measure::{Bench, Goal, Memory, row};

const DRAINING: usize = 5;
const PODS_PER_NODE: usize = 40;
const NAMESPACES: usize = 100;
const SINCE: &str = "2025-03-04T10:00:00Z";
const PEER: &str = "kubectl get clusterversions,clusteroperators,machineconfigpools,nodes -o json >/dev/null \
    && kubectl get pods -A -o json >/dev/null";

fn condition(kind: &str, status: &str) -> Value {
    json!({"type": kind, "status": status, "lastTransitionTime": SINCE})
}

fn update(api: &Api, nodes: usize) {
    let entry = |version: &str, state: &str| {
        json!({"version": version, "image": format!("r.example.test/r@sha256:{version}"),
            "state": state, "verified": true, "startedTime": SINCE})
    };
    api.create(&json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
        "metadata": {"name": "version"},
        "status": {"history": [entry("4.20.1", "Partial"), entry("4.19.9", "Completed")]}}));
    for number in 0..33 {
        let conditions = [condition("Available", "True"), condition("Degraded", "False")];
        api.create(&json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterOperator",
            "metadata": {"name": format!("operator-{number}")}, "status": {"conditions": conditions}}));
    }
    api.create(&json!({"apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfigPool", "metadata": {"name": "worker"},
        "spec": {"maxUnavailable": DRAINING, "configuration": {"name": "rendered-worker-new"},
            "nodeSelector": {"matchLabels": {"node-role.kubernetes.io/worker": ""}}},
        "status": {"machineCount": nodes, "configuration": {"name": "rendered-worker-old"}}}));
}

/// With the list of images that makes a real Node large.
fn node(number: usize) -> Value {
    let is_draining = number < DRAINING;
    let desired = if is_draining { "rendered-worker-new" } else { "rendered-worker-old" };
    let image = |at: usize| json!({"names": [format!("r.example.test/image@sha256:{at:064}")], "sizeBytes": 1 << 28});
    json!({"apiVersion": "v1", "kind": "Node",
        "metadata": {"name": format!("worker-{number}"),
            "labels": {"node-role.kubernetes.io/worker": ""},
            "annotations": {
                "machineconfiguration.openshift.io/currentConfig": "rendered-worker-old",
                "machineconfiguration.openshift.io/desiredConfig": desired,
                "machineconfiguration.openshift.io/state": "Done"}},
        "spec": {"unschedulable": is_draining},
        "status": {"conditions": [condition("Ready", "True")], "images": Vec::from_iter((0..50).map(image))}})
}

/// The first pod of each node belongs to the database.
fn pod(number: usize, nodes: usize) -> Value {
    let app = if number < nodes { "db" } else { "web" };
    json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": format!("{app}-{number}"), "namespace": format!("team-{}", number % NAMESPACES),
            "labels": {"app": app}},
        "spec": {"nodeName": format!("worker-{}", number % nodes),
            "containers": [{"name": app, "image": "r.example.test/app:1"}]},
        "status": {"phase": "Running", "conditions": [condition("Ready", "True")]}})
}

fn budget(namespace: usize, pods: usize) -> Value {
    json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
        "metadata": {"name": "db", "namespace": format!("team-{namespace}")},
        "spec": {"maxUnavailable": 0, "selector": {"matchLabels": {"app": "db"}}},
        "status": {"observedGeneration": 1, "disruptionsAllowed": 0,
            "expectedPods": pods, "desiredHealthy": pods, "currentHealthy": pods}})
}

pub fn stuck(bench: &Bench, scale: usize) -> Result<()> {
    let (nodes, pods) = (500 * scale, 500 * scale * PODS_PER_NODE);
    let plane =
        ControlPlane::options().untuned().start().context("the benchmark needs a control plane")?;
    std::fs::copy(plane.kubeconfig(), bench.dir().join("kubeconfig"))?;
    let api = plane.api();
    update(&api, nodes);
    in_parallel(NAMESPACES, |number| drop(api.create(&budget(number, nodes / NAMESPACES))));
    in_parallel(nodes, |number| drop(api.create(&node(number))));
    in_parallel(pods, |number| drop(api.create(&pod(number, nodes))));

    let report = bench.once("kubectl-upgrade-history -o json")?.json()?;
    let all = report["nodes"].as_array().context("the report has no nodes")?;
    let blocked = all.iter().filter(|node| node["blockedBy"][0]["budget"].is_string()).count();
    ensure!(
        (all.len(), blocked) == (nodes, DRAINING),
        "{blocked} of {} nodes are blocked",
        all.len()
    );

    let (ours, peer) = bench.in_turn("kubectl-upgrade-history", PEER, 3)?;
    row(
        &format!(
            "a stuck update of {nodes} nodes and {pods} pods, {DRAINING} nodes draining, live"
        ),
        &ours,
        "`kubectl get clusterversion,co,mcp,nodes` and `pods -A`, `-o json`",
        peer.as_ref(),
        Goal::faster(5.0).and(Memory::Under100Megabytes),
    );
    Ok(())
}
