//! Findings about a status that cannot be trusted, and the operators that should write it.

use triage_health::{Finding, OPERATOR_DOWN, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::{advice, operators, words};
use crate::catalogue::STATUS_DISAGREES;
use crate::evidence::parse::drain::CONTROLLER;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::node_rollout::MACHINE_CONFIG;
use crate::needs;

pub static DEPLOYMENTS: Check<Cluster> = Check {
    name: "deployments",
    summary: "The operators' Deployments were read",
    codes: &[&OPERATOR_DOWN],
    needs: &[Needed::<Cluster>::Judged(&[&needs::DEPLOYMENTS[0], &needs::DEPLOYMENTS[1]], lacking)],
    findings: operators_down,
    ..Check::EMPTY
};
pub static DISAGREEING: Check<Cluster> =
    Check { codes: &[&STATUS_DISAGREES], findings: disagreements, ..operators::UNHEALTHY };

/// The operators of a hosted cluster run in its management cluster.
fn lacking(cluster: &Cluster, context: &Context) -> Vec<Gap> {
    if cluster.inputs.is_guest() {
        return Vec::new();
    }
    let mut deployments = cluster.deployments.iter();
    Vec::from_iter(deployments.find_map(|answer| Gap::without_deployment(answer, context)))
}

/// With a target it is an error, as that update would never end.
fn operators_down(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for deployment in cluster.deployments.iter().filter_map(|answer| answer.first()) {
        let (operator, effect) = match &*deployment.metadata.name {
            CONTROLLER => (MACHINE_CONFIG, "No node is updated."),
            _ => (CVO, "No update starts or goes on."),
        };
        let subject = Subject::Operator(operator.into());
        let down =
            Finding::operator_down(deployment, subject, effect, context.now(), &context.commands);
        findings.extend(down.map(|finding| finding.objecting_to(cluster.objection)));
    }
    findings
}

fn disagreements(cluster: &Cluster, context: &Context) -> Vec<Finding> {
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
