//! `deploy/` against a real API server, a real Pushgateway and promtool.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use harness::{
    ControlPlane, Daemon, Output, Plugin, Port, Scope, Services, Worker, eventually,
    eventually_some, files, programs, root,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::dump::load;
use crate::{AGENT, BIN, example};

const ACCOUNT: &str = "system:serviceaccount:cluster-triage:cluster-triage";

fn folder(name: &str) -> PathBuf {
    root().join("deploy").join(name)
}

fn parse(yaml: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(yaml).unwrap()
}

fn build(kubectl: &Path, name: &str) -> Vec<Value> {
    parse(&Plugin::new(kubectl).arg("kustomize").arg(folder(name)).run().assert_code(0).stdout)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    api_groups: Vec<String>,
    resources: Vec<String>,
    verbs: Vec<String>,
    #[serde(default)]
    resource_names: Vec<String>,
}

/// One verb on one resource. No namespace or name means all.
#[derive(Debug)]
struct Right {
    namespace: Option<String>,
    group: String,
    resource: String,
    verb: String,
    name: Option<String>,
}

impl Right {
    fn covers(&self, other: &Self) -> bool {
        (&self.group, &self.resource, &self.verb) == (&other.group, &other.resource, &other.verb)
            && (self.namespace.is_none() || self.namespace == other.namespace)
            && (self.name.is_none() || self.name == other.name)
    }

    fn is_admin(&self) -> bool {
        matches!(&*self.resource, "secrets" | "pods/exec")
    }
}

fn rights_of(role: &Value, namespace: &Value) -> Vec<Right> {
    let mut rights = Vec::new();
    for rule in Vec::<Rule>::deserialize(&role["rules"]).unwrap() {
        let mut names: Vec<_> = rule.resource_names.into_iter().map(Some).collect();
        names.resize(names.len().max(1), None);
        for group in &rule.api_groups {
            for resource in &rule.resources {
                for verb in &rule.verbs {
                    rights.extend(names.iter().map(|name| Right {
                        namespace: namespace.as_str().map(String::from),
                        group: group.clone(),
                        resource: resource.clone(),
                        verb: verb.clone(),
                        name: name.clone(),
                    }));
                }
            }
        }
    }
    rights
}

/// What the bindings give the service account.
fn granted(objects: &[Value]) -> Vec<Right> {
    let account = json!([{"kind": "ServiceAccount", "name": "cluster-triage", "namespace": "cluster-triage"}]);
    let of_binding = |binding: &Value| {
        assert_eq!(binding["subjects"], account);
        let (wanted, namespace) = (&binding["roleRef"], &binding["metadata"]["namespace"]);
        let role = objects.iter().find(|it| {
            (&it["kind"], &it["metadata"]["name"]) == (&wanted["kind"], &wanted["name"])
                && (it["kind"] == "ClusterRole" || it["metadata"]["namespace"] == *namespace)
        });
        assert!(role.is_some() || wanted["name"] == "cluster-monitoring-view", "{binding}");
        role.map(|role| rights_of(role, namespace)).unwrap_or_default()
    };
    objects.iter().filter(|it| it["roleRef"].is_object()).flat_map(of_binding).collect()
}

#[test]
fn the_roles_are_the_documented_ones_and_only_the_overlays_have_secrets_or_exec() {
    let Some(kubectl) = programs::require("kubectl") else { return };
    let base = granted(&build(&kubectl, ""));
    let overlays = ["openshift-etcd-admin", "kubernetes-etcd-admin", "secrets-admin"]
        .map(|name| granted(&build(&kubectl, name)));
    for right in &base {
        assert!(["get", "list", "watch"].contains(&&*right.verb), "{right:?}");
        assert!(
            !right.is_admin() && ![&*right.group, &*right.resource].contains(&"*"),
            "{right:?}"
        );
    }

    let mut needed = Vec::new();
    for plugin in crate::PARTS {
        let file = root().join(format!("docs/rbac/{plugin}-read.yaml"));
        for role in &parse(&fs::read_to_string(file).unwrap()) {
            needed.extend(rights_of(role, &role["metadata"]["namespace"]));
        }
    }
    assert!(needed.len() > 40 && needed.iter().any(Right::is_admin));
    let is_granted = |right: &Right| {
        if right.is_admin() {
            return overlays.iter().flatten().any(|granted| granted.covers(right));
        }
        base.iter().any(|granted| granted.covers(right))
    };
    needed.retain(|right| !is_granted(right));
    assert!(needed.is_empty(), "deploy/ lacks {needed:#?}");
}

