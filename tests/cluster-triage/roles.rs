//! `roles`, on a real API server.

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, User, eventually, programs};

use crate::dump::{NOW, assert_verdict};
use crate::failed_reads::{healthy_cluster, is_for_a_kubelet};
use crate::{AGENT, BIN};

/// Pipes what `roles` prints, when `asking` runs it, into the admin's `kubectl apply`.
fn grant(plane: &ControlPlane, asking: &User, flags: &[&str], name: &str) {
    let roles = Plugin::new(BIN).kubeconfig(asking.kubeconfig()).arg("roles").args(flags).run();
    assert_eq!(roles.assert_code(0).stderr, "");
    let kubectl = Plugin::new(programs::find("kubectl").unwrap()).kubeconfig(plane.kubeconfig());
    kubectl.args(["apply", "-f", "-"]).stdin(&roles.stdout).run().assert_code(0);
    // The server takes up the bindings of each kind in order.
    let has_openshift = roles.stdout.contains("namespace: openshift-kube-scheduler");
    let last = if has_openshift {
        "configmaps -n openshift-kube-scheduler"
    } else {
        "leases -n kube-node-lease"
    };
    for what in ["nodes", last] {
        let may = format!("auth can-i watch {what} --as={name} --as-group=on-call");
        eventually("the rights are in force", || plane.kubectl(may.split(' ')).code == 0);
    }
}

#[test]
fn a_new_user_is_told_the_command_and_then_gets_a_complete_report() {
    let Some(plane) = healthy_cluster() else { return };
    for name in ["openshift-config", "openshift-config-managed", "openshift-monitoring"] {
        plane.kubectl(["create", "namespace", name]);
    }
    let ann = plane.user("ann");
    let proxy = FaultyProxy::start_plain(&ann);
    proxy.always(Fault::ServerError, |it| is_for_a_kubelet(it) && it.path().ends_with("/log"));
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW]);

    let refused = run.run();
    refused.assert_code(1).assert_stdout("INCOMPLETE: forbidden: user ann may not ");
    refused.assert_stderr(
        "An admin can run: kubectl cluster-triage roles --user ann | kubectl apply -f -",
    );
    assert!(
        refused.stderr.lines().count() == 1 && refused.stdout.lines().count() <= 12,
        "{refused}"
    );

    grant(&plane, &ann, &["--user", "ann"], "ann");
    // A second reader does not replace the first.
    grant(
        &plane,
        &plane.admin(),
        &["--user", "https://sso.example/#no"],
        "https://sso.example/#no",
    );
    let mark = plane.mark();
    let json = run.args(["-o", "json"]);
    assert_verdict(&json.run(), 0, "HEALTHY:");
    json.arg("--to=4.18.6").run().assert_code(0).assert_stdout("It is safe to update.");
    json.arg("--off-for=1d").run().assert_code(0);
    run.args(["-o", "html"]).run().assert_code(0);
    assert_eq!(run.args(["--watch", "--timeout=5s"]).run().stderr, "");
    let requests = plane.requests_by(AGENT, mark);
    assert!(requests.iter().any(|it| it.verb == "watch"));
    for refused in requests.iter().filter(|it| it.code == 403) {
        assert!(refused.resource == "secrets" || refused.subresource == "exec", "{refused:?}");
    }
    for right in [
        "list secrets -n openshift-etcd",
        "list configmaps -n default",
        "patch nodes",
        "create pods",
    ] {
        plane
            .kubectl(["auth", "can-i", "--as=ann"].into_iter().chain(right.split(' ')))
            .assert_code(1);
    }
}

#[test]
fn on_plain_kubernetes_it_applies_for_an_account_and_a_group() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let robot = plane.service_account("default", "robot");
    let run = Plugin::new(BIN).kubeconfig(robot.kubeconfig()).args(["-o", "json"]);
    run.run().assert_code(1).assert_stderr("roles --service-account default:robot |");
    grant(&plane, &robot, &["--service-account", "default:robot"], robot.name());
    assert_eq!(run.run().assert_code(0).json()["errors"], serde_json::json!([]));
    grant(&plane, &plane.admin(), &["--group", "on-call"], "bob");
}

#[test]
fn it_needs_no_cluster_and_exactly_one_subject() {
    let roles = Plugin::new(BIN).arg("roles");
    let output = roles.args(["--service-account", "robot", "-n", "ops"]).run();
    output
        .assert_code(0)
        .assert_stdout("name: robot\n  namespace: ops")
        .assert_stderr("are for OpenShift");
    for flags in [
        &[][..],
        &["--user=a", "--group=b"],
        &["--user=a\nb"],
        &["--service-account=a:"],
        &["--user=a", "-ojson"],
    ] {
        assert_eq!(roles.args(flags).run().assert_code(2).stdout, "", "{flags:?}");
    }
}
