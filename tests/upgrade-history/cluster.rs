//! Plays the version operator and the operators on a real API server, as neither can run here.

use harness::Api;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub const VERSION: &str = "/apis/config.openshift.io/v1/clusterversions/version";
pub const OLD: &str = "4.17.9";
pub const NEW: &str = "4.18.5";

pub fn now() -> String {
    format!("{:.0}", Timestamp::now())
}

fn long_ago() -> String {
    format!("{:.0}", Timestamp::now() - SignedDuration::from_hours(48))
}

pub fn release(version: &str) -> Value {
    json!({"version": version, "image": format!("registry.example.test/release@sha256:{version}")})
}

/// Creates the ClusterVersion of a cluster that was installed at [`OLD`].
pub fn install(api: &Api) {
    let install = json!({"version": OLD, "image": release(OLD)["image"], "state": "Completed",
        "verified": false, "startedTime": long_ago(), "completionTime": long_ago()});
    api.create(&json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
        "metadata": {"name": "version"}, "spec": {"clusterID": "one"},
        "status": {"history": [install]}}));
}

/// Requests [`NEW`] with force, and accepts it past a precondition.
pub fn force_update(api: &Api) {
    let mut request = release(NEW);
    request["force"] = true.into();
    let version = api.patch(VERSION, &json!({"spec": {"desiredUpdate": request}}));
    let entry = json!({"version": NEW, "image": release(NEW)["image"], "state": "Partial",
        "verified": true, "startedTime": now(),
        "acceptedRisks": "Forced through blocking failures: Precondition \"ClusterVersionUpgradeable\" \
            failed because of \"AdminAckRequired\": not acknowledged"});
    let history = json!([entry, version["status"]["history"][0]]);
    api.patch_status(VERSION, &json!({"status": {"history": history}}));
}

/// Completes the update, and erases what a later request would.
pub fn complete_and_forget(api: &Api) {
    let mut history =
        api.patch(VERSION, &json!({"spec": {"desiredUpdate": null}}))["status"]["history"].take();
    (history[0]["state"], history[0]["completionTime"]) = ("Completed".into(), now().into());
    history[0]["acceptedRisks"] = "".into();
    api.patch_status(VERSION, &json!({"status": {"history": history}}));
}

pub struct Operator {
    api: Api,
    object: Value,
    events: usize,
}

impl Operator {
    /// One that is healthy at [`OLD`].
    pub fn create(api: &Api, name: &str) -> Self {
        let conditions =
            [("Available", "True"), ("Progressing", "False"), ("Degraded", "False"), ("Upgradeable", "True")]
                .map(|(kind, status)| json!({"type": kind, "status": status, "lastTransitionTime": long_ago()}));
        // The server keeps no managedFields for an object that is created empty: both kinds occur.
        let labels = name.ends_with(['0', '2', '4', '6', '8']).then(|| json!({"even": "true"}));
        let object = api.create(&json!({"apiVersion": "config.openshift.io/v1",
            "kind": "ClusterOperator", "metadata": {"name": name, "labels": labels},
            "status": {"conditions": conditions, "versions": [{"name": "operator", "version": OLD}]}}));
        Self { api: api.clone(), object, events: 0 }
    }

    /// Changes a condition, for the next [`Self::write`].
    pub fn set(&mut self, kind: &str, status: &str, message: &str) -> &mut Self {
        let conditions = self.object["status"]["conditions"].as_array_mut().unwrap();
        *conditions.iter_mut().find(|condition| condition["type"] == kind).unwrap() = json!({
            "type": kind, "status": status, "reason": "Scripted", "message": message,
            "lastTransitionTime": now()});
        self
    }

    pub fn at_new_version(&mut self) -> &mut Self {
        self.object["status"]["versions"][0]["version"] = NEW.into();
        self
    }

    pub fn write(&mut self) -> &mut Self {
        self.api.patch_status(&self.object, &json!({"status": self.object["status"]}));
        self
    }

    /// Sends the event that library-go would.
    pub fn tell(&mut self, clauses: &str, at: &str) -> &mut Self {
        let name = self.object["metadata"]["name"].as_str().unwrap();
        self.events += 1;
        self.api.create(&json!({"apiVersion": "v1", "kind": "Event",
            "metadata": {"name": format!("{name}.{}", self.events), "namespace": "operators"},
            "involvedObject": {"kind": "Deployment", "name": name, "namespace": "operators"},
            "reason": "OperatorStatusChanged", "count": 1, "firstTimestamp": at, "lastTimestamp": at,
            "message": format!("Status for clusteroperator/{name} changed: {clauses}")}));
        self
    }
}

/// A forced update in which `widget` reported its version early, `etcd` is Degraded and `ingress`
/// blocks the next.
pub fn troubled(api: &Api) {
    install(api);
    let [mut widget, mut etcd, mut ingress] =
        ["widget", "etcd", "ingress"].map(|name| Operator::create(api, name));
    force_update(api);
    let ago = |seconds| format!("{:.0}", Timestamp::now() - SignedDuration::from_secs(seconds));
    widget
        .tell(r#"Progressing changed from False to True ("rolling out")"#, &ago(100))
        .tell(&format!(r#"status.versions changed from [{{"operator" "{OLD}"}}] to [{{"operator" "{NEW}"}}]"#), &ago(90))
        .tell(r#"Progressing changed from True to False ("")"#, &ago(30))
        .at_new_version()
        .write();
    etcd.set("Degraded", "True", "a member is down").write();
    ingress.set("Upgradeable", "False", "an old certificate").write();
    api.create(&json!({"apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfigPool", "metadata": {"name": "worker"}, "spec": {"paused": true}}));
}

/// Gives [`troubled`] a node, and its pool a status, so that no check is skipped.
pub fn add_a_ready_node(api: &Api) {
    api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "master-0"},
        "status": {"conditions": [{"type": "Ready", "status": "True"}]}}));
    let pool = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/worker";
    api.patch_status(pool, &json!({"status": {"machineCount": 0}}));
}
