//! Findings about certificates that are wrong in something other than their names.

use triage_health::{Commands, Finding};
use triage_text as text;

use super::advice::{advise, with_fix};
use super::words::{self, certificates_of, object, sans};
use crate::catalogue;
use crate::model::clients::ClientCertificate;
use crate::model::dates::{Dated, Purpose, ca_expiry};
use crate::model::fix::{Fault, Fix};
use crate::model::links::{Cause, Link};
use crate::model::{Etcd, Member, MemberCertificate, Role};
use triage_health::certificate::{Certificate, Trust};

pub fn dates(etcd: &Etcd, member: &Member, commands: &Commands) -> Vec<Finding> {
    let own = member.all_in_use().map(|cert| of_member(cert, member.roots.of(cert.role)));
    let clients = member.clients.iter().map(|cert| of_client(cert, member.roots.of(Role::Serving)));
    out_of_date(etcd, Some(member), &own.chain(clients).collect::<Vec<_>>(), commands)
}

/// The dates of a certificate are worth knowing even if its member is not known. OpenShift keeps
/// those of members that have left.
pub fn of_unowned(etcd: &Etcd, commands: &Commands) -> Vec<Finding> {
    let may_be_used = |cert: &&MemberCertificate| match &cert.node {
        Some(node) => etcd.members.is_empty() && !node.contains("bootstrap"),
        None => true,
    };
    let own = etcd.unowned.iter().filter(may_be_used).map(|cert| of_member(cert, &[]));
    let all = own.chain(etcd.clients.iter().map(|cert| of_client(cert, &[])));
    all.flat_map(|cert| out_of_date(etcd, None, &[cert], commands)).collect()
}

fn of_member<'a>(cert: &'a MemberCertificate, roots: &'a [Certificate]) -> Dated<'a> {
    Dated { purpose: Purpose::Member(cert.role), origin: &cert.origin, chain: &cert.chain, roots }
}

fn of_client<'a>(cert: &'a ClientCertificate, roots: &'a [Certificate]) -> Dated<'a> {
    Dated { purpose: Purpose::Client(cert.client), origin: &cert.origin, chain: &cert.chain, roots }
}

/// One finding for those that are out of date, and one for those that soon will be.
fn out_of_date(
    etcd: &Etcd,
    member: Option<&Member>,
    certs: &[Dated],
    commands: &Commands,
) -> Vec<Finding> {
    let (mut expired, mut expiring) = (Vec::new(), Vec::new());
    for &cert in certs {
        let (verb, end) = match ca_expiry(cert.chain, cert.roots) {
            Some(end) => ("is from a CA that expires", end),
            None => ("expires", cert.chain.leaf.not_after),
        };
        if let Some(fault) = etcd.as_of.out_of_date(cert.chain, cert.roots) {
            expired.push((cert, words::out_of_date(fault)));
        } else if etcd.as_of.is_soon(end) {
            let left = text::duration(end.duration_since(etcd.as_of.now));
            expiring.push((cert, format!("{verb} in {left}, at {}", text::time(end))));
        }
    }
    let kinds =
        [(&catalogue::CERTIFICATE_EXPIRED, expired), (&catalogue::CERTIFICATE_EXPIRING, expiring)];
    let findings = kinds.into_iter().filter_map(|(code, faults)| {
        let (first, fault) = faults.first()?;
        let (which, certs) = (
            words::purpose(first.purpose),
            faults.iter().map(|(cert, _)| *cert).collect::<Vec<_>>(),
        );
        let Some(member) = member else {
            let finding =
                Finding::new(code, first.origin, format!("This {which} certificate {fault}."))
                    .about(
                        words::operator(),
                        format!("etcd's certificate {} {fault}", first.origin),
                    );
            return Some(with_fix(
                finding,
                Fix::for_dates(etcd, None, &certs),
                etcd,
                None,
                commands,
            ));
        };
        let finding =
            Finding::new(code, object(member), format!("Its {which} certificate {fault}."))
                .evidence(faults.iter().map(|(cert, fault)| format!("{} {fault}", cert.origin)))
                .about(
                    certificates_of(member),
                    format!("{}'s etcd {which} certificate {fault}", member.name),
                );
        Some(advise(finding, etcd, member, Fault::Dates(&certs), commands))
    });
    findings.collect()
}

