//! What was read, the parsers of the cluster's texts, and the ledger's format.

pub mod drain;
pub mod event;
pub mod hosted;
pub mod ledger;
mod names;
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
pub use names::{
    AVAILABLE, DEGRADED, FAILING, OPERATOR_VERSION, PROGRESSING, UPGRADEABLE, VERSION_NAMESPACE,
};
use nodes::{Node, Pool};
use parse::audit::Audit;
use parse::log::Log;
use triage_client::{Answer, Gone, Text};
use triage_health::object::{ClusterOperator, ClusterVersion, Deployment, Infrastructure};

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
