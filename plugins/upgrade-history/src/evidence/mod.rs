//! What was read, the parsers of the cluster's texts, and the ledger's format.

pub mod drain;
pub mod event;
pub mod hosted;
pub mod ledger;
pub mod nodes;
pub mod parse;
pub mod release;
pub mod selector;
pub mod snapshots;
pub mod time;

use drain::DrainEvidence;
use event::Event;
use hosted::HostedEvidence;
use jiff::Timestamp;
use ledger::Ledger;
use nodes::{Node, Pool};
use parse::audit::Audit;
use parse::log::Log;
use triage_client::{Answer, Gone, Text};
use triage_health::object::{ClusterOperator, ClusterVersion, Deployment, Infrastructure};

/// Where the cluster-version operator (CVO) runs, and writes its events.
pub const VERSION_NAMESPACE: &str = "openshift-cluster-version";

pub const AVAILABLE: &str = "Available";
pub const DEGRADED: &str = "Degraded";
pub const FAILING: &str = "Failing";
pub const PROGRESSING: &str = "Progressing";
pub const UPGRADEABLE: &str = "Upgradeable";
/// The one entry of an operator's versions that says that it has rolled out.
pub const OPERATOR_VERSION: &str = "operator";

/// The answers as they were read. An object has one item for each snapshot of it.
#[derive(Default)]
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
    pub deleted: Deleted,
}

/// The objects that an older dump has, and a newer one does not.
#[derive(Default)]
pub struct Deleted {
    pub operators: Vec<Gone>,
    pub nodes: Vec<Gone>,
    pub pools: Vec<Gone>,
}

/// The time by which the object of this name was deleted.
pub fn deleted_by(gone: &[Gone], name: &str) -> Option<Timestamp> {
    gone.iter().find(|it| it.name == name).map(|it| it.by)
}

/// The answers for the default report.
#[derive(Default)]
pub struct HistoryEvidence {
    /// Of the cluster that was read, which may be the management cluster of hosted ones.
    pub own: Evidence,
    pub drains: DrainEvidence,
    pub hosted: HostedEvidence,
    /// Of the version operator, and of the machine config controller.
    pub deployments: Vec<Answer<Deployment>>,
}
