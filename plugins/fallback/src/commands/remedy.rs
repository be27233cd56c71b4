//! `revert` and `redeploy`.

use triage_client::Progress;
use triage_health::Next;
use triage_plugin::Context;
use triage_plugin::write::{
    self, Attempt, Conclusion, Outcome, Proposal, Recheck, Refusal, Run, State,
};

use super::wait;
use crate::args::RemedyFlags;
use crate::catalogue::Operand;
use crate::checks::advice;
use crate::evidence::Evidence;
use crate::gather::{Depth, Gather, read_operator};
use crate::model::goal::Goal;
use crate::plan::{self, Action, Intent, Request, SpecChange};

pub struct Remedy {
    pub request: Request,
    pub operand: Option<Operand>,
    pub flags: RemedyFlags,
}

impl write::Remedy for Remedy {
    type Evidence = Vec<Evidence>;
    type Intent = Intent;

    fn gather(&self) -> impl triage_plugin::Gather<Evidence = Vec<Evidence>> {
        Gather::new(self.operand, Depth::Settings)
    }

    fn gather_again(
        &self,
        intent: &Intent,
    ) -> impl triage_plugin::Gather<Evidence = Vec<Evidence>> {
        Gather { operator_last: true, ..Gather::new(intent.operand, Depth::Settings) }
    }

    fn plan(
        &self,
        evidence: Vec<Evidence>,
        context: &Context,
    ) -> Result<Proposal<Intent>, Refusal> {
        plan::propose(&self.request, &evidence, context)
    }

    fn recheck(
        &self,
        intent: &mut Intent,
        attempts: &[Attempt],
        evidence: Vec<Evidence>,
        context: &Context,
    ) -> Vec<Recheck> {
        let may_have_landed = attempts.iter().any(|attempt| attempt.state == State::Unknown);
        vec![intent.recheck(&self.request, may_have_landed, &evidence, context)]
    }

    async fn verify(
        &self,
        intent: Intent,
        attempts: Vec<Attempt>,
        run: &Run<'_>,
    ) -> anyhow::Result<Conclusion> {
        let (mut conclusion, past) = match intent.action {
            Err(refusal) => return Ok(Conclusion::refused(refusal)),
            Ok(Action::Nothing { why, past }) => {
                let summary = match attempts.first() {
                    Some(dropped) => format!("Nothing to write, as {}: {why}", dropped.detail),
                    None => format!("Nothing to write: {why}"),
                };
                (Conclusion::new(summary), past)
            }
            Ok(Action::Write(change)) => {
                let outcome = read_back(&change, &attempts[0], run).await?;
                if outcome.state != State::Done {
                    return Ok(not_made(outcome));
                }
                let undo = change.printed_undo(&run.context().commands);
                let past = change.past.map(|revision| (change.operand, revision));
                (made(outcome, undo, intent.printed_undo), past)
            }
        };
        let operand = past.map(|(operand, _)| operand).or(intent.operand).or(self.operand);
        self.follow(&mut conclusion, operand, past.map(|(_, revision)| revision), run).await?;
        Ok(conclusion)
    }
}

impl Remedy {
    /// Waits for a revision newer than `past` if that was asked for, or else says how to.
    async fn follow(
        &self,
        conclusion: &mut Conclusion,
        operand: Option<Operand>,
        past: Option<u32>,
        run: &Run<'_>,
    ) -> anyhow::Result<()> {
        let commands = &run.context().commands;
        if !self.flags.wait {
            if let Some((operand, past)) = operand.zip(past) {
                let args = ["--operand", operand.name(), "--after-revision", &past.to_string()];
                conclusion.next.insert(0, advice::wait(&args, commands));
            }
            return Ok(());
        }
        Progress::say(&conclusion.summary);
        let (goal, timeout) = (Goal::Settled { past }, self.flags.timeout.timeout);
        let (ending, last) = wait::until(goal, operand, timeout, run.source()).await?;
        conclusion.summary += &format!(" {}", ending.summary);
        conclusion.as_of = Some(last.context.as_of);
        if !ending.is_reached {
            conclusion.next.insert(0, Next::command(commands.again([""; 0])));
            conclusion.failure = Some(wait::NOT_REACHED.to_owned());
        }
        Ok(())
    }
}

/// A webhook may have dropped the change, or a controller that owns the resource put it back.
/// The server's own reply stands if the resource cannot be read again.
async fn read_back(
    change: &SpecChange,
    attempt: &Attempt,
    run: &Run<'_>,
) -> anyhow::Result<Outcome> {
    if attempt.state != State::Done {
        return Ok(attempt.outcome(""));
    }
    let operator = read_operator(&run.source().cluster().await?, change.operand).await;
    Ok(if operator.first().is_none_or(|operator| change.is_made(operator)) {
        Outcome::new(&change.target, State::Done, &change.summary)
    } else {
        let why = "the write was accepted, but something has already changed it back";
        Outcome::new(&change.target, State::NotDone, why)
    })
}

fn made(outcome: Outcome, undo: Option<String>, printed_undo: Option<String>) -> Conclusion {
    let mut conclusion = Conclusion::new(format!("{} was changed.", outcome.object));
    conclusion.outcomes.push(outcome);
    // Judging again may have changed which parents went, and with them the undo.
    if undo != printed_undo
        && let Some(undo) = undo
    {
        let why = Next::advice("Other overrides changed meanwhile. To undo, use this instead:");
        conclusion.next = vec![why, Next::write(undo)];
    }
    conclusion
}

fn not_made(outcome: Outcome) -> Conclusion {
    let summary = match outcome.state {
        State::Unknown => "Cannot tell if the change was made. It is safe to run this again.",
        _ => "The change was not made.",
    };
    Conclusion {
        failure: Some(outcome.detail.clone()),
        outcomes: vec![outcome],
        ..Conclusion::new(summary)
    }
}
