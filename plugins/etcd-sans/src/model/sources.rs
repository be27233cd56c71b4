//! Sources that disagree about who the members are, and clusters that have no etcd to see.

use std::collections::BTreeMap;

use triage_health::object::{Node, Topology};

use super::health::Strays;
use super::member::{K3S_NAME, RKE2_NAME, internal_ips};
use super::{Etcd, Location, Member, MemberCertificate};
use crate::evidence::Evidence;
use crate::evidence::member_list::Listed;
use crate::evidence::url::Host;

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
    let mut found = Unlisted::new();
    let mut add = |node: &str, trace| {
        if !node.is_empty() && members.iter().all(|member| member.node_or_name() != node) {
            found.entry(node.to_owned()).or_default().push(trace);
        }
    };
    for pod in evidence.pods() {
        add(pod.node(), Trace::Pod(pod.metadata.name.clone()));
    }
    for status in evidence.operator.known().iter().flat_map(|it| &it.status.node_statuses) {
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
    // A member that has no known node may be on any of them.
    let unplaced = members.iter().filter(|it| it.node.is_none() && !it.is_bootstrap()).count();
    if members.is_empty() {
        return Unlisted::new();
    } else if found.len() > unplaced {
        return found;
    }
    let mut found: Unlisted =
        (strays.status.iter()).map(|it| (it.endpoint.to_string(), vec![Trace::Status])).collect();
    if found.is_empty() && endpoints(evidence).count() > members.len() {
        let is_listed =
            |host: &Host| members.iter().flat_map(|it| &it.peer_urls).any(|url| url.host == *host);
        let others = endpoints(evidence).filter(|host| !is_listed(host));
        found.extend(others.map(|host| (host.to_string(), vec![Trace::EndpointsConfigMap])));
    }
    found
}

/// How the `etcd-endpoints` ConfigMap differs from etcd's own list.
pub struct EndpointsDiffer<'a> {
    pub lacking: Vec<&'a str>,
    pub unknown: Vec<Host>,
}

/// `None` too if another fault explains it, or a name or a hidden address cannot be compared.
pub fn endpoints_differ<'a>(etcd: &'a Etcd) -> Option<EndpointsDiffer<'a>> {
    let hosts: Vec<Host> = endpoints(etcd.evidence).collect();
    let has = |member: &Member, host: &Host| member.peer_urls.iter().any(|url| url.host == *host);
    let peers = etcd.members.iter().flat_map(|member| &member.peer_urls).map(|url| &url.host);
    let is_explained = |member: &Member| member.has_moved || member.down().is_some();
    if hosts.is_empty()
        || !etcd.membership.is_etcds_own()
        || !etcd.unlisted.is_empty()
        || etcd.members.iter().any(is_explained)
        || hosts.iter().chain(peers).any(|host| host.ip().is_none())
    {
        return None;
    }
    let voters = etcd.members.iter().filter(|it| !it.is_learner && !it.is_bootstrap());
    let lacking = voters.filter(|member| !hosts.iter().any(|host| has(member, host)));
    let lacking: Vec<&str> = lacking.map(|member| &*member.name).collect();
    let mut unknown = hosts;
    unknown.retain(|host| !etcd.members.iter().any(|member| has(member, host)));
    (!lacking.is_empty() || !unknown.is_empty()).then_some(EndpointsDiffer { lacking, unknown })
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

/// Why a cluster's etcd cannot be seen from inside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Elsewhere {
    Hosted,
    Managed,
}

pub(super) fn elsewhere(evidence: &Evidence) -> Option<Elsewhere> {
    const PROVIDERS: [&str; 4] = [
        "eks.amazonaws.com/",
        "cloud.google.com/gke-",
        "kubernetes.azure.com/",
        "doks.digitalocean.com/",
    ];
    const ROLES: [&str; 4] = ["control-plane", "controlplane", "master", "etcd"];
    if evidence
        .infrastructure
        .first()
        .is_some_and(|it| it.status.control_plane_topology == Topology::External)
    {
        return Some(Elsewhere::Hosted);
    }
    let nodes = evidence.nodes.all().filter(|nodes| !nodes.is_empty())?;
    let labels = || nodes.iter().flat_map(|node| node.metadata.labels.keys());
    let has_control_plane = labels()
        .filter_map(|key| key.strip_prefix("node-role.kubernetes.io/"))
        .any(|role| ROLES.contains(&role));
    let has_provider = labels().any(|key| PROVIDERS.iter().any(|start| key.starts_with(start)));
    let has_no_pod =
        evidence.system_pods.is_complete() && evidence.operator.all().is_some_and(<[_]>::is_empty);
    (!has_control_plane && evidence.pods().is_empty() && (has_provider || has_no_pod))
        .then_some(Elsewhere::Managed)
}
