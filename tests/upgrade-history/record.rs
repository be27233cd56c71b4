//! `record` against a real API server.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, eventually};
use serde_json::{Value, json};

use crate::cluster::{self, Operator};
use crate::{BIN, example, findings, items, operator};

const LEDGER: &str = "update.jsonl";

#[test]
fn a_scripted_update_is_recorded_through_an_outage_and_a_kill() {
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    cluster::install(&api);
    let mut operators: Vec<_> =
        (0..30).map(|n| Operator::create(&api, &format!("op-{n:02}"))).collect();
    let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
    let ledger = || fs::read_to_string(plugin.dir().join(LEDGER)).unwrap();
    let recorded =
        |text: &str| eventually(&format!("the ledger has {text}"), || ledger().contains(text));
    let record = plugin.args(["record", LEDGER]);
    let roll_out = |operators: &mut [Operator], message: &str| {
        for operator in operators {
            operator.set("Progressing", "True", "rolling out").write();
            operator.set("Progressing", "False", "").at_new_version().write();
        }
        // Watches keep their order, so this shows that all before it has arrived.
        api.patch_status("/apis/config.openshift.io/v1/clusteroperators/op-29",
            &json!({"status": {"versions": [{"name": "operator", "version": cluster::OLD}, {"name": "step", "version": message}]}}));
        recorded(message);
    };

    let mut recorder = record.spawn();
    recorder.wait_for("Recording 30 operators");
    record.run().assert_code(1).assert_stderr("another recorder is writing");
    cluster::force_update(&api);
    recorded("AdminAckRequired");
    operators[0]
        .set("Progressing", "True", "the DaemonSet is rolling out")
        .write()
        .at_new_version()
        .write();
    let reported = Instant::now();
    roll_out(&mut operators[2..10], "first third");

    let blip = Instant::now();
    operators[1].set("Available", "False", "no pods behind http://u:CANARY@proxy.test").write();
    let lost = cluster::now();
    sleep(Duration::from_millis(200));
    operators[1].set("Available", "True", "").write();
    let blip = blip.elapsed();
    operators[1].tell(r#"Available changed from True to False ("no pods")"#, &lost);
    sleep(Duration::from_secs(7).saturating_sub(reported.elapsed()));
    operators[0].set("Progressing", "False", "").write();
    roll_out(&mut operators[1..2], "before the outage");

    plane.stop_api();
    recorder.wait_for("Not recording clusteroperators");
    plane.start_api();
    recorder.wait_for("Resumed recording clusteroperators");
    recorder.wait_for("Resumed recording clusterversions");
    roll_out(&mut operators[10..20], "second third");

    assert_eq!(recorder.kill().code, 137);
    let whole = ledger();
    fs::write(plugin.dir().join(LEDGER), format!("{whole}{{\"format\":\"cluster-tri")).unwrap();
    operators[20].set("Degraded", "True", "unseen").write().set("Degraded", "False", "").write();
    let mut recorder = record.spawn();
    recorder.wait_for("Recording 30 operators");
    roll_out(&mut operators[20..29], "last third");
    operators[29].set("Progressing", "False", "all done").at_new_version().write();
    recorded("all done");
    cluster::complete_and_forget(&api);
    recorded(
        r#""version":"4.18.5","image":"registry.example.test/release@sha256:4.18.5","state":"Completed""#,
    );
    recorder.signal("TERM");
    recorder.wait().assert_code(0);

    assert!(ledger().starts_with(&whole) && !ledger().contains("CANARY"));
    assert!(ledger().lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    assert_eq!(plugin.dir().join(LEDGER).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let from_ledger = plugin.args(["-f", LEDGER]);
    check_timeline(&from_ledger.args(["timeline", "-o", "json"]).run().json(), blip);
    let waived =
        |plugin: &Plugin| plugin.args(["-o", "json"]).run().json()["updates"][0]["waived"].clone();
    assert_eq!(waived(&plugin), json!([]));
    assert_eq!(waived(&from_ledger)[0]["reason"], "AdminAckRequired");

    record.arg("--once").run().assert_code(0).assert_stderr("Recorded 0 changes");
    api.delete("/apis/config.openshift.io/v1/clusteroperators/op-05");
    record.arg("--once").run().assert_code(0).assert_stderr("Recorded 1 change ");
    api.patch(cluster::VERSION, &json!({"spec": {"clusterID": "two"}}));
    record.arg("--once").run().assert_code(1).assert_stderr("the ledger of cluster one");
    other_files_are_left_alone(&plugin);
}

fn check_timeline(report: &Value, blip: Duration) {
    let expected = [
        "version-reported-early clusteroperator/op-00",
        "available-flapped clusteroperator/op-01",
        "went-degraded clusteroperator/op-20",
    ];
    assert_eq!(findings(report), expected);
    assert_eq!(items(&report["operators"]).len(), 30);
    for operator in items(&report["operators"]) {
        assert!(operator["hasData"] == true && operator["levelledAt"].is_string(), "{operator:#}");
        assert_eq!(operator["availableLosses"], u32::from(operator["name"] == "op-01"));
    }
    let spans = items(&operator(report, "op-01")["spans"]);
    let loss = spans.iter().find(|span| span["kind"] == "unavailable").unwrap();
    // The recorder times each notice as it arrives, which a loaded machine delays.
    assert!(loss["seconds"].as_f64().unwrap() <= blip.as_secs_f64() + 3.0, "{loss}");
    assert_eq!(loss["during"], "update");
    let gaps = items(&report["gaps"]);
    assert!(gaps.iter().all(|gap| gap["to"].is_string()), "{gaps:?}");
    assert!(gaps[0]["reason"].as_str().unwrap().contains("cannot read"), "{gaps:?}");
    assert!(gaps[gaps.len() - 1]["reason"].as_str().unwrap().contains("killed"), "{gaps:?}");
}

fn other_files_are_left_alone(plugin: &Plugin) {
    let newer = fs::read_to_string(example("ledger-damaged").join("newer.jsonl")).unwrap();
    for (content, cause) in
        [("notes without a line end", "not a ledger"), (&newer, "format version 2")]
    {
        let file = plugin.dir().join("other");
        fs::write(&file, content).unwrap();
        plugin.args(["record", "other", "--once"]).run().assert_code(1).assert_stderr(cause);
        assert_eq!(fs::read_to_string(file).unwrap(), content);
    }
}

#[test]
fn a_recorder_fails_when_its_ledger_is_taken_away() {
    let Some(plane) = ControlPlane::start() else { return };
    cluster::install(&plane.api());
    Operator::create(&plane.api(), "etcd");
    type Act = fn(&Path);
    let cases: [(Act, &str); 4] = [
        (|file| fs::remove_file(file).unwrap(), "removed or renamed"),
        (|file| fs::rename(file, file.with_extension("old")).unwrap(), "removed or renamed"),
        (|file| fs::write(file, "").unwrap(), "changed by another program"),
        (
            |file| {
                fs::copy(file, file.with_extension("new")).unwrap();
                fs::rename(file.with_extension("new"), file).unwrap();
            },
            "replaced",
        ),
    ];
    for (index, (act, cause)) in cases.into_iter().enumerate() {
        let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
        let mut recorder = plugin.args(["record", LEDGER]).spawn();
        recorder.wait_for("Recording 1 operator");
        act(&plugin.dir().join(LEDGER));
        // It notices by itself, and also if it is stopped before that.
        if index == 0 {
            recorder.signal("TERM");
        }
        recorder.wait().assert_code(1).assert_stderr(cause).assert_lacks("Recorded ");
    }
}

#[test]
fn only_a_whole_list_in_a_ledger_counts_as_every_operator() {
    let line = |mut record: Value| {
        let head = json!({"format": "cluster-triage/ledger", "formatVersion": 1, "at": "2025-03-04T10:00:00Z"});
        record.as_object_mut().unwrap().extend(head.as_object().unwrap().clone());
        format!("{record}\n")
    };
    let [start, version] = [
        json!({"type": "start", "once": true}),
        json!({"type": "cluster-version", "listed": true, "object": {}}),
    ]
    .map(line);
    let [a, b] = ["a", "b"].map(|name| {
        line(json!({"type": "cluster-operator", "listed": true, "object": {"metadata": {"name": name}}}))
    });
    let [two, uncounted, replayed] = [(false, Some(2)), (false, None), (true, None)].map(|(replayed, count)| {
        line(json!({"type": "synced", "stream": "clusteroperators", "replayed": replayed, "count": count}))
    });
    let damaged = "{\"format\":\"cluster-tri\n".to_owned();
    let cases = [
        (vec![&start, &version, &a, &b, &two], true),
        (vec![&start, &version, &a, &b, &uncounted], true),
        (vec![&a], false),
        (vec![&start, &version, &a], false),
        (vec![&start, &version, &b, &two], false),
        (vec![&version, &b, &uncounted], false),
        (vec![&start, &b, &uncounted], false),
        (vec![&start, &version, &damaged, &b, &uncounted], false),
        (vec![&start, &version, &a, &replayed], false),
    ];
    for (lines, is_whole) in cases {
        let ledger: String = lines.into_iter().cloned().collect();
        let plugin = Plugin::new(BIN).args(["timeline", "-o", "json", "-f", "-"]);
        let report = plugin.stdin(&ledger).run().json();
        let admits_it = items(&report["skipped"]).iter().any(|it| it["check"] == "operators");
        assert_eq!(admits_it, !is_whole, "{ledger}");
    }
}

#[test]
fn flags_that_record_cannot_honour_are_refused() {
    let record = Plugin::new(BIN).args(["record", LEDGER]);
    for flag in ["-ojson", "--save=saved.tar.gz", "--now=2025-01-01T00:00:00Z", "--from=dump"] {
        record.arg(flag).run().assert_code(2);
    }
    assert!(!record.dir().join(LEDGER).exists());
}

#[test]
fn recording_goes_on_after_a_restore_of_etcd_and_admits_the_gap() {
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    cluster::install(&api);
    let mut ingress = Operator::create(&api, "ingress");
    plane.back_up_etcd();
    let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
    let ledger = || fs::read_to_string(plugin.dir().join(LEDGER)).unwrap();
    let mut recorder = plugin.args(["record", LEDGER]).spawn();
    recorder.wait_for("Recording 1 operator");

    // The server comes back behind the watch's version, and then ahead of it.
    for (other_writes, message) in [(0, "no router runs"), (300, "no route answers")] {
        for turn in 0..30 {
            ingress.set("Available", "True", &format!("before {message} {turn}")).write();
        }
        eventually("it is up to date", || ledger().contains(&format!("before {message} 29")));
        plane.restore_etcd(other_writes);
        ingress.set("Available", "False", message).write();
        eventually(message, || ledger().contains(&format!("\"message\":\"{message}\"")));
    }
    recorder.signal("TERM");
    recorder.wait().assert_code(0).assert_stderr("as after a restore of etcd");
    let report = plugin.args(["timeline", "-o", "json", "-f", LEDGER]).run().json();
    assert!(items(&report["gaps"]).iter().all(|gap| gap["replayed"] == false), "{report:#}");
    plugin
        .args(["timeline", "-f", LEDGER])
        .run()
        .assert_stdout("has a gap")
        .assert_lacks("was lost");
}

#[test]
fn recording_resumes_only_once_the_server_has_said_what_it_can_replay() {
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    cluster::install(&api);
    let mut ingress = Operator::create(&api, "ingress");
    let proxy = FaultyProxy::start(&plane.admin());
    // A server that was restarted has lost the changes. It says so only after its 200.
    for (changes, restarts) in [(false, false), (true, false), (true, true)] {
        let plugin = Plugin::new(BIN).kubeconfig(proxy.kubeconfig());
        let ledger = || fs::read_to_string(plugin.dir().join(LEDGER)).unwrap();
        proxy.always(Fault::Forbidden, |request| {
            request.is_stream() && request.path().ends_with("/clusteroperators")
        });
        let mut recorder = plugin.args(["record", LEDGER]).spawn();
        recorder.wait_for("Not recording clusteroperators");
        if changes {
            ingress.set("Available", "False", "in the gap").write();
            ingress.set("Available", "True", "").write();
        }
        if restarts {
            plane.stop_api();
            plane.start_api();
        }
        proxy.calm();
        recorder.wait_for("Resumed recording clusteroperators");
        ingress.set("Progressing", "True", "after the gap").write();
        ingress.set("Progressing", "False", "").write();
        eventually("the next change is recorded", || ledger().contains("after the gap"));

        let ledger = ledger();
        assert_eq!(operators_replayed(&ledger), [false, !restarts], "{ledger}");
        assert_eq!(ledger.contains("in the gap"), changes && !restarts, "{ledger}");
    }
}

/// What each `synced` record of the operators says. The first ends the recorder's start.
fn operators_replayed(ledger: &str) -> Vec<bool> {
    let records = ledger.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    records
        .filter(|record| record["type"] == "synced" && record["stream"] == "clusteroperators")
        .map(|record| record["replayed"] == true)
        .collect()
}
