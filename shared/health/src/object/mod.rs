//! Slim shapes of the objects, and parts of objects, that several plugins read.

mod annotations;
mod deployment;
mod infrastructure;
mod pod;
mod static_pod;
mod version;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
pub use triage_text::or_default;

pub use self::deployment::{Deployment, DeploymentSpec, DeploymentStatus};
pub use self::infrastructure::{Infrastructure, InfrastructureStatus, Topology, VirtualIps};
pub use self::pod::{Container, ContainerStatus, Phase, Pod, PodSpec, PodStatus};
pub use self::static_pod::{NodeRevision, StaticPodOperator, StaticPodSpec, StaticPodStatus};
pub use self::version::*;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    pub name: String,
    pub generate_name: Option<String>,
    pub namespace: Option<String>,
    pub uid: Option<String>,
    pub resource_version: Option<String>,
    pub creation_timestamp: Option<Timestamp>,
    pub deletion_timestamp: Option<Timestamp>,
    #[serde(deserialize_with = "or_default")]
    pub labels: BTreeMap<String, String>,
    /// Only those of the platform.
    #[serde(deserialize_with = "annotations::of_the_platform")]
    pub annotations: BTreeMap<String, String>,
}

impl Meta {
    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        debug_assert!(annotations::is_of_the_platform(key), "{key} is never read");
        self.annotations.get(key).map(String::as_str)
    }
}

/// A condition's status.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
)]
pub enum Status {
    True,
    False,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: Status,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub last_transition_time: Option<Timestamp>,
    #[serde(skip_serializing)]
    pub last_heartbeat_time: Option<Timestamp>,
    #[serde(skip_serializing)]
    pub last_update_time: Option<Timestamp>,
}

impl Condition {
    pub fn find<'a>(conditions: &'a [Self], kind: &str) -> Option<&'a Self> {
        conditions.iter().find(|condition| condition.kind == kind)
    }

    /// The condition of this type, if it has this status.
    pub fn when<'a>(conditions: &'a [Self], kind: &str, status: Status) -> Option<&'a Self> {
        Self::find(conditions, kind).filter(|condition| condition.status == status)
    }

    /// Whether it reports a fault, going by the name of its type.
    pub fn is_bad(&self) -> bool {
        let ends = |endings: &[&str]| endings.iter().any(|ending| self.kind.ends_with(ending));
        if ends(&["Degraded", "Failing"]) {
            self.status != Status::False
        } else if ends(&["Pressure", "Unavailable", "Problem", "Deadlock", "ReadonlyFilesystem"])
            || ends(&["ConfigurationError", "AdmissionError", "Invalid", "Unhealthy"])
            || self.kind.starts_with("Frequent")
        {
            self.status == Status::True
        } else {
            (ends(&["Available"]) || matches!(&*self.kind, "Ready" | "EtcdIsVoter"))
                && self.status != Status::True
        }
    }

    pub fn is_true(&self) -> bool {
        self.status == Status::True
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub metadata: Meta,
    pub status: NodeStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct NodeStatus {
    #[serde(deserialize_with = "or_default")]
    pub addresses: Vec<Address>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

/// An address of a Node or a Machine.
#[derive(Debug, Clone, Deserialize)]
pub struct Address {
    #[serde(rename = "type")]
    pub kind: AddressKind,
    #[serde(default)]
    pub address: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum AddressKind {
    Hostname,
    #[serde(rename = "InternalIP")]
    InternalIp,
    #[serde(rename = "ExternalIP")]
    ExternalIp,
    #[serde(rename = "InternalDNS")]
    InternalDns,
    #[serde(rename = "ExternalDNS")]
    ExternalDns,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ConfigMap {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub data: BTreeMap<String, String>,
}
