//! `wait`, and `--wait`: follows a rollout through the API server's own restarts.

mod goal;

use std::collections::BTreeMap;
use std::time::Duration;

pub use goal::Goal;
use goal::{Standing, Watch};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::{Instant, sleep, timeout_at};
use triage::live::Cluster;
use triage::{Body, Clock, Context, Exit, Missing, Page, Progress, Report, Session, text};

use crate::diagnosis::node::Node;
use crate::diagnosis::{Diagnosis, OperandReport, Survey, render};
use crate::gather::{Depth, Evidence, gather, read_operator};
use crate::operand::Operand;

/// The operators' resources are small. Polling them needs no right beyond an inspection's, and
/// has no connection to lose.
const POLL: Duration = Duration::from_secs(1);
/// The pods are large, and are read again this often unless a node's status moves.
const REFRESH: Duration = Duration::from_secs(10);
/// A starting server refuses everyone for a moment. A refusal that lasts from the start is real.
const REFUSAL_GRACE: Duration = Duration::from_secs(5);
/// How long a wait goes on before it says what it is waiting for.
const EXPLAIN_AFTER: Duration = Duration::from_secs(60);

#[derive(Debug, clap::Args)]
pub struct Timeout {
    /// Give up waiting after this long. 0 looks once
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = text::parse_duration)]
    timeout: Duration,
}

/// What to wait for.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Until {
    /// Every node runs the latest revision
    Settled,
    /// A node has fallen back from the latest revision
    Fallback,
}

#[derive(Debug, clap::Args)]
pub struct Wait {
    /// The state to wait for
    #[arg(long = "for", value_name = "STATE", default_value = "settled")]
    until: Until,
    /// Count only a revision newer than this one, as after a change of your own
    #[arg(long, value_name = "REVISION", requires = "operand")]
    after_revision: Option<u32>,
    #[command(flatten)]
    timeout: Timeout,
}

/// How a wait ended.
#[derive(Debug, Serialize, JsonSchema)]
pub struct WaitResult {
    pub goal: Until,
    pub reached: bool,
    /// As last seen. Revisions are not compared during a wait, so there are no suspects.
    pub operands: Vec<OperandReport>,
}

impl Body for WaitResult {
    const KIND: &'static str = "FallbackWait";

    fn render(report: &Report<Self>, page: &mut Page) {
        render::nodes(&report.body.operands, report.as_of, page);
        if report.body.operands.iter().any(|operand| operand.held_up_by.is_some()) {
            page.gap();
            page.next_step("next: ", &report.commands.plugin([""; 0]));
        }
    }
}

impl Wait {
    pub async fn run(&self, operands: &[Operand], session: &Session) -> anyhow::Result<Exit> {
        let goal = match self.until {
            Until::Settled => Goal::Settled { past: self.after_revision },
            Until::Fallback => Goal::Fallback { past: self.after_revision },
        };
        let end = until(goal, operands, &self.timeout, session).await?;
        let body = WaitResult { goal: self.until, reached: end.is_reached, operands: end.operands };
        let report = Report::new(&end.context, end.summary, body, Vec::new(), end.skipped);
        session.finish(match end.is_reached {
            true => report,
            false => report.unanswered("the wait did not reach its goal"),
        })
    }
}

pub struct End {
    pub is_reached: bool,
    pub summary: String,
    pub context: Context,
    operands: Vec<OperandReport>,
    skipped: Vec<triage::Skipped>,
}

