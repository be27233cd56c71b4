//! No damage goes unseen, and no loss gives an all-clear.

use harness::{root, sweeps};

use crate::BIN;

#[test]
fn each_condition_that_turns_bad_gets_a_finding() {
    let folder = root().join("tests/examples/workload-trace/healthy");
    let args = ["-f", "input", "--now", "2026-03-10T12:00:00Z"];
    sweeps::damage(BIN, &folder, &args, |_| true).assert_clean(12);
}

#[test]
fn losing_evidence_gives_no_all_clear() {
    sweeps::loss(BIN, "workload-trace").assert_clean(100);
}
