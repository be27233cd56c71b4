//! YAML that is cut off at a line is still YAML. This tells such an object from a whole one, as
//! far as that can be done. Keys are written in sorted order, so a cut takes the last ones.

use serde_json::Value;

pub(crate) const NO_KIND: &str = "the list has no kind, which comes last: the file is truncated";
pub(crate) const NO_METADATA: &str =
    "the list has no metadata, which comes last: the file is truncated";

/// Where the file is from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    /// A tool wrote it as the server had it.
    Dump,
    /// A person may have written or trimmed it.
    Anyone,
}

/// The top-level field that every object of a kind has last.
fn last_field(kind: &str) -> Option<&'static str> {
    match kind {
        "Node"
        | "Pod"
        | "Deployment"
        | "DaemonSet"
        | "StatefulSet"
        | "Job"
        | "APIService"
        | "PersistentVolumeClaim"
        | "PodDisruptionBudget"
        | "MachineConfigPool"
        | "ClusterOperator"
        | "ClusterVersion"
        | "Infrastructure" => Some("/status"),
        "Etcd" | "KubeAPIServer" | "KubeControllerManager" | "KubeScheduler" => Some("/status"),
        "CertificateSigningRequest" | "Machine" | "Lease" | "Network" | "Ingress" => Some("/spec"),
        _ => None,
    }
}

/// In an object of this kind from a server, the first field means that the second follows.
const FOLLOWS: [(&str, &str, &str); 15] = [
    ("DaemonSet", "/status/currentNumberScheduled", "/status/numberReady"),
    ("Node", "/status/allocatable", "/status/nodeInfo"),
    ("Pod", "/spec/dnsPolicy", "/status/phase"),
    ("ClusterVersion", "/status/availableUpdates", "/status/versionHash"),
    ("Infrastructure", "/status/apiServerInternalURI", "/status/platform"),
    ("MachineConfigPool", "/spec/machineConfigSelector", "/status/updatedMachineCount"),
    ("Machine", "/status/lastUpdated", "/status/phase"),
    ("CertificateSigningRequest", "/spec", "/spec/username"),
    ("CertificateSigningRequest", "/metadata/managedFields", "/status"),
    ("CertificateSigningRequest", "/status/certificate", "/status/conditions"),
    ("Secret", "/data", "/type"),
    ("Etcd", "/spec/operatorLogLevel", "/status/nodeStatuses"),
    ("KubeAPIServer", "/spec/operatorLogLevel", "/status/nodeStatuses"),
    ("KubeControllerManager", "/spec/operatorLogLevel", "/status/nodeStatuses"),
    ("KubeScheduler", "/spec/operatorLogLevel", "/status/nodeStatuses"),
];

/// The last entry of each of these lists has this field.
const ENTRIES: [(&str, &str); 6] = [
    ("/status/relatedObjects", "resource"),
    ("/status/versions", "version"),
    ("/status/conditions", "type"),
    ("/status/addresses", "type"),
    ("/status/nodeStatuses", "nodeName"),
    ("/status/containerStatuses", "name"),
];

/// Checks the object that a YAML file ends in. `line` is the file's last, with its ending.
pub(crate) fn check(object: &Value, line: &str, writer: Writer) -> Result<(), String> {
    let truncated = |cause: &str| Err(format!("{cause}: the file is truncated"));
    // Flow style that parses has its last bracket, so it is whole.
    let is_flow = line.trim_start_matches(['-', ' ']).starts_with(['{', '}']);
    if is_flow || (writer == Writer::Anyone && !is_served(object)) {
        return Ok(());
    }
    if writer == Writer::Dump && !line.ends_with('\n') {
        return truncated("the last line has no end");
    }
    if line.trim_end().ends_with(':') {
        return truncated("the last key has no value");
    }
    let kind = object["kind"].as_str().unwrap_or_default();
    let Some(pointer) = lost_field(object, kind, writer) else { return Ok(()) };
    let what = if kind.is_empty() { "object" } else { kind };
    truncated(&format!("the {what} has no {}", pointer[1..].replace('/', ".")))
}

fn is_served(object: &Value) -> bool {
    let fields = ["uid", "resourceVersion", "creationTimestamp"];
    fields.iter().all(|field| object["metadata"][field].is_string())
}

