//! The CAs that each member trusts.

use super::files::{self, AuthorityFile};
use super::{Location, Member, Role};
use crate::evidence::Evidence;
use triage_health::certificate::{self, Certificate, Trust};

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

/// By role. None means that they are not known.
#[derive(Debug, Clone, Default)]
pub struct Roots([Vec<Certificate>; 3]);

impl Roots {
    pub fn of(&self, role: Role) -> &[Certificate] {
        &self.0[role as usize]
    }
}

/// A member trusts the CA files beside its own certificates; failing those, the cluster's bundle;
/// and failing that, whatever the others trust.
pub(super) fn assign(evidence: &Evidence, files: &[AuthorityFile], members: &mut [Member]) {
    let owners: Vec<Option<usize>> =
        files.iter().map(|file| files::owner_by_path(&file.path, members)).collect();
    for role in Role::ALL {
        let files = || files.iter().zip(&owners).filter(|(file, _)| file.roles.contains(&role));
        let common = bundle(evidence, role)
            .or_else(|| merged(files().map(|(file, _)| file)))
            .or_else(|| cacert(evidence, role, members));
        for (at, member) in members.iter_mut().enumerate() {
            let is_beside = |path| {
                let mut own =
                    member.certificates.iter().filter(|cert| cert.location == Location::File);
                own.any(|cert| files::folder(&cert.origin) == files::folder(path))
            };
            let own =
                files().filter(|(file, owner)| owner.map_or(is_beside(&file.path), |it| it == at));
            let roots = merged(own.map(|(file, _)| file)).or_else(|| common.clone());
            member.roots.0[role as usize] = roots.unwrap_or_default();
        }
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
