//! What earlier releases stored opens whole. Each folder of `stored/` was written by one of them.
//! A `.findings` file lists what that release found in the file beside it.

use std::path::{Path, PathBuf};

use harness::{Output, Plugin};
use serde_json::json;

use crate::{plugin, request_names};

const RELEASES: [&str; 2] = ["f3393e2", "a4cdd59"];

fn stored(folder: &str, has_name: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(harness::root().join("tests/suite/stored").join(folder));
    let mut paths = Vec::from_iter(entries.unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| has_name(path.file_name().unwrap().to_str().unwrap()));
    assert!(!paths.is_empty(), "{folder} has no such file");
    paths
}

/// Panics if anything in the file is damaged or unknown.
#[track_caller]
fn open(command: &Plugin, file: &Path) -> Output {
    let output = command.args(["-o", "json", "-f"]).arg(file).run();
    assert_eq!(output.json()["errors"], json!([]), "{output}");
    assert!(!output.skipped().contains(&"input".to_owned()), "{output}");
    output.assert_lacks("without the field");
    output
}

#[track_caller]
fn assert_same_findings(output: &Output, expected: &Path) {
    let report = output.json();
    let found = report["findings"].as_array().unwrap();
    let expected = std::fs::read_to_string(expected).unwrap();
    assert!(!expected.is_empty());
    for (code, object) in expected.lines().map(|line| line.split_once(' ').unwrap()) {
        let is_found = found.iter().any(|it| it["code"] == code && it["object"] == object);
        assert!(is_found, "no {code} of {object}:\n{output}");
    }
}

#[test]
fn archives_give_their_findings() {
    for folder in RELEASES.into_iter().chain(["archive-v2"]) {
        for archive in stored(folder, |name| name.ends_with(".tar.gz")) {
            let name = archive.file_prefix().unwrap().to_str().unwrap();
            let command = plugin(name).args((name == "upgrade-history").then_some("timeline"));
            let expected = archive.with_file_name(format!("{name}.findings"));
            assert_same_findings(&open(&command, &archive), &expected);
        }
    }
}

#[test]
fn an_archive_from_before_workload_trace_keeps_its_state_and_its_gate() {
    let healthy = &stored("before-workload-trace", |name| name == "healthy.tar.gz")[0];
    let broken = &stored("archive-v2", |name| name == "cluster-triage.tar.gz")[0];
    for (archive, code, state) in [(healthy, 0, "healthy"), (broken, 3, "broken")] {
        for gate in [None, Some("--to=4.18.6")] {
            let output = open(&plugin("cluster-triage").args(gate), archive);
            assert_eq!(output.assert_code(code).json()["state"], state, "{output}");
            for later in ["workload-trace", "cert-audit"] {
                assert!(output.skipped().contains(&later.to_owned()), "{output}");
            }
        }
    }
    for later in ["workload-trace", "cert-audit"] {
        let alone = plugin(later).arg("-f").arg(healthy).run();
        alone.assert_code(1).assert_stdout(&format!("a release without {later}"));
    }
}

#[test]
fn ledgers_give_their_findings() {
    for ledger in RELEASES.iter().flat_map(|it| stored(it, |name| name == "ledger.jsonl")) {
        let timeline = open(&plugin("upgrade-history").arg("timeline"), &ledger);
        assert_same_findings(&timeline, &ledger.with_extension("findings"));
    }
}

#[test]
fn backups_give_their_objects_and_no_undo_of_a_masked_value() {
    for release in RELEASES {
        let pruned = &stored(release, |name| name.starts_with("csr-audit-backup-"))[0];
        assert_eq!(request_names(&open(&plugin("csr-audit"), pruned)), ["csr-a", "csr-b"]);

        let reverted = &stored(release, |name| name.starts_with("fallback-backup-"))[0];
        let fallback = plugin("fallback").arg("--operand=kube-apiserver");
        open(&fallback, reverted).assert_finding("revision-fell-back");
        let revert = fallback.args(["revert", "--dry-run", "--path=apiServerArguments", "-f"]);
        let plan = revert.arg(reverted).run();
        plan.assert_code(0).assert_stdout("Cannot be undone: a value is masked");
        assert!(!plan.stdout.lines().any(|it| it.contains(" patch ") && it.contains("xxxxx")));
    }
}
