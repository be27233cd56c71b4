//! Planted secrets reach no report, archive or ledger, and masking changes no answer.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use harness::{ControlPlane, Leaf, Pki};
use serde_json::{Value, json};

use crate::{PLUGINS, encode, files, list, plugin, write};

const PROXY: &str = "http://joe:CANARY-PROXY@proxy.example.test:3128";

/// Each labelled form of a secret, as it may stand in a message, a script or a variable.
const FORMS: [&str; 16] = [
    PROXY,
    "joe:CANARY-1@proxy.example.test:3128",
    r"http://CORP\joe:a/CANARY-2\b@proxy.example.test",
    r#"password="a CANARY-3""#,
    "export API_TOKEN='a CANARY-4'",
    "password = CANARY-5",
    "login --password CANARY-6",
    r#"login --password="a CANARY-7""#,
    r#"args: ["--etcd-password", "CANARY-8"]"#,
    "bindPassword: a CANARY-9",
    "  clientSecret: CANARY-10",
    "Authorization: Basic CANARY11==",
    "sent bearer CANARY-12",
    r#"{"auths":{"registry.example.test":{"auth":"CANARY13"}}}"#,
    "    auth: CANARY14",
    "- --password\n- CANARY-15",
];

/// A static pod's manifest with each form, and a flag and its value as two arguments.
fn manifest(revision: u32) -> Value {
    let forms = FORMS.map(|form| form.replace("CANARY", &format!("CANARY{revision}")));
    let variable = |(at, form)| json!({"name": format!("V{at}"), "value": form});
    let env: Vec<Value> = forms.iter().enumerate().map(variable).collect();
    let script = format!("{}\nrun --password \\\n  CANARY{revision}", forms.join("\n"));
    let args = json!([script, "--etcd-password", format!("CANARY{revision}-16")]);
    let mut containers = vec![json!({"name": "kube-apiserver", "args": args, "env": env})];
    if revision > 1 {
        containers.push(json!({"name": "added", "args": args, "env": env}));
    }
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": containers}});
    let name = format!("kube-apiserver-pod-{revision}");
    object(
        "v1",
        "ConfigMap",
        "openshift-kube-apiserver",
        &name,
        json!({"data": {"pod.yaml": pod.to_string()}}),
    )
}

fn object(api_version: &str, kind: &str, namespace: &str, name: &str, mut rest: Value) -> Value {
    rest["apiVersion"] = json!(api_version);
    rest["kind"] = json!(kind);
    rest["metadata"]["name"] = json!(name);
    if !namespace.is_empty() {
        rest["metadata"]["namespace"] = json!(namespace);
    }
    rest
}

