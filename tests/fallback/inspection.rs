//! Reading from a real API server.

use harness::{ControlPlane, Plugin, root};
use serde_json::{Value, json};

use crate::stand_in::{NAMESPACE, StandIn, bad_flag, harmless};
use crate::{AGENT, BIN};

fn answer(report: Value) -> Value {
    json!([report["operands"], report["findings"]])
}

#[test]
fn plain_kubernetes_is_not_called_missing() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let plugin = Plugin::new(BIN).args(["-o", "json"]);
    let mark = plane.mark();
    let live = plugin.kubeconfig(plane.kubeconfig()).args(["--save", "saved.tar.gz"]).run();
    for output in [live, plugin.args(["-f", "saved.tar.gz"]).run()] {
        let report = output.assert_code(1).json();
        assert!(report["notApplicable"].as_str().unwrap().contains("not OpenShift"), "{output}");
        assert_eq!(report["skipped"], json!([]));
    }
    assert!(!format!("{:?}", plane.requests_by(AGENT, mark)).contains("kube-system"));
}

#[test]
fn every_source_gives_the_same_answer_and_the_documented_roles_suffice() {
    let Some(plane) = ControlPlane::start() else { return };
    let operator = StandIn::new(plane.api());
    operator.fall_back(&harmless(), &bad_flag());
    let roles = root().join("docs/rbac");
    let reader = plane.user("reader").allow_manifests(roles.join("fallback-read.yaml"));
    let plugin = Plugin::new(BIN).args(["-o", "json"]);
    let live = plugin.kubeconfig(reader.kubeconfig());

    let mark = plane.mark();
    let first = live.args(["--save", "saved.tar.gz"]).run();
    assert_eq!(first.assert_code(3).skipped(), ["operators"]);
    let expected = answer(first.json());
    assert_eq!(expected[0][0]["suspects"][0]["path"], "apiServerArguments.bad-flag");
    for command in [&["diff"][..], &["revisions"], &["wait", "--for=fallback"]] {
        live.args(command).run().assert_code(0);
    }
    live.args(["revert", "--dry-run"]).run().assert_code(0).assert_stdout("planned");
    live.args(["redeploy", "--dry-run", "--force"]).run().assert_code(0).assert_stdout("planned");
    assert_eq!(plane.writes_by(AGENT, mark), []);

    let saved = plugin.args(["-f", "saved.tar.gz"]);
    assert_eq!(answer(saved.run().assert_code(3).json()), expected);
    saved.arg("diff").run().assert_code(0).assert_stdout("apiServerArguments.bad-flag");
    for format in ["json", "yaml"] {
        let kinds = "kubeapiservers,pods,configmaps";
        let listed = plane.kubectl(["get", kinds, "-n", NAMESPACE, "-o", format]);
        let piped = plugin.args(["-f", "-"]).stdin(&listed.assert_code(0).stdout).run();
        assert_eq!(answer(piped.assert_code(3).json()), expected, "{format}");
    }

    let nobody = plugin.kubeconfig(plane.user("nobody").kubeconfig());
    for command in [&[][..], &["wait"], &["revert", "--yes"]] {
        nobody.args(command).run().assert_code(1).assert_stdout("may not get kubeapiservers");
    }
    let rule =
        json!([{"apiGroups": ["operator.openshift.io"], "resources": ["*"], "verbs": ["*"]}]);
    let half_blind = plugin.kubeconfig(plane.user("half-blind").allow(&rule).kubeconfig());
    let skipped = half_blind.run().assert_code(3).skipped();
    assert_eq!(skipped, ["operators", "pods", "deployments", "revisions"]);
    let waited = half_blind.args(["wait", "--for=fallback"]).run();
    assert_eq!(waited.assert_code(1).skipped(), ["operators", "pods"]);
    half_blind.args(["redeploy", "--yes"]).run().assert_code(1).assert_stdout("may not list pods");

    live.args(["revert", "--yes"]).run().assert_code(1).assert_stdout("may not patch");
    assert_ne!(operator.overrides(), harmless());
    let _ = reader.allow_manifests(roles.join("fallback-write.yaml"));
    let _running = operator.run();
    live.args(["revert", "--yes", "--wait"]).run().assert_code(0);
    assert_eq!(operator.overrides(), harmless());
}
