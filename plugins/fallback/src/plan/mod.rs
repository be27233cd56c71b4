//! The two writes, from plan to effect.

mod edit;
mod plan;
mod redeploy;
mod revert;

use std::time::Duration;

use plan::{Intent, Verdict};
pub use redeploy::Redeploy;
pub use revert::Revert;
use triage::write::{Applied, Confirmed, Decision, Outcome, State, WriteFlags, Writer};
use triage::{Context, Exit, Progress, Session};

use crate::diagnosis::Survey;
use crate::gather::{Depth, Evidence, gather, read_operator};
use crate::operand::Operand;
use crate::wait::{self, Goal, Timeout};

/// Rounds of reading and judging again. An operator writes its status every few seconds in a
/// rollout, and each such write is a conflict.
const ROUNDS: u32 = 12;
const PAUSE: Duration = Duration::from_millis(200);

/// The flags that both writes have.
#[derive(Debug, clap::Args)]
pub struct RemedyFlags {
    /// Then wait until a newer revision has settled on every node
    #[arg(long, conflicts_with = "dry_run")]
    wait: bool,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    write: WriteFlags,
}

pub enum Remedy {
    Revert(Revert),
    Redeploy(Redeploy),
}

impl Remedy {
    fn decide(&self, evidence: &[Evidence], context: &Context) -> Verdict {
        let survey = Survey::of(evidence, context);
        match (plan::patient(&survey), self) {
            (Err(verdict), _) => *verdict,
            (Ok((diagnosis, trouble)), Self::Revert(revert)) => {
                revert.decide(diagnosis, trouble, &context.commands)
            }
            (Ok((diagnosis, trouble)), Self::Redeploy(redeploy)) => {
                redeploy.decide(diagnosis, trouble, &context.commands)
            }
        }
    }

    pub async fn run(
        &self,
        flags: &RemedyFlags,
        operands: &[Operand],
        session: &Session,
    ) -> anyhow::Result<Exit> {
        let writer = session.writer(&flags.write)?;
        let (evidence, context) = gather(session, operands, Depth::Settings).await?;
        let job = Job { remedy: self, flags, session, writer, context };
        match self.decide(&evidence, &job.context) {
            Verdict::Refuse { why, hints } => job.writer.refuse(&job.context, &why, hints),
            Verdict::Nothing { why, past } => {
                let operands = past.map_or(operands.to_vec(), |(operand, _)| vec![operand]);
                let (summary, past) = (format!("Nothing to write: {why}"), past.map(|it| it.1));
                job.conclude(summary, Vec::new(), Vec::new(), (&operands, past)).await
            }
            Verdict::Write(intent) => job.write(intent).await,
        }
    }
}

struct Job<'a> {
    remedy: &'a Remedy,
    flags: &'a RemedyFlags,
    session: &'a Session,
    writer: Writer<'a>,
    context: Context,
}

/// How the attempts at one confirmed change ended.
enum Ending {
    Made(Intent),
    /// Judged again, the resource calls for something else.
    Overtaken(Verdict),
    Failed(State, String),
}

