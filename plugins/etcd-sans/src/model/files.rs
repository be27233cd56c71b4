//! Certificate files: what each is for, and whose it is, by its path and else by its content.

use triage_client::Missing;

use super::certificates::role_and_node;
use super::clients::{Client, ClientCertificate};
use super::{Location, Member, MemberCertificate, Role};
use crate::evidence::Evidence;
use crate::evidence::url::Host;
use triage_health::certificate::{self, Certificate, Chain};

#[derive(Default)]
pub struct Files {
    pub leaves: Vec<MemberCertificate>,
    pub clients: Vec<ClientCertificate>,
    pub authorities: Vec<AuthorityFile>,
}

pub struct AuthorityFile {
    pub path: String,
    pub roles: &'static [Role],
    pub certificates: Vec<Certificate>,
}

pub(super) fn read(evidence: &Evidence, damaged: &mut Vec<Missing>) -> Files {
    let mut files = Files::default();
    for (path, certificates) in of_etcd(evidence, damaged) {
        let Some(first) = certificates.first() else { continue };
        let title = title(&path);
        // A self-signed leaf may call itself a CA, and a CA may have a name of its own as a SAN.
        let is_authority = first.is_ca
            && (first.ip_addresses.is_empty() && first.dns_names.len() <= 1
                || has_word(title, "ca"));
        if is_authority {
            if let Some(roles) = authority_roles(title) {
                files.authorities.push(AuthorityFile { path, roles, certificates });
            }
        } else if let Some(client) = client(&path, first) {
            let cert = Chain::new(certificates).map(|chain| ClientCertificate {
                client,
                origin: path,
                chain,
            });
            files.clients.extend(cert);
        } else if let Some(role) = leaf_role(title, first) {
            let node = role_and_node(title).map(|(_, node)| node.to_owned());
            let node = node.filter(|_| is_openshifts(&path, first));
            let cert = Chain::new(certificates)
                .map(|chain| MemberCertificate::new(role, Location::File, path, chain));
            files.leaves.extend(cert.map(|cert| MemberCertificate { node, ..cert }));
        }
    }
    files
}

fn client(path: &str, leaf: &Certificate) -> Option<Client> {
    let client =
        Client::of(title(path), is_named_for_etcd(path) || leaf.issuer_name.contains("etcd"));
    client.filter(|_| leaf_role(title(path), leaf).is_none())
}

fn is_named_for_etcd(path: &str) -> bool {
    path.rsplit(['/', '\\']).take(2).any(|part| has_word(part, "etcd"))
}

/// A copy of a node's disk, such as a sosreport, also has the certificates of every other program,
/// and those of etcd's earlier revisions.
fn of_etcd(evidence: &Evidence, damaged: &mut Vec<Missing>) -> Vec<(String, Vec<Certificate>)> {
    const OTHERS: [&str; 7] = [
        "/kube-apiserver",
        "/kube-controller-manager",
        "/kube-scheduler",
        "/kubelet/",
        "/etc/pki/ca-trust/",
        "/etc/docker/",
        "/etc/containers/",
    ];
    let all = evidence.certificate_files.known();
    let has_current = all.iter().any(|file| file.origin.name.contains("etcd-certs/"));
    let mut files = Vec::new();
    for file in all {
        let path = &file.origin.name;
        let inner = format!("/{}/", folder(path));
        if OTHERS.iter().any(|other| inner.contains(other))
            || (has_current && inner.contains("/etcd-pod-"))
        {
            continue;
        }
        match certificate::parse(&file.content.pem) {
            Ok(certificates) => files.push((path.clone(), certificates)),
            Err(cause) => damaged.push(Missing::Unreadable(format!("{path}: {cause}"))),
        }
    }
    let is_sure = |(path, certificates): &(String, Vec<Certificate>)| {
        is_named_for_etcd(path) || certificates.iter().any(|it| it.issuer_name.contains("etcd"))
    };
    let sure = || files.iter().filter(|file| is_sure(file));
    let issuers: Vec<&str> = sure().flat_map(|(_, all)| all).map(|it| &*it.issuer_name).collect();
    // Outside the folders of a node, a file is one that the user chose.
    let is_like_etcds = |file: &(String, Vec<Certificate>)| {
        let (path, certificates) = file;
        let is_nodes_own =
            ["kubernetes/", "rancher/", "etc/pki/", "etc/ssl/"].iter().any(|it| path.contains(it));
        is_sure(file)
            || has_word(title(path), "peer")
            || certificates.iter().any(|it| issuers.contains(&&*it.issuer_name))
            || !is_nodes_own
    };
    files.iter().filter(|file| is_like_etcds(file)).cloned().collect()
}

fn is_openshifts(path: &str, leaf: &Certificate) -> bool {
    path.contains("etcd-all-") || leaf.issuer_name.contains("-signer")
}

pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}

/// The file's name without its extension, or for a key of a Secret or ConfigMap, its folder's.
fn title(path: &str) -> &str {
    let last = |path| str::rsplit(path, ['/', '\\']).next().unwrap_or_default();
    let name = last(path);
    match name.rsplit_once('.').map_or(name, |(stem, _)| stem) {
        "tls" | "ca-bundle" if !folder(path).is_empty() => last(folder(path)),
        stem => stem,
    }
}

/// Where `word` last stands in `text` as a whole, so that `m1` is not found in `m10`.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_apart = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric());
    let mut places = text.rmatch_indices(word).map(|(at, _)| at).filter(|_| !word.is_empty());
    places.find(|&at| {
        is_apart(text[..at].chars().next_back()) && is_apart(text[at + word.len()..].chars().next())
    })
}

