//! The words for the model's types, which findings, reports and plans share.

use triage::text::{count, time};

use crate::evidence::revision::Absence;
use crate::model::Rollout;
use crate::model::blocker::Quote;
use crate::model::compare::{NotCompared, Unseen};
use crate::model::node::Node;
use crate::model::suspects::{Routine, SetBy, Suspect};

/// What a finding is about: `etcd`, or `etcd/master-0`.
pub fn object(rollout: &Rollout, node: Option<&Node>) -> String {
    node.map_or(rollout.operand.to_string(), |node| format!("{}/{}", rollout.operand, node.name))
}

/// `revision 9`, or words for one that is not known.
pub fn revision(number: Option<u32>) -> String {
    number.map_or("an unknown revision".to_owned(), |number| format!("revision {number}"))
}

pub fn crash_lines(node: &Node) -> Vec<String> {
    let Some(crash) = node.crash() else { return Vec::new() };
    let restarts = count(crash.restarts as usize, "restart");
    let state = format!("container {}: {}, {restarts}", crash.container, crash.reason);
    std::iter::once(state).chain(crash.lines.iter().cloned()).collect()
}

pub fn quote(quote: &Quote) -> String {
    match quote {
        Quote::Condition { kind, since, lines } => {
            let since = since.map(|at| format!(" since {}", time(at)));
            format!("{kind}{}: {}", since.unwrap_or_default(), lines.join("; "))
        }
        Quote::ManagementState(state) => format!("spec.managementState is {state}"),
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
        (SetBy::ObservedConfig, Some(resource)) => format!("in observedConfig, from {resource}"),
        (SetBy::ObservedConfig, None) => "in observedConfig, which the operator writes".to_owned(),
        (SetBy::Removed, Some(resource)) => {
            format!("removed from the overrides or from {resource}")
        }
        (SetBy::Removed, None) => "removed from the overrides or from observedConfig".to_owned(),
        (SetBy::Withdrawn, _) => {
            "the spec does not set this value now: it was removed, or it is a default".to_owned()
        }
        (SetBy::Release, _) => "came with a new release".to_owned(),
        (SetBy::Manifest | SetBy::Object, Some(resource)) => format!("comes from {resource}"),
        (SetBy::Manifest, None) => "the operator wrote it into the pod manifest".to_owned(),
        (SetBy::Object, None) => "the operator manages it".to_owned(),
    };
    if suspect.named { format!("named in the failure; {place}") } else { place }
}
