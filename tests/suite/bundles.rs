//! The objects of other tools' dumps. The files are made up, in the layouts of the tools' source.

use harness::{Leaf, Pki};
use serde_json::{Value, json};

use crate::{csr, list, plugin, request_names, write};

fn without_kind(object: Value) -> Value {
    json!({"metadata": object["metadata"], "spec": object["spec"]})
}

#[test]
fn each_bundles_list_is_read_and_is_whole() {
    let mut in_kit = list([csr("a")]);
    in_kit["metadata"] = json!({"continue": "null"});
    in_kit["items"][0]["metadata"]["deletionTimestamp"] = json!("null");
    in_kit["items"][0]["status"] = json!({"conditions": "null", "certificate": "null"});
    let typed = json!({"kind": "CertificateSigningRequestList", "apiVersion": "certificates.k8s.io/v1", "items": [without_kind(csr("a"))]});
    for (path, content) in [
        ("cluster-resources/certificatesigningrequests.json", typed),
        ("cluster-resources/certificatesigningrequests.json", json!([without_kind(csr("a"))])),
        ("yamls/cluster/certificates.k8s.io/v1/certificatesigningrequests.yaml", in_kit),
        (
            "sosreport-a/sos_commands/kubernetes/cluster-info/kubectl_get_-o_json_csr",
            list([csr("a")]),
        ),
    ] {
        let run = plugin("csr-audit").args(["-o", "json", "-f"]);
        write(&run, "whole.json", list([csr("a")]).to_string());
        write(&run, &format!("bundle/{path}"), content.to_string());
        let (expected, output) = (run.arg("whole.json").run(), run.arg("bundle").run());
        assert_eq!(output.json()["requests"], expected.json()["requests"], "{path}");
        assert_eq!((output.code, output.skipped()), (expected.code, expected.skipped()), "{path}");
    }
}

#[test]
fn insights_requests_are_passed_on_and_are_not_all() {
    let run = plugin("csr-audit").args(["-o", "json", "-f"]);
    let request = json!({
        "TypeMeta": {},
        "ObjectMeta": {"name": "csr-a", "creationTimestamp": "2025-03-01T10:00:00Z"},
        "Spec": {"Username": "system:node:a", "Usages": ["server auth"], "Request": {"ValidSignature": true}},
        "Status": null,
    });
    write(&run, "insights/config/certificatesigningrequests/csr-a.json", request.to_string());
    for input in [&["insights", "--save", "saved.tar.gz"][..], &["saved.tar.gz"]] {
        let output = run.args(input).run();
        assert_eq!(
            request_names(output.assert_stdout("an Insights archive keeps only")),
            ["csr-a"]
        );
    }
    write(&run, "insights/config/certificatesigningrequests/csr-b.json", "");
    run.arg("insights").run().assert_code(1).assert_stderr("csr-b.json");
}

#[test]
fn a_sosreport_gives_only_etcds_certificates_and_its_own_time() {
    let run = plugin("etcd-sans").args(["-o", "json", "-f"]);
    let pki = Pki::new("signer");
    let resources = "etc/kubernetes/static-pod-resources";
    for (path, name) in [
        (format!("{resources}/etcd-certs/secrets/etcd-all-certs/etcd-peer-a.crt"), "in-use"),
        (format!("{resources}/etcd-pod-2/secrets/etcd-all-certs/etcd-peer-a.crt"), "CANARY"),
        (format!("{resources}/kube-apiserver-certs/secrets/serving/tls.crt"), "CANARY"),
        ("etc/pki/tls/certs/localhost.crt".to_owned(), "CANARY"),
    ] {
        let leaf = Leaf::new(name).sans([format!("{name}.example.test")]).server().client();
        write(&run, &format!("case/sosreport-a/{path}"), pki.issue(&leaf).cert_pem);
    }
    write(&run, "case/sosreport-a/sos_commands/date/date_--utc", "Sat Mar  1 10:00:00 UTC 2025\n");
    std::fs::create_dir(run.dir().join("case/sosreport-a/sys")).unwrap();
    for link in ["sys/loop", "etc/absent"] {
        let target = if link == "sys/loop" { "." } else { "nowhere" };
        std::os::unix::fs::symlink(target, run.dir().join("case/sosreport-a").join(link)).unwrap();
    }
    for input in ["case", "case/sosreport-a"] {
        let output = run.arg(input).run();
        output.assert_stdout("in-use.example.test").assert_lacks("CANARY").assert_lacks("canary");
        assert!(!output.skipped().contains(&"input".to_owned()), "{output}");
        assert_eq!(output.json()["asOf"], "2025-03-01T10:00:00Z");
    }
}

#[test]
fn a_hosted_clusters_dump_is_not_mixed_with_its_management_cluster() {
    let run = plugin("csr-audit").args(["-o", "json", "-f", "dump"]);
    for (root, name) in [("dump", "management"), ("dump/hostedcluster-a", "guest")] {
        let version = json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, "spec": {"clusterID": name}});
        let scoped = format!("{root}/cluster-scoped-resources");
        write(
            &run,
            &format!("{scoped}/config.openshift.io/clusterversions.yaml"),
            list([version]).to_string(),
        );
        write(
            &run,
            &format!("{scoped}/certificates.k8s.io/certificatesigningrequests.yaml"),
            list([csr(name)]).to_string(),
        );
    }
    let output = run.run();
    assert_eq!(
        request_names(output.assert_stdout("hosted cluster in hostedcluster-a")),
        ["csr-guest"]
    );
    assert_eq!(output.json()["cluster"]["id"], "guest");
}
