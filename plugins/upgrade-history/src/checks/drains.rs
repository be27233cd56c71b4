//! The nodes that cannot drain, or cannot take their configuration.

use std::collections::BTreeSet;

use triage_health::{Finding, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::causes::{self, Group};
use super::{budgets, words};
use crate::catalogue::NODE_STUCK;
use crate::model::cluster::Cluster;
use crate::model::eviction::{EvictionRefusal, Obstacle};
use crate::model::nodes::NodeFault;
use crate::needs::{DRAIN_EVENTS, DRAIN_LOGS, OLD_DRAIN_EVENTS, PODS};

/// The most pods that one line names.
const NAMED: usize = 10;

pub static STUCK: Check<Cluster> = Check {
    name: "drains",
    summary: "The pods that keep a stuck node from draining are known",
    codes: &[&NODE_STUCK],
    blind_spots: Some(&[]),
    needs: &[Needed::<Cluster>::Judged(
        &[&DRAIN_EVENTS, &OLD_DRAIN_EVENTS, &PODS, &DRAIN_LOGS],
        lacking,
    )],
    findings: |cluster, context| {
        let groups = causes::groups(&cluster.nodes);
        groups.iter().map(|group| stuck(group, cluster, context)).collect()
    },
    ..Check::EMPTY
};

fn lacking(cluster: &Cluster, _: &Context) -> Vec<Gap> {
    if let Some(failed) = cluster.drains.pods.failed_read() {
        return vec![Gap::new(failed)];
    }
    let mut stuck = cluster.nodes.iter().filter(|node| node.fault == Some(NodeFault::Drain));
    Vec::from_iter(stuck.find_map(|node| node.drain.gap.as_ref()).map(Gap::new))
}

fn stuck(group: &Group, cluster: &Cluster, context: &Context) -> Finding {
    let (first, cause) = (group.first(), group.cause());
    let names: Vec<&str> = group.nodes.iter().map(|node| &*node.name).collect();
    let message = words::sentence(&cause);
    let (finding, error) = if let Some(pool) = &first.pool
        && names.len() > 1
    {
        let finding = Finding::new(&NODE_STUCK, format!("machineconfigpool/{pool}"), message);
        (finding.evidence([format!("nodes: {}", names.join(", "))]), causes::common_failure(first))
    } else {
        let finding = Finding::new(&NODE_STUCK, format!("node/{}", first.name), message);
        let cordoned = first.since.map(|at| format!("cordoned since {}", text::time(at)));
        (finding.evidence(cordoned), first.failure.as_deref().map(text::one_line))
    };
    let reported = first.drain.error.as_deref().map(text::one_line);
    finding
        .evidence(error.map(|error| format!("error: {error}")))
        .evidence(reported.map(|error| format!("the drain reported: {error}")))
        .evidence(obstacles(group, cluster))
        .evidence(causes::symptoms(&group.nodes, cluster))
        .suggest(group.next(&context.commands))
        .about(Subject::Node(first.name.clone()), cause)
        .caused_by(group.budgets())
}

/// A line for each budget that is in the way, and for each pod that stays for another reason.
fn obstacles(group: &Group, cluster: &Cluster) -> Vec<String> {
    let all = Vec::from_iter(group.nodes.iter().flat_map(|node| &node.drain.obstacles));
    let budgets = BTreeSet::from_iter(all.iter().filter_map(|obstacle| obstacle.budget.as_ref()));
    let mut lines = Vec::from_iter(budgets.into_iter().map(|id| budget_line(id, &all, cluster)));
    let drain = &group.first().drain;
    for obstacle in all {
        let is_in_headline = Some(obstacle) == drain.obstacles.first();
        if obstacle.budget.is_none() && !is_in_headline {
            lines.push(causes::obstacle(obstacle));
        }
    }
    if !drain.suspects.is_empty() {
        lines.push(format!("these budgets allow no eviction: {}", drain.suspects.join(", ")));
    }
    lines
}

fn budget_line(id: &str, all: &[&Obstacle], cluster: &Cluster) -> String {
    let own = Vec::from_iter(all.iter().filter(|obstacle| obstacle.budget.as_deref() == Some(id)));
    let pods = Vec::from_iter(own.iter().map(|obstacle| &obstacle.pod));
    let known = cluster.drains.budgets.known().iter().find(|budget| budget.id() == id);
    let state = if own[0].reason == EvictionRefusal::SeveralBudgets {
        "another budget selects the same pod; delete or narrow one of them".to_owned()
    } else {
        known.map_or("an alert says that it allows no eviction".to_owned(), budgets::state)
    };
    let verb = if own[0].inferred { "probably holds" } else { "holds" };
    format!("budget {id} {verb} {}: {state}", text::some_of(&pods, NAMED))
}
