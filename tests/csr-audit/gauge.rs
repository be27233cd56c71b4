//! Fetching the gauge. A small server on loopback stands in for Thanos and for the approver.

use harness::{ControlPlane, Monitoring, Pki, Plugin};
use serde_json::json;

use crate::BIN;
use crate::scene::Scene;

/// Answers 7 to a query, and 5 on the metrics page.
fn gauge(path: &str) -> Option<String> {
    let series = json!({"metric": {"__name__": "mapi_current_pending_csr"}, "value": [1, "7"]});
    match path {
        "/metrics" => Some("mapi_current_pending_csr 5\n".to_owned()),
        "/api/v1/query?query=mapi_current_pending_csr" => Some(
            json!({"status": "success", "data": {"resultType": "vector", "result": [series]}})
                .to_string(),
        ),
        _ => None,
    }
}

#[test]
fn the_token_goes_only_to_the_clusters_own_monitoring_unless_asked() {
    let Some(plane) = ControlPlane::start() else { return };
    let scene = Scene::openshift(&plane);
    let ingress = Pki::new("ingress");
    let (thanos, plain) =
        (Monitoring::start(Some(&ingress), gauge), Monitoring::start(None, gauge));
    thanos.publish(&scene.api, &ingress);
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
