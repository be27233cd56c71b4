//! A HostedCluster. Its control plane is the workloads of one namespace.

use super::step::{Step, Suspect, lasting};
use crate::graph::chain::{Cause, Fault, Standing};
use crate::graph::index::Graph;
use crate::graph::messages::{brief, mentions};
use crate::graph::reference::{Kind, Ref};
use crate::hosted;
use crate::object::{Condition, Status};

/// Each needs those before it, and all other parts need them all.
const FOUNDATION: [(Kind, &str); 2] =
    [(Kind::StatefulSet, "etcd"), (Kind::Deployment, "kube-apiserver")];

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let cluster = graph.hosted_cluster(name)?;
    // Unknown is usual for a part that the cluster does not have, such as workers.
    let is_known = |own: &&Condition| own.status != Status::Unknown || own.kind == "Available";
    let mut faults = Vec::from_iter(
        cluster.conditions().iter().filter(is_known).filter(|own| hosted::is_fault(own)),
    );
    faults.sort_by_key(|fault| vagueness(fault));
    let telling = *faults.first()?;
    let outages = faults.iter().filter(|fault| hosted::is_outage(fault));
    let (word, standing, dated) = match outages.min_by_key(|fault| fault.last_transition_time) {
        Some(outage) => ("not Available", Standing::Down, *outage),
        None => ("degraded", Standing::Degraded, telling),
    };
    let since = dated.last_transition_time;
    let words = if telling.message.is_empty() { &telling.reason } else { &telling.message };
    let cause = Cause::new(Fault::Hosted, brief(&format!("{}: {words}", telling.state())));
    let step = Step::new(name, format!("{word}{}", lasting(graph, since)), cause)
        .since(since)
        .standing(standing)
        .evidence(faults.iter().map(|fault| fault.quote()))
        .suspects(suspects(graph, name, &faults));
    Some(step)
}

/// A refused spec says most. `Available` only sums up the others.
fn vagueness(fault: &Condition) -> u8 {
    match &*fault.kind {
        kind if kind.starts_with("Valid") => 0,
        "ReconciliationSucceeded" | "InfrastructureReady" => 1,
        "EtcdAvailable" => 2,
        "Degraded" => 4,
        "Available" => 5,
        _ => 3,
    }
}

fn suspects(graph: &Graph, name: &Ref, faults: &[&Condition]) -> Vec<Suspect> {
    if !faults.iter().any(|fault| hosted::is_outage(fault) || fault.kind == "Degraded") {
        return Vec::new();
    }
    let namespace = hosted::control_plane_namespace(&name.namespace, &name.name);
    let workloads = graph.owners_in(&namespace).into_iter();
    let workloads = workloads.filter(|own| own.kind.has_pods() && own.kind != Kind::Job).cloned();
    let (named, others): (Vec<Ref>, Vec<Ref>) =
        workloads.partition(|own| faults.iter().any(|fault| mentions(&fault.message, &own.name)));
    let foundation = FOUNDATION.map(|(kind, name)| Ref::new(kind, &namespace, name));

    let mut suspects = Vec::from(foundation.map(|own| Suspect::named(own).if_down()));
    suspects.extend(named.iter().cloned().map(|own| Suspect::named(own).if_down()));
    suspects.extend(named.into_iter().map(Suspect::named));
    suspects.extend(others.iter().cloned().map(|own| Suspect::likely(own).if_down()));
    suspects.extend(others.into_iter().map(Suspect::likely));
    suspects
}
