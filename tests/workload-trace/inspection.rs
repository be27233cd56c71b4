//! Reading from a real API server. No controller runs, so the test writes each status. One control
//! plane serves all the steps, since its start costs more than they do.

use std::path::PathBuf;

use harness::{Api, ControlPlane, Fault, FaultyProxy, Output, Plugin, Port, root};
use serde_json::{Value, json};

use crate::objects::{claim, merged, object, pod_spec, service, workload};
use crate::{AGENT, BIN, assert_same_answer, paste};

const LONG_AGO: &str = "2020-01-01T00:00:00Z";
const CAUSE: &str = "the Secret login does not exist";
const KINDS: [(&str, &str); 6] = [
    ("Deployment", "web"),
    ("DaemonSet", "agent"),
    ("StatefulSet", "db"),
    ("ReplicaSet", "bare"),
    ("ReplicationController", "old"),
    ("Job", "backup-1"),
];

#[test]
fn a_cluster_is_read_sparingly_and_never_cleared_blindly() {
    let Some(plane) = ControlPlane::start() else { return };
    set_the_scene(&plane.api());
    let role = root().join("docs/rbac/workload-trace-read.yaml");
    let reader = plane.user("reader").allow_manifests(role);
    let bare = Plugin::new(BIN).kubeconfig(reader.kubeconfig());
    let plugin = bare.args(["-o", "json"]);
    let mark = plane.mark();

    nothing_of_a_healthy_workload_is_read(&plane, &plugin);
    each_type_is_traced_by_its_name(&plugin);
    a_context_gives_the_namespace(&plane, &plugin);
    an_unknown_name_is_no_all_clear(&bare);
    an_archive_answers_only_its_own_question(&plugin);
    names_are_completed(&bare);
    for request in plane.requests_by(AGENT, mark) {
        assert!(request.code != 403 && !request.is_write(), "{request:?}");
        assert!(!["secrets", "configmaps"].contains(&&*request.resource), "{request:?}");
    }

    rights_in_one_namespace_are_enough(&plane);
    a_failed_list_is_no_all_clear(&plane);
    an_unreachable_server_is_no_all_clear(&plane);
    the_runbook_finds_the_cause_and_sees_the_fix(&plane);
}

/// The platform and the namespace `calm` are well. In `shop`, each kind of workload lacks a Secret.
fn set_the_scene(api: &Api) {
    let ready = json!({"status": {"conditions": [condition("Ready", "True")]}});
    api.create(&merged(object("v1", "Node", "", "worker-1"), ready));
    let available = json!({"status": {"conditions": [condition("Available", "True")]}});
    api.create(&merged(object("config.openshift.io/v1", "ClusterOperator", "", "dns"), available));
    add_workload(api, "Deployment", "kube-system", "coredns", true);
    add_workload(api, "Deployment", "calm", "web", true);
    add_workload(api, "Deployment", "shop", "catalog", true);
    for (kind, name) in KINDS {
        add_workload(api, kind, "shop", name, false);
    }
    api.create(&service("shop", "web"));
    api.create(&merged(claim("shop", "data", "fast"), json!({"status": {"phase": "Lost"}})));
    let route = json!({
        "spec": {"to": {"name": "web"}},
        "status": {"ingress": [{"conditions": [condition("Admitted", "True")]}]},
    });
    api.create(&merged(object("route.openshift.io/v1", "Route", "shop", "web"), route));

    let group = "operators.coreos.com";
    let kind = "ClusterServiceVersion";
    api.define(group, "v1alpha1", kind, "clusterserviceversions", harness::Scope::Namespaced);
    let failed = json!({"status": {"phase": "Failed", "message": "no operator group found"}});
    api.create(&merged(object(&format!("{group}/v1alpha1"), kind, "add-on", "vault.v1"), failed));
}

fn condition(kind: &str, status: &str) -> Value {
    json!({"type": kind, "status": status, "lastTransitionTime": LONG_AGO})
}

fn owner(of: &Value) -> Value {
    let (name, uid) = (&of["metadata"]["name"], &of["metadata"]["uid"]);
    json!([{"apiVersion": of["apiVersion"], "kind": of["kind"], "name": name, "uid": uid}])
}

/// With its one pod, `NAME-0`.
fn add_workload(api: &Api, kind: &str, namespace: &str, name: &str, is_ready: bool) {
    let spec = merged(pod_spec(json!({})), json!({"nodeName": "worker-1"}));
    let mut parent = workload(kind, namespace, name, spec.clone());
    parent["status"] = workload_status(kind, is_ready);
    if kind == "Job" {
        let mut cron_job = object("batch/v1", "CronJob", namespace, "backup");
        cron_job["metadata"]["uid"] = "1".into();
        parent["metadata"]["ownerReferences"] = owner(&cron_job);
    }
    let mut parent = api.create(&parent);
    let mut labels = parent["spec"]["template"]["metadata"]["labels"].clone();
    match kind {
        "Deployment" => {
            labels["pod-template-hash"] = "5d8f".into();
            parent["kind"] = "ReplicaSet".into();
            parent["metadata"]["name"] = format!("{name}-5d8f").into();
        }
        "DaemonSet" | "StatefulSet" => labels["controller-revision-hash"] = "5d8f".into(),
        _ => {}
    }
    let mut pod = object("v1", "Pod", namespace, &format!("{name}-0"));
    pod["metadata"]["labels"] = labels;
    pod["metadata"]["ownerReferences"] = owner(&parent);
    api.create(&merged(pod, json!({"spec": spec, "status": pod_status(is_ready)})));
}

