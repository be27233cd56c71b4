//! Every command through a network that fails, with the writes killed at random points.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use harness::{ControlPlane, Fault, FaultyProxy, Output, Plugin, eventually};
use serde_json::{Value, json};

use crate::BIN;
use crate::stand_in::{RESOURCE, StandIn, bad_flag, harmless};

fn draw(seed: u64, what: &str, below: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, what).hash(&mut hasher);
    hasher.finish() % below
}

/// Panics unless the report is the true one, or says what it lacks and invents nothing.
fn is_whole(output: &Output, truth: &Output) -> bool {
    if output.assert_no_false_alarm(truth).admits_gaps(truth) {
        return false;
    }
    let content = |output: &Output| {
        let report = output.json();
        let fields = ["operands", "changes", "findings"].map(|field| &report[field]);
        json!([output.code, fields])
    };
    assert_eq!(content(output), content(truth), "{output}");
    true
}

#[test]
fn faults_and_kills_change_no_outcome() {
    let Some(plane) = ControlPlane::start() else { return };
    let runs: u64 = std::env::var("FAULT_RUNS").map_or(4, |runs| runs.parse().unwrap());
    let (operator, proxy) = (StandIn::new(plane.api()), FaultyProxy::start(&plane.admin()));
    proxy.page_size(3);
    let flags = ["-o", "json", "--operand", "kube-apiserver"];
    let direct = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args(flags);
    let faulty = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(flags);
    let faulty = faulty.args(["--request-timeout", "2s"]);
    let spec = || plane.api().get(RESOURCE)["spec"].take();
    let (mut whole, mut killed) = (0, 0);

    for seed in 0..runs {
        let (write, reason) = if seed % 2 == 0 {
            operator.fall_back(&harmless(), &bad_flag());
            ("revert", Value::Null)
        } else {
            operator.fall_back_by_chance();
            ("redeploy", "kubectl-fallback: retry of revision 2".into())
        };
        let before = spec();
        let is_planned = |spec: &Value| {
            spec["unsupportedConfigOverrides"] == harmless()
                && spec["forceRedeploymentReason"] == reason
        };
        if seed == 0 {
            let truth = direct.run();
            truth.assert_finding("revision-fell-back");
            proxy.assert_whole_and_incomplete(&direct, "configmaps", |it| is_whole(it, &truth));
        }
        proxy.random(seed, 0.25, Fault::ALL);

        let reads = [&[][..], &["diff"], &["revisions"], &["wait", "--for=fallback"]];
        let read = reads[draw(seed, "read", 4) as usize];
        whole += u64::from(is_whole(&faulty.args(read).run(), &direct.args(read).run()));

        // The kill comes after a seeded number of requests, so that load does not move it.
        let last_request = proxy.count(|_| true) + 3 + draw(seed, "kill", 12) as usize;
        let mut writing = faulty.args([write, "--yes"]).spawn();
        eventually("the write ends or is due to be killed", || {
            !writing.is_running() || proxy.count(|_| true) >= last_request
        });
        let output = writing.kill();
        killed += u64::from(output.code == 137);
        let after = spec();
        assert!(is_planned(&after) || (after == before && output.code != 0), "{after}\n{output}");

        if draw(seed, "operator", 2) == 0 {
            operator.catch_up();
        }
        let again = faulty.args([write, "--yes"]).run();
        let after = spec();
        assert!(is_planned(&after) || (after == before && again.code == 1), "{after}\n{again}");

        proxy.calm();
        direct.args([write, "--yes"]).run().assert_code(0);
        operator.catch_up();
        assert!(is_planned(&spec()), "seed {seed}");
        assert_eq!(operator.revisions(), (3, 3), "seed {seed} started a second rollout");
    }
    let injected = proxy.injected();
    assert!(runs == 0 || !injected.is_empty());
    let _ = writeln!(
        std::io::stderr(),
        "fallback: {runs} seeds, {} faulty runs; {whole} of {runs} reads whole and the rest marked \
         incomplete; {killed} writes killed; faults {injected:?}",
        runs * 3,
    );
}
