//! What is known of each operand, and the parsers of what its operator writes.

pub mod message;
pub mod revision;

use revision::Revisions;
use triage::object::{Pod, StaticPodOperator};
use triage::{Answer, Missing};

use crate::catalogue::Operand;

/// What is known of one operand.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub operand: Operand,
    pub operator: Answer<StaticPodOperator>,
    pub pods: Answer<Pod>,
    pub revisions: Revisions,
}

impl Evidence {
    /// The operator's resource, if it tells the state of any node. One that exists and tells
    /// nothing counts as a failed read.
    pub fn resource(&self) -> Result<&StaticPodOperator, Missing> {
        let resource = self.operand.resource();
        match (self.operator.first(), &self.operator) {
            (Some(operator), _) if !operator.status.node_statuses.is_empty() => Ok(operator),
            (_, Answer::Partial(_, caveat)) => Err(Missing::Unreadable(caveat.clone())),
            (_, Answer::Missing(missing)) => Err(missing.clone()),
            (Some(_), _) => {
                Err(Missing::Unreadable(format!("{resource} has no node in its status")))
            }
            (None, _) => Err(Missing::NotInInput(format!("{resource} does not exist"))),
        }
    }

    /// Why a part of it could not be read.
    pub fn failed_read(&self) -> Option<&Missing> {
        (self.operator.failed_read())
            .or(self.pods.failed_read())
            .or(self.revisions.extent.failed_read())
    }
}

/// One of the `fallback-*` annotations that the startup monitor puts on the pod that it starts.
pub fn fallback_note<'a>(pod: &'a Pod, field: &str) -> Option<&'a str> {
    pod.metadata.annotation(&format!("startup-monitor.static-pods.openshift.io/fallback-{field}"))
}

/// The failed revision that the startup monitor started this pod in place of.
pub fn fallback_for(pod: &Pod) -> Option<u32> {
    fallback_note(pod, "for-revision")?.parse().ok()
}
