//! What a file's place in a dump says about its content.

mod bundles;
mod place;

pub(super) use place::{Fetch, LogFile, Place};
use place::{log, object_stem};

use super::dialect::Dialect;
use crate::kind::{self, Kind};
use crate::pem;

/// oc writes these beside a must-gather. They name kinds, and hold none of their objects.
const NOTES_OF_OC: [&str; 5] = [
    "aggregated-discovery-api.yaml",
    "aggregated-discovery-apis.yaml",
    "event-filter.html",
    "gather.logs",
    "must-gather.logs",
];
const OPERATORS: [&Kind; 4] =
    [&kind::ETCD, &kind::KUBE_API_SERVER, &kind::KUBE_CONTROLLER_MANAGER, &kind::KUBE_SCHEDULER];
const BUDGET: Kind = Kind::new("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets");

pub(super) struct Located<'a> {
    pub place: Place<'a>,
    /// The folder that holds the dump, if the file is in one.
    pub root: Option<&'a str>,
}

/// `is_sosreport` says that the path begins below a sosreport's top folder.
pub(super) fn locate(path: &str, is_sosreport: bool) -> Located<'_> {
    let parts: Vec<&str> = path.split('/').collect();
    let name = parts[parts.len() - 1];
    // macOS adds such files to the archives that it makes.
    let is_no_evidence = name.starts_with("._") || parts.contains(&".git");
    if is_no_evidence || NOTES_OF_OC.contains(&name) || pem::is_key_file(name) {
        return Located { place: Place::Unread, root: None };
    }
    let mut start = 0;
    for at in 0..parts.len() {
        let is_in_sosreport =
            parts[..at].last().map_or(is_sosreport, |folder| folder.starts_with("sosreport-"));
        if let Some(place) = in_any_layout(&parts[at..], is_in_sosreport) {
            return Located { place, root: Some(&path[..start]) };
        }
        start += parts[at].len() + 1;
    }
    let place = match parts[..] {
        [.., "timestamp"] => Some(Place::Timestamp),
        [.., "pods", file] => ci_log(file),
        [.., "containers-varlogs", _] => Some(Place::Unread),
        _ if bundles::is_other_operand(&parts) => Some(Place::Unread),
        _ => bundles::container_log(&parts),
    };
    Located { place: place.unwrap_or(Place::Loose), root: None }
}

/// `parts` begin below what may be a dump's top folder.
fn in_any_layout<'a>(parts: &[&'a str], is_in_sosreport: bool) -> Option<Place<'a>> {
    let place = must_gather(parts)
        .or_else(|| insights(parts))
        .or_else(|| bundles::troubleshoot(parts))
        .or_else(|| bundles::rancher_kit(parts))
        .or_else(|| bundles::talos(parts));
    if place.is_none() && is_in_sosreport { bundles::sosreport(parts) } else { place }
}

fn must_gather<'a>(parts: &[&'a str]) -> Option<Place<'a>> {
    let (namespace, rest) = match parts {
        ["cluster-scoped-resources", rest @ ..] => (None, rest),
        ["namespaces", namespace, rest @ ..] => (Some(*namespace), rest),
        _ => return None,
    };
    let resource = |group: &'a str, plural, is_list| Place::Resource {
        group: if group == "core" { "" } else { group },
        plural,
        namespace,
        is_list,
        dialect: Dialect::Plain,
    };
    Some(match (namespace, rest) {
        (Some(namespace), ["pods", pod, container, _, "logs", "rotated", file]) => {
            log(namespace, pod, container, false).in_file(file)
        }
        (Some(namespace), ["pods", pod, container, _, "logs", file]) => {
            // oc asks again without TLS checks if the kubelet's certificate fails them.
            let (previous, fetch) = match file.split_once(".log") {
                Some(("current", _)) => (false, Fetch::FirstTry),
                Some(("current.insecure", _)) => (false, Fetch::SecondTry),
                Some(("previous" | "previous.insecure", _)) => (true, Fetch::FirstTry),
                _ => return Some(Place::Unread),
            };
            log(namespace, pod, container, previous).with_fetch(fetch)
        }
        (Some(namespace), ["core", "pods", "logs", file]) => hypershift_log(namespace, file)?,
        // Insights keeps the lines that a remote rule selects.
        (Some(namespace), ["pods", pod, container, file @ ("current.log" | "previous.log")]) => {
            log(namespace, pod, container, *file == "previous.log")
        }
        (Some(_), ["pods", pod, file]) if object_stem(file) == Some(pod) => {
            resource("core", "pods", false)
        }
        (Some(_), ["pods", ..]) => Place::Unread,
        (_, [group, file]) => resource(group, object_stem(file)?, true),
        (_, [group, plural, file]) if object_stem(file).is_some() => resource(group, plural, false),
        _ => return None,
    })
}

