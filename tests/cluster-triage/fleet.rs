//! One read of a real API server, and a fleet of contexts of which most fail.

use std::collections::BTreeMap;

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, Port};
use serde_json::{Value, json};

use crate::dump::{Dump, NOW, POOLS};
use crate::failed_reads::{healthy_cluster, is_for_a_kubelet};
use crate::{AGENT, BIN, PARTS, example, plugin};

/// Loads the healthy example's operators, as a cluster with no nodes of its own.
fn load(plane: &ControlPlane) {
    for file in ["clusterversions", "clusteroperators", "infrastructures"] {
        let folder = example("healthy").join("cluster-scoped-resources/config.openshift.io");
        plane.api().create_from(folder.join(format!("{file}.yaml")));
    }
}

/// One kubeconfig with a context for each of these.
fn merged(kubeconfigs: &[(&str, Value)]) -> Value {
    let each = |entry: &dyn Fn(&str, &Value) -> Value| -> Value {
        kubeconfigs.iter().map(|(name, config)| entry(name, config)).collect()
    };
    json!({
        "apiVersion": "v1", "kind": "Config",
        "clusters": each(&|name, it| json!({"name": name, "cluster": it["clusters"][0]["cluster"]})),
        "users": each(&|name, it| json!({"name": name, "user": it["users"][0]["user"]})),
        "contexts": each(&|name, _| json!({"name": name, "context": {"cluster": name, "user": name}})),
    })
}

fn read(path: impl AsRef<std::path::Path>) -> Value {
    serde_saphyr::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn a_failing_context_costs_only_its_own_row_and_each_list_is_read_once() {
    let Some(plane) = ControlPlane::start() else { return };
    load(&plane);
    let (stalled, closed) = (FaultyProxy::start(&plane.admin()), Port::reserve());
    stalled.always(Fault::Stall, |_| true);
    let with_user = |user: Value| {
        let mut config = read(plane.kubeconfig());
        config["users"][0]["user"] = user;
        config
    };
    let prompt = json!({"exec": {
        "apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "IfAvailable",
        "command": "/bin/sh", "args": ["-c", "echo Password: >&2; read password"],
    }});
    let mut config = merged(&[
        ("prod-healthy", read(plane.kubeconfig())),
        ("prod-forbidden", read(plane.user("nobody").kubeconfig())),
        (
            "prod-dead",
            read(plane.admin().kubeconfig_via(&format!("https://127.0.0.1:{}", closed.number()))),
        ),
        ("prod-stalled", read(stalled.kubeconfig())),
        ("prod-expired", with_user(json!({"token": "CANARY"}))),
        ("prod-prompting", with_user(prompt)),
        ("test", read(plane.kubeconfig())),
    ]);
    let twin = json!({"name": "prod-twin", "context": {"cluster": "prod-healthy", "user": "prod-healthy", "namespace": "other"}});
    config["contexts"].as_array_mut().unwrap().push(twin);
    let run = Plugin::new(BIN);
    let kubeconfig = run.dir().join("config");
    std::fs::write(&kubeconfig, config.to_string()).unwrap();
    let flags = ["--contexts", "prod-*", "--request-timeout", "15s", "-o", "json"];
    let run = run.kubeconfig(&kubeconfig).args(flags);

    let mark = plane.mark();
    let output = run.run();
    let report = output.assert_code(1).assert_lacks("CANARY").json();
    assert!(!output.stderr.contains("Password:"), "{output}");
    let rows = report["clusters"].as_array().unwrap();
    let expected = [
        ("prod-dead", 1, "refused"),
        ("prod-expired", 1, "401"),
        ("prod-forbidden", 1, "may not"),
        ("prod-prompting", 1, "credential helper"),
        ("prod-stalled", 1, "15s"),
        ("prod-healthy", 0, "updates"),
    ];
    assert_eq!(rows.len(), expected.len(), "{output}");
    for (row, (name, exit, words)) in rows.iter().zip(expected) {
        assert_eq!(
            (&row["name"], &row["exit"]),
            (&json!(name), &json!(exit)),
            "{}",
            row["summary"]
        );
        assert!(row["summary"].as_str().unwrap().contains(words), "{}", row["summary"]);
    }
    let healthy = &rows[5];
    assert_eq!(
        (&healthy["version"], &healthy["alsoNamed"]),
        (&json!("4.18.5"), &json!(["prod-twin"]))
    );
    assert_eq!(healthy["report"]["cluster"]["context"], "prod-healthy");

    let admin = plane.admin();
    let mut reads: BTreeMap<String, usize> = BTreeMap::new();
    for request in plane.requests_by(AGENT, mark).into_iter().filter(|it| it.user == admin.name()) {
        *reads.entry(request.uri).or_default() += 1;
    }
    assert!(reads.len() > 15 && reads.values().all(|times| *times == 1), "{reads:#?}");
    assert_eq!(plane.writes_by(AGENT, mark), []);

    for name in PARTS {
        let (plugin, _folder) = plugin(name);
        let rows = plugin
            .kubeconfig(&kubeconfig)
            .args(["--contexts", "prod-d*,test", "-o", "json"])
            .run()
            .json();
        let names: Vec<&Value> =
            rows["clusters"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        assert_eq!(names, [&json!("prod-dead"), &json!("test")], "{name}");
    }
}

#[test]
fn a_cluster_whose_kubelets_hang_keeps_its_findings() {
    let Some(plane) = healthy_cluster() else { return };
    let down =
        json!({"type": "Ready", "status": "Unknown", "lastTransitionTime": "2025-06-01T11:00:00Z"});
    plane.api().patch_status("/api/v1/nodes/master-2", &json!({"status": {"conditions": [down]}}));
    let proxy = FaultyProxy::start_plain(&plane.admin());
    proxy.always(Fault::Stall, is_for_a_kubelet);
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW, "-o", "json"]);
    let report = run.args(["--all-contexts", "--request-timeout=8s"]).run().assert_code(3).json();
    assert_eq!(report["clusters"][0]["report"]["state"], "broken");

    // Each exec has the time of one request.
    let output = run.arg("--request-timeout=4s").run();
    output.assert_code(3).assert_stdout("etcd-master-0: no answer within 4s");
}

