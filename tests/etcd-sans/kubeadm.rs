//! `--pki-dir` on what real kubeadm makes, and the advice that the findings give about kubeadm.

use std::fs;

use harness::{Plugin, programs};
use serde_json::json;

use crate::BIN;
use crate::support::{NAMES, address, column};

#[test]
fn copied_certificates_are_found_and_the_advice_mends_them() {
    let Some(kubeadm) = programs::require("kubeadm") else { return };
    let plugin = Plugin::new(BIN);
    let folder = |member: usize| plugin.dir().join(NAMES[member]).join("pki/etcd");
    let version = Plugin::new(&kubeadm).args(["version", "-o", "short"]).run().stdout;
    let run = |member: usize, command: &str| {
        let node = Plugin::new(&kubeadm).current_dir(plugin.dir().join(NAMES[member]));
        node.args(command.split(' ').skip(1)).run().assert_code(0);
    };
    let copy = |from: usize, to: usize, name: &str| {
        for file in [format!("{name}.crt"), format!("{name}.key")] {
            fs::copy(folder(from).join(&file), folder(to).join(&file)).unwrap();
        }
    };
    let mut members = String::new();
    for (member, name) in NAMES.into_iter().enumerate() {
        fs::create_dir_all(folder(member)).unwrap();
        let (ip, pki) = (address(member), plugin.dir().join(name).join("pki"));
        // With the version given, kubeadm asks no server for the latest.
        let config = format!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n\
             nodeRegistration: {{name: {name}, criSocket: 'unix:///nonexistent.sock'}}\n\
             localAPIEndpoint: {{advertiseAddress: {ip}}}\n---\n\
             apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n\
             kubernetesVersion: {}\ncertificatesDir: {}\n",
            version.trim(),
            pki.display()
        );
        fs::write(plugin.dir().join(name).join("kubeadm.yaml"), config).unwrap();
        match member {
            0 => run(0, "kubeadm init phase certs etcd-ca --config kubeadm.yaml"),
            _ => copy(0, member, "ca"),
        }
        for certificate in ["etcd-peer", "etcd-server", "etcd-healthcheck-client"] {
            run(member, &format!("kubeadm init phase certs {certificate} --config kubeadm.yaml"));
        }
        members += &format!(
            "{}, started, {name}, https://{ip}:2380, https://{ip}:2379, false\n",
            member + 1
        );
    }
    let listed = plugin.stdin(members).args(["-f", "-", "-o", "json"]);
    let all = listed.args(NAMES.map(|name| format!("--pki-dir={name}/pki")));
    let healthy = all.args(["--require=certificates,trust", "--fail-on=warning"]);
    let report = healthy.run().assert_code(0).json();
    assert_eq!(
        (&report["layout"], &report["quorum"]["survivesRestart"]),
        (&json!("kubeadm"), &json!(true))
    );

    let one = listed.current_dir(folder(1)).arg("--pki-dir=.").run().assert_code(0).json();
    assert_eq!(column(&one, "members", "peerCovered"), json!([null, true, null]));
    assert_eq!(one["quorum"]["survivesRestart"], json!(null));

    copy(0, 1, "peer");
    let report = all.run().assert_code(3).assert_stdout("The certificate was issued for m0").json();
    assert_eq!(column(&report, "members", "peerCovered"), json!([true, false, true]));
    run(1, "kubeadm certs renew etcd-peer --config kubeadm.yaml");
    all.run().assert_finding("peer-san-missing");

    let findings = report["findings"].as_array().unwrap();
    let finding = findings.iter().find(|finding| finding["code"] == "peer-san-missing").unwrap();
    ["peer.crt", "peer.key"].iter().for_each(|file| fs::remove_file(folder(1).join(file)).unwrap());
    run(1, finding["next"].as_str().unwrap());
    healthy.run().assert_code(0);
}
