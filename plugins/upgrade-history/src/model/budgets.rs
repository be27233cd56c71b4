//! The budgets that will stall the next drain.

use jiff::Timestamp;
use triage::object::{Condition, Status};

use super::age::{Now, minutes};
use super::eviction::{self, Refusal};
use crate::evidence::drain::{Budget, DrainEvidence};

pub struct ClosedBudget<'a> {
    /// `NAMESPACE/NAME`.
    pub id: String,
    /// `None` if only an alert names it.
    pub budget: Option<&'a Budget>,
    /// It allows no eviction even when all its pods are healthy.
    pub is_permanent: bool,
    pub since: Option<Timestamp>,
}

/// While a node is away, a sound budget allows no eviction either. Then only the permanent count.
pub fn closed(evidence: &DrainEvidence, is_node_away: bool, now: Now) -> Vec<ClosedBudget<'_>> {
    let budgets = evidence.budgets.known();
    let of_objects = budgets.iter().filter_map(|budget| {
        let status = &budget.status;
        let refusal = eviction::refusal(budget).filter(|_| status.expected_pods > 0)?;
        let condition = Condition::when(&status.conditions, "DisruptionAllowed", Status::False);
        let since = condition.and_then(|it| it.last_transition_time);
        let is_permanent = refusal == Refusal::NeverAllowed;
        let lets_all_go = budget.always_allows_unhealthy() && status.current_healthy == 0;
        let is_lasting = !is_node_away
            && status.current_healthy < status.expected_pods
            && now.is_known_to_last(since, minutes(60));
        let closed = ClosedBudget { id: budget.id(), budget: Some(budget), is_permanent, since };
        ((is_permanent || is_lasting) && !lets_all_go).then_some(closed)
    });
    let mut closed: Vec<ClosedBudget> = of_objects.collect();
    for alert in evidence.alerts.known().iter().filter(|it| it.is_firing && !is_node_away) {
        let id = alert.id();
        if !budgets.iter().any(|it| it.id() == id) && !closed.iter().any(|it| it.id == id) {
            closed.push(ClosedBudget { id, budget: None, is_permanent: false, since: alert.since });
        }
    }
    closed
}
