//! The layouts of other tools' support bundles.

use triage_text::has_any;

use super::place::{Fetch, Place, log, object_stem};
use crate::archive::walk::SOS_COMMANDS;
use crate::dump::dialect::Dialect;

fn list<'a>(group: &'a str, plural: &'a str, namespace: Option<&'a str>) -> Place<'a> {
    Place::Resource { group, plural, namespace, is_list: true, dialect: Dialect::Plain }
}

/// troubleshoot.sh's `cluster-resources/`. Old releases write a bare array of objects with no kind.
pub(super) fn troubleshoot<'a>(parts: &[&'a str]) -> Option<Place<'a>> {
    let ["cluster-resources", rest @ ..] = parts else { return None };
    let json = |file: &'a str| file.strip_suffix(".json").filter(|stem| !stem.ends_with("-errors"));
    Some(match *rest {
        ["pods", "logs", namespace, pod, file] => {
            let stem = file.strip_suffix(".log")?;
            if let Some(container) = stem.strip_suffix("-logs-errors") {
                return Some(log(namespace, pod, container, false).with_fetch(Fetch::Lost));
            }
            let container = stem.strip_suffix("-previous").unwrap_or(stem);
            log(namespace, pod, container, container != stem)
        }
        // Each is there as JSON and as YAML, and the redaction can leave the YAML invalid.
        ["custom-resources", ref path @ ..] => {
            let (resource, namespace) = match *path {
                [file] => (object_stem(file)?, None),
                [resource, file] => (resource, Some(object_stem(file)?)),
                _ => return None,
            };
            let Some((plural, group)) = resource.split_once('.') else {
                return Some(Place::Unread);
            };
            let is_copy = !path[path.len() - 1].ends_with(".json");
            let dialect = if is_copy { Dialect::Copy } else { Dialect::Plain };
            Place::Resource { group, plural, namespace, is_list: true, dialect }
        }
        [file] => match json(file)? {
            "nodes" => list("", "nodes", None),
            plural @ "certificatesigningrequests" => list("certificates.k8s.io", plural, None),
            "custom-resource-definitions" | "groups" | "resources" => Place::Unread,
            _ => return None,
        },
        [folder, file] => {
            let namespace = Some(json(file)?);
            match folder {
                "pods" | "events" | "configmaps" | "services" => list("", folder, namespace),
                "deployments" | "statefulsets" | "daemonsets" | "replicasets" => {
                    list("apps", folder, namespace)
                }
                "jobs" => list("batch", folder, namespace),
                "pvcs" => list("", "persistentvolumeclaims", namespace),
                "leases" => list("coordination.k8s.io", folder, namespace),
                "pod-disruption-budgets" => list("policy", "poddisruptionbudgets", namespace),
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// Rancher's support-bundle-kit, which Harvester and Longhorn use.
pub(super) fn rancher_kit<'a>(parts: &[&'a str]) -> Option<Place<'a>> {
    let (namespace, rest) = match *parts {
        ["yamls", "cluster", ref rest @ ..] => (None, rest),
        ["yamls", "namespaced", namespace, ref rest @ ..] => (Some(namespace), rest),
        _ => return None,
    };
    let (group, file) = match *rest {
        ["v1" | "kubernetes", file] => ("", file),
        [group, version, file] if version.starts_with('v') => (group, file),
        _ => return None,
    };
    let plural = object_stem(file)?;
    Some(Place::Resource { group, plural, namespace, is_list: true, dialect: Dialect::RancherKit })
}

/// `talosctl support`. Its lists and their items have no kind.
pub(super) fn talos<'a>(parts: &[&'a str]) -> Option<Place<'a>> {
    let (plural, namespace) = match parts {
        ["kubernetes-logs", namespace, file] => {
            let stem = file.strip_suffix(".log")?;
            let name = stem.strip_suffix("-exited").unwrap_or(stem);
            return Some(log(namespace, name, name, name != stem));
        }
        ["kubernetesResources", "nodes.yaml"] => ("nodes", None),
        ["kubernetesResources", "systemPods.yaml"] => ("pods", Some("kube-system")),
        _ => return None,
    };
    Some(Place::Resource { group: "", plural, namespace, is_list: true, dialect: Dialect::Talos })
}

