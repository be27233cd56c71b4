//! The first line of the update history.

use triage_health::{Code, Finding, Severity};
use triage_text as text;

use super::health::{PoolStatus, Progress};
use super::{BlockerReport, GateReport, Inspection, UpdateReport};
use crate::catalogue::{self, PRECONDITION_BLOCKING, UPDATE_FORCED};
use crate::checks::words;
use crate::evidence::parse::Stage;
use crate::model::blockers::{CVO, PRECONDITION};
use crate::model::course::Pace;
use crate::model::force::Forced;
use crate::model::requests::Refusal;
use crate::model::updates::{Hop, Outcome};

/// The findings about what is wrong with the cluster now.
const HEALTH: [&Code; 14] = [
    &catalogue::NODE_STUCK,
    &triage_health::NO_READY_WORKER,
    &catalogue::NODE_IN_NO_POOL,
    &catalogue::NODE_NOT_READY,
    &catalogue::HOSTED_CLUSTER_UNHEALTHY,
    &catalogue::POOL_DEGRADED,
    &catalogue::POOL_HALTED,
    &catalogue::OPERATOR_UNHEALTHY,
    &catalogue::CLUSTER_VERSION_FAILING,
    &triage_health::OPERATOR_DOWN,
    &catalogue::STATUS_DISAGREES,
    &triage_health::UNEXPLAINED_CONDITION,
    &catalogue::POOL_PAUSED,
    &catalogue::DRAIN_WILL_BLOCK,
];

/// The first of the worst. The checks put the deepest cause first.
fn worst_fault(findings: &[Finding]) -> Option<&Finding> {
    let faults = findings.iter().filter(|it| HEALTH.iter().any(|code| code.name == it.code));
    faults.min_by_key(|it| std::cmp::Reverse((it.is_fault(), it.severity)))
}

fn headline(finding: &Finding) -> &str {
    finding.links.headline.as_deref().unwrap_or(&finding.object)
}

/// A fault leads, even if the rest is unknown.
pub fn without_history(sentence: &str, findings: &[Finding]) -> String {
    match worst_fault(findings).filter(|it| it.severity > Severity::Info) {
        Some(fault) => format!("{} {sentence}", words::sentence(headline(fault))),
        None => sentence.to_owned(),
    }
}

/// `is_complete`: the operators, pools and nodes were all read.
pub fn of(history: &Inspection, findings: &[Finding], is_complete: bool) -> String {
    if let Some(gate) = &history.target {
        return of_gate(gate, findings);
    }
    let find = |code: &Code| findings.iter().find(|finding| finding.code == code.name);
    let current = history.current_version.as_deref().unwrap_or("no completed version");
    let (fault, stalled) = (worst_fault(findings), find(&catalogue::UPDATE_STALLED));
    if let Some(stalled) = stalled {
        return stalled.message.clone();
    }
    let refusal = history.refused.iter().find(|refusal| refusal.standing);
    let slow = find(&catalogue::UPDATE_SLOW);
    let mut parts = vec![match (refusal, slow) {
        (Some(it), _) => format!("{} The cluster stays at {current}.", of_refusal(it, history)),
        (None, Some(slow)) => slow.message.clone(),
        (None, None) => {
            state(history, current, fault.is_some_and(|it| it.code != catalogue::POOL_PAUSED.name))
        }
    }];
    let is_reported = |fault: &&Finding| {
        let is_paused = history.progress.as_ref().is_some_and(|it| it.state == Pace::Paused);
        let is_slow_cause = slow.is_some_and(|it| {
            fault.links.subject.iter().any(|subject| it.links.causes.contains(subject))
        });
        is_slow_cause || (is_paused && fault.code == catalogue::POOL_PAUSED.name)
    };
    if let Some(fault) = fault.filter(|it| !is_reported(it)) {
        let place = if fault.severity == Severity::Error { 0 } else { 1 };
        parts.insert(place, words::sentence(headline(fault)));
    }
    if refusal.is_some() {
        return parts.join(" ");
    }
    let is_quiet = history.progress.is_none() && fault.is_none();
    parts.extend(force(&history.updates, is_quiet));
    parts.extend(history.pending.iter().map(|name| {
        let is_held = find(&PRECONDITION_BLOCKING).is_some();
        let fate = if is_held { "will be blocked" } else { "is not accepted yet" };
        format!("The requested update to {name} {fate}.")
    }));
    let stops_all = history.blockers.iter().any(|blocker| blocker.minor_only == Some(false));
    let changing: Vec<&str> = (history.pools.iter().filter(|it| it.state == PoolStatus::Updating))
        .map(|it| &*it.name)
        .collect();
    if history.progress.is_none() && !changing.is_empty() && find(&catalogue::POOL_HALTED).is_none()
    {
        parts.push(format!("Nodes are being updated in pool {}.", text::some_of(&changing, 3)));
    }
    parts.extend(match history.upgradeable {
        _ if history.progress.is_some() => None,
        Some(true) if fault.is_some() || !changing.is_empty() => None,
        Some(true) if is_complete => Some("Nothing blocks the next update.".to_owned()),
        Some(true) => Some("No operator blocks the next update.".to_owned()),
        None => Some("Cannot tell if an operator blocks the next update.".to_owned()),
        Some(false) => {
            let which = if stops_all { "Every update" } else { "The next minor update" };
            Some(format!("{which} is blocked by {}.", names(&history.blockers)))
        }
    });
    parts.join(" ")
}

