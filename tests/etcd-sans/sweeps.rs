//! No damage goes unreported, no lost file gives an all-clear, and no suggested write is refused.

use harness::{root, sweeps};

use crate::BIN;

#[test]
fn each_bad_condition_health_entry_and_alarm_is_named() {
    let healthy = root().join("tests/examples/etcd-sans/healthy");
    let args = ["-f", "input", "--now", "2025-06-01T12:00:00Z"];
    sweeps::damage(BIN, &healthy, &args, |_| true).assert_clean(25);
}

#[test]
fn a_lost_file_never_gives_an_all_clear() {
    sweeps::loss(BIN, "etcd-sans").assert_clean(100);
}

#[test]
fn no_suggested_write_is_refused() {
    sweeps::suggested_writes(BIN, "etcd-sans").assert_clean(2);
}
