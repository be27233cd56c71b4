//! The reports against a real API server.

use std::fs;

use harness::{ControlPlane, Plugin, programs, root};

use crate::{BIN, apart_from_input, cluster, findings};

const AGENT: &str = "kubectl-upgrade-history";

#[test]
fn a_cluster_is_read_with_the_least_rights() {
    let Some(plane) = ControlPlane::start() else { return };
    cluster::troubled(&plane.api().as_user("dev-a", &["system:masters"]));
    let user =
        plane.user("least").allow_manifests(root().join("docs/rbac/upgrade-history-read.yaml"));
    let plugin = Plugin::new(BIN).kubeconfig(user.kubeconfig());
    let mark = plane.mark();

    every_source_gives_the_same_findings(&plane, &plugin);
    the_real_audit_log_names_who_asked(&plane, &plugin);
    cluster::add_a_ready_node(&plane.api());
    the_runbooks_work(&user.kubeconfig());
    let mut recorder = plugin.args(["record", "watched.jsonl"]).spawn();
    recorder.wait_for("Recording 3 operators");
    harness::eventually("three watches are open", || {
        plane.requests_by(AGENT, mark).iter().filter(|request| request.verb == "watch").count() >= 3
            || !recorder.is_running()
    });
    recorder.signal("INT");
    recorder.wait().assert_code(0).assert_lacks("forbidden");
    plugin.args(["__complete", "timeline", "--operator", "w"]).run().assert_stdout("widget");
    plugin.args(["__complete", "timeline", "--update", ""]).run().assert_stdout(cluster::NEW);
    assert!(plane.writes_by(AGENT, mark).is_empty());

    let nobody = plugin.kubeconfig(plane.user("nobody").kubeconfig());
    nobody
        .run()
        .assert_code(1)
        .assert_stdout("Cannot read the update history")
        .assert_stderr("may not get clusterversions");
    nobody.arg("timeline").run().assert_code(1).assert_stderr("may not list clusteroperators");
    nobody.args(["record", "none.jsonl"]).run().assert_code(1).assert_stderr("forbidden");
    assert!(!nobody.dir().join("none.jsonl").exists());
}

fn every_source_gives_the_same_findings(plane: &ControlPlane, plugin: &Plugin) {
    let gate = [
        "precondition-blocking clusteroperator/ingress",
        "operator-unhealthy clusteroperator/etcd",
        "pool-paused machineconfigpool/worker",
        "force-left-set clusterversion/version",
        "update-unfinished update/4.18.5",
        "update-forced update/4.18.5",
        "target-not-recommended update/4.19.0",
    ];
    let timeline =
        ["version-reported-early clusteroperator/widget", "went-degraded clusteroperator/etcd"];
    let dumps =
        [("json", "events"), ("yaml", "events.v1.events.k8s.io")].map(|(format, events)| {
            let kinds = format!("clusterversions,clusteroperators,machineconfigpools,{events}");
            plane.kubectl(["get", &kinds, "-A", "-o", format]).assert_code(0).stdout.clone()
        });
    for (word, expected) in [("--to=4.19.0", &gate[..]), ("timeline", &timeline[..])] {
        let plugin = plugin.args([word, "-o", "json"]);
        let live = apart_from_input(plugin.args(["--save", "saved.tar.gz"]).run().json());
        assert_eq!(findings(&live), expected);
        assert!(!live["skipped"].to_string().contains("forbidden"), "{live:#}");
        for dump in &dumps {
            let piped =
                plugin.args(["-f", "-", "--now", live["asOf"].as_str().unwrap()]).stdin(dump);
            assert_eq!(apart_from_input(piped.run().json())["findings"], live["findings"]);
        }
        let saved = apart_from_input(plugin.args(["-f", "saved.tar.gz"]).run().json());
        assert_eq!(saved, live);
    }
}

fn the_real_audit_log_names_who_asked(plane: &ControlPlane, plugin: &Plugin) {
    plugin.args(["--save", "state.tar.gz"]).run().assert_code(0);
    let both =
        plugin.args(["-o", "json", "-f", "state.tar.gz", "-f"]).arg(plane.dir().join("audit.log"));
    let request = &both.run().json()["updates"][0]["requestedBy"];
    assert_eq!(
        (&request["user"], &request["impersonatedUser"]),
        (&"admin".into(), &"dev-a".into())
    );
}

fn the_runbooks_work(kubeconfig: &std::path::Path) {
    let kubectl = programs::find("kubectl").expect("the control plane's tests have kubectl");
    let runbooks = [
        ("early-version", "ticket.md", "version-reported-early", &[0, 0, 0, 0][..]),
        ("blocked-or-forced-update", "update.md", "AdminAckRequired", &[0, 0, 3, 0]),
    ];
    for (name, file, text, expected) in runbooks {
        let shell = Plugin::new("/bin/sh").kubeconfig(kubeconfig);
        std::os::unix::fs::symlink(BIN, shell.dir().join("kubectl-upgrade_history")).unwrap();
        std::os::unix::fs::symlink(&kubectl, shell.dir().join("kubectl")).unwrap();
        let blocks = harness::runbook(&format!("{name}.md")).concat();
        let run = |command| shell.env("PATH", shell.dir()).args(["-c", command]).run();
        let outputs: Vec<_> = blocks.lines().map(run).collect();
        assert_eq!(Vec::from_iter(outputs.iter().map(|it| it.code)), expected, "{outputs:?}");
        assert!(fs::read_to_string(shell.dir().join(file)).unwrap().contains(text));
    }
}
