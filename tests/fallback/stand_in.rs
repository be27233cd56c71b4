//! A stand-in for the kube-apiserver operator and the startup monitor of a single node. It keeps
//! no state of its own, so it carries on after an outage as the real ones do.
//!
//! It follows what the controllers of OpenShift 4.18 write: the pod shows a fallback before the
//! status does, the Degraded condition outlasts the fallback, a flag that is not a list makes no
//! revision, and a failed installer is retried in a new pod.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use harness::{Api, ApiError};
use serde_json::{Value, json};

pub const RESOURCE: &str = "/apis/operator.openshift.io/v1/kubeapiservers/cluster";
pub const NAMESPACE: &str = "openshift-kube-apiserver";
const NODE: &str = "sno";
const REJECTED: &str = "TargetConfigControllerDegraded";
const PROBE: &str = "waiting for kube-apiserver static pod to listen on port 6443: refused";

/// The overrides of a cluster that is well.
pub fn harmless() -> Value {
    json!({"apiServerArguments": {"event-ttl": ["1h"]}, "startupMonitor": true})
}

/// The stand-in's kube-apiserver does not start with a flag that begins with `bad`.
pub fn bad_flag() -> Value {
    json!({"apiServerArguments": {"bad-flag": ["1"]}})
}

#[derive(Clone)]
pub struct StandIn {
    api: Api,
    /// While set, a new revision stays the node's target.
    held: Arc<AtomicBool>,
    /// While set, every revision fails, whatever its config.
    cursed: Arc<AtomicBool>,
    /// While set, installers fail, and no retry is due.
    disk_is_full: Arc<AtomicBool>,
}

fn path(collection: &str) -> String {
    format!("/api/v1/namespaces/{NAMESPACE}/{collection}")
}

impl StandIn {
    pub fn new(api: Api) -> Self {
        Self { api, held: Arc::default(), cursed: Arc::default(), disk_is_full: Arc::default() }
    }

    /// Starts afresh, settled at revision 1 with these overrides.
    pub fn reset(&self, overrides: &Value) {
        self.hold(false);
        self.curse(false);
        self.fill_disk(false);
        for target in [RESOURCE.to_owned(), path("configmaps"), path("pods")] {
            let _ = self.api.try_delete(target);
        }
        self.api.create(&json!({
            "apiVersion": "operator.openshift.io/v1",
            "kind": "KubeAPIServer",
            "metadata": {"name": "cluster"},
            "spec": {"managementState": "Managed", "unsupportedConfigOverrides": overrides},
            "status": {"nodeStatuses": [{"nodeName": NODE}]},
        }));
        self.catch_up();
    }

    /// Starts afresh, and falls back from revision 2, which adds `bad` to the overrides.
    pub fn fall_back(&self, overrides: &Value, bad: &Value) {
        self.reset(overrides);
        self.add_overrides(bad);
        self.catch_up();
    }

    /// Starts afresh, and falls back from a revision 2 that has the config of revision 1.
    pub fn fall_back_by_chance(&self) {
        self.reset(&harmless());
        self.curse(true);
        self.api.patch(RESOURCE, &json!({"spec": {"forceRedeploymentReason": "earlier"}}));
        self.catch_up();
        self.curse(false);
    }

    pub fn add_overrides(&self, overrides: &Value) {
        self.api.patch(RESOURCE, &json!({"spec": {"unsupportedConfigOverrides": overrides}}));
    }

    pub fn overrides(&self) -> Value {
        self.api.get(RESOURCE)["spec"]["unsupportedConfigOverrides"].take()
    }

    /// The latest revision, and the node's current one.
    pub fn revisions(&self) -> (u64, u64) {
        let status = &self.api.get(RESOURCE)["status"];
        let current = &status["nodeStatuses"][0]["currentRevision"];
        (number(&status["latestAvailableRevision"]), number(current))
    }

    pub fn hold(&self, held: bool) {
        self.held.store(held, Ordering::SeqCst);
    }

