//! The only reader: each operator's resource, its pods and its revisions' ConfigMaps.

use triage::live::Cluster;
use triage::object::{ConfigMap, Pod, StaticPodOperator};
use triage::{Answer, Error, Gathered, Needs, ObjectsKey, Query, Source, kind};

use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::evidence::message::numbered;
use crate::evidence::revision::Revisions;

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
    operand: Operand,
    operator: ObjectsKey<StaticPodOperator>,
    pods: ObjectsKey<Pod>,
    maps: Option<ObjectsKey<ConfigMap>>,
}

impl Gather {
    /// `None` is all four operands.
    pub fn new(operand: Option<Operand>, depth: Depth) -> Self {
        let operands = operand.map_or(Operand::ALL.to_vec(), |operand| vec![operand]);
        Self { operands, depth, operator_last: false }
    }
}

impl triage::Gather for Gather {
    type Keys = Vec<Keys>;
    type Evidence = Vec<Evidence>;

    fn needs(&self, needs: &mut Needs) -> Vec<Keys> {
        let wanted: Option<fn(&str) -> bool> = match self.depth {
            Depth::None => None,
            Depth::Settings => Some(is_setting),
            Depth::All => Some(is_revision_copy),
        };
        let keys = |&operand: &Operand| {
            let list = |kind| Query::list(kind).in_namespace(&operand.namespace());
            Keys {
                operand,
                operator: needs.objects(operator_query(operand)),
                pods: needs.objects(list(&kind::POD).names(is_relevant_pod)),
                maps: wanted.map(|wanted| needs.objects(list(&kind::CONFIG_MAP).names(wanted))),
            }
        };
        self.operands.iter().map(keys).collect()
    }

    async fn take(
        &self,
        keys: Vec<Keys>,
        gathered: &mut Gathered,
        _: &Source,
    ) -> Result<Vec<Evidence>, Error> {
        let mut all = Vec::new();
        for Keys { operand, operator, pods, maps } in keys {
            let mut operator = gathered.objects(operator);
            if let Some(cluster) = gathered.cluster().filter(|_| self.operator_last) {
                operator = read_operator(&cluster, operand).await;
            }
            let revisions =
                Revisions::new(maps.map(|key| gathered.objects(key)).unwrap_or_default());
            all.push(Evidence { operand, operator, pods: gathered.objects(pods), revisions });
        }
        Ok(all)
    }
}

fn operator_query(operand: Operand) -> Query {
    Query::get(operand.kind(), "cluster").main()
}

fn is_relevant_pod(name: &str) -> bool {
    name.starts_with("installer-")
        || Operand::ALL.iter().any(|operand| name.starts_with(operand.pod_prefix()))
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
