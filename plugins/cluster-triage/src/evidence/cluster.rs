//! What tells which cluster this is. None of it changes a verdict.

use serde::Deserialize;
use triage_client::{TextKind, Weight};
use triage_text::or_default;

pub struct Traits {
    pub infrastructure: Option<Infrastructure>,
    pub nodes: Vec<Node>,
    pub kube_system: Option<Namespace>,
    /// Only a cluster that is no OpenShift is asked.
    pub server: Option<ServerVersion>,
}

pub static SERVER_VERSION: TextKind =
    TextKind::supplied("server-version", "version of the API server", Weight::Monitoring);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerVersion {
    pub git_version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Infrastructure {
    #[serde(deserialize_with = "or_default")]
    pub status: InfrastructureStatus,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InfrastructureStatus {
    platform: Option<String>,
    platform_status: Option<PlatformStatus>,
}

#[derive(Deserialize)]
struct PlatformStatus {
    r#type: Option<String>,
}

impl InfrastructureStatus {
    pub fn platform(&self) -> Option<&str> {
        let named = self.platform_status.as_ref().and_then(|status| status.r#type.as_deref());
        named.or(self.platform.as_deref()).filter(|name| !name.is_empty())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    #[serde(deserialize_with = "or_default")]
    spec: NodeSpec,
    #[serde(deserialize_with = "or_default")]
    status: NodeStatus,
}

#[derive(Default, Deserialize)]
struct NodeSpec {
    #[serde(rename = "providerID")]
    provider_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeStatus {
    node_info: Option<NodeInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NodeInfo {
    kubelet_version: Option<String>,
}

impl Node {
    /// `aws`, for the ID `aws:///us-east-1a/i-0123`.
    pub fn provider(&self) -> Option<&str> {
        Some(self.spec.provider_id.as_ref()?.split_once("://")?.0)
    }

    pub fn kubelet_version(&self) -> Option<&str> {
        self.status.node_info.as_ref()?.kubelet_version.as_deref().filter(|own| !own.is_empty())
    }
}

#[derive(Deserialize)]
pub struct Namespace {
    pub metadata: NamespaceMeta,
}

#[derive(Deserialize)]
pub struct NamespaceMeta {
    pub name: String,
    pub uid: Option<String>,
}
