//! A slow disk, a slow network and failed starts on real etcd.

use std::fs;
use std::net::TcpListener;
use std::time::Duration;

use harness::{Output, Plugin, eventually, eventually_some};
use serde_json::Value;

use crate::BIN;
use crate::support::loopback::{Handicap, Loopback};

/// The log needs a whole minute of slow reads.
const LOAD_TIME: Duration = Duration::from_secs(62);

fn from_logs(cluster: &Loopback) -> Plugin {
    Plugin::new(BIN).arg("-f").arg(cluster.path("logs")).args(["-o", "json"])
}

fn from_endpoints(cluster: &Loopback) -> Plugin {
    Plugin::new(BIN).args(["--no-cluster", "--endpoints", &cluster.client_url(0), "-o", "json"])
}

fn findings(output: &Output, codes: &[&str]) -> Vec<Value> {
    let mut all = output.json()["findings"].as_array().unwrap().clone();
    all.retain(|finding| codes.iter().any(|code| finding["code"] == *code));
    all
}

/// `CODE OBJECT` of each finding about a disk or a network.
fn blamed(output: &Output) -> Vec<String> {
    let line =
        |finding: &Value| format!("{} {}", finding["code"], finding["object"]).replace('"', "");
    findings(output, &["disk-slow", "network-slow"]).iter().map(line).collect()
}

#[test]
fn a_slow_disk_is_told_from_a_slow_network_and_from_neither() {
    let cases = [
        (Handicap::Disk, "capnslog", vec!["disk-slow member/m2"]),
        (Handicap::Network, "zap", vec!["network-slow member/m2"]),
        (Handicap::None, "zap", vec![]),
    ];
    std::thread::scope(|scope| {
        for (handicap, logger, expected) in cases {
            scope.spawn(move || {
                let Some(cluster) = Loopback::start(handicap, logger) else { return };
                cluster.put_under_load();
                std::thread::sleep(LOAD_TIME);
                for plugin in [from_logs(&cluster), from_endpoints(&cluster)] {
                    let has_verdict =
                        |output: &Output| expected.is_empty() || !blamed(output).is_empty();
                    let output = eventually_some("a member is blamed", || {
                        Some(plugin.run()).filter(has_verdict)
                    });
                    assert_eq!(blamed(&output), expected, "{}", output.stdout);
                    assert_eq!(output.json()["speed"].as_array().unwrap().len(), 3);
                }
            });
        }
    });
}

#[test]
fn each_failed_start_is_named_and_data_goes_only_with_quorum() {
    for logger in ["zap", "capnslog"] {
        let Some(mut cluster) = Loopback::start(Handicap::None, logger) else { return };
        cluster.stop(2);

        let squatter = TcpListener::bind(cluster.peer_address(2)).unwrap();
        let finding =
            failed_start(&mut cluster, &format!("{} is in use", squatter.local_addr().unwrap()));
        assert!(!finding.to_string().contains("remove"), "{finding}");
        drop(squatter);

        // The last log is all that is left of that fault.
        fs::rename(cluster.path("logs/m2.log"), cluster.path("logs/m2.previous.log")).unwrap();
        cluster.run(2);
        eventually("m2 is back", || cluster.takes_writes(2));
        from_logs(&cluster).run().assert_no_finding("member-cannot-start");
        cluster.stop(2);

        let database = cluster.path("m2.data/member/snap/db");
        fs::write(&database, vec![0xa5; fs::metadata(&database).unwrap().len() as usize]).unwrap();
        failed_start(&mut cluster, "its database file is damaged");

        fs::remove_dir_all(cluster.path("m2.data")).unwrap();
        let finding = failed_start(&mut cluster, "it has lost its data");
        assert!(!finding.to_string().contains("member remove"), "quorum is unknown: {finding}");
        let with_etcd =
            from_endpoints(&cluster).arg("--dial-timeout=3s").arg("-f").arg(cluster.path("logs"));
        let advice = || findings(&with_etcd.run(), &["member-cannot-start"])[0].to_string();
        eventually("its removal is advised", || advice().contains("etcdctl member remove "));

        cluster.stop(1);
        let without_quorum = advice();
        assert!(without_quorum.contains("restore a backup"), "{without_quorum}");
        assert!(!without_quorum.contains("member remove"), "{without_quorum}");
    }
}

#[test]
fn a_removed_member_cannot_start_on_its_old_data() {
    let Some(mut cluster) = Loopback::start(Handicap::None, "zap") else { return };
    let report = from_endpoints(&cluster).run().json();
    cluster.stop(2);
    let remove =
        cluster.etcdctl().args(["member", "remove", report["members"][2]["id"].as_str().unwrap()]);
    // etcd refuses this for the first seconds after a start.
    eventually("m2 is removed", || remove.run().code == 0);
    failed_start(&mut cluster, "it was removed from the cluster");
}

/// Starts m2, and gives the finding that names the cause of its end.
#[track_caller]
fn failed_start(cluster: &mut Loopback, cause: &str) -> Value {
    cluster.run(2);
    eventually("m2 ends", || cluster.has_ended(2));
    let output = from_logs(cluster).run();
    let summary = output.assert_code(3).json()["summary"].to_string();
    assert!(
        summary.contains(&format!("etcd member m2 cannot start: {cause}")),
        "{}",
        output.stdout
    );
    findings(&output, &["member-cannot-start"]).remove(0)
}
