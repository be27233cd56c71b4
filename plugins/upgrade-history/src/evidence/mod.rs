//! What was read, the parsers of the cluster's texts, and the ledger's format.

pub mod event;
pub mod ledger;
pub mod nodes;
pub mod parse;
pub mod release;
pub mod selector;
pub mod snapshots;
pub mod time;

use event::Event;
use ledger::Ledger;
use nodes::{Node, Pool};
use parse::audit::Audit;
use parse::log::Log;
use triage::object::{ClusterOperator, ClusterVersion, Infrastructure};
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
    pub nodes: Answer<Node>,
    pub pools: Answer<Pool>,
    pub infrastructure: Answer<Infrastructure>,
    pub ledgers: Answer<Text<Ledger>>,
    pub audits: Answer<Text<Audit>>,
    pub logs: Answer<Text<Log>>,
}
