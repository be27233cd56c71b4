//! The logs that the default report reads from live pods.

use triage_client::cluster::Cluster;
use triage_client::{Gathered, PodLog, Query, Texts, kind};
use triage_health::object::{ClusterVersion, Phase, Pod};

use crate::evidence::parse::log::Log;
use crate::evidence::{VERSION_NAMESPACE, time};

/// How many of a log's last lines are read.
pub const TAIL: u32 = 10_000;

/// The log of each running container of this name.
pub async fn of_container(
    gathered: &mut Gathered,
    cluster: &Cluster,
    namespace: &str,
    container: &str,
) -> Vec<PodLog> {
    let pods = cluster.read::<Pod>(Query::list(&kind::POD).in_namespace(namespace)).await;
    if let Some(missing) = pods.failed_read() {
        gathered.note_failed_read(missing);
    }
    let has_it =
        |pod: &&Pod| pod.status.phase == Phase::Running && pod.container(container).is_some();
    let log = |pod: &Pod| PodLog {
        namespace: namespace.to_owned(),
        pod: pod.metadata.name.clone(),
        container: container.to_owned(),
        previous: false,
    };
    pods.known().iter().filter(has_it).map(log).collect()
}

/// Reads the version operator's log if it may be the only record of force: the update is recent,
/// and neither the history nor the spec tells.
pub async fn read_version_log(
    gathered: &mut Gathered,
    key: &Texts<Log>,
    version: Option<&ClusterVersion>,
) {
    let (Some(cluster), Some(version)) = (gathered.cluster(), version) else { return };
    let [newest, _, ..] = &version.status.history[..] else { return };
    let is_recent = newest.started_time >= cluster.time().map(|now| time::plus(now, -86_400));
    let is_forced = version.spec.desired_update.as_ref().is_some_and(|request| request.is_forced());
    if is_recent && !is_forced && newest.accepted_risks.is_empty() {
        let logs =
            of_container(gathered, &cluster, VERSION_NAMESPACE, "cluster-version-operator").await;
        gathered.read_pod_logs(key, logs, TAIL).await;
    }
}
