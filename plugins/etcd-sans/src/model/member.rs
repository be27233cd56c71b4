//! One member, and the node and pod that it runs on.

use std::net::IpAddr;

use triage_health::object::{AddressKind, Node, Status};

use super::authorities::Roots;
use super::clients::ClientCertificate;
use super::health::{Down, Health};
use super::{Location, MemberCertificate, Membership, Role};
use crate::evidence::Evidence;
use crate::evidence::health::{AlarmKind, EndpointStatus};
use crate::evidence::member_list::{Listed, MemberId};
use crate::evidence::pod::{EtcdPod, readiness};
use crate::evidence::url::{Host, Url, parse_ip};
use triage_health::certificate::Trust;

/// The Node annotations that hold its member's name.
pub const K3S_NAME: &str = "etcd.k3s.cattle.io/node-name";
pub const RKE2_NAME: &str = "etcd.rke2.cattle.io/node-name";

#[derive(Debug, Clone)]
pub struct Member<'a> {
    pub id: Option<MemberId>,
    /// Unique. A member that has no name goes by its ID.
    pub name: String,
    pub peer_urls: Vec<Url>,
    pub client_urls: Vec<Url>,
    pub is_learner: bool,
    pub is_started: bool,
    pub health: Health,
    /// What shows that it is down, the likeliest cause first.
    pub signs: Vec<Down>,
    /// etcd's own health check has a row for it.
    pub was_checked: bool,
    pub status: Option<EndpointStatus>,
    /// Those that this member raised.
    pub alarms: Vec<AlarmKind>,
    pub node: Option<String>,
    pub node_object: Option<&'a Node>,
    pub pod: Option<&'a EtcdPod>,
    /// The Node's InternalIPs.
    pub node_ips: Vec<IpAddr>,
    /// Its peer URLs are addresses that its Node does not have.
    pub has_moved: bool,
    pub flags: PeerFlags,
    /// Of each role, the one in use comes first.
    pub certificates: Vec<MemberCertificate>,
    /// A faulty peer certificate of some revision, if it is unknown which revision it runs.
    pub may_run: Option<MemberCertificate>,
    pub clients: Vec<ClientCertificate>,
    pub roots: Roots,
}

/// The flags that change etcd's checks of its peers. Without a pod, none is taken to be set.
#[derive(Debug, Clone, Default)]
pub struct PeerFlags {
    pub skips_source_check: bool,
    pub checks_no_client: bool,
    pub checks_no_server: bool,
    pub dials_with_other_certificate: bool,
    pub allowed_common_names: Vec<String>,
    pub allowed_hosts: Vec<Host>,
}

impl PeerFlags {
    fn of(pod: &EtcdPod) -> Self {
        let list = |flag| -> Vec<String> {
            let value = pod.flag(flag).unwrap_or_default();
            value.split(',').filter(|item| !item.is_empty()).map(str::to_owned).collect()
        };
        let certificate = pod.flag("peer-cert-file");
        let is_automatic = pod.is_set("peer-auto-tls") && certificate.is_none();
        Self {
            skips_source_check: pod.is_set("peer-skip-client-san-verification")
                || pod.is_set("experimental-peer-skip-client-san-verification"),
            checks_no_client: (is_automatic || certificate.is_some())
                && !pod.is_set("peer-client-cert-auth")
                && pod.flag("peer-trusted-ca-file").is_none(),
            checks_no_server: is_automatic,
            dials_with_other_certificate: (pod.flag("peer-client-cert-file"))
                .is_some_and(|other| Some(other) != certificate),
            allowed_common_names: list("peer-cert-allowed-cn"),
            allowed_hosts: list("peer-cert-allowed-hostname")
                .iter()
                .map(|h| Host::new(h))
                .collect(),
        }
    }
}

