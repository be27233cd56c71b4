//! The first line of the update history.

use triage_health::{Code, Finding, Severity, Subject};
use triage_text as text;

use super::health::{PoolStatus, Progress};
use super::inspection::{BlockerReport, GateReport, Inspection, UpdateReport};
use super::problem::Problem;
use crate::catalogue::{
    self, POOL_PAUSED, PRECONDITION_BLOCKING, UNSUPPORTED_HOP, UPDATE_FORCED, UPDATE_STALLED,
};
use crate::checks::words;
use crate::evidence::parse::Stage;
use crate::model::blockers::{CVO, PRECONDITION};
use crate::model::course::Pace;
use crate::model::force::Forced;
use crate::model::requests::RefusedRequest;
use crate::model::updates::{Hop, Outcome};

/// A problem leads, even if the rest is unknown.
pub fn without_history(sentence: &str, findings: &[Finding]) -> String {
    match Problem::first(findings) {
        Some(problem) if problem.severity > Severity::Info => {
            format!("{} {sentence}", problem.sentence())
        }
        _ => sentence.to_owned(),
    }
}

/// The first problem, and where the update stands. `is_complete`: the operators, pools and nodes
/// were all read.
pub fn of(history: &Inspection, findings: &[Finding], is_complete: bool) -> String {
    let problem = Problem::first(findings);
    if let Some(gate) = &history.target {
        return of_gate(gate, problem, findings);
    }
    if let Some(stalled) = find(findings, &UPDATE_STALLED) {
        return of_stall(stalled, problem);
    }
    let current = history.current_version.as_deref().unwrap_or("no completed version");
    let refusal = history.refused.iter().find(|refusal| refusal.standing);
    let slow = find(findings, &catalogue::UPDATE_SLOW);
    let is_pause = problem.is_some_and(|problem| problem.cause.code == POOL_PAUSED.name);
    let mut parts = vec![match (refusal, slow) {
        (Some(refusal), _) => {
            format!("{} The cluster stays at {current}.", of_refusal(refusal, history))
        }
        (None, Some(slow)) => slow.message.clone(),
        (None, None) => state(history, current, problem.is_some() && !is_pause),
    }];
    if let Some(problem) = problem {
        let is_paused =
            history.progress.as_ref().is_some_and(|progress| progress.state == Pace::Paused);
        let is_told = (is_pause && is_paused) || slow.is_some_and(|slow| problem.explains(slow));
        if !is_told {
            let place = if problem.severity == Severity::Error { 0 } else { 1 };
            parts.insert(place, problem.sentence());
        }
    }
    if refusal.is_none() {
        parts.extend(force(&history.updates, history.progress.is_none() && problem.is_none()));
        parts.extend(pending(history, findings));
        parts.extend(outlook(history, findings, problem.is_some(), is_complete));
    }
    parts.join(" ")
}

fn find<'a>(findings: &'a [Finding], code: &Code) -> Option<&'a Finding> {
    findings.iter().find(|finding| finding.code == code.name)
}

/// A stall names its own cause. If that is only an operator, a node that is down still comes first.
fn of_stall(stalled: &Finding, problem: Option<Problem>) -> String {
    let mut causes = stalled.links.causes.iter();
    let blames_machines = causes.any(|cause| matches!(cause, Subject::Node(_) | Subject::Pool(_)));
    if let Some(problem) = problem
        && problem.severity == Severity::Error
        && matches!(problem.cause.links.subject, Some(Subject::Node(_) | Subject::Workers))
        && !blames_machines
    {
        return format!("{} {}", problem.sentence(), stalled.message);
    }
    stalled.message.clone()
}

fn pending(history: &Inspection, findings: &[Finding]) -> Option<String> {
    let name = history.pending.as_ref()?;
    let is_held = find(findings, &PRECONDITION_BLOCKING).is_some();
    let fate = if is_held { "will be blocked" } else { "is not accepted yet" };
    Some(format!("The requested update to {name} {fate}."))
}

/// What stands before the next update, once the last one is over.
fn outlook(
    history: &Inspection,
    findings: &[Finding],
    has_problem: bool,
    is_complete: bool,
) -> Vec<String> {
    let mut parts = Vec::new();
    if history.progress.is_some() {
        return parts;
    }
    let changing = history.pools.iter().filter(|pool| pool.state == PoolStatus::Updating);
    let changing = Vec::from_iter(changing.map(|pool| &pool.name));
    if !changing.is_empty() && find(findings, &catalogue::POOL_HALTED).is_none() {
        parts.push(format!("Nodes are being updated in pool {}.", text::some_of(&changing, 3)));
    }
    match history.upgradeable {
        Some(true) if has_problem || !changing.is_empty() => {}
        Some(true) if is_complete => parts.push("Nothing blocks the next update.".to_owned()),
        Some(true) => parts.push("No operator blocks the next update.".to_owned()),
        None => parts.push("Cannot tell if an operator blocks the next update.".to_owned()),
        Some(false) => {
            let stops_all =
                history.blockers.iter().any(|blocker| blocker.minor_only == Some(false));
            let which = if stops_all { "Every update" } else { "The next minor update" };
            parts.push(format!("{which} is blocked by {}.", names(&history.blockers)));
        }
    }
    parts
}

fn names(blockers: &[BlockerReport]) -> String {
    let mut names = Vec::new();
    for BlockerReport { operator, reason, .. } in blockers {
        let needs_reason = blockers.len() == 1 || operator == CVO;
        names.push(if needs_reason { format!("{operator} ({reason})") } else { operator.clone() });
    }
    text::some_of(&names, 3)
}

