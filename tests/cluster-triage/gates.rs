//! `--to` and `--off-for` exit 0 only for a yes, and a no does not make the cluster broken.

use harness::{Output, Plugin};
use serde_json::{Value, json};

use crate::dump::{
    Dump, NODES, NOW, OPERATORS, POOLS, VERSIONS, assert_verdict, healthy_items, set_condition,
};
use crate::{BIN, example, plugin};

const TO: [&str; 2] = ["--to", "4.18.6"];
const NOT_SAFE: &str = "ATTENTION: not safe to update: ";

fn target(output: &Output) -> Value {
    output.json()["reports"]["upgrade-history"]["target"].clone()
}

#[track_caller]
fn assert_not_safe(output: &Output, why: &str) {
    assert_verdict(output, 3, &format!("{NOT_SAFE}{why}"));
    assert_eq!(target(output)["safe"], false);
}

/// The numbers are those of the expected, desired and healthy pods, and the disruptions allowed.
fn budget(name: &str, app: &str, [expected, desired, healthy, allowed]: [u8; 4]) -> Value {
    json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name, "namespace": "shop"},
        "spec": {"selector": {"matchLabels": {"app": app}}},
        "status": {"expectedPods": expected, "desiredHealthy": desired, "currentHealthy": healthy, "disruptionsAllowed": allowed},
    })
}

fn with_budgets(budgets: &[Value]) -> Output {
    Dump::of("healthy")
        .write_list("namespaces/shop/policy/poddisruptionbudgets.yaml", budgets)
        .json(&TO)
}

#[test]
fn what_would_keep_an_update_from_starting_or_ending_is_a_no() {
    let healthy = || Dump::of("healthy");
    let yes = healthy().json(&TO);
    assert_eq!(target(yes.assert_code(0).assert_stdout("It is safe to update."))["safe"], true);

    assert_not_safe(&healthy().json(&["--to", "4.18.7"]), "4.18.7 is not offered");
    assert_not_safe(&healthy().json(&["--to", "4.20.1"]), "an update from 4.18.5 to 4.20.1");
    let pause = |at: usize| {
        healthy().edit(POOLS, |pools| pools[at]["spec"]["paused"] = true.into()).json(&TO)
    };
    assert_not_safe(&pause(0), "pool master is paused");
    pause(1).assert_code(0).assert_finding("pool-paused");
    let cordoned =
        healthy().edit(NODES, |nodes| nodes[3]["spec"]["unschedulable"] = true.into()).json(&TO);
    assert_not_safe(&cordoned, "pool worker would start no node");
    for (kind, status) in [("Degraded", "True"), ("Available", "False")] {
        let just_now =
            |operators: &mut Vec<Value>| set_condition(&mut operators[0], kind, status, NOW, "");
        assert_not_safe(&healthy().edit(OPERATORS, just_now).json(&TO), "operator ");
    }
}

#[test]
fn a_budget_that_will_stall_a_drain_is_a_no() {
    let (sound, unused) = (budget("web", "web", [3, 2, 3, 1]), budget("old", "old", [0; 4]));
    with_budgets(&[sound.clone(), unused]).assert_code(0).assert_no_finding("drain-will-block");

    let never = "PodDisruptionBudget shop/db can never allow an eviction";
    let wants_all = with_budgets(&[budget("db", "db", [1, 1, 1, 0])]);
    assert_not_safe(wants_all.assert_stdout("or relax the budget"), never);
    let bare_pods = with_budgets(&[budget("db", "db", [0, 0, 2, 0])]);
    assert_not_safe(bare_pods.assert_stdout("2 pods with no controller"), never);
    let mut uncounted = budget("db", "db", [0; 4]);
    uncounted["status"]["conditions"] = json!([{"type": "DisruptionAllowed", "status": "False", "reason": "SyncFailed", "message": "no scale"}]);
    assert_not_safe(
        with_budgets(&[uncounted]).assert_stdout("cannot count its pods: no scale"),
        never,
    );

    let mut of_every_pod = budget("all", "", [9, 8, 9, 1]);
    of_every_pod["spec"]["selector"] = json!({});
    assert_not_safe(
        &with_budgets(&[sound, of_every_pod]),
        "PodDisruptionBudget shop/web shares its pods with PodDisruptionBudget shop/all",
    );
}