impl Member<'_> {
    pub fn node_or_name(&self) -> &str {
        self.node.as_deref().unwrap_or(&self.name)
    }

    pub fn down(&self) -> Option<&Down> {
        self.signs.first().filter(|_| self.health == Health::Down)
    }

    pub fn is_node_down(&self) -> bool {
        self.signs.iter().any(|sign| matches!(sign, Down::NodeGone | Down::NodeNotReady))
    }

    /// The member of OpenShift's installer, which has no Node and leaves when the install ends.
    pub fn is_bootstrap(&self) -> bool {
        self.name == "etcd-bootstrap"
    }

    pub fn is_obfuscated(&self) -> bool {
        self.peer_urls.iter().any(|url| url.is_tls() && url.host.is_obfuscated())
    }

    /// The address that peers dial, if its Node has lost it and its pod still has it.
    pub fn old_address(&self) -> Option<IpAddr> {
        let host = self.pod?.host_ip().filter(|_| self.has_moved)?;
        self.peer_urls.iter().filter_map(|url| url.host.ip()).find(|ip| *ip == host)
    }

    pub fn in_use(&self, role: Role) -> Option<&MemberCertificate> {
        self.certificates.iter().find(|cert| cert.role == role)
    }

    pub fn all_in_use(&self) -> impl Iterator<Item = &MemberCertificate> {
        Role::ALL.into_iter().filter_map(|role| self.in_use(role))
    }

    /// The one in its own Secret, which OpenShift's next rollout installs.
    pub fn in_secret(&self, role: Role) -> Option<&MemberCertificate> {
        self.certificates.iter().find(|cert| cert.role == role && cert.location == Location::Secret)
    }

    /// How this member's own CAs see a certificate.
    pub fn trust(&self, cert: &MemberCertificate) -> Trust {
        cert.chain.trust(self.roots.of(cert.role))
    }

    /// The URLs at which a certificate of this role is checked.
    pub fn tls_urls(&self, role: Role) -> impl Iterator<Item = &Url> {
        let urls = if role == Role::Peer { &self.peer_urls } else { &self.client_urls };
        urls.iter().filter(|url| url.is_tls() && !url.host.is_obfuscated())
    }

    pub fn uncovered(&self, cert: &MemberCertificate) -> Vec<&Url> {
        self.tls_urls(cert.role).filter(|url| !url.host.is_covered_by(&cert.chain.leaf)).collect()
    }

    /// Whether peers must accept its certificate to reach it.
    pub fn needs_peer_certificate(&self) -> bool {
        self.peer_urls.iter().all(Url::is_tls) && !self.flags.checks_no_server
    }

    /// Peers try its URLs in turn, so one that is covered is enough.
    pub fn peer_covered(&self) -> Option<bool> {
        let cert = self.in_use(Role::Peer).filter(|_| self.needs_peer_certificate())?;
        let is_covered = self.uncovered(cert).len() < self.tls_urls(Role::Peer).count();
        let is_known = self.may_run.is_none() && (is_covered || !self.is_obfuscated());
        is_known.then_some(is_covered)
    }

    /// Whether the next rollout replaces a peer certificate that works with one that does not.
    pub fn is_next_uncovered(&self) -> bool {
        let next = self.in_secret(Role::Peer).filter(|_| self.peer_covered() == Some(true));
        next.is_some_and(|cert| self.uncovered(cert).len() == self.peer_urls.len())
    }

    /// Every address that is known to be its own, the likeliest source of its connections first.
    pub fn addresses(&self) -> Vec<IpAddr> {
        let listed = |urls: &[Url]| -> Vec<IpAddr> {
            let urls = urls.iter().filter(|_| !self.has_moved || self.old_address().is_some());
            urls.filter_map(|url| url.host.ip()).collect()
        };
        let mut clients = listed(&self.client_urls);
        clients.retain(|ip| !ip.is_loopback() && !ip.is_unspecified());
        let host = self.pod.and_then(EtcdPod::host_ip).into_iter().collect();
        [listed(&self.peer_urls), self.node_ips.clone(), host, clients].concat()
    }
}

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
        let name = unique_name(listed, node, membership);
        let is_started = !(membership.is_etcds_own() && listed.name.is_empty());
        Member {
            id: listed.id,
            name,
            peer_urls: listed.peer_urls.clone(),
            client_urls: listed.client_urls.clone(),
            is_learner: listed.is_learner,
            is_started,
            health: Health::Unknown,
            signs: Vec::new(),
            was_checked: false,
            status: None,
            alarms: Vec::new(),
            node_object: object,
            node: node.map(str::to_owned),
            pod,
            node_ips: object.map(internal_ips).unwrap_or_default(),
            has_moved: object.is_some_and(|node| has_moved(listed, node, pod)),
            flags: pod.map(PeerFlags::of).unwrap_or_default(),
            certificates: Vec::new(),
            may_run: None,
            clients: Vec::new(),
            roots: Roots::default(),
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
    let internal = node.status.addresses.iter().filter(|it| it.kind == AddressKind::InternalIp);
    internal.filter_map(|it| parse_ip(&it.address)).collect()
}

