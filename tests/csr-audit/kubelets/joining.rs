//! New nodes. Most of the time is waiting, so the stories share a control plane and run at once.

use std::thread;

use harness::{ControlPlane, Plugin};

use super::{
    approved_for, assert_recovered, await_new_bootstrap_csr, boot, bootstrap_csrs, reboot,
    switch_off,
};
use crate::runbooks::shell;
use crate::scene::{CSRS, Scene, plugin};

#[test]
fn only_the_real_host_of_each_node_gets_certificates() {
    ControlPlane::options().with_kubelets(|plane| {
        let scene = &Scene::openshift(plane);
        let stories = [
            a_node_joins_and_a_later_host_cannot_take_its_name,
            a_kubelet_restarts_while_it_waits,
            a_slow_host_and_a_quick_one_ask_for_one_name,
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
    approve.arg("--watch").run().assert_code(0).assert_stdout("1 of 1 node done");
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
    reboot(plane, &mut host);
    let contested = bootstrap_csrs(scene, "w1");
    assert_eq!(contested.len(), 2);
    approve(plane, "w1").run().assert_code(1).assert_stdout("--resolve-contests");
    assert_eq!(approved_for(scene, "w1").len(), 0);

    // The report's own advice, as it stands.
    let shell = shell(plane);
    let audit = shell.arg("kubectl csr-audit --node=w1 -o json").run();
    let findings = audit.json()["findings"].as_array().unwrap().clone();
    let finding = findings.iter().find(|it| it["code"] == "csr-contested");
    let advice = finding.and_then(|it| it["command"].as_str());
    let advice = advice.unwrap_or_else(|| panic!("no command for the contest:\n{audit}"));
    assert!(advice.contains("approve") && advice.contains("--resolve-contests"), "{advice}");
    shell.arg(format!("{advice} --yes")).run().assert_code(0).assert_stdout("1 of 1 node done");
    assert_recovered(scene, &mut host);

    let files = std::fs::read_dir(shell.dir()).unwrap();
    let backup: String =
        files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    for name in contested {
        assert!(backup.contains(&name) && !bootstrap_csrs(scene, "w1").contains(&name), "{name}");
    }
}

fn a_slow_host_and_a_quick_one_ask_for_one_name(plane: &ControlPlane, scene: &Scene) {
    scene.machine("w2", "10.0.0.30", false);
    let mut host = boot(plane, "w2", "10.0.0.30");
    // Each lost CSR doubles a kubelet's pause, up to 32 seconds. The rival's will be 2 seconds.
    for _ in 0..4 {
        let mark = plane.mark();
        scene.api.delete(format!("{CSRS}/{}", bootstrap_csrs(scene, "w2")[0]));
        await_new_bootstrap_csr(plane, &mut host, mark);
    }
    let mut rival = boot(plane, "w2", "10.0.0.31");
    let resolve = approve(plane, "w2").arg("--resolve-contests");
    resolve.run().assert_code(1).assert_stdout("2 keys came back");
    assert_eq!(approved_for(scene, "w2").len(), 0);
    assert_eq!((host.client_certificate(), rival.client_certificate()), (None, None));

    // The admin finds the wrong host, and switches it off. Its CSR stays behind.
    rival.stop();
    resolve.run().assert_code(0);
    host.eventually("it is Ready", |it| it.ready().as_deref() == Some("True"));
    host.eventually("only its lack of a serving certificate keeps the API server out", |it| {
        it.try_reach().is_err_and(|error| error.message.contains("tls: internal error"))
    });
    approve(plane, "w2").arg("--watch").run().assert_code(0).assert_stdout("1 of 1 node done");
    assert_recovered(scene, &mut host);
    assert_eq!(rival.client_certificate(), None);
}
