//! What real dumps hold beside the evidence, and what they never hold.

use std::process::Command;

use serde_json::{Value, json};

use crate::dump::{
    Dump, NODES, NOW, OPERATORS, POOLS, VERSIONS, assert_verdict, healthy_items, set_condition,
};

const HEALTHY: &str = "HEALTHY: no problem was found in 5 nodes, 19 platform workloads, CSRs, etcd, static pods, certificates, updates.";
const CSRS: &str = "cluster-scoped-resources/certificates.k8s.io";
const ETCD_LOG: &str = "namespaces/openshift-etcd/pods/etcd-master-0/etcd/etcd/logs/current.log";

/// The first half of a gzipped tar of the dump.
fn cut_archive(dump: &Dump) -> Vec<u8> {
    let mut packed = Command::new("tar")
        .args(["-czf", "-", "."])
        .current_dir(dump.path(""))
        .output()
        .unwrap()
        .stdout;
    packed.truncate(packed.len() / 2);
    packed
}

#[test]
fn damage_to_a_file_that_no_check_needs_changes_nothing() {
    let dump = Dump::of("healthy");
    let cut = cut_archive(&dump);
    let owned = "apiVersion: v1\nitems:\n- kind: Check\n  metadata:\n    ownerReferences:\n    - kind: Node\n";
    dump.write("nodes/debug", "[gathering]\n{\"apiVersion\": \"v1\", \"kind\": \"Pod\"}\n")
        .write("nodes/worker-0/sysinfo.tgz", &cut)
        .write("nodes/worker-0/worker-0_logs_kubelet.gz", &cut[..200])
        .write("an-add-on/diagnostics.tar.gz", &cut[..20])
        .write("pod_network_connectivity_check/checks.yaml", owned)
        .write("aggregated-discovery-api.yaml", "apiVersion: v2\nitems:\n- kind: Node\n")
        .write("monitoring/alerts.json", &cut[..20])
        .write(ETCD_LOG, "Error from server: dial tcp: i/o timeout\n");
    let output = dump.json(&[]);
    assert_verdict(&output, 0, HEALTHY);
    output.assert_lacks("nodes/debug").assert_lacks("sysinfo").assert_stdout("was not collected");
}

#[test]
fn damage_to_a_file_that_a_check_needs_fails_the_run() {
    let cut = cut_archive(&Dump::of("healthy"));
    let node = healthy_items(NODES).remove(0);
    let cut_list = format!("{{\"apiVersion\": \"v1\", \"items\": [{node}, {{");
    let needed: [(&str, &[u8]); 7] = [
        (POOLS, b"{"),
        ("etcd_info/member_list.json", &cut[..20]),
        ("etcd_info/endpoint_health.json", b"[{\"endpoint\": \"https://10.0"),
        (ETCD_LOG, &cut[..200]),
        ("added/nodes.json", cut_list.as_bytes()),
        ("added.json", b"{\"apiVersion\": \"v1\", \"items\": [{"),
        ("added.tar.gz", &cut[..20]),
    ];
    for (file, content) in needed {
        assert_verdict(&Dump::of("healthy").write(file, content).json(&[]), 1, "INCOMPLETE:");
    }
}

#[test]
fn what_a_must_gather_never_holds_is_listed_and_changes_no_state() {
    let dump = Dump::of("healthy");
    dump.remove("metrics.txt")
        .remove("namespaces/kube-node-lease")
        .remove("namespaces/kube-system");
    dump.write("etcd_info/alarm_list.json", "");
    let output = dump.json(&["--save", "saved.tar.gz"]);
    assert_verdict(&output, 0, HEALTHY);
    let skipped = ["csr-audit/leases", "csr-audit/signer", "csr-audit/gauge", "etcd-sans/alarms"];
    assert_eq!(output.skipped(), skipped);
    let saved = Dump::empty();
    saved.write("saved.tar.gz", std::fs::read(dump.path("../saved.tar.gz")).unwrap());
    assert_verdict(&saved.json(&[]), 0, HEALTHY);

    // Every must-gather has these, so an operator that is down could go unseen.
    dump.remove("namespaces/openshift-machine-config-operator");
    assert_verdict(&dump.json(&[]), 0, "INCOMPLETE:");
}

#[test]
fn no_folder_of_csrs_means_none_only_if_the_gather_got_past_them() {
    let dump = Dump::of("healthy");
    let requests = |dump: &Dump| dump.json(&[]).json()["reports"]["csr-audit"]["requests"].clone();
    assert_eq!(requests(dump.remove(CSRS)), Value::Null);
    dump.write("cluster-scoped-resources/storage.k8s.io/csinodes/worker-0.yaml", "");
    assert_eq!(requests(&dump), json!([]));
    assert_verdict(&dump.json(&[]), 0, HEALTHY);
}

#[test]
fn the_one_pod_that_insights_fetched_is_no_list_of_members() {
    let dump = Dump::empty();
    dump.write("config/version.json", healthy_items(VERSIONS)[0].to_string());
    for (file, folder) in
        [(NODES, "node"), (OPERATORS, "clusteroperator"), (POOLS, "machineconfigpools")]
    {
        for item in healthy_items(file) {
            let name = item["metadata"]["name"].as_str().unwrap();
            dump.write(format!("config/{folder}/{name}.json"), item.to_string());
        }
    }
    let healthy = "HEALTHY: no problem was found in updates. Not checked: CSRs, etcd, static pods, certificates, workloads.";
    assert_verdict(&dump.json(&["--now", NOW]), 0, healthy);

    let mut pod = healthy_items("namespaces/openshift-etcd/core/pods.yaml").remove(2);
    pod["spec"]["containers"][0]["command"] =
        json!(["etcd", "--initial-advertise-peer-urls=https://10.0.0.12:2380"]);
    set_condition(&mut pod, "Ready", "False", "2025-06-01T11:00:00Z", "");
    dump.write(
        "conditional/namespaces/openshift-etcd/pods/etcd-master-2/etcd-master-2.json",
        pod.to_string(),
    );
    let output = dump.json(&["--now", NOW]);
    output
        .assert_finding("member-down")
        .assert_no_finding("quorum-at-risk")
        .assert_lacks("from a backup");
    assert_eq!(output.json()["reports"]["etcd-sans"]["quorum"]["voters"], Value::Null);
}

#[test]
fn the_lists_of_a_talos_bundle_have_no_kind() {
    let list = |nodes: &[Value]| {
        let mut yaml = "items:\n".to_owned();
        for node in nodes {
            yaml += &format!("- metadata: {}\n  status: {}\n", node["metadata"], node["status"]);
        }
        yaml
    };
    let (dump, mut nodes) = (Dump::empty(), healthy_items(NODES));
    let run =
        |yaml: String| dump.write("kubernetesResources/nodes.yaml", yaml).json(&["--now", NOW]);
    let whole = run(list(&nodes) + "metadata: {}\n");
    assert_verdict(
        &whole,
        0,
        "INCOMPLETE: no problem was found in the little that the input holds.",
    );
    run(list(&nodes)).assert_code(1).assert_stderr("the file is truncated");

    let message =
        "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady";
    set_condition(&mut nodes[0], "Ready", "False", "2025-06-01T11:40:00Z", message);
    let cause = "BROKEN: master-0 has been NotReady for 20m: its network plugin is not ready.";
    assert_verdict(&run(list(&nodes) + "metadata: {}\n"), 3, cause);
}
