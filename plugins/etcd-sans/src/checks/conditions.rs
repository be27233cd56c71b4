//! Bad conditions of etcd's operator, pods and Nodes that no other finding explains.

use triage_health::object::{Condition, Phase, Pod};
use triage_health::{Finding, Next, Subject};
use triage_plugin::Context;

use super::{health, words};
use crate::evidence::objects::OPERATOR_NAMESPACE;
use crate::model::{Etcd, Member};

/// `findings` are all the others.
pub fn unexplained(etcd: &Etcd, findings: &[Finding], context: &Context) -> Vec<Finding> {
    let (evidence, commands) = (etcd.evidence, &context.commands);
    let check = |object: &str, conditions: Vec<&Condition>, describe: &[&str]| {
        Some(
            Finding::unexplained(object, conditions, context.now())?
                .suggest(Next::command(commands.client(describe))),
        )
    };
    let on_node = |node: &str| etcd.members.iter().find(|it| it.node.as_deref() == Some(node));
    let mut found = Vec::new();

    for operator in evidence.operator.known() {
        let explained: Vec<&Condition> =
            etcd.members.iter().flat_map(|it| health::conditions_about(etcd, it)).collect();
        let is_quoted = |condition: &Condition| {
            let quote = condition.quote();
            findings.iter().flat_map(|it| &it.evidence).any(|line| line.contains(&quote))
        };
        let mut open: Vec<&Condition> = operator.status.conditions.iter().collect();
        open.retain(|it| !it.is_bad() || (!explained.contains(it) && !is_quoted(it)));
        let finding = check("etcds/cluster", open, &["describe", "etcd", "cluster"]);
        found.extend(finding.map(|it| it.of(words::operator())));
    }
    for deployment in evidence.operator_deployment.known() {
        let effect = "No certificate is issued, and no revision is rolled out.";
        if let Some(down) = Finding::operator_down(
            deployment,
            words::operator(),
            effect,
            context.now(),
            &context.commands,
        ) {
            found.push(down);
            continue;
        }
        let describe = ["-n", OPERATOR_NAMESPACE, "describe", "deployment", "etcd-operator"];
        let finding = check(
            "deployment/etcd-operator",
            deployment.status.conditions.iter().collect(),
            &describe,
        );
        found.extend(finding.map(|it| it.of(words::operator())));
    }

    // A guard pod is ready only while its member is. A job's pod is not ready once it has ended.
    let guards = evidence.openshift_pods.known().iter().filter(|pod| !pod.is_member());
    let helpers = guards.map(|pod| &**pod).chain(evidence.operator_pods.known());
    let helpers =
        helpers.filter(|pod| !matches!(pod.status.phase, Phase::Succeeded | Phase::Failed));
    let pods: Vec<&Pod> = evidence.pods().into_iter().map(|pod| &**pod).chain(helpers).collect();
    for pod in pods {
        let (name, is_operator) = (&pod.metadata.name, pod.namespace() == OPERATOR_NAMESPACE);
        let is_its_pod = |it: &&Member| it.pod.is_some_and(|own| own.metadata.name == *name);
        let member = etcd.members.iter().find(is_its_pod).or_else(|| on_node(&pod.spec.node_name));
        if !is_operator && member.is_some_and(|it| !it.signs.is_empty()) {
            continue;
        }
        let describe = ["-n", pod.namespace(), "describe", "pod", name];
        let finding =
            check(&format!("pod/{name}"), pod.status.conditions.iter().collect(), &describe);
        let subject = member.filter(|_| !is_operator).map_or(words::operator(), words::subject);
        let node = member.filter(|it| it.is_node_down()).and_then(|it| it.node.clone());
        found.extend(finding.map(|it| it.of(subject).caused_by(node.map(Subject::Node))));
    }
    for (member, node) in etcd.members.iter().filter_map(|it| Some((it, it.node_object?))) {
        let name = &node.metadata.name;
        let open =
            node.status.conditions.iter().filter(|it| it.kind != "Ready" || !member.is_node_down());
        let finding = check(&format!("node/{name}"), open.collect(), &["describe", "node", name]);
        found.extend(finding.map(|it| it.of(Subject::Node(name.clone()))));
    }
    found
}