/// A field that the whole object would have.
fn lost_field(object: &Value, kind: &str, writer: Writer) -> Option<String> {
    let has = |field: &str| object.pointer(field).is_some();
    let mut always = last_field(kind).into_iter().chain(["/metadata/name"]);
    if let Some(field) = always.find(|field| !has(field)) {
        // People do cut the status from an object that they save.
        return (writer == Writer::Dump).then(|| field.to_owned());
    }
    for (list, field) in ENTRIES {
        // Its conditions are a history of phases, and have no type.
        let field = if kind == "ClusterServiceVersion" { "phase" } else { field };
        let last = object.pointer(list).and_then(Value::as_array).and_then(|list| list.last());
        if last.is_some_and(|entry| entry.is_object() && entry.get(field).is_none()) {
            return Some(format!("{list}[].{field}"));
        }
    }
    if !is_served(object) {
        return None;
    }
    for (of_kind, first, second) in FOLLOWS {
        if of_kind == kind && has(first) && !has(second) {
            return Some(second.to_owned());
        }
    }
    let field = match kind {
        "Node" if !has("/status/nodeInfo") => "conditions",
        "ClusterOperator" if was_written(object, "versions") && !has("/status/versions") => {
            "versions"
        }
        "ClusterOperator" if is_of_release(object) => "extension",
        "Etcd" | "KubeAPIServer" | "KubeControllerManager" | "KubeScheduler"
            if was_written(object, "readyReplicas") =>
        {
            "readyReplicas"
        }
        _ => return None,
    };
    Some(format!("/status/{field}")).filter(|pointer| !has(pointer))
}

/// Whether `managedFields` tells that this field of the status was written.
fn was_written(object: &Value, field: &str) -> bool {
    let mut managers = object["metadata"]["managedFields"].as_array().into_iter().flatten();
    managers.any(|manager| manager["fieldsV1"]["f:status"].get(format!("f:{field}")).is_some())
}

fn is_of_release(object: &Value) -> bool {
    let mut annotations = object["metadata"]["annotations"].as_object().into_iter().flatten();
    annotations.any(|(key, _)| key.contains("release.openshift.io/"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_cut_between_two_nodes_is_told_by_the_managed_fields() {
        let managed = json!([{"fieldsV1": {"f:status": {"f:readyReplicas": {}}}}]);
        let metadata = json!({"name": "cluster", "uid": "u", "resourceVersion": "1",
            "creationTimestamp": "2025-03-01T09:00:00Z", "managedFields": managed});
        let status = json!({"nodeStatuses": [{"nodeName": "a"}]});
        let mut etcd = json!({"kind": "Etcd", "metadata": metadata, "status": status});
        let cause = "the Etcd has no status.readyReplicas: the file is truncated";
        assert_eq!(check(&etcd, "    nodeName: a\n", Writer::Anyone), Err(cause.to_owned()));
        etcd["status"]["readyReplicas"] = json!(0);
        assert_eq!(check(&etcd, "  readyReplicas: 0\n", Writer::Dump), Ok(()));
    }

    #[test]
    fn a_lost_field_is_named() {
        let metadata = json!({"name": "a", "uid": "u", "resourceVersion": "1",
            "creationTimestamp": "t", "annotations": {"release.openshift.io/a": ""}});
        for (kind, status, expected) in [
            ("Lease", json!({}), Some("/spec")),
            ("Node", json!({}), Some("/status/conditions")),
            ("Node", json!({"conditions": [{}]}), Some("/status/conditions[].type")),
            ("ClusterServiceVersion", json!({"conditions": [{"phase": "Failed"}]}), None),
            ("DaemonSet", json!({"currentNumberScheduled": 1}), Some("/status/numberReady")),
            ("Node", json!({"allocatable": {}}), Some("/status/nodeInfo")),
            ("Node", json!({"nodeInfo": {}}), None),
            ("ClusterOperator", json!({}), Some("/status/extension")),
            ("ClusterOperator", json!({"extension": null}), None),
        ] {
            let object = json!({"metadata": metadata, "status": status});
            assert_eq!(lost_field(&object, kind, Writer::Dump).as_deref(), expected, "{status}");
        }
    }
}
