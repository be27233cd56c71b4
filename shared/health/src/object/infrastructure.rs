//! OpenShift's `infrastructure/cluster`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::or_default;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Infrastructure {
    #[serde(deserialize_with = "or_default")]
    pub status: InfrastructureStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InfrastructureStatus {
    infrastructure_name: Option<String>,
    #[serde(rename = "apiServerURL")]
    pub api_url: Option<String>,
    #[serde(rename = "apiServerInternalURI")]
    pub internal_api_url: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub control_plane_topology: Topology,
    /// Each platform keeps its virtual IPs under its own key, beside the plain text `type`.
    #[serde(deserialize_with = "or_default")]
    platform_status: BTreeMap<String, PlatformEntry>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
enum PlatformEntry {
    Platform(VirtualIps),
    Other(serde::de::IgnoredAny),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct VirtualIps {
    #[serde(rename = "apiServerInternalIP")]
    pub api: Option<String>,
    #[serde(rename = "apiServerInternalIPs", deserialize_with = "or_default")]
    pub apis: Vec<String>,
    #[serde(rename = "ingressIP")]
    pub ingress: Option<String>,
    #[serde(rename = "ingressIPs", deserialize_with = "or_default")]
    pub ingresses: Vec<String>,
}

impl InfrastructureStatus {
    /// `prod.example.com` for the API at `api.prod.example.com`, or else the installer's name.
    pub fn cluster_name(&self) -> Option<String> {
        let domain = self.api_url.as_ref().and_then(|url| url.strip_prefix("https://api."));
        let domain = domain.and_then(|rest| rest.split([':', '/']).next());
        domain.or(self.infrastructure_name.as_deref()).filter(|it| !it.is_empty()).map(Into::into)
    }

    pub fn virtual_ips(&self) -> impl Iterator<Item = &VirtualIps> {
        self.platform_status.values().filter_map(|entry| match entry {
            PlatformEntry::Platform(ips) => Some(ips),
            PlatformEntry::Other(_) => None,
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub enum Topology {
    /// A hosted control plane.
    External,
    SingleReplica,
    #[default]
    #[serde(other)]
    Other,
}
