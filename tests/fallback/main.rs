//! End-to-end tests of `kubectl fallback`.

mod faults;
mod inspection;
mod node_logs;
mod runbook;
mod stand_in;
mod sweeps;
mod waits;
mod writes;

use std::collections::BTreeSet;
use std::path::Path;

use harness::{Output, Plugin, programs};

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-fallback");
const AGENT: &str = "kubectl-fallback";

/// Runs a line as a user would paste it, with kubectl and the plugin on the PATH.
fn paste(line: &str, kubeconfig: &Path) -> Output {
    let kubectl = programs::find("kubectl").expect("the control plane has found it");
    let folders = [kubectl.parent().unwrap(), Path::new(BIN).parent().unwrap()];
    let path = std::env::join_paths(folders).unwrap();
    Plugin::new("/bin/bash").env("PATH", path).kubeconfig(kubeconfig).args(["-c", line]).run()
}

#[test]
fn examples() {
    harness::examples::run(BIN, "fallback");
}

#[test]
fn every_code_has_an_example() {
    let codes = fallback_codes().map(String::from).collect::<BTreeSet<_>>();
    assert_eq!(harness::examples::codes(BIN, "fallback"), codes);
}

fn fallback_codes() -> impl Iterator<Item = &'static str> {
    <fallback::Fallback as triage_plugin::Plugin>::SPEC
        .all_codes()
        .into_iter()
        .map(|code| code.name)
}

#[test]
fn no_secret_or_escape_of_the_hostile_example_is_printed() {
    let input = harness::root().join("tests/examples/fallback/hostile-text/input/operators.yaml");
    assert!(std::fs::read_to_string(input).unwrap().contains("CANARY"));
    let outputs = harness::examples::outputs(BIN, "fallback", "hostile-text");
    assert!(outputs.iter().any(|output| output.stdout.contains("vault-api-key")), "{outputs:?}");
    for output in outputs {
        output.assert_lacks("CANARY").assert_lacks("\x1b");
    }
}

#[test]
fn the_demo_finds_its_fallback() {
    let demo = Plugin::new(BIN).arg("-f").arg(harness::root().join("tests/examples/demo/fallback"));
    demo.args(["-o", "json"]).run().assert_code(3).assert_finding("revision-fell-back");
    let completed = Plugin::new(BIN).args(["__complete", "revert", "-f"]);
    let completed = completed.arg(harness::root().join("tests/examples/demo/fallback"));
    completed.args(["--path", ""]).run().assert_stdout("apiServerArguments.max-inflight");
}
