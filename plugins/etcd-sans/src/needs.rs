//! What is read. The checks list these, and the read roles are made from them.

use triage_client::{Document, Need, Objects, Query, Texts, kind};
use triage_health::object::{
    ClusterVersion, ConfigMap, Deployment, Infrastructure, Node, Pod, StaticPodOperator,
};

use crate::evidence::objects::{OPENSHIFT_NAMESPACE, OPERATOR_NAMESPACE, SYSTEM_NAMESPACE, Secret};
use crate::evidence::pod::{EtcdPod, may_be_etcd};
use crate::evidence::texts::{self, Certificates};
use crate::evidence::tls_log::TlsLog;
use crate::model::authorities;

pub static SECRETS: Objects<Secret> = Objects::new(|| {
    Query::list(&kind::SECRET).in_namespace(OPENSHIFT_NAMESPACE).names(Secret::is_wanted).main()
});
pub static CONFIG_MAPS: Objects<ConfigMap> = Objects::new(|| {
    Query::list(&kind::CONFIG_MAP)
        .in_namespace(OPENSHIFT_NAMESPACE)
        .names(|name| name == "etcd-endpoints" || authorities::is_bundle(name))
});
pub static OPENSHIFT_PODS: Objects<EtcdPod> = Objects::new(|| pods(OPENSHIFT_NAMESPACE));
pub static SYSTEM_PODS: Objects<EtcdPod> = Objects::new(|| pods(SYSTEM_NAMESPACE).only_in_files());
pub static NODES: Objects<Node> = Objects::new(|| {
    Query::list(&kind::NODE).fields(&["/metadata", "/status/addresses", "/status/conditions"])
});
pub static OPERATOR: Objects<StaticPodOperator> =
    Objects::new(|| Query::get(&kind::ETCD, "cluster"));
pub static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster"));
pub static VERSION: Objects<ClusterVersion> =
    Objects::new(|| Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME));
pub static OPERATOR_DEPLOYMENT: Objects<Deployment> = Objects::new(|| {
    Query::get(&kind::DEPLOYMENT, "etcd-operator").in_namespace(OPERATOR_NAMESPACE)
});
pub static OPERATOR_PODS: Objects<Pod> =
    Objects::new(|| pods(OPERATOR_NAMESPACE).names(|name| name.starts_with("etcd-operator")));
pub static LIST_FILES: Texts<Document> = Texts::new(&texts::LIST_FILE);
pub static CERTIFICATE_FILES: Texts<Certificates> = Texts::new(&texts::CERTIFICATE_FILE);
pub static LOGS: Texts<TlsLog> = Texts::new(&texts::LOG);
pub static LIST: Texts<Document> = Texts::new(&texts::FETCHED_LIST);
pub static OTHER_LIST: Texts<Document> = Texts::new(&texts::OTHER_LIST);
pub static HEALTH: Texts<Document> = Texts::new(&texts::HEALTH);
pub static CACERT: Texts<Certificates> = Texts::new(&texts::CACERT);
pub static PROBES: Texts<Certificates> = Texts::new(&texts::PROBE);

pub static ALL: &[&dyn Need] = &[
    &SECRETS,
    &CONFIG_MAPS,
    &OPENSHIFT_PODS,
    &SYSTEM_PODS,
    &NODES,
    &OPERATOR,
    &INFRASTRUCTURE,
    &VERSION,
    &OPERATOR_DEPLOYMENT,
    &OPERATOR_PODS,
    &LIST_FILES,
    &CERTIFICATE_FILES,
    &LOGS,
    &LIST,
    &OTHER_LIST,
    &HEALTH,
    &CACERT,
    &PROBES,
];

fn pods(namespace: &str) -> Query {
    Query::list(&kind::POD).in_namespace(namespace).names(may_be_etcd)
}
