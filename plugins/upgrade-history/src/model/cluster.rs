//! The whole cluster, judged: its history, its pools and nodes, and its operators.

use jiff::{SignedDuration, Timestamp};
use triage_client::{Answer, Missing, SourceKind};
use triage_health::object::{ClusterOperator, Deployment, Topology};
use triage_health::operator::saved_before_nodes;
use triage_plugin::{Context, Model};

use super::History;
use super::budgets::{self, ClosedBudget};
use super::course::{self, Course, Facts};
use super::gate::Gate;
use super::hosted::Hosted;
use super::inputs::Inputs;
use super::node_rollout::NodeRollout;
use super::nodes::{self, NodeState};
use super::operators::{self, Activity, OperatorFault};
use super::pools::{self, PoolState};
use super::updates::{Hop, Update};
use crate::args::Target;
use crate::evidence::drain::DrainEvidence;
use crate::evidence::nodes::Node;
use crate::evidence::time::minutes;
use crate::evidence::{AVAILABLE, DEGRADED};
use triage_health::{Moment, Objection};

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
    is_young_install: bool,
    /// With `--to`, whatever would keep that update from starting or ending is an error.
    pub objection: Option<Objection>,
    /// Of the update or install that is not over.
    pub course: Option<Course>,
    pub gaps: Gaps,
    pub source_kind: SourceKind,
    pub now: Moment,
}

/// Why a part of the cluster is not fully known.
#[derive(Default)]
pub struct Gaps {
    pub operators: Option<Lack>,
    pub pools: Option<Lack>,
    pub nodes: Option<Lack>,
}

pub enum Lack {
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

impl Model for Cluster<'static> {
    type Of<'a> = Cluster<'a>;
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
        let earlier = before_nodes(inputs, operators.known(), context.now());
        let now = Moment { at: earlier.unwrap_or(context.as_of), ..context.now() };
        let history = History::of(inputs, hosted, target, now.at);
        let known = history.as_ref().ok();
        let newest = known.and_then(|history| history.updates.first());
        let running = known.and_then(|history| history.running.as_ref()).and(newest);
        let rollout = NodeRollout::of(newest, operators.known());
        let is_young_install = running.is_some_and(|update| {
            update.hop == Hop::Install && !now.is_older(update.entry.started_time, YOUNG_INSTALL)
        });

        let mut nodes = nodes::all(
            &inputs.nodes,
            inputs.pools.known(),
            operators.known(),
            rollout,
            drains,
            now,
        );
        if is_young_install {
            nodes.iter_mut().for_each(|node| (node.is_down, node.fault) = (false, None));
        }
        let mut pools = all_pools(inputs, hosted, &nodes, rollout, now);
        if is_young_install {
            pools.iter_mut().for_each(|pool| pool.hold = None);
        }
        let activity = activity(running, &nodes);
        let unhealthy = operators::unhealthy(operators.known(), &nodes, &pools, activity, now);
        let mut gaps = gaps(inputs, hosted, &operators, &pools);
        let course = known.and_then(|history| {
            let (nodes, pools, unhealthy) = (&nodes, &pools, &unhealthy);
            let is_complete = gaps.is_none();
            course::judge(&Facts { history, nodes, pools, unhealthy, rollout, is_complete, now })
        });
        if earlier.is_some() {
            gaps.nodes.get_or_insert(Lack::FromLater);
        }
        let mut budgets = budgets::closed(drains, nodes.iter().any(NodeState::is_away), now);
        // A cluster of one node does not drain it.
        if inputs.topology == Topology::SingleReplica && nodes.len() <= 1 {
            budgets.clear();
        }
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
            objection: target.and(Some(Objection::Update)),
            course,
            gaps,
            source_kind: context.source_kind,
            now,
        }
    }

    /// The nodes whose conditions mean something yet.
    pub fn settled_nodes(&self) -> &[NodeState<'a>] {
        if self.is_young_install { &[] } else { &self.nodes }
    }

    /// The same for pools.
    pub fn settled_pools(&self) -> &[PoolState<'a>] {
        if self.is_young_install { &[] } else { &self.pools }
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

    /// Whether no error means that the update is safe.
    pub fn is_sure_of(&self, gate: &Gate) -> bool {
        gate.blocked.is_some() && self.is_known_for_gate()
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

fn all_pools<'a>(
    inputs: &'a Inputs,
    hosted: Option<&'a Hosted<'a>>,
    nodes: &[NodeState],
    rollout: NodeRollout,
    now: Moment,
) -> Vec<PoolState<'a>> {
    let mut all = Vec::new();
    for pool in inputs.pools.known() {
        all.push(pools::of_machines(pool, nodes, inputs.nodes.is_complete(), rollout, now));
    }
    if let Some(hosted) = hosted {
        all.extend(hosted.node_pools.known().iter().map(|pool| pools::of_hosted(pool, now)));
    }
    all
}

