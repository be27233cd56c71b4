//! Every command through a proxy that fails at random. `FAULT_RUNS` sets the number of seeds.

use std::collections::BTreeSet;
use std::time::Duration;

use harness::{ControlPlane, Fault, FaultyProxy, Output, Plugin};
use serde_json::Value;

use crate::{BIN, cluster, findings, items};

#[test]
#[expect(clippy::print_stdout, reason = "the counts are its result")]
fn every_report_is_right_or_says_that_it_is_incomplete() {
    let Some(plane) = ControlPlane::start() else { return };
    let seeds: u64 = std::env::var("FAULT_RUNS").map_or(4, |runs| runs.parse().expect("a number"));
    cluster::troubled(&plane.api());
    cluster::add_a_ready_node(&plane.api());
    let proxy = FaultyProxy::start(&plane.admin());
    proxy.page_size(2);
    let calm = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
    let faulty = calm.kubeconfig(proxy.kubeconfig()).arg("--request-timeout=1s");
    let reports = [["--to=4.19.0", "-ojson"], ["timeline", "-ojson"]];
    let truths = reports.map(|args| calm.args(args).run());
    calm.args(["record", "calm.jsonl", "--once"]).run().assert_code(0);
    let recorded = |file: &str| {
        let text = std::fs::read_to_string(calm.dir().join(file)).unwrap();
        let records = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let objects = records.filter_map(|record| record.get("object").map(Value::to_string));
        let mut objects: Vec<String> = objects.collect();
        objects.sort();
        objects
    };

    for (args, truth) in reports.iter().zip(&truths) {
        assert!(!truth.codes().is_empty(), "{truth}");
        let command = calm.args(args);
        proxy.assert_whole_and_incomplete(&command, "clusteroperators", |it| is_whole(it, truth));
    }

    let (mut incomplete, mut killed) = (0, 0);
    for seed in 0..seeds {
        proxy.random(seed, 0.3, Fault::ALL);
        let file = format!("{seed}.jsonl");
        let readers = reports.map(|args| faulty.args(args).spawn());
        let recorder =
            faulty.args(["record", &file]).args((seed % 2 == 0).then_some("--once")).spawn();
        std::thread::sleep(Duration::from_millis(seed.wrapping_mul(2_654_435_761) % 900));
        killed += usize::from(recorder.kill().code == 137);
        for (reader, truth) in readers.into_iter().zip(&truths) {
            incomplete += usize::from(!is_whole(&reader.wait(), truth));
        }
        calm.args(["record", &file, "--once"]).run().assert_code(0);
        assert_eq!(recorded(&file), recorded("calm.jsonl"), "seed {seed}");
        let timeline = calm.args(["timeline", "-ojson", "-f", &file]).run().json();
        assert_eq!(findings(&timeline), findings(&truths[1].json()), "seed {seed}");
    }
    assert!(proxy.requests().iter().all(|(request, _)| !request.is_write()));
    assert!(!proxy.injected().is_empty());
    println!(
        "{} runs under faults, {incomplete} reports incomplete, {killed} recorders killed; faults: {:?}",
        seeds * 3,
        proxy.injected()
    );
}

/// Panics unless the report is the true one, or says what it lacks and invents nothing.
fn is_whole(output: &Output, truth: &Output) -> bool {
    let (report, expected) = (output.json(), truth.json());
    let found: BTreeSet<String> = findings(&report).into_iter().collect();
    assert!(found.is_subset(&findings(&expected).into_iter().collect()), "{output}");
    if !items(&report["errors"]).is_empty() {
        let has_error = items(&report["findings"]).iter().any(|it| it["severity"] == "error");
        output.assert_code(if has_error { 3 } else { 1 });
        return false;
    }
    let is_whole =
        items(&report["skipped"]).iter().all(|it| items(&expected["skipped"]).contains(it));
    if is_whole {
        assert_eq!((findings(&report), output.code), (findings(&expected), truth.code), "{output}");
    }
    is_whole
}
