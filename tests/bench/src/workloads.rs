//! workload-trace on a large cluster with a few broken pods, against a real API server.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use harness::{Api, ControlPlane};
use serde_json::{Value, json};

use crate::live::in_parallel;
use crate::measure::{Bench, Goal, Measured, Memory, row};

const BROKEN: usize = 20;
const REPLICAS: usize = 10;
const NAMESPACES: usize = 100;
const NODES: usize = 500;
const SINCE: &str = "2025-03-04T10:00:00Z";
const OURS: &str = "kubectl-workload-trace -A";
const PEER: &str = "kubectl get pods,deploy,rs,events -A -o json >/dev/null";

/// A Deployment with its ReplicaSet, its pods and an event. Each of the first has one broken pod.
struct App(usize);

fn condition(kind: &str, is_true: bool) -> Value {
    let status = if is_true { "True" } else { "False" };
    json!({"type": kind, "status": status, "lastTransitionTime": SINCE})
}

impl App {
    fn name(&self) -> String {
        format!("app-{}", self.0)
    }

    fn is_broken(&self, replica: usize) -> bool {
        self.0 < BROKEN && replica == 0
    }

    fn metadata(&self, suffix: &str, owner: Option<(&str, &str)>) -> Value {
        let name = self.name();
        let mut metadata = json!({"name": format!("{name}{suffix}"),
            "namespace": format!("team-{}", self.0 % NAMESPACES), "labels": {"app": name}});
        if let Some((kind, suffix)) = owner {
            metadata["labels"]["pod-template-hash"] = json!("h");
            metadata["ownerReferences"] = json!([{"apiVersion": "apps/v1", "kind": kind,
                "name": format!("{name}{suffix}"), "uid": "u", "controller": true}]);
        }
        metadata
    }

    fn pod_spec(&self) -> Value {
        let variable = |at: usize| json!({"name": format!("SETTING_{at}"), "value": "a value"});
        json!({"containers": [{"name": "app", "image": format!("r.example.test/{}:1", self.name()),
            "env": Vec::from_iter((0..10).map(variable)), "ports": [{"containerPort": 8080}],
            "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
            "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}}}]})
    }

    fn workload(&self, kind: &str, metadata: Value) -> Value {
        let ready = REPLICAS - usize::from(self.is_broken(0));
        let labels = json!({"app": self.name()});
        json!({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata,
            "spec": {"replicas": REPLICAS, "selector": {"matchLabels": labels},
                "template": {"metadata": {"labels": labels}, "spec": self.pod_spec()}},
            "status": {"replicas": REPLICAS, "readyReplicas": ready, "availableReplicas": ready,
                "conditions": [condition("Available", true)]}})
    }

    fn pod(&self, replica: usize) -> Value {
        let is_well = !self.is_broken(replica);
        let state = if is_well {
            json!({"running": {"startedAt": SINCE}})
        } else {
            json!({"waiting": {"reason": "ImagePullBackOff", "message": "Back-off pulling image"}})
        };
        let mut spec = self.pod_spec();
        spec["nodeName"] = json!(format!("worker-{}", (self.0 * REPLICAS + replica) % NODES));
        json!({"apiVersion": "v1", "kind": "Pod", "spec": spec,
            "metadata": self.metadata(&format!("-h-{replica}"), Some(("ReplicaSet", "-h"))),
            "status": {"phase": if is_well { "Running" } else { "Pending" },
                "conditions": [condition("PodScheduled", true), condition("Ready", is_well)],
                "containerStatuses": [{"name": "app", "image": "app", "imageID": "", "ready": is_well,
                    "restartCount": 0, "state": state}]}})
    }

    /// Only this tells why a broken pod's image is not pulled.
    fn event(&self) -> Value {
        let pod = self.metadata("-h-0", None);
        let (kind, reason, message) = if self.is_broken(0) {
            ("Warning", "Failed", "Failed to pull image \"app\": manifest unknown")
        } else {
            ("Normal", "Started", "Started container app")
        };
        json!({"apiVersion": "v1", "kind": "Event", "metadata": pod, "type": kind, "reason": reason,
            "message": message,
            "involvedObject": {"kind": "Pod", "namespace": pod["namespace"], "name": pod["name"]}})
    }

    fn create(&self, api: &Api) {
        api.create(&self.workload("Deployment", self.metadata("", None)));
        api.create(&self.workload("ReplicaSet", self.metadata("-h", Some(("Deployment", "")))));
        (0..REPLICAS).for_each(|replica| drop(api.create(&self.pod(replica))));
        api.create(&self.event());
    }
}

fn grow(bench: &Bench, api: &Api, apps: Range<usize>) -> Result<()> {
    in_parallel(apps.len(), |at| App(apps.start + at).create(api));
    let report = bench.once(&format!("{OURS} -o json"))?.json()?;
    let findings = report["findings"].as_array().context("the report has no findings")?;
    let has_cause = |finding: &&Value| finding["message"].to_string().contains("has no image");
    let found = findings.iter().filter(has_cause).count();
    ensure!((found, findings.len()) == (BROKEN, BROKEN), "{found} of {BROKEN} causes were found");
    Ok(())
}

fn ours_alone(bench: &Bench) -> Result<Measured> {
    Ok(bench.in_turn(OURS, "true", 5)?.0)
}

pub fn trace(bench: &Bench, scale: usize) -> Result<()> {
    let plane =
        ControlPlane::options().untuned().start().context("the benchmark needs a control plane")?;
    std::fs::copy(plane.kubeconfig(), bench.dir().join("kubeconfig"))?;
    let api = plane.api();
    in_parallel(NODES, |number| {
        api.create(&json!({"apiVersion": "v1", "kind": "Node",
            "metadata": {"name": format!("worker-{number}")},
            "status": {"conditions": [condition("Ready", true)]}}));
    });
    let apps = 5000 * scale;
    grow(bench, &api, 0..apps / 10)?;
    let small = ours_alone(bench)?;
    grow(bench, &api, apps / 10..apps)?;

    let (large, peer) = bench.in_turn(OURS, PEER, 3)?;
    let peer_name = "`kubectl get pods,deploy,rs,events -A -o json`";
    let goal = Goal::faster(20.0).and(Memory::Under100Megabytes);
    let work =
        format!("`workload-trace -A` on {} pods, {BROKEN} of them broken, live", apps * REPLICAS);
    row(&work, &large, peer_name, peer.as_ref(), goal);
    row("the same", &large, "the same on a tenth of the pods", Some(&small), Goal::within(12.0));
    let (platform, _) = bench.in_turn("kubectl-workload-trace", "true", 5)?;
    row("the same without `-A`", &platform, peer_name, peer.as_ref(), goal);
    Ok(())
}
