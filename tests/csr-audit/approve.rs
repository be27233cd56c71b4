//! `approve`, `deny` and `prune` against a real API server and signer.

use harness::{ControlPlane, Fault, FaultyProxy, Leaf, Plugin, Request};
use serde_json::json;

use crate::scene::{CSRS, Scene, ago, csr, next_second, plugin, request};
use crate::{AGENT, BIN};

#[test]
fn exactly_the_proven_requests_get_certificates() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    for at in 0..6 {
        scene.member(&format!("w{at}"), &format!("10.0.0.1{at}"));
    }
    scene.node("bare", "10.0.0.20");
    scene.machine("new", "10.0.0.21", false);
    scene.serving("superseded", "w0", &["w0"]);
    next_second();
    scene.serving("good-serving", "w0", &["w0", "10.0.0.10"]);
    scene.bootstrap("good-client", "new");
    scene.serving("plausible", "bare", &["bare", "10.0.0.20"]);
    scene.bootstrap("unproven", "stranger");
    scene.serving("anothers-address", "w1", &["w1", "10.0.0.10"]);
    scene.serving("api-name", "w2", &["w2", "api.test.example"]);
    scene.serving("wildcard", "w3", &["*.test.example"]);
    scene.as_node("w1").create(&csr("by-neighbour", &request("w4", &["w4"]), false));
    scene.bootstrap("healthy-node", "w5");
    scene.serving("no-names", "w4", &[]);
    let mut other = csr("person", &Leaf::new("ann").request(), true);
    other["spec"]["signerName"] = json!("kubernetes.io/kube-apiserver-client");
    scene.api.create(&other);

    let (approve, mark) = (plugin(&plane).args(["approve", "--timeout=4m"]), plane.mark());
    approve.arg("--dry-run").run().assert_code(0).assert_stdout("Approve 2 CSRs");
    approve.run().assert_code(2).assert_stderr("--yes");
    approve.args(["--yes", "--now", &ago(0)]).run().assert_code(2);
    approve
        .args(["--yes", "plausible", "superseded"])
        .run()
        .assert_code(1)
        .assert_stdout("--allow=plausible");
    let hostile = [
        "anothers-address",
        "api-name",
        "wildcard",
        "by-neighbour",
        "healthy-node",
        "no-names",
        "person",
    ];
    approve.args(["--yes", "--allow=unproven"]).args(hostile).run().assert_code(1);
    plugin(&plane).arg("prune").run().assert_code(2);
    plugin(&plane).args(["deny", "wildcard", "--dry-run"]).run().assert_code(0);
    assert_eq!(plane.writes_by(AGENT, mark), []);

    approve.arg("--yes").run().assert_code(0).assert_stdout("Approved 2 CSRs, 2 issued");
    assert_eq!(scene.issued(), ["good-client", "good-serving"]);
    let condition = &scene.get("good-serving")["status"]["conditions"][0];
    assert_eq!(condition["reason"], "CSRAuditApprove");
    assert_eq!(
        condition["message"],
        "Approved with csr-audit as proven: Machine machine-w0 lists w0, 10.0.0.10"
    );
    approve.arg("--yes").run().assert_code(0).assert_stdout("Nothing to approve");
    approve.args(["--yes", "good-client"]).run().assert_code(0);
    assert_eq!(plane.writes_by(AGENT, mark).len(), 2);

    approve.args(["--yes", "--allow=unproven"]).run().assert_code(0);
    assert_eq!(scene.issued(), ["good-client", "good-serving", "plausible", "unproven"]);

    plane.stop_signer();
    scene.serving("unsigned", "w5", &["w5"]);
    plugin(&plane)
        .args(["approve", "--yes", "--timeout=1s"])
        .run()
        .assert_code(1)
        .assert_stdout("not signed within 1s");
    plugin(&plane).args(["-o", "json", "--now", &ago(-6)]).run().assert_finding("csr-unissued");
}

