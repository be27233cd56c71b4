//! Fetching the gauge. A small server on loopback stands in for Thanos and for the approver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use harness::{ControlPlane, Leaf, Pki, Plugin};
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::json;

use crate::BIN;
use crate::scene::Scene;

/// Answers 7 to a query and 5 on its metrics page, and keeps the requests that it got.
struct Monitoring {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Monitoring {
    fn start(pki: Option<&Pki>) -> Self {
        let tls = pki.map(|pki| {
            let identity = pki.issue(&Leaf::new("thanos").sans(["127.0.0.1"]).server());
            let key = PrivateKeyDer::from_pem_slice(identity.key_pem.as_bytes()).unwrap();
            #[allow(deprecated, reason = "a second provider beside ring would make kube panic")]
            let provider = Arc::new(rustls::crypto::ring::default_provider());
            let config = rustls::ServerConfig::builder_with_provider(provider)
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_no_client_auth();
            Arc::new(config.with_single_cert(vec![identity.cert_der.into()], key).unwrap())
        });
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                match tls.clone().map(|tls| rustls::ServerConnection::new(tls).unwrap()) {
                    Some(connection) => {
                        answer(rustls::StreamOwned::new(connection, socket), &requests)
                    }
                    None => answer(socket, &requests),
                }
            }
        });
        server
    }

    fn was_sent(&self, text: &str) -> bool {
        std::mem::take(&mut *self.requests.lock().unwrap())
            .iter()
            .any(|request| request.contains(text))
    }
}

fn answer(mut stream: impl Read + Write, requests: &Mutex<Vec<String>>) {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let series = json!({"metric": {"__name__": "mapi_current_pending_csr"}, "value": [1, "7"]});
    let (status, body) = match head.split(' ').nth(1) {
        Some("/metrics") => (200, "mapi_current_pending_csr 5\n".to_owned()),
        Some("/api/v1/query?query=mapi_current_pending_csr") => (
            200,
            json!({"status": "success", "data": {"resultType": "vector", "result": [series]}})
                .to_string(),
        ),
        _ => (403, String::new()),
    };
    requests.lock().unwrap().push(head);
    let _ = write!(
        stream,
        "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.flush();
}

#[test]
fn the_token_goes_only_to_the_clusters_own_monitoring_unless_asked() {
    let Some(plane) = ControlPlane::start() else { return };
    let scene = Scene::openshift(&plane);
    let ingress = Pki::new("ingress");
    let (thanos, plain) = (Monitoring::start(Some(&ingress)), Monitoring::start(None));
    scene.api.create(&json!({
        "apiVersion": "route.openshift.io/v1",
        "kind": "Route",
        "metadata": {"name": "thanos-querier", "namespace": "openshift-monitoring"},
        "spec": {"host": thanos.address},
    }));
    scene.api.create(&json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "default-ingress-cert", "namespace": "openshift-config-managed"},
        "data": {"ca-bundle.crt": ingress.ca().cert_pem},
    }));
    let user = plane
        .token_user("robot")
        .allow_manifests(harness::root().join("docs/rbac/csr-audit-read.yaml"));
    let audit = Plugin::new(BIN).kubeconfig(user.kubeconfig()).args(["-o", "json"]);
    std::fs::write(audit.dir().join("ca.crt"), &ingress.ca().cert_pem).unwrap();
    let reported = |flags: &[&str]| {
        let output = audit.args(flags).run();
        output.assert_code(0).assert_lacks(user.token()).json()["pendingMetric"]["reported"]
            .as_u64()
    };

    assert_eq!(reported(&["--save=saved.tar.gz", "--require=all"]), Some(7));
    assert!(thanos.was_sent(user.token()));
    audit.args(["-f", "saved.tar.gz"]).run().assert_finding("pending-metric-stale");

    assert_eq!(reported(&["--metrics-url", &format!("http://{}/metrics", plain.address)]), Some(5));
    assert!(!plain.was_sent(user.token()));
    let url = format!("--metrics-url=https://{}", thanos.address);
    assert_eq!(reported(&[&url, "--metrics-ca=ca.crt"]), Some(7));
    assert_eq!(reported(&[&format!("{url}/private"), "--metrics-ca=ca.crt"]), None);
    assert_eq!(
        reported(&[
            &url,
            "--metrics-ca",
            plane.dir().join("ca.crt").to_str().unwrap(),
            "--metrics-send-token"
        ]),
        None
    );
    assert!(!thanos.was_sent(user.token()));
    assert_eq!(reported(&[&url, "--metrics-ca=ca.crt", "--metrics-send-token"]), Some(7));
    assert!(thanos.was_sent(user.token()));
    std::fs::write(audit.dir().join("notes.txt"), "no certificate").unwrap();
    let without_ca = audit.args([&url, "--metrics-ca=notes.txt"]).run();
    without_ca.assert_code(1).assert_stderr("--metrics-ca notes.txt holds no PEM certificate");

    let with_certificate = crate::scene::plugin(&plane).args(["-o", "json"]).run();
    assert_eq!(
        with_certificate.assert_code(0).assert_stdout("needs a login with a token").skipped(),
        ["gauge"]
    );
}
