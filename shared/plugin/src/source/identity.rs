//! Which cluster the evidence is from.

use serde::Deserialize;
use triage_client::{ClusterIdentity, Gathered, Need, Objects, Query, kind};
use triage_health::object::{Infrastructure, Release, Topology, or_default};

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

static VERSION: Objects<Version> =
    Objects::new(|| Query::get(&kind::CLUSTER_VERSION, "version").for_identity());
static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster").for_identity());

/// These are asked for beside a plugin's needs. If they are missing, the identity is unknown.
pub(crate) static NEEDS: &[&dyn Need] = &[&VERSION, &INFRASTRUCTURE];

/// `None` if it was not asked for.
pub(super) fn take(gathered: &mut Gathered) -> Option<ClusterIdentity> {
    if !gathered.has_unclaimed(&VERSION) {
        return None;
    }
    let mut identity = ClusterIdentity::default();
    if let Some(version) = gathered.objects(&VERSION).into_known().pop() {
        identity.id = version.spec.id;
        identity.version = version.status.history.first().map(|release| release.version.clone());
    }
    if let Some(infrastructure) = gathered.objects(&INFRASTRUCTURE).first() {
        identity.name = infrastructure.status.cluster_name();
        identity.is_hosted = infrastructure.status.control_plane_topology == Topology::External;
    }
    Some(identity)
}