fn workload_status(kind: &str, is_ready: bool) -> Value {
    let ready = u8::from(is_ready);
    match kind {
        "Job" => json!({"active": 1, "ready": ready}),
        "DaemonSet" => {
            json!({"desiredNumberScheduled": 1, "currentNumberScheduled": 1, "numberReady": ready})
        }
        _ => {
            let available = condition("Available", if is_ready { "True" } else { "False" });
            json!({"replicas": 1, "readyReplicas": ready, "conditions": [available]})
        }
    }
}

fn pod_status(is_ready: bool) -> Value {
    let (phase, ready, state) = if is_ready {
        ("Running", "True", json!({"running": {"startedAt": LONG_AGO}}))
    } else {
        let message = "secret \"login\" not found";
        let waiting = json!({"reason": "CreateContainerConfigError", "message": message});
        ("Pending", "False", json!({"waiting": waiting}))
    };
    let container = json!({"name": "main", "ready": is_ready, "state": state});
    json!({
        "phase": phase, "conditions": [condition("Ready", ready)], "containerStatuses": [container],
    })
}

fn run(plugin: &Plugin, line: &str) -> Output {
    plugin.args(line.split_whitespace()).run()
}

fn nothing_of_a_healthy_workload_is_read(plane: &ControlPlane, plugin: &Plugin) {
    let mark = plane.mark();
    let platform = plugin.run();
    assert!(platform.assert_code(0).codes().is_empty(), "{platform}");
    assert_eq!(platform.json()["notTraced"], 3, "{platform}");
    run(plugin, "-A").assert_code(3).assert_stdout(CAUSE).assert_lacks("catalog");

    let mut lists_of_pods = 0;
    for request in plane.requests_by(AGENT, mark) {
        assert!(request.subresource != "log", "no container has run: {request:?}");
        assert!(request.resource != "events" || request.namespace == "shop", "{request:?}");
        if request.resource == "pods" {
            // No summary counts the pods that have no workload.
            let is_of_no_workload = request.uri.contains("pod-template-hash");
            let is_of_job = request.uri.contains("controller-uid");
            let is_of_unwell =
                is_of_job || KINDS.iter().any(|(_, name)| request.uri.contains(name));
            assert!(
                is_of_no_workload || (request.namespace == "shop" && is_of_unwell),
                "{request:?}"
            );
            lists_of_pods += 1;
        }
    }
    assert!(lists_of_pods > 0);
}

fn each_type_is_traced_by_its_name(plugin: &Plugin) {
    let lacking = [
        "deploy/web",
        "daemonsets.apps/agent",
        "sts/db",
        "rs/bare",
        "rc/old",
        "job/backup-1",
        "cronjob/backup",
        "pod/db-0",
        "svc/web",
        "route/web",
    ];
    for target in lacking {
        for place in ["-n shop", ""] {
            let output = run(plugin, &format!("{target} {place}"));
            assert_eq!(output.assert_code(3).codes(), ["container-cannot-start"], "{output}");
            output.assert_stdout(CAUSE);
        }
    }
    for (line, cause) in [
        ("node/worker-1", CAUSE),
        ("ns/shop", CAUSE),
        ("pvc/data", "has lost its volume"),
        ("pvc/data -n shop", "has lost its volume"),
        ("csv/vault.v1", "no operator group found"),
        ("csv/vault.v1 -n add-on", "no operator group found"),
    ] {
        run(plugin, line).assert_code(3).assert_stdout(cause);
    }
    for healthy in
        ["deploy/web -n calm", "deploy/catalog", "co/dns", "apiservice/v1.apps", "ns/calm"]
    {
        run(plugin, healthy).assert_code(0).assert_stdout("No problem was found");
    }
}

fn in_context(plane: &ControlPlane, namespace: &str) -> PathBuf {
    let path = plane.admin().kubeconfig();
    let mut config: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    config["contexts"][0]["context"]["namespace"] = namespace.into();
    std::fs::write(&path, config.to_string()).unwrap();
    path
}

fn a_context_gives_the_namespace(plane: &ControlPlane, plugin: &Plugin) {
    let in_calm = plugin.kubeconfig(in_context(plane, "calm"));
    run(&in_calm, "deploy/web --save calm.tar.gz").assert_code(0);
    run(&in_calm, "deploy/web -n shop").assert_code(3);
    run(&in_calm, "deploy/web -A").assert_code(3);
    run(&in_calm, "sts/db").assert_code(1).assert_stdout("has no statefulset/db in calm");

    // The context does not narrow a run that names nothing.
    let in_shop = plugin.kubeconfig(in_context(plane, "shop"));
    in_shop.run().assert_code(0).assert_stdout("in the platform");
}