fn has_address(node: &Node, ip: IpAddr) -> bool {
    node.status.addresses.iter().any(|it| parse_ip(&it.address) == Some(ip))
}

/// A member may go by its host's short name and its Node by the full one, or the other way round.
fn is_same_host(node: &str, host: &str) -> bool {
    let is_short_for = |short: &str, full: &str| {
        full.split('.').next().is_some_and(|it| it.eq_ignore_ascii_case(short))
    };
    is_short_for(node, host) || is_short_for(host, node) || node.eq_ignore_ascii_case(host)
}

fn has_moved(listed: &Listed, node: &Node, pod: Option<&EtcdPod>) -> bool {
    let is_foreign = |url: &Url| {
        // Outside OpenShift etcd may use an interface that the kubelet does not report. It would
        // not start if it could not bind the address.
        let is_bound = pod.is_some_and(|pod| {
            readiness(pod) == Status::True
                && pod.urls("listen-peer-urls").iter().any(|bound| bound.host == url.host)
        });
        url.host.ip().is_some_and(|ip| !ip.is_loopback() && !has_address(node, ip) && !is_bound)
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
            let objects = self.nodes.iter().map(|node| node.metadata.name.as_str());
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
            .or(annotated.map(|node| node.metadata.name.as_str()))
            .or_else(|| known(member.strip_prefix("etcd-member-")?))
            .or_else(|| known(member.rsplit_once('-').filter(|(_, end)| is_k3s_suffix(end))?.0))
    }

    fn by_host(&self, listed: &Listed) -> Option<&'a str> {
        let urls = listed
            .peer_urls
            .iter()
            .filter(|url| url.host.ip().is_none() && !url.host.is_loopback());
        let hosts: Vec<String> =
            urls.map(|url| url.host.to_string()).chain([listed.name.clone()]).collect();
        let mut nodes = self.nodes.iter().filter(|node| {
            let addresses = node.status.addresses.iter().map(|it| &it.address);
            let mut names = addresses.chain([&node.metadata.name]);
            names.any(|name| hosts.iter().any(|host| !host.is_empty() && is_same_host(name, host)))
        });
        nodes.next().filter(|_| nodes.next().is_none()).map(|node| node.metadata.name.as_str())
    }

    fn by_address(&self, listed: &Listed) -> Option<&'a str> {
        let is_free = |node: &&str| {
            let is_claimed = |other: &Listed| self.by_name(&other.name) == Some(*node);
            !node.is_empty() && !self.membership.listed.known().iter().any(is_claimed)
        };
        let urls = listed.peer_urls.iter().chain(&listed.client_urls);
        urls.filter_map(|url| url.host.ip()).filter(|ip| !ip.is_loopback()).find_map(|ip| {
            let objects = self.nodes.iter().filter(|node| has_address(node, ip));
            let pods = self.pods.iter().filter(|pod| pod.host_ip() == Some(ip));
            let secrets =
                self.found.iter().filter(|cert| cert.chain.leaf.ip_addresses.contains(&ip));
            (objects.map(|node| node.metadata.name.as_str()))
                .chain(pods.map(|pod| pod.node()))
                .chain(secrets.filter_map(|cert| cert.node.as_deref()))
                .find(is_free)
        })
    }
}
