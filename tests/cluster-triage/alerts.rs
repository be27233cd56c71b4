//! Alerts of a live cluster. A small server on loopback stands in for Thanos.

use std::fs;

use harness::{Fault, FaultyProxy, Monitoring, Pki, Plugin};

use crate::BIN;
use crate::dump::NOW;
use crate::failed_reads::{healthy_cluster, is_for_a_kubelet};

fn rules(path: &str) -> Option<String> {
    let file = harness::root().join("tests/examples/cluster-triage/alerts/rules.json");
    path.starts_with("/api/v1/rules").then(|| fs::read_to_string(file).unwrap())
}

#[test]
fn a_critical_alert_is_read_live_and_silent_monitoring_changes_no_state() {
    let Some(plane) = healthy_cluster() else { return };
    let mut user = plane.token_user("robot");
    for part in crate::PARTS {
        user = user.allow_manifests(harness::root().join(format!("docs/rbac/{part}-read.yaml")));
    }
    let proxy = FaultyProxy::start(&user);
    proxy.always(Fault::ServerError, is_for_a_kubelet);
    let triage = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW, "-o", "json"]);
    // The server's certificate is newer than the example.
    let triage = triage.arg("--ignore=cert-not-yet-valid");

    let unread = triage.run();
    assert!(unread.assert_code(0).skipped().contains(&"cluster-triage/alerts".to_owned()));
    assert_eq!(unread.json()["state"], "healthy");
    triage.arg("--require=cluster-triage/alerts").run().assert_code(1);

    let ingress = Pki::new("ingress");
    let thanos = Monitoring::start(Some(&ingress), rules);
    thanos.publish(&plane.api(), &ingress);
    let read = triage.args(["--require=cluster-triage/alerts", "--save=saved.tar.gz"]).run();
    let summary =
        "BROKEN: critical alert NodeRAIDDegraded has fired for 45m: RAID Array is degraded.";
    assert_eq!(read.assert_code(3).assert_lacks(user.token()).json()["summary"], summary);
    assert!(thanos.was_sent(user.token()));
    assert_eq!(triage.args(["-f", "saved.tar.gz"]).run().json()["summary"], summary);
    assert_eq!(
        triage.arg("--ignore=NodeRAIDDegraded").run().assert_code(0).json()["state"],
        "healthy"
    );
}
