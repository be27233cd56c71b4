//! New nodes. Most of the time is waiting, so the stories share a control plane and run at once.

use std::thread;
use std::time::Duration;

use harness::{ControlPlane, Plugin};

use super::{
    again_if_asked, approved_for, assert_recovered, boot, bootstrap_csrs, reboot, run_watch,
    switch_off,
};
use crate::runbooks::shell;
use crate::scene::{Scene, plugin};

#[test]
fn only_the_real_host_of_each_node_gets_certificates() {
    ControlPlane::options().with_kubelets(|plane| {
        let scene = &Scene::openshift(plane);
        let stories = [
            a_node_joins_and_a_later_host_cannot_take_its_name,
            a_kubelet_restarts_while_it_waits,
            two_hosts_ask_for_one_name,
        ];
        thread::scope(|scope| {
            for story in stories {
                scope.spawn(move || story(plane, scene));
            }
        });
    });
}

fn approve(plane: &ControlPlane, node: &str) -> Plugin {
    plugin(plane).args(["approve", "--yes", "--node", node])
}

fn a_node_joins_and_a_later_host_cannot_take_its_name(plane: &ControlPlane, scene: &Scene) {
    let approve = approve(plane, "w0").arg("--expect=nodes.csv");
    std::fs::write(approve.dir().join("nodes.csv"), "name,address\nw0,10.0.0.10\n").unwrap();
    let mut host = boot(plane, "w0", "10.0.0.10");
    run_watch(&approve.arg("--watch")).assert_code(0).assert_stdout("1 of 1 node done");
    assert_recovered(scene, &mut host);

    let mut rival = boot(plane, "w0", "10.0.0.11");
    let resolve = approve.args(["--resolve-contests", "--allow=unproven"]);
    resolve.run().assert_code(1).assert_stdout("suspicious");
    assert_recovered(scene, &mut host);

    // Now the rival is the only host that asks for the name of a node that is not reporting.
    switch_off(&mut host);
    reboot(plane, &mut rival);
    resolve.run().assert_code(1).assert_stdout("another key was already approved");
    host.restart();
    assert_recovered(scene, &mut host);
    assert_eq!(rival.client_certificate(), None);
}

fn a_kubelet_restarts_while_it_waits(plane: &ControlPlane, scene: &Scene) {
    scene.machine("w1", "10.0.0.20", false);
    let mut host = boot(plane, "w1", "10.0.0.20");
    let lost = bootstrap_csrs(scene, "w1").remove(0);
    reboot(plane, &mut host);
    approve(plane, "w1").run().assert_code(1).assert_stdout("--resolve-contests");
    assert_eq!(approved_for(scene, "w1").len(), 0);

    let shell = shell(plane);
    let resolve = shell.arg(format!("{} --yes", advice(&shell, "w1")));
    let mut running = resolve.spawn();
    running.wait_for("Waiting until only one key");
    assert_eq!(approved_for(scene, "w1").len(), 0);
    // In place of the wait, which `a_contest_ends_by_the_kubelets_own_timeout` sits through.
    scene.age(plane, &lost, 18 * 60);
    again_if_asked(running.wait(), &resolve).assert_code(0).assert_stdout("1 of 1 node done");
    assert_recovered(scene, &mut host);
}

/// The report's own command for this node's contest.
fn advice(shell: &Plugin, node: &str) -> String {
    let audit = shell.arg(format!("kubectl csr-audit --node={node} -o json")).run();
    let findings = audit.json()["findings"].as_array().unwrap().clone();
    let finding = findings.iter().find(|it| it["code"] == "csr-contested");
    let advice = finding.and_then(|it| it["command"].as_str());
    let advice = advice.unwrap_or_else(|| panic!("no command for the contest:\n{audit}"));
    assert!(advice.contains("approve") && advice.contains("--resolve-contests"), "{advice}");
    advice.to_owned()
}

fn two_hosts_ask_for_one_name(plane: &ControlPlane, scene: &Scene) {
    scene.machine("w2", "10.0.0.30", false);
    let mut host = boot(plane, "w2", "10.0.0.30");
    let real = bootstrap_csrs(scene, "w2").remove(0);
    let mut rival = boot(plane, "w2", "10.0.0.31");
    let resolve = approve(plane, "w2").args(["--resolve-contests", "--timeout=3s"]);
    resolve.run().assert_code(1).assert_stdout("still contested");

    // The admin switches the wrong host off. Its silence proves nothing, so the admin must choose.
    rival.stop();
    resolve.run().assert_code(1).assert_stdout("still contested");
    assert_eq!(approved_for(scene, "w2").len(), 0);
    run_watch(&approve(plane, "w2").args(["--watch", &real])).assert_code(0);
    assert_recovered(scene, &mut host);
    assert_eq!(rival.client_certificate(), None);
}

#[test]
#[ignore = "it waits for 18 minutes"]
fn a_contest_ends_by_the_kubelets_own_timeout() {
    ControlPlane::options().with_kubelets(|plane| {
        let (scene, shell) = (&Scene::openshift(plane), shell(plane));
        scene.machine("w1", "10.0.0.20", false);
        scene.machine("w2", "10.0.0.30", false);
        let mut restarted = boot(plane, "w1", "10.0.0.20");
        reboot(plane, &mut restarted);
        let rivals = ["10.0.0.30", "10.0.0.31"].map(|address| boot(plane, "w2", address));
        let [alone, contested] =
            ["w1", "w2"].map(|node| shell.arg(format!("{} --yes", advice(&shell, node))).spawn());

        let limit = Duration::from_secs(20 * 60);
        contested.wait_within(limit).assert_code(1).assert_stdout("Two hosts claim");
        alone.wait_within(limit).assert_code(0).assert_stdout("1 of 1 node done");
        assert_recovered(scene, &mut restarted);
        assert_eq!(rivals.map(|host| host.client_certificate()), [None, None]);
    });
}