#[test]
fn no_advice_relaxes_a_budget_that_an_operator_manages() {
    let owned = |name: &str, kind: &str| {
        let mut budget = budget(name, "db", [1, 1, 1, 0]);
        budget["metadata"]["ownerReferences"] = json!([{"kind": kind, "name": "main"}]);
        budget
    };
    // The budget; then the exit code, and the advice.
    let cases = [
        (owned("rook-ceph-osd-host-a", "CephCluster"), 3, "Repair Ceph"),
        (budget("rook-ceph-mon-pdb", "mon", [3, 3, 2, 0]), 3, "Repair Ceph"),
        (owned("main-kafka", "Kafka"), 3, "the operator of Kafka main manages it"),
        (owned("main-primary", "Cluster"), 0, "check that the database has a replica"),
    ];
    for (budget, code, advice) in cases {
        with_budgets(&[budget]).assert_code(code).assert_stdout(advice).assert_lacks("relax");
    }
}

#[test]
fn a_retarget_is_judged_as_that_release_does() {
    // The completed version, the one that is being applied, and the target; then `blocked`.
    let cases = [
        ("4.15.9", "4.16.5", "4.16.6", json!(true)),
        ("4.16.9", "4.17.1", "4.17.6", Value::Null),
        ("4.16.9", "4.17.5", "4.17.6", json!(false)),
        ("4.17.9", "4.18.5", "4.18.6", json!(false)),
        ("4.17.9", "4.18.5", "4.19.1", json!(true)),
    ];
    for (completed, running, to, blocked) in cases {
        let dump = Dump::of("healthy");
        dump.edit(VERSIONS, |versions| {
            versions[0]["status"]["history"] = json!([
                {"state": "Partial", "version": running, "startedTime": NOW},
                {"state": "Completed", "version": completed},
            ]);
        });
        dump.edit(OPERATORS, |operators| {
            set_condition(&mut operators[0], "Upgradeable", "False", NOW, "wait")
        });
        assert_eq!(target(&dump.json(&["--to", to]))["blocked"], blocked, "{running} to {to}");
    }
}

#[test]
fn a_gate_that_cannot_tell_exits_1_also_if_its_errors_are_ignored() {
    let (upgrade_history, _folder) = plugin("upgrade-history");
    let budgets = vec![budget("web", "web", [3, 2, 3, 1])];
    let lists = [VERSIONS, OPERATORS, POOLS, NODES].map(healthy_items).into_iter().chain([budgets]);
    let lists: Vec<Vec<Value>> = lists.collect();
    // The last round leaves nothing out.
    for left_out in 1..=lists.len() {
        let dump = Dump::empty();
        for (at, items) in lists.iter().enumerate().filter(|(at, _)| *at != left_out) {
            dump.write_list(&format!("{at}.json"), items);
        }
        let run = upgrade_history.args(["--now", NOW, "-o", "json", "-f"]).arg(dump.path(""));
        let (code, safe) =
            if left_out == lists.len() { (0, json!(true)) } else { (1, Value::Null) };
        assert_eq!(run.args(TO).run().assert_code(code).json()["target"]["safe"], safe);
        run.args(["--to", "4.18.7"]).run().assert_code(3);
        run.args(["--to", "4.18.7", "--ignore", "target-not-recommended"]).run().assert_code(code);
    }
    let plain = example("healthy").join("../../../upgrade-history/plain-kubernetes/input");
    Plugin::new(BIN).args(TO).args(["--fail-on", "never", "-f"]).arg(plain).run().assert_code(1);
}

#[test]
fn a_longer_shutdown_never_passes_where_a_shorter_one_fails() {
    let (csr_audit, _folder) = plugin("csr-audit");
    let examples = example("healthy").join("../../../csr-audit");
    for case in ["expiry-by-signers", "expiry-first-day", "expiry-plain-kubernetes", "healthy"] {
        let expiry = csr_audit
            .args(["expiry", "--now", "2026-03-04T12:00:00Z", "-f"])
            .arg(examples.join(case).join("input"));
        let passes = ["1h", "3d", "10d", "21d", "300d", "900d"]
            .map(|time| expiry.args(["--off-for", time]).run().code == 0);
        assert!(
            passes.is_sorted_by(|shorter, longer| shorter >= longer) && !passes[5],
            "{case}: {passes:?}"
        );
    }
    let too_long = Dump::of("healthy").json(&["--off-for", "60d"]);
    assert_verdict(&too_long, 3, "ATTENTION: not safe to shut down for that long: ");
}

#[test]
fn a_node_that_already_waits_does_not_come_back_by_itself() {
    let restart = |dump: &Dump| {
        dump.json(&["--off-for", "1h"]).json()["expiry"]["nodes"][2]["restart"].clone()
    };
    let dump = Dump::of("master-down");
    assert_eq!(restart(&dump), "needs-approval");
    // For a node that works, such a CSR is an impostor's.
    assert_eq!(restart(dump.write_list(NODES, &healthy_items(NODES))), "unattended");
}
