//! The checks that could not run, or ran on part of their evidence.

use crate::catalogue::Check;
use triage_client::Answer;
use triage_plugin::{Context, Skipped};
use triage_text as text;

use super::{skipped_lines, words};
use crate::catalogue;
use crate::model::cluster::{Cluster, Gap};
use crate::model::inputs::BadLines;
use crate::model::nodes::NodeFault;

/// Why `--to` has no answer.
pub fn why_no_answer(cluster: &Cluster) -> String {
    let gaps = of_health(cluster);
    match gaps.first().map(|gap| &*gap.reason).or(cluster.drains.budgets.unknown()) {
        Some(reason) if !cluster.is_known_for_gate() => {
            format!("cannot tell if the update is safe: {reason}")
        }
        _ => "cannot tell if a precondition blocks the update".to_owned(),
    }
}

/// For the operators, the pools and the nodes.
fn of_health(cluster: &Cluster) -> Vec<Skipped> {
    let gaps = &cluster.gaps;
    let parts = [
        (&catalogue::OPERATORS, &gaps.operators),
        (&catalogue::POOLS, &gaps.pools),
        (&catalogue::NODES, &gaps.nodes),
    ];
    let skipped = |(check, gap): (&Check, &Option<Gap>)| {
        Some(Skipped::new(check, reason(check, gap.as_ref()?)))
    };
    parts.into_iter().filter_map(skipped).collect()
}

fn reason(check: &Check, gap: &Gap) -> String {
    match gap {
        Gap::NotRead(reason) => reason.clone(),
        Gap::Empty => format!("the list of {} is empty", check.name),
        Gap::NoStatus(names) => format!("the status of {} is missing", text::some_of(names, 5)),
        Gap::FewerThanPool(pool) => {
            format!("pool {pool} counts more nodes than the list of nodes has")
        }
        Gap::FromLater => {
            "the nodes were saved later than the ClusterVersion and the operators, so \
                           those are judged at their own newest time"
                .to_owned()
        }
    }
}

pub fn all(cluster: &Cluster, has_target: bool, context: &Context) -> Vec<Skipped> {
    let mut skipped: Vec<Skipped> = skipped_lines(&cluster.inputs.bad_lines).collect();
    skipped.extend(of_health(cluster));
    skipped.extend(of_events(cluster, context));
    skipped.extend(of_budgets(cluster, has_target));
    let alerts = &cluster.drains.alerts;
    if let Answer::Partial(_, why) = alerts {
        skipped.push(Skipped::new(&catalogue::BUDGETS, why).expected_if(true));
    }
    skipped.extend(of_deployments(cluster, context));
    skipped.extend(of_drains(cluster));
    skipped
}

/// Events cover only the requests of the last hours, so a file without them lacks little.
fn of_events(cluster: &Cluster, context: &Context) -> Option<Skipped> {
    let history = cluster.history.as_ref().ok()?;
    let has_request = history.version.spec.desired_update.is_some() || history.updates.len() > 1;
    if !has_request || cluster.hosted.is_some() {
        return None;
    }
    Some(
        Skipped::new(&catalogue::EVENTS, cluster.inputs.events.gap()?)
            .expected_if(context.is_small_dump()),
    )
}

fn of_budgets(cluster: &Cluster, has_target: bool) -> Option<Skipped> {
    let budgets = &cluster.drains.budgets;
    if !has_target && budgets.failed_read().is_none() {
        return None;
    }
    let why = match cluster.hosted {
        Some(_) => "a hosted cluster's budgets are not on its management cluster",
        None => budgets.unknown()?,
    };
    Some(Skipped::new(&catalogue::BUDGETS, why).expected_if(cluster.cannot_hold_budgets()))
}

/// Those of a hosted cluster run in its management cluster.
fn of_deployments(cluster: &Cluster, context: &Context) -> Option<Skipped> {
    if cluster.inputs.is_guest() {
        return None;
    }
    let mut deployments = cluster.deployments.iter();
    deployments.find_map(|deployment| {
        Skipped::without_deployment(&catalogue::DEPLOYMENTS, deployment, context)
    })
}

fn of_drains(cluster: &Cluster) -> Option<Skipped> {
    let failed = cluster.drains.pods.failed_read().map(ToString::to_string);
    let mut stuck = cluster.nodes.iter().filter(|node| node.fault == Some(NodeFault::Drain));
    let why = failed.or_else(|| stuck.find_map(|node| node.drain.gap.clone()))?;
    Some(Skipped::new(&catalogue::DRAINS, why))
}

/// The lines of a ledger or an audit log that cannot be read.
pub fn damage(bad_lines: &[(String, BadLines)]) -> impl Iterator<Item = String> {
    let is_damage = |(_, lines): &&(String, BadLines)| {
        matches!(lines, BadLines::Ledger(_) | BadLines::Audit(_))
    };
    bad_lines
        .iter()
        .filter(is_damage)
        .map(|(file, lines)| format!("{file}: {}", words::bad_lines(lines)))
}
