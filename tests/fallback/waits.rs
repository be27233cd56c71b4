//! The single-node fallback from cause to cure, and each way that a wait ends.

use harness::{ControlPlane, Plugin};
use serde_json::json;

use crate::stand_in::{RESOURCE, StandIn, bad_flag, harmless};
use crate::{AGENT, BIN, paste};

#[test]
fn a_bad_flag_is_found_and_taken_back_through_an_outage() {
    let Some(plane) = ControlPlane::start() else { return };
    let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
    let operator = StandIn::new(plane.api());
    operator.reset(&harmless());
    let _running = operator.run();

    let mut waiting = plugin.args(["wait", "--for", "fallback"]).spawn();
    waiting.wait_for("settled, runs 1");
    operator.add_overrides(&bad_flag());
    let broken = operator.overrides();
    waiting.wait().assert_code(0).assert_stdout("fell back to revision 1");

    let report = plugin.args(["-o", "json"]).run();
    report.assert_code(3).assert_finding("revision-fell-back");
    let suspects = &report.json()["operands"][0]["suspects"];
    assert_eq!(suspects.as_array().unwrap().len(), 1);
    assert_eq!(suspects[0]["path"], "apiServerArguments.bad-flag");

    operator.hold(true);
    let mut reverting = plugin.args(["revert", "--yes", "--wait"]).spawn();
    reverting.wait_for("rolling-out, runs 1, target 3");
    plane.stop_api();
    reverting.wait_for("Still trying");
    plane.start_api();
    reverting.wait_for("answers again");
    assert!(reverting.is_running());
    operator.hold(false);
    let reverted = reverting.wait();
    reverted
        .assert_code(0)
        .assert_stdout("has rolled out revision 3")
        .assert_stdout("API will be down");
    assert_eq!((operator.overrides(), operator.revisions()), (harmless(), (3, 3)));
    let backup = std::fs::read_dir(plugin.dir()).unwrap().next().unwrap().unwrap();
    assert!(std::fs::read_to_string(backup.path()).unwrap().contains("bad-flag"));

    let mark = plane.mark();
    plugin.args(["revert", "--yes", "--wait"]).run().assert_code(0).assert_stdout("Nothing to");
    assert_eq!(plane.writes_by(AGENT, mark), []);
    plugin.run().assert_code(0);

    let undo = reverted.stdout.lines().find(|line| line.contains("kubectl patch")).unwrap();
    paste(undo, plane.kubeconfig()).assert_code(0);
    assert_eq!(operator.overrides(), broken);
}

#[test]
fn a_wait_that_cannot_succeed_says_why() {
    let Some(plane) = ControlPlane::start() else { return };
    let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
    let operator = StandIn::new(plane.api());

    // The revision before the write is settled in no sense, and no other comes.
    operator.fall_back(&harmless(), &bad_flag());
    let briefly = ["--wait", "--timeout", "0"];
    plugin.args(["wait", "--timeout", "0"]).run().assert_code(1).assert_stdout("Timed out");
    for outcome in ["was changed", "Nothing to write"] {
        let output = plugin.args(["revert", "--yes"]).args(briefly).run();
        output.assert_code(1).assert_stdout(outcome).assert_stdout("no revision newer");
    }

    // A settled cluster does not satisfy a wait for something newer.
    operator.catch_up();
    let after = |revision| ["wait", "--operand=kube-apiserver", "--after-revision", revision];
    plugin.args(after("2")).run().assert_code(0);
    let no_pods = json!([{"apiGroups": ["operator.openshift.io", "config.openshift.io"],
        "resources": ["*"], "verbs": ["get", "list"]}]);
    let blind = Plugin::new(BIN).kubeconfig(plane.user("no-pods").allow(&no_pods).kubeconfig());
    blind.args(after("2")).run().assert_code(1).assert_stdout("The state is unknown");
    plugin.args(after("3")).args(["--timeout", "0"]).run().assert_code(1);
    plane.api().patch(RESOURCE, &json!({"spec": {"managementState": "Unmanaged"}}));
    plugin.args(after("3")).run().assert_code(1).assert_stdout("Unmanaged");

    // The new revision falls back too: the wait ends long before its timeout.
    operator.fall_back(&harmless(), &bad_flag());
    let mut waiting = plugin.arg("wait").spawn();
    waiting.wait_for("fell-back");
    operator.curse(true);
    let running = operator.run();
    let output = plugin.args(["revert", "--yes", "--wait", "-o", "json"]).run();
    output.assert_code(1).assert_stdout("revision 3 failed").assert_lacks("Timed out");
    waiting.wait().assert_code(1).assert_stdout("revision 3 failed");
    drop(running);

    plane.stop_api();
    plugin.args(["wait", "--timeout", "1"]).run().assert_code(1).assert_stdout("unknown");
}
