//! The operators that are not well, and the node or pool that each suffers from.

use triage_health::Moment;
use triage_health::object::{ClusterOperator, Condition};
use triage_health::operator::Unwell;
pub use triage_health::operator::{Activity, Gravity};

use super::node_rollout::MACHINE_CONFIG;
use super::nodes::NodeState;
use super::pools::PoolState;
use super::progress::OperatorState;
use super::symptoms;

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
        let Some(unwell) = Unwell::of(&operator.status.conditions) else { continue };
        let (name, condition) = (operator.metadata.name.as_str(), unwell.condition);
        let mut fault = OperatorFault {
            name,
            state: OperatorState::from(unwell),
            condition,
            also: unwell.conditions().nth(1),
            gravity: unwell.gravity(activity, now),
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
