//! What is read. The checks list these, and the read roles are made from them.

use triage_client::pem::Certificates;
use triage_client::{Document, Objects, Query, Right, Texts, kind};
use triage_health::object::{
    ClusterVersion, ConfigMap, Deployment, Infrastructure, Node, Pod, StaticPodOperator,
};

use crate::evidence::log::Log;
use crate::evidence::metrics::Scrape;
use crate::evidence::objects::{OPENSHIFT_NAMESPACE, OPERATOR_NAMESPACE, SYSTEM_NAMESPACE, Secret};
use crate::evidence::pod::{EtcdPod, may_be_etcd};
use crate::evidence::texts;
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
pub static LOGS: Texts<Log> = Texts::new(&texts::LOG);
pub static METRICS: Texts<Scrape> = Texts::new(&texts::METRICS);
pub static OBJECT_COUNTS: Texts<Document> = Texts::new(&texts::OBJECT_COUNT);
pub static LIST: Texts<Document> = Texts::new(&texts::FETCHED_LIST);
pub static OTHER_LIST: Texts<Document> = Texts::new(&texts::OTHER_LIST);
pub static HEALTH: Texts<Document> = Texts::new(&texts::HEALTH);
pub static CACERT: Texts<Certificates> = Texts::new(&texts::CACERT);
pub static PROBES: Texts<Certificates> = Texts::new(&texts::PROBE);

const EXAMPLE_PODS: &[&str] = &["etcd-m0", "etcd-m1", "etcd-m2"];
const EXEC: Right = Right::new(&["get", "create"], &kind::POD).subresource("exec").because(
    "For etcd's own member list, its health check and its alarms. Exec over WebSocket needs get. \
     From Kubernetes 1.35 it also needs create.",
);
const LOG: Right = Right::new(&["get"], &kind::POD).subresource("log");

pub static OPENSHIFT_EXEC: Right = EXEC.in_namespace(OPENSHIFT_NAMESPACE);
pub static SYSTEM_EXEC: Right = EXEC.in_namespace(SYSTEM_NAMESPACE).named(EXAMPLE_PODS);
pub static OPENSHIFT_LOGS: Right = LOG.in_namespace(OPENSHIFT_NAMESPACE);
pub static SYSTEM_LOGS: Right = LOG.in_namespace(SYSTEM_NAMESPACE).named(EXAMPLE_PODS);
/// A cluster is asked for [`SYSTEM_PODS`] only if it has none of OpenShift's etcd pods.
pub static SYSTEM_POD_LIST: Right =
    Right::new(&["list"], &kind::POD).in_namespace(SYSTEM_NAMESPACE);

fn pods(namespace: &str) -> Query {
    Query::list(&kind::POD).in_namespace(namespace).names(may_be_etcd)
}
