//! `reissue` against a real API server and a stand-in operator.

use std::fs;

use harness::{Fault, FaultyProxy, Leaf, Plugin, Request, root};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::kubelet::output;
use crate::support::openshift::{
    DEPLOYMENT, ETCD, OpenShift, PREFIXES, SECRETS, VERSION, history, pod_path, ready, revisions,
};
use crate::support::operator::{Operator, make_revision, reconcile};
use crate::support::{address, unpacked};
use crate::{AGENT, BIN};

const REISSUE: [&str; 3] = ["reissue", "m1", "--yes"];

#[test]
fn each_unsafe_case_is_refused_with_nothing_written() {
    let Some(cluster) = OpenShift::start() else { return };
    let api = &cluster.api;
    let refuses = |reason: &str, upset: &dyn Fn()| {
        cluster.reset();
        cluster.break_m1(&["etcd-peer"]);
        upset();
        let mark = cluster.plane.mark();
        let output = cluster.plugin().args(REISSUE).args(["--no-wait", "-o", "json"]).run();
        output.assert_code(1).assert_stdout("Nothing was written").assert_stdout(reason);
        assert_eq!(cluster.plane.writes_by(AGENT, mark), [], "{reason}");
        output
    };
    let update = "member update f1e2d3c4b5a69782 --peer-urls=https://";

    let by_name = || drop(cluster.set_peer_hosts(&[address(0), "m1.etcd.test".into(), address(2)]));
    refuses("would not cover m1.etcd.test", &by_name)
        .assert_stdout(&format!("{update}192.0.2.11:2380"));
    refuses("would not cover 192.0.2.11", &|| {
        cluster.signer.issue("etcd-peer-m1", &[&address(1)]);
        cluster.set_addresses(1, &["192.0.2.50"]);
    })
    .assert_stdout(&format!("{update}192.0.2.50:2380"));

    refuses("m0 is down because pod etcd-m0 is not ready", &|| {
        drop(api.patch_status(pod_path("m0"), &ready(false)))
    });
    refuses("m1 is down", &|| {
        api.patch_status(pod_path("m1"), &ready(false));
        let list = cluster.set_peer_hosts(&[0, 1, 2].map(address));
        cluster.kubelet.on_exec(move |_| output(0, &list, ""));
    })
    .assert_stdout("makes no revision");
    refuses("m2 is down because its node", &|| {
        drop(api.patch_status("/api/v1/nodes/m2", &ready(false)))
    });
    refuses("m2 is down because the etcd operator", &|| {
        let message = "2 of 3 members are available, m2 is unhealthy";
        let condition =
            json!({"type": "EtcdMembersDegraded", "status": "True", "message": message});
        api.patch_status(ETCD, &json!({"status": {"conditions": [condition]}}));
    });
    refuses("would be lost while the rollout restarts m0", &|| restart_m1_last(&cluster))
        .assert_stdout("--allow-quorum-loss");
    refuses("the operator's signer is failing", &|| {
        let condition = json!({"type": "EtcdCertSignerControllerDegraded", "status": "True"});
        api.patch_status(ETCD, &json!({"status": {"conditions": [condition]}}));
    });
    refuses("quorum would be lost", &|| cluster.signer.issue("etcd-peer-m2", &["192.0.2.98"]));
    refuses("with 2 voting members", &|| drop(cluster.set_peer_hosts(&[0, 1].map(address))));

    refuses("unknown whether quorum would survive", &|| {
        api.delete(format!("{SECRETS}/etcd-peer-m0"))
    });
    refuses("unknown whether quorum would survive", &|| {
        cluster.signer.issue("etcd-peer-m2", &["m2.test"])
    });
    refuses("unknown whether m0 is up", &|| {
        drop(api.patch_status(pod_path("m0"), &json!({"status": {"conditions": []}})))
    });
    refuses("the peer URLs are unknown", &|| cluster.kubelet.on_exec(|_| output(1, "", "Error")));

    refuses("operator is not running", &|| {
        drop(api.patch_status(DEPLOYMENT, &json!({"status": {"readyReplicas": 0}})))
    });
    refuses("managementState is Unmanaged", &|| {
        drop(api.patch(ETCD, &json!({"spec": {"managementState": "Unmanaged"}})))
    });
    refuses("a rollout is in progress", &|| drop(api.patch_status(ETCD, &revisions(4, [4, 3, 3]))));
    refuses("an update to 4.19.0 is in progress", &|| {
        drop(api.patch_status(VERSION, &history("Partial", "4.19.0")))
    });

    cluster.reset();
    cluster.break_m1(&["etcd-peer"]);
    let mark = cluster.plane.mark();
    cluster
        .plugin()
        .args(["reissue", "m9", "--yes"])
        .run()
        .assert_code(1)
        .assert_stdout("no etcd member runs on m9");
    cluster.plugin().args(["reissue", "m1"]).run().assert_code(2).assert_stderr("--yes");
    cluster
        .plugin()
        .args(["reissue", "m1", "--dry-run"])
        .run()
        .assert_code(0)
        .assert_stdout("restarts, one at a time");
    cluster
        .plugin()
        .args(["reissue", "m0", "--yes"])
        .run()
        .assert_code(0)
        .assert_stdout("Nothing to do");
    let reader =
        cluster.plane.user("reader").allow_manifests(root().join("docs/rbac/etcd-sans-read.yaml"));
    Plugin::new(BIN)
        .kubeconfig(reader.kubeconfig())
        .args(REISSUE)
        .run()
        .assert_code(1)
        .assert_stdout("may not");
    assert_eq!(cluster.plane.writes_by(AGENT, mark), []);
}

