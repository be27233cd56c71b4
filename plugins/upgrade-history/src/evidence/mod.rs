//! What was read, the parsers of the cluster's texts, and the ledger's format.

pub mod event;
pub mod ledger;
pub mod parse;
pub mod release;
pub mod snapshots;
pub mod time;

use event::Event;
use ledger::Ledger;
use parse::audit::Audit;
use parse::log::Log;
use serde::Deserialize;
use triage::object::{ClusterOperator, ClusterVersion, Infrastructure, Meta, or_default};
use triage::{Answer, Text};

/// Where the cluster-version operator (CVO) runs, and writes its events.
pub const VERSION_NAMESPACE: &str = "openshift-cluster-version";

pub const AVAILABLE: &str = "Available";
pub const DEGRADED: &str = "Degraded";
pub const PROGRESSING: &str = "Progressing";
pub const UPGRADEABLE: &str = "Upgradeable";
/// The one entry of an operator's versions that says that it has rolled out.
pub const OPERATOR_VERSION: &str = "operator";

/// The answers as they were read. An object has one item for each snapshot of it.
pub struct Evidence {
    pub versions: Answer<ClusterVersion>,
    pub operators: Answer<ClusterOperator>,
    pub events: Answer<Event>,
    pub pools: Answer<Pool>,
    pub infrastructure: Answer<Infrastructure>,
    pub ledgers: Answer<Text<Ledger>>,
    pub audits: Answer<Text<Audit>>,
    pub logs: Answer<Text<Log>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pool {
    pub metadata: Meta,
    pub spec: PoolSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct PoolSpec {
    #[serde(deserialize_with = "or_default")]
    pub paused: bool,
}