fn names(blockers: &[BlockerReport]) -> String {
    let name = |blocker: &BlockerReport| match blockers.len() == 1 || blocker.operator == CVO {
        true => format!("{} ({})", blocker.operator, blocker.reason),
        false => blocker.operator.clone(),
    };
    text::some_of(&blockers.iter().map(name).collect::<Vec<_>>(), 3)
}

fn of_refusal(refusal: &Refusal, history: &Inspection) -> String {
    let name = refusal.label();
    let failed: Vec<&str> =
        refusal.preconditions.iter().filter(|it| it.can_block()).map(|it| &*it.name).collect();
    if refusal.stage != Stage::Preconditions || failed.is_empty() {
        return format!("The update to {name} is refused: {}.", words::stage(refusal.stage));
    }
    let causes = match failed.contains(&PRECONDITION) && !history.blockers.is_empty() {
        true => format!(": {}", names(&history.blockers)),
        false => String::new(),
    };
    format!("The update to {name} is blocked by {}{causes}.", failed.join(", "))
}

fn state(history: &Inspection, current: &str, has_fault: bool) -> String {
    let (Some(progress), Some(newest)) = (&history.progress, history.updates.first()) else {
        let is_real = |it: &&UpdateReport| {
            !it.install && it.outcome != Outcome::Cancelled && it.hop != Hop::Return
        };
        let at_least = if history.pruned == Some(true) { "at least " } else { "" };
        return match history.updates.iter().filter(is_real).count() {
            0 => format!("The cluster is at {current} and was never updated."),
            count => format!(
                "The cluster is at {current} after {at_least}{}.",
                text::count(count, "update")
            ),
        };
    };
    let what = if newest.install { "The install of" } else { "The update to" };
    let subject = format!("{what} {}", newest.label());
    if progress.nodes_only {
        return of_nodes(&subject, progress, history);
    }
    let is_failing = history.running.as_ref().is_some_and(|running| running.failing.is_some());
    let is_well = progress.state == Pace::GoingWell && !has_fault && !is_failing;
    let mut line =
        match (is_well, progress.seconds.filter(|seconds| *seconds > 0.0).map(words::length)) {
            (true, Some(length)) => format!("{subject} is going well after {length}."),
            (true, None) => format!("{subject} is going well."),
            (false, Some(length)) => format!("{subject} has been running for {length}."),
            (false, None) => format!("{subject} is running."),
        };
    if is_failing {
        line += " It is failing.";
    }
    let waits = history.running.iter().flat_map(|running| &running.waiting_on);
    let waits: Vec<&str> = waits.map(|wait| &*wait.operator).collect();
    if !waits.is_empty() {
        line += &format!(" It is waiting on {}.", text::some_of(&waits, 3));
    }
    line
}

/// For an update that only pools are behind in.
fn of_nodes(subject: &str, progress: &Progress, history: &Inspection) -> String {
    let behind = history.pools.iter().filter(|pool| pool.updated < pool.total);
    let counts: Vec<String> = behind
        .filter_map(|pool| {
            let (updated, total) = (pool.updated?, text::count(pool.total?, "node"));
            let paused = if pool.paused { "paused " } else { "" };
            Some(format!("{paused}pool {} has {updated} of {total} updated", pool.name))
        })
        .collect();
    let state = if progress.state == Pace::Paused {
        "has not reached all nodes"
    } else {
        "is still updating nodes"
    };
    match counts.is_empty() {
        true => format!("{subject} {state}."),
        false => format!("{subject} {state}: {}.", text::some_of(&counts, 3)),
    }
}

