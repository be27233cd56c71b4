//! `expiry --probe` on certificates that the tests' real kubelets do not serve. A TLS listener on
//! loopback stands in for each kubelet.

use std::net::TcpListener;
use std::sync::Arc;

use harness::{ControlPlane, Leaf, Pki, Plugin};
use jiff::{SignedDuration, Timestamp};
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::json;

use crate::scene::Scene;
use crate::{AGENT, BIN};

/// Gives the port.
fn serve(leaf: &Leaf) -> u16 {
    let identity = Pki::new("cluster").issue(leaf);
    let key = PrivateKeyDer::from_pem_slice(identity.key_pem.as_bytes()).unwrap();
    #[allow(deprecated, reason = "a second provider beside ring would make kube panic")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![identity.cert_der.into()], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let _ = rustls::ServerConnection::new(config.clone()).unwrap().complete_io(&mut socket);
        }
    });
    port
}

#[test]
fn a_served_certificate_counts_only_if_it_is_the_nodes_own() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let scene = Scene::plain(&plane);
    let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap();
    let day = |days: i64| now + SignedDuration::from_hours(24 * days);
    let signed =
        Leaf::new("system:node:n0").organization("system:nodes").valid(day(-100), day(200));
    let (own, self_signed) = (serve(&signed), serve(&Leaf::new("n0@1").valid(day(-9), day(-1))));
    scene.node("n0", "127.0.0.1");
    let listen = |node: &str, port: u16| {
        let status = json!({"status": {"daemonEndpoints": {"kubeletEndpoint": {"Port": port}}}});
        scene.api.patch_status(format!("/api/v1/nodes/{node}"), &status);
    };
    listen("n0", own);
    let role = harness::root().join("docs/rbac/csr-audit-read.yaml");
    let reader = plane.user("reader").allow_manifests(role);
    let expiry = Plugin::new(BIN).kubeconfig(reader.kubeconfig()).args(["expiry", "-o", "json"]);
    let mark = plane.mark();
    assert_eq!(expiry.run().assert_code(1).json()["restart"], "unknown");
    assert!(plane.requests_by(AGENT, mark).iter().all(|entry| entry.code != 403));

    // Of a lifetime of 300 days, the client certificate has 30 or more left.
    for (off_for, restart, code) in
        [("29d", "unattended", 0), ("31d", "depends", 3), ("201d", "needs-approval", 3)]
    {
        let report = expiry.args(["--probe", "--off-for", off_for]).run().assert_code(code).json();
        assert_eq!(report["restart"], restart);
        assert_eq!(report["nodes"][0]["serving"]["notAfter"], json!(day(200)));
    }
    let live = expiry.args(["--probe", "--save=saved.tar.gz"]).run().json();
    assert_eq!(expiry.args(["-f", "saved.tar.gz"]).run().json()["nodes"], live["nodes"]);

    scene.node("n1", "127.0.0.1");
    listen("n1", own);
    expiry.arg("--probe").run().assert_code(1).assert_stdout("node n0 answers");
    listen("n1", self_signed);
    let report = expiry.arg("--probe").run().assert_code(1).json();
    assert_eq!(report["nodes"][1]["serving"]["notAfter"], json!(day(-1)));
    assert_eq!(
        [&report["nodes"][1]["restart"], &report["firstExpiry"]],
        [&json!("unknown"), &json!(null)]
    );
}