#[test]
fn what_changes_between_plan_and_write_is_judged_again() {
    let Some(plane) = ControlPlane::start() else { return };
    let scene = Scene::openshift(&plane);
    scene.member("w0", "10.0.0.10");
    scene.member("w1", "10.0.0.11");
    let proxy = FaultyProxy::start(&plane.admin());
    let through = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).arg("--yes");
    let approve = through.args(["approve", "--no-wait"]);
    let is_approval = |request: &Request| request.path().ends_with("/approval");
    let replace_with = |node: &'static str, names: &'static [&'static str]| {
        scene.clear_requests();
        scene.serving("csr-a", "w0", &["w0", "10.0.0.10"]);
        let scene = scene.clone();
        proxy.before(is_approval, move || {
            scene.api.delete(format!("{CSRS}/csr-a"));
            scene.serving("csr-a", node, names);
        });
    };

    replace_with("w0", &["w0", "10.0.0.11"]);
    approve.run().assert_code(1).assert_stdout("it was replaced; it is now suspicious");
    assert_eq!(scene.approved(), [""; 0]);

    replace_with("w1", &["w1"]);
    approve.run().assert_code(1).assert_stdout("not what the plan showed");
    assert_eq!(scene.approved(), [""; 0]);

    replace_with("w0", &["w0", "10.0.0.10"]);
    through.args(["deny", "csr-a"]).run().assert_code(1).assert_stdout("it was replaced");
    assert_eq!(scene.with_condition("Denied"), [""; 0]);

    replace_with("w0", &["w0", "10.0.0.10"]);
    approve.run().assert_code(1).assert_stdout("it was replaced");
    approve.run().assert_code(0);
    assert_eq!(scene.approved(), ["csr-a"]);

    scene.serving("csr-b", "w1", &["w1"]);
    proxy.once(Fault::LostReply, is_approval);
    let mark = plane.mark();
    approve.run().assert_code(0).assert_stdout("Approved 1 CSR");
    assert_eq!(plane.writes_by(AGENT, mark).len(), 1);

    // Machines that cannot be read are not "no Machines".
    scene.clear_requests();
    scene.serving("csr-c", "w1", &["w1"]);
    proxy.always(Fault::ResetMidBody, |request| request.path().contains("cluster.x-k8s.io"));
    scene.bootstrap("csr-stranger", "stranger");
    approve.run().assert_code(1).assert_stderr("cannot read the Cluster API Machines");
    proxy.always(Fault::ResetMidBody, |request| request.path().ends_with("/machines"));
    approve.arg("--allow=unproven").run().assert_code(1).assert_stdout("Nothing was written");
    assert_eq!(scene.approved(), ["csr-c"]);
    proxy.calm();

    // A rival who files while the user reads the plan changes no planned object.
    if cfg!(target_os = "linux") {
        scene.clear_requests();
        scene.machine("new", "10.0.0.12", false);
        scene.bootstrap("csr-first", "new");
        let rival = scene.clone();
        let is_before_prompt = |request: &Request| request.path().ends_with("/selfsubjectreviews");
        proxy.before(is_before_prompt, move || rival.bootstrap("csr-rival", "new"));
        let terminal =
            Plugin::new("/usr/bin/script").kubeconfig(proxy.kubeconfig()).env("BIN", BIN);
        let asked = terminal.args(["-qec", "\"$BIN\" approve --no-wait", "/dev/null"]).stdin("y\n");
        asked.run().assert_code(1).assert_stdout("Go ahead?").assert_stdout("it is now contested");
        assert_eq!(scene.approved(), [""; 0]);
    }

    // The commands of a dry run on files are pinned in the same way.
    scene.clear_requests();
    scene.serving("csr-kept", "w0", &["w0"]);
    scene.serving("csr-touched", "w1", &["w1"]);
    let objects = plane
        .kubectl(["get", "csr,nodes,machines.machine.openshift.io", "-A", "-o", "yaml"])
        .stdout;
    let planned = Plugin::new(BIN)
        .args(["approve", "--dry-run", "-f", "-", "-o", "json"])
        .stdin(objects)
        .run()
        .json();
    scene
        .api
        .patch(format!("{CSRS}/csr-touched"), &json!({"metadata": {"labels": {"seen": "yes"}}}));
    let shell = crate::runbooks::shell(&plane);
    for (outcome, code) in planned["outcomes"].as_array().unwrap().iter().zip([0, 1]) {
        shell.arg(outcome["command"].as_str().unwrap()).run().assert_code(code);
    }
    assert_eq!(scene.approved(), ["csr-kept"]);
}

