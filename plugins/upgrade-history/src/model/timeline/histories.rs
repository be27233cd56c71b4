//! Joins snapshots, the ledger and logs into the history of each operator.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use triage_client::Gone;
use triage_health::object::ClusterOperator;

use super::change::{ConditionChange, InputKind, StatusHistory};
use super::merge;
use super::snapshots::{self, Snapshot};
use super::spans::SpanKind;
use crate::evidence::deleted_by;
use crate::evidence::ledger::Ledger;
use crate::model::inputs::DatedLog;

/// By the operator's name.
pub type Histories = BTreeMap<Arc<str>, StatusHistory>;

pub fn add_snapshots(
    histories: &mut Histories,
    snapshots: Vec<ClusterOperator>,
    gone: &[Gone],
    ledger: &mut Ledger,
) {
    let mut states: BTreeMap<String, Vec<Snapshot>> = BTreeMap::new();
    for (name, recorded) in std::mem::take(&mut ledger.operators) {
        let recorded = recorded.into_iter().map(|state| Snapshot::recorded(state, &ledger.gaps));
        states.insert(name, recorded.collect());
    }
    for snapshot in snapshots {
        states.entry(snapshot.metadata.name.clone()).or_default().push(Snapshot::of(snapshot));
    }
    for (name, states) in states {
        let history = histories.entry(name.as_str().into()).or_default();
        for (_, deleted) in ledger.deletions.iter().filter(|(deleted, _)| *deleted == name) {
            let again = states.iter().filter_map(Snapshot::time).filter(|at| at > deleted).min();
            history.absences.push((*deleted, again.unwrap_or(Timestamp::MAX)));
            history.deleted_at = again.is_none().then_some(*deleted);
        }
        let deleted_by = deleted_by(gone, &name);
        if deleted_by.is_some() && history.deleted_at.is_none() {
            let last_seen = states.iter().filter_map(Snapshot::time).max();
            history.absences.push((last_seen.unwrap_or(Timestamp::MIN), Timestamp::MAX));
            history.deleted_at = deleted_by;
        }
        let changes = snapshots::compare(states, history);
        merge::join(&mut history.changes, changes);
        if ledger.deleted.contains(&name) || deleted_by.is_some() {
            history.latest = None;
        }
    }
}

pub fn add_logged_conditions(histories: &mut Histories, logs: &[DatedLog]) {
    let stored: BTreeMap<_, _> = logs.iter().flat_map(|dated| &dated.log.stored).collect();
    let mut logged: BTreeMap<&Arc<str>, Vec<ConditionChange>> = BTreeMap::new();
    for ((operator, ..), condition) in stored {
        let change = snapshots::last_transition(condition, InputKind::Log);
        logged.entry(operator).or_default().extend(change);
    }
    for (name, changes) in logged {
        let history = histories.entry(name.clone()).or_default();
        history.sources.insert(InputKind::Log);
        merge::join(&mut history.changes, changes);
    }
}

/// The operators that `--operator` names. One that nothing mentions has an empty history.
pub fn choose(mut all: Histories, names: &[String]) -> Histories {
    let mut chosen = Histories::new();
    if all.is_empty() {
        return chosen;
    }
    for name in names {
        let name = name.strip_prefix("clusteroperator/").unwrap_or(name);
        chosen.entry(name.into()).or_insert_with(|| all.remove(name).unwrap_or_default());
    }
    chosen
}

/// The steps that need every source to be in.
pub fn settle(history: &mut StatusHistory, is_list_complete: bool) {
    // A complete list lacks it, so it was deleted some time after its last message.
    if is_list_complete
        && history.latest.is_none()
        && history.deleted_at.is_none()
        && let Some(last) = history.message_times.iter().map(|(_, last)| *last).max()
    {
        history.absences.push((last, Timestamp::MAX));
    }
    merge::resolve_held(&mut history.changes);
    for kind in SpanKind::ALL {
        merge::order(&mut history.changes, kind);
    }
}
