//! No damage to a whole dump goes unseen, and no loss from one gives an all-clear.

use std::path::Path;

use harness::sweeps::{self, Sweep};

use crate::{BIN, example};

#[test]
fn every_bad_condition_is_reported() {
    sweeps::damage(BIN, &example("healthy"), &["-f", "."], |_| true).assert_clean(40);
}

#[test]
fn losing_a_file_never_gives_an_all_clear() {
    sweeps::loss(BIN, "cluster-triage").assert_clean(220);
}

/// The files of a must-gather that hold what the plugins read.
fn is_read(file: &str) -> bool {
    let operands = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];
    let places = [
        "/core/nodes/",
        "/clusteroperators.yaml",
        "/clusterversions.yaml",
        "/machineconfigpools/",
        "/machines/",
        "etcd_info/",
        "operator.openshift.io/etcds",
        "operator.openshift.io/kubeapiservers",
        "operator.openshift.io/kubecontrollermanagers",
        "operator.openshift.io/kubeschedulers",
    ];
    places.iter().any(|place| file.contains(place))
        || operands.iter().any(|it| file.ends_with(&format!("/openshift-{it}/core/pods.yaml")))
}

/// `DUMP` is an unpacked must-gather. A healthy one is damaged, and a faulty one loses files.
#[test]
#[ignore = "needs a dump: see docs/testing.md"]
fn a_given_dump() {
    let dump = std::env::var("DUMP").expect("set DUMP");
    let binary = std::env::var("BINARY").unwrap_or_else(|_| BIN.to_owned());
    let (dump, args) = (Path::new(&dump), ["-f", "."]);
    let sweep: Sweep = match harness::Plugin::new(&binary).current_dir(dump).args(args).run().code {
        0 => sweeps::damage(&binary, dump, &args, is_read),
        _ => sweeps::loss_in(&binary, dump, &args.map(String::from), is_read),
    };
    let line = format!("{} tried, {} missed\n", sweep.tried, sweep.missed.len());
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    sweep.assert_clean(1);
}
