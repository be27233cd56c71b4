//! One member, with all that is known of it.

use std::net::IpAddr;

use jiff::SignedDuration;
use triage_health::certificate::{Host, Trust};
use triage_health::object::Node;

use super::certificate::{ClientCertificate, Location, MemberCertificate, Role, Roots};
use super::signs::{Down, Health};
use crate::evidence::health::{AlarmKind, EndpointStatus};
use crate::evidence::log::{Activity, Exit};
use crate::evidence::member_id::MemberId;
use crate::evidence::metrics::Scrape;
use crate::evidence::pod::EtcdPod;
use crate::evidence::url::Url;

#[derive(Debug, Clone, Default)]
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
    /// How long it took to pass that check.
    pub check_took: Option<SignedDuration>,
    pub status: Option<EndpointStatus>,
    /// From all its logs.
    pub activity: Activity,
    /// What its logs end with, unless it is known to run again.
    pub exit: Option<Exit>,
    pub scrapes: Vec<&'a Scrape>,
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
    pub(super) fn of(pod: &EtcdPod) -> Self {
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
        if self.health == Health::Down { self.signs.first() } else { None }
    }

    /// Whether it runs, and is down only in that it does not answer in time.
    pub fn fails_only_its_check(&self) -> bool {
        let is_timeout = |sign: &Down| {
            matches!(sign, Down::FailedCheck(_) | Down::PodNotReady(_) | Down::ReportedUnhealthy)
        };
        self.health == Health::Down && self.signs.iter().all(is_timeout)
    }

    /// Whether it is down, and more than slow to answer.
    pub fn is_out_of_reach(&self) -> bool {
        self.health == Health::Down && !self.fails_only_its_check()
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
        if !self.has_moved {
            return None;
        }
        let host = self.pod?.host_ip()?;
        self.peer_urls.iter().filter_map(|url| url.host.ip()).find(|ip| *ip == host)
    }

    pub fn in_use(&self, role: Role) -> Option<&MemberCertificate> {
        self.certificates.iter().find(|cert| cert.role == role)
    }

    pub fn all_in_use(&self) -> impl Iterator<Item = &MemberCertificate> {
        Role::ALL.into_iter().filter_map(|role| self.in_use(role))
    }

    pub fn files(&self) -> impl Iterator<Item = &MemberCertificate> {
        self.certificates.iter().filter(|cert| cert.location == Location::File)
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
        self.tls_urls(cert.role).filter(|url| !cert.chain.leaf.covers(&url.host)).collect()
    }

    /// Whether peers must accept its certificate to reach it.
    pub fn needs_peer_certificate(&self) -> bool {
        self.peer_urls.iter().all(Url::is_tls) && !self.flags.checks_no_server
    }

    /// Peers try its URLs in turn, so one that is covered is enough.
    pub fn peer_covered(&self) -> Option<bool> {
        if !self.needs_peer_certificate() || self.may_run.is_some() {
            return None;
        }
        let cert = self.in_use(Role::Peer)?;
        let is_covered = self.uncovered(cert).len() < self.tls_urls(Role::Peer).count();
        if !is_covered && self.is_obfuscated() { None } else { Some(is_covered) }
    }

    /// Whether the next rollout replaces a peer certificate that works with one that does not.
    pub fn is_next_uncovered(&self) -> bool {
        let Some(next) = self.in_secret(Role::Peer) else { return false };
        self.peer_covered() == Some(true) && self.uncovered(next).len() == self.peer_urls.len()
    }

    /// Every address that is known to be its own, the likeliest source of its connections first.
    pub fn addresses(&self) -> Vec<IpAddr> {
        let mut known = self.node_ips.clone();
        known.extend(self.pod.and_then(EtcdPod::host_ip));
        if self.has_moved && self.old_address().is_none() {
            return known;
        }
        let peers = self.peer_urls.iter().filter_map(|url| url.host.ip());
        let clients = self.client_urls.iter().filter(|url| !url.host.is_loopback());
        peers.chain(known).chain(clients.filter_map(|url| url.host.ip())).collect()
    }
}

/// The place of the member that passes a test, if just one does.
pub fn only_member(members: &[Member], test: impl Fn(&Member) -> bool) -> Option<usize> {
    only((0..members.len()).filter(|&at| test(&members[at])))
}

pub fn only<T>(mut candidates: impl Iterator<Item = T>) -> Option<T> {
    let first = candidates.next()?;
    if candidates.next().is_some() { None } else { Some(first) }
}
