//! Certificates that really expire, with the commands of docs/runbooks/shutdown.md as they stand.

use std::time::Duration;

use harness::{ControlPlane, Kubelet, eventually};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{assert_recovered, boot, reboot, run_watch, switch_off, validity};
use crate::runbooks::shell;
use crate::scene::{Scene, plugin};

/// The signer and the kubelet accept less. But the node must join, and be inspected, in this time.
const LIFE: Duration = Duration::from_secs(90);

#[test]
fn expiry_foretells_a_shutdown_and_the_runbook_recovers_from_it() {
    ControlPlane::options().with_kubelets(|plane| {
        let [audit_before, forecast, audit_after, approve, prune, check] =
            harness::runbook("shutdown.md").try_into().expect("the test knows each command");
        let (scene, shell) = (Scene::openshift(plane), shell(plane));
        plane.start_signer_for(LIFE);
        let mut host = boot(plane, "w0", "10.0.0.10");
        let join = plugin(plane).args(["approve", "--allow=unproven", "--watch", "--yes"]);
        join.run().assert_code(0);
        // With so short a life, the watch cannot tell a dropped key from a renewal.
        if host.serving_certificate().is_none() {
            let pending = pending_serving(&scene);
            let approve = plugin(plane).args(["approve", "--allow=plausible", "--yes"]);
            approve.args(pending).run().assert_code(0);
        }
        assert_recovered(&scene, &mut host);

        let [client_end, serving_end] = assert_dates(plane, &host, "1s", "unattended");
        assert_dates(plane, &host, "3m", "needs-approval");
        shell.arg(audit_before).run().assert_code(0);
        shell.arg(&forecast).run().assert_code(3).assert_stdout("restart-needs-approval");

        // With so short a life, the kubelet soon asks to renew. Nothing here approves that, so
        // the morning after also has CSRs whose keys were lost in the shutdown.
        host.eventually("it asks to renew its serving certificate", |_| {
            !pending_serving(&scene).is_empty() || Timestamp::now() > client_end
        });
        switch_off(&mut host);
        plane.start_signer();
        eventually("both have expired", || Timestamp::now() > client_end.max(serving_end));

        reboot(plane, &mut host);
        assert_eq!(host.ready().as_deref(), Some("Unknown"));
        shell.arg(&check).run().assert_code(3);
        shell.arg(audit_after).run().assert_stdout("not reporting");
        run_watch(&shell.arg(approve)).assert_code(0).assert_stdout("1 of 1 node done");
        host.await_working();
        assert!(validity(host.client_certificate())[1] > client_end);
        shell.arg(prune).run().assert_code(0);
        shell.arg(check).run().assert_code(0).assert_stdout("No CSR is pending");

        // The new certificates last a year, and the other answer holds too.
        assert_dates(plane, &host, "21d", "unattended");
        shell.arg(forecast).run().assert_code(0);
        let known = scene.names_where(|_| true);
        host.restart();
        host.await_working();
        assert_eq!(scene.names_where(|_| true), known);
    });
}

fn pending_serving(scene: &Scene) -> Vec<String> {
    scene.names_where(|csr| {
        csr["spec"]["signerName"] == "kubernetes.io/kubelet-serving"
            && csr["status"]["conditions"].is_null()
    })
}

/// `expiry --probe` gives this answer, and the dates of the files in the kubelet's own folder.
/// Returns the ends of the client and serving certificates.
#[track_caller]
fn assert_dates(
    plane: &ControlPlane,
    host: &Kubelet,
    off_for: &str,
    restart: &str,
) -> [Timestamp; 2] {
    let output =
        plugin(plane).args(["expiry", "--probe", "-o", "json", "--off-for", off_for]).run();
    let report = output.json();
    let (client, serving) =
        (validity(host.client_certificate()), validity(host.serving_certificate()));
    let shown = |end: &Value| json!([end["basis"], [end["notBefore"], end["notAfter"]]]);
    assert_eq!(shown(&report["nodes"][0]["client"]), json!(["csr", client]), "{output}");
    assert_eq!(shown(&report["nodes"][0]["serving"]), json!(["probe", serving]), "{output}");
    assert_eq!(report["firstExpiry"], json!(client[1].min(serving[1])), "{output}");
    assert_eq!(report["restart"], restart, "{output}");
    [client[1], serving[1]]
}
