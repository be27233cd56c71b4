//! Inspections of a real API server.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{Plugin, root};
use serde_json::json;

use crate::support::kubelet::{Exec, output};
use crate::support::openshift::{
    COPY, FIRST_ID, OpenShift, SECRETS, healthy_etcdctl, pod_path, ready,
};
use crate::support::{address, column, unpacked};
use crate::{AGENT, BIN};

#[test]
fn inspection() {
    let Some(cluster) = OpenShift::start() else { return };
    the_read_role_is_enough_and_nothing_is_written(&cluster);
    health_is_reported_without_secrets_and_exec(&cluster);
    live_piped_and_saved_agree(&cluster);
    a_log_that_is_full_of_slow_lines_is_read_further_back(&cluster);
    the_next_pod_is_tried_and_then_a_weaker_source(&cluster);
    the_revision_that_a_node_runs_outranks_its_secret(&cluster);
    let complete = cluster.plugin().args(["__complete", "reissue", "m"]);
    // Completion gives up after two seconds, which a busy machine can take.
    harness::eventually("nodes are offered", || complete.run().stdout.starts_with("m0\nm1\nm2\n"));
}

fn the_read_role_is_enough_and_nothing_is_written(cluster: &OpenShift) {
    let reader =
        cluster.plane.user("reader").allow_manifests(root().join("docs/rbac/etcd-sans-read.yaml"));
    let mark = cluster.plane.mark();
    let plugin = Plugin::new(BIN).args(["-o", "json"]);
    let report =
        plugin.kubeconfig(reader.kubeconfig()).arg("--require=all").run().assert_code(0).json();
    assert_eq!((&report["findings"], &report["allPeersAreIps"]), (&json!([]), &json!(true)));
    assert_eq!(report["members"][0]["id"], "f1e2d3c4b5a69781");
    assert_eq!(cluster.plane.writes_by(AGENT, mark), []);
    let execs = cluster.kubelet.take_execs();
    assert_eq!((execs.len(), &*execs[0].container), (4, "etcdctl"));
    assert_eq!(execs[0].command.join(" "), "etcdctl member list -w json");

    let nobody = plugin.kubeconfig(cluster.plane.user("nobody").kubeconfig()).run();
    nobody.assert_code(1).assert_stdout("Unknown").assert_stderr("may not list");

    let rules = json!([
        {"apiGroups": [""], "resources": ["pods", "pods/log", "secrets", "configmaps", "nodes"], "verbs": ["get", "list"]},
        {"apiGroups": ["apps", "config.openshift.io", "operator.openshift.io"], "resources": ["*"], "verbs": ["get"]},
    ]);
    let no_exec = plugin.kubeconfig(cluster.plane.user("no-exec").allow(&rules).kubeconfig());
    let report =
        no_exec.run().assert_code(0).assert_stdout("may not get and create pods/exec").json();
    assert_eq!(
        (&report["memberSource"], &report["allPeersAreIps"]),
        (&json!("endpoints-config-map"), &json!(null))
    );
    no_exec.arg("--require=member-list").run().assert_code(1);
}

fn health_is_reported_without_secrets_and_exec(cluster: &OpenShift) {
    let roles = fs::read_to_string(root().join("docs/rbac/etcd-sans-read.yaml")).unwrap();
    let harmless: Vec<&str> =
        roles.split("\n---\n").filter(|it| !it.contains("name: etcd-sans-admin")).collect();
    let plugin = Plugin::new(BIN).args(["-o", "json"]);
    fs::write(plugin.dir().join("roles.yaml"), harmless.join("\n---\n")).unwrap();
    let viewer = cluster.plane.user("viewer").allow_manifests(plugin.dir().join("roles.yaml"));
    let plugin = plugin.kubeconfig(viewer.kubeconfig());

    let healthy = plugin.run();
    healthy.assert_code(1).assert_stdout("All 3 members are healthy").assert_stderr("may not list");
    cluster.api.patch_status(pod_path("m2"), &ready(false));
    let output = plugin.run();
    output.assert_code(3).assert_finding("member-down").assert_stdout("member remove");
    assert_eq!(column(&output.json(), "members", "health"), json!(["healthy", "healthy", "down"]));
    assert!(output.skipped().contains(&"certificates".to_owned()), "{output}");
    cluster.reset();
}

