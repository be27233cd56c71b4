//! The words for what holds a node or a pool, and the step that shows or lifts it.

use std::collections::BTreeSet;

use triage_health::{Commands, Next, Subject};
use triage_text as text;

use super::advice;
use crate::evidence::parse::drain::{CONTROLLER, MACHINE_CONFIG_NAMESPACE};
use crate::model::cluster::Cluster;
use crate::model::eviction::{Obstacle, Refusal};
use crate::model::nodes::{NodeFault, NodeState, Unavailable};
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
        let held_by: BTreeSet<&str> =
            node.drain.obstacles.iter().map(|it| it.budget.as_deref().unwrap_or(&it.pod)).collect();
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
    groups.sort_by_key(|it| (!it.first().is_control_plane(), it.obstacle().is_none()));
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
        let (who, is_one) = match self.nodes.len() {
            1 => (node.name.clone(), true),
            count => {
                let pool = node.pool.iter().map(|pool| format!(" of pool {pool}"));
                (format!("{count} nodes{}", pool.collect::<String>()), false)
            }
        };
        let verb = |one, many| if is_one { one } else { many };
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
        let because = self.obstacle().map(|it| format!(", because {}", obstacle(it)));
        format!("{who} {what}{}", because.unwrap_or_default())
    }

    pub fn budgets(&self) -> Vec<Subject> {
        let budgets = self.first().drain.obstacles.iter().filter_map(|it| it.budget.clone());
        budgets.map(Subject::Budget).collect()
    }

    pub fn next(&self, commands: &Commands) -> Next {
        let name = &self.first().name;
        let logs = |args: &[&str]| {
            Next::command(
                commands.client(["logs", "-n", MACHINE_CONFIG_NAMESPACE].iter().chain(args)),
            )
        };
        match (self.obstacle(), self.fault) {
            (Some(Obstacle { budget: Some(budget), .. }), _) => {
                advice::describe_in("poddisruptionbudget", budget, commands)
            }
            (Some(Obstacle { pod, reason, .. }), _) => match (pod.split_once('/'), reason) {
                (Some((namespace, _)), Refusal::EvictionFailed) if self.may_be_budget() => {
                    Next::command(commands.client(["get", "poddisruptionbudgets", "-n", namespace]))
                }
                (Some(_), _) => advice::describe_in("pod", pod, commands),
                (None, _) => Next::command(commands.client(["get", "poddisruptionbudgets", "-A"])),
            },
            (None, NodeFault::Drain)
                if self.first().drain.gap.is_none() || commands.is_from_files() =>
            {
                logs(&[&format!("deployment/{CONTROLLER}"), "-c", CONTROLLER, "--tail=100"])
            }
            (None, NodeFault::Drain) => {
                let selector = format!("--field-selector=spec.nodeName={name}");
                Next::command(commands.client(["get", "pods", "-A", &selector]))
            }
            (None, _) => advice::describe_object(&format!("node/{name}"), commands),
        }
    }

    fn may_be_budget(&self) -> bool {
        let node = self.first();
        let error = node.drain.error.as_ref().or(node.failure.as_ref());
        error.is_none_or(|it| it.contains("global timeout") || it.to_lowercase().contains("budget"))
    }
}

pub fn obstacle(obstacle: &Obstacle) -> String {
    let pod = &obstacle.pod;
    let likely = if obstacle.inferred { " (inferred)" } else { "" };
    match (obstacle.reason, &obstacle.budget) {
        (Refusal::SeveralBudgets, _) => format!("pod {pod} has more than one disruption budget"),
        (Refusal::Terminating, _) => format!("pod {pod} does not terminate"),
        (Refusal::StaleBudget, Some(budget)) => {
            format!("budget {budget} has an outdated status, and so keeps pod {pod}{likely}")
        }
        (_, Some(budget)) => format!("budget {budget} allows no eviction of pod {pod}{likely}"),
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
            let nodes: Vec<&NodeState> = groups.iter().flat_map(|it| it.nodes.clone()).collect();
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
