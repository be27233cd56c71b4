//! What would fix a member's certificate or address, in each layout. On OpenShift, whether that is
//! a reissue is left to [`reissue::decide`].

use std::net::IpAddr;

use triage_health::certificate::Trust;

use super::dates::{Dated, Purpose, ca_expiry};
use super::guards::Hazard;
use super::reissue::{self, NoReissue, Reissue, Request};
use super::rollout::{self, Delivery};
use super::signs::Health;
use super::{Etcd, Layout, Location, Member, MemberCertificate, Role};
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

    Untrusted(&'a [&'a MemberCertificate]),
    Unfit(&'a [&'a MemberCertificate]),
    /// The certificate in use is not the stored one.
    Differs,
}

#[derive(Debug)]
pub enum Fix<'a> {
    Reissue {
        renew: bool,
    },
    /// A reissue would be the fix, and is refused.
    Refused {
        renew: bool,
        why: NoReissue<'a>,
    },
    /// The Secrets are deleted already.
    AwaitSecrets,
    /// The Secrets are right already, and have not reached the node.
    AwaitRollout,
    /// The same, but no rollout can start until another member is back.
    AwaitMember,
    /// Delete these Secrets, and copy the new ones to the node: no rollout can start without it.
    CopyByHand(Vec<String>),
    /// Delete these Secrets and `etcd-all-certs`. On 4.18 the operator waits for ever for a member
    /// that its rollout has cut off, and creates no Secret meanwhile.
    Unstick(Vec<String>),
    CheckRollout,
    CheckServedFile,
    /// OpenShift's operator would not issue the host of the peer URL.
    UpdatePeerUrl(Option<IpAddr>),
    /// The same for a client URL, which changes when the member starts.
    AwaitRestart,
    FollowNode {
        ip: IpAddr,
        is_in_certificate: bool,
    },
    /// The Node reports a new address, but etcd still runs at the old one.
    RestoreNodeAddress {
        old: IpAddr,
        new: IpAddr,
    },
    RestoreAddress,
    Issue(Issuer, Vec<Purpose>, Requirement<'a>),
    RenewWithKubeadm(Vec<Purpose>),
    RenewByRestart(&'static str),
    /// OpenShift's operator renews it, and has not.
    CheckOperator,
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
    Talos,
    User,
}

impl Issuer {
    fn of(layout: Layout) -> Option<Self> {
        match layout {
            Layout::OpenShift => None,
            Layout::Kubeadm => Some(Self::Kubeadm),
            Layout::K3s => Some(Self::Service("k3s")),
            Layout::Rke2 => Some(Self::Service("rke2-server")),
            Layout::Talos => Some(Self::Talos),
            Layout::Other => Some(Self::User),
        }
    }
}

/// What a new certificate must have.
#[derive(Debug, Clone, Copy)]
pub enum Requirement<'a> {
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
    pub fn of(etcd: &'a Etcd, member: &'a Member, fault: Fault<'a>) -> Self {
        let issuer = Issuer::of(etcd.layout);
        let is_openshift = issuer.is_none();
        let issue = |roles: &[Role], need, renew| match issuer {
            Some(by) => Self::Issue(by, roles.iter().copied().map(Purpose::Member).collect(), need),
            None => Self::by_operator(etcd, member, renew),
        };
        let roles = |certs: &[&MemberCertificate]| -> Vec<Role> {
            certs.iter().map(|cert| cert.role).collect()
        };
        match fault {
            Fault::LacksHosts(cert, urls) if is_openshift => {
                Self::on_openshift(etcd, member, cert, urls)
            }
            Fault::LacksHosts(cert, _) if has_moved(issuer, member, cert) => {
                Self::after_move(etcd, member)
            }
            Fault::LacksHosts(cert, urls) => {
                let is_quorum_lost = etcd.is_quorum_lost() && cert.role == Role::Peer;
                issue(&[cert.role], Requirement::Hosts { urls, is_quorum_lost }, false)
            }
            Fault::LacksSource if member.has_moved => Self::after_move(etcd, member),
            Fault::LacksSource | Fault::LacksNodeAddress => {
                issue(&[Role::Peer], Requirement::OwnAddress, false)
            }
            Fault::Moved => Self::after_move(etcd, member),

            Fault::Untrusted(certs)
                if certs.iter().any(|cert| matches!(member.trust(cert), Trust::Until(_))) =>
            {
                Self::ShareCa
            }
            Fault::Untrusted(certs) => issue(&roles(certs), Requirement::SameNames, true),
            Fault::Unfit(certs) => issue(&roles(certs), Requirement::UsagesAndName, true),
            Fault::Differs if is_openshift => Self::delivery(etcd, member, Self::CheckRollout),
            Fault::Differs => Self::CheckServedFile,
        }
    }

    /// One fix for all of these certificates.
    pub fn for_dates(etcd: &'a Etcd, member: Option<&'a Member>, certs: &[Dated]) -> Self {
        let as_of = etcd.as_of;
        let mut ca_ends = certs.iter().filter_map(|cert| ca_expiry(cert.chain, cert.roots));
        if ca_ends.any(|end| as_of.is_soon(end)) {
            return Self::ReplaceCa;
        }
        let due = certs.iter().filter(|cert| as_of.is_soon(cert.chain.leaf.not_after));
        let due: Vec<Purpose> = due.map(|cert| cert.purpose).collect();
        if due.is_empty() {
            return Self::CheckClocks;
        }
        let is_kubeadms = |purpose: &Purpose| purpose.kubeadm_name().is_some();
        match (Issuer::of(etcd.layout), member) {
            (Some(Issuer::Kubeadm), _) if due.iter().all(is_kubeadms) => {
                Self::RenewWithKubeadm(due)
            }
            (Some(Issuer::Service(service)), _) => Self::RenewByRestart(service),
            (Some(Issuer::Talos), _) => Self::Issue(Issuer::Talos, due, Requirement::SameNames),
            (Some(_), _) => Self::Issue(Issuer::User, due, Requirement::SameNames),
            (None, Some(member))
                if due.iter().any(|purpose| matches!(purpose, Purpose::Member(_))) =>
            {
                Self::by_operator(etcd, member, true)
            }
            (None, _) => Self::CheckOperator,
        }
    }

    fn on_openshift(
        etcd: &'a Etcd,
        member: &'a Member,
        cert: &MemberCertificate,
        urls: &[&Url],
    ) -> Self {
        if let Some(secret) = member.in_secret(cert.role)
            && cert.location != Location::Secret
            && member.uncovered(secret).is_empty()
        {
            return Self::delivery(etcd, member, Self::AwaitRollout);
        }
        // Without the Node, the address in the URL may well be the node's.
        let is_issued = |ip| member.node_ips.is_empty() || member.node_ips.contains(&ip);
        if urls.iter().all(|url| url.host.ip().is_some_and(is_issued)) {
            return Self::by_operator(etcd, member, false);
        }
        Self::change_url(member, cert.role)
    }

    fn by_operator(etcd: &'a Etcd, member: &'a Member, renew: bool) -> Self {
        let request =
            Request { node: member.node_or_name().to_owned(), renew, allows_quorum_loss: false };
        let secrets = || reissue::defective_secrets(etcd, member, renew);
        match reissue::decide(&request, etcd, false) {
            Ok((_, Reissue::Delete { .. })) => Self::Reissue { renew },
            Ok((_, Reissue::Pending(_))) => Self::AwaitSecrets,
            Ok((_, Reissue::NotNeeded { .. })) => Self::delivery(etcd, member, Self::AwaitRollout),
            Err(NoReissue::WouldLack(_, role, _)) => Self::change_url(member, role),
            Err(NoReissue::Stuck(_, secrets)) => Self::Unstick(secrets),
            Err(NoReissue::Unsafe(Hazard::NoRevision(_))) if member.health == Health::Down => {
                Self::CopyByHand(secrets())
            }
            Err(why) => Self::Refused { renew, why },
        }
    }

    /// For Secrets that need no change. `otherwise` is the fix if a rollout can bring them.
    fn delivery(etcd: &Etcd, member: &Member, otherwise: Self) -> Self {
        match rollout::delivery(etcd, member) {
            Delivery::Stuck => Self::Unstick(reissue::defective_secrets(etcd, member, true)),
            Delivery::Held if member.health == Health::Down && etcd.is_refused(member) => {
                Self::CopyByHand(Vec::new())
            }
            Delivery::Held => Self::AwaitMember,
            Delivery::RollingOut | Delivery::Idle => otherwise,
        }
    }

    fn change_url(member: &Member, role: Role) -> Self {
        match (member.old_address().zip(member.node_ips.first()), role) {
            (Some((old, &new)), _) => Self::RestoreNodeAddress { old, new },
            (None, Role::Peer) => Self::UpdatePeerUrl(member.addresses().first().copied()),
            (None, _) => Self::AwaitRestart,
        }
    }

    fn after_move(etcd: &Etcd, member: &Member) -> Self {
        let Some(&new) = member.node_ips.first() else { return Self::RestoreAddress };
        if let Some(old) = member.old_address() {
            return Self::RestoreNodeAddress { old, new };
        }
        if matches!(etcd.layout, Layout::K3s | Layout::Rke2) {
            return Self::RestoreAddress;
        }
        let cert = member.in_use(Role::Peer);
        let is_in_certificate =
            cert.is_some_and(|cert| cert.chain.leaf.ip_addresses.contains(&new));
        Self::FollowNode { ip: new, is_in_certificate }
    }
}

/// k3s and RKE2 put the node's addresses in the certificate at each start. So without the Node, a
/// certificate that has only other addresses shows the move.
fn has_moved(issuer: Option<Issuer>, member: &Member, cert: &MemberCertificate) -> bool {
    let is_shown_by_certificate = matches!(issuer, Some(Issuer::Service(_)))
        && member.node_ips.is_empty()
        && member.peer_urls.iter().all(|url| url.host.ip().is_some())
        && cert.chain.leaf.ip_addresses.iter().any(|ip| !ip.is_loopback());
    cert.role == Role::Peer && (member.has_moved || is_shown_by_certificate)
}
