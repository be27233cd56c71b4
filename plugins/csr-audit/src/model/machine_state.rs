//! Which Machines have no working Node.

use std::collections::HashSet;

use jiff::SignedDuration;
use triage_health::object::{Condition, Status};

use super::Audit;
use super::nodes::Presence;
use crate::catalogue::CsrState;
use crate::evidence::objects::Machine;

/// Bare metal can take most of this to boot and join.
const TIME_TO_JOIN: SignedDuration = SignedDuration::from_hours(1);
/// The drain of its node takes most of this time.
const TIME_TO_DELETE: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MachineState {
    Failed,
    NodeDeleted,
    NeverJoined,
    /// Its host is starting, so its conditions are not good yet.
    Joining,
    StuckDeleting,
    Other,
}

pub fn of_all<'a>(audit: &Audit<'a>) -> Vec<(&'a Machine, MachineState)> {
    // The findings about these CSRs say why the Node is missing.
    let mut asking = HashSet::new();
    for case in audit.credible_client_csrs() {
        let is_open = match case.csr.state {
            CsrState::Pending | CsrState::Approved | CsrState::Denied => true,
            CsrState::Issued => audit.is_just_approved(case),
            CsrState::Failed => false,
        };
        if is_open {
            asking
                .extend(audit.nodes.machines_of(case.node()).iter().map(|machine| machine.name()));
        }
    }
    let machines = audit.nodes.machines.iter().copied();
    machines
        .map(|machine| (machine, state(machine, asking.contains(machine.name()), audit)))
        .collect()
}

fn state(machine: &Machine, is_asking: bool, audit: &Audit) -> MachineState {
    let age = |at| audit.read_at.duration_since(at);
    if machine.has_failed() {
        return MachineState::Failed;
    }
    if machine.metadata.deletion_timestamp.is_some_and(|at| age(at) >= TIME_TO_DELETE) {
        return MachineState::StuckDeleting;
    }
    if machine.is_being_deleted() || is_asking {
        return MachineState::Other;
    }
    let is_absent = |name: &str| matches!(audit.nodes.presence(name), Presence::Absent);
    let is_young = machine.metadata.creation_timestamp.is_some_and(|at| age(at) < TIME_TO_JOIN);
    match machine.node() {
        Some(node) if is_absent(node) => MachineState::NodeDeleted,
        None if is_young => MachineState::Joining,
        None if is_absent(machine.name()) && machine.host_names().all(is_absent) => {
            MachineState::NeverJoined
        }
        _ => MachineState::Other,
    }
}

/// Drainable and Terminable are false by design, while a lifecycle hook is set.
pub fn is_bad(condition: &Condition) -> bool {
    let must_hold = ["InstanceExists", "Drained", "Ready", "Healthy", "Succeeded"];
    condition.is_bad()
        || (condition.status != Status::True
            && must_hold.iter().any(|ending| condition.kind.ends_with(ending)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::evidence::for_tests::{Cluster, at_minute};

    #[test]
    fn a_machine_without_a_node_has_time_to_join() {
        let linked = |node| json!({"nodeRef": {"name": node}});
        let named = |name| json!({"addresses": [{"type": "Hostname", "address": name}]});
        // The minutes of its creation and its deletion, and its status.
        let cases = [
            (-90, None, linked("up"), MachineState::Other),
            (-90, None, linked("gone"), MachineState::NodeDeleted),
            (-90, Some(-9), linked("gone"), MachineState::Other),
            (-90, Some(-60), linked("up"), MachineState::StuckDeleting),
            (-9, None, json!({"phase": "Failed"}), MachineState::Failed),
            (-9, None, named("new"), MachineState::Joining),
            (-90, None, named("new"), MachineState::NeverJoined),
            (-90, None, named("up"), MachineState::Other),
            (-90, None, named("asking"), MachineState::Other),
        ];
        for (row, (created, deleted, status, expected)) in cases.into_iter().enumerate() {
            let metadata = json!({"name": "m", "creationTimestamp": at_minute(created),
                "deletionTimestamp": deleted.map(at_minute)});
            let cluster = Cluster::new()
                .node("up", "True")
                .bootstrap("a", "asking", CsrState::Pending, -1)
                .with(|all| &mut all.machines, json!({"metadata": metadata, "status": status}));
            assert_eq!(of_all(&Audit::of_test(&cluster))[0].1, expected, "row {row}");
        }
    }
}
