//! The JSON shape of the pools, the nodes, the operators' health, and the update's pace.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use crate::checks::causes;
use crate::model::course::{Course, Pace};
use crate::model::eviction::Obstacle;
use crate::model::nodes::NodeState;
use crate::model::operators::{Gravity, OperatorFault};
use crate::model::phase::Phase;
use crate::model::pools::PoolState;
use crate::model::progress::OperatorState;
use triage_health::Moment;

/// How the update or install that is not over is going.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub state: Pace,
    /// The time so far.
    pub seconds: Option<f64>,
    /// The median of this cluster's last five updates, each up to when its history said Completed.
    pub usual_seconds: Option<f64>,
    /// The history says Completed, and pools are still behind.
    pub nodes_only: bool,
}

/// A machine config pool, or a hosted cluster's NodePool.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Pool")]
pub struct PoolReport {
    pub name: String,
    pub paused: bool,
    pub total: Option<usize>,
    /// The nodes that have the pool's configuration. During an update, that of the new release.
    pub updated: Option<usize>,
    pub degraded: Option<usize>,
    pub state: PoolStatus,
    /// Only a NodePool has one.
    pub version: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PoolStatus {
    Updated,
    /// The update has not come to it yet.
    Pending,
    Updating,
    Paused,
    /// It cannot finish, and does not report that.
    Stuck,
    Degraded,
    Unknown,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Node")]
pub struct NodeReport {
    pub name: String,
    /// `control-plane`, or else its first role other than `worker`, or else `worker`.
    pub role: Option<String>,
    pub pool: Option<String>,
    pub ready: Option<bool>,
    pub cordoned: Option<bool>,
    /// Null if it is in no machine config pool, or the pools were not read.
    pub phase: Option<Phase>,
    /// When it was cordoned or stopped being ready, whichever came first.
    pub since: Option<Timestamp>,
    pub seconds: Option<f64>,
    /// The error that its machine config daemon reports.
    pub failure: Option<String>,
    /// The pods that are known to keep it from draining.
    pub blocked_by: Vec<Obstacle>,
    /// Its error without its name, by which a table folds rows.
    #[serde(skip)]
    pub common_failure: Option<String>,
}

/// An operator that is Degraded or not Available.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnhealthyOperator {
    pub operator: String,
    /// `not Available` or `Degraded`.
    #[schemars(with = "String")]
    pub state: OperatorState,
    pub since: Option<Timestamp>,
    pub seconds: Option<f64>,
    pub message: String,
    /// It is as short as in a normal update or install, so it is no finding without `--to`.
    pub brief: bool,
    /// The nodes that it is a symptom of.
    pub nodes: Vec<String>,
    /// The pools that it is a symptom of.
    pub pools: Vec<String>,
}

fn seconds(duration: SignedDuration) -> f64 {
    duration.as_millis() as f64 / 1000.0
}

impl Progress {
    pub fn new(course: &Course) -> Self {
        Self {
            state: course.pace,
            seconds: course.elapsed.map(seconds),
            usual_seconds: course.usual.map(seconds),
            nodes_only: course.is_nodes_only,
        }
    }
}

impl PoolReport {
    pub fn new(pool: &PoolState) -> Self {
        let state = if pool.is_degraded() {
            PoolStatus::Degraded
        } else if pool.hold.is_some() {
            PoolStatus::Stuck
        } else if pool.is_paused {
            PoolStatus::Paused
        } else if pool.is_behind {
            PoolStatus::Updating
        } else {
            match pool.remaining() {
                Some(0) => PoolStatus::Updated,
                Some(_) => PoolStatus::Pending,
                None => PoolStatus::Unknown,
            }
        };
        Self {
            name: pool.name.to_owned(),
            paused: pool.is_paused,
            total: pool.total,
            updated: pool.updated,
            degraded: pool.degraded,
            state,
            version: pool.version.map(str::to_owned),
        }
    }
}

impl NodeReport {
    pub fn new(node: &NodeState, now: Moment) -> Self {
        Self {
            name: node.name.clone(),
            role: node.node.map(|node| node.role().to_owned()),
            pool: node.pool.clone(),
            ready: node.is_ready(),
            cordoned: node.node.map(|_| node.is_cordoned()),
            phase: node.phase,
            since: node.away_since(),
            seconds: node.away_since().map(|since| seconds(now.age(since))),
            failure: node.failure.clone(),
            blocked_by: node.drain.obstacles.clone(),
            common_failure: causes::common_failure(node),
        }
    }
}

impl UnhealthyOperator {
    pub fn new(operator: &OperatorFault, now: Moment) -> Self {
        let since = operator.condition.last_transition_time;
        Self {
            operator: operator.name.to_owned(),
            state: operator.state,
            since,
            seconds: since.map(|since| seconds(now.age(since))),
            message: operator.condition.message.clone(),
            brief: operator.gravity == Gravity::Brief,
            nodes: operator.nodes.clone(),
            pools: operator.pools.clone(),
        }
    }
}
