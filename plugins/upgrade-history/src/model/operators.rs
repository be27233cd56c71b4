//! The operators that are not well, and the node or pool that each suffers from.

use triage_health::object::{ClusterOperator, Condition, Status};

use super::age::{Now, minutes};
use super::nodes::NodeState;
use super::pools::PoolState;
use super::progress::{OperatorState, unhealthy_condition};
use super::reach::MACHINE_CONFIG;
use crate::evidence::{DEGRADED, time};

/// What the cluster is doing. It decides how long an operator may be unhealthy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Activity {
    AtRest,
    /// An update runs, or a node gets a new configuration.
    Changing,
    Installing,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Gravity {
    /// As short as in a normal update.
    Brief,
    Lasting,
    Broken,
}

pub struct OperatorFault<'a> {
    pub name: &'a str,
    pub state: OperatorState,
    pub condition: &'a Condition,
    /// Its Degraded, if it is not Available too.
    pub also: Option<&'a Condition>,
    pub gravity: Gravity,
    /// The nodes and pools that it is a symptom of.
    pub nodes: Vec<String>,
    pub pools: Vec<String>,
}

/// The worst first, and of those the oldest.
pub fn unhealthy<'a>(
    operators: &[&'a ClusterOperator],
    nodes: &[NodeState],
    pools: &[PoolState],
    activity: Activity,
    now: Now,
) -> Vec<OperatorFault<'a>> {
    let away: Vec<&NodeState> = nodes.iter().filter(|node| node.is_away()).collect();
    let judge = |operator: &&'a ClusterOperator| {
        let (state, condition) = unhealthy_condition(operator)?;
        let degraded = operator.when(DEGRADED, Status::True);
        let also = degraded.filter(|_| state == OperatorState::NotAvailable);
        let name = operator.metadata.name.as_str();
        Some(OperatorFault {
            name,
            state,
            condition,
            also,
            gravity: gravity(state, condition, degraded, activity, now),
            nodes: causing_nodes(condition, &away),
            pools: if name == MACHINE_CONFIG {
                causing_pools(condition, pools)
            } else {
                Vec::new()
            },
        })
    };
    let mut unhealthy: Vec<OperatorFault> = operators.iter().filter_map(judge).collect();
    unhealthy.sort_by_key(|it| {
        (std::cmp::Reverse(it.gravity as u8), it.condition.last_transition_time, it.name)
    });
    unhealthy
}

fn gravity(
    state: OperatorState,
    condition: &Condition,
    degraded: Option<&Condition>,
    activity: Activity,
    now: Now,
) -> Gravity {
    let lasted = |it: &Condition, least| now.has_lasted(it.last_transition_time, minutes(least));
    let either = |least| lasted(condition, least) || degraded.is_some_and(|it| lasted(it, least));
    let (is_broken, is_lasting) = match activity {
        // In a normal install, several operators first become Available after about 25 minutes.
        Activity::Installing => {
            let needs_help = lasted(condition, 30) && degraded.is_some_and(|it| lasted(it, 30));
            (needs_help || lasted(condition, 60), either(30))
        }
        Activity::Changing => (lasted(condition, 10), either(5)),
        Activity::AtRest => (lasted(condition, 10), true),
    };
    match is_lasting {
        _ if is_broken && state == OperatorState::NotAvailable => Gravity::Broken,
        true => Gravity::Lasting,
        false => Gravity::Brief,
    }
}

/// Whether the text has this name, and not only a longer one that contains it.
fn names(text: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric();
    text.match_indices(name).any(|(at, _)| {
        let mut after = text[at + name.len()..].chars();
        let goes_on = match after.next() {
            Some('-' | '.') => after.next().is_some_and(is_part),
            next => next.is_some_and(is_part),
        };
        // A static pod's name is its node's with a prefix.
        !goes_on && !text[..at].ends_with(is_part)
    })
}

/// The absent nodes that the message names. If it names none, and only counts missing replicas,
/// the nodes that would run them, if they went away first.
fn causing_nodes(condition: &Condition, away: &[&NodeState]) -> Vec<String> {
    let (reason, message) = (&condition.reason, &condition.message);
    let those = |test: &dyn Fn(&NodeState) -> bool| -> Vec<String> {
        away.iter().filter(|node| test(node)).map(|node| node.name.clone()).collect()
    };
    let named = those(&|node| names(message, &node.name));
    let began = condition.last_transition_time.map(|at| time::plus(at, 60));
    let went_first = |node: &NodeState| node.away_since().is_none_or(|at| Some(at) <= began);
    let lacks_replica = ["UnavailablePod", "UnavailableReplicas", "MasterNodesReady"]
        .iter()
        .any(|sign| reason.contains(sign));
    let is_crashing = message.contains("crashloop") || message.contains("CrashLoop");
    let lacks_daemon = message.to_lowercase().contains("daemonset");
    if !named.is_empty() || is_crashing {
        named
    } else if lacks_replica {
        those(&|node| node.is_control_plane() && went_first(node))
    } else {
        those(&|node| lacks_daemon && node.is_ready() == Some(false) && went_first(node))
    }
}

fn causing_pools(condition: &Condition, pools: &[PoolState]) -> Vec<String> {
    let message = condition.message.to_lowercase();
    let held = || pools.iter().filter(|pool| pool.hold.is_some() || pool.is_paused);
    let is_named = |pool: &&PoolState| message.contains(&format!("pool {} ", pool.name));
    let mut causes: Vec<&PoolState> = held().filter(is_named).collect();
    if causes.is_empty() && condition.reason == "RequiredPoolsFailed" {
        causes = held().filter(|pool| pool.is_degraded() || pool.is_required()).collect();
    }
    causes.into_iter().map(|pool| pool.name.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn a_name_is_not_found_in_a_longer_one() {
        for text in ["node \"m-1\" not ready", "pod/etcd-m-1 is down", "on m-1.", "m-1"] {
            assert!(names(text, "m-1"), "{text}");
        }
        for text in ["node m-10", "node vm-1", "m-1.example.test", "m-1-b"] {
            assert!(!names(text, "m-1"), "{text}");
        }
    }
}
