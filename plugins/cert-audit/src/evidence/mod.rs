//! What was read. None of it holds a key.

pub mod kubeconfig;
pub mod objects;
pub mod texts;

use triage_client::cluster::Handshake;
use triage_health::certificate::Certificate;
use triage_health::certificate::Pool;
use triage_health::graph::kinds::{Event, WebhookConfiguration};
use triage_health::object::Infrastructure;

use self::kubeconfig::Kubeconfig;
use self::objects::{
    ApiServerConfig, ApiService, Bundle, IngressConfig, IngressController, Operator, Pod, Proxy,
    Secret, WebhookBundles,
};
use self::texts::{InsightsCertificate, Probe, Refusal};

/// The objects, which are only lent: a second stage looks at them before they are claimed.
#[derive(Default)]
pub struct Objects<'a> {
    pub secrets: Vec<&'a Secret>,
    /// The ConfigMaps of `openshift-config-managed`, `openshift-config` and `kube-system`.
    pub bundles: Vec<&'a Bundle>,
    pub has_kubeadm_config: bool,
    pub infrastructure: Option<&'a Infrastructure>,
    pub api_server: Option<&'a ApiServerConfig>,
    pub proxy: Option<&'a Proxy>,
    pub ingress: Option<&'a IngressConfig>,
    pub ingress_controllers: Vec<&'a IngressController>,
    pub operators: Vec<&'a Operator>,
    pub pools: Vec<&'a Pool>,
    pub webhooks: Vec<Webhooks<'a>>,
    pub api_services: Vec<&'a ApiService>,
    pub pods: Vec<&'a Pod>,
    pub events: Vec<&'a Event>,
}

/// One webhook configuration, in its two shapes.
pub struct Webhooks<'a> {
    /// As kubectl spells it.
    pub kind: &'static str,
    pub rules: &'a WebhookConfiguration,
    pub bundles: &'a WebhookBundles,
}

#[derive(Default)]
pub struct Texts {
    pub certificate_files: Vec<File<Vec<Certificate>>>,
    pub kubeconfigs: Vec<File<Kubeconfig>>,
    pub handshake: Option<Handshake>,
    pub probes: Vec<Probe>,
    pub insights: Vec<InsightsCertificate>,
    /// The last time that an API server refused an expired client certificate.
    pub refusal: Option<Refusal>,
}

pub struct File<T> {
    pub path: String,
    /// The user named this very file.
    pub is_named: bool,
    pub content: T,
}

impl<'a> Objects<'a> {
    pub fn secret(&self, namespace: &str, name: &str) -> Option<&'a Secret> {
        self.secrets.iter().copied().find(|secret| secret.metadata.is(namespace, name))
    }

    pub fn bundle(&self, namespace: &str, name: &str) -> Option<&'a Bundle> {
        self.bundles.iter().copied().find(|bundle| bundle.metadata.is(namespace, name))
    }
}
