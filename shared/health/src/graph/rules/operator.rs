//! A ClusterOperator. Its `relatedObjects` seldom name a workload, so its message leads the way.

use super::step::{Step, Suspect, lasting};
use super::{hints, route_path};
use crate::graph::chain::{Cause, Fault, Standing};
use crate::graph::index::Graph;
use crate::graph::kinds::Operator;
use crate::graph::messages::{RouteError, brief, has_any, mentions};
use crate::graph::reference::{Kind, Ref};
use crate::graph::want::{List, Want};
use crate::node::named_not_ready;
use crate::object::{Condition, Status};
use crate::operator::Unwell;

/// Words in lower case with which an operator tells that pods are missing, and not which.
const OF_PODS: [&str; 12] = [
    "deployment",
    "daemonset",
    "daemon set",
    "statefulset",
    "replica",
    " pod",
    "rollout",
    "job ",
    "endpoints",
    "503",
    "is unavailable",
    "not available",
];
/// Words in lower case that name an error, and not only a state.
const OF_ERRORS: [&str; 14] = [
    "not found",
    "invalid",
    "denied",
    "forbidden",
    "x509",
    "refused",
    "no such",
    "unauthorized",
    "missing",
    "must ",
    "unable to",
    "failed to",
    "cannot",
    "error",
];

pub fn step(graph: &Graph, name: &Ref) -> Option<Step> {
    let operator = graph.operator(&name.name)?;
    let Some(unwell) = operator.unwell() else { return waiting(graph, name, operator) };
    let since = unwell.condition.last_transition_time;
    let word = if unwell.is_available { "Degraded" } else { "not Available" };
    let state = format!("{word}{}", lasting(graph, since));
    let step = Step::new(name, state, Cause::new(Fault::Operator, own_words(unwell)))
        .since(since)
        .standing(if unwell.is_available { Standing::Degraded } else { Standing::Down })
        .evidence(unwell.conditions().map(Condition::quote))
        .suspects(suspects(graph, operator, unwell));
    Some(step)
}

/// An operator is also Progressing while it waits for a workload that fails.
fn waiting(graph: &Graph, name: &Ref, operator: &Operator) -> Option<Step> {
    let progressing = Condition::when(operator.conditions(), "Progressing", Status::True)?;
    let (named, others) = workloads(graph, operator, &progressing.message);
    let mut step = Step::new(name, "Progressing", Cause::new(Fault::Operator, ""))
        .standing(Standing::Degraded)
        .evidence([progressing.quote()])
        .suspects(named.into_iter().map(Suspect::named));
    if has_any(&progressing.message.to_lowercase(), &OF_PODS) {
        step = step.suspects(others.into_iter().map(Suspect::likely));
    }
    Some(Step { is_only_symptom: true, ..step })
}

/// The line that names the most errors. Each line is `CONDITION: text`.
fn own_words(unwell: Unwell) -> String {
    let lines = unwell.conditions().flat_map(|condition| condition.message.lines());
    let errors = |line: &&str| {
        let lower = line.to_lowercase();
        OF_ERRORS.iter().filter(|word| lower.contains(**word)).count()
    };
    let Some(line) = Vec::from_iter(lines).into_iter().rev().max_by_key(errors) else {
        return match &*unwell.condition.reason {
            "" => "it gives no reason".to_owned(),
            reason => format!("it gives only the reason {reason}"),
        };
    };
    match line.split_once(": ") {
        Some((kind, rest)) if !kind.contains(' ') && has_any(kind, &["Degraded", "Available"]) => {
            brief(rest)
        }
        _ => brief(line),
    }
}

/// What its message names comes before what only runs in its namespaces.
fn suspects(graph: &Graph, operator: &Operator, unwell: Unwell) -> Vec<Suspect> {
    let name = &operator.metadata.name;
    let message = Vec::from_iter(unwell.conditions().map(|own| &*own.message)).join("\n");
    let (named, others) = workloads(graph, operator, &message);
    let route_error =
        route_path::complaints(name, unwell).into_iter().map(|(error, _)| error).min();
    let route_path = route_error.map(|_| Suspect::named(Ref::route_path()));

    let mut suspects =
        Vec::from_iter(named.iter().cloned().map(|own| Suspect::named(own).if_down()));
    suspects.extend(hints::in_text(graph, &message));
    // A route does not answer either if its own pods are down.
    if route_error >= Some(RouteError::NoAnswer) {
        let backend =
            others.iter().filter(|own| matches!(&*own.name, "oauth-openshift" | "console"));
        suspects.extend(backend.map(|own| Suspect::likely(own.clone()).if_down()));
    }
    suspects.extend(route_path);
    suspects.extend(named.into_iter().map(Suspect::named));
    let nodes = named_not_ready(&message).into_iter();
    suspects.extend(nodes.map(|node| Suspect::named(Ref::global(Kind::Node, node))));
    if has_any(&message.to_lowercase(), &OF_PODS) {
        // A workload of the operator's own name is no guess.
        let suspect =
            |own: &Ref| Suspect { is_inferred: own.name != *name, ..Suspect::named(own.clone()) };
        suspects.extend(others.iter().map(|own| suspect(own).if_down()));
        suspects.extend(others.iter().map(suspect));
    }
    suspects
}

/// The workloads that the message names, and the others in the operator's namespaces.
fn workloads(graph: &Graph, operator: &Operator, message: &str) -> (Vec<Ref>, Vec<Ref>) {
    let namespaces = operator.namespaces();
    let (mut named, mut others) = (Vec::new(), Vec::new());
    for namespace in &namespaces {
        graph.want(Want::pods_without_workload(namespace));
        for owner in graph.owners_in(namespace) {
            let names_pod =
                graph.pods_of(owner).iter().any(|pod| mentions(message, &pod.metadata.name));
            if names_pod || mentions(message, &owner.name) {
                named.push(owner.clone());
            } else if owner.kind != Kind::Pod {
                others.push(owner.clone());
            }
        }
    }
    graph.want(Want::of(List::Workloads(Kind::Deployment), ""));
    for owner in graph.owners().filter(|owner| !namespaces.contains(&owner.namespace)) {
        if message.contains(&owner.namespace)
            && (mentions(message, &owner.full_name())
                || mentions(message, &format!("{}.{}", owner.name, owner.namespace)))
        {
            named.push(owner.clone());
        }
    }
    // An installer or guard pod fails along with the operand.
    named.retain(|owner| owner.kind != Kind::Pod);
    (named, others)
}
