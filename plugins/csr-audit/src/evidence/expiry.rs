//! The certificates of the nodes and of their signers, from sources that need no Secret.

use jiff::Timestamp;
use serde::Deserialize;
use triage_client::{Answer, Missing, TextKind, Weight};
use triage_health::certificate::{Certificate, Pool};
use triage_health::object::{
    ClusterVersion, ConfigMap, Infrastructure, Meta, Node, Topology, or_default,
};

use super::certificate;
use super::identity::NODE_PREFIX;
use super::pkcs10::decode_request;
use crate::catalogue::KubeletCert;

/// Only `--probe` gives one. Its origin is the node's name.
pub const SERVED: TextKind =
    TextKind::supplied("kubelet-certificate", "kubelet's serving certificate", Weight::Needed);

#[derive(Default)]
pub struct ExpiryEvidence {
    pub csrs: Answer<IssuedCsr>,
    pub nodes: Answer<Node>,
    /// `csr-controller-ca`, and the copy that a must-gather has.
    pub signer_bundles: [Answer<ConfigMap>; 2],
    /// `kube-apiserver-to-kubelet-client-ca`.
    pub limit_bundle: Answer<ConfigMap>,
    pub pools: Answer<Pool>,
    pub version: Answer<ClusterVersion>,
    pub infrastructure: Answer<Infrastructure>,
    /// Each node's name, and what its kubelet served.
    pub served: Answer<(String, Certificate)>,
}

impl ExpiryEvidence {
    /// It is plain Kubernetes or a hosted cluster, so OpenShift's signers are not in it.
    pub fn lacks_signers(&self) -> bool {
        let topology = self.infrastructure.first().map(|found| found.status.control_plane_topology);
        matches!(self.version.missing(), Some(Missing::NotServed(_)))
            || topology == Some(Topology::External)
    }
}

/// Of a CSR, only what it was issued, or that it still waits.
#[derive(Debug, Deserialize)]
#[serde(from = "WireCsr")]
pub struct IssuedCsr {
    pub requester: String,
    pub created: Option<Timestamp>,
    pub cert: Option<KubeletCert>,
    pub certificate: Option<Certificate>,
    /// The node that it asks for, if it has no certificate.
    pub waiting_node: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireCsr {
    metadata: Meta,
    spec: WireSpec,
    #[serde(deserialize_with = "or_default")]
    status: WireStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireSpec {
    request: Option<String>,
    signer_name: Option<String>,
    username: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireStatus {
    certificate: Option<String>,
}

impl From<WireCsr> for IssuedCsr {
    fn from(WireCsr { metadata, spec, status }: WireCsr) -> Self {
        let mut csr = Self {
            requester: spec.username.unwrap_or_default(),
            created: metadata.creation_timestamp,
            cert: spec.signer_name.as_deref().and_then(KubeletCert::of_signer),
            certificate: None,
            waiting_node: None,
        };
        if csr.cert.is_some() {
            match status.certificate {
                Some(base64) => csr.certificate = certificate::issued(&base64),
                None => csr.waiting_node = spec.request.as_deref().and_then(node_in),
            }
        }
        csr
    }
}

fn node_in(request: &str) -> Option<String> {
    let request = decode_request(request).ok()?;
    Some(request.common_name.strip_prefix(NODE_PREFIX)?.to_owned())
}
