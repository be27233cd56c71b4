//! Workloads that are broken in many ways at once, under real controllers and real kubelets.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use harness::{
    Api, ControlPlane, Output, PATIENCE, Plugin, Worker, eventually, eventually_some, root,
};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::objects::{api_service, claim, merged, object, pod_spec, service, workload};
use crate::{AGENT, BIN, alarms, assert_same_answer};

const SECRET: &str = "CANARY-7f3a";
const ARCHIVE: &str = "saved.tar.gz";

/// A namespace, and the code and the words of the finding for its workload `web`.
type Cause = (&'static str, &'static str, &'static str);

/// These need no patience. At a later `--now`, a container that runs would seem to have recovered.
const LOOPS: [Cause; 2] = [
    ("crash", "container-crashing", "exits with 1: FATAL the database refuses the login"),
    ("liveness", "probe-failing", "kills container main, as its liveness probe fails"),
];
#[rustfmt::skip]
const CAUSES: [Cause; 17] = [
    ("init", "container-crashing", "init container migrate exits with 3: ERROR: no table"),
    ("oom", "out-of-memory", "OOMKilled at its memory limit of 16Mi"),
    ("image", "image-pull-failed", "the node cannot reach the registry localhost:1"),
    ("config-map", "container-cannot-start", "the ConfigMap settings does not exist"),
    ("secret-key", "container-cannot-start", "the Secret login has no key password"),
    ("executable", "container-cannot-start", "\"serve\": executable file not found"),
    ("memory", "pod-unschedulable", "too little memory (it requests 64Ti)"),
    ("selector", "pod-unschedulable", "nodeSelector disk=fast"),
    ("claim", "volume-unavailable", "needs the StorageClass fast-ssd, which does not exist"),
    ("readiness", "probe-failing", "the readiness probe of container main fails (dial tcp"),
    ("quota", "pods-not-created", "the quota team allows no new pod"),
    ("pod-security", "pods-not-created", "the Pod Security level baseline:latest forbids"),
    ("account", "pods-not-created", "the ServiceAccount runner does not exist"),
    ("second-refusal", "pods-not-created", "the Pod Security level restricted:latest forbids"),
    ("job", "container-crashing", "job job/web has failed: container main exits with 1: cat: can't"),
    ("webhook", "container-cannot-start", "Secret tls does not exist. So guarded/web is down"),
    ("api", "pod-unschedulable", "So namespace leaving stays Terminating"),
];
const LOST_NODE: Cause = ("lost", "node-not-ready", "worker-2 has been NotReady");

#[test]
fn each_cause_is_found_live_and_in_the_saved_archive() {
    ControlPlane::options().with_pods(|plane| {
        let api = plane.api();
        let _first = Worker::start(plane, "worker-1");
        make_namespaces(&api);
        break_containers(&api);
        break_scheduling(&api);
        break_creation(&api);
        break_a_webhook(&api);
        break_an_api(&api);
        deploy(&api, "healthy", pod_spec(json!({})));
        let mut second = Worker::start(plane, "worker-2");
        deploy(&api, "lost", merged(pod_spec(json!({})), json!({"nodeName": "worker-2"})));

        let role = root().join("docs/rbac/workload-trace-read.yaml");
        let reader = plane.user("reader").allow_manifests(role);
        let plugin = Plugin::new(BIN).kubeconfig(reader.kubeconfig()).args(["-o", "json"]);
        let mark = plane.mark();

        let crashing =
            eventually_some("a pod exists", || api.list("/api/v1/namespaces/crash/pods").pop());
        api.await_crash_loop(&crashing, 3);
        await_ready(&api, "healthy");
        await_ready(&api, "lost");
        await_causes(&plugin, &LOOPS);
        await_causes(&later(&plugin), &CAUSES);
        the_platform_leaves_out_users_workloads(&plugin);
        second.cut_power();
        eventually("worker-2 is missed", || second.ready().as_deref() == Some("Unknown"));
        await_causes(&later(&plugin), &[LOST_NODE]);

        for request in plane.requests_by(AGENT, mark) {
            assert!(request.code != 403 && !request.is_write(), "{request:?}");
        }
    });
}

/// Most states are no fault until they have lasted 5 minutes, and a new node gets 10.
fn later(plugin: &Plugin) -> Plugin {
    plugin.arg("--now").arg((Timestamp::now() + SignedDuration::from_mins(12)).to_string())
}

/// A container that restarts looks well for a moment, so the causes may be in different reports.
/// Each report that shows a new one is compared with its archive.
fn await_causes(plugin: &Plugin, causes: &[Cause]) {
    let plugin = plugin.arg("-A");
    let mut open = causes.to_vec();
    let start = Instant::now();
    eventually("each cause is shown", || {
        let live = plugin.args(["--save", ARCHIVE]).run();
        let before = open.len();
        open.retain(|cause| !shows(&live, cause));
        if open.len() < before {
            live.assert_code(3).assert_lacks("/healthy/").assert_lacks(SECRET);
            assert_same_answer(&live, &plugin.args(["-f", ARCHIVE]).run());
            assert_no_secret_in(&plugin.dir().join(ARCHIVE));
        }
        std::fs::remove_file(plugin.dir().join(ARCHIVE)).unwrap();
        if open.is_empty() {
            return true;
        }
        assert!(start.elapsed() < PATIENCE / 2, "{open:#?} are not shown:\n{live}");
        // Each run costs CPU time that the kubelet needs.
        std::thread::sleep(Duration::from_secs(1));
        false
    });
}

/// Whether a chain leads from the namespace's workload to an error with that code and those words.
fn shows(output: &Output, (namespace, code, words): &Cause) -> bool {
    let report = output.json();
    let is_workload = |link: &Value| text(&link["object"]).ends_with(&format!("/{namespace}/web"));
    let chains = report["chains"].as_array().unwrap().iter();
    let own = chains.filter(|chain| chain["links"].as_array().unwrap().iter().any(is_workload));
    let causes = Vec::from_iter(own.map(|chain| &chain["cause"]));
    alarms(output).iter().any(|finding| {
        causes.contains(&&finding["object"])
            && finding["severity"] == "error"
            && finding["code"] == *code
            && text(&finding["message"]).contains(words)
    })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn assert_no_secret_in(archive: &Path) {
    let mut unpacked = Vec::new();
    let file = std::fs::File::open(archive).unwrap();
    flate2::read::GzDecoder::new(file).read_to_end(&mut unpacked).unwrap();
    let unpacked = String::from_utf8_lossy(&unpacked);
    assert!(unpacked.contains("\"crash\""), "it lacks the workload that has the secrets");
    assert!(!unpacked.contains(SECRET), "the archive holds a secret");
}

/// Only the webhook and the APIService are the whole cluster's business.
fn the_platform_leaves_out_users_workloads(plugin: &Plugin) {
    let output = later(plugin).run();
    let report = output.assert_code(3).json();
    let findings = report["findings"].as_array().unwrap().iter();
    let objects = BTreeSet::from_iter(findings.map(|finding| text(&finding["object"])));
    assert_eq!(objects, BTreeSet::from(["deployment/api/web", "secret/webhook/tls"]), "{output}");
    assert!(report["notTraced"].as_u64() >= Some(12), "{output}");
}

fn make_namespaces(api: &Api) {
    let broken = LOOPS.iter().chain(&CAUSES).map(|(namespace, ..)| *namespace);
    let names = Vec::from_iter(broken.chain(["healthy", "lost", "guarded", "leaving"]));
    for name in &names {
        api.create(&object("v1", "Namespace", "", name));
    }
    for name in names {
        for needed in ["serviceaccounts/default", "configmaps/kube-root-ca.crt"] {
            let path = format!("/api/v1/namespaces/{name}/{needed}");
            eventually(&format!("there is {path}"), || api.try_get(&path).is_ok());
        }
    }
}

/// On the worker that keeps its power, unless the spec says otherwise.
fn on_first_worker(spec: Value) -> Value {
    if spec["nodeName"].is_string() {
        return spec;
    }
    merged(json!({"nodeSelector": {"kubernetes.io/hostname": "worker-1"}}), spec)
}

fn deploy(api: &Api, namespace: &str, spec: Value) -> Value {
    api.create(&workload("Deployment", namespace, "web", on_first_worker(spec)))
}

fn await_ready(api: &Api, namespace: &str) {
    let path = format!("/apis/apps/v1/namespaces/{namespace}/deployments/web");
    eventually(&format!("{path} is ready"), || api.get(&path)["status"]["readyReplicas"] == 1);
}

fn script(lines: &str) -> Value {
    json!({"command": ["sh", "-c", lines]})
}

fn mounting(volume: Value) -> Value {
    let spec = pod_spec(json!({"volumeMounts": [{"name": "data", "mountPath": "/data"}]}));
    merged(spec, json!({"volumes": [merged(json!({"name": "data"}), volume)]}))
}

fn break_containers(api: &Api) {
    let crash = script("echo FATAL the database refuses the login; echo shutting down; exit 1");
    let secrets = json!({"args": ["web", SECRET], "env": [{"name": "PLAIN", "value": SECRET}]});
    let spec = on_first_worker(pod_spec(merged(crash, secrets)));
    let mut crashing = workload("Deployment", "crash", "web", spec);
    crashing["metadata"]["annotations"] = json!({"note": SECRET});
    crashing["spec"]["template"]["metadata"]["annotations"] = json!({"note": SECRET});
    api.create(&crashing);

    let migrate = merged(script("echo ERROR: no table; exit 3"), json!({"name": "migrate"}));
    let init = json!({"initContainers": pod_spec(migrate)["containers"]});
    deploy(api, "init", merged(pod_spec(json!({})), init));

    // The runtime misses a kill that comes before it watches the new container.
    let hungry = script("sleep 2; exec dd if=/dev/zero of=/dev/null bs=64M count=1");
    let limit = json!({"resources": {"limits": {"memory": "16Mi"}}});
    deploy(api, "oom", pod_spec(merged(hungry, limit)));

    deploy(api, "image", pod_spec(json!({"image": "localhost:1/web:2"})));
    deploy(api, "executable", pod_spec(json!({"command": ["serve"]})));
    deploy(api, "config-map", mounting(json!({"configMap": {"name": "settings"}})));

    api.create(&object("v1", "Secret", "secret-key", "login"));
    let key = json!({"secretKeyRef": {"name": "login", "key": "password"}});
    deploy(api, "secret-key", pod_spec(json!({"env": [{"name": "LOGIN", "valueFrom": key}]})));

    let probe = json!({"tcpSocket": {"port": 9090}, "periodSeconds": 2, "failureThreshold": 1});
    deploy(api, "readiness", pod_spec(json!({"readinessProbe": probe})));
    deploy(api, "liveness", pod_spec(json!({"livenessProbe": probe})));

    let backup = on_first_worker(pod_spec(json!({"command": ["cat", "/tables"]})));
    api.create(&workload("Job", "job", "web", backup));
}

fn with_no_matching_node() -> Value {
    merged(pod_spec(json!({})), json!({"nodeSelector": {"disk": "fast"}}))
}

fn break_scheduling(api: &Api) {
    deploy(api, "memory", pod_spec(json!({"resources": {"requests": {"memory": "64Ti"}}})));
    deploy(api, "selector", with_no_matching_node());
    api.create(&claim("claim", "data", "fast-ssd"));
    deploy(api, "claim", mounting(json!({"persistentVolumeClaim": {"claimName": "data"}})));
}

fn enforce(api: &Api, namespace: &str, level: &str) {
    let labels = json!({"pod-security.kubernetes.io/enforce": level});
    api.patch(format!("/api/v1/namespaces/{namespace}"), &json!({"metadata": {"labels": labels}}));
}

fn break_creation(api: &Api) {
    let no_pods = json!({"spec": {"hard": {"pods": "0"}}});
    let quota = api.create(&merged(object("v1", "ResourceQuota", "quota", "team"), no_pods));
    eventually("the quota is in force", || api.get(&quota)["status"]["used"].is_object());
    deploy(api, "quota", pod_spec(json!({})));

    enforce(api, "pod-security", "baseline");
    let agent = on_first_worker(mounting(json!({"hostPath": {"path": "/var/log"}})));
    api.create(&workload("DaemonSet", "pod-security", "web", agent));

    let with_account = merged(pod_spec(json!({})), json!({"serviceAccountName": "runner"}));
    deploy(api, "account", with_account.clone());

    // The Deployment's condition keeps the first refusal, long after that is cured.
    enforce(api, "second-refusal", "restricted");
    let twice = deploy(api, "second-refusal", with_account);
    eventually("it is refused", || api.get(&twice)["status"].to_string().contains("runner"));
    api.create(&object("v1", "ServiceAccount", "second-refusal", "runner"));
}

fn break_a_webhook(api: &Api) {
    api.create(&service("webhook", "web"));
    deploy(api, "webhook", mounting(json!({"secret": {"secretName": "tls"}})));
    let rule = json!({
        "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"],
    });
    let webhook = json!({
        "name": "pods.policy.example", "failurePolicy": "Fail", "rules": [rule],
        "clientConfig": {"service": {"namespace": "webhook", "name": "web"}},
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "guarded"}},
        "sideEffects": "None", "admissionReviewVersions": ["v1"], "timeoutSeconds": 1,
    });
    let kind = "ValidatingWebhookConfiguration";
    let configuration = object("admissionregistration.k8s.io/v1", kind, "", "policy");
    api.create(&merged(configuration, json!({"webhooks": [webhook]})));

    let pod = merged(object("v1", "Pod", "guarded", "trial"), json!({"spec": pod_spec(json!({}))}));
    let dry_run = "/api/v1/namespaces/guarded/pods?dryRun=All";
    eventually("the webhook is in force", || api.try_request("POST", dry_run, Some(&pod)).is_err());
    deploy(api, "guarded", pod_spec(json!({})));
}

fn break_an_api(api: &Api) {
    api.create(&service("api", "web"));
    deploy(api, "api", with_no_matching_node());
    let registered = api.create(&api_service("metrics.example", "api", "web"));
    eventually("it is unavailable", || {
        api.get(&registered)["status"].to_string().contains("False")
    });
    api.delete("/api/v1/namespaces/leaving");
}
