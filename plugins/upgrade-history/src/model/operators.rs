//! The operators that are not well, and the node or pool that each suffers from.

use triage_health::object::{ClusterOperator, Condition, Status};

use super::node_rollout::MACHINE_CONFIG;
use super::nodes::NodeState;
use super::pools::PoolState;
use super::progress::{OperatorState, unhealthy_condition};
use super::symptoms;
use crate::evidence::DEGRADED;
use crate::evidence::time::minutes;
use triage_health::Moment;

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
    now: Moment,
) -> Vec<OperatorFault<'a>> {
    let mut faults = Vec::new();
    for operator in operators {
        let Some((state, condition)) = unhealthy_condition(operator) else { continue };
        let name = operator.metadata.name.as_str();
        let degraded = operator.when(DEGRADED, Status::True);
        let mut fault = OperatorFault {
            name,
            state,
            condition,
            also: if state == OperatorState::NotAvailable { degraded } else { None },
            gravity: gravity(state, condition, degraded, activity, now),
            nodes: symptoms::causing_nodes(condition, nodes),
            pools: Vec::new(),
        };
        if name == MACHINE_CONFIG {
            fault.pools = symptoms::causing_pools(condition, pools);
            if fault.pools.is_empty() && fault.nodes.is_empty() {
                fault.nodes = symptoms::down_in_awaited_pool(condition, nodes);
            }
        }
        faults.push(fault);
    }
    faults.sort_by_key(|fault| {
        (std::cmp::Reverse(fault.gravity as u8), fault.condition.last_transition_time, fault.name)
    });
    faults
}

fn gravity(
    state: OperatorState,
    condition: &Condition,
    degraded: Option<&Condition>,
    activity: Activity,
    now: Moment,
) -> Gravity {
    let lasted =
        |condition: &Condition, least| now.is_older(condition.last_transition_time, minutes(least));
    let either = |least| {
        lasted(condition, least) || degraded.is_some_and(|condition| lasted(condition, least))
    };
    let (is_broken, is_lasting) = match activity {
        // In a normal install, several operators first become Available after about 25 minutes.
        Activity::Installing => {
            let needs_help =
                lasted(condition, 30) && degraded.is_some_and(|condition| lasted(condition, 30));
            (needs_help || lasted(condition, 60), either(30))
        }
        Activity::Changing => (lasted(condition, 10), either(5)),
        Activity::AtRest => (lasted(condition, 10), true),
    };
    if is_broken && state == OperatorState::NotAvailable {
        Gravity::Broken
    } else if is_lasting {
        Gravity::Lasting
    } else {
        Gravity::Brief
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operator_gets_more_time_in_an_update_and_most_in_an_install() {
        use Activity::*;
        use OperatorState::*;
        let cases = [
            (AtRest, Degraded, 0, Gravity::Lasting),
            (AtRest, Degraded, 90, Gravity::Lasting),
            (AtRest, NotAvailable, 10, Gravity::Broken),
            (Changing, NotAvailable, 4, Gravity::Brief),
            (Changing, NotAvailable, 5, Gravity::Lasting),
            (Installing, NotAvailable, 29, Gravity::Brief),
            (Installing, NotAvailable, 30, Gravity::Lasting),
            (Installing, NotAvailable, 60, Gravity::Broken),
        ];
        let start = jiff::Timestamp::UNIX_EPOCH;
        let condition = Condition { last_transition_time: Some(start), ..Condition::default() };
        for (activity, state, age, expected) in cases {
            let found =
                gravity(state, &condition, None, activity, Moment::exactly(start + minutes(age)));
            assert_eq!(found, expected, "{activity:?} {state:?} {age}");
        }
    }
}