#[test]
fn the_alerts_fire_when_they_should_and_use_real_gauges() {
    let Some(promtool) = programs::require("promtool") else { return };
    let promtool = Plugin::new(promtool);
    let alerts = parse(&fs::read_to_string(folder("monitoring/alerts.yaml")).unwrap()).remove(0);
    let rules = alerts["spec"].to_string();
    fs::write(promtool.dir().join("rules.yaml"), &rules).unwrap();
    fs::copy(folder("monitoring/alerts-test.yaml"), promtool.dir().join("test.yaml")).unwrap();
    promtool.args(["check", "rules", "rules.yaml"]).run().assert_code(0);
    promtool.args(["test", "rules", "test.yaml"]).run().assert_code(0);

    let run = Plugin::new(BIN).args(["-o", "prometheus", "-f"]).arg(example("master-down")).run();
    promtool.args(["check", "metrics"]).stdin(&run.assert_code(3).stdout).run().assert_code(0);
    let words = rules.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    for gauge in words.filter(|word| word.starts_with("cluster_triage_")) {
        run.assert_stdout(&format!("# TYPE {gauge} gauge"));
    }
}

/// A cluster that `deploy/` is applied to, with a Pushgateway on loopback in place of its pod.
struct Site {
    plane: ControlPlane,
    port: Port,
    _pushgateway: Daemon,
}

impl Site {
    fn new(plane: ControlPlane) -> Option<Self> {
        programs::require("curl")?;
        let port = Port::reserve();
        let mut command = Command::new(programs::require("prometheus-pushgateway")?);
        command
            .arg(format!("--web.listen-address=127.0.0.1:{}", port.number()))
            .arg("--persistence.file=");
        let _pushgateway = Daemon::start(&mut command, plane.dir().join("pushgateway.log"));
        let site = Self { plane, port, _pushgateway };
        eventually("the Pushgateway answers", || site.scrape().code == 0);
        Some(site)
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}/metrics", self.port.number())
    }

    fn scrape(&self) -> Output {
        Plugin::new(programs::find("curl").unwrap()).args(["-sf", &self.url()]).run()
    }

    /// Also waits until the last binding is in force.
    fn apply(&self, name: &str, last_right: [&str; 3]) {
        let path = folder(name).display().to_string();
        self.plane.kubectl(["apply", "-k", &path]).assert_code(0).assert_lacks("Warning");
        eventually("the roles are in force", || self.may(last_right));
    }

    fn may(&self, [verb, resource, namespace]: [&str; 3]) -> bool {
        self.plane.kubectl(["auth", "can-i", verb, resource, "-n", namespace, "--as", ACCOUNT]).code
            == 0
    }

    /// A kubeconfig with the service account's own token.
    fn kubeconfig(&self) -> PathBuf {
        self.plane.service_account("cluster-triage", "cluster-triage").kubeconfig()
    }

    /// Runs the CronJob's command and arguments, as the server has them.
    fn run_job(&self, url: &str) -> Output {
        let job = self
            .plane
            .api()
            .get("/apis/batch/v1/namespaces/cluster-triage/cronjobs/cluster-triage");
        let container = &job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0];
        let words = |field: &str| Vec::<String>::deserialize(&container[field]).unwrap();
        let (name, value) = (&container["env"][0]["name"], &container["env"][0]["value"]);
        let (_, group) = value.as_str().unwrap().split_once("/metrics").unwrap();
        let curl = programs::find("curl").unwrap();
        let path =
            std::env::join_paths([Path::new(BIN), &curl].map(|it| it.parent().unwrap())).unwrap();
        let command = words("command");
        let shell = Plugin::new(&command[0]).args(&command[1..]).args(words("args"));
        let shell = shell.env("PATH", path).env(name.as_str().unwrap(), format!("{url}{group}"));
        shell.kubeconfig(self.kubeconfig()).run()
    }

    fn report(&self) -> Output {
        Plugin::new(BIN).kubeconfig(self.kubeconfig()).args(["-o", "json", "--fail-on=never"]).run()
    }
}

