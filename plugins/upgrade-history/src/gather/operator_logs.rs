//! The timeline's second stage: the logs of the operators that run on a cluster.

use triage_client::cluster::Cluster;
use triage_client::{Error, Gathered, Needs, Origin, PodLog, Query, kind};
use triage_health::object::{Phase, Pod};
use triage_plugin::{CheckList, Source};

use super::both;
use super::logs::TAIL;
use crate::checks;
use crate::evidence::Evidence;
use crate::needs::OF_TIMELINE;

/// A namespace has one or two operators. Any more pods are left over from evictions.
const PODS_PER_NAMESPACE: usize = 4;

/// The operators that log each change of their status, and where they run.
const NAMESPACES: [(&str, &str); 14] = [
    ("authentication", "openshift-authentication-operator"),
    ("config-operator", "openshift-config-operator"),
    ("console", "openshift-console-operator"),
    ("csi-snapshot-controller", "openshift-cluster-storage-operator"),
    ("storage", "openshift-cluster-storage-operator"),
    ("etcd", "openshift-etcd-operator"),
    ("kube-apiserver", "openshift-kube-apiserver-operator"),
    ("kube-controller-manager", "openshift-kube-controller-manager-operator"),
    ("kube-scheduler", "openshift-kube-scheduler-operator"),
    ("kube-storage-version-migrator", "openshift-kube-storage-version-migrator-operator"),
    ("olm", "openshift-cluster-olm-operator"),
    ("openshift-apiserver", "openshift-apiserver-operator"),
    ("openshift-controller-manager", "openshift-controller-manager-operator"),
    ("service-ca", "openshift-service-ca-operator"),
];

/// What the timeline reads. The default reads no log from a cluster.
#[derive(Default)]
pub struct TimelineGather {
    log_namespaces: Vec<&'static str>,
}

impl TimelineGather {
    pub fn with_logs_of(is_wanted: impl Fn(&str) -> bool) -> Self {
        let wanted = NAMESPACES.iter().filter(|(operator, _)| is_wanted(operator));
        let mut log_namespaces: Vec<&str> = wanted.map(|(_, namespace)| *namespace).collect();
        log_namespaces.dedup();
        Self { log_namespaces }
    }

    async fn read_logs(&self, cluster: &Cluster, gathered: &mut Gathered) {
        let list = |namespace: &&str| {
            let query = Query::list(&kind::POD).in_namespace(namespace);
            cluster.read::<Pod>(query.names(|name| name.contains("operator")))
        };
        let answers = futures::future::join_all(self.log_namespaces.iter().map(list)).await;
        let mut logs = Vec::new();
        for (namespace, pods) in self.log_namespaces.iter().zip(answers) {
            if let Some(missing) = pods.failed_read() {
                gathered.supply(&OF_TIMELINE.logs, Origin::named(*namespace), Err(missing.clone()));
                gathered.note_failed_read(missing);
            }
            let mut pods = pods.into_known();
            pods.sort_by_key(|pod| std::cmp::Reverse(pod.metadata.creation_timestamp));
            let of_each = pods.iter().filter_map(|pod| logs_of(pod, namespace));
            logs.extend(of_each.take(PODS_PER_NAMESPACE).flatten());
        }
        gathered.read_pod_logs(&OF_TIMELINE.logs, logs, TAIL).await;
    }
}

impl triage_plugin::Gather for TimelineGather {
    type Evidence = Evidence;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        Some(&checks::timeline::CHECKS)
    }

    fn needs(&self, needs: &mut Needs) {
        both::add_needs(&OF_TIMELINE, needs);
    }

    async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<Evidence, Error> {
        if let Some(cluster) = gathered.cluster() {
            self.read_logs(&cluster, gathered).await;
        }
        let versions = gathered.objects(&OF_TIMELINE.versions);
        Ok(both::take(&OF_TIMELINE, versions, gathered))
    }
}

/// The log of a pod's operator container, if it runs, and the one from before a restart.
fn logs_of(pod: &Pod, namespace: &str) -> Option<Vec<PodLog>> {
    if pod.status.phase != Phase::Running {
        return None;
    }
    // This leaves out the init containers.
    let running =
        || pod.container_statuses().filter(|status| pod.container(&status.name).is_some());
    let main = running().find(|status| status.name.contains("operator")).or(running().next())?;
    let log = |previous| PodLog {
        namespace: namespace.to_owned(),
        pod: pod.metadata.name.clone(),
        container: main.name.clone(),
        previous,
    };
    Some(if main.restart_count > 0 { vec![log(false), log(true)] } else { vec![log(false)] })
}
