//! A node's own logs only add a cause. Damage to one costs nothing else.

use std::fs;

use harness::{Output, Plugin, files, root};
use serde_json::{Value, json};

use crate::BIN;

struct Case {
    example: &'static str,
    log: &'static str,
    /// Only the log tells this.
    cause: &'static str,
    /// It is in the log, and not in the report.
    unused: &'static str,
}

const CASES: [Case; 2] = [
    Case {
        example: "mirror-pod-refused",
        log: "host_service_logs/masters/kubelet_service.log",
        cause: "images.example.test",
        unused: "is forbidden",
    },
    Case {
        example: "earlier-probes",
        log: "static-pods/kube-apiserver/sno-startup.log",
        cause: "poststarthook/rbac/bootstrap-roles",
        unused: "informer-sync",
    },
];

/// A copy of the example in `input`, with its log changed.
fn prepare(case: &Case, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Plugin {
    let plugin = Plugin::new(BIN).args(["--now", "2025-03-04T10:05:00Z", "-o", "json"]);
    let example = root().join("tests/examples/fallback").join(case.example);
    for (name, bytes) in files(&example.join("input")) {
        let path = plugin.dir().join("input").join(&name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, if name == case.log { change(bytes) } else { bytes }).unwrap();
    }
    plugin
}

fn run(case: &Case, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Output {
    prepare(case, change).args(["-f", "input"]).run()
}

fn verdict(output: &Output) -> Value {
    let report = output.json();
    let findings = report["findings"].as_array().unwrap().iter();
    let evidence = Vec::from_iter(findings.map(|finding| &finding["evidence"]));
    json!([output.code, report["summary"], report["errors"], evidence])
}

/// A gzip stream of stored blocks that has no last block.
fn cut_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = vec![0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3];
    for block in bytes.chunks(u16::MAX.into()) {
        let length = u16::try_from(block.len()).unwrap();
        packed.extend([&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), block].concat());
    }
    packed
}

#[test]
fn a_huge_line_or_a_cut_costs_only_the_rest_of_the_log() {
    for case in &CASES {
        let (whole, without) = (run(case, |log| log), run(case, |_| Vec::new()));
        whole.assert_stdout(case.cause);
        without.assert_lacks(case.cause);
        for (damaged, expected) in [
            (run(case, |log| [log, vec![b'x'; 100 << 20]].concat()), &whole),
            (run(case, |log| cut_gzip(&[log, b"more\n".repeat(50_000)].concat())), &whole),
            (run(case, |log| cut_gzip(&log[..20])), &without),
        ] {
            assert_eq!(verdict(&damaged), verdict(expected), "{damaged}");
            assert!(damaged.skipped().iter().any(|check| check == "input"), "{damaged}");
        }
    }
}

#[test]
fn an_archive_has_only_what_was_used_and_gives_the_same_report() {
    for case in &CASES {
        let plugin = prepare(case, |log| log);
        let first = plugin.args(["-f", "input", "--save", "a.tar.gz"]).run();
        let again = plugin.args(["-f", "a.tar.gz"]).run();
        assert_eq!(verdict(again.assert_stdout(case.cause)), verdict(&first));
        assert_eq!(again.skipped(), first.skipped());

        let mut tar = std::process::Command::new("tar");
        let saved = tar.arg("-xzOf").arg(plugin.dir().join("a.tar.gz")).output().unwrap();
        let saved = String::from_utf8(saved.stdout).unwrap();
        assert!(saved.contains(case.cause) && !saved.contains(case.unused), "{saved}");
    }
}
