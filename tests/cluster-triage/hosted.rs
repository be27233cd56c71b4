//! A management cluster's HostedClusters.

use harness::{ControlPlane, FaultyProxy, Plugin, Scope};
use serde_json::{Value, json};

use crate::dump::{Dump, NOW, assert_verdict};
use crate::{BIN, plugin};

const NAMESPACE: &str = "clusters-shop-eu";
const LONG_AGO: &str = "2025-05-01T00:00:00Z";

/// Each condition is `TYPE=STATUS MESSAGE`.
fn hosted_cluster(created: &str, since: &str, conditions: &[&str]) -> Value {
    let condition = |words: &&str| {
        let (kind, rest) = words.split_once('=').unwrap();
        let (status, message) = rest.split_once(' ').unwrap_or((rest, ""));
        json!({"type": kind, "status": status, "message": message, "lastTransitionTime": since})
    };
    json!({
        "apiVersion": "hypershift.openshift.io/v1beta1",
        "kind": "HostedCluster",
        "metadata": {"name": "shop.eu", "namespace": "clusters", "creationTimestamp": created},
        "spec": {},
        "status": {"conditions": Vec::from_iter(conditions.iter().map(condition))},
    })
}

/// A workload whose one pod crashes with these last words.
fn crashing(kind: &str, name: &str, words: &str) -> [Value; 2] {
    let (labels, containers) =
        (json!({"app": name}), json!([{"name": name, "image": "registry.example/a"}]));
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": containers}});
    let workload = json!({
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": NAMESPACE, "creationTimestamp": LONG_AGO},
        "spec": {"replicas": 1, "selector": {"matchLabels": labels}, "template": template},
        "status": {"replicas": 1, "updatedReplicas": 1},
    });
    let (owner_kind, owner) = if kind == "Deployment" {
        ("ReplicaSet", format!("{name}-1"))
    } else {
        (kind, name.to_owned())
    };
    let owner = json!({"apiVersion": "apps/v1", "kind": owner_kind, "name": owner, "uid": "1", "controller": true});
    let ended = json!({"exitCode": 1, "message": words, "finishedAt": "2025-06-01T11:58:00Z"});
    let container = json!({"name": name, "ready": false, "restartCount": 9, "image": "a", "imageID": "a",
        "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": ended}});
    let not_ready =
        json!({"type": "Ready", "status": "False", "lastTransitionTime": "2025-06-01T11:00:00Z"});
    let pod = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": format!("{name}-0"), "namespace": NAMESPACE, "labels": labels, "ownerReferences": [owner]},
        "spec": {"containers": containers},
        "status": {"phase": "Running", "conditions": [not_ready], "containerStatuses": [container]},
    });
    [workload, pod]
}

/// The API server crashes too, as it has no etcd.
fn without_etcd() -> Vec<Value> {
    let conditions = [
        "Available=False Waiting for Kube APIServer",
        "Degraded=True kube-apiserver deployment has 1 unavailable replicas",
    ];
    let mut objects = vec![hosted_cluster(LONG_AGO, "2025-06-01T11:00:00Z", &conditions)];
    objects.extend(crashing("Deployment", "kube-apiserver", "error: context deadline exceeded"));
    objects.extend(crashing("StatefulSet", "etcd", "fatal: no space left on device"));
    objects
}

const TRACED: &str = "BROKEN: hosted cluster clusters/shop.eu has not been Available for 1h, because clusters-shop-eu/etcd is down";

fn management_cluster(objects: &[Value]) -> Dump {
    let dump = Dump::of("healthy");
    for object in objects {
        let group = object["apiVersion"]
            .as_str()
            .unwrap()
            .split_once('/')
            .map_or("core", |(group, _)| group);
        let [namespace, name] =
            ["namespace", "name"].map(|it| object["metadata"][it].as_str().unwrap());
        let kind = object["kind"].as_str().unwrap().to_lowercase();
        let file = match &*kind {
            "pod" => format!("namespaces/{namespace}/pods/{name}/{name}.yaml"),
            _ => format!("namespaces/{namespace}/{group}/{kind}s/{name}.yaml"),
        };
        dump.write(file, object.to_string());
    }
    dump
}

