//! Findings about the operators, the ClusterVersion and a hosted control plane.

use triage_health::object::{ClusterOperator, Condition, Status};
use triage_health::{Finding, Objection, Severity, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::advice;
use super::words::{self, operator_object, version_object};
use crate::catalogue;
use crate::evidence::{AVAILABLE, DEGRADED, FAILING};
use crate::model::History;
use crate::model::age::minutes;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::operators::{Activity, Gravity, OperatorFault};
use crate::model::progress::{OperatorState, waited_on};

/// The insights operator's words on Red Hat's services. They are False on healthy clusters too.
const OPTIONAL_SERVICES: [&str; 3] =
    ["ClusterTransferAvailable", "RemoteConfigurationAvailable", "SCAAvailable"];

pub fn headline(operator: &OperatorFault, cluster: &Cluster) -> String {
    let (who, since) =
        (format!("operator {}", operator.name), operator.condition.last_transition_time);
    match (operator.state, words::lasting(since, cluster.now)) {
        (OperatorState::NotAvailable, None) => format!("{who} is not Available"),
        (OperatorState::NotAvailable, Some(age)) => {
            format!("{who} has not been Available for {age}")
        }
        (state, _) => words::has_been(&who, words::operator_state(state), since, cluster.now),
    }
}

/// `node a` or `pool b`, for an operator that is only a symptom.
pub fn because_of(nodes: &[String], pools: &[String]) -> Option<String> {
    let (kind, names) = if nodes.is_empty() { ("pool", pools) } else { ("node", nodes) };
    let plural = if names.len() > 1 { "s" } else { "" };
    (!names.is_empty()).then(|| format!("{kind}{plural} {}", text::some_of(names, 3)))
}

pub fn causes(operator: &OperatorFault) -> impl Iterator<Item = Subject> {
    let nodes = operator.nodes.iter().cloned().map(Subject::Node);
    nodes.chain(operator.pools.iter().cloned().map(Subject::Pool))
}

/// With a target, even a brief spell counts, as the next update would begin in it.
pub fn operators(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let finding = |it: &OperatorFault| {
        let headline = headline(it, cluster);
        let because = because_of(&it.nodes, &it.pools).map(|cause| format!(", because of {cause}"));
        let effect =
            if gate.is_some() { " An update cannot complete until it is healthy." } else { "" };
        let message = words::sentence(&(headline.clone() + &because.unwrap_or_default())) + effect;
        let finding =
            Finding::new(&catalogue::OPERATOR_UNHEALTHY, operator_object(it.name), message)
                .evidence([it.condition].into_iter().chain(it.also).map(Condition::quote))
                .suggest(advice::describe(it.name, &context.commands))
                .about(Subject::Operator(it.name.to_owned()), headline)
                .caused_by(causes(it));
        match it.gravity {
            Gravity::Broken => Finding { severity: Severity::Error, ..finding },
            _ => finding.objecting_to(gate),
        }
    };
    cluster
        .unhealthy
        .iter()
        .filter(|it| gate.is_some() || it.gravity > Gravity::Brief)
        .map(finding)
        .collect()
}

pub fn unexplained_operators(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let finding = |operator: &&ClusterOperator| {
        let name = &operator.metadata.name;
        let is_open = |it: &&Condition| {
            let is_judged = it.kind == AVAILABLE || (it.kind == DEGRADED && it.is_true());
            let is_early = cluster.activity == Activity::Installing
                && !cluster.now.has_lasted(it.last_transition_time, minutes(30));
            !is_judged && !is_early && !OPTIONAL_SERVICES.contains(&&*it.kind)
        };
        let conditions = operator.status.conditions.iter().filter(is_open);
        let object = operator_object(name);
        let is_well = cluster.unhealthy.iter().all(|it| it.name != name);
        let endless =
            operator.status.conditions.iter().filter(|it| is_well && cluster.never_ends(it));
        let finding = Finding::unexplained(&object, conditions, context.now())
            .or_else(|| Finding::quoting(&object, endless))?;
        Some(
            finding
                .of(Subject::Operator(name.clone()))
                .suggest(advice::describe(name, &context.commands)),
        )
    };
    cluster.operators.known().iter().filter_map(finding).collect()
}

/// While an update runs, other findings tell of Failing.
pub fn failing(history: &History, cluster: &Cluster, context: &Context) -> Option<Finding> {
    let failing =
        history.version.when(FAILING, Status::True).filter(|_| history.running.is_none())?;
    let is_refusal =
        history.refused.iter().any(|it| it.standing && it.at == failing.last_transition_time);
    let is_brief = cluster.activity == Activity::Changing
        && !cluster.now.has_lasted(failing.last_transition_time, minutes(5));
    let headline =
        words::has_been("the ClusterVersion", FAILING, failing.last_transition_time, cluster.now);
    let operators = waited_on(&failing.message);
    let next = advice::describe_operator(
        operators.first().unwrap_or(&CVO),
        cluster.hosted,
        &context.commands,
    );
    let object = version_object(cluster.hosted);
    let finding =
        Finding::new(&catalogue::CLUSTER_VERSION_FAILING, object, words::sentence(&headline))
            .evidence([failing.quote()])
            .suggest(next)
            .about(Subject::Update, headline)
            .caused_by(operators.into_iter().map(|name| Subject::Operator(name.to_owned())));
    (!is_refusal && !is_brief).then_some(finding)
}

pub fn no_updates(history: &History, context: &Context) -> Option<Finding> {
    let condition = history.version.when("RetrievedUpdates", Status::False)?;
    let is_by_choice = condition.reason == "NoChannel";
    let (headline, next) = match is_by_choice {
        true => ("the cluster has no channel, so it retrieves no updates", None),
        false => (
            "the cluster cannot retrieve updates",
            Some(advice::describe_version(history.hosted, &context.commands)),
        ),
    };
    let finding = Finding::new(
        &catalogue::UPDATES_UNAVAILABLE,
        version_object(history.hosted),
        words::sentence(headline),
    )
    .evidence((!is_by_choice).then(|| condition.quote()))
    .suggest(next)
    .at_most(if is_by_choice { Severity::Info } else { Severity::Warning });
    // It has nothing to do with a running update, so it shares no subject with one.
    let finding = finding.about(Subject::Operator(CVO.to_owned()), headline);
    (is_by_choice || context.now().has_lasted(condition, minutes(5))).then_some(finding)
}

pub fn unexplained_version(
    history: &History,
    cluster: &Cluster,
    context: &Context,
) -> Option<Finding> {
    let is_open = |it: &&Condition| match &*it.kind {
        FAILING => it.status == Status::Unknown && history.running.is_none(),
        AVAILABLE => cluster.activity != Activity::Installing,
        _ => true,
    };
    let conditions = history.version.status.conditions.iter().filter(is_open);
    let object = version_object(cluster.hosted);
    // An old release is Progressing while it refuses a request.
    let is_asked = history.pending.is_some() || history.refused.iter().any(|it| it.standing);
    let all = history.version.status.conditions.iter();
    let finding = Finding::unexplained(&object, conditions, context.now()).or_else(|| {
        Finding::quoting(&object, all.filter(|it| !is_asked && cluster.never_ends(it)))
    })?;
    Some(
        finding
            .of(Subject::Update)
            .suggest(advice::describe_version(cluster.hosted, &context.commands)),
    )
}

pub fn hosted(cluster: &Cluster, context: &Context) -> Option<Finding> {
    let hosted = cluster.hosted?;
    let has_history = cluster.history.is_ok() && cluster.activity != Activity::Installing;
    let (warn_after, fail_after) = if has_history { (5, 10) } else { (30, 60) };
    let is_lasting =
        |it: &&Condition| cluster.now.may_have_lasted(it.last_transition_time, minutes(warn_after));
    let faults: Vec<&Condition> = hosted.faults().filter(is_lasting).collect();
    let is_down = faults.iter().any(|it| {
        ["Available", "EtcdAvailable", "KubeAPIServerAvailable"].contains(&&*it.kind)
            && it.status == Status::False
            && cluster.now.has_lasted(it.last_transition_time, minutes(fail_after))
    });
    let states: Vec<String> = faults.iter().map(|it| it.state()).collect();
    let name = &hosted.cluster.metadata.name;
    let headline = format!("hosted cluster {name} has {}", text::some_of(&states, 3));
    let object = version_object(cluster.hosted);
    let finding =
        Finding::new(&catalogue::HOSTED_CLUSTER_UNHEALTHY, object, words::sentence(&headline))
            .evidence(faults.iter().map(|it| it.quote()))
            .suggest(advice::describe_version(cluster.hosted, &context.commands))
            .about(Subject::Operator("hypershift".to_owned()), headline)
            .at_most(if is_down { Severity::Error } else { Severity::Warning });
    (!faults.is_empty()).then_some(finding)
}
