//! Exit 0 is a promise: on a real API server, each read of each plugin fails in turn.

use std::collections::BTreeSet;
use std::sync::Mutex;

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, Request, User};
use serde_json::{Value, json};

use crate::dump::{NOW, assert_verdict, load};
use crate::{BIN, PARTS, example, plugin};

/// Most runs only wait, for a retry or for their time limit.
const RUNS_AT_ONCE: usize = 8;
const COMMANDS: [(&str, &[&str]); 11] = [
    ("csr-audit", &[]),
    ("csr-audit", &["expiry", "--off-for=1d"]),
    ("etcd-sans", &[]),
    ("fallback", &[]),
    ("fallback", &["revisions"]),
    ("cert-audit", &[]),
    ("workload-trace", &[]),
    ("upgrade-history", &[]),
    ("upgrade-history", &["--to=4.18.6"]),
    ("upgrade-history", &["timeline", "--operator=etcd"]),
    ("cluster-triage", &[]),
];

pub fn healthy_cluster() -> Option<ControlPlane> {
    let plane = ControlPlane::start()?;
    load(&plane, &example("healthy"), |_| {});
    let metadata = json!({"name": "etcd-endpoints", "namespace": "openshift-etcd"});
    let data = json!({"master-0": "10.0.0.10", "master-1": "10.0.0.11", "master-2": "10.0.0.12"});
    plane.api().create(
        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}),
    );
    Some(plane)
}

/// These must never reach the server, which would dial the example's addresses.
pub fn is_for_a_kubelet(request: &Request) -> bool {
    request.path().ends_with("/log") || request.path().ends_with("/exec")
}

pub fn without_kubelets(user: &User) -> FaultyProxy {
    let proxy = FaultyProxy::start_plain(user);
    proxy.always(Fault::ServerError, is_for_a_kubelet);
    proxy
}

/// Secrets, exec, monitoring, and a log that its kubelet does not serve.
fn is_an_exception(path: &str, fault: Fault) -> bool {
    match path.rsplit('/').next().unwrap() {
        "exec" | "thanos-querier" | "default-ingress-cert" => true,
        "secrets" => fault == Fault::Forbidden,
        "log" => fault != Fault::Forbidden,
        _ => false,
    }
}

struct Trial {
    command: Plugin,
    path: String,
    fault: Fault,
}

impl Trial {
    fn run(self, user: &User) {
        let Self { command, path, fault } = self;
        let (proxy, failing) = (FaultyProxy::start_plain(user), path.clone());
        proxy.always(fault, move |request| request.path() == failing);
        proxy.always(Fault::ServerError, is_for_a_kubelet);
        let is_hang = ![Fault::Forbidden, Fault::ServerError].contains(&fault);
        let limit = if is_hang { "--request-timeout=1s" } else { "--request-timeout=0" };
        let output = command.kubeconfig(proxy.kubeconfig()).arg(limit).run();
        let was_hit = proxy.count(|request| request.path() == path) > 0;
        // On a busy machine, a second may not be enough for an earlier read.
        assert!(was_hit || is_hang, "{path} was not read:\n{output}");
        assert!(output.code == 1 && !output.stderr.is_empty(), "{fault:?} on {path}:\n{output}");
    }
}

/// The seed picks the order, and how each read hangs. `FAULT_SEED` gives another.
#[test]
fn no_read_can_fail_with_exit_0() {
    let Some(plane) = healthy_cluster() else { return };
    let seed = std::env::var("FAULT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (admin, mut random) = (plane.admin(), fastrand::Rng::with_seed(seed));
    let (mut trials, mut folders) = (Vec::new(), Vec::new());
    for (name, args) in COMMANDS {
        let ((command, folder), proxy) = (plugin(name), without_kubelets(&admin));
        let command = command.args(args).args(["--now", NOW]);
        command.kubeconfig(proxy.kubeconfig()).run().assert_code(0);
        let reads: BTreeSet<String> =
            proxy.requests().iter().map(|(request, _)| request.path().to_owned()).collect();
        for path in reads {
            let hang = if random.bool() { Fault::StallMidBody } else { Fault::Stall };
            for fault in [Fault::Forbidden, Fault::ServerError, hang] {
                trials.push(Trial { command: command.clone(), path: path.clone(), fault });
            }
        }
        folders.push(folder);
    }
    assert!(trials.len() > 400, "only {} trials", trials.len());
    trials.retain(|trial| !is_an_exception(&trial.path, trial.fault));
    random.shuffle(&mut trials);
    let trials = Mutex::new(trials);
    let next = || trials.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..RUNS_AT_ONCE {
            scope.spawn(|| std::iter::from_fn(next).for_each(|trial| trial.run(&admin)));
        }
    });
}

