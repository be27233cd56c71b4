//! The checks that could not run, or ran on part of their evidence.

use triage::{Check, Skipped, text};

use super::skipped_lines;
use crate::catalogue;
use crate::model::cluster::{Cluster, Gap};
use crate::model::nodes::NodeFault;

/// Why `--to` has no answer.
pub fn why_no_answer(cluster: &Cluster) -> String {
    let operators = cluster.gaps.operators.as_ref().map(|gap| reason(&catalogue::OPERATORS, gap));
    match cluster.failed_read().map(ToString::to_string).or(operators) {
        Some(reason) => format!("cannot tell if the update is safe: {reason}"),
        None => "cannot tell if a precondition blocks the update".to_owned(),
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

pub fn all(cluster: &Cluster, has_target: bool) -> Vec<Skipped> {
    let (inputs, budgets, alerts) =
        (cluster.inputs, &cluster.drains.budgets, &cluster.drains.alerts);
    // Events cover only the requests of the last hours, so a file without them lacks little.
    let has_request = cluster.history.as_ref().is_ok_and(|history| {
        history.version.spec.desired_update.is_some() || history.updates.len() > 1
    });
    let wants_budgets = has_target || budgets.failed_read().is_some();
    let budgets = match cluster.hosted {
        Some(_) => Some("a hosted cluster's budgets are not on its management cluster"),
        None => budgets.unknown(),
    };
    let failed_pods = cluster.drains.pods.failed_read().map(ToString::to_string);
    let stuck = cluster.nodes.iter().filter(|node| node.fault == Some(NodeFault::Drain));
    let unread_deployment = cluster.deployments.iter().find_map(|it| it.failed_read());
    let gaps = [
        (
            &catalogue::EVENTS,
            inputs.events.gap().filter(|_| has_request && cluster.hosted.is_none()),
        ),
        (&catalogue::BUDGETS, budgets.filter(|_| wants_budgets).map(str::to_owned)),
        (&catalogue::BUDGETS, alerts.gap().filter(|_| alerts.missing().is_none())),
        (&catalogue::DEPLOYMENTS, unread_deployment.map(ToString::to_string)),
        (&catalogue::DRAINS, failed_pods.or(stuck.filter_map(|it| it.drain.gap.clone()).next())),
    ];
    let gaps = gaps.into_iter().filter_map(|(check, gap)| Some(Skipped::new(check, gap?)));
    skipped_lines(&inputs.bad_lines).chain(of_health(cluster)).chain(gaps).collect()
}