    pub fn curse(&self, cursed: bool) {
        self.cursed.store(cursed, Ordering::SeqCst);
    }

    pub fn fill_disk(&self, is_full: bool) {
        self.disk_is_full.store(is_full, Ordering::SeqCst);
    }

    pub fn catch_up(&self) {
        while self.step().unwrap() {}
    }

    /// Reconciles in the background until the result is dropped.
    pub fn run(&self) -> Running {
        let (this, stopped) = (self.clone(), Arc::new(AtomicBool::new(false)));
        let stop = stopped.clone();
        let thread = thread::spawn(move || {
            while !stopped.load(Ordering::SeqCst) {
                // An outage fails a step, and the next one takes it up again.
                let _ = this.step();
                thread::sleep(Duration::from_millis(200));
            }
        });
        Running { stop, thread: Some(thread) }
    }

    /// Does the next thing that is due, and tells whether there was any.
    fn step(&self) -> Result<bool, ApiError> {
        let resource = self.api.try_get(RESOURCE)?;
        let latest = number(&resource["status"]["latestAvailableRevision"]);
        let mut node = resource["status"]["nodeStatuses"][0].clone();
        let wanted = render(&resource["spec"]);
        if resource["spec"]["managementState"] != "Managed" {
            return Ok(false);
        }
        let flags =
            resource["spec"]["unsupportedConfigOverrides"]["apiServerArguments"].as_object();
        let is_rejected = flags.is_some_and(|flags| !flags.values().all(Value::is_array));
        if is_rejected != (resource["status"]["conditions"][0]["type"] == REJECTED) {
            let error = "\"configmap/config\": error unmarshaling JSON: while decoding JSON: json: cannot \
                unmarshal string into Go struct field KubeAPIServerConfig.apiServerArguments of type v1.Arguments";
            let raised = Vec::from_iter(is_rejected.then(|| condition(&resource, REJECTED, error)));
            return self.set_status(json!({"conditions": raised}));
        }
        if is_rejected {
            return Ok(false);
        }
        if latest == 0 || self.revision(latest)? != wanted {
            self.make_revision(latest + 1, wanted)?;
            return self.set_status(json!({"latestAvailableRevision": latest + 1}));
        }
        let current = number(&node["currentRevision"]);
        let (has_failed, disk_is_full) =
            (node["lastFailedRevision"] == latest, self.disk_is_full.load(Ordering::SeqCst));
        let is_retry_due = node["lastFailedReason"] == "InstallerFailed" && !disk_is_full;
        if current == latest || (has_failed && !is_retry_due) {
            return Ok(false);
        }
        let mut status = json!({});
        if node["targetRevision"] != latest {
            node["targetRevision"] = latest.into();
        } else if self.held.load(Ordering::SeqCst) {
            return Ok(false);
        } else if disk_is_full {
            let pod = self.run_installer(&latest.to_string(), "Failed")?;
            let error = "installer: failed to copy: no space left on device";
            record(&mut node, "InstallerFailed", "lastFailedCount", &pod, error);
        } else if wanted[0].to_string().contains(r#"\"bad"#) || self.cursed.load(Ordering::SeqCst) {
            let pod = self.api.try_get(path(&format!("pods/kube-apiserver-{NODE}")));
            let is_started = |pod: &Value| {
                pod["metadata"]["annotations"][note("for-revision")] == *latest.to_string()
            };
            let Some(pod) = pod.ok().filter(is_started) else {
                return self.start_pod(current, Some(latest)).map(|_| true);
            };
            let error = format!(
                "fallback to last-known-good revision {current} took place after: {PROBE} (NetworkError)"
            );
            record(&mut node, "OperandFailedFallback", "lastFallbackCount", &pod, &error);
            let message = format!(
                "a static pod kube-apiserver-{NODE} was rolled back to revision {latest} due to {PROBE}"
            );
            status["conditions"] =
                json!([condition(&resource, "StaticPodFallbackRevisionDegraded", &message)]);
        } else {
            self.run_installer(
                &format!("{latest}{}", if has_failed { "-retry-1" } else { "" }),
                "Succeeded",
            )?;
            self.start_pod(latest, None)?;
            (node["currentRevision"], node["targetRevision"]) = (latest.into(), 0.into());
        }
        status["nodeStatuses"] = json!([node]);
        self.set_status(status)
    }

