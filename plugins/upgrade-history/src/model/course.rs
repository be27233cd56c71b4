//! Whether the running update or install goes well, is slow, or is stuck.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage_health::object::{Condition, Status};

use super::History;
use super::node_rollout::{MACHINE_CONFIG, NodeRollout};
use super::nodes::NodeState;
use super::operators::{Gravity, OperatorFault};
use super::pools::PoolState;
use super::progress::{OperatorState, Running};
use super::updates::{Hop, Outcome, Update};
use crate::evidence::time::minutes;
use crate::evidence::{FAILING, PROGRESSING};
use triage_health::Moment;

/// The usual time is the median of this many earlier updates.
const COMPARED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Pace {
    GoingWell,
    Slow,
    /// It is not expected to end without help.
    Stuck,
    /// Only paused pools are left.
    Paused,
    /// Nothing known is wrong, but operators, pools or nodes were not read.
    Unknown,
}

pub struct Course {
    pub pace: Pace,
    pub elapsed: Option<SignedDuration>,
    /// How long the version operator took for this cluster's earlier updates.
    pub usual: Option<SignedDuration>,
    /// The history says Completed, and pools are behind.
    pub is_nodes_only: bool,
    /// Why it is slow or stuck.
    pub delay: Option<Delay>,
    pub delayed_since: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Delay {
    /// The pool at this place has a `Hold`.
    Pool(usize),
    /// The control plane's pool is paused.
    PausedPool(usize),
    /// The node at this place takes long.
    Node(usize),
    /// These operators are not well.
    Operators(Vec<String>),
    /// It waits on these operators, which report no fault.
    Waiting(Vec<String>),
    /// The version operator fails, and names no operator that is unhealthy.
    Failing,
    /// It only takes longer than earlier updates.
    Overall,
}

pub struct Facts<'a> {
    pub history: &'a History<'a>,
    pub nodes: &'a [NodeState<'a>],
    pub pools: &'a [PoolState<'a>],
    pub unhealthy: &'a [OperatorFault<'a>],
    pub rollout: NodeRollout,
    /// Operators, pools and nodes were all read.
    pub is_complete: bool,
    pub now: Moment,
}

/// What delays the update, and since when.
type Verdict = Option<(Delay, Option<Timestamp>)>;

pub fn judge(facts: &Facts) -> Option<Course> {
    let (update, running) = (facts.history.updates.first()?, facts.history.running.as_ref());
    let started = update.entry.started_time;
    let usual = if update.hop == Hop::Install { None } else { usual(&facts.history.updates) };
    let (pace, verdict) = match running {
        Some(running) => while_running(facts, update, running, usual),
        None => after_completion(facts, update)?,
    };
    let (delay, since) = verdict.unzip();
    Some(Course {
        pace,
        elapsed: started.map(|started| facts.now.age(started)),
        usual,
        is_nodes_only: running.is_none(),
        delay,
        delayed_since: since.flatten().map(|since| since.max(started.unwrap_or(since))),
    })
}

fn while_running(
    facts: &Facts,
    update: &Update,
    running: &Running,
    usual: Option<SignedDuration>,
) -> (Pace, Verdict) {
    let is_involved =
        |pool: &PoolState| facts.rollout != NodeRollout::NotYet && pool.namespace.is_none();
    let stuck = held_pool(facts, &is_involved).or_else(|| stuck(facts, update, running));
    if stuck.is_some() {
        return (Pace::Stuck, stuck);
    }
    not_stuck(facts, slow(facts, update, running, usual))
}

/// `None` if the update has reached every node.
fn after_completion(facts: &Facts, update: &Update) -> Option<(Pace, Verdict)> {
    let is_left_behind = |pool: &PoolState| {
        // A pool that began later is getting a configuration that is no part of the update.
        let began_in_time = pool.behind_since <= update.entry.completion_time;
        pool.is_behind && pool.namespace.is_none() && began_in_time
    };
    let behind = Vec::from_iter(facts.pools.iter().filter(|pool| is_left_behind(pool)));
    if update.outcome != Outcome::Completed || update.hop == Hop::Install || behind.is_empty() {
        return None;
    }
    let stuck = held_pool(facts, &is_left_behind);
    if stuck.is_some() {
        return Some((Pace::Stuck, stuck));
    }
    if behind.iter().all(|pool| pool.is_paused) {
        return Some((Pace::Paused, None));
    }
    Some(not_stuck(facts, None))
}

fn not_stuck(facts: &Facts, slow: Verdict) -> (Pace, Verdict) {
    match slow.or_else(|| slow_node(facts)) {
        Some(slow) => (Pace::Slow, Some(slow)),
        None if facts.is_complete => (Pace::GoingWell, None),
        None => (Pace::Unknown, None),
    }
}

fn usual(updates: &[Update]) -> Option<SignedDuration> {
    let is_comparable = |update: &&Update| {
        update.outcome == Outcome::Completed
            && !matches!(update.hop, Hop::Install | Hop::Return | Hop::SameRelease)
    };
    let earlier = updates.iter().skip(1).filter(is_comparable).filter_map(|update| update.seconds);
    let mut seconds: Vec<f64> = earlier.take(COMPARED).collect();
    seconds.sort_by(f64::total_cmp);
    seconds.get(seconds.len() / 2).map(|median| SignedDuration::from_secs(*median as i64))
}