pub async fn until(
    goal: Goal,
    operands: &[Operand],
    &Timeout { timeout }: &Timeout,
    session: &Session,
) -> anyhow::Result<End> {
    let cluster = session.cluster().await?;
    let started = Instant::now();
    let deadline = started + timeout;
    let (mut watch, mut narrator) = (Watch::new(goal), Narrator::new(started));
    let mut end = End::before_any_reading(&cluster, session);
    let mut was_answered = false;
    // However short the timeout, the first reading gets its chance.
    let mut limit = deadline.max(started + REFRESH);

    while let Ok(read) = timeout_at(limit, gather(session, operands, Depth::None)).await {
        let (evidence, context) = read?;
        let survey = Survey::of(&evidence, &context);
        let standing = watch.judge(&survey);
        narrator.tell(&survey, &standing);
        if !survey.diagnoses.is_empty() {
            let state = |it: &Diagnosis| OperandReport {
                comparison: None,
                suspects: Vec::new(),
                ..it.report()
            };
            end.operands = survey.diagnoses.iter().map(state).collect();
        }
        (end.context, end.skipped) = (context.clone(), survey.skipped());
        match standing {
            Standing::Reached(summary) => return Ok(End { is_reached: true, summary, ..end }),
            Standing::Failed(summary) => return Ok(End { summary, ..end }),
            Standing::Pending(summary) => (was_answered, end.summary) = (true, summary),
            Standing::Blind(reason) => {
                end.summary = format!("The state is unknown: {reason}.");
                let is_outage =
                    |it: &Evidence| matches!(it.operator.missing(), Some(Missing::Unreadable(_)));
                was_answered |= evidence.iter().any(is_outage);
                if !was_answered && started.elapsed() >= REFUSAL_GRACE {
                    return Ok(end);
                }
            }
        }
        limit = deadline;
        if timeout_at(deadline, next_change(&cluster, &evidence)).await.is_err() {
            break;
        }
    }
    let waited = text::duration(timeout.try_into()?);
    Ok(End { summary: format!("Timed out after {waited}. {}", end.summary), ..end })
}

impl End {
    fn before_any_reading(cluster: &Cluster, session: &Session) -> Self {
        let mut context = Context::at(jiff::Timestamp::now(), "");
        context.source = cluster.server().to_owned();
        (context.clock, context.commands) = (Clock::Wall, session.commands().clone());
        let summary = format!("The state is unknown: {} did not answer.", cluster.server());
        Self { is_reached: false, summary, context, operands: Vec::new(), skipped: Vec::new() }
    }
}

/// Returns when a status has moved or cannot be read, or when it is time to read the pods again.
async fn next_change(cluster: &Cluster, seen: &[Evidence]) {
    let refresh = Instant::now() + REFRESH;
    let is_unchanged = async |seen: &Evidence| {
        let now = read_operator(cluster, seen.operand).await;
        match (seen.operator.known().first(), now.known().first()) {
            (Some(old), Some(new)) => {
                (old.status.latest, &old.status.node_statuses)
                    == (new.status.latest, &new.status.node_statuses)
            }
            (old, new) => old.is_none() && new.is_none(),
        }
    };
    let is_blind = seen.iter().all(|evidence| evidence.resource().is_err());
    loop {
        sleep(POLL).await;
        if is_blind || Instant::now() >= refresh {
            return;
        }
        if futures::future::join_all(seen.iter().map(is_unchanged)).await.contains(&false) {
            return;
        }
    }
}

/// Says on standard error what changed since the last reading.
struct Narrator {
    started: Instant,
    nodes: BTreeMap<(Operand, String), String>,
    is_blind: bool,
    explained: Option<String>,
}

impl Narrator {
    fn new(started: Instant) -> Self {
        Self { started, nodes: BTreeMap::new(), is_blind: false, explained: None }
    }

    fn say(&self, line: &str) {
        let seconds = self.started.elapsed().as_secs();
        Progress::say(&format!("{:3}:{:02}  {line}", seconds / 60, seconds % 60));
    }

    fn tell(&mut self, survey: &Survey, standing: &Standing) {
        let was_blind =
            std::mem::replace(&mut self.is_blind, matches!(standing, Standing::Blind(_)));
        match standing {
            Standing::Blind(reason) if !was_blind => self.say(&format!("Still trying: {reason}")),
            Standing::Blind(_) => {}
            _ if was_blind => self.say("The API server answers again."),
            _ => {}
        }
        for diagnosis in &survey.diagnoses {
            for node in &diagnosis.nodes {
                let line = format!("{} on {}: {}", diagnosis.operand, node.name, progress(node));
                let key = (diagnosis.operand, node.name.clone());
                if self.nodes.insert(key, line.clone()).as_ref() != Some(&line) {
                    self.say(&line);
                }
            }
        }
        if let Standing::Pending(why) = standing
            && self.started.elapsed() >= EXPLAIN_AFTER
            && self.explained.replace(why.clone()).as_ref() != Some(why)
        {
            self.say(why);
        }
    }
}

fn progress(node: &Node) -> String {
    let revisions = [("runs", node.running_revision), ("target", node.target_revision)];
    let known = revisions.into_iter().filter_map(|(role, it)| Some(format!(", {role} {}", it?)));
    node.state.name().to_owned() + &known.collect::<String>()
}
