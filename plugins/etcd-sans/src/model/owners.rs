//! Whose each certificate is.

use triage_health::certificate::{Certificate, Host};

use super::certificate::{ClientCertificate, Location, MemberCertificate, Role};
use super::dates::AsOf;
use super::member::{Member, only, only_member};
use super::paths::{find_word, folder};

/// Gives each member its certificates, and returns those that are nobody's.
pub(super) fn assign(
    found: Vec<MemberCertificate>,
    members: &mut [Member],
    as_of: AsOf,
) -> Vec<MemberCertificate> {
    let (mut unnamed, mut unowned) = (Vec::new(), Vec::new());
    for cert in found {
        if cert.location == Location::File && cert.node.is_none() {
            unnamed.push(cert);
            continue;
        }
        let mut is_owned = false;
        for member in members.iter_mut() {
            if let Some(role) = role_for(member, &cert) {
                member.certificates.push(MemberCertificate { role, ..cert.clone() });
                is_owned = true;
            }
        }
        if !is_owned && matches!(cert.location, Location::File | Location::Secret) {
            unowned.push(cert);
        }
    }
    for role in Role::ALL {
        let files = Vec::from_iter(unnamed.iter().filter(|cert| cert.role == role));
        unowned.extend(assign_files(role, &files, members));
    }
    for member in members {
        member.certificates.sort_by_key(|cert| (cert.role, cert.location));
        member.may_run = faulty_revision(member, as_of);
        drop_copies(member);
    }
    unowned
}

/// `None` if the certificate is not this member's.
fn role_for(member: &Member, cert: &MemberCertificate) -> Option<Role> {
    if cert.location != Location::Served {
        return (member.node == cert.node).then_some(cert.role);
    }
    let was_dialled =
        |role: &Role| member.tls_urls(*role).any(|url| url.to_string() == cert.origin);
    [Role::Peer, Role::Serving].into_iter().find(was_dialled)
}

/// A faulty peer certificate that the member may still run, where only the stored one is known.
fn faulty_revision(member: &Member, as_of: AsOf) -> Option<MemberCertificate> {
    let stored = member.in_use(Role::Peer).filter(|cert| cert.location >= Location::Secret)?;
    let is_faulty = |cert: &&MemberCertificate| {
        (cert.role, cert.location) == (Role::Peer, Location::AnyRevision)
            && cert.chain.leaf != stored.chain.leaf
            && (!member.uncovered(cert).is_empty() || as_of.out_of_date(&cert.chain, &[]).is_some())
    };
    member.certificates.iter().rfind(is_faulty).cloned()
}

/// OpenShift's copies are of interest only where they differ from the Secret.
fn drop_copies(member: &mut Member) {
    let secrets = Role::ALL.map(|role| member.in_secret(role).cloned());
    member.certificates.retain(|cert| match (&secrets[cert.role as usize], cert.location) {
        (Some(_), Location::Aggregate) | (_, Location::AnyRevision) => false,
        (Some(secret), Location::Revision) => secret.chain.leaf != cert.chain.leaf,
        _ => true,
    });
}

/// Gives out one role's files that no node is named for, and returns those of no known owner.
fn assign_files(
    role: Role,
    files: &[&MemberCertificate],
    members: &mut [Member],
) -> Vec<MemberCertificate> {
    let (mut left, mut is_shared) = (Vec::new(), false);
    for &cert in files {
        let owners = match owner_by_path(&cert.origin, members) {
            Some(owner) => vec![owner],
            None => owners_by_content(&cert.chain.leaf, members),
        };
        for &at in &owners {
            members[at].certificates.push(cert.clone());
        }
        if owners.is_empty() {
            left.push(cert.clone());
        }
        is_shared |= owners.len() > 1;
    }
    let lacks_file = |member: &Member| member.files().all(|cert| cert.role != role);
    if left.len() == 1
        && let Some(at) = only_member(members, lacks_file)
    {
        members[at].certificates.append(&mut left);
    }
    if let [cert] = *files
        && is_shared
    {
        for member in members.iter_mut().filter(|member| member.in_use(role).is_none()) {
            member.certificates.push(MemberCertificate { is_assumed: true, ..cert.clone() });
        }
    }
    left
}