pub fn trust(etcd: &Etcd, at: usize, commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    let refusers = |cert: &MemberCertificate| -> Vec<usize> {
        // Clients are taken to trust what the member itself does.
        let is_checker = |&other: &usize| match cert.role {
            Role::Peer => other != at && member.needs_peer_certificate(),
            _ => other == at,
        };
        let refuses = |&other: &usize| etcd.members[other].trust(cert) == Trust::Refused;
        (0..etcd.members.len()).filter(is_checker).filter(refuses).collect()
    };
    let refused: Vec<_> = member
        .all_in_use()
        .map(|cert| (cert, refusers(cert)))
        .filter(|(_, by)| !by.is_empty())
        .collect();
    let (first, by) = refused.first()?;
    let message = match first.role {
        Role::Peer => format!(
            "Its peer certificate is from a CA that is not trusted by {}.",
            words::names(&etcd.members, by.iter().copied())
        ),
        role => format!("Its {} certificate is not signed by the CA for that role.", role.name()),
    };
    let issuers = refused
        .iter()
        .map(|(cert, _)| format!("{} was issued by {}", cert.origin, cert.chain.leaf.issuer_name));
    let finding = Finding::new(&catalogue::CERTIFICATE_UNTRUSTED, object(member), message)
        .evidence(issuers)
        .about(
            certificates_of(member),
            format!("{}'s etcd {} certificate is not trusted", member.name, first.role.name()),
        );
    let certs: Vec<&MemberCertificate> = refused.iter().map(|(cert, _)| *cert).collect();
    Some(advise(finding, etcd, member, Fault::Untrusted(&certs), commands))
}

pub fn fitness(etcd: &Etcd, at: usize, commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    let by_peers = etcd.links.iter().flat_map(Link::doubts).find(|doubt| {
        doubt.owner == at
            && matches!(
                doubt.cause,
                Cause::NoServerUsage | Cause::NoClientUsage | Cause::NotAllowed
            )
    });
    let peer =
        member.in_use(Role::Peer).zip(by_peers.map(|doubt| words::doubt(&etcd.members, doubt)));
    let others = member
        .all_in_use()
        .filter(|it| it.role != Role::Peer && !it.chain.leaf.may_serve)
        .map(|cert| {
            let (name, role) = (&member.name, cert.role.name());
            (cert, format!("{name}'s {role} certificate does not allow server authentication"))
        });
    let (certs, reasons): (Vec<&MemberCertificate>, Vec<String>) =
        peer.into_iter().chain(others).unzip();
    let (cert, (reason, more)) = (certs.first()?, reasons.split_first()?);
    let finding = Finding::new(&catalogue::CERTIFICATE_UNFIT, object(member), format!("{reason}."))
        .evidence([format!("{} has the common name {}", cert.origin, cert.chain.leaf.common_name)])
        .evidence(more)
        .about(certificates_of(member), reason);
    Some(advise(finding, etcd, member, Fault::Unfit(&certs), commands))
}

pub fn differences(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let pairs: Vec<(&MemberCertificate, &MemberCertificate)> = member
        .all_in_use()
        .filter_map(|used| {
            let differs = |cert: &&MemberCertificate| {
                cert.role == used.role && cert.chain.leaf != used.chain.leaf
            };
            Some((used, member.certificates.iter().find(differs)?))
        })
        .collect();
    let (used, stored) = pairs.first()?;
    let message =
        format!("The {} certificate in use is not the one in {}.", used.role.name(), stored.origin);
    let dated = |cert: &MemberCertificate| {
        format!("{}, valid from {}", sans(cert), text::time(cert.chain.leaf.not_before))
    };
    let finding = Finding::new(&catalogue::CERTIFICATE_DIFFERS, object(member), message)
        .about(
            certificates_of(member),
            format!("etcd member {} does not use its stored certificate", member.name),
        )
        .evidence(pairs.iter().flat_map(|(used, stored)| [dated(used), dated(stored)]));
    Some(advise(finding, etcd, member, Fault::Differs, commands))
}
