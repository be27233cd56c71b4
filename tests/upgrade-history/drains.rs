//! A stuck drain against a real API server, which applies the eviction rules itself.

use std::collections::BTreeSet;

use harness::{Api, ControlPlane, Plugin, programs, root};
use serde_json::{Value, json};

use crate::{BIN, example, findings, items};

const AGENT: &str = "kubectl-upgrade-history";
const NODE: &str = "worker-3";

/// The pod `db-1`, ready on [`NODE`], with these fields changed.
fn pod(namespace: &str, changes: &[(&str, Value)]) -> Value {
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": "db-1", "namespace": namespace, "labels": {"app": "db"},
            "annotations": {}, "ownerReferences": [], "finalizers": []},
        "spec": {"nodeName": NODE,
            "containers": [{"name": "db", "image": "db", "env": [{"name": "A", "value": "CANARY"}]}]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
    changes.iter().for_each(|(at, value)| *pod.pointer_mut(at).unwrap() = value.clone());
    pod
}

/// The budget `db`, which wants its one pod healthy, with these fields changed. No controller
/// runs here, so its status stays as it is written.
fn budget(namespace: &str, changes: &[(&str, Value)]) -> Value {
    let mut budget = json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
        "metadata": {"name": "db", "namespace": namespace},
        "spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "db"}},
            "unhealthyPodEvictionPolicy": null},
        "status": {"observedGeneration": 1, "disruptionsAllowed": 0,
            "currentHealthy": 1, "desiredHealthy": 1, "expectedPods": 1}});
    changes.iter().for_each(|(at, value)| *budget.pointer_mut(at).unwrap() = value.clone());
    budget
}

/// The update, pools and nodes of the example, in which [`NODE`] has failed to drain.
fn stuck_update(api: &Api) {
    let folder = example("drain-in-a-dump").join("cluster-scoped-resources");
    for file in [
        "config.openshift.io/clusterversions.yaml",
        "config.openshift.io/clusteroperators.yaml",
        "machineconfiguration.openshift.io/machineconfigpools.yaml",
        "core/nodes.yaml",
    ] {
        api.create_from(folder.join(file));
    }
}

fn blocked_by(report: &Value) -> &[Value] {
    items(&items(&report["nodes"]).iter().find(|node| node["name"] == NODE).unwrap()["blockedBy"])
}

fn is_refused(api: &Api, namespace: &str) -> bool {
    let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction",
        "metadata": {"name": "db-1", "namespace": namespace}});
    let path = format!("/api/v1/namespaces/{namespace}/pods/db-1/eviction?dryRun=All");
    let refusal = api.try_request("POST", &path, Some(&eviction)).err();
    refusal.inspect(|it| assert!(matches!(it.code, 429 | 500), "{namespace}: {it:?}")).is_some()
}