#[test]
fn on_openshift_the_job_reads_and_pushes_and_only_the_overlay_gives_secrets() {
    let Some(site) = ControlPlane::start().and_then(Site::new) else { return };
    let (plane, api) = (&site.plane, site.plane.api());
    for kind in ["PrometheusRule", "ServiceMonitor"] {
        api.define(
            "monitoring.coreos.com",
            "v1",
            kind,
            &format!("{}s", kind.to_lowercase()),
            Scope::Namespaced,
        );
    }
    for name in [
        "openshift-cluster-version",
        "openshift-machine-config-operator",
        "openshift-config",
        "openshift-config-managed",
    ] {
        plane.kubectl(["create", "namespace", name]).assert_code(0);
    }
    // Without a node, the server dials no kubelet for a pod's log.
    load(plane, &example("bad-override"), |pod| pod["spec"]["nodeName"] = Value::Null);
    // Without exec, the members come from here.
    let metadata = json!({"name": "etcd-endpoints", "namespace": "openshift-etcd"});
    api.create(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a": "10.0.0.10"}}));
    site.apply("", ["list", "configmaps", "openshift-kube-scheduler"]);

    let kubectl = Plugin::new(programs::find("kubectl").unwrap()).kubeconfig(site.kubeconfig());
    kubectl.args(["get", "nodes"]).run().assert_code(0);
    for denied in [
        "get secrets -n openshift-etcd",
        "get secrets -n cluster-triage",
        "create configmap a -n cluster-triage",
        "label nodes --all a=b",
        "patch kubeapiserver cluster --type=merge -p {}",
    ] {
        let output = kubectl.args(denied.split(' ')).run();
        assert!(output.code == 1 && output.stderr.contains("forbidden"), "{output}");
    }

    // Neither an error finding nor the skipped certificate checks fail the job.
    let mark = plane.mark();
    site.run_job(&site.url()).assert_code(0);
    assert_eq!(plane.writes_by(AGENT, mark), []);
    let scraped = site.scrape();
    let has = |start: &str, label: &str| {
        scraped
            .stdout
            .lines()
            .any(|it| it.starts_with(start) && it.contains(label) && it.ends_with(" 1"))
    };
    assert!(has("cluster_triage_findings{", "revision-fell-back"), "{scraped}");
    for plugin in ["csr-audit", "fallback", "cert-audit", "workload-trace", "upgrade-history"] {
        assert!(has("cluster_triage_answered{", plugin), "{plugin}: {}", site.report());
    }
    // The alert for no answer rests on these two.
    assert!(has("cluster_triage_skipped{", "\"certificates\""), "{scraped}");
    assert!(!has("cluster_triage_skipped{", "\"health\""), "{scraped}");
    site.run_job(&format!("{}-elsewhere", site.url())).assert_code(1);
    site.report().assert_code(0).assert_stdout("may not list secrets");

    site.apply("openshift-etcd-admin", ["list", "secrets", "openshift-etcd"]);
    assert!(!site.may(["list", "secrets", "kube-system"]));
    // Only cert-audit's reads of Secrets outside etcd's namespace are still refused.
    let mark = plane.mark();
    site.report().assert_code(0);
    for refused in plane.requests_by(AGENT, mark).iter().filter(|it| it.code == 403) {
        assert!(
            refused.resource == "secrets" && refused.namespace != "openshift-etcd",
            "{refused:?}"
        );
    }
    site.apply("secrets-admin", ["list", "secrets", "kube-system"]);
    let mark = plane.mark();
    site.report().assert_code(0).assert_lacks("forbidden");
    let requests = plane.requests_by(AGENT, mark);
    assert!(requests.len() > 20 && requests.iter().all(|it| it.code != 403), "{requests:?}");

    // A run without an answer fails, and replaces the gauges of the last good one.
    plane.kubectl(["delete", "clusterrolebinding", "cluster-triage-read"]).assert_code(0);
    eventually("the right is gone", || !site.may(["list", "nodes", "default"]));
    site.run_job(&site.url()).assert_code(1);
    site.scrape().assert_stdout("cluster_triage_answered").assert_lacks("rollout-stalled");
}

#[test]
fn on_plain_kubernetes_the_job_needs_nothing_of_openshift() {
    let plane = ControlPlane::options().without_openshift().start();
    let Some(site) = plane.and_then(Site::new) else { return };
    site.plane.api().create(&json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "etcd-cp0", "namespace": "kube-system", "labels": {"component": "etcd"}},
        "spec": {"containers": [{
            "name": "etcd",
            "image": "registry.example/etcd",
            "command": ["etcd", "--name=cp0", "--initial-advertise-peer-urls=https://192.0.2.1:2380"],
        }]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
    }));
    site.apply("kubernetes", ["list", "nodes", "default"]);
    site.run_job(&site.url()).assert_code(0);
    site.scrape().assert_stdout("plugin=\"csr-audit\"").assert_lacks("plugin=\"fallback\"");

    let exec = [
        "auth",
        "can-i",
        "create",
        "pods",
        "--subresource=exec",
        "-n",
        "kube-system",
        "--as",
        ACCOUNT,
    ];
    site.plane.kubectl(exec).assert_code(1);
    site.apply("kubernetes-etcd-admin", ["list", "nodes", "default"]);
    eventually("exec is granted", || site.plane.kubectl(exec).code == 0);
    site.run_job(&site.url()).assert_code(0);
}

