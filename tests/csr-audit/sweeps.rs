//! Sweeps over the examples: no false all-clear, and no advice that is refused.

use harness::sweeps;

use crate::BIN;

#[test]
fn each_bad_condition_is_reported() {
    let healthy = harness::root().join("tests/examples/csr-audit/healthy");
    let args = ["-f", "input", "--now", "2026-03-04T12:00:00Z"];
    sweeps::damage(BIN, &healthy, &args, |_| true).assert_clean(12);
}

#[test]
fn lost_evidence_gives_no_all_clear() {
    sweeps::loss(BIN, "csr-audit").assert_clean(200);
}

#[test]
fn no_suggested_write_is_refused() {
    sweeps::suggested_writes(BIN, "csr-audit").assert_clean(50);
}
