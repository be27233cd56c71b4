//! Findings about the Nodes and Machines that no CSR explains.

use std::collections::{BTreeSet, HashSet};

use triage_health::object::{Condition, Node};
use triage_health::{Finding, Next, Severity, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::Context;
use triage_text::{one_line, some_of};

use super::words;
use crate::args::Filter;
use crate::catalogue::{CsrState, KubeletCert, MACHINE_FAILED, NODE_MISSING, NODE_SILENT};
use crate::evidence::objects::Machine;
use crate::model::controller::OVERDUE_AFTER;
use crate::model::denial::Denial;
use crate::model::machines::{self, MachineState};
use crate::model::platform::Platform;
use crate::model::{Audit, Case};
use triage_health::node::{self, Liveness, STALE_AFTER, Silence};

const ON_THE_HOST: &str = "On the host, check the hostname and `journalctl -u kubelet`.";

pub fn findings(
    audit: &Audit,
    denials: &[Denial],
    filter: &Filter,
    context: &Context,
) -> Vec<Finding> {
    if filter.picks_requests() {
        return Vec::new();
    }
    let is_wanted =
        |node: &str| filter.nodes.is_empty() || filter.nodes.iter().any(|it| it == node);
    // A CSR that someone else created in a node's name says nothing about that node.
    let own = || {
        (audit.cases.iter().filter(|case| case.csr.kubelet_cert() == Some(KubeletCert::Client)))
            .filter(|case| case.verdict().is_approvable())
    };
    let returning: HashSet<&str> =
        own().filter(|it| audit.is_just_approved(it)).map(Case::node).collect();
    let is_unsigned =
        |case: &Case| case.csr.state == CsrState::Approved && !audit.is_just_approved(case);
    let denied = denials.iter().map(|it| it.newest).filter(|case| case.csr.is_bootstrap());
    let explained: HashSet<&str> = own()
        .filter(|case| case.is_awaited() || is_unsigned(case))
        .chain(denied)
        .map(Case::node)
        .collect();

    let mut findings = Vec::new();
    for Node { metadata, status, .. } in audit.evidence.nodes.known() {
        let name = metadata.name.as_str();
        if !is_wanted(name) {
            continue;
        }
        let mut conditions = Vec::from_iter(&status.conditions);
        if let Some(Liveness::Silent(silence)) = audit.nodes.liveness(name) {
            conditions.retain(|condition| condition.kind != "Ready");
            let is_returning = returning.contains(name);
            findings.extend(
                (!explained.contains(name)).then(|| silent(audit, name, silence, is_returning)),
            );
        }
        let describe = || Next::command(context.commands.client(["describe", "node", name]));
        let finding = Finding::unexplained(&format!("node/{name}"), conditions, context.now());
        findings
            .extend(finding.map(|it| it.of(Subject::Node(name.to_owned())).suggest(describe())));
    }
    if filter.nodes.is_empty() {
        findings.extend(no_ready_worker(audit, &returning, context));
    }
    let states = machines::states(audit);
    let is_said = |node: &str| states.iter().any(|(machine, _)| machine.node() == Some(node));
    let unregistered = audit.nodes.unregistered().filter(|it| is_wanted(it) && !is_said(it));
    findings.extend(BTreeSet::from_iter(unregistered).into_iter().map(|node| {
        missing(
            format!("node/{node}"),
            node,
            "Its kubelet renews its Lease, but the Node does not exist.",
        )
    }));
    let wanted = states.iter().filter(|(machine, _)| is_wanted(node_name(machine)));
    findings.extend(wanted.filter_map(|(it, state)| machine(it, *state, context)));
    findings
}

/// A node that restarts for a new configuration, or whose CSR was just approved, is on its way back.
fn no_ready_worker(audit: &Audit, returning: &HashSet<&str>, context: &Context) -> Option<Finding> {
    let is_down = |node: &Node| {
        let lease = audit.nodes.lease(node.name());
        let Some(down) = node::Down::with_lease(node, lease, context.now()) else { return false };
        let has_lasted = context.now().may_be_older(down.since, STALE_AFTER);
        down.silence.is_some() && down.is_fault() && has_lasted && !returning.contains(node.name())
    };
    let nodes = Vec::from_iter(audit.evidence.nodes.all()?);
    let has_control_plane = matches!(audit.platform, Platform::OpenShift { .. });
    node::no_ready_worker(&nodes, is_down, has_control_plane, &context.commands)
}

fn silent(audit: &Audit, node: &str, silence: Silence, is_returning: bool) -> Finding {
    let request = match audit.evidence.csrs.is_complete() && !audit.nodes.has_hidden_names {
        _ if is_returning => "its client CSR was only just approved",
        true => "has no CSR that could be approved",
        false => "no CSR from it was found",
    };
    let next = if is_returning { "Run this again in a minute." } else { ON_THE_HOST };
    Finding::new(
        &NODE_SILENT,
        format!("node/{node}"),
        format!("The node is not reporting, and {request}."),
    )
    .at_most(if is_returning { Severity::Info } else { Severity::Warning })
    .evidence([words::silence(silence)])
    .suggest(Next::advice(next))
    .about(Subject::Node(node.to_owned()), format!("{node} is not reporting"))
}

fn missing(object: String, node: &str, message: &str) -> Finding {
    Finding::new(&NODE_MISSING, object, message)
        .suggest(Next::advice(
            "On the host, check `journalctl -u kubelet`, and restart the kubelet.",
        ))
        .about(Subject::Node(node.to_owned()), format!("{node} has no Node"))
}

fn node_name(machine: &Machine) -> &str {
    machine.node().unwrap_or(machine.name())
}

fn machine(machine: &Machine, state: MachineState, context: &Context) -> Option<Finding> {
    let (name, node) = (machine.name(), node_name(machine));
    let (object, subject) = (format!("machine/{name}"), Subject::Node(node.to_owned()));
    let bad: Vec<&Condition> = (machine.status.conditions.iter())
        .filter(|it| machines::is_bad(it) && context.now().has_lasted(it, OVERDUE_AFTER))
        .collect();
    let unexplained = |what: &str| {
        let headline = format!("{object} {what}");
        Finding::new(&UNEXPLAINED_CONDITION, &object, format!("{headline}."))
            .about(subject.clone(), headline)
    };
    let finding = match state {
        MachineState::Failed => {
            Finding::new(&MACHINE_FAILED, object, "The Machine has failed, and will not recover.")
                .suggest(Next::advice("Fix the cause, and replace the Machine."))
                .about(subject, format!("Machine {name} has failed"))
        }
        MachineState::NodeDeleted => missing(
            object,
            node,
            &format!("The Machine is linked to Node {node}, which does not exist."),
        ),
        MachineState::NeverJoined => missing(
            object,
            node,
            "The Machine is over an hour old. It has no Node, and no CSR was found for it.",
        ),
        MachineState::Other if !bad.is_empty() => {
            let states = Vec::from_iter(bad.iter().map(|it| it.state()));
            unexplained(&format!("has {}", some_of(&states, 3)))
        }
        MachineState::Other if machine.status.error_message.is_some() => {
            unexplained("has an error")
        }
        MachineState::StuckDeleting => unexplained("has been in deletion for over an hour"),
        MachineState::Other | MachineState::Joining => return None,
    };
    let error = machine.status.error_message.as_deref().map(one_line);
    Some(finding.evidence(error).evidence(bad.into_iter().map(Condition::quote)))
}
