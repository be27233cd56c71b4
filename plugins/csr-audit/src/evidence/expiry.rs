//! The certificates of the nodes and of their signers, from sources that need no Secret.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde::Deserialize;
use triage_client::{Answer, Missing, TextKind, Weight};
use triage_health::object::{
    Address, ClusterVersion, Condition, ConfigMap, Infrastructure, Meta, Topology, or_default,
};
use x509_parser::pem::Pem;

use super::csr::{NODE_PREFIX, NODES_GROUP};
use super::pkcs10::parse_request;
use crate::catalogue::{CLIENT_SIGNER, KubeletCert, SERVING_SIGNER};

/// Only `--probe` gives one. Its origin is the node's name.
pub const SERVED: TextKind = TextKind {
    name: "kubelet-certificate",
    what: "kubelet's serving certificate",
    needles: &[],
    pod_logs: |_| false,
    recognises: |_| false,
    weight: Weight::Needed,
    to_save: str::to_owned,
};

#[derive(Default)]
pub struct ExpiryEvidence {
    pub csrs: Answer<IssuedCsr>,
    pub nodes: Answer<Kubelet>,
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
        let topology = self.infrastructure.first().map(|it| it.status.control_plane_topology);
        matches!(self.version.missing(), Some(Missing::NotServed(_)))
            || topology == Some(Topology::External)
    }
}

#[derive(Debug, Clone)]
pub struct Certificate {
    pub common_name: String,
    is_in_nodes_group: bool,
    pub not_before: Timestamp,
    pub not_after: Timestamp,
}

impl Certificate {
    /// Each certificate of a PEM bundle, or `None` if any of them is damaged.
    pub fn bundle(pem: &[u8]) -> Option<Vec<Self>> {
        Pem::iter_from_buffer(pem).map(|block| Self::of(&block.ok()?)).collect()
    }

    pub fn first(pem: &[u8]) -> Option<Self> {
        Self::of(&Pem::iter_from_buffer(pem).next()?.ok()?)
    }

    fn of(block: &Pem) -> Option<Self> {
        let parsed = block.parse_x509().ok()?;
        let (subject, validity) = (parsed.subject(), parsed.validity());
        let name = subject.iter_common_name().last().and_then(|name| name.as_str().ok());
        Some(Self {
            common_name: name.unwrap_or_default().to_owned(),
            is_in_nodes_group: subject.iter_organization().any(|it| it.as_str() == Ok(NODES_GROUP)),
            not_before: Timestamp::from_second(validity.not_before.timestamp()).ok()?,
            not_after: Timestamp::from_second(validity.not_after.timestamp())
                .unwrap_or(Timestamp::MAX),
        })
    }

    /// `None` for a certificate that a kubelet made itself, or that was put on its host.
    pub fn node(&self) -> Option<&str> {
        self.common_name.strip_prefix(NODE_PREFIX).filter(|_| self.is_in_nodes_group)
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
        let cert = match spec.signer_name.as_deref() {
            Some(CLIENT_SIGNER) => Some(KubeletCert::Client),
            Some(SERVING_SIGNER) => Some(KubeletCert::Serving),
            _ => None,
        };
        let is_waiting = cert.is_some() && status.certificate.is_none();
        let pem = cert.and(status.certificate).and_then(|it| BASE64_STANDARD.decode(it).ok());
        Self {
            requester: spec.username.unwrap_or_default(),
            created: metadata.creation_timestamp,
            cert,
            certificate: pem.and_then(|pem| Certificate::first(&pem)),
            waiting_node: if is_waiting { spec.request.as_deref().and_then(node_in) } else { None },
        }
    }
}

fn node_in(request: &str) -> Option<String> {
    let pem = BASE64_STANDARD.decode(request.trim()).ok()?;
    let request = parse_request(&String::from_utf8_lossy(&pem)).ok()?;
    Some(request.common_name.strip_prefix(NODE_PREFIX)?.to_owned())
}

/// A Node, with where its kubelet listens.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Kubelet {
    pub metadata: Meta,
    pub status: KubeletStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct KubeletStatus {
    #[serde(deserialize_with = "or_default")]
    pub addresses: Vec<Address>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    daemon_endpoints: Endpoints,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Endpoints {
    kubelet_endpoint: Endpoint,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Endpoint {
    port: u16,
}

impl Kubelet {
    pub fn port(&self) -> u16 {
        match self.status.daemon_endpoints.kubelet_endpoint.port {
            0 => 10250,
            port => port,
        }
    }
}

/// A MachineConfigPool, which lists the signers' dates from OpenShift 4.14.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pool {
    #[serde(deserialize_with = "or_default")]
    pub status: PoolStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PoolStatus {
    #[serde(deserialize_with = "or_default")]
    pub cert_expirys: Vec<CertExpiry>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct CertExpiry {
    subject: String,
    expiry: Option<String>,
}

impl CertExpiry {
    /// The common name, and when it expires.
    pub fn dated(&self) -> Option<(&str, Timestamp)> {
        let name = self.subject.split(',').find_map(|part| part.strip_prefix("CN="))?;
        Some((name, self.expiry.as_ref()?.parse().ok()?))
    }
}
