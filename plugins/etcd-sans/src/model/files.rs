//! Certificate files: what each is for, by its path and else by its content.

use triage_client::Missing;
use triage_health::certificate::{self, Certificate, Chain};

use super::certificate::{
    Client, ClientCertificate, Location, MemberCertificate, Role, role_and_node,
};
use super::paths::{folder, has_word, title};
use crate::evidence::Evidence;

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

struct File<'a> {
    path: &'a str,
    certificates: Vec<Certificate>,
}

pub(super) fn read(evidence: &Evidence, damaged: &mut Vec<Missing>) -> Files {
    let mut files = Files::default();
    for File { path, certificates } in of_etcd(parse_all(evidence, damaged)) {
        let (title, origin) = (title(path), path.to_owned());
        if certificates.first().is_some_and(|first| is_authority(title, first)) {
            if let Some(roles) = authority_roles(title) {
                files.authorities.push(AuthorityFile { path: origin, roles, certificates });
            }
            continue;
        }
        let Some(chain) = Chain::new(certificates) else { continue };
        let is_beside_etcd = is_named_for_etcd(path) || chain.leaf.issuer_name.contains("etcd");
        if let Some(role) = leaf_role(title, &chain.leaf) {
            let mut cert = MemberCertificate::new(role, Location::File, origin, chain);
            if is_openshifts(path, &cert.chain.leaf) {
                cert.node = role_and_node(title).map(|(_, node)| node.to_owned());
            }
            files.leaves.push(cert);
        } else if let Some(client) = Client::of(title, is_beside_etcd) {
            files.clients.push(ClientCertificate { client, origin, chain });
        }
    }
    files
}

/// A self-signed leaf may call itself a CA, and a CA may have a name of its own as a SAN.
fn is_authority(title: &str, first: &Certificate) -> bool {
    let has_no_hosts = first.ip_addresses.is_empty() && first.dns_names.len() <= 1;
    first.is_ca && (has_no_hosts || has_word(title, "ca"))
}

fn is_named_for_etcd(path: &str) -> bool {
    path.rsplit(['/', '\\']).take(2).any(|part| has_word(part, "etcd"))
}

/// A copy of a node's disk, such as a sosreport, also has the certificates of every other program,
/// and those of etcd's earlier revisions.
fn parse_all<'a>(evidence: &'a Evidence, damaged: &mut Vec<Missing>) -> Vec<File<'a>> {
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
            Ok(certificates) => files.push(File { path, certificates }),
            Err(cause) => damaged.push(Missing::Unreadable(format!("{path}: {cause}"))),
        }
    }
    files
}

fn of_etcd(mut files: Vec<File>) -> Vec<File> {
    const NODE_FOLDERS: [&str; 4] = ["kubernetes/", "rancher/", "etc/pki/", "etc/ssl/"];
    let mut issuers = Vec::new();
    for file in files.iter().filter(|file| is_surely_etcds(file)) {
        issuers.extend(file.certificates.iter().map(|cert| cert.issuer_name.clone()));
    }
    files.retain(|file| {
        // Outside the folders of a node, a file is one that the user chose.
        let is_chosen = !NODE_FOLDERS.iter().any(|folder| file.path.contains(folder));
        let has_etcds_issuer =
            file.certificates.iter().any(|cert| issuers.contains(&cert.issuer_name));
        is_chosen || has_etcds_issuer || has_word(title(file.path), "peer")
    });
    files
}

fn is_surely_etcds(file: &File) -> bool {
    is_named_for_etcd(file.path)
        || file.certificates.iter().any(|cert| cert.issuer_name.contains("etcd"))
}

fn is_openshifts(path: &str, leaf: &Certificate) -> bool {
    path.contains("etcd-all-") || leaf.issuer_name.contains("-signer")
}

fn authority_roles(title: &str) -> Option<&'static [Role]> {
    if title.contains("metric") {
        return Some(&[Role::Metrics]);
    }
    if has_word(title, "peer") {
        return Some(&[Role::Peer]);
    }
    match title {
        // k3s has a CA for each port; OpenShift's `server-ca-bundle` is for both.
        "server-ca" | "etcd-serving-ca" => Some(&[Role::Serving]),
        "front-proxy-ca" | "request-header-ca" | "client-ca" => None,
        _ => Some(&[Role::Peer, Role::Serving]),
    }
}

/// `None` for a client's certificate, or another program's.
fn leaf_role(title: &str, leaf: &Certificate) -> Option<Role> {
    let is_others = ["client", "apiserver", "kubelet"].iter().any(|word| has_word(title, word));
    let by_title = role_and_node(title).map(|(role, _)| role).or(role_named_in(title));
    if by_title.is_some() && (leaf.may_serve || !is_others) {
        return by_title;
    }
    if is_others || !leaf.may_serve {
        return None;
    }
    role_named_in(&leaf.common_name).or(Some(Role::Peer))
}

fn role_named_in(text: &str) -> Option<Role> {
    const WORDS: [(&str, Role); 6] = [
        ("metric", Role::Metrics),
        ("metrics", Role::Metrics),
        ("peer", Role::Peer),
        ("peers", Role::Peer),
        ("server", Role::Serving),
        ("serving", Role::Serving),
    ];
    WORDS.into_iter().find(|(word, _)| has_word(text, word)).map(|(_, role)| role)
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

    #[test]
    fn other_programs_files_on_a_node_are_left_out() {
        let file = |path, issuer: &str| {
            let mut cert = Certificate::forecast(Vec::new(), Vec::new());
            cert.issuer_name = issuer.to_owned();
            File { path, certificates: vec![cert] }
        };
        let cases = [
            ("etc/kubernetes/a.crt", "own-ca", true),
            ("etc/kubernetes/a.crt", "etcd-ca", true),
            ("etc/kubernetes/a.crt", "other-ca", false),
            ("etc/kubernetes/peer.crt", "other-ca", true),
            ("ticket/a.crt", "other-ca", true),
        ];
        for (path, issuer, is_kept) in cases {
            let kept = of_etcd(vec![file("pki/etcd/server.crt", "own-ca"), file(path, issuer)]);
            assert_eq!(kept.len() == 2, is_kept, "{path} {issuer}");
        }
    }
}