fn restart_m1_last(cluster: &OpenShift) {
    let nodes = ["m0", "m2", "m1"].map(|node| json!({"nodeName": node, "currentRevision": 3}));
    cluster.api.patch_status(ETCD, &json!({"status": {"nodeStatuses": nodes}}));
}

#[test]
fn safe_cases() {
    let Some(cluster) = OpenShift::start() else { return };
    let cases: [fn(&OpenShift); 11] = [
        it_deletes_what_is_wrong_waits_and_leaks_no_key,
        a_rollout_of_only_the_first_secret_is_not_the_end,
        the_first_releases_lose_all_three_secrets,
        an_expired_certificate_needs_renew,
        renew_fails_if_the_new_certificate_is_no_better,
        quorum_is_risked_only_when_that_is_allowed,
        it_fails_if_the_operator_is_wrong_or_idle_and_a_rerun_only_waits,
        a_change_after_the_plan_is_judged_again,
        a_lost_reply_deletes_no_second_secret,
        killed_at_each_step_and_run_again_it_deletes_the_same,
        the_commands_of_a_dry_run_on_files_work_once,
    ];
    for case in cases {
        cluster.reset();
        case(&cluster);
    }
}

/// Runs it, and gives the names of the Secrets that it asked to delete.
fn deletions(cluster: &OpenShift, run: impl FnOnce()) -> Vec<String> {
    let mark = cluster.plane.mark();
    run();
    let writes = cluster.plane.writes_by(AGENT, mark);
    assert!(writes.iter().all(|write| write.verb == "delete" && write.resource == "secrets"));
    let mut names: Vec<String> = writes.into_iter().map(|write| write.name).collect();
    names.sort();
    names
}

fn it_deletes_what_is_wrong_waits_and_leaks_no_key(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer", "etcd-serving"]);
    let before = ["peer", "serving"].map(|it| cluster.api.get(format!("{SECRETS}/etcd-{it}-m1")));
    let _operator = Operator::start(cluster);
    let roles =
        ["read", "write"].map(|role| root().join(format!("docs/rbac/etcd-sans-{role}.yaml")));
    let user = cluster.plane.user("writer").allow_manifests(&roles[0]).allow_manifests(&roles[1]);
    let plugin = Plugin::new(BIN).kubeconfig(user.kubeconfig());
    let deleted = deletions(cluster, || {
        let output = plugin.args(REISSUE).args(["--backup-dir=backups", "--save=s.tar.gz"]).run();
        output
            .assert_code(0)
            .assert_stdout("Cannot be undone")
            .assert_stdout("reissued with DNS localhost; IP 192.0.2.11");
        let backup = fs::read_dir(plugin.dir().join("backups")).unwrap().next().unwrap().unwrap();
        let backup = fs::read_to_string(backup.path()).unwrap();
        let backup = backup.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert!(before.iter().all(|secret| backup.clone().any(|saved| saved == *secret)));
        cluster
            .signer
            .assert_no_key(&format!("{output}{}", unpacked(&plugin.dir().join("s.tar.gz"))));

        let status = &cluster.api.get(ETCD)["status"];
        assert_eq!(status["nodeStatuses"][2]["currentRevision"], status["latestAvailableRevision"]);
        plugin.args(REISSUE).run().assert_code(0).assert_stdout("Nothing to do");
    });
    assert_eq!(deleted, ["etcd-peer-m1", "etcd-serving-m1"]);
    plugin.arg("--fail-on=warning").run().assert_code(0);
}

