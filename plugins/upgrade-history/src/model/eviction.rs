//! The rules by which a drain removes a pod, and the API server refuses its eviction.

use schemars::JsonSchema;
use serde::Serialize;

use crate::evidence::drain::Budget;
use crate::evidence::time;
use crate::evidence::time::minutes;
use triage_health::Moment;
use triage_health::object::{Phase, Pod};

/// A pod that keeps a node from draining.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Obstacle {
    pub reason: EvictionRefusal,
    /// `NAMESPACE/NAME`. Null if no budget is the cause, or the evidence names none.
    pub budget: Option<String>,
    /// `NAMESPACE/NAME`, or only the name where an old release's log has no more.
    pub pod: String,
    /// The pod's labels are not known. The budget is the only one in its namespace that allows
    /// no eviction.
    pub inferred: bool,
}

/// Why a pod stays. Those that no wait can end come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EvictionRefusal {
    /// The budget wants all of its pods healthy, or cannot count them.
    NeverAllowed,
    /// The API server evicts no pod that several budgets select.
    SeveralBudgets,
    /// The budget allows no eviction now.
    NoneAllowed,
    /// The budget's status is older than its spec.
    StaleBudget,
    /// The pod was deleted, and has not gone away.
    Terminating,
    /// A log or an event says that its eviction failed.
    EvictionFailed,
}

impl EvictionRefusal {
    pub fn is_permanent(self) -> bool {
        matches!(self, Self::NeverAllowed | Self::SeveralBudgets)
    }
}

/// Rook closes its budgets on purpose while Ceph is not healthy, and opens them again. That of the
/// monitors has no owner.
pub fn is_rooks(budget: &Budget) -> bool {
    budget.metadata.name.starts_with("rook-ceph-")
}

/// Whether its pods have no controller, so that it expects none and lets none go.
pub fn has_bare_pods(budget: &Budget) -> bool {
    budget.status.expected_pods == 0 && budget.status.current_healthy > 0
}

/// Whether no eviction is allowed even when all its pods are healthy.
fn never_allows(budget: &Budget) -> bool {
    let (status, name) = (&budget.status, &budget.metadata.name);
    // A guard pod is missing while its node is away, and a virtual machine is migrated.
    let opens_by_itself = (budget.metadata.namespace.starts_with("openshift-")
        && name.contains("guard"))
        || name.starts_with("kubevirt-disruption-budget-")
        || is_rooks(budget);
    let wants_all = status.expected_pods > 0 && status.desired_healthy >= status.expected_pods;
    !opens_by_itself && status.disruptions_allowed <= 0 && (wants_all || has_bare_pods(budget))
}

/// Why the budget refuses to let a healthy pod go, if it does.
pub fn refusal(budget: &Budget) -> Option<EvictionRefusal> {
    if budget.sync_failure().is_some() {
        Some(EvictionRefusal::NeverAllowed)
    } else if budget.status.observed_generation < budget.metadata.generation {
        Some(EvictionRefusal::StaleBudget)
    } else if never_allows(budget) {
        Some(EvictionRefusal::NeverAllowed)
    } else {
        (budget.status.disruptions_allowed <= 0).then_some(EvictionRefusal::NoneAllowed)
    }
}

/// What keeps this pod on its node. A pod with several budgets has an obstacle for each.
pub fn obstacles(pod: &Pod, budgets: &[Budget], now: Moment) -> Vec<Obstacle> {
    let obstacle = |reason, budget: Option<&Budget>| Obstacle {
        reason,
        budget: budget.map(Budget::id),
        pod: format!("{}/{}", pod.namespace(), pod.metadata.name),
        inferred: false,
    };
    let meta = &pod.metadata;
    let is_of_daemon_set = meta.controller().is_some_and(|owner| owner.kind == "DaemonSet");
    if pod.is_mirror() || (is_of_daemon_set && !pod.has_ended()) {
        return Vec::new();
    }
    if let Some(deadline) = meta.deletion_timestamp {
        let grace = meta.deletion_grace_period_seconds.unwrap_or(0);
        let is_late = now.is_older(Some(time::plus(deadline, grace.saturating_neg())), minutes(5));
        return if is_late { vec![obstacle(EvictionRefusal::Terminating, None)] } else { vec![] };
    }
    if pod.has_ended() || pod.status.phase == Phase::Pending {
        return Vec::new();
    }
    let selects = |budget: &&Budget| {
        budget.metadata.namespace == pod.namespace()
            && budget.spec.selector.as_ref().is_some_and(|selector| selector.matches(&meta.labels))
    };
    let selecting: Vec<&Budget> = budgets.iter().filter(selects).collect();
    let [budget] = selecting[..] else {
        return selecting
            .iter()
            .map(|budget| obstacle(EvictionRefusal::SeveralBudgets, Some(budget)))
            .collect();
    };
    let status = &budget.status;
    let has_enough = status.desired_healthy > 0 && status.current_healthy >= status.desired_healthy;
    if pod.is_ready() != Some(true) && (budget.always_allows_unhealthy() || has_enough) {
        return Vec::new();
    }
    Vec::from_iter(refusal(budget).map(|reason| obstacle(reason, Some(budget))))
}
