//! What real controllers and a real kubelet wrote. `recordings/README.md` has the scenarios.

use std::fs::File;
use std::io::BufReader;

use harness::{Plugin, root};

use crate::{BIN, alarms, assert_same_answer};

/// A scenario, the time to judge it at, its one finding, and the words of its true cause.
#[rustfmt::skip]
const FAULTS: [(&str, &str, &str, &[&str]); 32] = [
    ("crash-loop", "01:44:08", "container-crashing", &["password authentication failed"]),
    ("crash-loop-terminated", "01:55:31", "container-crashing", &["password authentication failed"]),
    ("crash-loop-running", "01:35:22", "container-crashing", &["No space left on device"]),
    ("crash-loop-klog", "01:44:24", "container-crashing", &["kubescheduler.config.k8s.io/v1beta3"]),
    ("crash-loop-panic", "01:45:40", "container-crashing", &["failed to recover v3 backend"]),
    ("oom-killed", "01:45:57", "out-of-memory", &["memory limit of 32Mi"]),
    ("init-failing", "01:46:40", "container-crashing", &["migrate", "already exists"]),
    ("image-not-found", "01:47:06", "image-pull-failed", &["has no image", "shop/web:2.4.1"]),
    ("image-unauthorized", "01:47:52", "image-pull-failed", &["pull secret", "401"]),
    ("image-bad-certificate", "01:48:47", "image-pull-failed", &["x509: certificate is valid for"]),
    ("image-no-dns", "01:48:46", "image-pull-failed", &["cannot look up", "registry.example"]),
    ("missing-configmap", "01:48:40", "container-cannot-start", &["ConfigMap web-settings does not exist"]),
    ("missing-secret-key", "01:48:47", "container-cannot-start", &["db-login has no key password"]),
    ("unschedulable-resources", "01:49:49", "pod-unschedulable", &["too little memory", "64Gi"]),
    ("unschedulable-taint", "01:49:59", "pod-unschedulable", &["dedicated=gpu:NoSchedule"]),
    ("unschedulable-anti-affinity", "01:50:01", "pod-unschedulable", &["anti-affinity"]),
    ("pvc-unbound", "01:49:58", "volume-unavailable", &["StorageClass fast-ssd"]),
    ("pvc-no-provisioner", "01:51:14", "volume-unavailable", &["provisioner disk.csi.example"]),
    ("pvc-being-deleted", "01:51:22", "volume-unavailable", &["uploads is being deleted"]),
    ("readiness-failing", "01:51:55", "probe-failing", &["readiness", "404"]),
    ("liveness-killing", "01:47:07", "probe-failing", &["liveness", "9090"]),
    ("create-quota", "01:51:20", "pods-not-created", &["quota team"]),
    ("create-pod-security", "01:54:57", "pods-not-created", &["Pod Security", "hostPath"]),
    ("create-no-service-account", "01:51:58", "pods-not-created", &["ServiceAccount web-runner"]),
    ("create-webhook-no-endpoints", "01:52:09", "container-cannot-start", &["pods.policy.example", "Secret admission-tls", "shop/web"]),
    ("create-webhook-denies", "01:52:18", "pods-not-created", &["denies", "cost-center"]),
    ("rollout-deadline", "01:53:01", "container-cannot-start", &["executable file not found"]),
    ("apiservice-unavailable", "01:53:06", "pod-unschedulable", &["metrics.k8s.io", "io/infra", "staging"]),
    ("job-failed", "01:53:05", "container-crashing", &["/data/tables: No such file"]),
    ("sandbox-no-addresses", "01:53:12", "sandbox-failed", &["no IP addresses"]),
    ("node-down", "01:45:06", "node-not-ready", &["worker-2 has been NotReady"]),
    ("node-down-evicted", "01:50:44", "node-not-ready", &["worker-2 has been NotReady", "shop/db"]),
];
const HEALTHY: [(&str, &str); 2] = [("healthy", "01:58:17"), ("healthy-starting", "01:43:27")];
/// Their causes are in a previous log, in events of three kinds, and behind a webhook or an API.
const SAVED: [&str; 7] = [
    "crash-loop-running",
    "liveness-killing",
    "pvc-no-provisioner",
    "create-pod-security",
    "create-webhook-no-endpoints",
    "apiservice-unavailable",
    "node-down",
];

/// The plugin, in a folder that has each scenario.
fn among_the_recordings() -> Plugin {
    let plugin = Plugin::new(BIN).args(["-A", "-o", "json"]);
    let file = File::open(root().join("tests/workload-trace/recordings/1.34.tar.xz")).unwrap();
    let unpacked = lzma_rust2::XzReader::new(BufReader::new(file), false);
    tar::Archive::new(unpacked).unpack(plugin.dir()).unwrap();
    plugin
}

fn at(plugin: &Plugin, time: &str) -> Plugin {
    plugin.args(["--now", &format!("2026-12-31T{time}Z")])
}

#[test]
fn each_recording_gives_its_true_cause() {
    let plugin = among_the_recordings();
    assert_eq!(plugin.dir().read_dir().unwrap().count(), FAULTS.len() + HEALTHY.len());
    for (scenario, time, code, cause) in FAULTS {
        let output = at(&plugin, time).args(["-f", scenario]).run();
        assert_eq!(output.assert_code(3).codes(), [code], "{output}");
        let summary = output.json()["summary"].to_string();
        for words in cause {
            assert!(summary.contains(words), "the first line lacks {words:?}:\n{output}");
        }
    }
    for (scenario, time) in HEALTHY {
        let output = at(&plugin, time).args(["-f", scenario]).run();
        assert!(alarms(output.assert_code(0)).is_empty(), "{output}");
    }
}

#[test]
fn a_saved_recording_gives_the_same_report() {
    let plugin = among_the_recordings();
    for scenario in SAVED {
        let (_, time, ..) = FAULTS.iter().find(|(name, ..)| *name == scenario).unwrap();
        let (plugin, archive) = (at(&plugin, time), format!("{scenario}.tar.gz"));
        let whole = plugin.args(["-f", scenario, "--save", &archive]).run();
        assert_same_answer(whole.assert_code(3), &plugin.args(["-f", &archive]).run());
    }
}
