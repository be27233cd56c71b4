//! The node and the pod that each listed member runs on.

use std::net::IpAddr;

use triage_health::certificate::parse_ip;
use triage_health::object::{AddressKind, Node, Status};

use super::certificate::MemberCertificate;
use super::member::{Member, PeerFlags, only};
use super::membership::Membership;
use crate::evidence::Evidence;
use crate::evidence::member_id::MemberId;
use crate::evidence::member_list::Listed;
use crate::evidence::pod::EtcdPod;
use crate::evidence::url::Url;

/// The Node annotations that hold its member's name.
pub const K3S_NAME: &str = "etcd.k3s.cattle.io/node-name";
pub const RKE2_NAME: &str = "etcd.rke2.cattle.io/node-name";

pub(super) fn place_all<'a>(
    membership: &Membership,
    evidence: &'a Evidence,
    found: &[MemberCertificate],
) -> Vec<Member<'a>> {
    let pods = evidence.pods();
    let finder = NodeFinder { membership, nodes: evidence.nodes.known(), pods: &pods, found };
    let place = |listed: &Listed| {
        let node = finder
            .by_name(&listed.name)
            .or_else(|| finder.by_address(listed))
            .or_else(|| finder.by_host(listed));
        let pod = pods.iter().copied().find(|pod| match node {
            Some(node) if !pod.node().is_empty() => pod.node() == node,
            _ => pod.flag("name").is_some_and(|name| name == listed.name),
        });
        let object = node.and_then(|node| evidence.node(node));
        Member {
            id: listed.id,
            name: unique_name(listed, node, membership),
            peer_urls: listed.peer_urls.clone(),
            client_urls: listed.client_urls.clone(),
            is_learner: listed.is_learner,
            is_started: !(membership.is_etcds_own() && listed.name.is_empty()),
            node_object: object,
            node: node.map(str::to_owned),
            pod,
            node_ips: object.map(internal_ips).unwrap_or_default(),
            has_moved: object.is_some_and(|node| has_moved(listed, node, pod)),
            flags: pod.map(PeerFlags::of).unwrap_or_default(),
            ..Member::default()
        }
    };
    let mut members: Vec<Member> = membership.listed.known().iter().map(place).collect();
    members.sort_by(|a, b| (!a.is_started, &a.name).cmp(&(!b.is_started, &b.name)));
    members
}

fn unique_name(listed: &Listed, node: Option<&str>, membership: &Membership) -> String {
    let address = listed.peer_urls.first().map(|url| url.host.to_string()).unwrap_or_default();
    let mark = listed.id.map_or(address, |id| id.to_string());
    let namesakes =
        membership.listed.known().iter().filter(|other| other.name == listed.name).count();
    match (listed.name.as_str(), node) {
        ("", Some(node)) if !membership.is_etcds_own() => node.to_owned(),
        ("", _) => mark,
        (name, _) if namesakes > 1 => format!("{name}@{mark}"),
        (name, _) => name.to_owned(),
    }
}

pub(super) fn internal_ips(node: &Node) -> Vec<IpAddr> {
    let internal = node.status.addresses.iter().filter(|own| own.kind == AddressKind::InternalIp);
    internal.filter_map(|own| parse_ip(&own.address)).collect()
}

fn has_address(node: &Node, ip: IpAddr) -> bool {
    node.status.addresses.iter().any(|own| parse_ip(&own.address) == Some(ip))
}

/// A member may go by its host's short name and its Node by the full one, or the other way round.
fn is_same_host(node: &str, host: &str) -> bool {
    let is_short_for = |short: &str, full: &str| {
        full.split('.').next().is_some_and(|first| first.eq_ignore_ascii_case(short))
    };
    is_short_for(node, host) || is_short_for(host, node) || node.eq_ignore_ascii_case(host)
}

fn has_moved(listed: &Listed, node: &Node, pod: Option<&EtcdPod>) -> bool {
    // Outside OpenShift etcd may use an interface that the kubelet does not report. It would not
    // start if it could not bind the address.
    let ready_pod = pod.filter(|pod| pod.readiness() == Status::True);
    let bound = ready_pod.map(|pod| pod.urls("listen-peer-urls")).unwrap_or_default();
    let is_foreign = |url: &Url| {
        let Some(ip) = url.host.ip() else { return false };
        !ip.is_loopback() && !has_address(node, ip) && bound.iter().all(|own| own.host != url.host)
    };
    !internal_ips(node).is_empty() && listed.peer_urls.iter().all(is_foreign)
}

