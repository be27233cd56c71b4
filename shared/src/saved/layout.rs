//! What a file's place in a dump says about its content.

use crate::PodLog;
use crate::kind::{self, Kind};

#[derive(Debug, PartialEq)]
pub(super) enum Place<'a> {
    /// In a must-gather or an `oc adm inspect`: a list, or one object of a folder.
    Resource {
        group: &'a str,
        plural: &'a str,
        namespace: Option<&'a str>,
        is_list: bool,
    },
    /// In an Insights archive, whose objects may lack their kind.
    Insights {
        kind: &'static Kind,
        namespace: Option<&'a str>,
        caveat: Option<&'static str>,
    },
    /// The times of Insights' samples tell when it was gathered.
    InsightsMetrics,
    Log(PodLog),
    /// When collecting began and ended.
    Timestamp,
    /// A part of a dump that no plugin reads.
    Unread,
    /// Only its content can tell.
    Loose,
}

pub(super) struct Located<'a> {
    pub place: Place<'a>,
    /// The folder that holds the dump, if the file is in one.
    pub root: Option<&'a str>,
}

pub(super) fn locate(path: &str) -> Located<'_> {
    let parts: Vec<&str> = path.split('/').collect();
    let name = parts[parts.len() - 1];
    // macOS adds such files to the archives that it makes.
    if name.starts_with("._") || parts.contains(&".git") {
        return Located { place: Place::Unread, root: None };
    }
    let mut start = 0;
    for at in 0..parts.len() {
        if let Some(place) = must_gather(&parts[at..]).or_else(|| insights(&parts[at..])) {
            return Located { place, root: Some(&path[..start]) };
        }
        start += parts[at].len() + 1;
    }
    let place = match parts[..] {
        [.., "timestamp"] => Place::Timestamp,
        [.., "pods", file] => ci_log(file).map_or(Place::Loose, Place::Log),
        _ => Place::Loose,
    };
    Located { place, root: None }
}

fn object_stem(file: &str) -> Option<&str> {
    [".yaml", ".json", ".yml"].iter().find_map(|extension| file.strip_suffix(extension))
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
    };
    Some(match (namespace, rest) {
        (
            Some(namespace),
            ["pods", pod, container, _, "logs", file @ ("current.log" | "previous.log")],
        ) => log(namespace, pod, container, *file == "previous.log"),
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
        (["config", "pod", namespace], _) => {
            (&kind::POD, Some(*namespace), Some("an Insights archive keeps only some pods"))
        }
        (["config", "clusteroperator", "operator.openshift.io", resource], _) => {
            let operators = [
                &kind::ETCD,
                &kind::KUBE_API_SERVER,
                &kind::KUBE_CONTROLLER_MANAGER,
                &kind::KUBE_SCHEDULER,
            ];
            let Some(kind) =
                operators.into_iter().find(|kind| kind.name.eq_ignore_ascii_case(resource))
            else {
                return Some(Place::Unread);
            };
            (kind, None, SPEC_ONLY)
        }
        (["config", "pod", namespace, "logs", pod], _) => {
            let (container, which) = last.strip_suffix(".log")?.rsplit_once('_')?;
            return Some(log(namespace, pod, container, which == "previous"));
        }
        // Insights rewrites requests into an anonymous form that has no PEM.
        (["config", "certificatesigningrequests" | "clusteroperator" | "configmaps", ..], _) => {
            return Some(Place::Unread);
        }
        _ => return None,
    };
    (stem != *last || !last.contains('.') || *kind == kind::NODE).then_some(Place::Insights {
        kind,
        namespace,
        caveat,
    })
}

fn log<'a>(namespace: &str, pod: &str, container: &str, previous: bool) -> Place<'a> {
    Place::Log(PodLog {
        namespace: namespace.into(),
        pod: pod.into(),
        container: container.into(),
        previous,
    })
}

/// OpenShift CI's gather names a log `NAMESPACE_POD_CONTAINER[_previous].log`.
fn ci_log(file: &str) -> Option<PodLog> {
    let stem = file.strip_suffix(".gz").unwrap_or(file).strip_suffix(".log")?;
    let parts: Vec<&str> = stem.split('_').collect();
    let ([namespace, pod, container] | [namespace, pod, container, "previous"]) = parts[..] else {
        return None;
    };
    Some(PodLog {
        namespace: namespace.into(),
        pod: pod.into(),
        container: container.into(),
        previous: parts.len() == 4,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dump_is_found_at_any_depth() {
        let found = locate("a/namespaces/b/namespaces/ns/core/pods.yaml");
        assert_eq!(found.root, Some("a/namespaces/b/"));
        assert_eq!(
            found.place,
            Place::Resource { group: "", plural: "pods", namespace: Some("ns"), is_list: true }
        );
        assert_eq!(
            locate("namespaces/ns/pods/p/c/c/logs/previous.log").place,
            log("ns", "p", "c", true)
        );
        assert_eq!(locate("artifacts/pods/ns_p_c.log.gz").place, log("ns", "p", "c", false));
        assert_eq!(locate("namespaces/ns/pods.yaml").place, Place::Loose);
        assert_eq!(locate("config/network.yaml").place, Place::Loose);
    }
}
