//! A request for a client certificate, which is the node's identity.

use super::backlog::CLOCK_SKEW;
use super::fleet::{Fleet, Presence};
use super::liveness::Liveness;
use super::{Cause, Judgement};
use crate::evidence::csr::Csr;
use crate::evidence::host::Host;

pub fn judge(judgement: &mut Judgement, csr: &Csr, node: &str, fleet: &Fleet) {
    let (cause, text) = if csr.is_bootstrap() {
        bootstrap(csr, node, fleet)
    } else if csr.requester == csr.common_name() {
        renewal(node, fleet)
    } else {
        return;
    };
    judgement.add(cause, text);
}

/// The node has proved who it is with its present certificate. Is it one that should exist?
fn renewal(node: &str, fleet: &Fleet) -> (Cause, String) {
    let renews = "the node renews its own certificate";
    if let Some(machine) = fleet.machines_of(node).first() {
        (Cause::Machine, format!("{renews}, and has Machine {}", machine.name()))
    } else if fleet.inventory.has(node) {
        (Cause::Inventory, format!("{renews}, and the inventory lists it"))
    } else if let Presence::Exists(_) = fleet.node(node) {
        (Cause::NodeOnly, format!("{renews}, and only its Node object vouches for it"))
    } else {
        (
            Cause::NothingBacks,
            format!("{renews}, but no Node, Machine or inventory is known to list it"),
        )
    }
}

fn bootstrap(csr: &Csr, node: &str, fleet: &Fleet) -> (Cause, String) {
    let was_reporting = (csr.created().zip(fleet.lease_renewed(node)))
        .is_some_and(|(filed, renewed)| renewed.duration_since(filed) > CLOCK_SKEW);
    let presence = fleet.node(node);
    match fleet.liveness(node) {
        Some(Liveness::Reporting) => {
            let text = format!(
                "Node {node} is reporting, so its kubelet has a certificate and would not bootstrap"
            );
            return (Cause::NodeReporting, text);
        }
        // Falling silent later, as in an outage, does not explain the request.
        Some(Liveness::Silent(_)) if was_reporting => {
            let text = format!(
                "Node {node} renewed its Lease after this was filed, so it had a certificate then"
            );
            return (Cause::NodeReporting, text);
        }
        Some(Liveness::Silent(sign)) => {
            let text = format!(
                "Node {node} has stopped reporting ({sign}): its certificate has probably expired"
            );
            return (Cause::NodeSilent, text);
        }
        Some(Liveness::Unknown) => {
            return (
                Cause::NodeUnknown,
                format!("Node {node} exists, and nothing shows whether it is reporting"),
            );
        }
        None => {}
    }

    let (machine, is_listed) = (fleet.machines_of(node).first(), fleet.inventory.has(node));
    // Another Node's word for the name counts only where nothing better speaks.
    let rival = fleet.other_owner(node, &Host::new(node));
    if let Some(owner) = rival.filter(|owner| owner.is_firm() || (machine.is_none() && !is_listed))
    {
        return (Cause::AnothersName, format!("the name {node} belongs to {owner}"));
    }
    match (presence, machine) {
        (Presence::Unknown, _) => (
            Cause::NodeUnknown,
            format!("whether a Node {node} exists is unknown, and it may be a healthy one"),
        ),
        (_, Some(machine)) if machine.node().is_none() => {
            (Cause::Machine, format!("Machine {} has this name, and no Node yet", machine.name()))
        }
        _ if is_listed => {
            (Cause::Inventory, format!("the inventory lists {node}, which has no Node yet"))
        }
        (_, Some(machine)) => (
            Cause::NodeDeleted,
            format!("Machine {} was linked to {node}, whose Node is gone", machine.name()),
        ),
        (_, None) => {
            (Cause::NothingBacks, format!("no Machine or inventory is known to vouch for {node}"))
        }
    }
}
