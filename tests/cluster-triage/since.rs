//! `--since`, on dumps. `watch.rs` has it on a cluster.

use std::fs;

use harness::{Output, Plugin};
use serde_json::{Value, json};

use crate::dump::{Dump, NODES, OPERATORS, VERSIONS, set_condition};
use crate::{BIN, example};

/// Each problem's change, and the causes of those that are resolved and unknown.
pub fn changes(output: &Output) -> Value {
    let report = output.json();
    let of = |list: &str, field: &str| {
        Value::from_iter(report[list].as_array().unwrap().iter().map(|it| it[field].clone()))
    };
    json!([of("problems", "change"), of("resolved", "cause"), of("unknown", "cause")])
}

fn since(later: &Dump, earlier: &Dump) -> Output {
    later.json(&["--since", earlier.path("").to_str().unwrap()])
}

fn with_ingress(kind: &'static str, status: &'static str) -> Dump {
    let dump = Dump::of("healthy");
    dump.edit(OPERATORS, |all| {
        let ingress = all.iter_mut().find(|it| it["metadata"]["name"] == "ingress").unwrap();
        set_condition(ingress, kind, status, "2025-06-01T10:00:00Z", "it fails");
    });
    dump
}

#[test]
fn a_problem_is_new_the_same_worse_or_resolved() {
    let healthy = Dump::of("healthy");
    let (degraded, down) = (with_ingress("Degraded", "True"), with_ingress("Available", "False"));
    assert_eq!(changes(&since(&degraded, &healthy)), json!([["new"], [], []]));
    assert_eq!(changes(&since(&degraded, &degraded)), json!([["same"], [], []]));
    assert_eq!(changes(&since(&down, &degraded)), json!([["worse"], [], []]));
    assert_eq!(
        changes(since(&healthy, &down).assert_code(0)),
        json!([[], ["clusteroperator/ingress"], []])
    );
    let report = healthy.write("../earlier.json", down.json(&[]).stdout).path("../earlier.json");
    let ignoring = down.json(&["--ignore=operator-unhealthy", "--since", report.to_str().unwrap()]);
    assert_eq!(changes(&ignoring), json!([[], [], []]));
    assert!(healthy.json(&[]).json().get("resolved").is_none());
}

#[test]
fn a_report_an_archive_and_a_dump_give_the_same_answer() {
    let (earlier, later) = (Dump::of("two-faults"), Dump::of("master-down"));
    let run = Plugin::new(BIN).arg("-f").arg(earlier.path(""));
    let report = run.args(["-o", "json", "--save", "saved.tar.gz"]).run().stdout;
    let pasted = format!("$ kubectl cluster-triage -o json\n{report}").replace('\n', "\r\n");
    let utf16 =
        Vec::from_iter(format!("\u{feff}{pasted}").encode_utf16().flat_map(u16::to_le_bytes));
    let yaml = run.args(["-o", "yaml"]).run().stdout;
    for (name, content) in [
        ("d.md", format!("```json\n{report}```\n").into_bytes()),
        ("a.json", report.into_bytes()),
        ("b.txt", utf16),
        ("c.yaml", yaml.into_bytes()),
    ] {
        fs::write(run.dir().join(name), content).unwrap();
    }
    let expected = since(&later, &earlier).json();
    assert_eq!(expected["problems"][0]["change"], "new");
    let node =
        json!({"topic": "node", "object": "node/worker-0", "from": "NotReady", "to": "Ready"});
    let differences = expected["differences"].as_array().unwrap();
    assert!(
        differences.contains(&node) && differences.iter().any(|it| it["topic"] == "revision"),
        "{differences:?}"
    );
    for name in ["a.json", "b.txt", "c.yaml", "d.md", "saved.tar.gz"] {
        assert_eq!(
            later.json(&["--since", run.dir().join(name).to_str().unwrap()]).json(),
            expected,
            "{name}"
        );
    }
}

/// Each file of a broken dump is removed in turn, and then each folder. Nothing was repaired.
#[test]
fn lost_evidence_resolves_nothing() {
    for case in ["two-faults", "bad-override", "blocked-drain"] {
        let whole = Dump::of(case);
        whole.write("earlier.json", whole.json(&[]).stdout);
        let earlier = whole.path("earlier.json");
        let mut parts =
            Vec::from_iter(harness::files(&example(case)).into_iter().map(|(file, _)| file));
        parts.extend(["namespaces", "cluster-scoped-resources"].map(String::from));
        let mut unknown = 0;
        for part in parts {
            let output = Dump::of(case).remove(&part).json(&["--since", earlier.to_str().unwrap()]);
            assert_eq!(changes(&output)[1], json!([]), "{case} without {part}");
            unknown += changes(&output)[2].as_array().unwrap().len();
        }
        assert!(unknown > 0, "{case}");
    }
}