#[test]
fn a_failing_one_is_traced_to_the_first_part_of_its_control_plane_that_fails() {
    let dump = management_cluster(&without_etcd());
    let output = dump.json(&["--save", "saved.tar.gz"]);
    assert_verdict(&output, 3, TRACED);
    let report = output.json();
    assert!(report["summary"].as_str().unwrap().ends_with("no space left on device."), "{output}");
    assert_eq!(report["problems"].as_array().unwrap().len(), 1);
}

#[test]
fn only_a_fault_that_has_lasted_is_a_problem() {
    let (hour, minute) = ("2025-06-01T11:00:00Z", "2025-06-01T11:59:00Z");
    let installing = "2025-06-01T11:40:00Z";
    for (created, since, conditions, code, start) in [
        (LONG_AGO, hour, &["Available=True", "Degraded=False"][..], 0, "HEALTHY"),
        (
            LONG_AGO,
            hour,
            &[
                "Available=True",
                "DataPlaneConnectionAvailable=Unknown",
                "ClusterVersionAvailable=False",
            ],
            0,
            "HEALTHY",
        ),
        (LONG_AGO, minute, &["Available=False"], 0, "HEALTHY"),
        (installing, installing, &["Available=False"], 0, "HEALTHY"),
        (
            LONG_AGO,
            hour,
            &["Available=True", "ValidReleaseImage=False too old"],
            0,
            "ATTENTION: hosted cluster clusters/shop.eu has been degraded for 1h: ValidReleaseImage=False: too old",
        ),
        (
            LONG_AGO,
            hour,
            &["Available=False", "InfrastructureReady=False no load balancer"],
            3,
            "BROKEN: hosted cluster clusters/shop.eu has not been Available for 1h: InfrastructureReady=False: no load balancer",
        ),
    ] {
        assert_verdict(
            &management_cluster(&[hosted_cluster(created, since, conditions)]).json(&[]),
            code,
            start,
        );
    }
}

#[test]
fn what_holds_an_update_is_one_problem_with_its_own_fault_and_no_other() {
    let (run, invalid) = (Plugin::new(BIN), "ValidReleaseImage=False too old");
    let degraded = "Degraded=True no etcd";
    for (pause, conditions, problems) in [
        (None, &["Available=True", invalid][..], 1),
        (None, &["Available=True", invalid, degraded], 2),
        (Some("true"), &["Available=True", degraded], 2),
    ] {
        let mut object = hosted_cluster(LONG_AGO, "2025-06-01T11:00:00Z", conditions);
        let installed = json!({"version": "4.19.9", "state": "Completed", "startedTime": LONG_AGO, "completionTime": LONG_AGO});
        object["spec"]["pausedUntil"] = json!(pause);
        object["status"]["version"] =
            json!({"history": [installed], "availableUpdates": [{"version": "4.20.1"}]});
        let run = run.stdin(object.to_string());
        let output = run.args(["-f", "-", "--now", NOW, "--to", "4.20.1", "-o", "json"]).run();
        output.assert_stdout("hosted-cluster-held").assert_stdout("hosted-cluster-unhealthy");
        assert_eq!(output.json()["problems"].as_array().unwrap().len(), problems, "{output}");
    }
}

#[test]
fn on_a_cluster_and_from_its_archive() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    plane.api().define(
        "hypershift.openshift.io",
        "v1beta1",
        "HostedCluster",
        "hostedclusters",
        Scope::Namespaced,
    );
    let mut objects = without_etcd();
    objects[0]["status"]["version"] = json!({"history": [{"state": "Completed"}]});
    objects.iter().for_each(|object| drop(plane.api().create(object)));
    // The server's own certificate is younger than the objects.
    let proxy = FaultyProxy::start_plain(&plane.admin());
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW, "-o", "json"]);
    let live = run.args(["--save", "saved.tar.gz"]).run();
    assert_verdict(&live, 3, TRACED);
    assert_eq!(live.json()["overview"]["distribution"], "Kubernetes");
    assert_verdict(&run.args(["-f", "saved.tar.gz"]).run(), 3, TRACED);

    let (trace, _folder) = plugin("workload-trace");
    let output = trace
        .kubeconfig(plane.kubeconfig())
        .args(["--now", NOW, "hc/shop.eu", "-n", "clusters"])
        .run();
    output.assert_code(3).assert_stdout("└─ statefulset/etcd");
}
