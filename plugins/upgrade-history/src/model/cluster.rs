//! The whole cluster, judged: its history, its pools and nodes, and its operators.

use jiff::SignedDuration;
use triage_client::{Answer, Clock, Missing, SourceKind};
use triage_health::object::{ClusterOperator, Deployment, Topology, UpdateState};
use triage_plugin::Context;

use super::History;
use super::age::{Now, minutes};
use super::budgets::{self, ClosedBudget};
use super::course::{self, Course, Facts};
use super::hosted::Hosted;
use super::inputs::Inputs;
use super::nodes::{self, NodeState};
use super::operators::{self, Activity, OperatorFault};
use super::pools::{self, PoolState};
use super::reach::Reach;
use super::updates::Hop;
use crate::args::Target;
use crate::evidence::drain::DrainEvidence;
use crate::evidence::nodes::Node;
use crate::evidence::{AVAILABLE, DEGRADED};

/// Until an install is this old, its nodes and pools wait for parts that have not started.
const YOUNG_INSTALL: SignedDuration = minutes(30);

pub struct Cluster<'a> {
    pub inputs: &'a Inputs,
    pub drains: &'a DrainEvidence,
    pub deployments: &'a [Answer<Deployment>],
    pub hosted: Option<&'a Hosted<'a>>,
    pub history: Result<History<'a>, Missing>,
    pub operators: Answer<&'a ClusterOperator>,
    pub nodes: Vec<NodeState<'a>>,
    pub pools: Vec<PoolState<'a>>,
    pub unhealthy: Vec<OperatorFault<'a>>,
    pub budgets: Vec<ClosedBudget<'a>>,
    pub activity: Activity,
    pub is_young_install: bool,
    /// Of the update or install that is not over.
    pub course: Option<Course>,
    pub gaps: Gaps,
    pub source_kind: SourceKind,
    pub now: Now,
}

/// Why a part of the cluster is not fully known.
#[derive(Default)]
pub struct Gaps {
    pub operators: Option<Gap>,
    pub pools: Option<Gap>,
    pub nodes: Option<Gap>,
}

pub enum Gap {
    /// In the source's words.
    NotRead(String),
    /// The list is empty, and no cluster's is.
    Empty,
    /// These have no status.
    NoStatus(Vec<String>),
    /// This pool counts more nodes than the list has.
    FewerThanPool(String),
    /// The nodes are newer than all that the ClusterVersion and the operators say.
    FromLater,
}

impl Gaps {
    pub fn is_none(&self) -> bool {
        self.operators.is_none() && self.pools.is_none() && self.nodes.is_none()
    }
}

impl<'a> Cluster<'a> {
    pub fn of(
        inputs: &'a Inputs,
        drains: &'a DrainEvidence,
        deployments: &'a [Answer<Deployment>],
        hosted: Option<&'a Hosted<'a>>,
        target: Option<&Target>,
        context: &Context,
    ) -> Self {
        let operators = inputs.current_operators();
        let is_lower_bound = context.clock == Clock::NewestInFiles;
        let earlier = before_nodes(inputs, operators.known()).filter(|_| is_lower_bound);
        let now = Now { at: earlier.unwrap_or(context.as_of), is_lower_bound };
        let history = History::of(inputs, hosted, target, now.at);
        let known = history.as_ref().ok();
        let newest = known.and_then(|history| history.updates.first());
        let reach = Reach::of(newest, operators.known());
        let running = known.and_then(|history| history.running.as_ref()).and(newest);
        let is_young_install = running.is_some_and(|update| {
            update.hop == Hop::Install && !now.has_lasted(update.entry.started_time, YOUNG_INSTALL)
        });
        let nodes = nodes::all(
            &inputs.nodes,
            inputs.pools.known(),
            operators.known(),
            reach,
            drains,
            is_young_install,
            now,
        );
        let of_machines = (inputs.pools.known().iter())
            .map(|pool| pools::of_machines(pool, &nodes, inputs.nodes.is_complete(), reach, now));
        let node_pools = hosted.iter().flat_map(|hosted| hosted.node_pools.known());
        let mut pools: Vec<_> =
            of_machines.chain(node_pools.map(|it| pools::of_hosted(it, now))).collect();
        if is_young_install {
            pools.iter_mut().for_each(|pool| pool.hold = None);
        }
        let activity = match running {
            Some(update) if update.hop == Hop::Install => Activity::Installing,
            Some(_) => Activity::Changing,
            None if nodes.iter().any(NodeState::is_moving) => Activity::Changing,
            None => Activity::AtRest,
        };
        let unhealthy = operators::unhealthy(operators.known(), &nodes, &pools, activity, now);
        let mut gaps = gaps(inputs, hosted, &operators, &pools);
        let course = known.and_then(|history| {
            let (nodes, pools, unhealthy, is_complete) =
                (&nodes, &pools, &unhealthy, gaps.is_none());
            course::judge(&Facts { history, nodes, pools, unhealthy, reach, is_complete, now })
        });
        gaps.nodes = gaps.nodes.or(earlier.map(|_| Gap::FromLater));
        // A cluster of one node does not drain it.
        let never_drains = inputs.topology == Topology::SingleReplica && nodes.len() <= 1;
        let mut budgets = budgets::closed(drains, nodes.iter().any(NodeState::is_away), now);
        budgets.retain(|_| !never_drains);
        Self {
            inputs,
            drains,
            deployments,
            hosted,
            history,
            operators,
            nodes,
            pools,
            unhealthy,
            budgets,
            activity,
            is_young_install,
            course,
            gaps,
            source_kind: context.source_kind,
            now,
        }
    }

