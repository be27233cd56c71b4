//! What the default report reads on top of what it shares with the timeline.

use triage_client::{Clock, Error, Gathered, Needs};
use triage_plugin::Source;

use super::{Gather, drains};
use crate::args::HostedName;
use crate::evidence::HistoryEvidence;
use crate::evidence::hosted::HostedEvidence;
use crate::needs;

/// The default is as with no flags.
#[derive(Default)]
pub struct GatherHistory {
    /// With this, nothing of the management cluster itself is read.
    pub hosted: Option<HostedName>,
}

impl triage_plugin::Gather for GatherHistory {
    type Evidence = HistoryEvidence;

    fn needs(&self, needs: &mut Needs) {
        let hosted = self.hosted.as_ref();
        if hosted.is_some() {
            needs.is_about_another_cluster = true;
        } else {
            // The drain log comes first, as the version operator's takes any log that is given by name.
            needs.add_all(needs::OF_DRAINS);
            Gather::History.needs(needs);
            for deployment in &needs::DEPLOYMENTS {
                needs.add(deployment);
            }
        }
        needs.add_all(&[
            &needs::hosted_clusters(hosted),
            &needs::CONTROL_PLANES,
            &needs::node_pools(hosted),
        ]);
    }

    async fn take(
        &self,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<HistoryEvidence, Error> {
        let hosted = HostedEvidence {
            clusters: gathered.objects(&needs::hosted_clusters(self.hosted.as_ref())),
            control_planes: gathered.objects(&needs::CONTROL_PLANES),
            node_pools: gathered.objects(&needs::node_pools(self.hosted.as_ref())),
        };
        if self.hosted.is_some() {
            return Ok(HistoryEvidence { hosted, ..HistoryEvidence::default() });
        }
        let own = Gather::History.take(gathered, source).await?;
        let is_dump = gathered.clock() == Some(Clock::Capture);
        let drains = drains::take(gathered, own.nodes.known(), is_dump).await;
        let deployments = needs::DEPLOYMENTS.iter().map(|need| gathered.objects(need)).collect();
        Ok(HistoryEvidence { own, drains, hosted, deployments })
    }
}
