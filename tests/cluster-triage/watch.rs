//! `--watch`, on a real API server.

use std::fs;

use harness::{ControlPlane, Plugin, Running, Worker, eventually};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::dump::{NOW, set_condition};
use crate::failed_reads::{healthy_cluster, without_kubelets};
use crate::since::changes;
use crate::{AGENT, BIN};

const INGRESS: &str = "/apis/config.openshift.io/v1/clusteroperators/ingress";

fn set_available(plane: &ControlPlane, status: &str) {
    let mut operator = plane.api().get(INGRESS);
    set_condition(&mut operator, "Available", status, "2025-06-01T11:00:00Z", "no router runs");
    plane.api().patch_status(INGRESS, &json!({"status": operator["status"]}));
}

/// `STATE CHANGE` of each line.
fn told(stdout: &str) -> Vec<String> {
    let lines = stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|it| format!("{} {}", it["state"], it["change"]).replace('"', "")).collect()
}

fn await_change(watch: &mut Running, change: &str) {
    watch.wait_for(&format!(r#""change":"{change}""#));
}

#[test]
fn a_break_and_a_repair_are_told_once_across_a_restart_and_since_agrees() {
    let Some(plane) = healthy_cluster() else { return };
    let proxy = without_kubelets(&plane.admin());
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW]);
    let json = run.args(["-o", "json"]);
    json.args(["--save", "before.tar.gz"]).run().assert_code(0);
    let watched = ["/nodes", "/clusteroperators", "/clusterversions/version"];
    let lists = || {
        proxy.count(|it| {
            it.query("watch").is_none() && watched.iter().any(|end| it.path().ends_with(end))
        })
    };
    let mut watch = json.arg("--watch").spawn();
    await_change(&mut watch, "start");

    let lists_at_start = lists();
    set_available(&plane, "False");
    await_change(&mut watch, "new");
    assert_eq!(lists(), lists_at_start, "a watched object was read again");
    let broken = json.args(["--since", "before.tar.gz"]).run();
    assert_eq!(changes(broken.assert_code(3)), json!([["new"], [], []]));
    fs::write(run.dir().join("broken.json"), &broken.stdout).unwrap();
    let gate = run.args(["--watch", "--until", "healthy"]);
    let mut waiting = gate.args(["--timeout", "10m"]).spawn();
    waiting.wait_for("BROKEN     start: ");

    plane.stop_api();
    await_change(&mut watch, "lost");
    assert_eq!(changes(&json.args(["--since", "broken.json"]).run())[1], json!([]));
    gate.args(["--timeout", "1s"]).run().assert_code(1).assert_stderr("1s passed before");
    plane.start_api();
    await_change(&mut watch, "back");
    assert!(waiting.is_running());
    set_available(&plane, "True");
    await_change(&mut watch, "resolved");
    waiting.wait().assert_code(0).assert_stdout("HEALTHY    resolved: operator ingress");

    watch.signal("INT");
    let output = watch.wait();
    let expected =
        ["healthy start", "broken new", "incomplete lost", "broken back", "healthy resolved"];
    assert_eq!(told(&output.assert_code(0).stdout), expected, "{output}");
    let repaired = json.args(["--since", "broken.json"]).run();
    assert_eq!(changes(repaired.assert_code(0)), json!([[], ["clusteroperator/ingress"], []]));
    output.assert_stdout(repaired.json()["resolved"][0]["summary"].as_str().unwrap());
}

#[test]
fn a_problem_that_can_no_longer_be_read_is_unknown_and_holds_the_gate() {
    let Some(plane) = healthy_cluster() else { return };
    set_available(&plane, "False");
    let proxy = without_kubelets(&plane.admin());
    let gate = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args([
        "--now",
        NOW,
        "-ojson",
        "--watch",
        "--until=healthy",
    ]);
    let mut interrupted = gate.spawn();
    await_change(&mut interrupted, "start");
    interrupted.signal("TERM");
    interrupted
        .wait()
        .assert_code(3)
        .assert_stderr("interrupted before the cluster was seen to be healthy");

    let mut watch = gate.spawn();
    await_change(&mut watch, "start");
    plane.stop_api();
    await_change(&mut watch, "lost");
    proxy.always(harness::Fault::Forbidden, |it| it.path().ends_with("/clusteroperators"));
    plane.start_api();
    await_change(&mut watch, "unknown");
    watch.signal("INT");
    let output = watch.wait();
    assert_eq!(
        told(&output.assert_code(1).stdout).last().unwrap(),
        "incomplete unknown",
        "{output}"
    );
    output.assert_stderr("cluster-triage roles").assert_lacks(r#""resolved""#);
}

/// Its heartbeat is this many seconds old.
fn status(pressure: &str, age: i64) -> Value {
    let (beat, since) = (Timestamp::now() - SignedDuration::from_secs(age), "2025-01-01T00:00:00Z");
    let condition = |kind, status| json!({"type": kind, "status": status, "lastHeartbeatTime": format!("{beat:.0}"), "lastTransitionTime": since});
    json!({"status": {"conditions": [condition("Ready", "True"), condition("DiskPressure", pressure)]}})
}

#[test]
fn of_many_nodes_a_change_is_read_and_a_heartbeat_is_not() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let (api, path) = (plane.api(), |node: u8| format!("/api/v1/nodes/node-{node}"));
    for node in 0..60 {
        api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("node-{node}")}}));
        api.patch_status(path(node), &status("False", 0));
    }
    // A heartbeat is due for 30 seconds. A busy machine may miss that, so each node gets its own time.
    let due = 10..20;
    for node in due.clone() {
        api.patch_status(path(node), &status("False", 300 - 20 * i64::from(node - 10)));
    }
    let mark = plane.mark();
    let mut watch = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).arg("--watch").spawn();
    watch.wait_for("Nodes ready: 60 of 60 worker");
    watch.wait_for("Kubernetes v1.");
    for node in due.clone() {
        api.patch_status(
            path(node),
            &json!({"status": {"nodeInfo": {"bootID": "as in a heartbeat"}}}),
        );
    }
    api.patch_status(path(1), &status("True", 0));
    watch.wait_for("new: ");
    api.patch(path(2), &json!({"spec": {"unschedulable": true}}));
    watch.wait_for("changed: node/node-2 is Ready,SchedulingDisabled, and was Ready");
    api.delete(path(3));
    watch.wait_for("changed: node/node-3 was removed");

    let output = watch.kill();
    output.assert_stdout("DiskPressure");
    let requests = plane.requests_by(AGENT, mark);
    let was_read =
        |node: &u8| requests.iter().any(|it| it.uri.ends_with(&format!("name%3Dnode-{node}")));
    assert!([1, 2, 3].iter().all(was_read) && due.filter(was_read).count() < 10, "{requests:#?}");
    assert_eq!(plane.writes_by(AGENT, mark), []);
}