#[test]
fn missing_rights_are_named_before_any_write() {
    let Some(plane) = ControlPlane::start() else { return };
    let scene = Scene::openshift(&plane);
    scene.node("m0", "10.0.0.10");
    scene.heard_from("m0", "Unknown", 100_000);
    scene.bootstrap("csr-m0", "m0");
    let rule = |resource, verb| json!([{"apiGroups": ["", "certificates.k8s.io"], "resources": [resource], "verbs": [verb]}]);
    let user = plane.user("bootstrapper").allow(&rule("certificatesigningrequests", "list"));
    let (as_user, mark) = (Plugin::new(BIN).kubeconfig(user.kubeconfig()), plane.mark());
    let approve = as_user.args(["approve", "--yes", "--no-wait", "--allow=unproven", "-o", "json"]);

    let audit = as_user.args(["-o", "json"]).run();
    audit.assert_code(1).assert_stdout("it is unknown whether Node m0 exists");
    assert!(audit.skipped().contains(&"nodes".to_owned()));
    let refused = approve.run();
    refused.assert_code(1).assert_stdout(
        "bootstrapper may not update certificatesigningrequests.certificates.k8s.io/approval",
    );
    refused.assert_stdout(
        "approve signers.certificates.k8s.io kubernetes.io/kube-apiserver-client-kubelet",
    );
    refused.assert_stdout("may not list nodes").assert_stdout("localhost-recovery.kubeconfig");
    as_user.args(["deny", "csr-m0", "--yes"]).run().assert_code(1).assert_stdout("may not update");

    let mut any_signer = rule("signers", "approve");
    any_signer[0]["resourceNames"] = json!(["kubernetes.io/*"]);
    let user =
        user.allow(&rule("certificatesigningrequests/approval", "update")).allow(&any_signer);
    approve.run().assert_code(1).assert_stdout("the Nodes cannot be listed");
    assert_eq!(plane.writes_by(AGENT, mark), []);

    user.allow(&rule("nodes", "list"));
    approve.run().assert_code(0).assert_stderr("Some evidence is missing");
    assert_eq!(scene.approved(), ["csr-m0"]);
}

#[test]
fn prune_ends_a_halt_and_keeps_what_kubelets_wait_on() {
    let Some(plane) = ControlPlane::start() else { return };
    let scene = Scene::openshift(&plane);
    let nodes = ["w0", "w1", "w2"];
    for (at, node) in nodes.into_iter().enumerate() {
        scene.member(node, &format!("10.0.0.1{at}"));
        (0..33).for_each(|turn| scene.serving(&format!("csr-{node}-{turn}"), node, &[node]));
    }
    next_second();
    nodes.into_iter().for_each(|node| scene.serving(&format!("csr-{node}-awaited"), node, &[node]));
    next_second();
    scene.serving("csr-w0-hostile", "w0", &["w1"]);
    let (audit, write) = (plugin(&plane).args(["-o", "json"]), plugin(&plane).arg("--yes"));
    audit.run().assert_no_finding("approver-halted");

    scene.bootstrap("csr-x-denied", "x");
    write.args(["deny", "csr-x-denied"]).run().assert_code(0).assert_stdout("use prune");
    audit
        .run()
        .assert_finding("approver-halted")
        .assert_stdout("it counts 104 CSRs, and its limit is 103");
    scene.bootstrap("csr-x-rival", "x");
    next_second();
    scene.bootstrap("csr-x-second-rival", "x");

    write
        .arg("prune")
        .run()
        .assert_code(0)
        .assert_stdout("Deleted 100 CSRs")
        .assert_stdout("can work again");
    let kept = [
        "csr-w0-awaited",
        "csr-w0-hostile",
        "csr-w1-awaited",
        "csr-w2-awaited",
        "csr-x-rival",
        "csr-x-second-rival",
    ];
    assert_eq!(scene.names_where(|_| true), kept);
    audit.run().assert_no_finding("approver-halted");
    let backup = std::fs::read_dir(write.dir()).unwrap().next().unwrap().unwrap().path();
    assert_eq!(std::fs::read_to_string(backup).unwrap().lines().count(), 100);
    write.arg("prune").run().assert_code(0).assert_stdout("Nothing to prune");
}