#[test]
fn clusters_that_share_an_address_or_a_name_each_get_a_row() {
    let (run, ports) = (Plugin::new(BIN), [Port::reserve(), Port::reserve()]);
    let [one, other] = ports.each_ref().map(|port| format!("http://127.0.0.1:{}", port.number()));
    let cluster =
        |cluster: Value| json!({"clusters": [{"cluster": cluster}], "users": [{"user": {}}]});
    let names = |files: &[Value]| {
        for (at, config) in files.iter().enumerate() {
            std::fs::write(run.dir().join(at.to_string()), config.to_string()).unwrap();
        }
        let paths: Vec<String> = (0..files.len()).map(|at| at.to_string()).collect();
        let report =
            run.kubeconfig(paths.join(":")).args(["--all-contexts", "-o", "json"]).run().json();
        let rows = report["clusters"].as_array().unwrap().iter();
        rows.map(|row| row["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };

    let behind = |proxy: &str| cluster(json!({"server": one, "proxy-url": proxy}));
    let mut proxied = merged(&[("a", behind(&one)), ("b", behind(&other))]);
    proxied["contexts"][1]["context"]["user"] = "a".into();
    assert_eq!(names(&[proxied]), ["a", "b"]);

    let admin = |server: &str| merged(&[("admin", cluster(json!({"server": server})))]);
    assert_eq!(names(&[admin(&one), admin(&other), admin(&one)]), ["admin", "admin (1)"]);
    let mut renamed = admin(&other);
    renamed["contexts"][0]["name"] = "second".into();
    assert_eq!(names(&[admin(&one), renamed]), ["admin", "second (1)"]);
}

#[test]
fn only_a_whole_row_without_warnings_has_passed() {
    let (warned, partial) = (Dump::of("healthy"), Dump::of("healthy"));
    warned.edit(POOLS, |pools| pools[1]["spec"]["paused"] = true.into());
    partial.remove(POOLS);
    let dumps = [warned.path(""), partial.path(""), example("healthy")];
    let summary =
        "3 dumps: 0 with findings, 0 with no answer, 1 with warnings, 1 partly checked, 1 passed.";
    Plugin::new(BIN).arg("--each").args(dumps).run().assert_code(0).assert_stdout(summary);
}

#[test]
fn an_interrupt_ends_the_credential_helpers_and_prints_the_rows() {
    let (run, closed) = (Plugin::new(BIN), Port::reserve());
    let (kubeconfig, pid) = (run.dir().join("config"), run.dir().join("pid"));
    let helper = json!({"exec": {
        "apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "Never",
        "command": "/bin/sh", "args": ["-c", format!("echo $$ >{}; /bin/sleep 600", pid.display())],
    }});
    let server = json!({"server": format!("https://127.0.0.1:{}", closed.number())});
    let config = json!({"clusters": [{"cluster": server}], "users": [{"user": helper}]});
    std::fs::write(&kubeconfig, merged(&[("waiting", config)]).to_string()).unwrap();

    let flags = ["--all-contexts", "--request-timeout", "10m"];
    let mut running = run.kubeconfig(&kubeconfig).args(flags).spawn();
    let pid = || std::fs::read_to_string(&pid).unwrap_or_default();
    harness::eventually("the helper starts", || pid().ends_with('\n'));
    running.signal("INT");
    running.wait().assert_code(1).assert_stdout("interrupted before the cluster answered");
    let state = || std::fs::read_to_string(format!("/proc/{}/stat", pid().trim()));
    harness::eventually("the helper ends", || !state().is_ok_and(|it| !it.contains(") Z ")));
}

#[test]
fn on_plain_kubernetes_the_openshift_plugins_do_not_apply() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let output = Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args(["-o", "json"]).run();
    let report = output.assert_code(0).json();
    for name in ["fallback", "upgrade-history"] {
        assert!(report["reports"][name]["notApplicable"].is_string(), "{output}");
        assert!(output.skipped().iter().all(|check| !check.starts_with(name)), "{output}");
    }
}

#[test]
fn a_fleet_refuses_writes_and_the_flags_of_one_cluster() {
    let dump = example("healthy").display().to_string();
    let refused: [(&str, &[&str]); 10] = [
        ("cluster-triage", &["--all-contexts", "--token", "t"]),
        ("cluster-triage", &["--all-contexts", "--each", &dump]),
        ("cluster-triage", &["--save", "x.tar.gz", "--each", &dump]),
        ("cluster-triage", &["--parallel", "2"]),
        ("csr-audit", &["approve", "--yes", "--all-contexts"]),
        ("csr-audit", &["--metrics-url", "https://127.0.0.1:1", "--all-contexts"]),
        ("etcd-sans", &["--endpoints", "http://127.0.0.1:1", "--all-contexts"]),
        ("fallback", &["revert", "--dry-run", "--each", &dump]),
        ("fallback", &["wait", "--all-contexts"]),
        ("upgrade-history", &["record", "ledger.jsonl", "--all-contexts"]),
    ];
    for (name, args) in refused {
        let (plugin, _folder) = plugin(name);
        plugin.args(args).run().assert_code(2).assert_stderr("--each");
    }
}
