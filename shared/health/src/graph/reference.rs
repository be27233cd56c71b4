//! The name of an object in the graph.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Node,
    /// One webhook of a configuration, by its own name.
    Webhook,
    ApiService,
    ClusterVersion,
    Operator,
    /// A ClusterServiceVersion.
    AddOn,
    HostedCluster,
    /// The default one stands for the way from a client to the routers.
    IngressController,
    Namespace,
    Route,
    Service,
    Deployment,
    DaemonSet,
    StatefulSet,
    ReplicaSet,
    ReplicationController,
    Job,
    CronJob,
    /// The static pods of one name, on all nodes.
    StaticPod,
    /// An owner of pods that is not read, such as a CatalogSource. It holds the kind in lower case.
    Owner(String),
    Pod,
    Claim,
    /// Something that is known only from a message, such as a Secret or a registry.
    Named(&'static str),
}

impl Kind {
    /// The kinds of workload that are read.
    pub const WORKLOADS: [Self; 6] = [
        Self::Deployment,
        Self::DaemonSet,
        Self::StatefulSet,
        Self::ReplicaSet,
        Self::ReplicationController,
        Self::Job,
    ];

    /// As kubectl spells it.
    pub fn word(&self) -> &str {
        match self {
            Self::Node => "node",
            Self::Webhook => "webhook",
            Self::ApiService => "apiservice",
            Self::ClusterVersion => "clusterversion",
            Self::AddOn => "clusterserviceversion",
            Self::Operator => "clusteroperator",
            Self::HostedCluster => "hostedcluster",
            Self::IngressController => "ingresscontroller",
            Self::Namespace => "namespace",
            Self::Route => "route",
            Self::Service => "service",
            Self::Deployment => "deployment",
            Self::DaemonSet => "daemonset",
            Self::StatefulSet => "statefulset",
            Self::ReplicaSet => "replicaset",
            Self::ReplicationController => "replicationcontroller",
            Self::Job => "job",
            Self::CronJob => "cronjob",
            Self::StaticPod => "staticpod",
            Self::Owner(kind) => kind,
            Self::Pod => "pod",
            Self::Claim => "pvc",
            Self::Named(word) => word,
        }
    }

    /// The kind that an owner reference or an event names.
    pub(super) fn from_api(name: &str) -> Self {
        let word = name.to_lowercase();
        if word == "persistentvolumeclaim" {
            return Self::Claim;
        }
        let mut known =
            Self::WORKLOADS.into_iter().chain([Self::AddOn, Self::CronJob, Self::Pod, Self::Node]);
        known.find(|kind| kind.word() == word).unwrap_or(Self::Owner(word))
    }

    /// Whether it stands for a set of pods.
    pub fn has_pods(&self) -> bool {
        Self::WORKLOADS.contains(self) || matches!(self, Self::StaticPod | Self::Owner(_))
    }

    /// Whether it is only a part of a workload, or something that one uses.
    pub fn is_detail(&self) -> bool {
        matches!(self, Self::Pod | Self::Service | Self::Claim | Self::Named(_))
    }

    pub fn is_namespaced(&self) -> bool {
        !matches!(
            self,
            Self::Node
                | Self::Webhook
                | Self::ApiService
                | Self::ClusterVersion
                | Self::Operator
                | Self::Namespace
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref {
    pub kind: Kind,
    /// Empty if it has none.
    pub namespace: String,
    pub name: String,
}

impl Ref {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn global(kind: Kind, name: &str) -> Self {
        Self::new(kind, "", name)
    }

    pub fn route_path() -> Self {
        Self::new(Kind::IngressController, "openshift-ingress-operator", "default")
    }

    /// `NAMESPACE/NAME`, or `NAME`.
    pub fn full_name(&self) -> String {
        match &*self.namespace {
            "" => self.name.clone(),
            namespace => format!("{namespace}/{}", self.name),
        }
    }

    /// `TYPE/NAME`, as kubectl takes it.
    pub fn typed_name(&self) -> String {
        format!("{}/{}", self.kind.word(), self.name)
    }
}

/// `deployment/shop/web`.
impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.kind.word(), self.full_name())
    }
}
