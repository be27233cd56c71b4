//! No damage goes unreported, no lost file gives an all-clear, and no suggested write is refused.

use std::path::PathBuf;

use harness::{Plugin, root, sweeps};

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

/// A healthy dump is damaged, and a faulty one loses its files.
#[test]
#[ignore = "set DUMP to a folder, FILES to the parts of paths to change, and NOW if it has no time"]
fn any_dump() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let (dump, files, now) = (PathBuf::from(variable("DUMP")), variable("FILES"), variable("NOW"));
    let mut args = vec!["-f", "."];
    args.extend(["--now", &now].iter().filter(|_| !now.is_empty()));
    let is_read = |path: &str| files.split(',').any(|part| path.contains(part));
    let sweep = match Plugin::new(BIN).current_dir(&dump).args(&args).run().code {
        0 => sweeps::damage(BIN, &dump, &args, is_read),
        _ => sweeps::loss_in(
            BIN,
            &dump,
            &Vec::from_iter(args.into_iter().map(String::from)),
            is_read,
        ),
    };
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("{} tried\n", sweep.tried).as_bytes(),
    )
    .unwrap();
    sweep.assert_clean(1);
}
