//! What the default report reads on top of what it shares with the timeline.

use triage::object::Deployment;
use triage::{Clock, Error, Gathered, Needs, ObjectsKey, Query, Source, kind};

use super::drains::DrainKeys;
use super::{Gather, Keys};
use crate::args::HostedName;
use crate::evidence::hosted::{
    HOSTED_CLUSTER, HOSTED_CONTROL_PLANE, HostedCluster, HostedEvidence, NODE_POOL, NodePool,
};
use crate::evidence::parse::drain::{CONTROLLER, MACHINE_CONFIG_NAMESPACE};
use crate::evidence::{HistoryEvidence, VERSION_NAMESPACE};

/// No node is updated while one of these is down.
const DEPLOYMENTS: [(&str, &str); 2] =
    [(VERSION_NAMESPACE, "cluster-version-operator"), (MACHINE_CONFIG_NAMESPACE, CONTROLLER)];

/// The default is as with no flags.
#[derive(Default)]
pub struct GatherHistory {
    /// With this, nothing of the management cluster itself is read.
    pub hosted: Option<HostedName>,
}

pub struct HistoryKeys {
    own: Option<(DrainKeys, Keys)>,
    deployments: Vec<ObjectsKey<Deployment>>,
    clusters: ObjectsKey<HostedCluster>,
    control_planes: ObjectsKey<HostedCluster>,
    node_pools: ObjectsKey<NodePool>,
}

impl triage::Gather for GatherHistory {
    type Keys = HistoryKeys;
    type Evidence = HistoryEvidence;

    fn needs(&self, needs: &mut Needs) -> HistoryKeys {
        let (clusters, node_pools) = match &self.hosted {
            Some(HostedName { namespace, name }) => (
                Query::get(&HOSTED_CLUSTER, name).in_namespace(namespace).main(),
                Query::list(&NODE_POOL).in_namespace(namespace),
            ),
            None => (
                Query::list(&HOSTED_CLUSTER).only_in_files(),
                Query::list(&NODE_POOL).only_in_files(),
            ),
        };
        if self.hosted.is_some() {
            needs.about_another_cluster();
        }
        // The drain log comes first, as the version operator's takes any log that is given by name.
        let own = || (DrainKeys::add_to(needs), Gather::History.needs(needs));
        HistoryKeys {
            own: self.hosted.is_none().then(own),
            deployments: (DEPLOYMENTS.iter().filter(|_| self.hosted.is_none()))
                .map(|(namespace, name)| {
                    Query::get(&kind::DEPLOYMENT, name).in_namespace(namespace)
                })
                .map(|query| needs.objects(query))
                .collect(),
            clusters: needs.objects(clusters),
            control_planes: needs.objects(Query::list(&HOSTED_CONTROL_PLANE).only_in_files()),
            node_pools: needs.objects(node_pools),
        }
    }

    async fn take(
        &self,
        keys: HistoryKeys,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<HistoryEvidence, Error> {
        let hosted = HostedEvidence {
            clusters: gathered.objects(keys.clusters),
            control_planes: gathered.objects(keys.control_planes),
            node_pools: gathered.objects(keys.node_pools),
        };
        let Some((drain_keys, own_keys)) = keys.own else {
            return Ok(HistoryEvidence { hosted, ..HistoryEvidence::default() });
        };
        let own = Gather::History.take(own_keys, gathered, source).await?;
        let is_dump = gathered.clock() == Some(Clock::Capture);
        let drains = drain_keys.take(gathered, own.nodes.known(), is_dump).await;
        let deployments = keys.deployments.into_iter().map(|key| gathered.objects(key)).collect();
        Ok(HistoryEvidence { own, drains, hosted, deployments })
    }
}
