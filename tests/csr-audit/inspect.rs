//! Inspections of a real API server, and the roles in `docs/rbac`.

use harness::{ControlPlane, Output, Plugin};
use serde_json::{Value, json};

use crate::scene::{Scene, ago, csr, next_second, plugin, reported, request};
use crate::{AGENT, BIN};

/// One field of a report. A suggested read repeats `-f`, so the findings' steps are left out.
fn without_steps(output: &Output, field: &str) -> Value {
    let mut value = output.json()[field].take();
    for item in value.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        item.retain(|key, _| key != "next" && key != "command");
    }
    value
}

#[test]
fn a_cluster_its_pipes_and_its_save_agree_and_the_roles_suffice() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    scene.member("w0", "10.0.0.10");
    scene.member("w1", "10.0.0.11");
    scene.node("w2", "10.0.0.12");
    scene.heard_from("w2", "Unknown", 600);
    scene.serving("csr-old", "w0", &["w0", "10.0.0.10"]);
    next_second();
    scene.serving("csr-good", "w0", &["w0", "10.0.0.10"]);
    scene.serving("csr-theft", "w1", &["w1", "10.0.0.10"]);
    scene.bootstrap("csr-expired", "w2");

    let roles = harness::root().join("docs/rbac");
    let reader = plane.user("reader").allow_manifests(roles.join("csr-audit-read.yaml"));
    let as_reader = Plugin::new(BIN).kubeconfig(reader.kubeconfig());
    // Late enough for the requests to have waited, and the nodes' Leases are renewed to match.
    let later = ["-o", "json", "--now", &ago(-6)];
    scene.heard_from("w0", "True", -6);
    scene.heard_from("w1", "True", -6);
    let mark = plane.mark();
    let live = as_reader.args(later).args(["--save", "saved.tar.gz"]).run();
    assert_eq!(live.assert_code(3).codes(), ["csr-suspicious", "csr-waiting", "csr-waiting"]);
    assert_eq!(live.skipped(), ["gauge"]);
    live.assert_lacks("forbidden");
    assert_eq!(reported(&live, "csr-old")["supersededBy"], "csr-good");
    assert_eq!(reported(&live, "csr-good")["machineApprover"], "approves");
    assert_eq!(reported(&live, "csr-expired")["verdict"], "plausible");
    assert_eq!(plane.writes_by(AGENT, mark), []);

    let kinds = "csr,nodes,leases,machines.machine.openshift.io,clusterversions";
    let piped =
        |format| plane.kubectl(["get", kinds, "-A", "-o", format]).assert_code(0).stdout.clone();
    let copies = [
        Plugin::new(BIN).args(["-f", "-"]).stdin(piped("json")),
        Plugin::new(BIN).args(["-f", "-"]).stdin(piped("yaml")),
        Plugin::new(BIN).arg("-f").arg(as_reader.dir().join("saved.tar.gz")),
    ];
    for copy in copies {
        let copy = copy.args(later).run();
        for field in ["summary", "requests", "pendingMetric", "findings"] {
            let (copied, live) = (without_steps(&copy, field), without_steps(&live, field));
            assert_eq!(copied, live, "{field} of {}", copy.command);
        }
    }

    let completed = as_reader.args(["__complete", "approve", "csr-e"]).run();
    completed.assert_stdout("csr-expired").assert_lacks("csr-good");
    as_reader.args(["approve", "--dry-run"]).run().assert_code(0).assert_stdout("would be refused");

    let writer = plane.user("writer").allow_manifests(roles.join("csr-audit-read.yaml"));
    let writer = writer.allow_manifests(roles.join("csr-audit-write.yaml"));
    let as_writer = Plugin::new(BIN).kubeconfig(writer.kubeconfig()).arg("--yes");
    let mark = plane.mark();
    as_writer.arg("prune").run().assert_code(0);
    as_writer.args(["deny", "csr-theft"]).run().assert_code(0);
    as_writer.args(["approve", "--timeout=4m"]).run().assert_code(0);
    as_writer.args(["approve", "--watch", "--node=w0"]).run().assert_code(0);
    assert_eq!(scene.issued(), ["csr-good"]);
    assert_eq!(scene.with_condition("Denied"), ["csr-theft"]);
    assert!(plane.requests_by(AGENT, mark).iter().all(|entry| entry.code != 403));
}

#[test]
fn plain_kubernetes_has_no_approver_and_no_gauge() {
    let Some(plane) = ControlPlane::options().without_openshift().signer().start() else { return };
    let scene = Scene::plain(&plane);
    plugin(&plane).args(["--require", "all"]).run().assert_code(0).assert_stdout("there are none");

    scene.node("n0", "10.0.0.5");
    scene.node("n1", "127.1.0.1");
    scene.serving("csr-n0", "n0", &["n0", "10.0.0.5"]);
    scene.serving("csr-n1", "n1", &["n1", "127.1.0.1"]);
    let token = scene.api.as_user("system:bootstrap:abcdef", &["system:bootstrappers"]);
    token.create(&csr("csr-n2", &request("n2", &[]), true));

    let output = plugin(&plane).args(["-o", "json", "--require", "all"]).run();
    let verdicts =
        ["csr-n0", "csr-n1", "csr-n2"].map(|name| reported(&output, name)["verdict"].clone());
    assert_eq!(
        verdicts,
        ["plausible", "suspicious", "unproven"],
        "n1 has the API service's address"
    );
    assert_eq!(reported(&output, "csr-n0")["machineApprover"], "ignores");
    assert_eq!(output.json()["pendingMetric"]["expected"], json!(null));

    let approve = plugin(&plane).args(["approve", "--yes", "--timeout=4m"]);
    approve.run().assert_code(0).assert_stdout("--allow=plausible");
    assert_eq!(scene.approved(), [""; 0]);
    approve.arg("--allow=unproven").run().assert_code(0);
    assert_eq!(scene.issued(), ["csr-n0", "csr-n2"]);
}
