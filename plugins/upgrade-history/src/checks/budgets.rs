//! The disruption budgets that will stall a drain, and what may be done about one.

use std::collections::BTreeSet;

use triage_health::{Finding, Objection, Severity, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::{advice, words};
use crate::catalogue;
use crate::evidence::drain::Budget;
use crate::model::budgets::{ClosedBudget, Closure};
use crate::model::cluster::Cluster;
use crate::model::eviction::{self, Refusal};
use crate::model::operators::Activity;

pub fn will_block(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let stuck = cluster.nodes.iter().filter(|node| node.fault.is_some());
    let reported: BTreeSet<&String> =
        stuck.flat_map(|node| &node.drain.obstacles).filter_map(|it| it.budget.as_ref()).collect();
    let is_urgent =
        gate.is_some() || cluster.course.is_some() || cluster.activity == Activity::Changing;
    let finding = |closed: &ClosedBudget| {
        let finding = describe(closed).suggest(advice::describe_in(
            "poddisruptionbudget",
            &closed.id,
            &context.commands,
        ));
        match closed.closure {
            _ if !is_urgent => finding.at_most(Severity::Info),
            Closure::UntilSwitchover => finding,
            _ => finding.objecting_to(gate),
        }
    };
    cluster.budgets.iter().filter(|it| !reported.contains(&it.id)).map(finding).collect()
}

fn describe(ClosedBudget { id, budget, closure }: &ClosedBudget) -> Finding {
    let (what, effect) = match closure {
        Closure::Permanent => ("can never allow an eviction".to_owned(), "will"),
        Closure::SharedWith(other) => {
            (format!("shares its pods with budget {}", other.id()), "will")
        }
        Closure::UntilSwitchover => {
            ("allows no eviction of the database's primary".to_owned(), "may")
        }
        Closure::Lasting(since) => {
            (format!("has allowed no eviction{}", words::since(*since)), "may")
        }
    };
    let evidence = match (closure, budget) {
        (Closure::SharedWith(_), _) => {
            "the API server evicts no pod that several budgets select; delete or narrow one of them".to_owned()
        }
        (Closure::UntilSwitchover, _) => {
            "its operator moves the primary when the node is cordoned; check that the database has a replica".to_owned()
        }
        (_, Some(budget)) => state(budget),
        (_, None) => "an alert says so; the input does not have the budget".to_owned(),
    };
    let headline = format!("budget {id} {what}");
    let message = format!(
        "{} An update {effect} stall at each node that runs one of its pods.",
        words::sentence(&headline)
    );
    Finding::new(&catalogue::DRAIN_WILL_BLOCK, format!("poddisruptionbudget/{id}"), message)
        .evidence([evidence])
        .about(Subject::Budget(id.clone()), headline)
}

/// Why it allows no eviction, and the safe way to change that.
pub fn state(budget: &Budget) -> String {
    let status = &budget.status;
    let pods = |count: i64| text::count(count.try_into().unwrap_or(0), "pod");
    if let Some(failure) = budget.sync_failure() {
        return format!(
            "kube-controller-manager cannot count its pods: {}",
            text::one_line(&failure.message)
        );
    }
    if eviction::refusal(budget) == Some(Refusal::StaleBudget) {
        return "kube-controller-manager has not updated its status".to_owned();
    }
    if eviction::has_bare_pods(budget) {
        let pods = pods(status.current_healthy);
        return format!(
            "it selects {pods} with no controller; only a whole number in minAvailable works for such pods"
        );
    }
    format!(
        "it needs {} of its {} healthy, and has {}; {}",
        status.desired_healthy,
        pods(status.expected_pods),
        status.current_healthy,
        way_out(budget),
    )
}

/// An operator may close its budget to protect data, and would undo an edit anyway.
fn way_out(budget: &Budget) -> String {
    if eviction::is_rooks(budget) {
        return "Rook closes it while Ceph is not healthy. Repair Ceph, and do not edit the budget: that risks data and quorum".to_owned();
    }
    let wants_all = eviction::refusal(budget) == Some(Refusal::NeverAllowed);
    match (wants_all, budget.owner()) {
        (false, _) => "make its other pods ready".to_owned(),
        (true, Some((kind, name))) => {
            format!(
                "the operator of {kind} {name} manages it. Check that object, and do not edit the budget"
            )
        }
        (true, None) => "add a replica, or relax the budget".to_owned(),
    }
}
