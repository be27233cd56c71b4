//! End-to-end tests of `kubectl workload-trace`.

mod inspection;
mod journals;
mod objects;
mod real_pods;
mod recordings;
mod sweeps;

use std::collections::BTreeSet;
use std::path::Path;

use harness::{Output, Plugin, programs, root};
use serde_json::{Value, json};
use triage_plugin::Plugin as _;

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-workload-trace");
const AGENT: &str = "kubectl-workload-trace";

/// Runs a line as a user would paste it, with kubectl and the plugin on the PATH.
fn paste(line: &str, kubeconfig: &Path) -> Output {
    let kubectl = programs::find("kubectl").expect("the control plane has found it");
    let shell = Plugin::new("/bin/bash");
    std::os::unix::fs::symlink(BIN, shell.dir().join("kubectl-workload_trace")).unwrap();
    let path = std::env::join_paths([kubectl.parent().unwrap(), shell.dir()]).unwrap();
    shell.env("PATH", path).kubeconfig(kubeconfig).args(["-c", line]).run()
}

/// What a JSON report says, without what depends on its source. A suggested command names that.
fn answer(output: &Output) -> Value {
    let report = output.json();
    let mut findings = report["findings"].clone();
    for finding in findings.as_array_mut().unwrap() {
        finding["command"].take();
    }
    json!({
        "exit": output.code, "summary": report["summary"], "findings": findings,
        "chains": report["chains"], "checked": report["checked"], "skipped": output.skipped(),
    })
}

#[track_caller]
fn assert_same_answer(first: &Output, second: &Output) {
    assert!(answer(first) == answer(second), "these differ:\n{first}\n{second}");
}

/// The warnings and errors of a JSON report.
fn alarms(output: &Output) -> Vec<Value> {
    let mut findings = output.json()["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["severity"] != "info");
    findings
}

#[test]
fn examples() {
    harness::examples::run(BIN, "workload-trace");
}

#[test]
fn every_code_has_an_example() {
    let codes = workload_trace::WorkloadTrace::SPEC.all_codes();
    let codes = BTreeSet::from_iter(codes.into_iter().map(|code| code.name.to_owned()));
    assert_eq!(harness::examples::codes(BIN, "workload-trace"), codes);
}

#[test]
fn no_secret_or_escape_of_the_hostile_example_is_printed() {
    let input = root().join("tests/examples/workload-trace/hostile-text/input/pods.yaml");
    assert!(std::fs::read_to_string(input).unwrap().contains("CANARY"));
    for output in harness::examples::outputs(BIN, "workload-trace", "hostile-text") {
        output.assert_stdout("login refused").assert_lacks("CANARY").assert_lacks("\x1b");
    }
}

#[test]
fn the_demo_finds_its_deleted_claim() {
    let demo = Plugin::new(BIN).arg("-f").arg(root().join("tests/examples/demo/workload-trace"));
    let output = demo.args(["-o", "json"]).run();
    output.assert_code(3).assert_stdout("its volume claim registry-storage is being deleted");
    assert_eq!(output.codes(), ["volume-unavailable"]);
}
