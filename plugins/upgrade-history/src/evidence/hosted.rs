//! HyperShift's objects, which live on a management cluster.

use jiff::Timestamp;
use serde::Deserialize;
use triage_client::Answer;
use triage_client::kind::Kind;
use triage_health::object::{Condition, Meta, Release, VersionStatus, or_default};

const GROUP: &str = "hypershift.openshift.io";

pub const HOSTED_CONTROL_PLANE: Kind =
    Kind::new(GROUP, "", "HostedControlPlane", "hostedcontrolplanes");
pub const NODE_POOL: Kind = Kind::new(GROUP, "", "NodePool", "nodepools");

/// Names a node's NodePool.
pub const NODE_POOL_LABEL: &str = "hypershift.openshift.io/nodePool";

#[derive(Default)]
pub struct HostedEvidence {
    pub clusters: Answer<HostedCluster>,
    pub control_planes: Answer<HostedCluster>,
    pub node_pools: Answer<NodePool>,
}

/// A HostedCluster. The aliases are the names in a HostedControlPlane.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct HostedCluster {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: HostedSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: HostedStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HostedSpec {
    #[serde(rename = "clusterID")]
    pub cluster_id: Option<String>,
    pub channel: Option<String>,
    #[serde(deserialize_with = "or_default")]
    release: Release,
    release_image: Option<String>,
    pub paused_until: Option<Pause>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HostedStatus {
    /// A HostedControlPlane has a plain text here.
    version: Option<VersionField>,
    version_status: Option<VersionStatus>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum VersionField {
    Status(Box<VersionStatus>),
    Name(#[expect(dead_code, reason = "only its type is needed")] String),
}

impl HostedCluster {
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    pub fn version(&self) -> Option<&VersionStatus> {
        match &self.status.version {
            Some(VersionField::Status(status)) => Some(status),
            _ => self.status.version_status.as_ref(),
        }
    }

    pub fn requested_image(&self) -> &str {
        self.spec.release_image.as_deref().unwrap_or(&self.spec.release.image)
    }

    /// The image that may be installed although the cluster is not upgradeable.
    pub fn forced_image(&self) -> Option<&str> {
        self.metadata.annotation("hypershift.openshift.io/force-upgrade-to")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct NodePool {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: NodePoolSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: NodePoolStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodePoolSpec {
    pub cluster_name: String,
    pub replicas: Option<usize>,
    paused_until: Option<Pause>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct NodePoolStatus {
    pub replicas: Option<usize>,
    pub version: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

impl NodePool {
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    pub fn is_paused(&self, now: Timestamp) -> bool {
        self.spec.paused_until.as_ref().is_some_and(|pause| pause.is_in_force(now))
    }
}

/// `true`, or a time.
#[derive(Debug, Deserialize)]
pub struct Pause(pub String);

impl Pause {
    pub fn is_in_force(&self, now: Timestamp) -> bool {
        self.0 == "true" || self.0.parse().is_ok_and(|end: Timestamp| now < end)
    }
}
