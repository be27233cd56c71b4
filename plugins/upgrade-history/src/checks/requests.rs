//! Findings about a requested update that has not started.

use triage_client::SourceKind;
use triage_health::{Commands, Finding, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::advice;
use super::words::{self, object};
use crate::catalogue;
use crate::evidence::parse::{Precondition, Stage};
use crate::evidence::release;
use crate::model::blockers::{Blocker, CVO, PRECONDITION};
use crate::model::cluster::Cluster;
use crate::model::requests::RefusedRequest;
use crate::model::{History, gate};
use crate::needs::OF_HISTORY;

pub static REQUESTED: Check<Cluster> = Check {
    name: "events",
    summary: "The events were read",
    codes: &[&catalogue::UPDATE_REFUSED, &catalogue::PRECONDITION_BLOCKING],
    blind_spots: Some(&[]),
    needs: &[Needed::<Cluster>::Judged(&[&OF_HISTORY.events], lacking)],
    never_in: SourceKind::SMALL_DUMPS,
    findings,
};

/// Events only tell of requests, so a cluster that had none lacks nothing without them.
fn lacking(cluster: &Cluster, _: &Context) -> Vec<Gap> {
    let Ok(history) = &cluster.history else { return Vec::new() };
    let has_request = history.version.spec.desired_update.is_some() || history.updates.len() > 1;
    if !has_request || cluster.hosted.is_some() {
        return Vec::new();
    }
    Vec::from_iter(cluster.inputs.events.gap().map(Gap::new))
}

fn findings(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let Ok(history) = &cluster.history else { return Vec::new() };
    match history.standing_refusal() {
        Some(refusal) => vec![refused(refusal, history, &context.commands)],
        None => Vec::from_iter(will_be_blocked(history, &context.commands)),
    }
}

fn refused(refusal: &RefusedRequest, history: &History, commands: &Commands) -> Finding {
    let (name, since) = (refusal.label(), words::since(refusal.at));
    if refusal.stage != Stage::Preconditions {
        let why = words::stage(refusal.stage);
        let message =
            format!("The update to {name} has been refused{since}: {why}. It has not started.");
        return Finding::new(&catalogue::UPDATE_REFUSED, object(name), message)
            .evidence([text::one_line(&refusal.message)])
            .suggest(advice::describe_version(history.hosted, commands))
            .about(Subject::Update, format!("the update to {name} is refused: {why}"));
    }
    let failed: Vec<&Precondition> =
        refusal.preconditions.iter().filter(|failed| failed.can_block()).collect();
    let mut evidence = Vec::from_iter(failed.iter().copied().map(words::precondition_line));
    if evidence.is_empty() {
        evidence.push(text::one_line(&refusal.message));
    }
    let is_blocked = failed.iter().any(|failed| failed.name == PRECONDITION);
    let blockers = if is_blocked { &history.blockers[..] } else { &[] };
    let message = format!(
        "The requested update to {name} has been blocked{since}. No precondition was bypassed."
    );
    Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), message)
        .evidence(evidence)
        .suggest(advice::describe_operator(
            blockers.first().map_or(CVO, |blocker| &blocker.operator),
            history.hosted,
            commands,
        ))
        .about(Subject::Update, format!("the update to {name} is blocked by a precondition"))
}

/// A request that the CVO has not judged yet, and will refuse.
fn will_be_blocked(history: &History, commands: &Commands) -> Option<Finding> {
    if history.is_force_set() {
        return None;
    }
    let name = history.pending.as_ref()?;
    let to = release::parse(name)?;
    let stopping: Vec<&Blocker> = history
        .blockers
        .iter()
        .filter(|blocker| gate::stops(blocker, history.version, &to) == Some(true))
        .collect();
    let next = advice::describe_operator(&stopping.first()?.operator, history.hosted, commands);
    let message =
        format!("The requested update to {name} will fail the precondition {PRECONDITION}.");
    let finding = Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), message)
        .about(Subject::Update, format!("the requested update to {name} will be blocked"));
    Some(finding.evidence(stopping.into_iter().map(words::blocker_line)).suggest(next))
}
