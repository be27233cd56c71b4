//! Nodes whose addresses disagree with the member list or the certificates.

use std::net::IpAddr;

use triage_health::{Commands, Finding, Severity};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::advice::advise;
use super::words::{object, operator, sans, subject};
use crate::model::fix::Fault;
use crate::model::{Etcd, Layout, Member, Role};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "nodes",
    summary: "Each member's address is still an address of its Node",
    codes: &[&catalogue::NODE_ADDRESS_CHANGED, &catalogue::NODE_ADDRESS_UNCOVERED],
    needs: &[Needed::<Etcd>::Judged(&[&needs::NODES], gaps)],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, _: &Context) -> Vec<Gap> {
    if etcd.members.iter().all(|member| !member.node_ips.is_empty()) {
        return Vec::new();
    }
    if let Some(gap) = etcd.evidence.nodes.gap() {
        return vec![Gap::new(gap)];
    }
    if etcd.members.iter().any(|member| member.node_object.is_some()) {
        return Vec::new();
    }
    let why = match etcd.evidence.list_texts().next() {
        Some(list) => format!("no member in {} runs on a Node of this cluster", list.origin.name),
        None => "no member runs on a Node of this cluster".to_owned(),
    };
    vec![Gap::new(why)]
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for member in &etcd.members {
        if member.has_moved {
            findings.extend(moved(etcd, member, &context.commands));
        } else if etcd.layout == Layout::OpenShift && member.peer_covered() == Some(true) {
            findings.extend(uncovered(etcd, member, &context.commands));
        }
    }
    findings
}

fn listed(ips: &[IpAddr]) -> String {
    text::some_of(&ips.iter().map(IpAddr::to_string).collect::<Vec<_>>(), 4)
}

fn moved(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let node = member.node.as_ref()?;
    let dialled: Vec<IpAddr> = member.peer_urls.iter().filter_map(|url| url.host.ip()).collect();
    let message = format!(
        "The address of node {node} has changed to {}. Peers still dial {}.",
        listed(&member.node_ips),
        listed(&dialled)
    );
    let finding = Finding::new(&catalogue::NODE_ADDRESS_CHANGED, object(member), message)
        .about(subject(member), format!("The address of etcd member {} has changed", member.name));
    Some(advise(finding, etcd, member, Fault::Moved, commands))
}

/// An address that nobody dials, but that OpenShift's operator wants in the certificates.
fn uncovered(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let node = member.node.as_ref()?;
    let cert = member.in_secret(Role::Peer).filter(|cert| member.uncovered(cert).is_empty())?;
    let mut extra = member.node_ips.clone();
    extra.retain(|ip| !cert.chain.leaf.ip_addresses.contains(ip));
    if extra.is_empty() {
        return None;
    }
    let message = format!(
        "Node {node} also has the address {}. Its certificates do not cover that address, but no \
         member dials it.",
        listed(&extra)
    );
    let signer = etcd.evidence.operator_raised("EtcdCertSignerControllerDegraded");
    let names_one = |message: &str| extra.iter().any(|ip| message.contains(&ip.to_string()));
    let degraded = signer.filter(|condition| names_one(&condition.message));
    let cause = match degraded {
        Some(condition) => format!("This is the cause of {}", condition.quote()),
        None => "On 4.6 and 4.7 this makes the etcd operator Degraded".to_owned(),
    };
    let finding = Finding::new(&catalogue::NODE_ADDRESS_UNCOVERED, object(member), message)
        .about(operator(), format!("{node}'s etcd certificates do not cover {}", listed(&extra)))
        .evidence([sans(cert), cause])
        .at_most(if degraded.is_some() { Severity::Warning } else { Severity::Info });
    Some(advise(finding, etcd, member, Fault::LacksNodeAddress, commands))
}

#[cfg(test)]
mod tests {
    use triage_client::Answer;

    use super::*;
    use crate::evidence::Evidence;
    use crate::model::fixture::{self, complete, node};

    #[test]
    fn the_check_is_skipped_without_the_members_nodes() {
        let cases = [
            (Answer::default(), Some("not in the input")),
            (complete([node("m0", "10.0.0.0", "True")]), None),
            (
                complete([node("w0", "10.1.0.0", "True")]),
                Some("no member in file runs on a Node of this cluster"),
            ),
        ];
        for (nodes, expected) in cases {
            let (evidence, context) = (Evidence { nodes, ..fixture::listed() }, fixture::context());
            assert_eq!(
                gaps(&Etcd::of(&evidence, &context), &context),
                Vec::from_iter(expected.map(Gap::new))
            );
        }
    }
}
