//! `reissue NODE`: deletes a node's certificate Secrets, so that OpenShift's operator makes new ones.

mod guards;
mod plan;
mod wait;

use std::collections::BTreeMap;

use plan::{Goal, Judgement};
use triage::write::{Applied, Confirmed, Decision, Outcome, Plan, State, Step, Writer};
use triage::{Context, Exit, Session};

use crate::cli::ReissueArgs;
use crate::findings::Case;
use crate::gather;
use crate::model::Model;
use crate::objects::Secret;

/// Rounds of judging and writing, before a conflict or a lost reply is given up on.
const ROUNDS: usize = 4;

/// Why nothing may be written, and what would help.
#[derive(Debug)]
pub struct Refusal {
    reason: String,
    hints: Vec<String>,
}

impl Refusal {
    fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), hints: Vec::new() }
    }

    fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }
}

/// `has_begun`: this run has deleted something, so a rollout that is under way is its own.
async fn judge(
    args: &ReissueArgs,
    session: &Session,
    has_begun: bool,
) -> anyhow::Result<(Result<Judgement, Refusal>, Context)> {
    let (evidence, operations, context) = gather::for_reissue(&args.sources, session).await?;
    let model = Model::new(&evidence);
    let case = Case::new(&evidence, &model, &context);
    let request = plan::Request { node: &args.node, renew: args.renew, has_begun };
    let judgement = plan::judge(&case, &operations, &request);
    Ok((judgement, context))
}

pub async fn run(args: &ReissueArgs, session: &Session) -> anyhow::Result<Exit> {
    let writer = session.writer(&args.write)?;
    let (judgement, context) = judge(args, session, false).await?;
    let (plan, goal) = match judgement {
        Err(refusal) => return writer.refuse(&context, &(refusal.reason + "."), refusal.hints),
        Ok(Judgement::NothingToDo { summary, hints }) => {
            return writer.finish_with_hints(&context, &summary, Vec::new(), None, hints);
        }
        Ok(Judgement::Awaited(goal)) if writer.is_dry_run() => {
            let summary = format!(
                "Nothing to delete: the operator has yet to make {}'s missing Secrets.",
                goal.node
            );
            return writer.finish(&context, &summary, Vec::new(), None);
        }
        Ok(Judgement::Awaited(goal)) => {
            return conclude(args, session, &writer, &context, &goal, Vec::new()).await;
        }
        Ok(Judgement::Go(plan, goal)) => (plan, goal),
    };
    let confirmed = match writer.confirm(&plan, &context).await? {
        Decision::Go(confirmed) => confirmed,
        Decision::Stop(exit) => return Ok(exit),
    };
    let outcomes = delete(args, session, &confirmed, &plan).await?;
    match outcomes.iter().find(|outcome| outcome.state != State::Done) {
        None => conclude(args, session, &writer, &context, &goal, outcomes).await,
        Some(failed) => {
            let failure = format!("{}: {}", failed.object, failed.detail);
            let summary =
                format!("The reissue for {} is not complete. Running it again is safe.", goal.node);
            writer.finish(&context, &summary, outcomes, Some(failure))
        }
    }
}

/// Deletes the Secrets of the plan, and never a later Secret of the same name.
async fn delete(
    args: &ReissueArgs,
    session: &Session,
    confirmed: &Confirmed,
    plan: &Plan,
) -> anyhow::Result<Vec<Outcome>> {
    let outcome = |step: &Step, state, detail: &str| Outcome::new(&step.target, state, detail);
    let mut outcomes: BTreeMap<String, Outcome> = (plan.steps.iter())
        .map(|step| (step.target.name.clone(), outcome(step, State::NotDone, "not tried")))
        .collect();
    let mut open = plan.steps.clone();
    for round in 0..ROUNDS {
        // A question may have stood on the terminal for long, and a member may be down by now.
        if round > 0 || !args.write.yes {
            for step in settle(confirmed, &mut open).await {
                outcomes.insert(step.target.name.clone(), outcome(&step, State::Done, "deleted"));
            }
            if open.is_empty() {
                break;
            }
            let has_begun = outcomes.values().any(|outcome| outcome.state == State::Done);
            let objection = match judge(args, session, has_begun).await?.0 {
                Ok(Judgement::Go(fresh, _)) => repin(&mut open, &fresh),
                Ok(_) => Some("it no longer needs deleting".to_owned()),
                Err(refusal) => Some(refusal.reason),
            };
            if let Some(objection) = objection {
                for step in &open {
                    outcomes
                        .entry(step.target.name.clone())
                        .and_modify(|it| it.detail = objection.clone());
                }
                continue;
            }
        }
        let results = confirmed.apply_all(&open).await;
        for (step, applied) in std::mem::take(&mut open).into_iter().zip(results) {
            let (state, detail) = match &applied {
                Applied::Done => (State::Done, "deleted"),
                Applied::Gone => (State::Done, "already deleted"),
                Applied::Refused(why) => (State::NotDone, why.as_str()),
                Applied::Conflict => (State::NotDone, "it changed after it was judged"),
                Applied::Unknown(why) => (State::Unknown, why.as_str()),
            };
            outcomes.insert(step.target.name.clone(), outcome(&step, state, detail));
            if matches!(applied, Applied::Conflict | Applied::Unknown(_)) {
                open.push(step);
            }
        }
        if open.is_empty() {
            break;
        }
    }
    Ok(outcomes.into_values().collect())
}

/// Takes out the steps whose Secret is gone, or has been made anew.
async fn settle(confirmed: &Confirmed, open: &mut Vec<Step>) -> Vec<Step> {
    let secrets = confirmed.cluster().read::<Secret>(gather::secrets()).await;
    let Some(secrets) = secrets.all() else { return Vec::new() };
    let is_gone = |step: &mut Step| secrets.iter().all(|it| it.metadata.uid != step.target.uid);
    open.extract_if(.., is_gone).collect()
}

/// Moves each step to the version that was just judged, or says why one must not be taken.
fn repin(open: &mut [Step], fresh: &Plan) -> Option<String> {
    for step in open {
        match fresh.steps.iter().find(|again| again.target.uid == step.target.uid) {
            Some(again) => *step = again.clone(),
            None => return Some(format!("{} no longer needs deleting", step.target)),
        }
    }
    None
}

async fn conclude(
    args: &ReissueArgs,
    session: &Session,
    writer: &Writer<'_>,
    context: &Context,
    goal: &Goal,
    mut outcomes: Vec<Outcome>,
) -> anyhow::Result<Exit> {
    let (node, check) = (&goal.node, vec![context.commands.plugin::<&str>([])]);
    if args.no_wait {
        let summary = format!(
            "The operator is to reissue {node}'s certificates. The new ones were not checked."
        );
        return writer.finish_with_hints(context, &summary, outcomes, None, check);
    }
    match wait::until_rolled_out(&session.cluster().await?, goal, args.timeout).await {
        Ok(done) => {
            for (secret, names) in done.names {
                let object = format!("secret/{secret}");
                outcomes.retain(|outcome| outcome.object != object);
                outcomes.push(Outcome::new(object, State::Done, format!("reissued with {names}")));
            }
            let summary = format!(
                "{node} has new certificates with the right names, and every member \
                 runs revision {}.",
                done.revision
            );
            writer.finish(context, &summary, outcomes, None)
        }
        Err(failure) => {
            let summary = format!("The reissue for {node} did not reach its goal: {failure}.");
            writer.finish_with_hints(context, &summary, outcomes, Some(failure), check)
        }
    }
}