fn insights<'a>(parts: &[&'a str]) -> Option<Place<'a>> {
    const SPEC_ONLY: Option<&str> =
        Some("an Insights archive keeps no status of operator resources");
    const SOME_PODS: Option<&str> = Some("an Insights archive keeps only some pods");
    const SOME_BUDGETS: Option<&str> =
        Some("an Insights archive keeps only some PodDisruptionBudgets");
    let (last, folders) = parts.split_last()?;
    let stem = last.strip_suffix(".json").unwrap_or(last);
    let (kind, namespace, caveat) = match (folders, stem) {
        (["config"], "metrics") => return Some(Place::InsightsMetrics),
        (["config"], "version") => (&kind::CLUSTER_VERSION, None, None),
        (["config"], "infrastructure") => (&kind::INFRASTRUCTURE, None, None),
        (["config"], "network") => (&kind::NETWORK, None, None),
        (["config"], "ingress") => (&kind::INGRESS_CONFIG, None, None),
        (["config", "node"], _) => (&kind::NODE, None, None),
        (["config", "clusteroperator"], _) => (&kind::CLUSTER_OPERATOR, None, None),
        (["config", "machineconfigpools"], _) => (&kind::MACHINE_CONFIG_POOL, None, None),
        (["config", "machines", namespace], _) => (&kind::MACHINE, Some(*namespace), None),
        (["config", "pod", namespace], _) => (&kind::POD, Some(*namespace), SOME_PODS),
        // An alert's rule fetched this one pod, into a path like a must-gather's.
        (["conditional", "namespaces", namespace, "pods", _], _) => {
            (&kind::POD, Some(*namespace), SOME_PODS)
        }
        (
            ["conditional", "namespaces", namespace, "pods", pod, "containers", container, logs],
            _,
        ) if matches!(*logs, "logs" | "logs-previous") && last.ends_with(".log") => {
            return Some(log(namespace, pod, container, *logs == "logs-previous"));
        }
        (["conditional", "namespaces", ..], _) => return Some(Place::Unread),
        (["config", "clusteroperator", "operator.openshift.io", resource], _) => {
            match OPERATORS.iter().find(|kind| kind.name.eq_ignore_ascii_case(resource)) {
                Some(kind) => (*kind, None, SPEC_ONLY),
                None => return Some(Place::Unread),
            }
        }
        (["config", "pod", namespace, "logs", pod], _) => {
            let (container, which) = last.strip_suffix(".log")?.rsplit_once('_')?;
            return Some(log(namespace, pod, container, which == "previous"));
        }
        (["config", "pdbs"], _) => (&BUDGET, None, SOME_BUDGETS),
        (["config", "pdbs", namespace], _) => (&BUDGET, Some(*namespace), SOME_BUDGETS),
        (["config", "certificatesigningrequests"], _) => {
            let caveat = "an Insights archive keeps only the requests that have no valid certificate, with their names hidden";
            (&kind::CSR, None, Some(caveat))
        }
        (["config", "clusteroperator" | "configmaps", ..], _) => return Some(Place::Unread),
        _ => return None,
    };
    // A node's name may have dots, and a file without an ending is JSON too.
    let is_json = stem != *last || !last.contains('.') || *kind == kind::NODE;
    is_json.then_some(Place::Insights { kind, namespace, caveat })
}

/// OpenShift CI's gather names a log `NAMESPACE_POD_CONTAINER[_previous].log`.
fn ci_log<'a>(file: &str) -> Option<Place<'a>> {
    let stem = file.strip_suffix(".gz").unwrap_or(file).strip_suffix(".log")?;
    let parts: Vec<&str> = stem.split('_').collect();
    let ([namespace, pod, container] | [namespace, pod, container, "previous"]) = parts[..] else {
        return None;
    };
    Some(log(namespace, pod, container, parts.len() == 4))
}

