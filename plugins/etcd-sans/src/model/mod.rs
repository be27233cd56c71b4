//! What the evidence means: each member with its node and certificates, the links between the
//! members, quorum, and the fix.

pub mod authorities;
mod certificates;
pub mod dates;
mod files;
pub mod fix;
pub mod goal;
pub mod guards;
pub mod links;
pub mod logs;
mod member;
mod membership;
pub mod quorum;
pub mod reissue;

pub use certificates::{Location, MemberCertificate, Role};
use dates::AsOf;
use links::Link;
pub use member::{Down, Member};
pub use membership::{MemberSource, Membership};
use quorum::Quorum;
use schemars::JsonSchema;
use serde::Serialize;
use triage::{Context, Missing};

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

/// The etcd cluster, judged.
#[derive(Debug, Clone)]
pub struct Etcd<'a> {
    pub evidence: &'a Evidence,
    pub as_of: AsOf,
    pub layout: Layout,
    pub membership: Membership,
    pub members: Vec<Member<'a>>,
    /// Certificates that are no member's.
    pub unowned: Vec<MemberCertificate>,
    /// Certificates that could not be parsed.
    pub damaged: Vec<Missing>,
    pub links: Vec<Link>,
    /// `None` if there may be more members than are known.
    pub quorum: Option<Quorum>,
}

impl<'a> Etcd<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Self {
        let (membership, as_of) = (Membership::of(evidence), AsOf::new(context));
        let mut damaged = Vec::new();
        let files = files::read(evidence, &mut damaged);
        let mut found = certificates::stored(evidence, &mut damaged);
        found.extend(files.leaves);
        found.extend(certificates::served(evidence, &mut damaged));

        let layout = layout(evidence, &found);
        let mut members = member::place_all(&membership, evidence, &found);
        let unowned = certificates::assign(found, &mut members);
        authorities::assign(evidence, &files.authorities, &mut members);
        let links = links::judge_all(&members, as_of);
        let quorum = membership.listed.is_complete().then(|| Quorum::judge(&members, &links));
        Self { evidence, as_of, layout, membership, members, unowned, damaged, links, quorum }
    }

    /// The members that need a certificate of this role, and have none that is known.
    pub fn without_certificate(&self, role: Role) -> Vec<&Member<'a>> {
        let needs = |member: &Member| match role {
            Role::Peer => member.needs_peer_certificate(),
            _ => member.tls_urls(role).next().is_some(),
        };
        self.members
            .iter()
            .filter(|member| needs(member) && member.in_use(role).is_none())
            .collect()
    }
}

fn layout(evidence: &Evidence, found: &[MemberCertificate]) -> Layout {
    let pods = evidence.pods();
    let is_in_a_path = |part: &str| {
        let flags =
            pods.iter().flat_map(|pod| [pod.flag("config-file"), pod.flag("peer-cert-file")]);
        flags.flatten().any(|path| path.contains(part))
            || found
                .iter()
                .any(|cert| cert.location == Location::File && cert.origin.contains(part))
    };
    let is_annotated =
        |key| evidence.nodes.known().iter().any(|node| node.metadata.annotation(key).is_some());
    if pods.iter().any(|pod| pod.is_openshift())
        || found.iter().any(|cert| cert.node.is_some())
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
        || found.iter().any(|cert| cert.chain.leaf.issuer_name == "etcd-ca")
    {
        Layout::Kubeadm
    } else {
        Layout::Other
    }
}
