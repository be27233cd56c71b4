//! What is read. The checks list these, and the read role is made from them.

use triage_client::kind::{self, Kind as ApiKind};
use triage_client::{Document, Need, NeedId, Objects, Query, Right, TextKind, Texts, Weight};
use triage_health::graph::kinds::{
    AddOn, ApiService, Claim, EndpointSlice, Endpoints, Event, HostedCluster, Namespace,
    NodeTaints, Operator, Pod, Route, Service, WebhookConfiguration, Workload,
};
use triage_health::graph::{Kind, List};
use triage_health::node::journal;
use triage_health::object::{ClusterVersion, Node};
use triage_plugin::KubeletJournal;

use crate::evidence::Tail;

const DAEMON_SET: ApiKind = ApiKind::new("apps", "v1", "DaemonSet", "daemonsets");
const STATEFUL_SET: ApiKind = ApiKind::new("apps", "v1", "StatefulSet", "statefulsets");
const REPLICA_SET: ApiKind = ApiKind::new("apps", "v1", "ReplicaSet", "replicasets");
const CONTROLLER: ApiKind =
    ApiKind::new("", "v1", "ReplicationController", "replicationcontrollers");
const JOB: ApiKind = ApiKind::new("batch", "v1", "Job", "jobs");
const CLAIM: ApiKind = ApiKind::new("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims");
const ENDPOINTS_KIND: ApiKind = ApiKind::new("", "v1", "Endpoints", "endpoints");
const ADD_ON: ApiKind = ApiKind::new(
    "operators.coreos.com",
    "v1alpha1",
    "ClusterServiceVersion",
    "clusterserviceversions",
);

pub static NODES: Objects<Node> =
    Objects::new(|| Query::list(&kind::NODE).fields(&["/metadata", "/status/conditions"]));
pub static TAINTS: Objects<NodeTaints> = Objects::new(|| Query::list(&kind::NODE));
pub static NAMESPACES: Objects<Namespace> = Objects::new(|| Query::list(&kind::NAMESPACE));
pub static VERSION: Objects<ClusterVersion> = Objects::new(|| {
    Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME).fields(&[
        "/metadata/name",
        "/status/history",
        "/status/conditions",
    ])
});
pub static OPERATORS: Objects<Operator> = Objects::new(|| Query::list(&kind::CLUSTER_OPERATOR));
pub static VALIDATING: Objects<WebhookConfiguration> =
    Objects::new(|| Query::list(&kind::VALIDATING_WEBHOOKS));
pub static MUTATING: Objects<WebhookConfiguration> =
    Objects::new(|| Query::list(&kind::MUTATING_WEBHOOKS));
pub static API_SERVICES: Objects<ApiService> = Objects::new(|| Query::list(&kind::API_SERVICE));
pub static ADD_ONS: Objects<AddOn> = Objects::new(|| Query::list(&ADD_ON));
pub static HOSTED_CLUSTERS: Objects<HostedCluster> =
    Objects::new(|| Query::list(&kind::HOSTED_CLUSTER));
pub static ROUTES: Objects<Route> = Objects::new(|| Query::list(&kind::ROUTE));
pub static SERVICES: Objects<Service> = Objects::new(|| Query::list(&kind::SERVICE));
pub static SLICES: Objects<EndpointSlice> = Objects::new(|| Query::list(&kind::ENDPOINT_SLICE));
pub static ENDPOINTS: Objects<Endpoints> =
    Objects::new(|| Query::list(&ENDPOINTS_KIND).only_in_files());
pub static PODS: Objects<Pod> = Objects::new(|| Query::list(&kind::POD).with_owners());
pub static CLAIMS: Objects<Claim> = Objects::new(|| Query::list(&CLAIM));
pub static EVENTS: Objects<Event> =
    Objects::new(|| Query::list(&kind::EVENT).reasons(Event::is_read));

pub static DEPLOYMENTS: Objects<Workload> =
    Objects::new(|| Query::list(&kind::DEPLOYMENT).with_owners());
