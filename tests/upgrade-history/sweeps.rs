//! No damage goes unreported, and no loss gives an all-clear.

use harness::sweeps;

use crate::{BIN, example};

const NOW: &str = "2025-11-04T13:15:00Z";

#[test]
fn each_bad_condition_of_a_healthy_cluster_is_reported() {
    let args = ["-f", ".", "--now", NOW];
    sweeps::damage(BIN, &example("ready-to-update"), &args, |_| true).assert_clean(30);
}

#[test]
fn each_bad_condition_of_a_healthy_hosted_cluster_is_reported() {
    let args = ["-f", "plane.yaml", "--now", NOW];
    let is_read = |file: &str| file == "plane.yaml";
    sweeps::damage(BIN, &example("management-cluster"), &args, is_read).assert_clean(2);
}

#[test]
fn lost_evidence_gives_no_all_clear() {
    sweeps::loss(BIN, "upgrade-history").assert_clean(100);
}
