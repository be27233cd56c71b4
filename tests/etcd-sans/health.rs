//! A stopped member and a full database on real etcd, by each way that the plugin can learn of them.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use harness::{Daemon, Output, Plugin, eventually, eventually_some, programs};
use serde_json::{Value, json};

use crate::BIN;
use crate::support::lab::{Dial, Lab, client_url};
use crate::support::openshift::OpenShift;
use crate::support::{NAMES, column};

const CALLS: [&str; 4] =
    ["member list", "endpoint health --cluster", "endpoint status --cluster", "alarm list"];

#[test]
fn real_etcd_in_trouble() {
    let Some(cluster) = OpenShift::start() else { return };
    let Some(mut lab) = Lab::start(Dial::Addresses) else { return };
    let etcdctl = lab.etcdctl(0).args(["--dial-timeout=8s", "--command-timeout=8s"]);
    cluster.kubelet.on_exec(move |exec| etcdctl.args(&exec.command[1..]).run());

    for report in every_way(&cluster, &lab, &["json"], |it| it.code == 0) {
        assert_eq!(column(&report, "members", "health"), json!(["healthy", "healthy", "healthy"]));
        let leaders = column(&report, "members", "leader");
        assert_eq!(leaders.as_array().unwrap().iter().filter(|it| **it == true).count(), 1);
    }
    a_leftover_variable_is_not_believed(&cluster);
    a_stopped_member_is_down(&cluster, &mut lab);
    a_full_database_raises_nospace(&cluster, &mut lab);
}

fn direct(lab: &Lab) -> Plugin {
    let folders = NAMES.map(|name| format!("--pki-dir={name}"));
    lab.with_variables(BIN, &client_url(0)).args(folders).args(["-o", "json"])
}

/// By `--endpoints`, by exec, and from etcdctl's output in each format. On a busy machine a call
/// can time out, so each is tried until `is_settled`.
fn every_way(
    cluster: &OpenShift,
    lab: &Lab,
    formats: &[&str],
    is_settled: fn(&Output) -> bool,
) -> Vec<Value> {
    let settled = |run: &dyn Fn() -> Output| {
        eventually_some("the report settles", || Some(run()).filter(is_settled)).json()
    };
    let from_files = |format: &&str| {
        let running =
            CALLS.map(|call| lab.etcdctl(0).args(call.split(' ')).args(["-w", format]).spawn());
        let outputs = running.map(|running| running.wait());
        let plugin = lab.client(BIN).args(NAMES.map(|name| format!("--pki-dir={name}")));
        fs::create_dir_all(lab.path("replies")).unwrap();
        for (at, output) in outputs.iter().enumerate() {
            fs::write(
                lab.path(&format!("replies/{at}.txt")),
                format!("{}{}", output.stderr, output.stdout),
            )
            .unwrap();
        }
        plugin.args(["-f", "replies", "-o", "json"]).run()
    };
    let mut reports = vec![
        settled(&|| direct(lab).run()),
        settled(&|| cluster.plugin().args(["-o", "json"]).run()),
    ];
    reports.extend(formats.iter().map(|format| settled(&|| from_files(format))));
    reports
}

fn objects(report: &Value, code: &str) -> Vec<Value> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|it| it["code"] == code).map(|it| it["object"].clone()).collect()
}

fn a_leftover_variable_is_not_believed(cluster: &OpenShift) {
    let ports = [0; 2].map(|_| TcpListener::bind("127.0.0.1:0").unwrap());
    let [client, peer] = ports.map(|port| format!("http://{}", port.local_addr().unwrap()));
    let plugin = cluster.plugin().env("ETCDCTL_ENDPOINTS", &client).args(["-o", "json"]);
    let mut other = Command::new(programs::find("etcd").unwrap());
    other.current_dir(plugin.dir()).args([
        "--name=other".to_owned(),
        format!("--listen-client-urls={client}"),
        format!("--advertise-client-urls={client}"),
        format!("--listen-peer-urls={peer}"),
    ]);
    let _other = Daemon::start(&mut other, plugin.dir().join("other.log"));
    eventually("the other etcd answers", || {
        column(&plugin.arg("--no-cluster").run().json(), "members", "name") == json!(["other"])
    });
    let report = plugin.run().json();
    assert_eq!(column(&report, "members", "name"), json!(NAMES));
    assert_eq!(objects(&report, "sources-disagree"), ["ETCDCTL_ENDPOINTS"]);
}

fn a_stopped_member_is_down(cluster: &OpenShift, lab: &mut Lab) {
    lab.stop(2);
    eventually("the others take writes", || lab.takes_writes(0));
    let is_settled = |it: &Output| {
        column(&it.json(), "members", "health") == json!(["healthy", "healthy", "down"])
    };
    for report in every_way(cluster, lab, &["json", "simple", "table"], is_settled) {
        assert_eq!(objects(&report, "member-down"), ["member/m2"]);
        assert_eq!(report["quorum"]["survivesRestart"], false);
    }
    let by_log = lab.client(BIN).args(["-f", "replies/0.txt", "-f", "m0.log", "-o", "json"]);
    eventually("the log alone shows it", || {
        objects(&by_log.run().json(), "member-down") == ["member/m2"]
    });
}

fn a_full_database_raises_nospace(cluster: &OpenShift, lab: &mut Lab) {
    lab.flags = vec!["--quota-backend-bytes=200000".to_owned()];
    lab.heal();
    let put = lab.etcdctl(0).args(["put", "key"]).stdin("x".repeat(100_000));
    eventually("the database is full", || put.run().stderr.contains("space exceeded"));
    let is_settled = |it: &Output| it.code == 3 && !it.codes().contains(&"member-down".to_owned());
    for report in every_way(cluster, lab, &["json", "simple", "table"], is_settled) {
        assert!(!objects(&report, "etcd-alarm").is_empty(), "{report}");
        assert!(report["summary"].as_str().unwrap().contains("has a NOSPACE alarm"), "{report}");
        assert!(report["members"][0]["database"]["sizeBytes"].as_u64() > Some(20_000), "{report}");
    }
}
