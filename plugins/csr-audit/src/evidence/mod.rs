//! The CSRs, the objects that they are compared with, and the parsers for them.

pub mod certificate;
pub mod csr;
pub mod expiry;
#[cfg(test)]
pub mod for_tests;
pub mod host;
pub mod identity;
mod insights;
pub mod inventory;
pub mod metrics;
pub mod objects;
pub mod parse;
pub mod pkcs10;

use csr::Csr;
use identity::BOOTSTRAPPER;
use inventory::Inventory;
use metrics::Gauge;
use objects::{Egress, Ingress, Lease, Machine, Network, Service, ServiceCidr};
use triage_client::{Answer, Missing};
use triage_health::object::{
    ClusterVersion, ConfigMap, Deployment, Infrastructure, Node, Topology,
};

#[derive(Default)]
pub struct Evidence {
    pub csrs: Answer<Csr>,
    pub nodes: Answer<Node>,
    pub node_leases: Answer<Lease>,
    pub machines: Answer<Machine>,
    pub cluster_api_machines: Answer<Machine>,
    pub version: Answer<ClusterVersion>,
    pub infrastructure: Answer<Infrastructure>,
    pub network: Answer<Network>,
    pub ingress: Answer<Ingress>,
    pub api_service: Answer<Service>,
    pub service_cidrs: Answer<ServiceCidr>,
    pub approver_config: Answer<ConfigMap>,
    pub approver_lease: Answer<Lease>,
    pub approver_deployment: Answer<Deployment>,
    /// kube-controller-manager's.
    pub signer_lease: Answer<Lease>,
    /// OVN's EgressIPs, and OpenShift SDN's HostSubnets. They explain a verdict, and change none.
    pub egress: Vec<Egress>,
    /// Only files can have been obfuscated.
    pub is_from_files: bool,
    pub inventory: Inventory,
    /// The inventories' paths, as the user gave them.
    pub inventory_files: Vec<String>,
    pub gauge: Gauge,
}

impl Evidence {
    /// How much is known of each answer that can change a verdict, except Cluster API's Machines.
    pub fn extents(&self) -> [Answer<()>; 10] {
        [
            self.csrs.extent(),
            self.nodes.extent(),
            self.node_leases.extent(),
            self.machines.extent(),
            self.version.extent(),
            self.infrastructure.extent(),
            self.network.extent(),
            self.ingress.extent(),
            self.api_service.extent(),
            self.service_cidrs.extent(),
        ]
    }

    /// Why a read of those answers failed, if another try may work. Cluster API is not among them:
    /// reading it needs its webhooks, which are down with the nodes.
    pub fn unreadable(&self) -> Option<String> {
        self.extents().iter().find_map(unreadable).map(str::to_owned)
    }

    pub fn is_hosted(&self) -> bool {
        self.infrastructure
            .first()
            .is_some_and(|found| found.status.control_plane_topology == Topology::External)
    }

    /// The server has no ClusterVersion type.
    pub fn lacks_openshift_api(&self) -> bool {
        matches!(self.version.missing(), Some(Missing::NotServed(_)))
    }

    /// It holds something that only OpenShift has, and the control plane is not hosted.
    pub fn has_machine_approver(&self) -> bool {
        let has_bootstrapper = || self.csrs.known().iter().any(|csr| csr.requester == BOOTSTRAPPER);
        let is_openshift = self.version.first().is_some()
            || self.machines.first().is_some()
            || self.gauge.reading().is_some()
            || (!self.lacks_openshift_api() && has_bootstrapper());
        is_openshift && !self.is_hosted()
    }
}

/// Why a read failed, if another try may work.
pub fn unreadable<T>(answer: &Answer<T>) -> Option<&str> {
    match answer.missing()? {
        Missing::Unreadable(why) => Some(why),
        _ => None,
    }
}
