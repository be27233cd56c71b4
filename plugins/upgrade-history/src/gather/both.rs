//! The evidence that both reports are made from.

use triage_client::{Answer, Gathered, Needs};
use triage_health::object::ClusterVersion;

use crate::evidence::{Deleted, Evidence};
use crate::needs::{self, Shared};

/// Adds what a report needs whatever its checks are. The log comes last, as the version
/// operator's takes any log that is given by name.
pub fn add_needs(own: &Shared, needs: &mut Needs) {
    needs.add_all(&[
        &own.versions,
        &needs::INFRASTRUCTURE,
        &needs::LEDGERS,
        &needs::AUDITS,
        &own.logs,
    ]);
}

/// The caller claims `versions`, as they may decide which logs it fetches.
pub fn take(own: &Shared, versions: Answer<ClusterVersion>, gathered: &mut Gathered) -> Evidence {
    Evidence {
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
    }
}
