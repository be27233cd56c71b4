//! The CAs that each member trusts.

use triage_health::certificate::{self, Certificate, Trust};

use super::certificate::Role;
use super::files::AuthorityFile;
use super::member::Member;
use super::owners::owner_by_path;
use super::paths::folder;
use crate::evidence::Evidence;

/// OpenShift's ConfigMaps and their keys. For each role, the first that exists counts: an updated
/// cluster keeps those of earlier releases.
const BUNDLES: [(Role, &str, &str); 6] = [
    (Role::Peer, "etcd-all-bundles", "server-ca-bundle.crt"),
    (Role::Peer, "etcd-peer-client-ca", "ca-bundle.crt"),
    (Role::Serving, "etcd-all-bundles", "server-ca-bundle.crt"),
    (Role::Serving, "etcd-serving-ca", "ca-bundle.crt"),
    (Role::Metrics, "etcd-all-bundles", "metrics-ca-bundle.crt"),
    (Role::Metrics, "etcd-metrics-proxy-serving-ca", "ca-bundle.crt"),
];

pub fn is_bundle(name: &str) -> bool {
    BUNDLES.iter().any(|(_, bundle, _)| *bundle == name)
}

/// A member trusts the CA files beside its own certificates; failing those, the cluster's bundle;
/// and failing that, whatever the others trust.
pub(super) fn assign(evidence: &Evidence, files: &[AuthorityFile], members: &mut [Member]) {
    for role in Role::ALL {
        let files = Vec::from_iter(files.iter().filter(|file| file.roles.contains(&role)));
        let common = bundle(evidence, role)
            .or_else(|| merged(files.iter().copied()))
            .or_else(|| cacert(evidence, role, members));
        for at in 0..members.len() {
            let own = merged(files.iter().copied().filter(|file| is_of_member(file, at, members)));
            members[at].roots.0[role as usize] = own.or(common.clone()).unwrap_or_default();
        }
    }
}

fn is_of_member(file: &AuthorityFile, at: usize, members: &[Member]) -> bool {
    match owner_by_path(&file.path, members) {
        Some(owner) => owner == at,
        None => members[at].files().any(|cert| folder(&cert.origin) == folder(&file.path)),
    }
}

fn merged<'a>(files: impl Iterator<Item = &'a AuthorityFile>) -> Option<Vec<Certificate>> {
    let mut roots: Vec<Certificate> = files.flat_map(|file| file.certificates.clone()).collect();
    roots.dedup();
    Some(roots).filter(|roots| !roots.is_empty())
}

fn bundle(evidence: &Evidence, role: Role) -> Option<Vec<Certificate>> {
    let mut bundles = BUNDLES.iter().filter(|(of, ..)| *of == role);
    let pem = bundles.find_map(|(_, name, key)| evidence.config_map(name)?.data.get(*key))?;
    certificate::parse(pem).ok()
}

/// `--cacert` is for the port that was asked, and k3s has another CA for each. So it stands for a
/// role only if it signed some certificate of that role.
fn cacert(evidence: &Evidence, role: Role, members: &[Member]) -> Option<Vec<Certificate>> {
    let roots = certificate::parse(&evidence.cacert.known().first()?.content.pem).ok()?;
    let mut chains = members.iter().filter_map(|member| member.in_use(role));
    chains.any(|cert| matches!(cert.chain.trust(&roots), Trust::Until(_))).then_some(roots)
}
