//! Findings about certificates that are wrong in something other than their names.

use triage::{Commands, Finding, text};

use super::advice::advise;
use super::words::{self, object, sans};
use crate::catalogue;
use crate::evidence::certificate::Trust;
use crate::model::dates::ca_expiry;
use crate::model::fix::Fault;
use crate::model::links::{Cause, Link};
use crate::model::{Etcd, Location, Member, MemberCertificate, Role};

/// One finding for those that are out of date, and one for those that soon will be.
pub fn dates(etcd: &Etcd, member: &Member, commands: &Commands) -> Vec<Finding> {
    let (mut expired, mut expiring) = (Vec::new(), Vec::new());
    for cert in member.all_in_use() {
        let roots = member.roots.of(cert.role);
        let (verb, end) = match ca_expiry(&cert.chain, roots) {
            Some(end) => ("is from a CA that expires", end),
            None => ("expires", cert.chain.leaf.not_after),
        };
        if let Some(fault) = etcd.as_of.out_of_date(&cert.chain, roots) {
            expired.push((cert, words::out_of_date(fault)));
        } else if etcd.as_of.is_soon(end) {
            let left = text::duration(end.duration_since(etcd.as_of.now));
            expiring.push((cert, format!("{verb} in {left}, at {}", text::time(end))));
        }
    }
    let kinds =
        [(&catalogue::CERTIFICATE_EXPIRED, expired), (&catalogue::CERTIFICATE_EXPIRING, expiring)];
    let findings = kinds.into_iter().filter_map(|(code, faults)| {
        let (cert, fault) = faults.first()?;
        let message = format!("Its {} certificate {fault}.", cert.role.name());
        let finding = Finding::new(code, object(member), message)
            .evidence(faults.iter().map(|(cert, fault)| format!("{} {fault}", cert.origin)));
        Some(advise(finding, etcd, member, Fault::Dates(cert), commands))
    });
    findings.collect()
}

/// With no member list, the dates of the files are still worth knowing.
pub fn of_unowned(etcd: &Etcd) -> Vec<Finding> {
    let files = etcd.unowned.iter().filter(|cert| cert.location == Location::File);
    let findings = files.filter(|_| etcd.members.is_empty()).filter_map(|cert| {
        let end = cert.chain.leaf.not_after;
        let (code, fault) = match etcd.as_of.out_of_date(&cert.chain, &[]) {
            Some(fault) => (&catalogue::CERTIFICATE_EXPIRED, words::out_of_date(fault)),
            None if etcd.as_of.is_soon(end) => {
                (&catalogue::CERTIFICATE_EXPIRING, format!("expires at {}", text::time(end)))
            }
            None => return None,
        };
        let message = format!("This {} certificate {fault}.", cert.role.name());
        Some(Finding::new(code, &cert.origin, message))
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
    let finding =
        Finding::new(&catalogue::CERTIFICATE_UNTRUSTED, object(member), message).evidence(issuers);
    Some(advise(finding, etcd, member, Fault::Untrusted(first), commands))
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
    let (cert, reason) = match by_peers {
        Some(doubt) => (member.in_use(Role::Peer)?, words::doubt(&etcd.members, doubt)),
        None => {
            let cert =
                member.all_in_use().find(|it| it.role != Role::Peer && !it.chain.leaf.may_serve)?;
            let (name, role) = (&member.name, cert.role.name());
            (cert, format!("{name}'s {role} certificate does not allow server authentication"))
        }
    };
    let finding = Finding::new(&catalogue::CERTIFICATE_UNFIT, object(member), reason + ".")
        .evidence([format!("{} has the common name {}", cert.origin, cert.chain.leaf.common_name)]);
    Some(advise(finding, etcd, member, Fault::Unfit(cert.role), commands))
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
        .evidence(pairs.iter().flat_map(|(used, stored)| [dated(used), dated(stored)]));
    Some(advise(finding, etcd, member, Fault::Differs, commands))
}
