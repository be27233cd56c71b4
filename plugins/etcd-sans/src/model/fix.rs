//! What would fix a member's certificate or address, in each layout.

use std::net::IpAddr;

use super::dates::ca_expiry;
use super::{Etcd, Layout, Location, Member, MemberCertificate, Role};
use crate::evidence::certificate::Trust;
use crate::evidence::url::Url;

/// What is wrong with a member.
#[derive(Clone, Copy)]
pub enum Fault<'a> {
    /// The certificate lacks the hosts of these URLs.
    LacksHosts(&'a MemberCertificate, &'a [&'a Url]),
    LacksSource,
    /// Its Node has an address that nobody dials, and that its certificates lack.
    LacksNodeAddress,
    Moved,
    Dates(&'a MemberCertificate),
    Untrusted(&'a MemberCertificate),
    Unfit(Role),
    /// The certificate in use is not the stored one.
    Differs,
}

#[derive(Debug)]
pub enum Fix<'a> {
    /// This Secret is right already, and has not reached the node.
    AwaitRollout(&'a MemberCertificate),
    CheckRollout,
    CheckServedFile,
    Reissue,
    /// A reissue that only OpenShift's operator needs.
    ReissueForOperator,
    ReissueWithRenew,
    /// OpenShift's operator would not issue the host of the peer URL.
    UpdatePeerUrl(Option<IpAddr>),
    /// The same for a client URL, which changes when the member starts.
    AwaitRestart,
    FollowNode {
        ip: IpAddr,
        is_in_certificate: bool,
    },
    RestoreAddress,
    Issue(Issuer, Role, Need<'a>),
    RenewWithKubeadm(Role),
    RenewByRestart(&'static str),
    ReplaceCa,
    ShareCa,
    CheckClocks,
}

/// What makes a certificate outside OpenShift.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Issuer {
    Kubeadm,
    /// This systemd service, when it starts.
    Service(&'static str),
    User,
}

/// What a new certificate must have.
#[derive(Debug, Clone, Copy)]
pub enum Need<'a> {
    /// Without quorum, changing the peer URL is no way out.
    Hosts {
        urls: &'a [&'a Url],
        is_quorum_lost: bool,
    },
    OwnAddress,
    SameNames,
    UsagesAndName,
}

impl<'a> Fix<'a> {
    pub fn of(etcd: &Etcd, member: &'a Member, fault: Fault<'a>) -> Self {
        let issuer = match etcd.layout {
            Layout::OpenShift => None,
            Layout::Kubeadm => Some(Issuer::Kubeadm),
            Layout::K3s => Some(Issuer::Service("k3s")),
            Layout::Rke2 => Some(Issuer::Service("rke2-server")),
            Layout::Other => Some(Issuer::User),
        };
        let is_openshift = issuer.is_none();
        let issue =
            |role, need| issuer.map_or(Self::ReissueWithRenew, |by| Self::Issue(by, role, need));
        match fault {
            Fault::LacksHosts(cert, urls) if is_openshift => Self::on_openshift(member, cert, urls),
            Fault::LacksHosts(cert, _) if member.has_moved && cert.role == Role::Peer => {
                Self::after_move(etcd, member)
            }
            Fault::LacksHosts(cert, urls) => {
                let is_lost = etcd.quorum.as_ref().is_some_and(|quorum| !quorum.can_form);
                issue(
                    cert.role,
                    Need::Hosts { urls, is_quorum_lost: is_lost && cert.role == Role::Peer },
                )
            }
            Fault::LacksSource if !member.has_moved => issue(Role::Peer, Need::OwnAddress),
            Fault::LacksSource | Fault::Moved => Self::after_move(etcd, member),
            Fault::LacksNodeAddress => Self::ReissueForOperator,
            Fault::Dates(cert) => {
                let (leaf, now) = (&cert.chain.leaf, etcd.as_of.now);
                if ca_expiry(&cert.chain, member.roots.of(cert.role)).is_some() {
                    return Self::ReplaceCa;
                }
                if leaf.not_before > now && leaf.not_after > now {
                    return Self::CheckClocks;
                }
                match issuer {
                    Some(Issuer::Kubeadm) => Self::RenewWithKubeadm(cert.role),
                    Some(Issuer::Service(service)) => Self::RenewByRestart(service),
                    Some(Issuer::User) | None => issue(cert.role, Need::SameNames),
                }
            }
            Fault::Untrusted(cert) if matches!(member.trust(cert), Trust::Until(_)) => {
                Self::ShareCa
            }
            Fault::Untrusted(cert) => issue(cert.role, Need::SameNames),
            Fault::Unfit(role) => issue(role, Need::UsagesAndName),
            Fault::Differs if is_openshift => Self::CheckRollout,
            Fault::Differs => Self::CheckServedFile,
        }
    }

    fn on_openshift(member: &'a Member, cert: &MemberCertificate, urls: &[&Url]) -> Self {
        let secret = member.in_secret(cert.role).filter(|_| cert.location != Location::Secret);
        if let Some(secret) = secret.filter(|secret| member.uncovered(secret).is_empty()) {
            return Self::AwaitRollout(secret);
        }
        // Without the Node, the address in the URL may well be the node's.
        let is_issued = |ip| member.node_ips.is_empty() || member.node_ips.contains(&ip);
        if urls.iter().all(|url| url.host.ip().is_some_and(is_issued)) {
            Self::Reissue
        } else if cert.role == Role::Peer {
            Self::UpdatePeerUrl(member.addresses().first().copied())
        } else {
            Self::AwaitRestart
        }
    }

    fn after_move(etcd: &Etcd, member: &Member) -> Self {
        match (etcd.layout, member.node_ips.first()) {
            (Layout::K3s | Layout::Rke2, _) | (_, None) => Self::RestoreAddress,
            (_, Some(&ip)) => {
                let cert = member.in_use(Role::Peer);
                let is_in_certificate =
                    cert.is_some_and(|it| it.chain.leaf.ip_addresses.contains(&ip));
                Self::FollowNode { ip, is_in_certificate }
            }
        }
    }
}
