//! A hosted cluster, seen from its management cluster.

use jiff::Timestamp;
use triage_client::{Answer, Missing};
use triage_health::object::{
    ClusterVersion, Condition, DesiredUpdate, Infrastructure, Release, Status, Topology,
};

use crate::args::HostedName;
use crate::evidence::hosted::{
    HostedCluster, HostedEvidence, NODE_POOL_LABEL, NodePool, Pause, control_plane_namespace,
};
use crate::evidence::{Deleted, Evidence, FAILING};

const COPIED: &str = "ClusterVersion";

pub struct Hosted<'a> {
    pub cluster: &'a HostedCluster,
    /// It is a HostedControlPlane, and not a HostedCluster.
    pub is_control_plane: bool,
    pub node_pools: Answer<&'a NodePool>,
}

/// Which cluster the report is about.
pub enum Choice<'a> {
    /// The one that was read. These hosted clusters are in the input too.
    Own(Vec<String>),
    Hosted(Hosted<'a>),
    /// There are several, as `NAMESPACE/NAME`, and nothing else.
    Several(Vec<String>),
    NotFound(Missing),
}

pub fn choose<'a>(
    hosted: &'a HostedEvidence,
    wanted: Option<&HostedName>,
    own: &Evidence,
) -> Choice<'a> {
    let (clusters, planes) = (hosted.clusters.known(), hosted.control_planes.known());
    let is_plane_of = |plane: &HostedCluster, namespace: &str, name: &str| {
        plane.namespace() == control_plane_namespace(namespace, name)
    };
    let has_cluster = |plane: &&HostedCluster| {
        clusters.iter().any(|it| is_plane_of(plane, it.namespace(), &it.metadata.name))
    };
    let lone_planes = planes.iter().filter(|plane| !has_cluster(plane)).map(|it| (it, true));
    let mut all: Vec<_> = clusters.iter().map(|it| (it, false)).chain(lone_planes).collect();
    let names =
        all.iter().map(|(it, _)| format!("{}/{}", it.namespace(), it.metadata.name)).collect();
    let own_ids: Vec<_> = own.versions.known().iter().map(|it| &it.spec.cluster_id).collect();
    let has_own = !own_ids.is_empty() || !own.ledgers.known().is_empty();
    all.retain(|(it, is_plane)| match wanted {
        Some(HostedName { namespace, name }) => {
            (it.namespace() == namespace && it.metadata.name == *name)
                || (*is_plane && is_plane_of(it, namespace, name))
        }
        None => {
            !has_own || (it.spec.cluster_id.is_some() && own_ids.contains(&&it.spec.cluster_id))
        }
    });
    match (&all[..], wanted) {
        (&[(cluster, is_control_plane)], _) => {
            let is_own = |pool: &&NodePool| match is_control_plane {
                true => is_plane_of(cluster, pool.namespace(), &pool.spec.cluster_name),
                false => {
                    pool.namespace() == cluster.namespace()
                        && pool.spec.cluster_name == cluster.metadata.name
                }
            };
            let pools = hosted.node_pools.known().iter().filter(is_own).collect();
            let node_pools = hosted.node_pools.extent().map_all(|_| pools);
            Choice::Hosted(Hosted { cluster, is_control_plane, node_pools })
        }
        ([], Some(HostedName { namespace, name })) => {
            let absent =
                || Missing::NotInInput(format!("there is no HostedCluster {namespace}/{name}"));
            Choice::NotFound(hosted.clusters.missing().cloned().unwrap_or_else(absent))
        }
        ([], None) => Choice::Own(names),
        _ => Choice::Several(names),
    }
}

