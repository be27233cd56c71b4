//! What is read. The checks list these, and the read roles are made from them.

use triage_client::kind::{self, Kind};
use triage_client::{Document, Need, Objects, Query, Right, Texts, Whole};
use triage_health::certificate::Pool;
use triage_health::object::{ClusterVersion, ConfigMap, Deployment, Infrastructure, Node};

use crate::evidence::csr::Csr;
use crate::evidence::expiry::{self, IssuedCsr};
use crate::evidence::inventory;
use crate::evidence::metrics::{EXPOSITION, QUERY_RESULT, Samples};
use crate::evidence::objects::{
    EGRESS_IP, Egress, HOST_SUBNET, Ingress, Lease, Machine, Network, SERVICE_CIDR, Service,
    ServiceCidr,
};

pub static CSRS: Objects<Csr> = Objects::new(csrs);
pub static NODES: Objects<Node> = Objects::new(|| {
    Query::list(&kind::NODE).fields(&["/metadata", "/status/addresses", "/status/conditions"])
});
pub static NODE_LEASES: Objects<Lease> =
    Objects::new(|| Query::list(&kind::LEASE).in_namespace("kube-node-lease"));
pub static MACHINES: Objects<Machine> = Objects::new(|| Query::list(&kind::MACHINE));
pub static CLUSTER_API_MACHINES: Objects<Machine> =
    Objects::new(|| Query::list(&kind::CLUSTER_API_MACHINE));
pub static VERSION: Objects<ClusterVersion> =
    Objects::new(|| Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME));
pub static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster"));
pub static NETWORK: Objects<Network> = Objects::new(|| Query::get(&kind::NETWORK, "cluster"));
pub static INGRESS: Objects<Ingress> =
    Objects::new(|| Query::get(&kind::INGRESS_CONFIG, "cluster"));
pub static API_SERVICE: Objects<Service> =
    Objects::new(|| Query::get(&kind::SERVICE, "kubernetes").in_namespace("default"));
pub static SERVICE_CIDRS: Objects<ServiceCidr> = Objects::new(|| Query::list(&SERVICE_CIDR));
pub static APPROVER_CONFIG: Objects<ConfigMap> =
    Objects::new(|| of_approver(&kind::CONFIG_MAP, "machine-approver-config"));
pub static APPROVER_LEASE: Objects<Lease> =
    Objects::new(|| of_approver(&kind::LEASE, "cluster-machine-approver-leader"));
pub static APPROVER_DEPLOYMENT: Objects<Deployment> =
    Objects::new(|| of_approver(&kind::DEPLOYMENT, "machine-approver"));
pub static SIGNER_LEASE: Objects<Lease> = Objects::new(|| {
    Query::get(&kind::LEASE, "kube-controller-manager").in_namespace("kube-system")
});
pub static EGRESS_IPS: Objects<Egress> = Objects::new(|| Query::list(&EGRESS_IP));
pub static HOST_SUBNETS: Objects<Egress> = Objects::new(|| Query::list(&HOST_SUBNET));
pub static GAUGE_PAGES: Texts<Samples> = Texts::new(&EXPOSITION);
pub static GAUGE_RESULTS: Texts<Document> = Texts::new(&QUERY_RESULT);
/// These two are read only if the cluster turns out to have a machine approver.
pub static MONITORING_ROUTE: Right = Right::new(&["get"], &kind::ROUTE)
    .in_namespace("openshift-monitoring")
    .named(&["thanos-querier"])
    .because("To find the monitoring, which has the gauge.");
pub static INGRESS_CA: Right = Right::new(&["get"], &kind::CONFIG_MAP)
    .in_namespace("openshift-config-managed")
    .named(&["default-ingress-cert"])
    .because("To verify the monitoring's route.");
pub static INVENTORY: Texts<Document> = Texts::new(&inventory::INVENTORY);
/// A write sends a CSR back whole.
pub static WHOLE_CSRS: Objects<Whole<Csr>> = Objects::whole(csrs);

pub static ISSUED_CSRS: Objects<IssuedCsr> = Objects::new(|| Query::list(&kind::CSR));
pub static KUBELETS: Objects<Node> = Objects::new(|| {
    let used = &["/metadata", "/status/addresses", "/status/conditions", "/status/daemonEndpoints"];
    Query::list(&kind::NODE).fields(used)
});
pub static SIGNER_BUNDLE: Objects<ConfigMap> =
    Objects::new(|| bundle("csr-controller-ca", "openshift-config-managed"));
pub static OPERATOR_SIGNER_BUNDLE: Objects<ConfigMap> =
    Objects::new(|| bundle("csr-controller-ca", "openshift-kube-controller-manager-operator"));
pub static LIMIT_BUNDLE: Objects<ConfigMap> = Objects::new(|| {
    bundle("kube-apiserver-to-kubelet-client-ca", "openshift-kube-apiserver-operator")
});
pub static POOLS: Objects<Pool> = Objects::new(|| Query::list(&kind::MACHINE_CONFIG_POOL));
pub static SERVED: Texts<Document> = Texts::new(&expiry::SERVED);

/// These explain or prove a verdict, and no check is skipped without them.
pub static OUTSIDE_CHECKS: &[&dyn Need] = &[&EGRESS_IPS, &HOST_SUBNETS, &INVENTORY];

fn csrs() -> Query {
    Query::list(&kind::CSR).main()
}

fn of_approver(kind: &'static Kind, name: &str) -> Query {
    Query::get(kind, name).in_namespace("openshift-cluster-machine-approver")
}

/// These hold only the certificates of certificate authorities.
fn bundle(name: &str, namespace: &str) -> Query {
    Query::get(&kind::CONFIG_MAP, name).in_namespace(namespace).granted_cluster_wide()
}
