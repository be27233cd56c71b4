//! The only reader: each operator's resource and Deployment, its pods and its revisions' ConfigMaps.

use triage::live::Cluster;
use triage::object::{ConfigMap, Deployment, Infrastructure, Pod, StaticPodOperator, Topology};
use triage::{Answer, Error, Gathered, Missing, Needs, ObjectsKey, Query, Source, kind};

use crate::catalogue::Operand;
use crate::evidence::message::numbered;
use crate::evidence::revision::Revisions;
use crate::evidence::{Evidence, Platform, pods};

#[derive(Debug, Clone)]
pub struct Gather {
    pub operands: Vec<Operand>,
    pub depth: Depth,
    /// Reads the operator's resource once more at the end. Then the least time passes between
    /// that version and a write that is pinned to it.
    pub operator_last: bool,
}

/// Which of the revisions' ConfigMaps to read.
#[derive(Debug, Clone, Copy)]
pub enum Depth {
    None,
    /// All but certificate bundles and kubeconfigs, which are most of the bytes. A revision's
    /// reason still tells that they changed.
    Settings,
    All,
}

pub struct Keys {
    operands: Vec<OperandKeys>,
    platform: Option<PlatformKeys>,
}

struct PlatformKeys {
    infrastructure: ObjectsKey<Infrastructure>,
    system_pods: ObjectsKey<Pod>,
}

struct OperandKeys {
    operand: Operand,
    operator: ObjectsKey<StaticPodOperator>,
    pods: ObjectsKey<Pod>,
    maps: Option<ObjectsKey<ConfigMap>>,
    deployment: Option<ObjectsKey<Deployment>>,
}

impl Gather {
    /// `None` is all four operands.
    pub fn new(operand: Option<Operand>, depth: Depth) -> Self {
        let operands = operand.map_or(Operand::ALL.to_vec(), |operand| vec![operand]);
        Self { operands, depth, operator_last: false }
    }
}

impl triage::Gather for Gather {
    type Keys = Keys;
    type Evidence = Vec<Evidence>;

    fn needs(&self, needs: &mut Needs) -> Keys {
        let wanted: Option<fn(&str) -> bool> = match self.depth {
            Depth::None => None,
            Depth::Settings => Some(is_setting),
            Depth::All => Some(is_revision_copy),
        };
        let keys = |&operand: &Operand| {
            let list = |kind| Query::list(kind).in_namespace(&operand.namespace());
            OperandKeys {
                operand,
                operator: needs.objects(operator_query(operand)),
                pods: needs.objects(list(&kind::POD).names(pods::is_relevant)),
                maps: wanted.map(|wanted| needs.objects(list(&kind::CONFIG_MAP).names(wanted))),
                deployment: wanted.map(|_| needs.objects(deployment_query(operand))),
            }
        };
        let operands = self.operands.iter().map(keys).collect();
        Keys { operands, platform: wanted.map(|_| PlatformKeys::add_to(needs)) }
    }

    async fn take(
        &self,
        keys: Keys,
        gathered: &mut Gathered,
        _: &Source,
    ) -> Result<Vec<Evidence>, Error> {
        let mut all = Vec::new();
        for OperandKeys { operand, operator, pods, maps, deployment } in keys.operands {
            let mut operator = gathered.objects(operator);
            if let Some(cluster) = gathered.cluster().filter(|_| self.operator_last) {
                operator = read_operator(&cluster, operand).await;
            }
            let revisions =
                Revisions::new(maps.map(|key| gathered.objects(key)).unwrap_or_default());
            let pods = gathered.objects(pods);
            let deployment = deployment.map(|key| gathered.objects(key)).unwrap_or_default();
            all.push(Evidence { operand, operator, deployment, pods, revisions, platform: None });
        }
        if let Some(keys) = keys.platform.filter(|_| all.iter().all(|it| it.resource().is_err())) {
            let platform = keys.take(&all, gathered);
            all.iter_mut().for_each(|evidence| evidence.platform = platform);
        }
        Ok(all)
    }
}

impl PlatformKeys {
    fn add_to(needs: &mut Needs) -> Self {
        let system_pods = Query::list(&kind::POD).in_namespace("kube-system").only_in_files();
        Self {
            infrastructure: needs.objects(Query::get(&kind::INFRASTRUCTURE, "cluster")),
            system_pods: needs.objects(system_pods.names(pods::is_of_plain_kubernetes)),
        }
    }

    fn take(self, all: &[Evidence], gathered: &mut Gathered) -> Option<Platform> {
        if all.iter().any(|evidence| !evidence.pods.known().is_empty()) {
            return None;
        }
        let infrastructure = gathered.objects(self.infrastructure);
        if let Some(found) = infrastructure.first() {
            let is_hosted = found.status.control_plane_topology == Topology::External;
            return is_hosted.then_some(Platform::Hosted);
        }
        let is_unserved =
            |it: &Evidence| matches!(it.operator.missing(), Some(Missing::NotServed(_)));
        let has_system_pods = !gathered.objects(self.system_pods).known().is_empty()
            && all.iter().all(|evidence| evidence.operator.first().is_none());
        (all.iter().all(is_unserved) || has_system_pods).then_some(Platform::PlainKubernetes)
    }
}

fn operator_query(operand: Operand) -> Query {
    Query::get(operand.kind(), "cluster").main()
}

fn deployment_query(operand: Operand) -> Query {
    Query::get(&kind::DEPLOYMENT, &operand.deployment()).in_namespace(&operand.operator_namespace())
}

/// A cloud config may hold credentials in any syntax, so it is never read or saved.
fn is_revision_copy(name: &str) -> bool {
    numbered(name).is_some_and(|(base, _)| base != "cloud-config")
}

fn is_setting(name: &str) -> bool {
    let is_bulk = |(base, _): (&str, u32)| {
        ["-ca", "-certs", "-bundle", "-bundles", "kubeconfig"].iter().any(|end| base.ends_with(end))
    };
    is_revision_copy(name) && !numbered(name).is_some_and(is_bulk)
}

/// The operator's resource alone, as it is now.
pub async fn read_operator(cluster: &Cluster, operand: Operand) -> Answer<StaticPodOperator> {
    cluster.read(operator_query(operand)).await
}
