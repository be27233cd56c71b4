//! The kinds of object that the plugins read. A plugin may declare more of its own.

/// A Kubernetes resource type.
#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    /// Empty for the core group.
    pub group: &'static str,
    /// Empty to use the version that the server prefers.
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
}

impl Kind {
    pub const fn new(
        group: &'static str,
        version: &'static str,
        name: &'static str,
        plural: &'static str,
    ) -> Self {
        Self { group, version, name, plural }
    }

    /// The name that kubectl and RBAC use, such as `etcds.operator.openshift.io`.
    pub fn resource(&self) -> String {
        match self.group {
            "" => self.plural.to_owned(),
            group => format!("{}.{group}", self.plural),
        }
    }

    /// Whether a word of a file's name says this kind: `nodes.json`, `all-csr.yaml`.
    pub(crate) fn is_named_in(&self, file: &str) -> bool {
        let initials: String = self.name.chars().filter(char::is_ascii_uppercase).collect();
        let mut names = vec![self.name.to_owned(), self.plural.to_owned()];
        if initials.len() > 1 {
            names.extend([format!("{initials}s"), initials]);
        }
        let mut words = file.split(|c: char| !c.is_ascii_alphabetic());
        words.any(|word| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
    }

    /// Events are served by two groups, as the same objects.
    pub(crate) fn is_in(&self, group: &str) -> bool {
        self.group == group || (*self == EVENT && group == "events.k8s.io")
    }

    /// The API path of the collection, or of one object.
    pub fn path(&self, namespace: Option<&str>, name: Option<&str>) -> String {
        self.path_at(self.version, namespace, name)
    }

    pub(crate) fn path_at(
        &self,
        version: &str,
        namespace: Option<&str>,
        name: Option<&str>,
    ) -> String {
        let mut path = match self.group {
            "" => format!("/api/{version}"),
            group => format!("/apis/{group}/{version}"),
        };
        if let Some(namespace) = namespace {
            path += &format!("/namespaces/{}", triage_text::url_component(namespace));
        }
        path += &format!("/{}", self.plural);
        if let Some(name) = name {
            path += &format!("/{}", triage_text::url_component(name));
        }
        path
    }
}

const CONFIG: &str = "config.openshift.io";
const ADMISSION: &str = "admissionregistration.k8s.io";
const OPERATOR: &str = "operator.openshift.io";

pub const NODE: Kind = Kind::new("", "v1", "Node", "nodes");
pub const POD: Kind = Kind::new("", "v1", "Pod", "pods");
pub const CONFIG_MAP: Kind = Kind::new("", "v1", "ConfigMap", "configmaps");
/// A Secret reaches a plugin with its certificates only: see [`triage_text::redact`].
pub const SECRET: Kind = Kind::new("", "v1", "Secret", "secrets");
/// From files, this also gives `events.k8s.io` objects, in their own shape.
pub const EVENT: Kind = Kind::new("", "v1", "Event", "events");
pub const DEPLOYMENT: Kind = Kind::new("apps", "v1", "Deployment", "deployments");
pub const NAMESPACE: Kind = Kind::new("", "v1", "Namespace", "namespaces");
pub const SERVICE: Kind = Kind::new("", "v1", "Service", "services");
pub const ENDPOINT_SLICE: Kind =
    Kind::new("discovery.k8s.io", "v1", "EndpointSlice", "endpointslices");
pub const API_SERVICE: Kind =
    Kind::new("apiregistration.k8s.io", "v1", "APIService", "apiservices");
pub const VALIDATING_WEBHOOKS: Kind =
    Kind::new(ADMISSION, "v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations");
pub const MUTATING_WEBHOOKS: Kind =
    Kind::new(ADMISSION, "v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
pub const ROUTE: Kind = Kind::new("route.openshift.io", "v1", "Route", "routes");
pub const LEASE: Kind = Kind::new("coordination.k8s.io", "v1", "Lease", "leases");
pub const CSR: Kind = Kind::new(
    "certificates.k8s.io",
    "v1",
    "CertificateSigningRequest",
    "certificatesigningrequests",
);
pub const MACHINE: Kind = Kind::new("machine.openshift.io", "v1beta1", "Machine", "machines");
pub const CLUSTER_API_MACHINE: Kind = Kind::new("cluster.x-k8s.io", "", "Machine", "machines");
pub const HOSTED_CLUSTER: Kind =
    Kind::new("hypershift.openshift.io", "", "HostedCluster", "hostedclusters");
pub const MACHINE_CONFIG_POOL: Kind =
    Kind::new("machineconfiguration.openshift.io", "v1", "MachineConfigPool", "machineconfigpools");
pub const CLUSTER_VERSION: Kind = Kind::new(CONFIG, "v1", "ClusterVersion", "clusterversions");
pub const CLUSTER_OPERATOR: Kind = Kind::new(CONFIG, "v1", "ClusterOperator", "clusteroperators");
pub const INFRASTRUCTURE: Kind = Kind::new(CONFIG, "v1", "Infrastructure", "infrastructures");
pub const NETWORK: Kind = Kind::new(CONFIG, "v1", "Network", "networks");
pub const INGRESS_CONFIG: Kind = Kind::new(CONFIG, "v1", "Ingress", "ingresses");
pub const ETCD: Kind = Kind::new(OPERATOR, "v1", "Etcd", "etcds");
pub const KUBE_API_SERVER: Kind = Kind::new(OPERATOR, "v1", "KubeAPIServer", "kubeapiservers");
pub const KUBE_CONTROLLER_MANAGER: Kind =
    Kind::new(OPERATOR, "v1", "KubeControllerManager", "kubecontrollermanagers");
pub const KUBE_SCHEDULER: Kind = Kind::new(OPERATOR, "v1", "KubeScheduler", "kubeschedulers");
