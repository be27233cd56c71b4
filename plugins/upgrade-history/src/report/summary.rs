//! The first line of the update history.

use triage::{Finding, Severity, text};

use super::{BlockerReport, GateReport, Inspection, UpdateReport};
use crate::catalogue::{PRECONDITION_BLOCKING, UPDATE_FORCED};
use crate::checks::words;
use crate::evidence::parse::Stage;
use crate::model::blockers::{CVO, PRECONDITION};
use crate::model::force::Forced;
use crate::model::requests::Refusal;
use crate::model::updates::{Hop, Outcome};

pub fn of(history: &Inspection, findings: &[Finding]) -> String {
    if let Some(gate) = &history.target {
        return of_gate(gate, findings);
    }
    let current = history.current_version.as_deref().unwrap_or("no completed version");
    if let Some(refusal) = history.refused.iter().find(|refusal| refusal.standing) {
        return format!("{} The cluster stays at {current}.", of_refusal(refusal, history));
    }
    let mut parts = vec![state(history, current)];
    parts.extend(force(&history.updates));
    parts.extend(history.pending.iter().map(|name| {
        let is_held = findings.iter().any(|finding| finding.code == PRECONDITION_BLOCKING.name);
        let fate = if is_held { "will be blocked" } else { "is not accepted yet" };
        format!("The requested update to {name} {fate}.")
    }));
    let stops_all = history.blockers.iter().any(|blocker| blocker.minor_only == Some(false));
    match (history.upgradeable, &history.running) {
        (_, Some(_)) => {}
        (Some(true), _) => parts.push("Nothing blocks the next update.".to_owned()),
        (None, _) => parts.push("Cannot tell if an operator blocks the next update.".to_owned()),
        (Some(false), _) => {
            let which = if stops_all { "Every update" } else { "The next minor update" };
            parts.push(format!("{which} is blocked by {}.", names(&history.blockers)));
        }
    }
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

fn state(history: &Inspection, current: &str) -> String {
    let (Some(running), Some(newest)) = (&history.running, history.updates.first()) else {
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
    let mut line = format!(
        "{} {}",
        if newest.install { "The install of" } else { "The update to" },
        newest.label()
    );
    line += &match newest.duration_seconds.filter(|seconds| *seconds > 0.0) {
        Some(seconds) => format!(" has been running for {}.", words::length(seconds)),
        None => " is running.".to_owned(),
    };
    if running.failing.is_some() {
        line += " It is failing.";
    }
    let waits: Vec<&str> = running.waiting_on.iter().map(|wait| &*wait.operator).collect();
    if !waits.is_empty() {
        line += &format!(" It is waiting on {}.", text::some_of(&waits, 3));
    }
    line
}

fn force(updates: &[UpdateReport]) -> Option<String> {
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
        let subject = if newest.outcome == Outcome::Completed { "The last update" } else { "It" };
        return Some(format!("{subject} was forced{inferred}.{bypassed}{earlier}"));
    }
    match (forced.is_empty(), those(Forced::Unknown).is_empty()) {
        (false, _) => Some(format!("Earlier updates were forced: {}.", text::some_of(&forced, 3))),
        _ if newest.install => None,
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
    concerns.dedup();
    let mut line = match gate.blocked {
        Some(true) => {
            let mut causes: Vec<String> =
                gate.preconditions.iter().map(|it| it.name.clone()).collect();
            causes.extend((!gate.blockers.is_empty()).then(|| names(&gate.blockers)));
            format!("An update to {name} is blocked by {}.", causes.join(", "))
        }
        _ if gate.hop == Hop::SameRelease => {
            format!("{name} is already the cluster's desired version.")
        }
        Some(false) => format!("No precondition blocks an update to {name}."),
        None => format!("Cannot tell if a precondition blocks an update to {name}."),
    };
    if findings.iter().any(|it| it.severity == Severity::Error) && gate.blocked != Some(true) {
        line += " The update that is already requested is blocked.";
    }
    if !concerns.is_empty() {
        line += &format!(" {count}: {}.", concerns.join(", "));
    }
    if !gate.complete {
        line += " Some checks could not run.";
    }
    line
}
