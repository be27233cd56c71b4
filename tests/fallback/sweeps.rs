//! No damage goes unseen, no loss gives an all-clear, and no suggested write is refused.

use std::io::Write;

use harness::{Plugin, root, sweeps};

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

/// `DUMPS=a:b` names folders that tell their own time. A healthy one is damaged, and a faulty one loses files.
#[test]
#[ignore = "needs dumps of your own"]
fn on_real_dumps() {
    for dump in std::env::split_paths(&std::env::var_os("DUMPS").unwrap()) {
        let sweep = match Plugin::new(BIN).arg("-f").arg(&dump).run().code {
            0 => sweeps::damage(BIN, &dump, &["-f", "."], |_| true),
            _ => sweeps::loss_in(BIN, &dump, &["-f".into(), ".".into()], |_| true),
        };
        let _ = writeln!(std::io::stderr(), "{}: {} tried", dump.display(), sweep.tried);
        sweep.assert_clean(1);
    }
}
