//! The inspection and `reissue` through a failing network, with `kill -9` at random points.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::Duration;

use harness::{Fault, FaultyProxy, Output, Plugin};
use serde_json::Value;

use crate::BIN;
use crate::support::address;
use crate::support::openshift::{OpenShift, SECRETS};
use crate::support::operator::{Operator, reconcile};

const BROKEN: [&str; 2] = ["etcd-peer-m1", "etcd-serving-m1"];

#[test]
fn reports_are_right_or_incomplete_and_a_rerun_ends_in_the_same_state() {
    let Some(cluster) = OpenShift::start() else { return };
    let runs: u64 = std::env::var("FAULT_RUNS").map_or(4, |runs| runs.parse().unwrap());
    let (mut faults, mut kills, mut incomplete) = (BTreeMap::<Fault, usize>::new(), 0, 0);
    for seed in 0..runs {
        cluster.break_m1(&["etcd-peer", "etcd-serving"]);
        let before = uids(&cluster);
        let inspection = cluster.plugin().args(["-o", "json"]);
        let truth = inspection.run();
        assert!(truth.assert_code(3).skipped().is_empty(), "{truth}");

        let proxy = FaultyProxy::start(&cluster.plane.admin());
        proxy.page_size(4);
        if seed == 0 {
            proxy.assert_whole_and_incomplete(&inspection, "secrets", |it| is_whole(it, &truth));
        }
        proxy.random(seed, [0.1, 0.25][seed as usize % 2], Fault::ALL);
        let plugin = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args([
            "-o",
            "json",
            "--request-timeout=2s",
        ]);
        incomplete += usize::from(!is_whole(&plugin.run(), &truth));

        let mark = cluster.plane.mark();
        let operator = Operator::start(&cluster);
        let mut random = fastrand::Rng::with_seed(seed);
        if random.bool() {
            proxy.once(Fault::LostReply, |request| request.method == "DELETE");
        }
        // An inspection and a plan take about a dozen requests each, and the wait more.
        let fatal_request = proxy.count(|_| true) + random.usize(8..32);
        let mut running = plugin.args(["reissue", "m1", "--yes", "--timeout=20s"]).spawn();
        while running.is_running() && proxy.count(|_| true) < fatal_request {
            sleep(Duration::from_millis(1));
        }
        let output = running.kill();
        kills += usize::from(output.code == 137);
        assert!([0, 1, 137].contains(&output.code), "{output}");
        drop(operator);
        if output.code == 0 {
            cluster.plugin().run().assert_code(0);
        }
        for (fault, count) in proxy.injected() {
            *faults.entry(fault).or_default() += count;
        }

        // A rollout that the first run began must end before the rest may be deleted.
        harness::eventually("a rerun reaches the goal", || {
            while reconcile(&cluster.signer, address) {}
            let _operator = Operator::start(&cluster);
            cluster.plugin().args(["reissue", "m1", "--yes"]).run().code == 0
        });
        while reconcile(&cluster.signer, address) {}
        cluster.plugin().arg("--fail-on=warning").run().assert_code(0);
        let after = uids(&cluster);
        let replaced: Vec<&String> =
            before.keys().filter(|name| before[*name] != after[*name]).collect();
        assert_eq!(replaced, BROKEN, "seed {seed}");
        let mut landed = cluster.plane.writes_by(crate::AGENT, mark);
        landed.retain(|write| write.code == 200);
        let mut landed: Vec<String> = landed.into_iter().map(|write| write.name).collect();
        landed.sort();
        assert_eq!(landed, BROKEN, "seed {seed}");
    }
    let total: usize = faults.values().sum();
    let counts = format!(
        "{runs} seeds, {incomplete} incomplete reports, {kills} kills, {total} faults: {faults:?}\n"
    );
    std::io::Write::write_all(&mut std::io::stderr(), counts.as_bytes()).unwrap();
}

fn uids(cluster: &OpenShift) -> BTreeMap<String, Value> {
    let entry = |secret: Value| {
        (secret["metadata"]["name"].as_str().unwrap().to_owned(), secret["metadata"]["uid"].clone())
    };
    cluster.api.list(SECRETS).into_iter().map(entry).collect()
}

/// Panics unless the report is the true one, or says what it lacks and invents nothing.
fn is_whole(output: &Output, truth: &Output) -> bool {
    if output.assert_no_false_alarm(truth).admits_gaps(truth) {
        assert!([1, 3].contains(&output.code), "{output}");
        return false;
    }
    for field in ["findings", "links", "quorum"] {
        assert_eq!(output.json()[field], truth.json()[field], "{output}");
    }
    output.assert_code(3);
    true
}
