//! Sources that disagree about who the members are.

use std::collections::BTreeMap;

use triage_health::certificate::Host;
use triage_health::object::Node;

use super::health::Strays;
use super::placement::{K3S_NAME, RKE2_NAME, internal_ips};
use super::{Location, Member, MemberCertificate};
use crate::evidence::Evidence;
use crate::evidence::member_list::Listed;

/// What shows that there is a member, which the list does not have.
#[derive(Debug, Clone, PartialEq)]
pub enum Trace {
    Pod(String),
    NodeStatus,
    NodeAnnotation,
    Secret(String),
    EndpointsConfigMap,
    Status,
}

/// By the name of the node, or else by an address.
pub type Unlisted = BTreeMap<String, Vec<Trace>>;

fn runs_member(node: &&Node) -> bool {
    [K3S_NAME, RKE2_NAME].iter().any(|key| node.metadata.annotation(key).is_some())
}

fn endpoints(evidence: &Evidence) -> impl Iterator<Item = Host> {
    evidence
        .config_map("etcd-endpoints")
        .into_iter()
        .flat_map(|map| map.data.values())
        .map(|ip| Host::new(ip))
}

pub(super) fn unlisted(
    members: &[Member],
    evidence: &Evidence,
    unowned: &[MemberCertificate],
    strays: &Strays,
) -> Unlisted {
    if members.is_empty() {
        return Unlisted::new();
    }
    let nodes = unlisted_nodes(members, evidence, unowned);
    // A member that has no known node may be on any of them.
    let unplaced = members.iter().filter(|member| member.node.is_none() && !member.is_bootstrap());
    if nodes.len() > unplaced.count() {
        return nodes;
    }
    if !strays.status.is_empty() {
        let endpoints = strays.status.iter().map(|status| status.endpoint.to_string());
        return endpoints.map(|endpoint| (endpoint, vec![Trace::Status])).collect();
    }
    if endpoints(evidence).count() <= members.len() {
        return Unlisted::new();
    }
    let others = endpoints(evidence).filter(|host| !is_listed(host, members));
    others.map(|host| (host.to_string(), vec![Trace::EndpointsConfigMap])).collect()
}

fn is_listed(host: &Host, members: &[Member]) -> bool {
    members.iter().flat_map(|member| &member.peer_urls).any(|url| url.host == *host)
}

fn unlisted_nodes(
    members: &[Member],
    evidence: &Evidence,
    unowned: &[MemberCertificate],
) -> Unlisted {
    let mut found = Unlisted::new();
    let mut add = |node: &str, trace| {
        if !node.is_empty() && members.iter().all(|member| member.node_or_name() != node) {
            found.entry(node.to_owned()).or_default().push(trace);
        }
    };
    for pod in evidence.pods() {
        add(pod.node(), Trace::Pod(pod.metadata.name.clone()));
    }
    for status in
        evidence.operator.known().iter().flat_map(|operator| &operator.status.node_statuses)
    {
        add(&status.node_name, Trace::NodeStatus);
    }
    for node in evidence.nodes.known().iter().filter(runs_member) {
        add(&node.metadata.name, Trace::NodeAnnotation);
    }
    // The Secrets of the bootstrap member, and of a replaced node, stay behind.
    let is_current = |node: &&str| match evidence.nodes.known() {
        [] => members.len() < 3 && !node.contains("bootstrap"),
        _ => evidence.node(node).is_some(),
    };
    for cert in unowned.iter().filter(|cert| cert.location == Location::Secret) {
        if let Some(node) = cert.node.as_deref().filter(is_current) {
            add(node, Trace::Secret(cert.origin.clone()));
        }
    }
    found
}

/// How the `etcd-endpoints` ConfigMap differs from etcd's own list.
pub struct EndpointsDiffer<'a> {
    pub lacking: Vec<&'a str>,
    pub unknown: Vec<Host>,
}

/// `None` too if another fault explains it, or a name or a hidden address cannot be compared.
pub fn endpoints_differ<'a>(
    members: &'a [Member],
    evidence: &Evidence,
) -> Option<EndpointsDiffer<'a>> {
    let hosts: Vec<Host> = endpoints(evidence).collect();
    let peers = members.iter().flat_map(|member| &member.peer_urls).map(|url| &url.host);
    let are_ips = hosts.iter().chain(peers).all(|host| host.ip().is_some());
    let is_explained = members.iter().any(|member| member.has_moved || member.down().is_some());
    if hosts.is_empty() || !are_ips || is_explained {
        return None;
    }
    let mut lacking = Vec::new();
    for member in members.iter().filter(|member| !member.is_learner && !member.is_bootstrap()) {
        if !member.peer_urls.iter().any(|url| hosts.contains(&url.host)) {
            lacking.push(member.name.as_str());
        }
    }
    let unknown = Vec::from_iter(hosts.into_iter().filter(|host| !is_listed(host, members)));
    if lacking.is_empty() && unknown.is_empty() {
        return None;
    }
    Some(EndpointsDiffer { lacking, unknown })
}

/// Whether `list` is of another etcd than the cluster's. `own` is the cluster's list, if it is known.
pub fn is_other_etcd(list: &[Listed], own: Option<Vec<Listed>>, evidence: &Evidence) -> bool {
    if let Some(own) = own {
        return own.iter().all(|own| list.iter().all(|member| member.id != own.id));
    }
    let pods = evidence.pods();
    let nodes = evidence.nodes.known().iter();
    let nodes = nodes.filter(|node| {
        runs_member(node) || pods.iter().any(|pod| pod.node() == node.metadata.name)
    });
    let addresses = nodes.flat_map(internal_ips).chain(pods.iter().filter_map(|pod| pod.host_ip()));
    let advertised =
        pods.iter().flat_map(|pod| pod.urls("initial-advertise-peer-urls")).map(|url| url.host);
    let hosts: Vec<Host> =
        addresses.map(Host::Ip).chain(advertised).chain(endpoints(evidence)).collect();
    let mut urls =
        list.iter().flat_map(|member| member.peer_urls.iter().chain(&member.client_urls));
    !hosts.is_empty() && !urls.any(|url| hosts.contains(&url.host))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::fixture::{self, complete};

    #[test]
    fn the_config_map_differs_only_where_nothing_else_explains_it() {
        // Its address for m2, and whether m2 has moved; then whether it differs.
        let cases = [
            ("10.0.0.2", false, false),
            ("10.0.0.9", false, true),
            ("10.0.0.9", true, false),
            ("x-ipv4-0000000001-x", false, false),
        ];
        for (address, has_moved, differs) in cases {
            let data = json!({"a": "10.0.0.0", "b": "10.0.0.1", "c": address});
            let map = json!({"metadata": {"name": "etcd-endpoints"}, "data": data});
            let evidence = Evidence { config_maps: complete([map]), ..Evidence::default() };
            let mut members = fixture::members();
            members[2].has_moved = has_moved;
            let found =
                endpoints_differ(&members, &evidence).map(|found| (found.lacking, found.unknown));
            assert_eq!(found, differs.then(|| (vec!["m2"], vec![Host::new(address)])), "{address}");
        }
    }
}
