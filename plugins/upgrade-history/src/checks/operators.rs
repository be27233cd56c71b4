//! Findings about the ClusterOperators.

use triage_health::object::{ClusterOperator, Condition};
use triage_health::{Finding, Severity, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::{Check, Context, Needed};
use triage_text as text;

use super::{advice, gaps, words};
use crate::catalogue::{OPERATOR_UNHEALTHY, PRECONDITION_BLOCKING, UPDATE_SLOW, UPDATE_STALLED};
use crate::evidence::time::minutes;
use crate::evidence::{AVAILABLE, DEGRADED};
use crate::model::cluster::Cluster;
use crate::model::operators::{Activity, Gravity, OperatorFault};
use crate::model::progress::OperatorState;
use crate::model::symptoms;
use crate::needs::OF_HISTORY;

/// The insights operator's words on Red Hat's services. They are False on healthy clusters too.
const OPTIONAL_SERVICES: [&str; 3] =
    ["ClusterTransferAvailable", "RemoteConfigurationAvailable", "SCAAvailable"];

pub static UNHEALTHY: Check<Cluster> = Check {
    name: "operators",
    summary: "The ClusterOperators' current status was read",
    codes: &[&OPERATOR_UNHEALTHY],
    blind_spots: Some(&[
        &OPERATOR_UNHEALTHY,
        &PRECONDITION_BLOCKING,
        &UPDATE_STALLED,
        &UPDATE_SLOW,
    ]),
    needs: &[Needed::Judged(&[&OF_HISTORY.operators], |cluster, _| {
        gaps::of_list("operators", &cluster.gaps.operators)
    })],
    findings: |cluster, context| {
        cluster.unhealthy.iter().filter_map(|fault| unhealthy(fault, cluster, context)).collect()
    },
    ..Check::EMPTY
};
pub static UNEXPLAINED: Check<Cluster> = Check {
    codes: &[&UNEXPLAINED_CONDITION],
    findings: |cluster, context| {
        let operators = cluster.operators.known().iter();
        operators.filter_map(|operator| unexplained(operator, cluster, context)).collect()
    },
    ..UNHEALTHY
};

pub fn headline(operator: &OperatorFault, cluster: &Cluster) -> String {
    let who = format!("operator {}", operator.name);
    let since = operator.condition.last_transition_time;
    if operator.state == OperatorState::NotAvailable
        && let Some(age) = words::lasting(since, cluster.now)
    {
        return format!("{who} has not been Available for {age}");
    }
    words::has_been(&who, words::operator_state(operator.state), since, cluster.now)
}

/// `node a` or `pool b`, for an operator that is only a symptom.
pub fn because_of(nodes: &[String], pools: &[String]) -> Option<String> {
    let (kind, names) = if nodes.is_empty() { ("pool", pools) } else { ("node", nodes) };
    match names {
        [] => None,
        [name] => Some(format!("{kind} {name}")),
        _ => Some(format!("{kind}s {}", text::some_of(names, 3))),
    }
}

/// With a target, even a brief spell counts, as the next update would begin in it.
fn unhealthy(fault: &OperatorFault, cluster: &Cluster, context: &Context) -> Option<Finding> {
    if fault.gravity == Gravity::Brief && cluster.objection.is_none() {
        return None;
    }
    let headline = headline(fault, cluster);
    let mut message = match because_of(&fault.nodes, &fault.pools) {
        Some(cause) => words::sentence(&format!("{headline}, because of {cause}")),
        None => words::sentence(&headline),
    };
    if cluster.objection.is_some() {
        message += " An update cannot complete until it is healthy.";
    }
    let mut finding =
        Finding::new(&OPERATOR_UNHEALTHY, words::operator_object(fault.name), message)
            .evidence([fault.condition].into_iter().chain(fault.also).map(Condition::quote))
            .suggest(advice::describe(fault.name, &context.commands))
            .about(Subject::Operator(fault.name.to_owned()), headline)
            .caused_by(fault.nodes.iter().cloned().map(Subject::Node))
            .caused_by(fault.pools.iter().cloned().map(Subject::Pool));
    if fault.gravity == Gravity::Broken {
        finding.severity = Severity::Error;
    }
    Some(finding.objecting_to(cluster.objection))
}

fn unexplained(
    operator: &ClusterOperator,
    cluster: &Cluster,
    context: &Context,
) -> Option<Finding> {
    let name = &operator.metadata.name;
    let object = words::operator_object(name);
    let open = operator.status.conditions.iter().filter(|condition| is_open(condition, cluster));
    let finding = Finding::unexplained(&object, open, context.now())
        .or_else(|| never_ending(operator, &object, cluster))?;
    let next = advice::describe(name, &context.commands);
    Some(finding.of(Subject::Operator(name.clone())).suggest(next))
}

/// Whether no other check judges the condition, and nothing excuses it.
fn is_open(condition: &Condition, cluster: &Cluster) -> bool {
    let kind = &*condition.kind;
    let is_judged = kind == AVAILABLE || (kind == DEGRADED && condition.is_true());
    let is_early = cluster.activity == Activity::Installing
        && !cluster.now.is_older(condition.last_transition_time, minutes(30));
    !is_judged && !is_early && !OPTIONAL_SERVICES.contains(&kind)
}

/// An operator that is well but for a Progressing that does not end. A node that is down does that
/// to each operator of a DaemonSet.
fn never_ending(operator: &ClusterOperator, object: &str, cluster: &Cluster) -> Option<Finding> {
    if cluster.unhealthy.iter().any(|fault| fault.name == operator.metadata.name) {
        return None;
    }
    let endless =
        operator.status.conditions.iter().find(|condition| cluster.never_ends(condition))?;
    let nodes = symptoms::causing_nodes(endless, &cluster.nodes);
    Some(Finding::quoting(object, [endless])?.caused_by(nodes.into_iter().map(Subject::Node)))
}
