//! The disruption budgets that will stall a drain, and what may be done about one.

use std::collections::BTreeSet;

use triage_client::Answer;
use triage_health::{Finding, Severity, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text as text;

use super::{advice, words};
use crate::evidence::drain::Budget;
use crate::model::budgets::{ClosedBudget, Closure};
use crate::model::cluster::Cluster;
use crate::model::eviction::{self, EvictionRefusal};
use crate::model::operators::Activity;
use crate::{catalogue, needs};

pub static WILL_BLOCK: Check<Cluster> = Check {
    name: "budgets",
    summary: "With --to: every pod disruption budget was read",
    codes: &[&catalogue::DRAIN_WILL_BLOCK],
    needs: &[Needed::<Cluster>::Judged(&[&needs::BUDGETS, &needs::ALERTS], lacking)],
    findings: will_block,
    ..Check::EMPTY
};

fn lacking(cluster: &Cluster, _: &Context) -> Vec<Gap> {
    let (budgets, mut gaps) = (&cluster.drains.budgets, Vec::new());
    let unknown = match cluster.hosted {
        Some(_) => Some("a hosted cluster's budgets are not on its management cluster"),
        None => budgets.unknown(),
    };
    if let Some(why) = unknown
        && (cluster.objection.is_some() || budgets.failed_read().is_some())
    {
        gaps.push(Gap::new(why).expected_if(cluster.cannot_hold_budgets()));
    }
    if let Answer::Partial(_, why) = &cluster.drains.alerts {
        gaps.push(Gap::expected(why));
    }
    gaps
}

fn will_block(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let stuck = cluster.nodes.iter().filter(|node| node.fault.is_some());
    let obstacles = stuck.flat_map(|node| &node.drain.obstacles);
    let reported = BTreeSet::from_iter(obstacles.filter_map(|obstacle| obstacle.budget.as_ref()));
    let is_urgent = cluster.objection.is_some()
        || cluster.course.is_some()
        || cluster.activity == Activity::Changing;
    let mut findings = Vec::new();
    for closed in cluster.budgets.iter().filter(|closed| !reported.contains(&closed.id)) {
        let next = advice::describe_in("poddisruptionbudget", &closed.id, &context.commands);
        let mut finding = describe(closed).suggest(next);
        if !is_urgent {
            finding = finding.at_most(Severity::Info);
        } else if !matches!(closed.closure, Closure::UntilSwitchover) {
            finding = finding.objecting_to(cluster.objection);
        }
        findings.push(finding);
    }
    findings
}

fn describe(ClosedBudget { id, budget, closure }: &ClosedBudget) -> Finding {
    let (what, effect) = match closure {
        Closure::Permanent => ("can never allow an eviction".to_owned(), "will"),
        Closure::SharedWith(other) => {
            (format!("shares its pods with PodDisruptionBudget {}", other.id()), "will")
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
    let headline = format!("PodDisruptionBudget {id} {what}");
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
    if eviction::refusal(budget) == Some(EvictionRefusal::StaleBudget) {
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
    if eviction::refusal(budget) != Some(EvictionRefusal::NeverAllowed) {
        return "make its other pods ready".to_owned();
    }
    let Some((kind, name)) = budget.owner() else {
        return "add a replica, or relax the budget".to_owned();
    };
    format!(
        "the operator of {kind} {name} manages it. Check that object, and do not edit the budget"
    )
}