/// Nodes are known from their objects, from pods, and from the names of OpenShift's Secrets.
struct NodeFinder<'a> {
    membership: &'a Membership,
    nodes: &'a [Node],
    pods: &'a [&'a EtcdPod],
    found: &'a [MemberCertificate],
}

impl<'a> NodeFinder<'a> {
    fn by_name(&self, member: &str) -> Option<&'a str> {
        let known = |name: &str| {
            let objects = self.nodes.iter().map(Node::name);
            let pods = self.pods.iter().map(|pod| pod.node());
            let secrets = self.found.iter().filter_map(|cert| cert.node.as_deref());
            objects.chain(pods).chain(secrets).find(|node| !node.is_empty() && *node == name)
        };
        let annotated = self.nodes.iter().find(|node| {
            [K3S_NAME, RKE2_NAME].iter().any(|key| node.metadata.annotation(key) == Some(member))
        });
        let is_k3s_suffix =
            |suffix: &str| suffix.len() == 8 && MemberId::from_hex(suffix).is_some();
        known(member)
            .or(annotated.map(Node::name))
            .or_else(|| known(member.strip_prefix("etcd-member-")?))
            .or_else(|| known(member.rsplit_once('-').filter(|(_, end)| is_k3s_suffix(end))?.0))
    }

    fn by_host(&self, listed: &Listed) -> Option<&'a str> {
        let hosts = listed.peer_urls.iter().map(|url| &url.host);
        let names = hosts.filter(|host| host.ip().is_none() && !host.is_loopback());
        let mut names = Vec::from_iter(names.map(ToString::to_string).chain([listed.name.clone()]));
        names.retain(|name| !name.is_empty());
        let is_listed = |own: &str| names.iter().any(|name| is_same_host(own, name));
        let is_its_node = |node: &&Node| {
            is_listed(node.name())
                || node.status.addresses.iter().any(|own| is_listed(&own.address))
        };
        only(self.nodes.iter().filter(is_its_node)).map(Node::name)
    }

    fn by_address(&self, listed: &Listed) -> Option<&'a str> {
        let all = self.membership.listed.known().iter();
        let claimed = Vec::from_iter(all.filter_map(|other| self.by_name(&other.name)));
        let urls = listed.peer_urls.iter().chain(&listed.client_urls);
        let ips = urls.filter_map(|url| url.host.ip()).filter(|ip| !ip.is_loopback());
        ips.flat_map(|ip| self.at_address(ip))
            .find(|node| !node.is_empty() && !claimed.contains(node))
    }

    fn at_address(&self, ip: IpAddr) -> Vec<&'a str> {
        let objects = self.nodes.iter().filter(|node| has_address(node, ip));
        let pods = self.pods.iter().filter(|pod| pod.host_ip() == Some(ip));
        let secrets = self.found.iter().filter(|cert| cert.chain.leaf.ip_addresses.contains(&ip));
        let mut nodes = Vec::from_iter(objects.map(Node::name));
        nodes.extend(pods.map(|pod| pod.node()));
        nodes.extend(secrets.filter_map(|cert| cert.node.as_deref()));
        nodes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Etcd;
    use crate::model::fixture::{self, complete, node};

    #[test]
    fn a_node_is_found_by_name_address_or_host() {
        // The Node; then whether it is m0's, whether m0 has moved, and m0's first address.
        let cases = [
            ("m0", "10.0.0.0", true, false, "10.0.0.0"),
            ("m0", "10.0.0.9", true, true, "10.0.0.9"),
            ("other", "10.0.0.0", true, false, "10.0.0.0"),
            ("m0.example", "10.0.0.9", true, true, "10.0.0.9"),
            ("m1", "10.0.0.0", false, false, "10.0.0.0"),
        ];
        for (name, ip, is_its_own, has_moved, address) in cases {
            let evidence =
                Evidence { nodes: complete([node(name, ip, "True")]), ..fixture::listed() };
            let member = &Etcd::of(&evidence, &fixture::context()).members[0];
            assert_eq!(
                (member.node.is_some(), member.has_moved),
                (is_its_own, has_moved),
                "{name}"
            );
            assert_eq!(member.addresses()[0].to_string(), address, "{name}");
        }
    }
}