fn has_word(text: &str, word: &str) -> bool {
    find_word(text, word).is_some()
}

fn authority_roles(title: &str) -> Option<&'static [Role]> {
    Some(match title {
        _ if title.contains("metric") => &[Role::Metrics],
        _ if has_word(title, "peer") => &[Role::Peer],
        // k3s has a CA for each port; OpenShift's `server-ca-bundle` is for both.
        "server-ca" | "etcd-serving-ca" => &[Role::Serving],
        "front-proxy-ca" | "request-header-ca" | "client-ca" => return None,
        _ => &[Role::Peer, Role::Serving],
    })
}

/// `None` for a client's certificate, or another program's.
fn leaf_role(title: &str, leaf: &Certificate) -> Option<Role> {
    let named = |text: &str| {
        let has = |words: &[&str]| words.iter().any(|word| has_word(text, word));
        [
            (Role::Metrics, ["metric", "metrics"]),
            (Role::Peer, ["peer", "peers"]),
            (Role::Serving, ["server", "serving"]),
        ]
        .into_iter()
        .find_map(|(role, words)| has(&words).then_some(role))
    };
    let is_others = ["client", "apiserver", "kubelet"].iter().any(|word| has_word(title, word));
    match role_and_node(title).map(|(role, _)| role).or_else(|| named(title)) {
        Some(role) if leaf.may_serve || !is_others => Some(role),
        _ if is_others || !leaf.may_serve => None,
        _ => named(&leaf.common_name).or(Some(Role::Peer)),
    }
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
    let best = |text: &str| {
        let rank = |member| {
            let found = |alias: String| Some((find_word(text, &alias)? + alias.len(), alias.len()));
            aliases(member).into_iter().filter_map(found).max()
        };
        let ranks: Vec<_> = members.iter().map(rank).collect();
        let top = ranks.iter().max()?.as_ref()?;
        only((0..members.len()).filter(|&at| ranks[at].as_ref() == Some(top)))
    };
    path.split_once('=').and_then(|(owner, _)| best(owner)).or_else(|| best(path))
}

pub(super) fn only(mut candidates: impl Iterator<Item = usize>) -> Option<usize> {
    candidates.next().filter(|_| candidates.next().is_none())
}

/// The member of its common name, or else every member whose name or address it holds.
fn owners_by_content(leaf: &Certificate, members: &[Member]) -> Vec<usize> {
    let holds = |member: &Member| {
        let addresses = member.addresses().into_iter().filter(|ip| !ip.is_loopback()).map(Host::Ip);
        let names = aliases(member).into_iter().map(|alias| Host::new(&alias));
        addresses.chain(names).any(|host| host.is_covered_by(leaf))
    };
    let all = || 0..members.len();
    let holders: Vec<usize> = all().filter(|&at| holds(&members[at])).collect();
    match only(all().filter(|&at| aliases(&members[at]).contains(&leaf.common_name))) {
        Some(named) => vec![named],
        None => holders,
    }
}

/// Gives out files that no node is named for, and returns those whose owner cannot be told.
pub(super) fn assign(
    files: Vec<MemberCertificate>,
    members: &mut [Member],
) -> Vec<MemberCertificate> {
    let mut unowned = Vec::new();
    for role in Role::ALL {
        let files: Vec<&MemberCertificate> =
            files.iter().filter(|cert| cert.role == role).collect();
        let mut left = Vec::new();
        let mut shared = None;
        for &cert in &files {
            let owners = match owner_by_path(&cert.origin, members) {
                Some(owner) => vec![owner],
                None => owners_by_content(&cert.chain.leaf, members),
            };
            owners.iter().for_each(|&at| members[at].certificates.push(cert.clone()));
            match owners.len() {
                0 => left.push(cert),
                1 => {}
                _ => shared = Some(cert),
            }
        }
        let lacking: Vec<usize> = (0..members.len())
            .filter(|&at| {
                let is_file =
                    |cert: &MemberCertificate| cert.role == role && cert.location == Location::File;
                !members[at].certificates.iter().any(is_file)
            })
            .collect();
        match (&left[..], &lacking[..], shared) {
            (&[cert], &[at], _) => members[at].certificates.push(cert.clone()),
            ([], _, Some(cert)) if files.len() == 1 => {
                for at in lacking {
                    if members[at].in_use(role).is_none() {
                        members[at]
                            .certificates
                            .push(MemberCertificate { is_assumed: true, ..cert.clone() });
                    }
                }
            }
            _ => unowned.extend(left.into_iter().cloned()),
        }
    }
    unowned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layouts_files_get_their_role() {
        let leaf = Certificate::forecast(Vec::new(), Vec::new());
        let cases = [
            ("pki/etcd/peer.crt", Some(Role::Peer)),
            ("pki/etcd/server.crt", Some(Role::Serving)),
            ("pki/etcd/healthcheck-client.crt", None),
            ("pki/apiserver.crt", None),
            ("tls/etcd/peer-server-client.crt", Some(Role::Peer)),
            ("tls/etcd/server-client.crt", Some(Role::Serving)),
            ("etcd-all-certs/etcd-serving-metrics-peer.example.crt", Some(Role::Metrics)),
            ("etcd-all-certs/etcd-serving-peer.example.crt", Some(Role::Serving)),
            ("etcd-member/system:etcd-metric:etcd-0.example.crt", Some(Role::Metrics)),
            ("etcd-serving-m0/tls.crt", Some(Role::Serving)),
            ("m0.pem", Some(Role::Peer)),
        ];
        for (path, role) in cases {
            assert_eq!(leaf_role(title(path), &leaf), role, "{path}");
        }
    }
}
