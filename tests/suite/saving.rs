//! `--save` stores only what was used, changes no answer, and never costs an earlier archive.

use std::io::Read;

use harness::{ControlPlane, Fault, FaultyProxy, Output, Plugin};
use serde_json::{Value, json};

use crate::{csr, demo, files, gzip, list, plugin, request_names, tar, write};

const SAVED: &str = "saved.tar.gz";
const SAVE: &str = "--save=saved.tar.gz";

fn unpacked(run: &Plugin) -> Vec<(String, Vec<u8>)> {
    let file = std::fs::File::open(run.dir().join(SAVED)).unwrap();
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file));
    let entry = |mut entry: tar::Entry<_>| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        (entry.path().unwrap().display().to_string(), bytes)
    };
    archive.entries().unwrap().map(Result::unwrap).map(entry).collect()
}

#[track_caller]
fn assert_no_canary(run: &Plugin) {
    for (name, bytes) in unpacked(run) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(!text.contains("CANARY"), "{name} has it:\n{text}");
    }
}

/// What a report found, without the name of its input.
fn answer(output: &Output) -> Value {
    let report = output.json();
    let findings = report["findings"].as_array().into_iter().flatten();
    let findings = Vec::from_iter(findings.map(|it| [&it["code"], &it["object"], &it["message"]]));
    json!([output.code, report["summary"], findings, output.skipped()])
}

/// Adds what no plugin reads, and what no mask would recognise.
fn plant(object: &mut Value) {
    object["metadata"]["annotations"]["example.test/note"] = "CANARY".into();
    for part in ["metadata", "spec", "status"] {
        object[part]["unknown"] = "CANARY".into();
    }
}

#[test]
fn no_field_that_is_not_used_is_saved() {
    let run = plugin("cluster-triage").args(["-o", "json"]);
    for (path, bytes) in files(&demo("cluster-triage")) {
        let text = String::from_utf8(bytes).unwrap();
        let content = if path.ends_with(".yaml") {
            let mut document: Value = serde_saphyr::from_str(&text).unwrap();
            match document.get_mut("items") {
                Some(items) => items.as_array_mut().into_iter().flatten().for_each(plant),
                None => plant(&mut document),
            }
            document.to_string()
        } else {
            text.replace("\"alertname\"", "\"unknown\": \"CANARY\", \"alertname\"")
        };
        write(&run, &format!("dump/{path}"), content);
    }
    let mut nodes = String::from("name,address,bmc login\n");
    nodes += "worker-0,10.0.1.10,CANARY\n";
    write(&run, "nodes.csv", nodes);
    let series = |name| json!({"metric": {"__name__": name, "a": "CANARY"}, "value": [1.0, "7"]});
    let result = [series("mapi_current_pending_csr"), series("CANARY")];
    write(
        &run,
        "dump/query.json",
        json!({"data": {"resultType": "vector", "result": result}}).to_string(),
    );

    let first = run.args(["-f", "dump", SAVE]).run();
    assert_no_canary(&run);
    assert_eq!(answer(&run.args(["-f", SAVED]).run()), answer(first.assert_code(3)));

    let audit = plugin("csr-audit").current_dir(run.dir()).args(["-o", "json"]);
    let first = audit.args(["-f", "dump", "--expect=nodes.csv", SAVE]).run();
    assert_no_canary(&run);
    let again = audit.args(["-f", SAVED]).run();
    assert_eq!(again.json()["requests"], first.json()["requests"]);
    assert_eq!(again.json()["pendingMetric"]["reported"], 7);
    // It lacks fields that another plugin reads, and that must not look like empty ones.
    let other = plugin("upgrade-history").current_dir(run.dir()).args(["-f", SAVED]).run();
    other.assert_stdout("skipped nodes: csr-audit saved nodes without");
}