/// `0.log`, or once rotated, `0.log.20250217-072641[.gz]`.
fn is_runtime_log(file: &str) -> bool {
    file.split_once(".log").is_some_and(|(restarts, _)| restarts.parse::<u32>().is_ok())
}

/// Container logs that can be told by the end of their path alone.
pub(super) fn container_log<'a>(parts: &[&str]) -> Option<Place<'a>> {
    const SYSTEM: &str = "kube-system";
    match *parts {
        // A node's /var/log/pods, in a sosreport or from Rancher's log collector.
        [.., pod, container, file] if is_runtime_log(file) => {
            let [namespace, pod, _uid] = pod.split('_').collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(log(namespace, pod, container, false).in_file(file))
        }
        // Rancher's support-bundle-kit.
        [.., "logs", SYSTEM, pod, file] => {
            let (container, which) = file.split_once(".log")?;
            Some(log(SYSTEM, pod, container, which == ".1"))
        }
        // Rancher's log collector names no container.
        [.., "podlogs", file] => {
            let name = file.strip_prefix(SYSTEM)?.strip_prefix('-')?;
            let pod = name.strip_suffix("-previous").unwrap_or(name);
            Some(log(SYSTEM, pod, if pod.starts_with("etcd-") { "etcd" } else { pod }, pod != name))
        }
        _ => None,
    }
}

/// A sosreport holds a whole node, with many certificates and logs that are not the cluster's.
/// `parts` begin below its top folder.
pub(super) fn sosreport<'a>(parts: &[&str]) -> Option<Place<'a>> {
    const SYSTEM: [&str; 13] = [
        "boot", "dev", "etc", "home", "lib", "opt", "proc", "root", "run", "sys", "tmp", "usr",
        "var",
    ];
    const KUBELET_JOURNALS: [&str; 3] = ["--unit_kubelet", "--unit_k3s", "--unit_rke2"];
    let is_etcd = parts.iter().any(|part| part.contains("etcd"));
    Some(match *parts {
        [SOS_COMMANDS, "date" | "general", "date_--utc"] => Place::Timestamp,
        [SOS_COMMANDS, "etcd" | "kubernetes" | "openshift" | "microshift", ..] => Place::Loose,
        [SOS_COMMANDS, "crio" | "containerd" | "docker" | "podman", .., file]
            if file.contains("_logs_") =>
        {
            Place::Loose
        }
        [SOS_COMMANDS, _, file] if has_any(file, &KUBELET_JOURNALS) => Place::Loose,
        ["var", "log", "pods", ..] => container_log(parts).unwrap_or(Place::Unread),
        ["var", "log", "kube-apiserver" | "kubernetes", ..] => Place::Loose,
        // These are links to /var/log/pods.
        ["var", "log", "containers", ..] => Place::Unread,
        // etcd's static pod, as it is on disk, has no node and no status.
        ["etc", "kubernetes", "manifests", "etcd-pod.yaml"] => Place::Unread,
        ["etc" | "var", ..] if is_etcd && !is_other_operand(parts) => Place::Loose,
        [top, _, ..] if top.starts_with("sos_") || SYSTEM.contains(&top) => Place::Unread,
        _ => return None,
    })
}

/// Of an OpenShift node's `static-pod-resources`, only etcd's certificates in use are read. The
/// rest is other operands' certificates, and copies in past revisions.
pub(super) fn is_other_operand(parts: &[&str]) -> bool {
    let is_other = |folder| !matches!(folder, "etcd-certs" | "etcd-member");
    parts.windows(3).any(|path| path[0] == "static-pod-resources" && is_other(path[1]))
}