fn killed_at_each_step_and_run_again_it_deletes_the_same(cluster: &OpenShift) {
    let names = || {
        let secrets = cluster.api.list(SECRETS).into_iter();
        Vec::from_iter(secrets.map(|secret| secret["metadata"]["name"].to_string()))
    };
    let reset = || {
        cluster.reset();
        cluster.break_m1(&["etcd-peer", "etcd-serving"]);
    };
    reset();
    let all = names().len();
    cluster.plugin().args(REISSUE).arg("--no-wait").run().assert_code(0);
    let left = names();
    assert_eq!(left.len(), all - 2);
    let reissue = Plugin::new(BIN).args(REISSUE).arg("--no-wait");
    FaultyProxy::start(&cluster.plane.admin()).kill_at_each_step(&reissue, 2, reset, |again| {
        assert_eq!((again.code, &names()), (0, &left), "{again}");
    });
}

/// The operator acts between the two deletions, so revision 4 has the old serving certificate.
fn a_rollout_of_only_the_first_secret_is_not_the_end(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer", "etcd-serving"]);
    let proxy = FaultyProxy::start(&cluster.plane.admin());
    let signer = cluster.signer.clone();
    proxy.before(
        |request| is_delete(request) && request.path().ends_with("/etcd-serving-m1"),
        move || {
            harness::eventually("the peer Secret is reissued", || reconcile(&signer, address));
            while reconcile(&signer, address) {}
        },
    );
    let mut running = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(REISSUE).spawn();
    running.wait_for("Waiting for the operator to create secret/etcd-serving-m1");
    cluster.signer.issue("etcd-serving-m1", &["localhost", &address(1)]);
    running.wait_for("Waiting for a revision with the new certificates");
    make_revision(&cluster.signer, &cluster.api.list(SECRETS), 4);
    while reconcile(&cluster.signer, address) {}
    running.wait().assert_code(0).assert_stdout("Every member runs revision 5");
}

fn the_first_releases_lose_all_three_secrets(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer"]);
    cluster.api.patch_status(VERSION, &history("Completed", "4.5.16"));
    let run = || {
        cluster.plugin().args(REISSUE).arg("--no-wait").run().assert_code(0);
    };
    assert_eq!(deletions(cluster, run), PREFIXES.map(|prefix| format!("{prefix}-m1")));
}

fn an_expired_certificate_needs_renew(cluster: &OpenShift) {
    let ago = |hours| Timestamp::now() - SignedDuration::from_hours(hours);
    let expired = Leaf::new("m1").sans([address(1)]).valid(ago(48), ago(24));
    cluster.signer.store("etcd-serving-m1", &cluster.signer.pki.issue(&expired));
    let _operator = Operator::start(cluster);
    let deleted = deletions(cluster, || {
        let plugin = cluster.plugin().args(REISSUE);
        plugin.run().assert_code(0).assert_stdout("Nothing to do").assert_stdout("--renew");
        plugin.arg("--renew").run().assert_code(0).assert_stdout("has new certificates");
        plugin.arg("--renew").run().assert_code(0).assert_stdout("Nothing to do");
    });
    assert_eq!(deleted, ["etcd-serving-m1"]);
}

fn renew_fails_if_the_new_certificate_is_no_better(cluster: &OpenShift) {
    let ago = |hours| Timestamp::now() - SignedDuration::from_hours(hours);
    let expired = Leaf::new("m1").sans([address(1)]).valid(ago(48), ago(24));
    let store = || cluster.signer.store("etcd-serving-m1", &cluster.signer.pki.issue(&expired));
    store();
    let mut running = cluster.plugin().args(REISSUE).arg("--renew").spawn();
    running.wait_for("Waiting for the operator to create secret/etcd-serving-m1");
    store();
    running.wait().assert_code(1).assert_stderr("is expired or expires within 30 days too");
}

