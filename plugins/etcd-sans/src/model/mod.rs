//! The cluster as the evidence shows it: each member with its node, certificates and trusted CAs.

pub mod authorities;
mod files;
mod holdings;
pub mod links;
mod member;
pub mod quorum;
mod roster;

pub use files::owner_by_path;
pub use holdings::{Held, Place, Role, secret_name};
pub use member::Member;
pub use roster::{MemberSource, Roster};
use schemars::JsonSchema;
use serde::Serialize;

use crate::evidence::Evidence;

/// What installed etcd, which decides how a certificate is replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    OpenShift,
    Kubeadm,
    K3s,
    Rke2,
    Other,
}

#[derive(Debug, Clone)]
pub struct Model<'a> {
    pub roster: Roster,
    pub members: Vec<Member<'a>>,
    /// Certificates that are no member's.
    pub strays: Vec<Held>,
    /// Certificates that could not be parsed.
    pub damage: Vec<String>,
    pub layout: Layout,
}

impl<'a> Model<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        let roster = Roster::read(evidence);
        let mut damage = Vec::new();
        let files = files::read(evidence, &mut damage);
        let mut found = holdings::stored(evidence, &mut damage);
        found.extend(files.leaves);
        found.extend(holdings::served(evidence, &mut damage));

        let layout = layout(evidence, &found);
        let mut members = member::place_all(&roster, evidence, &found);
        let strays = holdings::hand_out(found, &mut members);
        authorities::hand_out(evidence, &files.authorities, &mut members);
        Self { roster, members, strays, damage, layout }
    }
}

fn layout(evidence: &Evidence, found: &[Held]) -> Layout {
    let pods = evidence.pods();
    let is_in_a_path = |part: &str| {
        let flags =
            pods.iter().flat_map(|pod| [pod.flag("config-file"), pod.flag("peer-cert-file")]);
        flags.flatten().any(|path| path.contains(part))
            || found.iter().any(|held| held.place == Place::File && held.origin.contains(part))
    };
    let is_annotated =
        |key| evidence.nodes.known().iter().any(|node| node.metadata.annotation(key).is_some());
    if pods.iter().any(|pod| pod.is_openshift())
        || found.iter().any(|held| held.node.is_some())
        || evidence.config_map("etcd-endpoints").is_some()
        || is_in_a_path("system:etcd-")
    {
        Layout::OpenShift
    } else if is_annotated(member::RKE2_NAME) || is_in_a_path("rke2/") {
        Layout::Rke2
    } else if is_annotated(member::K3S_NAME) || is_in_a_path("peer-server-client") {
        Layout::K3s
    } else if is_in_a_path("pki/etcd/")
        || pods.iter().any(|pod| pod.metadata.label("component") == Some("etcd"))
        || found.iter().any(|held| held.chain.leaf.issuer_name == "etcd-ca")
    {
        Layout::Kubeadm
    } else {
        Layout::Other
    }
}
