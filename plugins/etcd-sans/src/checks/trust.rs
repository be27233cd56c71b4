//! Whether each certificate is from a CA that its peers or clients trust.

use triage_health::certificate::Trust;
use triage_health::{Commands, Finding};
use triage_plugin::{Check, Context, Gap, Needed};

use super::advice::advise;
use super::unknown;
use super::words::{self, certificates_of, object};
use crate::model::fix::Fault;
use crate::model::{Etcd, Member, MemberCertificate, Role};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "trust",
    summary: "Each peer certificate chains to a CA that the others trust",
    codes: &[&catalogue::CERTIFICATE_UNTRUSTED],
    needs: &[Needed::<Etcd>::Judged(
        &[&needs::CONFIG_MAPS, &needs::CERTIFICATE_FILES, &needs::CACERT],
        gaps,
    )],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    let Some(member) = etcd.members.iter().find(|member| is_unchecked(member)) else {
        return Vec::new();
    };
    let why = if member.roots.of(Role::Peer).is_empty() {
        let failure = unknown::failure_of(&etcd.evidence.config_maps);
        failure.unwrap_or("the peer CA was not found".to_owned())
    } else {
        "the signature algorithm is not supported".to_owned()
    };
    vec![Gap::new(why).expected_if(unknown::lacks_secrets(etcd, context))]
}

fn is_unchecked(member: &Member) -> bool {
    if !member.needs_peer_certificate() {
        return false;
    }
    match member.in_use(Role::Peer) {
        Some(cert) => member.trust(cert) == Trust::Unknown,
        None => member.roots.of(Role::Peer).is_empty(),
    }
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    (0..etcd.members.len()).filter_map(|at| untrusted(etcd, at, &context.commands)).collect()
}

fn untrusted(etcd: &Etcd, at: usize, commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    let mut refused = Vec::from_iter(member.all_in_use());
    refused.retain(|cert| !refusers(etcd, at, cert).is_empty());
    let first = refused.first()?;
    let role = first.role.name();
    let message = if first.role == Role::Peer {
        let names = words::names(&etcd.members, refusers(etcd, at, first));
        format!("Its peer certificate is from a CA that is not trusted by {names}.")
    } else {
        format!("Its {role} certificate is not signed by the CA for that role.")
    };
    let issuers = refused
        .iter()
        .map(|cert| format!("{} was issued by {}", cert.origin, cert.chain.leaf.issuer_name));
    let headline = format!("{}'s etcd {role} certificate is not trusted", member.name);
    let finding = Finding::new(&catalogue::CERTIFICATE_UNTRUSTED, object(member), message)
        .evidence(issuers)
        .about(certificates_of(member), headline)
        .of_etcd_certificates(refused.iter().map(|cert| &cert.chain.leaf));
    Some(advise(finding, etcd, member, Fault::Untrusted(&refused), commands))
}

/// Clients are taken to trust what the member itself does.
fn refusers(etcd: &Etcd, owner: usize, cert: &MemberCertificate) -> Vec<usize> {
    let is_checker = |&other: &usize| match cert.role {
        Role::Peer => other != owner && etcd.members[owner].needs_peer_certificate(),
        _ => other == owner,
    };
    let refuses = |&other: &usize| etcd.members[other].trust(cert) == Trust::Refused;
    (0..etcd.members.len()).filter(is_checker).filter(refuses).collect()
}
