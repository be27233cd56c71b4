//! The check of the static pods' health.

use triage_health::{Commands, Finding, Next};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::some_of;

use super::advice::next_step;
use super::words::{self, container_lines, crash_lines, object, revision, unready_lines};
use super::{failure, links};
use crate::catalogue::{
    INSTALLER_FAILED, OPERAND_DOWN, Operand, POD_UNHEALTHY, REVISION_FELL_BACK,
};
use crate::model::fix::Fix;
use crate::model::node::Node;
use crate::model::pod::PodFault;
use crate::model::{Rollout, Rollouts, strays};
use crate::needs;

pub static CHECK: Check<Rollouts<'static>> = Check {
    name: "pods",
    summary: "The static pods confirm what runs on each node",
    codes: &[&POD_UNHEALTHY, &OPERAND_DOWN, &REVISION_FELL_BACK, &INSTALLER_FAILED],
    // The operator's status shows a failed revision too.
    blind_spots: Some(&[&POD_UNHEALTHY, &OPERAND_DOWN]),
    needs: &[Needed::<Rollouts>::Judged(&[&needs::PODS], gaps)],
    findings,
    ..Check::EMPTY
};

fn findings(rollouts: &Rollouts, context: &Context) -> Vec<Finding> {
    let commands = &context.commands;
    let mut findings = Vec::new();
    for rollout in &rollouts.known {
        findings.extend(all_down(rollout, context));
        findings.extend(rollout.nodes.iter().filter_map(|node| of_node(rollout, node, commands)));
        findings.extend(none_at_all(rollout, commands));
    }
    for evidence in rollouts.evidence {
        for node in strays::nodes(evidence, context) {
            findings.extend(failure::of_node(evidence.operand, &node, commands));
            findings.extend(unhealthy(evidence.operand, &node, commands));
        }
    }
    findings
}

fn gaps(rollouts: &Rollouts, _: &Context) -> Vec<Gap> {
    let mut gaps = unread(rollouts);
    for rollout in &rollouts.known {
        let pods = rollout.nodes.iter().filter_map(|node| node.pod.as_ref());
        let silent = pods.filter(|pod| pod.ready.is_none() && pod.crash.is_none());
        let names: Vec<&str> = silent.map(|pod| &*pod.name).collect();
        if !names.is_empty() {
            gaps.push(Gap::new(format!("no Ready condition in {}", some_of(&names, 3))));
        }
    }
    gaps
}

pub fn unread(rollouts: &Rollouts) -> Vec<Gap> {
    rollouts.known.iter().filter_map(|rollout| rollout.evidence.pods.gap()).map(Gap::new).collect()
}

/// The node's pod fault, unless the finding about the rollout tells of it.
fn of_node(rollout: &Rollout, node: &Node, commands: &Commands) -> Option<Finding> {
    let pod_fault = node.pod_fault?;
    if rollout.blocker_on(node).is_some_and(|blocker| blocker.covers(pod_fault)) {
        return None;
    }
    let quotes = rollout.quotes_about(node).map(|quote| words::quote(&quote));
    Some(unhealthy(rollout.operand, node, commands)?.evidence(quotes))
}

fn unhealthy(operand: Operand, node: &Node, commands: &Commands) -> Option<Finding> {
    let name = &node.name;
    let finding = |headline: String, message: &str| {
        Finding::new(&POD_UNHEALTHY, object(operand, Some(node)), message)
            .about(links::subject(operand), headline)
    };
    if let (Some(PodFault::NoPod), Some(complaint)) = (node.pod_fault, &node.complaint) {
        let headline = format!("{operand} lacks a pod: {}", words::complaint(complaint));
        let finding = finding(headline, "The node has no pod.").evidence([complaint.said.quote()]);
        return Some(finding.suggest(next_step(operand, Fix::of_complaint(complaint), commands)));
    }
    let finding = match node.pod_fault? {
        PodFault::NodeDown => {
            let headline = format!("{operand} may be down on {name}, which is not ready");
            finding(headline, "The node is not ready, so its pod may be down too.")
                .evidence(crash_lines(node))
        }
        PodFault::Crashing => {
            let what = match node.crash() {
                Some(crash) if crash.container != operand.name() => {
                    format!("{operand}'s container {}", crash.container)
                }
                _ => operand.to_string(),
            };
            finding(format!("{what} keeps crashing on {name}"), "The pod keeps crashing.")
                .evidence(crash_lines(node))
        }
        PodFault::NotReady => {
            finding(format!("{operand} is not ready on {name}"), "The pod is not ready.")
                .evidence(unready_lines(node))
        }
        PodFault::Restarting => {
            let message =
                "The pod is up now, but a container has crashed often, and again a short time ago.";
            let restarting = node.pod.iter().flat_map(|pod| &pod.restarting);
            finding(format!("{operand} keeps restarting on {name}"), message)
                .evidence(restarting.flat_map(|(crash, _)| container_lines(crash)))
        }
        PodFault::OldRevision => {
            let runs = revision(node.running_revision);
            let current = revision(node.current_revision);
            let message = format!("The pod runs {runs}, but the operator reports {current}.");
            finding(format!("{operand} runs {runs} on {name}, not {current}"), &message)
        }
        PodFault::NoPod => {
            finding(format!("{operand} has no pod on {name}"), "The node has no pod.")
        }
    };
    let next = match &node.pod {
        Some(pod) if !node.node_down => {
            next_step(operand, Fix::DescribePod(pod.name.clone()), commands)
        }
        _ => Next::command(commands.client(["describe", &format!("node/{name}")])),
    };
    Some(finding.caused_by(links::cause(operand, node)).suggest(next))
}

fn all_down(rollout: &Rollout, context: &Context) -> Option<Finding> {
    if !rollout.is_down(context) {
        return None;
    }
    let operand = rollout.operand;
    let pod = rollout.nodes.first()?.pod.as_ref()?;
    let message =
        format!("No node has a working {operand}, though its latest revision was ready before.");
    let logs = ["logs", "-n", &operand.namespace(), "-c", operand.name(), "--", &pod.name];
    let finding = Finding::new(&OPERAND_DOWN, object(operand, None), message)
        .about(links::subject(operand), format!("{operand} is down on every node"))
        .caused_by(rollout.nodes.iter().filter_map(|node| links::cause(operand, node)));
    Some(finding.suggest(Next::command(context.commands.client(logs))))
}

fn none_at_all(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    if !rollout.has_no_pods() {
        return None;
    }
    let (operand, namespace) = (rollout.operand, rollout.operand.namespace());
    let message = format!("The list of pods in {namespace} has no static pod of {operand}.");
    let finding = Finding::new(&POD_UNHEALTHY, object(operand, None), message)
        .about(links::subject(operand), format!("{operand} has no pod"));
    Some(finding.suggest(Next::command(commands.client(["get", "pods", "-n", &namespace]))))
}
