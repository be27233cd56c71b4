//! The words for the model's types, which findings, reports and plans share.

use triage_health::graph::messages::brief;
use triage_health::node::journal::{Complaint, Obstacle};
use triage_text::{count, time};

use crate::catalogue::Operand;
use crate::evidence::revision::Absence;
use crate::model::blocker::{Blocker, Quote};
use crate::model::compare::{NotCompared, Unseen};
use crate::model::node::Node;
use crate::model::pod::Crash;
use crate::model::suspects::{Routine, SetBy, Suspect};

/// What a finding is about: `etcd`, or `etcd/master-0`.
pub fn object(operand: Operand, node: Option<&Node>) -> String {
    node.map_or(operand.to_string(), |node| format!("{operand}/{}", node.name))
}

/// `revision 9`, or words for one that is not known.
pub fn revision(number: Option<u32>) -> String {
    number.map_or("an unknown revision".to_owned(), |number| format!("revision {number}"))
}

/// Every container that keeps failing.
pub fn crash_lines(node: &Node) -> Vec<String> {
    let crashes = node.pod.iter().flat_map(|pod| pod.crash.iter().chain(&pod.other_crashes));
    crashes.flat_map(container_lines).collect()
}

pub fn container_lines(crash: &Crash) -> Vec<String> {
    let restarts = count(crash.restarts as usize, "restart");
    let state = format!("container {}: {}, {restarts}", crash.container, crash.reason);
    std::iter::once(state).chain(crash.lines.iter().cloned()).collect()
}

/// Why a pod that does not crash is not ready.
pub fn unready_lines(node: &Node) -> Vec<String> {
    let Some(pod) = node.pod.as_ref().filter(|pod| pod.crash.is_none()) else { return Vec::new() };
    let mut lines = Vec::new();
    if let Some(ready) = &pod.unready
        && (ready.last_transition_time.is_some() || !ready.message.is_empty())
    {
        lines.push(ready.quote());
    }
    if !pod.unready_containers.is_empty() {
        lines.push(format!("containers that are not ready: {}", pod.unready_containers.join(", ")));
    }
    lines
}

/// Why a pod does not show up, in its kubelet's words.
pub fn complaint(complaint: &Complaint) -> String {
    let (node, error) = (&complaint.said.node, brief(&complaint.error));
    match complaint.obstacle {
        Obstacle::Manifest => format!("the kubelet on {node} cannot read its manifest: {error}"),
        Obstacle::MirrorPod { .. } => format!("its mirror pod on {node} is refused: {error}"),
    }
}

pub fn quote(quote: &Quote) -> String {
    match quote {
        Quote::Condition { kind, since, lines } => {
            let since = since.map(|at| format!(" since {}", time(at)));
            format!("{kind}{}: {}", since.unwrap_or_default(), lines.join("; "))
        }
        Quote::ManagementState(state) => format!("spec.managementState is {state}"),
        Quote::InstallerSince(pod, at) => {
            format!("{pod} was created at {}, and has not ended", time(*at))
        }
        Quote::IdleSince(at) => {
            format!("no revision, installer or pod was created after {}", time(*at))
        }
    }
}

pub fn not_compared(why: &NotCompared) -> String {
    match why {
        NotCompared::NoGoodRevision => "no revision has been ready on this node".to_owned(),
        NotCompared::Revision(number, absence) => match absence {
            Absence::Unknown(why) => format!("revision {number} is unknown: {why}"),
            Absence::NewerThan(latest) => {
                format!("revision {number} does not exist: the latest is {latest}")
            }
            Absence::Pruned => format!("revision {number} was pruned"),
            Absence::NotFound => format!("no ConfigMap of revision {number} was found"),
        },
        NotCompared::MapNotFound { name, revision } => {
            format!("configmap/{name}-{revision} was not found")
        }
        NotCompared::MapEmpty { name, revision } => format!("configmap/{name}-{revision} is empty"),
        NotCompared::NotYaml { name, revision, key } => {
            format!("{key} of configmap/{name}-{revision} is not a YAML map")
        }
        NotCompared::Masked(path) => format!("{path} is masked, so it may also differ"),
        NotCompared::NoReason(revisions) => {
            format!(
                "the reason for {} is missing, so Secrets may also differ",
                count(*revisions, "revision")
            )
        }
    }
}

pub fn unseen(change: Unseen) -> String {
    match change {
        Unseen::Added => "added".to_owned(),
        Unseen::Removed => "removed".to_owned(),
        Unseen::Changed => "changed".to_owned(),
        Unseen::Certificates { added, removed } => {
            format!("{} added, {removed} removed", count(added, "certificate"))
        }
        Unseen::InReasonOf(number) => {
            format!("changed, according to the reason of revision {number}")
        }
    }
}

pub fn routine(changes: &[Routine]) -> Vec<String> {
    let words = |change: &Routine| match change {
        Routine::StartupMonitor => "the startup monitor".to_owned(),
        Routine::ReleaseManifest => "the release's pod manifest".to_owned(),
        Routine::Named(name) => name.clone(),
    };
    changes.iter().map(words).collect()
}

/// Why it is a suspect, and where it is set.
pub fn because(suspect: &Suspect) -> String {
    let place = match (suspect.set_by, suspect.resource.as_deref()) {
        (SetBy::Override, _) => "set in unsupportedConfigOverrides".to_owned(),
        (SetBy::Edited, _) => {
            "still set in unsupportedConfigOverrides, now to another value".to_owned()
        }
        (SetBy::ObservedConfig, Some(resource)) => format!("in observedConfig, from {resource}"),
        (SetBy::ObservedConfig, None) => "in observedConfig, which the operator writes".to_owned(),
        (SetBy::Removed, Some(resource)) => {
            format!("removed from the overrides or from {resource}")
        }
        (SetBy::Removed, None) => "removed from the overrides or from observedConfig".to_owned(),
        (SetBy::Withdrawn, _) => {
            "the spec does not set this value now: it was removed or set back, or it is a default"
                .to_owned()
        }
        (SetBy::Release, _) => "came with a new release".to_owned(),
        (SetBy::Manifest | SetBy::Object, Some(resource)) => format!("comes from {resource}"),
        (SetBy::Manifest, None) => "the operator wrote it into the pod manifest".to_owned(),
        (SetBy::Object, None) => "the operator manages it".to_owned(),
    };
    if suspect.named { format!("named in the failure; {place}") } else { place }
}

/// Why no write helps behind a node that is down.
pub fn node_down(blocker: &Blocker) -> String {
    let name = blocker.node.as_ref().map_or("", |node| &node.name);
    format!("node {name} is not ready, and a new revision would also wait for it")
}