#[test]
fn a_failed_read_gives_no_zero_and_hides_no_finding() {
    let Some(plane) = healthy_cluster() else { return };
    let proxy = without_kubelets(&plane.admin());
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW]);
    let zero = r#"code="node-not-ready",severity="warning"} 0"#;
    run.args(["-o", "prometheus"]).run().assert_code(0).assert_stdout(zero);
    proxy.always(Fault::ServerError, |request| request.path().ends_with("/nodes"));
    run.args(["-o", "prometheus", "--save", "saved.tar.gz"])
        .run()
        .assert_code(1)
        .assert_lacks(zero);
    run.args(["-f", "saved.tar.gz"]).run().assert_code(1).assert_stderr("cannot list nodes");

    let unavailable = json!({"type": "Available", "status": "False", "lastTransitionTime": "2025-06-01T11:00:00Z"});
    let operator = "/apis/config.openshift.io/v1/clusteroperators/etcd";
    plane.api().patch_status(operator, &json!({"status": {"conditions": [unavailable]}}));
    let (upgrade_history, _folder) = plugin("upgrade-history");
    upgrade_history
        .kubeconfig(proxy.kubeconfig())
        .run()
        .assert_code(3)
        .assert_stderr("cannot list nodes");
}

/// A user with the documented roles of these plugins for OpenShift, less those that are left out.
fn reader(plane: &ControlPlane, name: &str, plugins: &[&str], left_out: &[&str]) -> User {
    let mut roles: Vec<Value> = Vec::new();
    for plugin in plugins {
        let file = harness::root().join(format!("docs/rbac/{plugin}-read.yaml"));
        roles.extend(
            serde_saphyr::from_multiple::<Value>(&std::fs::read_to_string(file).unwrap()).unwrap(),
        );
    }
    roles.retain(|role| {
        let (name, namespace) =
            (role["metadata"]["name"].as_str().unwrap(), &role["metadata"]["namespace"]);
        let is_for_kubeadm = name.starts_with("etcd-sans") && namespace == "kube-system";
        !left_out.contains(&name) && !is_for_kubeadm
    });
    let file = plane.dir().join(format!("{name}.json"));
    std::fs::write(&file, json!({"items": roles}).to_string()).unwrap();
    plane.user(name).allow_manifests(file)
}

#[test]
fn the_documented_roles_are_enough_for_exit_0() {
    let Some(plane) = healthy_cluster() else { return };
    for part in PARTS {
        let proxy = without_kubelets(&reader(&plane, part, &[part], &[]));
        for (name, args) in COMMANDS.into_iter().filter(|(name, _)| *name == part) {
            let (command, _folder) = plugin(name);
            command
                .kubeconfig(proxy.kubeconfig())
                .args(args)
                .args(["--now", NOW])
                .run()
                .assert_code(0);
        }
    }
    let proxy = FaultyProxy::start_plain(&reader(
        &plane,
        "no-admin",
        &PARTS,
        &["etcd-sans-admin", "cert-audit-admin"],
    ));
    proxy.always(Fault::Forbidden, |request| request.path().ends_with("/exec"));
    proxy.always(Fault::ServerError, is_for_a_kubelet);
    let run = Plugin::new(BIN).kubeconfig(proxy.kubeconfig()).args(["--now", NOW, "-o", "json"]);
    let output = run.arg("--to=4.18.6").run();
    assert_verdict(&output, 0, "HEALTHY:");
    output.assert_stdout("It is safe to update.").assert_stdout("may not list secrets");
    run.arg("--off-for=1d").run().assert_code(0).assert_stdout("It is safe to shut down");
}
