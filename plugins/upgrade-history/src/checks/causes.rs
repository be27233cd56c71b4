//! The words for what holds a node or a pool, and the step that shows or lifts it.

use std::collections::BTreeSet;

use triage_health::{Commands, Next, Subject};
use triage_text as text;

use super::{advice, words};
use crate::evidence::parse::drain::{CONTROLLER, MACHINE_CONFIG_NAMESPACE};
use crate::model::cluster::Cluster;
use crate::model::eviction::{EvictionRefusal, Obstacle};
use crate::model::nodes::{NodeFault, NodeState, Unavailable};
use crate::model::operators::OperatorFault;
use crate::model::pools::{Hold, PoolState};

/// Nodes of one pool with the same error. A control plane node stands alone.
pub struct Group<'a> {
    pub nodes: Vec<&'a NodeState<'a>>,
    pub fault: NodeFault,
}

/// The node's error without its name, so that those of several nodes can be compared.
pub fn common_failure(node: &NodeState) -> Option<String> {
    let failure = text::one_line(node.failure.as_ref()?);
    Some(failure.replace(&format!(": {} ", node.name), ": NODE "))
}

/// The control plane first, and then those whose cause is known.
pub fn groups<'a>(nodes: impl IntoIterator<Item = &'a NodeState<'a>>) -> Vec<Group<'a>> {
    let key = |node: &'a NodeState| {
        let held_by: BTreeSet<&str> = node
            .drain
            .obstacles
            .iter()
            .map(|held| held.budget.as_deref().unwrap_or(&held.pod))
            .collect();
        let alone = (node.is_control_plane() || node.is_down).then_some(&node.name);
        (&node.pool, alone, node.fault, common_failure(node), held_by)
    };
    let mut groups: Vec<(_, Group)> = Vec::new();
    for node in nodes {
        let (Some(fault), key) = (node.fault, key(node)) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.nodes.push(node),
            None => groups.push((key, Group { nodes: vec![node], fault })),
        }
    }
    let mut groups: Vec<Group> = groups.into_iter().map(|(_, group)| group).collect();
    groups.sort_by_key(|group| (!group.first().is_control_plane(), group.obstacle().is_none()));
    groups
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a NodeState<'a> {
        self.nodes[0]
    }

    fn obstacle(&self) -> Option<&'a Obstacle> {
        self.first().drain.obstacles.first()
    }

    /// `worker-3 cannot drain, because budget shop/db allows no eviction of pod shop/db-1`.
    pub fn cause(&self) -> String {
        let node = self.first();
        let who = match (self.nodes.len(), &node.pool) {
            (1, _) => node.name.clone(),
            (count, Some(pool)) => format!("{count} nodes of pool {pool}"),
            (count, None) => format!("{count} nodes"),
        };
        let verb = |one, many| if self.nodes.len() == 1 { one } else { many };
        let what = match self.fault {
            NodeFault::Drain => "cannot drain",
            NodeFault::ImagePull => "cannot pull an image",
            NodeFault::OsUpdate => "cannot install the new operating system",
            NodeFault::OnDiskState => verb(
                "has a file or an OS image that differs from its configuration",
                "have a file or an OS image that differs from their configuration",
            ),
            NodeFault::Unreconcilable => "cannot apply the new configuration",
            NodeFault::Failed => verb(
                "reports an error of its machine config daemon",
                "report an error of their machine config daemons",
            ),
            NodeFault::NotBack => "did not become Ready after a restart",
            NodeFault::Overdue => verb("does not finish its update", "do not finish their update"),
        };
        let because = self.obstacle().map(|held| format!(", because {}", obstacle(held)));
        format!("{who} {what}{}", because.unwrap_or_default())
    }

    pub fn budgets(&self) -> Vec<Subject> {
        let budgets = self.first().drain.obstacles.iter().filter_map(|held| held.budget.clone());
        budgets.map(Subject::Budget).collect()
    }

    pub fn next(&self, commands: &Commands) -> Next {
        let node = self.first();
        if let Some(obstacle) = self.obstacle() {
            return self.look_at(obstacle, commands);
        }
        if self.fault != NodeFault::Drain {
            return advice::describe_object(&format!("node/{}", node.name), commands);
        }
        if node.drain.gap.is_some() && !commands.is_from_files() {
            let selector = format!("--field-selector=spec.nodeName={}", node.name);
            return Next::command(commands.client(["get", "pods", "-A", &selector]));
        }
        let deployment = format!("deployment/{CONTROLLER}");
        let logs =
            ["logs", "-n", MACHINE_CONFIG_NAMESPACE, &deployment, "-c", CONTROLLER, "--tail=100"];
        Next::command(commands.client(logs))
    }

    fn look_at(&self, obstacle: &Obstacle, commands: &Commands) -> Next {
        if let Some(budget) = &obstacle.budget {
            return advice::describe_in("poddisruptionbudget", budget, commands);
        }
        let Some((namespace, _)) = obstacle.pod.split_once('/') else {
            return Next::command(commands.client(["get", "poddisruptionbudgets", "-A"]));
        };
        if obstacle.reason == EvictionRefusal::EvictionFailed && self.may_be_budget() {
            return Next::command(commands.client([
                "get",
                "poddisruptionbudgets",
                "-n",
                namespace,
            ]));
        }
        advice::describe_in("pod", &obstacle.pod, commands)
    }

    fn may_be_budget(&self) -> bool {
        let node = self.first();
        let error = node.drain.error.as_ref().or(node.failure.as_ref());
        error.is_none_or(|error| {
            error.contains("global timeout") || error.to_lowercase().contains("budget")
        })
    }
}