#[test]
fn a_workload_that_the_later_dump_lacks_is_unknown() {
    let changed = harness::root().join("tests/examples/cluster-triage/routers-crash/changes");
    let earlier =
        Plugin::new(BIN).args(["-o", "json", "-f"]).arg(example("healthy")).arg("-f").arg(&changed);
    fs::write(earlier.dir().join("earlier.json"), earlier.run().stdout).unwrap();
    let flags = ["--since".to_owned(), earlier.dir().join("earlier.json").display().to_string()];
    let (later, flags) = (Dump::of("healthy"), flags.each_ref().map(|it| &**it));
    let routers = "deployment/openshift-ingress/router-default";
    assert_eq!(changes(&later.json(&flags)), json!([[], [], [routers]]));

    let file = "namespaces/openshift-ingress/apps/deployments.yaml";
    later.write(file, fs::read(changed.join(file)).unwrap()).edit(file, |all| {
        let counts = ["replicas", "readyReplicas", "updatedReplicas", "availableReplicas"];
        all[0]["status"] =
            Value::from_iter(counts.map(|it| (it, all[0]["spec"]["replicas"].clone())));
    });
    assert_eq!(changes(&later.json(&flags)), json!([[], [routers], []]));
}

#[test]
fn a_gate_that_is_not_asked_again_resolves_nothing() {
    let dump = Dump::of("healthy");
    for gate in ["--to=4.20.1", "--off-for=60d"] {
        let earlier = Dump::empty();
        earlier.write("report.json", dump.json(&[gate]).assert_code(3).stdout.clone());
        let found =
            changes(&dump.json(&["--since", earlier.path("report.json").to_str().unwrap()]));
        assert!(found[1] == json!([]) && found[2] != json!([]), "{gate}: {found}");
    }
}

#[test]
fn a_file_that_cannot_be_compared_is_refused_with_its_name() {
    let (dump, files) = (Dump::of("healthy"), Dump::empty());
    let report = dump.json(&[]).stdout;
    let id = dump.json(&[]).json()["cluster"]["id"].as_str().unwrap().to_owned();
    for (content, why) in [
        (report.replace(&id, "other"), "it is of another cluster: its cluster ID is other"),
        (
            report.replace("2025-06-01T12:00:00Z", "2025-06-02T12:00:00Z"),
            "give the older one to --since",
        ),
        (report[..report.len() / 2].to_owned(), "the report is damaged"),
        (
            dump.json(&[]).json()["reports"]["fallback"].to_string(),
            "it is a report of the kind Fallback",
        ),
        (dump.table(&[]).stdout, "it is not one of these"),
        (
            json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}}).to_string(),
            "it has nothing to compare with",
        ),
    ] {
        let file = files.write("earlier.json", content).path("earlier.json");
        let output = dump.table(&["--since", file.to_str().unwrap()]);
        assert_eq!(
            output.assert_code(1).assert_stderr("earlier.json: ").assert_stderr(why).stdout,
            ""
        );
    }
    Plugin::new(BIN).args(["--since", "a", "--each", "b"]).run().assert_code(2);
}

#[test]
fn without_an_id_a_cluster_is_known_by_kube_system_or_its_nodes() {
    let plain = |uid: Option<&str>, node: &str| {
        let dump = Dump::empty();
        let mut nodes = crate::dump::healthy_items(NODES);
        nodes.truncate(1);
        nodes[0]["metadata"]["name"] = node.into();
        let metadata = json!({"name": "kube-system", "uid": uid});
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata});
        dump.write_list("nodes.json", &nodes).write_list("namespaces.json", &[namespace]);
        dump.write("csrs.json", r#"{"apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequestList", "items": []}"#);
        dump
    };
    since(&plain(Some("1"), "a"), &plain(Some("2"), "a"))
        .assert_stderr("its UID of kube-system is 2");
    since(&plain(None, "a"), &plain(None, "b")).assert_stderr("its nodes are b");
    let replaced = since(&plain(Some("1"), "a"), &plain(Some("1"), "b")).json();
    assert_eq!(
        replaced["differences"][1],
        json!({"topic": "node", "object": "node/b", "from": "Ready", "to": null})
    );
}

#[test]
fn a_new_version_is_a_difference() {
    let later = Dump::of("healthy");
    later.edit(VERSIONS, |all| all[0]["status"]["history"][0]["version"] = "4.18.6".into());
    let expected =
        json!({"topic": "version", "object": "cluster", "from": "4.18.5", "to": "4.18.6"});
    assert_eq!(since(&later, &Dump::of("healthy")).json()["differences"][0], expected);
}