fn of_refusal(refusal: &RefusedRequest, history: &Inspection) -> String {
    let name = refusal.label();
    let failed: Vec<&str> = refusal
        .preconditions
        .iter()
        .filter(|failed| failed.can_block())
        .map(|failed| &*failed.name)
        .collect();
    if refusal.stage != Stage::Preconditions || failed.is_empty() {
        return format!("The update to {name} is refused: {}.", words::stage(refusal.stage));
    }
    let mut causes = failed.join(", ");
    if failed.contains(&PRECONDITION) && !history.blockers.is_empty() {
        causes += &format!(": {}", names(&history.blockers));
    }
    format!("The update to {name} is blocked by {causes}.")
}

fn state(history: &Inspection, current: &str, has_fault: bool) -> String {
    let (Some(progress), Some(newest)) = (&history.progress, history.updates.first()) else {
        let is_real = |update: &&UpdateReport| {
            !update.install && update.outcome != Outcome::Cancelled && update.hop != Hop::Return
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
    let mut line = match progress.seconds.filter(|seconds| *seconds > 0.0).map(words::length) {
        Some(length) if is_well => format!("{subject} is going well after {length}."),
        Some(length) => format!("{subject} has been running for {length}."),
        None if is_well => format!("{subject} is going well."),
        None => format!("{subject} is running."),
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
    if counts.is_empty() {
        return format!("{subject} {state}.");
    }
    format!("{subject} {state}: {}.", text::some_of(&counts, 3))
}

/// `is_quiet`: there is no other news, so it is worth saying that none was forced.
fn force(updates: &[UpdateReport], is_quiet: bool) -> Option<String> {
    let newest = updates.first()?;
    let forced = updates.iter().filter(|update| update.forced == Forced::Yes);
    let forced = Vec::from_iter(forced.map(UpdateReport::label));
    if newest.forced == Forced::Yes {
        return Some(newest_forced(newest, forced.len() - 1));
    }
    if !forced.is_empty() {
        return Some(format!("Earlier updates were forced: {}.", text::some_of(&forced, 3)));
    }
    if newest.install || !is_quiet {
        return None;
    }
    let is_sure = updates.iter().all(|update| update.forced == Forced::No);
    Some(
        if is_sure { "No update was forced." } else { "No sign of a forced update was found." }
            .into(),
    )
}

fn newest_forced(newest: &UpdateReport, earlier: usize) -> String {
    let subject =
        if newest.outcome == Outcome::Completed { "The last update" } else { "The update" };
    let inferred = if newest.forced_inferred { " (inferred)" } else { "" };
    let mut line = format!("{subject} was forced{inferred}.");
    let waived = newest.waived_names();
    if !waived.is_empty() {
        line += &format!(" Force bypassed {}.", waived.join(", "));
    }
    if earlier > 0 {
        line += &format!(" Force was also used for {}.", text::count(earlier, "earlier update"));
    }
    line
}

fn of_gate(gate: &GateReport, problem: Option<Problem>, findings: &[Finding]) -> String {
    let mut parts = Vec::new();
    if let Some(unsupported) = find(findings, &UNSUPPORTED_HOP) {
        parts.push(words::sentence(unsupported.headline()));
    }
    if gate.blocked == Some(true) {
        let mut causes =
            Vec::from_iter(gate.preconditions.iter().map(|failed| failed.name.clone()));
        if !gate.blockers.is_empty() {
            causes.push(names(&gate.blockers));
        }
        let subject = if parts.is_empty() {
            format!("An update to {}", gate.version)
        } else {
            "It".to_owned()
        };
        parts.push(format!("{subject} is blocked by {}.", causes.join(", ")));
    }
    let danger = danger(problem, findings);
    if let Some(danger) = danger {
        parts.push(format!("The cluster is not safe to update: {}.", danger.headline()));
    }
    if parts.is_empty() {
        parts.push(unblocked(gate));
        if gate.safe == Some(false) {
            parts.push("The update that is already requested is blocked.".to_owned());
        }
    }
    if let Some(problem) = problem
        && problem.severity == Severity::Warning
        && danger.is_none()
    {
        parts.push(problem.sentence());
    }
    parts.extend(warnings(findings));
    parts.join(" ")
}

/// The error that makes an update unsafe, other than those that have a sentence of their own.
fn danger<'a>(problem: Option<Problem<'a>>, findings: &'a [Finding]) -> Option<&'a Finding> {
    if let Some(problem) = problem
        && problem.severity == Severity::Error
    {
        return Some(problem.cause);
    }
    let is_told = |code| code == UNSUPPORTED_HOP.name || code == PRECONDITION_BLOCKING.name;
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.filter(|error| !is_told(error.code)).min_by_key(|error| !error.is_fault())
}

fn unblocked(gate: &GateReport) -> String {
    let name = &gate.version;
    if gate.hop == Hop::SameRelease {
        format!("{name} is already the cluster's desired version.")
    } else if gate.blocked.is_none() {
        format!("Cannot tell if a precondition blocks an update to {name}.")
    } else if gate.safe.is_none() {
        format!("Cannot tell if an update to {name} is safe. No precondition blocks it.")
    } else {
        format!("No precondition blocks an update to {name}.")
    }
}

/// That an earlier update was forced is no concern for the next.
fn warnings(findings: &[Finding]) -> Option<String> {
    let warnings = findings.iter().filter(|finding| finding.severity == Severity::Warning);
    let mut codes = Vec::from_iter(warnings.map(|finding| finding.code));
    codes.retain(|code| *code != UPDATE_FORCED.name);
    if codes.is_empty() {
        return None;
    }
    let count = text::count(codes.len(), "warning");
    codes.sort_unstable();
    codes.dedup();
    Some(format!("{count}: {}.", codes.join(", ")))
}
