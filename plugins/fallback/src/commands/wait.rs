//! `wait`, and `--wait`: follows a rollout through the API server's own restarts.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use triage_client::cluster::Cluster;
use triage_client::{Clock, Missing};
use triage_health::object::{NodeRevision, StaticPodOperator};
use triage_plugin::write::{Look, TimedOut, Wait};
use triage_plugin::{Context, Exit, Report, Session, Skipped, Source};
use triage_text as text;

use super::spec::SPEC;
use crate::args::{Until, WaitArgs};
use crate::catalogue::Operand;
use crate::checks;
use crate::evidence::Evidence;
use crate::gather::{Depth, Gather, read_operator};
use crate::model::Rollouts;
use crate::model::goal::{Goal, Stage, Tracker};
use crate::report::OperandReport;
use crate::report::wait::{self, Ending, WaitResult};

/// The pods are large, and are read again this often unless a node's status moves.
const REFRESH: Duration = Duration::from_secs(10);
/// A starting server refuses everyone for a moment. A refusal that lasts from the start is real.
const REFUSAL_GRACE: Duration = Duration::from_secs(5);
/// How long a wait goes on before it says what it is waiting for.
const EXPLAIN_AFTER: Duration = Duration::from_secs(60);

pub const NOT_REACHED: &str = "the wait did not reach its goal";

pub async fn run(
    args: &WaitArgs,
    operand: Option<Operand>,
    session: &Session,
) -> anyhow::Result<Exit> {
    let goal = match args.until {
        Until::Settled => Goal::Settled { past: args.after_revision },
        Until::Fallback => Goal::Fallback { past: args.after_revision },
    };
    let (ending, last) = until(goal, operand, args.timeout.timeout, session.source()).await?;
    let body = WaitResult { goal: args.until, reached: ending.is_reached, operands: last.operands };
    let mut report = Report::new(&last.context, ending.summary, body, Vec::new(), last.skipped);
    if !ending.is_reached {
        report = report.unanswered(NOT_REACHED);
    }
    session.output().finish(SPEC.name, report)
}

/// What the last reading showed.
pub struct LastReading {
    pub context: Context,
    operands: Vec<OperandReport>,
    skipped: Vec<Skipped>,
}

pub async fn until(
    goal: Goal,
    operand: Option<Operand>,
    timeout: Duration,
    source: &Source,
) -> anyhow::Result<(Ending, LastReading)> {
    let cluster = source.cluster().await?;
    let mut context = Context::at(jiff::Timestamp::now(), "");
    context.source = cluster.server().to_owned();
    (context.clock, context.commands) = (Clock::Wall, source.commands().clone());
    let wait = Wait::up_to(timeout).quiet_for(EXPLAIN_AFTER);
    let mut follower = Follower {
        source,
        cluster: &cluster,
        gather: Gather::new(operand, Depth::None),
        wait,
        tracker: Tracker::new(goal),
        evidence: Vec::new(),
        read_at: Instant::now(),
        was_answered: false,
        said: BTreeMap::new(),
        last: LastReading { context, operands: Vec::new(), skipped: Vec::new() },
    };
    let state = match wait.until(async || follower.look().await).await {
        Ok(ending) => return Ok((ending, follower.last)),
        Err(TimedOut::Waiting(what)) => what,
        Err(TimedOut::Unreadable(why)) => unknown(&why),
        Err(TimedOut::NoAnswer) => unknown(&format!("{} did not answer", cluster.server())),
    };
    let summary = format!("Timed out after {}. {state}", text::duration(timeout.try_into()?));
    Ok((Ending { is_reached: false, summary }, follower.last))
}

fn unknown(why: &str) -> String {
    format!("The state is unknown: {why}.")
}

struct Follower<'a> {
    source: &'a Source,
    cluster: &'a Cluster,
    gather: Gather,
    wait: Wait,
    tracker: Tracker,
    evidence: Vec<Evidence>,
    read_at: Instant,
    /// The server has shown that it does not simply refuse this user.
    was_answered: bool,
    /// The last line about each node.
    said: BTreeMap<(Operand, String), String>,
    last: LastReading,
}

impl Follower<'_> {
    async fn look(&mut self) -> Look<Ending> {
        let give_up = |why: &str| Look::Over(Ending { is_reached: false, summary: unknown(why) });
        if self.may_have_changed().await {
            match self.source.read(&self.gather).await {
                Ok(reading) => (self.evidence, self.last.context) = reading,
                Err(error) => return give_up(&error.to_string()),
            }
            self.read_at = Instant::now();
        }
        let rollouts = Rollouts::of(&self.evidence, &self.last.context);
        say_progress(&rollouts, &mut self.said, &self.wait);
        if !rollouts.known.is_empty() {
            self.last.operands = wait::operands(&rollouts);
        }
        self.last.skipped = checks::unread(&rollouts);

        let stage = match (self.tracker.judge(&rollouts), self.last.context.failed_read()) {
            (Stage::Reached(_), Some(why)) => Stage::Unreadable(why),
            (stage, _) => stage,
        };
        let look = wait::look(stage);
        let is_outage = |evidence: &Evidence| {
            matches!(evidence.operator.missing(), Some(Missing::Unreadable(_)))
        };
        self.was_answered |=
            matches!(look, Look::Waiting(_)) || self.evidence.iter().any(is_outage);
        match look {
            Look::Unreadable(why) if !self.was_answered && self.wait.elapsed() >= REFUSAL_GRACE => {
                give_up(&why)
            }
            look => look,
        }
    }

    /// The operators' resources are small, so only they are polled. That needs no right beyond an
    /// inspection's, and has no connection to lose.
    async fn may_have_changed(&self) -> bool {
        let knows_nothing = self.evidence.iter().all(|evidence| evidence.resource().is_err());
        if knows_nothing || self.read_at.elapsed() >= REFRESH {
            return true;
        }
        let has_changed = async |old: &Evidence| {
            let new = read_operator(self.cluster, old.operand).await;
            old.operator.first().map(revisions) != new.first().map(revisions)
        };
        futures::future::join_all(self.evidence.iter().map(has_changed)).await.contains(&true)
    }
}

fn revisions(operator: &StaticPodOperator) -> (Option<u32>, &[NodeRevision]) {
    (operator.status.latest, &operator.status.node_statuses)
}

/// A line for each node that has moved on.
fn say_progress(rollouts: &Rollouts, said: &mut BTreeMap<(Operand, String), String>, wait: &Wait) {
    for rollout in &rollouts.known {
        for node in &rollout.nodes {
            let line = format!("{} on {}: {}", rollout.operand, node.name, wait::progress(node));
            let before = said.insert((rollout.operand, node.name.clone()), line.clone());
            if before.as_ref() != Some(&line) {
                wait.say(&line);
            }
        }
    }
}
