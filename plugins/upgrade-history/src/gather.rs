//! What each report reads, from a cluster or from files.

mod drains;
mod history;
mod logs;
mod operator_logs;

pub use history::GatherHistory;
pub use operator_logs::TimelineGather;
use triage::object::{ClusterOperator, ClusterVersion, Infrastructure};
use triage::{Error, Gathered, Needs, ObjectsKey, Query, Source, TextKey, kind};

use crate::evidence::event::{self, Event};
use crate::evidence::ledger::{LEDGER, Ledger};
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::parse::audit::{AUDIT_LOG, Audit};
use crate::evidence::parse::log::{Log, OPERATOR_LOG, VERSION_LOG};
use crate::evidence::parse::payload;
use crate::evidence::{Deleted, Evidence, VERSION_NAMESPACE};

/// The report to read for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gather {
    History,
    Timeline,
}

pub struct Keys {
    versions: ObjectsKey<ClusterVersion>,
    operators: ObjectsKey<ClusterOperator>,
    events: ObjectsKey<Event>,
    nodes: ObjectsKey<Node>,
    pools: ObjectsKey<Pool>,
    infrastructure: ObjectsKey<Infrastructure>,
    ledgers: TextKey<Ledger>,
    audits: TextKey<Audit>,
    logs: TextKey<Log>,
}

impl triage::Gather for Gather {
    type Keys = Keys;
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) -> Keys {
        let (version, operators, events) =
            (version_query(), operators_query(), Query::list(&kind::EVENT));
        let (version, operators, events, logs) = match self {
            Self::History => {
                let events = events.in_namespace(VERSION_NAMESPACE).reasons(payload::is_reason);
                (version.main(), operators, events, &VERSION_LOG)
            }
            Self::Timeline => {
                (version, operators.main(), events.reasons(event::is_wanted), &OPERATOR_LOG)
            }
        };
        // The timeline unites the dumps that it is given.
        let machines = |kind| match self {
            Self::Timeline => Query::list(kind).every_snapshot(),
            _ => Query::list(kind),
        };
        Keys {
            versions: needs.objects(version.every_snapshot()),
            operators: needs.objects(operators.every_snapshot()),
            // Only this plugin can tell which copy of an event is the later, and each state of a
            // combined event has a message of its own.
            events: needs.objects(events.every_snapshot()),
            nodes: needs.objects(machines(&kind::NODE)),
            pools: needs.objects(machines(&kind::MACHINE_CONFIG_POOL)),
            infrastructure: needs.objects(Query::get(&kind::INFRASTRUCTURE, "cluster")),
            ledgers: needs.texts(&LEDGER),
            audits: needs.texts(&AUDIT_LOG),
            logs: needs.texts(logs),
        }
    }

    async fn take(
        &self,
        keys: Keys,
        gathered: &mut Gathered,
        _: &Source,
    ) -> Result<Evidence, Error> {
        let versions = gathered.objects(keys.versions);
        if *self == Self::History {
            logs::read_version_log(gathered, &keys.logs, versions.first()).await;
        }
        Ok(Evidence {
            deleted: Deleted {
                operators: gathered.gone(&keys.operators),
                nodes: gathered.gone(&keys.nodes),
                pools: gathered.gone(&keys.pools),
            },
            versions,
            operators: gathered.objects(keys.operators),
            events: gathered.objects(keys.events),
            nodes: gathered.objects(keys.nodes),
            pools: gathered.objects(keys.pools),
            infrastructure: gathered.objects(keys.infrastructure),
            ledgers: gathered.texts(keys.ledgers),
            audits: gathered.texts(keys.audits),
            logs: gathered.texts(keys.logs),
        })
    }
}

pub fn version_query() -> Query {
    Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME)
}

pub fn operators_query() -> Query {
    Query::list(&kind::CLUSTER_OPERATOR)
}
