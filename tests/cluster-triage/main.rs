//! End-to-end tests of `kubectl cluster-triage`.

mod alerts;
mod deploy;
mod dump;
mod examples;
mod failed_reads;
mod fleet;
mod gates;
mod hosted;
mod page;
mod roles;
mod since;
mod sweeps;
mod ticket;
mod verdicts;
mod watch;
mod whole_dumps;

use std::path::{Path, PathBuf};

use harness::Plugin;

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-cluster-triage");
const AGENT: &str = "kubectl-cluster-triage";
const PARTS: [&str; 6] =
    ["csr-audit", "etcd-sans", "fallback", "cert-audit", "workload-trace", "upgrade-history"];

fn example(case: &str) -> PathBuf {
    let examples = harness::root().join("tests/examples");
    match case {
        "master-down" => examples.join("demo/cluster-triage"),
        _ => examples.join("cluster-triage").join(case).join("input"),
    }
}

/// A plugin under the name that krew gives it, so that it spells its commands as the others do.
/// Cargo builds the other plugins for their own tests: use `--workspace`, or `cargo build` first.
fn plugin(name: &str) -> (Plugin, Plugin) {
    let binary = Path::new(BIN).with_file_name(format!("kubectl-{name}"));
    assert!(binary.exists(), "{} is not built: run `cargo build` first", binary.display());
    let scratch = Plugin::new(&binary);
    let link = scratch.dir().join(format!("kubectl-{}", name.replace('-', "_")));
    std::os::unix::fs::symlink(binary, &link).unwrap();
    (Plugin::new(link), scratch)
}
