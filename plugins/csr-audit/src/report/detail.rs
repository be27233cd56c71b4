//! One CSR in full, beside what the evidence says of its node.

use triage_health::object::{Address, Condition};
use triage_text as text;

use super::shape::Detail;
use crate::checks::words;
use crate::evidence::csr::Csr;
use crate::evidence::objects::Machine;
use crate::model::nodes::{NodeIndex, Presence};
use triage_health::node::Liveness;

pub fn of(csr: &Csr, nodes: &NodeIndex) -> Detail {
    let request = csr.request.as_ref().ok();
    Detail {
        groups: csr.groups.to_vec(),
        subject: request.and_then(|request| request.subject()),
        email_addresses: request.map(|request| request.emails.clone()).unwrap_or_default(),
        uris: request.map(|request| request.uris.clone()).unwrap_or_default(),
        usages: csr.usages.to_vec(),
        expiration_seconds: csr.expiration_seconds,
        key: request.and_then(|request| request.describe_key()),
        signature: csr.signature,
        conditions: csr.conditions.iter().map(condition).collect(),
        evidence: csr.node().map(|node| evidence(node, nodes)).unwrap_or_default(),
    }
}

fn condition(condition: &Condition) -> String {
    let at = condition.last_transition_time.or(condition.last_update_time);
    let at = at.map(|at| format!(" at {}", text::time(at))).unwrap_or_default();
    format!("{}{at}, {}: {}", condition.kind, condition.reason, condition.message)
}

fn evidence(name: &str, nodes: &NodeIndex) -> Vec<String> {
    let mut lines = vec![match nodes.presence(name) {
        Presence::Exists(node) => {
            let state = match nodes.liveness(name) {
                Some(Liveness::Reporting) => "is reporting".to_owned(),
                Some(Liveness::Silent(silence)) => {
                    format!("is not reporting ({})", words::silence(silence))
                }
                _ => "may or may not be reporting".to_owned(),
            };
            format!("Node {name} {state}, with {}", addresses(&node.status.addresses))
        }
        Presence::Absent => format!("Node {name} does not exist"),
        Presence::Unknown => format!("it is unknown whether Node {name} exists"),
    }];
    lines.extend(
        nodes.lease_renewed(name).map(|at| format!("its Lease was renewed at {}", text::time(at))),
    );
    match nodes.machines_of(name) {
        [] => lines.push(
            nodes.retired_machine(name).map_or("no Machine was found for it".to_owned(), machine),
        ),
        machines => lines.extend(machines.iter().copied().map(machine)),
    }
    if nodes.inventory.has(name) {
        lines.push(format!("the inventory lists {}", nodes.inventory.addresses(name).join(", ")));
    }
    lines
}

fn machine(machine: &Machine) -> String {
    let mut facts = Vec::from_iter(machine.status.phase.clone());
    if let Some(at) = machine.metadata.creation_timestamp {
        facts.push(format!("created at {}", text::time(at)));
    }
    facts.push(match machine.node() {
        Some(node) => format!("linked to {node}"),
        None => "not linked to a node".to_owned(),
    });
    let addresses = addresses(&machine.status.addresses);
    format!("Machine {} is {}, with {addresses}", machine.name(), facts.join(", "))
}

fn addresses(addresses: &[Address]) -> String {
    use triage_health::object::AddressKind::{
        ExternalDns, ExternalIp, Hostname, InternalDns, InternalIp, Other,
    };
    let describe = |address: &Address| {
        let kind = match address.kind {
            Hostname => "Hostname",
            InternalIp => "InternalIP",
            ExternalIp => "ExternalIP",
            InternalDns => "InternalDNS",
            ExternalDns => "ExternalDNS",
            Other => "address",
        };
        format!("{kind} {}", address.address)
    };
    match addresses {
        [] => "no address".to_owned(),
        _ => addresses.iter().map(describe).collect::<Vec<_>>().join(", "),
    }
}