#[test]
fn more_watches_than_one_connection_takes_all_start_and_share_a_few() {
    const NAMESPACES: usize = 150;
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    for number in 0..NAMESPACES {
        let metadata = json!({"name": format!("openshift-part-{number}")});
        plane.api().create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
    }
    let mark = plane.mark();
    let run = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).arg("--request-timeout=0");
    let mut watch = run.arg("--watch").spawn();
    watch.wait_for("start: ");
    eventually("the pods of each namespace are watched", || {
        let requests = plane.requests_by(AGENT, mark).into_iter();
        let watches = requests.filter(|it| it.verb == "watch" && it.code == 200);
        watches.filter(|it| it.namespace.starts_with("openshift-part-")).count() == NAMESPACES
    });
    let sockets = watch.sockets();
    assert!(sockets < 15, "{sockets} sockets");
}

#[test]
fn a_list_whose_watch_never_starts_is_read_again() {
    let Some(plane) = healthy_cluster() else { return };
    let proxy = without_kubelets(&plane.admin());
    proxy.always(harness::Fault::Stall, |it| {
        it.path().ends_with("/clusteroperators") && it.query("watch").is_some()
    });
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW]);
    let mut watch = run.args(["--watch", "--request-timeout=10s"]).spawn();
    watch.wait_for("start: ");
    set_available(&plane, "False");
    watch.wait_for("new: operator ingress");
}

#[test]
fn a_real_pod_that_fails_is_quoted_from_its_log_and_then_resolved() {
    ControlPlane::options().without_openshift().with_pods(|plane| {
        let (_worker, api) = (Worker::start(plane, "worker-0"), plane.api());
        // So late that any fault has lasted.
        let now = format!("--now={:.0}", Timestamp::now() + SignedDuration::from_hours(1));
        let template = |probe: &str| {
            let container = json!({"name": "dns", "image": Worker::IMAGE,
                "command": ["sh", "-c", "echo 'error: the zone file is empty'; sleep inf"],
                "readinessProbe": {"exec": {"command": [probe]}, "periodSeconds": 1}});
            let spec = json!({"containers": [container], "terminationGracePeriodSeconds": 0});
            json!({"metadata": {"labels": {"app": "dns"}}, "spec": spec})
        };
        let deployment = api.create(&json!({"apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": "dns", "namespace": "kube-system"},
            "spec": {"selector": {"matchLabels": {"app": "dns"}}, "template": template("false")}}));
        let run =
            Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args([&now, "--ignore=node-silent"]);
        eventually("the pod has logged", || run.run().stdout.contains("the zone file is empty"));

        let mut watch = run.arg("--watch").spawn();
        watch.wait_for("the zone file is empty");
        // Another change makes it ask for the log's new lines.
        let mark = plane.mark();
        api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "gone"},
            "status": {"conditions": [{"type": "Ready", "status": "False"}]}}));
        watch.wait_for("new: ");
        let requests = plane.requests_by(AGENT, mark);
        let logs = Vec::from_iter(requests.iter().filter(|it| it.subresource == "log"));
        assert!(logs.iter().any(|it| it.uri.contains("sinceTime=") && it.code == 200), "{logs:?}");

        api.patch(&deployment, &json!({"spec": {"template": template("true")}}));
        watch.wait_for("resolved: kube-system/dns");
    });
}

#[test]
fn without_the_right_to_watch_it_goes_on_and_says_so_once() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let rules = json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]);
    let run = Plugin::new(BIN).kubeconfig(plane.user("ann").allow(&rules).kubeconfig());
    let mut watch = run.arg("--watch").spawn();
    watch.wait_for("some lists are read each minute: forbidden: user ann may not watch");
    eventually("it has started", || watch.stdout().contains("start: "));
    assert!(watch.is_running());
    assert_eq!(watch.kill().assert_stderr("roles --user ann").stderr.lines().count(), 1);
}

#[test]
fn flags_that_a_watch_cannot_honour_are_refused() {
    for flags in [
        "--watch -f dump",
        "--watch --save a.tar.gz",
        "--watch -o html",
        "--watch --all-contexts",
        "--watch --since a",
        "--until healthy",
        "--timeout 1m",
    ] {
        Plugin::new(BIN).args(flags.split(' ')).run().assert_code(2);
    }
}
