//! Which component a CSR belongs to, when it is not a kubelet's.

use super::reason::Reason;
use crate::evidence::csr::{Csr, NODE_PREFIX, NODES_GROUP};

const API_CLIENT_SIGNER: &str = "kubernetes.io/kube-apiserver-client";
const MONITORING: &str = "system:serviceaccount:openshift-monitoring:cluster-monitoring-operator";
const AUTHENTICATION: &str =
    "system:serviceaccount:openshift-authentication-operator:authentication-operator";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Component {
    OvnIpsec,
    HyperShift,
    Ovn,
    Multus,
    Monitoring,
    Authentication,
    Acm,
    ApiClient,
    Unknown,
}

impl Component {
    /// The ClusterOperator that it belongs to, if its CSRs are approved automatically.
    pub fn operator(self) -> Option<&'static str> {
        match self {
            Self::OvnIpsec | Self::Ovn | Self::Multus => Some("network"),
            Self::Monitoring => Some("monitoring"),
            Self::Authentication => Some("authentication"),
            Self::HyperShift | Self::Acm | Self::ApiClient | Self::Unknown => None,
        }
    }
}

pub fn reasons(csr: &Csr) -> Vec<Reason<'_>> {
    let component = component(csr);
    let powerful = (csr.request.iter().flat_map(|request| &request.organizations))
        .filter(|group| [NODES_GROUP, "system:masters"].contains(&group.as_str()))
        .map(|group| Reason::PowerfulGroup(component, group));
    std::iter::once(Reason::NotFromKubelet(component)).chain(powerful).collect()
}

/// The requester chooses the subject. So a subject counts only if the requester matches it.
fn component(csr: &Csr) -> Component {
    let (signer, requester) = (csr.signer.as_str(), csr.requester.as_str());
    let is_agent = |prefix: &str| {
        csr.common_name().strip_prefix(prefix).is_some_and(|node| {
            [prefix, NODE_PREFIX].iter().any(|own| requester.strip_prefix(own) == Some(node))
        })
    };
    let is_acm = requester.starts_with("system:open-cluster-management:")
        || csr.meta.label("open-cluster-management.io/cluster-name").is_some();
    match (signer, requester) {
        ("network.openshift.io/signer", _) => Component::OvnIpsec,
        _ if signer.starts_with("hypershift.openshift.io/") => Component::HyperShift,
        (API_CLIENT_SIGNER, _) if is_agent("system:ovn-node:") => Component::Ovn,
        (API_CLIENT_SIGNER, _) if is_agent("system:multus:") => Component::Multus,
        (_, MONITORING) => Component::Monitoring,
        (_, AUTHENTICATION) => Component::Authentication,
        _ if is_acm => Component::Acm,
        (API_CLIENT_SIGNER, _) => Component::ApiClient,
        _ => Component::Unknown,
    }
}
