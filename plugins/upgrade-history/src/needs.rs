//! What is read. The checks list these, and the read roles are made from them.

use triage_client::{Document, Need, Objects, Query, Right, Texts, kind};
use triage_health::object::{ClusterOperator, ClusterVersion, Deployment, Infrastructure};

use crate::args::HostedName;
use crate::evidence::VERSION_NAMESPACE;
use crate::evidence::drain::{Budget, DrainEvent, NODE_PODS, NodePods, is_drain_reason};
use crate::evidence::event::{self, Event};
use crate::evidence::hosted::{HOSTED_CONTROL_PLANE, HostedCluster, NODE_POOL, NodePool};
use crate::evidence::ledger::{LEDGER, Ledger};
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::parse::audit::{AUDIT_LOG, Audit};
use crate::evidence::parse::drain::{CONTROLLER, DRAIN_LOG, DrainLog, MACHINE_CONFIG_NAMESPACE};
use crate::evidence::parse::log::{Log, OPERATOR_LOG, VERSION_LOG};
use crate::evidence::parse::{alerts, payload};

const BUDGET: kind::Kind =
    kind::Kind::new("policy", "", "PodDisruptionBudget", "poddisruptionbudgets");

/// What both reports read, each in its own way.
pub struct Shared {
    pub versions: Objects<ClusterVersion>,
    pub operators: Objects<ClusterOperator>,
    /// Only this plugin can tell which copy of an event is the later, and each state of a combined
    /// event has a message of its own. So every snapshot is kept.
    pub events: Objects<Event>,
    pub nodes: Objects<Node>,
    pub pools: Objects<Pool>,
    pub logs: Texts<Log>,
}

pub static OF_HISTORY: Shared = Shared {
    versions: Objects::new(|| version_query().main().every_snapshot()),
    operators: Objects::new(|| operators_query().every_snapshot()),
    events: Objects::new(|| {
        Query::list(&kind::EVENT)
            .in_namespace(VERSION_NAMESPACE)
            .reasons(payload::is_reason)
            .every_snapshot()
    }),
    nodes: Objects::new(nodes_query),
    pools: Objects::new(|| Query::list(&kind::MACHINE_CONFIG_POOL)),
    logs: Texts::new(&VERSION_LOG),
};

/// The timeline unites the dumps that it is given.
pub static OF_TIMELINE: Shared = Shared {
    versions: Objects::new(|| version_query().every_snapshot()),
    operators: Objects::new(|| operators_query().main().every_snapshot()),
    events: Objects::new(|| Query::list(&kind::EVENT).reasons(event::is_wanted).every_snapshot()),
    nodes: Objects::new(|| nodes_query().every_snapshot()),
    pools: Objects::new(|| Query::list(&kind::MACHINE_CONFIG_POOL).every_snapshot()),
    logs: Texts::new(&OPERATOR_LOG),
};

pub static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster"));
pub static LEDGERS: Texts<Ledger> = Texts::new(&LEDGER);
pub static AUDITS: Texts<Audit> = Texts::new(&AUDIT_LOG);
pub static BUDGETS: Objects<Budget> = Objects::new(|| Query::list(&BUDGET).with_owners());
pub static DRAIN_EVENTS: Objects<DrainEvent> =
    Objects::new(|| drain_events(MACHINE_CONFIG_NAMESPACE));
pub static OLD_DRAIN_EVENTS: Objects<DrainEvent> = Objects::new(|| drain_events("default"));
pub static PODS: Texts<NodePods> = Texts::new(&NODE_PODS);
pub static DRAIN_LOGS: Texts<DrainLog> = Texts::new(&DRAIN_LOG);
pub static ALERTS: Texts<Document> = Texts::new(&alerts::ALERTS);
pub static CONTROL_PLANES: Objects<HostedCluster> =
    Objects::new(|| Query::list(&HOSTED_CONTROL_PLANE).only_in_files());

/// What `record`, `--hosted` and the second stage of a report ask a cluster for, and why.
pub static RIGHTS: &[&dyn Need] = &[
    &Right::new(&["get", "list", "watch"], &kind::CLUSTER_VERSION)
        .named(&[ClusterVersion::NAME])
        .because("Only `record` needs `watch`, and `list` on the ClusterVersion."),
    &Right::new(WATCH, &kind::CLUSTER_OPERATOR),
    &Right::new(WATCH, &kind::EVENT).because("Each operator writes its events in its own namespace."),
    &Right::new(&["get"], &kind::INFRASTRUCTURE)
        .named(&["cluster"])
        .because("Shows whether the cluster has a hosted or a single-node control plane."),
    &Right::new(WATCH, &kind::MACHINE_CONFIG_POOL),
    &Right::new(WATCH, &kind::NODE),
    &Right::new(&["list"], &kind::POD)
        .because("What keeps a node from draining. Pods are also listed to find an operator's log."),
    &Right::new(&["get"], &kind::HOSTED_CLUSTER)
        .because("Only for --hosted, on a management cluster. That needs no other right."),
    &Right::new(&["list"], &NODE_POOL),
    &Right::new(&["get"], &kind::POD).subresource("log").because(
        "For the operators' logs. This allows every pod's log. `timeline --no-logs` needs none, and \
         the default report only those in openshift-cluster-version and \
         openshift-machine-config-operator.",
    ),
];
const WATCH: &[&str] = &["list", "watch"];

/// No node is updated while one of these is down.
pub static DEPLOYMENTS: [Objects<Deployment>; 2] = [
    Objects::new(|| deployment(VERSION_NAMESPACE, "cluster-version-operator")),
    Objects::new(|| deployment(MACHINE_CONFIG_NAMESPACE, CONTROLLER)),
];

pub fn hosted_clusters(hosted: Option<&HostedName>) -> Objects<HostedCluster> {
    Objects::of(match hosted {
        Some(HostedName { namespace, name }) => {
            Query::get(&kind::HOSTED_CLUSTER, name).in_namespace(namespace).main()
        }
        None => Query::list(&kind::HOSTED_CLUSTER).only_in_files(),
    })
}

pub fn node_pools(hosted: Option<&HostedName>) -> Objects<NodePool> {
    Objects::of(match hosted {
        Some(hosted) => Query::list(&NODE_POOL).in_namespace(&hosted.namespace),
        None => Query::list(&NODE_POOL).only_in_files(),
    })
}

fn deployment(namespace: &str, name: &str) -> Query {
    Query::get(&kind::DEPLOYMENT, name).in_namespace(namespace).granted_cluster_wide()
}

/// Old releases write a node's events to `default`. A cluster has better evidence.
fn drain_events(namespace: &str) -> Query {
    Query::list(&kind::EVENT).in_namespace(namespace).reasons(is_drain_reason).only_in_files()
}

pub fn version_query() -> Query {
    Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME)
}

pub fn operators_query() -> Query {
    Query::list(&kind::CLUSTER_OPERATOR)
}

pub fn nodes_query() -> Query {
    Query::list(&kind::NODE).fields(Node::FIELDS)
}
