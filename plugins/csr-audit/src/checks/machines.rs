//! The Machines and Leases that have no working Node.

use std::collections::BTreeSet;

use triage_client::SourceKind;
use triage_health::object::Condition;
use triage_health::{Finding, Next, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::{Check, Context, Needed};
use triage_text::{one_line, some_of};

use super::scope::Scope;
use crate::catalogue::{MACHINE_FAILED, NODE_MISSING};
use crate::evidence::objects::Machine;
use crate::model::controller::OVERDUE_AFTER;
use crate::model::machine_state::{self, MachineState, is_bad};
use crate::needs;

pub static CHECK: Check<Scope> = Check {
    name: "machines",
    summary: "CSRs are compared with the Machines",
    codes: &[&MACHINE_FAILED, &NODE_MISSING, &UNEXPLAINED_CONDITION],
    blind_spots: Some(&[&MACHINE_FAILED, &NODE_MISSING]),
    needs: &[
        Needed::<Scope>::When(&[&needs::MACHINES], could_prove_a_csr),
        Needed::<Scope>::When(&[&needs::CLUSTER_API_MACHINES], |_, _| false),
    ],
    never_in: SourceKind::SMALL_DUMPS,
    findings,
};

fn could_prove_a_csr(Scope { audit, .. }: &Scope, _: &Context) -> bool {
    let has_cluster_api = audit.evidence.cluster_api_machines.first().is_some();
    audit.pending().next().is_some() && (audit.platform.is_openshift() || !has_cluster_api)
}

fn findings(scope: &Scope, context: &Context) -> Vec<Finding> {
    let states = machine_state::of_all(scope.audit);
    let mut findings = Vec::new();
    for node in BTreeSet::from_iter(scope.audit.nodes.unregistered()) {
        let has_machine = states.iter().any(|(machine, _)| machine.node() == Some(node));
        if scope.shows_node(node) && !has_machine {
            let message = "Its kubelet renews its Lease, but the Node does not exist.";
            findings.push(missing(format!("node/{node}"), node, message));
        }
    }
    for (machine, state) in states {
        if scope.shows_node(node_name(machine)) {
            findings.extend(of_machine(machine, state, context));
        }
    }
    findings
}

fn node_name(machine: &Machine) -> &str {
    machine.node().unwrap_or(machine.name())
}

fn of_machine(machine: &Machine, state: MachineState, context: &Context) -> Option<Finding> {
    let (name, node) = (machine.name(), node_name(machine));
    let (object, subject) = (format!("machine/{name}"), Subject::Node(node.to_owned()));
    let bad: Vec<&Condition> = (machine.status.conditions.iter())
        .filter(|bad| is_bad(bad) && context.now().has_lasted(bad, OVERDUE_AFTER))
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
            let states = Vec::from_iter(bad.iter().map(|condition| condition.state()));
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

fn missing(object: String, node: &str, message: &str) -> Finding {
    Finding::new(&NODE_MISSING, object, message)
        .suggest(Next::advice(
            "On the host, check `journalctl -u kubelet`, and restart the kubelet.",
        ))
        .about(Subject::Node(node.to_owned()), format!("{node} has no Node"))
}
