//! The logs of a cluster's etcd pods.

use triage_client::{Gathered, Origin, PodLog};

use crate::evidence::Evidence;
use crate::evidence::log::Log;
use crate::evidence::pod::EtcdPod;
use crate::needs;

/// A failing link logs every few seconds, so a fault that lasts is well within this.
const LINES: u32 = 2000;
/// A member that is slow can fill [`LINES`] in seconds, which is too short a time to judge.
const LINES_IF_SLOW: u32 = 50_000;
const MANY_SLOW_LINES: usize = 100;

pub async fn fetch(gathered: &mut Gathered, evidence: &Evidence) {
    if gathered.cluster().is_none() {
        return;
    }
    let log = |pod: &EtcdPod| PodLog {
        namespace: pod.namespace().to_owned(),
        pod: pod.metadata.name.clone(),
        container: pod.etcd_container().to_owned(),
        previous: false,
    };
    let logs = evidence.pods().into_iter().filter(|pod| pod.runs_etcd()).map(log).collect();
    gathered.read_pod_logs(&needs::LOGS, logs, LINES).await;

    let is_full = |(origin, log): (&Origin, &Log)| {
        if log.slow_lines() >= MANY_SLOW_LINES { origin.pod.clone() } else { None }
    };
    let full = Vec::from_iter(gathered.peek_texts(&needs::LOGS).into_iter().filter_map(is_full));
    gathered.retain_texts(&needs::LOGS, |origin| {
        origin.pod.as_ref().is_none_or(|log| !full.contains(log))
    });
    gathered.read_pod_logs(&needs::LOGS, full, LINES_IF_SLOW).await;
}
