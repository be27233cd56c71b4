//! `approve --resolve-contests` and rival approvers, in the cases that real kubelets do not make.

use harness::{ControlPlane, FaultyProxy, Plugin, Request};

use crate::scene::{CSRS, Scene, plugin};
use crate::{AGENT, BIN};

const RESOLVE: [&str; 4] = ["approve", "--resolve-contests", "--yes", "--timeout=4m"];
const WAITING: &str = "Waiting until only one key";

/// The CSRs are aged in etcd, in place of a wait of 17 minutes.
#[test]
fn only_a_key_that_outlasts_its_rival_is_approved_though_the_wait_is_killed() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    let nodes = ["deleted", "none", "one", "two"];
    for (at, node) in nodes.into_iter().enumerate() {
        scene.machine(node, &format!("10.0.0.2{at}"), false);
    }
    for watch in [None, Some("--watch")] {
        scene.clear_requests();
        for node in nodes {
            scene.bootstrap(&format!("{node}-a"), node);
            scene.bootstrap(&format!("{node}-b"), node);
            // Its kubelet may only be pausing before its next CSR.
            scene.age(&plane, &format!("{node}-a"), 15 * 60 + 1);
            scene.age(&plane, &format!("{node}-b"), 5 * 60);
        }
        let mark = plane.mark();
        let plain = plugin(&plane).args(["approve", "--yes"]).run();
        plain.assert_code(1).assert_stdout("approve --resolve-contests");
        plugin(&plane).args(["prune", "--yes"]).run().assert_code(0);
        let mut first = plugin(&plane).args(RESOLVE).args(watch).spawn();
        first.wait_for(WAITING);
        first.kill();

        // With another home and folder, as on another laptop.
        let mut running = plugin(&plane).args(RESOLVE).args(watch).spawn();
        running.wait_for(WAITING);
        assert_eq!(plane.writes_by(AGENT, mark), []);
        scene.api.delete(format!("{CSRS}/deleted-a"));
        scene.bootstrap("two-c", "two");
        for name in ["none-b", "none-a", "one-a"] {
            scene.age(&plane, name, 18 * 60);
        }
        let mut expected = vec!["one-b"];
        if watch.is_some() {
            scene.await_certificate("one-b");
            scene.node("one", "10.0.0.22");
            scene.serving("one-serving", "one", &["one"]);
            expected.push("one-serving");
        }
        let output = running.wait();
        output.assert_code(1).assert_stderr("deleted, none, two is not resolved");
        output.assert_stdout("Two hosts claim").assert_stdout("no key asked again");
        assert_eq!(scene.issued(), expected, "{output}");
        assert_eq!(scene.approved(), expected);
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
