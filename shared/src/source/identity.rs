//! Which cluster the evidence is from.

use serde::Deserialize;

use super::Gathered;
use crate::object::{Infrastructure, Release, Topology, or_default};
use crate::{ClusterIdentity, Needs, ObjectsKey, Query, kind};

/// Only these fields, so that no other can make it unreadable.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Version {
    #[serde(deserialize_with = "or_default")]
    spec: VersionSpec,
    #[serde(deserialize_with = "or_default")]
    status: VersionStatus,
}

#[derive(Default, Deserialize)]
struct VersionSpec {
    #[serde(rename = "clusterID")]
    id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VersionStatus {
    #[serde(deserialize_with = "or_default")]
    history: Vec<Release>,
}

/// These are asked for beside a plugin's needs. If they are missing, the identity is unknown.
pub(super) struct Keys {
    version: ObjectsKey<Version>,
    infrastructure: ObjectsKey<Infrastructure>,
}

impl Keys {
    pub fn add_to(needs: &mut Needs) -> Self {
        let query = |kind, name| Query { is_identity: true, ..Query::get(kind, name) };
        Self {
            version: needs.objects(query(&kind::CLUSTER_VERSION, "version")),
            infrastructure: needs.objects(query(&kind::INFRASTRUCTURE, "cluster")),
        }
    }

    pub fn take(self, gathered: &mut Gathered) -> ClusterIdentity {
        let version = gathered.objects_without_gap(self.version).into_known().pop();
        let infrastructure = gathered.objects_without_gap(self.infrastructure);
        ClusterIdentity {
            version: version
                .as_ref()
                .and_then(|it| Some(it.status.history.first()?.version.clone())),
            id: version.and_then(|version| version.spec.id),
            name: infrastructure.first().and_then(|it| it.status.cluster_name()),
            context: None,
            is_hosted: infrastructure
                .first()
                .is_some_and(|it| it.status.control_plane_topology == Topology::External),
        }
    }
}