fn live_piped_and_saved_agree(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-serving"]);
    let list = cluster.set_peer_hosts(&[address(0), "m1.etcd.test".to_owned(), address(2)]);
    let line = format!(
        "2025-01-01T00:00:00Z W | rafthttp: health check for peer {:x} could not connect: x509: certificate is valid for localhost, not m1.etcd.test\n",
        FIRST_ID + 1
    );
    cluster.kubelet.set_log(&line);
    let plugin = cluster.plugin().args(["-o", "json"]);
    let live = plugin.arg("--save=saved.tar.gz").run();
    live.assert_code(3).assert_finding("peer-san-missing").assert_finding("serving-san-missing");
    live.assert_stdout("etcd logged 3 TLS errors");
    cluster
        .signer
        .assert_no_key(&format!("{live}{}", unpacked(&plugin.dir().join("saved.tar.gz"))));

    let replies = ["member list", "endpoint health", "endpoint status", "alarm list"].map(|call| {
        let command = ["etcdctl"].into_iter().chain(call.split(' ')).map(String::from).collect();
        let exec = Exec { pod: String::new(), container: String::new(), command };
        healthy_etcdctl(&exec, &list, 3).stdout + "\n"
    });
    fs::write(plugin.dir().join("members.json"), replies.concat()).unwrap();
    fs::write(plugin.dir().join("etcd.log"), line.repeat(3)).unwrap();
    let mut others = vec![plugin.args(["-f", "saved.tar.gz"]).run()];
    for format in ["json", "yaml"] {
        let get = |kinds, namespace| {
            let objects = cluster.plane.kubectl(["get", kinds, "-n", namespace, "-o", format]);
            objects.assert_code(0).stdout.clone()
        };
        fs::write(plugin.dir().join("operator"), get("deployments", "openshift-etcd-operator"))
            .unwrap();
        let objects = get("secrets,configmaps,pods,nodes,etcds", "openshift-etcd");
        let piped = plugin.stdin(&objects).args(["-f", "operator"]);
        others.push(piped.args(["-f", "-", "-f", "members.json", "-f", "etcd.log"]).run());
    }
    for other in others {
        for field in ["summary", "members", "links", "quorum", "findings", "skipped"] {
            assert_eq!(other.json()[field], live.json()[field], "{other}");
        }
    }
    cluster.kubelet.set_log("");
    cluster.reset();
}

fn a_log_that_is_full_of_slow_lines_is_read_further_back(cluster: &OpenShift) {
    let stall = |minute| {
        let fields = r#""msg":"apply request took too long","took":"1s","prefix":"""#;
        format!("2025-01-01T00:0{minute}:00Z {{\"level\":\"warn\",{fields}}}\n").repeat(1500)
    };
    cluster.kubelet.set_log(&String::from_iter((1..5).map(stall)));
    let report = cluster.plugin().args(["--now=2025-01-01T00:05:00Z", "-o", "json"]).run();
    assert_eq!(report.assert_finding("disk-slow").json()["speed"][0]["signs"][0]["count"], 6000);
    cluster.kubelet.set_log("");
}

fn the_next_pod_is_tried_and_then_a_weaker_source(cluster: &OpenShift) {
    let list = cluster.set_peer_hosts(&[0, 1, 2].map(address));
    cluster.kubelet.take_execs();
    cluster.kubelet.on_exec(move |exec| match &*exec.pod {
        "etcd-m0" => output(1, "", &"Error: no connection\n".repeat(1000)),
        "etcd-m1" => output(0, &list[..40], ""),
        _ => healthy_etcdctl(exec, &list, 3),
    });
    let plugin = cluster.plugin().args(["-o", "json"]);
    assert_eq!(plugin.run().assert_code(0).json()["memberSource"], "member-list");
    assert_eq!(cluster.kubelet.take_execs().len(), 6);

    cluster.kubelet.on_exec(|_| output(1, "", "Error: context deadline exceeded\n"));
    let weak = plugin.run();
    weak.assert_stdout("The peer URLs are unknown")
        .assert_stdout("etcd-m2: Error: context deadline exceeded");
    assert_eq!(weak.skipped(), ["member-list", "alarms"]);
    cluster.reset();
}

fn the_revision_that_a_node_runs_outranks_its_secret(cluster: &OpenShift) {
    let old = cluster.signer.pki.issue(&harness::Leaf::new("old").sans(["192.0.2.99"]));
    let data = json!({"etcd-peer-m1.crt": BASE64_STANDARD.encode(&old.cert_pem)});
    let copy = |revision| cluster.signer.store_copy(revision, data.clone());
    let plugin = cluster.plugin().args(["-o", "json"]);
    copy(2);
    plugin.run().assert_code(0);
    copy(3);
    let output = plugin.run();
    output.assert_code(3).assert_finding("certificate-differs").assert_stdout("is already correct");
    assert_eq!(column(&output.json(), "members", "peerCovered"), json!([true, false, true]));
    cluster.api.delete(format!("{SECRETS}/{COPY}3"));
}
