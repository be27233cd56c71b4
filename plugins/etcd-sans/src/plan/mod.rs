//! `reissue`: from the model to a plan or a refusal.

mod intent;

pub use intent::{Intent, propose};
use triage_client::kind;
use triage_health::{Commands, Next};
use triage_plugin::Context;
use triage_plugin::write::{Change, Plan, Refusal, Step, Target, Undo};

use crate::checks::{operator_steps, refusal, words};
use crate::evidence::Evidence;
use crate::evidence::objects::Secret;
use crate::model::goal::Goal;
use crate::model::guards::Hazard;
use crate::model::reissue::{self, Defect, NoReissue, Reissue, Request};
use crate::model::{Etcd, Member, Role};

pub enum Action {
    /// Delete Secrets, and wait for the operator to replace them.
    Write(Goal),
    /// The Secrets are deleted already.
    Wait(Goal),
    Nothing {
        summary: String,
        next: Vec<Next>,
    },
}

/// Only a write has a plan.
fn decide(
    request: &Request,
    has_begun: bool,
    evidence: &Evidence,
    context: &Context,
) -> Result<(Action, Option<Plan>), Refusal> {
    let (etcd, commands) = (Etcd::of(evidence, context), &context.commands);
    let (member, reissue) =
        reissue::decide(request, &etcd, has_begun).map_err(|why| refuse(why, &etcd, commands))?;
    Ok(match reissue {
        Reissue::NotNeeded { is_due_for_renewal, is_rolling_out } => {
            (nothing(member, is_due_for_renewal, is_rolling_out, commands), None)
        }
        Reissue::Pending(goal) => (Action::Wait(goal), None),
        Reissue::Delete { secrets, goal, accepted } => {
            let plan = plan(&goal, secrets.into_iter().map(step).collect(), accepted);
            (Action::Write(goal), Some(plan))
        }
    })
}

fn refuse(why: NoReissue, etcd: &Etcd, commands: &Commands) -> Refusal {
    let is_about_quorum = matches!(&why, NoReissue::Unsafe(hazard) if hazard.is_about_quorum());
    let refusal = refusal::of(why, etcd, commands);
    if !is_about_quorum {
        return refusal;
    }
    let anyway =
        "To go on anyway, back up etcd, plan for an API outage, and add --allow-quorum-loss.";
    refusal.suggest([Next::command(commands.again([""; 0])), Next::advice(anyway)])
}

fn nothing(
    member: &Member,
    is_due_for_renewal: bool,
    is_rolling_out: bool,
    commands: &Commands,
) -> Action {
    let node = member.node_or_name();
    let mut summary = format!("Nothing to do: {node}'s certificates already have the right SANs.");
    let mut next = Vec::new();
    if is_due_for_renewal {
        summary += " But one is expired, expiring, untrusted or has the wrong key usage. Use \
            --renew to replace it.";
        next.push(operator_steps::reissue(member, true, commands));
    }
    if is_rolling_out {
        summary += " A rollout is in progress, so they may not have reached the node yet.";
        next.push(operator_steps::show_rollout(commands));
    }
    Action::Nothing { summary, next }
}

fn step((secret, defect): (&Secret, Defect)) -> Step {
    let why = match defect {
        Defect::Unreadable => "it has no readable certificate",
        Defect::Lacks(host) => &format!("its certificate does not cover {host}"),
        Defect::DueForRenewal(flaw) => &format!("its certificate {}", words::flaw(flaw)),
        Defect::PartOfSet => "this release reissues a node's three certificates only together",
    };
    let target = Target::new(&kind::SECRET, &secret.metadata);
    Step { summary: format!("delete it: {why}"), target, change: Change::Delete }
}

fn plan(goal: &Goal, steps: Vec<Step>, accepted: Option<Hazard>) -> Plan {
    let node = &goal.node;
    let mut cautions = vec![
        "Every etcd member restarts, one at a time. Each takes several minutes. The API may \
         pause for a few seconds when the leader restarts."
            .to_owned(),
    ];
    cautions.extend(accepted.map(|hazard| {
        let why = refusal::unsafe_because(&hazard);
        format!("Only --allow-quorum-loss lets this go on: {why}. Without quorum, the API is down.")
    }));
    let names = reissue::forecast(Role::Peer, &goal.addresses).names();
    Plan {
        title: format!("Make the etcd operator reissue {node}'s certificates, for {names}"),
        steps,
        cautions,
        undo: Undo::Impossible(
            "the operator replaces the Secrets, and restarts the members with the new ones."
                .to_owned(),
        ),
    }
}