#[test]
fn no_approval_from_an_archive_erases_a_field_that_was_left_out() {
    let (audit, mut request) = (plugin("csr-audit"), csr("a"));
    let approve = audit.args(["approve", "--dry-run", "--allow=unproven", "-f"]);
    for (annotations, code) in [(json!({}), 0), (json!({"example.test/note": "mine"}), 1)] {
        request["metadata"]["annotations"] = annotations;
        write(&audit, "a.json", list([request.clone()]).to_string());
        audit.args(["-f", "a.json", SAVE]).run();
        let plan = approve.arg(SAVED).run();
        assert_eq!((plan.code, plan.stdout.contains("replace --raw")), (code, code == 0), "{plan}");
    }
    approve.args(["a.json", SAVE]).run().assert_code(0);
    approve.arg(SAVED).run().assert_code(0).assert_stdout(r#""example.test/note":"mine""#);
}

#[test]
fn only_the_used_fields_of_an_audit_log_are_saved() {
    let run = plugin("upgrade-history").args(["-o", "json", "-f"]).arg(demo("upgrade-history"));
    let record = json!({
        "apiVersion": "audit.k8s.io/v1", "auditID": "a", "verb": "patch",
        "user": {"username": "jo", "extra": {"session": ["CANARY"]}},
        "objectRef": {"resource": "clusterversions"}, "responseStatus": {"code": 200},
        "requestReceivedTimestamp": "2025-03-04T09:59:59Z",
        "requestObject": {"spec": {"upstream": "CANARY", "desiredUpdate": {"version": "4.18.5"}}},
    });
    write(&run, "audit.log", format!("{record}\n"));
    let first = run.args(["-f", "audit.log", SAVE]).run().json();
    assert_no_canary(&run);
    let again = plugin("upgrade-history").args(["-o", "json", "-f"]).arg(run.dir().join(SAVED));
    assert!(first["updates"].to_string().contains("\"jo\""), "{first:#}");
    assert_eq!(again.run().json()["updates"], first["updates"]);
}

#[test]
fn a_changed_secret_stays_a_suspect_in_an_archive() {
    let config = |revision: u32, config: &Value| {
        let metadata =
            json!({"name": format!("config-{revision}"), "namespace": "openshift-kube-apiserver"});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"config.yaml": config.to_string()}})
    };
    let cluster = |old: &str, new: &str| {
        let good = json!({"apiServerArguments": {"oidc-client-secret": [old]}});
        let failed =
            json!({"apiServerArguments": {"oidc-client-secret": [new], "event-ttl": ["1h"]}});
        let node = json!({"nodeName": "m0", "currentRevision": 1, "targetRevision": 2, "lastFailedRevision": 2,
            "lastFailedReason": "OperandFailedFallback", "lastFailedRevisionErrors": [format!("unlike {old}")]});
        let operator = json!({"apiVersion": "operator.openshift.io/v1", "kind": "KubeAPIServer", "metadata": {"name": "cluster"},
            "spec": {"unsupportedConfigOverrides": failed}, "status": {"latestAvailableRevision": 2, "nodeStatuses": [node]}});
        list([operator, config(1, &good), config(2, &failed)]).to_string()
    };
    // The two values; then whether the other override is the only suspect. The last is how format
    // version 1 has them.
    let cases = [
        ("CANARY-1", "CANARY-2", false),
        ("CANARY-1", "CANARY-1", true),
        ("xxxxx", "xxxxx", false),
    ];
    for (old, new, is_alone) in cases {
        let revert = plugin("fallback").args(["revert", "--dry-run", "-f"]);
        write(&revert, "a.json", cluster(old, new));
        let first = revert.args(["a.json", SAVE]).run();
        assert_no_canary(&revert);
        for output in [first, revert.arg(SAVED).run()] {
            assert_eq!(output.stdout.contains("kubectl patch"), is_alone, "{output}");
            assert_eq!(output.code, i32::from(!is_alone), "{output}");
        }
    }
}

#[test]
fn an_archive_that_was_packed_again_still_knows_what_it_lacks() {
    let run = plugin("cluster-triage").args(["-o", "json"]);
    write(&run, "one.json", csr("a").to_string());
    let first = run.args(["-f", "one.json", SAVE]).run();
    let mut entries = unpacked(&run);
    entries.sort_by_key(|(name, _)| (name.contains("manifest"), name.len()));
    entries.push(("._cluster-triage-manifest.json".to_owned(), vec![0, 5, 22, 7]));
    write(&run, "again.tar.gz", gzip(&tar(&entries)));
    assert_eq!(answer(&run.args(["-f", "again.tar.gz"]).run()), answer(&first));

    entries.retain(|(name, _)| !name.contains("manifest"));
    write(&run, "lists.tar", tar(&entries));
    let (name, csrs) = entries.iter().find(|(name, _)| name.contains("certificatesign")).unwrap();
    write(&run, name, csrs);
    for input in ["lists.tar", name] {
        let audit =
            plugin("csr-audit").current_dir(run.dir()).args(["-o", "json", "-f", input]).run();
        assert_eq!(
            request_names(audit.assert_stdout("only a part of a --save archive")),
            ["csr-a"]
        );
    }
}

#[test]
fn a_run_that_reads_less_keeps_the_earlier_archive() {
    let Some(plane) = ControlPlane::start() else { return };
    plane.api().as_user("system:node:a", &["system:nodes"]).create(&csr("a"));
    let proxy = FaultyProxy::start(&plane.admin());
    // A context whose name looks like a password.
    let context = "kube:admin@api.example.test:6443";
    let run = plugin("csr-audit").kubeconfig("config").args(["-o", "json", SAVE]);
    let mut config: Value =
        serde_saphyr::from_str(&std::fs::read_to_string(proxy.kubeconfig()).unwrap()).unwrap();
    (config["contexts"][0]["name"], config["current-context"]) = (context.into(), context.into());
    write(&run, "config", config.to_string());
    let archives =
        || files(run.dir()).into_iter().filter(|(name, _)| name.ends_with(SAVED)).count();

    let whole = run.args(["--context", context]).run();
    whole.assert_code(0).assert_lacks("xxxxx");
    let evidence = unpacked(&run);
    let from_archive = plugin("csr-audit").args(["-o", "json", "-f"]).arg(run.dir().join(SAVED));
    assert_eq!(from_archive.run().json()["cluster"]["context"], context);

    // The login is gone, the server is, and then one list fails.
    run.kubeconfig("absent").run().assert_code(1).assert_stderr("was not replaced");
    proxy.always(Fault::Forbidden, |_| true);
    run.run().assert_code(1).assert_stderr("was not replaced");
    assert_eq!(archives(), 1);
    proxy.calm();
    proxy.always(Fault::Forbidden, |request| request.path().ends_with("/nodes"));
    run.run().assert_code(1).assert_stderr("What it read is in");
    assert_eq!((archives(), unpacked(&run) == evidence), (2, true));

    proxy.calm();
    plane.api().as_user("system:node:b", &["system:nodes"]).create(&csr("b"));
    run.run().assert_code(0);
    assert_eq!(request_names(&from_archive.run()), ["csr-a", "csr-b"]);
}
