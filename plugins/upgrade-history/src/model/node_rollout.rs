//! Whether a pool's target is of the release that is being installed. Only the MachineConfig
//! says so outright, and it holds the pull secret, so this is deduced.

use jiff::Timestamp;
use triage_health::object::ClusterOperator;

use super::updates::{Hop, Outcome, Update};
use crate::evidence::nodes::Pool;
use crate::evidence::{OPERATOR_VERSION, PROGRESSING};

/// The operator that updates the nodes. It is the last of an update.
pub const MACHINE_CONFIG: &str = "machine-config";

/// How far the machine-config operator is in the newest update.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NodeRollout {
    NotYet,
    Begun(Option<Timestamp>),
    Done,
}

impl NodeRollout {
    pub fn of(newest: Option<&Update>, operators: &[&ClusterOperator]) -> Self {
        let is_running =
            |update: &&Update| update.outcome == Outcome::Running && update.hop != Hop::Install;
        let Some(update) = newest.filter(is_running) else { return Self::Done };
        let started = update.entry.started_time;
        let Some(operator) =
            operators.iter().find(|operator| operator.metadata.name == MACHINE_CONFIG)
        else {
            return Self::Begun(started);
        };
        let progressing = operator.status.condition(PROGRESSING);
        let changed = progressing.and_then(|condition| condition.last_transition_time);
        let is_same_version =
            update.previous.is_some_and(|previous| previous.version == update.entry.version);
        let has_version =
            operator.status.version_of(OPERATOR_VERSION) == Some(&update.entry.version);
        if has_version && !is_same_version {
            Self::Done
        } else if progressing.is_some_and(|condition| condition.is_true()) {
            Self::Begun(changed.max(started))
        } else if has_version && changed >= started {
            Self::Done
        } else {
            Self::NotYet
        }
    }

    pub fn has_new_target(self, pool: &Pool) -> bool {
        match self {
            Self::NotYet => false,
            Self::Done => true,
            Self::Begun(since) => {
                let finished =
                    pool.raised("Updated").and_then(|condition| condition.last_transition_time);
                pool.target() != pool.status.configuration.name
                    || (finished.is_some() && finished >= since)
            }
        }
    }
}