fn quorum_is_risked_only_when_that_is_allowed(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer"]);
    restart_m1_last(cluster);
    let report = cluster.plugin().args(["-o", "json"]).run().assert_code(3).json();
    assert!(report["findings"].as_array().unwrap().iter().all(|it| it["writes"] != true));
    let run = || {
        let output =
            cluster.plugin().args(REISSUE).args(["--allow-quorum-loss", "--no-wait"]).run();
        output.assert_code(0).assert_stdout("Only --allow-quorum-loss");
    };
    assert_eq!(deletions(cluster, run), ["etcd-peer-m1"]);

    // A node that is not ready goes first, and etcd still says that its member is healthy.
    cluster.break_m1(&["etcd-peer"]);
    cluster.api.patch_status(pod_path("m1"), &ready(false));
    cluster.plugin().args(["reissue", "m1", "--dry-run"]).run().assert_code(0);
}

fn it_fails_if_the_operator_is_wrong_or_idle_and_a_rerun_only_waits(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer"]);
    let deleted = deletions(cluster, || {
        let plugin = cluster.plugin().args(REISSUE);
        plugin.arg("--timeout=1s").run().assert_code(1).assert_stderr("--timeout passed");
        let mut rerun = plugin.spawn();
        rerun.wait_for("Waiting for the operator to create secret/etcd-peer-m1");
        let _operator = Operator::issuing(cluster, |_| "192.0.2.99".to_owned());
        rerun.wait().assert_code(1).assert_stderr("still does not cover 192.0.2.11");
    });
    assert_eq!(deleted, ["etcd-peer-m1"]);
}

fn is_delete(request: &Request) -> bool {
    request.method == "DELETE"
}

fn a_change_after_the_plan_is_judged_again(cluster: &OpenShift) {
    let path = format!("{SECRETS}/etcd-peer-m1");
    for (is_still_safe, code) in [(false, 1), (true, 0)] {
        cluster.reset();
        cluster.break_m1(&["etcd-peer"]);
        let proxy = FaultyProxy::start(&cluster.plane.admin());
        let (api, secret) = (cluster.api.clone(), path.clone());
        proxy.before(is_delete, move || {
            api.patch(&secret, &json!({"metadata": {"labels": {"touched": "yes"}}}));
            api.patch_status(pod_path("m0"), &ready(is_still_safe));
        });
        Plugin::new(BIN)
            .kubeconfig(proxy.kubeconfig())
            .args(REISSUE)
            .arg("--no-wait")
            .run()
            .assert_code(code);
        assert_eq!(cluster.api.try_get(&path).is_err(), is_still_safe);
    }
}

fn a_lost_reply_deletes_no_second_secret(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer"]);
    let _operator = Operator::start(cluster);
    let proxy = FaultyProxy::start(&cluster.plane.admin());
    proxy.once(Fault::LostReply, is_delete);
    Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(REISSUE).run().assert_code(0);
    assert_eq!(proxy.requests().iter().filter(|(request, _)| is_delete(request)).count(), 1);
}

fn the_commands_of_a_dry_run_on_files_work_once(cluster: &OpenShift) {
    cluster.break_m1(&["etcd-peer"]);
    let plugin = cluster.plugin().args(["reissue", "m1", "--dry-run"]);
    plugin.arg("--save=s.tar.gz").run().assert_code(0);
    let report = plugin.args(["-f", "s.tar.gz", "-o", "json"]).run().assert_code(0).json();
    let kubectl = harness::programs::find("kubectl").unwrap();
    let shell = Plugin::new("/bin/sh")
        .kubeconfig(cluster.plane.kubeconfig())
        .env("PATH", kubectl.parent().unwrap());
    let command = shell.args(["-c", report["outcomes"][0]["command"].as_str().unwrap()]);
    command.run().assert_code(0);
    assert!(cluster.api.try_get(format!("{SECRETS}/etcd-peer-m1")).is_err());
    cluster.break_m1(&["etcd-peer"]);
    command.run().assert_code(1).assert_stderr("Conflict");
}
