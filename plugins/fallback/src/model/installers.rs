//! The installer pods of one node.

use jiff::Timestamp;
use triage_health::object::{NodeRevision, Phase, Pod};

use crate::evidence::pods::installers;

/// The installer pods of the revision that a node is moving to.
#[derive(Debug, Clone, Default)]
pub struct Installers {
    pub failed: usize,
    /// The name and phase of the last attempt.
    pub newest: Option<(String, Phase)>,
    pub newest_failed: Option<String>,
    pub started: Option<Timestamp>,
    /// How many attempts came before the last.
    retry: u32,
}

/// In the order of their start.
fn attempts<'a>(pods: &'a [Pod], node: &str, revision: Option<u32>) -> Vec<(u32, &'a Pod)> {
    let mut attempts: Vec<(u32, &Pod)> = installers(pods)
        .filter(|(name, _)| name.node == node && Some(name.revision) == revision)
        .map(|(name, pod)| (name.retry, pod))
        .collect();
    attempts.sort_by_key(|(retry, _)| *retry);
    attempts
}

impl Installers {
    pub fn of(pods: &[Pod], node: &str, revision: Option<u32>) -> Self {
        let attempts = attempts(pods, node, revision);
        let failed = attempts.iter().filter(|(_, pod)| pod.status.phase == Phase::Failed);
        let newest = attempts.last().map(|(_, pod)| *pod);
        Self {
            failed: failed.clone().count(),
            newest: newest.map(|pod| (pod.metadata.name.clone(), pod.status.phase)),
            newest_failed: failed.map(|(_, pod)| pod.metadata.name.clone()).next_back(),
            started: newest.and_then(|pod| pod.metadata.creation_timestamp),
            retry: attempts.last().map_or(0, |(retry, _)| *retry),
        }
    }

    /// Whether an attempt has started after the failures that the status counts.
    pub fn has_retried(&self, status: &NodeRevision) -> bool {
        let counted = status.last_failed_count.saturating_add(status.last_fallback_count);
        self.retry >= counted.max(1)
    }

    /// The last attempt, if it has not ended.
    pub fn unfinished(&self) -> Option<&str> {
        let (name, phase) = self.newest.as_ref()?;
        matches!(phase, Phase::Pending | Phase::Running).then_some(name)
    }
}

/// The newest revision that was tried on the node, and its last Failed pod, unless a later attempt
/// succeeded.
pub fn last_failure<'a>(pods: &'a [Pod], node: &str) -> Option<(u32, &'a Pod)> {
    let on_node = installers(pods).filter(|(name, _)| name.node == node);
    let revision = on_node.map(|(name, _)| name.revision).max()?;
    let mut attempts = attempts(pods, node, Some(revision)).into_iter().rev();
    let (_, pod) = attempts.find(|(_, pod)| pod.has_ended())?;
    (pod.status.phase == Phase::Failed).then_some((revision, pod))
}
