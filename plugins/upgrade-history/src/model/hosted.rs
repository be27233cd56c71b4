//! A hosted cluster, seen from its management cluster.

use jiff::Timestamp;
use triage_client::{Answer, Missing};
use triage_health::hosted::{COPIED, control_plane_namespace, is_fault};
use triage_health::object::{
    ClusterVersion, Condition, DesiredUpdate, Infrastructure, Release, Status, Topology,
};

use crate::args::HostedName;
use crate::evidence::hosted::{HostedCluster, HostedEvidence, NODE_POOL_LABEL, NodePool, Pause};
use crate::evidence::{Deleted, Evidence, FAILING};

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
    evidence: &'a HostedEvidence,
    wanted: Option<&HostedName>,
    own: &Evidence,
) -> Choice<'a> {
    let mut all = all(evidence);
    let names = all.iter().map(Hosted::id).collect();
    let own_versions = own.versions.known();
    if let Some(HostedName { namespace, name }) = wanted {
        all.retain(|hosted| {
            hosted.id() == format!("{namespace}/{name}") || hosted.belongs_to(namespace, name)
        });
        if all.is_empty() {
            let absent =
                Missing::NotInInput(format!("there is no HostedCluster {namespace}/{name}"));
            return Choice::NotFound(evidence.clusters.missing().cloned().unwrap_or(absent));
        }
    } else if !own_versions.is_empty() || !own.ledgers.known().is_empty() {
        let ids =
            Vec::from_iter(own_versions.iter().filter_map(|own| own.spec.cluster_id.as_ref()));
        all.retain(|hosted| {
            hosted.cluster.spec.cluster_id.as_ref().is_some_and(|id| ids.contains(&id))
        });
    }
    if all.len() > 1 {
        return Choice::Several(names);
    }
    let Some(mut hosted) = all.pop() else { return Choice::Own(names) };
    let pools = evidence.node_pools.known().iter();
    let pools =
        pools.filter(|pool| hosted.belongs_to(pool.namespace(), &pool.spec.cluster_name)).collect();
    hosted.node_pools = evidence.node_pools.extent().map_all(|_| pools);
    Choice::Hosted(hosted)
}

/// Each HostedCluster, and each HostedControlPlane that has none. They have no pools yet.
fn all(evidence: &HostedEvidence) -> Vec<Hosted<'_>> {
    let new = |cluster, is_control_plane| Hosted {
        cluster,
        is_control_plane,
        node_pools: Answer::default(),
    };
    let clusters = evidence.clusters.known();
    let mut all = Vec::from_iter(clusters.iter().map(|cluster| new(cluster, false)));
    for plane in evidence.control_planes.known() {
        let plane = new(plane, true);
        if !clusters
            .iter()
            .any(|cluster| plane.belongs_to(cluster.namespace(), &cluster.metadata.name))
        {
            all.push(plane);
        }
    }
    all
}

impl Hosted<'_> {
    /// Whether it is this HostedCluster, or its control plane.
    fn belongs_to(&self, namespace: &str, name: &str) -> bool {
        if self.is_control_plane {
            return self.cluster.namespace() == control_plane_namespace(namespace, name);
        }
        self.cluster.namespace() == namespace && self.cluster.metadata.name == name
    }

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
            |pool: &String| self.node_pools.known().iter().any(|own| own.metadata.name == *pool);
        let mut nodes = evidence.nodes.into_known();
        nodes.retain(|node| node.metadata.labels.get(NODE_POOL_LABEL).is_some_and(is_own));
        let narrowed = Evidence {
            infrastructure: Answer::Complete(vec![infrastructure]),
            pools: Answer::Complete(Vec::new()),
            nodes: Answer::Partial(nodes, inside("nodes").to_string()),
            ..Evidence::default()
        };
        let versions = evidence.versions.known();
        let id = &self.cluster.spec.cluster_id;
        if versions.is_empty() || versions.iter().any(|version| version.spec.cluster_id != *id) {
            return Evidence {
                versions: Answer::Complete(vec![self.version()]),
                operators: Answer::Missing(inside("ClusterOperators")),
                events: Answer::Missing(inside("events")),
                ..narrowed
            };
        }
        Evidence {
            versions: evidence.versions,
            operators: evidence.operators,
            deleted: Deleted { operators: evidence.deleted.operators, ..Deleted::default() },
            events: evidence.events,
            ..narrowed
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
            tag.strip_prefix(newest).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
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
        match newest {
            Some(entry) if is_started && forced == self.cluster.requested_image() => {
                Some(&entry.image)
            }
            _ => Some(forced),
        }
    }

    /// Its own conditions that report a fault. The copies of the ClusterVersion's are left out.
    pub fn faults(&self) -> impl Iterator<Item = &Condition> {
        self.cluster.status.conditions.iter().filter(|condition| is_fault(condition))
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
            .filter(|condition| {
                condition.kind != "ValidReleaseImage" || condition.reason != "SecretNotFound"
            })
            .collect()
    }

    /// Whether it has the conditions that sum up its operators.
    pub fn sums_up_operators(&self) -> bool {
        let has = |kind: &str| {
            let found =
                Condition::find(&self.cluster.status.conditions, &format!("{COPIED}{kind}"));
            found.is_some_and(|condition| condition.status != Status::Unknown)
        };
        has("Upgradeable") && (has("Succeeding") || has(FAILING))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(namespace: &str, name: &str) -> HostedCluster {
        let mut cluster = HostedCluster::default();
        (cluster.metadata.namespace, cluster.metadata.name) = (Some(namespace.into()), name.into());
        cluster
    }

    #[test]
    fn a_control_plane_stands_in_only_for_a_cluster_that_is_missing() {
        let evidence = HostedEvidence {
            clusters: Answer::Complete(vec![at("n", "a")]),
            control_planes: Answer::Complete(vec![at("n-a", "a"), at("n-b", "b")]),
            ..HostedEvidence::default()
        };
        let cases = [("n/a", "n/a"), ("n/b", "n-b/b"), ("n/c", "none"), ("", "n/a or n-b/b")];
        for (flag, expected) in cases {
            let wanted = HostedName::parse(flag).ok();
            let chosen = match choose(&evidence, wanted.as_ref(), &Evidence::default()) {
                Choice::Hosted(hosted) => hosted.id(),
                Choice::Several(names) => names.join(" or "),
                Choice::Own(_) | Choice::NotFound(_) => "none".to_owned(),
            };
            assert_eq!(chosen, expected, "{flag}");
        }
    }
}
