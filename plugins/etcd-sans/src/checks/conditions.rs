//! Bad conditions of etcd's operator, pods and Nodes that no other finding explains.

use triage_health::object::{Condition, Pod};
use triage_health::{Finding, Next, OPERATOR_DOWN, Subject, node};
use triage_plugin::Context;

use super::{health, words};
use crate::evidence::objects::OPERATOR_NAMESPACE;
use crate::model::{Etcd, Member};

/// `findings` are those of every check.
pub fn add_unexplained(findings: &mut Vec<Finding>, etcd: &Etcd, context: &Context) {
    let evidence = etcd.evidence;
    // The operator's own words come before the state of its Deployment.
    if let Some(finding) = of_operator(etcd, findings, context) {
        findings.insert(0, finding);
    }
    if findings.iter().all(|finding| finding.code != OPERATOR_DOWN.name) {
        findings.extend(of_deployment(etcd, context));
    }

    // A guard pod is ready only while its member is. A job's pod is not ready once it has ended.
    let guards = evidence.openshift_pods.known().iter().filter(|pod| !pod.is_member());
    let helpers = guards.map(|pod| &**pod).chain(evidence.operator_pods.known());
    let own = evidence.pods().into_iter().map(|pod| &**pod);
    for pod in own.chain(helpers.filter(|pod| !pod.has_ended())) {
        findings.extend(of_pod(etcd, pod, context));
    }

    for member in &etcd.members {
        let Some(node) = member.node_object else { continue };
        findings.extend(node::unexplained(
            node,
            member.is_node_down(),
            context.now(),
            &context.commands,
        ));
    }
}

fn of_operator(etcd: &Etcd, findings: &[Finding], context: &Context) -> Option<Finding> {
    let about_members =
        etcd.members.iter().flat_map(|member| health::conditions_about(etcd, member));
    let about_members = Vec::from_iter(about_members);
    let is_explained = |condition: &Condition| {
        about_members.contains(&condition) || is_quoted(condition, findings)
    };
    let conditions = etcd.evidence.operator.first()?.status.conditions.iter();
    let open = conditions.filter(|condition| !condition.is_bad() || !is_explained(condition));
    let finding = Finding::unexplained("etcds/cluster", open, context.now())?;
    let describe = context.commands.client(["describe", "etcd", "cluster"]);
    Some(finding.of(words::operator()).suggest(Next::command(describe)))
}

fn is_quoted(condition: &Condition, findings: &[Finding]) -> bool {
    let quote = condition.quote();
    findings.iter().flat_map(|finding| &finding.evidence).any(|line| line.contains(&quote))
}

fn of_deployment(etcd: &Etcd, context: &Context) -> Option<Finding> {
    let conditions = &etcd.evidence.operator_deployment.first()?.status.conditions;
    let finding = Finding::unexplained("deployment/etcd-operator", conditions, context.now())?;
    let describe = ["-n", OPERATOR_NAMESPACE, "describe", "deployment", "etcd-operator"];
    Some(finding.of(words::operator()).suggest(Next::command(context.commands.client(describe))))
}

fn of_pod(etcd: &Etcd, pod: &Pod, context: &Context) -> Option<Finding> {
    let (name, member) = (&pod.metadata.name, member_beside(etcd, pod));
    let subject = match member {
        Some(member) if pod.namespace() != OPERATOR_NAMESPACE => {
            if !member.signs.is_empty() {
                return None;
            }
            words::subject(member)
        }
        _ => words::operator(),
    };
    let down_node =
        member.filter(|member| member.is_node_down()).and_then(|member| member.node.clone());
    let finding =
        Finding::unexplained(&format!("pod/{name}"), &pod.status.conditions, context.now())?;
    let describe = context.commands.client(["-n", pod.namespace(), "describe", "pod", name]);
    Some(
        finding
            .of(subject)
            .caused_by(down_node.map(Subject::Node))
            .suggest(Next::command(describe)),
    )
}

/// The member whose pod this is, or else the one on its node.
fn member_beside<'a>(etcd: &'a Etcd, pod: &Pod) -> Option<&'a Member<'a>> {
    let has_pod =
        |member: &&Member| member.pod.is_some_and(|own| own.metadata.name == pod.metadata.name);
    let has_node = |member: &&Member| member.node.as_ref() == Some(&pod.spec.node_name);
    etcd.members.iter().find(has_pod).or(etcd.members.iter().find(has_node))
}
