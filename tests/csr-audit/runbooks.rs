//! The commands of the runbooks, run through real kubectl.

use harness::{ControlPlane, Plugin, programs};

use crate::BIN;
use crate::scene::{Scene, next_second, request};

/// `sh -c`, with kubectl and the plugin on its PATH.
pub fn shell(plane: &ControlPlane) -> Plugin {
    let shell = Plugin::new("/bin/sh").kubeconfig(plane.kubeconfig());
    std::os::unix::fs::symlink(BIN, shell.home().join("kubectl-csr_audit")).unwrap();
    std::os::unix::fs::symlink(programs::find("kubectl").unwrap(), shell.home().join("kubectl"))
        .unwrap();
    shell.env("PATH", shell.home()).arg("-c")
}

fn commands<const N: usize>(runbook: &str) -> [String; N] {
    harness::runbook(runbook).try_into().expect("the test knows each command of the runbook")
}

#[test]
fn the_stale_gauge() {
    let Some(plane) = ControlPlane::start() else { return };
    Scene::openshift(&plane).member("w0", "10.0.0.10");
    let [audit, from_file, export] = commands("stale-gauge.md");
    let shell = shell(&plane);
    shell
        .arg(audit)
        .run()
        .assert_code(0)
        .assert_stdout("No CSR is pending")
        .assert_stdout("skipped gauge");

    std::fs::write(shell.dir().join("metrics.txt"), "mapi_current_pending_csr 1\n").unwrap();
    let output = shell.arg(from_file).run();
    output
        .assert_code(0)
        .assert_stdout("pending-metric-stale")
        .assert_stdout("reads 1, should read 0. Pending CSRs: 0");

    shell.arg(export).run().assert_code(0);
    let metrics = std::fs::read_to_string(shell.dir().join("csr-audit.prom.new")).unwrap();
    assert!(
        metrics.contains("\ncsr_audit_pending 0\n") && metrics.contains("\ncsr_audit_complete 1\n"),
        "{metrics}"
    );
}

#[test]
fn a_cluster_comes_back_from_a_long_shutdown() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let scene = Scene::openshift(&plane);
    // The node controller has noticed m0. Only its Lease gives w0 away.
    let nodes = [("m0", "10.0.0.10", "Unknown"), ("w0", "10.0.0.20", "True")];
    for (node, ip, ready) in nodes {
        scene.node(node, ip);
        scene.heard_from(node, ready, 60 * 24 * 90);
        // A server cannot backdate a request, and two young keys would be a contest.
        let pem = request(node, &[]);
        scene.bootstrap_with(&format!("csr-{node}-old"), &pem);
        next_second();
        scene.bootstrap_with(&format!("csr-{node}-client"), &pem);
    }
    scene.machine("w0", "10.0.0.20", true);
    let [audit, plan, approve, prune, check] = commands("expired-certificates.md");
    let shell = shell(&plane);
    shell.arg(audit).run().assert_stdout("4 CSRs pending for 2 nodes: 2 plausible, 2 superseded.");
    shell.arg(plan).run().assert_code(0).assert_stdout("applies only to m0, w0.");
    assert_eq!(scene.approved(), [""; 0]);
    shell.arg(&check).run().assert_code(3);

    let running = shell.arg(approve).spawn();
    for (node, ip, _) in nodes {
        scene.await_certificate(&format!("csr-{node}-client"));
        scene.heard_from(node, "True", 0);
        scene.serving(&format!("csr-{node}-serving"), node, &[node, ip]);
    }
    running.wait().assert_code(0).assert_stdout("2 of 2 nodes done. Approved 4 CSRs");
    let issued = ["csr-m0-client", "csr-m0-serving", "csr-w0-client", "csr-w0-serving"];
    assert_eq!(scene.issued(), issued);

    shell.arg(prune).run().assert_code(0);
    assert_eq!(scene.names_where(|_| true), issued);
    shell.arg(&check).run().assert_code(0).assert_stdout("No CSR is pending: 4 issued.");

    // A CSR that has only just come is no finding yet.
    scene.serving("csr-w0-again", "w0", &["w0", "10.0.0.20"]);
    shell.arg(check).run().assert_code(1);
}
