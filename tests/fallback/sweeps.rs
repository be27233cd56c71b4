//! No damage goes unseen, no loss gives an all-clear, and no suggested write is refused.

use harness::{root, sweeps};

use crate::BIN;

#[test]
fn each_condition_that_turns_bad_gets_a_finding() {
    let folder = root().join("tests/examples/fallback/healthy-with-conditions");
    let args = ["-f", "input", "--now", "2025-03-04T10:05:00Z"];
    sweeps::damage(BIN, &folder, &args, |_| true).assert_clean(40);
}

#[test]
fn losing_evidence_gives_no_all_clear() {
    sweeps::loss(BIN, "fallback").assert_clean(200);
}

#[test]
fn each_suggested_write_goes_ahead() {
    sweeps::suggested_writes(BIN, "fallback").assert_clean(10);
}