#[test]
fn blocked_by_equals_what_the_server_answers_to_an_eviction() {
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    stuck_update(&api);
    let unready = ("/status/conditions/0/status", json!("False"));
    let phase = |name: &str| ("/status/phase", json!(name));
    let allows = ("/status/disruptionsAllowed", json!(1));
    let short = ("/status/currentHealthy", json!(0));
    let always = ("/spec/unhealthyPodEvictionPolicy", json!("AlwaysAllow"));
    let selector = |value: Value| ("/spec/selector", value);
    let expression = |operator: &str, values: &[&str]| {
        selector(
            json!({"matchExpressions": [{"key": "app", "operator": operator, "values": values}]}),
        )
    };
    let second = ("/metadata/name", json!("other"));
    // The namespace, the changes to its pod, those to each of its budgets, and our reason.
    let cases = [
        ("no-budget", vec![], vec![], None),
        ("allows-one", vec![], vec![vec![allows.clone()]], None),
        ("never", vec![], vec![vec![]], Some("never-allowed")),
        ("peer-away", vec![], vec![vec![("/status/expectedPods", json!(2))]], Some("none-allowed")),
        (
            "stale",
            vec![],
            vec![vec![allows.clone(), ("/status/observedGeneration", json!(0))]],
            Some("stale-budget"),
        ),
        (
            "two",
            vec![],
            vec![vec![allows.clone()], vec![allows.clone(), second.clone()]],
            Some("several-budgets"),
        ),
        (
            "two-unready",
            vec![unready.clone()],
            vec![vec![always.clone()], vec![always.clone(), second.clone()]],
            Some("several-budgets"),
        ),
        ("two-pending", vec![phase("Pending")], vec![vec![], vec![second]], None),
        ("pending", vec![phase("Pending")], vec![vec![]], None),
        ("succeeded", vec![phase("Succeeded")], vec![vec![]], None),
        ("failed", vec![phase("Failed")], vec![vec![]], None),
        ("unknown-phase", vec![phase("Unknown")], vec![vec![]], Some("never-allowed")),
        (
            "terminating",
            vec![("/metadata/finalizers", json!(["example.test/hold"]))],
            vec![vec![]],
            None,
        ),
        ("other-labels", vec![("/metadata/labels", json!({"app": "web"}))], vec![vec![]], None),
        ("null-selector", vec![], vec![vec![selector(Value::Null)]], None),
        (
            "empty-selector",
            vec![("/metadata/labels", json!({}))],
            vec![vec![selector(json!({}))]],
            Some("never-allowed"),
        ),
        ("in", vec![], vec![vec![expression("In", &["a", "db"])]], Some("never-allowed")),
        ("not-in", vec![], vec![vec![expression("NotIn", &["db"])]], None),
        (
            "not-in-unlabelled",
            vec![("/metadata/labels", json!({}))],
            vec![vec![expression("NotIn", &["db"])]],
            Some("never-allowed"),
        ),
        ("exists", vec![], vec![vec![expression("Exists", &[])]], Some("never-allowed")),
        ("does-not-exist", vec![], vec![vec![expression("DoesNotExist", &[])]], None),
        ("unready-enough", vec![unready.clone()], vec![vec![]], None),
        ("unready-short", vec![unready.clone()], vec![vec![short.clone()]], Some("never-allowed")),
        ("unready-always", vec![unready.clone()], vec![vec![short.clone(), always.clone()]], None),
        (
            "unready-wants-none",
            vec![unready],
            vec![vec![short, ("/status/desiredHealthy", json!(0))]],
            Some("none-allowed"),
        ),
        ("ready-always", vec![], vec![vec![always]], Some("never-allowed")),
    ];
    for (namespace, changes, budgets, _) in &cases {
        api.create(&pod(namespace, changes));
        budgets.iter().for_each(|changes| drop(api.create(&budget(namespace, changes))));
    }
    api.delete("/api/v1/namespaces/terminating/pods/db-1");
    // A drain never asks to evict these, whatever the server would say.
    let owner = json!([{"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "d", "uid": "1", "controller": true}]);
    for (namespace, change) in [
        ("mirror", ("/metadata/annotations", json!({"kubernetes.io/config.mirror": "1"}))),
        ("daemon-set", ("/metadata/ownerReferences", owner)),
        ("other-node", ("/spec/nodeName", json!("worker-2"))),
    ] {
        api.create(&pod(namespace, &[change]));
        api.create(&budget(namespace, &[]));
        assert!(is_refused(&api, namespace));
    }

    let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args(["-o", "json"]);
    let reasons = |report: &Value| -> BTreeSet<(String, String)> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        blocked_by(report).iter().map(|it| (text(&it["pod"]), text(&it["reason"]))).collect()
    };
    let ours = reasons(&plugin.run().assert_code(3).json());
    let refused = cases.iter().filter(|(namespace, ..)| is_refused(&api, namespace));
    let theirs: BTreeSet<String> =
        refused.map(|(namespace, ..)| format!("{namespace}/db-1")).collect();
    assert_eq!(BTreeSet::from_iter(ours.iter().map(|(pod, _)| pod.clone())), theirs);
    let expected = cases
        .iter()
        .filter_map(|(name, .., why)| Some((format!("{name}/db-1"), (*why)?.to_owned())));
    assert_eq!(ours, expected.collect());

    let later = jiff::Timestamp::now() + jiff::SignedDuration::from_mins(6);
    let ours = reasons(&plugin.arg(format!("--now={later:.0}")).run().json());
    assert!(ours.contains(&("terminating/db-1".to_owned(), "terminating".to_owned())), "{ours:?}");
}

#[test]
fn a_stuck_drain_is_explained_with_the_least_rights_and_the_runbook_ends_it() {
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    stuck_update(&api);
    api.create(&pod("shop", &[]));
    api.create(&budget("shop", &[]));
    // It is on no node, so the server answers with an empty log.
    api.create(&json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": "controller", "namespace": "openshift-machine-config-operator"},
        "spec": {"containers": [{"name": "machine-config-controller", "image": "c"}]},
        "status": {"phase": "Running"}}));
    let user =
        plane.user("least").allow_manifests(root().join("docs/rbac/upgrade-history-read.yaml"));
    let plugin = Plugin::new(BIN).kubeconfig(user.kubeconfig()).args(["-o", "json"]);
    let mark = plane.mark();

    let live = plugin.args(["--save", "saved.tar.gz"]).run().assert_code(3).json();
    let cause = "worker-3 cannot drain, because PodDisruptionBudget shop/db allows no eviction of pod shop/db-1.";
    assert!(live["summary"].as_str().unwrap().ends_with(cause), "{live:#}");
    assert_eq!(live["skipped"], json!([]));
    let obstacle = json!({"pod": "shop/db-1", "budget": "shop/db", "reason": "never-allowed", "inferred": false});
    assert_eq!(blocked_by(&live), [obstacle]);
    let saved = plugin.args(["-f", "saved.tar.gz"]).run().json();
    assert_eq!((&saved["nodes"], &saved["findings"]), (&live["nodes"], &live["findings"]));
    let unpacked = Plugin::new("/bin/tar").arg("-xzOf").arg(plugin.dir().join("saved.tar.gz"));
    unpacked.env("PATH", "/usr/bin:/bin").run().assert_stdout("db-1").assert_lacks("CANARY");

    let requests = plane.requests_by(AGENT, mark);
    let all_pods = requests.iter().filter(|it| it.resource == "pods" && it.namespace.is_empty());
    let uris: Vec<&str> = all_pods.map(|it| &*it.uri).collect();
    assert_eq!(uris, ["/api/v1/pods?fieldSelector=spec.nodeName%3Dworker-3&resourceVersion=0"]);
    assert!(requests.iter().any(|it| it.subresource == "log" && it.name == "controller"));
    assert!(
        requests
            .iter()
            .all(|it| it.resource != "machineconfigs" && it.group != "hypershift.openshift.io")
    );
    assert!(plane.writes_by(AGENT, mark).is_empty());

    let groups = ["", "config.openshift.io", "machineconfiguration.openshift.io"];
    let resources = [
        "nodes",
        "events",
        "clusterversions",
        "clusteroperators",
        "infrastructures",
        "machineconfigpools",
    ];
    let rules = json!([{"apiGroups": groups, "resources": resources, "verbs": ["get", "list"]}]);
    let without_pods = plugin.kubeconfig(plane.user("no-pods").allow(&rules).kubeconfig()).run();
    assert_eq!(without_pods.skipped(), ["budgets", "deployments", "drains", "input"]);
    assert_eq!(findings(&without_pods.json()), findings(&live));

    the_runbook_works(&plane);
}

