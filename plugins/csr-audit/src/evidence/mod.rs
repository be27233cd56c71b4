//! What requests are judged by, and the readers of each part.

pub mod csr;
pub mod host;
pub mod inventory;
pub mod metrics;
pub mod objects;
pub mod pkcs10;

use csr::Csr;
use inventory::Inventory;
use metrics::Gauge;
use objects::{
    ClusterVersion, Infrastructure, Ingress, Lease, Machine, Network, Service, ServiceCidr,
};
use triage::object::{ConfigMap, Node};
use triage::{Answer, Missing};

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
    pub inventory: Inventory,
    /// The inventories' paths, as the user gave them.
    pub inventory_files: Vec<String>,
    pub gauge: Gauge,
}

/// How one answer that verdicts rest on came out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// The cluster has no such type.
    NotServed,
    /// The input lacks it, or has only part.
    NotGiven(String),
    Forbidden(String),
    /// It may be readable on another try.
    Failed(String),
}

impl Coverage {
    pub fn of<T>(answer: &Answer<T>) -> Self {
        match answer {
            Answer::Complete(_) => Self::Whole,
            Answer::Missing(Missing::NotServed(_)) => Self::NotServed,
            Answer::Partial(_, why) | Answer::Missing(Missing::NotInInput(why)) => {
                Self::NotGiven(why.clone())
            }
            Answer::Missing(Missing::Forbidden(why)) => Self::Forbidden(why.clone()),
            Answer::Missing(Missing::Unreadable(why)) => Self::Failed(why.clone()),
        }
    }

    pub fn gap(&self) -> Option<&str> {
        match self {
            Self::Whole | Self::NotServed => None,
            Self::NotGiven(why) | Self::Forbidden(why) | Self::Failed(why) => Some(why),
        }
    }

    /// The gap, unless it is only that the input was not meant to hold this.
    pub fn fault(&self) -> Option<&str> {
        self.gap().filter(|_| !matches!(self, Self::NotGiven(_)))
    }
}

impl Evidence {
    /// The answers that can change a verdict, always in the same order: Cluster API's is last.
    pub fn coverage(&self) -> [Coverage; 11] {
        [
            Coverage::of(&self.csrs),
            Coverage::of(&self.nodes),
            Coverage::of(&self.node_leases),
            Coverage::of(&self.machines),
            Coverage::of(&self.version),
            Coverage::of(&self.infrastructure),
            Coverage::of(&self.network),
            Coverage::of(&self.ingress),
            Coverage::of(&self.api_service),
            Coverage::of(&self.service_cidrs),
            Coverage::of(&self.cluster_api_machines),
        ]
    }

    /// Unlike [`Answer::all`], a server without this API does not count as having no requests.
    pub fn has_every_csr(&self) -> bool {
        matches!(self.csrs, Answer::Complete(_))
    }
}
