//! What installed etcd.

use schemars::JsonSchema;
use serde::Serialize;

use super::placement::{K3S_NAME, RKE2_NAME};
use super::{Location, MemberCertificate};
use crate::evidence::pod::EtcdPod;
use crate::evidence::{Evidence, member_list};

/// What installed etcd, which decides how a certificate is replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    OpenShift,
    Kubeadm,
    K3s,
    Rke2,
    Talos,
    Other,
}

impl Layout {
    pub(super) fn of(evidence: &Evidence, found: &[MemberCertificate]) -> Self {
        let pods = evidence.pods();
        let flags =
            pods.iter().flat_map(|pod| [pod.flag("config-file"), pod.flag("peer-cert-file")]);
        let mut paths = Vec::from_iter(flags.flatten());
        paths
            .extend(evidence.certificate_files.known().iter().map(|file| file.origin.name.clone()));
        let is_in_a_path = |part: &str| paths.iter().any(|path| path.contains(part));
        let nodes = evidence.nodes.known().iter();
        let keys = Vec::from_iter(nodes.flat_map(|node| node.metadata.annotations.keys()));
        let is_annotated = |part: &str| keys.iter().any(|key| key.contains(part));
        let mut writers = evidence.logs.known().iter().flat_map(|log| log.content.writers.values());
        let has_k3s_log = writers.any(|writer| writer.is_k3s);
        if pods.iter().any(|pod| pod.is_openshift())
            || found.iter().any(|cert| cert.node.is_some())
            || evidence.config_map("etcd-endpoints").is_some()
            || evidence.operator.first().is_some()
            || is_in_a_path("system:etcd-")
        {
            Self::OpenShift
        } else if is_annotated(RKE2_NAME) || is_in_a_path("rke2/") {
            Self::Rke2
        } else if is_annotated(K3S_NAME) || is_in_a_path("peer-server-client") || has_k3s_log {
            Self::K3s
        } else if is_annotated("talos.dev/")
            || evidence.list_texts().any(|text| member_list::is_from_talos(&text.content.0))
        {
            Self::Talos
        } else if !is_in_a_path("k0s/")
            && (is_in_a_path("kubernetes/pki/")
                || pods.iter().any(|pod| is_kubeadms_pod(pod))
                || found.iter().any(is_kubeadms_certificate))
        {
            Self::Kubeadm
        } else {
            Self::Other
        }
    }
}

fn is_kubeadms_pod(pod: &EtcdPod) -> bool {
    let has_its_files = pod.flag("peer-cert-file").is_none_or(|path| path.contains("pki/etcd/"));
    pod.metadata.annotations.keys().any(|key| key.starts_with("kubeadm.kubernetes.io/"))
        || (pod.metadata.label("component") == Some("etcd") && has_its_files)
}

/// Kubespray and k0s name their CA `etcd-ca` too. kubeadm names its files after their role, and the
/// leaf after the node.
fn is_kubeadms_certificate(cert: &MemberCertificate) -> bool {
    let leaf = &cert.chain.leaf;
    let has_its_name = match cert.location {
        Location::File => ["peer.crt", "server.crt"].iter().any(|name| cert.origin.ends_with(name)),
        _ => leaf.dns_names.contains(&leaf.common_name),
    };
    leaf.issuer_name == "etcd-ca" && has_its_name
}
