//! What the default report reads on top of what it shares with the timeline.

use triage_client::{Clock, Error, Gathered, Needs};
use triage_plugin::{CheckList, Source};

use super::{both, drains, logs};
use crate::args::HostedName;
use crate::evidence::HistoryEvidence;
use crate::evidence::hosted::HostedEvidence;
use crate::{checks, needs};

/// The default is as with no flags.
#[derive(Default)]
pub struct GatherHistory {
    /// With this, nothing of the management cluster itself is read.
    pub hosted: Option<HostedName>,
}

impl triage_plugin::Gather for GatherHistory {
    type Evidence = HistoryEvidence;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        if self.hosted.is_some() { None } else { Some(&checks::CHECKS) }
    }

    fn needs(&self, needs: &mut Needs) {
        let hosted = self.hosted.as_ref();
        if hosted.is_some() {
            needs.is_about_another_cluster = true;
        } else {
            both::add_needs(&needs::OF_HISTORY, needs);
        }
        needs.add_all(&[
            &needs::hosted_clusters(hosted),
            &needs::CONTROL_PLANES,
            &needs::node_pools(hosted),
        ]);
    }

    async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<HistoryEvidence, Error> {
        let hosted = HostedEvidence {
            clusters: gathered.objects(&needs::hosted_clusters(self.hosted.as_ref())),
            control_planes: gathered.objects(&needs::CONTROL_PLANES),
            node_pools: gathered.objects(&needs::node_pools(self.hosted.as_ref())),
        };
        if self.hosted.is_some() {
            return Ok(HistoryEvidence { hosted, ..HistoryEvidence::default() });
        }
        let versions = gathered.objects(&needs::OF_HISTORY.versions);
        logs::read_version_log(gathered, &needs::OF_HISTORY.logs, versions.first()).await;
        let own = both::take(&needs::OF_HISTORY, versions, gathered);
        let is_dump = gathered.clock() == Some(Clock::Capture);
        let drains = drains::take(gathered, own.nodes.known(), is_dump).await;
        let deployments = needs::DEPLOYMENTS.iter().map(|need| gathered.objects(need)).collect();
        Ok(HistoryEvidence { own, drains, hosted, deployments })
    }
}