    fn run_installer(&self, attempt: &str, phase: &str) -> Result<Value, ApiError> {
        self.replace(&json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": format!("installer-{attempt}-{NODE}"), "namespace": NAMESPACE},
            "spec": {"containers": [{"name": "installer", "image": "registry.example/a"}]},
            "status": {"phase": phase},
        }))
    }

    fn set_status(&self, status: Value) -> Result<bool, ApiError> {
        self.api.try_patch_status(RESOURCE, &json!({"status": status})).map(|_| true)
    }

    fn revision(&self, number: u64) -> Result<[Value; 2], ApiError> {
        let data = |name: &str| {
            let map = self.api.try_get(path(&format!("configmaps/{name}-{number}")));
            map.map(|mut map| map["data"].take())
        };
        Ok([data("config")?, data("kube-apiserver-pod")?])
    }

    fn make_revision(&self, number: u64, [config, pod]: [Value; 2]) -> Result<(), ApiError> {
        let status = json!({"reason": "required configmap/config has changed"});
        for (name, data) in
            [("revision-status", status), ("config", config), ("kube-apiserver-pod", pod)]
        {
            let metadata = json!({"name": format!("{name}-{number}"), "namespace": NAMESPACE});
            let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data});
            self.replace(&map)?;
        }
        Ok(())
    }

    fn start_pod(&self, revision: u64, in_place_of: Option<u64>) -> Result<Value, ApiError> {
        let annotations = in_place_of.map(|failed| {
            json!({
                note("for-revision"): failed.to_string(),
                note("reason"): "NetworkError",
                note("message"): PROBE,
            })
        });
        self.replace(&json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "name": format!("kube-apiserver-{NODE}"),
                "namespace": NAMESPACE,
                "labels": {"revision": revision.to_string()},
                "annotations": annotations,
            },
            "spec": {"containers": [{"name": "kube-apiserver", "image": "registry.example/a"}]},
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
        }))
    }

    fn replace(&self, object: &Value) -> Result<Value, ApiError> {
        let _ = self.api.try_delete(object);
        self.api.try_create(object)
    }
}

fn note(field: &str) -> String {
    format!("startup-monitor.static-pods.openshift.io/fallback-{field}")
}

fn condition(resource: &Value, kind: &str, message: &str) -> Value {
    let since = &resource["metadata"]["creationTimestamp"];
    json!({"type": kind, "status": "True", "message": message, "lastTransitionTime": since})
}

/// Records the first failure of the node's target. The counts start again with each revision.
fn record(node: &mut Value, reason: &str, count: &str, pod: &Value, error: &str) {
    (node["lastFailedCount"], node["lastFallbackCount"]) = (0.into(), 0.into());
    node[count] = 1.into();
    node["lastFailedRevision"] = node["targetRevision"].clone();
    node["lastFailedReason"] = reason.into();
    node["lastFailedTime"] = pod["metadata"]["creationTimestamp"].clone();
    node["lastFailedRevisionErrors"] = json!([error]);
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

/// The data of `config` and of `kube-apiserver-pod`. Keys outside the schema are dropped.
fn render(spec: &Value) -> [Value; 2] {
    let mut flags = json!({"audit-log-maxsize": ["200"]});
    let overridden = spec["unsupportedConfigOverrides"]["apiServerArguments"].as_object();
    for (flag, value) in overridden.into_iter().flatten() {
        flags[flag] = value.clone();
    }
    let reason = spec["forceRedeploymentReason"].as_str().unwrap_or_default();
    [
        json!({"config.yaml": json!({"apiServerArguments": flags}).to_string()}),
        json!({"pod.yaml": r#"{"kind":"Pod"}"#, "forceRedeploymentReason": reason}),
    ]
}

pub struct Running {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::SeqCst);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
