//! Hand-built evidence for the tables of the rules: kube-apiserver on m0, with 2 as the latest.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, from_value, json};
use triage_client::Answer;
use triage_plugin::Context;

use super::Rollout;
use crate::catalogue::Operand;
use crate::evidence::revision::Revisions;
use crate::evidence::{Evidence, NodeLogs};

pub const FELL_BACK: &str = "OperandFailedFallback";

pub fn ago(minutes: i64) -> Timestamp {
    Timestamp::constant(1_700_000_000, 0) - SignedDuration::from_mins(minutes)
}

pub fn context() -> Context {
    Context::at(ago(0), "fallback")
}

/// Each part is put where its shape belongs.
pub fn evidence(parts: &[Value]) -> Evidence {
    let having =
        |key: &str| Value::from_iter(parts.iter().filter(|part| !part[key].is_null()).cloned());
    let metadata = json!({"name": "cluster", "uid": "u", "resourceVersion": "1"});
    let operator = json!({"metadata": metadata, "spec": having("managementState").get(0).unwrap_or(&json!({})), "status": {
        "latestAvailableRevision": 2, "nodeStatuses": having("nodeName"), "conditions": having("type"),
    }});
    Evidence {
        operand: Operand::KubeApiserver,
        operator: Answer::Complete(vec![from_value(operator).unwrap()]),
        pods: Answer::Complete(from_value(having("spec")).unwrap()),
        revisions: Revisions::new(Answer::Complete(from_value(having("data")).unwrap())),
        deployment: Answer::default(),
        platform: None,
        logs: NodeLogs::default(),
    }
}

/// Judges each row's parts, and compares the answer.
pub fn table(rows: &[(&[Value], &str)], answer: impl Fn(&Rollout) -> String) {
    for (parts, expected) in rows {
        let evidence = evidence(parts);
        assert_eq!(answer(&Rollout::of(&evidence, &context()).unwrap()), *expected, "{parts:?}");
    }
}

pub fn node(current: u32, target: u32) -> Value {
    json!({"nodeName": "m0", "currentRevision": current, "targetRevision": target})
}

pub fn failed(reason: &str) -> Value {
    json!({"nodeName": "m0", "currentRevision": 1, "targetRevision": 2, "lastFailedRevision": 2,
        "lastFailedReason": reason, "lastFailedTime": ago(1), "lastFailedCount": 1})
}

pub fn raised(kind: &str, minutes: i64, message: &str) -> Value {
    json!({"type": kind, "status": "True", "lastTransitionTime": ago(minutes), "message": message})
}

pub fn down(minutes: i64) -> Value {
    raised("NodeControllerDegraded", minutes, r#"The master nodes not ready: node "m0" not ready"#)
}

pub fn pod(revision: u32, ready: &str, minutes: i64) -> Value {
    let labels = json!({"revision": revision.to_string()});
    json!({"metadata": {"name": "kube-apiserver-m0", "creationTimestamp": ago(minutes), "labels": labels},
        "spec": {}, "status": {"conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": ago(minutes)}]}})
}

pub fn crashing(revision: u32, minutes: i64) -> Value {
    let mut pod = pod(revision, "False", minutes);
    let state = json!({"waiting": {"reason": "CrashLoopBackOff"}});
    pod["status"]["containerStatuses"] = json!([{"name": "kube-apiserver", "state": state}]);
    pod
}

pub fn installer(name: &str, phase: &str, minutes: i64) -> Value {
    json!({"metadata": {"name": format!("installer-{name}"), "creationTimestamp": ago(minutes)},
        "spec": {}, "status": {"phase": phase}})
}

pub fn spec(overrides: Value) -> Value {
    json!({"managementState": "Managed", "unsupportedConfigOverrides": overrides})
}

pub fn config(revision: u32, config: Value) -> Value {
    json!({"metadata": {"name": format!("config-{revision}")}, "data": {"config.yaml": config.to_string()}})
}

/// Revision 2 fell back. Revision 1 had an empty config.
pub fn broken_by(deployed: Value, spec: Value) -> [Value; 4] {
    [failed(FELL_BACK), config(1, json!({})), config(2, deployed), spec]
}
