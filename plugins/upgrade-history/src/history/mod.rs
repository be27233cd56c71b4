//! The record of each update, and what stands in the way of the next.

mod blockers;
mod findings;
mod force;
mod gate;
mod progress;
mod render;
mod report;
mod requests;
mod summary;
mod updates;

pub use report::History;
use triage::object::Status;
use triage::{Answer, Context, Report, Skipped};

use crate::catalogue::{EVENTS, OPERATORS, POOLS};
use crate::gather::Evidence;
use crate::objects::{ClusterOperator, ClusterVersion, State};
use crate::release::{self, Target};

pub fn analyse(evidence: &Evidence, target: Option<&Target>, context: &Context) -> Report<History> {
    let version = match &evidence.version {
        Ok(version) if !version.status.history.is_empty() => version,
        Ok(_) => return unknown("the ClusterVersion has no history yet", context),
        Err(reason) => return unknown(reason, context),
    };
    let operators = present_operators(evidence);
    let news = requests::payload_news(evidence);
    let refused = requests::refusals(version, &evidence.remembered, &news);
    let updates = updates::all(version, evidence, &news, operators.known(), context.as_of);
    let blockers = blockers::all(version, operators.known());
    let current = version.status.history.iter().find(|entry| entry.state == State::Completed);
    let request = version.spec.desired_update.as_ref();
    let is_forcing = request.is_some_and(|request| request.is_forced());

    let history = History {
        current_version: current.map(|it| release::label(&it.version, &it.image).to_owned()),
        channel: version.spec.channel.clone().filter(|channel| !channel.is_empty()),
        pruned: Some(updates::is_pruned(version)),
        running: progress::of(version, &updates, operators.known(), context.as_of),
        pending: requests::pending(version, &refused),
        upgradeable: upgradeable(version, &operators, !blockers.is_empty()),
        force_in_spec: Some(is_forcing),
        force_set_by: version.metadata.force_manager().filter(|_| is_forcing).map(Into::into),
        target: target
            .map(|target| gate::judge(target, version, &blockers, &operators, &evidence.pools)),
        spec_writes: evidence.writes.iter().map(requests::described).collect(),
        updates,
        refused,
        blockers,
    };

    let mut skipped = evidence.skipped.clone();
    skipped.extend(operators.gap().map(|gap| Skipped::new(&OPERATORS, gap)));
    // Events tell only of requests of the last hours, so a file without them lacks little.
    let has_request = request.is_some() || history.updates.len() > 1;
    let events_gap = evidence.events_gap.as_ref().filter(|_| has_request);
    skipped.extend(events_gap.map(|gap| Skipped::new(&EVENTS, gap)));
    if target.is_some() && evidence.pools.all().is_none() {
        skipped.extend(evidence.pools.gap().map(|gap| Skipped::new(&POOLS, gap)));
    }
    let findings = findings::all(&history, version, &context.commands);
    let summary = summary::of(&history, &findings);
    Report::new(context, summary, history, findings, skipped)
}

fn unknown(reason: &str, context: &Context) -> Report<History> {
    let summary = format!("The update history is unknown: {reason}.");
    Report::new(context, summary, History::default(), Vec::new(), Vec::new()).unanswered(reason)
}

/// The newest state of each operator, from the objects and the ledger.
fn present_operators(evidence: &Evidence) -> Answer<&ClusterOperator> {
    let ledger = &evidence.ledger;
    let recorded = (ledger.operators.iter().filter(|(name, _)| !ledger.deleted.contains(*name)))
        .flat_map(|(_, sightings)| sightings.last().map(|sighting| &sighting.operator));
    let mut operators: Vec<&ClusterOperator> = recorded.chain(evidence.operators.known()).collect();
    let has_revisions = operators.iter().all(|it| it.metadata.revision().is_some());
    operators.sort_by_cached_key(|&it| {
        (&it.metadata.name, it.metadata.revision().filter(|_| has_revisions), it.newest_time())
    });
    operators.reverse();
    operators.dedup_by_key(|it| it.metadata.name.clone());
    operators.reverse();
    match evidence.operators.gap().filter(|_| ledger.operators.is_empty()) {
        Some(gap) => Answer::Partial(operators, gap),
        None => Answer::Complete(operators),
    }
}

/// The version operator drops its Upgradeable condition when nothing blocks, but sums up the
/// operators' only every few minutes: both are needed for a yes.
fn upgradeable(
    version: &ClusterVersion,
    operators: &Answer<&ClusterOperator>,
    is_blocked: bool,
) -> Option<bool> {
    let is_in_doubt = version.when(crate::objects::UPGRADEABLE, Status::Unknown).is_some();
    match is_blocked {
        true => Some(false),
        false => (operators.all().is_some() && !is_in_doubt).then_some(true),
    }
}
