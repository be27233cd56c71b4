//! The runbook's own commands, through real kubectl, a real API server and real etcdctl, against
//! a real etcd whose certificates lack the names that its members dial.

use harness::{Output, Plugin, eventually, eventually_some, programs};
use serde_json::json;

use crate::BIN;
use crate::support::kubelet::output;
use crate::support::lab::{Dial, Lab, client_url, peer};
use crate::support::openshift::{OpenShift, PREFIXES, pod_path};
use crate::support::{NAMES, address, column};

#[test]
fn the_runbook_mends_a_real_cluster() {
    let Some(cluster) = OpenShift::start() else { return };
    let Some(mut lab) = Lab::start(Dial::Names) else { return };
    cluster.trust(&lab.pki);
    for (member, node) in NAMES.into_iter().enumerate() {
        let nameless = lab.pki.issue(&peer(&["localhost", &address(member)]));
        lab.install(member, &nameless);
        PREFIXES
            .iter()
            .for_each(|prefix| cluster.signer.store(&format!("{prefix}-{node}"), &nameless));
    }
    let etcdctl = lab.etcdctl(0).args(["--dial-timeout=15s", "--command-timeout=15s"]);
    cluster.kubelet.on_exec(move |exec| match &exec.command[..] {
        [program, args @ ..] if program == "etcdctl" => etcdctl.args(args).run(),
        _ => output(127, "", "not found"),
    });

    let blocks = harness::runbook("peer-san-missing.md");
    let [inspect, update, reissue, confirm] = Vec::from_iter(blocks.iter().map(String::as_str))[..]
    else {
        panic!("the runbook has other steps than this test knows");
    };
    let folders = [BIN.into(), programs::find("kubectl").unwrap()];
    let path =
        std::env::join_paths(folders.iter().map(|program| program.parent().unwrap())).unwrap();
    let shell =
        Plugin::new("/bin/sh").kubeconfig(cluster.plane.kubeconfig()).env("PATH", path).arg("-ec");

    let found = shell.arg(inspect).run();
    found.assert_code(3).assert_stdout("3 of 3 peer certificates do not cover");
    shell.arg(confirm).run().assert_code(3);
    shell.env("NODE", "m1").arg(reissue).run().assert_code(1).assert_stdout("member update");
    let ids = column(&cluster.plugin().args(["-o", "json"]).run().json(), "members", "id");
    for member in 0..3 {
        let (id, ip) = (ids[member].as_str().unwrap(), address(member));
        found.assert_stdout(&format!(
            "exec etcd-m0 -c etcdctl -- etcdctl member update {id} --peer-urls=https://{ip}:2380"
        ));
        let step = shell.env("POD", "etcd-m0").env("ID", id).env("IP", ip).arg(update);
        // On a busy machine, an election can make one try time out.
        let is_final = |output: &Output| output.code == 0 || !output.stderr.contains("Error: ");
        eventually_some("the update has an outcome", || Some(step.run()).filter(is_final))
            .assert_code(0);
    }
    shell.arg(confirm).run().assert_code(0).assert_stdout("Quorum survives a restart");
    lab.restart_all();
    (0..3).for_each(|member| eventually("the member takes writes", || lab.takes_writes(member)));

    kubeadms_pod_gets_etcdctls_flags_from_etcds(&cluster, &lab);
}

fn kubeadms_pod_gets_etcdctls_flags_from_etcds(cluster: &OpenShift, lab: &Lab) {
    NAMES.iter().for_each(|node| cluster.api.delete(pod_path(node)));
    let command = [
        "etcd".to_owned(),
        format!("--listen-client-urls={}", client_url(0)),
        "--cert-file=m0/server.crt".to_owned(),
        "--key-file=m0/server.key".to_owned(),
        "--trusted-ca-file=m0/ca.crt".to_owned(),
    ];
    cluster.api.create(&json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "etcd-m0", "namespace": "kube-system", "labels": {"component": "etcd"}},
        "spec": {"nodeName": "m0", "containers": [{"name": "etcd", "image": "etcd", "command": command}]},
    }));
    let etcdctl = lab.bare_etcdctl().args(["--dial-timeout=15s", "--command-timeout=15s"]);
    cluster.kubelet.on_exec(move |exec| etcdctl.args(&exec.command[1..]).run());
    let report = cluster.plugin().args(["-o", "json", "--pki-dir"]).arg(lab.folder(0)).run().json();
    assert_eq!(
        (&report["memberSource"], &report["allPeersAreIps"]),
        (&json!("member-list"), &json!(true))
    );
    assert_eq!(
        report["members"][0]["certificates"][0]["origin"],
        json!(lab.folder(0).join("peer.crt"))
    );
}
