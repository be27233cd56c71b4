//! Which component a CSR belongs to, when it is not a kubelet's.

use crate::evidence::csr::Csr;
use crate::evidence::identity::NODE_PREFIX;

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
    /// The requester chooses the subject. So a subject counts only if the requester matches it.
    pub fn of(csr: &Csr) -> Self {
        let is_acm = csr.requester.starts_with("system:open-cluster-management:")
            || csr.meta.label("open-cluster-management.io/cluster-name").is_some();
        match csr.signer.as_str() {
            "network.openshift.io/signer" => Self::OvnIpsec,
            signer if signer.starts_with("hypershift.openshift.io/") => Self::HyperShift,
            API_CLIENT_SIGNER if is_from_agent(csr, "system:ovn-node:") => Self::Ovn,
            API_CLIENT_SIGNER if is_from_agent(csr, "system:multus:") => Self::Multus,
            signer => match csr.requester.as_str() {
                MONITORING => Self::Monitoring,
                AUTHENTICATION => Self::Authentication,
                _ if is_acm => Self::Acm,
                _ if signer == API_CLIENT_SIGNER => Self::ApiClient,
                _ => Self::Unknown,
            },
        }
    }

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

/// Whether it asks for a node's agent, as that agent or as the node.
fn is_from_agent(csr: &Csr, prefix: &str) -> bool {
    let Some(node) = csr.common_name().strip_prefix(prefix) else { return false };
    [prefix, NODE_PREFIX].iter().any(|own| csr.requester.strip_prefix(own) == Some(node))
}
