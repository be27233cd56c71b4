//! The findings of the record of updates.

use triage::{Commands, Finding, Severity, text};

use super::blockers::{OWN, PRECONDITION};
use super::report::{Blocker, Forced, Gate, History, Hop, Outcome, Refusal, Request, Update};
use super::{gate, render};
use crate::catalogue::{
    FORCE_LEFT_SET, OPERATOR_UNHEALTHY, POOL_PAUSED, PRECONDITION_BLOCKING, TARGET_NOT_RECOMMENDED,
    UPDATE_ABANDONED, UPDATE_FORCED, UPDATE_REFUSED, UPDATE_UNFINISHED,
};
use crate::markdown::one_line;
use crate::objects::ClusterVersion;
use crate::parse::{Precondition, Stage};
use crate::{release, when};

const MESSAGE: usize = 330;
const VERSION_OBJECT: &str = "clusterversion/version";

pub fn all(history: &History, version: &ClusterVersion, commands: &Commands) -> Vec<Finding> {
    let mut findings = Vec::new();
    let standing = history.refused.iter().filter(|refusal| refusal.standing);
    findings.extend(standing.map(|refusal| refused(refusal, history, commands)));
    findings.extend(held_back(history, version, commands));
    if let Some(gate) = &history.target {
        findings.extend(of_gate(gate, history, commands));
    }
    findings.extend(unfinished(history, commands));
    for (index, update) in history.updates.iter().enumerate() {
        if update.forced == Forced::Yes {
            findings.push(forced(update));
        }
        if let Some(next) = index.checked_sub(1).map(|newer| &history.updates[newer]) {
            findings.extend(abandoned(update, next));
        }
    }
    findings
}

fn object(release: &str) -> String {
    format!("update/{release}")
}

fn describe(failed: &Precondition) -> String {
    format!("{} ({}): {}", failed.name, failed.reason, one_line(&failed.message, MESSAGE))
}

fn describe_blocker(it: &Blocker) -> String {
    let (since, message) = (when::since(it.since), one_line(&it.message, MESSAGE));
    format!("{} is not Upgradeable{since} ({}): {message}", it.operator, it.reason)
}

pub fn describe_request(request: &Request) -> String {
    let acting = request.impersonated_user.as_ref().map(|user| format!(" as {user}"));
    let program = request.user_agent.split(' ').next().filter(|program| !program.is_empty());
    format!(
        "{}{} at {}{}{}",
        request.user,
        acting.unwrap_or_default(),
        text::time(request.at),
        program.map(|program| format!(" with {program}")).unwrap_or_default(),
        if request.inferred { " (inferred from the time: the audit log has no body)" } else { "" },
    )
}

fn inspect(operator: &str, commands: &Commands) -> String {
    match operator {
        OWN => commands.client(["describe", VERSION_OBJECT]),
        name => commands.client(["describe", &format!("clusteroperator/{name}")]),
    }
}

fn refused(refusal: &Refusal, history: &History, commands: &Commands) -> Finding {
    let (name, since) = (refusal.label(), when::since(refusal.at));
    if refusal.stage != Stage::Preconditions {
        let why = render::stage_words(refusal.stage);
        let message =
            format!("The request for {name} stands refused{since}, and never started: {why}.");
        return Finding::new(&UPDATE_REFUSED, object(name), message)
            .evidence([one_line(&refusal.message, MESSAGE)])
            .next(inspect(OWN, commands));
    }
    let failed: Vec<&Precondition> =
        refusal.preconditions.iter().filter(|failed| failed.can_block()).collect();
    let is_blocked = failed.iter().any(|failed| failed.name == PRECONDITION);
    let blockers = if is_blocked { &history.blockers[..] } else { &[] };
    let message = format!("The requested update to {name} is held back{since}. Nothing is waived.");
    Finding::new(&PRECONDITION_BLOCKING, object(name), message)
        .evidence(failed.iter().map(|failed| describe(failed)))
        .evidence(failed.is_empty().then(|| one_line(&refusal.message, MESSAGE)))
        .next(inspect(blockers.first().map_or(OWN, |blocker| &blocker.operator), commands))
}

/// A request that the version operator has not judged yet, and will refuse.
fn held_back(history: &History, version: &ClusterVersion, commands: &Commands) -> Option<Finding> {
    let name = history.pending.as_ref().filter(|_| history.force_in_spec != Some(true))?;
    let to = release::parse(name)?;
    let stopping: Vec<&Blocker> =
        history.blockers.iter().filter(|it| gate::stops(it, version, &to) == Some(true)).collect();
    let next = inspect(&stopping.first()?.operator, commands);
    let message = format!("The requested update to {name} will fail {PRECONDITION}.");
    let finding = Finding::new(&PRECONDITION_BLOCKING, object(name), message);
    Some(finding.evidence(stopping.into_iter().map(describe_blocker)).next(next))
}

