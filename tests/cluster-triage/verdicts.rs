//! A healthy cluster is called healthy, a broken one broken, and the advice does no harm.

use serde_json::{Value, json};

use crate::dump::{Dump, NODES, NOW, POOLS, VERSIONS, assert_verdict, set_condition};
use crate::example;

const HEALTH: &str = "etcd_info/endpoint_health.json";
const AN_HOUR_AGO: &str = "2025-06-01T11:00:00Z";

fn annotate(node: &mut Value, name: &str, value: &str) {
    node["metadata"]["annotations"][format!("machineconfiguration.openshift.io/{name}")] =
        value.into();
}

fn member_health(dump: &Dump) -> Vec<Value> {
    let report = dump.json(&[]).json();
    let members = report["reports"]["etcd-sans"]["members"].as_array().unwrap();
    members.iter().map(|member| member["health"].clone()).collect()
}

fn health_row(member: usize, error: &str) -> Value {
    let endpoint = format!("https://10.0.0.1{member}:2379");
    json!({"endpoint": endpoint, "health": error.is_empty(), "took": "9ms", "error": error})
}

#[test]
fn one_worker_down_is_a_warning_and_all_are_an_error() {
    let dump = Dump::of("healthy");
    dump.remove("namespaces/kube-node-lease");
    let stop = |at: usize| {
        dump.edit(NODES, |nodes| {
            set_condition(&mut nodes[at], "Ready", "Unknown", AN_HOUR_AGO, "");
        })
    };
    assert_verdict(&stop(3).json(&[]), 0, "ATTENTION:");
    let output = stop(4).json(&[]);
    assert_verdict(&output, 3, "BROKEN: all 2 workers are down.");
    for plugin in ["csr-audit", "upgrade-history"] {
        assert_eq!(output.json()["reports"][plugin]["findings"][0]["code"], "no-ready-worker");
    }
}

#[test]
fn a_node_that_fails_is_stuck_only_once_the_install_is_half_an_hour_old() {
    let installing_since = |started: &str| {
        let dump = Dump::of("healthy");
        dump.edit(VERSIONS, |versions| {
            let entry = json!({"state": "Partial", "version": "4.18.5", "startedTime": started});
            versions[0]["status"]["history"] = json!([entry]);
        });
        dump.edit(NODES, |nodes| {
            annotate(&mut nodes[0], "state", "Degraded");
            annotate(&mut nodes[0], "reason", "the ControllerConfig is not found");
        });
        dump.json(&[])
    };
    let young = installing_since("2025-06-01T11:54:00Z");
    assert_verdict(&young, 0, "HEALTHY:");
    young.assert_stdout("The install of 4.18.5 is not finished.");
    installing_since("2025-06-01T11:25:00Z").assert_code(3).assert_finding("update-stalled");
}

#[test]
fn a_node_that_drains_for_a_new_image_is_not_to_be_uncordoned() {
    // It changes its image, enters image mode, or leaves it.
    for (current, desired) in [("os:a", "os:b"), ("", "os:b"), ("os:a", "")] {
        let dump = Dump::of("healthy");
        dump.edit(NODES, |nodes| {
            for node in &mut nodes[3..] {
                annotate(node, "currentImage", current);
                annotate(node, "desiredImage", current);
            }
            annotate(&mut nodes[3], "desiredImage", desired);
            annotate(&mut nodes[3], "desiredDrain", "drain-rendered-worker-1");
            nodes[3]["spec"]["unschedulable"] = true.into();
        });
        dump.edit(POOLS, |pools| set_condition(&mut pools[1], "Updated", "False", NOW, ""));
        let output = dump.json(&["--fail-on", "warning"]);
        let report = output.assert_code(0).assert_lacks("unschedulable").json();
        let nodes = &report["reports"]["upgrade-history"]["nodes"];
        assert_eq!([&nodes[3]["phase"], &nodes[4]["phase"]], ["draining", "pending"]);
    }
}

#[test]
fn a_member_whose_alarms_could_not_be_fetched_is_up() {
    let rows = [0, 1, 2].map(|member| health_row(member, "Unable to fetch the alarm list"));
    let dump = Dump::of("healthy");
    dump.write(HEALTH, json!(rows).to_string()).write("etcd_info/alarm_list.json", "");
    assert_eq!(member_health(&dump), ["healthy"; 3]);
    assert_verdict(&dump.json(&[]), 0, "HEALTHY:");
}

