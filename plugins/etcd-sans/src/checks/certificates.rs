//! Each member's certificates: their names, dates and usages, and whether the stored one is in use.

use triage_health::{Commands, Finding};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::advice::advise;
use super::words::{self, certificates_of, object, sans};
use super::{dates, names, quorum, unknown};
use crate::model::fix::Fault;
use crate::model::links::{Cause, Link};
use crate::model::{Etcd, Member, MemberCertificate, Role, logs};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "certificates",
    summary: "Every member's peer and serving certificates were read",
    codes: &[
        &catalogue::PEER_SAN_MISSING,
        &catalogue::PEER_SOURCE_REFUSED,
        &catalogue::SERVING_SAN_MISSING,
        &catalogue::CERTIFICATE_EXPIRED,
        &catalogue::CERTIFICATE_EXPIRING,
        &catalogue::CERTIFICATE_UNFIT,
        &catalogue::CERTIFICATE_DIFFERS,
        &catalogue::SNAPSHOT_BLOCKED,
    ],
    blind_spots: Some(&[
        &catalogue::PEER_SAN_MISSING,
        &catalogue::PEER_SOURCE_REFUSED,
        &catalogue::SERVING_SAN_MISSING,
        &catalogue::CERTIFICATE_EXPIRED,
        &catalogue::CERTIFICATE_EXPIRING,
        &catalogue::CERTIFICATE_UNFIT,
    ]),
    needs: &[Needed::<Etcd>::Judged(&[&needs::SECRETS, &needs::CERTIFICATE_FILES], gaps)],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    if etcd.members.is_empty() {
        return Vec::new();
    }
    let lacks_secrets = unknown::lacks_secrets(etcd, context);
    let mut gaps = Vec::from_iter(unknown::not_compared(etcd).map(Gap::new));
    let mut damaged = etcd.damaged.iter();

    let no_peer = etcd.without_certificate(Role::Peer);
    if !no_peer.is_empty() {
        gaps.push(
            Gap::new(unknown::no_peer_certificate(etcd, &no_peer)).expected_if(lacks_secrets),
        );
        // That reason has quoted the first damage.
        damaged.next();
    }
    let mut no_serving = etcd.without_certificate(Role::Serving);
    no_serving.retain(|member| no_peer.iter().all(|other| other.name != member.name));
    if !no_serving.is_empty() {
        let mut why = "no serving certificate was found".to_owned();
        if no_serving.len() < etcd.members.len() {
            why += &format!(" for {}", words::some_members(&no_serving));
        }
        gaps.push(Gap::new(why).expected_if(lacks_secrets));
    }
    gaps.extend(no_metrics(etcd));
    gaps.extend(damaged.map(Gap::new));
    gaps
}

fn no_metrics(etcd: &Etcd) -> Option<Gap> {
    let lacking = etcd.members_where(|member| {
        member.in_use(Role::Peer).is_some() && member.in_use(Role::Metrics).is_none()
    });
    // The folder on an OpenShift node has all three certificates of every member.
    let mut in_use = etcd.members.iter().flat_map(Member::all_in_use);
    let should_have =
        in_use.any(|cert| cert.role == Role::Metrics || cert.origin.contains("etcd-all-certs/"));
    if lacking.is_empty() || !should_have {
        return None;
    }
    Some(Gap::new(format!(
        "no metrics certificate was found for {}",
        words::some_members(&lacking)
    )))
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let (commands, logged) = (&context.commands, logs::attribute(etcd));
    let mut findings = dates::of_unowned(etcd, commands);
    for (at, member) in etcd.members.iter().enumerate() {
        findings.extend(names::peer(etcd, at, &logged, commands));
        findings.extend(names::source(etcd, at, commands));
        findings.extend(names::serving(etcd, member, commands));
        findings.extend(dates::of_member(etcd, member, commands));
        findings.extend(unfit(etcd, at, commands));
        findings.extend(differs(etcd, member, commands));
        findings.extend(quorum::snapshot(etcd, at));
    }
    findings
}

fn unfit(etcd: &Etcd, at: usize, commands: &Commands) -> Option<Finding> {
    let member = &etcd.members[at];
    let mut own_doubts = etcd.links.iter().flat_map(Link::doubts).filter(|doubt| doubt.owner == at);
    let by_peers = own_doubts.find(|doubt| {
        matches!(doubt.cause, Cause::NoServerUsage | Cause::NoClientUsage | Cause::NotAllowed)
    });
    let (mut certs, mut reasons) = (Vec::new(), Vec::new());
    for cert in member.all_in_use() {
        let (name, role) = (&member.name, cert.role.name());
        if cert.role == Role::Peer {
            let Some(doubt) = by_peers else { continue };
            reasons.push(words::doubt(&etcd.members, doubt));
        } else if cert.chain.leaf.may_serve {
            continue;
        } else {
            reasons
                .push(format!("{name}'s {role} certificate does not allow server authentication"));
        }
        certs.push(cert);
    }
    let (cert, (reason, more)) = (certs.first()?, reasons.split_first()?);
    let finding = Finding::new(&catalogue::CERTIFICATE_UNFIT, object(member), format!("{reason}."))
        .evidence([format!("{} has the common name {}", cert.origin, cert.chain.leaf.common_name)])
        .evidence(more)
        .about(certificates_of(member), reason);
    Some(advise(finding, etcd, member, Fault::Unfit(&certs), commands))
}

fn differs(etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Finding> {
    let mut pairs = Vec::new();
    for used in member.all_in_use() {
        let mut of_role = member.certificates.iter().filter(|cert| cert.role == used.role);
        if let Some(stored) = of_role.find(|cert| cert.chain.leaf != used.chain.leaf) {
            pairs.push([used, stored]);
        }
    }
    let [used, stored] = pairs.first()?;
    let message =
        format!("The {} certificate in use is not the one in {}.", used.role.name(), stored.origin);
    let headline = format!("etcd member {} does not use its stored certificate", member.name);
    let dated = |cert: &MemberCertificate| {
        format!("{}, valid from {}", sans(cert), text::time(cert.chain.leaf.not_before))
    };
    let finding = Finding::new(&catalogue::CERTIFICATE_DIFFERS, object(member), message)
        .about(certificates_of(member), headline)
        .evidence(pairs.into_iter().flatten().map(dated));
    Some(advise(finding, etcd, member, Fault::Differs, commands))
}