fn planted(certificate: &str, key: &str) -> Vec<Value> {
    let message = format!("cannot reach {}", FORMS.join("\n"));
    let overrides = json!({
        "targetconfigcontroller": {"proxy": {"HTTPS_PROXY": PROXY, "HTTP_PROXY": "joe:CANARY-17@gateway.example.test"}},
        "forms": FORMS,
        "extraArguments": ["--etcd-password", "CANARY-18"],
    });
    let condition = |kind: &str, status: &str| json!({"type": kind, "status": status, "reason": "Proxy", "message": message, "lastTransitionTime": "2025-03-01T10:00:00Z"});
    let config = |revision: u32, proxy: &str| {
        let config = match proxy {
            PROXY => overrides.clone(),
            _ => json!({"targetconfigcontroller": {"proxy": {"HTTPS_PROXY": proxy}}}),
        };
        object(
            "v1",
            "ConfigMap",
            "openshift-kube-apiserver",
            &format!("config-{revision}"),
            json!({"data": {"config.yaml": config.to_string()}}),
        )
    };
    let secret = json!({
        "metadata": {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": "CANARY-APPLIED"}},
        "data": {"tls.crt": encode(format!("{certificate}{key}")), "tls.key": encode(key)},
    });
    let operator = json!({
        "spec": {"unsupportedConfigOverrides": overrides},
        "status": {"latestAvailableRevision": 2, "conditions": [condition("StaticPodFallbackRevisionDegraded", "True")], "nodeStatuses": [{
            "nodeName": "m0", "currentRevision": 1, "targetRevision": 2, "lastFailedRevision": 2, "lastFallbackCount": 1,
            "lastFailedReason": "OperandFailedFallback", "lastFailedRevisionErrors": [message], "lastFailedTime": "2025-03-01T10:00:00Z",
        }]},
    });
    let version = json!({"status": {
        "history": [{"state": "Completed", "version": "4.18.1", "image": "r@sha256:aa", "verified": false, "startedTime": "2025-03-01T09:00:00Z"}],
        "conditions": [condition("Upgradeable", "False")],
    }});
    vec![
        object("v1", "Secret", "openshift-etcd", "etcd-peer-m0", secret),
        object(
            "v1",
            "ConfigMap",
            "openshift-etcd",
            "etcd-endpoints",
            json!({"data": {"a1": "192.0.2.10"}}),
        ),
        config(1, "http://old:CANARY-OLD@proxy.example.test"),
        config(2, PROXY),
        manifest(1),
        manifest(2),
        object("operator.openshift.io/v1", "KubeAPIServer", "", "cluster", operator),
        object("config.openshift.io/v1", "ClusterVersion", "", "version", version),
        object(
            "config.openshift.io/v1",
            "ClusterOperator",
            "",
            "dns",
            json!({"status": {"conditions": [condition("Upgradeable", "False"), condition("Degraded", "True")]}}),
        ),
        object(
            "v1",
            "Node",
            "",
            "m0",
            json!({"metadata": {"annotations": {"proxy": PROXY, "note": message}}, "status": {"addresses": [{"type": "InternalIP", "address": "192.0.2.10"}]}}),
        ),
    ]
}

#[test]
fn canaries_reach_no_report_archive_or_ledger() {
    let Some(plane) = ControlPlane::start() else { return };
    let peer = Pki::new("signer").issue(&Leaf::new("peer").sans(["192.0.2.10"]).server().client());
    let objects = planted(&peer.cert_pem, &peer.key_pem);
    objects.iter().for_each(|object| drop(plane.api().create(object)));
    let key_line = peer.key_pem.lines().nth(1).unwrap();
    // The key could start at any offset of a longer base64 text.
    let mut canaries: Vec<String> =
        (0..3).map(|skip| encode(&key_line[skip..])[..40].to_owned()).collect();
    canaries.extend(["CANARY".to_owned(), key_line.to_owned()]);

    let mark = plane.mark();
    let mut everything = String::new();
    for name in PLUGINS.into_iter().chain(["cluster-triage"]) {
        let extra: &[&[&str]] = match name {
            "upgrade-history" => {
                &[&["timeline"], &["timeline", "-o", "html"], &["timeline", "-o", "markdown"]]
            }
            "fallback" => &[
                &["diff"],
                &["diff", "-o", "json"],
                &["revert", "--dry-run"],
                &["revert", "--restore", "--dry-run"],
            ],
            "workload-trace" | "cert-audit" => &[&["-A"], &["-A", "-o", "json"]],
            _ => &[],
        };
        let formats: &[&[&str]] = &[
            &[],
            &["-o", "wide"],
            &["-o", "json"],
            &["-o", "yaml"],
            &["-o", "markdown"],
            &["-o", "prometheus"],
        ];
        let live = plugin(name).kubeconfig(plane.kubeconfig()).args(["--save", "saved.tar.gz"]);
        write(&live, "objects.json", list(objects.clone()).to_string());
        for source in [live.clone(), live.args(["-f", "objects.json"])] {
            for args in formats.iter().chain(extra) {
                let output = source.args(*args).run();
                assert_ne!(output.code, 2, "{output}");
                let archive = std::fs::File::open(source.dir().join("saved.tar.gz")).unwrap();
                assert_eq!(archive.metadata().unwrap().permissions().mode() & 0o777, 0o600);
                let mut seen = output.to_string();
                flate2::read::GzDecoder::new(archive).read_to_string(&mut seen).unwrap();
                for canary in &canaries {
                    assert!(!seen.contains(canary), "{name} {args:?} shows {canary}:\n{seen}");
                }
                everything += &seen;
            }
        }
        assert_eq!(plane.writes_by(&format!("kubectl-{name}"), mark).len(), 0);
    }

    let stored = |run: harness::Plugin, file: &str| {
        let output = run.kubeconfig(plane.kubeconfig()).run();
        output.assert_code(0).assert_lacks("CANARY");
        let stored = files(run.dir()).into_iter().find(|(name, _)| name.ends_with(file));
        let stored = String::from_utf8(stored.unwrap_or_else(|| panic!("{output}")).1).unwrap();
        assert!(stored.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{stored}");
        stored
    };
    let ledger = stored(plugin("upgrade-history").args(["record", "--once", "a.jsonl"]), ".jsonl");
    assert!(!ledger.contains("CANARY") && ledger.contains("password = xxxxx"), "{ledger}");
    let backup = stored(plugin("fallback").args(["revert", "--path", "forms", "--yes"]), ".json");
    assert!(backup.contains("password = CANARY-5") && !backup.contains("xxxxx"), "{backup}");
    // The objects that hold them were read.
    assert!(everything.contains("http://joe:xxxxx@proxy.example.test"));
    assert!(everything.contains(&encode(&peer.cert_pem)));
}

#[test]
fn masking_leaves_a_page_whole_and_keeps_the_cause() {
    let condition = |message| json!({"type": "Degraded", "status": "True", "message": message, "lastTransitionTime": "2025-03-01T10:00:00Z"});
    let operators = [("dns", "cannot get token: Unauthorized"), ("console", "bad password=CANARY")];
    let mut objects = planted("", "");
    objects.retain(|it| it["kind"] == "ClusterVersion");
    objects.extend(operators.map(|(name, message)| {
        let status = json!({"status": {"conditions": [condition(message)]}});
        object("config.openshift.io/v1", "ClusterOperator", "", name, status)
    }));
    let run = plugin("cluster-triage").args(["-f", "a.json", "--now=2025-03-01T12:00:00Z", "-o"]);
    write(&run, "a.json", list(objects).to_string());
    for format in ["wide", "json", "markdown", "html"] {
        let output = run.arg(format).run();
        output.assert_stdout("token: Unauthorized").assert_stdout("password=xxxxx");
        output.assert_lacks("CANARY").assert_lacks("token: xxxxx");
        for tag in ["p", "li", "td", "span", "iframe"] {
            let count = |text: String| output.stdout.matches(&text).count();
            let opened = count(format!("<{tag}>")) + count(format!("<{tag} "));
            assert_eq!(opened, count(format!("</{tag}>")), "{tag} in {output}");
        }
    }
}