fn an_unknown_name_is_no_all_clear(plugin: &Plugin) {
    for (line, lack) in [
        ("deploy/wbe -n shop", "deployment/wbe in shop"),
        ("deploy/catalog pod/gone", "pod/gone"),
        ("co/gone", "clusteroperator/gone"),
        ("node/gone", "node/gone"),
        ("-n sohp", "namespace/sohp"),
    ] {
        let output = run(plugin, line);
        let first = output.assert_code(1).stdout.lines().next();
        assert_eq!(first, Some(&*format!("No answer: the cluster has no {lack}.")), "{output}");
    }
}

fn an_archive_answers_only_its_own_question(plugin: &Plugin) {
    let live = run(plugin, "--save platform.tar.gz");
    assert_same_answer(live.assert_code(0), &run(plugin, "-f platform.tar.gz"));
    let live = run(plugin, "-n calm --save one.tar.gz");
    assert_same_answer(live.assert_code(0), &run(plugin, "-n calm -f one.tar.gz"));
    for line in ["-f one.tar.gz", "-A -f one.tar.gz", "-n shop -f one.tar.gz"] {
        run(plugin, line).assert_code(1).assert_stdout("the archive was saved with -n calm");
    }
    let other = run(plugin, "deploy/catalog -n shop -f platform.tar.gz");
    other.assert_code(1).assert_stdout("the archive was saved with no argument");
}

fn names_are_completed(plugin: &Plugin) {
    let offers = |words: &[&str]| plugin.arg("__complete").args(words).run();
    offers(&[""]).assert_stdout("route/").assert_stdout("clusteroperator/dns").assert_lacks("/web");
    offers(&["-n", "shop", "dep"]).assert_stdout("deployment/web").assert_lacks("coredns");
}

fn rights_in_one_namespace_are_enough(plane: &ControlPlane) {
    let view = json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]);
    let tenant = plane.user("tenant").allow_in("calm", &view).allow_in("shop", &view);
    let plugin = Plugin::new(BIN).kubeconfig(tenant.kubeconfig());
    run(&plugin, "-n calm").assert_code(0).assert_stdout("No problem was found in namespace calm");
    run(&plugin, "deploy/web -n calm").assert_code(0);
    run(&plugin, "-n shop").assert_code(3).assert_stdout(CAUSE);
    for beyond in ["", "-A", "-n kube-system"] {
        assert_no_all_clear(run(&plugin, beyond).assert_stderr("may not list"));
    }
}

#[track_caller]
fn assert_no_all_clear(output: &Output) {
    let report = &output.assert_code(1).stdout;
    assert!(report.starts_with("Incomplete: ") || report.starts_with("No answer: "), "{output}");
}

fn a_failed_list_is_no_all_clear(plane: &ControlPlane) {
    let proxy = FaultyProxy::start(&plane.admin());
    let plugin = Plugin::new(BIN).kubeconfig(proxy.kubeconfig());
    run(&plugin, "-n calm").assert_code(0);
    for resource in ["/pods", "/deployments"] {
        for fault in [Fault::Forbidden, Fault::ServerError] {
            proxy.always(fault, move |request| request.path().ends_with(resource));
            // Each waits between its tries, so they run side by side.
            let lines: [&[&str]; 3] = [&[], &["-n", "calm"], &["deploy/web", "-n", "calm"]];
            for running in lines.map(|line| plugin.args(line).spawn()) {
                assert_no_all_clear(&running.wait());
            }
            proxy.calm();
        }
    }
}

fn an_unreachable_server_is_no_all_clear(plane: &ControlPlane) {
    let reserved = Port::reserve();
    let closed = reserved.number();
    let kubeconfig = plane.admin().kubeconfig_via(&format!("https://127.0.0.1:{closed}"));
    let plugin = Plugin::new(BIN).kubeconfig(kubeconfig);
    let lines: [&[&str]; 3] = [&[], &["-n", "calm"], &["deploy/web"]];
    for running in lines.map(|line| plugin.args(line).spawn()) {
        running.wait().assert_code(1).assert_lacks("No problem").assert_lacks("has no");
    }
}

fn the_runbook_finds_the_cause_and_sees_the_fix(plane: &ControlPlane) {
    let blocks = harness::runbook("workload-down.md");
    let outputs = Vec::from_iter(blocks.iter().map(|block| paste(block, plane.kubeconfig())));
    assert_eq!(Vec::from_iter(outputs.iter().map(|own| own.code)), [0, 3, 3, 3], "{outputs:?}");
    outputs[1].assert_stdout(CAUSE);

    let api = plane.api();
    api.patch_status("/api/v1/namespaces/shop/pods/web-0", &json!({"status": pod_status(true)}));
    let ready = json!({"status": workload_status("Deployment", true)});
    api.patch_status("/apis/apps/v1/namespaces/shop/deployments/web", &ready);
    paste(blocks.last().unwrap(), plane.kubeconfig()).assert_code(0);
}
