//! The objects that the tests with a control plane create.

use harness::Worker;
use serde_json::{Value, json};

/// The spec of a pod whose one container, `main`, has these fields too.
pub fn pod_spec(container: Value) -> Value {
    let main = merged(json!({"name": "main", "image": Worker::IMAGE}), container);
    json!({"containers": [main], "terminationGracePeriodSeconds": 1})
}

/// `object` with the top-level fields of `more`.
pub fn merged(mut object: Value, more: Value) -> Value {
    let Value::Object(fields) = more else { panic!("{more} is no object") };
    object.as_object_mut().unwrap().extend(fields);
    object
}

/// A workload of one pod, which has the label `app=NAME`.
pub fn workload(kind: &str, namespace: &str, name: &str, pod_spec: Value) -> Value {
    let labels = json!({"app": name});
    let mut spec = json!({"template": {"metadata": {"labels": labels}, "spec": pod_spec}});
    let version = match kind {
        "Job" => {
            spec["backoffLimit"] = 0.into();
            spec["template"]["spec"]["restartPolicy"] = "Never".into();
            "batch/v1"
        }
        "ReplicationController" => "v1",
        _ => {
            spec["selector"] = json!({"matchLabels": labels});
            "apps/v1"
        }
    };
    merged(object(version, kind, namespace, name), json!({"spec": spec}))
}

/// It selects the pods of the workload of its name.
pub fn service(namespace: &str, name: &str) -> Value {
    let spec = json!({"selector": {"app": name}, "ports": [{"port": 443}]});
    merged(object("v1", "Service", namespace, name), json!({"spec": spec}))
}

pub fn claim(namespace: &str, name: &str, class: &str) -> Value {
    let spec = json!({
        "storageClassName": class, "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    });
    merged(object("v1", "PersistentVolumeClaim", namespace, name), json!({"spec": spec}))
}

/// `v1.GROUP`, served by a Service.
pub fn api_service(group: &str, namespace: &str, service: &str) -> Value {
    let spec = json!({
        "group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100,
        "service": {"namespace": namespace, "name": service}, "insecureSkipTLSVerify": true,
    });
    let name = format!("v1.{group}");
    merged(object("apiregistration.k8s.io/v1", "APIService", "", &name), json!({"spec": spec}))
}

/// An empty namespace is none.
pub fn object(version: &str, kind: &str, namespace: &str, name: &str) -> Value {
    let mut metadata = json!({"name": name});
    if !namespace.is_empty() {
        metadata["namespace"] = namespace.into();
    }
    json!({"apiVersion": version, "kind": kind, "metadata": metadata})
}