/// `hypershift dump cluster` names a log `POD-CONTAINER[-previous].log`. A pod's name ends in a
/// StatefulSet's number, or in five characters that Kubernetes draws from a set with no vowels.
fn hypershift_log<'a>(namespace: &str, file: &str) -> Option<Place<'a>> {
    let stem = file.strip_suffix(".gz").unwrap_or(file).strip_suffix(".log")?;
    let names = stem.strip_suffix("-previous").unwrap_or(stem);
    let mut dashes = names.match_indices('-').map(|(at, _)| at);
    let dash = dashes.find(|&at| ends_like_pod(&names[..at])).or(names.rfind('-'))?;
    Some(log(namespace, &names[..dash], &names[dash + 1..], names != stem))
}

fn ends_like_pod(name: &str) -> bool {
    let word = name.rsplit('-').next().unwrap_or_default();
    let is_drawn =
        word.len() == 5 && word.chars().all(|c| "bcdfghjklmnpqrstvwxz2456789".contains(c));
    is_drawn || word.parse::<u8>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PodLog;

    fn place(path: &str) -> Place<'_> {
        locate(path, false).place
    }

    #[test]
    fn a_dump_is_found_at_any_depth() {
        let found = locate("a/namespaces/b/namespaces/ns/core/pods.yaml", false);
        assert_eq!(found.root, Some("a/namespaces/b/"));
        let Place::Resource {
            group: "", plural: "pods", namespace: Some("ns"), is_list: true, ..
        } = found.place
        else {
            panic!("{:?}", found.place)
        };
        assert_eq!(place("namespaces/ns/pods.yaml"), Place::Loose);
        assert_eq!(place("config/network.yaml"), Place::Loose);
    }

    #[test]
    fn of_a_sosreports_journals_only_the_kubelets_is_opened() {
        let journal = |plugin: &str, unit: &str| {
            let path = format!("sos_commands/{plugin}/journalctl_--no-pager_--unit_{unit}");
            locate(&path, true).place == Place::Loose
        };
        assert!(journal("openshift", "kubelet") && journal("rke2", "rke2-agent"));
        assert!(!journal("ssh", "sshd"));
    }

    #[test]
    fn a_log_is_told_by_each_of_its_names() {
        for (path, expected) in [
            ("namespaces/ns/pods/p/c/c/logs/previous.log", "ns p c true"),
            ("namespaces/ns/pods/p/c/c/logs/previous.insecure.log", "ns p c true"),
            ("namespaces/ns/pods/p/c/c/logs/current.insecure.log.gz", "ns p c false"),
            ("namespaces/ns/pods/p/c/c/logs/rotated/0.log.20250217-072641.gz", "ns p c false"),
            (
                "conditional/namespaces/ns/pods/p/containers/c/logs/last-100-lines.log",
                "ns p c false",
            ),
            (
                "conditional/namespaces/ns/pods/p/containers/c/logs-previous/last-20-lines.log",
                "ns p c true",
            ),
            ("namespaces/ns/pods/p/c/current.log", "ns p c false"),
            ("namespaces/ns/pods/p/c/previous.log", "ns p c true"),
            ("artifacts/pods/ns_p_c.log.gz", "ns p c false"),
            (
                "namespaces/ns/core/pods/logs/etcd-0-etcd-metrics.log",
                "ns etcd-0 etcd-metrics false",
            ),
            (
                "namespaces/ns/core/pods/logs/a-b-5d8f7c9b64-x2x7k-c-d-previous.log",
                "ns a-b-5d8f7c9b64-x2x7k c-d true",
            ),
            ("sosreport-a/var/log/pods/ns_p_0a1b/c/3.log", "ns p c false"),
            ("b/cluster-resources/pods/logs/ns/p/c-previous.log", "ns p c true"),
            ("b/logs/kube-system/p/c.log.1", "kube-system p c true"),
            ("n/rke2/podlogs/kube-system-etcd-n-previous", "kube-system etcd-n etcd true"),
        ] {
            let Place::Log(LogFile { log, .. }) = place(path) else { panic!("{path}") };
            let PodLog { namespace, pod, container, previous } = log;
            assert_eq!(format!("{namespace} {pod} {container} {previous}"), expected);
        }
    }
}
