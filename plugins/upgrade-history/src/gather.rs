//! What each report reads, from a cluster or from files.

mod drains;
mod history;
mod logs;
mod operator_logs;

pub use history::GatherHistory;
pub use operator_logs::TimelineGather;
use triage_client::{Error, Gathered, Needs};
use triage_plugin::Source;

use crate::evidence::{Deleted, Evidence};
use crate::needs;

/// The report to read for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gather {
    History,
    Timeline,
}

impl Gather {
    fn own(self) -> &'static needs::Shared {
        match self {
            Self::History => &needs::OF_HISTORY,
            Self::Timeline => &needs::OF_TIMELINE,
        }
    }
}

impl triage_plugin::Gather for Gather {
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) {
        let own = self.own();
        needs.add_all(&[
            &own.versions,
            &own.operators,
            &own.events,
            &own.nodes,
            &own.pools,
            &needs::INFRASTRUCTURE,
            &needs::LEDGERS,
            &needs::AUDITS,
            &own.logs,
        ]);
    }

    async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<Evidence, Error> {
        let own = self.own();
        let versions = gathered.objects(&own.versions);
        if *self == Self::History {
            logs::read_version_log(gathered, &own.logs, versions.first()).await;
        }
        Ok(Evidence {
            deleted: Deleted {
                operators: gathered.gone(&own.operators),
                nodes: gathered.gone(&own.nodes),
                pools: gathered.gone(&own.pools),
            },
            versions,
            operators: gathered.objects(&own.operators),
            events: gathered.objects(&own.events),
            nodes: gathered.objects(&own.nodes),
            pools: gathered.objects(&own.pools),
            infrastructure: gathered.objects(&needs::INFRASTRUCTURE),
            ledgers: gathered.texts(&needs::LEDGERS),
            audits: gathered.texts(&needs::AUDITS),
            logs: gathered.texts(&own.logs),
        })
    }
}
