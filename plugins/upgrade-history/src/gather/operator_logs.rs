//! The timeline's second stage: the logs of the operators that run on a cluster.

use serde::Deserialize;
use triage_client::{Error, Gathered, Needs, Origin, PodLog, Query, kind};
use triage_health::object::{ContainerStatus, Meta, Phase, or_default};
use triage_plugin::Source;

use super::Gather;
use crate::evidence::Evidence;
use crate::needs;

/// The lines that are read from the end of each log.
const TAIL: u32 = 10_000;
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
}

impl triage_plugin::Gather for TimelineGather {
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) {
        Gather::Timeline.needs(needs)
    }

    async fn take(&self, gathered: &mut Gathered, source: &Source) -> Result<Evidence, Error> {
        if let Some(cluster) = gathered.cluster() {
            let list = |namespace: &&str| {
                let query = Query::list(&kind::POD).in_namespace(namespace);
                cluster.read::<OperatorPod>(query.names(|name| name.contains("operator")))
            };
            let answers = futures::future::join_all(self.log_namespaces.iter().map(list)).await;
            let mut logs = Vec::new();
            for (namespace, pods) in self.log_namespaces.iter().zip(answers) {
                if let Some(missing) = pods.failed_read() {
                    gathered.supply(
                        &needs::OF_TIMELINE.logs,
                        Origin::named(*namespace),
                        Err(missing.clone()),
                    );
                    gathered.note_failed_read(missing);
                }
                let mut pods = pods.into_known();
                pods.sort_by_key(|pod| std::cmp::Reverse(pod.metadata.creation_timestamp));
                let each = pods.iter().map(|pod| pod.logs(namespace)).filter(|it| !it.is_empty());
                logs.extend(each.take(PODS_PER_NAMESPACE).flatten());
            }
            gathered.read_pod_logs(&needs::OF_TIMELINE.logs, logs, TAIL).await;
        }
        Gather::Timeline.take(gathered, source).await
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OperatorPod {
    metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    status: OperatorPodStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OperatorPodStatus {
    phase: Phase,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
}

impl OperatorPod {
    /// The logs of its operator container, if it runs, with the one from before a restart.
    fn logs(&self, namespace: &str) -> Vec<PodLog> {
        let containers = &self.status.container_statuses;
        let main = containers.iter().find(|it| it.name.contains("operator")).or(containers.first());
        let Some(main) = main.filter(|_| self.status.phase == Phase::Running) else {
            return Vec::new();
        };
        let log = |previous| PodLog {
            namespace: namespace.to_owned(),
            pod: self.metadata.name.clone(),
            container: main.name.clone(),
            previous,
        };
        std::iter::once(log(false)).chain((main.restart_count > 0).then(|| log(true))).collect()
    }
}
