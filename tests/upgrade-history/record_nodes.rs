//! `record` follows nodes and pools on a real API server. The test plays the machine config operator.

use std::fs;

use harness::{Api, ControlPlane, Plugin, eventually};
use serde_json::{Value, json};

use crate::cluster::{self, Operator};
use crate::{BIN, findings, items};

const LEDGER: &str = "update.jsonl";
const POOL: &str = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/worker";
const LONG_AGO: &str = "2025-01-01T00:00:00Z";

fn path(node: &str) -> String {
    format!("/api/v1/nodes/{node}")
}

fn annotate(api: &Api, node: &str, annotations: &[(&str, &str)]) {
    let entry = |(key, value): &(&str, &str)| {
        (format!("machineconfiguration.openshift.io/{key}"), json!(value))
    };
    let annotations: serde_json::Map<_, _> = annotations.iter().map(entry).collect();
    api.patch(&*path(node), &json!({"metadata": {"annotations": annotations}}));
}

fn set_ready(api: &Api, node: &str, status: &str, since: &str) {
    let ready = json!({"type": "Ready", "status": status, "lastTransitionTime": since, "lastHeartbeatTime": cluster::now()});
    api.patch_status(&*path(node), &json!({"status": {"conditions": [ready]}}));
}

fn set_pool(api: &Api, updated: u32, is_updating: bool, since: &str) {
    let condition = |kind, is_true: bool, since| json!({"type": kind, "status": if is_true { "True" } else { "False" }, "lastTransitionTime": since});
    let conditions =
        [condition("Updating", is_updating, since), condition("Degraded", false, LONG_AGO)];
    api.patch_status(POOL, &json!({"status": {"machineCount": 3, "updatedMachineCount": updated, "conditions": conditions}}));
}

fn install(api: &Api) {
    cluster::install(api);
    Operator::create(api, "etcd");
    let role = json!({"node-role.kubernetes.io/worker": ""});
    api.create(
        &json!({"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfigPool",
        "metadata": {"name": "worker"}, "spec": {"nodeSelector": {"matchLabels": role}}}),
    );
    set_pool(api, 3, false, LONG_AGO);
    for node in ["a", "b", "c"] {
        api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": node, "labels": role}}));
        annotate(
            api,
            node,
            &[("currentConfig", "old"), ("desiredConfig", "old"), ("state", "Done")],
        );
        set_ready(api, node, "True", LONG_AGO);
    }
}

/// Each span as `KIND`, with `?` for an end that is not recorded.
fn spans(machine: &Value) -> Vec<String> {
    let mark = |time: &Value| if time.is_null() { "?" } else { "" };
    let describe = |it: &Value| {
        format!("{}{}{}", mark(&it["from"]), it["kind"].as_str().unwrap(), mark(&it["to"]))
    };
    let mut spans: Vec<String> = items(&machine["spans"]).iter().map(describe).collect();
    spans.sort();
    spans
}

#[test]
fn the_phases_of_nodes_and_the_counts_of_pools_are_recorded() {
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    install(&api);
    let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
    let ledger = || fs::read_to_string(plugin.dir().join(LEDGER)).unwrap();
    let mut recorder = plugin.args(["record", LEDGER]).spawn();
    recorder.wait_for("Recording 1 operator, 3 nodes and 1 pool");
    // Each step waits for its record, so that no two share a time.
    let step = |kind: &str, act: &dyn Fn()| {
        let count = || ledger().matches(&format!(r#""type":"{kind}""#)).count();
        let before = count();
        act();
        eventually("the step is recorded", || count() > before);
    };
    let node = |act: &dyn Fn()| step("node", act);

    cluster::force_update(&api);
    step("pool", &|| set_pool(&api, 0, true, &cluster::now()));
    node(&|| {
        annotate(
            &api,
            "a",
            &[("desiredConfig", "new"), ("state", "Working"), ("desiredDrain", "drain-new")],
        )
    });
    node(&|| drop(api.patch(&*path("a"), &json!({"spec": {"unschedulable": true}}))));
    node(&|| annotate(&api, "a", &[("lastAppliedDrain", "drain-new")]));
    node(&|| set_ready(&api, "a", "Unknown", &cluster::now()));
    node(&|| set_ready(&api, "a", "True", &cluster::now()));
    node(&|| annotate(&api, "a", &[("currentConfig", "new"), ("state", "Done")]));
    node(&|| drop(api.patch(&*path("a"), &json!({"spec": {"unschedulable": false}}))));
    step("pool", &|| set_pool(&api, 1, true, &cluster::now()));

    // A heartbeat is no change.
    set_ready(&api, "c", "True", LONG_AGO);
    step("machine-deleted", &|| api.delete(&*path("c")));
    assert_eq!(ledger().matches(r#"{"name":"c""#).count(), 1);
    recorder.signal("TERM");
    recorder.wait().assert_code(0);

    // No recorder sees b begin.
    let failure = "failed to drain node: b, see http://u:CANARY@proxy.test";
    annotate(&api, "b", &[("desiredConfig", "new"), ("state", "Degraded"), ("reason", failure)]);
    plugin
        .args(["record", LEDGER, "--once"])
        .run()
        .assert_code(0)
        .assert_stderr("Recorded 1 change ");
    assert!(!ledger().contains("CANARY"));

    let report = plugin.args(["timeline", "-o", "json", "-f", LEDGER]).run().json();
    let [a, b, c] = items(&report["nodes"]) else { panic!("{report:#}") };
    assert_eq!(
        spans(a),
        ["cordoned", "draining", "not-ready", "rebooting", "updating", "updating"]
    );
    assert_eq!(spans(b), ["?degraded?", "?draining?"]);
    assert!(a["pool"] == "worker" && c["deletedAt"].is_string() && spans(c).is_empty());
    assert!(items(&b["atRest"]).last().unwrap()["to"] != b["spans"][0]["firstSeen"], "{b:#}");
    assert_eq!(findings(&report), ["node-went-unhealthy node/b"]);
    let pool = &report["pools"][0];
    assert_eq!(Vec::from_iter(items(&pool["counts"]).iter().map(|it| &it["updated"])), [3, 0, 1]);
    assert!(spans(pool) == ["updating?"] && pool["spans"][0]["ongoing"] == true, "{pool:#}");
    assert!(items(&report["skipped"]).iter().all(|it| it["check"] == "coverage"), "{report:#}");

    a_role_without_nodes_still_records_the_operators(&plane);
}

fn a_role_without_nodes_still_records_the_operators(plane: &ControlPlane) {
    let rules = json!([{"apiGroups": ["config.openshift.io", ""], "verbs": ["get", "list"],
        "resources": ["clusterversions", "clusteroperators", "events"]}]);
    let plugin =
        Plugin::new(BIN).kubeconfig(plane.user("operators-only").allow(&rules).kubeconfig());
    plugin
        .args(["record", LEDGER, "--once"])
        .run()
        .assert_code(1)
        .assert_stderr("Not recording nodes")
        .assert_stderr("the ledger is incomplete");
    plugin.args(["timeline", "-f", LEDGER]).run().assert_stdout("skipped nodes: the recorder lost");
}
