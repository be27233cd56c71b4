//! `reissue NODE`: deletes a node's certificate Secrets, so that the operator creates new ones.

use std::time::Duration;

use triage_client::Error;
use triage_client::cluster::Cluster;
use triage_health::Next;
use triage_plugin::write::{
    self, Attempt, Conclusion, Look, Outcome, Proposal, Recheck, Refusal, Run, State, TimedOut,
    Wait,
};
use triage_plugin::{Context, Source};
use triage_text as text;

use crate::args::ReissueArgs;
use crate::checks::words;
use crate::evidence::Evidence;
use crate::gather::{Gather, read_rollout};
use crate::model::goal::{Goal, Stage};
use crate::model::reissue::Request;
use crate::plan::{self, Action, Intent};

pub struct Remedy {
    request: Request,
    gather: Gather,
    /// How long to wait for the rollout. `None` with `--no-wait`.
    timeout: Option<Duration>,
}

impl Remedy {
    pub fn new(args: &ReissueArgs, source: &Source) -> Result<Self, Error> {
        Ok(Self {
            request: Request {
                node: args.node.clone(),
                renew: args.renew,
                allows_quorum_loss: args.allow_quorum_loss,
            },
            gather: Gather::new(&args.evidence, source)?.for_reissue(),
            timeout: (!args.no_wait).then_some(args.timeout),
        })
    }
}

impl write::Remedy for Remedy {
    type Evidence = Evidence;
    type Intent = Intent;

    fn gather(&self) -> impl triage_plugin::Gather<Evidence = Evidence> {
        self.gather.clone()
    }

    fn plan(&self, evidence: Evidence, context: &Context) -> Result<Proposal<Intent>, Refusal> {
        plan::propose(&self.request, &evidence, context)
    }

    fn recheck(
        &self,
        intent: &mut Intent,
        attempts: &[Attempt],
        evidence: Evidence,
        context: &Context,
    ) -> Vec<Recheck> {
        intent.recheck(&self.request, attempts, &evidence, context)
    }

    async fn verify(
        &self,
        intent: Intent,
        attempts: Vec<Attempt>,
        run: &Run<'_>,
    ) -> anyhow::Result<Conclusion> {
        let goal = match intent.action {
            Action::Nothing { summary, next } => {
                return Ok(Conclusion { next, ..Conclusion::new(summary) });
            }
            Action::Wait(Goal { node, .. }) if run.is_dry_run() => {
                let summary = format!(
                    "Nothing to delete: {node}'s Secrets are already deleted. The operator has \
                     not created the new ones yet."
                );
                return Ok(Conclusion::new(summary));
            }
            Action::Wait(goal) | Action::Write(goal) => goal,
        };
        let node = &goal.node;
        let mut outcomes: Vec<Outcome> =
            attempts.iter().map(|attempt| attempt.outcome("deleted")).collect();
        outcomes.sort_by(|a, b| a.object.cmp(&b.object));
        if let Some(failed) = outcomes.iter().find(|outcome| outcome.state != State::Done) {
            let failure = Some(format!("{}: {}", failed.object, failed.detail));
            let summary =
                format!("The reissue for {node} is not complete. It is safe to run it again.");
            return Ok(Conclusion { outcomes, failure, ..Conclusion::new(summary) });
        }

        let next = vec![Next::command(run.context().commands.again([""; 0]))];
        let Some(timeout) = self.timeout else {
            let summary = format!(
                "The operator should now reissue {node}'s certificates. The new ones were not \
                 checked."
            );
            return Ok(Conclusion { outcomes, next, ..Conclusion::new(summary) });
        };
        Ok(match wait(&goal, timeout, &run.source().cluster().await?).await {
            // Every Secret that was deleted is among those that were reissued.
            Ok(rolled_out) => rolled_out,
            Err(why) => {
                let summary = format!("The reissue for {node} did not finish: {why}.");
                Conclusion { outcomes, next, failure: Some(why), ..Conclusion::new(summary) }
            }
        })
    }
}

/// The error says why the goal was not reached.
async fn wait(goal: &Goal, timeout: Duration, cluster: &Cluster) -> Result<Conclusion, String> {
    let status = match Wait::up_to(timeout).until(async || look(goal, cluster).await).await {
        Ok(end) => return end,
        Err(TimedOut::Waiting(status) | TimedOut::Unreadable(status)) => status,
        Err(TimedOut::NoAnswer) => format!("{} did not answer", cluster.server()),
    };
    Err(format!("--timeout passed. Last status: {status}"))
}

async fn look(goal: &Goal, cluster: &Cluster) -> Look<Result<Conclusion, String>> {
    let (operator, secrets) = read_rollout(cluster).await;
    if let Some(gap) = secrets.gap().or(operator.gap()) {
        return Look::Unreadable(gap);
    }
    match goal.stage(operator.first(), secrets.known()) {
        Stage::AwaitingSecret(name) => {
            Look::Waiting(format!("Waiting for the operator to create secret/{name}"))
        }
        Stage::AwaitingRevision => {
            Look::Waiting("Waiting for a revision with the new certificates".to_owned())
        }
        Stage::RollingOut { revision, behind } => {
            let behind = text::some_of(&behind, 5);
            Look::Waiting(format!("Waiting for revision {revision} to reach {behind}"))
        }
        Stage::WrongCertificate { secret, lacks, new } => {
            let names = new.names();
            Look::Over(Err(format!(
                "the new secret/{secret} still does not cover {lacks}. It has {names}"
            )))
        }
        Stage::StillFlawed { secret, flaw } => Look::Over(Err(format!(
            "the certificate in the new secret/{secret} {} too. Do not run this again until \
             the operator's signer is fixed",
            words::flaw(flaw)
        ))),
        Stage::OperatorGone => Look::Over(Err("etcds/cluster no longer exists".to_owned())),
        Stage::RolledOut { revision, issued } => {
            let outcomes = issued.iter().map(|(name, new)| {
                let detail = format!("reissued with {}", new.names());
                Outcome::new(format!("secret/{name}"), State::Done, detail)
            });
            let summary = format!(
                "{} has new certificates with the right SANs. Every member runs revision \
                 {revision}.",
                goal.node
            );
            Look::Over(Ok(Conclusion { outcomes: outcomes.collect(), ..Conclusion::new(summary) }))
        }
    }
}