    /// Whether the budgets are out of this source's reach: a dump has few of them, and those of a
    /// hosted cluster are not on its management cluster.
    pub fn cannot_hold_budgets(&self) -> bool {
        self.hosted.is_some()
            || matches!(self.source_kind, SourceKind::MustGather | SourceKind::Insights)
    }

    /// Whether all is known that could make an update unsafe, as far as this source goes.
    pub fn is_known_for_gate(&self) -> bool {
        self.gaps.is_none() && (self.drains.budgets.all().is_some() || self.cannot_hold_budgets())
    }

    /// Whether the evidence shows a Kubernetes cluster that is not OpenShift.
    pub fn is_plain_kubernetes(&self) -> bool {
        let inputs = self.inputs;
        let is_plain = |node: &Node| {
            let labels = &node.metadata.labels;
            // Every kubelet sets the first. k3s and RKE2 give their roles a value.
            let is_whole = labels.iter().any(|(key, value)| {
                key == "kubernetes.io/os" || (key.starts_with("node-role.") && value == "true")
            });
            is_whole
                && !labels.keys().any(|key| key.contains("openshift.io"))
                && node.daemon().current.is_empty()
        };
        match &inputs.version {
            Err(Missing::NotServed(_)) => true,
            Err(_) if self.source_kind == SourceKind::Talos => true,
            Err(Missing::NotInInput(_)) => {
                let nodes = inputs.nodes.known();
                let has_none = self.operators.known().is_empty() && self.pools.is_empty();
                has_none && !nodes.is_empty() && nodes.iter().all(is_plain)
            }
            _ => false,
        }
    }
}

/// The newest time in the ClusterVersion and the operators, if an update runs and every node was
/// created after that time. Operators notice new control plane nodes, so such files were saved at
/// different times, and the nodes' clock would make any update look stuck.
fn before_nodes(inputs: &Inputs, operators: &[&ClusterOperator]) -> Option<jiff::Timestamp> {
    let of_operators = operators.iter().filter_map(|it| it.newest_time()).max()?;
    let version = inputs.version.as_ref().ok()?;
    version.status.history.first().filter(|entry| entry.state == UpdateState::Partial)?;
    let newest = version.newest_time()?.max(of_operators);
    let nodes = inputs.nodes.known();
    let is_later = |node: &Node| node.metadata.creation_timestamp > Some(newest);
    (nodes.iter().any(Node::is_control_plane) && nodes.iter().all(is_later)).then_some(newest)
}

fn gaps(
    inputs: &Inputs,
    hosted: Option<&Hosted>,
    operators: &Answer<&ClusterOperator>,
    pools: &[PoolState],
) -> Gaps {
    let unread = |reason: Option<&str>| reason.map(|it| Gap::NotRead(it.to_owned()));
    let without_status = |names: Vec<&str>| {
        (!names.is_empty()).then(|| Gap::NoStatus(names.into_iter().map(Into::into).collect()))
    };
    if let Some(hosted) = hosted {
        let operators = unread(operators.unknown().filter(|_| !hosted.sums_up_operators()));
        return Gaps { operators, pools: unread(hosted.node_pools.unknown()), nodes: None };
    }
    let is_guest = inputs.is_guest();
    let is_silent = |it: &&&ClusterOperator| {
        [AVAILABLE, DEGRADED].iter().any(|kind| it.status.condition(kind).is_none())
    };
    let silent_operators = operators.known().iter().filter(is_silent).map(|it| &*it.metadata.name);
    let silent_nodes =
        inputs.nodes.known().iter().filter(|it| it.ready().is_none()).map(Node::name);
    let silent_pools = inputs.pools.known().iter().filter(|it| it.status.total.is_none());
    let short = pools.iter().find(|pool| pool.unseen > 0);
    Gaps {
        operators: unread(operators.unknown())
            .or(operators.known().is_empty().then_some(Gap::Empty))
            .or(without_status(silent_operators.collect())),
        pools: unread(inputs.pools.unknown())
            .or((inputs.pools.is_complete() && pools.is_empty()).then_some(Gap::Empty))
            .or(without_status(silent_pools.map(|it| it.name()).collect()))
            .filter(|_| !is_guest),
        nodes: unread(inputs.nodes.unknown())
            .or((inputs.nodes.known().is_empty() && !is_guest).then_some(Gap::Empty))
            .or(without_status(silent_nodes.collect()))
            .or(short.map(|pool| Gap::FewerThanPool(pool.name.to_owned()))),
    }
}