pub static DAEMON_SETS: Objects<Workload> = Objects::new(|| Query::list(&DAEMON_SET).with_owners());
pub static STATEFUL_SETS: Objects<Workload> =
    Objects::new(|| Query::list(&STATEFUL_SET).with_owners());
pub static JOBS: Objects<Workload> = Objects::new(|| Query::list(&JOB).with_owners());
pub static REPLICA_SETS: Objects<Workload> =
    Objects::new(|| Query::list(&REPLICA_SET).with_owners());
pub static CONTROLLERS: Objects<Workload> = Objects::new(|| Query::list(&CONTROLLER).with_owners());

pub static WORKLOADS: [(Kind, &Objects<Workload>); 6] = [
    (Kind::Deployment, &DEPLOYMENTS),
    (Kind::DaemonSet, &DAEMON_SETS),
    (Kind::StatefulSet, &STATEFUL_SETS),
    (Kind::Job, &JOBS),
    (Kind::ReplicaSet, &REPLICA_SETS),
    (Kind::ReplicationController, &CONTROLLERS),
];

pub static LOGS: Texts<Tail> = Texts::new(&TextKind {
    name: "last-words",
    what: "container log",
    needles: &[],
    pod_logs: |_| true,
    recognises: None,
    weight: Weight::AnyLog,
    to_save: Tail::to_save,
});
pub static LOG_RIGHT: Right = Right::new(&["get"], &kind::POD)
    .subresource("log")
    .because("The end of the log of a pod that crashes or is not ready.");

/// It only adds a cause to a finding. So no check lacks it, and a damaged one fails no run.
pub static JOURNALS: Texts<KubeletJournal> =
    Texts::new(&KubeletJournal::kind("kubelet-journal", journal::NODE_NEEDLES));

/// An archive holds only what its run wanted, so it also holds that run's arguments.
pub static SAVED_WITH: Texts<Document> =
    Texts::new(&TextKind::supplied("trace-arguments", "--save archive", Weight::Needed));

/// The summaries. A run on the platform reads them whole, in its first stage.
pub static SUMMARIES: [&dyn Need; 13] = [
    &NODES,
    &TAINTS,
    &NAMESPACES,
    &VERSION,
    &OPERATORS,
    &HOSTED_CLUSTERS,
    &VALIDATING,
    &MUTATING,
    &API_SERVICES,
    &DEPLOYMENTS,
    &DAEMON_SETS,
    &STATEFUL_SETS,
    &JOBS,
];
/// These are only ever read in parts.
pub static DETAILS: [&dyn Need; 10] = [
    &PODS,
    &SERVICES,
    &SLICES,
    &ENDPOINTS,
    &CLAIMS,
    &EVENTS,
    &ADD_ONS,
    &ROUTES,
    &REPLICA_SETS,
    &CONTROLLERS,
];

/// The needs that a list of the graph stands for.
pub fn of_list(list: &List) -> Vec<NeedId> {
    match list {
        List::Namespaces => vec![NAMESPACES.id()],
        List::Operators => vec![OPERATORS.id()],
        List::Version => vec![VERSION.id()],
        List::AddOns => vec![ADD_ONS.id()],
        List::HostedClusters => vec![HOSTED_CLUSTERS.id()],
        List::Routes => vec![ROUTES.id()],
        List::Webhooks => vec![VALIDATING.id(), MUTATING.id()],
        List::ApiServices => vec![API_SERVICES.id()],
        List::Services => vec![SERVICES.id()],
        List::EndpointSlices => vec![SLICES.id()],
        List::Workloads(kind) => {
            WORKLOADS.iter().filter(|(own, _)| own == kind).map(|(_, need)| need.id()).collect()
        }
        List::Pods => vec![PODS.id()],
        List::Nodes => vec![NODES.id(), TAINTS.id()],
        List::Claims => vec![CLAIMS.id()],
        List::Events => vec![EVENTS.id()],
    }
}
