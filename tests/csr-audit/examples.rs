//! The folders of `tests/examples/csr-audit`, and what a snapshot cannot say.

use std::collections::BTreeSet;

use csr_audit::CsrAudit;
use harness::Plugin;
use serde_json::{Value, json};
use triage_plugin::Plugin as _;

use crate::BIN;
use crate::scene::{BOOTSTRAPPER, csr, request};

#[test]
fn examples_match_their_snapshots() {
    harness::examples::run(BIN, "csr-audit");
}

#[test]
fn every_code_has_an_example() {
    let codes: BTreeSet<String> =
        CsrAudit::SPEC.codes.iter().map(|code| code.name.to_owned()).collect();
    assert_eq!(harness::examples::codes(BIN, "csr-audit"), codes);
}

fn example(name: &str) -> Plugin {
    let input = harness::root().join("tests/examples/csr-audit").join(name).join("input");
    Plugin::new(BIN).arg("-f").arg(input).arg("--now=2026-03-04T12:00:00Z")
}

#[test]
fn hostile_text_reaches_no_terminal() {
    for format in ["table", "wide", "json", "yaml", "name", "prometheus"] {
        example("hostile-text").args(["-o", format]).run().assert_code(3).assert_lacks("\x1b");
    }
    assert_eq!(example("hostile-text").args(["-o", "name"]).run().stdout.lines().count(), 5);
}

#[test]
fn a_saved_report_keeps_its_inventory_and_gauge() {
    let plugin = example("user-provisioned-client").args(["-o", "json"]);
    std::fs::write(plugin.dir().join("nodes.txt"), "w0\n").unwrap();
    std::fs::write(plugin.dir().join("metrics"), "mapi_current_pending_csr 9\n").unwrap();
    let first = plugin
        .args(["--expect=nodes.txt", "--metrics-file=metrics", "--save=saved.tar.gz"])
        .run()
        .json();
    assert_eq!(first["requests"][0]["verdict"], "proven");
    assert_eq!(first["pendingMetric"]["reported"], 9);

    let again = Plugin::new(BIN)
        .arg("-f")
        .arg(plugin.dir().join("saved.tar.gz"))
        .args(["-o", "json"])
        .run()
        .json();
    for field in ["requests", "pendingMetric", "findings", "skipped"] {
        assert_eq!(again[field], first[field], "{field}");
    }
}

#[test]
fn three_thousand_requests_of_thirty_nodes_are_thirty_rows() {
    let now: jiff::Timestamp = "2026-03-04T12:00:00Z".parse().unwrap();
    let mut items: Vec<Value> = Vec::new();
    for node in 0..30 {
        let pem = request(&format!("stuck-{node}"), &[]);
        for turn in 0..100 {
            let mut object = csr(&format!("csr-{node}-{turn}"), &pem, true);
            object["metadata"]["creationTimestamp"] =
                json!(now - jiff::SignedDuration::from_mins(1 + 15 * turn));
            object["spec"]["username"] = json!(BOOTSTRAPPER);
            object["spec"]["groups"] = json!([
                "system:serviceaccounts",
                "system:serviceaccounts:openshift-machine-config-operator",
                "system:authenticated"
            ]);
            items.push(object);
        }
    }
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    let output = Plugin::new(BIN).args(["-f", "-", "--now", &now.to_string()]).stdin(list).run();
    output
        .assert_code(3)
        .assert_stdout("3000 CSRs pending for 30 nodes: 30 unproven, 2970 superseded.");
    let rows: Vec<&str> = output.stdout.lines().filter(|line| line.starts_with("stuck-")).collect();
    assert_eq!(rows.len(), 30, "{output}");
    assert!(rows.iter().all(|row| row.ends_with("+99") && row.contains("-0 ")), "{output}");
}
