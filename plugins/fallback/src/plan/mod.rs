//! `revert` and `redeploy`: from the model to a change or a refusal.

mod change;
mod edit;
mod intent;
mod redeploy;
mod revert;

pub use change::SpecChange;
pub use intent::{Intent, propose};
use triage_health::Next;
use triage_plugin::Context;
use triage_plugin::write::Refusal;

use crate::args::{RedeployArgs, RevertArgs};
use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::model::blocker::{Blocker, Cause};
use crate::model::revert::is_named;
use crate::model::{Rollout, Rollouts};
use crate::report::headline;

/// The write that the user asked for.
pub enum Request {
    Revert(RevertArgs),
    Redeploy(RedeployArgs),
}

pub enum Action {
    Write(Box<SpecChange>),
    /// Nothing is left to write. If a failure still shows, `past` is the revision to get beyond.
    Nothing {
        why: String,
        past: Option<(Operand, u32)>,
    },
}

/// A write goes to the one operand that `--path` names, or else to the one that is blocked.
fn decide(request: &Request, evidence: &[Evidence], context: &Context) -> Result<Action, Refusal> {
    let (rollouts, commands) = (Rollouts::of(evidence, context), &context.commands);
    if let Some(reason) = rollouts.unanswered() {
        let next = (!rollouts.known.is_empty())
            .then(|| Next::advice("To check only one operand, name it with --operand."));
        return Err(Refusal::new(reason).suggest(next));
    }
    let those = |test: &dyn Fn(&Rollout) -> bool| -> Vec<&Rollout> {
        rollouts.known.iter().filter(|rollout| test(rollout)).collect()
    };
    if let Request::Revert(args) = request {
        match those(&|rollout| is_named(args, rollout))[..] {
            [] => {}
            [rollout] => return revert::decide(args, rollout, commands),
            ref several => return Err(which_one("several operands have that override", several)),
        }
    }
    if let Some(why) = rollouts.known.iter().find_map(Rollout::unread_pods) {
        return Err(Refusal::new(why));
    }
    let blocked: Vec<_> = (rollouts.known.iter())
        .filter_map(|rollout| Some((rollout, rollout.blocker.as_ref()?)))
        .collect();
    match (&blocked[..], request) {
        ([], Request::Revert(args)) if !args.path.is_empty() => {
            let why = format!("no override is set at {}.", args.path.join(", "));
            Ok(Action::Nothing { why, past: None })
        }
        ([], Request::Revert(args)) => match those(&|it| !it.rejected_overrides.is_empty())[..] {
            [] => Ok(nothing_is_failing(&rollouts)),
            [rollout] => revert::decide(args, rollout, commands),
            ref several => Err(which_one("several operators reject an override", several)),
        },
        ([], Request::Redeploy(_)) => Ok(nothing_is_failing(&rollouts)),
        ([(rollout, _)], Request::Revert(args)) => revert::decide(args, rollout, commands),
        ([(rollout, blocker)], Request::Redeploy(args)) => {
            redeploy::decide(args, rollout, blocker, commands)
        }
        ([(_, first), ..], _) if blocked.iter().all(|(_, it)| it.cause == Cause::NodeDown) => {
            let next = Next::advice("Bring the node back, or remove it from the cluster.");
            Err(Refusal::new(node_down(first)).suggest([next]))
        }
        _ => Err(which_one("several operands are failing", &those(&|it| it.blocker.is_some()))),
    }
}

fn nothing_is_failing(rollouts: &Rollouts) -> Action {
    let moving = rollouts.known.iter().filter(|rollout| !rollout.is_settled());
    let why = ["no revision is failing.".to_owned()].into_iter().chain(moving.map(headline));
    Action::Nothing { why: why.collect::<Vec<_>>().join(" "), past: None }
}

fn which_one(why: &str, rollouts: &[&Rollout]) -> Refusal {
    let names: Vec<&str> = rollouts.iter().map(|rollout| rollout.operand.name()).collect();
    Refusal::new(format!("{why}: {}", names.join(", ")))
        .suggest([Next::advice("Name one with --operand.")])
}

fn node_down(blocker: &Blocker) -> String {
    let name = blocker.node.as_ref().map_or("", |node| &node.name);
    format!("node {name} is not ready, and a new revision would also wait for it")
}
