//! Findings about nodes and pods that disagree with the member list.

use std::net::IpAddr;

use triage_health::{Commands, Finding, Next, Severity};
use triage_text as text;

use super::advice::advise;
use super::words::{object, operator, sans, subject};
use crate::catalogue;
use crate::evidence::objects::OPENSHIFT_NAMESPACE;
use crate::model::fix::Fault;
use crate::model::{Etcd, Layout, Member, Role};

fn listed(ips: &[IpAddr]) -> String {
    text::some_of(&ips.iter().map(IpAddr::to_string).collect::<Vec<_>>(), 4)
}

pub fn moved(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let node = member.node.as_ref().filter(|_| member.has_moved)?;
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
pub fn uncovered(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let is_sound = member.peer_covered() == Some(true) && !member.has_moved;
    let node = member.node.as_ref().filter(|_| is_sound && etcd.layout == Layout::OpenShift)?;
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
    let degraded =
        etcd.evidence.operator.first().and_then(|it| it.raised("EtcdCertSignerControllerDegraded"));
    let degraded =
        degraded.filter(|it| extra.iter().any(|ip| it.message.contains(&ip.to_string())));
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

/// Up to 4.3 these pods are the only kind, and no leftover.
pub fn legacy_pods(etcd: &Etcd, commands: &Commands) -> Vec<Finding> {
    let (evidence, pods) = (etcd.evidence, etcd.evidence.pods());
    let has_operator = evidence.operator.first().is_some()
        || !evidence.secrets.known().is_empty()
        || pods.iter().any(|pod| !pod.is_legacy());
    let leftovers = pods.iter().filter(|pod| has_operator && pod.is_legacy());
    let list = ["-n", OPENSHIFT_NAMESPACE, "get", "pods", "-l", "k8s-app=etcd", "-o", "wide"];
    let findings = leftovers.map(|pod| {
        let message = format!(
            "Node {} still runs the etcd pod of OpenShift 4.3. The update to 4.4 has not \
             finished on this node.",
            pod.node()
        );
        Finding::new(&catalogue::LEGACY_MEMBER_POD, format!("pod/{}", pod.metadata.name), message)
            .about(operator(), format!("{} still runs the etcd pod of OpenShift 4.3", pod.node()))
            .suggest(Next::command(commands.client(list)))
    });
    findings.collect()
}
