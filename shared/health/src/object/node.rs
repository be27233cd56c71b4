//! A Node. [`crate::node`] judges it.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Condition, Meta, or_default};

const DEFAULT_KUBELET_PORT: u16 = 10250;

/// A query names the parts that it uses, with `Query::fields`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: NodeSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: NodeStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct NodeSpec {
    #[serde(deserialize_with = "or_default")]
    pub unschedulable: bool,
    #[serde(deserialize_with = "or_default")]
    pub taints: Vec<Taint>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Taint {
    pub key: String,
    pub time_added: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeStatus {
    #[serde(deserialize_with = "or_default")]
    pub addresses: Vec<Address>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    daemon_endpoints: DaemonEndpoints,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DaemonEndpoints {
    #[serde(deserialize_with = "or_default")]
    kubelet_endpoint: Endpoint,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Endpoint {
    port: u16,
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

impl Node {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub fn ready(&self) -> Option<&Condition> {
        Condition::find(&self.status.conditions, "Ready")
    }

    fn has_role(&self, role: &str) -> bool {
        self.metadata.labels.contains_key(&format!("node-role.kubernetes.io/{role}"))
    }

    pub fn is_control_plane(&self) -> bool {
        let roles = ["master", "control-plane", "controlplane", "etcd", "arbiter"];
        roles.iter().any(|role| self.has_role(role))
    }

    /// The one role that it is counted under.
    pub fn role(&self) -> &str {
        if self.is_control_plane() {
            return "control-plane";
        }
        let labels = self.metadata.labels.keys();
        let mut roles = labels.filter_map(|label| label.strip_prefix("node-role.kubernetes.io/"));
        roles.find(|role| !["worker", ""].contains(role)).unwrap_or("worker")
    }

    /// Whether it runs workloads.
    pub fn is_worker(&self) -> bool {
        self.has_role("worker") || !self.is_control_plane()
    }

    /// When it was cordoned, if it is, and the cluster noted the time.
    pub fn cordoned_at(&self) -> Option<Timestamp> {
        if !self.spec.unschedulable {
            return None;
        }
        let mut taints = self.spec.taints.iter();
        taints.find(|taint| taint.key == "node.kubernetes.io/unschedulable")?.time_added
    }

    pub fn kubelet_port(&self) -> u16 {
        match self.status.daemon_endpoints.kubelet_endpoint.port {
            0 => DEFAULT_KUBELET_PORT,
            port => port,
        }
    }

    /// One of the annotations through which OpenShift's machine config daemon moves the node, such
    /// as `desiredConfig`. An absent one is empty.
    pub fn machine_config(&self, name: &str) -> &str {
        let key = format!("machineconfiguration.openshift.io/{name}");
        self.metadata.annotation(&key).unwrap_or_default()
    }
}
