//! The tasks, run as a user runs them.

mod cross;
mod dist;
mod install;
mod workflows;

use harness::Plugin;

const XTASK: &str = env!("CARGO_BIN_EXE_xtask");
const PLUGINS: [&str; 7] = [
    "cluster-triage",
    "csr-audit",
    "etcd-sans",
    "upgrade-history",
    "fallback",
    "workload-trace",
    "cert-audit",
];

fn xtask() -> Plugin {
    Plugin::new(XTASK)
}
