//! Findings about a static pod's health.

use triage_health::{Commands, Finding, Next};
use triage_plugin::Context;

use super::advice::next_step;
use super::links;
use super::words::{self, container_lines, crash_lines, object, revision, unready_lines};
use crate::catalogue::{self, Operand};
use crate::model::Rollout;
use crate::model::blocker::quote;
use crate::model::fix::Fix;
use crate::model::health::PodFault;
use crate::model::node::Node;

/// The node's pod fault, unless the finding about the rollout tells of it.
pub fn of_node(rollout: &Rollout, node: &Node, commands: &Commands) -> Option<Finding> {
    let pod_fault = node.pod_fault?;
    if rollout.blocker_on(node).is_some_and(|blocker| blocker.covers(pod_fault)) {
        return None;
    }
    let quotes =
        rollout.conditions_about(node).map(|it| words::quote(&quote(rollout.operator, it)));
    Some(unhealthy(rollout.operand, node, commands)?.evidence(quotes))
}

pub fn unhealthy(operand: Operand, node: &Node, commands: &Commands) -> Option<Finding> {
    let (name, pod_fault) = (&node.name, node.pod_fault?);
    let (headline, message, evidence) = match pod_fault {
        PodFault::NodeDown => (
            format!("{operand} may be down on {name}, which is not ready"),
            "The node is not ready, so its pod may be down too.".to_owned(),
            crash_lines(node),
        ),
        PodFault::Crashing => {
            let sidecar = node.crash().filter(|crash| crash.container != operand.name());
            let what = sidecar.map_or(operand.to_string(), |it| {
                format!("{operand}'s container {}", it.container)
            });
            (
                format!("{what} keeps crashing on {name}"),
                "The pod keeps crashing.".to_owned(),
                crash_lines(node),
            )
        }
        PodFault::NotReady => (
            format!("{operand} is not ready on {name}"),
            "The pod is not ready.".to_owned(),
            unready_lines(node),
        ),
        PodFault::Restarting => (
            format!("{operand} keeps restarting on {name}"),
            "The pod is up now, but a container has crashed often, and again a short time ago."
                .to_owned(),
            (node.pod.iter().flat_map(|pod| &pod.restarting))
                .flat_map(|(it, _)| container_lines(it))
                .collect(),
        ),
        PodFault::OldRevision => {
            let (runs, current) =
                (revision(node.running_revision), revision(node.current_revision));
            let message = format!("The pod runs {runs}, but the operator reports {current}.");
            (format!("{operand} runs {runs} on {name}, not {current}"), message, Vec::new())
        }
        PodFault::NoPod => (
            format!("{operand} has no pod on {name}"),
            "The node has no pod.".to_owned(),
            Vec::new(),
        ),
    };
    let next = match node.pod.as_ref().filter(|_| !node.node_down) {
        Some(pod) => next_step(operand, Fix::DescribePod(pod.name.clone()), commands),
        None => Next::command(commands.client(["describe", &format!("node/{name}")])),
    };
    let finding = Finding::new(&catalogue::POD_UNHEALTHY, object(operand, Some(node)), message);
    let finding =
        finding.about(links::subject(operand), headline).caused_by(links::cause(operand, node));
    Some(finding.evidence(evidence).suggest(next))
}

pub fn all_down(rollout: &Rollout, context: &Context) -> Option<Finding> {
    let operand = rollout.operand;
    let pod = rollout.nodes.first()?.pod.as_ref().filter(|_| rollout.is_down(context))?;
    let message =
        format!("No node has a working {operand}, though its latest revision was ready before.");
    let logs = ["logs", "-n", &operand.namespace(), "-c", operand.name(), "--", &pod.name];
    let finding = Finding::new(&catalogue::OPERAND_DOWN, object(operand, None), message)
        .about(links::subject(operand), format!("{operand} is down on every node"))
        .caused_by(rollout.nodes.iter().filter_map(|node| links::cause(operand, node)));
    Some(finding.suggest(Next::command(context.commands.client(logs))))
}

pub fn none_at_all(rollout: &Rollout, commands: &Commands) -> Option<Finding> {
    let (operand, namespace) = (rollout.operand, rollout.operand.namespace());
    rollout.has_no_pods().then(|| {
        let message = format!("The list of pods in {namespace} has no static pod of {operand}.");
        Finding::new(&catalogue::POD_UNHEALTHY, object(operand, None), message)
            .about(links::subject(operand), format!("{operand} has no pod"))
            .suggest(Next::command(commands.client(["get", "pods", "-n", &namespace])))
    })
}
