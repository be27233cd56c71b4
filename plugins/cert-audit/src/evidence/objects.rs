//! The slim shape of each kind.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use triage_health::certificate::{self, Certificate, Chain};
use triage_health::graph::kinds::{Conditions, ServiceName};
use triage_health::object::or_default;

pub const MANAGED_NAMESPACE: &str = "openshift-config-managed";
pub const CONFIG_NAMESPACE: &str = "openshift-config";
pub const INGRESS_NAMESPACE: &str = "openshift-ingress";
pub const INGRESS_OPERATOR_NAMESPACE: &str = "openshift-ingress-operator";
pub const ETCD_NAMESPACE: &str = "openshift-etcd";
pub const SYSTEM_NAMESPACE: &str = "kube-system";

pub const SERVER_CA: &str = "kube-apiserver-server-ca";
pub const CLIENT_CA: &str = "kube-apiserver-client-ca";
pub const AGGREGATOR_CA: &str = "kube-apiserver-aggregator-client-ca";
pub const SERVICE_CA: &str = "service-ca";
/// It has the default ingress certificate itself.
pub const INGRESS_BUNDLE: &str = "default-ingress-cert";
/// The public roots, and the Proxy's.
pub const TRUSTED_BUNDLE: &str = "trusted-ca-bundle";
pub const PLATFORM_BUNDLES: [&str; 5] =
    [SERVER_CA, CLIENT_CA, AGGREGATOR_CA, SERVICE_CA, INGRESS_BUNDLE];
/// In `kube-system`. It has the client CAs of any cluster.
pub const AUTHENTICATION_BUNDLE: &str = "extension-apiserver-authentication";
/// It has a key for each certificate of each member that etcd has now.
pub const ETCD_MEMBERS_SECRET: &str = "etcd-all-certs";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Name {
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub namespace: String,
}

impl Name {
    pub fn is(&self, namespace: &str, name: &str) -> bool {
        self.name == name && self.namespace == namespace
    }
}

/// It is enough to know that it exists.
#[derive(Debug, Default, Deserialize)]
pub struct Present {}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Secret {
    pub metadata: SecretMeta,
    #[serde(deserialize_with = "or_default")]
    data: BTreeMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct SecretMeta {
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub namespace: String,
    #[serde(deserialize_with = "or_default")]
    pub annotations: Marks,
}

/// The annotations that say who renews a Secret.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// An operator rotates it by this date, and not by the certificate's own.
    #[serde(rename = "auth.openshift.io/certificate-not-after")]
    pub not_after: Option<String>,
    #[serde(rename = "certificates.openshift.io/refresh-period")]
    refresh_period: Option<String>,
    #[serde(rename = "service.beta.openshift.io/originating-service-name")]
    service: Option<String>,
    #[serde(rename = "service.alpha.openshift.io/originating-service-name")]
    alpha_service: Option<String>,
    #[serde(rename = "cert-manager.io/certificate-name")]
    pub cert_manager: Option<String>,
}

impl SecretMeta {
    pub fn is(&self, namespace: &str, name: &str) -> bool {
        self.name == name && self.namespace == namespace
    }
}

impl Marks {
    pub fn refresh_period(&self) -> Option<SignedDuration> {
        self.refresh_period.as_ref()?.parse().ok().filter(SignedDuration::is_positive)
    }

    /// The Service that the service CA issued it for.
    pub fn service(&self) -> Option<&str> {
        self.service.as_deref().or(self.alpha_service.as_deref())
    }
}

impl Secret {
    /// Tokens, pull secrets and Helm's releases are most of a dump's Secrets, and have no `tls.crt`.
    pub fn may_have_certificate(name: &str) -> bool {
        let is_drawn = |word: &str| word.len() == 5 && !word.contains(['a', 'e', 'i', 'o', 'u']);
        let is_generated = name.rsplit_once('-').is_some_and(|(start, end)| {
            (start.ends_with("-token") || start.ends_with("-dockercfg")) && is_drawn(end)
        });
        !is_generated && !name.starts_with("sh.helm.release.")
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.data.contains_key(key)
    }

    /// Its `tls.crt`, if that can be read.
    pub fn chain(&self) -> Option<Chain> {
        Chain::new(decoded(self.data.get("tls.crt")?))
    }
}

/// The certificates in a base64 value.
pub fn decoded(base64: &str) -> Vec<Certificate> {
    let pem = BASE64_STANDARD.decode(base64).unwrap_or_default();
    certificate::parse_leniently(&triage_text::from_bytes(&pem))
}

/// A ConfigMap.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Bundle {
    pub metadata: Name,
    #[serde(deserialize_with = "or_default")]
    data: BTreeMap<String, String>,
}

impl Bundle {
    /// Each key's certificates.
    pub fn each(&self) -> impl Iterator<Item = (&str, Vec<Certificate>)> {
        self.data.iter().map(|(key, pem)| (key.as_str(), certificate::parse_leniently(pem)))
    }