fn activity(running: Option<&Update>, nodes: &[NodeState]) -> Activity {
    if running.is_some_and(|update| update.hop == Hop::Install) {
        Activity::Installing
    } else if running.is_some() || nodes.iter().any(NodeState::is_moving) {
        Activity::Changing
    } else {
        Activity::AtRest
    }
}

fn before_nodes(inputs: &Inputs, operators: &[&ClusterOperator], now: Moment) -> Option<Timestamp> {
    let of_operators = operators.iter().filter_map(|operator| operator.newest_time()).max()?;
    let nodes = inputs.nodes.known().iter().map(|node| &**node);
    saved_before_nodes(inputs.version.as_ref().ok()?, of_operators, nodes, now)
}

fn gaps(
    inputs: &Inputs,
    hosted: Option<&Hosted>,
    operators: &Answer<&ClusterOperator>,
    pools: &[PoolState],
) -> Gaps {
    if let Some(hosted) = hosted {
        let operators = if hosted.sums_up_operators() { None } else { not_read(operators) };
        return Gaps { operators, pools: not_read(&hosted.node_pools), nodes: None };
    }
    Gaps {
        operators: lack_of_operators(operators),
        pools: lack_of_pools(inputs),
        nodes: lack_of_nodes(inputs, pools),
    }
}

fn lack_of_operators(operators: &Answer<&ClusterOperator>) -> Option<Lack> {
    let Some(all) = operators.all() else { return not_read(operators) };
    if all.is_empty() {
        return Some(Lack::Empty);
    }
    let silent = all.iter().filter(|operator| {
        operator.status.condition(AVAILABLE).is_none()
            || operator.status.condition(DEGRADED).is_none()
    });
    no_status(silent.map(|operator| &*operator.metadata.name))
}

fn lack_of_pools(inputs: &Inputs) -> Option<Lack> {
    if inputs.is_guest() {
        return None;
    }
    let Some(all) = inputs.pools.all() else { return not_read(&inputs.pools) };
    if inputs.pools.is_complete() && all.is_empty() {
        return Some(Lack::Empty);
    }
    no_status(all.iter().filter(|pool| pool.status.total.is_none()).map(|pool| pool.name()))
}

fn lack_of_nodes(inputs: &Inputs, pools: &[PoolState]) -> Option<Lack> {
    let Some(all) = inputs.nodes.all() else { return not_read(&inputs.nodes) };
    if all.is_empty() && !inputs.is_guest() {
        return Some(Lack::Empty);
    }
    let silent = all.iter().filter(|node| node.ready().is_none());
    let short = pools.iter().find(|pool| pool.unseen > 0);
    no_status(silent.map(Node::name)).or(short.map(|pool| Lack::FewerThanPool(pool.name.into())))
}

fn not_read<T>(answer: &Answer<T>) -> Option<Lack> {
    Some(Lack::NotRead(answer.unknown()?.to_owned()))
}

fn no_status<'a>(names: impl Iterator<Item = &'a str>) -> Option<Lack> {
    let names = Vec::from_iter(names.map(str::to_owned));
    if names.is_empty() { None } else { Some(Lack::NoStatus(names)) }
}
