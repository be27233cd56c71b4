//! Slim shapes of the objects beside the CSRs.

use jiff::Timestamp;
use serde::Deserialize;
use triage_client::kind::Kind;
use triage_health::object::{Address, Condition, Meta, or_default};

use super::host::is_name;

pub const SERVICE_CIDR: Kind = Kind::new("networking.k8s.io", "v1", "ServiceCIDR", "servicecidrs");
pub const EGRESS_IP: Kind = Kind::new("k8s.ovn.org", "v1", "EgressIP", "egressips");
pub const HOST_SUBNET: Kind = Kind::new("network.openshift.io", "v1", "HostSubnet", "hostsubnets");

/// Of the Machine API or of Cluster API.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: MachineSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: MachineStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineSpec {
    pub cluster_name: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineStatus {
    #[serde(deserialize_with = "or_default")]
    pub addresses: Vec<Address>,
    pub node_ref: Option<NodeRef>,
    pub phase: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(alias = "failureMessage")]
    pub error_message: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct NodeRef {
    pub name: String,
    pub uid: Option<String>,
}

impl Machine {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub fn has_failed(&self) -> bool {
        self.status.phase.as_deref() == Some("Failed")
    }

    pub fn is_being_deleted(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
            || matches!(self.status.phase.as_deref(), Some("Deleting" | "Deleted"))
    }

    /// The names that its node could take.
    pub fn host_names(&self) -> impl Iterator<Item = &str> {
        let names = self.status.addresses.iter().filter(|address| is_name(address));
        names.map(|name| name.address.as_str())
    }

    /// The node that it is linked to.
    pub fn node(&self) -> Option<&str> {
        self.status.node_ref.as_ref().map(|node| node.name.as_str())
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Lease {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: LeaseSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LeaseSpec {
    pub renew_time: Option<Timestamp>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Network {
    #[serde(deserialize_with = "or_default")]
    pub spec: NetworkRanges,
    #[serde(deserialize_with = "or_default")]
    pub status: NetworkRanges,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NetworkRanges {
    #[serde(deserialize_with = "or_default")]
    pub service_network: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ingress {
    #[serde(deserialize_with = "or_default")]
    pub spec: IngressSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct IngressSpec {
    pub domain: Option<String>,
    pub apps_domain: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Service {
    pub spec: ServiceSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ServiceSpec {
    #[serde(rename = "clusterIP")]
    pub cluster_ip: Option<String>,
    #[serde(rename = "clusterIPs", deserialize_with = "or_default")]
    pub cluster_ips: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ServiceCidr {
    pub spec: ServiceCidrSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ServiceCidrSpec {
    #[serde(deserialize_with = "or_default")]
    pub cidrs: Vec<String>,
}

/// An EgressIP, or a HostSubnet, which has its egress IPs at the top.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Egress {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    spec: EgressSpec,
    #[serde(rename = "egressIPs", deserialize_with = "or_default")]
    of_host_subnet: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct EgressSpec {
    #[serde(rename = "egressIPs", deserialize_with = "or_default")]
    ips: Vec<String>,
}

impl Egress {
    pub fn ips(&self) -> impl Iterator<Item = &String> {
        self.spec.ips.iter().chain(&self.of_host_subnet)
    }

    pub fn kind(&self) -> &'static str {
        if self.spec.ips.is_empty() { HOST_SUBNET.name } else { EGRESS_IP.name }
    }
}

/// Any object, of which only the metadata matters.
#[derive(Debug, Deserialize)]
pub struct Named {
    pub metadata: Meta,
}