    pub fn certificates(&self) -> Vec<Certificate> {
        self.each().flat_map(|(_, certificates)| certificates).collect()
    }
}

/// An object in a namespace that the field implies.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reference {
    #[serde(deserialize_with = "or_default")]
    name: String,
}

impl Reference {
    pub fn name(&self) -> Option<&str> {
        (!self.name.is_empty()).then_some(&self.name)
    }
}

/// A configuration of which only the spec is read.
#[derive(Debug, Default, Deserialize)]
#[serde(bound = "S: Default + Deserialize<'de>")]
pub struct Config<S> {
    #[serde(default, deserialize_with = "or_default")]
    pub spec: S,
}

pub type Proxy = Config<ProxySpec>;
pub type ApiServerConfig = Config<ApiServerSpec>;
pub type IngressConfig = Config<IngressSpec>;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ProxySpec {
    #[serde(rename = "trustedCA", deserialize_with = "or_default")]
    pub trusted_ca: Reference,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ApiServerSpec {
    #[serde(deserialize_with = "or_default")]
    pub serving_certs: ServingCerts,
    #[serde(rename = "clientCA", deserialize_with = "or_default")]
    pub client_ca: Reference,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ServingCerts {
    #[serde(deserialize_with = "or_default")]
    pub named_certificates: Vec<NamedCertificate>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NamedCertificate {
    #[serde(deserialize_with = "or_default")]
    pub names: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub serving_certificate: Reference,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct IngressSpec {
    #[serde(deserialize_with = "or_default")]
    pub component_routes: Vec<ComponentRoute>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ComponentRoute {
    pub name: String,
    pub hostname: String,
    #[serde(deserialize_with = "or_default")]
    pub serving_cert_key_pair_secret: Reference,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct IngressController {
    pub metadata: Name,
    #[serde(deserialize_with = "or_default")]
    pub spec: ControllerSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: ControllerStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ControllerSpec {
    #[serde(deserialize_with = "or_default")]
    pub default_certificate: Reference,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ControllerStatus {
    pub domain: Option<String>,
}

impl IngressController {
    /// In `openshift-ingress`.
    pub fn secret_name(&self) -> String {
        match self.spec.default_certificate.name() {
            Some(custom) => custom.to_owned(),
            None => format!("router-certs-{}", self.metadata.name),
        }
    }
}

/// A ClusterOperator.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Operator {
    pub metadata: Name,
    #[serde(deserialize_with = "or_default")]
    pub status: Conditions,
}

impl Operator {
    /// These fetch a route, and so check the ingress certificate.
    pub const OF_ROUTES: [&str; 3] = ["authentication", "console", "ingress"];
    const THAT_ROTATE: [&str; 6] = [
        "etcd",
        "kube-apiserver",
        "kube-controller-manager",
        "machine-config",
        "network",
        "service-ca",
    ];

    pub fn is_read(name: &str) -> bool {
        Self::OF_ROUTES.contains(&name) || Self::THAT_ROTATE.contains(&name)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct WebhookBundles {
    pub metadata: Name,
    #[serde(deserialize_with = "or_default")]
    pub webhooks: Vec<WebhookBundle>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WebhookBundle {
    #[serde(deserialize_with = "or_default")]
    pub client_config: Endpoint,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ApiService {
    pub metadata: Name,
    #[serde(deserialize_with = "or_default")]
    pub spec: Endpoint,
}

/// What the API server calls, and the CAs that it checks it by.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Endpoint {
    pub service: Option<ServiceName>,
    #[serde(deserialize_with = "or_default")]
    pub ca_bundle: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: Name,
    #[serde(deserialize_with = "or_default")]
    status: PodStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodStatus {
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct ContainerStatus {
    #[serde(deserialize_with = "or_default")]
    state: ContainerState,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct ContainerState {
    #[serde(deserialize_with = "or_default")]
    running: Running,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Running {
    started_at: Option<Timestamp>,
}

impl Pod {
    /// These read the certificate in their kubeconfig only when they start.
    pub fn is_read(name: &str) -> bool {
        name.starts_with("kube-controller-manager-") || name.starts_with("kube-scheduler-")
    }

    pub fn running_since(&self) -> Option<Timestamp> {
        self.status.container_statuses.first()?.state.running.started_at
    }
}

/// The EndpointSlice of the API servers.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ApiServers {
    #[serde(deserialize_with = "or_default")]
    endpoints: Vec<Addresses>,
    #[serde(deserialize_with = "or_default")]
    ports: Vec<Port>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Addresses {
    #[serde(deserialize_with = "or_default")]
    addresses: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Port {
    port: Option<u16>,
}

impl ApiServers {
    pub fn addresses(&self) -> Vec<(&str, u16)> {
        let Some(port) = self.ports.iter().find_map(|own| own.port) else { return Vec::new() };
        let hosts = self.endpoints.iter().filter_map(|endpoint| endpoint.addresses.first());
        hosts.map(|host| (host.as_str(), port)).collect()
    }
}
