//! Findings about the entries of the history.

use triage_health::{Commands, Finding, Next, Subject};
use triage_plugin::{Check, Context};
use triage_text as text;

use super::words::{self, object};
use super::{advice, gate, version};
use crate::catalogue;
use crate::model::History;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::course::Delay;
use crate::model::force::Forced;
use crate::model::progress::OperatorState;
use crate::model::updates::{Outcome, Update};

pub static HISTORY: Check<Cluster> = Check {
    codes: &[
        &catalogue::FORCE_LEFT_SET,
        &catalogue::UPDATE_UNFINISHED,
        &catalogue::UPDATES_UNAVAILABLE,
        &catalogue::UPDATE_FORCED,
        &catalogue::UPDATE_ABANDONED,
    ],
    findings,
    ..version::CHECK
};

fn findings(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let Ok(history) = &cluster.history else { return Vec::new() };
    let mut findings = Vec::from_iter(gate::force_left_set(history, &context.commands));
    findings.extend(unfinished(history, cluster, &context.commands));
    findings.extend(version::no_updates(history, context));
    for (index, update) in history.updates.iter().enumerate() {
        findings.extend(forced(update, history.hosted.is_some()));
        if let Some(next) = history.updates[..index].last() {
            findings.extend(abandoned(update, next));
        }
    }
    findings
}

fn unfinished(history: &History, cluster: &Cluster, commands: &Commands) -> Option<Finding> {
    let (course, update) = (cluster.course.as_ref()?, history.updates.first()?);
    let failing = history.running.as_ref().and_then(|running| running.failing.as_deref());
    let state = if failing.is_some() {
        "is failing"
    } else if history.gate.is_none() {
        return None;
    } else if course.is_nodes_only {
        "has not reached all nodes"
    } else {
        "is still running"
    };
    let headline = format!("{} {state}", words::update(update));
    let waits = history.waits();
    let next = if course.is_nodes_only {
        Next::command(commands.client(["get", "machineconfigpools"]))
    } else {
        let worst = waits
            .iter()
            .min_by_key(|wait| matches!(wait.state, None | Some(OperatorState::Progressing)));
        advice::describe_operator(
            worst.map_or(CVO, |wait| &wait.operator),
            history.hosted,
            commands,
        )
    };
    let mut causes = Vec::new();
    if let Some(Delay::Pool(at) | Delay::PausedPool(at)) = course.delay {
        causes.push(Subject::Pool(cluster.pools[at].name.to_owned()));
    } else if failing.is_some() {
        causes.extend(waits.iter().map(|wait| Subject::Operator(wait.operator.clone())));
    }
    let message = words::sentence(&headline);
    let finding = Finding::new(&catalogue::UPDATE_UNFINISHED, object(update.label()), message)
        .evidence(failing.map(text::one_line))
        .suggest(next);
    Some(finding.about(Subject::Update, headline).caused_by(causes))
}

fn forced(update: &Update, is_hosted: bool) -> Option<Finding> {
    let (name, force) = (update.label(), &update.force);
    if force.reason.forced() != Forced::Yes {
        return None;
    }
    let mut evidence = Vec::new();
    // A hosted control plane checks no signature.
    if !is_hosted {
        evidence.push(signature(update));
    }
    for waiver in &force.waived {
        let line = words::precondition_line(&words::precondition(&waiver.precondition));
        evidence.push(format!("bypassed ({}): {line}", basis(waiver.is_inferred)));
    }
    if force.waived.is_empty() && force.is_complete {
        evidence.push("no precondition was bypassed".to_owned());
    } else if force.waived.is_empty() {
        evidence.push("preconditions may have been bypassed, but no record of them remains".into());
    }
    if let Some(request) = &update.request {
        evidence.push(format!("requested by {}", words::request(request)));
    }
    let headline = format!("the update to {name} was forced");
    let (basis, because) = (basis(force.reason.is_inferred()), words::force_reason(&force.reason));
    let message = words::sentence(&format!("{headline} ({basis}): {because}"));
    let finding = Finding::new(&catalogue::UPDATE_FORCED, object(name), message);
    Some(finding.evidence(evidence).titled(headline))
}

fn basis(is_inferred: bool) -> &'static str {
    if is_inferred { "inferred" } else { "stated" }
}

fn signature(update: &Update) -> String {
    if let Some(error) = &update.force.risks.signature_waived {
        format!("bypassed the signature check (stated): {}", text::one_line(error))
    } else if update.force.signature_waived == Some(true) {
        "bypassed the signature check (inferred): the history has verified=false".to_owned()
    } else if update.entry.verified == Some(true) {
        "the signature was verified".to_owned()
    } else {
        "the history does not show a verified signature".to_owned()
    }
}

fn abandoned(update: &Update, next: &Update) -> Option<Finding> {
    let after = update.seconds.map(|seconds| format!(" after {}", words::length(seconds)));
    let (name, after) = (update.label(), after.unwrap_or_default());
    let message = match update.outcome {
        Outcome::Superseded => {
            format!("The update to {name} was replaced by {}{after}.", next.label())
        }
        Outcome::Cancelled => format!(
            "The update to {name} was probably refused. It was cancelled{after}. The return to {} is not a rollback.",
            next.label()
        ),
        _ => return None,
    };
    Some(Finding::new(&catalogue::UPDATE_ABANDONED, object(name), message))
}
