//! What servers show in a handshake. These servers are stand-ins that only speak TLS: the real API
//! server is in `kubeadm.rs`.

use std::io::Read;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{ControlPlane, Identity, Leaf, Pki, Plugin};
use serde_json::json;

use crate::live::{ingress_controller, tls_secret};
use crate::{BIN, cluster_triage, in_days};

struct Server {
    port: u16,
    /// All that its clients sent after a handshake.
    received: Arc<Mutex<Vec<u8>>>,
}

fn serve(address: &str, identity: &Identity) -> Server {
    let listener = TcpListener::bind(address).unwrap();
    let (config, received) = (harness::tls_server(identity), Arc::<Mutex<Vec<u8>>>::default());
    let server = Server { port: listener.local_addr().unwrap().port(), received: received.clone() };
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let connection = rustls::ServerConnection::new(config.clone()).unwrap();
            let mut buffer = [0; 4096];
            let read = rustls::StreamOwned::new(connection, socket).read(&mut buffer).unwrap_or(0);
            received.lock().unwrap().extend(&buffer[..read]);
        }
    });
    server
}

fn with_token(plugin: &Plugin, port: u16, ca: &Pki) -> Plugin {
    let cluster = json!({
        "server": format!("https://127.0.0.1:{port}"),
        "certificate-authority-data": BASE64_STANDARD.encode(&ca.ca().cert_pem),
    });
    let config = json!({
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "clusters": [{"name": "a", "cluster": cluster}],
        "users": [{"name": "a", "user": {"token": "CANARY"}}],
    });
    let path = plugin.dir().join("kubeconfig");
    std::fs::write(&path, config.to_string()).unwrap();
    plugin.kubeconfig(path).args(["-o", "json"])
}

#[test]
fn a_server_whose_certificate_fails_is_the_answer_and_gets_no_login() {
    let (pki, other) = (Pki::new("ca"), Pki::new("ca"));
    let leaf = || Leaf::new("api").server().sans(["127.0.0.1"]);
    let expired = leaf().valid(in_days(-366), in_days(-1));
    for (identity, code) in [
        (pki.issue(&expired), "cert-expired"),
        (pki.issue(&leaf().valid(in_days(2), in_days(367))), "cert-not-yet-valid"),
        (pki.issue(&Leaf::new("api").server().sans(["api.example.test"])), "name-missing"),
        (other.issue(&leaf()), "kubeconfig-outdated"),
        // A stranger's dates say nothing of the cluster.
        (other.issue(&expired), "kubeconfig-outdated"),
    ] {
        let server = serve("127.0.0.1:0", &identity);
        for plugin in [Plugin::new(BIN).arg("--probe"), cluster_triage()] {
            let run = with_token(&plugin, server.port, &pki);
            let output = run.arg("--save=saved.tar.gz").run();
            assert_eq!(output.assert_code(3).assert_lacks("CANARY").codes(), [code], "{output}");
            let saved =
                Plugin::new(BIN).current_dir(run.dir()).args(["-f", "saved.tar.gz", "-o", "json"]);
            assert_eq!(saved.run().assert_code(3).codes(), [code]);
        }
        assert_eq!(*server.received.lock().unwrap(), b"");
    }

    // With a good certificate the login is sent. A server that then says nothing gives no all-clear.
    let server = serve("127.0.0.1:0", &pki.issue(&leaf()));
    with_token(&Plugin::new(BIN), server.port, &pki)
        .run()
        .assert_code(1)
        .assert_stdout("No answer");
    assert!(String::from_utf8_lossy(&server.received.lock().unwrap()).contains("Bearer CANARY"));
}

#[test]
fn a_router_that_serves_the_old_certificate_is_found_only_by_the_probe() {
    harness::isolated(|| {
        let Some(plane) = ControlPlane::start() else { return };
        let hosts = plane.dir().join("hosts");
        std::fs::write(&hosts, "127.0.0.1 cert-audit-probe.apps.example.test\n").unwrap();
        let mount =
            std::process::Command::new("mount").arg("--bind").arg(hosts).arg("/etc/hosts").status();
        assert!(mount.unwrap().success());
        let pki = Pki::new("example-ca");
        let apps = |from, to| {
            pki.issue(
                &Leaf::new("apps").sans(["*.apps.example.test"]).valid(in_days(from), in_days(to)),
            )
        };
        let controller = ingress_controller("apps-tls", "apps.example.test");
        plane.api().create(&controller);
        plane.api().create(&tls_secret("openshift-ingress", "apps-tls", &apps(-2, 363)));

        let run = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args(["-o", "json"]);
        let unreachable = run.arg("--probe").run();
        unreachable
            .assert_code(1)
            .assert_stderr("cannot probe cert-audit-probe.apps.example.test:443");

        let router = serve("127.0.0.1:443", &apps(-366, -1));
        run.run().assert_code(0);
        let probed = run.args(["--probe", "--save=saved.tar.gz"]).run();
        assert_eq!(probed.assert_code(3).codes(), ["old-cert-in-use"], "{probed}");
        probed.assert_stdout("rollout restart deployment/router-default");
        assert_eq!(*router.received.lock().unwrap(), b"");
        assert_eq!(run.args(["-f", "saved.tar.gz"]).run().codes(), ["old-cert-in-use"]);
        run.args(["-f", "saved.tar.gz", "--probe"]).run().assert_code(2);
    });
}
