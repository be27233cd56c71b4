//! `approve --resolve-contests` and rival approvers, in the cases that real kubelets do not make.

use harness::{ControlPlane, FaultyProxy, Plugin, Request, eventually};

use crate::BIN;
use crate::scene::{Scene, next_second, plugin};

const RESOLVE: [&str; 3] = ["approve", "--resolve-contests", "--yes"];

#[test]
fn only_a_name_with_one_living_key_is_approved() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    let nodes = ["granted", "none", "one", "two"];
    for (at, node) in nodes.into_iter().enumerate() {
        scene.machine(node, &format!("10.0.0.2{at}"), false);
    }
    for watch in [&[][..], &["--watch", "--timeout=4m", "--node=none,one,two"]] {
        scene.clear_requests();
        nodes.into_iter().for_each(|node| scene.bootstrap(&format!("{node}-a"), node));
        plugin(&plane).args(["approve", "--yes", "--timeout=4m", "granted-a"]).run().assert_code(0);
        next_second();
        nodes.into_iter().for_each(|node| scene.bootstrap(&format!("{node}-b"), node));
        let plain = plugin(&plane).args(["approve", "--yes"]).run();
        plain.assert_code(1).assert_stdout("approve --resolve-contests");

        let resolve =
            plugin(&plane).env("CLUSTER_TRIAGE_TEST_CONTEST", "12s").args(RESOLVE).args(watch);
        let mut running = resolve.spawn();
        eventually("the contested CSRs are deleted", || {
            scene.names_where(|_| true) == ["granted-a", "granted-b"]
        });
        scene.bootstrap("one-c", "one");
        scene.bootstrap("two-c", "two");
        running.wait_for("to ask again");
        scene.bootstrap("two-d", "two");
        let mut expected = vec!["granted-a", "one-c"];
        if !watch.is_empty() {
            scene.await_certificate("one-c");
            scene.node("one", "10.0.0.22");
            scene.serving("one-serving", "one", &["one"]);
            expected.push("one-serving");
        }
        let output = running.wait();
        output.assert_code(1).assert_stderr("none, two is not resolved");
        output.assert_stdout("Two hosts claim this name").assert_stdout("no key came back");
        assert_eq!(scene.issued(), expected, "{output}");
        assert_eq!(scene.approved(), expected);
        let backup = std::fs::read_dir(resolve.dir()).unwrap().next().unwrap().unwrap().path();
        assert_eq!(std::fs::read_to_string(backup).unwrap().lines().count(), 6);
    }
}

#[test]
fn an_approval_by_someone_else_is_not_counted() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    scene.member("w0", "10.0.0.10");
    scene.member("w5", "10.0.0.15");
    scene.heard_from("w5", "Unknown", 600);
    let proxy = FaultyProxy::start(&plane.admin());
    let approve = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["approve", "--yes"]);
    approve
        .args(["--watch", "--timeout=1s"])
        .run()
        .assert_code(1)
        .assert_stderr("no CSR could be approved");

    let summaries = [
        (None, "Approved 0 of 1 CSR. Someone else approved 1."),
        (
            Some("--watch"),
            "1 of 1 node done. Approved 0 CSRs, and left 0 pending. Still not reporting: w5.",
        ),
    ];
    for (watch, summary) in summaries {
        scene.clear_requests();
        scene.serving("csr-w0", "w0", &["w0"]);
        let rival = plugin(&plane).args(["approve", "--yes", "--no-wait"]);
        let is_approval = |request: &Request| request.path().ends_with("/approval");
        proxy.before(is_approval, move || drop(rival.run()));
        let output = approve.args(watch).arg("--timeout=4m").run();
        output.assert_code(0).assert_stdout(summary).assert_stdout("someone else approved it");
    }
}