fn of_gate(gate: &Gate, history: &History, commands: &Commands) -> Vec<Finding> {
    let name = &gate.version;
    let operator_object = |operator: &str| match operator {
        OWN => VERSION_OBJECT.to_owned(),
        name => format!("clusteroperator/{name}"),
    };
    let blocking = |blocker: &Blocker, verb: &str| {
        let message = format!("An update to {name} {verb} fail {PRECONDITION}.");
        Finding::new(&PRECONDITION_BLOCKING, operator_object(&blocker.operator), message)
            .evidence([describe_blocker(blocker)])
            .next(inspect(&blocker.operator, commands))
    };
    let mut findings: Vec<Finding> = gate.blockers.iter().map(|it| blocking(it, "would")).collect();
    let possible = gate.possible_blockers.iter();
    findings.extend(possible.map(|it| blocking(it, "may").at_most(Severity::Warning)));
    findings.extend(gate.preconditions.iter().map(|failed| {
        let message = format!("An update to {name} would fail {}.", failed.name);
        Finding::new(&PRECONDITION_BLOCKING, object(name), message).evidence([describe(failed)])
    }));
    findings.extend(not_recommended(gate, history));
    findings.extend(gate.unhealthy_operators.iter().map(|it| {
        let (operator, state, since) = (&it.operator, it.state, when::since(it.since));
        let message = format!("{operator} is {state}{since}, so an update could not complete.");
        Finding::new(&OPERATOR_UNHEALTHY, operator_object(operator), message)
            .evidence(Some(one_line(&it.message, MESSAGE)).filter(|line| !line.is_empty()))
            .next(inspect(operator, commands))
    }));
    findings.extend(gate.paused_pools.iter().map(|pool| {
        let object = format!("machineconfigpool/{pool}");
        let message = format!("The pool {pool} is paused, so its nodes would not be updated.");
        Finding::new(&POOL_PAUSED, &object, message).next(commands.client(["describe", &object]))
    }));
    if history.force_in_spec == Some(true) {
        let message =
            "spec.desiredUpdate.force is true: a patch of the version alone would be forced.";
        let patch = r#"{"spec":{"desiredUpdate":{"force":false}}}"#;
        let next = match history.running {
            Some(_) => "Set it to false once the running update has completed.".to_owned(),
            None => commands.client(["patch", VERSION_OBJECT, "--type=merge", "-p", patch]),
        };
        findings.push(Finding::new(&FORCE_LEFT_SET, VERSION_OBJECT, message).next(next));
    }
    findings
}

fn not_recommended(gate: &Gate, history: &History) -> Option<Finding> {
    let name = &gate.version;
    let channel = history.channel.as_deref().unwrap_or("its channel");
    let message = match (gate.offered, gate.recommended) {
        _ if gate.hop == Hop::SameRelease => return None,
        (_, Some(true)) => return None,
        (_, Some(false)) => format!("{name} has a known risk that applies to this cluster."),
        (Some(true), None) => format!("The risks of {name} could not be evaluated."),
        (Some(false), _) => format!("{name} is not offered to this cluster in {channel}."),
        (None, _) => {
            format!("The cluster has no list of updates, so the risks of {name} are unknown.")
        }
    };
    let risks = (gate.risks.iter())
        .map(|risk| format!("{}: {} {}", risk.name, one_line(&risk.message, MESSAGE), risk.url));
    let verdict = gate.recommendation.iter().map(|it| one_line(it, MESSAGE));
    let finding = Finding::new(&TARGET_NOT_RECOMMENDED, object(name), message);
    let finding = finding.evidence(verdict).evidence(risks);
    // A disconnected cluster never has a list.
    Some(if gate.offered.is_none() { finding.at_most(Severity::Info) } else { finding })
}

fn unfinished(history: &History, commands: &Commands) -> Option<Finding> {
    let (running, update) = (history.running.as_ref()?, history.updates.first()?);
    let state = match (&running.failing, &history.target) {
        (Some(_), _) => "is failing",
        (None, Some(_)) => "is still running",
        (None, None) => return None,
    };
    let what = if update.install { "install of" } else { "update to" };
    let message = format!("The {what} {} {state}.", update.label());
    let worst =
        running.waiting_on.iter().min_by_key(|it| matches!(it.state, None | Some("Progressing")));
    let operator = worst.map_or(OWN, |wait| &wait.operator);
    let finding = Finding::new(&UPDATE_UNFINISHED, object(update.label()), message);
    let evidence = running.failing.iter().map(|failing| one_line(failing, MESSAGE));
    Some(finding.evidence(evidence).next(inspect(operator, commands)))
}

fn forced(update: &Update) -> Finding {
    let basis = |is_inferred: bool| if is_inferred { "inferred" } else { "stated" };
    let (name, because) = (update.label(), &update.forced_because);
    let message = format!("{name} was forced ({}): {because}.", basis(update.forced_inferred));
    let signature = match (&update.signature_error, update.signature_waived) {
        (Some(error), _) => format!("signature waived (stated): {}", one_line(error, MESSAGE)),
        (None, Some(true)) => "signature waived (inferred): the entry is unverified".to_owned(),
        _ if update.signature_verified == Some(true) => "the signature was verified".to_owned(),
        _ => "the signature is not recorded as verified".to_owned(),
    };
    let waived = (update.waived.iter())
        .map(|it| format!("waived ({}): {}", basis(it.inferred), describe(&it.precondition)));
    let rest = match (update.waived_complete, update.waived.is_empty()) {
        (true, true) => Some("no precondition was waived"),
        (false, true) => Some("whether preconditions were waived is unknown: no record is left"),
        (_, false) => None,
    };
    let asked = update.requested_by.iter().map(|it| format!("asked by {}", describe_request(it)));
    Finding::new(&UPDATE_FORCED, object(name), message)
        .evidence([signature])
        .evidence(waived)
        .evidence(rest)
        .evidence(asked)
}

fn abandoned(update: &Update, next: &Update) -> Option<Finding> {
    let after = update.duration_seconds.map(|it| format!(" after {}", when::length(it)));
    let (name, after) = (update.label(), after.unwrap_or_default());
    let message = match update.outcome {
        Outcome::Superseded => format!("{name} was superseded by {}{after}.", next.label()),
        Outcome::Cancelled => format!(
            "{name} was probably refused, and cancelled{after}: the return to {} is no rollback.",
            next.label()
        ),
        _ => return None,
    };
    Some(Finding::new(&UPDATE_ABANDONED, object(name), message))
}