impl Hosted<'_> {
    /// As kubectl takes it.
    pub fn kind(&self) -> &'static str {
        if self.is_control_plane { "hostedcontrolplane" } else { "hostedcluster" }
    }

    /// `NAMESPACE/NAME`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.cluster.namespace(), self.cluster.metadata.name)
    }

    /// Leaves in the evidence only what is about the hosted cluster. The rest is about its
    /// management cluster.
    pub fn narrow(&self, evidence: Evidence) -> Evidence {
        let inside = |what| {
            Missing::NotInInput(format!(
                "a hosted cluster's {what} are not on its management cluster"
            ))
        };
        let mut infrastructure = Infrastructure::default();
        infrastructure.status.control_plane_topology = Topology::External;
        let is_own =
            |pool: &String| self.node_pools.known().iter().any(|it| it.metadata.name == *pool);
        let mut nodes = evidence.nodes.into_known();
        nodes.retain(|node| node.metadata.labels.get(NODE_POOL_LABEL).is_some_and(is_own));
        let narrowed = Evidence {
            infrastructure: Answer::Complete(vec![infrastructure]),
            pools: Answer::Complete(Vec::new()),
            nodes: Answer::Partial(nodes, inside("nodes").to_string()),
            ..Evidence::default()
        };
        let versions = evidence.versions.known();
        match !versions.is_empty()
            && versions.iter().all(|it| it.spec.cluster_id == self.cluster.spec.cluster_id)
        {
            true => Evidence {
                versions: evidence.versions,
                operators: evidence.operators,
                deleted: Deleted { operators: evidence.deleted.operators, ..Deleted::default() },
                events: evidence.events,
                ..narrowed
            },
            false => Evidence {
                versions: Answer::Complete(vec![self.version()]),
                operators: Answer::Missing(inside("ClusterOperators")),
                events: Answer::Missing(inside("events")),
                ..narrowed
            },
        }
    }

    /// The hosted cluster's ClusterVersion, as HyperShift copies it.
    fn version(&self) -> ClusterVersion {
        let (cluster, mut version) = (self.cluster, ClusterVersion::default());
        version.status = cluster.version().cloned().unwrap_or_default();
        version.spec.cluster_id.clone_from(&cluster.spec.cluster_id);
        version.spec.channel.clone_from(&cluster.spec.channel);
        let image = cluster.requested_image();
        // The history names the image by digest, and the spec often by tag.
        let tag = image.rsplit_once(':').map_or("", |(_, tag)| tag);
        let newest = version.status.history.first().map_or("", |entry| &entry.version);
        let is_newest =
            tag.strip_prefix(newest).is_some_and(|it| it.is_empty() || it.starts_with('-'));
        if !image.is_empty() && !is_newest {
            let release = Release { version: String::new(), image: image.to_owned() };
            version.spec.desired_update = Some(DesiredUpdate { release, force: None });
        }
        let copy = |condition: &Condition| {
            let (kind, status) = match (condition.kind.strip_prefix(COPIED)?, condition.status) {
                ("Succeeding", Status::True) => (FAILING, Status::False),
                ("Succeeding", Status::False) => (FAILING, Status::True),
                ("Succeeding", Status::Unknown) => (FAILING, Status::Unknown),
                other => other,
            };
            Some(Condition { kind: kind.to_owned(), status, ..condition.clone() })
        };
        version.status.conditions = cluster.status.conditions.iter().filter_map(copy).collect();
        version
    }

    /// The image of the force annotation, as the history names it.
    pub fn forced_image(&self) -> Option<&str> {
        let forced = self.cluster.forced_image()?;
        let is_started = self.version().spec.desired_update.is_none();
        let newest = self.cluster.version().and_then(|status| status.history.first());
        let newest = newest.filter(|_| is_started && forced == self.cluster.requested_image());
        Some(newest.map_or(forced, |entry| &entry.image))
    }

    /// Its own conditions that report a fault. The copies of the ClusterVersion's are left out.
    pub fn faults(&self) -> impl Iterator<Item = &Condition> {
        self.cluster.status.conditions.iter().filter(|it| {
            let must_hold = it.kind.starts_with("Valid")
                || ["ReconciliationSucceeded", "InfrastructureReady"].contains(&&*it.kind);
            !it.kind.starts_with(COPIED)
                && (it.is_bad() || (must_hold && it.status == Status::False))
        })
    }

    /// Its pause, if that has not ended.
    pub fn pause(&self, now: Timestamp) -> Option<&Pause> {
        self.cluster.spec.paused_until.as_ref().filter(|pause| pause.is_in_force(now))
    }

    /// The conditions that keep HyperShift from starting an update. A missing pull secret does not.
    pub fn holding_conditions(&self) -> Vec<&Condition> {
        let conditions = &self.cluster.status.conditions;
        let kinds = ["ValidConfiguration", "SupportedHostedCluster", "ValidReleaseImage"];
        let failed =
            kinds.into_iter().filter_map(|kind| Condition::when(conditions, kind, Status::False));
        failed
            .filter(|it| it.kind != "ValidReleaseImage" || it.reason != "SecretNotFound")
            .collect()
    }

    /// Whether it has the conditions that sum up its operators.
    pub fn sums_up_operators(&self) -> bool {
        let has = |kind: &str| {
            let found =
                Condition::find(&self.cluster.status.conditions, &format!("{COPIED}{kind}"));
            found.is_some_and(|it| it.status != Status::Unknown)
        };
        has("Upgradeable") && (has("Succeeding") || has(FAILING))
    }
}