#[test]
fn the_row_of_an_unstarted_member_hides_no_other() {
    let unstarted = json!({"endpoint": "", "health": false, "took": "5s", "error": "timeout"});
    let as_json =
        json!([health_row(0, ""), health_row(1, "timeout"), health_row(2, ""), unstarted]);
    let as_table = "| ENDPOINT | HEALTH | TOOK | ERROR |\n\
        | https://10.0.0.10:2379 | true | 9ms | |\n\
        | https://10.0.0.11:2379 | false | 5s | timeout |\n\
        | https://10.0.0.12:2379 | true | 9ms | |\n\
        | | false | 5s | timeout |\n";
    for reply in [&as_json.to_string(), as_table] {
        let dump = Dump::of("healthy");
        assert_eq!(member_health(dump.write(HEALTH, reply)), ["healthy", "down", "healthy"]);
    }
}

#[test]
fn a_call_without_tls_says_nothing_of_the_member() {
    // The endpoint and the connection's error; then whether the member is down.
    let cases = [
        ("127.0.0.1:2379", "connection closed", false),
        ("127.0.0.1:2379", "error reading server preface: EOF", false),
        ("127.0.0.1:2379", "connect: connection refused", true),
        ("https://127.0.0.1:2379", "connection closed", true),
    ];
    for (endpoint, error, is_down) in cases {
        let warning =
            json!({"level": "warn", "msg": "retrying of unary invoker failed", "error": error});
        let reply =
            format!("{warning}\n{endpoint} is unhealthy: failed to commit proposal: timeout\n");
        let output = Dump::empty().write("health.txt", reply).json(&[]);
        assert_eq!(output.codes().contains(&"member-down".to_owned()), is_down, "{output}");
        output.assert_code(if is_down { 3 } else { 1 });
    }
}

#[test]
fn a_wrong_certificate_is_the_cause_of_a_member_that_is_down() {
    let dump = Dump::of("two-faults");
    let before = dump.json(&[]).json();
    let findings = before["findings"].as_array().unwrap();
    let faulty = findings.iter().find(|finding| finding["code"] == "peer-san-missing").unwrap();
    let rows = [0, 1, 2].map(|member| {
        let is_faulty = faulty["object"] == format!("member/master-{member}");
        health_row(member, if is_faulty { "timeout" } else { "" })
    });
    let report = dump.write(HEALTH, json!(rows).to_string()).json(&[]).json();
    let findings = report["problems"][0]["findings"].as_array().unwrap();
    assert_eq!(findings[0]["code"], "peer-san-missing");
    assert!(findings.iter().any(|finding| finding["code"] == "member-down"), "{findings:#?}");
}

/// Flags outside a command that names its program, in text that suggests what to do.
fn bare_flags(text: &str) -> Vec<String> {
    let outside_commands = text.split('`').step_by(2).flat_map(str::split_whitespace);
    let flags = outside_commands.filter(|word| word.starts_with("--"));
    flags
        .map(|flag| flag.split('=').next().unwrap().trim_end_matches([',', '.', ':']).to_owned())
        .collect()
}

#[test]
fn no_hint_names_a_flag_that_it_would_reject() {
    let run = harness::Plugin::new(crate::BIN);
    let own = run.arg("--help").run().stdout;
    let folders = |path| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let examples = example("healthy").join("../../..");
    let mut hints = 0;
    for case in
        ["csr-audit", "etcd-sans"].into_iter().flat_map(|plugin| folders(examples.join(plugin)))
    {
        let output =
            run.args(["-o", "json", "--off-for", "1d", "-f"]).arg(case.join("input")).run();
        let Ok(report) = serde_json::from_str::<Value>(&output.stdout) else { continue };
        for skipped in report["skipped"].as_array().unwrap() {
            let reason = skipped["reason"].as_str().unwrap();
            hints += reason.matches(" --").count();
            assert!(bare_flags(reason).iter().all(|flag| own.contains(flag)), "{reason}");
        }
    }
    assert!(hints > 50, "only {hints} hints were seen");
}
