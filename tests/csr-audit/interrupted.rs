//! Writes that are killed or interrupted, or that run out of disk space.

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, Request, eventually};
use serde_json::{Value, json};

use crate::BIN;
use crate::scene::{Scene, plugin};

const NODES: [&str; 2] = ["w0", "w1"];

/// Each node has an `old-` CSR to prune, and a `new-` one to approve.
fn file_requests(plane: &ControlPlane, scene: &Scene) {
    scene.clear_requests();
    for node in NODES {
        scene.serving(&format!("old-{node}"), node, &[node]);
        scene.age(plane, &format!("old-{node}"), 60);
        scene.serving(&format!("new-{node}"), node, &[node]);
    }
}

fn backed_up(command: &Plugin) -> Vec<Value> {
    let files = std::fs::read_dir(command.dir()).unwrap();
    let text: String =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_write_that_is_cut_short_loses_nothing() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    for (at, node) in NODES.into_iter().enumerate() {
        scene.member(node, &format!("10.0.0.1{at}"));
    }
    killed_at_each_step_and_run_again_it_ends_the_same(&plane, &scene);
    a_signal_gives_what_became_of_each_write(&plane, &scene);
    a_full_disk_deletes_only_what_is_backed_up_whole(&plane, &scene);
}

fn killed_at_each_step_and_run_again_it_ends_the_same(plane: &ControlPlane, scene: &Scene) {
    let proxy = FaultyProxy::start(&plane.admin());
    let (command, reset) = (Plugin::new(BIN), || file_requests(plane, scene));
    let new = ["new-w0", "new-w1"];
    for flags in [&["--timeout=4m"][..], &["--watch", "--node=w0,w1"]] {
        proxy.kill_at_each_step(
            &command.args(["approve", "--yes"]).args(flags),
            2,
            reset,
            |again| {
                again.assert_code(0);
                assert_eq!(scene.approved(), new, "{again}");
            },
        );
    }
    proxy.kill_at_each_step(&command.args(["deny", "--yes"]).args(new), 2, reset, |again| {
        assert_eq!((again.code, scene.with_condition("Denied")), (0, new.map(String::from).into()));
    });
    let old = std::cell::RefCell::new(Vec::new());
    let reset = || {
        reset();
        old.replace(NODES.map(|node| scene.get(&format!("old-{node}"))).into());
    };
    proxy.kill_at_each_step(&command.args(["prune", "--yes"]), 2, reset, |again| {
        assert_eq!((again.code, scene.names_where(|_| true)), (0, new.map(String::from).into()));
        assert!(old.borrow().iter().all(|csr| backed_up(&command).contains(csr)), "{again}");
    });
}

fn a_signal_gives_what_became_of_each_write(plane: &ControlPlane, scene: &Scene) {
    let cases = [("approve", "INT", "new"), ("prune", "TERM", "old")];
    for (verb, signal, prefix) in cases {
        file_requests(plane, scene);
        let proxy = FaultyProxy::start(&plane.admin());
        proxy.once(Fault::Stall, |it: &Request| it.is_write() && it.path().contains("-w1"));
        let command = Plugin::new(BIN).kubeconfig(proxy.kubeconfig());
        let mut running = command.args([verb, "--yes", "-o", "json"]).spawn();
        eventually("both are sent", || proxy.count(Request::is_write) == 2);
        running.signal(signal);
        let output = running.wait();
        let report = output.assert_code(1).assert_stderr("error: interrupted").json();
        let states =
            [0, 1].map(|at| &report["outcomes"][at]).map(|it| [&it["object"], &it["state"]]);
        let expected =
            json!([[format!("csr/{prefix}-w0"), "done"], [format!("csr/{prefix}-w1"), "unknown"]]);
        assert_eq!(json!(states), expected, "{output}");
    }
}

fn a_full_disk_deletes_only_what_is_backed_up_whole(plane: &ControlPlane, scene: &Scene) {
    file_requests(plane, scene);
    // There is room for one CSR and a part of the next. The limit is in blocks of 512 bytes.
    let blocks = scene.get("old-w0").to_string().len() / 512 + 1;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" prune --yes");
    let prune = Plugin::new("/bin/sh").kubeconfig(plane.kubeconfig()).args(["-c", &script, BIN]);
    prune.run().assert_code(1).assert_stdout("Deleted 1 CSR").assert_stdout("cannot write the");
    let [saved] = &backed_up(&prune)[..] else { panic!("expected one object") };
    let left = scene.names_where(|_| true);
    assert!(left.len() == 3 && left.iter().all(|name| saved["metadata"]["name"] != **name));

    // The backup alone is read. Beside a newer list, it brings nothing back.
    let audit = plugin(plane).current_dir(prune.dir()).args(["-o", "name", "-f", "."]);
    assert_eq!(audit.run().stdout.lines().count(), 1);
    let list = plane.kubectl(["get", "csr", "-o", "json"]).stdout;
    std::fs::write(prune.dir().join("after.json"), list).unwrap();
    assert_eq!(audit.run().stdout.lines().count(), 3);
}
