//! Findings about a status that cannot be trusted, and the operators that should write it.

use triage_health::{Finding, Next, Objection, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::{advice, words};
use crate::catalogue::{POOL_HALTED, STATUS_DISAGREES};
use crate::evidence::parse::drain::{CONTROLLER, MACHINE_CONFIG_NAMESPACE};
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::pools::PoolState;
use crate::model::reach::MACHINE_CONFIG;

/// With a target it is an error, as that update would never end.
pub fn operators_down(
    cluster: &Cluster,
    gate: Option<Objection>,
    context: &Context,
) -> Vec<Finding> {
    let deployments = cluster.deployments.iter().filter_map(|it| it.first());
    let findings = deployments.filter_map(|deployment| {
        let (operator, effect) = match &*deployment.metadata.name {
            CONTROLLER => (MACHINE_CONFIG, "No node is updated."),
            _ => (CVO, "No update starts or goes on."),
        };
        Finding::operator_down(
            deployment,
            Subject::Operator(operator.into()),
            effect,
            context.now(),
            &context.commands,
        )
    });
    findings.map(|finding| finding.objecting_to(gate)).collect()
}

pub fn idle_pools(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let finding = |pool: &PoolState| {
        let since = text::time(cluster.idle_since(pool)?);
        let headline = format!("pool {} has made no progress since {since}", pool.name);
        let message = format!("{} It reports no error.", words::sentence(&headline));
        let pods = ["get", "pods", "-n", MACHINE_CONFIG_NAMESPACE, "-o", "wide"];
        let finding = Finding::new(&POOL_HALTED, words::pool_object(pool), message)
            .evidence(["the machine config controller, or a node's daemon, may be down"])
            .about(Subject::Pool(pool.name.to_owned()), headline);
        Some(finding.suggest(Next::command(context.commands.client(pods))).objecting_to(gate))
    };
    cluster.pools.iter().filter_map(finding).collect()
}

pub fn disagreements(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let finding = |object: String, subject, headline: String| {
        Finding::new(&STATUS_DISAGREES, &object, words::sentence(&headline))
            .suggest(advice::describe_object(&object, &context.commands))
            .about(subject, headline)
    };
    let operators = cluster.old_operators().into_iter().map(|(operator, version)| {
        let name = &operator.metadata.name;
        let headline = format!("operator {name} still reports version {version}");
        finding(words::operator_object(name), Subject::Operator(name.clone()), headline)
    });
    let nodes = cluster.silent_nodes().into_iter().map(|(name, at)| {
        let at = text::time(at);
        let headline = format!("node {name} says Ready, but its kubelet last reported at {at}");
        finding(format!("node/{name}"), Subject::Node(name.to_owned()), headline)
            .evidence(["kube-controller-manager should have marked it, and may be down too"])
    });
    let pools = cluster.miscounting_pools().map(|pool| {
        let name = pool.name();
        let headline =
            format!("pool {name} counts nodes as degraded or not ready, but the Nodes show none");
        finding(format!("machineconfigpool/{name}"), Subject::Pool(name.to_owned()), headline)
    });
    operators.chain(nodes).chain(pools).collect()
}
