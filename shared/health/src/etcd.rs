//! What other components say when etcd is slow or has no leader.

use crate::finding::Finding;

const SYMPTOMS: [&str; 10] = [
    "etcdserver: request timed out",
    "etcdserver: leader changed",
    "etcdserver: no leader",
    "etcdserver: too many requests",
    "[-]etcd failed",
    "failed to renew lease",
    "eaderelection lost",
    "leader election lost",
    "FSyncControllerDegraded",
    "etcd disk metrics exceeded",
];

/// Healthy clusters have these now and then. They mean something only beside a fault of etcd.
pub fn quotes_symptom(finding: &Finding) -> bool {
    let mut texts = finding.evidence.iter().chain([&finding.message]);
    texts.any(|text| triage_text::has_any(text, &SYMPTOMS))
}