fn the_runbook_works(plane: &ControlPlane) {
    let kubectl = programs::find("kubectl").expect("the control plane's tests have kubectl");
    let shell = Plugin::new("/bin/sh").kubeconfig(plane.kubeconfig());
    std::os::unix::fs::symlink(BIN, shell.dir().join("kubectl-upgrade_history")).unwrap();
    std::os::unix::fs::symlink(&kubectl, shell.dir().join("kubectl")).unwrap();
    let run = |block: &String| shell.env("PATH", shell.dir()).args(["-ec", block]).run();
    let [read, describe, relax, again, restore, ticket] = &harness::runbook("stuck-update.md")[..]
    else {
        panic!("the runbook has six blocks");
    };
    let api = plane.api();
    let path = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db";

    run(read).assert_code(3).assert_stdout(&format!("next: {}", describe.trim()));
    run(again).assert_code(3);
    run(describe).assert_code(0).assert_stdout("Allowed disruptions");
    assert!(is_refused(&api, "shop"));
    run(relax).assert_code(0);
    // The disruption controller, and then the machine config operator, would do this.
    api.patch_status(
        path,
        &json!({"status": {"observedGeneration": 2, "desiredHealthy": 0, "disruptionsAllowed": 1}}),
    );
    assert!(!is_refused(&api, "shop"));
    api.patch(
        format!("/api/v1/nodes/{NODE}"),
        &json!({"spec": {"unschedulable": false, "taints": null}, "metadata": {"annotations": {
            "machineconfiguration.openshift.io/currentConfig": "rendered-worker-new",
            "machineconfiguration.openshift.io/state": "Done"}}}),
    );
    let pool = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/worker";
    api.patch_status(pool, &json!({"status": {"conditions": [], "degradedMachineCount": 0}}));
    // The example's update began long ago, so it is judged at the example's time.
    let again = format!("{} --now 2025-11-04T11:30:00Z", again.trim());
    run(&again).assert_code(0).assert_stdout("is going well");
    run(restore).assert_code(0);
    assert_eq!(api.get(path)["spec"]["minAvailable"], 1);
    run(ticket).assert_code(3);
    let written = std::fs::read_to_string(shell.dir().join("ticket.md")).unwrap();
    assert!(written.contains("node-stuck") && written.contains("shop/db"), "{written}");
}

#[test]
fn plain_kubernetes_has_no_history_to_miss() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let report = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args(["-o", "json"]).run();
    let report = report.assert_code(1).json();
    assert!(
        report["notApplicable"].is_string() && items(&report["skipped"]).is_empty(),
        "{report:#}"
    );
}
