//! A container's log is found under each name and in each bundle, or is said to be lost.

use harness::{Output, Plugin};
use serde_json::json;

use crate::{gzip, plugin, write};

const LOGS: &str = "namespaces/kube-system/pods/etcd-a/etcd/etcd/logs";
const TIME: &str = "2025-03-01T10:00:00.000000000Z";
const FINDING: &str = "peer-tls-error-logged";

/// etcd's line for a peer whose certificate lacks its address.
fn line() -> String {
    let error = "x509: certificate is valid for 192.0.2.21, not 192.0.2.11";
    json!({"level": "warn", "ts": TIME, "caller": "rafthttp/probing_status.go:68",
        "msg": "prober detected unhealthy status", "remote-peer-id": "a1", "error": error})
    .to_string()
}

/// As the runtime writes it, in two parts that split the error.
fn on_the_node() -> String {
    let line = line();
    let (start, end) = line.split_at(line.find("valid for").unwrap() + 3);
    format!("{TIME} stderr P {start}\n{TIME} stdout F other\n{TIME} stderr F {end}\n")
}

fn printed(log: &str) -> String {
    let mark =
        |word| format!("==== {word} logs for container etcd of pod kube-system/etcd-a ====\n");
    let nodes = json!({"kind": "NodeList", "apiVersion": "v1", "items": []});
    format!("{nodes:#}\n{}{log}{}{nodes:#}\n", mark("START"), mark("END"))
}

fn read(path: &str, content: impl AsRef<[u8]>) -> (Plugin, Output) {
    let run = plugin("etcd-sans").args(["-o", "json"]);
    write(&run, &format!("dump/{path}"), content);
    let output = run.args(["-f", "dump", "--save", "saved.tar.gz"]).run();
    (run, output)
}

#[test]
fn a_log_is_read_under_each_of_its_names() {
    let plain = format!("{TIME} {}\n", line());
    let forms = [
        (format!("{LOGS}/current.log"), plain.clone().into_bytes()),
        (format!("{LOGS}/current.insecure.log"), plain.clone().into()),
        (format!("{LOGS}/previous.insecure.log"), plain.clone().into()),
        (format!("{LOGS}/current.log.gz"), gzip(plain.as_bytes())),
        (format!("{LOGS}/rotated/0.log.20250301-100000"), on_the_node().into()),
        (format!("{LOGS}/rotated/0.log.20250301-100000.gz"), gzip(on_the_node().as_bytes())),
        ("0.log".to_owned(), on_the_node().into()),
        (
            "sosreport-a/var/log/pods/kube-system_etcd-a_0a1b/etcd/2.log".to_owned(),
            on_the_node().into(),
        ),
        (
            "b/cluster-resources/pods/logs/kube-system/etcd-a/etcd.log".to_owned(),
            plain.clone().into(),
        ),
        ("b/logs/kube-system/etcd-a/etcd.log".to_owned(), plain.clone().into()),
        ("a/rke2/podlogs/kube-system-etcd-a".to_owned(), plain.clone().into()),
        ("namespaces/kube-system/core/pods/logs/etcd-0-etcd.log".to_owned(), plain.clone().into()),
        ("stdout.txt".to_owned(), printed(&plain).into()),
        ("no-last-newline.txt".to_owned(), printed(plain.trim_end()).into()),
        (
            "kube-system/etcd-a/logs.txt".to_owned(),
            printed(&plain).split_once("}\n").unwrap().1.into(),
        ),
    ];
    for (path, content) in forms {
        let (run, output) = read(&path, content);
        assert!(output.codes().contains(&FINDING.to_owned()), "{path}: {output}");
        assert!(!output.skipped().contains(&"input".to_owned()), "{path}: {output}");
        run.args(["-f", "saved.tar.gz"]).run().assert_finding(FINDING);
    }
}

#[test]
fn a_log_that_cannot_be_read_is_a_skipped_check() {
    let packed = gzip(format!("{}\n", line()).repeat(100).as_bytes());
    let whole = printed("a line\n");
    let lost = [
        (format!("{LOGS}/current.insecure.log"), Vec::new(), "the node did not send it"),
        (format!("{LOGS}/current.log.gz"), packed[..packed.len() - 20].to_vec(), "current.log.gz"),
        (
            format!("{LOGS}/current.log"),
            b"unable to retrieve container logs for cri-o://1".into(),
            "was not collected",
        ),
        (
            "a/rke2/podlogs/kube-system-etcd-a".to_owned(),
            b"Error from server: EOF\n".into(),
            "server: EOF",
        ),
        (
            "b/cluster-resources/pods/logs/kube-system/etcd-a/etcd-logs-errors.log".to_owned(),
            b"refused".into(),
            "refused",
        ),
        ("stdout.txt".to_owned(), printed("Request log error: no route\n").into(), "no route"),
        ("cut.txt".to_owned(), whole[..whole.find("==== END").unwrap()].into(), "truncated"),
    ];
    for (path, content, cause) in lost {
        let (_, output) = read(&path, content);
        assert!(output.assert_stdout(cause).skipped().contains(&"input".to_owned()), "{output}");
    }
    // Most containers have never restarted.
    let (_, output) = read(&format!("{LOGS}/previous.insecure.log"), "");
    assert!(!output.skipped().contains(&"input".to_owned()), "{output}");
}

#[test]
fn another_etcd_in_a_bundle_is_not_the_clusters() {
    let log = format!("{}\n", line());
    for (path, content) in [
        ("b/cluster-resources/pods/logs/shop/etcd-0/etcd.log", log.clone()),
        ("stdout.txt", printed(&log).replace("kube-system/", "shop/")),
    ] {
        read(path, content).1.assert_no_finding(FINDING);
    }
}
