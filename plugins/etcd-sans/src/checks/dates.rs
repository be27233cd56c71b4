//! Findings about certificates that are out of date, or soon will be.

use triage_health::certificate::Certificate;
use triage_health::{Code, Commands, Finding};
use triage_text as text;

use super::advice::with_fix;
use super::words::{self, certificates_of, object};
use crate::catalogue;
use crate::model::dates::{Dated, Purpose, ca_expiry};
use crate::model::fix::Fix;
use crate::model::{ClientCertificate, Etcd, Member, MemberCertificate, Role};

pub fn of_member(etcd: &Etcd, member: &Member, commands: &Commands) -> Vec<Finding> {
    let own = member.all_in_use().map(|cert| member_dates(cert, member.roots.of(cert.role)));
    let clients =
        member.clients.iter().map(|cert| client_dates(cert, member.roots.of(Role::Serving)));
    out_of_date(etcd, Some(member), &own.chain(clients).collect::<Vec<_>>(), commands)
}

/// The dates of a certificate are worth knowing even if its member is not known. OpenShift keeps
/// those of members that have left.
pub fn of_unowned(etcd: &Etcd, commands: &Commands) -> Vec<Finding> {
    let may_be_used = |cert: &&MemberCertificate| match &cert.node {
        Some(node) => etcd.members.is_empty() && !node.contains("bootstrap"),
        None => true,
    };
    let own = etcd.unowned.iter().filter(may_be_used).map(|cert| member_dates(cert, &[]));
    let all = own.chain(etcd.clients.iter().map(|cert| client_dates(cert, &[])));
    all.flat_map(|cert| out_of_date(etcd, None, &[cert], commands)).collect()
}

fn member_dates<'a>(cert: &'a MemberCertificate, roots: &'a [Certificate]) -> Dated<'a> {
    Dated { purpose: Purpose::Member(cert.role), origin: &cert.origin, chain: &cert.chain, roots }
}

fn client_dates<'a>(cert: &'a ClientCertificate, roots: &'a [Certificate]) -> Dated<'a> {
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
    let expired = finding(&catalogue::CERTIFICATE_EXPIRED, &expired, etcd, member, commands);
    let expiring = finding(&catalogue::CERTIFICATE_EXPIRING, &expiring, etcd, member, commands);
    expired.into_iter().chain(expiring).collect()
}

/// `faults` has each certificate, and the words that follow "the certificate".
fn finding(
    code: &Code,
    faults: &[(Dated, String)],
    etcd: &Etcd,
    member: Option<&Member>,
    commands: &Commands,
) -> Option<Finding> {
    let (first, fault) = faults.first()?;
    let which = words::purpose(first.purpose);
    let finding = match member {
        Some(member) => {
            let headline = format!("{}'s etcd {which} certificate {fault}", member.name);
            Finding::new(code, object(member), format!("Its {which} certificate {fault}."))
                .evidence(faults.iter().map(|(cert, fault)| format!("{} {fault}", cert.origin)))
                .about(certificates_of(member), headline)
        }
        None => Finding::new(code, first.origin, format!("This {which} certificate {fault}."))
            .about(words::operator(), format!("etcd's certificate {} {fault}", first.origin)),
    };
    let certs = Vec::from_iter(faults.iter().map(|(cert, _)| *cert));
    let finding = finding.of_etcd_certificates(certs.iter().map(|cert| &cert.chain.leaf));
    Some(with_fix(finding, Fix::for_dates(etcd, member, &certs), etcd, member, commands))
}