impl Job<'_> {
    async fn write(&self, mut intent: Intent) -> anyhow::Result<Exit> {
        loop {
            let plan = intent.plan(&self.context.commands);
            let confirmed = match self.writer.confirm(&plan, &self.context).await? {
                Decision::Go(confirmed) => confirmed,
                Decision::Stop(exit) => return Ok(exit),
            };
            let (operand, target) = (intent.operand, intent.target.to_string());
            let planned_undo = intent.undo(&self.context.commands);
            let changed = format!("{target} changed after the plan was made");
            let (state, why) = match self.attempt(&confirmed, intent).await? {
                Ending::Made(intent) => return self.made(&intent, &planned_undo).await,
                Ending::Failed(state, why) => (state, why),
                Ending::Overtaken(Verdict::Write(other)) if !self.flags.write.yes => {
                    Progress::say(&format!("{changed}, and calls for another plan."));
                    intent = other;
                    continue;
                }
                Ending::Overtaken(Verdict::Write(other)) => {
                    let now = other.summary;
                    (State::NotDone, format!("{changed}. Run this again to {now}"))
                }
                Ending::Overtaken(Verdict::Refuse { why, hints }) => {
                    return self.writer.refuse(&self.context, &format!("{changed}: {why}"), hints);
                }
                Ending::Overtaken(Verdict::Nothing { why, past }) => {
                    let summary = format!("Nothing to write, as {changed}: {why}");
                    let scope = (&[operand][..], past.map(|(_, revision)| revision));
                    return self.conclude(summary, Vec::new(), Vec::new(), scope).await;
                }
            };
            let summary = match state {
                State::Unknown => {
                    "Whether the write landed is unknown. It is safe to run this again."
                }
                _ => "The change was not made.",
            };
            let outcomes = vec![Outcome::new(target, state, &why)];
            return self.writer.finish(&self.context, summary, outcomes, Some(why));
        }
    }

    /// Sends the change. After a conflict or a lost reply it judges again, and goes on only with
    /// the very change that was confirmed.
    async fn attempt(&self, confirmed: &Confirmed, mut intent: Intent) -> anyhow::Result<Ending> {
        let (mut may_have_landed, mut is_judged) = (false, true);
        let mut obstacle = String::new();
        for round in 0..ROUNDS {
            if is_judged {
                match confirmed.apply(&intent.step()).await {
                    Applied::Done => return Ok(verify(confirmed, intent).await),
                    Applied::Conflict => obstacle = "the resource keeps changing".to_owned(),
                    Applied::Unknown(why) => (may_have_landed, obstacle) = (true, why),
                    Applied::Gone => {
                        return Ok(Ending::Failed(State::NotDone, "it no longer exists".into()));
                    }
                    Applied::Refused(why) if may_have_landed => obstacle = why,
                    Applied::Refused(why) => return Ok(Ending::Failed(State::NotDone, why)),
                }
            }
            tokio::time::sleep(PAUSE * round).await;
            let (mut evidence, context) =
                gather(self.session, &[intent.operand], Depth::Settings).await?;
            let Some(fresh) = evidence.first_mut() else { break };
            // Read last, so that the least time passes between this version and the write.
            fresh.operator = read_operator(confirmed.cluster(), intent.operand).await;
            let operator = fresh.operator.known().first();
            if operator.is_some_and(|it| intent.edits.iter().all(|edit| edit.is_made(&it.spec))) {
                if may_have_landed {
                    return Ok(Ending::Made(intent));
                }
                let past = intent.past.map(|past| (intent.operand, past));
                let why = "somebody else made the same change.".to_owned();
                return Ok(Ending::Overtaken(Verdict::Nothing { why, past }));
            }
            let unread = fresh.failed_read();
            is_judged = unread.is_none();
            match (unread, self.remedy.decide(&evidence, &context)) {
                (Some(why), _) => obstacle = why,
                (None, Verdict::Write(again)) if intent.is_same_change(&again) => intent = again,
                (None, verdict) => return Ok(Ending::Overtaken(verdict)),
            }
        }
        Ok(Ending::Failed(if may_have_landed { State::Unknown } else { State::NotDone }, obstacle))
    }

    async fn made(&self, intent: &Intent, planned_undo: &str) -> anyhow::Result<Exit> {
        let outcome = Outcome::new(&intent.target, State::Done, &intent.summary);
        // Judging again may have changed which parents went, and with them the undo.
        let undo = match intent.undo(&self.context.commands) {
            undo if undo == planned_undo => Vec::new(),
            undo => {
                vec!["Other overrides changed meanwhile. To undo, use this instead:".into(), undo]
            }
        };
        let summary = format!("{} was changed.", intent.target);
        self.conclude(summary, vec![outcome], undo, (&[intent.operand], intent.past)).await
    }

    /// Waits if that was asked for, and prints the result.
    async fn conclude(
        &self,
        mut summary: String,
        outcomes: Vec<Outcome>,
        mut hints: Vec<String>,
        (operands, past): (&[Operand], Option<u32>),
    ) -> anyhow::Result<Exit> {
        let (mut context, mut failure) = (self.context.clone(), None);
        if self.flags.wait {
            Progress::say(&summary);
            let goal = Goal::Settled { past };
            let end = wait::until(goal, operands, &self.flags.timeout, self.session).await?;
            summary = format!("{summary} {}", end.summary);
            context.as_of = end.context.as_of;
            if !end.is_reached {
                hints.insert(0, context.commands.plugin([""; 0]));
                failure = Some("the wait did not reach its goal".to_owned());
            }
        } else if let ([operand], Some(past)) = (operands, past) {
            let args = ["wait", "--operand", operand.name(), "--after-revision", &past.to_string()];
            hints.insert(0, context.commands.plugin(args));
        }
        self.writer.finish_with_hints(&context, &summary, outcomes, failure, hints)
    }
}

/// A webhook may have dropped the change, or a controller that owns the resource put it back.
async fn verify(confirmed: &Confirmed, intent: Intent) -> Ending {
    let operator = read_operator(confirmed.cluster(), intent.operand).await;
    match operator.known().first() {
        Some(now) if !intent.edits.iter().all(|edit| edit.is_made(&now.spec)) => {
            let why = "the write was accepted, but something has already changed it back";
            Ending::Failed(State::NotDone, why.to_owned())
        }
        // The server's own reply stands if it cannot be read again.
        _ => Ending::Made(intent),
    }
}
