//! `approve --watch` against a real API server and signer.

use std::time::Duration;

use harness::ControlPlane;

use crate::scene::{CSRS, Scene, csr, next_second, plugin, request};

const WATCH: [&str; 3] = ["approve", "--watch", "--yes"];

#[test]
fn a_node_without_a_machine_joins_by_the_inventory_though_the_watch_is_killed() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    scene.node("m0", "10.0.0.10");
    let watch = plugin(&plane).args(WATCH).arg("--expect=nodes.csv");
    std::fs::write(
        watch.dir().join("nodes.csv"),
        "\u{feff}Name;IP\r\nm0;10.0.0.10\r\nw0;10.0.0.20\r\n",
    )
    .unwrap();
    watch.arg("--timeout=2s").run().assert_code(1).assert_stderr("not done after 2s");

    let mut running = watch.spawn();
    running.wait_for("Watching");
    scene.bootstrap("csr-stranger", "w9");
    scene.bootstrap("csr-client", "w0");
    scene.await_certificate("csr-client");
    running.kill();

    let mut running = watch.spawn();
    running.wait_for("Watching");
    scene.node("w0", "10.0.0.20");
    scene.serving("csr-serving", "w0", &["w0", "10.0.0.20"]);
    running.wait().assert_code(0).assert_stdout("2 of 2 nodes done");
    assert_eq!(scene.approved(), ["csr-client", "csr-serving"]);
    assert_eq!(scene.issued(), ["csr-client", "csr-serving"]);
}

#[test]
fn impostors_get_nothing_even_across_an_outage() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    scene.member("healthy", "10.0.0.10");
    scene.member("bystander", "10.0.0.11");
    scene.heard_from("bystander", "Unknown", 600);
    scene.machine("joining", "10.0.0.20", false);
    scene.machine("raced", "10.0.0.21", false);
    scene.bootstrap("real-joining", "joining");
    scene.bootstrap("real-raced", "raced");
    next_second();
    scene.bootstrap("fake-raced", "raced");

    // The inventory widens the level for a healthy node too, which must not expose it.
    let watch = plugin(&plane).args(WATCH).args(["--allow=unproven", "--expect=nodes.txt"]);
    std::fs::write(watch.dir().join("nodes.txt"), "healthy\nraced\n").unwrap();
    let mut running = watch.spawn();
    running.wait_for("applies only to healthy, joining, raced.");
    scene.await_certificate("real-joining");

    scene.bootstrap("fake-joining", "joining");
    scene.bootstrap("fake-healthy", "healthy");
    scene.bootstrap("fake-bystander", "bystander");
    scene.bootstrap("fake-stranger", "stranger");
    running.wait_for("fake-joining: left pending: contested");
    running.wait_for("fake-healthy: left pending: suspicious");
    running.wait_for("fake-bystander: left pending: only plausible");
    running.wait_for("fake-stranger: left pending: only unproven");

    // With its rival gone, as by age or by the cleaner, an impostor is the only one asking.
    scene.api.delete(format!("{CSRS}/real-joining"));
    scene.api.delete(format!("{CSRS}/real-raced"));
    running.wait_for("fake-joining: left pending: this watch already approved");
    running.wait_for("fake-raced: left pending: another key claimed");

    plane.stop_api();
    running.wait_for("Cannot read the cluster");
    plane.start_api();
    running.wait_for("The API server answers again");
    scene.heard_from("healthy", "Unknown", 30);
    running.wait_for("fake-healthy: left pending: the node was reporting during");

    plane.start_signer();
    scene.node("joining", "10.0.0.20");
    scene.serving("real-serving", "joining", &["joining", "10.0.0.20"]);
    scene.await_certificate("real-serving");
    next_second();
    scene.serving("second-serving", "joining", &["joining"]);
    running.wait_for("second-serving: left pending: this watch already approved");

    running.signal("INT");
    let output = running.wait();
    output.assert_code(1).assert_stderr("2 nodes not done when interrupted");
    output.assert_stdout("asked with second-serving");
    assert_eq!(scene.approved(), ["real-serving"]);
}

#[test]
fn a_contest_is_settled_by_name() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    scene.machine("w0", "10.0.0.20", false);
    scene.bootstrap("csr-real", "w0");
    next_second();
    scene.bootstrap("csr-fake", "w0");
    plugin(&plane).args(["approve", "--yes"]).run().assert_code(1).assert_stdout("2 contested");
    plugin(&plane).args(["approve", "--yes", "csr-real", "csr-fake"]).run().assert_code(1);

    let running = plugin(&plane).args(WATCH).arg("csr-real").spawn();
    scene.await_certificate("csr-real");
    plugin(&plane).args(["approve", "--yes"]).run().assert_code(1).assert_stdout("1 contested");
    scene.node("w0", "10.0.0.20");
    scene.serving("csr-serving", "w0", &["w0", "10.0.0.20"]);
    running.wait().assert_code(0);
    assert_eq!(scene.approved(), ["csr-real", "csr-serving"]);
}

#[test]
fn a_node_that_needs_no_serving_certificate_is_done_once_it_reports() {
    let Some(plane) = ControlPlane::options().without_openshift().signer().start() else { return };
    let scene = Scene::plain(&plane);
    let token = scene.api.as_user("system:bootstrap:abcdef", &["system:bootstrappers"]);
    token.create(&csr("csr-n0", &request("n0", &[]), true));
    let watch = plugin(&plane).args(WATCH).arg("--allow=unproven");
    let running = watch.spawn();
    scene.await_certificate("csr-n0");
    scene.node("n0", "10.0.0.5");
    // The watch gives the node a minute to ask for a serving certificate.
    let limit = Duration::from_secs(60) + harness::PATIENCE;
    running.wait_within(limit).assert_code(0).assert_stdout("1 of 1 node done");
}