pub fn obstacle(obstacle: &Obstacle) -> String {
    let pod = &obstacle.pod;
    let likely = if obstacle.inferred { " (inferred)" } else { "" };
    match (obstacle.reason, &obstacle.budget) {
        (EvictionRefusal::SeveralBudgets, _) => {
            format!("pod {pod} has more than one disruption budget")
        }
        (EvictionRefusal::Terminating, _) => format!("pod {pod} does not terminate"),
        (EvictionRefusal::StaleBudget, Some(budget)) => {
            format!(
                "PodDisruptionBudget {budget} has an outdated status, and so keeps pod {pod}{likely}"
            )
        }
        (_, Some(budget)) => {
            format!("PodDisruptionBudget {budget} allows no eviction of pod {pod}{likely}")
        }
        (_, None) => format!("pod {pod} cannot be evicted"),
    }
}

pub fn unavailable(why: Unavailable) -> &'static str {
    match why {
        Unavailable::NotReady => "is NotReady",
        Unavailable::Cordoned => "is cordoned",
        Unavailable::DiskPressure => "has DiskPressure",
        Unavailable::NoNetwork => "has NetworkUnavailable",
    }
}

/// The deepest link of what holds a pool.
pub struct PoolCause {
    pub words: String,
    pub subjects: Vec<Subject>,
    pub next: Next,
}

pub fn of_pool(pool: &PoolState, cluster: &Cluster, commands: &Commands) -> PoolCause {
    let name = pool.name;
    let plain = |words| PoolCause {
        words,
        subjects: Vec::new(),
        next: advice::describe_pool(pool, commands),
    };
    match &pool.hold {
        Some(Hold::Stuck(places)) => {
            let groups = groups(places.iter().map(|&at| &cluster.nodes[at]));
            let Some(first) = groups.first() else {
                return plain(format!("pool {name} is degraded"));
            };
            let nodes: Vec<&NodeState> =
                groups.iter().flat_map(|group| group.nodes.clone()).collect();
            PoolCause {
                words: first.cause(),
                subjects: subjects(&nodes),
                next: first.next(commands),
            }
        }
        Some(Hold::Halted) => match crowding(pool, cluster, commands) {
            Some(cause) => PoolCause {
                words: format!("pool {name} starts no node, because {}", cause.words),
                ..cause
            },
            None => plain(format!("pool {name} starts no node")),
        },
        Some(Hold::Render) => plain(format!("the configuration of pool {name} cannot be rendered")),
        Some(Hold::Degraded) | None => plain(format!("pool {name} is degraded")),
    }
}

/// The unavailable nodes that leave the pool no room to update another.
pub fn crowding(pool: &PoolState, cluster: &Cluster, commands: &Commands) -> Option<PoolCause> {
    let nodes: Vec<&NodeState> = pool.crowding.iter().map(|&at| &cluster.nodes[at]).collect();
    let (node, (why, _)) = (&nodes.first()?.name, nodes.first()?.unavailable()?);
    let others = match nodes.len() - 1 {
        0 => String::new(),
        1 => ", and 1 more is unavailable".to_owned(),
        more => format!(", and {more} more are unavailable"),
    };
    let object = format!("node/{node}");
    let uncordon = ["patch", &object, "-p", r#"{"spec":{"unschedulable":false}}"#];
    Some(PoolCause {
        words: format!("{node} {}{others}", unavailable(why)),
        subjects: subjects(&nodes),
        next: match why {
            Unavailable::Cordoned if !nodes[0].is_cordoned_for_update() => {
                Next::write(commands.client(uncordon))
            }
            _ => advice::describe_object(&object, commands),
        },
    })
}

fn subjects(nodes: &[&NodeState]) -> Vec<Subject> {
    nodes.iter().map(|node| Subject::Node(node.name.clone())).collect()
}

/// The operators that are unhealthy because of these nodes.
pub fn symptoms(nodes: &[&NodeState], cluster: &Cluster) -> Option<String> {
    let mut suffering = Vec::new();
    for fault in &cluster.unhealthy {
        if nodes.iter().any(|node| suffers_from(fault, node)) {
            suffering.push(format!("{} ({})", fault.name, words::operator_state(fault.state)));
        }
    }
    if suffering.is_empty() {
        return None;
    }
    Some(format!("operators that suffer from this: {}", suffering.join(", ")))
}

fn suffers_from(operator: &OperatorFault, node: &NodeState) -> bool {
    let waits_on_pool = node.pool.as_ref().is_some_and(|pool| operator.pools.contains(pool));
    operator.nodes.contains(&node.name) || (waits_on_pool && node.fault.is_some())
}
