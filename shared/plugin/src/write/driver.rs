//! Takes a remedy from its first reading to its result.

use std::time::Duration;

use triage_client::Progress;

use super::rounds::Rounds;
use super::{Decision, Proposal, Refusal, Remedy, Run, Writer, rights};
use crate::{Exit, StopSignal};

/// An operator writes its status every few seconds in a rollout, and each such write is a conflict.
const ROUNDS: u32 = 12;
/// Each round waits this much longer than the one before.
const PAUSE: Duration = Duration::from_millis(200);
/// How long an interrupted run waits for replies.
const LAST_REPLIES: Duration = Duration::from_secs(2);

/// However a run ends, it says what became of each write.
pub(crate) async fn drive<R: Remedy>(remedy: &R, writer: &Writer<'_>) -> anyhow::Result<Exit> {
    if writer.is_dry_run() {
        return carry_out(remedy, writer).await;
    }
    let mut stop = StopSignal::listen()?;
    let mut work = std::pin::pin!(carry_out(remedy, writer));
    let ended = tokio::select! {
        biased;
        ended = &mut work => ended,
        () = stop.requested() => wind_down(work, writer).await,
    };
    ended.or_else(|error| writer.print_early_end(error))
}

/// Sends nothing more, and gives the writes that are on their way a moment to be answered.
async fn wind_down(
    work: impl Future<Output = anyhow::Result<Exit>>,
    writer: &Writer<'_>,
) -> anyhow::Result<Exit> {
    writer.journal.borrow_mut().is_closed = true;
    let replies = async {
        while writer.journal.borrow().in_flight > 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::select! {
        // A remedy that listens for the signal itself words its own result.
        biased;
        ended = work => ended,
        _ = tokio::time::timeout(LAST_REPLIES, replies) => anyhow::bail!("interrupted"),
    }
}

async fn carry_out<R: Remedy>(remedy: &R, writer: &Writer<'_>) -> anyhow::Result<Exit> {
    loop {
        let (evidence, context) = writer.source.read(&remedy.gather()).await?;
        let allowed = match remedy.plan(evidence, &context) {
            Ok(proposal) => check_rights(proposal, writer).await,
            Err(refusal) => Err(refusal),
        };
        let Proposal { mut intent, plan, sends_own_steps, .. } = match allowed {
            Ok(proposal) => proposal,
            Err(refusal) => return writer.print_refusal(&context, refusal),
        };

        let mut run = Run { writer, context: &context, confirmed: None };
        let mut attempts = Vec::new();
        if let Some(plan) = plan {
            run.confirmed = match writer.confirm(&plan, &context).await? {
                Decision::Go(confirmed) => Some(confirmed),
                Decision::Stop(exit) => return Ok(exit),
            };
            let mut rounds = Rounds::new(if sends_own_steps { Vec::new() } else { plan.steps });
            send(remedy, &mut intent, &mut rounds, &run).await;
            if rounds.needs_new_plan() && writer.asks() {
                Progress::say("The cluster changed after the plan was made. Here is a new plan.");
                continue;
            }
            writer.journal.borrow_mut().judged(&rounds.attempts);
            attempts = rounds.attempts;
        }
        let conclusion = remedy.verify(intent, attempts, &run).await?;
        return writer.print_conclusion(&context, conclusion);
    }
}

/// Finds missing rights before the first write, so that a run does not fail half way.
async fn check_rights<I>(
    mut proposal: Proposal<I>,
    writer: &Writer<'_>,
) -> Result<Proposal<I>, Refusal> {
    let Ok(cluster) = writer.source.cluster().await else { return Ok(proposal) };
    let steps = proposal.plan.as_ref().map_or(&[][..], |plan| &plan.steps);
    let lacking = rights::lacking(&cluster, steps, &proposal.rights).await;
    let obstacles: Vec<String> = lacking.into_iter().chain(proposal.obstacles.drain(..)).collect();
    if obstacles.is_empty() {
        return Ok(proposal);
    }
    let why = obstacles.join("; and ");
    if !writer.is_dry_run() {
        return Err(Refusal::new(why).suggest([rights::how_to_be_admin(proposal.is_openshift)]));
    }
    if let Some(plan) = &mut proposal.plan {
        plan.cautions.push(format!("Without --dry-run this would be refused: {why}."));
    }
    Ok(proposal)
}

/// Sends the open steps until none is left. No step is sent twice without a new judgement.
async fn send<R: Remedy>(remedy: &R, intent: &mut R::Intent, rounds: &mut Rounds, run: &Run<'_>) {
    let Some(confirmed) = run.confirmed() else { return };
    for round in 0..ROUNDS {
        if rounds.are_over() {
            return;
        }
        // A question may have stood on the terminal for minutes.
        if round > 0 || run.writer.asks() {
            tokio::time::sleep(PAUSE * round).await;
            let reading = run.read_again(&remedy.gather_again(intent)).await;
            match reading {
                Ok((evidence, context)) => {
                    rounds.judged(remedy.recheck(intent, &rounds.attempts, evidence, &context));
                }
                Err(why) => rounds.unread(&why),
            }
        }
        run.writer.journal.borrow_mut().judged(&rounds.attempts);
        let applied = confirmed.apply_all(&rounds.due()).await;
        rounds.sent(applied);
    }
}