/// The image has this build and this machine's curl, as the Containerfile has its own. Stand-ins
/// route the Services and serve their names.
#[test]
fn the_cron_job_runs_as_a_pod_and_pushes_to_the_pushgateways_pod() {
    ControlPlane::options().without_openshift().api_flag(Services::FLAG).with_pods(|plane| {
        let [Some(curl), Some(pushgateway)] =
            ["curl", "prometheus-pushgateway"].map(programs::require)
        else {
            return;
        };
        let recipe = fs::read_to_string(folder("Containerfile")).unwrap();
        let user = recipe.lines().find_map(|line| line.strip_prefix("USER ")).unwrap();
        plane.add_image("registry.example/cluster-triage:1", user, &[Path::new(BIN), &curl]);
        plane.add_image("docker.io/prom/pushgateway:v1.11.1", "65534", &[&pushgateway]);
        let (_worker, services) = (Worker::start(plane, "worker-0"), Services::start(plane));

        // As the manual says, only the image's name is set.
        let copy = plane.dir().join("deploy");
        fs::create_dir(&copy).unwrap();
        for (name, content) in files(&folder("kubernetes")) {
            let content =
                String::from_utf8(content).unwrap().replace("newTag: latest", "newTag: '1'");
            fs::write(copy.join(name), content).unwrap();
        }
        plane
            .kubectl(["apply", "-k", copy.to_str().unwrap()])
            .assert_code(0)
            .assert_lacks("Warning");
        let gauges = format!("http://{}/metrics", services.route("cluster-triage", "pushgateway"));
        let kubectl = |words: &str| plane.kubectl(words.split(' ').chain(["-n", "cluster-triage"]));
        kubectl("create job first --from=cronjob/cluster-triage").assert_code(0);

        let has_succeeded = eventually_some("the job has ended", || {
            let job = plane.api().get("/apis/batch/v1/namespaces/cluster-triage/jobs/first");
            let [succeeded, failed] =
                ["succeeded", "failed"].map(|count| job["status"][count] == 1);
            (succeeded || failed).then_some(succeeded)
        });
        let log = kubectl("logs job/first");
        assert!(has_succeeded, "{log}");
        log.assert_stdout("cluster_triage_answered{plugin=\"workload-trace\"} 1");
        let scraped = Plugin::new(curl).args(["-sf", &gauges]).run();
        let is_answered = |line: &str| {
            line.starts_with("cluster_triage_answered{")
                && line.contains("csr-audit")
                && line.ends_with(" 1")
        };
        assert!(scraped.stdout.lines().any(is_answered), "{scraped}");
        let requests = plane.requests_by(AGENT, Default::default());
        assert!(
            !requests.is_empty() && requests.iter().all(|it| it.user == ACCOUNT),
            "{requests:?}"
        );
    });
}
