//! `revert` and `redeploy`: from the model to a change or a refusal.

mod action;
mod change;
mod edit;
mod intent;
mod redeploy;
mod revert;

pub use action::{Action, Request};
pub use change::SpecChange;
pub use intent::{Intent, propose};
use triage_health::{Commands, Next};
use triage_plugin::Context;
use triage_plugin::write::Refusal;

use crate::args::RevertArgs;
use crate::checks::words::node_down;
use crate::evidence::Evidence;
use crate::model::blocker::{Blocker, Cause};
use crate::model::revert::is_named;
use crate::model::{Rollout, Rollouts};
use crate::report::headline;

/// A write goes to the one operand that `--path` names, or else to the one that is blocked.
fn decide(request: &Request, evidence: &[Evidence], context: &Context) -> Result<Action, Refusal> {
    let (rollouts, commands) = (Rollouts::of(evidence, context), &context.commands);
    if let Some(reason) = rollouts.unanswered() {
        if rollouts.known.is_empty() {
            return Err(Refusal::new(reason));
        }
        let next = Next::advice("To check only one operand, name it with --operand.");
        return Err(Refusal::new(reason).suggest([next]));
    }
    match request {
        Request::Revert(args) => decide_revert(args, &rollouts, commands),
        Request::Redeploy(args) => match the_blocked(&rollouts)? {
            Some((rollout, blocker)) => redeploy::decide(args, rollout, blocker, commands),
            None => Ok(nothing_is_failing(&rollouts)),
        },
    }
}

fn decide_revert(
    args: &RevertArgs,
    rollouts: &Rollouts,
    commands: &Commands,
) -> Result<Action, Refusal> {
    let named = rollouts.known.iter().filter(|rollout| is_named(args, rollout));
    if let Some(rollout) = at_most_one(named, "several operands have that override")? {
        return revert::decide(args, rollout, commands);
    }
    if let Some((rollout, _)) = the_blocked(rollouts)? {
        return revert::decide(args, rollout, commands);
    }
    if !args.path.is_empty() {
        let why = format!("no override is set at {}.", args.path.join(", "));
        return Ok(Action::Nothing { why, past: None });
    }
    let rejecting = rollouts.known.iter().filter(|rollout| !rollout.rejected_overrides.is_empty());
    match at_most_one(rejecting, "several operators reject an override")? {
        Some(rollout) => revert::decide(args, rollout, commands),
        None => Ok(nothing_is_failing(rollouts)),
    }
}

fn the_blocked<'a>(
    rollouts: &'a Rollouts,
) -> Result<Option<(&'a Rollout<'a>, &'a Blocker)>, Refusal> {
    if let Some(why) = rollouts.known.iter().find_map(Rollout::unread_pods) {
        return Err(Refusal::new(why));
    }
    let blockers = Vec::from_iter(rollouts.known.iter().flat_map(|rollout| &rollout.blocker));
    if blockers.len() > 1 && blockers.iter().all(|blocker| blocker.cause == Cause::NodeDown) {
        let next = Next::advice("Bring the node back, or remove it from the cluster.");
        return Err(Refusal::new(node_down(blockers[0])).suggest([next]));
    }
    let blocked = at_most_one(rollouts.blocked(), "several operands are failing")?;
    Ok(blocked.zip(blockers.first().copied()))
}

fn nothing_is_failing(rollouts: &Rollouts) -> Action {
    let moving = rollouts.known.iter().filter(|rollout| !rollout.is_settled());
    let why = ["no revision is failing.".to_owned()].into_iter().chain(moving.map(headline));
    Action::Nothing { why: why.collect::<Vec<_>>().join(" "), past: None }
}

/// Of several, the user must choose.
fn at_most_one<'a>(
    rollouts: impl Iterator<Item = &'a Rollout<'a>>,
    several: &str,
) -> Result<Option<&'a Rollout<'a>>, Refusal> {
    let mut rollouts = Vec::from_iter(rollouts);
    if rollouts.len() <= 1 {
        return Ok(rollouts.pop());
    }
    let names: Vec<&str> = rollouts.iter().map(|rollout| rollout.operand.name()).collect();
    Err(Refusal::new(format!("{several}: {}", names.join(", ")))
        .suggest([Next::advice("Name one with --operand.")]))
}