/// Gives each file to the member on whose node it is, and returns the other certificates.
pub(super) fn assign_clients(
    found: Vec<ClientCertificate>,
    members: &mut [Member],
) -> Vec<ClientCertificate> {
    let mut unowned = Vec::new();
    for cert in found {
        match client_owner(&cert.origin, members) {
            Some(at) => members[at].clients.push(cert),
            None => unowned.push(cert),
        }
    }
    unowned
}

fn client_owner(origin: &str, members: &[Member]) -> Option<usize> {
    if origin.starts_with("secret/") {
        return None;
    }
    let is_near = |own: &MemberCertificate| {
        let own = folder(&own.origin);
        own == folder(origin) || folder(own) == folder(origin)
    };
    owner_by_path(origin, members).or(only_member(members, |member| member.files().any(is_near)))
}

/// The names that a person would give a member's file or folder.
fn aliases(member: &Member) -> Vec<String> {
    let hosts = member
        .peer_urls
        .iter()
        .filter(|url| !url.host.is_obfuscated())
        .map(|url| url.host.to_string());
    let mut names: Vec<String> = member.node.iter().cloned().chain(hosts).collect();
    names.push(member.name.clone());
    // k3s adds eight hexadecimal digits to the node's name.
    let k3s_node = member.name.rsplit_once('-').filter(|(_, suffix)| suffix.len() == 8);
    names.extend(k3s_node.map(|(node, _)| node.to_owned()));
    let full_names = names.iter().filter(|name| Host::new(name).ip().is_none());
    let short: Vec<String> =
        full_names.filter_map(|name| Some(name.split_once('.')?.0.to_owned())).collect();
    names.extend(short);
    names.retain(|name| !matches!(name.as_str(), "etcd" | "localhost" | "127.0.0.1"));
    names
}

/// The one member that the path names last, or that stands before its `=`.
pub fn owner_by_path(path: &str, members: &[Member]) -> Option<usize> {
    let given = path.split_once('=').and_then(|(owner, _)| named_last(owner, members));
    given.or_else(|| named_last(path, members))
}

fn named_last(text: &str, members: &[Member]) -> Option<usize> {
    let ranks = Vec::from_iter(members.iter().map(|member| last_mention(text, member)));
    let top = ranks.iter().flatten().max()?;
    only((0..members.len()).filter(|&at| ranks[at].as_ref() == Some(top)))
}

/// Where the last of the member's names ends, and its length.
fn last_mention(text: &str, member: &Member) -> Option<(usize, usize)> {
    let found = |alias: String| Some((find_word(text, &alias)? + alias.len(), alias.len()));
    aliases(member).into_iter().filter_map(found).max()
}

/// The member of its common name, or else every member whose name or address it holds.
fn owners_by_content(leaf: &Certificate, members: &[Member]) -> Vec<usize> {
    let holds = |member: &Member| {
        let addresses = member.addresses().into_iter().filter(|ip| !ip.is_loopback()).map(Host::Ip);
        let names = aliases(member).into_iter().map(|alias| Host::new(&alias));
        addresses.chain(names).any(|host| leaf.covers(&host))
    };
    match only_member(members, |member| aliases(member).contains(&leaf.common_name)) {
        Some(named) => vec![named],
        None => (0..members.len()).filter(|&at| holds(&members[at])).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::{self, peer_file};

    #[test]
    fn a_file_goes_by_its_path_then_by_its_content_then_to_the_one_that_is_left() {
        let stranger = || peer_file("x", &["10.9.9.9"]);
        // The files; then the origin of each member's certificate.
        let cases = [
            (vec![peer_file("m0/m1/p", &["10.0.0.2"])], ["", "m0/m1/p", ""]),
            (vec![peer_file("m0=m1/p", &[])], ["m0=m1/p", "", ""]),
            (vec![peer_file("m10/p", &["10.0.0.2"])], ["", "", "m10/p"]),
            (vec![peer_file("p", &["10.0.0.0", "10.0.0.1"])], ["p", "p", "p"]),
            (vec![peer_file("m0", &[]), stranger()], ["m0", "", ""]),
            (vec![peer_file("m0", &[]), peer_file("m1", &[]), stranger()], ["m0", "m1", "x"]),
        ];
        for (files, expected) in cases {
            let mut members = fixture::members();
            assign(files, &mut members, AsOf::new(&fixture::context()));
            let certs = members.each_ref().map(|member| member.in_use(Role::Peer));
            assert_eq!(certs.map(|cert| cert.map_or("", |cert| &cert.origin)), expected);
        }
    }
}
