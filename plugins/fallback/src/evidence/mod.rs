//! What is known of each operand, and the parsers of what its operator writes.

pub mod message;
pub mod pods;
pub mod revision;
pub mod startup;

use std::collections::BTreeMap;

use revision::Revisions;
use startup::FailedCheck;
use triage_client::{Answer, Missing};
use triage_health::node::journal::Complaint;
use triage_health::object::{Deployment, Pod, StaticPodOperator};

use crate::catalogue::Operand;

/// What is known of one operand.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub operand: Operand,
    pub operator: Answer<StaticPodOperator>,
    /// The operator's own.
    pub deployment: Answer<Deployment>,
    pub pods: Answer<Pod>,
    pub revisions: Revisions,
    /// Looked for only if no operator tells the state of a node.
    pub platform: Option<Platform>,
    pub logs: NodeLogs,
}

/// What the nodes' own logs add, by node. Only a dump has them.
#[derive(Debug, Clone, Default)]
pub struct NodeLogs {
    /// Why the static pod does not show up.
    pub complaints: BTreeMap<String, Complaint>,
    /// What failed before the last probe of a revision that fell back.
    pub failed_checks: BTreeMap<String, Vec<FailedCheck>>,
}

/// A kind of cluster that has no static-pod operators.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Hosted,
    PlainKubernetes,
}

impl Platform {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Hosted => "this cluster has a hosted control plane, which runs no static pods",
            Self::PlainKubernetes => {
                "this cluster is not OpenShift, so it has no static-pod revisions"
            }
        }
    }
}

impl Evidence {
    /// The operator's resource, if it tells the state of any node. One that tells nothing counts
    /// as a failed read. So does one that is absent while its pods or revisions are there.
    pub fn resource(&self) -> Result<&StaticPodOperator, Missing> {
        let resource = self.operand.resource();
        if let Some(operator) = self.operator.first()
            && !operator.status.node_statuses.is_empty()
        {
            let Some(field) = self.lacking_field(operator) else { return Ok(operator) };
            return Err(Missing::Unreadable(format!(
                "{resource} lacks {field}, so it may be cut off"
            )));
        }
        let absent = match &self.operator {
            Answer::Partial(_, caveat) => Missing::Unreadable(caveat.clone()),
            Answer::Missing(missing) => missing.clone(),
            Answer::Complete(found) if found.is_empty() => {
                Missing::NotInInput(format!("{resource} does not exist"))
            }
            Answer::Complete(_) => {
                Missing::Unreadable(format!("{resource} has no node in its status"))
            }
        };
        let has_pods = !self.pods.known().is_empty();
        if absent.is_failed_read() || (!has_pods && self.revisions.kept.is_empty()) {
            return Err(absent);
        }
        let traces = if has_pods { "pods" } else { "revisions" };
        Err(Missing::Unreadable(format!("there are {traces} of {}, but {absent}", self.operand)))
    }

    /// A field that the rest of the evidence shows the operator to have written.
    fn lacking_field(&self, operator: &StaticPodOperator) -> Option<&'static str> {
        let nodes = &operator.status.node_statuses;
        let has_revision = nodes.iter().any(|node| node.current.or(node.target).is_some())
            || self.static_pods().any(|(_, pod)| pod.revision().is_some());
        if nodes.iter().any(|node| node.node_name.is_empty()) {
            Some("a nodeName")
        } else if has_revision && operator.status.latest.is_none() {
            Some("latestAvailableRevision")
        } else {
            None
        }
    }

    /// Each with its node.
    pub fn static_pods(&self) -> impl Iterator<Item = (&str, &Pod)> {
        let pods = self.pods.known().iter();
        pods.filter_map(|pod| Some((pods::static_pod_node(self.operand, pod)?, pod)))
    }

    pub fn static_pod_on(&self, node: &str) -> Option<&Pod> {
        self.static_pods().find(|(name, _)| *name == node).map(|(_, pod)| pod)
    }

    /// Why a part of it could not be read.
    pub fn failed_read(&self) -> Option<&Missing> {
        self.operator
            .failed_read()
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