fn held_pool(facts: &Facts, is_involved: &dyn Fn(&PoolState) -> bool) -> Verdict {
    let mut pools = Vec::from_iter(facts.pools.iter().enumerate());
    pools.retain(|(_, pool)| is_involved(pool));
    pools.sort_by_key(|(_, pool)| !pool.is_required());
    for (at, pool) in pools {
        if pool.hold.is_some() {
            return Some((Delay::Pool(at), pool.held_since));
        }
        if pool.is_required() && pool.is_paused && pool.is_behind {
            return Some((Delay::PausedPool(at), pool.behind_since));
        }
    }
    None
}

/// The unhealthy operators of at least this gravity that the update waits on. An install waits on
/// all, and no update ends while one is broken.
fn awaited(facts: &Facts, update: &Update, running: &Running, least: Gravity) -> Verdict {
    let is_awaited = |fault: &&OperatorFault| {
        let is_named = running.waiting_on.iter().any(|wait| wait.operator == fault.name);
        fault.gravity >= least
            && (is_named || update.hop == Hop::Install || fault.gravity == Gravity::Broken)
    };
    let those: Vec<&OperatorFault> = facts.unhealthy.iter().filter(is_awaited).collect();
    let since = those.first()?.condition.last_transition_time;
    Some((Delay::Operators(those.iter().map(|fault| fault.name.to_owned()).collect()), since))
}

fn stuck(facts: &Facts, update: &Update, running: &Running) -> Verdict {
    let (version, now) = (facts.history.version, facts.now);
    // A normal install is Failing for much of its time, and an update whenever an operator restarts.
    let grace = minutes(if update.hop == Hop::Install { 60 } else { 10 });
    let has_given_up =
        running.message.as_ref().is_some_and(|message| message.contains("wait has exceeded"));
    let failing = (version.when(FAILING, Status::True))
        .filter(|condition| has_given_up || now.is_older(condition.last_transition_time, grace));
    let least = if failing.is_some() { Gravity::Brief } else { Gravity::Broken };
    awaited(facts, update, running, least)
        .or_else(|| Some((Delay::Failing, failing?.last_transition_time)))
        .or_else(|| waiting(facts, update, running, 4))
}

fn slow(
    facts: &Facts,
    update: &Update,
    running: &Running,
    usual: Option<SignedDuration>,
) -> Verdict {
    let limit = match usual {
        Some(usual) => (usual + usual / 2).max(usual + minutes(30)),
        None => minutes(if update.hop == Hop::Install { 60 } else { 120 }),
    };
    let said_slow = facts.history.version.when(FAILING, Status::Unknown);
    let said_slow = said_slow.filter(|condition| condition.reason == "SlowClusterOperator");
    let is_late = facts.now.is_known_older(update.entry.started_time, limit);
    awaited(facts, update, running, Gravity::Lasting)
        .or_else(|| waiting(facts, update, running, 1))
        .or_else(|| Some((Delay::Waiting(awaited_names(running)), said_slow?.last_transition_time)))
        .or_else(|| is_late.then_some((Delay::Overall, None)))
}

fn awaited_names(running: &Running) -> Vec<String> {
    running.waiting_on.iter().map(|wait| wait.operator.clone()).collect()
}

/// The version operator expects an operator to take up to 30 minutes, and machine-config 90.
/// This gives a wait that has lasted `factor` times as long.
fn waiting(facts: &Facts, update: &Update, running: &Running, factor: i64) -> Verdict {
    let operators = facts.history.operators.all().filter(|all| !all.is_empty())?;
    let changed =
        |conditions: &[Condition], kind| Condition::find(conditions, kind)?.last_transition_time;
    let of_operators =
        operators.iter().map(|operator| changed(&operator.status.conditions, PROGRESSING));
    let of_nodes = facts.nodes.iter().filter(|node| node.is_moving()).map(|node| node.since);
    let last_news = of_operators.chain(of_nodes).chain([update.entry.started_time]).max().flatten();
    let names = awaited_names(running);
    let is_on_nodes = matches!(facts.rollout, NodeRollout::Begun(_))
        || names.iter().any(|name| name == MACHINE_CONFIG);
    let limit = minutes(factor * if is_on_nodes { 90 } else { 30 });
    // Other operators may come and go while one never finishes.
    let own = (running.waiting_on.iter())
        .filter(|wait| wait.state == Some(OperatorState::Progressing))
        .filter_map(|wait| wait.since);
    let since = own.chain(last_news).min();
    facts.now.is_known_older(since, limit).then_some((Delay::Waiting(names), since))
}

fn slow_node(facts: &Facts) -> Verdict {
    let is_slow =
        |node: &NodeState| node.is_moving() && facts.now.is_known_older(node.since, minutes(30));
    let slow = facts.nodes.iter().enumerate().filter(|(_, node)| is_slow(node));
    slow.min_by_key(|(_, node)| node.since).map(|(at, node)| (Delay::Node(at), node.since))
}
