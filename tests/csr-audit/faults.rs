//! Every command through a faulty network, killed at seeded points. `FAULT_RUNS` sets how often.

use std::time::{Duration, Instant};

use harness::{ControlPlane, Fault, FaultyProxy, Output, Plugin, Request};

use crate::scene::{CSRS, Scene, next_second, plugin};
use crate::{AGENT, BIN};

const NODES: [&str; 3] = ["w0", "w1", "w2"];
const PROVEN: [&str; 4] = ["good-new", "good-w0", "good-w1", "good-w2"];
const KEPT: [&str; 7] =
    ["bad-bootstrap", "bad-name", "good-new", "good-w0", "good-w1", "good-w2", "unproven"];
/// The errors here need Nodes or Machines. If both reads fail, only this flag prevents exit code 0.
const REQUIRE: &str = "--require=nodes,machines";

fn file_requests(scene: &Scene) {
    scene.clear_requests();
    NODES.into_iter().for_each(|node| scene.serving(&format!("old-{node}"), node, &[node]));
    next_second();
    NODES.into_iter().for_each(|node| scene.serving(&format!("good-{node}"), node, &[node]));
    scene.bootstrap("good-new", "new");
    scene.serving("bad-name", "w0", &["w0", "w1"]);
    scene.bootstrap("bad-bootstrap", "w2");
    scene.bootstrap("unproven", "stranger");
}

fn is_change(request: &Request) -> bool {
    request.is_write() && request.path().starts_with(CSRS)
}

/// The requests that a report would have you approve.
fn proven(report: &Output) -> Vec<String> {
    let report = report.json();
    let requests = report["requests"].as_array().into_iter().flatten();
    let mut names: Vec<String> = requests
        .filter(|request| request["verdict"] == "proven" && request["supersededBy"].is_null())
        .map(|request| request["name"].as_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

/// Panics unless the report is the true one, or says what it lacks and invents nothing.
fn is_whole(report: &Output, truth: &Output) -> bool {
    report.assert_no_false_alarm(truth);
    assert!(proven(report).iter().all(|name| PROVEN.contains(&name.as_str())), "{report}");
    if report.admits_gaps(truth) {
        return false;
    }
    for field in ["requests", "findings"] {
        assert_eq!(report.json()[field], truth.json()[field], "{report}");
    }
    report.assert_code(truth.code);
    true
}

/// Kills it at a point that the dice pick, among its writes or anywhere, unless it ends first.
fn run_and_kill(command: &Plugin, proxy: &FaultyProxy, dice: u64) -> Output {
    let (among_writes, dice) = (dice.is_multiple_of(2), dice as usize / 2);
    let seen = || proxy.count(|request| !among_writes || is_change(request));
    let last = seen() + 1 + dice % if among_writes { 5 } else { 60 };
    let (mut running, started) = (command.spawn(), Instant::now());
    while running.is_running() && seen() < last && started.elapsed() < harness::PATIENCE {
        std::thread::sleep(Duration::from_millis(3));
    }
    running.kill()
}

#[test]
fn faults_and_kills_cause_no_wrong_report_and_no_unplanned_write() {
    let Some(plane) = ControlPlane::options().signer().start() else { return };
    let runs: u64 =
        std::env::var("FAULT_RUNS").map_or(4, |runs| runs.parse().expect("FAULT_RUNS is a number"));
    let scene = Scene::openshift(&plane);
    for (at, node) in NODES.into_iter().enumerate() {
        scene.member(node, &format!("10.0.0.1{at}"));
    }
    scene.machine("new", "10.0.0.20", false);
    let proxy = FaultyProxy::start(&plane.admin());
    proxy.page_size(4);
    let flags = ["-o", "json"];
    let (faulty, calm) =
        (Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(flags), plugin(&plane).args(flags));
    let faulty = faulty.arg("--request-timeout=1s");
    let (mut commands, mut killed, mut incomplete) = (0, 0, 0);

    for seed in 0..runs {
        NODES.into_iter().for_each(|node| scene.heard_from(node, "True", 0));
        file_requests(&scene);
        let (truth, mark) = (calm.run(), plane.mark());
        if seed == 0 {
            assert_eq!(truth.skipped(), ["gauge"]);
            assert_eq!(proven(&truth), PROVEN);
            proxy.assert_whole_and_incomplete(&calm, "nodes", |report| is_whole(report, &truth));
            proxy.always(Fault::ServerError, |request| {
                ["/nodes", "/machines"].iter().any(|end| request.path().ends_with(end))
            });
            let blind = calm.kubeconfig(proxy.kubeconfig()).arg(REQUIRE).run();
            assert!(!is_whole(blind.assert_code(1), &truth));
            proxy.calm();
        }
        proxy.random(seed, 0.1, Fault::ALL);
        incomplete += usize::from(!is_whole(&faulty.arg(REQUIRE).run(), &truth));

        let approve: &[&str] = if seed % 4 == 3 {
            &["approve", "--watch", "--timeout=3s"]
        } else {
            &["approve", "--timeout=4m"]
        };
        let writes: [(&[&str], &dyn Fn() -> bool); 3] = [
            (approve, &|| scene.issued() == PROVEN),
            (&["prune"], &|| scene.names_where(|_| true) == KEPT),
            (&["deny", "bad-name"], &|| scene.with_condition("Denied") == ["bad-name"]),
        ];
        for (turn, (args, is_reached)) in (1..).zip(writes) {
            let dice = (seed * 3 + turn).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
            if dice.is_multiple_of(3) {
                proxy.once(Fault::LostReply, is_change);
            }
            let output = run_and_kill(&faulty.args(args).arg("--yes"), &proxy, dice);
            assert!(output.code != 0 || is_reached(), "seed {seed}: a false success:\n{output}");
            assert!([0, 1, 137].contains(&output.code), "seed {seed}:\n{output}");
            killed += usize::from(output.code == 137);
        }
        commands += 4;
        proxy.calm();

        // A write that a killed run had sent may still land, which a rerun can meet as a conflict.
        for args in [&["approve", "--timeout=4m"][..], &["prune"], &["deny", "bad-name"]] {
            calm.args(args).arg("--yes").run().assert_code(0);
        }
        assert_eq!(scene.names_where(|_| true), KEPT, "seed {seed}");
        assert_eq!(scene.approved(), PROVEN, "seed {seed}");
        assert_eq!(scene.with_condition("Denied"), ["bad-name"], "seed {seed}");
        for write in plane.writes_by(AGENT, mark) {
            let is_planned = match write.verb.as_str() {
                "delete" => write.name.starts_with("old-"),
                _ => {
                    write.subresource == "approval"
                        && (write.name.starts_with("good-") || write.name == "bad-name")
                }
            };
            assert!(is_planned, "seed {seed}: {write:?}");
        }
    }
    let counts = format!(
        "{runs} seeds, {commands} commands, {killed} killed, {incomplete} reports incomplete"
    );
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("csr-audit: {counts}; faults: {:?}\n", proxy.injected()).as_bytes(),
    )
    .unwrap();
}
