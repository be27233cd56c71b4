//! `revert` and `redeploy`: from the model to a change or a refusal.

mod change;
mod edit;
mod intent;
mod redeploy;
mod revert;

pub use change::SpecChange;
pub use intent::{Intent, propose};
use triage::write::Refusal;
use triage::{Context, Next};

use crate::args::{RedeployArgs, RevertArgs};
use crate::catalogue::Operand;
use crate::evidence::Evidence;
use crate::model::Rollouts;
use crate::model::blocker::{Blocker, Cause};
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

/// A write goes to the one operand that is blocked.
fn decide(request: &Request, evidence: &[Evidence], context: &Context) -> Result<Action, Refusal> {
    let rollouts = Rollouts::of(evidence, context);
    refuse_if_unread(&rollouts)?;
    let blocked: Vec<_> = (rollouts.known.iter())
        .filter_map(|rollout| Some((rollout, rollout.blocker.as_ref()?)))
        .collect();
    match blocked[..] {
        [] => {
            let moving = rollouts.known.iter().filter(|rollout| !rollout.is_settled());
            let why =
                ["no revision is failing.".to_owned()].into_iter().chain(moving.map(headline));
            Ok(Action::Nothing { why: why.collect::<Vec<_>>().join(" "), past: None })
        }
        [(rollout, blocker)] => match request {
            Request::Revert(args) => revert::decide(args, rollout, blocker, &context.commands),
            Request::Redeploy(args) => redeploy::decide(args, rollout, blocker, &context.commands),
        },
        [(_, first), ..] if blocked.iter().all(|(_, it)| it.cause == Cause::NodeDown) => {
            let next = Next::advice("Bring the node back, or remove it from the cluster.");
            Err(Refusal::new(node_down(first)).suggest([next]))
        }
        _ => {
            let names: Vec<&str> = blocked.iter().map(|(it, _)| it.operand.name()).collect();
            let why = format!("several operands are failing: {}", names.join(", "));
            Err(Refusal::new(why).suggest([Next::advice("Name one with --operand.")]))
        }
    }
}

fn refuse_if_unread(rollouts: &Rollouts) -> Result<(), Refusal> {
    if let Some(reason) = rollouts.unanswered() {
        let next = (!rollouts.known.is_empty())
            .then(|| Next::advice("To check only one operand, name it with --operand."));
        return Err(Refusal::new(reason).suggest(next));
    }
    // The pods show a crash loop, and which revision a fallback started.
    let mut moving = rollouts.known.iter().filter(|rollout| !rollout.is_settled());
    moving
        .find_map(|rollout| rollout.evidence.pods.failed_read())
        .map_or(Ok(()), |why| Err(Refusal::new(why)))
}

fn node_down(blocker: &Blocker) -> String {
    let name = blocker.node.as_ref().map_or("", |node| &node.name);
    format!("node {name} is not ready, and a new revision would also wait for it")
}
