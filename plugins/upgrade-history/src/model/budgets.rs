//! The budgets that will stall the next drain.

use jiff::Timestamp;

use super::eviction::{self, EvictionRefusal};
use crate::evidence::drain::{Budget, DrainEvidence};
use crate::evidence::time::minutes;
use triage_health::Moment;

pub struct ClosedBudget<'a> {
    /// `NAMESPACE/NAME`.
    pub id: String,
    /// `None` if only an alert names it.
    pub budget: Option<&'a Budget>,
    pub closure: Closure<'a>,
}

pub enum Closure<'a> {
    /// It allows no eviction even when all its pods are healthy.
    Permanent,
    /// CloudNativePG's budget of its primary is always closed. The operator moves that role when
    /// the node is cordoned, if the database has a replica.
    UntilSwitchover,
    /// This budget selects its pods too.
    SharedWith(&'a Budget),
    /// It has allowed none for a long time, since then if that is known.
    Lasting(Option<Timestamp>),
}

/// While a node is away, a sound budget allows no eviction either. Then a lasting closure does not count.
pub fn closed(evidence: &DrainEvidence, is_node_away: bool, now: Moment) -> Vec<ClosedBudget<'_>> {
    let budgets = evidence.budgets.known();
    let mut closed = Vec::new();
    for neighbours in budgets.chunk_by(|a, b| a.metadata.namespace == b.metadata.namespace) {
        for budget in neighbours.iter().filter(|budget| budget.has_pods()) {
            let closure =
                shared_with(budget, neighbours).or_else(|| own_closure(budget, is_node_away, now));
            closed.extend(closure.map(|closure| ClosedBudget {
                id: budget.id(),
                budget: Some(budget),
                closure,
            }));
        }
    }
    for alert in evidence.alerts.known().iter().filter(|alert| alert.is_firing && !is_node_away) {
        let id = alert.id();
        if !budgets.iter().any(|known| known.id() == id)
            && !closed.iter().any(|known| known.id == id)
        {
            closed.push(ClosedBudget { id, budget: None, closure: Closure::Lasting(alert.since) });
        }
    }
    closed
}

/// The API server evicts no pod that several budgets select, whatever they allow.
fn shared_with<'a>(budget: &Budget, neighbours: &'a [Budget]) -> Option<Closure<'a>> {
    let own = budget.spec.selector.as_ref()?;
    let selects_all_of_them = |other: &&Budget| {
        other.metadata.name != budget.metadata.name
            && other.spec.selector.as_ref().is_some_and(|selector| selector.includes(own))
    };
    neighbours.iter().find(selects_all_of_them).map(Closure::SharedWith)
}

fn own_closure(budget: &Budget, is_node_away: bool, now: Moment) -> Option<Closure<'static>> {
    let (status, refusal) = (&budget.status, eviction::refusal(budget)?);
    let has_no_healthy_pod = status.current_healthy == 0 && budget.sync_failure().is_none();
    if budget.always_allows_unhealthy() && has_no_healthy_pod {
        return None;
    }
    if refusal == EvictionRefusal::NeverAllowed {
        let is_of_database = budget.owner().is_some_and(|(kind, _)| kind == "Cluster");
        let is_primary = is_of_database && budget.metadata.name.ends_with("-primary");
        return Some(if is_primary { Closure::UntilSwitchover } else { Closure::Permanent });
    }
    let since = budget.closing().and_then(|condition| condition.last_transition_time);
    let lacks_pods = status.current_healthy < status.expected_pods;
    let is_lasting =
        eviction::is_rooks(budget) || (lacks_pods && now.is_known_older(since, minutes(60)));
    (is_lasting && !is_node_away).then_some(Closure::Lasting(since))
}