/// `is_quiet`: there is no other news, so it is worth saying that none was forced.
fn force(updates: &[UpdateReport], is_quiet: bool) -> Option<String> {
    let newest = updates.first()?;
    let those = |forced: Forced| -> Vec<&str> {
        updates.iter().filter(|it| it.forced == forced).map(UpdateReport::label).collect()
    };
    let forced = those(Forced::Yes);
    if newest.forced == Forced::Yes {
        let inferred = if newest.forced_inferred { " (inferred)" } else { "" };
        let waived = newest.waived_names();
        let bypassed = if waived.is_empty() {
            String::new()
        } else {
            format!(" Force bypassed {}.", waived.join(", "))
        };
        let earlier = match forced.len() - 1 {
            0 => String::new(),
            more => format!(" Force was also used for {}.", text::count(more, "earlier update")),
        };
        let subject =
            if newest.outcome == Outcome::Completed { "The last update" } else { "The update" };
        return Some(format!("{subject} was forced{inferred}.{bypassed}{earlier}"));
    }
    match (forced.is_empty(), those(Forced::Unknown).is_empty()) {
        (false, _) => Some(format!("Earlier updates were forced: {}.", text::some_of(&forced, 3))),
        _ if newest.install || !is_quiet => None,
        (true, true) => Some("No update was forced.".to_owned()),
        (true, false) => Some("No sign of a forced update was found.".to_owned()),
    }
}

fn of_gate(gate: &GateReport, findings: &[Finding]) -> String {
    let name = &gate.version;
    let is_concern =
        |it: &&Finding| it.severity == Severity::Warning && it.code != UPDATE_FORCED.name;
    let mut concerns: Vec<&str> = findings.iter().filter(is_concern).map(|it| it.code).collect();
    let count = text::count(concerns.len(), "warning");
    concerns.sort_unstable();
    concerns.dedup();
    let is_error = |it: &&Finding| it.severity == Severity::Error;
    let find = |code: &Code| findings.iter().find(|finding| finding.code == code.name);
    let of_target = [
        &catalogue::HOSTED_CLUSTER_HELD,
        &catalogue::NODE_POOL_SKEW,
        &catalogue::TARGET_NOT_RECOMMENDED,
    ];
    let broken = (worst_fault(findings).filter(is_error))
        .or(find(&catalogue::UPDATE_STALLED))
        .or(of_target.into_iter().filter_map(find).find(is_error));
    let mut parts =
        Vec::from_iter(find(&catalogue::UNSUPPORTED_HOP).map(|it| words::sentence(headline(it))));
    if gate.blocked == Some(true) {
        let mut causes: Vec<String> = gate.preconditions.iter().map(|it| it.name.clone()).collect();
        causes.extend((!gate.blockers.is_empty()).then(|| names(&gate.blockers)));
        let subject =
            if parts.is_empty() { format!("An update to {name}") } else { "It".to_owned() };
        parts.push(format!("{subject} is blocked by {}.", causes.join(", ")));
    }
    parts.extend(broken.map(|it| format!("The cluster is not safe to update: {}.", headline(it))));
    if parts.is_empty() {
        parts.push(match (gate.blocked, gate.safe) {
            _ if gate.hop == Hop::SameRelease => {
                format!("{name} is already the cluster's desired version.")
            }
            (None, _) => format!("Cannot tell if a precondition blocks an update to {name}."),
            (_, None) => {
                format!("Cannot tell if an update to {name} is safe. No precondition blocks it.")
            }
            _ => format!("No precondition blocks an update to {name}."),
        });
        if gate.safe == Some(false) {
            parts.push("The update that is already requested is blocked.".to_owned());
        }
    }
    let fault =
        worst_fault(findings).filter(|it| it.severity == Severity::Warning && broken.is_none());
    parts.extend(fault.map(|it| words::sentence(headline(it))));
    if !concerns.is_empty() {
        parts.push(format!("{count}: {}.", concerns.join(", ")));
    }
    parts.join(" ")
}
