//! What is read. The checks list these, and the read roles are made from them.

use triage_client::kind::{self, Kind};
use triage_client::pem::Certificates;
use triage_client::{Document, Need, Objects, Query, Texts};
use triage_health::certificate::Pool;
use triage_health::graph::kinds::{Event, WebhookConfiguration};
use triage_health::object::Infrastructure;
use triage_text::redact;

use crate::evidence::objects::{
    AUTHENTICATION_BUNDLE, ApiServerConfig, ApiServers, ApiService, Bundle, CONFIG_NAMESPACE,
    INGRESS_OPERATOR_NAMESPACE, IngressConfig, IngressController, MANAGED_NAMESPACE, Operator,
    PLATFORM_BUNDLES, Pod, Present, Proxy, SYSTEM_NAMESPACE, Secret, TRUSTED_BUNDLE,
    WebhookBundles,
};
use crate::evidence::texts::{self, LastRefusal};
use crate::model::rancher;

const API_SERVER_KIND: Kind = Kind::new("config.openshift.io", "v1", "APIServer", "apiservers");
const PROXY_KIND: Kind = Kind::new("config.openshift.io", "v1", "Proxy", "proxies");
const CONTROLLER_KIND: Kind =
    Kind::new("operator.openshift.io", "v1", "IngressController", "ingresscontrollers");

pub static SECRETS: Objects<Secret> =
    Objects::new(|| Query::list(&kind::SECRET).names(Secret::may_have_certificate));

pub static MANAGED_BUNDLES: Objects<Bundle> = Objects::new(|| {
    bundles_in(MANAGED_NAMESPACE)
        .names(|name| PLATFORM_BUNDLES.contains(&name) || name == TRUSTED_BUNDLE)
});
pub static USER_BUNDLES: Objects<Bundle> = Objects::new(|| bundles_in(CONFIG_NAMESPACE));
pub static AUTHENTICATION: Objects<Bundle> =
    Objects::new(|| system_map(AUTHENTICATION_BUNDLE).cut_by(redact::bundle));
pub static KUBEADM_CONFIG: Objects<Present> = Objects::new(|| system_map("kubeadm-config"));

pub static INFRASTRUCTURE: Objects<Infrastructure> = Objects::new(|| {
    Query::get(&kind::INFRASTRUCTURE, "cluster").fields(&[
        "/metadata/name",
        "/status/apiServerURL",
        "/status/apiServerInternalURI",
    ])
});
pub static API_SERVER: Objects<ApiServerConfig> =
    Objects::new(|| Query::get(&API_SERVER_KIND, "cluster"));
pub static PROXY: Objects<Proxy> = Objects::new(|| Query::get(&PROXY_KIND, "cluster"));
pub static INGRESS: Objects<IngressConfig> =
    Objects::new(|| Query::get(&kind::INGRESS_CONFIG, "cluster"));
pub static CONTROLLERS: Objects<IngressController> = Objects::new(|| {
    Query::list(&CONTROLLER_KIND).in_namespace(INGRESS_OPERATOR_NAMESPACE).granted_cluster_wide()
});
pub static OPERATORS: Objects<Operator> =
    Objects::new(|| Query::list(&kind::CLUSTER_OPERATOR).names(Operator::is_read));
pub static POOLS: Objects<Pool> =
    Objects::new(|| Query::get(&kind::MACHINE_CONFIG_POOL, "master").only_in_files());

pub static VALIDATING: Objects<WebhookConfiguration> =
    Objects::new(|| Query::list(&kind::VALIDATING_WEBHOOKS));
pub static MUTATING: Objects<WebhookConfiguration> =
    Objects::new(|| Query::list(&kind::MUTATING_WEBHOOKS));
pub static VALIDATING_BUNDLES: Objects<WebhookBundles> =
    Objects::new(|| Query::list(&kind::VALIDATING_WEBHOOKS).cut_by(redact::ca_bundles));
pub static MUTATING_BUNDLES: Objects<WebhookBundles> =
    Objects::new(|| Query::list(&kind::MUTATING_WEBHOOKS).cut_by(redact::ca_bundles));
pub static API_SERVICES: Objects<ApiService> =
    Objects::new(|| Query::list(&kind::API_SERVICE).cut_by(redact::ca_bundles));

pub static PODS: Objects<Pod> = Objects::new(|| {
    Query::list(&kind::POD)
        .in_namespace(SYSTEM_NAMESPACE)
        .names(Pod::is_read)
        .granted_cluster_wide()
});
pub static EVENTS: Objects<Event> = Objects::new(|| {
    let events = Query::list(&kind::EVENT).in_namespace("default").granted_cluster_wide();
    events.reasons(|reason| rancher::EVENT_REASONS.contains(&reason))
});
pub static API_SERVERS: Objects<ApiServers> = Objects::new(|| {
    Query::get(&kind::ENDPOINT_SLICE, "kubernetes").in_namespace("default").granted_cluster_wide()
});

pub static NAMED_FILES: Texts<Certificates> = Texts::new(&texts::NAMED_CERTIFICATE);
pub static FILES: Texts<Certificates> = Texts::new(&texts::CERTIFICATE);
pub static NAMED_KUBECONFIGS: Texts<Document> = Texts::new(&texts::NAMED_KUBECONFIG);
pub static KUBECONFIGS: Texts<Document> = Texts::new(&texts::KUBECONFIG);
pub static HANDSHAKE: Texts<Document> = Texts::new(&texts::HANDSHAKE);
pub static PROBES: Texts<Document> = Texts::new(&texts::PROBE);
pub static INSIGHTS: Texts<Document> = Texts::new(&texts::INSIGHTS);
pub static API_LOG: Texts<LastRefusal> = Texts::new(&texts::API_LOG);

/// A cluster is asked only for the parts of these that the other answers call for.
pub static IN_PARTS: [&dyn Need; 5] = [&SECRETS, &MANAGED_BUNDLES, &USER_BUNDLES, &PODS, &EVENTS];
/// `-n` leaves these out.
pub static OF_THE_PLATFORM: [&dyn Need; 18] = [
    &MANAGED_BUNDLES,
    &USER_BUNDLES,
    &AUTHENTICATION,
    &KUBEADM_CONFIG,
    &INFRASTRUCTURE,
    &API_SERVER,
    &PROXY,
    &INGRESS,
    &CONTROLLERS,
    &OPERATORS,
    &POOLS,
    &VALIDATING,
    &MUTATING,
    &VALIDATING_BUNDLES,
    &MUTATING_BUNDLES,
    &API_SERVICES,
    &PODS,
    &EVENTS,
];

fn bundles_in(namespace: &str) -> Query {
    Query::list(&kind::CONFIG_MAP).in_namespace(namespace).cut_by(redact::bundle)
}

fn system_map(name: &str) -> Query {
    Query::get(&kind::CONFIG_MAP, name).in_namespace(SYSTEM_NAMESPACE).granted_cluster_wide()
}
